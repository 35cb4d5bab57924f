"""Turn checkpoints into a bundle."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from safetensors.numpy import load_file

from inference.bundles.bundle import MANIFEST, Bundle, Manifest, digest, open_bundle, read_manifest, seal
from inference.errors import GaeulError
from inference.graphs.bert import define_bert
from inference.graphs.builder import write_graph
from inference.graphs.checkpoint import Checkpoint
from inference.graphs.letters import define_letters
from inference.graphs.whisper import define_decoder, define_encoder
from inference.recogniser import letters
from inference.recogniser.spec import WhisperSpec
from inference.runtime import Precision


@dataclass(frozen=True)
class Ingredients:
    """Checkpoint folders in Hugging Face's layout."""

    whisper: Path
    bert: Path
    letters: Path | None = None  # the letter head's weights, which fit only the encoder that they were fitted on
    adapter: Path | None = None
    pause_token: int | None = None


def build_bundle(
    folder: Path,
    ingredients: Ingredients,
    sources: Mapping[str, str],
    precisions: Sequence[Precision] = (Precision.INT8, Precision.FP16),
    step: Callable[[int, int], None] = lambda done, total: None,
) -> Bundle:
    """The first precision is the CPU's, and the one that BERT gets."""
    whisper, bert = Checkpoint(ingredients.whisper, ingredients.adapter), Checkpoint(ingredients.bert)
    spec = whisper_spec(whisper, ingredients.pause_token)
    with _staged(folder) as stage:
        step(0, 1)
        halves = {"encoder": define_encoder, "decoder": define_decoder}
        graphs = [
            *(
                (f"{half}-{precision}", whisper, precision, partial(define, spec=spec))
                for half, define in halves.items()
                for precision in precisions
            ),
            ("bert", bert, precisions[0], partial(define_bert, config=bert.config)),
        ]
        shutil.copyfile(whisper.file("tokenizer.json"), stage / "whisper-tokens.json")
        shutil.copyfile(bert.file("tokenizer.json"), stage / "bert-tokens.json")
        if ingredients.letters:
            head = load_file(ingredients.letters).__getitem__
            write_graph(stage / letters.GRAPH, head, Precision.FP32, partial(define_letters, width=spec.width))
        for done, (name, weights, precision, define) in enumerate(graphs, 1):
            write_graph(stage / f"{name}.onnx", weights, precision, define)
            step(done, len(graphs))
        seal(stage, Manifest(folder.name, _identity(ingredients), spec, sources))
    return open_bundle(folder)


def extend_bundle(base: Bundle, folder: Path, files: Mapping[str, bytes]) -> Bundle:
    """A bundle with the same recogniser and further files: graders, their networks, norms."""
    with _staged(folder) as stage:
        for name in base.manifest.files.keys() - files.keys():
            shutil.copyfile(base.folder / name, stage / name)
        for name, content in files.items():
            (stage / name).write_bytes(content)
        seal(stage, replace(base.manifest, name=folder.name))
    return open_bundle(folder)


def whisper_spec(checkpoint: Checkpoint, pause_token: int | None = None) -> WhisperSpec:
    config, generation = checkpoint.config, checkpoint.settings("generation_config.json")
    return WhisperSpec(
        width=config["d_model"],
        heads=config["decoder_attention_heads"],
        encoder_layers=config["encoder_layers"],
        decoder_layers=config["decoder_layers"],
        mel_bands=config["num_mel_bins"],
        alignment_heads=tuple(map(tuple, generation["alignment_heads"])),
        suppressed=tuple(generation["suppress_tokens"]),
        pause_token=pause_token,
    )


def _identity(ingredients: Ingredients) -> str:
    checkpoints = [folder / "model.safetensors" for folder in (ingredients.whisper, ingredients.bert)]
    paths = [*checkpoints, ingredients.letters, ingredients.adapter]
    return hashlib.sha256("".join(digest(path) for path in paths if path).encode()).hexdigest()[:16]


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    """Work beside ``folder`` and move in when whole. Only a bundle is ever replaced."""
    if folder.exists() and not _replaceable(folder):
        raise GaeulError("folder_in_use", path=str(folder))
    stage = folder.with_name(f".{folder.name}.unfinished")
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    try:
        yield stage
        shutil.rmtree(folder, ignore_errors=True)
        stage.rename(folder)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _replaceable(folder: Path) -> bool:
    """Empty, or holding nothing but a bundle's own files."""
    held = {path.name for path in folder.iterdir()}
    try:
        return not held or held <= {MANIFEST, *read_manifest(folder).files}
    except GaeulError:
        return False
