"""The provisional Korean grader: weights and cuts from TORGO's sentences, the healthy range from Korean readers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inference.grading.grader import Grader, Material
from inference.result import Evidence, Language
from training.corpora.scales import NIHSS
from training.grading import sources, spoiling
from training.grading.calibration import healthy_input
from training.grading.checks import Share
from training.grading.english import DURATION, LOWEST_SNR_DB, PAUSING, SURPRISE, Graded
from training.grading.folds import Fold
from training.grading.ordinal import Recipe, fit
from training.grading.speakers import Speaker
from training.markdown import table

# One recipe, with no feature that only English has. The strong ridge keeps all three in play.
RECIPE = Recipe("Whisper's likelihood and timing", (SURPRISE, DURATION, PAUSING), ridge=0.5)
NIHSS_OF_TORGO = (0, 1, 1, 2)
FOLDS = 3
SPOILING = (
    *map(spoiling.slowed, (0.8, 0.65, 0.5)),
    *map(spoiling.paused, (0.4, 0.8, 1.5)),
    *map(spoiling.slurred, (60, 120, 180)),
    spoiling.both(spoiling.slowed(0.5), spoiling.paused(1.5)),
)


def on_nihss(fold: Fold) -> Grader:
    """In English, from TORGO's own speakers."""
    rated = [each for each in fold.training(Material.SENTENCES) if not each.outside]
    return fit([RECIPE], [replace(each, level=NIHSS_OF_TORGO[each.level]) for each in rated], NIHSS)


def in_korean(grader: Grader, readers: Fold) -> Grader:
    healthy = [speaker.takes for speaker in readers.training(Material.SENTENCES)]
    inputs = [
        replace(healthy_input(each.feature, healthy, each.log_offset), weight=each.weight) for each in grader.inputs
    ]
    return replace(
        grader,
        language=Language.KO,
        inputs=tuple(inputs),
        evidence=Evidence.PROVISIONAL,
        lowest_snr_db=LOWEST_SNR_DB,
        caveats=("untested_on_korean_patients", "not_stroke_population"),
    )


def korean_grader(source: sources.Sources, whole: Fold, folds: Sequence[Fold], readers: Fold) -> tuple[Grader, str]:
    """The grader, and its report."""
    english, rows = on_nihss(whole), source.rows("healthy-korean")
    names = sorted({row.speaker for row in rows})
    held_out = [Fold(readers.everyone, names[index::FOLDS], Language.KO) for index in range(FOLDS)]
    graders = {fold: in_korean(english, fold) for fold in held_out}

    def graded(speakers: Sequence[Speaker]) -> list[Graded]:
        return [
            Graded(fold.measure(each), grader)
            for fold, grader in graders.items()
            for each in speakers
            if each.name in fold.held
        ]

    final, healthy = in_korean(english, readers), graded(readers.everyone)
    rooms = [replace(row, speaker=f"{row.speaker} {row.columns['room']}") for row in source.rows("korean-rooms")]
    in_rooms = [Graded(readers.measure(each), final) for each in source.speakers(rooms)]
    torgo = [
        Graded(each, on_nihss(fold)) for fold in folds for each in fold.tested(Material.SENTENCES) if not each.outside
    ]
    figures = {
        "Healthy Korean readers who get 0": str(Share(sum(not each.level for each in healthy), len(healthy))),
        "Their draws of six sentences that get 0": f"{np.mean([each.scores < 0.5 for each in healthy]):.1%}",
        "Speaker and room pairs that get 0": str(Share(sum(not each.level for each in in_rooms), len(in_rooms))),
        "TORGO speakers left out, in English": ", ".join(
            f"{each.speaker.name} {each.level}" for each in sorted(torgo, key=lambda each: each.speaker.level)
        ),
    }
    few = sources.one_visit([row for row in rows if row.speaker in names[::11]])
    changed = {"as recorded": graded(source.speakers(few))}
    changed |= {condition.name: graded(source.speakers(few, condition)) for condition in SPOILING}
    lines = [[name, *(f"{each.scores.mean():.2f}" for each in speakers)] for name, speakers in changed.items()]
    header = ["Score after", *(f"Reader {number + 1}" for number in range(len(lines[0]) - 1))]
    card = {"recipes": [RECIPE.name], "data": [sources.TORGO, sources.KOREAN], "evaluation": figures}
    report = table(["Check", "Result"], figures.items()) + "\n\n" + table(header, lines)
    return replace(final, recogniser=source.recogniser, card=card), report
