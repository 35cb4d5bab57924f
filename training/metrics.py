"""Accuracy and balanced accuracy, as the papers report them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Confusion:
    """``counts[true][predicted]``. Every figure is a share between 0 and 1."""

    counts: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, true: ArrayLike, predicted: ArrayLike, classes: int) -> "Confusion":
        counts = np.zeros((classes, classes), dtype=int)
        np.add.at(counts, (np.asarray(true, dtype=int), np.asarray(predicted, dtype=int)), 1)
        return cls(tuple(map(tuple, counts.tolist())))

    @property
    def total(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def accuracy(self) -> float:
        return sum(row[level] for level, row in enumerate(self.counts)) / self.total

    @property
    def recalls(self) -> tuple[float | None, ...]:
        """None for a class that was never tested."""
        return tuple(row[level] / sum(row) if any(row) else None for level, row in enumerate(self.counts))

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the recalls, which gives the figures of Choi et al., although their Equation 1 does not."""
        return float(np.mean([recall for recall in self.recalls if recall is not None]))
