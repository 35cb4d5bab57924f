"""Speech to learn letters from: synthetic voices reading words at random, as through many throats and rooms.

Random words teach no grammar to lean on, and no rated speaker is ever heard.
"""

import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from scipy.signal import fftconvolve, lfilter

from inference.alignment.lexicon import listed
from inference.audio.recording import RATE_HZ, Samples
from inference.inputs import read_text
from inference.recogniser.vocabulary import Vocabulary
from inference.runtime import Network

WORDS = 9000
SHORT_WORDS_UP_TO_RANK = 300
WORDS_A_TEXT = (1, 16)
PACE = (0.75, 1.5)
THROAT = (0.82, 1.22)
SNR_DB = (12, 50)
ECHO_S = (0.05, 0.5)


class Voice:
    """A Piper voice: its ONNX file, with its settings beside it. espeak-ng spells out its phonemes."""

    def __init__(self, path: Path) -> None:
        self._settings = json.loads(read_text(Path(f"{path}.json")))
        self._network = Network(path)

    def say(self, text: str, random: np.random.Generator) -> Samples:
        command = ["espeak-ng", "-q", "--ipa", "-v", self._settings["espeak"]["voice"], text]
        phonemes = " ".join(subprocess.check_output(command, encoding="utf-8").split()) + "."
        numbers = self._settings["phoneme_id_map"]
        tokens = np.array([[numbers[each][0] for each in "_".join(filter(numbers.get, f"^{phonemes}$"))]])
        scales = np.array([random.uniform(0.4, 0.9), random.uniform(*PACE), random.uniform(0.5, 1.1)], np.float32)
        samples = self._network({"input": tokens, "input_lengths": np.array([tokens.size]), "scales": scales})["output"]
        rate_hz = self._settings["audio"]["sample_rate"] * random.uniform(*THROAT)
        return _in_a_room(soxr.resample(samples.ravel(), rate_hz, RATE_HZ), random)


def common_words(vocabulary: Vocabulary) -> list[str]:
    """Whisper's tokens come in order of frequency. The rarer short ones are mostly parts of words."""
    written = (vocabulary.decode([token]) for token in range(vocabulary.end) if vocabulary.starts_word(token))
    known = (word for word in written if re.fullmatch("a|[a-z]{2,}", word) and listed(word))
    return [word for rank, word in enumerate(known) if len(word) > 3 or rank < SHORT_WORDS_UP_TO_RANK][:WORDS]


def random_text(words: Sequence[str], random: np.random.Generator) -> str:
    """``words`` has the commonest first, and they are drawn about as often as in English."""
    ranks = np.geomspace(8, len(words) + 7, 10_000).astype(int) - 8
    return " ".join(words[rank] for rank in random.choice(ranks, random.integers(*WORDS_A_TEXT)))


def _in_a_room(samples: Samples, random: np.random.Generator) -> Samples:
    times_s = np.arange(round(RATE_HZ * ECHO_S[1])) / RATE_HZ
    echo = random.normal(size=len(times_s)) * 1000 ** (-times_s / random.uniform(*ECHO_S))
    echo *= random.uniform(0, 0.9) ** 2 / np.linalg.norm(echo)
    echo[0] = 1
    sound = fftconvolve(np.pad(samples, RATE_HZ // 5), echo)[: len(samples) + RATE_HZ // 2]
    sound = lfilter([1], [1, random.uniform(-0.85, 0.6)], sound)  # a dull or a bright microphone
    noise = lfilter([1], [1, random.uniform(-0.98, 0)], random.normal(size=len(sound)))
    noise *= sound.std() / noise.std() / 10 ** (random.uniform(*SNR_DB) / 20)
    return np.asarray(sound + noise, dtype=np.float32)
