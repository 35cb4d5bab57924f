"""What every page works with, and the way from one page to the next."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clinic.settings import Settings, save_settings
from gui.parts.engine import Engine
from gui.parts.player import Player
from gui.parts.worker import Worker

PageMaker = Callable[[], QWidget]


class Desk(QObject):
    """``engine`` runs the model, ``drawing`` makes charts and pages, and ``chores`` saves, which waits for neither."""

    page_wanted = Signal(object)
    home_wanted = Signal()
    leaving = Signal()  # the page on screen is about to go
    wrapping_up = Signal()  # store what is under way: sent before ``leaving``, and before the window may close
    active = Signal()  # somebody is at work, though no key is pressed
    waiting = Signal(bool)  # the page is held until a chore is done
    failed = Signal(object)  # an error that must be shown whichever page is up

    def __init__(self, settings: Settings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = settings
        self.engine = Engine(settings.device, self)
        self.chores = Worker(self)
        self.drawing = Worker(self)
        self.player = Player(self)
        self.player.failed.connect(self.failed)
        self.leaving.connect(self.wrapping_up)
        self.wrapping_up.connect(self.player.stop)

    @property
    def busy(self) -> bool:
        return self.engine.busy or self.chores.busy or self.drawing.busy

    def go(self, make_page: PageMaker) -> None:
        """Replace the page. ``make_page`` is called again when the language changes, so keep state outside it."""
        self.page_wanted.emit(make_page)

    def go_home(self) -> None:
        self.home_wanted.emit()

    def change_settings(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        settings = self.settings
        self.chores.submit(self, lambda: save_settings(settings), lambda _: None, self.failed.emit)

    def close(self) -> None:
        self.chores.close()
        self.drawing.close(finish=False)
        self.engine.close()
