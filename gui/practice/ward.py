"""Practice on a clinic's machine: one patient only, and no way out without the passphrase."""

from collections.abc import Callable

from clinic.practice.diary import Diary
from clinic.practice.round import Round
from clinic.records.model import Patient
from clinic.records.store import Store
from clinic.records.vault import check_passphrase
from gui.parts.desk import Desk
from gui.parts.dialogs import Question
from gui.parts.fields import captioned, line
from gui.parts.text import tr
from gui.practice.plan_page import PlanPage
from gui.practice.screen import PracticePage, show_practice


def show_plan(desk: Desk, store: Store, patient: Patient, back: Callable[[], object]) -> None:
    def leave(page: PracticePage) -> None:
        passphrase = line(tr("practice.passphrase"), secret=True)

        def check() -> None:
            typed = passphrase.text()
            page.run(lambda: check_passphrase(store, typed), lambda _: show_plan(desk, store, patient, back))

        Question(page, tr("practice.leave_question"), tr("practice.leave"), check, captioned(passphrase)).open()
        passphrase.setFocus()

    def practise(round_: Round) -> None:
        show_practice(desk, round_, [("practice.leave", leave)])

    desk.go(lambda: PlanPage(desk, Diary(store, patient.key), patient.language, back, practise))
