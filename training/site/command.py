"""``gaeul train site``."""

import argparse
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from inference.errors import GaeulError
from training.corpora import read_corpus
from training.study_options import fold_count
from training.tuning import options as shared

WORKING_FOLDERS = ("bundle", "takes", "tuned", "fold-*", "stock-*")


def add_parser(commands: "argparse._SubParsersAction[Any]") -> None:
    parser = commands.add_parser("site", help="from rated recordings to a bundle in use, with its own norms and grader")
    shared.add_corpus_options(parser)
    parser.add_argument(
        "--terms", default="not stated", metavar="TEXT", help="of the recordings, for the grader's card"
    )
    parser.add_argument("--no-use", action="store_true", help="write the bundle, but keep the one now in use")
    parser.add_argument("--paper-split", action="store_true", help="the paper's 8:1:1 split of takes, for comparison")
    described = "with --tune, the recognisers that are tuned only to measure unheard speakers; default: %(default)s"
    parser.add_argument("--tuning-folds", type=fold_count, default=3, metavar="N", help=described)
    shared.add_tuning_options(parser, None)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    rows = read_corpus(options.corpus, options.language)
    replay = read_corpus(options.replay, options.replay_language) if options.replay and options.tune else []
    if absent := next((row.path for row in (*rows, *replay) if not row.path.is_file()), None):
        raise GaeulError("file_missing", path=str(absent))

    from inference.bundles.library import use_bundle
    from training.folds import require_both_groups
    from training.site.fitting import fit_bundle
    from training.site.measuring import Plan, measure

    require_both_groups(rows)
    work = shared.prepare_folders(options)
    settings = shared.settings_from(options) if options.tune else None
    plan = Plan(options.whisper, options.bert, settings, options.tuning_folds, options.paper_split, options.seed)
    measured = measure(rows, replay, plan, work)
    if measured is None:
        return 0
    print(fit_bundle(rows, measured, plan, options.terms, options.out))
    if not options.no_use:
        use_bundle(str(options.out))
    if options.work is None:
        _clear(work)
    print(f"Bundle{'' if options.no_use else ' in use'}: {options.out}")
    return 0


def _clear(work: Path) -> None:
    """It holds the patients' transcripts."""
    for folder in (folder for pattern in WORKING_FOLDERS for folder in work.glob(pattern)):
        shutil.rmtree(folder)
    with suppress(OSError):
        work.rmdir()
