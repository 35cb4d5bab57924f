"""The speech model, set up and run away from the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from clinic.remote import RemoteAssessor
from gui.parts.worker import Failed, Worker
from inference.errors import GaeulError

if TYPE_CHECKING:
    from inference.assessor import Assessor

T = TypeVar("T")
Device = Literal["auto", "cpu", "cuda"]


class Engine(QObject):
    """``assessor`` is set once the model is loaded, ``error`` if that failed or it stopped.

    ``changed`` tells of both, and of a move from the GPU to the CPU.
    """

    changed = Signal()
    progressed = Signal(str, float)  # the stage of a first run, and the share of it that is done

    def __init__(self, device: Device, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.assessor: Assessor | None = None
        self.error: Exception | None = None
        self._device = device
        self._remote: RemoteAssessor | None = None
        self._closing = False
        self._worker = Worker(self)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def load(self, device: Device | None = None) -> None:
        """Load the bundle in use afresh, after the jobs that are in line."""

        def reload() -> None:
            self._device = device or self._device
            self._load()

        self._worker.submit(self, reload, lambda _: None, lambda _: None)

    def submit(
        self, owner: QObject, work: Callable[["Assessor"], T], done: Callable[[T], object], failed: Failed
    ) -> None:
        """As ``Worker.submit``, with the model handed to ``work``. A job waits for the model to load."""
        self._worker.submit(owner, lambda: self._run(work), done, failed)

    def close(self) -> None:
        """A take that is being analysed is finished. A model that is being set up or loaded is not."""
        self._closing = True
        if self.assessor is None:
            self._stop()
        self._worker.close(finish=False)
        self._stop()

    def _run(self, work: Callable[["Assessor"], T]) -> T:
        assessor = self.assessor or self._load()
        device = assessor.device
        try:
            return work(assessor)
        except GaeulError as error:
            if error.code == "model_stopped":
                self._become(None, error)
            raise
        finally:
            if assessor.device != device:
                self.changed.emit()

    def _load(self) -> "Assessor":
        self._become(None, None)
        self._stop()
        try:
            self._remote = RemoteAssessor(self._device)
            if self._closing:
                self._stop()
            self._remote.load(lambda stage, done, total: self.progressed.emit(stage, done / max(total, 1)))
        except Exception as error:
            self._become(None, error)
            raise
        self._become(assessor := cast("Assessor", self._remote), None)
        return assessor

    def _become(self, assessor: "Assessor | None", error: Exception | None) -> None:
        self.assessor, self.error = assessor, error
        self.changed.emit()

    def _stop(self) -> None:
        if self._remote is not None:
            self._remote.close()
