"""A grader: a JSON file that says how takes are scored and where the levels part."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.errors import GaeulError
from inference.result import Evidence, Language, Take

Values = NDArray[np.float64]

LEEWAY = 1.5


class Material(StrEnum):
    WORDS = "words"
    SENTENCES = "sentences"

    @classmethod
    def of(cls, prompt: str) -> "Material":
        return cls.SENTENCES if " " in prompt else cls.WORDS


@dataclass(frozen=True)
class Input:
    """A take feature. The healthy range is that of speakers' averages, and a missing value counts as the middle."""

    feature: str
    healthy_low: float
    healthy_middle: float
    healthy_high: float
    weight: float = 0.0
    log_offset: float | None = None  # if given, the grader sees log(value + log_offset)

    def seen(self, values: Values) -> Values:
        return values if self.log_offset is None else np.log(values + self.log_offset)

    def shown(self, seen: float) -> float:
        return seen if self.log_offset is None else float(np.exp(seen)) - self.log_offset


@dataclass(frozen=True)
class Grader:
    """A take's raw score is the weighted sum of its inputs' distances from the healthy middle.

    With ``network``, an ONNX file beside this one, it is instead the expected level under that classifier: its input
    ``features`` is float32 (take, input) and its output ``probabilities`` is (take, label).
    A speaker's raw score is the mean over takes, and ``cuts`` are the raw scores at which each next level begins.
    """

    language: Language
    materials: tuple[Material, ...]
    recogniser: str
    scale: str
    labels: tuple[str, ...]
    evidence: Evidence
    inputs: tuple[Input, ...]
    cuts: tuple[float, ...]
    level_width: float  # in raw score, of the two open levels at the ends
    speaker_spread: float  # in levels: how far speakers whom it has not met land from their rating
    take_spread: float  # in raw score, among the takes of one speaker
    network: str | None = None
    lowest_snr_db: float = 0.0
    prompt_lengths: tuple[int, int] | None = None  # fewest and most characters, if its inputs grow with the prompt
    caveats: tuple[str, ...] = ()
    card: Mapping[str, Any] = field(default_factory=dict)  # training data, its terms, and the evaluation

    def fits(self, prompt: str) -> bool:
        shortest, longest = self.prompt_lengths or (0, len(prompt))
        return Material.of(prompt) in self.materials and shortest / LEEWAY <= len(prompt) <= longest * LEEWAY

    def on_the_scale(self, raw: ArrayLike) -> Values:
        """Each cut lands halfway between two levels."""
        values = np.asarray(raw, dtype=np.float64)
        beyond = values - np.clip(values, self.cuts[0], self.cuts[-1])
        return np.asarray(np.interp(values, self.cuts, np.arange(len(self.cuts)) + 0.5) + beyond / self.level_width)

    def level_of(self, score: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(np.clip(np.floor(np.add(score, 0.5)), 0, len(self.cuts)), dtype=np.intp)


def input_matrix(inputs: Sequence[Input], takes: Sequence[Take]) -> Values:
    """(take, input), as a grader sees them."""
    columns = []
    for each in inputs:
        values = np.array([take.features.get(each.feature) for take in takes], dtype=np.float64)
        columns.append(each.seen(np.where(np.isnan(values), each.healthy_middle, values)))
    return np.stack(columns, axis=1)


def encode_grader(grader: Grader) -> bytes:
    return msgspec.json.format(msgspec.json.encode(grader)) + b"\n"


def read_grader(path: Path) -> Grader:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Grader)
    except (OSError, msgspec.DecodeError) as error:
        raise GaeulError("grader_invalid", path=str(path), cause=str(error)) from None
