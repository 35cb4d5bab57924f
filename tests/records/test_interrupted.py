"""A take that was cut short is kept, and never scored."""

import json
from dataclasses import replace

import numpy as np
import pytest

from clinic.commands.demo import SAMPLE
from clinic.records.audio import Audio
from clinic.records.export import export_patient
from clinic.records.model import SkipReason, Step, Task, TaskKind
from clinic.records.vault import open_store
from clinic.reports.content import visit_report
from clinic.reports.pdf import Audience, Paper, ReportOptions, pdf_bytes
from clinic.visits import corrections, plan
from clinic.visits.analysis import analyse_visit
from inference.audio.files import read_original
from inference.protocol import load_protocol
from inference.result import Language, Span, Status
from tests.support import voices
from tests.support.records import PASSPHRASE, done_visit, new_visit, noise, refused
from tests.support.results import page_texts
from tests.support.tour import vowel


@pytest.mark.usefixtures("qapp")
def test_it_has_no_marks_or_measures_in_any_task_even_when_analysed_afresh(store, assessor, tmp_path):
    reading = Task(TaskKind.READING, load_protocol("sentences"))
    visit = new_visit(store, tasks=(reading, *(plan.voice_task(name, Language.EN) for name in ("vowel", "pataka"))))
    sounds = [
        Audio(*read_original(sorted(SAMPLE.glob("*.opus"))[0])).part(Span(0, 1.5)),
        Audio(vowel(), 16_000),
        Audio(voices.in_room(voices.train([0.2] * 14)).samples, 16_000),
    ]
    takes = [store.add_take(visit.key, Step(task, 0), sound, interrupted=True) for task, sound in enumerate(sounds)]
    first = analyse_visit(store, assessor, visit.key)
    for take in takes:
        store.save_result(take.key, replace(store.take(take.key).result, status=Status.SCORED), "another bundle")
    store.close()

    with open_store(PASSPHRASE) as reopened:
        assert analyse_visit(reopened, assessor, visit.key) == first
        for take, sound, assessment in zip(takes, sounds, first.values(), strict=True):
            assert np.array_equal(reopened.audio(take).samples, sound.samples.astype(np.float32))
            assert [(each.status, each.marks) for each in assessment.takes] == [(Status.INTERRUPTED, ())]
            assert (assessment.grade, set(assessment.measures.values())) == (None, {None})
        with refused("take_interrupted"):
            corrections.correct_transcript(reopened, assessor, takes[0].key, reading.protocol.prompts[0].text)
        pdf = pdf_bytes(visit_report(reopened, visit.key), ReportOptions(Language.EN, Audience.CLINICIAN, Paper.A4))
        export_patient(reopened, visit.patient_key, tmp_path / "export")
    assert " ".join(page_texts(pdf)).count("0 of 1 scored (Interrupted: 1)") == 3
    (exported,) = json.loads((tmp_path / "export" / "patient.json").read_bytes())["visits"]
    assert [each["takes"][0]["status"] for each in exported["assessments"].values()] == ["interrupted"] * 3


def test_it_supersedes_neither_a_complete_take_nor_a_skip(store):
    visit = done_visit(store)
    plan.skip_step(store, visit.key, Step(0, 1), SkipReason.OTHER)
    complete = store.counted_takes(visit.key)
    for prompt in (0, 1):
        store.add_take(visit.key, Step(0, prompt), noise(), interrupted=True)
    assert store.counted_takes(visit.key) == complete
    assert len(store.takes(visit.key)) == 4


def test_a_visit_resumes_at_it_until_it_is_recorded_again(store):
    visit = new_visit(store)
    store.add_take(visit.key, Step(0, 0), noise(), interrupted=True)
    assert plan.resuming_step(store, visit.key) == Step(0, 0)
    again = store.add_take(visit.key, Step(0, 0), noise())
    assert store.counted_takes(visit.key) == [again]
    assert plan.resuming_step(store, visit.key) == Step(0, 1)
