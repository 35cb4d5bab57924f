"""What to practise next. It is worked out from the attempts alone, so two machines agree once they have merged."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import lru_cache

from clinic.practice.model import LEVELS, Attempt, Collection, Item, Plan
from clinic.practice.outcome import Outcome, outcome
from clinic.practice.programme import plan_items
from clinic.practice.sounds import first_tries, sounds_in, weaknesses
from inference.protocol import Prompt

INTERVALS_DAYS = (1, 2, 4, 8, 16, 32)  # after a miss, then after each clear day in a row
LEVEL_WINDOW, LEVEL_PASS = 10, 8
FOCUS_WEIGHT = 0.5
VARIETY = 0.6  # what is left of a sound's weight each time a round uses it


@dataclass(frozen=True)
class _Card:
    streak: int
    due: date
    seen_at: datetime


def next_round(plan: Plan, attempts: Sequence[Attempt], readings: Sequence[Attempt], today: date) -> list[Item]:
    """Up to half is what is due again; the rest is new, and holds the sounds that this patient misses.

    ``readings`` are the takes of visits.
    """
    attempts = [attempt for attempt in attempts if attempt.language == plan.language]
    history = sorted([*attempts, *readings], key=lambda attempt: attempt.made_at)
    weights = weaknesses([attempt for attempt in history if attempt.language == plan.language])
    weights |= {sound: weights.get(sound, 0.0) + FOCUS_WEIGHT for sound in plan.focus}
    everything, cards = plan_items(plan), _cards(attempts)
    levels = {collection: open_level(plan, collection, attempts) for collection in Collection}
    items = [item for item in everything if item.level <= levels[item.collection] or item.prompt.text in cards]

    seen = sorted((item for item in items if item.prompt.text in cards), key=lambda item: cards[item.prompt.text].due)
    due = [item for item in seen if cards[item.prompt.text].due <= today]
    new = [item for item in items if item.prompt.text not in cards and _suits(item, plan)]
    chosen: list[Item] = []
    # Misses go before reviews, or a backlog would bury them.
    for item in sorted(due, key=lambda item: cards[item.prompt.text].streak > 0):
        _choose(chosen, item, plan.round_size // 2)
    while new and len(chosen) < plan.round_size:
        used = Counter(item.collection for item in chosen)
        item = max(new, key=lambda item: (-used[item.collection], _need(item, weights), item.level))
        new.remove(item)
        if _choose(chosen, item, plan.round_size):
            weights |= {sound: weights[sound] * VARIETY for sound in _drilled(item) if sound in weights}
    for item in due + sorted(seen, key=lambda item: cards[item.prompt.text].seen_at):
        _choose(chosen, item, plan.round_size)
    return sorted(chosen, key=lambda item: list(Collection).index(item.collection))


def open_level(plan: Plan, collection: Collection, attempts: Sequence[Attempt]) -> int:
    """A level opens for good once 8 of 10 first tries running were clear at the one below."""
    levels = {item.prompt.text: item.level for item in plan_items(plan) if item.collection is collection}
    tries = [attempt.result for attempt in first_tries(attempts)]
    for level in range(plan.first_level, LEVELS[-1]):
        clear = [outcome(take) is Outcome.CLEAR for take in tries if levels.get(take.prompt) == level]
        if not any(sum(clear[end - LEVEL_WINDOW : end]) >= LEVEL_PASS for end in range(LEVEL_WINDOW, len(clear) + 1)):
            return level
    return LEVELS[-1]


def _cards(attempts: Sequence[Attempt]) -> dict[str, _Card]:
    verdicts = {attempt.key for attempt in first_tries(attempts)}
    cards: dict[str, _Card] = {}
    for attempt in attempts:
        text, day = attempt.result.prompt, attempt.made_at.date()
        card = cards.get(text, _Card(0, day, attempt.made_at))
        if attempt.key in verdicts and outcome(attempt.result) is Outcome.MARKED:
            card = replace(card, streak=0, due=day + timedelta(INTERVALS_DAYS[0]))
        elif attempt.key in verdicts and (card.due <= day or not card.streak):
            streak = min(card.streak + 1, len(INTERVALS_DAYS) - 1)
            card = replace(card, streak=streak, due=day + timedelta(INTERVALS_DAYS[streak]))
        cards[text] = replace(card, due=max(card.due, day + timedelta(1)), seen_at=attempt.made_at)
    return cards


def _suits(item: Item, plan: Plan) -> bool:
    return item.level >= plan.first_level or item.collection not in (Collection.WORDS, Collection.SENTENCES)


def _choose(chosen: list[Item], item: Item, most: int) -> bool:
    """A minimal pair comes whole or not at all."""
    group = [item]
    if item.partner:
        group.append(replace(item, prompt=Prompt(item.partner, item.prompt.language), partner=item.prompt.text))
    texts = {each.prompt.text for each in chosen}
    fits = len(chosen) + len(group) <= most and not any(each.prompt.text in texts for each in group)
    if fits:
        chosen += group
    return fits


@lru_cache(maxsize=4096)
def _drilled(item: Item) -> frozenset[str]:
    """A pair drills the sound in which its words differ."""
    language = item.prompt.language
    return frozenset(Counter(sounds_in(item.prompt.text, language)) - Counter(sounds_in(item.partner, language)))


def _need(item: Item, weights: Mapping[str, float]) -> float:
    return max((weights.get(sound, 0.0) for sound in _drilled(item)), default=0.0)
