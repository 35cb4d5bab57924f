"""Nested folds: norms, recipe, weights and cuts are all chosen without the speakers who are then graded."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from inference.features.fitting import fit_norms
from inference.features.norms import Norms
from inference.grading.grader import Grader, Material, Values
from inference.result import Language, Take
from training.corpora import Scale
from training.grading.ordinal import Recipe, fit, scores
from training.grading.speakers import Speaker
from training.takes import with_norms

NO_PROMPT_NORMS = 1_000_000  # readers a prompt would need: the default norms hold for any text


@dataclass(frozen=True, eq=False)
class Fold:
    """``held`` names the speakers left out. Everyone is measured against norms fitted without them."""

    everyone: Sequence[Speaker]
    held: Collection[str]
    language: Language = Language.EN

    @cached_property
    def norms(self) -> Norms:
        healthy: dict[str, list[Take]] = defaultdict(list)
        for speaker in self.everyone:
            if not speaker.level and speaker.name not in self.held:
                healthy[speaker.name] += speaker.takes
        return fit_norms(healthy, self.language, NO_PROMPT_NORMS)

    @cached_property
    def _measured(self) -> list[Speaker]:
        return [self.measure(speaker) for speaker in self.everyone]

    def measure(self, speaker: Speaker) -> Speaker:
        return speaker.changed(partial(with_norms, norms=self.norms))

    def training(self, material: Material) -> list[Speaker]:
        return [
            each for each in self._measured if each.material is material and each.name not in self.held and each.takes
        ]

    def tested(self, material: Material) -> list[Speaker]:
        return [each for each in self._measured if each.material is material and each.name in self.held]


def deal(speakers: Sequence[Speaker], rated: Sequence[Collection[str]] | None = None) -> list[set[str]]:
    """One fold for each speaker of the rated corpus, or for each given group. Outside speakers are dealt round."""
    groups = rated or [{name} for name in sorted({each.name for each in speakers if not each.outside})]
    outside = sorted({each.name for each in speakers if each.outside})
    return [{*group, *outside[index :: len(groups)]} for index, group in enumerate(groups)]


def choose(recipes: Sequence[Recipe], speakers: Sequence[Speaker], scale: Scale) -> Recipe:
    """The one whose scores lie nearest the ratings of speakers left out in turn, each level weighing the same."""

    def loss(recipe: Recipe) -> float:
        misses: dict[int, list[Values]] = defaultdict(list)
        for held in deal(speakers):
            grader = fit(recipe, [each for each in speakers if each.name not in held], scale)
            for speaker in (each for each in speakers if each.name in held):
                misses[speaker.level].append(np.clip(scores(grader, speaker), 0, len(grader.cuts)) - speaker.level)
        return float(np.mean([np.square(each).mean() for each in misses.values()]))

    return recipes[0] if len(recipes) == 1 else min(recipes, key=loss)


def fit_folds(
    folds: Sequence[Fold], recipes: Sequence[Recipe], material: Material, scale: Scale
) -> Mapping[Fold, Grader]:
    return {
        fold: fit(choose(recipes, fold.training(material), scale), fold.training(material), scale) for fold in folds
    }
