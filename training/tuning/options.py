"""The options that the commands which tune share."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path

from inference.bundles.bundle import MANIFEST
from inference.bundles.library import DEFAULT, DEFAULT_SOURCES, models_folder
from inference.errors import GaeulError
from inference.result import Language
from training.study_options import seed
from training.tuning.settings import PRESETS, Settings


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="FOLDER|MANIFEST")
    parser.add_argument("--language", type=Language, choices=list(Language), required=True)
    parser.add_argument("--out", type=Path, required=True, metavar="BUNDLE", help="the bundle's folder")
    parser.add_argument("--work", type=Path, metavar="DIR", help="for checkpoints and features; default: BUNDLE.work")
    parser.add_argument("--seed", type=seed, default=0)
    for role in ("whisper", "bert"):
        described = "a name on the Hugging Face hub, or a folder; default: %(default)s"
        parser.add_argument(f"--{role}", default=DEFAULT_SOURCES[role], metavar="MODEL", help=described)


def add_tuning_options(parser: argparse.ArgumentParser, preset: str | None) -> None:
    group = parser.add_argument_group("tuning", "The same command, run again, goes on from its last checkpoint.")
    described = "paper is full tuning at the paper's settings; default: %(default)s"
    group.add_argument("--tune", choices=list(PRESETS), default=preset, help=described)
    group.add_argument("--epochs", type=positive(float), help=f"default: {Settings.epochs}")
    group.add_argument("--steps", type=positive(int), help="in place of --epochs")
    group.add_argument("--batch-size", type=positive(int), help=f"over all processes; default: {Settings.batch_size}")
    group.add_argument("--learning-rate", type=positive(float), help="default: the preset's")
    group.add_argument("--rank", type=positive(int), help=f"of LoRA; default: {Settings.rank}")
    group.add_argument("--splice-share", type=share, help="of the examples get a planted fault; default: the preset's")
    group.add_argument("--save-every", type=positive(int), metavar="STEPS", help=f"default: {Settings.save_every}")
    group.add_argument("--replay", type=Path, metavar="CORPUS", help="speech to mix in, so that it is not forgotten")
    group.add_argument("--replay-language", type=Language, choices=list(Language), default=Language.KO)


def settings_from(options: argparse.Namespace) -> Settings:
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return replace(PRESETS[options.tune], **{name: value for name, value in given.items() if value is not None})


def prepare_folders(options: argparse.Namespace) -> Path:
    """The working folder. A place where the bundle could not go is refused now, not after hours of work."""
    out: Path = options.out.resolve()
    work = Path(options.work or f"{out}.work").resolve()
    try:
        occupied = out.exists() and not (out / MANIFEST).is_file() and (out.is_file() or any(out.iterdir()))
        if occupied or out == (models_folder() / DEFAULT).resolve() or work.is_relative_to(out):
            raise GaeulError("training_destination", path=str(out))
        out.parent.mkdir(parents=True, exist_ok=True)
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GaeulError("training_unwritable", path=error.filename, cause=error.strerror) from None
    options.out = out
    return work


def positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise ValueError(text)
        return value

    return positive_number


def share(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise ValueError(text)
    return value
