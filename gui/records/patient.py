"""One patient: their visits, and what can be done with their record."""

from datetime import date
from functools import partial
from pathlib import Path

from clinic.records.export import export_patient
from clinic.records.model import Visit
from clinic.reports.sentences import grade_name
from clinic.visits.plan import days_since_onset, task_title
from gui.parts.dialogs import Question, choose_destination
from gui.parts.fields import Table
from gui.parts.layout import STRETCH, Flow, panel
from gui.parts.text import OWN_NAMES, language, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.names import patient_title, visit_date
from gui.records.ward import RecordsPage, Ward


class PatientPage(RecordsPage):
    def __init__(self, ward: Ward, patient_key: str) -> None:
        self._patient = patient = ward.store.patient(patient_key)
        super().__init__(ward, patient_title(patient), lambda: routes.patients(ward))
        days = days_since_onset(patient)
        facts = [
            OWN_NAMES[patient.language],
            patient.sex and tr(f"patient.sexes.{patient.sex}"),
            patient.birth_year and tr("patient.born", year=patient.birth_year),
            days is not None and tr("patient.since_onset", days=days, onset=patient.onset),
        ]
        headings = [tr(f"patient.visits.{name}") for name in ("date", "tasks", "state", "rating")]
        self.table: Table[Visit] = Table(
            tr("patient.visits.title"), headings, lambda visit: routes.visit(ward, visit.key)
        )
        self.table.widen(1)
        self.add(Label("  ·  ".join(str(fact) for fact in facts if fact), "muted"))
        self.add(*([Label(patient.notes)] if patient.notes else []), self.table)
        self._no_visits = panel(Label(tr("patient.visits.none"), "info"), STRETCH)
        self._no_visits.hide()
        self.add(self._no_visits)
        self.add(
            Flow(
                Button(tr("patient.edit"), lambda: routes.edit_patient(ward, patient_key), "quiet"),
                Button(tr("patient.export"), self._ask_export, "quiet"),
                Button(tr("patient.delete"), self._ask_delete, "quiet"),
            )
        )
        new = Button(tr("setup.title"), lambda: routes.new_visit(ward, patient_key), "primary")
        self._progress = Button(tr("trends.title"), lambda: routes.progress(ward, patient_key))
        self._compare = Button(tr("compare.title"), lambda: routes.compare(ward, patient_key))
        self._progress.setEnabled(False)
        self._compare.setEnabled(False)
        practice = Button(tr("plan.open"), lambda: routes.practice_plan(ward, patient_key))
        self.set_actions(Flow(new, self._progress, self._compare, practice))
        self.setFocusProxy(new)
        self.accept_files(lambda paths: routes.new_visit(ward, patient_key, paths))
        self.listen(ward.visit_changed, lambda _: self._load())
        self._load()

    def _load(self) -> None:
        self.load(partial(self.store.visits, self._patient.key), self._show)

    def _show(self, visits: list[Visit]) -> None:
        self.table.fill((visit, self._cells(visit)) for visit in reversed(visits))
        self.table.setVisible(bool(visits))
        self._no_visits.setVisible(not visits)
        self._progress.setEnabled(bool(visits))
        self._compare.setEnabled(len(visits) > 1)

    def _cells(self, visit: Visit) -> list[str]:
        """A grade is never shown without its limits, so this list has only the clinician's own rating."""
        state = "unfinished" if not visit.finished else "finished"
        rating = grade_name(language(), visit.rating.scale, visit.rating.label, rated=True) if visit.rating else "–"
        tasks = ", ".join(task_title(language(), task) for task in visit.tasks)
        return [visit_date(visit), tasks, tr(f"patient.visits.{state}"), rating]

    def _ask_export(self) -> None:
        title = tr("patient.export")

        def choose() -> None:
            choose_destination(self, title, f"gaeul-export-{date.today()}", self._export)

        Question(self, tr("patient.export_question"), tr("window.continue"), choose).open()

    def _export(self, folder: Path) -> None:
        self.run_saving(lambda: export_patient(self.store, self._patient.key, folder), folder)

    def _ask_delete(self) -> None:
        def delete() -> None:
            self.run(lambda: self.store.delete_patient(self._patient.key), lambda _: routes.patients(self.ward))

        text = tr("patient.delete_question", patient=patient_title(self._patient), visits=len(self.table.values))
        Question(self, text, tr("window.delete"), delete, danger=True).open()
