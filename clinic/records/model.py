"""What the records hold. Every ``key`` is random and never reused, so nothing can be filed under a successor."""

import uuid
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from inference.protocol import Protocol
from inference.result import Language, Span, Take


def new_key() -> str:
    return uuid.uuid4().hex


def now() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True)
class Patient:
    id: str  # the clinic's own number: unique whatever its case, and open to correction
    name: str = ""
    language: Language = Language.KO
    birth_year: int | None = None
    sex: str = ""  # "female", "male" or ""
    onset: date | None = None
    notes: str = ""
    key: str = field(default_factory=new_key)


class Condition(StrEnum):
    APHASIA = "aphasia"
    VISION = "vision"
    HEARING = "hearing"


class TaskKind(StrEnum):
    READING = "reading"
    VOWEL = "vowel"
    SYLLABLES = "syllables"


@dataclass(frozen=True)
class Task:
    """The visit keeps its own copy of the protocol, which a later edit of the text cannot change."""

    kind: TaskKind
    protocol: Protocol


@dataclass(frozen=True, order=True)
class Step:
    """One screen of a visit: indices into ``Visit.tasks`` and that task's prompts."""

    task: int
    prompt: int


class SkipReason(StrEnum):
    TIRED = "tired"
    DECLINED = "declined"
    CANNOT_READ = "cannot_read"
    CANNOT_SPEAK = "cannot_speak"
    INTERRUPTED = "interrupted"
    OTHER = "other"


@dataclass(frozen=True)
class Skip:
    step: Step
    reason: SkipReason
    note: str = ""


@dataclass(frozen=True)
class Rating:
    """The clinician's own judgement, as a label of a grading scale."""

    scale: str
    label: str


@dataclass(frozen=True)
class Visit:
    patient_key: str
    tasks: tuple[Task, ...]
    examiner: str = ""
    days_since_onset: int | None = None
    consent_recording: bool = False
    consent_training: bool = False
    conditions: tuple[Condition, ...] = ()
    microphone: str = ""  # the one last used, "" if none was
    skips: tuple[Skip, ...] = ()
    rating: Rating | None = None
    notes: str = ""
    finished: bool = False
    started_at: datetime = field(default_factory=now)
    key: str = field(default_factory=new_key)


@dataclass(frozen=True)
class Correction:
    """A clinician's version of a take. Each cut is timed on the sound that the cuts before it leave."""

    result: Take
    cuts: tuple[Span, ...] = ()
    words_edited: bool = False


@dataclass(frozen=True)
class StoredTake:
    """``result`` is the machine's version, and None until it is analysed."""

    visit_key: str
    step: Step
    audio_key: str
    repeated: bool = False  # said after the examiner, not read
    in_passage: bool = False  # its audio holds all the prompts of the task
    interrupted: bool = False  # cut short: kept, but never scored
    from_file: bool = False  # so the visit's microphone says nothing about it
    result: Take | None = None
    bundle: str = ""
    recogniser: str = ""
    correction: Correction | None = None
    recorded_at: datetime = field(default_factory=now)
    key: str = field(default_factory=new_key)

    @property
    def current(self) -> Take | None:
        return self.correction.result if self.correction else self.result
