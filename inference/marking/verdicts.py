"""Clear, wrong, or could not tell."""

from dataclasses import dataclass

from inference.alignment.align import Alignment
from inference.marking.evidence import Evidence, gather
from inference.marking.rules import Rules, default_rules
from inference.recogniser.excerpt import Excerpt
from inference.result import Characters, Mark, MarkKind, Unsure


@dataclass(frozen=True)
class Verdicts:
    """Both are in the prompt's order. A word or syllable that is in neither is clear."""

    marks: tuple[Mark, ...]
    unsure: tuple[Unsure, ...] = ()


def judge_reading(excerpt: Excerpt, alignment: Alignment) -> Verdicts:
    return decide(gather(excerpt, alignment), default_rules())


def decide(evidence: Evidence, rules: Rules) -> Verdicts:
    """A word is wrong only if something else was heard and fits clearly better. A doubt or a gap leaves it untold."""
    limits = rules.thresholds[evidence.material]
    marks: list[Mark] = []
    unsure: list[Unsure] = []
    for suspicion in evidence.suspicions:
        if suspicion.repeats or suspicion.margin < limits.wrong_below:
            marks += suspicion.marks
        elif suspicion.margin < limits.clear_from:
            unsure += (Unsure(mark.expected, mark.in_prompt) for mark in suspicion.marks if mark.expected)
    unsure += (unit for doubt in evidence.doubts if doubt.margin < limits.clear_from for unit in doubt.units)
    unsure += (gap.unit for gap in evidence.gaps if rules.gap.score(gap.cues) > limits.gap_above)
    wrong = {mark.in_prompt for mark in marks}

    added = [mark.in_prompt for mark in marks if mark.kind is MarkKind.INSERTED]
    for echo in sorted(evidence.echoes, key=lambda echo: -rules.echo.score(echo.cues)):
        if rules.echo.score(echo.cues) > limits.echo_above and not any(touch(echo.in_prompt, each) for each in added):
            marks.append(echo.mark)
            added.append(echo.in_prompt)
    return Verdicts(
        tuple(sorted(marks, key=lambda mark: mark.in_prompt[0])),
        tuple(
            sorted(
                (unit for unit in dict.fromkeys(unsure) if unit.in_prompt not in wrong), key=lambda unit: unit.in_prompt
            )
        ),
    )


def touch(one: Characters, other: Characters) -> bool:
    """Whether two slices overlap, or have no more than a space between them."""
    return one[0] <= other[1] + 1 and other[0] <= one[1] + 1
