"""Swap noise and channel between the groups, so that the room no longer tells the class."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inference.audio.recording import Samples
from inference.recogniser.mel import RANGE_LOG10
from training.speech_text.words import Word

OVERSUBTRACTION = 2.0
LEAST_KEPT = 0.01
LOG10_PER_UNIT = 4  # of the mel spectrogram


class Rooms:
    """A speaker's channel is the mean spectrum of the louder frames, so it holds some of the voice's timbre too."""

    def __init__(self, words: Sequence[Word], classes: Sequence[int]) -> None:
        self._donors: dict[int, list[Word]] = defaultdict(list)
        spectra = defaultdict(list)
        for word, label in zip(words, classes, strict=True):
            self._donors[label].append(word)
            level = word.mel.mean(axis=1)
            spectra[word.row.speaker].append(word.mel[level >= np.median(level)].mean(axis=0))
        self._channels = {speaker: np.mean(each, axis=0) for speaker, each in spectra.items()}

    def swap(self, word: Word, random: np.random.Generator) -> Samples:
        """The word's spectrogram with the channel and noise of a take from any class, each class as likely."""
        donors = self._donors[random.choice(list(self._donors))]
        donor = donors[random.integers(len(donors))]
        power = _power(word.mel)
        clean = np.maximum(power - OVERSUBTRACTION * _power(word.quiet).mean(axis=0), LEAST_KEPT * power)
        gain = _power(self._channels[donor.row.speaker] - self._channels[word.row.speaker])
        noise = _power(donor.quiet[random.integers(len(donor.quiet), size=len(power))])
        mel = np.log10(clean * gain + noise) / LOG10_PER_UNIT
        return np.asarray(np.maximum(mel, mel.max() - RANGE_LOG10 / LOG10_PER_UNIT), dtype=np.float32)


def _power(mel: Samples) -> Samples:
    return np.asarray(10 ** (LOG10_PER_UNIT * mel))
