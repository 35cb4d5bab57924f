"""Check the microphone and the room, and say what to change."""

from clinic.microphone import Capture
from clinic.records.audio import Audio
from clinic.visits.room import RoomCheck, check_room
from gui.parts.layout import STRETCH, Holder, card, panel, row
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.parts.widgets import Button, Label, announce
from gui.records import routes
from gui.records.ward import RecordsPage, Ward
from gui.settings import MicrophoneChoice


class RoomPage(RecordsPage):
    def __init__(self, ward: Ward, visit_key: str) -> None:
        super().__init__(ward, tr("check.title"), lambda: routes.visit(ward, visit_key), width_px=860, patient=True)
        self._outcome = Holder()
        microphone = MicrophoneChoice(self.desk, self.notice)
        microphone.on_change(lambda _: self._outcome.hold(Label()))
        self._choice = panel(microphone.with_search())
        self._recorder = RecorderControl(self.desk)
        self._recorder.started.connect(lambda: self._hold(True))
        self._recorder.stopped.connect(lambda: self._hold(False))
        self._recorder.captured.connect(self._check)
        self._recorder.troubled.connect(lambda sentence: self.notice.tell(sentence, "error"))
        self._onward = Button(tr("check.onward"), lambda: routes.tasks(ward, visit_key), "primary")
        self._onward.setProperty("wide", True)
        self.add(card(Label(tr("check.how"), "patient"), self._choice), self._outcome, STRETCH)
        self.set_actions(row(self._recorder, self._onward, gap_px=24))
        self.setFocusProxy(self._recorder.button)

    def _hold(self, recording: bool) -> None:
        self.hold_exits(recording)
        self._choice.setDisabled(recording)
        self._onward.setDisabled(recording)
        self.notice.dismiss()
        self._outcome.hold(Label())

    def _check(self, capture: Capture) -> None:
        if capture.interrupted:
            return
        waiting = Label(tr("window.working"), "muted")
        self._outcome.hold(waiting)
        audio = Audio(capture.samples, capture.rate_hz)
        self.desk.chores.submit(waiting, lambda: check_room(audio), self._show, self.notice.fail)

    def _show(self, check: RoomCheck) -> None:
        sentences = [tr(f"room.{code}") for code in check.advice] or [tr("check.good")]
        level_dbfs, snr_db = check.quality.level_dbfs, check.quality.snr_db
        figures = [tr("result.level", dbfs=level_dbfs)] if level_dbfs is not None else []
        figures += [tr("result.snr", db=snr_db)] if snr_db is not None else []
        advice = (Label(sentence, "caution" if check.advice else "info") for sentence in sentences)
        self._outcome.hold(panel(*advice, Label(", ".join(figures), "muted")))
        announce(self, " ".join(sentences))
        self._recorder.set_idle_text(tr("check.again"))
        if check.ok:
            self._onward.setFocus()
