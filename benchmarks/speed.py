"""A whole assessment beside faster-whisper's bare transcription: the same takes, threads and weights, in turns.

    .venv/bin/python -m benchmarks.speed ../shared/speech [--takes 12] [--device cuda]

The first run installs faster-whisper under build/ and converts the weights. Run it on an otherwise idle Linux machine.
"""

import argparse
import json
import os
import resource
import subprocess
import time
import venv
from pathlib import Path
from random import Random

import numpy as np

from inference.alignment.align import align
from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.bundles.library import ensure_default, fetch_checkpoints
from inference.manifest import read_manifest
from inference.protocol import CUSTOM, Prompt, Protocol
from inference.result import Language

PEER = Path(__file__).parents[1] / "build" / "peer"
KINDS = {  # folder, language, columns, and the share of --takes
    "Korean sentences": ("healthy-korean", Language.KO, {}, 1),
    "English sentences, healthy": ("torgo", Language.EN, {"kind": "sentence", "severity": "none"}, 1),
    "English sentences, severe": ("torgo", Language.EN, {"kind": "sentence", "severity": "severe"}, 1),
    "English words": ("torgo", Language.EN, {"kind": "word"}, 1),
    "English paragraphs": ("healthy-passage", Language.EN, {}, 0.25),
}


def prepare_peer() -> None:
    if (PEER / "model" / "model.bin").exists():
        return
    venv.create(PEER, with_pip=True)
    subprocess.check_call([PEER / "bin/pip", "install", "-q", "faster-whisper", "transformers", "torch==2.13.0"])
    (checkpoint,) = fetch_checkpoints(["whisper-small"])
    convert = [PEER / "bin/ct2-transformers-converter", "--model", checkpoint, "--output_dir", PEER / "model"]
    subprocess.check_call([*convert, "--copy_files", "tokenizer.json", "--force"])


def own_turn(assessor: Assessor, path: Path, prompt: Prompt) -> tuple[float, str]:
    """From the file to a grade. One take is too little for a grade, so ten copies of it are pooled."""
    started = time.perf_counter()
    take = assessor.assess_take(read_recording(path), prompt)
    assessor.conclude([take] * 10, Protocol(CUSTOM, prompt.language, (prompt,)))
    return time.perf_counter() - started, take.transcript


def sound_error_rate(prompts: list[Prompt], transcripts: tuple[str, ...]) -> float:
    alignments = [align(*pair) for pair in zip(prompts, transcripts, strict=True)]
    return sum(min(each.sound_errors, each.sound_count) for each in alignments) / sum(
        each.sound_count for each in alignments
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--takes", type=int, default=12)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    options = parser.parse_args()
    threads = os.environ.setdefault("GAEUL_THREADS", str(len(os.sched_getaffinity(0))))
    prepare_peer()
    assessor = Assessor(ensure_default(), options.device)
    command = [PEER / "bin/python", Path(__file__).with_name("peer.py"), PEER / "model", options.device, threads]

    print("| Takes | n | Gaeul, median (95th) | faster-whisper | Times faster | Sounds differing from the prompt |")
    print("|---|---|---|---|---|---|")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def peer_turn(path: Path, language: Language) -> list:
            print(json.dumps([str(path), language]), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        for kind, (folder, language, columns, share) in KINDS.items():
            rows = read_manifest(options.speech / folder / "manifest.csv")
            rows = [row for row in rows if columns.items() <= row.columns.items()]
            rows = Random(options.seed).sample(rows, max(round(options.takes * share), 1) + 1)
            prompts = [Prompt(row.prompt, language) for row in rows]
            turns = [
                (*own_turn(assessor, row.path, prompt), *peer_turn(row.path, language))
                for row, prompt in zip(rows, prompts, strict=True)
            ]
            own_s, own_texts, peer_s, peer_texts, peer_mb = zip(*turns[1:], strict=True)  # the first warms up
            times = [f"{np.median(each):.2f} s ({np.percentile(each, 95):.2f})" for each in (own_s, peer_s)]
            errors = " against ".join(f"{sound_error_rate(prompts[1:], each):.1%}" for each in (own_texts, peer_texts))
            ratio = f"{np.median(peer_s) / np.median(own_s):.1f}"
            print("", kind, len(own_s), *times, ratio, errors, "", sep=" | ", flush=True)
    own_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak memory: Gaeul {own_mb:.0f} MB, faster-whisper {peer_mb[-1]:.0f} MB. Threads: {threads}.")


if __name__ == "__main__":
    main()
