"""A sustained vowel or a run of syllables, in the shape of every other result: measures, and no words or grade."""

from clinic.records.model import Task, TaskKind
from inference import __version__
from inference.audio.quality import measure_quality
from inference.audio.recording import Recording
from inference.audio.speech import find_speech
from inference.features.measured import Measured, Missing
from inference.result import Assessment, Status, Take
from inference.voice.syllables import SYLLABLE_MEASURES, measure_syllables
from inference.voice.vowel import VOWEL_MEASURES, measure_vowel

UNSCORED = {
    Missing.NO_SOUND.value: Status.NO_SPEECH,
    Missing.UNVOICED.value: Status.NO_SPEECH,
    Missing.TOO_NOISY.value: Status.NOISY,
}


def measure_voice(task: Task, recording: Recording) -> Take:
    measured = (measure_vowel if task.kind is TaskKind.VOWEL else measure_syllables)(recording)
    status = Status.SCORED
    if len(measured.missing) == len(measured.values):
        status = UNSCORED.get(next(iter(measured.missing.values())), status)
    quality = measure_quality(recording, find_speech(recording.samples))
    return Take("", task.protocol.prompts[0].text, status, quality, features=measured.values, missing=measured.missing)


def interrupted_voice(task: Task) -> Take:
    names = VOWEL_MEASURES if task.kind is TaskKind.VOWEL else SYLLABLE_MEASURES
    withheld = Measured.of(dict.fromkeys(names, Missing.NO_SCORED_TAKES))
    text = task.protocol.prompts[0].text
    return Take("", text, Status.INTERRUPTED, features=withheld.values, missing=withheld.missing)


def conclude_voice(task: Task, take: Take, bundle: str) -> Assessment:
    return Assessment(
        speaker=None,
        protocol=task.protocol.name,
        language=task.protocol.language,
        device="cpu",
        bundle=bundle,
        app_version=__version__,
        grade=None,
        grade_withheld=None,
        measures=take.features,
        missing=take.missing,
        takes=(take,),
    )
