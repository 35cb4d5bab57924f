"""Find a patient."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from clinic.records.model import Patient
from gui.parts.fields import Table, line
from gui.parts.layout import Flow
from gui.parts.text import OWN_NAMES, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.ward import RecordsPage, Ward

MOST_ROWS = 200


class PatientsPage(RecordsPage):
    def __init__(self, ward: Ward) -> None:
        super().__init__(ward, tr("home.patients.title"), ward.desk.go_home)
        self._search = line(tr("patients.search"), hint=tr("patients.search"))
        headings = [tr(f"patient.{name}") for name in ("id", "name", "birth_year", "language")]
        self.table: Table[Patient] = Table(
            tr("home.patients.title"), headings, lambda found: routes.patient(ward, found.key)
        )
        self._count = Label(role="muted")
        self._search.textChanged.connect(self._find)
        self._search.returnPressed.connect(self.table.open_current)
        self.add(self._search, self.table, self._count)
        self.set_actions(
            Flow(
                Button(tr("patients.new"), lambda: routes.edit_patient(ward, None), "primary"),
                Button(tr("materials.title"), lambda: routes.materials(ward)),
                Button(tr("upkeep.title"), lambda: routes.upkeep(ward)),
            )
        )
        self.setFocusProxy(self._search)
        self._find("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self._search.hasFocus():
            self.table.setFocus()
        else:
            super().keyPressEvent(event)

    def _find(self, text: str) -> None:
        found = self.store.search(text)
        self.table.fill(
            (patient, (patient.id, patient.name, str(patient.birth_year or ""), OWN_NAMES[patient.language]))
            for patient in found[:MOST_ROWS]
        )
        state = "many" if len(found) > MOST_ROWS else "count" if found else "no_match" if text else "none"
        self._count.setText(tr(f"patients.{state}", count=len(found), shown=MOST_ROWS))
