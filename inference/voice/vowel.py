"""A sustained vowel: how long, how high and how steady."""

from dataclasses import dataclass

import numpy as np

from inference.audio.frames import HOP, analyse, bridge, decibels, runs
from inference.audio.recording import FRAMES_PER_S, Recording, Samples
from inference.audio.speech import DIGITAL_SILENCE, VOICED
from inference.features.measured import Measured, Missing, Value
from inference.voice.praat import Voice

PITCH_MEASURES = ("pitch_mean_hz", "pitch_sd_hz")
QUALITY_MEASURES = ("jitter_percent", "shimmer_percent", "hnr_db", "cpps_db")
VOWEL_MEASURES = ("phonation_time_s", *PITCH_MEASURES, *QUALITY_MEASURES)

QUIETEST_DBFS = -70.0
LOWEST_SNR_DB = 10.0
LOWEST_QUALITY_SNR_DB = 30.0
CLEAN_HNR_DB = 20.0  # noise only makes a voice look worse, so one this clean needs no proof of a quiet room
ABOVE_NOISE_DB = 6.0
BELOW_PEAK_DB = 40.0
STILL_SOUNDING_DB = 6.0
QUIET_FRAMES = 15
VOICE_BREAK_FRAMES = 25
SHORTEST_FRAMES = 20
EDGE_FRAMES = 25  # the onset and the fading are not steady
STEADY_FRAMES = (50, 300)
LEAST_VOICED = 0.5
LEAST_VOICED_FOR_PERIODS = 0.8
MOST_CLIPPED = 0.02


