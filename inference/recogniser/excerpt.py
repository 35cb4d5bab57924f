"""The part of a transcription that reads one prompt, and how well other texts would fit its sound."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from inference.audio.recording import FRAMES_PER_S, Samples
from inference.recogniser.spec import LONGEST_TEXT
from inference.recogniser.transcription import HeardWord, Transcription
from inference.recogniser.whisper import Tokens
from inference.recogniser.windows import MARGIN_FRAMES, Window
from inference.result import Span, Word

TOKENS_AFTER_A_CHANGE = 2
MOST_ADDED_TOKENS = 24


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Words ``first`` to ``stop`` of a transcription."""

    whole: Transcription
    first: int
    stop: int
    _gains: dict[str, float] = field(default_factory=dict, init=False, repr=False)

    @property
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

    def clips(self) -> list[tuple[int, Samples]]:
        """For each window that it reaches into: how many of its words lie there, and their sound."""
        clips = []
        for window, group in groupby(self.heard, key=lambda each: each.window):
            words = [each.word for each in group]
            low, high = words[0].start_s * FRAMES_PER_S - MARGIN_FRAMES, words[-1].end_s * FRAMES_PER_S + MARGIN_FRAMES
            part = Window(window.frames[(low <= window.frames) & (window.frames < high)])
            clips.append((len(words), part.samples(self.whole.samples)))
        return clips

    def gains(self, texts: Sequence[str]) -> list[float]:
        """For each text, its log-likelihood in place of ``transcript``, less the transcript's. Below 0 fits worse.

        Only the tokens that differ, and a few after them, are run: all texts in one pass for each window.
        Marks and features ask about the same texts, and a long take's windows would have to be encoded again.
        """
        new = [text for text in dict.fromkeys(texts) if text not in self._gains]
        self._gains.update(zip(new, self._score(new), strict=True))
        return [self._gains[text] for text in texts]

    def _score(self, texts: Sequence[str]) -> list[float]:
        trials: dict[Window, list[tuple[int, Tokens, Tokens]]] = defaultdict(list)
        for index, text in enumerate(texts):
            for window, old, new in self._retokenise(text.split()):
                trials[window].append((index, *_around_the_change(old, new)))
        gains = [0.0] * len(texts)
        for window, pairs in trials.items():
            scores = self.whole.hear(window).log_probabilities([side for _, *sides in pairs for side in sides])
            for (index, _, _), old_scores, new_scores in zip(pairs, scores[::2], scores[1::2], strict=True):
                gains[index] += float(new_scores.sum() - old_scores.sum())
        return gains

    def token_places(self) -> tuple[Tokens, list[range]]:
        """For an excerpt within one window: all of that window's tokens, and where each of these words lies in them."""
        window, encode = self.heard[0].window, self.whole.whisper.vocabulary.encode
        places, start = [], 0
        for each in self.whole.heard[self._held(window).start : self.stop]:
            places.append(range(start, start + len(encode(each.word.text))))
            start = places[-1].stop + each.pause_token
        return self._tokens(window, {})[:-1], places[-len(self.heard) :]

    def _retokenise(self, other: list[str]) -> list[tuple[Window, Tokens, Tokens]]:
        """The tokens of each window that changes, before and after. New words take the places of those they replace."""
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
        windows = dict.fromkeys(self.whole.heard[at].window for at in placed)
        return [(window, self._tokens(window, {}), self._tokens(window, placed)) for window in windows]

    def _held(self, window: Window) -> range:
        start, stop = (
            search(self.whole.heard, window.frames[0], key=lambda each: each.window.frames[0])
            for search in (bisect_left, bisect_right)
        )
        return range(start, stop)

    def _tokens(self, window: Window, placed: dict[int, list[str]]) -> Tokens:
        heard, whisper = self.whole.heard, self.whole.whisper
        tokens: list[int] = []
        for at in self._held(window):
            tokens += whisper.vocabulary.encode(" ".join(placed.get(at, [heard[at].word.text])))
            if heard[at].pause_token and whisper.spec.pause_token is not None:
                tokens.append(whisper.spec.pause_token)
        return (*tokens, whisper.vocabulary.end)


def _around_the_change(old: Tokens, new: Tokens) -> tuple[Tokens, Tokens]:
    shared = Prefix.similarity(old, new)
    dropped = max(Postfix.similarity(old[shared:], new[shared:]) - TOKENS_AFTER_A_CHANGE, 0)
    old, new = old[: len(old) - dropped], new[: len(new) - dropped]
    longest = min(len(old) + MOST_ADDED_TOKENS, LONGEST_TEXT - 4)
    return old[:longest], new[:longest]
