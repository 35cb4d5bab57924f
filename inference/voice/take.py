"""A sustained vowel or a run of syllables, in the shape of every other take: measures, and no words."""

from collections.abc import Callable

from inference.audio.quality import measure_quality
from inference.audio.recording import Recording
from inference.audio.speech import find_speech
from inference.features.measured import Measured, Missing
from inference.result import Status, Take

UNSCORED = {
    Missing.NO_SOUND.value: Status.NO_SPEECH,
    Missing.UNVOICED.value: Status.NO_SPEECH,
    Missing.TOO_NOISY.value: Status.NOISY,
}


def voice_take(recording: Recording, prompt: str, measure: Callable[[Recording], Measured]) -> Take:
    measured, status = measure(recording), Status.SCORED
    if len(measured.missing) == len(measured.values):
        status = UNSCORED.get(next(iter(measured.missing.values())), Status.TOO_LITTLE_VOICE)
    quality = measure_quality(recording, find_speech(recording.samples))
    return Take("", prompt, status, quality, features=measured.values, missing=measured.missing)
