"""Start the window."""

import ctypes
import os
import sys
from types import TracebackType

from PySide6.QtCore import QLibraryInfo, QTimer
from PySide6.QtWidgets import QApplication

from clinic.faults import log_fault
from clinic.settings import Settings, load_settings
from gui.parts.theme import apply_theme
from gui.preload import preload
from gui.window import Window
from inference.errors import GaeulError

TITLE_BAR_PX = 40
X11_PACKAGES = (
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-randr0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0 "
    "libxkbcommon-x11-0 libx11-xcb1"
)


def main() -> int:
    if sys.platform == "linux":
        _require_screen()
    application = QApplication(["gaeul"])
    window = open_window(application)

    def report(_kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.shut_down()
            return
        if not isinstance(error, GaeulError):
            log_fault(error)
        window.desk.failed.emit(error)

    sys.excepthook = report
    window.closed.connect(application.exit)
    application.aboutToQuit.connect(window.shut_down)
    return application.exec()


def open_window(application: QApplication) -> Window:
    """The window shows at once. The model loads behind it, and on a first run is downloaded."""
    apply_theme(application)
    try:
        window = Window(load_settings())
    except GaeulError as error:
        window = Window(Settings())
        window.desk.failed.emit(error)
    screen = window.screen().availableSize()
    if screen.width() > window.width() and screen.height() > window.height() + TITLE_BAR_PX:
        window.show()
    else:
        window.resize(screen)
        window.showMaximized()
    desk = window.desk
    QTimer.singleShot(0, window, desk.engine.load)
    QTimer.singleShot(0, window, lambda: desk.drawing.submit(window, preload, lambda _: None, desk.failed.emit))
    return window


def _require_screen() -> None:
    """Qt aborts the process when it cannot reach a screen, so the two usual causes are looked for first."""
    if os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise GaeulError("no_screen")
    try:
        ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
    except OSError as error:
        raise GaeulError("qt_missing", cause=str(error), packages=X11_PACKAGES) from None
