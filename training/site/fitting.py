"""Fit the site's norms and grader, and write them into its bundle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from inference.bundles.build import extend_bundle
from inference.features.norms import load_norms
from inference.grading.grade import load_scorer
from inference.grading.grader import Grader, encode_grader, input_matrix
from inference.result import Evidence, Take
from training.corpora import Row
from training.folds import scored_only
from training.markdown import percent
from training.metrics import Confusion
from training.site.measuring import Measured, Plan
from training.site_grader import fit_site_grader
from training.takes import with_norms


def fit_bundle(rows: Sequence[Row], measured: Measured, plan: Plan, terms: str, out: Path) -> str:
    """The report of its evaluation."""

    def part(places: Sequence[int]) -> tuple[list[Row], list[Take]]:
        return [rows[place] for place in places], [measured.takes[place] for place in places]

    fitted, takes = part(measured.split.train if measured.split else range(len(rows)))
    card = {
        "speakers": dict(
            Counter(severity for _, severity in dict.fromkeys((row.speaker, row.severity) for row in fitted))
        ),
        "terms": terms,
        "tuning": plan.tuning,
        "split": "the paper's 8:1:1" if measured.split else "by speaker",
    }
    site = fit_site_grader(fitted, takes, measured.bundle.manifest.recogniser, seed=plan.seed, card=card)
    files, report = dict(site.files), site.report
    if measured.split and plan.tuning:
        files[f"grader-{site.grader.language}.json"] = encode_grader(
            replace(site.grader, evidence=Evidence.PROVISIONAL)
        )
        report = (
            f"The recogniser has heard these speakers: the figures flatter, and grades are provisional.\n\n{report}"
        )
    extend_bundle(measured.bundle, out, {**files, "evaluation.md": report.encode()})
    if measured.split:
        report += f"\n{_test(site.grader, out, *scored_only(*part(measured.split.test)))}\n"
    return report


def _test(grader: Grader, bundle: Path, rows: Sequence[Row], takes: Sequence[Take]) -> str:
    """The bundle's own grader, on each take alone."""
    if not rows:
        return "No take of the paper's test set could be scored."
    norms = load_norms(bundle / f"norms-{grader.language}.json")
    raw = load_scorer(grader, bundle)(input_matrix(grader.inputs, [with_norms(take, norms) for take in takes]))
    confusion = Confusion.of([row.level for row in rows], np.searchsorted(grader.cuts, raw), len(grader.labels))
    figures = f"accuracy {percent(confusion.accuracy)}%, balanced accuracy {percent(confusion.balanced_accuracy)}%"
    return f"The paper's test set ({len(rows)} takes, by speakers who are in training too): {figures}."
