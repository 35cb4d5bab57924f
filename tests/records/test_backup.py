import random
import zipfile

import pytest

from clinic.records import vault
from clinic.records.backup import Restored, restore_instead, restore_into, restore_new, write_backup
from clinic.records.model import Step
from tests.support.records import PASSPHRASE, contents, done_visit, noise, refused


@pytest.fixture
def backup(store, tmp_path):
    done_visit(store, "P-001", consent_training=True)
    write_backup(store, tmp_path / "saved")
    return tmp_path / "saved"


def test_a_backup_opens_on_another_machine_with_passphrase_or_recovery_key(store, backup, tmp_path):
    recovery_key = vault.renew_recovery_key(store)
    write_backup(store, backup)
    for name, secret in (("a", PASSPHRASE), ("b", recovery_key)):
        with restore_new(backup, secret, tmp_path / name) as restored:
            assert contents(restored) == contents(store)


def test_restoring_brings_back_what_was_deleted_and_keeps_what_came_later(store, backup):
    gone = store.find_patient("P-001")
    later = done_visit(store, "P-002")
    whole = contents(store)
    store.delete_patient(gone.key)
    assert restore_into(store, backup, PASSPHRASE) == Restored(patients=1, visits=1)
    assert restore_into(store, backup, PASSPHRASE) == Restored(patients=0, visits=0)
    assert contents(store) == whole
    assert store.assessments(later.key)


def test_restoring_revives_neither_a_withdrawn_consent_nor_an_outdated_conclusion(store, backup):
    (visit,) = store.visits(store.find_patient("P-001").key)
    store.update_visit(visit.key, consent_training=False)
    store.add_take(visit.key, Step(0, 0), noise(5))
    restore_into(store, backup, PASSPHRASE)
    assert not store.visit(visit.key).consent_training
    assert store.conclusions(visit.key) == {}


def test_two_people_with_one_id_stay_two(backup, tmp_path):
    with vault.create_store("another", tmp_path / "other")[0] as other:
        done_visit(other, "p-001")
        assert restore_into(other, backup, PASSPHRASE).renamed == ("P-001 (2)",)
        assert [len(other.visits(patient.key)) for patient in other.search()] == [1, 1]


def test_a_bad_backup_never_harms_the_records(store, backup, tmp_path):
    good, rng = backup.read_bytes(), random.Random(0)
    before, bad = contents(store), tmp_path / "bad"
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in rng.sample(range(999, len(good) - 999), 8)]
    for data in (b"", b"text", good[: len(good) // 2], *flipped):
        bad.write_bytes(data)
        with refused("backup_damaged"):
            restore_into(store, bad, PASSPHRASE)
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(bad, "w") as repacked:
        repacked.writestr(vault.KEYS_FILE, source.read(vault.KEYS_FILE))
        repacked.writestr(vault.DATABASE_FILE, source.read(vault.DATABASE_FILE)[:-99] + bytes(99))
    with refused("backup_damaged"):
        restore_into(store, bad, PASSPHRASE)
    with refused("backup_passphrase_wrong"):
        restore_into(store, backup, "wrong")
    with refused("file_missing"):
        restore_into(store, tmp_path / "absent", PASSPHRASE)
    assert contents(store) == before
    assert {path.name for path in store.folder.parent.iterdir() if path.is_dir()} == {"records"}


@pytest.mark.parametrize(
    ("name", "size", "method"),
    [
        ("../outside", 1, zipfile.ZIP_STORED),
        (vault.DATABASE_FILE, 10_000_000, zipfile.ZIP_DEFLATED),
        (vault.DATABASE_FILE, 1, zipfile.ZIP_BZIP2),
        (vault.KEYS_FILE, 10_000_000, zipfile.ZIP_DEFLATED),
    ],
)
def test_an_archive_that_strays_or_swells_is_refused_before_it_is_unpacked(
    backup, tmp_path, monkeypatch, name, size, method
):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(tmp_path / "bad", "w") as repacked:
        for kept in set(source.namelist()) - {name}:
            repacked.writestr(kept, source.read(kept))
        repacked.writestr(name, bytes(size), method)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("unpacking began"))
    with refused("backup_damaged"):
        restore_new(tmp_path / "bad", PASSPHRASE, tmp_path / "new")


def test_damaged_records_are_set_aside_only_for_a_good_backup(store, backup):
    store.close()
    store.database.path.write_bytes(b"ruined")
    with refused("backup_passphrase_wrong"):
        restore_instead(backup, "wrong")
    assert store.database.path.read_bytes() == b"ruined"
    restored, aside = restore_instead(backup, PASSPHRASE)
    with restored:
        assert restored.find_patient("P-001")
    assert (aside / vault.DATABASE_FILE).read_bytes() == b"ruined"


def test_a_backup_cannot_overwrite_the_store(store):
    with refused("backup_inside_records"):
        write_backup(store, store.database.path)


def test_damaged_records_never_replace_a_good_backup(store, backup):
    good = backup.read_bytes()
    with store.database.path.open("r+b") as file:
        file.seek(-99, 2)
        file.write(bytes(99))
    with refused("records_damaged"):
        write_backup(store, backup)
    assert backup.read_bytes() == good
