import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clinic.practice import travel
from clinic.practice.diary import Diary
from clinic.practice.model import Attempt, Plan
from clinic.records import vault
from clinic.records.backup import restore_into, write_backup
from clinic.records.model import Step
from inference.errors import GaeulError
from inference.result import Language
from tests.support.records import PASSPHRASE, contents, done_visit, noise, refused, said

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


@posix
def test_a_hundred_kills_while_saving_lose_no_stored_take():
    run = subprocess.run([sys.executable, "-m", "tests.support.saver", "100"], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    counts = json.loads(run.stdout)
    assert counts["lost"] == 0
    assert counts["stored"] >= 100
    assert counts["mid_write"] > 0, "no kill fell inside a transaction"


def test_a_full_disk_is_named_and_the_take_can_be_stored_once_there_is_room(store):
    visit = done_visit(store)
    before = contents(store)
    ((pages,),) = store.database.run("PRAGMA page_count")
    store.database.run(f"PRAGMA max_page_count = {pages + 3}")
    with refused("records_disk_full"):
        store.add_take(visit.key, Step(0, 0), noise(samples=100_000))
    assert contents(store) == before
    store.database.run("PRAGMA max_page_count = 1000000")
    assert store.add_take(visit.key, Step(0, 0), noise(samples=100_000)) in store.takes(visit.key)


@posix
def test_a_write_that_the_system_cuts_short_loses_nothing(store, tmp_path):
    import resource

    visit, backup = done_visit(store), tmp_path / "usb" / "backup"
    backup.parent.mkdir()
    write_backup(store, backup)
    good = backup.read_bytes()
    store.add_take(visit.key, Step(0, 0), noise(samples=100_000))
    before, limits = contents(store), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (store.database.path.stat().st_size, limits[1]))
    try:
        with pytest.raises(GaeulError, match=r"records_(unwritable|disk_full)"):
            store.add_take(visit.key, Step(0, 0), noise(samples=100_000))
        with refused("records_disk_full"):
            write_backup(store, backup)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(store) == before
    assert [path.read_bytes() for path in backup.parent.iterdir()] == [good]


def test_a_second_instance_is_turned_away_until_the_first_lets_go(store):
    done_visit(store)
    with refused("records_in_use"):
        vault.open_store(PASSPHRASE)
    assert store.find_patient("P-001")
    store.close()
    with vault.open_store(PASSPHRASE) as second:
        assert second.find_patient("P-001")


def test_nothing_lies_in_clear_even_in_the_middle_of_a_write(store, tmp_path, monkeypatch, capfd):
    for name in ("TMPDIR", "SQLITE_TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    name, transcript, audio = "<b>=1+1 가을환자", "marmalade sandwiches", noise(3, 50_000)
    visit = done_visit(store, "P-SECRET", examiner="EXAMINER-9", notes="private note")
    store.update_patient(visit.patient_key, name=name)
    take = store.add_take(visit.key, Step(0, 0), audio)
    store.save_result(take.key, said(transcript), "first")
    diary = Diary(store, visit.patient_key)
    plan = diary.assign(Plan(visit.patient_key, Language.EN, phrases=(transcript,)))
    diary.add_attempt(Attempt(visit.patient_key, Language.EN, said(transcript)), audio)
    travel.send(diary, tmp_path / "plan")
    write_backup(store, tmp_path / "backup")
    restore_into(store, tmp_path / "backup", PASSPHRASE)
    assert store.patient(visit.patient_key).name == name

    texts = [name, "가을환자", "marmalade", "P-SECRET", "p-secret", "EXAMINER-9", "private note", PASSPHRASE, plan.code]
    secrets = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le")]
    secrets += [audio.pack()[1][4000:4032], audio.samples[2000:2008].tobytes(), store.key, b"SQLite format"]
    with store.database.transaction():
        store.delete_patient(visit.patient_key)
        found = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"]
        assert any(path.name.endswith("-journal") for path in found)
        assert not [(path, secret) for path in found for secret in secrets if secret in path.read_bytes()]
    assert capfd.readouterr() == ("", "")
    if os.name == "posix":
        assert store.folder.stat().st_mode & 0o077 == 0
