"""Enter or correct a patient's details."""

from datetime import date
from typing import Any

from clinic.records.model import Patient
from gui.parts.fields import Choice, captioned, line, lines, past_day
from gui.parts.layout import STRETCH, card, halves, row
from gui.parts.page import NARROW_PX
from gui.parts.text import OWN_NAMES, language, tr
from gui.parts.widgets import Button
from gui.records import routes
from gui.records.ward import RecordsPage, Ward
from inference.errors import GaeulError

FIRST_BIRTH_YEAR = 1900


class PatientForm(RecordsPage):
    def __init__(self, ward: Ward, patient_key: str | None) -> None:
        def back() -> None:
            routes.patient(ward, patient_key) if patient_key else routes.patients(ward)

        super().__init__(ward, tr("patient.edit" if patient_key else "patients.new"), back, width_px=NARROW_PX)
        self._key = patient_key
        patient = self.store.patient(patient_key) if patient_key else Patient("", language=language())
        self._id = line(tr("patient.id"), patient.id)
        self._name = line(tr("patient.name"), patient.name, hint=tr("patient.optional"))
        self._language = Choice(tr("patient.language"), OWN_NAMES.items(), patient.language)
        sexes = [(sex, tr(f"patient.sexes.{sex or 'unstated'}")) for sex in ("", "female", "male")]
        self._sex = Choice(tr("patient.sex"), sexes, patient.sex)
        self._born = line(tr("patient.birth_year"), str(patient.birth_year or ""), hint="YYYY")
        self._onset = line(tr("patient.onset"), str(patient.onset or ""), hint="YYYY-MM-DD")
        self._notes = lines(tr("patient.notes"), patient.notes)
        for field in (self._id, self._name, self._born, self._onset):
            field.returnPressed.connect(self._save)
        pairs = [(self._id, self._name), (self._language, self._sex), (self._born, self._onset)]
        self.add(card(*(halves(*map(captioned, pair)) for pair in pairs), captioned(self._notes)), STRETCH)
        self.set_actions(row(STRETCH, Button(tr("window.save"), self._save, "primary")))
        self.setFocusProxy(self._id)

    def _save(self) -> None:
        try:
            details = self._details()
        except GaeulError as error:
            self.notice.fail(error)
            return
        store, key = self.store, self._key
        self.run(
            lambda: store.update_patient(key, **details) if key else store.add_patient(Patient(**details)),
            lambda patient: routes.patient(self.ward, patient.key),
        )

    def _details(self) -> dict[str, Any]:
        born, onset = self._born.text().strip(), self._onset.text().strip()
        if born and not (born.isdecimal() and len(born) == 4 and FIRST_BIRTH_YEAR <= int(born) <= date.today().year):
            raise GaeulError("birth_year_invalid", first=FIRST_BIRTH_YEAR)
        return {
            "id": self._id.text(),
            "name": self._name.text(),
            "language": self._language.value,
            "sex": self._sex.value,
            "birth_year": int(born) if born else None,
            "onset": past_day(onset) if onset else None,
            "notes": self._notes.toPlainText(),
        }
