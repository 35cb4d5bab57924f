"""Small real stores, and results made up for what does not depend on the recogniser."""

import numpy as np
import pytest

from clinic.records import keys
from clinic.records.audio import Audio
from clinic.records.model import Patient, Step, Task, TaskKind, Visit
from clinic.records.vault import create_store
from inference.errors import GaeulError
from inference.protocol import Prompt, Protocol
from inference.result import Assessment, Language, Status, Take, Withheld, Word

PASSPHRASE = "correct horse 가을"
TEXTS = ("The ship is slow.", "Pass the bread.")
READING = Task(TaskKind.READING, Protocol("two", Language.EN, tuple(Prompt(text, Language.EN) for text in TEXTS)))


@pytest.fixture
def quick_keys(monkeypatch):
    """A key derivation that costs a millisecond, not half a second."""
    monkeypatch.setattr(keys, "SCRYPT_COST", 2**8)


@pytest.fixture
def store(quick_keys):
    with create_store(PASSPHRASE)[0] as opened:
        yield opened


def refused(code):
    return pytest.raises(GaeulError, match=f"^{code}$")


def noise(seed=0, samples=8000):
    whole = np.random.default_rng(seed).integers(-9000, 9000, samples)
    return Audio((whole / 2**15).astype(np.float32), 44_100)


def said(text, **fields):
    words = tuple(Word(0.5 * index, 0.5 * index + 0.4, word) for index, word in enumerate(text.split()))
    return Take("", text, Status.SCORED, transcript=text, words=words, **fields)


def conclusion(bundle="first", **measures):
    return Assessment(None, "two", Language.EN, "cpu", bundle, "0", None, Withheld.NO_GRADER, measures, {}, ())


def new_visit(store, patient_id="P-001", tasks=(READING,), **fields):
    patient = store.find_patient(patient_id) or store.add_patient(Patient(patient_id, language=Language.EN))
    return store.add_visit(Visit(patient.key, tasks, **{"consent_recording": True} | fields))


def done_visit(store, patient_id="P-001", bundle="first", rate=3.0, **fields):
    visit = new_visit(store, patient_id, **fields)
    for index, prompt in enumerate(visit.tasks[0].protocol.prompts):
        store.save_result(store.add_take(visit.key, Step(0, index), noise(index)).key, said(prompt.text), bundle)
    store.save_conclusion(visit.key, 0, conclusion(bundle, speech_rate_sps=rate))
    return visit


def contents(store):
    """Every row of every table."""
    tables = store.database.run("SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {table: sorted(store.database.run(f"SELECT * FROM {table}")) for (table,) in tables}
