"""From a tuned network to a bundle that has been checked against it."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import save_file

from inference.audio.recording import Samples
from inference.bundles.build import Ingredients, build_bundle
from inference.bundles.bundle import Bundle
from inference.errors import GaeulError
from inference.graphs.checkpoint import Checkpoint
from inference.recogniser.whisper import Tokens, Whisper
from inference.runtime import Precision
from training.tuning.examples import Example
from training.tuning.heads import Heads, choose_heads
from training.tuning.network import TunableWhisper
from training.tuning.stock import Stock, recogniser

ADAPTER = "adapter.safetensors"
EMBEDDINGS = "decoder.embed_tokens.weight"
HEAD_PROBES = 12
PARITY_PROBES = 4
# Of the mean difference in the probability of a label's token. Rounding to 8 bits alone gives up to 0.03.
PARITY_LIMITS = {Precision.FP16: 0.01, Precision.INT8: 0.1}


@dataclass(frozen=True, eq=False)
class Probe:
    example: Example
    tokens: Tokens
    log_probabilities: Samples  # by torch


@dataclass(frozen=True)
class Tuned:
    ingredients: Ingredients
    probes: tuple[Probe, ...]
    heads_changed: bool
    boundary_agreement: float | None


@torch.no_grad()
def save_tuned(network: TunableWhisper, stock: Stock, examples: Sequence[Example], folder: Path) -> Tuned:
    """LoRA gives an adapter. Full tuning, or a change of alignment heads, gives a whole checkpoint."""
    sample = Random(0).sample(examples, len(examples))
    sample = sorted(filter(network.speller.fits, sample), key=lambda example: len(example.pieces) == 1)[:HEAD_PROBES]
    before = stock.bundle.manifest.whisper.alignment_heads
    heads, agreement = choose_heads(network, sample, before)
    probes = tuple(
        Probe(each, network.speller.tokens(each), network([each]).cpu().numpy()) for each in sample[:PARITY_PROBES]
    )
    folder.mkdir(parents=True, exist_ok=True)
    ingredients = replace(stock.ingredients, pause_token=network.speller.pause)
    if changes := _low_rank_changes(network):
        save_file(changes, folder / ADAPTER)
        ingredients = replace(ingredients, adapter=folder / ADAPTER)
    if not changes or heads != before:
        _write_checkpoint(network, ingredients, heads, folder)
        ingredients = replace(ingredients, whisper=folder, adapter=None)
    return Tuned(ingredients, probes, heads != before, agreement)


def export(tuned: Tuned, stock: Stock, folder: Path) -> tuple[Bundle, dict[Precision, float]]:
    """The bundle, and the distance of each precision from torch. A bundle that is too far is removed."""
    sources = {**stock.sources, "whisper": f"{stock.sources['whisper']}, tuned with a pause token"}
    bundle = build_bundle(folder, tuned.ingredients, sources)
    gaps = {precision: parity_gap(recogniser(bundle, precision), tuned.probes) for precision in PARITY_LIMITS}
    for precision, limit in PARITY_LIMITS.items():
        if not gaps[precision] <= limit:
            shutil.rmtree(folder)
            raise GaeulError("tuning_parity", gap=gaps[precision], limit=limit)
    return bundle, gaps


def parity_gap(whisper: Whisper, probes: Sequence[Probe]) -> float:
    gaps = []
    for probe in probes:
        hearing = whisper.listen(probe.example.samples, probe.example.language)
        gaps.append(np.exp(hearing.log_probabilities([probe.tokens])[0]) - np.exp(probe.log_probabilities))
    return float(np.abs(np.concatenate(gaps)).mean())


def _low_rank_changes(network: TunableWhisper) -> dict[str, torch.Tensor]:
    """In the form that ``Checkpoint`` merges. Empty after full tuning."""
    changes = {}
    for name, module in network.whisper.named_modules():
        if hasattr(module, "lora_A"):
            changes[f"{name}.weight.down"] = module.lora_A["default"].weight
            changes[f"{name}.weight.up"] = module.lora_B["default"].weight * module.scaling["default"]
    if changes:
        embeddings, pause = network.whisper.decoder.embed_tokens.weight, network.speller.pause
        changes[f"{EMBEDDINGS}.down"] = (network.pause - embeddings[pause])[None]
        changes[f"{EMBEDDINGS}.up"] = (torch.arange(len(embeddings)) == pause)[:, None]
    return {name: change.detach().half().cpu().contiguous() for name, change in changes.items()}


def _write_checkpoint(network: TunableWhisper, ingredients: Ingredients, heads: Heads, folder: Path) -> None:
    base = Checkpoint(ingredients.whisper, ingredients.adapter)
    state = {name.replace(".base_layer", ""): weight for name, weight in network.whisper.state_dict().items()}
    if ingredients.adapter:
        weights = {name: torch.tensor(base(name)) for name in state if "lora_" not in name}
    else:
        weights = state | {EMBEDDINGS: state[EMBEDDINGS].clone()}
        weights[EMBEDDINGS][network.speller.pause] = network.pause
    save_file({f"model.{name}": weight.cpu() for name, weight in weights.items()}, folder / "model.safetensors")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(base.file(name), folder / name)
    generation = base.settings("generation_config.json") | {"alignment_heads": heads}
    (folder / "generation_config.json").write_text(json.dumps(generation), encoding="utf-8")
