from datetime import date, timedelta

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog

from clinic.records.audio import Audio
from clinic.records.vault import DATABASE_FILE, open_store, records_folder
from gui.parts.text import tr
from gui.records.patients import PatientsPage
from inference.audio.files import read_recording
from tests.support.tour import PASSPHRASE, SAMPLE, add_patient, create_records, open_row, tick_tasks
from tests.support.window import pdf_text

pytestmark = pytest.mark.usefixtures("quick_keys")


def listed(user):
    return [patient.id for patient in user.page.table.values]


def try_passphrase(user, passphrase):
    user.type("unlock.passphrase", passphrase)
    user.press("unlock.action")


def test_a_wrong_passphrase_and_a_second_instance_are_told_apart(user):
    create_records(user)
    add_patient(user, "P-001")
    user.press("window.lock")
    try_passphrase(user, "not the passphrase")
    assert tr("error.passphrase_wrong") in user.reads()
    assert user.window.focusWidget() is user.find("unlock.passphrase")
    with open_store(PASSPHRASE):
        try_passphrase(user, PASSPHRASE)
        assert tr("error.records_in_use") in user.reads()
    try_passphrase(user, PASSPHRASE)
    assert user.page.title.text() == "P-001"


def test_the_printed_recovery_key_opens_the_records(user, tmp_path):
    def print_it(screen):
        if screen == "recovery":
            user.press("preview.print")
            (dialog,) = user.window.findChildren(QPrintDialog)
            dialog.printer().setOutputFileName(str(tmp_path / "key.pdf"))
            dialog.done(QPrintDialog.DialogCode.Accepted)
            user.settle()

    key = create_records(user, print_it)
    assert key in pdf_text(tmp_path / "key.pdf").replace(" ", "")
    user.press("window.lock")
    user.press("unlock.forgot")
    user.type("recovery.key", key.lower())
    user.type("unlock.new", "another passphrase")
    user.type("unlock.again", "another passphrasf")
    user.press("unlock.action")
    assert tr("error.passphrase_differs") in user.reads()
    user.type("unlock.again", "another passphrase")
    user.press("unlock.action")
    assert isinstance(user.page, PatientsPage)

    user.press("upkeep.title")
    user.press("upkeep.passphrase.action")
    for field, text in [
        ("upkeep.current", "another passphrase"),
        ("unlock.new", PASSPHRASE),
        ("unlock.again", PASSPHRASE),
    ]:
        user.type(field, text)
    user.press("window.save")
    user.press("window.lock")
    try_passphrase(user, PASSPHRASE)
    user.press("upkeep.key.action")
    user.type("upkeep.current", PASSPHRASE)
    user.press("window.continue")
    assert user.page.key != key


def test_search_edit_export_backup_delete_and_restore(user, tmp_path):
    create_records(user)
    for patient_id, name in [("P-001", "<b>=1+1"), ("P-002", "&가나")]:
        add_patient(user, patient_id, name)
        assert name in user.page.title.text()
        user.press("window.back")
    add_patient(user, "p-001")
    assert "already has the ID" in user.reads()
    user.type("patient.id", "P-003")
    user.type("patient.onset", "03/04/2025")
    user.press("window.save")
    assert "Write the year first" in user.reads()
    user.press("한국어")
    assert user.find("patient.id").text() == "P-003"
    user.key(Qt.Key.Key_Escape)
    user.settle()

    user.type("patients.search", "=1")
    assert listed(user) == ["P-001"]
    user.key(Qt.Key.Key_Return)
    user.settle()
    user.press("patient.edit")
    user.type("patient.birth_year", "1951")
    user.press("window.save")
    user.press("patient.export")
    user.press("window.continue")
    user.pick_file(tmp_path / "one")
    assert "1951" in (tmp_path / "one" / "patient.json").read_text()
    user.press("window.back")
    user.press("upkeep.title")
    user.press("upkeep.backup.action")
    user.pick_file(tmp_path / "all.gaeul-backup")
    user.press("window.back")

    open_row(user, 0)
    user.press("patient.delete")
    assert "<b>=1+1" in user.reads()
    user.key(Qt.Key.Key_Return)
    user.settle()
    user.press("patient.delete")
    user.press("window.delete")
    assert listed(user) == ["P-002"]
    user.press("upkeep.title")
    user.press("upkeep.restore.action")
    user.pick_file(tmp_path / "all.gaeul-backup")
    user.type("upkeep.restore.secret", PASSPHRASE)
    user.press("upkeep.restore.confirm")
    user.press("window.back")
    assert listed(user) == ["P-001", "P-002"]

    user.press("window.lock")
    (records_folder() / DATABASE_FILE).write_bytes(b"damaged" * 1000)
    try_passphrase(user, PASSPHRASE)
    assert str(records_folder()) in user.page.notice.text()
    user.press("unlock.damaged")
    user.pick_file(tmp_path / "all.gaeul-backup")
    user.type("upkeep.restore.secret", PASSPHRASE)
    user.press("upkeep.restore.confirm")
    user.press("window.continue")
    assert listed(user) == ["P-001", "P-002"]


def test_a_dropped_recording_of_the_clinics_own_passage_is_filed_under_its_day(user, tmp_path):
    create_records(user)
    user.press("materials.title")
    user.type("materials.name", "<u>Ward & home")
    user.type(
        "materials.text",
        "My brother keeps fresh bread in the kitchen. We watched the yellow boats\ngo under the bridge.",
    )
    user.press("materials.add")
    assert "“<u>Ward & home” was added (prompts: 2)" in user.reads()
    user.press("window.back")

    whole = np.concatenate([read_recording(path).samples for path in SAMPLE[:2]])
    (tmp_path / "passage.wav").write_bytes(Audio(whole, 16_000).wav())
    add_patient(user, "P-001", onset=date.today() - timedelta(days=10))
    user.drop(tmp_path / "passage.wav")
    tick_tasks(user, "<u>Ward & home")
    user.press("setup.recording")
    user.press("setup.existing")
    user.type("setup.recorded_on", f"{date.today() - timedelta(days=3):%Y. %m. %d.}")
    user.press("window.continue")
    assert "2 of 2 scored" in user.reads()
    store = user.window.ward.store
    (visit,) = store.visits(store.find_patient("P-001").key)
    assert (visit.days_since_onset, visit.started_at.date()) == (7, date.today() - timedelta(days=3))

    user.press(tr("review.open_number", number=2))
    assert user.find("review.start").minimum() > 2
    assert "“boats” was heard as “goats”" in user.reads()
