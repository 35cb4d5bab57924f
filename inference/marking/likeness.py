"""How much each stretch of speech resembles the one just before it."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from inference.audio.recording import Samples
from inference.recogniser.mel import log_mel

LENGTHS = np.unique(np.geomspace(6, 100, 24).round().astype(np.intp))  # of the first saying, in 20 ms frames
STRETCHES = (0.78, 0.88, 1.0, 1.14, 1.3)  # the second saying's length over the first's
POINTS = (np.arange(12) + 0.5) / 12
STEADINESS = 0.75
MEL_BANDS = 80
CEPSTRA = 14
MEL_RANGE = 1.25  # 50 dB


def cepstra(samples: Samples) -> Samples:
    """(20 ms frame, coefficient), with their slopes. They hold the sounds but not the pitch."""
    mel = log_mel(samples, MEL_BANDS)
    values = np.maximum(mel, mel.max() - MEL_RANGE).T @ _cosines().T
    paired = values[: len(values) // 2 * 2].reshape(-1, 2, CEPSTRA).mean(axis=1)
    return np.concatenate([paired, np.gradient(paired, axis=0)], axis=1, dtype=np.float32)


def likeness(vectors: Samples) -> NDArray[np.float64]:
    """(one of ``LENGTHS``, frame): how well what follows the frame matches what precedes it, in the same order.

    What matches in any order is taken off, or a drawn-out vowel would be its own repetition.
    """
    scaled = (vectors - vectors.mean(axis=0)) / (vectors.std(axis=0) + 1e-6)
    unit = scaled / np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-9)
    alike = unit @ unit.T
    padded = np.pad(alike, ((0, 0), (1, 1)), mode="edge")
    loosely = np.maximum(np.maximum(padded[:, :-2], padded[:, 2:]), alike)
    sums = np.pad(alike.cumsum(axis=0, dtype=np.float64).cumsum(axis=1), ((1, 0), (1, 0)))
    scores = np.zeros((len(LENGTHS), len(unit) + 1))
    for row, first in zip(scores, LENGTHS.tolist(), strict=True):
        for second in {round(first * stretch) for stretch in STRETCHES if first * (1 + stretch) <= len(unit)}:
            seams = len(unit) - first - second + 1
            early, late = (POINTS * first).astype(np.intp), (POINTS * second).astype(np.intp)
            in_order = _diagonals(loosely, seams)[early, first + late].mean(axis=0)
            corners = _diagonals(sums, seams)[[first, 0, first, 0], [first + second, first + second, first, first]]
            any_order = (corners[0] - corners[1] - corners[2] + corners[3]) / (first * second)
            own = row[first : first + seams]
            np.maximum(own, in_order - STEADINESS * any_order, out=own)
    return scores


def _diagonals(square: NDArray[np.floating], length: int) -> NDArray[np.floating]:
    """A view, (row, column, step), of the diagonal that starts at each place."""
    down, across = square.strides
    places = len(square) - length + 1
    return as_strided(square, (places, places, length), (down, across, down + across), writeable=False)


@cache
def _cosines() -> Samples:
    return np.cos(np.pi * np.outer(np.arange(CEPSTRA), np.arange(MEL_BANDS) + 0.5) / MEL_BANDS).astype(np.float32)
