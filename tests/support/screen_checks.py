"""What every screen must meet, whatever it shows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QWidget,
)

from gui.parts.picture import Picture
from gui.parts.theme import PATIENT_PT, TARGET_PX
from gui.parts.widgets import RichLabel

CONTROLS = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit)


def own_widgets(user):
    """Leaves out the insides of Qt's own compound widgets."""
    return [
        widget
        for widget in user.visible(QWidget)
        if not isinstance(widget.window(), QFileDialog)
        and not isinstance(widget.parentWidget(), QAbstractSpinBox | QComboBox)
        and not widget.objectName().startswith("qt_")
    ]


def takes_tab(widget):
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)


def screen_faults(user):
    faults = []
    for widget in own_widgets(user):
        what = f"{type(widget).__name__} {widget.accessibleName()!r}"
        interactive = isinstance(widget, CONTROLS) or (takes_tab(widget) and widget.focusProxy() is None)
        if interactive and not (widget.accessibleName() and QAccessible.queryAccessibleInterface(widget)):
            faults.append(f"{what} has no accessible name")
        if isinstance(widget, CONTROLS):
            if min(widget.width(), widget.height()) < TARGET_PX:
                faults.append(f"{what} is a target of {widget.width()} x {widget.height()} px")
            if isinstance(widget, QAbstractButton) and widget.width() < widget.sizeHint().width() - 4:
                faults.append(f"{what} is cut off")
        plain_label = isinstance(widget, QLabel) and not isinstance(widget, RichLabel)
        if plain_label and widget.textFormat() != Qt.TextFormat.PlainText:
            faults.append(f"{what} could read its text as markup")
        if isinstance(widget, QLabel) and widget.text() and widget.height() < widget.heightForWidth(widget.width()):
            faults.append(f"{what} is squeezed")
        if isinstance(widget, Picture) and widget.geometry().bottom() > widget.parentWidget().height():
            faults.append(f"{what} is cut off")
        if widget.toolTip():
            faults.append(f"{what} has a tooltip, which Qt may read as markup")
        for_patient = user.page.property("patient") and user.page.isAncestorOf(widget)
        if for_patient and isinstance(widget, QLabel | QAbstractButton) and widget.font().pointSize() < PATIENT_PT:
            faults.append(f"{what} is set in {widget.font().pointSize()} pt")
    if user.page.scroller.horizontalScrollBar().maximum() or user.page.width() < user.page.minimumSizeHint().width():
        faults.append("the page is wider than the window")
    return [f"{type(user.page).__name__}: {fault}" for fault in faults]
