"""A visit: the result of each task, the clinician's rating, and the ways to review, resume and report."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QWidget

from clinic.records.model import SkipReason, Step, StoredTake
from clinic.reports.clinician import task_outcome
from clinic.reports.content import Section, visit_sections
from clinic.visits import plan
from clinic.visits.filing import file_recordings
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


class VisitPage(RecordsPage):
    def __init__(self, ward: Ward, visit_key: str, task: int, prompt: int) -> None:
        self._visit = visit = ward.store.visit(visit_key)
        patient = ward.store.patient(visit.patient_key)
        title = f"{patient_title(patient)} · {visit_date(visit)}"
        super().__init__(ward, title, lambda: routes.patient(ward, patient.key))
        self._sections: list[Section] = []
        self._shown: Section | None = None
        self._opened_at = Step(task, prompt)
        self._tabs = QButtonGroup(self)
        for index, each in enumerate(visit.tasks):
            tab = Button(plan.task_title(language(), each), role="tab")
            tab.setCheckable(True)
            tab.setChecked(index == task)
            self._tabs.addButton(tab, index)
        self._tabs.idToggled.connect(lambda _, checked: self._show_task() if checked else None)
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
        self._show_actions(visit.finished)
        self._refresh(analyse=True)

    @property
    def _task(self) -> int:
        return self._tabs.checkedId()

    def _rate(self) -> None:
        self._rating.setFocus()
        self.scroller.verticalScrollBar().setValue(self._rating.y())

    def _refresh(self, *, analyse: bool = False) -> None:
        store, key = self.store, self._visit.key

        def show(loaded: tuple[bool, list[Section]]) -> None:
            finished, self._sections = loaded
            self._show_actions(finished)
            self._show_task()
            if analyse and any(section.unanalysed for section in self._sections):
                self.ward.analyse(key)

        self.load(lambda: (store.visit(key).finished, visit_sections(store, key)), show)

    def _show_actions(self, finished: bool) -> None:
        self._resume.setHidden(finished)
        self._end.setHidden(finished)
        set_role(self._report, "primary" if finished else "")

    def _show_task(self) -> None:
        if not self._sections or (section := self._sections[self._task]) == self._shown:
            return
        self._shown = section
        outcome = Label(" ".join(task_outcome(language(), section)), "muted")
        if section.assessment is None:
            self._view.hold(panel(outcome, *([Label(tr("visit.analysing"), "info")] if section.unanalysed else [])))
        else:
            actions = partial(self._actions, section.stored)
            first = next((at for at, take in enumerate(section.stored) if take.step == self._opened_at), 0)
            view = AssessmentView(self.desk, section.assessment, actions, reading=section.is_reading, first_take=first)
            self._view.hold(panel(outcome, view))

    def _actions(self, takes: tuple[StoredTake, ...], place: int) -> list[QWidget]:
        take, number = takes[place], takes[place].step.prompt + 1
        span = spoken_span(take.current) if take.in_passage else None
        listen = ListenButton(self.desk, partial(self.store.audio, take), span, tr("view.listen", number=number))
        review = Button(tr("review.open"), lambda: routes.review(self.ward, take.key))
        review.setAccessibleName(tr("review.open_number", number=number))
        return [listen, review]

    def _add(self, paths: list[Path]) -> None:
        task = self._task

        def store() -> None:
            file_recordings(self.store, self._visit, task, paths)

        def stored(_: object) -> None:
            self._refresh(analyse=True)

        def add() -> None:
            self.run(store, stored, tr("window.working"))

        if self.store.counted_takes(self._visit.key, task):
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
