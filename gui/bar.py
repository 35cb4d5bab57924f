"""The strip above every page: the way home, which device runs, language, settings and the lock."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from gui.parts.layout import column, row
from gui.parts.text import OWN_NAMES, language, sentence_for, tr
from gui.parts.widgets import Button, Label, Notice
from gui.records.ward import Ward
from inference.result import Language


class Alert(QWidget):
    """A failure that outlasts the page, with the one thing to do about it."""

    def __init__(self, action: str, act: Callable[[], object]) -> None:
        super().__init__()
        self.notice = Notice()
        box = row(self.notice, Button(action, act))
        box.setStretchFactor(self.notice, 1)
        box.setContentsMargins(0, 0, 0, 4)
        self.setLayout(box)
        self.hide()

    def tell(self, text: str) -> None:
        self.notice.tell(text, "error")
        self.setVisible(bool(text))


class Bar(QFrame):
    def __init__(self, ward: Ward, switch: Callable[[Language], object], settings: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._ward = ward
        self._engine = ward.desk.engine
        other = Language.EN if language() is Language.KO else Language.KO
        self._home = Button(tr("window.home"), ward.desk.go_home, "quiet")
        self._settings = Button(tr("settings.title"), settings, "quiet")
        self._lock = Button(tr("window.lock"), ward.lock, "quiet")
        self.status = Label(role="muted")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(tr("engine.progress"))
        self._failure = Alert(tr("window.retry"), self._engine.load)
        self._unsaved = Alert(tr("window.save_again"), ward.save_again)
        self.message = Alert(tr("window.close"), lambda: self.message.tell(""))
        switcher = Button(OWN_NAMES[other], lambda: switch(other), "quiet")
        top = row(Label("Gaeul", "brand", wrap=False), self.status, self._home, self._settings, switcher, self._lock)
        top.setStretchFactor(self.status, 1)
        box = column(top, self._progress, self._failure, self._unsaved, self.message, gap_px=4)
        box.setContentsMargins(20, 3, 12, 3)
        self.setLayout(box)
        self._engine.changed.connect(self._show_engine)
        self._engine.progressed.connect(self._show_progress)
        ward.saving_failed.connect(self._show_unsaved)
        ward.desk.failed.connect(self._show_error)
        self._show_engine()
        ward.save_again()

    def arrange(self, *, confined: bool) -> None:
        self._home.setVisible(not confined)
        self._settings.setVisible(not confined)
        self._lock.setVisible(self._ward.is_open and not confined)

    def hide_lock(self) -> None:
        self._lock.hide()

    def _show_error(self, error: Exception) -> None:
        self.message.tell(sentence_for(error))

    def _show_unsaved(self, error: Exception | None) -> None:
        self._unsaved.tell(tr("window.unsaved", cause=sentence_for(error)) if error else "")

    def _show_engine(self) -> None:
        assessor, error = self._engine.assessor, self._engine.error
        self._progress.hide()
        self._failure.tell(sentence_for(error) if error else "")
        if assessor is not None:
            state = "engine.left_gpu" if assessor.left_gpu else "engine.ready"
            self.status.setText(tr(state, device=assessor.device.upper(), bundle=assessor.bundle_name))
        else:
            self.status.setText(tr("engine.failed" if error else "engine.loading"))

    def _show_progress(self, stage: str, share: float) -> None:
        self.status.setText(tr(f"engine.{stage}", share=share))
        self._progress.setValue(round(share * 100))
        self._progress.show()
