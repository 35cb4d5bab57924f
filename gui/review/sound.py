"""Waveform and spectrogram, with the words and pauses laid over them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from gui.parts import theme
from gui.parts.text import tr
from gui.parts.widgets import announce
from gui.review.picture import TOP_HZ, SoundPicture
from inference.features.segments import transcript_places
from inference.result import Span, Take

WORDS_PX, WAVE_PX, SPECTRUM_PX, RULER_PX = 44, 70, 104, 22
HEIGHT_PX = WORDS_PX + WAVE_PX + SPECTRUM_PX + RULER_PX
LEAST_PX_PER_S = 200
WIDEST_PX = 16_000
GRIP_PX = 7
LEAST_LABELLED_PX = 12
LABEL_PX = 56  # the width of a pause's length in writing
TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60)
TICK_GAP_PX = 70


class SoundView(QWidget):
    """A click or an arrow key picks a word and plays it. A drag selects a stretch, or moves the selection's edge."""

    word_picked = Signal(int)
    dragged = Signal(object)  # Span
    play_wanted = Signal()

    def __init__(self, picture: SoundPicture, take: Take) -> None:
        super().__init__()
        self._picture, self._take = picture, take
        marked = {place for mark in take.marks for place in range(*mark.in_transcript)}
        self._marked = [not marked.isdisjoint(range(*place)) for place in transcript_places(take.words)]
        self.word: int | None = None
        self.selection: Span | None = None
        self._playhead_s: float | None = None
        self._anchor_s = self._pressed_x = 0.0
        self._dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName(tr("review.sound"))
        self.setAccessibleDescription(tr("review.keys"))
        self.setFixedHeight(HEIGHT_PX)
        self.setMinimumWidth(min(round(picture.span.duration_s * LEAST_PX_PER_S), WIDEST_PX))

    def x_at(self, time_s: float) -> float:
        span = self._picture.span
        return (time_s - span.start_s) / span.duration_s * self.width()

    def _time_at(self, x: float) -> float:
        span = self._picture.span
        return span.start_s + min(max(x / self.width(), 0.0), 1.0) * span.duration_s

    def select(self, selection: Span | None) -> None:
        self.selection = selection
        self.update()

    def show_playhead(self, time_s: float | None = None) -> None:
        self._playhead_s = time_s
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = len(self._take.words) - 1
        current = -1 if self.word is None else self.word
        moves: dict[int, int] = {
            Qt.Key.Key_Left: current - 1,
            Qt.Key.Key_Right: current + 1,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: last,
        }
        if event.key() in moves and self._take.words:
            self._pick(min(max(moves[event.key()], 0), last))
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.play_wanted.emit()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_x, self._dragging = event.position().x(), False
        fixed_s = self._other_edge_s(self._pressed_x)
        self._anchor_s = self._time_at(self._pressed_x) if fixed_s is None else fixed_s

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if not event.buttons():
            at_edge = self._other_edge_s(x) is not None
            self.setCursor(Qt.CursorShape.SizeHorCursor if at_edge else Qt.CursorShape.PointingHandCursor)
        elif self._dragging or abs(x - self._pressed_x) > GRIP_PX:
            self._dragging = True
            self.dragged.emit(Span(*sorted((self._anchor_s, self._time_at(x)))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        time_s = self._time_at(event.position().x())
        under = [index for index, word in enumerate(self._take.words) if word.start_s <= time_s < word.end_s]
        if under and not self._dragging:
            self._pick(under[0])
        else:
            self.play_wanted.emit()

    def _other_edge_s(self, x: float) -> float | None:
        if (span := self.selection) is not None:
            for near_s, far_s in ((span.start_s, span.end_s), (span.end_s, span.start_s)):
                if abs(self.x_at(near_s) - x) <= GRIP_PX:
                    return far_s
        return None

    def _pick(self, index: int) -> None:
        announce(self, self._take.words[index].text)
        self.word_picked.emit(index)

    def _box(self, span: Span, top_px: float, height_px: float) -> QRectF:
        return QRectF(QPointF(self.x_at(span.start_s), top_px), QPointF(self.x_at(span.end_s), top_px + height_px))

    def _within(self, spans: Sequence[Span], left_px: float, right_px: float) -> range:
        """Which of the spans, which are in order, reach between these two places."""
        first = bisect_left(spans, self._time_at(left_px), key=lambda span: span.end_s)
        return range(first, bisect_right(spans, self._time_at(right_px), key=lambda span: span.start_s))

    def paintEvent(self, event: QPaintEvent) -> None:
        left, right = event.rect().left(), event.rect().right() + 1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), theme.PAPER)
            painter.drawImage(QRectF(0, WORDS_PX + WAVE_PX, self.width(), SPECTRUM_PX), self._picture.spectrogram)
            self._paint_pauses(painter, self._within(self._take.pauses, left - LABEL_PX, right + LABEL_PX))
            self._paint_wave(painter, left, right)
            self._paint_words(painter, self._within(self._take.words, left, right))
            self._paint_cursors(painter)
            self._paint_ruler(painter)

    def _paint_pauses(self, painter: QPainter, shown: range) -> None:
        painter.setPen(QColor(theme.CAUTION))
        for pause in self._take.pauses[shown.start : shown.stop]:
            box = self._box(pause, 0, WORDS_PX + WAVE_PX)
            painter.fillRect(box, theme.CAUTION_TINT if pause.misplaced else theme.GROUND)
            if box.width() < LEAST_LABELLED_PX:
                continue
            length = ("▼" if pause.misplaced else "") + tr("mark.pause.length", seconds=pause.duration_s)
            painter.drawText(
                self._box(pause, WORDS_PX, WAVE_PX / 2), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, length
            )

    def _paint_wave(self, painter: QPainter, left: int, right: int) -> None:
        peaks, middle = self._picture.peaks, WORDS_PX + WAVE_PX / 2
        heights = np.maximum.reduceat(peaks, np.arange(self.width()) * len(peaks) // self.width()) * (WAVE_PX / 2 - 3)
        painter.setPen(QColor(theme.ACCENT))
        painter.drawLines(
            [QLineF(x, middle - h, x, middle + h) for x, h in enumerate(heights[left:right].tolist(), left)]
        )

    def _paint_words(self, painter: QPainter, shown: range) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index in shown:
            word, marked, picked = self._take.words[index], self._marked[index], index == self.word
            box = self._box(word, 4, WORDS_PX - 8).adjusted(1, 0, -1, 0)
            colour, tint = (theme.ALERT, theme.ALERT_TINT) if marked else (theme.ACCENT, theme.ACCENT_TINT)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour if picked else tint))
            painter.drawRoundedRect(box, 5, 5)
            if box.width() < LEAST_LABELLED_PX:
                continue
            font = self.font()
            font.setUnderline(marked)
            font.setBold(marked)
            painter.setFont(font)
            painter.setPen(QColor(theme.PAPER if picked else theme.INK))
            text = painter.fontMetrics().elidedText(word.text, Qt.TextElideMode.ElideRight, round(box.width()))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setFont(self.font())

    def _paint_cursors(self, painter: QPainter) -> None:
        if self.selection is not None:
            box, tint = self._box(self.selection, WORDS_PX, WAVE_PX + SPECTRUM_PX), QColor(theme.ACCENT)
            painter.setPen(QPen(tint, 2))
            painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.topRight(), box.bottomRight())])
            tint.setAlpha(36)
            painter.fillRect(box, tint)
        if self._playhead_s is not None:
            x = self.x_at(self._playhead_s)
            painter.setPen(QPen(QColor(theme.ALERT), 2))
            painter.drawLine(QLineF(x, 0, x, HEIGHT_PX - RULER_PX))
        if self.hasFocus():
            painter.setPen(QPen(QColor(theme.INK), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.rect())

    def _paint_ruler(self, painter: QPainter) -> None:
        span, top = self._picture.span, HEIGHT_PX - RULER_PX
        step_s = next((tick for tick in TICKS_S if tick / span.duration_s * self.width() >= TICK_GAP_PX), TICKS_S[-1])
        font = self.font()
        font.setPointSize(9)
        painter.setFont(font)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(QPointF(6, WORDS_PX + WAVE_PX + 13), f"0–{TOP_HZ // 1000} kHz")
        for tick in range(int(np.ceil(span.start_s / step_s)), int(span.end_s / step_s) + 1):
            x = self.x_at(tick * step_s)
            painter.drawLine(QLineF(x, top, x, top + 5))
            painter.drawText(QPointF(x + 4, top + 15), tr("mark.pause.length", seconds=tick * step_s))
