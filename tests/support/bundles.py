"""Bundles of a few bytes, for whatever only copies and checks them."""

import pytest

from inference.bundles.bundle import Manifest, seal
from inference.bundles.library import use_bundle
from inference.recogniser.padding import THINNING
from inference.recogniser.spec import WhisperSpec


def make_bundle(folder, weights=b"weights"):
    folder.mkdir(parents=True)
    (folder / "graph.data").write_bytes(weights)
    (folder / "graph.onnx").write_bytes(b"nodes")
    seal(folder, Manifest(folder.name, "abc", WhisperSpec(8, 1, 1, 1, 80, ((0, 0),), ()), {}))
    return folder


@pytest.fixture
def models(tmp_path, monkeypatch):
    """A models folder that holds ``first``, which is in use, and ``second``."""
    folder = tmp_path / "모델 폴더"
    monkeypatch.setenv("GAEUL_MODELS", str(folder))
    for name in ("first", "second"):
        make_bundle(folder / name)
    use_bundle("first")
    return folder


@pytest.fixture
def thinned(monkeypatch):
    """whisper-tiny's padding is thinned as whisper-small's is, so that it takes the same path."""
    monkeypatch.setitem(THINNING, 384, THINNING[768])
