"""One prompt a screen, worked with one key: Space records, Space stops, Space moves on."""

from html import escape

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from clinic.reports.marking import marked_prompt
from clinic.reports.sentences import status_sentence
from gui.parts.layout import CARD_MARGIN_PX, STRETCH, Flow, Holder, card, panel, row
from gui.parts.page import MARGIN_PX, WIDE_PX, Page
from gui.parts.recorder import RecorderControl
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label, RichLabel, announce
from gui.results.take import heard_label, legend_label, spoken_marks
from inference.result import Status, Take

PROMPT_SIZES_PT = (30, 24, 20, 17, 14)


class Prompter(QObject):
    """Lays out ``page``, which keeps the takes and says which prompt is up. ``tools`` sit under the prompt."""

    moved = Signal(int)  # by one prompt, forward or back

    def __init__(self, page: Page, listen: QWidget, *tools: QWidget) -> None:
        super().__init__(page)
        self._page, self._listen = page, listen
        self._text = ""
        self._take: Take | None = None
        self.recorder = RecorderControl(page.desk)
        self.recorder.started.connect(lambda: self._hold(True))
        self.recorder.stopped.connect(lambda: self._hold(False))
        self.recorder.captured.connect(lambda: self._captured())
        self.recorder.troubled.connect(self._troubled)
        self._count = Label(role="muted", wrap=False)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(140)
        self._progress.setAccessibleName(tr("prompter.progress"))
        self._instruction = RichLabel(role="muted")
        self._prompt = RichLabel(role="prompt")
        self._feedback = Holder()
        self._previous = Button(tr("prompter.previous"), lambda: self.moved.emit(-1))
        self.next = Button("", self._forward, "primary")
        self.next.setProperty("wide", True)
        self._tools = panel(Flow(self._previous, listen, *tools))
        page.header.addWidget(self._count)
        stage = card(self._instruction, STRETCH, self._prompt, self._feedback, STRETCH)
        page.header.insertWidget(page.header.count() - 1, self._progress)
        page.add(stage, self._tools)
        page.body.setStretchFactor(stage, 1)
        page.set_actions(row(self.recorder, self.next, gap_px=24))
        page.setFocusProxy(self.recorder.button)
        page.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        page.scroller.installEventFilter(self)

    def show_prompt(self, text: str, instruction: str, number: int, total: int) -> None:
        self._text = text
        self._page.desk.player.stop()
        self._count.setText(tr("prompter.count", number=number, total=total))
        self._progress.setRange(0, total)
        self._progress.setValue(number)
        self._instruction.show_markup(escape(instruction), instruction)
        self._previous.setEnabled(number > 1)
        self.next.setText(tr("prompter.next" if number < total else "prompter.finish"))
        self.recorder.button.setAccessibleDescription(f"{instruction} {text}")
        self.recorder.setFocus()
        self._prompt.show_markup(escape(text), text)
        self._fit()
        announce(self._prompt, text)

    def show_state(self, *, recorded: bool, take: Take | None = None, marks: bool = False, remark: str = "") -> None:
        """``take`` is None until a recording is analysed. In a visit, marks would steer the patient's next reading."""
        fresh, self._take = take != self._take, take
        self._prompt.show_markup(escape(self._text), self._text)
        self._listen.setEnabled(recorded)
        self.recorder.set_idle_text(tr("recorder.again" if recorded else "recorder.start"))
        if self.recorder.recording:
            self._feedback.hold(QWidget())
        elif take is None or (take.status is Status.SCORED and not marks):
            state = "prompter.recorded" if take else "prompter.analysing"
            self._feedback.hold(Label(remark or (tr(state) if recorded else ""), "muted"))
        elif take.status is Status.SCORED:
            self._prompt.show_markup(marked_prompt(language(), take, added=True), spoken_marks(take))
            marked = take.marks or take.unsure or any(pause.misplaced for pause in take.pauses)
            self._feedback.hold(panel(heard_label(take), legend_label() if marked else Label(tr("view.no_marks"))))
        else:
            sentence = status_sentence(language(), take.status)
            self._feedback.hold(Label(sentence, "caution"))
            if fresh and self.next.hasFocus():
                announce(self._prompt, sentence)
                self.recorder.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        """The largest type in which the whole prompt is in view: words cut off would be marked as left out."""
        scroller = self._page.scroller
        width_px = min(scroller.width(), WIDE_PX) - 2 * (MARGIN_PX + CARD_MARGIN_PX) - 2
        room_px = scroller.height() - self._instruction.heightForWidth(width_px) - 2 * CARD_MARGIN_PX
        for size_pt in PROMPT_SIZES_PT:
            self._prompt.setStyleSheet(f"font-size: {size_pt}pt")
            self._prompt.ensurePolished()
            if self._prompt.heightForWidth(width_px) <= room_px:
                break
        scroller.verticalScrollBar().setValue(0)

    def _hold(self, recording: bool) -> None:
        self.recorder.setFocus()
        self._page.hold_exits(recording)
        self._tools.setDisabled(recording)
        self.next.setDisabled(recording)
        if recording:
            self._page.notice.dismiss()
            self.show_state(recorded=False)

    def _captured(self) -> None:
        self.next.setFocus()

    def _troubled(self, sentence: str) -> None:
        self._page.notice.tell(sentence, "error")
        self.recorder.setFocus()

    def _forward(self) -> None:
        if not self.recorder.bouncing:
            self.moved.emit(1)
