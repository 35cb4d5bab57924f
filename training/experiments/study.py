"""Fit every model of Tables 4 to 8 on the same splits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from inference.features.names import PAPER_FEATURES, PRONUNCIATION_CORRECTNESS, STRUCTURAL_PROSODY
from inference.features.waveform import WAVEFORM_FEATURES
from inference.grading.grader import Values
from inference.result import Take
from training.corpora import Row
from training.experiments.feature_selection import select_features
from training.folds import FoldFeatures, fold_features
from training.metrics import Confusion
from training.progress import progress
from training.selection import Classifier, Levels, select_classifier
from training.splits import Split

FEATURES = PAPER_FEATURES + WAVEFORM_FEATURES
PERMUTATIONS = 10


class FeatureSet(StrEnum):
    WAVEFORM = "Waveform"
    RECOGNITION = "SR-features"
    PROSODY = "Only structural prosody"
    PRONUNCIATION = "Only pronunciation correctness"
    WITHOUT_SELECTION = "Integrated-without-FS"
    BEFORE_SELECTION = "Integrated-before-FS"
    AFTER_SELECTION = "Integrated-after-FS"


@dataclass(frozen=True, eq=False)
class Fitted:
    """One feature set in one split."""

    fold: FoldFeatures
    classifier: Classifier


@dataclass(frozen=True, eq=False)
class Study:
    rows: Sequence[Row]
    splits: Sequence[Split]
    fitted: Mapping[FeatureSet, Sequence[Fitted]]

    @property
    def tested(self) -> list[int]:
        return [place for split in self.splits for place in split.test]

    def confusion(self, probabilities: Values) -> Confusion:
        """``probabilities`` are in the order of ``tested``."""
        true = [self.rows[place].level for place in self.tested]
        return Confusion.of(true, probabilities.argmax(axis=1), probabilities.shape[1])

    def probabilities(self, features: FeatureSet) -> Values:
        pairs = zip(self.fitted[features], self.splits, strict=True)
        return np.concatenate([each.classifier.probabilities(each.fold.matrix[split.test]) for each, split in pairs])


def fit_feature_sets(rows: Sequence[Row], takes: Sequence[Take], splits: Sequence[Split], seed: int) -> Study:
    """The takes hold the waveform features too. Norms, features and classifier are chosen without the test takes."""
    levels, fitted = np.array([row.level for row in rows]), defaultdict(list)
    for split in progress(splits, "Selecting classifiers"):
        whole = fold_features(rows, takes, split.train, FEATURES)
        for name, columns in _columns(whole.matrix[split.train], levels[split.train], seed).items():
            fold = replace(whole, inputs=tuple(whole.inputs[at] for at in columns), matrix=whole.matrix[:, columns])
            fitted[name].append(Fitted(fold, select_classifier(fold.matrix, rows, split, seed)))
    return Study(rows, splits, fitted)


def permutation_importance(study: Study, seed: int) -> dict[str, Values]:
    """The fall in balanced accuracy each time a feature is shuffled, most important first.

    It is shuffled among the test takes of all folds: within one fold they may all be one speaker's.
    """
    fitted, random = study.fitted[FeatureSet.RECOGNITION], np.random.default_rng(seed)
    tested = np.concatenate([each.fold.matrix[split.test] for each, split in zip(fitted, study.splits, strict=True)])
    ends = np.cumsum([len(split.test) for split in study.splits])[:-1]
    unshuffled = study.confusion(study.probabilities(FeatureSet.RECOGNITION)).balanced_accuracy
    falls = {}
    for column, each in enumerate(fitted[0].fold.inputs):
        copies = np.tile(tested, (PERMUTATIONS, 1, 1))
        copies[..., column] = random.permuted(copies[..., column], axis=1)
        said = [
            own.classifier.probabilities(np.concatenate(part)).reshape(*part.shape[:2], -1)
            for own, part in zip(fitted, np.split(copies, ends, axis=1), strict=True)
        ]
        shuffled = [study.confusion(copy).balanced_accuracy for copy in np.concatenate(said, axis=1)]
        falls[each.feature] = unshuffled - np.array(shuffled)
    return dict(sorted(falls.items(), key=lambda item: -item[1].mean()))


def _columns(matrix: Values, levels: Levels, seed: int) -> dict[FeatureSet, list[int]]:
    def places(names: Sequence[str]) -> list[int]:
        return [FEATURES.index(name) for name in names]

    def selected(names: Sequence[str]) -> list[int]:
        return places([names[at] for at in select_features(matrix[:, places(names)], levels, seed)])

    return {
        FeatureSet.WAVEFORM: places(WAVEFORM_FEATURES),
        FeatureSet.RECOGNITION: places(PAPER_FEATURES),
        FeatureSet.PROSODY: places(STRUCTURAL_PROSODY),
        FeatureSet.PRONUNCIATION: places(PRONUNCIATION_CORRECTNESS),
        FeatureSet.WITHOUT_SELECTION: places(FEATURES),
        FeatureSet.BEFORE_SELECTION: selected(FEATURES),
        FeatureSet.AFTER_SELECTION: selected(PAPER_FEATURES) + selected(WAVEFORM_FEATURES),
    }
