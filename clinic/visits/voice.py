"""The results of a visit's vowel and syllable tasks, which have measures and no grade."""

from typing import TYPE_CHECKING

from clinic.records.model import Task, TaskKind
from inference import __version__
from inference.audio.recording import Recording
from inference.features.measured import Measured, Missing
from inference.result import Assessment, Status, Take
from inference.voice.syllables import SYLLABLE_MEASURES, measure_syllables
from inference.voice.vowel import VOWEL_MEASURES, measure_vowel

if TYPE_CHECKING:
    from inference.assessor import Assessor


def measure_voice(assessor: "Assessor", task: Task, recording: Recording) -> Take:
    measure = measure_vowel if task.kind is TaskKind.VOWEL else measure_syllables
    return assessor.assess_voice(recording, task.protocol.prompts[0].text, measure)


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
