"""Cut a reading where its windows part, so that each piece needs the encoding of one window alone."""

from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import Any, TypeVar

from inference.alignment.align import Alignment, align
from inference.recogniser.excerpt import Excerpt
from inference.result import Mark

Placed = TypeVar("Placed", bound=Any)
"""A dataclass with a slice ``in_prompt``."""


@dataclass(frozen=True)
class Piece:
    """Words of one window, aligned with their share of the prompt. The starts are characters of the whole reading."""

    excerpt: Excerpt
    alignment: Alignment
    prompt_start: int = 0
    transcript_start: int = 0

    def in_whole(self, placed: Placed) -> Placed:
        moved: Placed = replace(placed, in_prompt=tuple(at + self.prompt_start for at in placed.in_prompt))
        return moved

    def mark_in_whole(self, mark: Mark) -> Mark:
        start, stop = (at + self.transcript_start for at in mark.in_transcript)
        return replace(self.in_whole(mark), in_transcript=(start, stop))


def cut_pieces(excerpt: Excerpt, alignment: Alignment) -> list[Piece]:
    counts = [len(list(words)) for _, words in groupby(excerpt.heard, key=lambda each: each.window)]
    if len(counts) == 1:
        return [Piece(excerpt, alignment)]
    prompt, places, firsts = alignment.prompt, alignment.word_places, [0, *accumulate(counts)]
    cuts = [0, *(places[first][0] for first in firsts[1:-1]), len(prompt.text)]
    pieces, transcript_start = [], 0
    for (first, stop), (start, end) in zip(pairwise(firsts), pairwise(cuts), strict=True):
        part, text = Excerpt(excerpt.whole, excerpt.first + first, excerpt.first + stop), prompt.text[start:end]
        own = align(replace(prompt, text=text), part.transcript)
        pieces.append(Piece(part, own, end - len(text.lstrip()), transcript_start))
        transcript_start += len(part.transcript) + 1
    return pieces
