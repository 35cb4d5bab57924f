"""The cheapest way to pair the units of a prompt with those of a transcript."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

Pairings = Callable[[int, int], list[tuple[int, int, float]]]

WIDEST_GAP = 48  # units compared each with each; a longer stretch with nothing in common is cut up, to stay linear


@dataclass(frozen=True)
class Step:
    """Units of the prompt paired with units of the transcript. One side is empty for a deletion or an insertion."""

    expected: range
    heard: range
    hit: bool


def substitution_cost(distance: float) -> float:
    """About one edit, and less the more alike the two sound (``distance`` 0 to 1), so that like is paired with like."""
    return 0.7 + 0.6 * distance


def find_steps(expected: Sequence[str], heard: Sequence[str], pairings: Pairings) -> list[Step]:
    """Stretches spelled alike are hits at once. Only what lies between them is compared by sound."""
    steps: list[Step] = []
    i = j = 0
    for next_i, next_j in _anchors(expected, heard):
        if (next_i, next_j) != (i, j):
            steps += _gap(range(i, next_i), range(j, next_j), pairings)
        steps.append(Step(range(next_i, next_i + 1), range(next_j, next_j + 1), hit=True))
        i, j = next_i + 1, next_j + 1
    return steps + _gap(range(i, len(expected)), range(j, len(heard)), pairings)


def _anchors(expected: Sequence[str], heard: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The ends of a stretch are left out: a sound change or a joined word may reach into them."""
    for block in Levenshtein.opcodes(expected, heard, score_hint=WIDEST_GAP).as_matching_blocks():
        yield from ((block.a + offset, block.b + offset) for offset in range(1, block.size - 1))


def _gap(expected: range, heard: range, pairings: Pairings) -> list[Step]:
    parts = max(math.ceil(min(len(expected), len(heard)) / WIDEST_GAP), 1)

    def part(units: range, index: int) -> range:
        return units[len(units) * index // parts : len(units) * (index + 1) // parts]

    return [step for index in range(parts) for step in _cheapest(part(expected, index), part(heard, index), pairings)]


def _cheapest(expected: range, heard: range, pairings: Pairings) -> list[Step]:
    """Of equally cheap ways, the one that pairs earliest, so that the second of two like words is the repetition."""
    best = {(expected.stop, heard.stop): (0.0, 0, 0, False)}
    for i in range(expected.stop, expected.start - 1, -1):
        for j in range(heard.stop, heard.start - 1, -1):
            moves = pairings(i, j) if i < expected.stop and j < heard.stop else []
            for n, m, cost in (*moves, (1, 0, 1.0), (0, 1, 1.0)):
                rest = best.get((i + n, j + m))
                if rest and ((i, j) not in best or cost + rest[0] < best[i, j][0] - 1e-9):
                    best[i, j] = (cost + rest[0], n, m, cost == 0)
    steps = []
    i, j = expected.start, heard.start
    while (i, j) != (expected.stop, heard.stop):
        _, n, m, hit = best[i, j]
        steps.append(Step(range(i, i + n), range(j, j + m), hit))
        i, j = i + n, j + m
    return steps
