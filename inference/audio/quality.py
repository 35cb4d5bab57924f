"""Whether a recording is fit to be scored."""

from inference.audio.frames import decibels
from inference.audio.recording import Recording
from inference.audio.speech import Speech
from inference.result import Quality, Status

QUIETEST_DBFS = -58.0
LOWEST_SNR_DB = 8.0
MOST_CLIPPED = 0.25


def measure_quality(recording: Recording, speech: Speech) -> Quality:
    """Level, signal-to-noise ratio and clipping are those of the speech, however much silence lies around it."""
    speaking = speech.speaking
    if not speaking.any():
        return Quality(recording.duration_s, None, None, 0.0)
    level_dbfs = decibels(float(speech.power[speaking].mean()))
    clipped = 0.0 if recording.clipped is None else float(recording.clipped[: len(speaking)][speaking].mean())
    return Quality(recording.duration_s, level_dbfs, level_dbfs - decibels(speech.noise_power), clipped)


def judge(quality: Quality) -> Status:
    if quality.level_dbfs is None or quality.snr_db is None:
        return Status.NO_SPEECH
    if quality.level_dbfs < QUIETEST_DBFS:
        return Status.TOO_QUIET
    if quality.clipped_share > MOST_CLIPPED:
        return Status.CLIPPED
    return Status.NOISY if quality.snr_db < LOWEST_SNR_DB else Status.SCORED
