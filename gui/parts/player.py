"""Plays one sound at a time."""

from PySide6.QtCore import QObject, QTimer, Signal

from clinic.microphone import Playback
from inference.audio.recording import Samples
from inference.errors import GaeulError
from inference.result import Span

TICK_MS = 40


class Player(QObject):
    moved = Signal(float)  # seconds from the start of the whole sound
    stopped = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._playback: Playback | None = None
        self._start_s = 0.0
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._playback is not None

    def play(self, samples: Samples, rate_hz: int, span: Span | None = None) -> None:
        self.stop()
        self._start_s = max(span.start_s, 0.0) if span else 0.0
        end = round(span.end_s * rate_hz) if span else None
        try:
            self._playback = Playback(samples[round(self._start_s * rate_hz) : end], rate_hz)
        except GaeulError as error:
            self.failed.emit(error)
        else:
            self._timer.start()
            self._tick()

    def stop(self) -> None:
        if self._playback is not None:
            self._timer.stop()
            self._playback.stop()
            self._playback = None
            self.stopped.emit()

    def _tick(self) -> None:
        if self._playback is None:
            return
        try:
            self.moved.emit(self._start_s + self._playback.poll())
        except GaeulError as error:
            self.stop()
            self.failed.emit(error)
        if self._playback and self._playback.finished:
            self.stop()
