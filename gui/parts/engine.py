"""The speech model, set up and run on a thread of its own."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeVar

from PySide6.QtCore import QObject, Signal

from gui.parts.worker import Failed, Worker
from inference.errors import GaeulError

if TYPE_CHECKING:
    from inference.assessor import Assessor

T = TypeVar("T")
Device = Literal["auto", "cpu", "cuda"]


class Engine(QObject):
    """``assessor`` is set once the model is loaded, ``error`` if that failed; ``changed`` tells of both."""

    changed = Signal()
    progressed = Signal(str, float)  # the stage of a first run, and the share of it that is done

    def __init__(self, device: Device, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.assessor: Assessor | None = None
        self.error: Exception | None = None
        self._device = device
        self._closing = False
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def load(self, device: Device | None = None) -> None:
        """Load the bundle in use afresh, after the jobs that are in line."""

        def reload() -> None:
            self._device = device or self._device
            self.assessor = None
            self._loaded()

        self._worker.submit(self, reload, lambda _: None, lambda _: None)

    def submit(
        self, owner: QObject, work: Callable[["Assessor"], T], done: Callable[[T], object], failed: Failed
    ) -> None:
        """As ``Worker.submit``, with the model handed to ``work``. A job waits for the model to load."""
        self._worker.submit(owner, lambda: work(self._loaded()), done, failed)

    def close(self) -> None:
        self._closing = True
        self._worker.close(finish=False)

    def _loaded(self) -> "Assessor":
        if self.assessor is None:
            self.error = None
            self.changed.emit()
            try:
                from inference.assessor import Assessor
                from inference.bundles.library import ensure_bundle

                assessor = Assessor(ensure_bundle(self._progress), self._device)
                assessor.warm_up()
                self.assessor = assessor
            except Exception as error:
                self.error = error
                raise
            finally:
                self.changed.emit()
        return self.assessor

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self._closing:
            raise GaeulError("setup_interrupted")
        self.progressed.emit(stage, done / max(total, 1))
