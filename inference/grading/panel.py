"""Choose the graders for an assessment, and withhold the grade where the speech cannot bear one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import resources
from inference.bundles.bundle import Bundle
from inference.errors import GaeulError
from inference.grading.grade import Scored, Scorer, grade, load_scorer
from inference.grading.grader import Grader, Material, read_grader
from inference.grading.other_text import is_other_text
from inference.protocol import Protocol
from inference.result import Grade, Status, Take, Withheld

FOLDER = resources.ROOT / "graders"
PATTERN = "grader-*.json"

ENOUGH_WORDS = 10
ENOUGH_SENTENCES = 5
ENOUGH_PASSAGE_SYLLABLES = 60
POOR = (Status.TOO_QUIET, Status.CLIPPED, Status.NOISY)

Panel = Sequence[tuple[Grader, Scorer]]


def load_panel(bundle: Bundle) -> Panel:
    """A bundle's own graders replace the built-in ones of their language. Each is tied to its recogniser."""
    own = _load(bundle.folder)
    if any(grader.recogniser != bundle.manifest.recogniser for grader, _ in own):
        raise GaeulError("grader_foreign", path=str(bundle.folder))
    replaced = {grader.language for grader, _ in own}
    return own + [
        (grader, scorer)
        for grader, scorer in _load(FOLDER)
        if grader.language not in replaced and grader.recogniser == bundle.manifest.recogniser
    ]


def decide(panel: Panel, takes: Sequence[Take], protocol: Protocol) -> Grade | Withheld:
    heard = _scored(takes)
    scored = [take for take in heard if not is_other_text(take, protocol.language)]
    parts = [
        Scored(grader, scorer, fitting)
        for grader, scorer in panel
        if grader.language == protocol.language and (fitting := [take for take in scored if grader.fits(take.prompt)])
    ]
    if reason := withhold(takes, max((part.grader.lowest_snr_db for part in parts), default=0)):
        return reason
    if not _enough(scored):
        return Withheld.OTHER_TEXT
    if not _enough([take for part in parts for take in part.takes]):
        return Withheld.NO_GRADER
    fitted_here = all("site_trained" in part.grader.caveats for part in parts)
    graded = grade(parts, untested_material=protocol.provisional and not fitted_here)
    return replace(graded, caveats=("other_text_left_out",) * (len(scored) < len(heard)) + graded.caveats)


def withhold(takes: Sequence[Take], lowest_snr_db: float) -> Withheld | None:
    """Noise makes healthy speech look imprecise, so a grade asks more of the room than a transcript does."""
    scored = _scored(takes)
    if not _enough(scored):
        return Withheld.POOR_RECORDING if any(take.status in POOR for take in takes) else Withheld.TOO_LITTLE_SPEECH
    ratios_db = [take.quality.snr_db for take in scored if take.quality and take.quality.snr_db is not None]
    return Withheld.POOR_RECORDING if ratios_db and median(ratios_db) < lowest_snr_db else None


def _scored(takes: Sequence[Take]) -> list[Take]:
    return [take for take in takes if take.status is Status.SCORED and take.words]


def _enough(takes: Sequence[Take]) -> bool:
    """Ten words, five sentences, a passage, or a mixture that adds up to as much."""
    words = sum(Material.of(take.prompt) is Material.WORDS for take in takes)
    syllables = [
        take.features.get("syllable_count") or 0 for take in takes if Material.of(take.prompt) is Material.SENTENCES
    ]
    sentences = max(len(syllables) / ENOUGH_SENTENCES, sum(syllables) / ENOUGH_PASSAGE_SYLLABLES)
    return words / ENOUGH_WORDS + sentences >= 1 - 1e-9


def _load(folder: Path) -> list[tuple[Grader, Scorer]]:
    graders = [read_grader(path) for path in sorted(folder.glob(PATTERN))]
    return [(grader, load_scorer(grader, folder)) for grader in graders]
