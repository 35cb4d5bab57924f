"""Check the microphone and the room on one take: a few seconds of quiet, then counting to five."""

from dataclasses import dataclass

import numpy as np

from clinic.records.audio import Audio
from inference.audio.quality import measure_quality
from inference.audio.recording import RATE_HZ
from inference.audio.speech import DIGITAL_SILENCE, find_speech
from inference.result import Quality

# Stricter than the limits for scoring a take: the patient may well be quieter or louder than in the check.
QUIETEST_DBFS = -45.0
MOST_CLIPPED = 0.02
READING_SNR_DB = 15.0
VOICE_SNR_DB = 30.0
SHORTEST_QUIET_S = 1.0
MOST_GATED = 0.5  # of the time between words
FULL_BAND_HZ = RATE_HZ


@dataclass(frozen=True)
class RoomCheck:
    """Each code in ``advice`` has the sentence ``room.<code>``, which says what to change."""

    advice: tuple[str, ...]
    quality: Quality

    @property
    def ok(self) -> bool:
        """Fit for reading. The room may still be too noisy for voice measures."""
        return set(self.advice) <= {"noisy_for_voice"}


def check_room(audio: Audio) -> RoomCheck:
    if not audio.samples.any():
        return RoomCheck(("silent",), Quality(audio.duration_s, None, None, 0.0))
    recording = audio.recording()
    speech = find_speech(recording.samples)
    quality = measure_quality(recording, speech)
    if quality.level_dbfs is None or quality.snr_db is None:
        return RoomCheck(("no_speech",), quality)
    between = speech.power[~speech.speaking]
    heard_quiet = len(between) / len(speech.power) * quality.duration_s >= SHORTEST_QUIET_S
    gated = heard_quiet and bool(np.mean(between <= DIGITAL_SILENCE) > MOST_GATED)
    heard_room = heard_quiet and not gated
    faults = {
        "too_quiet": quality.level_dbfs < QUIETEST_DBFS,
        "clipped": quality.clipped_share > MOST_CLIPPED,
        "narrow_band": audio.rate_hz < FULL_BAND_HZ,
        "no_quiet": not heard_quiet,
        "gated": gated,
        "noisy": heard_room and quality.snr_db < READING_SNR_DB,
        "noisy_for_voice": heard_room and READING_SNR_DB <= quality.snr_db < VOICE_SNR_DB,
    }
    return RoomCheck(tuple(code for code, found in faults.items() if found), quality)
