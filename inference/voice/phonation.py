"""Find the sustained voice in a recording, and how far it stands above the room."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inference.audio.frames import HOP, Mask, analyse, bridge, decibels, runs
from inference.audio.recording import Samples
from inference.audio.speech import DIGITAL_SILENCE, SHORTEST_VOICE_FRAMES, VOICED
from inference.features.measured import Missing

QUIETEST_DBFS = -70.0
LOWEST_SNR_DB = 10.0
ABOVE_NOISE_DB = 6.0
BELOW_PEAK_DB = 40.0
STILL_SOUNDING_DB = 6.0
ROOM_FRAMES = 8
ROOM_RANGE_DB = 12.0  # the room is level; the start or end of a sound is not
ROOM_WITHIN_DB = 3.0
ONSET_FRAMES = 25
VOICE_BREAK_FRAMES = 25
SHORTEST_FRAMES = 20
EDGE_FRAMES = 25  # the onset and the fading are not steady
LONGEST_STEADY_FRAMES = 300


@dataclass(frozen=True)
class Phonation:
    """The longest stretch of voice and its middle, in frames of 10 ms."""

    whole: slice
    steady: slice
    snr_db: float | None  # None if the room is never heard alone
    cut_off: bool


def find_phonation(samples: Samples) -> Phonation | Missing:
    if len(samples) < SHORTEST_FRAMES * HOP:
        return Missing.TOO_SHORT
    frames = analyse(samples)
    power, periodic = frames.power, frames.periodicity > VOICED
    level_db = 10 * np.log10(np.maximum(power, DIGITAL_SILENCE))
    peak_db = float(np.sort(level_db)[-SHORTEST_FRAMES // 2])
    if peak_db < QUIETEST_DBFS:
        return Missing.NO_SOUND
    room = _room(level_db, periodic)
    noise_db = decibels(float(power[room].mean())) if room.any() else -np.inf
    if peak_db - noise_db < LOWEST_SNR_DB:
        return Missing.TOO_NOISY if periodic.sum() >= SHORTEST_FRAMES else Missing.UNVOICED

    loud = level_db > max(peak_db - BELOW_PEAK_DB, noise_db + ABOVE_NOISE_DB)
    stretches = runs(bridge(_voiced_sound(loud, periodic), VOICE_BREAK_FRAMES))
    start, end = max(stretches, key=lambda run: run[1] - run[0], default=(0, 0))
    if end - start < SHORTEST_FRAMES:
        return Missing.TOO_SHORT if end else Missing.UNVOICED
    if decibels(float(power[start:end].mean())) - noise_db < LOWEST_SNR_DB:
        return Missing.TOO_NOISY

    edge = max(min(EDGE_FRAMES, (end - start) // 3), (end - start - LONGEST_STEADY_FRAMES) // 2)
    steady = slice(start + edge, end - edge)
    by_frame = samples[: len(power) * HOP].reshape(-1, HOP)
    # Over the whole spectrum, since a hum below the voice disturbs jitter and HNR too.
    snr_db = decibels(float(by_frame[steady].var())) - decibels(float(by_frame[room].var())) if room.any() else None
    cut_off = end >= len(power) - 2 and level_db[-3] > np.median(level_db[start:end]) - STILL_SOUNDING_DB
    return Phonation(slice(start, end), steady, snr_db, bool(cut_off))


def _room(level_db: Samples, periodic: Mask) -> Mask:
    """The frames that hold the room alone. Digital silence, as a noise gate leaves, says nothing about it."""
    windows = sliding_window_view(level_db, ROOM_FRAMES)
    means_db = windows.mean(axis=1)
    level = (windows.min(axis=1) > decibels(DIGITAL_SILENCE) + 1) & (np.ptp(windows, axis=1) < ROOM_RANGE_DB)
    quiet = level & (means_db < means_db[level].min(initial=np.inf) + ROOM_WITHIN_DB)
    room: Mask = np.convolve(quiet, np.ones(ROOM_FRAMES)) > 0
    # What is periodic is the voice at its weakest, unless a voice sets in above it: then it is a hum.
    onset = quiet[:-ONSET_FRAMES] & (
        means_db[ONSET_FRAMES:] - means_db[:-ONSET_FRAMES] > ABOVE_NOISE_DB + ROOM_WITHIN_DB
    )
    return room & bool(onset.any() or 2 * periodic[room].sum() < room.sum())


def _voiced_sound(loud: Mask, periodic: Mask) -> Mask:
    """A rough voice loses its pitch now and then, so each loud stretch counts from its first period to its last."""
    voiced = np.zeros_like(loud)
    for start, end in runs(loud):
        if lasting := [run for run in runs(periodic[start:end]) if run[1] - run[0] >= SHORTEST_VOICE_FRAMES]:
            voiced[start + lasting[0][0] : start + lasting[-1][1]] = True
    return voiced
