"""The one window, which shows one page at a time."""

import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from clinic.settings import Settings
from gui.bar import Bar
from gui.home import start_page
from gui.parts.desk import Desk, PageMaker
from gui.parts.dialogs import Question
from gui.parts.fields import carry_over
from gui.parts.focus import move_focus
from gui.parts.layout import Holder, column
from gui.parts.page import Page
from gui.parts.text import set_language, tr
from gui.parts.widgets import announce
from gui.records.idle import IdleLock
from gui.records.ward import Ward
from gui.settings import SettingsPage
from inference.result import Language

SMALLEST_PX = (660, 340)  # 1366 x 768 at 200%, less the system's bars
USUAL_PX = (1280, 720)
SWITCH_S = 0.0002


class Window(QWidget):
    closed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        # Qt's file chooser would note the folders that it visits, whose names may be a patient's.
        QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, os.devnull)
        # While a worker draws a chart, each of Qt's many calls into Python waits this long for the interpreter.
        sys.setswitchinterval(SWITCH_S)
        set_language(settings.language)
        self.setWindowTitle("Gaeul")
        self.setMinimumSize(*SMALLEST_PX)
        self.resize(*USUAL_PX)
        self.desk = Desk(settings, self)
        self.ward = Ward(self.desk)
        self.idle_lock = IdleLock(self.ward, lambda: self.page is not None and self.page.confined)
        self.page: Page | None = None
        self._make_page: PageMaker = self._home
        self._wanted = 0
        self._closing = False
        self._top, self._pages = Holder(), Holder()
        box = column(self._top, self._pages, gap_px=0)
        box.setStretchFactor(self._pages, 1)
        self.setLayout(box)
        self.desk.page_wanted.connect(self._go)
        self.desk.home_wanted.connect(lambda: self._unless_loss(lambda: self._go(self._home)))
        self.desk.waiting.connect(self._top.setDisabled)
        self.ward.locked.connect(self._locked)
        self._build_bar()
        self._go(self._home)

    def _home(self) -> Page:
        return start_page(self.ward)

    def _build_bar(self) -> None:
        self.bar = Bar(self.ward, self._switch_language, self._open_settings)
        self._top.hold(self.bar)

    def _go(self, make_page: PageMaker, shown: Callable[[Page], object] | None = None) -> None:
        """The new page waits for what the old one stores as it goes, so that it never reads stale records."""
        self.desk.leaving.emit()
        self.page, self._make_page = None, make_page
        self._pages.hold(QWidget())
        self._wanted += 1
        wanted = self._wanted

        def show(_: object = None) -> None:
            if wanted == self._wanted:
                self._show(make_page(), shown)

        self._top.setEnabled(True)
        if self.desk.chores.busy:
            self.desk.chores.submit(self, lambda: None, show, self.desk.failed.emit)
        else:
            show()

    def _show(self, page: QWidget, shown: Callable[[Page], object] | None) -> None:
        assert isinstance(page, Page)
        self.page = page
        self._pages.hold(page)
        self.bar.arrange(confined=page.confined)
        if shown:
            shown(page)
        (page.focusProxy() or page.scroller).setFocus()
        announce(page, page.title.text())

    def _switch_language(self, language: Language) -> None:
        entered = carry_over(self.page) if self.page else None
        set_language(language)
        self._build_bar()
        self._go(self._make_page, entered)
        self.desk.change_settings(language=language)

    def _open_settings(self) -> None:
        if self.page is None or isinstance(self.page, SettingsPage):
            return
        before, entered, loss = self._make_page, carry_over(self.page), self.page.loss()
        confidential = self.page.confidential

        def back() -> None:
            if confidential and not self.ward.is_open:
                self._ask_passphrase(before, entered)
            else:
                self._go(before, entered)

        self._go(lambda: SettingsPage(self.desk, back, loss))

    def _locked(self) -> None:
        self.bar.message.tell("")
        if self.page is None:
            self._ask_passphrase(self._make_page, None)
        elif self.page.confidential:
            self._ask_passphrase(self._make_page, carry_over(self.page))
        else:
            self.bar.hide_lock()

    def _ask_passphrase(self, then: PageMaker, entered: Callable[[Page], object] | None) -> None:
        from gui.records.unlock import UnlockPage

        self._go(lambda: UnlockPage(self.ward, lambda: self._go(then, entered)), lambda _: self.bar.hide_lock())

    def _unless_loss(self, leave: Callable[[], object], warning: str = "") -> None:
        if warning := warning or (self.page.loss() if self.page else ""):
            Question(self, warning, tr("window.discard"), leave, danger=True).open()
        else:
            leave()

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, forward=next)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closing:
            return
        event.ignore()
        self.desk.wrapping_up.emit()
        # Only when the chores are done is it known whether everything could be stored.
        self.desk.chores.submit(self, lambda: None, lambda _: self._ask_to_close(), self.desk.failed.emit)

    def _ask_to_close(self) -> None:
        self._unless_loss(self.shut_down, tr("window.unsaved_loss") if self.ward.has_unsaved else "")

    def shut_down(self) -> None:
        """Close with no question. What can be stored is stored, and the records are locked."""
        if not self._closing:
            self._closing = True
            self.hide()
            self.desk.leaving.emit()
            self.ward.locked.disconnect(self._locked)
            self.ward.lock()
            self.desk.close()
            self.close()
            self.closed.emit()
