"""Parse the command line, run the command, and turn any error that the user can mend into one line."""

import argparse
import io
import locale
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

import resources
from clinic.commands import assess, demo, doctor, models, records
from clinic.commands.terminal import tell
from clinic.reports.qt import require_qt
from clinic.settings import home_folder, load_settings
from clinic.wording import explain
from inference import __version__
from inference.errors import GaeulError
from inference.result import Language

UNUSABLE_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
TRAINING_LIBRARIES = ("accelerate", "joblib", "peft", "scipy", "sklearn", "torch", "transformers")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(UNUSABLE_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def run(arguments: Sequence[str], window: Callable[[], int], train: Callable[[list[str]], int]) -> int:
    """``window`` and ``train`` come from the entry point, since they lie in layers above this one."""
    # Windows gives a redirected stream its legacy code page, which may have no Hangul.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    language = interface_language()
    try:
        if arguments and arguments[0] == "train":
            return _train(train, list(arguments[1:]))
        _keep_caches_at_home()
        if not arguments:
            require_qt()
            return window()
        options = _parser(language).parse_args(arguments)
        language = options.ui_language
        return int(options.run(options))
    except GaeulError as error:
        tell(f"gaeul: {explain(language, error)}")
        return UNUSABLE_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        return PIPE_CLOSED


def interface_language() -> Language:
    """The language chosen in the window, or else the system's. Damaged settings must not stop a command."""
    with suppress(GaeulError):
        if chosen := load_settings().language:
            return chosen
    with suppress(ValueError):
        if (locale.getlocale()[0] or "").lower().startswith(("ko_", "korean")):
            return Language.KO
    return Language.EN


def _keep_caches_at_home() -> None:
    """matplotlib, fontconfig and graphics drivers would each write to a folder of their own."""
    cache = home_folder().absolute() / "cache"
    os.environ.update(
        XDG_CACHE_HOME=str(cache),
        CUDA_CACHE_PATH=str(cache / "cuda"),
        MPLCONFIGDIR=str(cache / "matplotlib"),
        MPL_IGNORE_SYSTEM_FONTS="1",  # charts use the shipped font, and listing the others takes seconds
    )
    os.environ.setdefault("FONTCONFIG_FILE", str(resources.ROOT / "fonts" / "own-cache.conf"))


def _parser(language: Language) -> Parser:
    parser = Parser(
        prog="gaeul",
        description="Assess dysarthria from read Korean or English speech, offline. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"gaeul {__version__}")
    parser.set_defaults(ui_language=language)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (demo, assess, models, records, doctor):
        command.add_parser(commands)
    commands.add_parser("train", help="fit and evaluate models (needs the train extra)")
    return parser


def _train(train: Callable[[list[str]], int], arguments: list[str]) -> int:
    if getattr(sys, "frozen", False):
        raise GaeulError("train_frozen")
    try:
        return train(arguments)
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library in TRAINING_LIBRARIES:
            raise GaeulError("train_extra_missing", library=library) from None
        raise
