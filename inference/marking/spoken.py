"""A transcript token by token: where each is written, how sure Whisper was, and where it listened."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from inference.audio.recording import Samples
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.whisper import Hearing, Tokens
from inference.recogniser.windows import Indices
from inference.result import Characters


@dataclass(frozen=True, eq=False)
class SpokenWord:
    text: str
    start: int  # in the transcript of the whole reading
    tokens: Tokens
    place: range  # of its tokens among the window's

    @property
    def in_transcript(self) -> Characters:
        return self.start, self.start + len(self.text)


@dataclass(frozen=True, eq=False)
class Spoken:
    """The words of a reading that lie in one window. Working a window at a time keeps the cost linear."""

    excerpt: Excerpt
    hearing: Hearing
    tokens: Tokens  # all of the window's, which may hold other prompts' too
    predictions: list[Samples]  # before each of them, and after the last
    words: tuple[SpokenWord, ...]

    @property
    def frames(self) -> Indices:
        return self.excerpt.heard[0].window.frames

    def rewritten(self, words: range, text: str) -> str:
        texts = [word.text for word in self.words]
        return " ".join([*texts[: words.start], text, *texts[words.stop :]])

    def lettered(self, word: SpokenWord) -> Iterator[tuple[int, Characters]]:
        """The place of each token but punctuation, and the letters of the transcript that it helps to spell."""
        vocabulary = self.excerpt.whole.whisper.vocabulary
        ends = (len(vocabulary.decode(word.tokens[:count])) for count in range(len(word.tokens) + 1))
        for at, (start, end) in zip(word.place, pairwise(ends), strict=True):
            if not vocabulary.is_punctuation(self.tokens[at]):
                yield at, (word.start + start, word.start + max(end, start + 1))


def by_window(excerpt: Excerpt) -> Iterator[Spoken]:
    whole, first = excerpt.whole, excerpt.first
    starts = accumulate((len(word.text) + 1 for word in excerpt.words), initial=0)
    for window, group in groupby(excerpt.heard, key=lambda each: each.window):
        part = Excerpt(whole, first, first := first + len(list(group)))
        tokens, places = part.token_places()
        hearing = whole.hear(window)
        hearing.try_texts([tokens])
        words = tuple(
            SpokenWord(word.text, next(starts), tokens[place.start : place.stop], place)
            for word, place in zip(part.words, places, strict=True)
        )
        yield Spoken(part, hearing, tokens, hearing.predictions(tokens), words)
