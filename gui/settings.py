"""Microphone, processor, model and the idle lock. A choice takes effect at once."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout

from clinic.microphone import microphones
from gui.parts.desk import Desk
from gui.parts.engine import Device
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, card, column, row
from gui.parts.text import tr
from gui.parts.widgets import Button, Label, Notice
from gui.side import SidePage, open_help, open_packs
from inference import __version__
from inference.errors import GaeulError

IDLE_CHOICES_MIN = (1, 2, 5, 10, 15, 30, 60)
DEVICES: tuple[Device, ...] = ("auto", "cpu", "cuda")


class MicrophoneChoice(Choice[str | None]):
    def __init__(self, desk: Desk, notice: Notice) -> None:
        super().__init__(tr("settings.microphone"))
        self._desk = desk
        self._notice = notice
        self.setProperty("transient", True)
        self.search_button = Button(tr("settings.search"), self.search)
        self.search()
        self.on_change(lambda name: desk.change_settings(microphone=name))

    def search(self) -> None:
        chosen = self._desk.settings.microphone
        options: list[tuple[str | None, str]] = [(None, tr("settings.default_microphone"))]
        try:
            options += [(name, name) for name in microphones()]
        except GaeulError as error:
            self._notice.fail(error)
        if chosen not in dict(options):
            options.append((chosen, tr("settings.unplugged", name=chosen)))
        self.offer(options, chosen)

    def with_search(self) -> QBoxLayout:
        box = row(self, self.search_button)
        box.setStretchFactor(self, 1)
        return column(Label(self.accessibleName(), "muted"), box, gap_px=4)


class SettingsPage(SidePage):
    def __init__(self, desk: Desk, back: Callable[[], object], loss: str) -> None:
        super().__init__(desk, tr("settings.title"), back, loss)
        settings = desk.settings
        microphone = MicrophoneChoice(desk, self.notice)
        devices = [(name, tr(f"settings.devices.{name}")) for name in DEVICES]
        device = Choice(tr("settings.device"), devices, settings.device)
        device.on_change(self._use_device)
        waits = sorted({*IDLE_CHOICES_MIN, settings.idle_lock_min})
        minutes = [(wait, tr("settings.minutes", minutes=wait)) for wait in waits]
        idle = Choice(tr("settings.idle"), minutes, settings.idle_lock_min)
        idle.on_change(lambda wait: desk.change_settings(idle_lock_min=wait))
        self._bundle: Choice[str] = Choice(tr("settings.bundle"))
        self._bundle.setProperty("transient", True)
        self._bundle.on_change(self._use_bundle)
        desk.drawing.submit(self, _bundles, lambda found: self._bundle.offer(*found), self.notice.fail)
        self.add(card(microphone.with_search(), captioned(idle), captioned(device), captioned(self._bundle)))

        def reopen() -> None:
            desk.go(lambda: SettingsPage(desk, back, loss))

        packs = Button(tr("packs.title"), lambda: open_packs(desk, reopen, loss))
        helping = Button(tr("help.title"), lambda: open_help(desk, reopen, loss))
        about = Label(tr("settings.about", version=__version__), "muted", wrap=False)
        self.add(row(packs, helping, STRETCH, about), STRETCH)
        self.setFocusProxy(microphone)

    def _use_device(self, device: Device) -> None:
        self.desk.change_settings(device=device)
        self.desk.engine.load(device)

    def _use_bundle(self, folder: str) -> None:
        from inference.bundles.library import use_bundle

        self.run(lambda: use_bundle(folder), lambda _: self.desk.engine.load())


def _bundles() -> tuple[list[tuple[str, str]], str]:
    from inference.bundles.library import active_bundle, installed_bundles

    active = active_bundle()
    names = {str(bundle.folder): bundle.manifest.name for bundle in installed_bundles()}
    return list((({str(active): active.name} if active else {}) | names).items()), str(active)
