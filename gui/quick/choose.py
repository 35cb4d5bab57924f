"""Choose what is read, then record it or open files."""

from pathlib import Path

from clinic.reports.sentences import protocol_name
from gui.parts.desk import Desk
from gui.parts.dialogs import choose_files
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, card, row
from gui.parts.page import Page
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label
from gui.quick.session import Session
from inference.errors import GaeulError
from inference.protocol import Protocol, builtin_protocols, load_protocol

PREVIEW_CHARACTERS = 420


class ChoosePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, tr("home.quick.title"), desk.go_home, width_px=860)
        protocols = {name: load_protocol(name) for name in builtin_protocols()}
        self._protocols = protocols
        usual = next(name for name, protocol in protocols.items() if protocol.language == language())
        names = [(name, protocol_name(language(), name)) for name in protocols]
        self._choice = Choice(tr("quick.protocol"), names, usual)
        self._choice.currentIndexChanged.connect(self._describe)
        self._sample, self._files = Label(role="patient"), Label(role="muted")
        self.add(card(captioned(self._choice), self._sample), self._files, Label(tr("quick.private"), "muted"), STRETCH)
        record = Button(tr("quick.record"), self._record, "primary")
        files = Button(tr("quick.open"), lambda: choose_files(self, tr("quick.open"), self._open))
        self.set_actions(row(STRETCH, files, record))
        self.setFocusProxy(record)
        self.accept_files(self._open)
        self._describe()

    @property
    def _protocol(self) -> Protocol:
        return self._protocols[self._choice.value]

    def _describe(self) -> None:
        protocol = self._protocol
        text = (" " if protocol.passage else "  ·  ").join(prompt.text for prompt in protocol.prompts)
        self._sample.setText(
            text if len(text) <= PREVIEW_CHARACTERS else f"{text[:PREVIEW_CHARACTERS].rsplit(' ', 1)[0]} …"
        )
        self._files.setText(files_hint(protocol))

    def _record(self) -> None:
        from gui.quick.record import RecordPage

        session = Session(self.desk, self._protocol)
        self.desk.go(lambda: RecordPage(session))

    def _open(self, paths: list[Path]) -> None:
        from gui.quick.result import ResultPage

        desk, session = self.desk, Session(self.desk, self._protocol)
        try:
            session.open_files(paths)
        except GaeulError as error:
            self.notice.fail(error)
        else:
            desk.go(lambda: ResultPage(session, lambda: desk.go(lambda: ChoosePage(desk))))


def files_hint(protocol: Protocol) -> str:
    return tr("quick.files_passage" if protocol.passage else "quick.files", prompts=len(protocol.prompts))
