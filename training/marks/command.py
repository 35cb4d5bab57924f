"""``gaeul train marks``: set the thresholds of the marks on half of the healthy speakers and measure the others."""

import argparse
from pathlib import Path
from typing import Any

import msgspec

from inference.errors import GaeulError


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("marks", help="set the thresholds of the marks, and measure them on other speakers")
    described = "holds the corpora torgo, healthy-words and healthy-korean"
    parser.add_argument("speech", type=Path, metavar="FOLDER", help=described)
    described = "receives marks.json, marks.md, and the evidence, which a second run uses again"
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help=described)
    described = "English words spoken by synthetic voices, to measure on"
    parser.add_argument("--synthetic", type=Path, metavar="FOLDER|MANIFEST", help=described)
    parser.add_argument("--bundle", type=Path, help="default: the one in use")
    parser.add_argument("--seed", type=int, default=0, help="divides the speakers and samples their takes")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from inference.bundles.library import ensure_bundle
    from training.marks.fitting import fit_rules
    from training.marks.report import report
    from training.marks.sample import choose_speakers
    from training.marks.trials import collect

    speakers = choose_speakers(options.speech, options.synthetic, options.seed)
    evidence = options.out / "evidence"
    try:
        evidence.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GaeulError("training_unwritable", path=error.filename, cause=error.strerror) from None
    bundle = options.bundle or ensure_bundle()
    tuning = collect([speaker for speaker in speakers if speaker.tuning], bundle, evidence)
    rules = fit_rules(tuning)
    (options.out / "marks.json").write_bytes(msgspec.json.format(msgspec.json.encode(rules)) + b"\n")
    held_out = collect([speaker for speaker in speakers if not speaker.tuning], bundle, evidence)
    text = f"## Held-out speakers\n\n{report(held_out, rules)}\n## Tuning speakers\n\n{report(tuning, rules)}"
    (options.out / "marks.md").write_text(text, encoding="utf-8")
    print(text, end="")
    return 0
