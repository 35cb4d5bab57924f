"""Choose a classifier with scikit-learn, where the paper used AutoML.

Every class weighs the same in fitting, in choosing and in calibrating. Nothing here sees a split's test takes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from inference.errors import GaeulError
from inference.grading.grader import Values
from training.corpora import Row
from training.metrics import Confusion
from training.splits import Split, grouped_folds

Levels = NDArray[np.int_]

INNER_FOLDS = 4
TREES = 60
PROBABILITY_FLOOR = 0.01
SHARPNESS = (0.1, 4.0)


def _logistic(strength: float) -> Callable[[int], Any]:
    return lambda seed: make_pipeline(
        StandardScaler(), LogisticRegression(C=strength, class_weight="balanced", max_iter=1000)
    )


def _forest(kind: Any) -> Callable[[int], Any]:
    return lambda seed: kind(TREES, min_samples_leaf=3, class_weight="balanced", random_state=seed)


CANDIDATES: Mapping[str, Callable[[int], Any]] = {
    "logistic, C=0.01": _logistic(0.01),
    "logistic, C=0.1": _logistic(0.1),
    "logistic, C=1": _logistic(1.0),
    "extra trees": _forest(ExtraTreesClassifier),
    "random forest": _forest(RandomForestClassifier),
}
"""From a seed to an estimator. Simplest first, since the first of equals is chosen."""


@dataclass(frozen=True)
class Classifier:
    name: str
    estimator: Any
    sharpness: float  # temperature scaling: the power that probabilities are raised to
    classes: int

    def probabilities(self, matrix: Values) -> Values:
        """(take, level), as if all levels were equally common. One that training lacked keeps only the floor."""
        return _sharpened(_raw_probabilities(self.estimator, matrix, self.classes), self.sharpness)


def select_classifier(matrix: Values, rows: Sequence[Row], split: Split, seed: int = 0) -> Classifier:
    """Fitted on ``split.train``. Chosen and calibrated on ``split.validation``, or else in folds of speakers."""
    levels, classes = np.array([row.level for row in rows]), len(rows[0].scale.labels)
    if len(set(levels[split.train])) < 2:
        raise GaeulError("experiment_too_small")
    trials = _trials(rows, levels, split, seed)
    name, sharpness = next(iter(CANDIDATES)), 1.0
    if trials:
        true = np.concatenate([levels[trial.test] for trial in trials])
        found = {
            name: np.concatenate(
                [
                    _raw_probabilities(_fit(name, matrix, levels, each, seed), matrix[each.test], classes)
                    for each in trials
                ]
            )
            for name in CANDIDATES
        }
        name = max(found, key=lambda name: Confusion.of(true, found[name].argmax(axis=1), classes).balanced_accuracy)
        sharpness = _sharpness(found[name], true)
    return Classifier(name, _fit(name, matrix, levels, split, seed), sharpness, classes)


def _trials(rows: Sequence[Row], levels: Levels, split: Split, seed: int) -> list[Split]:
    """A take whose level a fold cannot learn tells nothing about the candidates, so it is not tested."""
    if split.validation:
        folds = [(split.train, split.validation)]
    else:
        places = np.array(split.train)
        inner = grouped_folds([rows[place] for place in split.train], INNER_FOLDS, seed)
        folds = [(places[fold.train].tolist(), places[fold.test].tolist()) for fold in inner]
    trials = []
    for train, test in folds:
        known = set(levels[train])
        if len(known) > 1 and (tested := [place for place in test if levels[place] in known]):
            trials.append(Split(train, tested, []))
    return trials


def _fit(name: str, matrix: Values, levels: Levels, split: Split, seed: int) -> Any:
    # Checking the same arguments again for every tree takes longer than growing it on a few hundred takes.
    with config_context(skip_parameter_validation=True):
        return CANDIDATES[name](seed).fit(_as_deployed(matrix[split.train]), levels[split.train])


def _raw_probabilities(estimator: Any, matrix: Values, classes: int) -> Values:
    spread = np.zeros((len(matrix), classes))
    spread[:, estimator.classes_] = estimator.predict_proba(_as_deployed(matrix))
    return spread


def _as_deployed(matrix: Values) -> Values:
    return matrix.astype(np.float32).astype(np.float64)


def _sharpened(probabilities: Values, sharpness: float) -> Values:
    return np.asarray(softmax(sharpness * np.log(probabilities + PROBABILITY_FLOOR), axis=1))


def _sharpness(probabilities: Values, true: Levels) -> float:
    weights = compute_sample_weight("balanced", true)

    def loss(sharpness: float) -> float:
        return float(-weights @ np.log(_sharpened(probabilities, sharpness)[np.arange(len(true)), true]))

    return float(minimize_scalar(loss, bounds=SHARPNESS).x)
