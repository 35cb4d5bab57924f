"""The options that the commands for the two papers share."""

import argparse
from pathlib import Path

from inference.errors import GaeulError


def add_study_options(parser: argparse.ArgumentParser, folds: int | None) -> None:
    parser.add_argument("corpus", type=Path, metavar="FOLDER|MANIFEST")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the report")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="for features and networks; default: OUT/cache")
    parser.add_argument("--bundle", type=Path, metavar="DIR", help="the recogniser's; default: the one in use")
    described = f"folds of speakers; default: {folds or 'one for each speaker'}"
    parser.add_argument("--folds", type=fold_count, default=folds, metavar="N", help=described)
    parser.add_argument("--seed", type=seed, default=0)
    checks = parser.add_argument_group("checks", "Recordings that are only tested, and reported beside the model.")
    checks.add_argument("--healthy", type=Path, metavar="CORPUS", help="healthy speakers from somewhere else")
    checks.add_argument("--far-mic", type=Path, metavar="CORPUS", help="the same speakers on another microphone")


def prepare_report_folders(options: argparse.Namespace) -> Path:
    """The cache folder. A place that cannot be written is refused now, not after hours of work."""
    cache: Path = options.cache or options.out / "cache"
    try:
        for folder in (options.out, cache):
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GaeulError("training_unwritable", path=error.filename, cause=error.strerror) from None
    return cache


def fold_count(text: str) -> int:
    if (count := int(text)) < 2:
        raise ValueError(text)
    return count


def seed(text: str) -> int:
    if not 0 <= (value := int(text)) < 2**32:
        raise ValueError(text)
    return value
