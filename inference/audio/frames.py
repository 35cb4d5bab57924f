"""Level and voicing, each 10 ms."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inference.audio.recording import FRAMES_PER_S, RATE_HZ, Samples

Mask = NDArray[np.bool_]

HOP = RATE_HZ // FRAMES_PER_S
LEVEL_WINDOW = 320
VOICING_WINDOW = 640
BAND_EDGES_HZ = (125, 1000, 3500, 8000)  # vowels, then their upper formants, then fricatives; hum lies below
PITCH_HZ = (60, 450)
VOICING_TOP_HZ = 2000
BLOCK_FRAMES = 2000


@dataclass(frozen=True, eq=False)
class Frames:
    band_power: Samples  # (frame, band), where a full-scale square wave has 1
    periodicity: Samples  # from 0 for noise to 1 for a steady pitch

    @property
    def power(self) -> Samples:
        return np.asarray(self.band_power.sum(axis=1))


def analyse(samples: Samples) -> Frames:
    count = max(len(samples) // HOP, 1)
    margin = (VOICING_WINDOW - HOP) // 2
    windows = sliding_window_view(np.pad(samples, (margin, VOICING_WINDOW)), VOICING_WINDOW)[::HOP][:count]
    blocks = [windows[start : start + BLOCK_FRAMES] for start in range(0, count, BLOCK_FRAMES)]
    return Frames(np.concatenate([*map(_band_power, blocks)]), np.concatenate([*map(_periodicity, blocks)]))


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The start and end of each stretch that is true."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def widen(mask: Mask, frames: int) -> Mask:
    return np.asarray(sliding_window_view(np.pad(mask, frames), 2 * frames + 1).any(axis=1))


def bridge(mask: Mask, shorter_than: int) -> Mask:
    """Fill the short gaps between true stretches."""
    filled = mask.copy()
    for start, end in runs(~mask):
        filled[start:end] = start > 0 and end < len(mask) and end - start < shorter_than
    return filled


def decibels(power: float) -> float:
    return float(10 * np.log10(max(power, 1e-20)))


def _spectrum(windows: Samples, size: int) -> Samples:
    taper = np.hanning(windows.shape[1]).astype(np.float32)
    centred = windows - windows.mean(axis=1, keepdims=True)
    return np.asarray(np.abs(np.fft.rfft(centred * taper, size)) ** 2 * (2 / size / float((taper**2).sum())))


def _band_power(windows: Samples) -> Samples:
    margin = (VOICING_WINDOW - LEVEL_WINDOW) // 2
    starts = [round(edge_hz * LEVEL_WINDOW / RATE_HZ + 0.01) for edge_hz in BAND_EDGES_HZ[:-1]]
    return np.add.reduceat(_spectrum(windows[:, margin:-margin], LEVEL_WINDOW), starts, axis=1)


def _periodicity(windows: Samples) -> Samples:
    """The autocorrelation's highest peak. The spectrum is flattened, so that a resonance is not taken for a pitch."""
    size = 1024
    low, top = (hz * size // RATE_HZ for hz in (100, VOICING_TOP_HZ))
    magnitude = np.sqrt(_spectrum(windows, size)[:, :top])
    magnitude[:, :low] = 0
    correlation = np.fft.irfft(magnitude, size // 2)
    shortest, longest = (RATE_HZ // 2 // hz for hz in reversed(PITCH_HZ))
    return np.asarray(correlation[:, shortest:longest].max(axis=1) / np.maximum(correlation[:, 0], 1e-20))
