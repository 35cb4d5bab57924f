"""Rewrite one stretch of a transcript as the prompt has it, in the transcript's own style."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from inference.alignment.steps import Step
from inference.alignment.tokens import Token


@dataclass(frozen=True)
class Text:
    """A prompt or a transcript with its units. ``joint`` stands between the units of a number written out."""

    text: str
    tokens: Sequence[Token]
    joint: str

    @cached_property
    def in_capitals(self) -> bool:
        return self.text.isupper()

    def end_before(self, index: int) -> int:
        return self.tokens[index - 1].place[1] if index else 0

    def start_of(self, index: int) -> int:
        return self.tokens[index].place[0] if index < len(self.tokens) else len(self.text)

    def continues(self, index: int) -> bool:
        """Whether this unit and the one before it are written as one, as those of a number are."""
        return 0 < index < len(self.tokens) and self.tokens[index].place == self.tokens[index - 1].place

    def gap_before(self, index: int) -> str:
        return self.joint if self.continues(index) else self.text[self.end_before(index) : self.start_of(index)]

    def spelling(self, index: int) -> str:
        token = self.tokens[index]
        return token.text if self.continues(index) or self.continues(index + 1) else self.text[slice(*token.place)]

    def starts_sentence(self, index: int) -> bool:
        return index == 0 or bool(re.search("[.?!]", self.gap_before(index)))


def mend(prompt: Text, transcript: Text, run: Sequence[Step]) -> str:
    first, stop = run[0].heard.start, run[-1].heard.stop
    low, high = first, stop
    while transcript.continues(low):
        low -= 1
    while transcript.continues(high):
        high += 1
    written = transcript.text[: transcript.end_before(low)]
    written += "".join(transcript.gap_before(index) + transcript.spelling(index) for index in range(low, first))
    gap = transcript.gap_before(first)  # what is still to be written before the next unit
    for step in run:
        last = step.heard.stop == len(transcript.tokens)
        following = transcript.gap_before(step.heard.stop)
        if not step.expected:
            gap = following if last and written else gap if not written else max(gap, following, key=len)
            continue
        word = _word(prompt, step.expected.start)
        if step.heard:
            if transcript.in_capitals and len(heard := transcript.spelling(step.heard.start)) > 1 and heard.isupper():
                word = word.upper()
            written, gap = written + gap + word, following
        else:
            before, gap = _gaps_around(prompt, step.expected.start, gap, first=not written, last=last)
            written += before + word
    rest = "".join(transcript.spelling(index) + transcript.gap_before(index + 1) for index in range(stop, high))
    rest += transcript.text[transcript.start_of(high) :]
    return _with_capitals(transcript, first, written + gap, rest, moved=not run[-1].heard)


def _word(prompt: Text, index: int) -> str:
    word = prompt.spelling(index)
    return _lowered(word) if prompt.starts_sentence(index) or prompt.in_capitals else word


def _lowered(word: str) -> str:
    return word if re.match(r"I\b", word) else word.lower()


def _gaps_around(prompt: Text, index: int, gap: str, first: bool, last: bool) -> tuple[str, str]:
    """Share the transcript's ``gap`` between the two sides of a unit that it lacks."""
    before, after = (" " if prompt.gap_before(each) else prompt.joint for each in (index, index + 1))
    if last:
        return "" if first else before, gap
    if first:
        return gap, after
    if before and (not after or prompt.gap_before(index).strip()):
        return gap or before, after
    return before, gap or after


def _with_capitals(transcript: Text, first: int, head: str, rest: str, moved: bool) -> str:
    """Where the stretch opens a sentence, the capital goes to whichever word now comes first."""
    start = transcript.start_of(first)
    if not (transcript.starts_sentence(first) and transcript.text[start : start + 1].isupper()):
        return head + rest
    if moved and len(transcript.text) - len(rest) == start < len(head) and not transcript.in_capitals:
        rest = re.sub(r"^\w+", lambda word: _lowered(word[0]), rest)
    kept = transcript.end_before(first)
    text = head + rest
    return text[:kept] + re.sub(r"\w", lambda letter: letter[0].upper(), text[kept:], count=1)
