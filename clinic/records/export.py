"""Everything held about one patient, in clear, for the patient or another clinic."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from clinic.practice.diary import Diary
from clinic.records.files import whole_folder
from clinic.records.model import Visit
from clinic.records.store import Store

FORMAT = 1


def export_patient(store: Store, patient_key: str, folder: Path) -> None:
    """Write ``patient.json`` and the original recordings into a new or empty folder."""
    with store.database.held(), whole_folder(folder) as staged:
        (staged / "audio").mkdir()
        document = {
            "format": FORMAT,
            "patient": store.patient(patient_key),
            "visits": [_export_visit(store, visit, staged) for visit in store.visits(patient_key)],
            "practice": _export_practice(Diary(store, patient_key), staged),
        }
        (staged / "patient.json").write_bytes(msgspec.json.format(msgspec.json.encode(document)))


def _export_visit(store: Store, visit: Visit, folder: Path) -> dict[str, Any]:
    takes = store.takes(visit.key)
    for audio_key, take in {take.audio_key: take for take in takes}.items():
        (folder / "audio" / f"{audio_key}.wav").write_bytes(store.original_audio(take).wav())
    return {"visit": visit, "takes": takes, "assessments": store.assessments(visit.key)}


def _export_practice(diary: Diary, folder: Path) -> dict[str, Any]:
    """Without the plan's code, which would open the files that travel."""
    plan, attempts = diary.plan(), diary.attempts()
    for text in {attempt.result.prompt for attempt in attempts}:
        if best := diary.best(text):
            (folder / "audio" / f"{best[0].key}.wav").write_bytes(best[1].wav())
    return {"plan": plan and replace(plan, code=""), "attempts": attempts}
