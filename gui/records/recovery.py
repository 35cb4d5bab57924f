"""Show the recovery key, once, and print it."""

from collections.abc import Callable
from datetime import date
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtPrintSupport import QPrinter

from gui.parts.dialogs import choose_printer
from gui.parts.fields import tick
from gui.parts.layout import STRETCH, Flow, card, row
from gui.parts.page import NARROW_PX
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.records.ward import RecordsPage, Ward


class RecoveryKeyPage(RecordsPage):
    def __init__(self, ward: Ward, key: str, then: Callable[[], object]) -> None:
        super().__init__(ward, tr("recovery.title"), width_px=NARROW_PX)
        self.key = key
        shown = Label(key, "code")
        shown.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._kept = tick(tr("recovery.kept"))
        onward = Button(tr("window.continue"), then, "primary")
        onward.setEnabled(False)
        self._kept.toggled.connect(onward.setEnabled)
        printing = Button(tr("preview.print"), lambda: choose_printer(self, self._print))
        self.add(card(Label(tr("recovery.text")), shown, Flow(printing), self._kept), STRETCH)
        self.set_actions(row(STRETCH, onward))
        self.setFocusProxy(printing)

    def loss(self) -> str:
        return "" if self._kept.isChecked() else tr("recovery.loss")

    def _print(self, printer: QPrinter) -> None:
        sheet = QTextDocument()
        sheet.setHtml(
            f"<h1>{escape(tr('recovery.sheet_title'))}</h1><p>{date.today()}</p>"
            f"<h2>{self.key}</h2><p>{escape(tr('recovery.sheet_text'))}</p>"
        )
        sheet.print_(printer)
        self.notice.tell(tr("preview.sent"))
