"""Syllable repetition (diadochokinesis): how fast and how evenly."""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import median, median_high

import numpy as np

from inference.audio.frames import analyse
from inference.audio.recording import Recording
from inference.features.measured import Measured, Missing
from inference.voice.nuclei import Nucleus, find_nuclei, vowel_level_db
from inference.voice.phonation import QUIETEST_DBFS

SYLLABLE_MEASURES = ("ddk_rate_sps", "ddk_variation", "ddk_syllable_count")

DIP_DB = 6.0
NEIGHBOURS = 3
VOICED_WITHIN_DB = 12.0
UNVOICED_WITHIN_DB = 6.0
UNVOICED_LENGTH = 0.6
LOWEST_SNR_DB = 12.0
FEWEST_INTERVALS = 5
BREATH_S = 0.7  # a gap counts as a breath if it is this long, and BREATH_FACTOR times the usual interval
BREATH_FACTOR = 2.5


def measure_syllables(recording: Recording) -> Measured:
    """From the intervals between one vowel's onset and the next, leaving out those that hold a breath."""
    frames = analyse(recording.samples)
    level_db = vowel_level_db(frames)
    if level_db.max() < QUIETEST_DBFS:
        return _withheld(Missing.NO_SOUND)
    noise_db = float(np.quantile(level_db, 0.05))
    nuclei = find_nuclei(frames, DIP_DB)
    voiced = [nucleus for nucleus in nuclei if nucleus.voiced]
    if not voiced:
        return _withheld(Missing.UNVOICED)
    if (
        len(voiced) > FEWEST_INTERVALS
        and np.quantile([each.peak_db for each in voiced], 0.75) < noise_db + LOWEST_SNR_DB
    ):
        return _withheld(Missing.TOO_NOISY)
    onsets_s = [each.start_s for each in nuclei if each.peak_db > noise_db + DIP_DB and _is_syllable(each, voiced)]
    if len(onsets_s) <= FEWEST_INTERVALS:
        return _withheld(Missing.TOO_FEW_SYLLABLES)
    intervals_s = np.diff(onsets_s)
    intervals_s = intervals_s[intervals_s < max(BREATH_S, BREATH_FACTOR * float(np.median(intervals_s)))]
    if len(intervals_s) < FEWEST_INTERVALS:
        return _withheld(Missing.TOO_FEW_SYLLABLES)
    mean_s = float(intervals_s.mean())
    return Measured.of(
        dict(zip(SYLLABLE_MEASURES, (1 / mean_s, intervals_s.std(ddof=1) / mean_s, len(onsets_s)), strict=True))
    )


def _is_syllable(nucleus: Nucleus, voiced: Sequence[Nucleus]) -> bool:
    """Judged by the voiced peaks around it, since a train fades. Without pitch it must be much like them."""
    index = bisect_left(voiced, nucleus.start_s, key=lambda each: each.start_s)
    around = voiced[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
    below_db = median_high(each.peak_db for each in around) - nucleus.peak_db
    if nucleus.voiced:
        return below_db < VOICED_WITHIN_DB
    long_enough = nucleus.duration_s > UNVOICED_LENGTH * median(each.duration_s for each in around)
    return 0 < index < len(voiced) and long_enough and below_db < UNVOICED_WITHIN_DB


def _withheld(reason: Missing) -> Measured:
    return Measured.of(dict.fromkeys(SYLLABLE_MEASURES, reason))
