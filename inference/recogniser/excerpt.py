"""The part of a transcription that reads one prompt, and how well other texts would fit its sound."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from inference.audio.recording import FRAMES_PER_S
from inference.recogniser.spec import LONGEST_TEXT
from inference.recogniser.transcription import HeardWord, Transcription
from inference.recogniser.whisper import Hearing, Tokens
from inference.recogniser.windows import MARGIN_FRAMES, Window
from inference.result import Span, Word

TOKENS_AFTER_A_CHANGE = 2
MOST_ADDED_TOKENS = 24


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Words ``first`` to ``stop`` of a transcription. All from ``window`` on is for words of a single window."""

    whole: Transcription
    first: int
    stop: int

    @cached_property
    def heard(self) -> tuple[HeardWord, ...]:
        return self.whole.heard[self.first : self.stop]

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(each.word for each in self.heard)

    @cached_property
    def transcript(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def span(self) -> Span:
        return Span(self.words[0].start_s, self.words[-1].end_s)

    @property
    def pauses(self) -> tuple[Span, ...]:
        span = self.span
        return tuple(pause for pause in self.whole.pauses if span.start_s < pause.start_s and pause.end_s < span.end_s)

    @property
    def window(self) -> Window:
        return self.whole.heard[self.first].window

    @property
    def hearing(self) -> Hearing:
        return self.whole.hear(self.window)

    @property
    def states(self) -> slice:
        """Where its words lie among the hearing's states, with a margin."""
        edges = self.span.start_s * FRAMES_PER_S - MARGIN_FRAMES, self.span.end_s * FRAMES_PER_S + MARGIN_FRAMES
        start, stop = self.window.frames.searchsorted(edges).tolist()
        return slice(start // 2, (stop + 1) // 2)

    def gains(self, texts: Sequence[str]) -> list[float]:
        """For each text, its log-likelihood in place of ``transcript``, less the transcript's. Below 0 fits worse.

        Only the tokens that differ, and a few after them, are run.
        """
        sides = [side for text in texts for side in _around_the_change(self._own_tokens, self._tokens(text))]
        scores = self.hearing.log_probabilities(sides) if sides else []
        return [float(new.sum() - old.sum()) for old, new in zip(scores[::2], scores[1::2], strict=True)]

    def token_places(self) -> tuple[Tokens, list[range]]:
        """All of the window's tokens, and where each of these words lies in them."""
        places, start = [], 0
        for each in self.whole.heard[self._held.start : self.stop]:
            places.append(range(start, start + len(self.whole.whisper.vocabulary.encode(each.word.text))))
            start = places[-1].stop + each.pause_token
        return self._own_tokens[:-1], places[-len(self.heard) :]

    @cached_property
    def _held(self) -> range:
        start, stop = (
            search(self.whole.heard, self.window.frames[0], key=lambda each: each.window.frames[0])
            for search in (bisect_left, bisect_right)
        )
        return range(start, stop)

    @cached_property
    def _own_tokens(self) -> Tokens:
        return self._tokens(self.transcript)

    def _tokens(self, text: str) -> Tokens:
        """The window's, with ``text`` for these words."""
        heard, whisper, placed = self.whole.heard, self.whole.whisper, self._place(text.split())
        tokens: list[int] = []
        for at in self._held:
            tokens += whisper.vocabulary.encode(" ".join(placed.get(at, [heard[at].word.text])))
            if heard[at].pause_token and whisper.spec.pause_token is not None:
                tokens.append(whisper.spec.pause_token)
        return (*tokens, whisper.vocabulary.end)

    def _place(self, other: list[str]) -> dict[int, list[str]]:
        """New words take the places of those they replace, so that pause tokens stay where they were."""
        own = self.transcript.split()
        placed: dict[int, list[str]] = {}
        for kind, start, stop, other_start, other_stop in Levenshtein.opcodes(own, other).as_list():
            added = other[other_start:other_stop]
            if kind == "insert":
                at = max(start - 1, 0)
                kept = placed.get(self.first + at, [own[at]])
                placed[self.first + at] = kept + added if start else added + kept
            elif kind != "equal":
                for at in range(start, stop):
                    earlier = placed.get(self.first + at, [own[at]])[:-1]
                    placed[self.first + at] = earlier + added[at - start : at - start + 1]
        return placed


def _around_the_change(old: Tokens, new: Tokens) -> tuple[Tokens, Tokens]:
    shared = Prefix.similarity(old, new)
    dropped = max(Postfix.similarity(old[shared:], new[shared:]) - TOKENS_AFTER_A_CHANGE, 0)
    old, new = old[: len(old) - dropped], new[: len(new) - dropped]
    longest = min(len(old) + MOST_ADDED_TOKENS, LONGEST_TEXT - 4)
    return old[:longest], new[:longest]
