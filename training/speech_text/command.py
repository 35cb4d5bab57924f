"""``gaeul train speech-text``: Tables II and III of Anuprabha et al. for any corpus of English words."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from inference.bundles.bundle import open_bundle
from inference.bundles.library import ensure_bundle
from inference.errors import GaeulError
from inference.result import Language
from inference.speech_text import is_word
from training.corpora import read_corpus
from training.speech_text.recipes import RECIPES
from training.speech_text.settings import read_split_file
from training.study_options import add_study_options, prepare_report_folders
from training.tuning.options import positive, prepare_folders

REPORT = "speech-text.md"


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("speech-text", help="train the speech-text network and write Tables II and III")
    add_study_options(parser, folds=None)
    described = "small suits some hundreds of takes; default: %(default)s"
    parser.add_argument("--recipe", choices=list(RECIPES), default="paper", help=described)
    parser.add_argument("--epochs", type=positive(int), metavar="N", help="at most; default: the recipe's")
    parser.add_argument("--swap-rooms", action="store_true", help="swap noise and channel between the groups")
    described = "lists the patients to train the severity network on; default: two of each level, by the seed"
    parser.add_argument("--split-file", type=Path, metavar="FILE", help=described)
    parser.add_argument("--save-bundle", type=Path, metavar="DIR", help="write a bundle that grades with the networks")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    rows = [row for row in read_corpus(options.corpus, Language.EN) if is_word(row.as_prompt())]
    if not rows:
        raise GaeulError("experiment_no_words", path=str(options.corpus))
    listed = read_split_file(options.split_file, rows) if options.split_file else None
    cache = prepare_report_folders(options)
    if options.save_bundle:
        prepare_folders(argparse.Namespace(out=options.save_bundle, work=cache))
        base = open_bundle(options.bundle or ensure_bundle())

    from training.evaluation import Outside
    from training.speech_text.bundling import write_bundle
    from training.speech_text.fitting import Trainer
    from training.speech_text.report import checks_report, detection_design, tables_report

    recipe = RECIPES[options.recipe]
    recipe = replace(recipe, epochs=options.epochs or recipe.epochs, swap_rooms=options.swap_rooms, seed=options.seed)
    outside = Outside.read(options.healthy, options.far_mic, Language.EN)
    trainer, design = Trainer(recipe, cache / "networks"), detection_design(rows, options.folds, options.seed)
    tables, checks = tables_report(design, trainer, listed), checks_report(design, trainer, outside)
    report = f"{tables}\n\n## Checks, on every word of the held-out speakers\n\n{checks}\n"
    (options.out / REPORT).write_text(report, encoding="utf-8")
    print(report)
    if options.save_bundle:
        difference = write_bundle(base, options.save_bundle.resolve(), design, trainer, checks)
        print(f"Bundle: {options.save_bundle} (differs from torch by {difference:.1e} at most)")
    return 0
