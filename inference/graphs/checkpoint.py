"""Read a Hugging Face checkpoint folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from inference.errors import GaeulError
from inference.graphs.builder import Array

# Older checkpoints have the second spelling.
SPELLINGS = (
    ("LayerNorm.weight", "LayerNorm.gamma"),
    ("LayerNorm.bias", "LayerNorm.beta"),
    ("parametrizations.weight.original0", "weight_g"),
    ("parametrizations.weight.original1", "weight_v"),
)


class Checkpoint:
    """Its tensors by their names within the base model, with an adapter's low-rank changes merged in.

    An adapter is a safetensors file of ``NAME.up`` and ``NAME.down`` pairs: tensor NAME gains ``up @ down``.
    """

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        self.folder = folder
        self.config = self.settings("config.json")
        self._tensors = safe_open(self.file("model.safetensors"), "numpy")
        self._names = {_plain(name): name for name in list(self._tensors.keys())}
        self._changes = load_file(adapter) if adapter else {}

    def file(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise GaeulError("checkpoint_incomplete", path=str(self.folder), name=name)
        return self.folder / name

    def settings(self, name: str) -> dict[str, Any]:
        return dict(json.loads(self.file(name).read_bytes()))

    def __call__(self, name: str) -> Array:
        tensor: Array = self._tensors.get_tensor(self._names[name]).astype(np.float32, copy=False)
        if f"{name}.up" in self._changes:
            up, down = (self._changes[f"{name}.{side}"].astype(np.float32) for side in ("up", "down"))
            tensor = tensor + up @ down
        return tensor


def _plain(name: str) -> str:
    for prefix in ("model.", "bert.", "wav2vec2."):
        name = name.removeprefix(prefix)
    for new, old in SPELLINGS:
        name = name.replace(old, new)
    return name
