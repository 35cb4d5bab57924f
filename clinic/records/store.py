"""Read and write patients, visits, takes and results. ``clinic.records.vault`` opens a store."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.json import encode

from clinic.records.audio import Audio
from clinic.records.database import Database
from clinic.records.model import Correction, Patient, Skip, Step, StoredTake, Visit, new_key
from inference.errors import GaeulError
from inference.protocol import Protocol
from inference.result import Assessment, Take

T = TypeVar("T")

LONGEST_ID = 64


class Store:
    """Any thread may call any method. Each change is on the disk when its method returns."""

    def __init__(self, database: Database, key: bytes, release: Callable[[], None]) -> None:
        self.database = database
        self.key = key
        self._release = release

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        return self.database.path.parent

    def close(self) -> None:
        """Lock the records. Work that arrives later gets the error ``records_locked``."""
        self.database.close()
        self.key = b""
        self._release()

    # Patients

    def add_patient(self, patient: Patient) -> Patient:
        with self.database.transaction():
            patient = self._checked(patient)
            row = (patient.key, folded(patient.id), folded(patient.name), encode(patient))
            self.database.run("INSERT INTO patients VALUES (?, ?, ?, ?)", *row)
        return patient

    def update_patient(self, key: str, /, **changes: Any) -> Patient:
        with self.database.transaction():
            patient = self._checked(replace(self.patient(key), **changes))
            row = (folded(patient.id), folded(patient.name), encode(patient), key)
            self.database.run("UPDATE patients SET id = ?, name = ?, body = ? WHERE key = ?", *row)
        return patient

    def patient(self, key: str) -> Patient:
        return self._one(Patient, "patients", key)

    def find_patient(self, patient_id: str) -> Patient | None:
        found = self.database.load(Patient, "SELECT body FROM patients WHERE id = ?", folded(patient_id))
        return found[0] if found else None

    def search(self, text: str = "") -> list[Patient]:
        """Patients whose ID or name holds ``text``, in the order of their IDs."""
        query = "SELECT body FROM patients WHERE instr(id, ?1) OR instr(name, ?1) ORDER BY id"
        return self.database.load(Patient, query, folded(text))

    def delete_patient(self, key: str) -> None:
        """Overwrite and remove the patient with every visit, recording, result and practice attempt."""
        self.database.run("DELETE FROM patients WHERE key = ?", key)

    # Visits

    def add_visit(self, visit: Visit) -> Visit:
        with self.database.transaction():
            self.patient(visit.patient_key)
            self.database.run("INSERT INTO visits VALUES (?, ?, ?)", visit.key, visit.patient_key, encode(visit))
        return visit

    def update_visit(self, key: str, /, **changes: Any) -> Visit:
        """Change the named fields alone, as in ``update_visit(key, rating=..., notes=...)``."""
        with self.database.transaction():
            visit = replace(self.visit(key), **changes)
            self.database.run("UPDATE visits SET body = ? WHERE key = ?", encode(visit), key)
        return visit

    def visit(self, key: str) -> Visit:
        return self._one(Visit, "visits", key)

    def visits(self, patient_key: str) -> list[Visit]:
        """Oldest first."""
        found = self.database.load(Visit, "SELECT body FROM visits WHERE patient = ? ORDER BY rowid", patient_key)
        return sorted(found, key=lambda visit: visit.started_at)

    def delete_visit(self, key: str) -> None:
        self.database.run("DELETE FROM visits WHERE key = ?", key)

    def add_skips(self, visit_key: str, skips: Sequence[Skip]) -> Visit:
        """A skipped step counts as not tested, even if it has a take."""
        with self.database.transaction():
            for task in {skip.step.task for skip in skips}:
                self._withdraw(visit_key, task)
            return self._replace_skips(visit_key, [skip.step for skip in skips], skips)

    # Takes

    def add_take(
        self,
        visit_key: str,
        step: Step,
        audio: Audio,
        *,
        repeated: bool = False,
        interrupted: bool = False,
        from_file: bool = False,
    ) -> StoredTake:
        """Store a take, not yet analysed. A complete one supersedes the step's skip and earlier takes, which stay."""
        with self.database.transaction():
            audio_key = self._add_audio(self.visit(visit_key), audio)
            take = StoredTake(
                visit_key, step, audio_key, repeated=repeated, interrupted=interrupted, from_file=from_file
            )
            self._add_takes(visit_key, [take])
        return take

    def add_files(self, visit_key: str, task: int, recordings: Iterable[Audio]) -> list[StoredTake]:
        """Store a recording for each prompt of a task, all or nothing. Only one need be in memory at a time."""
        with self.database.transaction():
            visit = self.visit(visit_key)
            takes = [
                StoredTake(visit_key, Step(task, prompt), self._add_audio(visit, audio), from_file=True)
                for prompt, audio in enumerate(recordings)
            ]
            self._add_takes(visit_key, takes)
        return takes

    def add_passage(self, visit_key: str, task: int, audio: Audio) -> list[StoredTake]:
        """Store one file of a task's whole text, as a take for each of its prompts."""
        with self.database.transaction():
            visit = self.visit(visit_key)
            audio_key = self._add_audio(visit, audio)
            takes = [
                StoredTake(visit_key, Step(task, prompt), audio_key, in_passage=True, from_file=True)
                for prompt in range(len(visit.tasks[task].protocol.prompts))
            ]
            self._add_takes(visit_key, takes)
        return takes

    def take(self, key: str) -> StoredTake:
        return self._one(StoredTake, "takes", key)

    def takes(self, visit_key: str) -> list[StoredTake]:
        """Every take, superseded ones too, in the order of recording."""
        return self.database.load(StoredTake, "SELECT body FROM takes WHERE visit = ? ORDER BY position", visit_key)

    def counted_takes(self, visit_key: str, task: int | None = None) -> list[StoredTake]:
        """The latest complete take of each step that is not skipped, in the order of the steps.

        An interrupted take stands in only where there is no other, so that the result says what became of the step.
        """
        with self.database.held():
            skipped = {skip.step for skip in self.visit(visit_key).skips}
            latest = {take.step: take for take in sorted(self.takes(visit_key), key=lambda t: not t.interrupted)}
        return [latest[step] for step in sorted(latest.keys() - skipped) if task in (None, step.task)]

    def original_audio(self, take: StoredTake) -> Audio:
        with self.database.held():
            rows = self.database.run("SELECT rowid, rate_hz, encoding FROM audio WHERE key = ?", take.audio_key)
            if not rows:
                raise GaeulError("record_gone")
            ((row, rate_hz, encoding),) = rows
            data = self.database.blob("audio", "samples", row)
        return Audio.unpack(rate_hz, encoding, data)

    def audio(self, take: StoredTake) -> Audio:
        """The sound on which ``take.current`` is timed: the original less the clinician's cuts."""
        return self.original_audio(take).without(take.correction.cuts if take.correction else ())

    def save_result(self, take_key: str, result: Take, bundle: str, recogniser: str = "") -> StoredTake:
        return self._update_take(take_key, result=result, bundle=bundle, recogniser=recogniser)

    def save_correction(self, take_key: str, correction: Correction | None) -> StoredTake:
        return self._update_take(take_key, correction=correction)

    # Conclusions: a task's pooled measures and grade. Any change to its takes withdraws it.

    def save_conclusion(self, visit_key: str, task: int, assessment: Assessment) -> None:
        body = encode(replace(assessment, speaker=None, takes=()))
        self.database.run("INSERT OR REPLACE INTO conclusions VALUES (?, ?, ?)", visit_key, task, body)

    def conclusions(self, visit_key: str) -> dict[int, Assessment]:
        """By task, without their takes, which makes them quick to list."""
        with self.database.held():
            where = "FROM conclusions WHERE visit = ? ORDER BY task"
            tasks = [task for (task,) in self.database.run(f"SELECT task {where}", visit_key)]
            return dict(zip(tasks, self.database.load(Assessment, f"SELECT body {where}", visit_key), strict=True))

    def assessments(self, visit_key: str) -> dict[int, Assessment]:
        """By task, whole: with the patient's ID and the current version of each counted take."""
        with self.database.held():
            speaker = self.patient(self.visit(visit_key).patient_key).id
            takes = self.counted_takes(visit_key)
            conclusions = self.conclusions(visit_key)
        return {
            task: replace(
                conclusion,
                speaker=speaker,
                takes=tuple(take.current for take in takes if take.step.task == task and take.current),
            )
            for task, conclusion in conclusions.items()
        }

    # The clinic's own passages and word lists

    def add_protocol(self, protocol: Protocol) -> None:
        with self.database.transaction():
            if self.database.run("SELECT 1 FROM protocols WHERE name = ?", folded(protocol.name)):
                raise GaeulError("material_exists", name=protocol.name)
            self.database.run("INSERT INTO protocols VALUES (?, ?)", folded(protocol.name), encode(protocol))

    def protocols(self) -> list[Protocol]:
        return self.database.load(Protocol, "SELECT body FROM protocols ORDER BY name")

    def delete_protocol(self, name: str) -> None:
        self.database.run("DELETE FROM protocols WHERE name = ?", folded(name))

    def _one(self, kind: type[T], table: str, key: str) -> T:
        found = self.database.load(kind, f"SELECT body FROM {table} WHERE key = ?", key)
        if not found:
            raise GaeulError("record_gone")
        return found[0]

    def _checked(self, patient: Patient) -> Patient:
        patient = replace(patient, id=checked_id(patient.id), name=_tidy(patient.name))
        holder = self.find_patient(patient.id)
        if holder and holder.key != patient.key:
            raise GaeulError("patient_exists", id=patient.id)
        return patient

    def _add_audio(self, visit: Visit, audio: Audio) -> str:
        if not visit.consent_recording:
            raise GaeulError("consent_missing")
        key = new_key()
        self.database.run("INSERT INTO audio VALUES (?, ?, ?, ?, ?)", key, visit.key, audio.rate_hz, *audio.pack())
        return key

    def _add_takes(self, visit_key: str, takes: Sequence[StoredTake]) -> None:
        ((stored,),) = self.database.run("SELECT count(*) FROM takes WHERE visit = ?", visit_key)
        for position, take in enumerate(takes, stored):
            self.database.run("INSERT INTO takes VALUES (?, ?, ?, ?)", take.key, visit_key, position, encode(take))
        for task in {take.step.task for take in takes}:
            self._withdraw(visit_key, task)
        self._replace_skips(visit_key, [take.step for take in takes if not take.interrupted], ())

    def _replace_skips(self, visit_key: str, steps: Sequence[Step], skips: Sequence[Skip]) -> Visit:
        changed = set(steps)
        kept = [skip for skip in self.visit(visit_key).skips if skip.step not in changed]
        return self.update_visit(visit_key, skips=(*kept, *skips))

    def _update_take(self, key: str, **changes: Any) -> StoredTake:
        with self.database.transaction():
            take = replace(self.take(key), **changes)
            self.database.run("UPDATE takes SET body = ? WHERE key = ?", encode(take), key)
            self._withdraw(take.visit_key, take.step.task)
        return take

    def _withdraw(self, visit_key: str, task: int) -> None:
        self.database.run("DELETE FROM conclusions WHERE visit = ? AND task = ?", visit_key, task)


def checked_id(patient_id: str) -> str:
    tidy = _tidy(patient_id)
    if not 0 < len(tidy) <= LONGEST_ID or not tidy.isprintable():
        raise GaeulError("patient_id_invalid", longest=LONGEST_ID)
    return tidy


def folded(text: str) -> str:
    """The form in which IDs and names are compared."""
    return _tidy(text).casefold()


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
