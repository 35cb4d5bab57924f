"""Progress goes to stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

LOG_INTERVAL_S = 20


def progress(items: Iterable[T], title: str, total: int | None = None, done: int = 0, shown: bool = True) -> "tqdm[T]":
    """A log keeps every redraw, so there the bar is drawn seldom."""
    interval_s = 0.1 if sys.stderr.isatty() else LOG_INTERVAL_S
    return tqdm(
        items, title, total, initial=done, mininterval=interval_s, maxinterval=LOG_INTERVAL_S, disable=not shown
    )
