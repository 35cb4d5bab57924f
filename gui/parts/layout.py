"""Rows, columns and cards that fold to fit a small or strongly scaled screen."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QLayoutItem, QVBoxLayout, QWidget

GAP_PX = 12
CARD_MARGIN_PX = 20
STRETCH = None
Item = QWidget | QLayout | None


def add(box: QBoxLayout, *items: Item) -> None:
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)


def _filled(box: QBoxLayout, items: tuple[Item, ...], gap_px: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap_px)
    add(box, *items)
    return box


def row(*items: Item, gap_px: int = GAP_PX) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap_px)


def halves(*items: Item) -> QBoxLayout:
    """A row of equal widths."""
    box = row(*items, gap_px=16)
    for index in range(box.count()):
        box.setStretch(index, 1)
    return box


def column(*items: Item, gap_px: int = GAP_PX) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap_px)


def panel(*items: Item, gap_px: int = GAP_PX) -> QWidget:
    """A column that can be hidden or disabled as one."""
    widget = QWidget()
    widget.setLayout(column(*items, gap_px=gap_px))
    return widget


def card(*items: Item) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    box = column(*items)
    box.setContentsMargins(CARD_MARGIN_PX, 16, CARD_MARGIN_PX, 16)
    frame.setLayout(box)
    return frame


def rule() -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "rule")
    frame.setFixedHeight(1)
    return frame


def retire(widget: QWidget) -> None:
    """Take a widget away. From now on no background result reaches it or its children."""
    widget.setProperty("retired", True)
    widget.hide()
    widget.deleteLater()


class Holder(QWidget):
    """A place whose contents are replaced whole."""

    def __init__(self) -> None:
        super().__init__()
        self._box = column()
        self.setLayout(self._box)
        self.held: QWidget | None = None

    def hold(self, widget: QWidget) -> None:
        if self.held is not None:
            self._box.removeWidget(self.held)
            retire(self.held)
        self.held = widget
        self._box.addWidget(widget)
        widget.show()


class Columns(QWidget):
    """Side by side where each gets ``least_px``, otherwise one above the other."""

    def __init__(self, *widgets: QWidget, least_px: int = 400) -> None:
        super().__init__()
        self._needed_px = least_px * len(widgets)
        self._box = row(gap_px=16)
        self._box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._widgets = widgets
        for widget in widgets:
            self._box.addWidget(widget, 1)
        self.setLayout(self._box)
        self.setMinimumWidth(least_px)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = event.size().width() >= self._needed_px
        self._box.setDirection(QBoxLayout.Direction.LeftToRight if wide else QBoxLayout.Direction.TopToBottom)
        for index in range(len(self._widgets)):
            self._box.setStretch(index, int(wide))


class Flow(QLayout):
    """A row that wraps like words."""

    def __init__(self, *widgets: QWidget, gap_px: int = 8) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap_px = gap_px
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation.Horizontal

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def minimumSize(self) -> QSize:
        size = QSize(0, 0)
        for item in self._items:
            size = size.expandedTo(item.minimumSize())
        return size

    def sizeHint(self) -> QSize:
        width = sum(item.sizeHint().width() + self._gap_px for item in self._items if not item.isEmpty())
        return QSize(width, self.minimumSize().height())

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._places(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places = []
        x = y = line_height = 0
        for item in self._items:
            if item.isEmpty():
                continue
            size = item.sizeHint()
            if x and x + size.width() > width:
                x, y, line_height = 0, y + line_height + self._gap_px, 0
            places.append((item, QRect(QPoint(x, y), size)))
            x += size.width() + self._gap_px
            line_height = max(line_height, size.height())
        return places
