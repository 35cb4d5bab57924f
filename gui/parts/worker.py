"""Slow work, kept off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from clinic.faults import log_fault
from inference.errors import GaeulError

T = TypeVar("T")
Failed = Callable[[Exception], object]


def present(owner: QObject | None) -> bool:
    """Whether a widget and all that holds it are still in use."""
    while owner is not None:
        if not shiboken6.isValid(owner) or owner.property("retired"):
            return False
        owner = owner.parent()
    return True


class Worker(QObject):
    """Runs jobs one at a time, in order, and hands each result back on the window's thread.

    A job runs whatever becomes of its page, so that what it stores is stored. Its result goes only to the widget
    that asked, and nowhere once that has gone: a late result cannot appear on the next patient's page.
    """

    _finished = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="gaeul")
        self._waiting: dict[Future[Any], tuple[QObject, Callable[[Any], object], Failed]] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def submit(
        self,
        owner: QObject,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed,
        *,
        only_if_wanted: bool = False,
    ) -> None:
        """With ``only_if_wanted``, the job is dropped if ``owner`` is gone before its turn."""
        if self._closed:
            return
        future = self._thread.submit(work)
        self._waiting[future] = (owner, done, failed)
        if only_if_wanted:
            owner.destroyed.connect(lambda: future.cancel())
        future.add_done_callback(self._finished.emit)

    def close(self, *, finish: bool = True) -> None:
        """Wait for the running job and, with ``finish``, for those in line. No more results are handed back."""
        self._closed = True
        self._thread.shutdown(cancel_futures=not finish)
        self._waiting.clear()

    def _deliver(self, future: Future[Any]) -> None:
        if self._closed:
            return
        owner, done, failed = self._waiting.pop(future)
        if future.cancelled():
            return
        error = future.exception()
        if error is not None and not isinstance(error, GaeulError):
            log_fault(error)
        if not present(owner):
            return
        if isinstance(error, Exception):
            failed(error)
        else:
            done(future.result())
