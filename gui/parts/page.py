"""The frame of a screen: a title, a message line, a body that scrolls, and actions that stay in view."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, SignalInstance
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

from gui.parts.desk import Desk
from gui.parts.layout import STRETCH, Item, add, column, row
from gui.parts.text import tr
from gui.parts.theme import SCROLL_BAR_PX
from gui.parts.widgets import Button, Label, Notice
from gui.parts.worker import Failed

if TYPE_CHECKING:
    from inference.assessor import Assessor

T = TypeVar("T")
MARGIN_PX = 20
WIDE_PX = 1180
NARROW_PX = 680
LEAST_TITLE_PX = 120


def _centred(widget: QWidget, *items: Item, width_px: int, top_px: int, bottom_px: int) -> None:
    inner = QWidget()
    inner.setMaximumWidth(width_px)
    inner.setLayout(column(*items))
    box = row(STRETCH, inner, STRETCH, gap_px=0)
    box.setStretch(1, 1000)
    box.setContentsMargins(MARGIN_PX, top_px, MARGIN_PX, bottom_px)
    widget.setLayout(box)


class Page(QWidget):
    """Fill ``body``, call ``set_actions``, and name the widget that takes the focus with ``setFocusProxy``.

    With ``patient``, all text is 14 pt or more.
    """

    confidential = False  # shows the records, so it goes when they lock
    confined = False  # a patient's own screen: the bar offers no way out of it, and the idle lock waits

    def __init__(
        self,
        desk: Desk,
        title: str,
        back: Callable[[], object] | None = None,
        *,
        width_px: int = WIDE_PX,
        patient: bool = False,
    ) -> None:
        super().__init__()
        self.desk = desk
        self._back = Button(tr("window.back"), back, "quiet") if back else None
        self._width_px = width_px
        self._on_drop: Callable[[list[Path]], object] | None = None
        self.setProperty("patient", patient)
        self.setAccessibleName(title)
        self.title = Label(title, "title")
        self.title.setMinimumWidth(LEAST_TITLE_PX)  # or an ID with no space in it would widen the page
        self.notice = Notice()
        self.body = column(gap_px=14)
        self.header = row(*([self._back] if self._back else []), self.title)
        self.header.setStretchFactor(self.title, 1)

        top, content = QWidget(), QWidget()
        _centred(top, self.header, self.notice, width_px=width_px, top_px=10, bottom_px=8)
        _centred(content, self.body, width_px=width_px, top_px=2, bottom_px=14)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setAccessibleName(title)
        self.scroller.setWidget(content)
        self.scroller.verticalScrollBar().rangeChanged.connect(self._make_room)
        self._frame = column(top, self.scroller, gap_px=0)
        self._frame.setStretchFactor(self.scroller, 1)
        self.setLayout(self._frame)

    def _make_room(self, _top: int, bottom: int) -> None:
        """The scroll bar takes its width from the margin, so that the body stays in line with the title."""
        content = self.scroller.widget()
        if content and (box := content.layout()):
            margins = box.contentsMargins()
            margins.setRight(MARGIN_PX - (SCROLL_BAR_PX if bottom else 0))
            box.setContentsMargins(margins)

    def add(self, *items: Item) -> None:
        add(self.body, *items)

    def set_actions(self, *items: Item) -> None:
        footer = QFrame()
        footer.setProperty("role", "footer")
        _centred(footer, *items, width_px=self._width_px, top_px=10, bottom_px=10)
        self._frame.addWidget(footer)

    def load(self, read: Callable[[], T], show: Callable[[T], object]) -> None:
        """Read what the page shows, in the background and not before it is built: both threads need the interpreter."""
        chores, failed = self.desk.chores, self.notice.fail
        chores.submit(self, lambda: None, lambda _: chores.submit(self, read, show, failed), failed)

    def run(self, work: Callable[[], T], done: Callable[[T], object], waiting: str = "") -> None:
        """Do a chore while the page waits, disabled. A failure is shown, and the page stays as it was."""
        self.desk.chores.submit(self, work, *self._hold_until(done, waiting))

    def run_model(self, work: Callable[["Assessor"], T], done: Callable[[T], object], waiting: str = "") -> None:
        """As ``run``, for work that needs the model."""
        self.desk.engine.submit(self, work, *self._hold_until(done, waiting))

    def _hold_until(self, done: Callable[[T], object], waiting: str) -> tuple[Callable[[T], None], Failed]:
        focused = QApplication.focusWidget()

        def resume() -> None:
            self.setEnabled(True)
            self.desk.waiting.emit(False)
            self.notice.dismiss()
            (focused if focused and focused in self.findChildren(QWidget) else self).setFocus()

        def succeeded(result: T) -> None:
            resume()
            done(result)

        def failed(error: Exception) -> None:
            resume()
            self.notice.fail(error)

        self.notice.tell(waiting)
        self.desk.waiting.emit(True)
        self.setEnabled(False)
        return succeeded, failed

    def run_saving(self, write: Callable[[], object], path: Path) -> None:
        self.run(write, lambda _: self.notice.tell(tr("window.saved", path=path)), tr("window.working"))

    def hold_exits(self, held: bool) -> None:
        """While a take is recorded, so that a stray click cannot cut it short."""
        self.desk.waiting.emit(held)
        if self._back:
            self._back.setDisabled(held)

    def listen(self, signal: SignalInstance, slot: Callable[..., object]) -> None:
        """Connect to something that outlives the page, for as long as the page is on screen."""
        connection = signal.connect(slot)
        self.desk.leaving.connect(lambda: QObject.disconnect(connection), Qt.ConnectionType.SingleShotConnection)

    def loss(self) -> str:
        """A warning, if leaving for the start page or closing the window would lose something."""
        return ""

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tabbing in from the title or the footer scrolls too."""
        moved = super().focusNextPrevChild(next)
        focused, content = self.focusWidget(), self.scroller.widget()
        if focused and content and content.isAncestorOf(focused):
            self.scroller.ensureWidgetVisible(focused)
        return moved

    def accept_files(self, dropped: Callable[[list[Path]], object]) -> None:
        self._on_drop = dropped
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        if self._on_drop:
            self._on_drop([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._back and not event.isAutoRepeat():
            self._back.click()
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.scroller.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
