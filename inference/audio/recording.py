"""Sound as the analysis takes it: one channel at 16 kHz."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE_HZ = 16_000
FRAMES_PER_S = 100
LONGEST_S = 3600
FULL_SCALE = 0.985
BLOCK_SAMPLES = 2**18
SMALLEST_OFFSET = 0.01  # less changes no result


@dataclass(frozen=True, eq=False)
class Recording:
    samples: Samples
    path: str = ""
    clipped: Samples | None = None  # the share of each 10 ms at full scale, seen before resampling rounds it off

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ

    @classmethod
    def from_samples(cls, samples: Samples, rate_hz: int, path: str = "", *, ongoing: bool = False) -> "Recording":
        """Take one channel of samples between -1 and 1, at any rate.

        If it is ``ongoing``, the last few hundredths of a second are left off, since resampling would change them once
        more sound came.
        """
        blocks = (samples[start : start + BLOCK_SAMPLES] for start in range(0, len(samples), BLOCK_SAMPLES))
        mean = float(samples.mean()) if len(samples) else 0.0
        return cls.from_blocks(blocks, rate_hz, len(samples), mean, path, ongoing=ongoing)

    @classmethod
    def from_blocks(
        cls, blocks: Iterable[Samples], rate_hz: int, length: int, mean: float, path: str, *, ongoing: bool = False
    ) -> "Recording":
        """The same from a stream, of which only the result is held. ``length`` and ``mean`` are those of all of it."""
        offset = np.float32(mean if abs(mean) >= SMALLEST_OFFSET else 0)
        resampler = None if rate_hz == RATE_HZ else soxr.ResampleStream(rate_hz, RATE_HZ, 1)
        samples = np.empty(length * RATE_HZ // rate_hz + 1, np.float32)
        clipped = np.zeros(length * FRAMES_PER_S // rate_hz + 1, np.float32)
        read = written = 0
        for block in blocks:
            at_full_scale = read + np.flatnonzero(np.abs(block) >= FULL_SCALE)
            frames, counts = np.unique(at_full_scale * FRAMES_PER_S // rate_hz, return_counts=True)
            clipped[frames] += counts * FRAMES_PER_S / rate_hz
            read += len(block)
            part = np.asarray(block - offset, np.float32)
            if resampler is not None:
                part = resampler.resample_chunk(part, last=read == length and not ongoing)
            samples[written : written + len(part)] = part
            written += len(part)
        return cls(samples[:written], path, clipped)
