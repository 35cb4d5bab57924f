"""A practice plan and the attempts made under it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from clinic.records.keys import new_code
from clinic.records.model import new_key, now
from inference.protocol import Prompt
from inference.result import Language, Take

CODE_BYTES = 10
LEVELS = (1, 2, 3)


class Collection(StrEnum):
    WORDS = "words"
    PAIRS = "pairs"
    SENTENCES = "sentences"
    AUTUMN = "autumn"
    UASPEECH = "uaspeech"
    PHRASES = "phrases"  # the patient's own, practised whenever the plan has any


@dataclass(frozen=True)
class Item:
    prompt: Prompt
    collection: Collection
    level: int = 1
    partner: str = ""  # the other word of a minimal pair


@dataclass(frozen=True)
class Plan:
    """A patient has one plan. Where two copies meet, the one changed later stands."""

    patient_key: str
    language: Language
    collections: tuple[Collection, ...] = (Collection.WORDS, Collection.PAIRS, Collection.SENTENCES)
    phrases: tuple[str, ...] = ()
    focus: tuple[str, ...] = ()  # sounds that the clinician wants practised, missed or not
    first_level: int = 1
    round_size: int = 10
    days_a_week: int = 5
    pace_sps: float = 3.0  # of the pacing guide, in syllables a second
    note: str = ""  # to the patient
    code: str = field(default_factory=lambda: new_code(CODE_BYTES))  # encrypts the files that travel
    changed_at: datetime = field(default_factory=now)


@dataclass(frozen=True)
class Attempt:
    patient_key: str
    language: Language
    result: Take
    made_at: datetime = field(default_factory=now)
    key: str = field(default_factory=new_key)


@dataclass(frozen=True)
class Preferences:
    """How a patient has arranged the screen on this machine."""

    controls_left: bool = False
    text_scale: float = 1.0
    pacing_guide: bool = True
