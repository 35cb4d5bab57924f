"""Thin out the silence that fills Whisper's 30 s window.

Whisper leans on that silence: without it, single words repeat. But neighbouring frames of it differ little, so one
of every few is encoded, and attention counts it for them all.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import Samples
from inference.recogniser.spec import WINDOW_FRAMES

# By the model's width: base and small. Tiny strays even at 3, so like any size that is unmeasured it gets every frame.
THINNING = {512: 5, 768: 10}
LAST = WINDOW_FRAMES - 1


@dataclass(frozen=True, eq=False)
class Layout:
    """An entry for each frame that the encoder's layers run on."""

    sources: NDArray[np.int64]  # the frame of the convolved window that it copies
    positions: NDArray[np.int64]  # its place in the 30 s
    log_counts: Samples  # added to its attention scores: a frame that stands for n gains log n


def thin_padding(frames: int, width: int) -> Layout:
    """For a window of so many frames, whose last few are silent.

    The convolutions see an edge in the window's last frame, which therefore belongs at the end of the 30 s alone.
    """
    every, step = np.arange(WINDOW_FRAMES, dtype=np.int64), THINNING.get(width, 1)
    thinned = np.where((every < frames) | (every == LAST), every, every // step * step + step // 2)
    parts = [np.unique(part, return_counts=True) for part in np.split(thinned, [frames])]
    positions, counts = (np.concatenate(each) for each in zip(*parts, strict=True))
    sources = np.where(positions == LAST, frames - 1, np.minimum(np.arange(len(positions)), frames - 2))
    return Layout(sources, positions, np.log(counts).astype(np.float32))
