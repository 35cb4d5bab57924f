"""Long content that never holds the window up."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.parts.fields import Choice
from gui.parts.layout import GAP_PX, STRETCH, Holder, column, panel, row, rule
from gui.parts.text import tr
from gui.parts.widgets import Button
from gui.parts.worker import present

ENTRIES_A_PART = 30


class Gradual(QWidget):
    """A column that takes its first widget at once, and one more in each turn of the event loop.

    Give it a generator, so that each is also made in its own turn.
    """

    def __init__(self, widgets: Iterable[QWidget], gap_px: int = GAP_PX) -> None:
        super().__init__()
        self._widgets = iter(widgets)
        self._column = column(gap_px=gap_px)
        self.setLayout(self._column)
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._grow)
        self._timer.start()
        self._grow()

    @property
    def growing(self) -> bool:
        return self._timer.isActive()

    def _grow(self) -> None:
        if present(self) and (widget := next(self._widgets, None)) is not None:
            self._column.addWidget(widget)
        else:
            self._timer.stop()


class LongList(QWidget):
    """Shows one part of its entries at a time, so that a long word list is as quick as a short one."""

    def __init__(self, count: int, entry: Callable[[int], QWidget], first: int = 0) -> None:
        super().__init__()
        self._entry = entry
        parts = [range(count)[start : start + ENTRIES_A_PART] for start in range(0, max(count, 1), ENTRIES_A_PART)]
        names = [(part, tr("view.part", first=part.start + 1, last=part.stop, count=count)) for part in parts]
        self._part = Choice(tr("view.part_shown"), names, next((part for part in parts if first in part), None))
        self._part.setMinimumContentsLength(16)
        self._part.on_change(self._show)
        self._onward = Button(tr("view.next_part"), lambda: self._part.setCurrentIndex(self._part.currentIndex() + 1))
        self._shown = Holder()
        choices = panel(row(self._part, self._onward, STRETCH))
        self.setLayout(column(choices, self._shown, gap_px=8))
        if len(parts) == 1:
            choices.hide()
        self._show(self._part.value)

    def _show(self, part: range) -> None:
        self._onward.setEnabled(part != self._part.values[-1])
        self._shown.hold(Gradual((panel(rule(), self._entry(index), gap_px=8) for index in part), gap_px=8))
