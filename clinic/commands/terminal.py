"""Results go to stdout; progress and remarks go to stderr."""

import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from clinic.wording import say
from inference.result import Language

if TYPE_CHECKING:
    from tqdm import tqdm

LOG_INTERVAL_S = 10


def one_line(text: str) -> str:
    """A name or a prompt must not break a line or steer the terminal."""
    return "".join(" " if unicodedata.category(character) in ("Cc", "Zl", "Zp") else character for character in text)


def tell(remark: str) -> None:
    from tqdm import tqdm

    if sys.stderr:  # a windowed build has none
        tqdm.write(one_line(remark), file=sys.stderr)


def progress_bar(title: str, total: int, **style: Any) -> "tqdm[NoReturn]":
    """In a log, which keeps every redraw, only long work shows and seldom."""
    from tqdm import tqdm

    if sys.stderr and sys.stderr.isatty():
        return tqdm(desc=title, total=total, leave=False, dynamic_ncols=True, **style)
    return tqdm(
        desc=title, total=total, mininterval=LOG_INTERVAL_S, delay=LOG_INTERVAL_S, disable=not sys.stderr, **style
    )


@contextmanager
def setup_progress(language: Language) -> Iterator[Callable[[str, int, int], None]]:
    """A callback for setting a model up: it announces each stage and gives it a bar."""
    bars: dict[str, tqdm[NoReturn]] = {}
    with ExitStack() as open_bar:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in bars:
                open_bar.close()
                tell(say(language, f"command.setup.{stage}"))
                style = {"unit": "B", "unit_scale": True} if stage == "download" else {}
                bars[stage] = open_bar.enter_context(progress_bar("", total, initial=done, **style))
            bars[stage].total = total
            bars[stage].update(done - bars[stage].n)

        yield report
