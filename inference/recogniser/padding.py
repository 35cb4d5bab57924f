"""A stand-in for the silence that fills Whisper's 30 s window.

Whisper leans on that silence: without it, single words repeat. Its keys and values hardly depend on what was said,
so they are computed once, after a short primer, and each 2 s stretch is clustered into a few keys. The encoder then
runs on the speech alone.
"""

from dataclasses import dataclass

import numpy as np

from inference.graphs.builder import Array

FRAMES_PER_STRETCH = 100
KEYS_PER_STRETCH = 8
ROUNDS = 4
IGNORED = -1e4


@dataclass(frozen=True)
class Summary:
    keys: Array  # (head, channel, key)
    values: Array  # (head, key, channel)
    log_counts: Array  # (head, 1, key): a key that stands for n frames gains log n


def summarise(keys: Array, values: Array, spoken_frames: int) -> Summary:
    """Cluster one attention's keys, by k-means from the farthest points. Stretches with the primer in them drop out."""
    heads, size, _ = keys.shape
    points = keys.transpose(0, 2, 1).reshape(-1, FRAMES_PER_STRETCH, size)
    centres = points.mean(axis=1, keepdims=True)
    for _ in range(KEYS_PER_STRETCH - 1):
        farthest = _distances(points, centres).min(axis=2).argmax(axis=1)
        centres = np.concatenate([centres, points[np.arange(len(points)), farthest][:, None]], axis=1)
    for _ in range(ROUNDS):
        members = _distances(points, centres).argmin(axis=2)[:, None] == np.arange(KEYS_PER_STRETCH)[:, None]
        counts = members.sum(axis=2, keepdims=True)
        shares = (members / np.maximum(counts, 1)).astype(np.float32)
        centres = shares @ points
    log_counts = np.where(counts > 0, np.log(np.maximum(counts, 1)), IGNORED).reshape(heads, 1, -1)
    log_counts[..., : -(-spoken_frames // FRAMES_PER_STRETCH) * KEYS_PER_STRETCH] = IGNORED
    return Summary(
        centres.reshape(heads, -1, size).transpose(0, 2, 1),
        (shares @ values.reshape(points.shape)).reshape(heads, -1, size),
        log_counts,
    )


def _distances(points: Array, centres: Array) -> Array:
    squares = (points**2).sum(axis=2)[:, :, None] + (centres**2).sum(axis=2)[:, None]
    return np.asarray(squares - 2 * points @ centres.transpose(0, 2, 1))
