"""The default English graders, one for words and one for sentences, and their evaluation."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.stats import spearmanr

from inference.grading.grader import Grader, Material, Values
from inference.grading.panel import withhold
from training.corpora.scales import TORGO
from training.grading import sources
from training.grading.calibration import with_speaker_spread
from training.grading.checks import Share
from training.grading.folds import Fold
from training.grading.ordinal import Measure, Recipe, fit, scores
from training.grading.speakers import Speaker

LOWEST_SNR_DB = 15.0
RESAMPLES = 300

SURPRISE = Measure("prompt_surprise", 0.05)
MISMATCH = Measure("prompt_mismatch", 0.05)
ERRORS = Measure("sound_error_rate", 0.1)
PRECISION = Measure("letter_precision", worse=-1)
DURATION = Measure("duration_ratio", 0.0)
PAUSING = Measure("excess_pause_ratio", 0.1)

WHISPER = Recipe("Whisper's likelihood", (SURPRISE,))
TIMED = (
    Recipe("Whisper's likelihood and timing", (SURPRISE, DURATION, PAUSING)),
    Recipe("Both likelihoods and timing", (SURPRISE, PRECISION, DURATION, PAUSING)),
    Recipe("Errors, Whisper's likelihood and timing", (SURPRISE, MISMATCH, ERRORS, DURATION, PAUSING)),
    Recipe("Errors, both likelihoods and timing", (SURPRISE, ERRORS, PRECISION, DURATION, PAUSING)),
)
# Slow but clear reading is dysarthria too, so every recipe for sentences has timing in it.
RECIPES = {
    Material.WORDS: (WHISPER, Recipe("Errors and Whisper's likelihood", (SURPRISE, MISMATCH, ERRORS)), *TIMED),
    Material.SENTENCES: TIMED,
}


@dataclass(frozen=True, eq=False)
class Graded:
    """A speaker's draws under a grader that never met them."""

    speaker: Speaker
    grader: Grader

    @cached_property
    def scores(self) -> Values:
        return scores(self.grader, self.speaker)

    @property
    def level(self) -> int:
        """That of the typical draw."""
        return int(self.grader.level_of(np.median(self.scores)))

    @property
    def withheld(self) -> bool:
        return withhold(self.speaker.attempts, LOWEST_SNR_DB) is not None


@dataclass(frozen=True, eq=False)
class Evaluation:
    material: Material
    graders: Mapping[Fold, Grader]

    @classmethod
    def of(cls, folds: Sequence[Fold], material: Material, recipes: Sequence[Recipe] | None = None) -> "Evaluation":
        recipes = recipes or RECIPES[material]
        return cls(material, {fold: fit(recipes, fold.training(material), TORGO) for fold in folds})

    @cached_property
    def graded(self) -> list[Graded]:
        found = [Graded(each, grader) for fold, grader in self.graders.items() for each in fold.tested(self.material)]
        return sorted(found, key=lambda each: (each.speaker.level, each.speaker.name))

    @property
    def rated(self) -> list[Graded]:
        return [each for each in self.graded if not each.speaker.outside]

    def regrade(self, speakers: Sequence[Speaker]) -> Iterator[Graded]:
        """Other takes of the same people, each under the fold that left them out."""
        for fold, grader in self.graders.items():
            for speaker in speakers:
                if speaker.material is self.material and speaker.name in fold.held:
                    yield Graded(fold.measure(speaker), grader)

    def figures(self) -> dict[str, str]:
        truth = np.array([each.speaker.level for each in self.rated])
        drawn = np.array([each.scores for each in self.rated])
        levels = self.rated[0].grader.level_of(drawn)
        typical = np.array([each.level for each in self.rated])
        recalls = [float((levels[truth == level] == level).mean()) for level in range(len(TORGO.labels))]
        detected = ((levels > 0) == (truth[:, None] > 0)).mean(axis=1)
        return {
            "Detection right, typical draw": str(Share(int(((typical > 0) == (truth > 0)).sum()), len(truth))),
            "Detection right, mean over draws": str(Share(float(detected.sum()), len(truth))),
            "Spearman correlation, mean over draws": _correlation(drawn, truth),
            "Mean of the recalls": f"{np.mean(recalls):.0%}",
            "Recalls: " + ", ".join(TORGO.labels): ", ".join(f"{recall:.0%}" for recall in recalls),
            "Within one level": f"{(np.abs(levels - truth[:, None]) <= 1).mean():.1%}",
            **self._outside_figures(),
        }

    def _outside_figures(self) -> dict[str, str]:
        outside = [each for each in self.graded if each.speaker.outside]
        groups: dict[str, list[Graded]] = defaultdict(list, {"Outside healthy speakers flagged": outside})
        for each in outside:
            if each.speaker.group:
                groups[f"Flagged: {each.speaker.group}"].append(each)
        figures = {
            name: str(Share(sum(not each.withheld and each.level > 0 for each in group), len(group)))
            for name, group in groups.items()
        }
        return figures | {
            "Outside healthy speakers withheld": str(Share(sum(e.withheld for e in outside), len(outside)))
        }


def final_grader(whole: Fold, evaluation: Evaluation, recogniser: str) -> Grader:
    """Fitted on everyone. Its spread, and so its probabilities, come from the speakers left out."""
    recipes = RECIPES[evaluation.material]
    grader = fit(recipes, whole.training(evaluation.material), TORGO)
    outside = sources.WORDS if evaluation.material is Material.WORDS else sources.PASSAGE
    names = [recipe.name for recipe in recipes]
    card = {"recipes": names, "data": [sources.TORGO, outside], "evaluation": evaluation.figures()}
    grader = replace(
        grader,
        inputs=tuple(each for each in grader.inputs if each.weight),
        recogniser=recogniser,
        lowest_snr_db=LOWEST_SNR_DB,
        caveats=("not_stroke_population",),
        card=card,
    )
    placed = [(each.speaker.level, score) for each in evaluation.rated for score in each.scores]
    return with_speaker_spread(grader, placed)


def _correlation(drawn: Values, truth: Values) -> str:
    """With the 95% interval from drawing the speakers again."""
    random = np.random.default_rng(0)
    picks = (random.integers(len(truth), size=len(truth)) for _ in range(RESAMPLES))
    again = [_spearman(drawn[at, random.integers(drawn.shape[1])], truth[at]) for at in picks if np.ptp(truth[at])]
    low, high = np.percentile(again, [2.5, 97.5])
    return f"{np.mean([_spearman(draw, truth) for draw in drawn.T]):.2f} ({low:.2f} to {high:.2f})"


def _spearman(scores: Values, truth: Values) -> float:
    return float(spearmanr(scores, truth)[0]) if np.ptp(scores) else 0.0
