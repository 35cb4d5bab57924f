"""Assess a corpus with the application's own pipeline, so that fitted and deployed features cannot drift apart."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from inference import __version__
from inference.alignment.align import Alignment, align
from inference.assessor import Assessor
from inference.audio.recording import Recording
from inference.bundles.bundle import digest, open_bundle
from inference.errors import GaeulError
from inference.features.measured import Measured
from inference.features.norms import Norms
from inference.features.pauses import place_pauses
from inference.features.segments import find_segments
from inference.features.take import timing_features
from inference.result import Language, Status, Take
from training.corpora import Row
from training.corpora.rows import as_prompt
from training.progress import progress


@dataclass(frozen=True)
class Condition:
    """A change made to each recording first, such as added noise."""

    name: str
    apply: Callable[[Recording], Recording]


AS_RECORDED = Condition("", lambda recording: recording)


def assess_rows(
    rows: Sequence[Row], bundle_folder: Path, cache_folder: Path, condition: Condition = AS_RECORDED
) -> list[Take]:
    """One take for each row. A cached take keeps the norms that it was measured with: see ``with_norms``."""
    recogniser = open_bundle(bundle_folder).manifest.recogniser
    assessor = cache(lambda: Assessor(bundle_folder))
    cache_folder.mkdir(parents=True, exist_ok=True)

    def assess(row: Row) -> Take:
        key = repr((__version__, recogniser, digest(row.path), row.span, row.prompt, str(row.language), condition.name))
        stored = cache_folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        if stored.exists():
            return replace(msgspec.json.decode(stored.read_bytes(), type=Take), path=str(row.path))
        take = assessor().assess_take(condition.apply(row.recording()), row.as_prompt())
        unfinished = stored.with_suffix(".unfinished")
        unfinished.write_bytes(msgspec.json.encode(take))
        unfinished.replace(stored)
        return take

    takes = []
    for row in progress(rows, "Assessing"):
        try:
            takes.append(assess(row))
        except (FileNotFoundError, GaeulError) as error:
            if isinstance(error, GaeulError) and error.details.get("path") != str(row.path):
                raise
            takes.append(Take(str(row.path), row.prompt, Status.UNREADABLE))
    return takes


def with_norms(take: Take, norms: Norms) -> Take:
    """Measure a take's timing against other norms, such as those of one fold. No network runs."""
    if take.status is not Status.SCORED:
        return take
    alignment = _aligned(take.prompt, norms.language, take.transcript)
    pauses = place_pauses(take.pauses, take.words, alignment, norms)
    segments = find_segments(take.words, pauses, alignment)
    timing = timing_features(take.words, pauses, alignment, norms, segments) if segments and alignment.units else {}
    return replace(take, pauses=pauses, features={**take.features, **Measured.of(timing).values})


@lru_cache(maxsize=16_384)
def _aligned(prompt: str, language: Language, transcript: str) -> Alignment:
    """Cached, since every fold measures the same takes."""
    return align(as_prompt(prompt, language), transcript)
