"""The way into the records: the first passphrase, unlocking, the recovery key, and a backup on a new machine."""

from collections.abc import Callable
from pathlib import Path

from clinic.records.backup import restore_instead, restore_new
from clinic.records.keys import SHORTEST_PASSPHRASE, check_new_passphrase
from clinic.records.store import Store
from clinic.records.vault import create_store, open_store, recover_store, store_exists
from gui.parts.dialogs import Question, choose_file
from gui.parts.fields import captioned, line
from gui.parts.layout import STRETCH, Flow, Item, card
from gui.parts.page import NARROW_PX, Page
from gui.parts.text import tr
from gui.parts.widgets import Button, Label
from gui.records.recovery import RecoveryKeyPage
from gui.records.ward import Ward

Then = Callable[[], object]


def enter_records(ward: Ward, then: Then) -> None:
    """Call ``then`` once the records are open, asking for whatever that takes."""
    if ward.is_open:
        then()
    else:
        ward.desk.go(lambda: UnlockPage(ward, then) if store_exists() else FirstPassphrasePage(ward, then))


class NewPassphrase:
    """Two fields that must agree."""

    def __init__(self) -> None:
        self.first = line(tr("unlock.new"), hint=tr("unlock.length", shortest=SHORTEST_PASSPHRASE), secret=True)
        self.again = line(tr("unlock.again"), secret=True)

    def fields(self) -> list[Item]:
        return [captioned(self.first), captioned(self.again)]

    def typed(self) -> Callable[[], str]:
        """What is typed now, to be checked by the chore that uses it."""
        first, again = self.first.text(), self.again.text()

        def checked() -> str:
            check_new_passphrase(first, again)
            return first

        return checked


class _Gate(Page):
    def __init__(self, ward: Ward, title: str, then: Then) -> None:
        super().__init__(ward.desk, title, ward.desk.go_home, width_px=NARROW_PX)
        self._ward, self._then = ward, then

    def _open_with(self, opener: Callable[[], Store]) -> None:
        self.run(opener, self._enter, tr("unlock.opening"))

    def _enter(self, store: Store) -> None:
        self._ward.open(store)
        self._then()


class FirstPassphrasePage(_Gate):
    def __init__(self, ward: Ward, then: Then) -> None:
        super().__init__(ward, tr("unlock.first_title"), then)
        self._new = NewPassphrase()
        self._new.first.returnPressed.connect(self._new.again.setFocus)
        self._new.again.returnPressed.connect(self._create)
        create = Button(tr("unlock.create"), self._create, "primary")
        restore = Button(
            tr("upkeep.restore.action"), lambda: choose_file(self, tr("upkeep.restore.action"), self._restore), "quiet"
        )
        self.add(card(Label(tr("unlock.first_text")), *self._new.fields(), Flow(create, restore)), STRETCH)
        self.setFocusProxy(self._new.first)

    def _create(self) -> None:
        passphrase, ward, then = self._new.typed(), self._ward, self._then

        def created(made: tuple[Store, str]) -> None:
            ward.open(made[0])
            ward.desk.go(lambda: RecoveryKeyPage(ward, made[1], then))

        self.run(lambda: create_store(passphrase()), created, tr("window.working"))

    def _restore(self, path: Path) -> None:
        ask_backup_secret(self, lambda secret: self._open_with(lambda: restore_new(path, secret)))


class UnlockPage(_Gate):
    def __init__(self, ward: Ward, then: Then) -> None:
        super().__init__(ward, tr("unlock.title"), then)
        self._passphrase = line(tr("unlock.passphrase"), secret=True)
        self._passphrase.returnPressed.connect(self._unlock)
        unlock = Button(tr("unlock.action"), self._unlock, "primary")
        forgot = Button(tr("unlock.forgot"), lambda: ward.desk.go(lambda: RecoverPage(ward, then)), "quiet")
        restore = Button(
            tr("unlock.damaged"), lambda: choose_file(self, tr("upkeep.restore.action"), self._restore), "quiet"
        )
        self.add(card(captioned(self._passphrase), Flow(unlock, forgot)), Flow(restore), STRETCH)
        self.setFocusProxy(self._passphrase)

    def _restore(self, path: Path) -> None:
        def restored(opened: tuple[Store, Path]) -> None:
            self._ward.open(opened[0])
            told = Question(self, tr("unlock.set_aside", path=opened[1]), tr("window.continue"), lambda: None)
            told.finished.connect(lambda: self._then())
            told.open()

        def restore(secret: str) -> None:
            self.run(lambda: restore_instead(path, secret), restored, tr("window.working"))

        ask_backup_secret(self, restore, tr("unlock.instead"))

    def _unlock(self) -> None:
        passphrase = self._passphrase.text()
        self._passphrase.clear()
        self._passphrase.setFocus()
        self._open_with(lambda: open_store(passphrase))


class RecoverPage(_Gate):
    def __init__(self, ward: Ward, then: Then) -> None:
        super().__init__(ward, tr("unlock.recover_title"), then)
        self._key = line(tr("recovery.key"))
        self._key.setProperty("transient", True)
        self._new = NewPassphrase()
        self._new.again.returnPressed.connect(self._recover)
        recover = Button(tr("unlock.action"), self._recover, "primary")
        fields = [captioned(self._key), *self._new.fields()]
        self.add(card(Label(tr("unlock.recover_text")), *fields, Flow(recover)), STRETCH)
        self.setFocusProxy(self._key)

    def _recover(self) -> None:
        key, passphrase = self._key.text(), self._new.typed()
        self._open_with(lambda: recover_store(key, passphrase()))


def ask_backup_secret(page: Page, given: Callable[[str], object], warning: str = "") -> None:
    secret = line(tr("upkeep.restore.secret"), secret=True)
    text, action = f"{warning} {tr('upkeep.restore.question')}".strip(), tr("upkeep.restore.confirm")
    Question(page, text, action, lambda: given(secret.text()), captioned(secret)).open()
