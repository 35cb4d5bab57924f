"""Install the speech model from a USB stick, or save it to one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from gui.parts.desk import Desk
from gui.parts.dialogs import choose_destination, choose_file
from gui.parts.layout import STRETCH, Flow, card, panel, row
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.side import SidePage
from inference.bundles.library import active_bundle
from inference.bundles.packs import SUFFIX, Progress, install_pack, write_pack
from inference.errors import GaeulError

REDRAW_MS = 100


@dataclass
class _Copying:
    """What the page and the working thread share."""

    share: float = 0.0
    cancelled: bool = False

    def advance(self, share: float) -> None:
        if self.cancelled:
            raise GaeulError("pack_cancelled")
        self.share = share


class PacksPage(SidePage):
    def __init__(self, desk: Desk, back: Callable[[], object], loss: str) -> None:
        super().__init__(desk, tr("packs.title"), back, loss)
        self._copying: _Copying | None = None
        self._stage, self._bar = Label(role="heading"), QProgressBar(textVisible=False)
        self._cancel_button = Button(tr("window.cancel"), self._cancel)
        self._under_way = card(self._stage, self._bar, row(STRETCH, self._cancel_button))
        self._under_way.hide()
        self._redraw = QTimer(self, interval=REDRAW_MS)
        self._redraw.timeout.connect(self._show_share)
        self._offers = panel(self._offer("install", self._ask_install), self._offer("save", self._ask_save))
        self.add(self._under_way, self._offers, STRETCH)
        self.accept_files(lambda paths: self._install(paths[0]))
        self.listen(desk.leaving, self._cancel)

    def loss(self) -> str:
        return tr("packs.loss") if self._copying else super().loss()

    def _offer(self, name: str, act: Callable[[], object]) -> QFrame:
        button = Button(tr(f"packs.{name}.action"), act)
        if self.focusProxy() is None:
            self.setFocusProxy(button)
        return card(Label(tr(f"packs.{name}.title"), "heading"), Label(tr(f"packs.{name}.text")), Flow(button))

    def _ask_install(self) -> None:
        choose_file(self, tr("packs.install.action"), self._install)

    def _install(self, path: Path) -> None:
        def installed(folder: Path) -> None:
            self.notice.tell(tr("packs.installed", name=folder.name))
            self.desk.engine.load()

        self._copy(tr("packs.installing"), lambda progress: install_pack(path, progress), installed)

    def _ask_save(self) -> None:
        folder = active_bundle()
        if folder is None:
            self.notice.fail(GaeulError("pack_none"))
            return

        def save(path: Path) -> None:
            self._copy(
                tr("packs.packing"),
                lambda progress: write_pack(folder, path, progress),
                lambda path: self.notice.tell(tr("packs.packed", path=path)),
            )

        choose_destination(self, tr("packs.save.action"), f"{folder.name}{SUFFIX}", save)

    def _copy(self, stage: str, work: Callable[[Progress], Path], done: Callable[[Path], object]) -> None:
        """Not as a chore: storing a take and locking the records must not wait behind a slow stick."""
        if self._copying:
            return

        def succeeded(path: Path) -> None:
            self._set_copying(None)
            done(path)

        def failed(error: Exception) -> None:
            self._set_copying(None)
            self.notice.fail(error)

        copying = _Copying()
        self.notice.dismiss()
        self._stage.setText(stage)
        self._bar.setAccessibleName(stage)
        self._set_copying(copying)
        self.desk.drawing.submit(self, lambda: work(copying.advance), succeeded, failed)

    def _set_copying(self, copying: _Copying | None) -> None:
        self._copying = copying
        self._show_share()
        self._under_way.setVisible(bool(copying))
        self._offers.setHidden(bool(copying))
        self.hold_exits(bool(copying))
        (self._redraw.start if copying else self._redraw.stop)()
        (self._cancel_button if copying else self).setFocus()

    def _show_share(self) -> None:
        self._bar.setValue(round(self._copying.share * 100) if self._copying else 0)

    def _cancel(self) -> None:
        if self._copying:
            self._copying.cancelled = True
