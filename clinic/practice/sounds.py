"""Which sounds a patient misses, and which have improved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb

from clinic.practice.model import Attempt
from clinic.practice.outcome import Outcome, outcome
from inference.alignment.hangul import MERGED_VOWELS
from inference.alignment.sounds import sounds_of
from inference.result import Language, MarkKind

RECENT = 30  # occurrences of a sound that count as "now", and as "at first"
PRIOR_HITS = 3  # keeps one slip from outweighing a sound that is missed again and again
FEWEST = 5
CHANCE = 0.05
VERDICTS = (Outcome.CLEAR, Outcome.MARKED)


@dataclass(frozen=True)
class SoundProgress:
    """Misses among the first ``occurrences`` of a sound, and among the latest as many."""

    sound: str
    occurrences: int
    missed_at_first: int
    missed_lately: int

    @property
    def improved(self) -> bool:
        """By Fisher's exact test, one-sided."""
        size, misses = self.occurrences, self.missed_at_first + self.missed_lately
        as_few = sum(comb(size, late) * comb(size, misses - late) for late in range(self.missed_lately + 1))
        return as_few / comb(2 * size, misses) < CHANCE


@lru_cache(maxsize=4096)
def sounds_in(text: str, language: Language) -> tuple[str, ...]:
    return sounds_of(text, language)


def first_tries(attempts: Iterable[Attempt], counted: Sequence[Outcome] = VERDICTS) -> list[Attempt]:
    """Each day's first verdict on each text. A retry straight after a hint shows little of what has been learned."""
    firsts: dict[object, Attempt] = {}
    for attempt in attempts:
        if outcome(attempt.result) in counted:
            firsts.setdefault((attempt.made_at.date(), attempt.result.prompt), attempt)
    return list(firsts.values())


def weaknesses(attempts: Sequence[Attempt]) -> dict[str, float]:
    """For each sound missed lately, about how often."""
    recent = {sound: misses[-RECENT:] for sound, misses in _histories(attempts).items()}
    return {sound: sum(misses) / (len(misses) + PRIOR_HITS) for sound, misses in recent.items() if any(misses)}


def sound_progress(attempts: Sequence[Attempt]) -> list[SoundProgress]:
    """Sounds that were missed and have come up often enough to compare, the largest gain first."""
    found = []
    for sound, misses in _histories(attempts).items():
        size = min(len(misses) // 2, RECENT)
        if size >= FEWEST and any(misses[:size] + misses[-size:]):
            found.append(SoundProgress(sound, size, sum(misses[:size]), sum(misses[-size:])))
    return sorted(found, key=lambda each: (each.missed_lately - each.missed_at_first) / each.occurrences)


def _histories(attempts: Sequence[Attempt]) -> Mapping[str, list[bool]]:
    """For each sound, whether it was missed at each of its occurrences, oldest first."""
    histories: defaultdict[str, list[bool]] = defaultdict(list)
    for attempt in first_tries(attempts, (*VERDICTS, Outcome.UNSURE)):
        take, language = attempt.result, attempt.language
        # A word that was left out, or could not be told, is evidence neither way.
        untold = [mark.expected for mark in take.marks if mark.kind is MarkKind.DELETED]
        untold += [unsure.expected for unsure in take.unsure]
        said = Counter(sounds_in(take.prompt, language)) - Counter(sounds_in(" ".join(untold), language))
        changed = [change.expected for mark in take.marks for change in mark.sounds if change.expected]
        missed = Counter(MERGED_VOWELS.get(sound, sound) for sound in changed)
        for sound, count in (said | missed).items():
            histories[sound] += [True] * missed[sound] + [False] * (count - missed[sound])
    return histories
