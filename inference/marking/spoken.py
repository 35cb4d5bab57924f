"""A transcript token by token: where each is written, how sure Whisper was, and where it listened."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from inference.audio.recording import Samples
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.whisper import Hearing, Tokens
from inference.recogniser.windows import Indices
from inference.result import Characters


@dataclass(frozen=True, eq=False)
class SpokenWord:
    text: str
    start: int  # in the transcript
    tokens: Tokens
    place: range  # of its tokens among the window's

    @property
    def in_transcript(self) -> Characters:
        return self.start, self.start + len(self.text)


@dataclass(frozen=True, eq=False)
class Spoken:
    """An excerpt that lies in one window."""

    excerpt: Excerpt
    hearing: Hearing
    tokens: Tokens  # all of the window's, which may hold other prompts' too
    predictions: list[Samples]  # before each of them, and after the last
    words: tuple[SpokenWord, ...]

    @property
    def frames(self) -> Indices:
        return self.excerpt.window.frames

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


def as_spoken(excerpt: Excerpt) -> Spoken:
    (tokens, places), hearing = excerpt.token_places(), excerpt.hearing
    hearing.try_texts([tokens])
    starts = accumulate((len(word.text) + 1 for word in excerpt.words), initial=0)
    words = tuple(
        SpokenWord(word.text, next(starts), tokens[place.start : place.stop], place)
        for word, place in zip(excerpt.words, places, strict=True)
    )
    return Spoken(excerpt, hearing, tokens, hearing.predictions(tokens), words)
