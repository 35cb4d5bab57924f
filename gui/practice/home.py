"""Practice on the patient's own computer."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from clinic.practice import travel
from clinic.practice.diary import Diary
from clinic.practice.home import open_home, set_up_home
from clinic.practice.round import Round, start_round
from clinic.records.store import Store
from gui.parts.desk import Desk
from gui.parts.dialogs import choose_destination, choose_file
from gui.parts.fields import captioned, line
from gui.parts.layout import STRETCH, card, row
from gui.parts.page import NARROW_PX, Page
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.practice.screen import PracticePage, show_practice
from inference.errors import GaeulError

Opening = Callable[[], tuple[Store, Diary]]


class _WayIn(Page):
    def __init__(self, desk: Desk, back: Callable[[], object] | None) -> None:
        super().__init__(desk, tr("practice.home.title"), back, width_px=NARROW_PX, patient=True)
        self.code = line(tr("practice.home.code"), hint="XXXX-XXXX-XXXX-XXXX")
        self.open = Button(tr("practice.home.open"), role="primary")
        self.code.returnPressed.connect(self.open.click)
        self.set_actions(row(STRETCH, self.open))
        self.setFocusProxy(self.code)

    def _enter(self, opened: tuple[Store, Round]) -> None:
        self.desk.destroyed.connect(opened[0].close)
        show_practice(self.desk, opened[1], [("practice.home.send", _send), ("practice.home.receive", _receive)])


class HomeSetupPage(_WayIn):
    """The first plan arrives. From then on ``clinic.practice.home.is_home`` is true."""

    def __init__(self, desk: Desk, back: Callable[[], object]) -> None:
        super().__init__(desk, back)
        self._path: Path | None = None
        self._chosen = Label(role="muted")
        choose = Button(tr("practice.home.choose"), lambda: choose_file(self, tr("practice.home.choose"), self.choose))
        self.add(
            card(Label(tr("practice.home.help")), row(choose, STRETCH), self._chosen, captioned(self.code)), STRETCH
        )
        self.open.setEnabled(False)
        self.open.clicked.connect(self._set_up)
        self.accept_files(lambda paths: self.choose(paths[0]))
        self.setFocusProxy(choose)

    def choose(self, path: Path) -> None:
        self._path = path
        self._chosen.setText(path.name)
        self.open.setEnabled(True)
        self.code.setFocus()

    def _set_up(self) -> None:
        path, code = self._path, self.code.text()
        assert path is not None
        self.run(lambda: _with_round(lambda: set_up_home(path, code)), self._enter)


class HomeStartPage(_WayIn):
    """Goes straight on to practice. It is seen only where the keyring does not give the code."""

    confined = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, None)
        self.add(card(Label(tr("practice.home.code_help")), captioned(self.code)), STRETCH)
        self.open.clicked.connect(self._open_with_code)
        self._show_form(False)
        desk.chores.submit(self, lambda: _with_round(open_home), self._enter, self._ask)

    def _ask(self, error: Exception) -> None:
        self._show_form(True)
        self.code.setFocus()
        if not (isinstance(error, GaeulError) and error.code == "practice_code_needed"):
            self.notice.fail(error)

    def _show_form(self, shown: bool) -> None:
        self.scroller.setVisible(shown)
        self.open.setVisible(shown)

    def _open_with_code(self) -> None:
        code = self.code.text()
        self.run(lambda: _with_round(lambda: open_home(code)), self._enter)


def _with_round(opening: Opening) -> tuple[Store, Round]:
    store, diary = opening()
    return store, start_round(diary)


def _send(page: PracticePage) -> None:
    def save(path: Path) -> None:
        diary = page.round.diary
        page.run(lambda: travel.send(diary, path), lambda _: page.notice.tell(tr("practice.home.sent", path=path)))

    choose_destination(page, tr("practice.home.send"), f"results-{date.today()}{travel.SUFFIX}", save)


def _receive(page: PracticePage) -> None:
    def load(path: Path) -> None:
        diary = page.round.diary
        page.run(lambda: travel.receive(diary, path), lambda _: page.begin_again(tr("practice.home.received")))

    choose_file(page, tr("practice.home.receive"), load)
