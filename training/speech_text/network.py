"""The speech encoder, the character encoder and the cross-attention classifier.

A batch is a list of takes of any lengths. No layer sees padding, so a take's result does not depend on its batch.
"""

from collections.abc import Sequence
from math import ceil, sqrt

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from inference.audio.recording import Samples
from inference.speech_text import ALPHABET, BANDS

CHANNELS = (16, 32)
STRIDE = 2
DROPOUT = 0.2
HIDDEN = 64
WIDTH = 128
DENSE = (128, 32)


class SpeechTextNetwork(nn.Module):
    """Without ``text`` it is the speech-only baseline: the same classifier, fed by the speech encoder."""

    def __init__(self, classes: int, *, text: bool) -> None:
        super().__init__()
        self.classes = classes
        self.convolutions = Convolutions()
        self.speech = Encoder(self.convolutions.width)
        self.letters = nn.Embedding(len(ALPHABET), HIDDEN) if text else None
        self.text = Encoder(HIDDEN) if text else None
        self.summary = nn.GRU(WIDTH, HIDDEN, batch_first=True)
        self.dense = nn.Sequential(
            nn.Linear(HIDDEN, DENSE[0]), nn.ReLU(), nn.Linear(*DENSE), nn.ReLU(), nn.Linear(DENSE[1], classes)
        )

    def attend(self, mels: Sequence[Samples], spellings: Sequence[NDArray[np.int64]]) -> tuple[Tensor, Tensor | None]:
        """(take, class) logits and (take, letter, step) attention. A softmax of two logits is the paper's sigmoid."""
        device = next(self.parameters()).device
        context, lengths = self.speech(*self.convolutions([torch.from_numpy(mel).to(device) for mel in mels]))
        attention = None
        if self.letters is not None and self.text is not None:
            padding = torch.arange(context.shape[1], device=device) >= lengths[:, None]
            letters = torch.from_numpy(np.concatenate(spellings)).to(device)
            queries, lengths = self.text(self.letters(letters), [*map(len, spellings)])
            scores = queries @ context.transpose(1, 2) / sqrt(WIDTH)
            attention = scores.masked_fill(padding[:, None], -torch.inf).softmax(dim=-1)
            context = attention @ context
        last = self.summary(context)[0][torch.arange(len(lengths)), lengths - 1]
        return self.dense(last), attention


class Convolutions(nn.Module):
    """Two layers, each halving time and frequency.

    Takes are laid end to end with a gap. Padding each to the longest would triple the work, and would tell batch
    normalisation how long they are.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Conv2d(before, after, 3, STRIDE, 1), nn.BatchNorm2d(after), nn.ReLU(), nn.Dropout(DROPOUT))
            for before, after in zip((1, *CHANNELS), CHANNELS, strict=False)
        )
        self.step = STRIDE ** len(CHANNELS)
        self.width = CHANNELS[-1] * BANDS // self.step

    def forward(self, mels: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        """The takes' steps, end to end, and how many each has."""
        gaps = [-len(mel) % self.step + self.step for mel in mels]
        strip = torch.cat([nn.functional.pad(mel, (0, 0, 0, gap)) for mel, gap in zip(mels, gaps, strict=True)])
        runs = torch.tensor([count for mel, gap in zip(mels, gaps, strict=True) for count in (len(mel), gap)])
        inside = torch.tensor([True, False] * len(mels)).repeat_interleave(runs).to(strip.device)
        maps = strip[None, None]
        for layer in self.layers:
            inside = inside[::STRIDE]
            maps = layer(maps) * inside[:, None]
        steps = maps[0].transpose(0, 1).flatten(1).index_select(0, inside.nonzero()[:, 0])
        return steps, [ceil(len(mel) / self.step) for mel in mels]


class Encoder(nn.Module):
    """Two bidirectional GRUs and a dense layer."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (
            nn.ModuleList(nn.GRU(size, HIDDEN, batch_first=True) for size in (width, 2 * HIDDEN)) for _ in range(2)
        )
        self.dense = nn.Linear(2 * HIDDEN, WIDTH)

    def forward(self, steps: Tensor, counts: Sequence[int]) -> tuple[Tensor, Tensor]:
        """From takes laid end to end to (take, step, channel), with each take's length."""
        lengths = torch.tensor(counts, device=steps.device)
        places = torch.arange(max(counts), device=steps.device)
        starts = lengths.cumsum(0) - lengths
        states = nn.functional.embedding(starts[:, None] + places % lengths[:, None], steps)
        # Each take is reversed within its own length: packed sequences do the same, but slowly on a CPU.
        rows = torch.arange(len(counts), device=steps.device)[:, None] * len(places)
        reverse = rows + (lengths[:, None] - 1 - places) % len(places)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            back = backwards(nn.functional.embedding(reverse, states.flatten(0, 1)))[0]
            states = torch.cat([forwards(states)[0], nn.functional.embedding(reverse, back.flatten(0, 1))], dim=-1)
        return self.dense(states), lengths
