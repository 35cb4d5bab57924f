"""Find syllables from the signal alone: each is a peak of loudness between two dips."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inference.audio.frames import Frames
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.audio.speech import DIGITAL_SILENCE, VOICED
from inference.result import Span

BELOW_LOUDEST_DB = 32.0
VOWEL_WITHIN_DB = 6.0
FEWEST_VOICED_FRAMES = 3


@dataclass(frozen=True)
class Nucleus(Span):
    """The vowel of a syllable: as far around the peak as the level stays near it."""

    peak_db: float
    voiced: bool


def vowel_level_db(frames: Frames) -> Samples:
    """The level below 1 kHz, where bursts and fricatives are weak."""
    power = np.convolve(np.pad(frames.band_power[:, 0], 1, mode="edge"), (0.25, 0.5, 0.25), mode="valid")
    return np.asarray(10 * np.log10(np.maximum(power, DIGITAL_SILENCE)), dtype=np.float32)


def find_nuclei(frames: Frames, dip_db: float) -> list[Nucleus]:
    level_db = vowel_level_db(frames)
    voiced = frames.periodicity > VOICED
    floor_db = float(level_db[voiced].max(initial=-np.inf)) - BELOW_LOUDEST_DB
    nuclei = []
    for before, peak, after in _peaks(level_db.tolist(), dip_db):
        edge_db = float(level_db[peak]) - VOWEL_WITHIN_DB
        start = before + _crossing(level_db[before : peak + 1], edge_db)
        end = after - _crossing(level_db[peak : after + 1][::-1], edge_db)
        if level_db[peak] > floor_db:
            pitched = bool(voiced[round(start) : round(end) + 1].sum() >= FEWEST_VOICED_FRAMES)
            nuclei.append(
                Nucleus((start + 0.5) / FRAMES_PER_S, (end + 0.5) / FRAMES_PER_S, float(level_db[peak]), pitched)
            )
    return nuclei


def _peaks(level_db: list[float], dip_db: float) -> Iterator[tuple[int, int, int]]:
    """Each peak between the dips on its two sides. The recording's ends count as dips."""
    turns, candidate, rising = [0], 0, True
    for index, value in enumerate(level_db):
        change = value - level_db[candidate] if rising else level_db[candidate] - value
        if change > 0:
            candidate = index
        elif change < -dip_db:
            turns.append(candidate)
            candidate, rising = index, not rising
    turns += [candidate, len(level_db) - 1] if rising else [candidate]
    return zip(turns[::2], turns[1::2], turns[2::2], strict=False)


def _crossing(rising_db: Samples, edge_db: float) -> float:
    """Where, between frames, the level last rises through ``edge_db``."""
    below = np.flatnonzero(rising_db < edge_db)
    if not len(below):
        return 0.0
    last = int(below[-1])
    return last + float((edge_db - rising_db[last]) / (rising_db[last + 1] - rising_db[last]))
