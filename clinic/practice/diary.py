"""One patient's practice in a store. The practice screen is given this and nothing else of the records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from msgspec.json import encode

from clinic.practice.model import Attempt, Plan, Preferences
from clinic.practice.outcome import best_of
from clinic.records.audio import PCM16, PCM16_SCALE, Audio
from clinic.records.model import TaskKind, now
from clinic.records.store import Store
from inference.errors import GaeulError

MODEL = "model"


@dataclass(frozen=True)
class Clip:
    """16-bit sound of a text. ``source`` is an attempt's key, or MODEL for the clinician's own reading."""

    text: str
    source: str
    rate_hz: int
    samples: bytes

    @classmethod
    def of(cls, text: str, source: str, audio: Audio) -> "Clip":
        whole = np.clip(np.rint(audio.samples * PCM16_SCALE), -PCM16_SCALE, PCM16_SCALE - 1).astype(PCM16)
        return cls(text, source, audio.rate_hz, whole.tobytes())


class Diary:
    def __init__(self, store: Store, patient_key: str) -> None:
        self._store = store
        self._database = store.database
        self.patient_key = patient_key

    @property
    def patient_id(self) -> str:
        return self._store.patient(self.patient_key).id

    def plan(self) -> Plan | None:
        found = self._database.load(Plan, "SELECT body FROM plans WHERE patient = ?", self.patient_key)
        return found[0] if found else None

    def required_plan(self) -> Plan:
        plan = self.plan()
        if plan is None:
            raise GaeulError("practice_no_plan")
        return plan

    def assign(self, plan: Plan) -> Plan:
        """Save a plan. It keeps the code of the one before, so that files already on their way still open."""
        with self._database.transaction():
            self._store.patient(self.patient_key)
            if earlier := self.plan():
                changed_at = max(now(), earlier.changed_at + timedelta(microseconds=1))
                plan = replace(plan, code=earlier.code, changed_at=changed_at)
            plan = replace(plan, patient_key=self.patient_key)
            self._put_plan(plan)
        return plan

    def preferences(self) -> Preferences:
        found = self._database.load(Preferences, "SELECT body FROM preferences WHERE patient = ?", self.patient_key)
        return found[0] if found else Preferences()

    def set_preferences(self, preferences: Preferences) -> None:
        self._database.run("INSERT OR REPLACE INTO preferences VALUES (?, ?)", self.patient_key, encode(preferences))

    def attempts(self, text: str | None = None) -> list[Attempt]:
        """Oldest first."""
        query = "SELECT body FROM attempts WHERE patient = ?"
        if text is None:
            found = self._database.load(Attempt, query, self.patient_key)
        else:
            found = self._database.load(Attempt, f"{query} AND text = ?", self.patient_key, text)
        return sorted(found, key=lambda attempt: (attempt.made_at, attempt.key))

    def visit_readings(self) -> list[Attempt]:
        """What the patient read at visits, which shows the sounds to start from."""
        return [
            Attempt(self.patient_key, task.protocol.language, take.current, take.recorded_at, take.key)
            for visit in self._store.visits(self.patient_key)
            for take in self._store.counted_takes(visit.key)
            if take.current and (task := visit.tasks[take.step.task]).kind is TaskKind.READING
        ]

    def add_attempt(self, attempt: Attempt, audio: Audio) -> None:
        """Every result is kept, but only the sound of each text's best attempt."""
        self._add([attempt], [Clip.of(attempt.result.prompt, attempt.key, audio)])

    def best(self, text: str) -> tuple[Attempt, Audio] | None:
        with self._database.held():
            attempt = best_of(self.attempts(text))
            audio = self._sound(text, attempt.key) if attempt else None
        return (attempt, audio) if attempt and audio else None

    def model(self, text: str) -> Audio | None:
        return self._sound(text, MODEL)

    def modelled_texts(self) -> set[str]:
        rows = self._database.run("SELECT text FROM clips WHERE patient = ? AND source = ?", self.patient_key, MODEL)
        return {text for (text,) in rows}

    def set_model(self, text: str, audio: Audio | None) -> None:
        """The clinician's readings are part of the plan, so changing one makes the plan newer."""
        with self._database.transaction():
            where = "WHERE patient = ? AND text = ? AND source = ?"
            self._database.run(f"DELETE FROM clips {where}", self.patient_key, text, MODEL)
            self._put_clips([Clip.of(text, MODEL, audio)] if audio else [])
            if plan := self.plan():
                self.assign(plan)

    def clips(self) -> list[Clip]:
        query = "SELECT text, source, rate_hz, samples FROM clips WHERE patient = ? ORDER BY text, source"
        return [Clip(*row) for row in self._database.run(query, self.patient_key)]

    def merge(self, plan: Plan, attempts: Sequence[Attempt], clips: Sequence[Clip]) -> int:
        """Take in another machine's copy, all or nothing, and count the new attempts. Twice is the same as once."""
        with self._database.transaction():
            own = self.plan()
            if own is None or plan.changed_at > own.changed_at:
                self._put_plan(plan)
                self._database.run("DELETE FROM clips WHERE patient = ? AND source = ?", self.patient_key, MODEL)
                self._put_clips(clip for clip in clips if clip.source == MODEL)
            known = {attempt.key for attempt in self.attempts()}
            new = [attempt for attempt in attempts if attempt.key not in known]
            keys = {attempt.key for attempt in new}
            self._add(new, [clip for clip in clips if clip.source in keys])
        return len(new)

    def _add(self, attempts: Sequence[Attempt], clips: Sequence[Clip]) -> None:
        with self._database.transaction():
            self._store.patient(self.patient_key)
            for attempt in attempts:
                row = (attempt.key, self.patient_key, attempt.result.prompt, encode(attempt))
                self._database.run("INSERT INTO attempts VALUES (?, ?, ?, ?)", *row)
            self._put_clips(clips)
            for text in {attempt.result.prompt for attempt in attempts}:
                best = best_of(self.attempts(text))
                where = "WHERE patient = ? AND text = ? AND source NOT IN (?, ?)"
                self._database.run(
                    f"DELETE FROM clips {where}", self.patient_key, text, MODEL, best.key if best else ""
                )

    def _put_plan(self, plan: Plan) -> None:
        self._database.run("INSERT OR REPLACE INTO plans VALUES (?, ?)", self.patient_key, encode(plan))

    def _put_clips(self, clips: Iterable[Clip]) -> None:
        for clip in clips:
            row = (self.patient_key, clip.text, clip.source, clip.rate_hz, clip.samples)
            self._database.run("INSERT OR REPLACE INTO clips VALUES (?, ?, ?, ?, ?)", *row)

    def _sound(self, text: str, source: str) -> Audio | None:
        query = "SELECT rate_hz, samples FROM clips WHERE patient = ? AND text = ? AND source = ?"
        rows = self._database.run(query, self.patient_key, text, source)
        return Audio.unpack(rows[0][0], PCM16, rows[0][1]) if rows else None
