from dataclasses import replace

import numpy as np

from clinic.records.model import Rating, SkipReason, Step
from clinic.reports.clinician import task_outcome
from clinic.reports.content import visit_report
from clinic.visits import plan
from clinic.visits.filing import file_recordings
from clinic.visits.progress import compare_visits, repeatability, trends
from clinic.visits.research import export_for_training
from inference.audio.files import read_original
from inference.manifest import read_manifest
from inference.protocol import Prompt
from inference.result import Language, Status, Take
from tests.support.records import READING, TEXTS, conclusion, contents, done_visit, new_visit, noise, refused, said


def test_a_visit_resumes_where_it_stopped_and_says_what_was_not_tested(store):
    visit = new_visit(store, tasks=(READING, plan.voice_task("vowel", Language.EN), READING))
    store.add_take(visit.key, Step(0, 0), noise(), repeated=True)
    assert plan.remaining_steps(store, visit.key)[0] == Step(0, 1)
    plan.skip_task(store, visit.key, 0, SkipReason.CANNOT_READ)
    plan.skip_step(store, visit.key, Step(1, 0), SkipReason.TIRED)
    assert plan.remaining_steps(store, visit.key) == [Step(2, 0), Step(2, 1)]
    store.add_take(visit.key, Step(1, 0), noise())
    assert plan.finish_visit(store, visit.key).finished
    states = plan.task_states(store, visit.key)
    assert [(state.done, state.repeated, [skip.reason for skip in state.skipped]) for state in states] == [
        (1, 1, [SkipReason.CANNOT_READ]),
        (1, 0, []),
        (0, 0, [SkipReason.INTERRUPTED] * 2),
    ]


def test_a_skip_takes_a_recorded_step_out_of_the_result(store):
    visit = done_visit(store)
    plan.skip_step(store, visit.key, Step(0, 0), SkipReason.OTHER)
    assert [take.step for take in store.counted_takes(visit.key)] == [Step(0, 1)]
    assert store.conclusions(visit.key) == {}


def test_every_task_has_its_words_in_both_languages(store):
    for language in Language:
        for task in plan.available_tasks(store, language):
            assert plan.task_title(language, task) != task.protocol.name
            assert plan.task_instruction(language, task)


def test_a_trend_marks_changes_of_microphone_and_bundle_and_keeps_texts_apart(store):
    first = done_visit(store, rate=2.0, microphone="headset")
    done_visit(store, rate=2.5, microphone="laptop")
    done_visit(store, rate=None, microphone="headset")
    done_visit(store, rate=3.0, microphone="laptop", bundle="second")
    other_text = replace(READING, protocol=replace(READING.protocol, prompts=(Prompt("Other.", Language.EN),)))
    done_visit(store, rate=9.0, tasks=(other_text,))
    done_visit(store, "P-002", rate=7.0)
    trend, other = trends(store, first.patient_key)
    assert [(point.value, point.microphone_changed, point.bundle_changed) for point in trend.points] == [
        (2.0, False, False),
        (2.5, True, False),
        (3.0, False, True),
    ]
    assert trend.band == repeatability(trend.task.protocol).get("speech_rate_sps")
    assert [point.value for point in other.points] == [9.0]


def test_two_visits_are_compared_measure_by_measure_and_prompt_by_prompt(store):
    before, after = done_visit(store, rate=2.0), done_visit(store, rate=2.5, bundle="second")
    comparison = compare_visits(store, before.key, after.key)
    (change,) = comparison.changes
    assert change.difference == 0.5
    assert [replace(change, band=band).beyond_band for band in (None, 0.4, 0.6)] == [None, True, False]
    assert [(one.current.prompt, two.current.prompt) for one, two in comparison.pairs] == [(t, t) for t in TEXTS]
    assert (comparison.bundle_changed, comparison.microphone_changed) == (True, False)


def test_a_visit_with_a_prompt_not_reached_or_not_scored_is_marked_as_partial(store):
    whole, visits = done_visit(store), []
    for results in ([said(TEXTS[0])], [said(TEXTS[0]), Take("", TEXTS[1], Status.INTERRUPTED)]):
        visits.append(visit := new_visit(store))
        for prompt, result in enumerate(results):
            store.save_result(store.add_take(visit.key, Step(0, prompt), noise()).key, result, "first")
        store.save_conclusion(visit.key, 0, conclusion(speech_rate_sps=3.0))
    (trend,) = trends(store, whole.patient_key)
    assert [point.partial for point in trend.points] == [False, True, True]
    assert [compare_visits(store, whole.key, each.key).partial for each in (whole, *visits)] == [False, True, True]


def test_the_corpus_holds_only_consented_rated_visits_under_lasting_pseudonyms(store, tmp_path):
    for label in ("severe", "mild_to_moderate"):
        done_visit(store, "P-001", consent_training=True, rating=Rating("nihss", label), examiner="EXAMINER")
    done_visit(store, "P-002", rating=Rating("nihss", "none"))
    done_visit(store, "P-003", consent_training=True)
    done_visit(store, "P-004", consent_training=True, rating=Rating("torgo", "none"))
    first, again = (export_for_training(store, tmp_path / name, Language.EN, "nihss") for name in "ab")
    rows = read_manifest(first.manifest)
    assert (first.speakers, len({row.speaker for row in rows})) == (1, 1)
    assert sorted(row.columns["severity"] for row in rows) == ["mild_to_moderate"] * 2 + ["severe"] * 2
    assert np.array_equal(read_original(rows[1].path)[0], noise(TEXTS.index(rows[1].prompt)).samples)
    text = first.manifest.read_text(encoding="utf-8")
    assert text == again.manifest.read_text(encoding="utf-8")
    assert not any(secret in text for secret in ("P-001", "EXAMINER", store.find_patient("P-001").key[:12]))
    with refused("nothing_to_export"):
        export_for_training(store, tmp_path / "c", Language.KO, "nihss")
    assert not (tmp_path / "c").exists()


def test_files_in_place_of_the_takes_leave_no_microphone_behind(store):
    first, second = (done_visit(store, microphone="headset") for _ in range(2))
    assert visit_report(store, second.key).microphone == "headset"
    for take, text in zip(store.add_files(second.key, 0, [noise(3), noise(4)]), TEXTS, strict=True):
        store.save_result(take.key, said(text), "first")
    store.save_conclusion(second.key, 0, conclusion(speech_rate_sps=4.0))
    report = visit_report(store, second.key)
    assert report.microphone == ""
    assert "Taken from files: 2." in task_outcome(Language.EN, report.sections[0])
    assert [point.microphone_changed for point in trends(store, first.patient_key)[0].points] == [False, True]
    assert compare_visits(store, first.key, second.key).microphone_changed


def test_no_file_is_stored_if_one_cannot_be_read(store, tmp_path):
    visit, paths = done_visit(store), [tmp_path / "1.wav", tmp_path / "2.wav"]
    paths[0].write_bytes(noise().wav())
    before = contents(store)
    with refused("file_missing"):
        file_recordings(store, visit, 0, paths)
    assert contents(store) == before
