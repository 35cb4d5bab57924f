"""Backup, restore, passphrase, recovery key and the export for training."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QFrame

from clinic.records.backup import SUFFIX, Restored, restore_into, write_backup
from clinic.records.vault import change_passphrase, check_passphrase, renew_recovery_key
from clinic.reports.sentences import scale_name
from clinic.visits.research import Exported, export_for_training
from gui.parts.dialogs import Question, choose_destination, choose_file
from gui.parts.fields import Choice, captioned, line
from gui.parts.layout import STRETCH, Columns, Flow, card, halves
from gui.parts.text import OWN_NAMES, language, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.recovery import RecoveryKeyPage
from gui.records.unlock import NewPassphrase, ask_backup_secret
from gui.records.ward import RecordsPage, Ward
from gui.visit.rating import RATING_SCALES


class UpkeepPage(RecordsPage):
    def __init__(self, ward: Ward) -> None:
        super().__init__(ward, tr("upkeep.title"), lambda: routes.patients(ward))
        self.add(
            Columns(self._card("backup", self._ask_backup), self._card("restore", self._ask_restore), least_px=300),
            Columns(self._card("passphrase", self._ask_passphrase), self._card("key", self._ask_key), least_px=300),
            self._card("training", self._ask_training),
            STRETCH,
        )

    def _card(self, name: str, act: Callable[[], object]) -> QFrame:
        button = Button(tr(f"upkeep.{name}.action"), act)
        if self.focusProxy() is None:
            self.setFocusProxy(button)
        return card(
            Label(tr(f"upkeep.{name}.title"), "heading"), Label(tr(f"upkeep.{name}.text")), STRETCH, Flow(button)
        )

    def _ask_backup(self) -> None:
        def write(path: Path) -> None:
            self.run_saving(lambda: write_backup(self.store, path), path)

        choose_destination(self, tr("upkeep.backup.action"), f"{date.today()}{SUFFIX}", write)

    def _ask_restore(self) -> None:
        def restore(path: Path, secret: str) -> None:
            self.run(lambda: restore_into(self.store, path, secret), self._restored, tr("window.working"))

        title = tr("upkeep.restore.action")
        choose_file(self, title, lambda path: ask_backup_secret(self, lambda secret: restore(path, secret)))

    def _restored(self, added: Restored) -> None:
        renamed = f" {tr('upkeep.restore.renamed', ids=', '.join(added.renamed))}" if added.renamed else ""
        self.notice.tell(tr("upkeep.restore.done", patients=added.patients, visits=added.visits) + renamed)

    def _ask_passphrase(self) -> None:
        current, new = line(tr("upkeep.current"), secret=True), NewPassphrase()

        def agreed() -> None:
            old, passphrase = current.text(), new.typed()

            def change() -> None:
                check_passphrase(self.store, old)
                change_passphrase(self.store, passphrase())

            self.run(change, lambda _: self.notice.tell(tr("upkeep.passphrase.done")), tr("window.working"))

        text, action = tr("upkeep.passphrase.text"), tr("window.save")
        Question(self, text, action, agreed, captioned(current), halves(*new.fields())).open()

    def _ask_key(self) -> None:
        current, ward = line(tr("upkeep.current"), secret=True), self.ward

        def agreed() -> None:
            passphrase = current.text()

            def renew() -> str:
                check_passphrase(self.store, passphrase)
                return renew_recovery_key(self.store)

            self.run(renew, show, tr("window.working"))

        def show(key: str) -> None:
            ward.desk.go(lambda: RecoveryKeyPage(ward, key, lambda: routes.upkeep(ward)))

        Question(self, tr("upkeep.key.text"), tr("window.continue"), agreed, captioned(current)).open()

    def _ask_training(self) -> None:
        spoken = Choice(tr("patient.language"), OWN_NAMES.items(), language())
        scale = Choice(tr("rating.scale"), [(name, scale_name(language(), name)) for name in RATING_SCALES])

        def agreed() -> None:
            chosen = (spoken.value, scale.value)

            def export(folder: Path) -> None:
                self.run(lambda: export_for_training(self.store, folder, *chosen), self._exported, tr("window.working"))

            choose_destination(self, tr("upkeep.training.action"), f"gaeul-training-{date.today()}", export)

        text = tr("upkeep.training.question")
        Question(self, text, tr("window.continue"), agreed, captioned(spoken), captioned(scale)).open()

    def _exported(self, done: Exported) -> None:
        self.notice.tell(tr("upkeep.training.done", takes=done.takes, speakers=done.speakers, path=done.manifest))
