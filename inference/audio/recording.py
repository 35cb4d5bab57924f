"""Sound as the analysis takes it: one channel at 16 kHz."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE_HZ = 16_000
FRAMES_PER_S = 100
LONGEST_S = 3600
FULL_SCALE = 0.985


@dataclass(frozen=True, eq=False)
class Recording:
    samples: Samples
    path: str = ""
    clipped: Samples | None = None  # the share of each 10 ms at full scale, seen before resampling rounds it off

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ

    @classmethod
    def from_samples(cls, samples: Samples, rate_hz: int, path: str = "") -> "Recording":
        """Take one channel of samples between -1 and 1, at any rate."""
        resampled = samples if rate_hz == RATE_HZ else soxr.resample(samples, rate_hz, RATE_HZ)
        return cls(np.ascontiguousarray(resampled, dtype=np.float32), path, _clipped_frames(samples, rate_hz))


def _clipped_frames(samples: Samples, rate_hz: int) -> Samples:
    frames = np.flatnonzero(np.abs(samples) >= FULL_SCALE) * FRAMES_PER_S // rate_hz
    counts = np.bincount(frames, minlength=len(samples) * FRAMES_PER_S // rate_hz + 1)
    return np.asarray(counts * FRAMES_PER_S / rate_hz, dtype=np.float32)
