"""Questions and file choosers. None runs an event loop of its own, so the idle lock can always close them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QFileDialog, QWidget

from gui.parts.layout import STRETCH, Item, column, row
from gui.parts.text import tr
from gui.parts.widgets import Button, Label


class Question(QDialog):
    """``agreed`` is called if the answer is ``action``. Call ``open`` to ask."""

    def __init__(
        self, parent: QWidget, text: str, action: str, agreed: Callable[[], object], *fields: Item, danger: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(action)
        self.setAccessibleName(text)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        cancel = Button(tr("window.cancel"), self.reject)
        self.agree = Button(action, self.accept, "danger" if danger else "primary")
        self.agree.setDefault(not danger)
        box = column(Label(text), *fields, row(STRETCH, cancel, self.agree), gap_px=16)
        box.setContentsMargins(24, 20, 24, 20)
        self.setLayout(box)
        self.accepted.connect(lambda: agreed())


def _chooser(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, title, documents, fileMode=mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def choose_files(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> None:
    dialog = _chooser(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()


def choose_file(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    _open(_chooser(parent, title, QFileDialog.FileMode.ExistingFile), chosen)


def choose_destination(parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]) -> None:
    """``name`` is the file name to suggest. The system remembers recent names, so put no person's name in it."""
    dialog = _chooser(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    _open(dialog, chosen)


def _open(dialog: QFileDialog, chosen: Callable[[Path], object]) -> None:
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def choose_printer(parent: QWidget, chosen: Callable[[QPrinter], object]) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Gaeul")
    dialog = QPrintDialog(printer, parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.finished.connect(lambda answer: chosen(printer) if answer == QDialog.DialogCode.Accepted else None)
    QDialog.open(dialog)  # the print dialog's own ``open`` hides this one
