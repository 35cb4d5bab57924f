"""The training loop of the small networks."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from math import inf

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Logits = Callable[[Sequence[int]], Tensor]
"""Runs the network on the takes at these places."""

VALIDATION_SHARE = 0.1
BATCHES_A_POOL = 4
TEST_BATCH = 32
LARGEST_GRADIENT = 5.0


@dataclass(frozen=True)
class Examples:
    logits: Logits
    classes: Sequence[int]
    lengths: Sequence[int]
    train: Sequence[int]
    validation: Sequence[int]  # if there is none, the last epoch is kept


@dataclass(frozen=True)
class Schedule:
    batch_size: int
    epochs: int
    stop_patience: int
    plateau_patience: int


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def set_aside(places: Sequence[int], seed: int) -> tuple[list[int], list[int]]:
    """The training takes, and a tenth of them to decide when to stop."""
    order = np.random.default_rng(seed).permutation(places).tolist()
    cut = round(len(order) * VALIDATION_SHARE)
    return order[cut:], order[:cut]


def fit(
    network: nn.Module,
    optimiser: torch.optim.Optimizer,
    examples: Examples,
    schedule: Schedule,
    class_weights: Tensor | None = None,
) -> float:
    """Leave the network at its best validation loss, ready to predict, and return that loss. Uses torch's seed."""
    classes = torch.tensor(examples.classes)
    loss_of = nn.CrossEntropyLoss(class_weights)
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, patience=schedule.plateau_patience)
    best_loss, best_epoch, best_state = inf, 0, network.state_dict()
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for batch in _batches(examples, schedule.batch_size):
            optimiser.zero_grad()
            loss_of(examples.logits(batch).cpu(), classes[batch]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
            optimiser.step()
        network.eval()
        if not examples.validation:
            continue
        loss = float(loss_of(_run(examples.logits, examples.validation), classes[list(examples.validation)]))
        plateau.step(loss)
        if loss < best_loss:
            best_loss, best_epoch, best_state = loss, epoch, deepcopy(network.state_dict())
        elif epoch - best_epoch >= schedule.stop_patience:
            break
    network.load_state_dict(best_state)
    return best_loss


def probabilities(logits: Logits, places: Sequence[int]) -> NDArray[np.float64]:
    return _run(logits, places).double().softmax(dim=1).numpy()


def balancing_weights(classes: Sequence[int], count: int) -> Tensor:
    return 1 / torch.bincount(torch.tensor(classes), minlength=count).clamp(min=1)


@torch.no_grad()
def _run(logits: Logits, places: Sequence[int]) -> Tensor:
    return torch.cat([logits(places[at : at + TEST_BATCH]).cpu() for at in range(0, len(places), TEST_BATCH)])


def _batches(examples: Examples, size: int) -> list[list[int]]:
    """Sorted by length within small pools: less padding, while a batch still mixes slow and quick speakers."""
    batches = []
    for pool in torch.randperm(len(examples.train)).split(size * BATCHES_A_POOL):
        places = sorted((examples.train[index] for index in pool.tolist()), key=examples.lengths.__getitem__)
        batches += [places[at : at + size] for at in range(0, len(places), size)]
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]
