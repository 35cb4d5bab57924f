"""All that the sound says for and against a reading. Gathering it runs the decoder; judging it runs nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from inference.alignment.align import Alignment
from inference.marking.echoes import Echo, find_echoes
from inference.marking.gaps import Gap, find_gaps
from inference.marking.margins import Doubt, Suspicion, find_doubts, weigh_differences
from inference.marking.spoken import as_spoken
from inference.pieces import Piece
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
    """For an excerpt that lies in one window."""
    spoken, units = as_spoken(excerpt), alignment.spoken_units
    return Evidence(
        material_of(alignment),
        tuple(weigh_differences(excerpt, alignment)),
        tuple(find_doubts(spoken, units, alignment.prompt.language)),
        tuple(find_gaps(spoken, units)),
        tuple(find_echoes(spoken, alignment)),
    )


def join(alignment: Alignment, parts: Iterable[tuple[Piece, Evidence]]) -> Evidence:
    """The evidence of a reading's pieces, at their places in the whole."""
    suspicions: list[Suspicion] = []
    doubts: list[Doubt] = []
    gaps: list[Gap] = []
    echoes: list[Echo] = []
    for piece, part in parts:
        suspicions += (replace(each, marks=tuple(map(piece.mark_in_whole, each.marks))) for each in part.suspicions)
        doubts += (replace(each, units=tuple(map(piece.in_whole, each.units))) for each in part.doubts)
        gaps += (replace(each, unit=piece.in_whole(each.unit)) for each in part.gaps)
        echoes += (piece.in_whole(replace(each, mark=piece.mark_in_whole(each.mark))) for each in part.echoes)
    # A number or a compound that two windows share looks wrong in each, though it is right in the whole.
    differing = {at for mark in alignment.marks for at in range(mark.in_prompt[0] - 2, mark.in_prompt[1] + 3)}
    suspicions = [each for each in suspicions if any(mark.in_prompt[0] in differing for mark in each.marks)]
    return Evidence(material_of(alignment), tuple(suspicions), tuple(doubts), tuple(gaps), tuple(echoes))
