"""How well the letters of an English text fit the sound, under a CTC model.

Unlike Whisper it has almost no language model, so it does not repair what was said badly.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import RATE_HZ, Samples
from inference.runtime import Network

BLANK = 0
WORD_BREAK = "|"
SHORTEST_SAMPLES = RATE_HZ // 2
IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class LetterFit:
    """Sums over the letters of the text, so that the fits of several clips add up."""

    letters: int
    precision: float  # each letter's probability where it fits best, in order
    cost: float  # the text's negative log-likelihood


class LetterModel:
    def __init__(self, folder: Path) -> None:
        self._tokens: dict[str, int] = json.loads((folder / "ctc-tokens.json").read_bytes())
        self._network = Network(folder / "ctc.onnx")

    def listen(self, samples: Samples) -> Samples:
        """Log-probabilities shaped (20 ms frame, letter)."""
        return self._run(samples)["log_probabilities"]

    def states(self, samples: Samples) -> Samples:
        """The last layer's output, shaped (20 ms frame, channel)."""
        return self._run(samples)["states"]

    def _run(self, samples: Samples) -> dict[str, Samples]:
        scaled = (samples - samples.mean()) / max(float(samples.std()), 1e-9)
        padded = np.pad(scaled, (0, max(SHORTEST_SAMPLES - len(scaled), 0)))
        return self._network({"samples": padded[None, None]})

    def fit(self, heard: Samples, words: list[str]) -> LetterFit:
        spelled = [self._tokens[letter] for letter in WORD_BREAK.join(words).upper() if letter in self._tokens]
        return fit_letters(heard, np.array(spelled, dtype=np.intp), self._tokens[WORD_BREAK])


def fit_letters(heard: Samples, letters: NDArray[np.intp], word_break: int) -> LetterFit:
    """Force the letters onto the frames. Where there are too few frames to hold them, the rest fit not at all."""
    unheard = np.full((max(2 * len(letters) - len(heard), 0), heard.shape[1]), -np.log(heard.shape[1]) * 3)
    unheard[:, BLANK] = 0
    scores = np.concatenate([heard, unheard])
    states = np.full(2 * len(letters) + 1, BLANK)
    states[1::2] = letters
    path, cost = _best_path(scores[:, states], states)
    best = np.zeros(len(states))
    visited, entered = np.unique(path, return_index=True)
    best[visited] = np.maximum.reduceat(np.exp(scores[np.arange(len(path)), states[path]]), entered)
    counted = letters != word_break
    return LetterFit(int(counted.sum()), float(best[1::2][counted].sum()), cost)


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
