import numpy as np
import pytest

from inference.audio.files import read_recording
from inference.audio.recording import Recording
from inference.voice.syllables import SYLLABLE_MEASURES, measure_syllables
from tests.support.voices import in_room, noise, silence, train, vowel


@pytest.mark.parametrize("rate_sps", [0.8, 1.5, 3, 4.5, 6, 7.5, 9])
@pytest.mark.parametrize(("pitch_hz", "snr_db", "fading_db"), [(90, 60, 0), (220, 20, 0), (130, 45, 20)])
def test_the_rate_of_a_constructed_train(rate_sps, pitch_hz, snr_db, fading_db):
    values = measure_syllables(in_room(train([1 / rate_sps] * 14, pitch_hz, fading_db), snr_db=snr_db)).values
    assert values["ddk_rate_sps"] == pytest.approx(rate_sps, rel=0.01)
    assert values["ddk_syllable_count"] == 15
    assert values["ddk_variation"] < 0.05


def test_an_uneven_train():
    intervals_s = np.random.default_rng(3).uniform(0.2, 0.45, 16)
    values = measure_syllables(in_room(train(intervals_s))).values
    assert values["ddk_rate_sps"] == pytest.approx(1 / intervals_s.mean(), rel=0.01)
    assert values["ddk_variation"] == pytest.approx(intervals_s.std(ddof=1) / intervals_s.mean(), abs=0.01)


def test_a_breath_does_not_slow_the_rate():
    values = measure_syllables(in_room(train([0.2] * 8), silence(1.0), train([0.2] * 8))).values
    assert (values["ddk_rate_sps"], values["ddk_syllable_count"]) == pytest.approx((5, 18), rel=0.01)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Recording(np.zeros(0, np.float32)), "no_sound"),
        (lambda: in_room(noise(3, 0.1)), "unvoiced"),
        (lambda: in_room(vowel(3)), "too_few_syllables"),
        (lambda: in_room(train([0.25] * 3)), "too_few_syllables"),
        (lambda: in_room(train([0.25] * 20), snr_db=-2), "too_noisy"),
    ],
)
def test_what_is_withheld_and_why(make, reason):
    assert measure_syllables(make()).missing == dict.fromkeys(SYLLABLE_MEASURES, reason)


def test_two_microphones_agree_on_a_real_train(corpus):
    rows = corpus("torgo-voice", speaker="F03", kind="ddk")
    far, near = (measure_syllables(read_recording(row["path"])).values["ddk_rate_sps"] for row in rows)
    assert far == pytest.approx(near, rel=0.05)
