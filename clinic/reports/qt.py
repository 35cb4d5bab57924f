"""Start as much of Qt as a PDF needs, which is no screen."""

from functools import cache
from importlib import import_module

from inference.errors import GaeulError

DEBIAN_PACKAGES = "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0"


def require_qt() -> None:
    """A minimal Linux lacks libraries that Qt's wheel links to."""
    try:
        import_module("PySide6.QtGui")
    except ImportError as error:
        raise GaeulError("qt_missing", cause=str(error), packages=DEBIAN_PACKAGES) from None


@cache  # which also keeps the application alive
def start_qt() -> object:
    """Call from the main thread. An application that already runs is left as it is."""
    require_qt()
    from PySide6.QtGui import QGuiApplication

    return QGuiApplication.instance() or QGuiApplication(["gaeul", "-platform", "offscreen"])
