"""Editing words and times, and whole corrections on the real model."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clinic.commands.demo import SAMPLE
from clinic.records.audio import Audio
from clinic.records.model import SkipReason, Step, Task, TaskKind
from clinic.visits import corrections
from clinic.visits.analysis import analyse_visit
from clinic.visits.filing import file_assessment
from clinic.visits.plan import skip_step, voice_task
from inference.audio.files import read_original, read_recording
from inference.protocol import Prompt, Protocol, load_protocol
from inference.result import Language, MarkKind, Span, Status, Take, Word
from tests.support.records import READING, new_visit, refused, said

WORDS = (Word(1.0, 1.4, "the"), Word(1.4, 2.0, "sip"), Word(4.0, 4.5, "sails"))
texts = st.lists(st.sampled_from(["the", "sip", "ship", "가을"]), max_size=8).map(" ".join)


@given(texts, texts)
def test_an_edited_transcript_always_gives_words_in_order_within_the_sound(before, after):
    words = corrections.retime(said(before).words, after, 4.0)
    assert [word.text for word in words] == after.split()
    assert all(0 <= word.start_s < word.end_s <= 4.0 for word in words)
    assert all(one.end_s <= other.start_s for one, other in pairwise(words))


def test_unchanged_words_keep_their_times_and_an_added_one_leaves_the_pause():
    assert corrections.retime(WORDS, "the ship sails", 5) == (WORDS[0], Word(1.4, 2.0, "ship"), WORDS[2])
    assert corrections.retime(WORDS, "the sip now sails", 5) == (*WORDS[:2], Word(2.0, 2.3, "now"), WORDS[2])


def test_a_neighbour_gives_way_to_a_boundary_but_is_never_swallowed():
    assert corrections.with_boundaries(WORDS, 1, Span(1.2, 2.5), 5)[:2] == (
        Word(1.0, 1.2, "the"),
        Word(1.2, 2.5, "sip"),
    )
    for index, span in ((1, Span(0.9, 2)), (1, Span(2, 1.5)), (2, Span(4, 6)), (0, Span(-1, 1.4))):
        with refused("boundary_invalid"):
            corrections.with_boundaries(WORDS, index, span, 5)


def test_a_cut_removes_its_words_and_brings_later_ones_forward():
    assert corrections.after_cut(WORDS, Span(1.5, 3.5)) == (WORDS[0], Word(2.0, 2.5, "sails"))


@pytest.fixture
def sentences():
    prompts = load_protocol("sentences").prompts
    return [{"prompt": prompts[index].text, "path": SAMPLE / f"sentence{index + 1}.opus"} for index in (0, 1)]


def protocol_of(*rows, passage=False):
    return Protocol("own", Language.EN, tuple(Prompt(row["prompt"], Language.EN) for row in rows), passage)


def joined(*rows):
    """The recordings one after another, and where the first ends."""
    (first, rate_hz), (second, _) = (read_original(row["path"]) for row in rows)
    return Audio(np.concatenate([first, second]), rate_hz), len(first) / rate_hz


def test_corrections_recompute_everything_and_keep_both_versions(store, assessor, sentences):
    audio, own_s = joined(*sentences)
    visit = new_visit(store, tasks=(Task(TaskKind.READING, protocol_of(sentences[0])),))
    key = store.add_take(visit.key, Step(0, 0), audio).key
    with refused("take_not_analysed"):
        corrections.cut_out(store, assessor, key, Span(0, 1))
    analyse_visit(store, assessor, visit.key)
    machine = store.take(key).result
    errors = [store.conclusions(visit.key)[0].measures["error_rate"]]
    assert MarkKind.INSERTED in {mark.kind for mark in machine.marks}

    take = corrections.cut_out(store, assessor, key, Span(own_s, audio.duration_s))
    errors.append(store.conclusions(visit.key)[0].measures["error_rate"])
    assert errors[1] < errors[0]
    assert store.audio(take).duration_s == pytest.approx(own_s)

    take = corrections.correct_transcript(store, assessor, key, "elephant " + sentences[0]["prompt"].split(" ", 1)[1])
    assert [mark.heard for mark in take.current.marks] == ["elephant"]
    last = take.current.words[-1]
    index = len(take.current.words) - 1
    take = corrections.move_boundary(store, assessor, key, index, Span(last.start_s, last.end_s - 0.05))
    assert take.current.words[-1].end_s == pytest.approx(last.end_s - 0.05)
    assert store.assessments(visit.key)[0].takes == (take.current,)
    assert take.result == machine
    assert np.array_equal(store.original_audio(take).samples, audio.samples)

    assert corrections.undo_corrections(store, assessor, key).current == machine
    assert store.conclusions(visit.key)[0].measures["error_rate"] == errors[0]


def test_a_task_never_mixes_two_bundles(store, assessor, sentences):
    visit = new_visit(store, tasks=(Task(TaskKind.READING, protocol_of(*sentences)),))
    first, _ = (
        store.add_take(visit.key, Step(0, index), Audio(*read_original(row["path"])))
        for index, row in enumerate(sentences)
    )
    store.save_result(first.key, said("from another model"), "another")
    with refused("take_other_bundle"):
        corrections.correct_transcript(store, assessor, first.key, "words")
    analyse_visit(store, assessor, visit.key)
    assert {take.bundle for take in store.takes(visit.key)} == {assessor.bundle_name}
    skip_step(store, visit.key, Step(0, 0), SkipReason.OTHER)
    assert len(analyse_visit(store, assessor, visit.key)[0].takes) == 1


def test_one_recording_of_a_passage_is_stored_once_and_gives_each_sentence(store, assessor, sentences):
    audio, boundary_s = joined(*sentences)
    visit = new_visit(store, tasks=(Task(TaskKind.READING, protocol_of(*sentences, passage=True)),))
    store.add_passage(visit.key, 0, audio)
    first, second = analyse_visit(store, assessor, visit.key)[0].takes
    assert first.words[-1].start_s < boundary_s < second.words[0].end_s
    assert store.database.run("SELECT count(*) FROM audio") == [(1,)]


def test_a_filed_assessment_comes_back_as_it_was_with_its_audio(store, assessor, sentences):
    protocol, path = protocol_of(*sentences), sentences[0]["path"]
    takes = [assessor.assess_take(read_recording(path), protocol.prompts[0])]
    takes.append(Take("broken.wav", protocol.prompts[1].text, Status.UNREADABLE))
    assessment = assessor.conclude(takes, protocol)
    visit, again = (file_assessment(store, "P-007", assessment, each) for each in (protocol, READING.protocol))
    assert store.visits(store.find_patient("P-007").key) == [visit, again]
    assert store.assessments(visit.key) == {0: replace(assessment, speaker="P-007")}
    assert again.tasks[0].protocol.prompts == protocol.prompts
    assert np.array_equal(store.original_audio(store.takes(visit.key)[0]).samples, read_original(path)[0])
    assert not visit.consent_training


def test_a_sustained_vowel_gets_measures_and_no_grade(store, assessor):
    time_s = np.arange(4 * 44_100) / 44_100
    vowel = sum(0.1 * np.sin(2 * np.pi * 150 * harmonic * time_s) / harmonic for harmonic in range(1, 20))
    samples = np.pad(vowel, 44_100) + np.random.default_rng(0).normal(0, 1e-4, 6 * 44_100)
    visit = new_visit(store, tasks=(voice_task("vowel", Language.KO),))
    key = store.add_take(visit.key, Step(0, 0), Audio(samples.astype(np.float32), 44_100)).key
    assessment = analyse_visit(store, assessor, visit.key)[0]
    assert assessment.grade is None
    assert assessment.measures["phonation_time_s"] == pytest.approx(4.0, abs=0.1)
    corrections.cut_out(store, assessor, key, Span(1, 2))
    assert store.conclusions(visit.key)[0].measures["phonation_time_s"] == pytest.approx(3.0, abs=0.1)
    with refused("take_has_no_words"):
        corrections.correct_transcript(store, assessor, key, "ah")


def test_a_correction_under_a_rebuilt_bundle_analyses_the_whole_task_afresh(store, assessor, sentences):
    visit = new_visit(store, tasks=(Task(TaskKind.READING, protocol_of(*sentences)),))
    takes = store.add_files(visit.key, 0, (Audio(*read_original(row["path"])) for row in sentences))
    for take in takes:
        store.save_result(take.key, said("older"), assessor.bundle_name)
    corrections.correct_transcript(store, assessor, takes[0].key, "corrected")
    first, second = store.assessments(visit.key)[0].takes
    assert first.transcript == "corrected"
    assert second.features["error_rate"] < 0.3
    assert {take.recogniser for take in store.takes(visit.key)} == {assessor.recogniser}
