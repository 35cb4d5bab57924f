"""The start page. Each way in is imported when it is taken, so that the window opens quickly."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from clinic.practice.home import is_home
from clinic.records.vault import store_exists
from gui.parts.layout import STRETCH, Columns, card, row
from gui.parts.page import Page
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.records.ward import Ward
from gui.side import open_help, open_packs
from inference.bundles.library import active_bundle


def start_page(ward: Ward) -> Page:
    """A patient's own computer opens straight into practice."""
    if is_home():
        from gui.practice.home import HomeStartPage

        return HomeStartPage(ward.desk)
    return HomePage(ward)


class HomePage(Page):
    def __init__(self, ward: Ward) -> None:
        super().__init__(ward.desk, tr("home.title"), width_px=1040)
        self.title.hide()
        self._ward = ward
        ways = [self._way("home.quick", self._quick), self._way("home.patients", self._patients)]
        if not store_exists():
            ways.append(self._way("home.practice", self._practice))
        self.add(STRETCH, Label(tr("home.title"), "prompt"), Label(tr("home.lead"), "patient"))
        self.body.addSpacing(14)
        desk = ward.desk
        self._model_needed = self._way("packs.needed", lambda: open_packs(desk, desk.go_home))
        helping = Button(tr("help.title"), lambda: open_help(desk, desk.go_home), "quiet")
        last = row(Label(tr("home.limits"), "muted"), helping)
        last.setStretch(0, 1)
        self.add(self._model_needed, Columns(*ways, least_px=280), last, STRETCH, STRETCH)
        self.listen(desk.engine.changed, self._offer_pack)
        self._offer_pack()

    def _offer_pack(self) -> None:
        self._model_needed.setVisible(self.desk.engine.error is not None or active_bundle() is None)

    def _way(self, key: str, taken: Callable[[], object]) -> QFrame:
        button = Button(tr(f"{key}.action"), taken, "primary")
        if self.focusProxy() is None:
            self.setFocusProxy(button)
        heading, text = Label(tr(f"{key}.title"), "heading"), Label(tr(f"{key}.text"))
        return card(heading, text, STRETCH, row(button, STRETCH))

    def _quick(self) -> None:
        from gui.quick.choose import ChoosePage

        desk = self.desk
        desk.go(lambda: ChoosePage(desk))

    def _patients(self) -> None:
        from gui.records import routes
        from gui.records.unlock import enter_records

        ward = self._ward
        enter_records(ward, lambda: routes.patients(ward))

    def _practice(self) -> None:
        from gui.practice.home import HomeSetupPage

        desk = self.desk
        desk.go(lambda: HomeSetupPage(desk, desk.go_home))
