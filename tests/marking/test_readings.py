"""The real model on real and synthetic speech. The people here did not set the thresholds."""

from functools import cache
from random import Random

import numpy as np
import pytest

import resources
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ, Recording
from inference.protocol import Prompt, load_protocol
from inference.result import Language, MarkKind, SoundChange
from training.marks.planting import Plant, as_example, plant


@cache
def demo(number):
    recording = read_recording(resources.ROOT / "demo" / f"sentence{number}.opus")
    return recording, load_protocol("sentences").prompts[number - 1]


@pytest.fixture(scope="module")
def english(assessor):
    recording, prompt = demo(1)
    return recording, prompt, assessor.assess_take(recording, prompt)


@pytest.fixture(scope="module")
def korean(assessor, corpus):
    row = min(corpus("healthy-korean", speaker="kih"), key=lambda row: len(row["prompt"]))
    recording, prompt = read_recording(row["path"]), Prompt(row["prompt"], Language.KO)
    return recording, prompt, assessor.assess_take(recording, prompt)


@pytest.fixture(params=["english", "korean"])
def reading(request):
    return request.getfixturevalue(request.param)


def spoil(assessor, reading, kind):
    """The take with a fault in its longest word, and that word's place in the prompt."""
    recording, prompt, intact = reading
    longest = max(intact.words[:-1], key=lambda word: word.duration_s)
    example = as_example("P-001", prompt.language, recording.samples, intact.words)
    planted = plant(example, kind, [word is longest for word in intact.words], [], Random(0))
    start = prompt.text.lower().index(text := longest.text.lower().strip(".,"))
    return assessor.assess_take(Recording(planted.samples), prompt), range(start, start + len(text) + 1)


def test_a_correct_reading_is_clear(reading):
    assert (reading[2].marks, reading[2].unsure) == ((), ())


@pytest.mark.parametrize("kind", [Plant.MUTED_ROOM, Plant.CUT])
def test_a_muted_syllable_or_a_word_cut_out_is_not_passed(assessor, reading, kind):
    take, word = spoil(assessor, reading, kind)
    assert any(each.in_prompt[0] in word for each in (*take.marks, *take.unsure))


def test_a_word_said_again_differently_is_marked_as_added(assessor, reading):
    take, word = spoil(assessor, reading, Plant.VARIED)
    assert take.marks
    for mark in take.marks:
        assert mark.kind is MarkKind.INSERTED
        assert word.start - 1 <= mark.in_prompt[0] == mark.in_prompt[1] < word.stop
        assert mark.heard.lower() in take.prompt.lower()
        assert take.transcript[slice(*mark.in_transcript)] in ("", mark.heard)


def test_a_pause_is_not_taken_for_a_missing_sound(assessor, english):
    take, _ = spoil(assessor, english, Plant.PAUSED)
    assert take.pauses
    assert (take.marks, take.unsure) == ((), ())


def test_another_sentence_is_marked(assessor):
    take = assessor.assess_take(demo(1)[0], other := demo(3)[1])
    assert sum(bool(mark.expected) for mark in take.marks) > 0.7 * len(other.text.split())


def test_a_changed_korean_syllable_names_its_sound(assessor, korean):
    recording, prompt, _ = korean
    at = prompt.text.rindex("심")
    take = assessor.assess_take(recording, Prompt(f"{prompt.text[:at]}솜{prompt.text[at + 1 :]}", Language.KO))
    assert [(mark.in_prompt, mark.sounds) for mark in take.marks] == [((at, at + 1), (SoundChange("ㅗ", "ㅣ"),))]


@pytest.mark.parametrize(
    ("prompt", "sounds"), [("nine", []), ("NINE", []), ("9", []), ("line", [(SoundChange("l", "n"),)])]
)
def test_a_single_word_is_judged_by_its_sound(assessor, corpus, prompt, sounds):
    row = corpus("healthy-words", prompt="nine")[0]
    take = assessor.assess_take(read_recording(row["path"]), Prompt(prompt, Language.EN))
    assert [mark.sounds for mark in take.marks] == sounds
    assert not take.unsure


def test_each_sentence_of_a_passage_keeps_its_own_marks(assessor, english):
    recording, prompt, intact = english
    example = as_example("P-001", Language.EN, recording.samples, intact.words)
    repeated = plant(example, Plant.RESTARTED, [True] * len(intact.words), [], Random(0))
    whole = Recording(np.concatenate([demo(3)[0].samples, np.zeros(RATE_HZ // 2, np.float32), repeated.samples]))
    first, second = assessor.assess_passage(whole, [demo(3)[1], prompt])
    assert (first.marks, first.unsure) == ((), ())
    assert {mark.kind for mark in second.marks} == {MarkKind.INSERTED}
    assert all(mark.in_transcript[1] <= len(second.transcript) for mark in second.marks)
