"""Folds: norms, weights and cuts are all fitted without the speakers who are then graded."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from inference.features.fitting import fit_norms
from inference.features.norms import Norms
from inference.grading.grader import Material
from inference.result import Language, Take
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
