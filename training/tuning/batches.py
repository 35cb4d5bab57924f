"""The examples of each step. They follow from the seed and the step alone, so any process can take up anywhere."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import ceil
from random import Random

from inference.errors import GaeulError
from training.tuning.examples import Example, Speller
from training.tuning.settings import Settings
from training.tuning.splicing import Splicer


class Batches:
    def __init__(
        self, examples: Sequence[Example], replay: Sequence[Example], settings: Settings, speller: Speller
    ) -> None:
        self._examples, self._replay = (list(filter(speller.fits, each)) for each in (examples, replay))
        if not self._examples:
            raise GaeulError("tuning_no_examples")
        self._settings, self._speller = settings, speller
        self._splicer = Splicer([*self._examples, *self._replay])
        self._replayed = (
            min(ceil(settings.batch_size * settings.replay_share), settings.batch_size - 1) if self._replay else 0
        )
        self._own = settings.batch_size - self._replayed
        self.steps = settings.steps or ceil(settings.epochs * len(self._examples) / self._own)

    def __getitem__(self, step: int) -> list[Example]:
        random, batch = Random(f"{self._settings.seed} step {step}"), []
        for examples, count in ((self._examples, self._own), (self._replay, self._replayed)):
            for drawn in range(step * count, (step + 1) * count):
                epoch, place = divmod(drawn, len(examples))
                example = examples[_order(len(examples), self._settings.seed, epoch)[place]]
                if random.random() < self._settings.splice_share:
                    spliced = self._splicer.any_fault(example, random)
                    example = spliced if self._speller.fits(spliced) else example
                batch.append(example)
        return batch

    def fingerprint(self, base: str) -> str:
        """The same only for the same weights, settings and examples."""
        digest = hashlib.sha256(f"{base} {replace(self._settings, save_every=0)} {len(self._examples)}".encode())
        for example in (*self._examples, *self._replay):
            digest.update(f"{example.speaker} {example.text}".encode() + example.samples.tobytes())
        return digest.hexdigest()[:16]


@lru_cache(maxsize=8)
def _order(count: int, seed: int, epoch: int) -> list[int]:
    return Random(f"{seed} epoch {epoch}").sample(range(count), count)
