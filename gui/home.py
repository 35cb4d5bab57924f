"""The start page. Each way in is imported when it is taken, so that the window opens quickly."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from gui.parts.layout import STRETCH, Columns, card, row
from gui.parts.page import Page
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.records.ward import Ward


class HomePage(Page):
    def __init__(self, ward: Ward) -> None:
        super().__init__(ward.desk, tr("home.title"), width_px=1040)
        self._ward = ward
        ways = [self._way("quick", self._quick), self._way("patients", self._patients)]
        self.add(Label(tr("home.lead"), "patient"), Columns(*ways, least_px=280))
        self.add(Label(tr("home.limits"), "muted"), STRETCH)

    def _way(self, name: str, taken: Callable[[], object]) -> QFrame:
        button = Button(tr(f"home.{name}.action"), taken, "primary")
        if self.focusProxy() is None:
            self.setFocusProxy(button)
        heading, text = Label(tr(f"home.{name}.title"), "heading"), Label(tr(f"home.{name}.text"))
        return card(heading, text, STRETCH, row(button, STRETCH))

    def _quick(self) -> None:
        from gui.quick.choose import ChoosePage

        self.desk.go(lambda: ChoosePage(self.desk))

    def _patients(self) -> None:
        from gui.records.patients import PatientsPage
        from gui.records.unlock import enter_records

        enter_records(self._ward, lambda: self.desk.go(lambda: PatientsPage(self._ward)))
