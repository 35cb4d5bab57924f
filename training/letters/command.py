"""``gaeul train letters``: the letter head that ships with the application."""

import argparse
from pathlib import Path
from typing import Any


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("letters", help="fit the head that hears English letters in Whisper's encoding")
    parser.add_argument("voices", nargs="+", type=Path, metavar="VOICE", help="an English Piper voice's .onnx file")
    parser.add_argument("--out", type=Path, required=True, help="the .safetensors file to write")
    parser.add_argument("--texts", type=int, default=540, help="default: %(default)s")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    import numpy as np
    from safetensors.numpy import save_file

    from inference.bundles.bundle import open_bundle
    from inference.bundles.library import ensure_default
    from inference.result import Language
    from training.letters.head import fit_head
    from training.letters.voices import Voice, common_words, random_text
    from training.progress import progress
    from training.tuning.stock import recogniser

    voices, whisper = [Voice(path) for path in options.voices], recogniser(open_bundle(ensure_default()))
    random, words = np.random.default_rng(0), common_words(whisper.vocabulary)
    texts = [random_text(words, random) for _ in range(options.texts)]
    encodings = [
        whisper.listen(voices[index % len(voices)].say(text, random), Language.EN).states
        for index, text in enumerate(progress(texts, "Speaking"))
    ]
    save_file(fit_head(texts, encodings), options.out)
    print(options.out)
    return 0
