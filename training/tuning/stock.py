"""The public networks that a site starts from, by name or folder, and their bundle."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inference.bundles.build import Ingredients, build_bundle
from inference.bundles.bundle import Bundle, digest, open_bundle
from inference.bundles.library import (
    DEFAULT_SOURCES,
    describe_source,
    ensure_default,
    fetch_checkpoints,
    models_folder,
    pinned_names,
)
from inference.errors import GaeulError
from inference.graphs.checkpoint import Checkpoint
from inference.recogniser.whisper import Whisper
from inference.runtime import Device, Precision

HUB_FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer*.json", "vocab.txt"]


@dataclass(frozen=True)
class Stock:
    ingredients: Ingredients
    sources: Mapping[str, str]
    bundle: Bundle


def prepare_stock(whisper: str, bert: str, work: Path) -> Stock:
    """The default bundle, or one built in ``work``."""
    names = {"whisper": whisper, "bert": bert}
    folders = {role: find_checkpoint(name) for role, name in names.items()}
    for role in ("whisper", "bert"):
        if Checkpoint(folders[role]).config.get("model_type") != role:
            raise GaeulError("checkpoint_kind", name=names[role], kind=role)
    if not Checkpoint(folders["whisper"]).settings("generation_config.json").get("alignment_heads"):
        raise GaeulError("checkpoint_incomplete", path=str(folders["whisper"]), name="alignment_heads")
    ingredients = Ingredients(folders["whisper"], folders["bert"])
    sources = {role: _describe(name) for role, name in names.items()}
    if names == DEFAULT_SOURCES:
        return Stock(ingredients, sources, open_bundle(ensure_default()))
    built = work / "-".join(["stock", *(digest(folder / "model.safetensors")[:8] for folder in folders.values())])
    with suppress(GaeulError):
        return Stock(ingredients, sources, open_bundle(built))
    return Stock(ingredients, sources, build_bundle(built, ingredients, sources))


def stock_bundle(whisper: str, bert: str, work: Path) -> Bundle:
    """The default one needs no checkpoint, so it serves on a machine that got its model from a pack."""
    if (whisper, bert) == (DEFAULT_SOURCES["whisper"], DEFAULT_SOURCES["bert"]):
        return open_bundle(ensure_default())
    return prepare_stock(whisper, bert, work).bundle


def find_checkpoint(name: str) -> Path:
    """A pinned name such as whisper-base, a folder, or a name on the Hugging Face hub such as klue/bert-base."""
    if name in pinned_names():
        return fetch_checkpoints([name])[0]
    if Path(name).is_dir():
        return Path(name)
    folder = models_folder() / "downloads" / "hub" / name.replace("/", "--")
    if not (folder / "complete").exists():
        _download(name, folder)
    return folder


def recogniser(bundle: Bundle, precision: Precision = Precision.INT8) -> Whisper:
    """On the CPU, where the same recording gives the same labels on every run and in every process."""
    return Whisper(bundle.folder, bundle.manifest.whisper, Device.CPU, precision)


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import snapshot_download
    from transformers import AutoTokenizer

    try:
        snapshot_download(name, local_dir=folder, allow_patterns=HUB_FILES)
    except Exception as error:  # the hub's and its transport's errors share no narrower base
        raise GaeulError("checkpoint_unknown", name=name, cause=type(error).__name__) from None
    Checkpoint(folder)
    if not (folder / "tokenizer.json").exists():
        AutoTokenizer.from_pretrained(folder).backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "complete").touch()


def _describe(name: str) -> str:
    if name in pinned_names():
        return describe_source(name)
    return f"{Path(name).resolve().name if Path(name).is_dir() else name} (see its own terms)"
