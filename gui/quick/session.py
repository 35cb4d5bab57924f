"""The takes of a quick assessment, which live in memory only."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from clinic.microphone import Capture
from clinic.records.audio import Audio
from gui.parts.desk import Desk
from gui.parts.text import tr
from inference.protocol import Protocol
from inference.result import Assessment, Status, Take

if TYPE_CHECKING:
    from clinic.takes import Assessed, Reading
    from inference.assessor import Assessor


class Session(QObject):
    """It outlives its pages, so a take goes on being analysed while the next is read."""

    changed = Signal()

    def __init__(self, desk: Desk, protocol: Protocol) -> None:
        super().__init__()
        self.desk = desk
        self.protocol = protocol
        self.index = 0
        self.microphone = ""
        self.unsaved = False
        self.sounds: dict[int, Callable[[], Audio]] = {}
        self.takes: dict[int, Take] = {}
        self.errors: dict[int, Exception] = {}

    def loss(self) -> str:
        return tr("quick.loss") if self.unsaved else ""

    def mark_saved(self) -> None:
        self.unsaved = False

    def record(self, capture: Capture) -> None:
        """An interrupted take can be heard but is not scored, and never takes the place of a complete one."""
        index, audio = self.index, Audio(capture.samples, capture.rate_hz)
        interrupted = Take("", self.protocol.prompts[index].text, Status.INTERRUPTED)
        if capture.interrupted and index in self.sounds and self.takes.get(index) != interrupted:
            return
        self.sounds[index] = lambda: audio
        self.microphone, self.unsaved = capture.microphone, True
        if capture.interrupted:
            self.takes[index] = interrupted
            self.changed.emit()
        else:
            self._analyse(index)

    def open_files(self, paths: Sequence[Path]) -> None:
        from clinic.takes import pair_files

        first = 0
        for reading in pair_files(paths, self.protocol):
            self._open(reading, range(first, first + len(reading.prompts)))
            first += len(reading.prompts)

    def conclude(
        self, owner: QObject, done: Callable[[Assessment], object], failed: Callable[[Exception], object]
    ) -> None:
        """Once the takes that are in line have been analysed."""

        def pool(_: object) -> None:
            takes = [self.takes[index] for index in sorted(self.takes)]
            self.desk.engine.submit(owner, lambda assessor: assessor.conclude(takes, self.protocol), done, failed)

        self.desk.engine.submit(owner, lambda _: None, pool, failed)

    def analyse_failed(self) -> None:
        """Try again those that the model was not ready for."""
        for index in sorted(self.errors.keys() - self.takes.keys()):
            self._analyse(index)

    def _analyse(self, index: int) -> None:
        sound, prompt = self.sounds[index], self.protocol.prompts[index]
        self.takes.pop(index, None)
        self.errors.pop(index, None)

        def done(take: Take) -> None:
            if self.sounds[index] is sound:
                self.takes[index] = take
                self.changed.emit()

        def failed(error: Exception) -> None:
            if self.sounds[index] is sound:
                self.errors[index] = error
                self.changed.emit()

        self.desk.engine.submit(self, lambda assessor: assessor.assess_take(sound().recording(), prompt), done, failed)
        self.changed.emit()

    def _open(self, reading: "Reading", places: range) -> None:
        from clinic.takes import assess_readings
        from inference.audio.files import read_original

        def work(assessor: "Assessor") -> "Assessed":
            return next(assess_readings(assessor, [reading]))

        def done(assessed: "Assessed") -> None:
            self.takes |= zip(places, assessed.takes, strict=True)
            if assessed.error:
                self.errors[places[0]] = assessed.error
            self.changed.emit()

        self.sounds |= dict.fromkeys(places, lambda: Audio(*read_original(reading.path)))
        self.desk.engine.submit(self, work, done, self.desk.failed.emit)
