"""Silences where the transcript has sounds. Whisper writes a word whole though a syllable of it was never said.

A stop consonant or a pause is silent too, but Whisper does not listen there, and the words around keep their length.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from inference.alignment.align import Unit, units_within
from inference.audio.frames import runs
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.marking.sound import sounding, weight
from inference.marking.spoken import Spoken
from inference.recogniser.timing import token_starts
from inference.result import Span, Unsure

SHORTEST_FRAMES = 11
SYLLABLE_FRAMES = 17  # a longer silence is no likelier to hide one
PAUSE_S = (0.3, 0.45)  # too long for one syllable, from a little to wholly
NEAR_FRAMES = 12
LEAST_FRAMES = 3
LEAST_SURPRISE = 0.02
# Of the units beside a gap, it is laid on the one that is shortest, with these for attention and surprise.
BLAME_ATTENTION, BLAME_SURPRISE = 2.0, 0.3


@dataclass(frozen=True)
class Gap(Span):
    """A silence, and the word or syllable that it may have swallowed."""

    unit: Unsure
    cues: dict[str, float]


@dataclass(frozen=True, eq=False)
class _Placed:
    """A word or syllable in the window's 10 ms frames."""

    unit: Unit
    start: int
    stop: int
    log_surprise: float
    attention: Samples  # (token, 20 ms frame)


def find_gaps(spoken: Spoken, units: Sequence[Unit]) -> Iterator[Gap]:
    """``units`` are the reading's spoken ones."""
    frames, span, sound = spoken.frames, spoken.excerpt.span, sounding(spoken)
    placed, sounded = _place(spoken, units), np.concatenate([[0], np.cumsum(sound)])
    first, last = np.searchsorted(frames / FRAMES_PER_S, [span.start_s, span.end_s]).tolist()

    def log_length(some: Sequence[_Placed]) -> float:
        """Their time of sound, for the sounds that they should have."""
        held = int(sounded[some[-1].stop] - sounded[some[0].start])
        return log((held + LEAST_FRAMES) / weight(each for one in some for each in one.unit.sounds))

    for start, stop in runs(~sound):
        near = [each for each in placed if each.start - NEAR_FRAMES < stop and start < each.stop + NEAR_FRAMES]
        if not near or stop - start < SHORTEST_FRAMES or stop < first - NEAR_FRAMES or start > last + NEAR_FRAMES:
            continue
        attention = {each: float(each.attention[:, start // 2 : stop // 2].sum(axis=1).max()) for each in near}
        blame = {
            each: BLAME_ATTENTION * attention[each] + BLAME_SURPRISE * each.log_surprise - log_length([each])
            for each in near
        }
        start_s, end_s = (int(frame) / FRAMES_PER_S for frame in (frames[start], frames[stop - 1] + 1))
        cues = {
            "log_frames": log(min(stop - start, SYLLABLE_FRAMES) / SYLLABLE_FRAMES),
            "attention": max(attention.values()),
            "log_surprise": max(each.log_surprise for each in near),
            "log_length": log_length(near) - log_length(placed),
            "like_a_pause": float(np.interp(end_s - start_s, PAUSE_S, (0, 1))),
            "at_an_end": float(start <= first or stop >= last),
        }
        unit = max(near, key=blame.__getitem__).unit
        yield Gap(start_s, end_s, Unsure(unit.text, unit.in_prompt), cues)


def _place(spoken: Spoken, units: Sequence[Unit]) -> list[_Placed]:
    heads = spoken.hearing.alignment(spoken.tokens)
    starts = np.minimum(2 * token_starts(heads), len(spoken.frames)).tolist()
    attention = (heads / np.maximum(heads.sum(axis=2, keepdims=True), 1e-12)).mean(axis=0)
    spelling: dict[int, list[int]] = {}
    for word in spoken.words:
        for at, letters in spoken.lettered(word):
            for index in units_within(units, letters):
                spelling.setdefault(index, []).append(at)
    placed = []
    for index, tokens in spelling.items():
        surprise = max(-sum(float(spoken.predictions[at][spoken.tokens[at]]) for at in tokens), 0.0)
        start, stop = starts[tokens[0]], starts[tokens[-1] + 1]
        placed.append(_Placed(units[index], start, stop, log(surprise + LEAST_SURPRISE), attention[tokens]))
    return placed
