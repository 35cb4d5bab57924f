import numpy as np
import pytest
import soxr

from clinic.records.audio import Audio
from clinic.visits.room import check_room
from clinic.wording import say
from inference.result import Language

RATE_HZ = 16_000


def counting(level_dbfs=-24.0, noise_dbfs=-70.0, quiet_s=2.0):
    time_s = np.arange(3 * RATE_HZ) / RATE_HZ
    voice = sum(np.sin(2 * np.pi * 130 * harmonic * time_s) / harmonic for harmonic in range(1, 20))
    voice *= np.abs(np.sin(np.pi * time_s / 0.6)) ** 2
    voice = np.concatenate([np.zeros(round(quiet_s * RATE_HZ)), voice / voice.std() * 10 ** (level_dbfs / 20)])
    noise = np.random.default_rng(0).normal(0, 10 ** (noise_dbfs / 20), len(voice))
    return Audio(np.clip(voice + noise, -1, 1).astype(np.float32), RATE_HZ)


@pytest.mark.parametrize(
    ("conditions", "advice", "ok"),
    [
        ({}, (), True),
        ({"noise_dbfs": -45}, ("noisy_for_voice",), True),
        ({"noise_dbfs": -33}, ("noisy",), False),
        ({"level_dbfs": -52, "noise_dbfs": -90}, ("too_quiet",), False),
        ({"level_dbfs": -3}, ("clipped",), False),
        ({"noise_dbfs": -200, "quiet_s": 3}, ("gated",), False),
        ({"quiet_s": 0}, ("no_quiet",), False),
        ({"level_dbfs": -200}, ("no_speech",), False),
        ({"level_dbfs": -2000, "noise_dbfs": -2000}, ("silent",), False),
    ],
)
def test_the_check_names_what_to_change(conditions, advice, ok):
    check = check_room(counting(**conditions))
    assert (check.advice, check.ok) == (advice, ok)
    assert all(say(language, f"room.{code}") for code in advice for language in Language)


def test_a_telephone_quality_headset_is_named():
    assert check_room(Audio(soxr.resample(counting().samples, RATE_HZ, 8000), 8000)).advice == ("narrow_band",)
