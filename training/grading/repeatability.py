"""How far a measure moves between two visits when the speaker has not changed."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from inference.features.pooling import pool
from inference.grading.grade import linear_scores
from inference.grading.grader import Grader, input_matrix
from training.grading.speakers import TAKES_A_DRAW, Speaker

PAIRS = 20
FEWEST_TAKES = 4
# Counts grow with the length of the text, so they have no band.
MEASURES = (
    "error_rate",
    "words_recognised",
    "speech_rate_sps",
    "articulation_rate_sps",
    "words_per_minute",
    "duration_ratio",
)


def repeatability(speakers: Sequence[Speaker], grader: Grader) -> dict[str, float]:
    """1.96 standard deviations of the difference between two draws of one speaker's takes that share none."""
    random, differences = Random(0), defaultdict(list)
    for speaker in speakers:
        size = min(TAKES_A_DRAW[speaker.material], len(speaker.takes) // 2)
        for _ in range(PAIRS if size >= FEWEST_TAKES else 0):
            takes = random.sample(speaker.takes, 2 * size)
            first, second = (
                {
                    **pool(half).values,
                    "score": float(
                        grader.on_the_scale(linear_scores(grader.inputs, input_matrix(grader.inputs, half)).mean())
                    ),
                }
                for half in (takes[:size], takes[size:])
            )
            for name in (*MEASURES, "score"):
                if (one := first[name]) is not None and (other := second[name]) is not None:
                    differences[name].append(one - other)
    return {name: round(1.96 * float(np.sqrt(np.mean(np.square(each)))), 3) for name, each in differences.items()}
