"""Labels and buttons. What they are given is shown as text, never read as markup."""

import re
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from gui.parts.text import sentence_for

LEAST_TEXT_PX = 160
WORD_JOINER = "\u2060"
# A run of more syllables than any word has stays breakable, so that it cannot widen the page.
HANGUL_WORD = re.compile(r"(?<![가-힣])[가-힣]{2,12}(?![가-힣])")


def keep_words_whole(text: str) -> str:
    """Qt would end a line inside a Korean word, and a reader pauses at the end of a line."""
    return HANGUL_WORD.sub(lambda word: WORD_JOINER.join(word[0]), text)


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say what changed away from the focus."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class Label(QLabel):
    """Plain text. Roles: title, heading, muted, patient, reading, prompt, figure, info, caution, error."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = True) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(keep_words_whole(text))
        self.setAccessibleName(text)

    def text(self) -> str:
        return self.accessibleName()


class RichLabel(QLabel):
    """Markup whose maker has escaped the user's text, at 1.5 spacing. ``spoken`` is what a screen reader says."""

    def __init__(self, markup: str = "", spoken: str = "", role: str = "") -> None:
        super().__init__()
        self._heights_px: dict[int, int] = {}
        self.setProperty("role", role)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setWordWrap(True)
        self.show_markup(markup, spoken)

    def show_markup(self, markup: str, spoken: str) -> None:
        self._heights_px.clear()
        self.setText(f'<div style="line-height:150%">{keep_words_whole(markup)}</div>')
        self.setAccessibleName(spoken)

    def sizeHint(self) -> QSize:
        """It takes the width that it is given. Qt would lay the text out several times to find a pleasing one."""
        return QSize(LEAST_TEXT_PX, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def heightForWidth(self, width: int) -> int:
        """Remembered, since every change to a page asks again, and Qt would lay the text out each time."""
        if width not in self._heights_px:
            self._heights_px[width] = super().heightForWidth(width)
        return self._heights_px[width]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._heights_px.clear()
        super().changeEvent(event)


class Notice(Label):
    """A message that takes no room until there is one."""

    def __init__(self) -> None:
        super().__init__(role="info")
        self.hide()

    def tell(self, text: str, tone: Literal["info", "caution", "error"] = "info") -> None:
        set_role(self, tone)
        self.setText(text)
        self.setVisible(bool(text))
        announce(self, text)

    def fail(self, error: Exception) -> None:
        self.tell(sentence_for(error), "error")

    def dismiss(self) -> None:
        self.tell("")


class Button(QPushButton):
    """Pressed by Space or Enter. A click leaves the focus alone, so that Space still starts the next take.

    Roles: primary, quiet, danger.
    """

    def __init__(self, text: str, pressed: Callable[[], object] | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAutoDefault(False)
        self.setText(text)
        if pressed:
            self.clicked.connect(lambda: pressed())

    def setText(self, text: str) -> None:
        super().setText(text.replace("&", "&&"))
        self.setAccessibleName(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()
