"""How well the letters of an English text fit the sound, under a CTC head on Whisper's encoder.

Unlike Whisper's decoder it has almost no language model, so it does not repair what was said badly.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import Samples
from inference.runtime import Network

GRAPH = "letters.onnx"
ALPHABET = "_ " + ascii_lowercase
BLANK, WORD_BREAK = 0, 1
UNHEARD = -10.0  # the log-probability of a letter for which there is no frame
IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class LetterFit:
    """Sums over the letters of the text, so that the fits of several pieces add up."""

    letters: int
    precision: float  # each letter's probability where it fits best, in order
    cost: float  # the text's negative log-likelihood


class LetterModel:
    """A sentence takes a few milliseconds, so this runs on the CPU whatever the device."""

    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / GRAPH)

    def listen(self, states: Samples) -> Samples:
        """Log-probabilities shaped (20 ms frame, letter)."""
        return np.asarray(self._network({"states": states})["log_probabilities"])


def spell(words: Iterable[str]) -> NDArray[np.intp]:
    return np.array([at for letter in " ".join(words) if (at := ALPHABET.find(letter)) > BLANK], dtype=np.intp)


def fit_letters(heard: Samples, letters: NDArray[np.intp]) -> LetterFit:
    """Force the letters onto the frames. Where there are too few frames to hold them, the rest fit not at all."""
    counted, kept = letters != WORD_BREAK, len(heard)
    unheard = np.full((max(2 * len(letters[:kept]) - len(heard), 0), heard.shape[1]), UNHEARD)
    unheard[:, BLANK] = 0
    scores = np.concatenate([heard, unheard])
    states = np.full(2 * len(letters[:kept]) + 1, BLANK)
    states[1::2] = letters[:kept]
    path, cost = _best_path(scores[:, states], states)
    best = np.zeros(len(states))
    visited, entered = np.unique(path, return_index=True)
    best[visited] = np.maximum.reduceat(np.exp(scores[np.arange(len(path)), states[path]]), entered)
    return LetterFit(int(counted.sum()), float(best[1::2][counted[:kept]].sum()), cost - UNHEARD * len(letters[kept:]))


def _best_path(scores: NDArray[np.floating], states: NDArray[np.intp]) -> tuple[NDArray[np.intp], float]:
    """Viterbi. A blank may be skipped only between different letters."""
    skipping = np.full(len(states), IMPOSSIBLE)
    skipping[2:][states[2:] != states[:-2]] = 0
    options = np.full((3, len(states)), IMPOSSIBLE)
    total = np.where(np.arange(len(states)) < 2, scores[0], IMPOSSIBLE)
    moves = np.zeros(scores.shape, dtype=np.int8)
    for frame in range(1, len(scores)):
        options[0], options[1, 1:], options[2, 2:] = total, total[:-1], total[:-2] + skipping[2:]
        moves[frame] = options.argmax(axis=0)
        total = options.max(axis=0) + scores[frame]
    path = np.empty(len(scores), dtype=np.intp)
    path[-1] = len(states) - 1 - int(total[:-3:-1].argmax())
    for frame in range(len(scores) - 1, 0, -1):
        path[frame - 1] = path[frame] - moves[frame, path[frame]]
    return path, -float(total[path[-1]])
