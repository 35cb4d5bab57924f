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
    """Beside each value stands its published reference, or the reason why there is no value."""

    def remark(measure: MeasureRow) -> str:
        published = measure.reference
        return measure.missing or (
            tr("view.reference", value=published.value, source=published.source) if published else ""
        )

    cells = [(Label(each.name), Label(each.value, "strong", wrap=False), Label(remark(each), "muted")) for each in rows]
    return label_grid(cells, (3, 1, 4 if any(map(remark, rows)) else 0))
