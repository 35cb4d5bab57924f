"""Lock the records when nobody is at the machine."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QWindow

from gui.records.ward import Ward

CHECK_MS = 1000
INPUT = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.TouchBegin)


class IdleLock(QObject):
    """Counts by the wall clock, which goes on while a laptop sleeps."""

    def __init__(self, ward: Ward, suspended: Callable[[], bool]) -> None:
        super().__init__(ward)
        self._ward = ward
        self._suspended = suspended
        self.active_at_s = time.time()
        ward.opened.connect(self._stir)
        ward.desk.active.connect(self._stir)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._follow)
        timer = QTimer(self, interval=CHECK_MS)
        timer.timeout.connect(self._check)
        timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in INPUT:
            # The key that wakes a laptop comes before the timer does.
            if self._check():
                return True
            self._stir()
        return False

    def _follow(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def _stir(self) -> None:
        self.active_at_s = time.time()

    def _check(self) -> bool:
        if self._suspended():
            self._stir()
        due = self._ward.is_open and abs(time.time() - self.active_at_s) >= self._ward.desk.settings.idle_lock_min * 60
        if due:
            self._ward.lock()
        return due
