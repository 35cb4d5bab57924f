"""How long healthy readers take over a word, and where they pause."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

import resources
from inference.alignment.align import Alignment
from inference.alignment.sounds import VOWELS
from inference.errors import GaeulError
from inference.features import phrases
from inference.features.segments import units_by_word
from inference.protocol import Prompt
from inference.result import Language

SHORTEST_WORD_S = 0.05
SOUND = "sound:"


class PromptNorms(msgspec.Struct, frozen=True):
    """What the healthy readers of one prompt did. ``word_s`` is None for a word that too few read correctly."""

    readers: int
    word_s: tuple[float | None, ...]
    pauses_after: tuple[int, ...]


class Norms(msgspec.Struct, frozen=True):
    language: Language
    seconds: dict[str, float]  # what each of ``duration_terms`` adds to a word
    expected_pause_s: float  # three quarters of healthy pauses at expected places are shorter
    speakers: int = 0
    source: str = ""
    prompts: dict[str, PromptNorms] = {}  # by ``prompt_key``

    def expected_pauses(self, prompt: Prompt) -> frozenset[int]:
        known = self.prompts.get(prompt_key(prompt.text))
        return frozenset(known.pauses_after) if known else phrases.expected_pauses(prompt)

    def word_durations_s(self, alignment: Alignment) -> dict[int, float]:
        """The healthy duration of each word of the prompt, by its index."""
        known = self.prompts.get(prompt_key(alignment.prompt.text))
        durations = {}
        for index, terms in duration_terms(alignment).items():
            modelled = sum(self.seconds.get(term, 0.0) * count for term, count in terms.items())
            durations[index] = (known and known.word_s[index]) or max(modelled, SHORTEST_WORD_S)
        return durations


def prompt_key(text: str) -> str:
    return " ".join(text.lower().split())


def duration_terms(alignment: Alignment) -> dict[int, Counter[str]]:
    """What the duration of each word of the prompt depends on: its sounds and its place."""
    prompt, words = alignment.prompt, units_by_word(alignment)
    texts, clause_ends = [*prompt.text.split(), ""], phrases.expected_pauses(prompt)
    last = max(words, default=0)
    terms = {}
    for index, units in words.items():
        sounds = [sound for unit in units for sound in unit.sounds]
        terms[index] = _sound_terms(sounds)
        if len(words) == 1:
            terms[index].update(alone=1, alone_sound=len(sounds))
        elif index == last or index in clause_ends:
            terms[index].update(clause_end=1)
        elif phrases.belong_together(texts[index], texts[index + 1], prompt.language):
            terms[index].update(leaning=1)
    return terms


def _sound_terms(sounds: Sequence[str]) -> Counter[str]:
    kinds = ("vowel" if sound in VOWELS else "consonant" for sound in sounds)
    return Counter(["word", *kinds, *(SOUND + sound for sound in sounds)])


@cache
def default_norms(language: Language) -> Norms:
    return load_norms(resources.ROOT / "norms" / f"{language}.json")


def load_norms(path: Path) -> Norms:
    try:
        norms = msgspec.json.decode(path.read_bytes(), type=Norms)
    except (OSError, msgspec.DecodeError) as error:
        raise GaeulError("norms_invalid", path=str(path), cause=str(error)) from None
    if wrong := [text for text, known in norms.prompts.items() if len(known.word_s) != len(text.split())]:
        raise GaeulError("norms_invalid", path=str(path), cause=f"word_s: {wrong[0]}")
    return norms


def save_norms(norms: Norms, path: Path) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(norms, order="sorted"), indent=1) + b"\n")