@dataclass(frozen=True)
class Phonation:
    """The longest stretch of voice, in frames of 10 ms. ``snr_db`` is None if the room is never heard alone."""

    start: int
    end: int
    snr_db: float | None
    cut_off: bool

    @property
    def steady(self) -> slice:
        """The middle, of three seconds at most."""
        trimmed = max(EDGE_FRAMES, (self.end - self.start - STEADY_FRAMES[1]) // 2)
        return slice(self.start + trimmed, max(self.end - trimmed, self.start + trimmed))


def measure_vowel(recording: Recording) -> Measured:
    phonation = find_phonation(recording.samples)
    if isinstance(phonation, Missing):
        return Measured.of(dict.fromkeys(VOWEL_MEASURES, phonation))
    duration_s = (phonation.end - phonation.start) / FRAMES_PER_S
    return Measured.of(
        {"phonation_time_s": Missing.CUT_OFF if phonation.cut_off else duration_s, **_steadiness(recording, phonation)}
    )


def find_phonation(samples: Samples) -> Phonation | Missing:
    if len(samples) < SHORTEST_FRAMES * HOP:
        return Missing.TOO_SHORT
    frames = analyse(samples)
    power, periodic = frames.power, frames.periodicity > VOICED
    level_db = 10 * np.log10(np.maximum(power, DIGITAL_SILENCE))
    peak_db = float(np.sort(level_db)[-SHORTEST_FRAMES // 2])
    if peak_db < QUIETEST_DBFS:
        return Missing.NO_SOUND
    threshold_db = peak_db - BELOW_PEAK_DB
    quiet = _quietest(power)
    if quiet is not None:
        noise_db = decibels(float(power[quiet].mean()))
        if periodic[quiet].mean() > LEAST_VOICED and not _set_apart(level_db, quiet):
            quiet = None  # the voice itself, in a recording that holds nothing else
        else:
            threshold_db = max(threshold_db, noise_db + ABOVE_NOISE_DB)
    loud = level_db > threshold_db
    stretches = runs(bridge(_voiced_sound(loud, periodic), VOICE_BREAK_FRAMES))
    start, end = max(stretches, key=lambda run: run[1] - run[0], default=(0, 0))
    if end - start < SHORTEST_FRAMES:
        drowned = quiet is not None and periodic.sum() >= STEADY_FRAMES[0] and peak_db - threshold_db < LOWEST_SNR_DB
        return Missing.TOO_NOISY if drowned else Missing.TOO_SHORT if end else Missing.UNVOICED
    cut_off = end >= len(power) - 2 and level_db[-3] > np.median(level_db[start:end]) - STILL_SOUNDING_DB
    if quiet is None:
        return Phonation(start, end, None, bool(cut_off))
    if decibels(float(power[start:end].mean())) - noise_db < LOWEST_SNR_DB:
        return Missing.TOO_NOISY
    # Over the whole spectrum, since a hum below the voice disturbs jitter and HNR too.
    steady = Phonation(start, end, None, False).steady
    voice, room = (
        _part(samples, each) for each in (steady if steady.stop > steady.start else slice(start, end), quiet)
    )
    return Phonation(start, end, decibels(float(voice.var())) - decibels(float(room.var())), bool(cut_off))


def _quietest(power: Samples) -> slice | None:
    """Digital silence, as a noise gate leaves, says nothing about the room."""
    windows = np.lib.stride_tricks.sliding_window_view(power, QUIET_FRAMES)
    means = np.where(windows.min(axis=1) > DIGITAL_SILENCE, windows.mean(axis=1), np.inf)
    first = int(means.argmin())
    return slice(first, first + QUIET_FRAMES) if np.isfinite(means[first]) else None


def _set_apart(level_db: Samples, quiet: slice) -> bool:
    """A hum is periodic too, but unlike a fading voice it stays at one level, far below the vowel."""
    hum_db = float(level_db[quiet].mean())
    lasting = np.sum(np.abs(level_db - hum_db) < ABOVE_NOISE_DB / 2) >= 2 * QUIET_FRAMES
    sudden = np.abs(level_db[QUIET_FRAMES:] - level_db[:-QUIET_FRAMES])[level_db[:-QUIET_FRAMES] > hum_db - 3].max(
        initial=0
    )
    return bool(lasting and sudden > LOWEST_SNR_DB and level_db.max() - hum_db > LOWEST_SNR_DB)


def _voiced_sound(loud: np.ndarray, periodic: np.ndarray) -> np.ndarray:
    """A rough voice loses its pitch now and then, so each loud stretch counts from its first period to its last."""
    voiced = np.zeros_like(loud)
    for start, end in runs(loud):
        lasting = [run for run in runs(periodic[start:end]) if run[1] - run[0] >= 4]
        if lasting:
            voiced[start + lasting[0][0] : start + lasting[-1][1]] = True
    return voiced


def _steadiness(recording: Recording, phonation: Phonation) -> dict[str, Value]:
    steady = phonation.steady
    if steady.stop - steady.start < STEADY_FRAMES[0]:
        return dict.fromkeys(PITCH_MEASURES + QUALITY_MEASURES, Missing.TOO_SHORT)
    voice = Voice(_part(recording.samples, steady))
    pitch: dict[str, Value] = dict.fromkeys(PITCH_MEASURES, Missing.UNVOICED)
    if voice.voiced_share >= LEAST_VOICED:
        pitch = {"pitch_mean_hz": voice.pitch_hz().mean(), "pitch_sd_hz": voice.pitch_hz().std(ddof=1)}
    if recording.clipped is not None and recording.clipped[steady].mean() > MOST_CLIPPED:
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.CLIPPED)
    if phonation.snr_db is not None and phonation.snr_db < LOWEST_QUALITY_SNR_DB:
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.TOO_NOISY)
    quality = voice_quality(voice)
    hnr_db = quality["hnr_db"]
    if phonation.snr_db is None and (isinstance(hnr_db, Missing) or hnr_db < CLEAN_HNR_DB):
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.NOISE_UNKNOWN)
    return pitch | quality


def voice_quality(voice: Voice) -> dict[str, Value]:
    """CPPS needs no periods, so a voice too rough for the others still has it."""
    found: dict[str, Value] = dict.fromkeys(QUALITY_MEASURES, Missing.UNVOICED)
    if voice.voiced_share >= LEAST_VOICED_FOR_PERIODS:
        found |= voice.perturbation_percent() | {"hnr_db": voice.hnr_db().mean()}
    return {name: found[name] for name in QUALITY_MEASURES} | {"cpps_db": voice.cpps_db()}


def _part(samples: Samples, frames: slice) -> Samples:
    return samples[frames.start * HOP : frames.stop * HOP]
