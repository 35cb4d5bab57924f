"""Set the rules from the trials of the tuning speakers, so that healthy speech earns no more than its allowance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inference.errors import GaeulError
from inference.marking.evidence import Material
from inference.marking.rules import Rules, Scorer, Thresholds
from training.marks.planting import REPETITIONS, Plant
from training.marks.trials import Trial

Cues = Mapping[str, float]


@dataclass(frozen=True)
class Allowance:
    """Shares of healthy words or syllables. They lie below the targets, to leave room for other speakers."""

    wrong: float
    unsure: float
    gaps: float


ALLOWANCES = {
    Material.WORD: Allowance(wrong=0.03, unsure=0.07, gaps=0.005),
    Material.SENTENCE: Allowance(wrong=0.02, unsure=0.03, gaps=0.015),
    Material.KOREAN: Allowance(wrong=0.015, unsure=0.015, gaps=0.005),
}
ECHO_ALLOWANCE = 0.01  # of healthy takes
WRONG_BELOW = np.arange(-2.0, -13.0, -0.25).tolist()
CLEAR_FROM = np.arange(1.0, -3.25, -0.25).tolist()
LEAST_SCORE = -1.0  # lower, and a plain pause is often taken for a gap
SCORE_STEP = 0.1
WITHIN_MUTED_S = 0.05


def fit_rules(trials: Sequence[Trial]) -> Rules:
    gap, echo = _regression(_gap_examples(trials)), _regression(_echo_examples(trials))
    thresholds = {}
    for material, allowance in ALLOWANCES.items():
        healthy = [trial for trial in trials if trial.intact and trial.material is material and trial.evidence]
        if not healthy:
            raise GaeulError("marks_too_few")
        corpora = [[trial for trial in healthy if trial.corpus == name] for name in {each.corpus for each in healthy}]
        each = [_thresholds(corpus, allowance, gap, echo) for corpus in corpora]
        thresholds[material] = Thresholds(
            min(one.wrong_below for one in each),
            min(one.clear_from for one in each),
            max(one.gap_above for one in each),
            max(one.echo_above for one in each),
        )
    return Rules(thresholds, gap, echo)


def _thresholds(trials: Sequence[Trial], allowance: Allowance, gap: Scorer, echo: Scorer) -> Thresholds:
    units = sum(trial.units for trial in trials)
    found = [trial.evidence for trial in trials if trial.evidence]
    suspected = [(each.margin, mark) for one in found for each in one.suspicions for mark in each.marks]
    doubted = [
        min(each.margin for each in one.doubts if unit in each.units)
        for one in found
        for unit in {unit for each in one.doubts for unit in each.units}
    ]
    margins = np.array([margin for margin, _ in suspected])
    wrong_below = next(
        (limit for limit in WRONG_BELOW if (margins < limit).sum() <= allowance.wrong * units), WRONG_BELOW[-1]
    )
    untold = np.array([margin for margin, mark in suspected if mark.expected and margin >= wrong_below] + doubted)
    clear_from = next(
        (limit for limit in CLEAR_FROM if (untold < limit).sum() <= allowance.unsure * units), CLEAR_FROM[-1]
    )
    gaps = [gap.score(each.cues) for one in found for each in one.gaps]
    echoes = [max(echo.score(each.cues) for each in one.echoes) for one in found if one.echoes]
    return Thresholds(
        wrong_below,
        max(clear_from, wrong_below),
        _above_all_but(gaps, int(allowance.gaps * units)),
        _above_all_but(echoes, int(ECHO_ALLOWANCE * len(found))),
    )


def _above_all_but(scores: Sequence[float], allowed: int) -> float:
    return round(max([LEAST_SCORE, *sorted(scores, reverse=True)[allowed:][:1]]) + SCORE_STEP, 1)


def _gap_examples(trials: Sequence[Trial]) -> Iterable[tuple[Cues, bool]]:
    for trial in trials:
        for gap in trial.evidence.gaps if trial.evidence and trial.material is not Material.WORD else ():
            if trial.intact or trial.plant is Plant.PAUSED:
                yield gap.cues, False
            elif (muted := trial.muted) and min(gap.end_s, muted.end_s) - max(
                gap.start_s, muted.start_s
            ) > WITHIN_MUTED_S:
                yield gap.cues, True


def _echo_examples(trials: Sequence[Trial]) -> Iterable[tuple[Cues, bool]]:
    """An exact copy teaches nothing about people. A repetition that Whisper wrote out needs no finding."""
    for trial in trials:
        if trial.evidence is None or trial.swap:
            continue
        if trial.plant not in REPETITIONS:
            yield from ((echo.cues, False) for echo in trial.evidence.echoes)
        elif trial.plant is not Plant.COPIED and not any(
            not mark.expected for each in trial.evidence.suspicions for mark in each.marks
        ):
            yield from ((echo.cues, True) for echo in trial.evidence.echoes if echo.in_prompt == trial.target)


def _regression(examples: Iterable[tuple[Cues, bool]]) -> Scorer:
    from sklearn.linear_model import LogisticRegression

    pairs = list(examples)
    if len({label for _, label in pairs}) < 2:
        raise GaeulError("marks_too_few")
    names = list(pairs[0][0])
    values = np.array([[cues[name] for name in names] for cues, _ in pairs])
    middle, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-9)
    model = LogisticRegression().fit((values - middle) / spread, [label for _, label in pairs])
    weights = model.coef_[0] / spread
    bias = float(model.intercept_[0] - weights @ middle)
    return Scorer(dict(zip(names, weights.round(3).tolist(), strict=True)), round(bias, 3))
