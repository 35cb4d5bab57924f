"""Hold a recording's sound against its prompts, encoding each window once however long the recording is.

Only the last word settles which words read which part of the prompts, and by then the early windows' encodings are
gone. So each window is examined just before it goes, against the part that it reads as far as can be told. That is
only a guess, like the decoder's draft: where the whole reading says otherwise, the window is encoded again.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from inference.alignment.align import Alignment, align
from inference.alignment.passage import divide
from inference.features.likelihood import Fit, fit_to_sound, measure_likelihood
from inference.features.measured import Measured
from inference.marking.evidence import Evidence, gather, join
from inference.pieces import Piece, cut_pieces
from inference.protocol import Prompt
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.letters import LetterModel
from inference.recogniser.transcription import Transcription

SPARE_CHARACTERS = 20


class Examiner:
    """For one recording."""

    def __init__(self, letters: LetterModel | None) -> None:
        self._letters = letters
        self._found: dict[tuple[Prompt, int, int], tuple[Evidence, Fit]] = {}

    def follow(self, steps: Iterable[Transcription], prompts: Sequence[Prompt]) -> Transcription:
        """Look ahead while the windows are heard, and give the finished transcription."""
        unread, first = list(prompts), 0
        for heard in steps:
            if not heard.finished and heard.heard and heard.heard[first].window is not heard.heard[-1].window:
                unread, first = self._look_ahead(heard, unread, first)
        return heard

    def examine(self, excerpt: Excerpt, alignment: Alignment) -> tuple[Evidence, Measured]:
        """What bears on the marks, and the likelihood features."""
        pieces = cut_pieces(excerpt, alignment)
        evidence, fits = zip(*reversed([self._examine(piece) for piece in reversed(pieces)]), strict=True)
        return join(alignment, list(zip(pieces, evidence, strict=True))), measure_likelihood(fits, alignment)

    def _look_ahead(self, heard: Transcription, unread: list[Prompt], first: int) -> tuple[list[Prompt], int]:
        """Examine the words from ``first`` up to the latest window. Give the prompts and the word that follow."""
        characters = sum(len(each.word.text) + 1 for each in heard.heard[first:]) + SPARE_CHARACTERS
        near = list(_opening(unread, characters))
        for index, excerpt in enumerate(share_out(heard, near, first)):
            for piece in cut_pieces(excerpt, align(near[index], excerpt.transcript)) if excerpt.heard else ():
                if piece.excerpt.window is heard.heard[-1].window:
                    rest = replace(unread[index], text=unread[index].text[piece.prompt_start :])
                    return [rest, *unread[index + 1 :]], piece.excerpt.first
                self._examine(piece)
        raise AssertionError("every word is in some piece")

    def _examine(self, piece: Piece) -> tuple[Evidence, Fit]:
        excerpt, alignment = piece.excerpt, piece.alignment
        key = alignment.prompt, excerpt.first, excerpt.stop
        if key not in self._found:
            self._found[key] = gather(excerpt, alignment), fit_to_sound(excerpt, alignment, self._letters)
        return self._found[key]


def share_out(heard: Transcription, prompts: Sequence[Prompt], first: int = 0) -> list[Excerpt]:
    """The words from ``first`` on, by the prompt that they read."""
    words = [each.word for each in heard.heard[first:]]
    shares = divide(prompts, words) if len(prompts) > 1 and words else [range(len(words))] * len(prompts)
    return [Excerpt(heard, first + share.start, first + share.stop) for share in shares]


def _opening(prompts: Sequence[Prompt], characters: int) -> Iterator[Prompt]:
    for prompt in prompts:
        yield replace(prompt, text=prompt.text[:characters])
        if (characters := characters - len(prompt.text) - 1) <= 0:
            return
