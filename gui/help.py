"""The checks of ``gaeul doctor``, each with how to mend it."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QTimer

from clinic import doctor
from clinic.doctor import Finding, State
from gui.parts.desk import Desk
from gui.parts.layout import STRETCH, card, row
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label, Notice
from gui.side import SidePage
from inference import __version__

PARTS = ("microphone", "device", "bundle", "store", "font")
TONES: dict[State, Literal["info", "caution", "error"]] = {
    State.GOOD: "info",
    State.CAUTION: "caution",
    State.FAULT: "error",
}


class HelpPage(SidePage):
    def __init__(self, desk: Desk, back: Callable[[], object], loss: str) -> None:
        super().__init__(desk, tr("help.title"), back, loss, width_px=900)
        self._verdicts = {part: Notice() for part in PARTS}
        self._awaited: set[str] = set()
        self._finish_listening: Callable[[], Finding] | None = None
        self._listening = QTimer(self, singleShot=True, interval=round(doctor.LISTEN_S * 1000))
        self._listening.timeout.connect(self._stop_listening)
        self.listen(desk.leaving, self._stop_listening)
        self.add(Label(tr("help.lead", version=__version__), "muted"), card(*self._verdicts.values()), STRETCH)
        again = Button(tr("help.again"), self._check, "primary")
        self.set_actions(row(STRETCH, again))
        self.setFocusProxy(again)
        self._check()

    def _check(self) -> None:
        if self._awaited:
            return
        self._awaited = set(PARTS)
        for part, verdict in self._verdicts.items():
            verdict.tell(f"{tr(f'doctor.{part}.title')}: {tr('window.working')}")
        settings = self.desk.settings
        self._finish_listening = doctor.start_microphone_check(settings.microphone)
        self._listening.start()
        self._show("font", doctor.check_font())
        slow = {
            "store": doctor.check_store,
            "device": lambda: doctor.check_device(settings.device),
            "bundle": doctor.check_bundle,
        }
        for part, check in slow.items():
            shown, failed = partial(self._show, part), partial(self._fail, part)
            self.desk.drawing.submit(self, check, shown, failed, only_if_wanted=True)

    def _stop_listening(self) -> None:
        finish, self._finish_listening = self._finish_listening, None
        if finish:
            self._show("microphone", finish())

    def _show(self, part: str, finding: Finding) -> None:
        self._awaited.discard(part)
        heading = f"{tr(f'doctor.{part}.title')}: {tr(f'doctor.state.{finding.state}')}"
        self._verdicts[part].tell(f"{heading}\n{finding.sentence(language())}", TONES[finding.state])

    def _fail(self, part: str, error: Exception) -> None:
        self._awaited.discard(part)
        self._verdicts[part].fail(error)
