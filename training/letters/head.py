"""The head and its fitting. ``inference.graphs.letters`` is the same network as a graph."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from inference.audio.recording import Samples
from inference.graphs.builder import Array
from inference.recogniser.letters import ALPHABET, BLANK, spell
from training.progress import progress

WIDTH = 256
CONTEXT_FRAMES = 5  # too few to learn words from
EPOCHS = 8
TEXTS_A_BATCH = 6
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.2


def new_head(channels: int) -> nn.Sequential:
    layers = OrderedDict(
        drop_states=nn.Dropout(0.2),
        narrow=nn.Conv1d(channels, WIDTH, 1),
        bend_narrowed=nn.GELU(),
        drop_narrowed=nn.Dropout(0.1),
        mix=nn.Conv1d(WIDTH, WIDTH, CONTEXT_FRAMES, padding="same"),
        bend_mixed=nn.GELU(),
        drop_mixed=nn.Dropout(0.1),
        spell=nn.Conv1d(WIDTH, len(ALPHABET), 1),
    )
    return nn.Sequential(layers)


def fit_head(texts: Sequence[str], encodings: Sequence[Samples]) -> dict[str, Array]:
    """Its weights, with the standardising of the states folded into the first layer."""
    torch.manual_seed(0)
    frames = np.concatenate(encodings)
    mean, spread = frames.mean(axis=0), frames.std(axis=0)
    states = [torch.from_numpy((each - mean) / spread) for each in encodings]
    letters = [torch.from_numpy(spell(text.split())) for text in texts]
    batches = np.array_split(np.argsort([len(each) for each in states]), max(len(states) // TEXTS_A_BATCH, 1))
    head = new_head(len(mean))
    optimiser = torch.optim.AdamW(head.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, EPOCHS * len(batches), pct_start=0.15)
    for _ in progress(range(EPOCHS), "Fitting"):
        for at in torch.randperm(len(batches)).tolist():
            optimiser.zero_grad()
            _loss(head, [states[each] for each in batches[at]], [letters[each] for each in batches[at]]).backward()
            nn.utils.clip_grad_norm_(head.parameters(), 1)
            optimiser.step()
            schedule.step()
    weights = {name: tensor.numpy() for name, tensor in head.state_dict().items()}
    weights["narrow.weight"] = weights["narrow.weight"] / spread[:, None]
    weights["narrow.bias"] = weights["narrow.bias"] - weights["narrow.weight"][..., 0] @ mean
    return {name: tensor.astype(np.float16) for name, tensor in weights.items()}


def _loss(head: nn.Module, states: list[torch.Tensor], letters: list[torch.Tensor]) -> torch.Tensor:
    heard = head(nn.utils.rnn.pad_sequence(states).permute(1, 2, 0)).log_softmax(1).permute(2, 0, 1)
    frames, counts = ([len(each) for each in side] for side in (states, letters))
    loss = nn.functional.ctc_loss(
        heard, torch.cat(letters), torch.tensor(frames), torch.tensor(counts), BLANK, "sum", zero_infinity=True
    )
    return loss / sum(counts)
