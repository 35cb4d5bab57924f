"""The sound of a take, with a selection that can be heard, made a word's boundaries or cut out."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QScrollArea, QWidget

from clinic.records.audio import Audio
from gui.parts.desk import Desk
from gui.parts.layout import Flow, column
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.review.picture import SoundPicture
from gui.review.sound import HEIGHT_PX, SoundView
from inference.result import Span, Take

STEP_S = 0.01


class SoundEditor(QWidget):
    boundaries_set = Signal(int, object)  # the word, and its new Span
    cut = Signal(object)

    def __init__(self, desk: Desk, audio: Audio, picture: SoundPicture, take: Take, *, editable: bool) -> None:
        super().__init__()
        self._player, self._audio, self._whole, self._words = desk.player, audio, picture.span, take.words
        self._editable = editable
        self.view = SoundView(picture, take)
        self.view.word_picked.connect(self._pick_and_play)
        self.view.dragged.connect(self._select)
        self.view.play_wanted.connect(self._play)
        self._player.moved.connect(self._follow)
        self._player.stopped.connect(self.view.show_playhead)
        self._strip = QScrollArea(widgetResizable=True)
        self._strip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._strip.setFrameShape(QFrame.Shape.NoFrame)
        self._strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._strip.setFixedHeight(HEIGHT_PX + self._strip.horizontalScrollBar().sizeHint().height())
        self._strip.setWidget(self.view)
        self._start, self._end = self._time_field("review.start"), self._time_field("review.end")
        self._boundaries = Button(tr("review.boundaries"), self._set_boundaries)
        self._cut = Button(tr("review.cut"), lambda: self.cut.emit(self.view.selection))
        whole = Button(tr("review.play_all"), lambda: self._play(self._whole))
        part = Button(tr("review.play_part"), self._play)
        controls = Flow(whole, self._start, self._end, part, self._boundaries, self._cut)
        self.setLayout(column(Label(tr("review.keys"), "muted"), self._strip, controls, gap_px=6))
        self.setFocusProxy(self.view)
        self._enable()

    def pick(self, index: int) -> None:
        self.view.word = index
        self._select(self._words[index])
        self._strip.ensureVisible(round(self.view.x_at(self._words[index].start_s)), 0, 160, 0)

    def _time_field(self, key: str) -> QDoubleSpinBox:
        field = QDoubleSpinBox(decimals=2, singleStep=STEP_S, prefix=f"{tr(key)} ", suffix=tr("review.seconds"))
        field.setRange(self._whole.start_s, self._whole.end_s)
        field.setAccessibleName(tr(key))
        field.valueChanged.connect(self._typed)
        return field

    def _pick_and_play(self, index: int) -> None:
        self.pick(index)
        self._play()

    def _select(self, span: Span) -> None:
        for field, time_s in ((self._start, span.start_s), (self._end, span.end_s)):
            field.blockSignals(True)
            field.setValue(time_s)
            field.blockSignals(False)
        self.view.select(Span(span.start_s, span.end_s))
        self._enable()

    def _typed(self) -> None:
        span = Span(self._start.value(), min(self._end.value(), self._whole.end_s))
        self.view.select(span if span.duration_s > 0 else None)
        self._enable()

    def _enable(self) -> None:
        selected = self._editable and self.view.selection is not None
        self._cut.setEnabled(selected)
        self._boundaries.setEnabled(selected and self.view.word is not None)

    def _set_boundaries(self) -> None:
        self.boundaries_set.emit(self.view.word, self.view.selection)

    def _play(self, span: Span | None = None) -> None:
        self._player.play(self._audio.samples, self._audio.rate_hz, span or self.view.selection or self._whole)

    def _follow(self, time_s: float) -> None:
        self.view.show_playhead(time_s)
        self._strip.ensureVisible(round(self.view.x_at(time_s)), 0, 60, 0)
