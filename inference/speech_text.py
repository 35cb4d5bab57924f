"""The speech-text network of Anuprabha et al.: class probabilities for one word, and where it listened."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from string import ascii_lowercase

import msgspec
import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import RATE_HZ, Samples
from inference.audio.speech import find_speech
from inference.errors import GaeulError
from inference.protocol import Prompt
from inference.recogniser.mel import WINDOW, log_mel
from inference.result import Language, LetterAttention, Span, Status, Take
from inference.runtime import Network

GRAPH = "speech-text.onnx"
CARD = "speech-text.json"
ALPHABET = ascii_lowercase
BANDS = 80
MARGIN_S = 0.05
MOST_LETTERS = 64
MOST_COLUMNS = 250
NOT_A_WORD = "not_a_word"


@dataclass(frozen=True)
class Card:
    labels: tuple[str, ...]  # of the graph's probabilities, in order


def feature_name(label: str) -> str:
    return f"network_{label}"


def spell(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text).lower() if letter in ALPHABET)


def is_word(prompt: Prompt) -> bool:
    """Whether the network can read this prompt."""
    return prompt.language is Language.EN and " " not in prompt.text and 0 < len(spell(prompt.text)) <= MOST_LETTERS


def letter_codes(text: str) -> NDArray[np.int64]:
    return np.array([ALPHABET.index(letter) for letter in spell(text)], dtype=np.int64)


def spoken_span(samples: Samples) -> Span:
    """Without the silence at either end. All of a take in which no speech was found."""
    duration_s = len(samples) / RATE_HZ
    return _around(find_speech(samples).stretches or [Span(0, duration_s)], duration_s)


def spoken_mel(samples: Samples, span: Span) -> Samples:
    """(frame, band), at one loudness whatever the microphone's gain."""
    word = samples[round(span.start_s * RATE_HZ) : round(span.end_s * RATE_HZ)]
    word = np.pad(word, (0, max(WINDOW - len(word), 0)))
    return np.ascontiguousarray(log_mel(word / max(float(np.abs(word).max()), 1e-9), BANDS).T)


class SpeechText:
    """Runs on the CPU whatever the device: a word takes a few milliseconds."""

    def __init__(self, folder: Path) -> None:
        try:
            self._labels = msgspec.json.decode((folder / CARD).read_bytes(), type=Card).labels
        except (OSError, msgspec.DecodeError):
            raise GaeulError("bundle_damaged", path=str(folder), name=CARD) from None
        self._network = Network(folder / GRAPH)

    def add_to(self, take: Take, samples: Samples, prompt: Prompt, *, whole: bool) -> Take:
        """Unless the ``whole`` recording is this take, only the sound around the take's words is heard."""
        names = [feature_name(label) for label in self._labels]
        if take.status is not Status.SCORED:
            return take
        if not is_word(prompt):
            missing = {**take.missing, **dict.fromkeys(names, NOT_A_WORD)}
            return replace(take, features={**take.features, **dict.fromkeys(names)}, missing=missing)
        span = spoken_span(samples) if whole else _around(take.words, len(samples) / RATE_HZ)
        result = self._network({"mel": spoken_mel(samples, span), "letters": letter_codes(prompt.text)})
        return replace(
            take,
            features={**take.features, **dict(zip(names, result["probabilities"].tolist(), strict=True))},
            attention=LetterAttention(spell(prompt.text), span, _columns(result["attention"])),
        )


def _around(parts: Sequence[Span], duration_s: float) -> Span:
    return Span(max(parts[0].start_s - MARGIN_S, 0), min(parts[-1].end_s + MARGIN_S, duration_s))


def _columns(attention: Samples) -> tuple[tuple[float, ...], ...]:
    """Neighbouring frames of a very long word are summed, so that the result stays small."""
    frames = attention.shape[1]
    summed = np.add.reduceat(attention, range(0, frames, ceil(frames / MOST_COLUMNS)), axis=1)
    return tuple(map(tuple, summed.astype(float).round(4).tolist()))
