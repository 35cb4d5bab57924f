"""Work that is begun early, shared or moved gives the result that plain work would."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest
import soxr

from clinic import takes
from clinic.commands.assess import assess_job
from clinic.commands.jobs import Job
from clinic.takes import Reading, assess_readings
from inference import assessor as assessing
from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ, Recording
from inference.examiner import Examiner
from inference.protocol import Prompt, load_protocol
from inference.recogniser import windows
from inference.recogniser.whisper import Whisper
from inference.result import Language, MarkKind, Status
from inference.runtime import CudaFailure, Device, choose_device
from tests.support.sounds import PRIMER_PROMPT, at, hiss, joined, primer
from tests.support.tour import SAMPLE, sentence

SENTENCES = load_protocol("sentences")


def untimed(take):
    return replace(take, elapsed_s=0)


@pytest.fixture
def encoded(monkeypatch):
    """The length of each window that the encoder is given."""
    lengths, listen = [], Whisper.listen
    monkeypatch.setattr(Whisper, "listen", lambda *given: lengths.append(len(given[1])) or listen(*given))
    return lengths


@pytest.fixture
def long_reading(monkeypatch):
    """Four sentences in windows made short, so that there are more than can be kept."""
    for name, frames in {"LONGEST_FRAMES": 330, "SHORTEST_FRAMES": 150, "SHORTEST_REST_FRAMES": 80}.items():
        monkeypatch.setattr(windows, name, frames)
    return joined(*(read_recording(path).samples for path in SAMPLE[:4]))


def test_an_anticipated_take_is_not_encoded_again_and_comes_out_the_same(assessor, encoded):
    whole = joined(primer(), np.tile(hiss(0.2, 0.0015), 5))
    expected = untimed(assessor.assess_take(whole, PRIMER_PROMPT))
    assessor.anticipate(Recording(whole.samples[: at(1.0)]), PRIMER_PROMPT)
    assert len(encoded) == 1, "nothing is begun while the reader speaks"
    for _ in range(2):
        assessor.anticipate(Recording(whole.samples[: -at(0.1)]), PRIMER_PROMPT)
    assert untimed(assessor.assess_take(whole, PRIMER_PROMPT)) == expected
    assert len(encoded) == 2


@pytest.mark.parametrize("rate_hz", [44_100, 48_000])
def test_a_take_that_is_resampled_as_it_comes_is_encoded_once(assessor, encoded, rate_hz):
    sound = soxr.resample(joined(primer(), np.tile(hiss(0.2, 0.0015), 5)).samples, RATE_HZ, rate_hz)
    for so_far in range(rate_hz, len(sound), rate_hz // 100):
        assessor.anticipate(Recording.from_samples(sound[:so_far], rate_hz, ongoing=True), PRIMER_PROMPT)
    assert len(encoded) == 1
    assessor.assess_take(Recording.from_samples(sound, rate_hz), PRIMER_PROMPT)
    assert len(encoded) == 1


def test_a_reader_who_goes_on_after_a_lull_is_heard_whole(assessor):
    assessor.anticipate(joined(primer(), hiss(0.6, 0.0015)), PRIMER_PROMPT)
    take = assessor.assess_take(joined(primer(), hiss(0.6, 0.0015), sentence(1)), PRIMER_PROMPT)
    assert take.transcript.endswith(SENTENCES.prompts[0].text)


@pytest.mark.parametrize("as_one", [False, True])
def test_each_window_of_a_long_reading_is_encoded_once(assessor, long_reading, encoded, monkeypatch, as_one):
    texts = [prompt.text for prompt in SENTENCES.prompts[:4]]
    wrong = [texts[index].split()[2] for index in (1, 3)]
    texts[1], texts[3] = texts[1].replace(wrong[0], "volcano"), texts[3].replace(wrong[1], "giraffe")
    prompts = [Prompt(text, Language.EN) for text in ([" ".join(texts)] if as_one else texts)]
    read = assessor.assess_passage(long_reading, prompts)

    count = len(windows.cut_windows(assessing.find_speech(long_reading.samples)))
    assert len(encoded) == count > 3
    marks = {
        (take.prompt[slice(*mark.in_prompt)], take.transcript[slice(*mark.in_transcript)])
        for take in read
        for mark in take.marks
        if mark.kind is MarkKind.SUBSTITUTED
    }
    assert marks >= {("volcano", wrong[0]), ("giraffe", wrong[1])}

    monkeypatch.setattr(Examiner, "_look_ahead", lambda _, heard, unread, first: (unread, first))
    for plain, take in zip(assessor.assess_passage(long_reading, prompts), read, strict=True):
        assert (plain.words, plain.marks, plain.unsure) == (take.words, take.marks, take.unsure)
        assert plain.features == pytest.approx(take.features, abs=0.02)
    assert len(encoded) > 2 * count


def test_a_prompt_far_longer_than_the_speech_is_left_out_words(assessor):
    take = assessor.assess_take(joined(primer()), Prompt(" ".join([PRIMER_PROMPT.text] * 1000), Language.EN))
    assert take.status is Status.SCORED
    assert take.features["letter_precision"] < 0.01


def test_files_assessed_several_at_once_come_in_order_and_unchanged(assessor, tmp_path):
    paths = [*SAMPLE[:2], tmp_path / "missing.wav", *SAMPLE[3:5]]
    readings = [Reading(path, (prompt,)) for path, prompt in zip(paths, SENTENCES.prompts, strict=False)]
    together = takes._several_at_once(lambda reading: takes._assess(assessor, reading), readings)
    for one, other in zip(list(together), assess_readings(assessor, readings), strict=True):
        assert untimed(one.takes[0]) == untimed(other.takes[0])


def test_a_gpu_that_cannot_load_the_model_is_left_unless_it_was_asked_for(assessor, monkeypatch):
    if choose_device("auto") is Device.CUDA:
        pytest.skip("this machine has a CUDA device")
    monkeypatch.setattr(assessing, "choose_device", lambda wanted: Device.CUDA)
    with pytest.raises(CudaFailure):
        Assessor(assessor.bundle.folder, "cuda")
    moved = Assessor(assessor.bundle.folder, "auto")
    assert (moved.device, moved.left_gpu) == ("cpu", True)


def test_a_gpu_that_fills_up_hands_the_take_to_the_cpu_and_says_so(assessor, capsys):
    def fail(*_):
        raise CudaFailure

    failing = copy(assessor)
    failing.whisper = copy(assessor.whisper)
    failing.whisper.device, failing.whisper.listen = Device.CUDA, fail
    readings = tuple(Reading(path, (prompt,)) for path, prompt in zip(SAMPLE[:2], SENTENCES.prompts, strict=False))
    assessment, _ = assess_job(failing, Job(None, SENTENCES, readings), Language.EN, lambda: None)
    assert [take.status for take in assessment.takes] == [Status.SCORED] * 2
    assert assessment.device == "cpu"
    assert capsys.readouterr().err.count("Going on with the CPU") == 1
