"""The default beside what else was tried, on single words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from inference.features.waveform import measure_waveform
from inference.grading.grade import linear_scores
from inference.grading.grader import Material
from inference.result import Take
from training.corpora import Row
from training.evaluation import Outside, checks_table
from training.grading.checks import Suspicion
from training.grading.english import DURATION, ERRORS, PAUSING, PRECISION, SURPRISE, WHISPER, Evaluation
from training.grading.folds import Fold, deal
from training.grading.ordinal import Measure, Recipe
from training.grading.sources import Sources
from training.grading.speakers import Speaker
from training.markdown import table
from training.progress import progress
from training.speech_text.checking import network_control
from training.splits import grouped_folds

FOLDS = 4
NETWORKS = {
    "Speech only": (False, False),
    "Speech and text": (True, False),
    "Speech and text, rooms swapped": (True, True),
}
VOICE = (Measure("jitter_percent", 0.1), Measure("shimmer_percent", 0.1), Measure("hnr_db", worse=-1))
NETWORK = Measure("network")
FAMILIES = (
    WHISPER,
    Recipe("CTC likelihood", (PRECISION,)),
    Recipe("Errors in the transcript", (ERRORS,)),
    Recipe("Timing", (DURATION, PAUSING)),
    Recipe("Voice", VOICE),
    Recipe("All of these and the network", (SURPRISE, PRECISION, ERRORS, DURATION, PAUSING, *VOICE, NETWORK)),
)


def compare(source: Sources, everyone: Sequence[Speaker], networks_cache: Path) -> str:
    rows, healthy, far = (
        [row for row in source.rows(name) if Material.of(row.prompt) is Material.WORDS]
        for name in ("torgo", "healthy-words", "torgo-far-mic")
    )
    splits, speakers = grouped_folds(rows, FOLDS), [each for each in everyone if each.material is Material.WORDS]
    models = {
        name: network_control(rows, splits, healthy, far, text=text, swap=swap, cache_folder=networks_cache)
        for name, (text, swap) in NETWORKS.items()
    }
    groups = deal(speakers, [{rows[at].speaker for at in split.test} for split in splits])
    default = Evaluation.of([Fold(speakers, held) for held in groups], Material.WORDS)
    default_suspicions = [_suspicion(default, source, each) for each in (rows, healthy, far)]
    checks = checks_table({**models, "Default": default_suspicions}, rows, splits, Outside(healthy, far))

    extra = {str(row.path): dict(measure_waveform(row.recording()).values) for row in progress(rows + healthy, "Voice")}
    for suspicion in models["Speech and text, rooms swapped"][:2]:
        for row, probability in zip(suspicion.rows, suspicion.probabilities, strict=True):
            extra[str(row.path)][NETWORK.feature] = float(probability)
    return checks + "\n\n" + _families(speakers, extra)


def _suspicion(evaluation: Evaluation, source: Sources, rows: Sequence[Row]) -> Suspicion:
    """Shifted so that the first cut lies at a half."""
    by_path = {str(row.path): row for row in rows}
    judged, values = [], []
    for each in evaluation.regrade(source.speakers(rows)):
        judged += [by_path[take.path] for take in each.speaker.takes]
        values += [
            linear_scores(each.grader.inputs, each.speaker.matrix(each.grader.inputs)) - each.grader.cuts[0] + 0.5
        ]
    return Suspicion(judged, np.concatenate(values))


def _families(speakers: Sequence[Speaker], extra: Mapping[str, Mapping[str, float | None]]) -> str:
    def extended(take: Take) -> Take:
        return replace(take, features={**take.features, **extra[take.path]})

    richer = [speaker.changed(extended) for speaker in speakers]
    folds = [Fold(richer, held) for held in deal(richer)]
    figures = {recipe.name: Evaluation.of(folds, Material.WORDS, [recipe]).figures() for recipe in FAMILIES}
    shown = [
        "Detection right, mean over draws",
        "Spearman correlation, mean over draws",
        "Mean of the recalls",
        "Outside healthy speakers flagged",
    ]
    return table(["Features", *shown], [[name, *(each[key] for key in shown)] for name, each in figures.items()])
