"""Practice on a clinic's machine: one patient only, and no way out without the passphrase."""

from collections.abc import Callable

from clinic.practice.round import Round
from clinic.records.vault import check_passphrase
from gui.parts.dialogs import Question
from gui.parts.fields import captioned, line
from gui.parts.text import tr
from gui.practice.screen import PracticePage, show_practice
from gui.records.ward import Ward


def practise_here(ward: Ward, round_: Round, back: Callable[[], object]) -> None:
    def leave(page: PracticePage) -> None:
        passphrase = line(tr("practice.passphrase"), secret=True)

        def check() -> None:
            typed, store = passphrase.text(), ward.store
            page.run(lambda: check_passphrase(store, typed), lambda _: back())

        Question(page, tr("practice.leave_question"), tr("practice.leave"), check, captioned(passphrase)).open()
        passphrase.setFocus()

    show_practice(ward.desk, round_, [("practice.leave", leave)])
