"""BERT's embeddings of a text."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from inference.audio.recording import Samples
from inference.runtime import Network

LONGEST_TEXT = 512
REMEMBERED_TEXTS = 128


@dataclass(frozen=True)
class Embedding:
    tokens: Samples  # (token, channel) at BERTScore's layer, with [CLS] first and [SEP] last
    sentence: Samples  # the mean of the final states


class TextEncoder:
    """It runs on one thread of the CPU whatever the device, beside the steps that keep only one core busy."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_str((folder / "bert-tokens.json").read_text(encoding="utf-8"))
        self._tokenizer.enable_truncation(LONGEST_TEXT)
        self._tokenizer.no_padding()
        self._network = Network(folder / "bert.onnx", threads=1)
        worker = ThreadPoolExecutor(1)
        self.begin = lru_cache(REMEMBERED_TEXTS)(lambda text: worker.submit(self._embed, text))

    def embed(self, text: str) -> Embedding:
        return self.begin(text).result()

    def _embed(self, text: str) -> Embedding:
        tokens = np.array(self._tokenizer.encode(text).ids, dtype=np.int64)
        result = self._network({"tokens": tokens, "positions": np.arange(len(tokens), dtype=np.int64)})
        return Embedding(result["scored_states"], result["final_states"].mean(axis=0))
