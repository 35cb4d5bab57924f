"""Before a visit: consent, the patient's conditions and the tasks."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from clinic.records.model import Condition, Task, TaskKind, Visit, now
from clinic.visits.filing import file_recordings
from clinic.visits.plan import available_tasks, days_since_onset, task_title
from gui.parts.dialogs import Question, choose_files
from gui.parts.fields import captioned, line, past_day, tick
from gui.parts.layout import STRETCH, Columns, Flow, card, column, row, rule
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.names import patient_title
from gui.records.ward import RecordsPage, Ward
from inference.errors import GaeulError

USUAL_VOICE_TASKS = ("vowel", "pataka")


class SetupPage(RecordsPage):
    """Tasks and conditions start as at the last visit, so that visits compare. Consent is always asked afresh."""

    def __init__(self, ward: Ward, patient_key: str, files: list[Path]) -> None:
        self._patient = patient = ward.store.patient(patient_key)
        title = f"{tr('setup.title')} · {patient_title(patient)}"
        super().__init__(ward, title, lambda: routes.patient(ward, patient_key))
        self._files = files
        last = next(reversed(self.store.visits(patient_key)), None)
        offered = available_tasks(self.store, patient.language)
        usual = [task for task in last.tasks if task in offered] if last else []
        usual = usual or [offered[0], *(task for task in offered if task.protocol.name in USUAL_VOICE_TASKS)]
        self._tasks = {
            task: tick(task_title(language(), task), task in (usual[:1] if files else usual)) for task in offered
        }
        self._recording, self._training = tick(tr("setup.recording")), tick(tr("setup.training"))
        noted = last.conditions if last else ()
        self._conditions = {each: tick(tr(f"condition.{each}"), each in noted) for each in Condition}
        self._examiner = line(tr("setup.examiner"), last.examiner if last else "")

        consent = column(self._recording, self._training, gap_px=0)
        conditions = Flow(*self._conditions.values(), gap_px=0)
        self.add(
            Columns(
                card(Label(tr("setup.consent"), "heading"), consent, captioned(self._examiner), STRETCH),
                card(Label(tr("setup.conditions"), "heading"), conditions, Label(tr("setup.why"), "muted"), STRETCH),
            ),
            card(Label(tr("setup.tasks"), "heading"), self._ticks(reading=True), rule(), self._ticks(reading=False)),
            STRETCH,
        )
        if files:
            self.notice.tell(tr("setup.dropped", files=len(files)))
            self.set_actions(row(STRETCH, Button(tr("setup.existing"), self._use_files, "primary")))
        else:
            start = Button(tr("setup.start"), self._start, "primary")
            self.set_actions(row(STRETCH, Button(tr("setup.existing"), self._use_files), start))
        self.setFocusProxy(self._recording)

    def _ticks(self, *, reading: bool) -> Flow:
        return Flow(*(box for task, box in self._tasks.items() if (task.kind is TaskKind.READING) == reading), gap_px=0)

    def _chosen(self) -> tuple[Task, ...]:
        return tuple(task for task, box in self._tasks.items() if box.isChecked())

    def _ready(self, *, one_task: bool = False) -> bool:
        if not self._recording.isChecked():
            self.notice.tell(tr("setup.no_consent"), "error")
            self._recording.setFocus()
        elif not self._chosen() or (one_task and len(self._chosen()) > 1):
            self.notice.tell(tr("setup.one_task" if one_task else "setup.no_task"), "error")
        else:
            return True
        return False

    def _visit(self, earlier: timedelta) -> Visit:
        days = days_since_onset(self._patient)
        return Visit(
            self._patient.key,
            self._chosen(),
            examiner=self._examiner.text().strip(),
            days_since_onset=days - earlier.days if days is not None and days >= earlier.days else None,
            consent_recording=self._recording.isChecked(),
            consent_training=self._training.isChecked(),
            conditions=tuple(condition for condition, box in self._conditions.items() if box.isChecked()),
            started_at=now() - earlier,
        )

    def _start(self) -> None:
        if self._ready():
            visit = self._visit(timedelta())
            self.run(lambda: self.store.add_visit(visit), lambda _: routes.room_check(self.ward, visit.key))

    def _use_files(self) -> None:
        if not self._ready(one_task=True):
            return
        if self._files:
            self._ask_day(self._files)
        else:
            choose_files(self, tr("setup.existing"), self._ask_day)

    def _ask_day(self, paths: list[Path]) -> None:
        day = line(tr("setup.recorded_on"), str(date.today()), hint="YYYY-MM-DD")
        text = tr("setup.day_question")
        Question(self, text, tr("window.continue"), lambda: self._file(paths, day.text()), captioned(day)).open()

    def _file(self, paths: list[Path], day: str) -> None:
        try:
            visit = replace(self._visit(date.today() - past_day(day)), finished=True)
        except GaeulError as error:
            self.notice.fail(error)
            return

        def store() -> None:
            with self.store.database.transaction():
                self.store.add_visit(visit)
                file_recordings(self.store, visit, 0, paths)

        self.run(store, lambda _: routes.visit(self.ward, visit.key), tr("window.working"))
