"""The scales that corpora are rated on."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    name: str
    labels: tuple[str, ...]  # by level, from no dysarthria to the most severe


DETECTION = Scale("detection", ("none", "dysarthric"))
TORGO = Scale("torgo", ("none", "mild", "moderate", "severe"))
NIHSS = Scale("nihss", ("none", "mild_to_moderate", "severe"))
UASPEECH = Scale("uaspeech", ("none", "high", "mid", "low", "very_low"))
SCALES = (DETECTION, TORGO, NIHSS, UASPEECH)


def scale_of(labels: Iterable[str]) -> Scale | None:
    """The first scale that has all the labels."""
    given = set(labels)
    return next((scale for scale in SCALES if given <= set(scale.labels)), None)
