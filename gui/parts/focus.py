"""Tab moves through a window in the order in which it is laid out."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from gui.parts.widgets import Button


def move_focus(window: QWidget, *, forward: bool) -> bool:
    """Qt's own order is that of creation, which puts a result that arrives late after the footer."""
    stops, focused = list(_stops(window)), window.focusWidget()
    if not stops:
        return False
    if focused in stops:
        target = stops[(stops.index(focused) + (1 if forward else -1)) % len(stops)]
    else:
        target = stops[0 if forward else -1]
    target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return True


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()):
        return
    # Qt takes all but one button of a group out of the order.
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus or isinstance(widget, Button):
        yield widget
    if isinstance(widget, QScrollArea) and (inner := widget.widget()):
        yield from _stops(inner)
    elif layout := widget.layout():
        yield from _laid_out(layout)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for index in range(layout.count()):
        item = layout.itemAt(index)
        if item and (widget := item.widget()):
            yield from _stops(widget)
        elif item and (inner := item.layout()):
            yield from _laid_out(inner)
