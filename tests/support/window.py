"""Work the real window as a person would: find things by the names a screen reader says, and press keys."""

import time
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QWidget

from clinic.settings import Settings
from gui.parts.fields import Choice
from gui.parts.lists import Gradual
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.parts.theme import apply_theme
from gui.window import Window
from inference.result import Language
from tests.support.results import page_texts


class User:
    def __init__(self, window):
        self.window = window

    @property
    def page(self):
        return self.window.page

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if condition():
                return
            assert time.monotonic() < deadline, f"still waiting, with this on screen:\n{self.reads()}"
            time.sleep(0.005)

    def settle(self):
        """Wait until all background work is done and shown."""
        self.wait(self.at_rest)
        if not any(dialog.isVisible() for dialog in self.window.findChildren(QDialog)):
            self.window.activateWindow()  # as a window manager does when a dialog closes
        for _ in range(20):  # a change of height climbs one layout a turn
            QApplication.processEvents()

    def at_rest(self):
        working = self.window.desk.busy or self.page is None
        return not working and not any(each.growing for each in self.window.findChildren(Gradual))

    def close(self):
        self.window.shut_down()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def visible(self, kind=QWidget):
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return [widget for widget in (dialogs[-1] if dialogs else self.window).findChildren(kind) if widget.isVisible()]

    def reads(self):
        return "\n".join(label.accessibleName() for label in self.visible(QLabel))

    def find(self, name, kind=QWidget):
        """``name`` is an accessible name, or its key in the translations."""
        name = tr(name) if name.replace(".", "").replace("_", "").isalnum() and "." in name else name
        found = [w for w in self.visible(kind) if w.accessibleName() == name and not isinstance(w, QLabel)]
        assert found, f"no {name!r} on this screen:\n{self.reads()}"
        return found[-1]

    def press(self, name, settle=True):
        button = self.find(name, QAbstractButton)
        assert button.isEnabled(), f"{name} is disabled"
        QTest.keyClick(button, Qt.Key.Key_Space)
        if settle:
            self.settle()

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        """Press a key wherever the focus is."""
        QApplication.processEvents()
        QTest.keyClick(QApplication.focusWidget() or self.window.focusWidget(), key, modifier)

    def type(self, name, text):
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text)

    def choose(self, name, value):
        choice = self.find(name, Choice)
        choice.setCurrentIndex(choice.values.index(value))
        self.settle()

    def pick_file(self, *paths):
        """Answer the file chooser that is open."""
        (dialog,) = [dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible()]
        dialog.setDirectory(str(paths[0].parent))
        names = paths[0].name if len(paths) == 1 else " ".join(f'"{path.name}"' for path in paths)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(names)
        dialog.accept()
        self.settle()

    def drop(self, *paths, settle=True):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (
            QPointF(9, 9),
            Qt.DropAction.CopyAction,
            files,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(self.page, QDragEnterEvent(*how))
        QApplication.sendEvent(self.page, QDropEvent(*how))
        if settle:
            self.settle()

    def record(self, microphone, samples, rate_hz=16_000, settle=True):
        """Space, speak, space."""
        (control,) = self.visible(RecorderControl)
        self.key(Qt.Key.Key_Space)
        assert control.recording, self.reads()
        speaking = microphone.speak(samples, rate_hz)
        self.wait(lambda: speaking.poll() is not None)
        until_s = control.elapsed_s + 0.15
        self.wait(lambda: control.elapsed_s >= until_s and not control.bouncing)
        self.key(Qt.Key.Key_Space)
        assert not control.recording
        if settle:
            self.wait(lambda: not control.bouncing)
            self.settle()


@contextmanager
def opened_window(assessor=None, language=Language.EN, size=(1366, 728)):
    """``assessor`` saves loading the same model again."""
    apply_theme(QApplication.instance())
    window = Window(Settings(language=language, device="cpu"))
    window.desk.engine.assessor = assessor
    window.desk.engine.changed.emit()
    window.resize(*size)
    window.show()
    window.activateWindow()
    person = User(window)
    person.settle()
    try:
        yield person
    finally:
        person.close()


@pytest.fixture
def user(qtbot, assessor):
    """Import this fixture into a test module or a conftest. An exception in a slot fails the test."""
    with opened_window(assessor) as person:
        yield person


def pdf_text(path):
    return " ".join(" ".join(page_texts(path.read_bytes())).split())
