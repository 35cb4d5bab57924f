"""The thresholds that turn evidence into verdicts. ``gaeul train marks`` sets them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from inference.marking.evidence import Material

DEFAULT = resources.ROOT / "marks.json"


@dataclass(frozen=True)
class Scorer:
    """A logistic regression on named cues. Its score is in log-odds."""

    weights: Mapping[str, float]
    bias: float

    def score(self, cues: Mapping[str, float]) -> float:
        return self.bias + sum(weight * cues[name] for name, weight in self.weights.items())


@dataclass(frozen=True)
class Thresholds:
    wrong_below: float  # margins; between the two, the audio does not tell
    clear_from: float
    gap_above: float  # scores
    echo_above: float


@dataclass(frozen=True)
class Rules:
    thresholds: Mapping[Material, Thresholds]
    gap: Scorer
    echo: Scorer


@cache
def default_rules() -> Rules:
    return msgspec.json.decode(DEFAULT.read_bytes(), type=Rules)
