"""The clinician reads a plan's texts aloud, for the patient to hear as a model."""

from collections.abc import Callable
from html import escape

from clinic.microphone import Capture
from clinic.practice.diary import Diary
from clinic.practice.programme import plan_items
from clinic.practice.round import Round
from clinic.records.audio import Audio
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, Flow, card
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.parts.widgets import Button, Label, RichLabel
from gui.records.ward import RecordsPage, Ward


class ModelsPage(RecordsPage):
    """The patient's own phrases and next round come first."""

    def __init__(self, ward: Ward, coming: Round, back: Callable[[], object]) -> None:
        super().__init__(ward, tr("plan.models"), back)
        self._diary = Diary(self.store, coming.diary.patient_key)  # the store is another after a lock
        items = [*coming.items, *plan_items(coming.plan)]
        self._texts = list(dict.fromkeys([*coming.plan.phrases, *(item.prompt.text for item in items)]))
        self.choice: Choice[str] = Choice(tr("plan.model_text"))
        self.choice.on_change(lambda text: self._show(text))
        self._prompt = RichLabel(role="prompt")
        self._hear = Button(tr("plan.model_hear"), self._play)
        self._remove = Button(tr("plan.model_remove"), lambda: self._keep(None), "danger")
        self.recorder = RecorderControl(self.desk)
        self.recorder.started.connect(lambda: self.scroller.setEnabled(False))
        self.recorder.stopped.connect(lambda: self.scroller.setEnabled(True))
        self.recorder.captured.connect(self._captured)
        self.recorder.troubled.connect(lambda sentence: self.notice.tell(sentence, "caution"))
        self.add(
            Label(tr("plan.models_help"), "muted"),
            captioned(self.choice),
            card(self._prompt, Flow(self._hear, self._remove)),
            STRETCH,
        )
        self.set_actions(self.recorder)
        self.setFocusProxy(self.recorder)
        self._show(self._texts[0])

    def _show(self, text: str) -> None:
        done = self._diary.modelled_texts()
        self.choice.offer(
            [(each, tr("plan.model_done", text=each) if each in done else each) for each in self._texts], text
        )
        self._prompt.show_markup(escape(text), text)
        self._hear.setEnabled(text in done)
        self._remove.setEnabled(text in done)

    def _captured(self, capture: Capture) -> None:
        if not capture.fault:
            self._keep(Audio(capture.samples, capture.rate_hz))

    def _keep(self, audio: Audio | None) -> None:
        text = self.choice.value
        following = self._texts[min(self._texts.index(text) + (audio is not None), len(self._texts) - 1)]
        self.run(lambda: self._diary.set_model(text, audio), lambda _: self._show(following))

    def _play(self) -> None:
        if audio := self._diary.model(self.choice.value):
            self.desk.player.play(audio.samples, audio.rate_hz)
