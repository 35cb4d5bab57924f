"""The research recordings that the defaults are fitted on and checked with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from inference.bundles.bundle import open_bundle
from inference.grading.grader import Material
from inference.result import Language
from training.corpora import Row, read_corpus
from training.grading.speakers import TAKES_A_DRAW, Speaker, gather
from training.takes import AS_RECORDED, Condition, assess_rows

TORGO = "TORGO (Rudzicz, Namasivayam and Wolff 2012): free for academic, non-profit use, with citation"
WORDS = "Speech Commands (Warden 2018): CC BY 4.0"
PASSAGE = "Speech Accent Archive (Weinberger): CC BY-NC-SA"
KOREAN = "emotiontts_open_db (KAIST, Selvas AI): research only, non-commercial"


@dataclass(frozen=True)
class Sources:
    speech: Path
    bundle: Path
    cache: Path

    @property
    def recogniser(self) -> str:
        return open_bundle(self.bundle).manifest.recogniser

    def rows(self, name: str) -> list[Row]:
        return read_corpus(self.speech / name, Language.KO if "korean" in name else Language.EN)

    def speakers(self, rows: Sequence[Row], condition: Condition = AS_RECORDED) -> list[Speaker]:
        return gather(rows, assess_rows(rows, self.bundle, self.cache, condition))

    def corpora(self, *names: str) -> list[Speaker]:
        return [speaker for name in names for speaker in self.speakers(self.rows(name))]


def one_visit(rows: Sequence[Row]) -> list[Row]:
    """A seeded draw of each speaker's words and sentences."""
    taken: Counter[tuple[str, Material]] = Counter()
    drawn = []
    for row in Random(0).sample(rows, len(rows)):
        material = Material.of(row.prompt)
        taken[row.speaker, material] += 1
        if taken[row.speaker, material] <= TAKES_A_DRAW[material]:
            drawn.append(row)
    return drawn
