"""One take at a time, through the real recogniser."""

from dataclasses import replace

import numpy as np
import pytest

from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.errors import GaeulError
from inference.protocol import Prompt, Protocol
from inference.recogniser.decoding import Draft, _loops, decode
from inference.result import Language, MarkKind, Status, Withheld
from inference.runtime import Device, choose_device
from tests.support.sounds import PRIMER_PROMPT, at, cough, hiss, joined, primer


@pytest.fixture(scope="module")
def clean(assessor):
    return assessor.assess_take(joined(primer()), PRIMER_PROMPT)


def test_a_clean_reading_has_no_marks(clean):
    assert clean.transcript.lower().strip(".") == "mother chose a big fish"
    assert (clean.status, clean.marks, clean.pauses) == (Status.SCORED, (), ())
    assert clean.words[0].start_s == pytest.approx(0.22, abs=0.06)


def test_the_same_take_gives_the_same_result(assessor, clean):
    again = assessor.assess_take(joined(primer()), PRIMER_PROMPT)
    assert replace(again, elapsed_s=0) == replace(clean, elapsed_s=0)


def test_the_prompt_does_not_change_what_is_heard(assessor, clean):
    take = assessor.assess_take(joined(primer()), Prompt("Father chose a big dish.", Language.EN))
    assert take.transcript == clean.transcript
    assert [(mark.expected.lower(), mark.heard.lower()) for mark in take.marks] == [
        ("father", "mother"),
        ("dish", "fish"),
    ]


def test_a_draft_gives_the_tokens_of_plain_decoding(assessor, corpus):
    whisper = assessor.whisper
    for row in corpus("torgo", speaker="M02", kind="sentence")[:3]:
        samples = read_recording(row["path"]).samples
        drafted, plain = (
            decode(whisper, whisper.listen(samples, Language.EN), Draft(whisper, text)) for text in (row["prompt"], "")
        )
        assert drafted == plain


def test_a_loop_is_broken_but_a_repetition_is_not():
    assert _loops((9, 1, 2, 1, 2, 1, 2)) == []
    assert _loops((9, 1, 2, 1, 2, 1, 2, 1, 2)) == [1]


def test_a_word_cut_out_is_marked(assessor, clean):
    big = clean.words[3]
    take = assessor.assess_take(joined(primer()[: at(big.start_s)], primer()[at(big.end_s) :]), PRIMER_PROMPT)
    assert (MarkKind.DELETED, "big") in [(mark.kind, mark.expected) for mark in take.marks]


@pytest.mark.parametrize("language", list(Language))
def test_other_sounds_give_no_words_and_no_grade(assessor, language):
    swelling = hiss(3, 0.1) * np.abs(np.sin(np.arange(at(3)) / 2500)) ** 3
    recordings = [joined(np.zeros(at(2))), joined(hiss(2, 0.05)), joined(swelling), cough(0), cough(1)]
    prompt = Prompt("house" if language is Language.EN else "가을", language)
    takes = [assessor.assess_take(recording, prompt) for recording in recordings]
    assert [(take.status, take.words) for take in takes] == [(Status.NO_SPEECH, ())] * 5
    assessment = assessor.conclude(takes * 3, Protocol("custom", language, (prompt,)))
    assert (assessment.grade, assessment.grade_withheld) == (None, Withheld.TOO_LITTLE_SPEECH)


def test_speech_that_whisper_would_put_in_quotation_marks_is_no_other_sound(assessor, corpus):
    (row,) = [row for row in corpus("healthy-korean", speaker="lmy") if "경축" in row["prompt"]]
    take = assessor.assess_take(read_recording(row["path"]), Prompt(row["prompt"], Language.KO))
    assert "경축" in take.transcript


@pytest.mark.parametrize("length_s", [0.3, 5.0])
def test_a_spliced_silence_is_a_pause(assessor, clean, length_s):
    cut_s = clean.words[2].start_s
    spliced = joined(primer()[: at(cut_s)], hiss(length_s, 0.0015), primer()[at(cut_s) :])
    take = assessor.assess_take(spliced, PRIMER_PROMPT)
    (pause,) = take.pauses
    assert (pause.start_s, pause.end_s) == pytest.approx((cut_s, cut_s + length_s), abs=0.06)
    assert (take.words[1].end_s, take.words[2].start_s) == (pause.start_s, pause.end_s)


def test_a_revision_stands_as_given(assessor, clean):
    words = [*clean.words[:-1], replace(clean.words[-1], text="dish")]
    take = assessor.revise_take(joined(primer()), PRIMER_PROMPT, words)
    assert [(mark.expected, mark.heard) for mark in take.marks] == [("fish", "dish")]
    assert take.features["error_rate"] == pytest.approx(0.2)
    assert take.features.keys() == clean.features.keys()


def test_cuda_never_falls_back(assessor):
    if choose_device("auto") is Device.CUDA:
        pytest.skip("this machine has a CUDA device")
    with pytest.raises(GaeulError, match="cuda_unavailable"):
        Assessor(assessor.bundle.folder, "cuda")
