"""What every evaluation shows beside its model, since a model can score well by learning the room."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from inference.errors import GaeulError
from inference.grading.grader import Values
from inference.recogniser.mel import log_mel
from training.corpora import Row
from training.splits import Split

Judge = Callable[[int, Sequence[Row]], Values]
"""The probability of dysarthria that the model of one fold gives each row."""

RESAMPLES = 2000
SILENCE_BANDS = 40


@dataclass(frozen=True)
class Share:
    """So many speakers of so many, shown with an exact 95% interval. ``count`` may be a mean over draws."""

    count: float
    total: int

    def __str__(self) -> str:
        if not self.total:
            return "not measured"
        low = beta.ppf(0.025, self.count, self.total - self.count + 1) if self.count else 0
        high = beta.ppf(0.975, self.count + 1, self.total - self.count) if self.count < self.total else 1
        return f"{round(self.count, 1):g} of {self.total} ({low:.0%} to {high:.0%})"


@dataclass(frozen=True, eq=False)
class Suspicion:
    """Each take's probability of dysarthria, from a model that never met its speaker."""

    rows: Sequence[Row]
    probabilities: Values

    def speakers_right(self) -> Share:
        """A speaker is flagged if their takes' mean is above a half."""
        pooled = by_speaker(self.rows, self.probabilities)
        return Share(sum((values.mean() > 0.5) == (level > 0) for (_, level), values in pooled.items()), len(pooled))

    def speakers_flagged(self) -> Share:
        pooled = by_speaker(self.rows, self.probabilities)
        return Share(sum(values.mean() > 0.5 for values in pooled.values()), len(pooled))

    def take_accuracy(self) -> str:
        right = (self.probabilities > 0.5) == np.array([row.level > 0 for row in self.rows])
        return balanced_over_speakers(self.rows, right, detection=True)


def by_speaker(rows: Sequence[Row], values: ArrayLike) -> dict[tuple[str, int], Values]:
    """By speaker and level, since one speaker may be rated at several visits."""
    pooled = defaultdict(list)
    for row, value in zip(rows, np.asarray(values, dtype=np.float64), strict=True):
        pooled[row.speaker, row.level].append(value)
    return {key: np.array(each) for key, each in pooled.items()}


def balanced_over_speakers(rows: Sequence[Row], right: ArrayLike, *, detection: bool = False) -> str:
    """The mean of the classes' recalls, with the 95% interval from drawing each class's speakers again."""
    classes = defaultdict(list)
    for (_, level), values in by_speaker(rows, right).items():
        classes[min(level, 1) if detection else level].append((values.sum(), len(values)))
    random = np.random.default_rng(0)
    counts = [np.array(speakers) for speakers in classes.values()]
    drawn = [random.choice(each, (RESAMPLES, len(each))).sum(axis=1) for each in counts]
    low, high = np.percentile(np.mean([each[:, 0] / each[:, 1] for each in drawn], axis=0), [2.5, 97.5])
    return f"{np.mean([each[:, 0].sum() / each[:, 1].sum() for each in counts]):.1%} ({low:.0%} to {high:.0%})"


def fold_suspicions(
    rows: Sequence[Row], splits: Sequence[Split], others: Sequence[Sequence[Row]], judge: Judge
) -> list[Suspicion]:
    """For the tested rows, then for each other list: the mean over the folds that never met a row's speaker."""
    said: list[dict[Row, list[float]]] = [defaultdict(list) for _ in range(len(others) + 1)]
    for index, split in enumerate(splits):
        met = {rows[place].speaker for place in split.train}
        unmet = ([row for row in other if row.speaker not in met] for other in others)
        for found, judged in zip(said, [[rows[place] for place in split.test], *unmet], strict=True):
            for row, probability in zip(judged, judge(index, judged) if judged else (), strict=True):
                found[row].append(probability)
    return [Suspicion([*found], np.array([np.mean(each) for each in found.values()])) for found in said]


def silence_control(rows: Sequence[Row], splits: Sequence[Split], *others: Sequence[Row]) -> list[Suspicion]:
    """Detect dysarthria from the quietest tenth of each take."""
    every = [row for each in (rows, *others) for row in each]
    spectra, ill = dict(zip(every, _quiet_spectra(every), strict=True)), np.array([row.level > 0 for row in rows])
    usable = [split for split in splits if len(set(ill[split.train])) > 1]
    models = [
        make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", max_iter=1000)).fit(
            [spectra[rows[at]] for at in split.train], ill[split.train]
        )
        for split in usable
    ]
    return fold_suspicions(
        rows, usable, others, lambda index, judged: models[index].predict_proba([spectra[row] for row in judged])[:, 1]
    )


def _quiet_spectra(rows: Sequence[Row]) -> Values:
    spectra = np.zeros((len(rows), SILENCE_BANDS))
    for spectrum, row in zip(spectra, rows, strict=True):
        try:
            mel = log_mel(np.pad(row.recording().samples, (0, 400), mode="wrap"), SILENCE_BANDS)
        except GaeulError:
            continue
        spectrum[:] = mel[:, np.argsort(mel.mean(axis=0))[: max(mel.shape[1] // 10, 1)]].mean(axis=1)
    return spectra
