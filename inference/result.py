"""The immutable result that the window, the command line, the PDF and training all read.

Field names are the JSON's names. Times count from the start of the take's recording.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Characters = tuple[int, int]
"""A slice of a text: ``text[start:end]``. Empty where it names a place between two characters."""


class Language(StrEnum):
    EN = "en"
    KO = "ko"


class Status(StrEnum):
    """Whether a take was scored and, if not, why."""

    SCORED = "scored"
    NO_SPEECH = "no_speech"
    TOO_QUIET = "too_quiet"
    CLIPPED = "clipped"
    NOISY = "noisy"
    UNREADABLE = "unreadable"
    TOO_LONG = "too_long"
    TOO_LITTLE_VOICE = "too_little_voice"  # of a vowel or a run of syllables, for any measure
    NOT_READ = "not_read"  # a sentence that a recording of the whole passage does not hold
    INTERRUPTED = "interrupted"  # the recording ended before anyone pressed Stop


@dataclass(frozen=True)
class Span:
    start_s: float
    end_s: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Word(Span):
    text: str


class PausePlace(StrEnum):
    EXPECTED = "expected"
    BETWEEN_PHRASES = "between_phrases"
    INSIDE_PHRASE = "inside_phrase"
    INSIDE_WORD = "inside_word"


@dataclass(frozen=True)
class Pause(Span):
    place: PausePlace = PausePlace.BETWEEN_PHRASES
    prompt_offset: int = 0  # the pause falls before this character of the prompt

    @property
    def misplaced(self) -> bool:
        return self.place in (PausePlace.INSIDE_PHRASE, PausePlace.INSIDE_WORD)


class MarkKind(StrEnum):
    SUBSTITUTED = "substituted"
    DELETED = "deleted"
    INSERTED = "inserted"


@dataclass(frozen=True)
class SoundChange:
    """One consonant or vowel within a mark: a jamo, or an English phoneme in ordinary letters. "" where none."""

    expected: str
    heard: str


@dataclass(frozen=True)
class Mark:
    """An English word or a Korean syllable that was not read as prompted."""

    kind: MarkKind
    expected: str
    heard: str
    in_prompt: Characters
    in_transcript: Characters
    sounds: tuple[SoundChange, ...] = ()


@dataclass(frozen=True)
class Unsure:
    """A word or syllable of which the audio does not tell whether it was read as prompted."""

    expected: str
    in_prompt: Characters


@dataclass(frozen=True)
class Quality:
    duration_s: float
    level_dbfs: float | None
    snr_db: float | None
    clipped_share: float


@dataclass(frozen=True)
class LetterAttention:
    """Where a speech-text network listened for each letter: one row a letter, spread evenly over ``span``."""

    letters: str
    span: Span
    weights: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Take:
    """One prompt, read once. ``transcript`` is the texts of ``words`` joined by spaces."""

    path: str
    prompt: str
    status: Status
    quality: Quality | None = None
    transcript: str = ""
    words: tuple[Word, ...] = ()
    pauses: tuple[Pause, ...] = ()
    marks: tuple[Mark, ...] = ()
    unsure: tuple[Unsure, ...] = ()
    features: Mapping[str, float | None] = field(default_factory=dict)
    missing: Mapping[str, str] = field(default_factory=dict)  # why a feature is None, as a code
    attention: LetterAttention | None = None
    elapsed_s: float = 0.0


class Evidence(StrEnum):
    CROSS_VALIDATED = "cross_validated"
    PROVISIONAL = "provisional"


@dataclass(frozen=True)
class Reason:
    """A measure that drove a grade, beside the range of healthy readers."""

    feature: str
    value: float
    healthy_low: float
    healthy_high: float
    contribution: float  # its share of the score: above 0 towards more severe


@dataclass(frozen=True)
class Grade:
    """``scale``, ``label`` and ``caveats`` are codes.

    ``score`` lies on the axis of the levels: level k covers k - 0.5 to k + 0.5, and both ends are open.
    """

    scale: str
    level: int
    label: str
    score: float
    interval: tuple[float, float]  # 90% of scores from other takes of this kind by this speaker
    probabilities: Mapping[str, float]  # by label, in the order of the levels
    evidence: Evidence
    reasons: tuple[Reason, ...]
    caveats: tuple[str, ...] = ()


class Withheld(StrEnum):
    TOO_LITTLE_SPEECH = "too_little_speech"
    POOR_RECORDING = "poor_recording"
    OTHER_TEXT = "other_text"
    NO_GRADER = "no_grader"


@dataclass(frozen=True)
class Assessment:
    """``measures`` pools the scored takes; one that cannot be measured is None, with a code in ``missing``."""

    speaker: str | None
    protocol: str
    language: Language
    device: str
    bundle: str
    app_version: str
    grade: Grade | None
    grade_withheld: Withheld | None
    measures: Mapping[str, float | None]
    missing: Mapping[str, str]
    takes: tuple[Take, ...]
    synthetic: bool = False
    recogniser: str = ""  # a digest of the weights: a bundle that an update rebuilds keeps its name
