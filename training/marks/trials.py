"""The evidence of every reading against every prompt tried, gathered once, so that rules can be compared for free."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from inference import __version__
from inference.alignment.align import Alignment, align
from inference.assessor import Assessor
from inference.bundles.bundle import digest, open_bundle
from inference.examiner import Examiner
from inference.marking.evidence import Evidence, Material, material_of
from inference.protocol import Prompt
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.whisper import Whisper
from inference.result import Characters, Span
from training.marks.planting import Plant
from training.marks.prompts import Swap, other_prompts
from training.marks.readings import hear_speaker
from training.marks.sample import SYNTHETIC, Speaker
from training.progress import progress


@dataclass(frozen=True)
class Trial:
    corpus: str
    speaker: str
    level: int
    take: str
    prompt: str
    transcript: str
    material: Material
    units: int
    evidence: Evidence | None  # None if the take is not scored
    plant: Plant | None = None
    swap: Swap | None = None
    target: Characters | None = None
    muted: Span | None = None

    @property
    def intact(self) -> bool:
        return self.plant is None and self.swap is None


def collect(speakers: Sequence[Speaker], bundle: Path, cache_folder: Path) -> list[Trial]:
    recogniser = open_bundle(bundle).manifest.recogniser
    whisper: Callable[[], Whisper] = cache(lambda: Assessor(bundle, "cpu").whisper)
    trials = []
    for speaker in progress(speakers, "Listening to speakers"):
        key = repr((__version__, recogniser, speaker.prompts, [(digest(row.path), row.prompt) for row in speaker.rows]))
        stored = cache_folder / f"marks-{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        if not stored.exists():
            unfinished = stored.with_suffix(".unfinished")
            unfinished.write_bytes(msgspec.json.encode(list(try_speaker(whisper(), speaker))))
            unfinished.replace(stored)
        trials += msgspec.json.decode(stored.read_bytes(), type=list[Trial])
    return trials


def try_speaker(whisper: Whisper, speaker: Speaker) -> Iterator[Trial]:
    """Faults and other prompts are tried on healthy people alone."""
    healthy = speaker.corpus != SYNTHETIC and not speaker.rows[0].level
    for reading in hear_speaker(whisper, speaker.rows, healthy):
        row, excerpt = reading.row, reading.excerpt
        transcript = excerpt.transcript if excerpt else ""
        about = speaker.corpus, row.speaker, row.level, row.path.name
        alignment = align(row.as_prompt(), transcript)
        read = row.prompt, transcript, material_of(alignment), alignment.unit_count
        evidence = _evidence(excerpt, alignment) if excerpt else None
        yield Trial(*about, *read, evidence, reading.plant, None, reading.target, reading.muted)
        if not (healthy and excerpt and reading.plant is None):
            continue
        for swap, text, target in other_prompts(row, speaker.prompts, whisper.vocabulary):
            alignment = align(Prompt(text, row.language), transcript)
            read = text, transcript, material_of(alignment), alignment.unit_count
            evidence = _evidence(excerpt, alignment)
            if swap is Swap.SYLLABLE:  # a doubt or a gap that happened to lie there would be luck
                evidence = Evidence(evidence.material, evidence.suspicions)
            yield Trial(*about, *read, evidence, None, swap, target)


def _evidence(excerpt: Excerpt, alignment: Alignment) -> Evidence:
    return Examiner(None).examine(excerpt, alignment)[0]
