"""Rated speakers, and the sets of takes that a visit would draw from them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from inference.grading.grader import Input, Material, Values, input_matrix
from inference.result import Status, Take
from training.corpora import Row

DRAWS = 100
TAKES_A_DRAW = {Material.WORDS: 30, Material.SENTENCES: 6}


@dataclass(frozen=True, eq=False)
class Speaker:
    """One speaker's takes of one material. ``outside`` speakers come from a corpus that has no patients."""

    name: str
    level: int
    material: Material
    attempts: tuple[Take, ...]
    outside: bool = False
    group: str = ""
    _columns: dict[tuple[str, float | None], Values] = field(default_factory=dict, init=False)

    @cached_property
    def takes(self) -> tuple[Take, ...]:
        return tuple(take for take in self.attempts if take.status is Status.SCORED)

    @cached_property
    def draws(self) -> NDArray[np.intp]:
        """(draw, take): seeded draws of a visit's worth of takes, or of all if there are no more."""
        random = np.random.default_rng(crc32(self.name.encode()))
        every = np.tile(np.arange(len(self.takes)), (DRAWS, 1))
        return random.permuted(every, axis=1)[:, : TAKES_A_DRAW[self.material]]

    def matrix(self, inputs: Sequence[Input]) -> Values:
        """(take, input), as a grader sees them."""
        for each in inputs:
            if (each.feature, each.log_offset) not in self._columns:
                unfilled = replace(each, healthy_middle=np.nan)
                self._columns[each.feature, each.log_offset] = input_matrix([unfilled], self.takes)[:, 0]
        columns = np.stack([self._columns[each.feature, each.log_offset] for each in inputs], axis=1)
        return np.where(np.isnan(columns), [each.seen(np.array(each.healthy_middle)) for each in inputs], columns)

    def changed(self, change: Callable[[Take], Take]) -> "Speaker":
        return replace(self, attempts=tuple(map(change, self.attempts)))


def gather(rows: Sequence[Row], takes: Sequence[Take]) -> list[Speaker]:
    outside = not any(row.level for row in rows)
    found: dict[tuple[str, int, Material, str], list[Take]] = defaultdict(list)
    for row, take in zip(rows, takes, strict=True):
        found[row.speaker, row.level, Material.of(take.prompt), _group(row)].append(take)
    return [
        Speaker(name, level, material, tuple(own), outside, group)
        for (name, level, material, group), own in sorted(found.items())
    ]


def _group(row: Row) -> str:
    """Where a corpus says so, the healthy readers whom a grader is likeliest to flag."""
    if row.columns.get("first_language", "english") != "english":
        return "non-native"
    if "age" in row.columns:
        return "native, 55 or older" if float(row.columns["age"]) >= 55 else "native, younger"
    return ""
