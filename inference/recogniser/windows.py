"""Cut a recording into what the encoder hears: its speech, with long silences shortened, in windows of up to 20 s."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.audio.frames import HOP, runs, widen
from inference.audio.recording import Samples
from inference.audio.speech import Speech

Indices = NDArray[np.intp]

MARGIN_FRAMES = 25
LONGEST_FRAMES = 2000
SHORTEST_FRAMES = 600
SHORTEST_REST_FRAMES = 200


@dataclass(frozen=True, eq=False)
class Window:
    frames: Indices  # the recording's 10 ms frames that it holds, in order

    def samples(self, recording: Samples) -> Samples:
        whole = recording[: len(recording) // HOP * HOP].reshape(-1, HOP)
        return np.asarray(whole[self.frames].ravel())


def cut_windows(speech: Speech) -> list[Window]:
    """Every audible frame lies in exactly one window. Cuts fall in the longest silence within reach."""
    frames = np.flatnonzero(widen(speech.audible, MARGIN_FRAMES))
    fitness = _fitness_for_a_cut(speech)
    windows = []
    while len(frames) > LONGEST_FRAMES:
        reach = frames[SHORTEST_FRAMES : min(LONGEST_FRAMES, len(frames) - SHORTEST_REST_FRAMES)]
        cut = SHORTEST_FRAMES + int(fitness[reach].argmax())
        windows.append(Window(frames[:cut]))
        frames = frames[cut:]
    return [*windows, Window(frames)]


def _fitness_for_a_cut(speech: Speech) -> NDArray[np.float64]:
    """Within a silence, its length, and most at its middle. Within speech, below zero and most where it is quietest."""
    fitness = -np.convolve(speech.power, np.ones(8), "full")[4 : 4 + len(speech.power)]
    for start, end in runs(~speech.audible):
        fitness[start:end] = end - start - np.abs(np.linspace(-0.5, 0.5, end - start))
    return fitness
