"""File existing recordings: as the takes of a task, or with their assessment as a visit."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from clinic.records.audio import Audio
from clinic.records.model import Patient, Task, TaskKind, Visit
from clinic.records.store import Store
from clinic.takes import pair_files
from inference.audio.files import read_original
from inference.audio.recording import RATE_HZ
from inference.protocol import Prompt, Protocol
from inference.result import Assessment, Status, Take


def file_recordings(store: Store, visit: Visit, task: int, paths: Sequence[Path]) -> None:
    """One file for each prompt, or one for a whole passage. If any cannot be read, none is stored."""
    readings = pair_files(paths, visit.tasks[task].protocol)
    recordings = (Audio(*read_original(reading.path)) for reading in readings)
    if len(readings[0].prompts) > 1:
        store.add_passage(visit.key, task, next(recordings))
    else:
        store.add_files(visit.key, task, recordings)


def file_assessment(store: Store, patient_id: str, assessment: Assessment, protocol: Protocol) -> Visit:
    """Store the result with the files that its takes name, all or nothing. A new ID makes a new patient.

    Whoever files a recording vouches for consent to it. Consent for training is never assumed.
    """
    takes = assessment.takes
    if [prompt.text for prompt in protocol.prompts] != [take.prompt for take in takes]:
        known = {prompt.text: prompt for prompt in protocol.prompts}
        prompts = tuple(known.get(take.prompt) or Prompt(take.prompt, protocol.language) for take in takes)
        protocol = replace(protocol, prompts=prompts)
    with store.database.transaction():
        patient = store.find_patient(patient_id) or store.add_patient(Patient(patient_id, language=protocol.language))
        # The day of filing says nothing of the day of recording, so days since onset stay unknown.
        visit = Visit(patient.key, (Task(TaskKind.READING, protocol),), consent_recording=True, finished=True)
        store.add_visit(visit)
        if protocol.passage and len(takes) > 1 and len({take.path for take in takes}) == 1:
            stored = store.add_passage(visit.key, 0, _original(takes[0]))
        else:
            stored = store.add_files(visit.key, 0, map(_original, takes))
        for place, take in zip(stored, takes, strict=True):
            store.save_result(place.key, take, assessment.bundle, assessment.recogniser)
        store.save_conclusion(visit.key, 0, assessment)
    return visit


def _original(take: Take) -> Audio:
    if take.status in (Status.UNREADABLE, Status.TOO_LONG):
        return Audio(np.zeros(0, np.float32), RATE_HZ)
    return Audio(*read_original(Path(take.path)))
