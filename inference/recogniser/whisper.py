"""Run Whisper's graphs on one window of sound."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from inference.audio.recording import RATE_HZ, Samples
from inference.recogniser.mel import window_mel
from inference.recogniser.padding import thin_padding
from inference.recogniser.spec import FRAME_S, WINDOW_FRAMES, WhisperSpec
from inference.recogniser.vocabulary import Vocabulary
from inference.result import Language
from inference.runtime import Device, Network, Precision

Tokens = tuple[int, ...]

MARGIN_FRAMES = 20
HIDDEN = -1e4
TOKENS_A_TRIAL = 64  # more are no quicker, and each takes a vocabulary's worth of memory
HEARINGS_KEPT = 2


class Whisper:
    """``full_window`` encodes all 30 s as the original does: the slow reference for the fitted window."""

    def __init__(
        self, folder: Path, spec: WhisperSpec, device: Device, precision: Precision, *, full_window: bool = False
    ) -> None:
        self.spec, self.device = spec, device
        self.vocabulary = Vocabulary((folder / "whisper-tokens.json").read_text(encoding="utf-8"))
        self.caption_openers = list(filter(self.vocabulary.opens_caption, spec.suppressed))
        self._full_window = full_window
        layers = range(spec.decoder_layers)
        dtype = np.float16 if precision is Precision.FP16 else np.float32
        empty = np.zeros((spec.heads, spec.head_size, 0), dtype), np.zeros((spec.heads, 0, spec.head_size), dtype)
        self._no_cache = {
            name: part for layer in layers for name, part in zip(spec.cache_names(layer), empty, strict=True)
        }
        audio = {name for layer in layers for name in spec.audio_names(layer)}
        self._encoder = Network(folder / f"encoder-{precision}.onnx", device, audio)
        self._decoder = Network(
            folder / f"decoder-{precision}.onnx", device, {f"next_{name}" for name in self._no_cache}
        )

    def listen(self, samples: Samples, language: Language) -> "Hearing":
        """Encode up to 30 s."""
        frames = ceil(len(samples) / RATE_HZ / FRAME_S)
        window = WINDOW_FRAMES if self._full_window else min(frames + MARGIN_FRAMES, WINDOW_FRAMES)
        layout = thin_padding(window, self.spec.width)
        audio = self._encoder({"mel": window_mel(samples, window, self.spec.mel_bands), **vars(layout)})
        states, audio["log_counts"] = audio.pop("states")[:frames], layout.log_counts
        return Hearing(self._decoder, audio, self._no_cache, language, self.vocabulary.opening(language), states)


@dataclass
class _Node:
    """A token in the cache, and what the decoder made of the text up to it."""

    visible: list[int]  # its own place in the cache and those of the tokens before it
    children: dict[int, "_Node"] = field(default_factory=dict)
    log_probabilities: Samples = field(init=False)
    alignment: Samples = field(init=False)


_Shoot = tuple[_Node, int]
"""A node, and the token of its new child."""


class Hearing:
    """One encoded window, and a tree of every text that has been tried against it.

    Each token sees only its own ancestors. So any number of texts share one pass and their common beginnings,
    and a text that is tried cannot colour what is heard.
    """

    def __init__(
        self,
        decoder: Network,
        audio: Mapping[str, Any],
        cache: Mapping[str, Any],
        language: Language,
        opening: Tokens,
        states: Samples,
    ) -> None:
        self.language = language
        self.states = states  # the encoder's output, (frame, channel)
        self._decoder, self._audio, self._cache, self._opening = decoder, audio, cache, opening
        self._root = _Node([])
        self._size = 0
        self._scores: dict[Tokens, Samples] = {}

    def try_texts(self, texts: Iterable[Tokens]) -> None:
        """Run the decoder once, on whichever tokens it has not met."""
        new: list[_Shoot] = []
        for text in texts:
            self._grow(text, new)
        self._run(new)

    def following(self, text: Tokens) -> Samples | None:
        """Log-probabilities of the token after ``text``, if it has been tried."""
        node = self._root
        for token in self._opening + text:
            if token not in node.children:
                return None
            node = node.children[token]
        return node.log_probabilities

    @property
    def at_start(self) -> Samples:
        """Log-probabilities of the first token of all: a language, or that there is no speech."""
        return self._root.children[self._opening[0]].log_probabilities

    def predictions(self, text: Tokens) -> list[Samples]:
        """Log-probabilities over the vocabulary before each token of a text that has been tried, and after its last."""
        return [node.log_probabilities for node in self._path(text)]

    def log_probabilities(self, texts: Sequence[Tokens]) -> list[Samples]:
        """Of each token of each text, given those before it. The tree is left as it was, so later passes stay short."""
        waiting = sorted({text for text in texts if text not in self._scores})
        while waiting:
            cache, size = self._cache, self._size
            new: list[_Shoot] = []
            tried = []
            while waiting and len(new) < TOKENS_A_TRIAL:
                tried.append(waiting.pop())
                self._grow(tried[-1][:-1], new)
            self._run(new)
            for text in tried:
                rows = self.predictions(text[:-1])
                self._scores[text] = np.array([row[token] for row, token in zip(rows, text, strict=True)])
            for parent, token in new:
                del parent.children[token]
            self._cache, self._size = cache, size
        return [self._scores[text] for text in texts]

    def alignment(self, text: Tokens) -> Samples:
        """(head, token, frame): where the alignment heads listened for each token, and for the end of the text."""
        return np.stack([node.alignment for node in self._path(text)], axis=1)

    def _path(self, text: Tokens) -> list[_Node]:
        nodes = [self._root]
        for token in self._opening + text:
            nodes.append(nodes[-1].children[token])
        return nodes[len(self._opening) :]

    def _grow(self, text: Tokens, new: list[_Shoot]) -> None:
        node = self._root
        for token in self._opening + text:
            if token not in node.children:
                node.children[token] = _Node([*node.visible, self._size + len(new)])
                new.append((node, token))
            node = node.children[token]

    def _run(self, new: Sequence[_Shoot]) -> None:
        if not new:
            return
        nodes = [parent.children[token] for parent, token in new]
        self._size += len(new)
        mask = np.full((len(new), self._size), HIDDEN, dtype=np.float32)
        for row, node in zip(mask, nodes, strict=True):
            row[node.visible] = 0
        tokens = np.array([token for _, token in new], dtype=np.int64)
        positions = np.array([len(node.visible) - 1 for node in nodes], dtype=np.int64)
        result = self._decoder({"tokens": tokens, "positions": positions, "mask": mask, **self._audio, **self._cache})
        self._cache = {name: result[f"next_{name}"] for name in self._cache}
        for index, node in enumerate(nodes):
            node.log_probabilities = result["log_probabilities"][index]
            node.alignment = result["alignment"][:, index, : len(self.states)]


class Hearings:
    """The latest few, known by their sound. One takes up to 120 MB, so a long recording's cannot all be kept."""

    def __init__(self, whisper: Whisper) -> None:
        self.whisper = whisper
        self._kept: dict[tuple[bytes, Language], Hearing] = {}

    def has(self, samples: Samples, language: Language) -> bool:
        return (samples.tobytes(), language) in self._kept

    def of(self, samples: Samples, language: Language) -> Hearing:
        key = samples.tobytes(), language
        if key not in self._kept:
            if len(self._kept) == HEARINGS_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = self.whisper.listen(samples, language)
        return self._kept[key]
