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
    costs = np.abs(np.subtract.outer(said, expected), dtype=float)
    if 1 in costs.shape or list(expected) == list(said):  # the path is plain, and dtw takes most of a second to load
        return float(costs.sum() if 1 in costs.shape else 0)
    from dtw import dtw

    return float(dtw(costs, distance_only=True).distance)
