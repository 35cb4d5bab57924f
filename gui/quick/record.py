"""Record each prompt of a quick assessment, and see its marks."""

from clinic.reports.sentences import protocol_name
from clinic.wording import say
from gui.parts.page import Page
from gui.parts.text import language, sentence_for, tr
from gui.parts.widgets import Button
from gui.prompter import Prompter
from gui.quick.session import Session
from gui.results.listen import ListenButton


class RecordPage(Page):
    def __init__(self, session: Session) -> None:
        desk = session.desk
        super().__init__(desk, protocol_name(language(), session.protocol.name), desk.go_home, patient=True)
        self._session = session
        listen = ListenButton(desk, lambda: session.sounds[session.index]())
        self._prompter = Prompter(self, listen, Button(tr("quick.result_now"), self._finish))
        self._prompter.recorder.stopped.connect(self._show_state)
        self._prompter.recorder.captured.connect(session.record)
        self._prompter.moved.connect(self._move)
        self.listen(session.changed, self._show_state)
        self._move(0)

    def loss(self) -> str:
        return self._session.loss()

    def _move(self, by: int) -> None:
        session, prompts = self._session, self._session.protocol.prompts
        if session.index + by == len(prompts):
            self._finish()
            return
        session.index += by
        self.notice.dismiss()
        instruction = say(session.protocol.language, "task.read")
        self._prompter.recorder.prompt = prompts[session.index]
        self._prompter.show_prompt(prompts[session.index].text, instruction, session.index + 1, len(prompts))
        self._show_state()

    def _show_state(self) -> None:
        session, index = self._session, self._session.index
        remark = sentence_for(session.errors[index]) if index in session.errors else ""
        recorded = index in session.sounds
        self._prompter.show_state(recorded=recorded, take=session.takes.get(index), marks=True, remark=remark)

    def _finish(self) -> None:
        from gui.quick.result import ResultPage

        session, desk = self._session, self.desk
        if session.sounds:
            session.analyse_failed()
            desk.go(lambda: ResultPage(session, lambda: desk.go(lambda: RecordPage(session))))
        else:
            self.notice.tell(tr("quick.nothing"), "caution")
