"""Run the paper's experiments on a corpus, and write them up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inference.bundles.bundle import Bundle
from inference.errors import GaeulError
from inference.grading.grader import Values
from inference.result import Take
from training.corpora import Row
from training.evaluation import Outside
from training.experiments.encodings import ENCODERS, Encodings
from training.experiments.heads import Head, head_probabilities
from training.experiments.study import FeatureSet, fit_feature_sets, permutation_importance
from training.experiments.tables import draw_figure, tables
from training.folds import check_classifiers, require_both_groups, scored_only
from training.progress import progress
from training.splits import Split, grouped_folds, paper_split
from training.takes import assess_rows


@dataclass(frozen=True)
class Plan:
    bundle: Bundle
    cache: Path
    folds: int | None  # None for the paper's 8:1:1
    head_epochs: int
    seed: int


@dataclass(frozen=True)
class Tuned:
    """Takes from recognisers that were tuned without each split's test takes, and the last of those recognisers."""

    bundle: Bundle
    takes: Sequence[Take]


def write_report(given: Sequence[Row], outside: Outside, plan: Plan, path: Path, tuned: Tuned | None = None) -> str:
    """Every model is tested on the same takes: those that the application scores."""
    recogniser = tuned.bundle if tuned else plan.bundle
    rows, takes = scored_only(given, tuned.takes if tuned else assess_rows(given, recogniser.folder, plan.cache))
    require_both_groups(rows)
    splits = _splits(given, rows, plan)
    encodings = Encodings(plan.bundle, plan.cache / "encodings")
    takes = [
        replace(take, features={**take.features, **waveform})
        for take, waveform in zip(takes, encodings.waveform(rows), strict=True)
    ]
    study = fit_feature_sets(rows, takes, splits, plan.seed)
    heads, importance = _heads(rows, splits, encodings, plan), permutation_importance(study, plan.seed)
    others = [*outside.healthy, *outside.far]
    outside_takes = dict(zip(others, assess_rows(others, recogniser.folder, plan.cache), strict=True))
    fitted = [(each.fold, each.classifier) for each in study.fitted[FeatureSet.RECOGNITION]]
    checks = check_classifiers(fitted, rows, takes, splits, outside, outside_takes)
    split = f"{len(splits)} folds of speakers" if plan.folds else "8:1:1 of the takes, the same speakers on all sides"
    facts = (
        f"- {len(rows)} of {len(given)} sentences were scored, by {len({row.speaker for row in rows})} speakers.\n"
        f"- Split: {split}; {len(study.tested)} takes tested; seed {plan.seed}.\n"
        f"- Recogniser: {recogniser.manifest.sources['whisper']}."
    )
    report = f"# Recognition-based features\n\n{facts}\n\n{tables(study, heads, importance)}\n\n## Checks\n\n{checks}\n"
    draw_figure(importance, path.parent)
    path.write_text(report, encoding="utf-8")
    return report


def _splits(given: Sequence[Row], rows: Sequence[Row], plan: Plan) -> list[Split]:
    """The paper's split is drawn from the given rows, as it is for tuning."""
    if plan.folds:
        return grouped_folds(rows, plan.folds, plan.seed)
    drawn = paper_split(given, plan.seed)
    sides = ({given[place] for place in side} for side in (drawn.train, drawn.test, drawn.validation))
    split = Split(*([place for place, row in enumerate(rows) if row in side] for side in sides))
    if not split.test:
        raise GaeulError("experiment_too_small")
    return [split]


def _heads(rows: Sequence[Row], splits: Sequence[Split], encodings: Encodings, plan: Plan) -> dict[str, Values]:
    found = {}
    for encoder in ENCODERS:
        states = encodings.states(rows, encoder)
        for head in Head:
            name = f"{encoder} + {head}"
            found[name] = np.concatenate(
                [
                    head_probabilities(head, states, rows, split, plan.head_epochs, plan.seed)
                    for split in progress(splits, name)
                ]
            )
    return found
