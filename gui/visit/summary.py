"""A visit: the result of each task, the clinician's rating, and the ways to review, resume and report."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QWidget

from clinic.records.model import SkipReason, Step, StoredTake
from clinic.reports.clinician import task_outcome
from clinic.reports.content import Section
from clinic.visits import plan
from clinic.visits.analysis import needs_analysis
from gui.parts.dialogs import Question, choose_files
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, Flow, Holder, panel
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label, set_role
from gui.records import routes
from gui.records.names import patient_title, visit_date
from gui.records.ward import RecordsPage, Ward
from gui.results.assessment import AssessmentView
from gui.results.listen import ListenButton, spoken_span
from gui.visit.rating import RatingCard
from gui.visit.recordings import file_recordings, read_recordings


class VisitPage(RecordsPage):
    def __init__(self, ward: Ward, visit_key: str, task: int) -> None:
        self._visit = visit = ward.store.visit(visit_key)
        patient = ward.store.patient(visit.patient_key)
        title = f"{patient_title(patient)} · {visit_date(visit)}"
        super().__init__(ward, title, lambda: routes.patient(ward, patient.key))
        self._section: Section | None = None
        self._tabs = QButtonGroup(self)
        for index, each in enumerate(visit.tasks):
            tab = Button(plan.task_title(language(), each), role="tab")
            tab.setCheckable(True)
            tab.setChecked(index == task)
            self._tabs.addButton(tab, index)
        self._tabs.idToggled.connect(lambda _, checked: self._refresh() if checked else None)
        self._view = Holder()
        self._resume = Button(tr("visit.resume"), lambda: routes.room_check(ward, visit_key), "primary")
        self._end = Button(tr("visit.end"), self._ask_end)
        self._report = Button(tr("visit.report"), lambda: routes.report(ward, visit_key))
        self._rating = RatingCard(self, visit)
        self.add(Flow(*self._tabs.buttons()), self._view, self._rating)
        self.add(
            Flow(
                Button(tr("visit.record_task"), lambda: routes.tasks(ward, visit_key, Step(self._task, 0)), "quiet"),
                Button(tr("visit.add_files"), lambda: choose_files(self, tr("visit.add_files"), self._add), "quiet"),
                Button(tr("visit.delete"), self._ask_delete, "quiet"),
            ),
            STRETCH,
        )
        rate = Button(tr("rating.open"), self._rate)
        progress = Button(tr("trends.title"), lambda: routes.progress(ward, patient.key))
        self.set_actions(Flow(self._resume, self._end, self._report, rate, progress))
        self.setFocusProxy(self._report if visit.finished else self._resume)
        self.accept_files(self._add)
        self.watch(visit_key, self._refresh)
        self._refresh()
        if needs_analysis(self.store, visit_key):
            ward.analyse(visit_key)

    @property
    def _task(self) -> int:
        return self._tabs.checkedId()

    def _rate(self) -> None:
        self._rating.setFocus()
        self.scroller.verticalScrollBar().setValue(self._rating.y())

    def _refresh(self) -> None:
        key, task = self._visit.key, self._task
        finished = self.store.visit(key).finished
        self._resume.setHidden(finished)
        self._end.setHidden(finished)
        set_role(self._report, "primary" if finished else "")
        stored = tuple(take for take in self.store.counted_takes(key, task) if take.current)
        section = Section(plan.task_states(self.store, key)[task], self.store.assessments(key).get(task), stored)
        if section == self._section:
            return
        self._section = section
        outcome = Label(" ".join(task_outcome(language(), section)), "muted")
        if section.assessment is None:
            self._view.hold(panel(outcome, *([Label(tr("visit.analysing"), "info")] if section.state.done else [])))
        else:
            view = AssessmentView(
                self.desk, section.assessment, partial(self._actions, stored), reading=section.is_reading
            )
            self._view.hold(panel(outcome, view))

    def _actions(self, takes: tuple[StoredTake, ...], place: int) -> list[QWidget]:
        take, number = takes[place], takes[place].step.prompt + 1
        span = spoken_span(take.current) if take.in_passage else None
        listen = ListenButton(self.desk, partial(self.store.audio, take), span, tr("view.listen", number=number))
        review = Button(tr("review.open"), lambda: routes.review(self.ward, take.key))
        review.setAccessibleName(tr("review.open_number", number=number))
        return [listen, review]

    def _add(self, paths: list[Path]) -> None:
        key, task = self._visit.key, self._task

        def store() -> None:
            file_recordings(self.store, key, task, read_recordings(paths, self._visit.tasks[task]))

        def stored(_: object) -> None:
            self._refresh()
            self.ward.analyse(key)

        def add() -> None:
            self.run(store, stored, tr("window.working"))

        if self.store.counted_takes(key, task):
            text = tr("visit.replace_question", task=plan.task_title(language(), self._visit.tasks[task]))
            Question(self, text, tr("window.continue"), add).open()
        else:
            add()

    def _ask_end(self) -> None:
        key, reasons = self._visit.key, [(each, tr(f"skip_reason.{each}")) for each in SkipReason]
        reason = Choice(tr("tasks.reason"), reasons, SkipReason.INTERRUPTED)

        def end() -> None:
            self.ward.keep(key, partial(plan.finish_visit, visit_key=key, reason=reason.value))

        text = tr("visit.end_question", left=len(plan.remaining_steps(self.store, key)))
        Question(self, text, tr("visit.end"), end, captioned(reason)).open()

    def _ask_delete(self) -> None:
        def delete() -> None:
            visit = self._visit
            self.run(lambda: self.store.delete_visit(visit.key), lambda _: routes.patient(self.ward, visit.patient_key))

        text = tr("visit.delete_question", day=visit_date(self._visit))
        Question(self, text, tr("window.delete"), delete, danger=True).open()
