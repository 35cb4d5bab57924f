"""Recordings for tests of the pipeline: the built-in sample, and ways to cut and spoil a recording."""

import numpy as np

from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ, Recording
from inference.protocol import Prompt
from inference.result import Language
from resources import PRIMER

PRIMER_PROMPT = Prompt("Mother chose a big fish.", Language.EN)


def primer():
    return read_recording(PRIMER).samples


def hiss(duration_s, level=1e-3, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(duration_s * RATE_HZ)).astype(np.float32)


def joined(*parts):
    return Recording.from_samples(np.concatenate(parts).astype(np.float32), RATE_HZ)


def at(time_s):
    return round(time_s * RATE_HZ)


def cough(seed=0):
    """Two sudden, rough bursts that die away, each with a little voice at its end."""
    times = np.arange(at(0.35)) / RATE_HZ
    rough = np.convolve(hiss(0.35, 0.5, seed), np.ones(4) / 4, "same")
    voice = 0.1 * np.sign(np.sin(2 * np.pi * 190 * times)) * (times > 0.15)
    burst = (rough + voice) * np.exp(-10 * times)
    return joined(hiss(0.7), burst, hiss(0.15), 0.7 * burst, hiss(0.7))
