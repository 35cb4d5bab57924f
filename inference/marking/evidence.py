"""All that the sound says for and against a reading. Gathering it runs the decoder; judging it runs nothing."""

from dataclasses import dataclass
from enum import StrEnum

from inference.alignment.align import Alignment
from inference.marking.echoes import Echo, find_echoes
from inference.marking.gaps import Gap, find_gaps
from inference.marking.margins import Doubt, Suspicion, find_doubts, weigh_differences
from inference.marking.spoken import by_window
from inference.recogniser.excerpt import Excerpt
from inference.result import Language


class Material(StrEnum):
    """Each has thresholds of its own, since Whisper's language model weighs differently in each."""

    WORD = "english_word"
    SENTENCE = "english_sentence"
    KOREAN = "korean"


@dataclass(frozen=True)
class Evidence:
    material: Material
    suspicions: tuple[Suspicion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    gaps: tuple[Gap, ...] = ()
    echoes: tuple[Echo, ...] = ()


def material_of(alignment: Alignment) -> Material:
    if alignment.prompt.language == Language.KO:
        return Material.KOREAN
    return Material.WORD if alignment.unit_count == 1 else Material.SENTENCE


def gather(excerpt: Excerpt, alignment: Alignment) -> Evidence:
    suspicions, units = weigh_differences(excerpt, alignment), alignment.spoken_units
    doubts: list[Doubt] = []
    gaps: list[Gap] = []
    echoes: list[Echo] = []
    for spoken in by_window(excerpt):
        doubts += find_doubts(spoken, units, alignment.prompt.language)
        gaps += find_gaps(spoken, units)
        echoes += find_echoes(spoken, alignment)
    return Evidence(material_of(alignment), tuple(suspicions), tuple(doubts), tuple(gaps), tuple(echoes))
