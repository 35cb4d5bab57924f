"""A stretch of sound as something to draw: its outline and its spectrogram."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from clinic.records.audio import Audio
from inference.result import Span

COLUMNS_PER_S = 300
MOST_COLUMNS = 8000
WINDOW_S = 0.008  # wide-band, which shows formants and bursts
STEP_HZ = 40
TOP_HZ = 8000
RANGE_DB = 60
PRE_EMPHASIS = 0.95


@dataclass(frozen=True, eq=False)
class SoundPicture:
    span: Span
    peaks: NDArray[np.floating]  # one a column, the largest being 1
    spectrogram: QImage  # 0 Hz at the bottom, TOP_HZ at the top


def picture_sound(audio: Audio, span: Span) -> SoundPicture:
    """The number of columns is capped, so a long take costs no more to draw than a short one."""
    window = max(round(WINDOW_S * audio.rate_hz), 2)
    samples = np.pad(audio.part(span).samples, window // 2 + 1)
    columns = int(np.clip(span.duration_s * COLUMNS_PER_S, 2, MOST_COLUMNS))
    starts = np.linspace(0, len(samples) - window - 1, columns).astype(int)
    peaks = np.maximum.reduceat(np.abs(samples), starts + window // 2)

    frames = samples[starts[:, None] + np.arange(window + 1)]
    emphasised = (frames[:, 1:] - PRE_EMPHASIS * frames[:, :-1]) * np.hanning(window).astype(np.float32)
    rows = TOP_HZ // STEP_HZ
    power = np.abs(np.fft.rfft(emphasised, audio.rate_hz // STEP_HZ)[:, :rows]) ** 2
    level_db = 10 * np.log10(np.pad(power, ((0, 0), (0, rows - power.shape[1]))) + 1e-20)
    darkness = np.clip(1 + (level_db - max(level_db.max(), -60)) / RANGE_DB, 0, 1)
    grey = (255 * (1 - darkness.T[::-1])).astype(np.uint8).tobytes()
    image = QImage(grey, columns, rows, columns, QImage.Format.Format_Grayscale8).copy()
    return SoundPicture(span, peaks / max(float(peaks.max()), 1e-6), image)
