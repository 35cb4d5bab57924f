"""Clear, wrong, or could not tell."""

from dataclasses import dataclass

from inference.alignment.align import Alignment
from inference.recogniser.excerpt import Excerpt
from inference.result import Mark, Unsure

WRONG_BELOW = -3.0


@dataclass(frozen=True)
class Verdicts:
    marks: tuple[Mark, ...]
    unsure: tuple[Unsure, ...] = ()


def judge_reading(excerpt: Excerpt, alignment: Alignment) -> Verdicts:
    """A difference is marked only where the prompt fits the sound clearly worse than what was heard."""
    gains = excerpt.gains([difference.mended for difference in alignment.differences])
    marks: list[Mark] = []
    unsure: list[Unsure] = []
    for difference, gain in zip(alignment.differences, gains, strict=True):
        if gain < WRONG_BELOW:
            marks += difference.marks
        else:
            unsure += [Unsure(mark.expected, mark.in_prompt) for mark in difference.marks if mark.expected]
    return Verdicts(tuple(marks), tuple(unsure))
