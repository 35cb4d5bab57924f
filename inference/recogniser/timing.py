"""Word times: the alignment heads say where each word begins, and the signal says where the speech stops."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inference.audio.frames import Mask
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.recogniser.windows import Indices
from inference.result import Span

MEDIAN_FRAMES = 7
SNAP_FRAMES = 22
EARLY_BOUNDARY_COUNTS = 0.6  # attention tends to move on to a word before the last one has ended
SHORTEST_WORD_FRAMES = 3


def token_starts(alignment: Samples) -> Indices:
    """The 20 ms frame at which each token starts, from attention shaped (head, token, frame)."""
    weights = alignment / np.maximum(alignment.sum(axis=2, keepdims=True), 1e-12)
    weights = (weights - weights.mean(axis=1, keepdims=True)) / np.maximum(weights.std(axis=1, keepdims=True), 1e-12)
    return _best_path(_running_median(weights).mean(axis=0))


def _running_median(values: Samples) -> Samples:
    """Along the last axis. Swapping whole shifted copies into order is far quicker than sorting each few values."""
    half = MEDIAN_FRAMES // 2
    padded = np.pad(values, ((0, 0), (0, 0), (half, half)), mode="reflect")
    rows = [padded[..., shift : shift + values.shape[2]] for shift in range(MEDIAN_FRAMES)]
    for last in range(MEDIAN_FRAMES - 1, half - 1, -1):
        for at in range(last):
            rows[at : at + 2] = np.minimum(*rows[at : at + 2]), np.maximum(*rows[at : at + 2])
    return rows[half]


def _best_path(reward: Samples) -> Indices:
    """Dynamic time warping, a token at a time: a running maximum finds the best frame to enter its row."""
    sums = np.cumsum(reward, axis=1, dtype=np.float64)
    best, columns = sums[0], np.arange(reward.shape[1])
    trail = []
    for row, summed in zip(reward[1:], sums[1:], strict=True):
        diagonal = np.concatenate([[-np.inf], best[:-1]])
        entering = np.maximum(best, diagonal) - (summed - row)
        running = np.maximum.accumulate(entering)
        trail.append((np.maximum.accumulate(np.where(entering == running, columns, 0)), diagonal >= best))
        best = running + summed
    starts, column = [], columns[-1]
    for entries, came_diagonally in reversed(trail):
        starts.append(entries[column])
        column = starts[-1] - came_diagonally[starts[-1]]
    return np.array([0, *reversed(starts)], dtype=np.intp)


def trim_to_speech(boundaries: Sequence[int], syllables: Sequence[int], frames: Indices, speaking: Mask) -> list[Span]:
    """The spans of the words that ``boundaries`` (10 ms frames of the window) divide the window's speech into.

    Time is counted in frames of speech alone, so each pause is a point. The nearest boundary moves to it if one is
    near, or if the word has one syllable, since there is a vowel on each side. Otherwise the pause is within a word.
    """
    spoken = frames[speaking[frames]]
    places = np.concatenate([[0], np.cumsum(speaking[frames])])[list(boundaries)].tolist()
    pairs = []
    for gap in (np.flatnonzero(np.diff(spoken) > 1) + 1).tolist():
        word = bisect_left(places, gap)
        for at in range(max(word - 2, 0), min(word + 2, len(places))):
            distance = max(places[at] - gap, (gap - places[at]) * EARLY_BOUNDARY_COUNTS)
            if distance <= SNAP_FRAMES or (syllables[word] < 2 and at in (word - 1, word)):
                pairs.append((distance, at, gap))
    snapped: dict[int, int] = {}
    for _, at, gap in sorted(pairs):
        if at not in snapped and all((at - other) * (gap - taken) > 0 for other, taken in snapped.items()):
            snapped[at] = gap
    edges = _spread([0, *(snapped.get(at, place) for at, place in enumerate(places)), len(spoken)], snapped)
    last = len(spoken) - 1
    return [
        Span(
            int(spoken[min(start, last)]) / FRAMES_PER_S,
            (int(spoken[max(end - 1, min(start, last))]) + 1) / FRAMES_PER_S,
        )
        for start, end in pairwise(edges)
    ]


def _spread(edges: list[int], snapped: dict[int, int]) -> list[int]:
    """Give every word some time. Edges that sit on a pause move only if there is no other room."""
    least = min(SHORTEST_WORD_FRAMES, edges[-1] // (len(edges) - 1))
    inner = range(1, len(edges) - 1)
    for fixed in (snapped, {}):
        for at in inner:
            edges[at] = edges[at] if at - 1 in fixed else max(edges[at], edges[at - 1] + least)
        for at in reversed(inner):
            edges[at] = edges[at] if at - 1 in fixed else min(edges[at], edges[at + 1] - least)
    return edges
