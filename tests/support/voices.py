"""Constructed voices, whose pitch, perturbation and timing are known."""

import numpy as np

from inference.audio.recording import RATE_HZ, Recording

# Hertz and gain. The signs alternate as in a vocal tract, which has no zeros between its formants.
FORMANTS = ((700, 1), (1200, -0.6), (2600, 0.14), (3500, -0.09), (4500, 0.03))


def vowel(duration_s, pitch_hz=120.0, jitter=0.0, shimmer=0.0):
    """An /a/ at -20 dBFS. Periods and pulses alternate, so that neighbours differ by ``jitter`` and ``shimmer``."""
    times_s = np.arange(round(duration_s * RATE_HZ)) / RATE_HZ
    samples, start_s, sign = np.zeros(len(times_s)), 0.0, 0.5
    while start_s < duration_s:
        ringing = slice(int(np.ceil(start_s * RATE_HZ)), int((start_s + 0.02) * RATE_HZ))
        since_s = times_s[ringing] - start_s
        resonances = sum(np.sin(2 * np.pi * hz * since_s) * gain for hz, gain in FORMANTS)
        samples[ringing] += (1 + sign * shimmer) * resonances * np.exp(-500 * since_s)
        start_s, sign = start_s + (1 + sign * jitter) / pitch_hz, -sign
    fade = np.clip(np.minimum(times_s, duration_s - times_s) / 0.01, 0, 1)
    return 0.1 * fade * samples / samples.std()


def noise(duration_s, level=1.0, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(duration_s * RATE_HZ))


def silence(duration_s):
    return np.zeros(round(duration_s * RATE_HZ))


def train(intervals_s, pitch_hz=120.0, fading_db=0.0):
    """A burst and a vowel in each interval, then one more."""
    syllables = []
    for index, interval_s in enumerate([*intervals_s, intervals_s[-1]]):
        sound = np.concatenate([noise(0.01, 0.05, index), silence(0.01), vowel(0.55 * min(intervals_s), pitch_hz)])
        gain = 10 ** (-fading_db * index / len(intervals_s) / 20)
        syllables.append(gain * np.pad(sound, (0, round(interval_s * RATE_HZ) - len(sound))))
    return np.concatenate(syllables)


def in_room(*parts, snr_db=60.0, margin_s=0.5):
    samples = np.concatenate([silence(margin_s), *parts, silence(margin_s)])
    samples = samples + noise(len(samples) / RATE_HZ, 0.1 * 10 ** (-snr_db / 20), seed=99)
    return Recording.from_samples(samples.clip(-1, 1).astype(np.float32), RATE_HZ)
