"""The result of a quick assessment, and its report."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from clinic.reports.content import Report, assessment_report
from clinic.reports.sentences import protocol_name
from gui.parts.layout import STRETCH, Holder, row
from gui.parts.page import Page
from gui.parts.text import language, sentence_for, tr
from gui.parts.widgets import Button, Label
from gui.quick.session import Session
from gui.results.assessment import AssessmentView
from gui.results.listen import ListenButton, spoken_span
from gui.results.report import ReportPage, save_report, usual_options
from inference.result import Assessment

MOST_ERRORS = 3


class ResultPage(Page):
    def __init__(self, session: Session, back: Callable[[], object]) -> None:
        super().__init__(session.desk, protocol_name(language(), session.protocol.name), back)
        self._session, self._leave = session, back
        self.assessment: Assessment | None = None
        self._view = Holder()
        self._waiting = Label(role="patient")
        self._view.hold(self._waiting)
        self.add(self._view, STRETCH)
        self._preview = Button(tr("preview.open"), self._open_preview)
        self._save = Button(tr("preview.save"), self._save_report, "primary")
        self._preview.setEnabled(False)
        self._save.setEnabled(False)
        self.set_actions(row(STRETCH, self._preview, self._save))
        self.listen(session.changed, self._count)
        self._count()
        session.conclude(self, self._show, self._failed)

    def loss(self) -> str:
        return self._session.loss()

    def _count(self) -> None:
        if self.assessment is None:
            self._waiting.setText(tr("view.analysing", done=len(self._session.takes), total=len(self._session.sounds)))

    def _failed(self, error: Exception) -> None:
        self.notice.fail(error)
        self._waiting.setText(tr("quick.failed"))

    def _show(self, assessment: Assessment) -> None:
        session = self._session
        self.assessment = assessment
        remarks = [sentence_for(error) for error in session.errors.values()][:MOST_ERRORS]
        if len(session.takes) < len(session.protocol.prompts):
            remarks.append(tr("quick.partial", done=len(session.takes), total=len(session.protocol.prompts)))
        self.notice.tell("\n".join(remarks), "caution")
        self._view.hold(AssessmentView(self.desk, assessment, self._actions))
        self._preview.setEnabled(True)
        self._save.setEnabled(True)
        self._save.setFocus()

    def _actions(self, place: int) -> list[QWidget]:
        index = sorted(self._session.takes)[place]
        span, name = spoken_span(self._session.takes[index]), tr("view.listen", number=index + 1)
        return [ListenButton(self.desk, self._session.sounds[index], span, name)]

    def _report(self) -> Callable[[], Report]:
        assessment, microphone = self.assessment, self._session.microphone
        assert assessment is not None
        unrecorded = len(self._session.protocol.prompts) - len(assessment.takes)
        return lambda: replace(assessment_report(assessment, unrecorded), microphone=microphone)

    def _save_report(self) -> None:
        save_report(self, self._report(), usual_options(self.desk), self._session.mark_saved)

    def _open_preview(self) -> None:
        session, leave, report = self._session, self._leave, self._report()
        session.desk.go(
            lambda: QuickReportPage(session, report, lambda: session.desk.go(lambda: ResultPage(session, leave)))
        )


class QuickReportPage(ReportPage):
    def __init__(self, session: Session, make_report: Callable[[], Report], back: Callable[[], object]) -> None:
        super().__init__(session.desk, make_report, back)
        self._session = session

    def loss(self) -> str:
        return self._session.loss()

    def saved(self) -> None:
        self._session.mark_saved()
