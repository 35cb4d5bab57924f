"""A text as it is pronounced: jamo in Korean, phonemes in ordinary letters in English."""

from collections.abc import Sequence

from inference.alignment import english, korean
from inference.alignment.tokens import Token, Written, choose_readings
from inference.result import Language

VOWELS = english.VOWELS | korean.VOWELS


def sounds_of(text: str, language: Language) -> tuple[str, ...]:
    """In the notation of ``SoundChange``."""
    return tuple(sound for unit in token_sounds(tokens_of(text, language), language) for sound in unit)


def syllable_count(text: str, language: Language) -> int:
    return sum(sound in VOWELS for sound in sounds_of(text, language))


def tokens_of(text: str, language: Language) -> list[Token]:
    """The words or syllables, with numbers read in the usual way."""
    return choose_readings(read(text, language))


def read(text: str, language: Language) -> list[Written]:
    return korean.read(text) if language == Language.KO else english.read(text)


def token_sounds(tokens: Sequence[Token], language: Language) -> list[tuple[str, ...]]:
    return korean.sounds(tokens) if language == Language.KO else english.sounds(tokens)
