"""Check that the alignment heads still follow the words after tuning, and choose others if they do not."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, product

import numpy as np
import torch

from inference.audio.recording import Samples
from inference.recogniser.spec import FRAME_S
from inference.recogniser.timing import token_starts
from training.tuning.examples import Example, Speller
from training.tuning.network import TunableWhisper

Heads = tuple[tuple[int, int], ...]

TOLERANCE_S = 0.1
GOOD_ENOUGH = 0.85


def choose_heads(network: TunableWhisper, examples: Sequence[Example], heads: Heads) -> tuple[Heads, float | None]:
    """The heads, and the share of word boundaries that they place where the labels have them.

    Single words have no boundaries to check, so with nothing else the heads stay and the share is None.
    """
    sentences = [(example, _listening(network, example)) for example in examples if len(example.pieces) > 1]
    if not sentences:
        return heads, None

    def agreement(chosen: Heads) -> float:
        found = [_on_time(network.speller, example, listening, chosen) for example, listening in sentences]
        return float(np.concatenate(found).mean())

    if (share := agreement(heads)) >= GOOD_ENOUGH:
        return heads, share
    every = product(*map(range, sentences[0][1].shape[:2]))
    best = sorted(every, key=lambda head: -agreement(((head[0], head[1]),)))[: len(heads)]
    others = tuple((layer, head) for layer, head in sorted(best))
    return (others, agreement(others)) if agreement(others) > share else (heads, share)


@torch.no_grad()
def _listening(network: TunableWhisper, example: Example) -> Samples:
    """(layer, head, token, frame)."""
    layers: list[torch.Tensor] = []
    tokens = len(network([example], layers))
    return torch.stack(layers)[:, :, -tokens:, : example.frames].float().cpu().numpy()


def _on_time(speller: Speller, example: Example, listening: Samples, heads: Heads) -> list[bool]:
    """A word may start anywhere in the silence before it: the application trims it to the speech."""
    starts_s = token_starts(np.stack([listening[head] for head in heads])) * FRAME_S
    firsts = accumulate(map(len, speller.words(example)[:-1]))
    return [
        before.end_s - TOLERANCE_S <= starts_s[first] <= word.start_s + TOLERANCE_S
        for first, (before, word) in zip(firsts, pairwise(example.spans), strict=True)
    ]
