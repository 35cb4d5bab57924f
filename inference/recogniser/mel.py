"""Whisper's log-mel spectrogram."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inference.audio.recording import RATE_HZ, Samples

WINDOW = 400
HOP = 160
RANGE_LOG10 = 8.0
PEAK = 1.2


def log_mel(samples: Samples, bands: int = 80) -> Samples:
    """(band, frame), a frame each 10 ms."""
    frames = sliding_window_view(np.pad(samples, WINDOW // 2, mode="reflect"), WINDOW)[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    level = np.log10(np.maximum(_filters(bands) @ power.T, 1e-10))
    return np.asarray((np.maximum(level, level.max() - RANGE_LOG10) + 4) / 4, dtype=np.float32)


def window_mel(samples: Samples, frames: int, bands: int) -> Samples:
    """The encoder's input for a window of so many 20 ms frames, at one loudness whatever the microphone's gain."""
    scaled = samples / max(float(np.abs(samples).max()), 1e-9)
    mel = log_mel(np.pad(scaled, (0, frames * 2 * HOP - len(samples))), bands)
    return np.asarray(mel + (PEAK - mel.max()))[None]


@cache
def _filters(bands: int) -> Samples:
    """Triangles of equal area on Slaney's scale: linear up to 1 kHz (15 mel), logarithmic above."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE_HZ / 2000) / log_step, bands + 2)
    edges_hz = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(log_step * (mels - 15)))[:, None]
    low, centre, high = edges_hz[:-2], edges_hz[1:-1], edges_hz[2:]
    bins_hz = np.fft.rfftfreq(WINDOW, 1 / RATE_HZ)
    triangles = np.maximum(0, np.minimum((bins_hz - low) / (centre - low), (high - bins_hz) / (high - centre)))
    return np.asarray(triangles * 2 / (high - low), dtype=np.float32)
