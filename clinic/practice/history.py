"""What the clinician sees of a patient's practice."""

from dataclasses import dataclass
from datetime import date, timedelta

from clinic.practice.diary import Diary
from clinic.practice.sounds import SoundProgress, sound_progress
from clinic.records.model import TaskKind, Visit
from clinic.records.store import Store
from inference.spelling import letters


@dataclass(frozen=True)
class History:
    days: tuple[date, ...]  # with at least one attempt, in order
    attempts: int
    sounds: tuple[SoundProgress, ...]

    def days_in_week_to(self, last: date) -> int:
        return sum(last - timedelta(7) < day <= last for day in self.days)


def practice_history(diary: Diary) -> History:
    attempts = diary.attempts()
    days = sorted({attempt.made_at.date() for attempt in attempts})
    return History(tuple(days), len(attempts), tuple(sound_progress(attempts)))


def practised_prompts(store: Store, visit: Visit) -> tuple[str, ...]:
    """The visit's test texts that were practised before it. Practice at home counts once its file has come back."""
    attempts = Diary(store, visit.patient_key).attempts()
    practised = {letters(attempt.result.prompt) for attempt in attempts if attempt.made_at < visit.started_at}
    texts = (prompt.text for task in visit.tasks if task.kind is TaskKind.READING for prompt in task.protocol.prompts)
    return tuple(text for text in texts if letters(text) in practised)
