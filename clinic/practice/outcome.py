"""How an attempt went. "Could not hear" and "could not tell" are never failures."""

import re
from collections.abc import Iterable
from enum import StrEnum

from clinic.practice.model import Attempt
from inference.result import Characters, MarkKind, Status, Take


class Outcome(StrEnum):
    CLEAR = "clear"
    MARKED = "marked"
    UNSURE = "unsure"
    UNHEARD = "unheard"


def outcome(take: Take) -> Outcome:
    if take.status is not Status.SCORED:
        return Outcome.UNHEARD
    if take.marks:
        return Outcome.MARKED
    return Outcome.UNSURE if take.unsure else Outcome.CLEAR


def best_of(attempts: Iterable[Attempt]) -> Attempt | None:
    """Of attempts at one text: the least of it in doubt, then the fewest marks and misplaced pauses, then the last."""

    def merit(attempt: Attempt) -> tuple[object, ...]:
        take = attempt.result
        spans = [mark.in_prompt for mark in take.marks] + [unsure.in_prompt for unsure in take.unsure]
        in_doubt, pauses = sum(end - start for start, end in spans), sum(pause.misplaced for pause in take.pauses)
        return -in_doubt, -len(take.marks), -pauses, attempt.made_at, attempt.key

    return max((one for one in attempts if outcome(one.result) is not Outcome.UNHEARD), key=merit, default=None)


def word_spans(text: str) -> list[Characters]:
    """Where each word lies, without the punctuation round it."""
    return [found.span() for found in re.finditer(r"\w(?:\S*\w)?", text)]


def word_at(text: str, span: Characters) -> str:
    """The whole word in which a mark lies: a Korean mark covers one syllable."""
    return next((text[start:end] for start, end in word_spans(text) if start < span[1] and span[0] < end), "")


def hard_word(take: Take) -> str | None:
    """The first marked word, where the prompt has more than that one."""
    words = (word_at(take.prompt, mark.in_prompt) for mark in take.marks if mark.kind is not MarkKind.INSERTED)
    return next(filter(None, words), None) if len(word_spans(take.prompt)) > 1 else None
