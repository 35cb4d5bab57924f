"""What the searches for gaps and for repetitions both need to know of a window's signal."""

from collections.abc import Iterable

import numpy as np

from inference.alignment.sounds import VOWELS
from inference.audio.frames import Mask
from inference.audio.speech import ABOVE_NOISE
from inference.marking.spoken import Spoken

BELOW_SPEECH = 10 ** (-28 / 10)
SPEECH_PERCENTILE = 90


def sounding(spoken: Spoken) -> Mask:
    """For each 10 ms of the window. Digital silence and the room's noise are equally quiet."""
    speech, frames = spoken.excerpt.whole.speech, spoken.frames
    level = float(np.percentile(speech.power[frames][speech.speaking[frames]], SPEECH_PERCENTILE))
    return np.asarray(speech.power[frames] >= max(level * BELOW_SPEECH, speech.noise_power * ABOVE_NOISE))


def weight(sounds: Iterable[str]) -> int:
    """Roughly in proportion to the time that they take."""
    return 1 + sum(2 if sound in VOWELS else 1 for sound in sounds)
