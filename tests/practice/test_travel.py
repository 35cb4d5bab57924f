from dataclasses import replace

import keyring
import numpy as np
import pytest
from keyring.backends import fail

from clinic.practice import travel
from clinic.practice.diary import Diary
from clinic.practice.history import practice_history, practised_prompts
from clinic.practice.home import is_home, open_home, set_up_home
from clinic.practice.model import Plan
from clinic.records.backup import restore_into, write_backup
from clinic.records.export import export_patient
from clinic.records.model import Patient, now
from inference.result import Language
from tests.support.practice import attempt, memory_keyring  # noqa: F401
from tests.support.records import PASSPHRASE, TEXTS, contents, new_visit, noise, refused

pytestmark = pytest.mark.usefixtures("memory_keyring")


@pytest.fixture
def diary(store):
    patient = store.add_patient(Patient("P-001", "Private Name"))
    diary = Diary(store, patient.key)
    diary.assign(Plan(patient.key, Language.EN, phrases=("Good morning",), note="<b>=1+1"))
    diary.set_model("Good morning", noise(1))
    return diary


@pytest.fixture
def plan_file(diary, tmp_path, monkeypatch):
    """From here on the test is on the patient's own computer."""
    travel.send(diary, tmp_path / "plan")
    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "house"))
    return tmp_path / "plan"


def practise(diary, text, transcript=None, day=0):
    diary.add_attempt(attempt(text, transcript, day, patient_key=diary.patient_key), noise(day))


def whole(diary):
    return diary.plan(), diary.attempts(), diary.clips()


def test_a_plan_goes_home_and_comes_back_whole(diary, plan_file, tmp_path):
    assert not is_home()
    set_up_home(plan_file, diary.plan().code.lower().replace("-", " "))[0].close()
    assert is_home()
    house, at_home = open_home()
    with house:
        assert whole(at_home) == whole(diary)
        assert [patient.name for patient in house.search()] == [""]
        for day, transcript in enumerate(["sip", "ship", "chip"]):
            practise(at_home, "ship", transcript, day)
        travel.send(at_home, tmp_path / "results")

        # Meanwhile the clinic changes the plan, and the patient practises there too.
        changed = diary.assign(replace(diary.plan(), round_size=4))
        practise(diary, "ship", "sip", 7)
        assert [travel.receive(diary, tmp_path / "results") for _ in range(2)] == [3, 0]
        assert diary.plan() == changed
        assert len(practice_history(diary).days) == 4
        assert np.array_equal(diary.best("ship")[1].samples, noise(1).samples)
        assert len(diary.clips()) == 2

        diary.set_model("Good morning", None)
        travel.send(diary, tmp_path / "second")
        assert [travel.receive(at_home, path) for path in (tmp_path / "second", plan_file)] == [1, 0]
        assert whole(at_home) == whole(diary)
        assert at_home.model("Good morning") is None


def test_another_patients_file_and_a_damaged_one_change_nothing(store, diary, plan_file):
    other = Diary(store, store.add_patient(Patient("P-002")).key)
    other.assign(Plan(other.patient_key, Language.EN))
    before = contents(store)
    with refused("practice_file_foreign"):
        travel.receive(other, plan_file)
    with refused("practice_code_wrong"):
        set_up_home(plan_file, other.plan().code)
    plan_file.write_bytes(plan_file.read_bytes()[:-1])
    with refused("practice_file_foreign"):
        travel.receive(diary, plan_file)
    plan_file.write_bytes(b"")
    with refused("practice_file_invalid"):
        travel.receive(diary, plan_file)
    assert contents(store) == before
    assert not is_home()


def test_without_a_keyring_the_code_is_asked_for_and_never_written(diary, plan_file, tmp_path, monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    code = diary.plan().code
    set_up_home(plan_file, code)[0].close()
    for typed in (None, "AAAA"):
        with refused("practice_code_needed"):
            open_home(typed)
    house, at_home = open_home(code)
    with house:
        assert at_home.plan() == diary.plan()
    assert not any(code.encode() in path.read_bytes() for path in (tmp_path / "house").rglob("*") if path.is_file())


def test_a_clinics_machine_never_becomes_a_home(diary, tmp_path):
    travel.send(diary, tmp_path / "plan")
    with refused("practice_not_home"):
        set_up_home(tmp_path / "plan", diary.plan().code)


def test_practice_is_deleted_with_the_patient_and_restored_with_a_backup(store, diary, tmp_path):
    practise(diary, "ship")
    before = whole(diary)
    write_backup(store, tmp_path / "backup")
    store.delete_patient(diary.patient_key)
    assert not any(contents(store).values())
    restore_into(store, tmp_path / "backup", PASSPHRASE)
    assert whole(diary) == before


def test_a_patients_export_holds_their_practice_but_not_its_code(store, diary, tmp_path):
    practise(diary, "ship")
    export_patient(store, diary.patient_key, tmp_path / "out")
    text, key = (tmp_path / "out" / "patient.json").read_text(encoding="utf-8"), diary.attempts()[0].key
    assert key in text
    assert diary.plan().code not in text
    assert (tmp_path / "out" / "audio" / f"{key}.wav").exists()


def test_a_visit_knows_which_of_its_texts_were_practised_before_it(store, diary):
    practise(diary, TEXTS[0].lower().rstrip("."))
    visit = new_visit(store)
    diary.add_attempt(replace(attempt(TEXTS[1], patient_key=diary.patient_key), made_at=now()), noise())
    assert practised_prompts(store, visit) == TEXTS[:1]
    assert practised_prompts(store, new_visit(store, "P-002")) == ()
