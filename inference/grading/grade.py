"""Pool takes into one grade, with its interval and its reasons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import NormalDist

import numpy as np

from inference.grading.grader import Grader, Input, Material, Values, input_matrix
from inference.result import Evidence, Grade, Reason, Take
from inference.runtime import Network

Scorer = Callable[[Values], Values]
"""The raw score of each row of an input matrix."""

MOST_REASONS = 4
Z_90 = 1.645
TAKES_THE_PRIOR_IS_WORTH = 4
SYLLABLES_A_SENTENCE = 12


@dataclass(frozen=True)
class Scored:
    """Takes that one grader scores."""

    grader: Grader
    scorer: Scorer
    takes: Sequence[Take]


def load_scorer(grader: Grader, folder: Path) -> Scorer:
    if grader.network is None:
        return partial(linear_scores, grader.inputs)
    path = folder / grader.network
    network = cache(lambda: Network(path))
    levels = np.arange(len(grader.labels), dtype=np.float64)
    return lambda matrix: network()({"features": matrix.astype(np.float32)})["probabilities"] @ levels


def linear_scores(inputs: Sequence[Input], matrix: Values) -> Values:
    return np.asarray((matrix - _healthy(inputs)) @ np.array([each.weight for each in inputs]))


def take_weights(takes: Sequence[Take]) -> Values:
    """A word or a sentence counts once, and a passage as the sentences that it would make."""
    syllables = np.array([take.features.get("syllable_count") or 0 for take in takes], dtype=np.float64)
    is_passage = np.array([Material.of(take.prompt) is Material.SENTENCES for take in takes])
    return np.where(is_passage, np.maximum(syllables / (2 * SYLLABLES_A_SENTENCE), 1), 1)


def grade(parts: Sequence[Scored], *, untested_material: bool = False) -> Grade:
    """``parts`` share one scale. Where there are words and sentences, each counts by how precise it is."""
    estimates = np.array([_estimate(part) for part in parts])
    precision = 1 / estimates[:, 1] ** 2
    score, error = float(np.average(estimates[:, 0], weights=precision)), float(precision.sum() ** -0.5)
    main = parts[int(precision.argmax())]
    grader = main.grader
    level = int(grader.level_of(score))
    below = [NormalDist(score, np.hypot(error, grader.speaker_spread)).cdf(k + 0.5) for k in range(len(grader.cuts))]
    caveats = ["mild_not_ruled_out"] * (level == 0) + ["untested_material"] * untested_material
    return Grade(
        scale=grader.scale,
        level=level,
        label=grader.labels[level],
        score=score,
        interval=(score - Z_90 * error, score + Z_90 * error),
        probabilities=dict(zip(grader.labels, np.diff([0, *below, 1]).tolist(), strict=True)),
        evidence=Evidence.PROVISIONAL if untested_material else grader.evidence,
        reasons=_reasons(main),
        caveats=(*caveats, *grader.caveats),
    )


def _estimate(part: Scored) -> tuple[float, float]:
    """The score and its standard error. Few takes say little about their own spread, so the grader's is mixed in."""
    grader, weights = part.grader, take_weights(part.takes)
    raw = part.scorer(input_matrix(grader.inputs, part.takes))
    mean = float(np.average(raw, weights=weights))
    squares = float(weights @ (raw - mean) ** 2) + TAKES_THE_PRIOR_IS_WORTH * grader.take_spread**2
    error = max(float(np.sqrt(squares / (len(raw) - 1 + TAKES_THE_PRIOR_IS_WORTH) / weights.sum())), 1e-6)
    low, score, high = grader.on_the_scale([mean - error, mean, mean + error]).tolist()
    return score, (high - low) / 2


def _reasons(part: Scored) -> tuple[Reason, ...]:
    """An input's contribution is how far the score would fall if that input alone were typical of healthy readers."""
    grader, weights = part.grader, take_weights(part.takes)
    matrix = input_matrix(grader.inputs, part.takes)

    def score(values: Values) -> float:
        return float(grader.on_the_scale(np.average(part.scorer(values), weights=weights)))

    actual, healthy, reasons = score(matrix), _healthy(grader.inputs), []
    for column, each in enumerate(grader.inputs):
        if any(take.features.get(each.feature) is not None for take in part.takes):
            typical = np.where(np.arange(len(healthy)) == column, healthy, matrix)
            value = each.shown(float(np.average(matrix[:, column], weights=weights)))
            reasons.append(Reason(each.feature, value, each.healthy_low, each.healthy_high, actual - score(typical)))
    return tuple(sorted(reasons, key=lambda reason: -abs(reason.contribution))[:MOST_REASONS])


def _healthy(inputs: Sequence[Input]) -> Values:
    return np.array([each.seen(np.array(each.healthy_middle)) for each in inputs])
