"""``gaeul train defaults``: the norms and graders that ship with the application."""

import argparse
from pathlib import Path
from typing import Any

from inference.bundles.library import ensure_default


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("defaults", help="fit and evaluate the default norms and graders")
    parser.add_argument("speech", type=Path, help="the folder of corpora that docs/model-card.md lists")
    parser.add_argument("--out", type=Path, required=True, help="gets graders/ and norms/, as in resources/")
    parser.add_argument("--cache", type=Path, default=Path("build/cache"), help="default: %(default)s")
    parser.add_argument("--synthetic", type=Path, help="a corpus of clean synthetic voices, which must get 0")
    parser.add_argument("--rivals", action="store_true", help="also compare with the networks and other features")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from training.grading.defaults import fit_defaults
    from training.grading.rivals import compare
    from training.grading.sources import Sources

    source = Sources(options.speech, ensure_default(), options.cache)
    for section in fit_defaults(source, options.out, options.synthetic):
        print(section, end="\n\n", flush=True)
    if options.rivals:
        print(compare(source, source.corpora("torgo", "healthy-words"), options.cache / "networks"))
    return 0
