"""Korean syllables as sounds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from inference.alignment import hangul
from inference.alignment.korean_numbers import NUMBER, latin_readings, number_readings
from inference.alignment.steps import Step, substitution_cost
from inference.alignment.tokens import Token, Written, scan
from inference.result import SoundChange

PATTERN = re.compile(rf"(?P<number>{NUMBER})|(?P<latin>°c?|[%&+]|(?<=[0-9])~|k?m2|[a-z]+)|[^\W_]")
VOWELS = frozenset(hangul.VOWELS)


@dataclass(frozen=True)
class _Joint:
    """Where two syllables meet: the consonants as written, as usually said, and every way to say them."""

    written: hangul.Meeting
    usual: hangul.Meeting
    ways: frozenset[hangul.Meeting]


@dataclass(frozen=True)
class _Syllable:
    before: _Joint
    written_vowel: str
    vowels: tuple[str, ...]
    after: _Joint


def read(text: str) -> list[Written]:
    return scan(text, PATTERN, _readings)


def sounds(tokens: Sequence[Token]) -> list[tuple[str, ...]]:
    """The jamo of each syllable as it is said in its place."""
    syllables = _syllables(tokens, lenient=False)
    return [tuple(filter(None, (each.before.usual[1], each.vowels[0], each.after.usual[0]))) for each in syllables]


class Comparison:
    """The syllables of a prompt against those of a transcript.

    Optional sound changes apply to the prompt alone: 갈 데 may be said 갈 떼, but 갈 때 may not be said 갈 대.
    """

    def __init__(self, expected: Sequence[Token], heard: Sequence[Token]) -> None:
        self._expected = _syllables(expected, lenient=True)
        self._heard = _syllables(heard, lenient=False)

    def pairings(self, i: int, j: int) -> list[tuple[int, int, float]]:
        onset, vowel, coda = _differing(self._expected[i], self._heard[j])
        return [(1, 1, substitution_cost((onset + 1.5 * vowel + coda) / 3.5) if onset or vowel or coda else 0.0)]

    def changes(self, step: Step) -> tuple[SoundChange, ...]:
        expected, heard = self._expected[step.expected.start], self._heard[step.heard.start]
        every = (
            _consonant_change(expected.before, heard.before, 1),
            SoundChange(expected.written_vowel, heard.written_vowel),
            _consonant_change(expected.after, heard.after, 0),
        )
        return tuple(change for change, differs in zip(every, _differing(expected, heard), strict=True) if differs)


def _differing(expected: _Syllable, heard: _Syllable) -> tuple[bool, bool, bool]:
    return (
        _blame(expected.before, heard.before)[1],
        not any(vowel in heard.vowels for vowel in expected.vowels),
        _blame(expected.after, heard.after)[0],
    )


def _blame(expected: _Joint, heard: _Joint) -> tuple[bool, bool]:
    """Whether the coda and whether the onset is wrong. One changed sound is laid on one syllable."""
    if not expected.ways.isdisjoint(heard.ways):
        return False, False
    coda, onset = expected.written[0] != heard.written[0], expected.written[1] != heard.written[1]
    if coda and onset:
        if expected.usual[0] == heard.usual[0]:
            return False, True
        if expected.usual[1] == heard.usual[1]:
            return True, False
    return coda, onset


def _consonant_change(expected: _Joint, heard: _Joint, side: int) -> SoundChange:
    """As written, which is what the reader sees, unless only the pronunciation has the consonant there."""
    wanted, said = expected.written[side], heard.written[side]
    if not wanted and expected.usual[side] not in (said, heard.usual[side]):
        wanted = expected.usual[side]
    return SoundChange(wanted, said)


def _syllables(tokens: Sequence[Token], lenient: bool) -> list[_Syllable]:
    edge = hangul.Jamo("", "", "")
    jamo = [edge, *(hangul.split(token.text) for token in tokens), edge]
    apart = [True, *(one.place[1] < other.place[0] for one, other in pairwise(tokens)), True]
    meetings = zip(jamo, jamo[1:], apart, strict=False)
    joints = [_joint(left.coda, right.onset, right.vowel, gap, lenient) for left, right, gap in meetings]
    return [
        _Syllable(
            joints[i],
            each.vowel,
            hangul.vowel_sounds(joints[i].usual[1] if each.vowel == "ㅕ" else each.onset, each.vowel, apart[i]),
            joints[i + 1],
        )
        for i, each in enumerate(jamo[1:-1])
    ]


@cache
def _joint(coda: str, onset: str, vowel: str, apart: bool, lenient: bool) -> _Joint:
    standard = hangul.meetings(coda, onset, vowel, apart)
    ways = hangul.accepted_meetings(coda, onset, vowel, apart) if lenient else frozenset(standard)
    return _Joint((coda, onset), standard[0], ways)


def _readings(found: re.Match[str]) -> Sequence[str]:
    if found["number"]:
        return number_readings(found[0], found.string[found.end() : found.end() + 4])
    if found["latin"]:
        return latin_readings(found[0], found.string[max(found.start() - 2, 0) : found.start()].rstrip()[-1:].isdigit())
    return [found[0]]
