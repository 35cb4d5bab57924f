"""Turn the raw scores of rated speakers into the cuts and spreads of a grader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.isotonic import IsotonicRegression

from inference.errors import GaeulError
from inference.grading.grader import Grader, Input, Material, Values
from inference.result import Evidence, Language, Take
from training.corpora import Scale

HEALTHY_RANGE_SD = 2.0
LEAST_SPEAKER_SPREAD = 0.3
TINY = 1e-3


@dataclass(frozen=True, eq=False)
class Rated:
    """One speaker at one rating, and the raw score of each of their takes."""

    level: int
    scores: Values


def healthy_input(feature: str, healthy: Sequence[Sequence[Take]], log_offset: float | None = None) -> Input:
    """The mean of healthy speakers' averages and two standard deviations either side, within what their takes reach."""
    blank = Input(feature, 0, 0, 0, log_offset=log_offset)
    measured = ([value for take in takes if (value := take.features.get(feature)) is not None] for takes in healthy)
    seen = [blank.seen(np.array(values)) for values in measured if values]
    if not seen:
        return blank
    means = np.array([values.mean() for values in seen])
    reach = HEALTHY_RANGE_SD * float(means.std(ddof=min(len(means) - 1, 1)))
    every = np.concatenate(seen)
    bounds = np.clip(means.mean() + reach * np.array([-1, 0, 1]), every.min(), every.max())
    low, middle, high = (round(blank.shown(float(bound)), 6) for bound in bounds)
    return Input(feature, low, middle, high, log_offset=log_offset)


def calibrate(
    rated: Sequence[Rated],
    *,
    scale: Scale,
    language: Language,
    materials: Sequence[Material],
    recogniser: str,
    inputs: Sequence[Input],
    evidence: Evidence = Evidence.CROSS_VALIDATED,
    network: str | None = None,
    caveats: Sequence[str] = (),
    card: Mapping[str, Any] | None = None,
) -> Grader:
    """Each cut lies halfway between the typical speakers of two levels. Give it out-of-fold scores."""
    centres = level_centres(rated, len(scale.labels))
    within = [float(each.scores.var(ddof=1)) for each in rated if len(each.scores) > 1]
    grader = Grader(
        language=language,
        materials=tuple(materials),
        recogniser=recogniser,
        scale=scale.name,
        labels=scale.labels,
        evidence=evidence,
        inputs=tuple(inputs),
        cuts=tuple(((centres[:-1] + centres[1:]) / 2).tolist()),
        level_width=float(np.diff(centres).mean()),
        speaker_spread=0.0,
        take_spread=float(np.sqrt(np.mean(within))) if within else 0.0,
        network=network,
        caveats=tuple(caveats),
        card=card or {},
    )
    return with_speaker_spread(grader, [(each.level, float(grader.on_the_scale(each.scores.mean()))) for each in rated])


def with_speaker_spread(grader: Grader, placed: Sequence[tuple[int, float]]) -> Grader:
    """From speakers' levels and scores, each level weighing the same. A score beyond an end level is no error."""
    levels, scores = np.array(placed).T
    misses = (np.clip(scores, 0, len(grader.cuts)) - levels) ** 2
    spread = np.sqrt(np.mean([misses[levels == level].mean() for level in np.unique(levels)]))
    return replace(grader, speaker_spread=max(float(spread), LEAST_SPEAKER_SPREAD))


def level_centres(rated: Sequence[Rated], levels: int) -> Values:
    """Rising with the level. A level that nobody has is placed by its neighbours."""
    present = sorted({each.level for each in rated})
    if len(present) < 2:
        raise GaeulError("grader_one_level")
    means = [np.mean([each.scores.mean() for each in rated if each.level == level]) for level in present]
    rising = IsotonicRegression().fit_transform(present, means) + TINY * np.array(present)
    step = (rising[-1] - rising[0]) / (present[-1] - present[0])
    every = np.arange(levels)
    return np.asarray(np.interp(every, present, rising) + step * (every - np.clip(every, present[0], present[-1])))
