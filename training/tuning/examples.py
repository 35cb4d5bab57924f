"""What Whisper is tuned on: one window of sound, cut into its words so that they can be rearranged."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from tokenizers import Tokenizer

from inference.audio.recording import RATE_HZ, Samples
from inference.recogniser.spec import FRAME_S, LONGEST_TEXT, WINDOW_FRAMES
from inference.recogniser.vocabulary import Vocabulary
from inference.recogniser.whisper import MARGIN_FRAMES, Tokens
from inference.result import Language, Span

PAUSE = "<SIL>"
# Transcription never uses this token. One added to the vocabulary would be taken for a timestamp by other programs.
PAUSE_STAND_IN = "<|startoflm|>"
SENTENCE_ENDS = (".", "?", "!")
FRAME_SAMPLES = round(FRAME_S * RATE_HZ)


@dataclass(frozen=True, eq=False)
class Piece:
    text: str
    sound: Samples
    silence: Samples  # up to the next word
    pause: bool  # whether <SIL> follows


@dataclass(frozen=True, eq=False)
class Example:
    speaker: str
    language: Language
    lead: Samples  # before the first word
    pieces: tuple[Piece, ...]

    @property
    def samples(self) -> Samples:
        return np.concatenate([self.lead, *(part for piece in self.pieces for part in (piece.sound, piece.silence))])

    @property
    def frames(self) -> int:
        return -(-len(self.samples) // FRAME_SAMPLES)

    @property
    def window_frames(self) -> int:
        return min(self.frames + MARGIN_FRAMES, WINDOW_FRAMES)

    @property
    def spans(self) -> list[Span]:
        starts = accumulate((len(piece.sound) + len(piece.silence) for piece in self.pieces), initial=len(self.lead))
        return [
            Span(start / RATE_HZ, (start + len(piece.sound)) / RATE_HZ)
            for start, piece in zip(starts, self.pieces, strict=False)
        ]

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


class Speller:
    """Turns examples into the tokens that the tuned model should write."""

    def __init__(self, definition: str) -> None:
        self.vocabulary = Vocabulary(definition)
        tokens: dict[str, int] = Tokenizer.from_str(definition).get_vocab()
        self.pause, self.comma = tokens[PAUSE_STAND_IN], tokens[","]

    def words(self, example: Example) -> list[Tokens]:
        """Each word with its pause. As in the paper, a pause ends every sentence."""
        texts = as_written([piece.text for piece in example.pieces])
        paused = [*(piece.pause for piece in example.pieces[:-1]), True]
        return [self.vocabulary.encode(text) + (self.pause,) * pause for text, pause in zip(texts, paused, strict=True)]

    def tokens(self, example: Example) -> Tokens:
        return (*(token for word in self.words(example) for token in word), self.vocabulary.end)

    def fits(self, example: Example) -> bool:
        length = len(self.vocabulary.opening(example.language)) + len(self.tokens(example))
        return example.frames <= WINDOW_FRAMES and length <= LONGEST_TEXT


def as_written(words: list[str]) -> list[str]:
    """In Whisper's own style, so that no training is spent on unlearning it."""
    written = [words[0][:1].upper() + words[0][1:], *words[1:]]
    return written if written[-1].endswith(SENTENCE_ENDS) else [*written[:-1], written[-1].rstrip(",;:") + "."]
