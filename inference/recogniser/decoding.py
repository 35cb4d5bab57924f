"""Greedy decoding, sped up by a draft that the model verifies."""

import numpy as np

from inference.audio.recording import Samples
from inference.recogniser.spec import FRAME_S, LONGEST_TEXT
from inference.recogniser.whisper import Hearing, Tokens, Whisper

MOST_TOKENS_PER_S = 16
MOST_REPEATS = 4
LONGEST_LOOP = 24
SURE_GUESS = 24
UNSURE_GUESS = 3
LOOK_AHEAD = 16
SENTENCE_ENDS = ".?!"


class Draft:
    """Guesses what comes next from the prompt. A guess only saves passes: it is kept if the model would choose it."""

    def __init__(self, whisper: Whisper, prompt: str) -> None:
        # As Whisper would write it.
        written = prompt[:1].upper() + prompt[1:] + ("" if prompt.endswith(tuple(SENTENCE_ENDS)) else ".")
        self._tokens = whisper.vocabulary.encode(written) if prompt else ()
        self._vocabulary = whisper.vocabulary
        self._place = 0
        self._misses = 0

    def follow(self, token: int) -> None:
        """Punctuation and case are Whisper's own, and no sign that the reader has left the prompt."""
        is_punctuation, ahead = self._vocabulary.is_punctuation, self._tokens[self._place : self._place + LOOK_AHEAD]
        passed = int(bool(ahead) and is_punctuation(ahead[0]))
        forms = self._vocabulary.cases(token)
        found = next((index for index, each in enumerate(ahead) if each in forms), None)
        if is_punctuation(token):
            self._place += passed
        elif found is not None and self._misses >= (found - passed) / 4:
            self._place += found + 1
            self._misses = 0
        else:
            self._misses += 1

    def guess(self) -> Tokens:
        rest = self._tokens[self._place : self._place + SURE_GUESS]
        if not self._misses:
            return rest
        later_words = (index for index, token in enumerate(rest) if index and self._vocabulary.starts_word(token))
        return rest[next(later_words, len(rest)) :][: UNSURE_GUESS if self._misses < 3 else 0]


def decode(whisper: Whisper, hearing: Hearing, draft: Draft) -> Tokens:
    barred = _barred(whisper)
    longest = min(LONGEST_TEXT - 8, round((len(hearing.states) * FRAME_S + 1) * MOST_TOKENS_PER_S))
    text: Tokens = ()
    while True:
        following = hearing.following(text)
        if following is None:
            hearing.try_texts([(text + draft.guess())[:longest]])
            continue
        token = _choose(whisper, following, barred + _loops(text))
        if token == whisper.vocabulary.end or len(text) == longest:
            return text
        text += (token,)
        draft.follow(token)


def _barred(whisper: Whisper) -> list[int]:
    return [token for token in whisper.spec.suppressed if token != whisper.spec.pause_token]


def _choose(whisper: Whisper, following: Samples, barred: list[int]) -> int:
    allowed = following.copy()
    allowed[whisper.vocabulary.end + 1 :] = -np.inf
    if (pause := whisper.spec.pause_token) is not None:
        allowed[pause] = following[pause]
    allowed[barred] = -np.inf
    return int(allowed.argmax())


def _loops(text: Tokens) -> list[int]:
    """Tokens that would start one more round of a loop. Whisper's own cure samples at random; this one does not."""
    sizes = range(1, min(LONGEST_LOOP, len(text) // MOST_REPEATS) + 1)
    return [text[-size] for size in sizes if text[-size * MOST_REPEATS :] == text[-size:] * MOST_REPEATS]
