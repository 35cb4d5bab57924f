"""Existing recordings as the takes of a task."""

from collections.abc import Sequence
from pathlib import Path

from clinic.records.audio import Audio
from clinic.records.model import Step, Task
from clinic.records.store import Store
from clinic.takes import pair_files
from inference.audio.files import read_original


def read_recordings(paths: Sequence[Path], task: Task) -> list[Audio]:
    """One for each prompt, or one for a whole passage. All are read before any is stored."""
    return [Audio(*read_original(reading.path)) for reading in pair_files(paths, task.protocol)]


def file_recordings(store: Store, visit_key: str, task: int, recordings: Sequence[Audio]) -> None:
    with store.database.transaction():
        if len(recordings) < len(store.visit(visit_key).tasks[task].protocol.prompts):
            store.add_passage(visit_key, task, recordings[0])
        else:
            for prompt, audio in enumerate(recordings):
                store.add_take(visit_key, Step(task, prompt), audio)
