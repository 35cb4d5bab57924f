"""One round of practice: where it stands, and what the one large button does next."""

from dataclasses import dataclass, field
from datetime import date

from clinic.practice.diary import Diary
from clinic.practice.model import Attempt, Item, Plan, Preferences
from clinic.practice.outcome import Outcome, hard_word, outcome
from clinic.practice.schedule import next_round
from clinic.records.audio import Audio
from inference.protocol import Prompt
from inference.result import Take

MOST_TRIES = 3  # before the large button moves on, so that one key is never stuck on a hard prompt


@dataclass(frozen=True)
class Tried:
    take: Take
    audio: Audio
    best_before: tuple[Attempt, Audio] | None


@dataclass
class Round:
    diary: Diary
    plan: Plan
    preferences: Preferences
    items: list[Item]
    modelled: set[str]  # the texts that the clinician has recorded
    position: int = 0
    tries: int = 0
    word: str | None = None  # the hard word, while it alone is practised
    last: Tried | None = None
    spoken: set[int] = field(default_factory=set)

    @property
    def finished(self) -> bool:
        return self.position >= len(self.items)

    @property
    def prompt(self) -> Prompt:
        return Prompt(self.word, self.plan.language) if self.word else self.items[self.position].prompt

    @property
    def hard_word(self) -> str | None:
        return hard_word(self.last.take) if self.last else None

    @property
    def moves_on(self) -> bool:
        """The recogniser's own doubt is no reason to make a patient repeat."""
        if self.last is None:
            return False
        return outcome(self.last.take) in (Outcome.CLEAR, Outcome.UNSURE) or self.tries >= MOST_TRIES

    def note(self, tried: Tried) -> None:
        self.last = tried
        self.tries += 1
        if outcome(tried.take) is not Outcome.UNHEARD:
            self.spoken.add(self.position)

    def single_out(self) -> None:
        self.word, self.last, self.tries = self.hard_word, None, 0

    def advance(self) -> None:
        """From the hard word back to its sentence, or else to the next prompt."""
        self.position += self.word is None
        self.word, self.last, self.tries = None, None, 0


def start_round(diary: Diary) -> Round:
    plan = diary.required_plan()
    items = next_round(plan, diary.attempts(), diary.visit_readings(), date.today())
    return Round(diary, plan, diary.preferences(), items, diary.modelled_texts())


def file_attempt(diary: Diary, prompt: Prompt, take: Take, audio: Audio) -> Tried:
    """Silence and noise are not kept: they are no practice, and no failure either."""
    best_before = diary.best(prompt.text)
    if outcome(take) is not Outcome.UNHEARD:
        diary.add_attempt(Attempt(diary.patient_key, prompt.language, take), audio)
    return Tried(take, audio, best_before)
