"""Cut a text into the words or syllables that a reader says, remembering where each is written."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from inference.result import Characters

CONTEXT = 150  # letters on each side that decide between the readings of a number


@dataclass(frozen=True)
class Token:
    """A word or syllable, in plain lower-case letters or composed Hangul. Those of one number share its ``place``."""

    text: str
    place: Characters


@dataclass(frozen=True)
class Written:
    """Something written, and the ways to read it, the usual one first."""

    place: Characters
    readings: tuple[tuple[str, ...], ...]


def scan(
    text: str, pattern: re.Pattern[str], read: Callable[[re.Match[str]], Sequence[Sequence[str]]]
) -> list[Written]:
    """Find ``pattern`` in any Unicode form of it. Places are those of ``text`` as it was given."""
    plain, places = _plain(text)
    return [
        Written((places[found.start()][0], places[found.end() - 1][1]), tuple(dict.fromkeys(map(tuple, read(found)))))
        for found in pattern.finditer(plain)
    ]


def choose_readings(written: Sequence[Written], other: Sequence[Token] = ()) -> list[Token]:
    """Read each number or abbreviation in the way that comes closest to ``other``."""
    own = "".join(text for item in written for text in item.readings[0])
    theirs = "".join(token.text for token in other)
    tokens: list[Token] = []
    start = 0
    for item in written:
        reading = item.readings[0]
        end = start + sum(map(len, reading))
        if theirs and len(item.readings) > 1:
            centre = start * len(theirs) // max(len(own), 1)
            near = theirs[max(centre - CONTEXT, 0) : centre + CONTEXT]
            before = "".join(token.text for token in tokens[-CONTEXT:])[-CONTEXT:]
            after = own[end : end + CONTEXT]
            distances = [Levenshtein.distance(before + "".join(each) + after, near) for each in item.readings]
            reading = item.readings[distances.index(min(distances))]
        tokens += [Token(text, item.place) for text in reading]
        start = end
    return tokens


def _plain(text: str) -> tuple[str, list[Characters]]:
    """Lower case, composed, without accents or invisible characters; and the place of each character in ``text``."""
    letters: list[str] = []
    places: list[Characters] = []
    for found in re.finditer(r"(?s).[\u0300-\u036f\u1160-\u11ff]*", text):
        cluster = found[0]
        if not cluster.isascii() and not (len(cluster) == 1 and "가" <= cluster <= "힣"):
            parts = unicodedata.normalize("NFKD", re.sub("[’‘ʼ´]", "'", cluster))
            cluster = unicodedata.normalize(
                "NFC", "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf"))
            )
        for letter in cluster.lower():
            letters.append(letter)
            places.append(found.span())
    return "".join(letters), places
