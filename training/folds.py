"""The features as one fold sees them: against the norms and healthy ranges of its own training speakers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inference.errors import GaeulError
from inference.features.fitting import fit_norms
from inference.features.norms import Norms
from inference.grading.grader import Input, Values, input_matrix
from inference.result import Status, Take
from training.corpora import Row
from training.evaluation import Outside, checks_table, suspicion_of
from training.grading.calibration import Rated, healthy_input
from training.grading.checks import by_speaker, fold_suspicions
from training.selection import Classifier
from training.splits import Split
from training.takes import with_norms


@dataclass(frozen=True, eq=False)
class FoldFeatures:
    norms: Norms
    inputs: tuple[Input, ...]
    matrix: Values  # (take, input), for every take of the corpus

    def matrix_of(self, takes: Sequence[Take]) -> Values:
        """For takes from elsewhere."""
        return input_matrix(self.inputs, [with_norms(take, self.norms) for take in takes])


def fold_features(
    rows: Sequence[Row], takes: Sequence[Take], train: Sequence[int], features: Sequence[str]
) -> FoldFeatures:
    healthy = defaultdict(list)
    for place in train:
        if rows[place].level == 0:
            healthy[rows[place].speaker].append(place)
    norms = fit_norms({speaker: [takes[at] for at in own] for speaker, own in healthy.items()}, rows[0].language)
    measured = [with_norms(take, norms) for take in takes]
    readers = [[measured[place] for place in own] for own in healthy.values()]
    inputs = tuple(healthy_input(feature, readers) for feature in features)
    return FoldFeatures(norms, inputs, input_matrix(inputs, measured))


def check_classifiers(
    fitted: Sequence[tuple[FoldFeatures, Classifier]],
    rows: Sequence[Row],
    takes: Sequence[Take],
    splits: Sequence[Split],
    outside: Outside,
    outside_takes: Mapping[Row, Take],
) -> str:
    """The table of checks, for one classifier a split."""
    known = dict(zip(*scored_only([*outside_takes, *rows], [*outside_takes.values(), *takes]), strict=True))
    outside = outside.only(known.__contains__)

    def judge(index: int, judged: Sequence[Row]) -> Values:
        fold, classifier = fitted[index]
        return suspicion_of(classifier.probabilities(fold.matrix_of([known[row] for row in judged])))

    model = fold_suspicions(rows, splits, outside.lists, judge)
    return checks_table({f"{len(fitted[0][0].inputs)} features": model}, rows, splits, outside)


def scored_only(rows: Sequence[Row], takes: Sequence[Take]) -> tuple[list[Row], list[Take]]:
    """The takes that the application would grade, and their rows."""
    kept = [place for place, take in enumerate(takes) if take.status is Status.SCORED and take.words]
    return [rows[place] for place in kept], [takes[place] for place in kept]


def rate_speakers(rows: Sequence[Row], scores: Values) -> list[Rated]:
    """From held-out scores. Cuts through scores that do not tell patients from the healthy would grade at random."""
    rated = [Rated(level, values) for (_, level), values in by_speaker(rows, scores).items()]
    healthy, ill = ([each.scores.mean() for each in rated if bool(each.level) is side] for side in (False, True))
    if not np.mean(ill) > np.mean(healthy):
        raise GaeulError("grader_no_signal")
    return rated


def require_both_groups(rows: Sequence[Row]) -> None:
    """Every fold must have someone healthy and someone ill to learn from."""
    ill = {row.speaker for row in rows if row.level}
    healthy = {row.speaker for row in rows} - ill
    if min(len(healthy), len(ill)) < 2:
        raise GaeulError("experiment_too_few_speakers", healthy=len(healthy), patients=len(ill))
