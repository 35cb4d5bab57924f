"""Measures as a table of labels."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from clinic.reports.measures import MeasureRow
from gui.parts.text import tr
from gui.parts.widgets import Label


def label_grid(rows: Iterable[Sequence[Label]], stretches: Sequence[int]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(10)
    for index, labels in enumerate(rows):
        for place, label in enumerate(labels):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, index, place)
    for place, stretch in enumerate(stretches):
        grid.setColumnStretch(place, stretch)
    return grid


def measure_grid(rows: Sequence[MeasureRow]) -> QGridLayout:
    """Under each value stands its published reference, or the reason why there is no value."""
    grid = label_grid([], (1, 1))
    for measure in rows:
        place = grid.rowCount()
        grid.addWidget(Label(measure.name), place, 0)
        grid.addWidget(Label(measure.value, "strong"), place, 1)
        remark = measure.missing
        if remark is None and measure.reference:
            remark = tr("view.reference", value=measure.reference.value, source=measure.reference.source)
        if remark:
            grid.addWidget(Label(remark, "small"), place + 1, 0, 1, 2)
    return grid
