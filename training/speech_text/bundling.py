"""A bundle whose grader of English words is the paper's pair of networks."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from inference.bundles.build import extend_bundle
from inference.bundles.bundle import Bundle
from inference.grading.grader import Material, encode_grader
from inference.result import Evidence, Language, Status, Take
from inference.speech_text import feature_name
from training.corpora.scales import DETECTION
from training.evaluation import summarise_takes
from training.folds import rate_speakers
from training.grading.calibration import calibrate, healthy_input
from training.grading.checks import by_speaker
from training.progress import progress
from training.speech_text.export import export_networks
from training.speech_text.fitting import Trainer
from training.speech_text.settings import severity_task
from training.speech_text.study import Design


def write_bundle(base: Bundle, folder: Path, design: Design, trainer: Trainer, checks: str) -> float:
    """Returns the graph's largest difference from torch.

    A word's score is its expected level. The levels part where the scores of held-out speakers say. The grade is
    provisional, since folds of one corpus cannot show that the networks hear the speech and not the room.
    """
    rows = [word.row for word in design.words]
    severity = severity_task(rows)
    scale = rows[0].scale if severity else DETECTION
    if severity is None:
        rows = [replace(row, scale=scale, severity=scale.labels[min(row.level, 1)]) for row in rows]
    final = trainer.cascade(design.words, severity)
    levels = [scale.labels.index(label) for label in final.labels]
    held_out = np.zeros((len(rows), len(scale.labels)))
    for split in progress(design.folds, "Calibrating"):
        cascade = trainer.cascade(design.training_words(split.train), severity)
        held_out[np.ix_(split.test, levels)] = cascade.probabilities([design.words[place] for place in split.test])

    inputs = []
    for level in levels[1:]:
        name = feature_name(scale.labels[level])
        healthy = [values for (_, rated), values in by_speaker(rows, held_out[:, level]).items() if not rated]
        takes = [[Take("", "", Status.SCORED, features={name: value}) for value in values] for values in healthy]
        ranged = healthy_input(name, takes)
        inputs.append(replace(ranged, weight=float(level), healthy_high=min(ranged.healthy_high, 1.0)))
    raw = (held_out[:, levels[1:]] - [each.healthy_middle for each in inputs]) @ levels[1:]
    grader = calibrate(
        rate_speakers(rows, raw),
        scale=scale,
        language=Language.EN,
        materials=[Material.WORDS],
        recogniser=base.manifest.recogniser,
        inputs=inputs,
        evidence=Evidence.PROVISIONAL,
        caveats=["site_trained"],
        card={"recipe": asdict(trainer.recipe), "evaluation": summarise_takes(rows, held_out), "checks": checks},
    )
    files, difference = export_networks(final, design.words)
    extend_bundle(base, folder, {**files, "grader-en.json": encode_grader(grader)})
    return difference
