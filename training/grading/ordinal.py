"""A linear score with cuts between its levels: small enough to be fitted on a few patients."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LinearRegression

from inference.grading.grade import linear_scores
from inference.grading.grader import Grader, Values
from inference.result import Language
from training.corpora import Scale
from training.grading.calibration import Rated, calibrate, healthy_input
from training.grading.speakers import Speaker

HEALTHY_BELOW_FIRST_CUT = 0.97
TIES = 1e-6  # a score equal to that of the healthy is not above it


@dataclass(frozen=True)
class Measure:
    feature: str
    log_offset: float | None = None
    worse: int = 1  # -1 where less is worse. A weight may be zero, but never points the other way.


@dataclass(frozen=True)
class Recipe:
    name: str
    measures: tuple[Measure, ...]
    ridge: float = 0.1


def fit(recipes: Sequence[Recipe], speakers: Sequence[Speaker], scale: Scale) -> Grader:
    """Regress the level on the mean features of visit-sized draws. Each level weighs the same.

    The recipes' weights are averaged. A few patients cannot tell the best one: the winner changes with rounding.
    """
    healthy = [speaker.takes for speaker in speakers if not speaker.level]
    measures = list(dict.fromkeys(measure for recipe in recipes for measure in recipe.measures))
    inputs = [healthy_input(measure.feature, healthy, measure.log_offset) for measure in measures]
    draws = [speaker.matrix(inputs)[speaker.draws].mean(axis=1) for speaker in speakers]
    counts = [len(each) for each in draws]
    signs = np.array([measure.worse for measure in measures])
    levels = np.repeat([speaker.level for speaker in speakers], counts)
    values, shares = np.concatenate(draws) * signs, np.repeat(_shares(speakers), counts)
    weights = np.zeros(len(measures))
    for recipe in recipes:
        own = [measures.index(measure) for measure in recipe.measures]
        weights[own] += signs[own] * _regress(values[:, own], levels, shares, recipe.ridge) / len(recipes)
    inputs = [replace(each, weight=float(weight)) for each, weight in zip(inputs, weights, strict=True)]

    rated = [Rated(speaker.level, linear_scores(inputs, speaker.matrix(inputs))) for speaker in speakers]
    grader = calibrate(
        rated, scale=scale, language=Language.EN, materials=[speakers[0].material], recogniser="", inputs=inputs
    )
    if not any(speaker.outside for speaker in speakers):
        return grader
    return _cut_above_the_healthy(grader, linear_scores(inputs, np.concatenate(draws)), levels)


def scores(grader: Grader, speaker: Speaker) -> Values:
    """Of each draw, on the scale's axis."""
    raw = linear_scores(grader.inputs, speaker.matrix(grader.inputs))[speaker.draws].mean(axis=1)
    return grader.on_the_scale(raw)


def _shares(speakers: Sequence[Speaker]) -> Values:
    """The corpus's own controls and the outside speakers share the healthy level's weight."""
    sizes = Counter((speaker.level, speaker.outside) for speaker in speakers)
    kinds = Counter(level for level, _ in sizes)
    return np.array([1 / sizes[speaker.level, speaker.outside] / kinds[speaker.level] for speaker in speakers])


def _regress(values: Values, levels: Values, shares: Values, ridge: float) -> Values:
    """Ridge regression with no negative weight, as least squares with a penalty row for each feature."""
    shares = shares / shares.sum()
    centred, width = values - shares @ values, values.shape[1]
    spread = np.maximum(np.sqrt(shares @ centred**2), 1e-9)
    model = LinearRegression(fit_intercept=False, positive=True).fit(
        np.concatenate([centred / spread, np.eye(width)]),
        np.concatenate([levels - shares @ levels, np.zeros(width)]),
        np.concatenate([shares, np.full(width, ridge)]),
    )
    return np.asarray(model.coef_ / spread)


def _cut_above_the_healthy(grader: Grader, raw: Values, levels: Values) -> Grader:
    """Many healthy speakers place the first cut. Equal steps lead on to the worst level, so none needs its own data."""
    first = float(np.quantile(raw[levels == 0], HEALTHY_BELOW_FIRST_CUT)) + TIES
    step = max((float(raw[levels == levels.max()].mean()) - first) / (int(levels.max()) - 0.5), grader.level_width / 10)
    return replace(grader, cuts=tuple(first + step * index for index in range(len(grader.cuts))), level_width=step)
