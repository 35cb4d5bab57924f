"""Two ways to compare what was said with what was expected: edits, and time warping."""

from collections.abc import Sequence

import jiwer
import numpy as np

from inference.features.measured import Missing, Value

LONGEST_WARP = 1500  # the cost of warping grows with the square of the length


def edit_measures(expected: Sequence[object], said: Sequence[object], prefix: str = "") -> dict[str, Value]:
    edits = jiwer.process_words(" ".join(map(str, expected)), " ".join(map(str, said)))
    measures = {
        "insertion_count": edits.insertions,
        "deletion_count": edits.deletions,
        "substitution_count": edits.substitutions,
        "hit_count": edits.hits,
        "wer": edits.wer,
        "mer": edits.mer,
        "wil": edits.wil,
        "wip": edits.wip,
    }
    return {prefix + name: value for name, value in measures.items()}


def warp_distance(expected: Sequence[float], said: Sequence[float]) -> Value:
    """Absolute differences summed along the best path, a diagonal step counting twice (symmetric2)."""
    if max(len(expected), len(said)) > LONGEST_WARP:
        return Missing.TOO_MANY_WORDS
    rows = np.abs(np.subtract.outer(said, expected), dtype=float)
    best = np.cumsum(rows[0])
    for costs in rows[1:]:
        entering = best + costs
        entering[1:] = np.minimum(entering[1:], best[:-1] + 2 * costs[1:])
        sums = np.cumsum(costs)  # a running minimum finds the best column at which to enter the row
        best = np.minimum.accumulate(entering - sums) + sums
    return float(best[-1])
