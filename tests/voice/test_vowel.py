from concurrent.futures import ThreadPoolExecutor

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

from inference.audio.files import read_recording
from inference.audio.frames import HOP
from inference.audio.recording import RATE_HZ, Recording
from inference.voice.phonation import find_phonation
from inference.voice.vowel import QUALITY_MEASURES, VOWEL_MEASURES, measure_vowel
from tests.support.voices import in_room, noise, silence, vowel


@pytest.mark.parametrize("pitch_hz", [80, 130, 260])
def test_a_vowel_of_known_length_and_pitch(pitch_hz):
    measured = measure_vowel(in_room(vowel(1.5, pitch_hz)))
    assert measured.missing == {}
    assert measured.values["phonation_time_s"] == pytest.approx(1.5, abs=0.05)
    assert measured.values["pitch_mean_hz"] == pytest.approx(pitch_hz, rel=0.005)
    assert measured.values["pitch_sd_hz"] < 0.5
    assert measured.values["hnr_db"] > 25


def test_known_jitter_and_shimmer():
    assert measure_vowel(in_room(vowel(1.2, jitter=0.004))).values["jitter_percent"] == pytest.approx(0.4, rel=0.15)
    assert measure_vowel(in_room(vowel(1.2, shimmer=0.06))).values["shimmer_percent"] == pytest.approx(6, rel=0.15)


def test_breathiness_is_measured_where_the_same_noise_in_the_room_is_withheld():
    breathy = measure_vowel(in_room(vowel(1.5) + noise(1.5, 0.1 * 10 ** (-15 / 20))))
    assert breathy.values["hnr_db"] == pytest.approx(15, abs=1)
    assert breathy.values["cpps_db"] < measure_vowel(in_room(vowel(1.5))).values["cpps_db"] - 3
    noisy = measure_vowel(in_room(vowel(1.5), snr_db=15))
    assert noisy.missing == dict.fromkeys(QUALITY_MEASURES, "too_noisy")
    assert noisy.values["phonation_time_s"] == pytest.approx(1.5, abs=0.05)


def test_phonation_time_is_one_breath_and_spans_a_short_break():
    parts = vowel(1), silence(0.6), vowel(12), silence(0.1), vowel(8)
    assert measure_vowel(in_room(*parts)).values["phonation_time_s"] == pytest.approx(20.1, abs=0.05)


def test_a_hum_is_not_the_voice():
    clean = in_room(vowel(1.5)).samples
    times_s = np.arange(len(clean)) / RATE_HZ
    hum = sum(0.004 * np.sin(2 * np.pi * 120 * harmonic * times_s) for harmonic in range(1, 9))
    measured = measure_vowel(Recording((clean + hum).astype(np.float32)))
    assert measured.values["phonation_time_s"] == pytest.approx(1.5, abs=0.05)
    assert measured.missing["jitter_percent"] == "too_noisy"


@pytest.mark.parametrize(
    ("make", "measures", "reason"),
    [
        (lambda: Recording(np.zeros(10, np.float32)), VOWEL_MEASURES, "too_short"),
        (lambda: Recording(np.zeros(RATE_HZ, np.float32)), VOWEL_MEASURES, "no_sound"),
        (lambda: in_room(noise(2, 0.1)), VOWEL_MEASURES, "unvoiced"),
        (lambda: in_room(vowel(2), snr_db=5), VOWEL_MEASURES, "too_noisy"),
        (lambda: in_room(vowel(0.6)), VOWEL_MEASURES[1:], "too_short"),
        (lambda: in_room(8 * vowel(1.5)), QUALITY_MEASURES, "clipped"),
        (lambda: Recording(in_room(vowel(3)).samples[: 2 * RATE_HZ]), ["phonation_time_s"], "cut_off"),
        (lambda: in_room(vowel(1.5) + noise(1.5, 0.02), snr_db=np.inf), QUALITY_MEASURES, "noise_unknown"),
        (lambda: in_room(vowel(1.5), snr_db=np.inf), [], ""),
        (lambda: in_room(vowel(1.5), margin_s=0.1), [], ""),
    ],
)
def test_what_is_withheld_and_why(make, measures, reason):
    assert measure_vowel(make()).missing == dict.fromkeys(measures, reason)


def test_threads_get_the_same_result():
    recording = in_room(vowel(1.1, jitter=0.004))
    with ThreadPoolExecutor(3) as workers:
        assert list(workers.map(measure_vowel, [recording] * 3)) == [measure_vowel(recording)] * 3


def test_real_vowels_match_praat_run_plainly_on_the_same_stretch(corpus):
    rows = corpus("torgo-voice", speaker="M02", kind="vowel")
    assert len(rows) == 3
    for recording in (read_recording(row["path"]) for row in rows):
        steady = find_phonation(recording.samples).steady
        sound = parselmouth.Sound(recording.samples[steady.start * HOP : steady.stop * HOP].astype(float), RATE_HZ)
        pulses = call(sound, "To PointProcess (periodic, cc)", 75, 600)
        cepstra = call(sound, "To PowerCepstrogram", 60, 0.002, 5000, 50)
        smoothing = (False, 0.01, 0.001, 60, 330, 0.05, "Parabolic", 0.001, 0, "Straight", "Robust")
        praat = {
            "pitch_mean_hz": call(sound.to_pitch(), "Get mean", 0, 0, "Hertz"),
            "jitter_percent": 100 * call(pulses, "Get jitter (local)", 0, 0, 0.0001, 0.02, 1.3),
            "shimmer_percent": 100 * call([sound, pulses], "Get shimmer (local)", 0, 0, 0.0001, 0.02, 1.3, 1.6),
            "hnr_db": call(sound.to_harmonicity_cc(), "Get mean", 0, 0),
            "cpps_db": call(cepstra, "Get CPPS", *smoothing),
        }
        values = measure_vowel(recording).values
        assert {name: values[name] for name in praat} == pytest.approx(praat, rel=0.02)
