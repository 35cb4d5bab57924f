"""A site's own grader, from the classifier that model selection chooses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from inference.features.names import PAPER_FEATURES
from inference.grading.grader import Grader, Material, encode_grader
from inference.result import Take
from training.classifier_graph import classifier_graph
from training.corpora import Row
from training.evaluation import Outside, summarise_takes
from training.folds import check_classifiers, fold_features, rate_speakers, require_both_groups, scored_only
from training.grading.calibration import calibrate
from training.progress import progress
from training.selection import select_classifier
from training.splits import Split, grouped_folds

FOLDS = 5


@dataclass(frozen=True)
class SiteGrader:
    grader: Grader
    files: Mapping[str, bytes]  # for ``extend_bundle``: the grader, its classifier and the site's norms
    report: str


def fit_site_grader(
    rows: Sequence[Row],
    takes: Sequence[Take],
    recogniser: str,
    *,
    outside: Outside | None = None,
    outside_takes: Mapping[Row, Take] | None = None,
    features: Sequence[str] = PAPER_FEATURES,
    folds: int = FOLDS,
    seed: int = 0,
    card: Mapping[str, Any] | None = None,
) -> SiteGrader:
    """No take may come from a recogniser tuned on its speaker. ``recogniser`` is that of the bundle it will go into.

    The levels part where the scores of held-out speakers say, each scored by a selection made without them.
    """
    given, (rows, takes) = len(rows), scored_only(rows, takes)
    require_both_groups(rows)
    scale, language, splits = rows[0].scale, rows[0].language, grouped_folds(rows, folds, seed)
    held_out, fitted = np.zeros((len(rows), len(scale.labels))), []
    for split in progress(splits, "Selecting a classifier"):
        fold = fold_features(rows, takes, split.train, features)
        fitted.append((fold, classifier := select_classifier(fold.matrix, rows, split, seed)))
        held_out[split.test] = classifier.probabilities(fold.matrix[split.test])

    everyone = Split([*range(len(rows))], [], [])
    final = fold_features(rows, takes, everyone.train, features)
    classifier = select_classifier(final.matrix, rows, everyone, seed)
    summary = {"classifier": classifier.name, "takes given": given, **summarise_takes(rows, held_out)}
    network = f"grader-{language}.onnx"
    grader = calibrate(
        rate_speakers(rows, held_out @ np.arange(len(scale.labels))),
        scale=scale,
        language=language,
        materials=sorted({Material.of(take.prompt) for take in takes}),
        recogniser=recogniser,
        inputs=final.inputs,
        network=network,
        caveats=["site_trained"],
        card={**(card or {}), "evaluation": summary},
    )
    lengths = [len(take.prompt) for take in takes]
    grader = replace(grader, prompt_lengths=(min(lengths), max(lengths)))
    files = {
        f"grader-{language}.json": encode_grader(grader),
        network: classifier_graph(classifier, final.matrix),
        f"norms-{language}.json": msgspec.json.encode(final.norms),
    }

    checks = check_classifiers(fitted, rows, takes, splits, outside or Outside(), outside_takes or {})
    return SiteGrader(
        grader, files, "".join(f"- {name}: {value}\n" for name, value in summary.items()) + f"\n{checks}\n"
    )
