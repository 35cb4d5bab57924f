"""Which channel holds the speech. Never their mean: another may be silent, inverted or noisy."""

import numpy as np

from inference.audio.recording import Samples

FRAME_S = 0.02
NOISE_PERCENTILE = 10
SILENCE = 1e-11
FAINTEST_NOISE = 10 ** (-40 / 10)  # of the loudest channel, so that faint crosstalk cannot pass for the clearest
CLEARER = 10 ** (6 / 10)


def frame_power(block: Samples, rate_hz: int) -> Samples:
    """(frame, channel) of (sample, channel)."""
    size = min(round(FRAME_S * rate_hz), len(block))
    channels = np.ascontiguousarray(block[: len(block) // size * size].T)
    return np.asarray(channels.reshape(len(channels), -1, size).var(axis=2).T)


def speech_channel(power: Samples) -> int:
    """The loudest, unless another stands much further above its own noise."""
    power = power[power.max(axis=1) > SILENCE]
    if not len(power):
        return 0
    level = power.mean(axis=0, dtype=np.float64)
    clarity = level / np.maximum(np.percentile(power, NOISE_PERCENTILE, axis=0), level.max() * FAINTEST_NOISE)
    return int(np.argmax(np.where(clarity * CLEARER >= clarity.max(), level, -1)))
