"""Tables 4 to 8 and Figure 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from inference.features.waveform import WAVEFORM_FEATURES
from inference.grading.grader import Values
from training.experiments.study import FeatureSet, Study
from training.grading.checks import balanced_over_speakers
from training.markdown import percent, table

FIGURE = "figure-1.png"
MOST_IMPORTANT = 5
SCORES = "Accuracy, %", "Balanced accuracy, %", "95% interval over speakers"
ABLATIONS = FeatureSet.PROSODY, FeatureSet.PRONUNCIATION
INTEGRATED = FeatureSet.WITHOUT_SELECTION, FeatureSet.BEFORE_SELECTION, FeatureSet.AFTER_SELECTION


def tables(study: Study, heads: Mapping[str, Values], importance: Mapping[str, Values]) -> str:
    """``heads`` are the probabilities of the neural baselines, by name."""
    said = {**heads, **{str(features): study.probabilities(features) for features in FeatureSet}}
    ours, waveform = FeatureSet.RECOGNITION, FeatureSet.WAVEFORM

    def scores(names: Sequence[str]) -> str:
        return table(["Model", *SCORES], [[name, *_scores(study, said[name])] for name in names])

    def matrices(names: Sequence[str]) -> str:
        return "\n\n".join(_matrix(study, name, said[name]) for name in names)

    integrated = [[name, _feature_count(study, name), *_scores(study, said[name])] for name in (ours, *INTEGRATED)]
    falls = [[name, percent(each.mean()), percent(each.std())] for name, each in importance.items()]
    chosen = [[name, _choices(study, name)] for name in FeatureSet]
    sections = {
        "Table 4: severity classification": scores([*heads, waveform, ours]),
        "Table 5: confusion matrices": matrices([*heads, waveform, ours]),
        "Table 6: each category alone": scores([ours, *ABLATIONS]),
        "Table 7: confusion matrices of each category": matrices(ABLATIONS),
        "Table 8: integrated sets": table(["Model", "Features (waveform + SR), mean of folds", *SCORES], integrated),
        "Figure 1: permutation importance": f"![The most important features]({FIGURE})\n\n"
        + table(["Feature", "Fall in balanced accuracy, points", "SD over shuffles"], falls),
        "Classifiers chosen": table(["Features", "Classifier (folds)"], chosen),
    }
    return "\n\n".join(f"## {title}\n\n{body}" for title, body in sections.items())


def draw_figure(importance: Mapping[str, Values], folder: Path) -> None:
    names = [*importance][:MOST_IMPORTANT][::-1]
    falls = 100 * np.array([importance[name] for name in names])
    figure = Figure((6, 2.4), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.barh(names, falls.mean(axis=1), xerr=falls.std(axis=1), height=0.6)
    axes.set_xlabel("Fall in balanced accuracy when shuffled, points (± SD)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(folder / FIGURE)


def _scores(study: Study, probabilities: Values) -> list[str]:
    confusion, rows = study.confusion(probabilities), [study.rows[place] for place in study.tested]
    interval = balanced_over_speakers(rows, probabilities.argmax(axis=1) == [row.level for row in rows])
    return [percent(confusion.accuracy), percent(confusion.balanced_accuracy), interval.partition(" ")[2].strip("()")]


def _matrix(study: Study, name: str, probabilities: Values) -> str:
    labels, counts = study.rows[0].scale.labels, study.confusion(probabilities).counts
    lines = [
        [label, *(f"{percent(count / sum(row))}% ({count}/{sum(row)})" for count in row)]
        for label, row in zip(labels, counts, strict=True)
        if any(row)
    ]
    return f"### {name}\n\n" + table(["Rated (down), predicted (across)", *labels], lines)


def _feature_count(study: Study, features: FeatureSet) -> str:
    folds = [[each.feature in WAVEFORM_FEATURES for each in fitted.fold.inputs] for fitted in study.fitted[features]]
    waveform, total = (round(float(np.mean([*map(count, folds)]))) for count in (sum, len))
    return f"{total} ({waveform} + {total - waveform})"


def _choices(study: Study, features: FeatureSet) -> str:
    counts = Counter(each.classifier.name for each in study.fitted[features])
    return "; ".join(f"{name} ({count})" for name, count in counts.most_common())
