"""Clear, wrong, or could not tell."""

from collections.abc import Sequence
from dataclasses import dataclass

from inference.marking.echoes import Echo
from inference.marking.evidence import Evidence
from inference.marking.margins import Suspicion
from inference.marking.rules import Rules
from inference.result import Characters, Mark, MarkKind, Unsure

LEAST_DOUBLED_GAIN = -13.0  # below it, the words that sound alike are other words


@dataclass(frozen=True)
class Verdicts:
    """Both are in the prompt's order. A word or syllable that is in neither is clear."""

    marks: tuple[Mark, ...]
    unsure: tuple[Unsure, ...] = ()


def reach_verdicts(evidence: Evidence, rules: Rules) -> Verdicts:
    """A word is wrong only if something else was heard and fits clearly better. A doubt or a gap leaves it untold."""
    limits = rules.thresholds[evidence.material]
    ranked = sorted(evidence.echoes, key=lambda echo: -rules.echo.score(echo.cues))
    echoes = [echo for echo in ranked if rules.echo.score(echo.cues) > limits.echo_above]
    marks: list[Mark] = []
    unsure: list[Unsure] = []
    for suspicion in evidence.suspicions:
        if suspicion.certain or suspicion.margin < limits.wrong_below or _echoed(suspicion, echoes):
            marks += suspicion.marks
        elif suspicion.margin < limits.clear_from:
            unsure += (Unsure(mark.expected, mark.in_prompt) for mark in suspicion.marks if mark.expected)
    unsure += (unit for doubt in evidence.doubts if doubt.margin < limits.clear_from for unit in doubt.units)
    unsure += (gap.unit for gap in evidence.gaps if rules.gap.score(gap.cues) > limits.gap_above)
    wrong = {mark.in_prompt for mark in marks}
    marks += _repetitions(echoes, [mark.in_prompt for mark in marks if mark.kind is MarkKind.INSERTED])
    untold = (unit for unit in dict.fromkeys(unsure) if unit.in_prompt not in wrong)
    return Verdicts(
        tuple(sorted(marks, key=lambda mark: mark.in_prompt[0])), tuple(sorted(untold, key=lambda unit: unit.in_prompt))
    )


def _repetitions(echoes: Sequence[Echo], added: Sequence[Characters]) -> list[Mark]:
    """One mark for each, on the likeliest words, unless the transcript has already ``added`` something there."""
    kept: list[Echo] = []
    for echo in echoes:
        taken = any(touch(echo.in_prompt, place) for place in (*added, *(other.in_prompt for other in kept)))
        if echo.cues["doubled_gain"] > LEAST_DOUBLED_GAIN and not taken and not any(map(echo.shares_a_seam, kept)):
            kept.append(echo)
    return [echo.mark for echo in kept]


def _echoed(suspicion: Suspicion, echoes: Sequence[Echo]) -> bool:
    """Whisper may write a second saying as other words, and be unsure of them. The signal then settles it."""
    added = all(mark.kind is MarkKind.INSERTED for mark in suspicion.marks)
    return added and any(touch(suspicion.marks[0].in_prompt, echo.in_prompt) for echo in echoes)


def touch(one: Characters, other: Characters) -> bool:
    """Whether two slices overlap, or have no more than a space between them."""
    return one[0] <= other[1] + 1 and other[0] <= one[1] + 1
