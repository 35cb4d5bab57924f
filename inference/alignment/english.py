"""English words as sounds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

from rapidfuzz.distance import Levenshtein

from inference.alignment.english_numbers import NUMBER, number_readings
from inference.alignment.lexicon import Phonemes, pronunciations
from inference.alignment.steps import Step, substitution_cost
from inference.alignment.tokens import Token, Written, scan
from inference.result import SoundChange

# CMUdict's phonemes in ordinary letters, as in a dictionary's respelling.
VOWEL_LETTERS = {
    "AA": "ah", "AE": "a", "AH": "uh", "AO": "aw", "AW": "ow", "AY": "eye", "EH": "e", "ER": "er", "EY": "ay",
    "IH": "i", "IY": "ee", "OW": "oh", "OY": "oy", "UH": "uu", "UW": "oo",
}  # fmt: skip
LETTERS = VOWEL_LETTERS | {"HH": "h", "JH": "j"}
PHONEMES = (*LETTERS, *"BDFGKLMNPRSTVWYZ", "CH", "DH", "NG", "SH", "TH", "ZH")
VOWELS = frozenset(VOWEL_LETTERS.values())
SYMBOLS = {"%": ("percent",), "&": ("and",), "+": ("plus",), "@": ("at",), "°": ("degrees",)}
ABBREVIATIONS = {
    "km": "kilometer", "kg": "kilogram", "cm": "centimeter", "ml": "milliliter", "mg": "milligram", "lb": "pound",
    "lbs": "pound", "oz": "ounce",
}  # fmt: skip
PATTERN = re.compile(rf"(?P<number>{NUMBER})|[%&+@°]|[^\W0-9_]+(?:'[^\W0-9_]+)*")
LONGEST_JOIN = 4  # words that may be written as one
MOST_PRONUNCIATIONS = 32


def read(text: str) -> list[Written]:
    return scan(text, PATTERN, _readings)


@lru_cache(maxsize=8192)
def word_sounds(word: str) -> tuple[str, ...]:
    return respell(next(iter(pronunciations(word)), ()))


def respell(phonemes: Phonemes) -> tuple[str, ...]:
    return tuple(LETTERS.get(each.rstrip("012"), each.lower()) for each in phonemes)


def sounds(tokens: Sequence[Token]) -> list[tuple[str, ...]]:
    return [word_sounds(token.text) for token in tokens]


@lru_cache(maxsize=8192)
def merged(phonemes: Phonemes) -> Phonemes:
    """Without the differences that accents and dictionaries make: stress, reduced vowels, cot/caught."""
    syllables = sum(each[-1].isdigit() for each in phonemes)
    kept = []
    for each, following in zip(phonemes, (*phonemes[1:], ""), strict=True):
        if each == "IH0" and syllables > 1:
            kept.append("AH")
        elif each.startswith("AO") and following != "R":
            kept.append("AA")
        else:
            kept.append(each.rstrip("012"))
    return tuple(kept)


def full_forms(word: str) -> tuple[Phonemes, ...]:
    """A word said alone has no weak form: "for" is then not "fur"."""
    every = pronunciations(word)
    return tuple(each for each in every if any(phoneme[-1] in "12" for phoneme in each)) or every


class Comparison:
    """The words of a prompt against those of a transcript."""

    def __init__(self, expected: Sequence[Token], heard: Sequence[Token]) -> None:
        self._expected = tuple(token.text for token in expected)
        self._heard = tuple(token.text for token in heard)
        self._alone = len(expected) == 1

    def pairings(self, i: int, j: int) -> list[tuple[int, int, float]]:
        """How many words from ``i`` and from ``j`` can be paired, and at what cost. A cost of 0 is a hit."""
        expected, heard = self._expected[i : i + LONGEST_JOIN], self._heard[j : j + LONGEST_JOIN]
        if self._same(expected[:1], heard[:1]):
            return [(1, 1, 0.0)]
        distance = self._distance(expected[:1], heard[:1])
        found = [(1, 1, substitution_cost(distance))]
        if self._may_join(expected[0], heard[0]):
            sizes = product(range(1, len(expected) + 1), range(1, len(heard) + 1))
            found += [(n, m, 0.0) for n, m in sizes if min(n, m) <= 2 and self._same(expected[:n], heard[:m])][:1]
        if len(heard) > 1 and distance < 1:  # one word heard as two, and not quite right
            joined = self._distance(expected[:1], heard[:2])
            if joined <= 1 / 3 and joined < min(distance, self._distance(expected[:1], heard[1:2])):
                found.append((1, 2, substitution_cost(joined or 1 / 3)))
        return found

    def changes(self, step: Step) -> tuple[SoundChange, ...]:
        """The phonemes that differ, between the two pronunciations that are closest."""
        expected = forms(self._expected[step.expected.start : step.expected.stop], self._alone)
        heard = forms(self._heard[step.heard.start : step.heard.stop], self._alone)
        one, other = min(product(expected, heard), key=lambda pair: Levenshtein.distance(*pair))
        wanted, said = expected[one], heard[other]
        return tuple(
            SoundChange(
                "" if edit.tag == "insert" else wanted[edit.src_pos],
                "" if edit.tag == "delete" else said[edit.dest_pos],
            )
            for edit in Levenshtein.editops(one, other)
        )

    def _same(self, expected: tuple[str, ...], heard: tuple[str, ...]) -> bool:
        if "".join(expected) == "".join(heard):
            return True
        return any(forms(expected, self._alone).keys() & forms(heard, self._alone).keys())

    def _may_join(self, expected: str, heard: str) -> bool:
        """Runs of words can be the same only if one's first word begins the other's, in letters or in sound."""
        if expected[0] != heard[0] and word_sounds(expected)[:1] != word_sounds(heard)[:1]:
            return False
        pairs = (expected, heard), *product(forms((expected,), self._alone), forms((heard,), self._alone))
        return any(one[: len(other)] == other[: len(one)] for one, other in pairs)

    def _distance(self, expected: tuple[str, ...], heard: tuple[str, ...]) -> float:
        one, other = next(iter(forms(expected, self._alone))), next(iter(forms(heard, self._alone)))
        return Levenshtein.normalized_distance(one, other)


@lru_cache(maxsize=8192)
def forms(words: tuple[str, ...], alone: bool) -> dict[Phonemes, tuple[str, ...]]:
    """Each way to say the words in a row: as it is compared, and as it is shown."""
    each_word = [(full_forms(word) if alone else pronunciations(word)) or ((),) for word in words]
    found: dict[Phonemes, tuple[str, ...]] = {}
    for choice in islice(product(*each_word), MOST_PRONUNCIATIONS):
        plain = [word[1:] if word[:2] == ("HH", "W") else word for word in choice if word]  # which/witch
        found.setdefault(sum(map(merged, plain), ()), respell(sum(plain, ())))
    return found


def _readings(found: re.Match[str]) -> Sequence[Sequence[str]]:
    written = found[0]
    if found["number"]:
        return number_readings(written)
    if written in ABBREVIATIONS:
        units = (ABBREVIATIONS[written], ABBREVIATIONS[written].replace("ter", "tre"))
        return [[written], *([unit + plural] for unit in units for plural in ("", "s"))]
    return [SYMBOLS.get(written, (written,))]
