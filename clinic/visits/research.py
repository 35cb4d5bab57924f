"""Consented and rated visits as a pseudonymous corpus for ``gaeul train``."""

import csv
import hmac
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clinic.records.audio import Audio
from clinic.records.files import whole_folder
from clinic.records.model import TaskKind, Visit
from clinic.records.store import Store
from inference.errors import GaeulError
from inference.result import Language, Span, Status

MARGIN_S = 0.25


@dataclass(frozen=True)
class Exported:
    manifest: Path
    speakers: int
    takes: int


def export_for_training(store: Store, folder: Path, language: Language, scale: str) -> Exported:
    """One language and one scale at a time, since a grader is fitted on one of each.

    No ID, name, date or note is written. A patient keeps one pseudonym over exports, so that joined exports still
    split by speaker.
    """
    rows = []
    with whole_folder(folder) as staged:
        for patient in store.search():
            speaker = f"S{_pseudonym(store, patient.key)}"
            for visit in store.visits(patient.key):
                if not (visit.consent_training and visit.rating and visit.rating.scale == scale):
                    continue
                session = f"V{_pseudonym(store, visit.key)}"
                for number, (prompt, audio) in enumerate(_readings(store, visit, language), start=1):
                    path = f"{speaker}_{session}_{number:03}.wav"
                    (staged / path).write_bytes(audio.wav())
                    rows.append((path, speaker, prompt.lstrip("=+-@ "), visit.rating.label, session))
        if not rows:
            raise GaeulError("nothing_to_export", scale=scale)
        with (staged / "manifest.csv").open("w", encoding="utf-8-sig", newline="") as file:
            # Sorted by pseudonym: the order of the IDs would give the speakers away.
            csv.writer(file).writerows([("path", "speaker", "prompt", "severity", "visit"), *sorted(rows)])
    return Exported(folder / "manifest.csv", len({row[1] for row in rows}), len(rows))


def _readings(store: Store, visit: Visit, language: Language) -> Iterator[tuple[str, Audio]]:
    for take in store.counted_takes(visit.key):
        task, result = visit.tasks[take.step.task], take.current
        if task.kind is not TaskKind.READING or task.protocol.language != language:
            continue
        if result and result.status is Status.SCORED and result.words:
            audio = store.audio(take)
            if take.in_passage:
                audio = audio.part(Span(result.words[0].start_s - MARGIN_S, result.words[-1].end_s + MARGIN_S))
            yield result.prompt, audio


def _pseudonym(store: Store, key: str) -> str:
    return hmac.new(store.key, f"pseudonym {key}".encode(), "sha256").hexdigest()[:12]
