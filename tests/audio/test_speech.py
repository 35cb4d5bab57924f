import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.audio.frames import bridge, runs
from inference.audio.quality import judge, measure_quality
from inference.audio.speech import find_speech
from inference.recogniser.timing import trim_to_speech
from inference.recogniser.windows import LONGEST_FRAMES, cut_windows
from inference.result import Status
from tests.support.sounds import at, hiss, joined, primer


def quality_of(recording):
    return measure_quality(recording, find_speech(recording.samples))


@pytest.mark.parametrize(
    ("make", "status"),
    [
        (primer, Status.SCORED),
        (lambda: primer() / 30, Status.SCORED),
        (lambda: primer() + 0.2, Status.SCORED),
        (lambda: np.zeros(at(2)), Status.NO_SPEECH),
        (lambda: np.zeros(1), Status.NO_SPEECH),
        (lambda: hiss(3, 0.1), Status.NO_SPEECH),
        (lambda: 0.3 * np.sin(np.arange(at(2)) * 0.08), Status.NO_SPEECH),
        (lambda: primer() / 500, Status.TOO_QUIET),
        (lambda: np.clip(primer() * 60, -1, 1), Status.CLIPPED),
        (lambda: primer() + hiss(len(primer()) / 16_000, primer().std()), Status.NOISY),
    ],
)
def test_recordings_are_checked(make, status):
    assert judge(quality_of(joined(make()))) is status


def test_signal_to_noise_ratio_is_that_of_the_speech():
    samples = np.concatenate([np.zeros(at(3)), primer()])
    level_dbfs = quality_of(joined(primer())).level_dbfs
    noisy = samples + hiss(len(samples) / 16_000, 10 ** ((level_dbfs - 20) / 20))
    assert quality_of(joined(noisy)).snr_db == pytest.approx(20, abs=2.5)


@pytest.mark.parametrize("between", [hiss(1.5, 0.0015), np.zeros(at(1.5))])
def test_a_breath_does_not_end_a_pause(between):
    breath = np.diff(hiss(0.3, 0.01))
    recording = joined(primer(), between, breath, between, primer())
    first, second = find_speech(recording.samples).stretches
    assert second.start_s - first.start_s == pytest.approx(len(primer()) / 16_000 + 3.3, abs=0.03)


def test_long_recordings_are_cut_in_silences_with_nothing_lost():
    speech = find_speech(joined(*[primer(), hiss(0.7, 0.0015)] * 40).samples)
    windows = cut_windows(speech)
    frames = np.concatenate([window.frames for window in windows])
    assert len(windows) > 3
    assert max(len(window.frames) for window in windows) <= LONGEST_FRAMES
    assert (np.diff(frames) > 0).all()
    assert np.isin(np.flatnonzero(speech.speaking), frames).all()
    assert not any(speech.speaking[window.frames[[0, -1]]].any() for window in windows)


@given(st.lists(st.booleans(), min_size=1), st.integers(1, 6))
def test_bridging_fills_only_short_inner_gaps(flags, limit):
    mask = np.array(flags)
    filled = bridge(mask, limit)
    assert filled[mask].all()
    assert runs(~filled) == [(a, b) for a, b in runs(~mask) if b - a >= limit or a == 0 or b == len(mask)]


@given(st.lists(st.integers(20, 60), min_size=2, max_size=9), st.lists(st.floats(0, 1), max_size=6))
def test_words_are_ordered_and_start_and_end_in_speech(lengths, shares):
    speaking = np.concatenate([np.full(length, bool(index % 2)) for index, length in enumerate(lengths)])
    boundaries = sorted(int(share * len(speaking)) for share in shares)
    spans = trim_to_speech(boundaries, [1, 2, 1, 1, 3, 2, 1], np.arange(len(speaking)), speaking)
    edges = [round(100 * edge) for span in spans for edge in (span.start_s, span.end_s)]
    assert len(spans) == len(boundaries) + 1
    assert edges == sorted(edges)
    assert all(span.duration_s > 0 for span in spans)
    assert speaking[edges[::2]].all()
    assert speaking[np.array(edges[1::2]) - 1].all()


@pytest.mark.parametrize(("syllables", "first_end_s"), [(1, 1.0), (3, 0.4)])
def test_a_pause_far_from_any_boundary_is_within_a_word_that_can_hold_it(syllables, first_end_s):
    speaking = np.repeat([True, False, True], [100, 50, 100])
    first, _ = trim_to_speech([40], [1, syllables], np.arange(250), speaking)
    assert first.end_s == first_end_s


def test_a_faint_blip_after_the_reading_is_not_speech():
    vowel = primer()[at(0.3) : at(0.38)]
    faint, loud = (
        joined(primer(), hiss(0.7, 0.0015), part, hiss(0.3, 0.0015)) for part in (vowel / 8, np.tile(vowel, 3))
    )
    assert [len(find_speech(each.samples).stretches) for each in (faint, loud)] == [1, 2]
