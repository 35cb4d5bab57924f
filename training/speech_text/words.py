"""A corpus's single words, as the network takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import FRAMES_PER_S, Recording, Samples
from inference.recogniser.mel import WINDOW, log_mel
from inference.speech_text import BANDS, is_word, letter_codes, spoken_mel, spoken_span
from training.corpora import Row
from training.loading import readable

QUIETEST_SHARE = 0.1
FEWEST_QUIET_FRAMES = 5


@dataclass(frozen=True, eq=False)
class Word:
    row: Row
    mel: Samples  # (frame, band)
    letters: NDArray[np.int64]
    quiet: Samples  # the quietest frames of the untrimmed take, on the scale of ``mel``

    @property
    def duration_s(self) -> float:
        return len(self.mel) / FRAMES_PER_S


def read_words(rows: Sequence[Row]) -> list[Word]:
    """Sentences and broken files are left out."""
    single = [row for row in rows if is_word(row.as_prompt())]
    return [_word(row, recording) for row, recording in readable(single, "Reading words")]


def _word(row: Row, recording: Recording) -> Word:
    samples = np.pad(recording.samples, (0, max(WINDOW - len(recording.samples), 0)))
    mel = spoken_mel(recording.samples, spoken_span(recording.samples))
    whole = log_mel(samples, BANDS).T
    count = max(round(len(whole) * QUIETEST_SHARE), FEWEST_QUIET_FRAMES)
    quiet = whole[np.argsort(whole.mean(axis=1))[:count]] + (mel.max() - whole.max())
    return Word(row, mel, letter_codes(row.prompt), quiet)
