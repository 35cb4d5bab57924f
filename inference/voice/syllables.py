"""Syllable repetition (diadochokinesis): how fast and how evenly."""

import numpy as np

from inference.audio.frames import analyse
from inference.audio.recording import Recording
from inference.features.measured import Measured, Missing
from inference.voice.nuclei import find_nuclei, vowel_level_db
from inference.voice.vowel import QUIETEST_DBFS

SYLLABLE_MEASURES = ("ddk_rate_sps", "ddk_variation", "ddk_syllable_count")

DIP_DB = 6.0
BELOW_USUAL_DB = 15.0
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
    nuclei = find_nuclei(frames, DIP_DB)
    if not nuclei:
        return _withheld(Missing.UNVOICED)
    peaks_db = np.array([nucleus.peak_db for nucleus in nuclei])
    usual_db = float(np.quantile(peaks_db, 0.75))
    noise_db = float(np.quantile(level_db, 0.05))
    lowest_db = max(usual_db - BELOW_USUAL_DB, noise_db + DIP_DB)
    onsets_s = [nucleus.start_s for nucleus in nuclei if nucleus.peak_db > lowest_db]
    if len(nuclei) > FEWEST_INTERVALS and usual_db - noise_db < LOWEST_SNR_DB:
        return _withheld(Missing.TOO_NOISY)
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


def _withheld(reason: Missing) -> Measured:
    return Measured.of(dict.fromkeys(SYLLABLE_MEASURES, reason))
