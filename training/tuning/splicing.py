"""Plant a wrong, skipped or repeated word, or a pause, in the sound, with the label to match.

A model that sees only whole prompts learns to write the prompt. These examples reward it for writing what it hears.
"""

import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from random import Random

import numpy as np

from inference.audio.frames import HOP
from inference.audio.recording import RATE_HZ, Samples
from inference.audio.speech import SHORTEST_PAUSE_FRAMES
from inference.spelling import letters
from training.tuning.examples import Example, Piece

SHORTEST_WORD_S = 0.2  # the edges of a shorter word are too uncertain to cut at
LONGEST_REPEAT_GAP_S = 0.45
PAUSE_S = (0.3, 0.5)  # the encoder hears no longer silence
FADE_SAMPLES = 80


class Fault(StrEnum):
    WRONG = "wrong"
    SKIPPED = "skipped"
    REPEATED = "repeated"
    PAUSED = "paused"


class Splicer:
    """A wrong word is one that the same speaker said elsewhere."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._spoken: dict[tuple[str, str], list[Piece]] = defaultdict(list)
        for example in examples:
            self._spoken[example.speaker, example.language] += filter(_can_be_cut, example.pieces)

    def any_fault(self, example: Example, random: Random) -> Example:
        """The example itself if no fault can be planted in it."""
        fault = random.choice(list(Fault))
        places = places_for(example, fault)
        return (places and self.plant(example, fault, random.choice(places), random)) or example

    def plant(self, example: Example, fault: Fault, at: int, random: Random) -> Example | None:
        """None if the speaker said no other word."""
        pieces, piece = list(example.pieces), example.pieces[at]
        if fault is Fault.SKIPPED:
            del pieces[at]
            if at and len(piece.silence) > len(pieces[at - 1].silence):
                pieces[at - 1] = replace(pieces[at - 1], silence=piece.silence, pause=piece.pause)
        elif fault is Fault.PAUSED:
            pieces[at] = replace(piece, silence=_room(example, round(random.uniform(*PAUSE_S) * RATE_HZ)), pause=True)
        elif fault is Fault.REPEATED:
            gap = _room(example, round(random.uniform(0, LONGEST_REPEAT_GAP_S) * RATE_HZ))
            pieces.insert(at, Piece(_bare(piece.text), piece.sound, gap, len(gap) >= SHORTEST_PAUSE_FRAMES * HOP))
        else:
            spoken = self._spoken[example.speaker, example.language]
            others = [other for other in spoken if letters(other.text) != letters(piece.text)]
            if not others:
                return None
            other = random.choice(others)
            gain = float(piece.sound.std()) / max(float(other.sound.std()), 1e-6)
            pieces[at] = replace(piece, text=_bare(other.text), sound=other.sound * gain)
        for near in range(max(at - 1, 0), min(at + 2, len(pieces))):
            pieces[near] = replace(pieces[near], sound=_faded(pieces[near].sound))
        return replace(example, pieces=tuple(pieces))


def places_for(example: Example, fault: Fault) -> list[int]:
    if len(example.pieces) == 1 and fault is not Fault.REPEATED:
        return []
    if fault is Fault.PAUSED:
        return [at for at, piece in enumerate(example.pieces[:-1]) if _can_be_cut(piece) and not piece.pause]
    return [at for at, piece in enumerate(example.pieces) if _can_be_cut(piece)]


def _can_be_cut(piece: Piece) -> bool:
    return len(piece.sound) >= SHORTEST_WORD_S * RATE_HZ


def _bare(word: str) -> str:
    return word.strip(string.punctuation)


def _room(example: Example, length: int) -> Samples:
    """The take's own silence."""
    return np.resize(np.concatenate([example.lead, example.lead[::-1]]), length)


def _faded(sound: Samples) -> Samples:
    """A click at the joint would give the splice away."""
    rising = np.minimum(np.arange(len(sound), dtype=np.float32) / FADE_SAMPLES, 1)
    return np.asarray(sound * rising * rising[::-1], dtype=np.float32)
