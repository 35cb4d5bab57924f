"""The paper's neural baselines: a linear layer or a ResNet on a frozen encoder's states."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from inference.grading.grader import Values
from training import epochs
from training.corpora import Row
from training.experiments.encodings import States
from training.splits import Split

LEARNING_RATE = 1e-3
BATCH_SIZE = 8
STOP_PATIENCE = 3
WIDTH = 64
BLOCKS = 3


class Head(StrEnum):
    LINEAR = "Linear"
    RESNET = "ResNet"


class ResNet(nn.Module):
    """Residual blocks of two convolutions over time, then the mean over time."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.stem = nn.Linear(channels, WIDTH)
        self.convolutions = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 3, padding=1) for _ in range(2 * BLOCKS))
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2 * BLOCKS))
        self.classify = nn.Linear(WIDTH, classes)

    def forward(self, states: Tensor, inside: Tensor) -> Tensor:
        value = skipped = self.stem(states) * inside
        for layer, (convolution, norm) in enumerate(zip(self.convolutions, self.norms, strict=True)):
            value = norm(convolution(value.transpose(1, 2)).transpose(1, 2)) * inside
            if layer % 2:
                value = skipped = (value + skipped).relu()
            else:
                value = value.relu()
        logits: Tensor = self.classify(value.sum(dim=1) / inside.sum(dim=1))
        return logits


def head_probabilities(
    head: Head, states: Sequence[States], rows: Sequence[Row], split: Split, most_epochs: int, seed: int
) -> Values:
    """Train on the split's training takes, and classify its test takes."""
    torch.manual_seed(seed)
    device, levels, classes = epochs.best_device(), [row.level for row in rows], len(rows[0].scale.labels)
    means = torch.from_numpy(np.stack([each.mean(axis=0, dtype=np.float32) for each in states])).to(device)
    centre = means[split.train].mean(dim=0)
    network = (nn.Linear if head is Head.LINEAR else ResNet)(len(centre), classes).to(device)
    if isinstance(network, nn.Linear):
        nn.init.zeros_(network.weight)

    def logits(places: Sequence[int]) -> Tensor:
        if head is Head.LINEAR:
            inputs: tuple[Tensor, ...] = (means[list(places)] - centre,)
        else:
            takes = [torch.from_numpy(states[place]) for place in places]
            inside = pad_sequence([torch.ones(len(take), 1) for take in takes], batch_first=True)
            inputs = pad_sequence(takes, batch_first=True).to(device).float() - centre, inside.to(device)
        result: Tensor = network(*inputs)
        return result

    train, validation = (split.train, split.validation) if split.validation else epochs.set_aside(split.train, seed)
    epochs.fit(
        network,
        torch.optim.AdamW(network.parameters(), LEARNING_RATE, fused=True),
        epochs.Examples(logits, levels, [*map(len, states)], train, validation),
        epochs.Schedule(BATCH_SIZE, most_epochs, STOP_PATIENCE, plateau_patience=most_epochs),
        epochs.balancing_weights([levels[place] for place in train], classes),
    )
    return epochs.probabilities(logits, split.test)
