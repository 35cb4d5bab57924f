"""Automatic feature selection in the two steps of featurewiz, which the paper used, with a forest for its XGBoost."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import mutual_info_classif

from inference.grading.grader import Values
from training.selection import TREES, Levels

MOST_CORRELATION = 0.9
LEAST_IMPORTANCE = 0.5  # of the mean


def select_features(matrix: Values, levels: Levels, seed: int) -> list[int]:
    """Of correlated columns keep the most informative, then drop those that a forest hardly uses."""
    varying = np.flatnonzero(np.ptp(matrix, axis=0) > 0)
    if len(varying) < 2 or len(set(levels)) == len(levels):
        return list(range(matrix.shape[1]))
    values = matrix[:, varying]
    correlation = np.abs(np.corrcoef(values, rowvar=False))
    kept: list[int] = []
    for column in np.argsort(-mutual_info_classif(values, levels, random_state=seed), kind="stable"):
        if (correlation[column, kept] <= MOST_CORRELATION).all():
            kept.append(column)
    forest = ExtraTreesClassifier(TREES, class_weight="balanced", random_state=seed).fit(values[:, kept], levels)
    importance = forest.feature_importances_
    return sorted(varying[kept][importance >= LEAST_IMPORTANCE * importance.mean()].tolist())
