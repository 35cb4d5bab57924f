"""Inputs and lists. Each takes the name that a screen reader says."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QStyledItemDelegate,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from gui.parts.layout import column
from gui.parts.widgets import Label
from gui.parts.worker import present
from inference.errors import GaeulError

T = TypeVar("T")


def captioned(field: QWidget) -> QBoxLayout:
    return column(Label(field.accessibleName(), "muted"), field, gap_px=4)


def line(name: str, text: str = "", *, hint: str = "", secret: bool = False) -> QLineEdit:
    field = QLineEdit(text, placeholderText=hint)
    field.setAccessibleName(name)
    field.setProperty("transient", secret)
    if secret:
        field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def lines(name: str, text: str = "", *, height_px: int = 96) -> QPlainTextEdit:
    field = QPlainTextEdit(text, tabChangesFocus=True)
    field.setAccessibleName(name)
    field.setFixedHeight(height_px)
    return field


def tick(name: str, checked: bool = False) -> QCheckBox:
    box = QCheckBox(name.replace("&", "&&"))
    box.setAccessibleName(name)
    box.setChecked(checked)
    return box


def past_day(typed: str) -> date:
    """Year first, however it is punctuated. Any other order could be read in two ways."""
    parts = re.fullmatch(r"(\d{4})(?:\D+(\d\d?)\D+(\d\d?)|(\d\d)(\d\d))\D*", typed.strip())
    with suppress(ValueError):
        if parts and date(1900, 1, 1) <= (day := date(*map(int, filter(None, parts.groups())))) <= date.today():
            return day
    raise GaeulError("day_invalid", typed=typed)


def _carried(field: QWidget) -> bool:
    """A field that holds a secret, or that shows a setting, has the property ``transient``."""
    plain_button = isinstance(field, QAbstractButton) and not field.isCheckable()
    return present(field) and not plain_button and not field.property("transient")


def carry_over(old: QWidget) -> Callable[[QWidget], None]:
    """Note what is typed and ticked on a page, and give a function that enters it on the same page built anew."""
    kinds: dict[type[QWidget], str] = {
        QLineEdit: "text",
        QPlainTextEdit: "plainText",
        QAbstractButton: "checked",
        Choice: "currentIndex",
    }

    def fields(page: QWidget) -> list[tuple[QWidget, str]]:
        found: list[tuple[QWidget, str]] = [
            (field, name) for kind, name in kinds.items() for field in page.findChildren(kind)
        ]
        return [(field, name) for field, name in found if field.window() is page.window() and _carried(field)]

    entries = [(name, field.property(name)) for field, name in fields(old)]

    def enter(new: QWidget) -> None:
        if [name for _, name in fields(new)] == [name for name, _ in entries]:
            for (field, name), (_, value) in zip(fields(new), entries, strict=True):
                if field.property(name) != value:
                    field.setProperty(name, value)

    return enter


class Choice(QComboBox, Generic[T]):
    """One of several values, each with its words."""

    def __init__(self, name: str, options: Iterable[tuple[T, str]] = (), chosen: T | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setItemDelegate(QStyledItemDelegate(self))  # the only one that takes a row's height from the theme
        self.offer(options, chosen)

    def offer(self, options: Iterable[tuple[T, str]], chosen: T | None = None) -> None:
        pairs = list(options)
        self.values = [value for value, _ in pairs]
        self.blockSignals(True)
        self.clear()
        self.addItems([words for _, words in pairs])
        if chosen in self.values:
            self.setCurrentIndex(self.values.index(chosen))
        self.blockSignals(False)

    @property
    def value(self) -> T:
        return self.values[self.currentIndex()]

    def on_change(self, changed: Callable[[T], object]) -> None:
        self.currentIndexChanged.connect(lambda: changed(self.value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past must not change a rating."""
        event.ignore()


class Table(QTreeWidget, Generic[T]):
    """Rows of text that stand for values. One click, Enter or Space opens a row."""

    def __init__(self, name: str, headings: Sequence[str], opened: Callable[[T], object]) -> None:
        super().__init__()
        self.values: list[T] = []
        self._opened = opened
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headings))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setMinimumHeight(170)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.header().setSectionsMovable(False)
        self.header().setStretchLastSection(False)
        self.itemClicked.connect(self.open_current)

    def widen(self, wide: int) -> None:
        """Give one column all the room that the others do not need."""
        for index in set(range(self.columnCount())) - {wide}:
            self.header().setSectionResizeMode(index, QHeaderView.ResizeMode.ResizeToContents)

    def fill(self, rows: Iterable[tuple[T, Sequence[str]]]) -> None:
        pairs = list(rows)
        self.values = [value for value, _ in pairs]
        self.clear()
        self.addTopLevelItems([QTreeWidgetItem(list(cells)) for _, cells in pairs])
        self.setCurrentIndex(self.model().index(0, 0))

    def open_current(self) -> None:
        if self.currentIndex().isValid():
            self._opened(self.values[self.currentIndex().row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.open_current()
        else:
            super().keyPressEvent(event)
