import numpy as np
import pytest

from inference.audio.files import read_recording
from inference.audio.recording import Recording
from inference.features.waveform import WAVEFORM_FEATURES, measure_waveform, rhythm
from tests.support.voices import in_room, noise, silence, vowel


def test_rhythm_by_its_formulas():
    assert rhythm([0.1, 0.3], [0.1, 0.1, 0.4]) == pytest.approx(
        {
            "vowel_share": 0.4, "vowel_sd_s": 0.1, "consonant_sd_s": 0.02**0.5, "vowel_varco": 50,
            "consonant_varco": 100 * 0.02**0.5 / 0.2, "vowel_rpvi_s": 0.2, "consonant_rpvi_s": 0.15, "vowel_npvi": 100,
            "consonant_npvi": 100 * (0 + 0.3 / 0.25) / 2,
        }
    )  # fmt: skip


def test_constructed_speech():
    """Twice: hiss 0.1 s, vowel 0.2 s at 110 Hz, hiss 0.1 s, vowel 0.4 s at 130 Hz. A pause of 0.6 s between."""
    hiss = np.diff(noise(0.1, 0.01), prepend=0)
    phrase = [hiss, vowel(0.2, 110), hiss, vowel(0.4, 130)]
    measured = measure_waveform(in_room(*phrase, silence(0.6), *phrase))
    assert (tuple(measured.values), measured.missing) == (WAVEFORM_FEATURES, {})
    expected = {
        "pitch_mean_hz": 123.3, "pitch_sd_hz": 9.4, "pitch_min_hz": 110, "pitch_max_hz": 130, "f1_hz": 700,
        "f2_hz": 1200, "intensity_mean_dbfs": -21.2, "intensity_max_dbfs": -20, "signal_speech_s": 1.6,
        "signal_total_s": 2.2, "signal_pause_s": 0.6, "signal_pause_count": 1, "signal_speech_rate_sps": 4 / 2.2,
        "signal_articulation_rate_sps": 4 / 1.6, "phonation_ratio": 1.6 / 2.2, "vowel_share": 0.75, "vowel_sd_s": 0.1,
        "vowel_varco": 33.3, "vowel_rpvi_s": 0.2, "vowel_npvi": 66.7,
    }  # fmt: skip
    assert {name: measured.values[name] for name in expected} == pytest.approx(expected, rel=0.06)
    assert measured.values["consonant_sd_s"] < 0.01
    # A quarter of the time is 17 dB weaker; the frames at the edges add a little.
    assert measured.values["intensity_sd_db"] == pytest.approx(17 * (0.25 * 0.75) ** 0.5, abs=1.5)


def test_known_perturbation():
    """Where periods alternate, DDP is twice the local jitter, PPQ5 two fifths of it, and APQ11 6/11 of the shimmer."""
    values = measure_waveform(in_room(vowel(2, 110, jitter=0.008))).values
    jitters = [values[f"jitter_{kind}percent"] for kind in ("", "ddp_", "ppq_")]
    assert jitters == pytest.approx([0.8, 1.6, 0.32], rel=0.15)
    values = measure_waveform(in_room(vowel(2, shimmer=0.06))).values
    assert [values["shimmer_percent"], values["shimmer_apq_percent"]] == pytest.approx([6, 6 * 6 / 11], rel=0.15)
    values = measure_waveform(in_room(vowel(2) + noise(2, 0.1 / 10**0.5))).values
    assert values["hnr_db"] == pytest.approx(10, abs=1)
    assert values["harmonic_share"] == pytest.approx(10 / 11, abs=0.02)


@pytest.mark.parametrize(("samples", "reason"), [(100, "too_short"), (16_000, "no_sound")])
def test_nothing_to_measure(samples, reason):
    assert measure_waveform(Recording(np.zeros(samples, np.float32))).missing == dict.fromkeys(
        WAVEFORM_FEATURES, reason
    )


def test_a_real_sentence_has_every_feature(corpus):
    measured = measure_waveform(read_recording(corpus("healthy-korean")[0]["path"]))
    assert measured.missing == {}
    assert 3 < measured.values["signal_articulation_rate_sps"] < 8
