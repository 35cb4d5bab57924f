import io
import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clinic.records.audio import Audio
from clinic.records.export import export_patient
from clinic.records.model import Patient, Rating, Step
from inference.audio.files import decode, read_original
from tests.support.records import TEXTS, contents, done_visit, new_visit, noise, refused, said


def test_search_takes_any_text_literally(store):
    names = ["<b>=1+1", "100%", "a_b", "'; DROP TABLE patients; --", "가을 환자"]
    for number, name in enumerate(names):
        store.add_patient(Patient(f"P-{number}", name))
    for typed, name in zip(["<B>=", "%", "_", "'", unicodedata.normalize("NFD", "가을")], names, strict=True):
        assert [patient.name for patient in store.search(typed)] == [name]
    assert len(store.search("p-")) == len(store.search()) == 5


def test_an_id_is_unique_whatever_its_case_and_can_be_corrected(store):
    visit = done_visit(store, "P-001")
    other = store.add_patient(Patient("P-002"))
    with refused("patient_exists"):
        store.add_patient(Patient(" p-001 "))
    with refused("patient_exists"):
        store.update_patient(other.key, id="P-001")
    store.update_patient(visit.patient_key, id="P-100")
    assert store.assessments(visit.key)[0].speaker == "P-100"
    assert store.find_patient("P-001") is None


@pytest.mark.parametrize("patient_id", ["", "  ", "a\x1b[2J", "x" * 65, "\udcff"])
def test_an_unusable_id_is_refused(store, patient_id):
    with refused("patient_id_invalid"):
        store.add_patient(Patient(patient_id))


def test_a_take_with_no_samples_comes_back(store):
    take = store.add_take(new_visit(store).key, Step(0, 0), noise(samples=0), interrupted=True)
    assert store.original_audio(take).duration_s == 0


@pytest.mark.parametrize("audio", [noise(), Audio(np.random.default_rng(0).normal(0, 0.2, 999).astype("f4"), 96_000)])
def test_audio_comes_back_exactly(store, audio):
    kept = store.original_audio(store.add_take(new_visit(store).key, Step(0, 0), audio))
    assert kept.rate_hz == audio.rate_hz
    assert np.array_equal(kept.samples, audio.samples)
    assert np.allclose(decode(io.BytesIO(kept.wav()), "")[0], audio.samples, atol=1e-8)


def test_nothing_is_recorded_without_consent(store):
    visit = new_visit(store, consent_recording=False)
    with refused("consent_missing"):
        store.add_take(visit.key, Step(0, 0), noise())
    assert contents(store)["audio"] == []


def test_a_retake_supersedes_and_withdraws_the_conclusion(store):
    visit = done_visit(store)
    assert [take.prompt for take in store.assessments(visit.key)[0].takes] == list(TEXTS)
    retake = store.add_take(visit.key, Step(0, 0), noise(7))
    assert store.counted_takes(visit.key)[0] == retake
    assert len(store.takes(visit.key)) == 3
    assert store.assessments(visit.key) == {}


def test_a_late_result_cannot_land_on_the_next_patient(store):
    first = new_visit(store, "P-001")
    late = store.add_take(first.key, Step(0, 0), noise())
    store.delete_patient(first.patient_key)
    successor = store.add_take(new_visit(store, "P-001").key, Step(0, 0), noise())
    with refused("record_gone"):
        store.save_result(late.key, said(TEXTS[0]), "first")
    assert store.take(successor.key).result is None


def test_deleting_a_patient_leaves_no_row_and_no_page(store):
    done_visit(store, "P-002")
    before, size = contents(store), store.database.path.stat().st_size
    visit = done_visit(store, "P-001")
    store.add_take(visit.key, Step(0, 0), noise(samples=500_000))
    store.delete_patient(visit.patient_key)
    assert contents(store) == before
    assert store.database.path.stat().st_size == size
    assert store.database.run("PRAGMA freelist_count") == [(0,)]


def test_threads_share_a_store_without_losing_each_others_changes(store):
    visit = new_visit(store)
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(store.add_take, visit.key, Step(0, n % 2), noise(n)) for n in range(20)]
        jobs.insert(5, pool.submit(store.update_visit, visit.key, notes="kept"))
        jobs.append(pool.submit(store.update_visit, visit.key, rating=Rating("nihss", "severe")))
    assert all(job.exception() is None for job in jobs)
    assert len(store.takes(visit.key)) == 20
    assert (store.visit(visit.key).notes, store.visit(visit.key).rating.label) == ("kept", "severe")


def test_work_that_arrives_after_the_lock_is_refused(store):
    take = store.add_take(new_visit(store).key, Step(0, 0), noise())
    store.close()
    with refused("records_locked"):
        store.save_result(take.key, said("a"), "first")


def test_an_export_holds_one_patient_and_never_mixes_with_other_files(store, tmp_path):
    visit = done_visit(store, "../<b>=1+1")
    done_visit(store, "P-002")
    folder = tmp_path / "out"
    export_patient(store, visit.patient_key, folder)
    document = json.loads((folder / "patient.json").read_text(encoding="utf-8"))
    assert document["patient"]["id"] == "../<b>=1+1"
    (exported,) = document["visits"]
    samples, _ = read_original(folder / "audio" / f"{exported['takes'][1]['audio_key']}.wav")
    assert np.array_equal(samples, noise(1).samples)
    assert len(list((folder / "audio").iterdir())) == 2
    with refused("records_target_exists"):
        export_patient(store, visit.patient_key, folder)
