"""Regroup what was heard into the prompt's own words, so that a recogniser's spacing changes no feature."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from inference.alignment.align import Alignment, Unit, units_within
from inference.features.phrases import prompt_words
from inference.result import Characters, MarkKind, Span, Word

SHORTEST_S = 0.02  # one frame of the recogniser


@dataclass(frozen=True)
class Segment:
    """A word as it was said. ``index`` is its place among the prompt's words, None for an added word."""

    index: int | None
    duration_s: float  # pauses inside it apart
    hit: bool


def units_by_word(alignment: Alignment) -> dict[int, list[Unit]]:
    """The units of each word of the prompt that has any."""
    starts = [start for start, _ in prompt_words(alignment.prompt.text)]
    groups = groupby(alignment.units, key=lambda unit: bisect_right(starts, unit.in_prompt[0]) - 1)
    return {index: list(units) for index, units in groups}


def transcript_places(words: Sequence[Word]) -> list[Characters]:
    starts = accumulate((len(word.text) + 1 for word in words), initial=0)
    return [(start, start + len(word.text)) for start, word in zip(starts, words, strict=False)]


def overlaps(stretch: Span, spans: Sequence[Span]) -> list[Span]:
    """The parts of ``spans``, which are in order, that lie within ``stretch``."""
    first = bisect_right(spans, stretch.start_s, key=lambda span: span.end_s)
    stop = bisect_left(spans, stretch.end_s, key=lambda span: span.start_s)
    return [Span(max(each.start_s, stretch.start_s), min(each.end_s, stretch.end_s)) for each in spans[first:stop]]


def speaking_s(stretch: Span, pauses: Sequence[Span]) -> float:
    return max(stretch.duration_s - sum(each.duration_s for each in overlaps(stretch, pauses)), 0.0)


def find_segments(words: Sequence[Word], pauses: Sequence[Span], alignment: Alignment) -> list[Segment]:
    """The pieces of a split word are added up. Words written as one share its time by their numbers of sounds."""
    segments: list[Segment] = []
    for piece in _pieces(words, pauses, alignment):
        if segments and piece.index is not None and piece.index == segments[-1].index:
            last = segments.pop()
            piece = Segment(piece.index, last.duration_s + piece.duration_s, last.hit and piece.hit)
        segments.append(piece)
    return [replace(each, duration_s=max(each.duration_s, SHORTEST_S)) for each in segments]


def _pieces(words: Sequence[Word], pauses: Sequence[Span], alignment: Alignment) -> Iterator[Segment]:
    by_word = units_by_word(alignment)
    index_of = {unit.in_prompt: index for index, units in by_word.items() for unit in units}
    all_hit = {index: all(unit.hit for unit in units) for index, units in by_word.items()}
    spoken = alignment.spoken_units
    added = [mark.in_transcript[0] for mark in alignment.marks if mark.kind == MarkKind.INSERTED]
    for word, place in zip(words, transcript_places(words), strict=True):
        duration_s = speaking_s(word, pauses)
        units = [spoken[each] for each in units_within(spoken, place)]
        extras = added[bisect_left(added, place[0]) : bisect_left(added, place[1])]
        if not units:
            if extras:
                yield Segment(None, duration_s, hit=False)
            continue
        starts = [unit.in_transcript[0] for unit in units]
        spoiled = {max(bisect_right(starts, extra) - 1, 0) for extra in extras}
        weights = [len(unit.sounds) or 1 for unit in units]
        for position, (unit, weight) in enumerate(zip(units, weights, strict=True)):
            index = index_of[unit.in_prompt]
            yield Segment(index, duration_s * weight / sum(weights), all_hit[index] and position not in spoiled)
