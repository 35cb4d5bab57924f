"""Align a transcript with its prompt once: by syllable in Korean, by word in English, by sound in both."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby

from rapidfuzz.distance import Prefix

from inference.alignment import english, hangul, korean
from inference.alignment.mending import Text, mend
from inference.alignment.sounds import VOWELS, read, token_sounds
from inference.alignment.steps import Step, find_steps
from inference.alignment.tokens import Token, choose_readings
from inference.protocol import Prompt
from inference.result import Characters, Language, Mark, MarkKind, SoundChange

Variant = tuple[int, int, str]
"""A slice of the prompt, and what is read in its place."""
VARIANT_REACH = 150  # characters


@dataclass(frozen=True)
class Unit:
    """A word or syllable of the prompt. ``in_transcript`` is empty if it was left out."""

    text: str
    in_prompt: Characters
    in_transcript: Characters
    sounds: tuple[str, ...]
    hit: bool


@dataclass(frozen=True)
class Difference:
    """A run of adjacent marks."""

    marks: tuple[Mark, ...]
    _prompt: Text = field(repr=False, compare=False)
    _transcript: Text = field(repr=False, compare=False)
    _run: tuple[Step, ...] = field(repr=False, compare=False)

    @property
    def mended(self) -> str:
        """The transcript with just this run spelled as the prompt has it, in its own case, spacing and punctuation."""
        return mend(self._prompt, self._transcript, self._run)


@dataclass(frozen=True)
class Alignment:
    """``units`` are those of the accepted variant that the reader chose; slices are of the texts as they were given."""

    prompt: Prompt
    transcript: str
    units: tuple[Unit, ...]
    marks: tuple[Mark, ...]
    differences: tuple[Difference, ...]
    sound_errors: int  # phonemes or jamo changed, left out or added
    heard: tuple[str, ...]  # the words or syllables of the transcript, numbers spelled out
    heard_syllables: int

    @property
    def unit_count(self) -> int:
        return len(self.units)

    @property
    def hits(self) -> int:
        return sum(unit.hit for unit in self.units)

    def count(self, kind: MarkKind) -> int:
        return sum(mark.kind == kind for mark in self.marks)

    @cached_property
    def sound_count(self) -> int:
        return sum(len(unit.sounds) for unit in self.units)

    @property
    def sound_error_rate(self) -> float | None:
        """Phonemes or jamo changed, left out or added, over those of the prompt. None if the prompt has none."""
        return self.sound_errors / self.sound_count if self.sound_count else None

    @cached_property
    def spoken_units(self) -> tuple[Unit, ...]:
        """Those that were not left out."""
        return tuple(unit for unit in self.units if unit.in_transcript[0] < unit.in_transcript[1])

    @cached_property
    def word_places(self) -> tuple[Characters, ...]:
        """For each word of ``transcript.split()``, the slice of the prompt that it reads."""
        return self.prompt_places([word.span() for word in re.finditer(r"\S+", self.transcript)])

    def prompt_places(self, slices: Sequence[Characters]) -> tuple[Characters, ...]:
        """What each slice of the transcript reads of the prompt: an empty slice for an added word."""
        spoken, places = self.spoken_units, []
        for held in (units_within(spoken, place) for place in slices):
            reached = spoken[held.stop - 1].in_prompt[1] if held.stop else 0
            places.append((spoken[held.start].in_prompt[0] if held else reached, reached))
        return tuple(places)


def units_within(spoken: Sequence[Unit], place: Characters) -> range:
    """Which of the ``spoken`` units a slice of the transcript holds, wholly or in part."""
    first = bisect_right(spoken, place[0], key=lambda unit: unit.in_transcript[1])
    return range(first, max(bisect_left(spoken, place[1], key=lambda unit: unit.in_transcript[0]), first))


def align(prompt: Prompt, transcript: str) -> Alignment:
    """A variant is taken where it leaves fewer marks around it."""

    @cache
    def aligned(asked: Characters, said: Characters, variants: tuple[Variant, ...]) -> Alignment:
        part = prompt if asked == whole[0] else Prompt(prompt.text[slice(*asked)], prompt.language)
        moved = [(start - asked[0], end - asked[0], other) for start, end, other in variants]
        return _align(part, transcript[slice(*said)], moved)

    whole = (0, len(prompt.text)), (0, len(transcript))
    plain = aligned(*whole, ())
    taken: list[Variant] = []
    edge = r"\b" if prompt.language == Language.EN else ""
    for part, other in prompt.variants if plain.marks else ():
        for found in re.finditer(edge + re.escape(part) + edge, prompt.text):
            asked, said = _surroundings(plain, found.span())
            near = tuple(each for each in taken if asked[0] <= each[0] and each[1] <= asked[1])
            marks = len(aligned(asked, said, near).marks)
            if marks and all(end <= found.start() or found.end() <= start for start, end, _ in taken):
                variant = (*found.span(), other)
                if len(aligned(asked, said, tuple(sorted([*near, variant]))).marks) < marks:
                    insort(taken, variant)
    return aligned(*whole, tuple(taken))


def _surroundings(alignment: Alignment, place: Characters) -> tuple[Characters, Characters]:
    """The slices of prompt and transcript around a place in the prompt: all of both, unless the prompt is long."""
    units = alignment.units
    first = bisect_left(units, place[0] - VARIANT_REACH, key=lambda unit: unit.in_prompt[0])
    stop = bisect_right(units, place[1] + VARIANT_REACH, key=lambda unit: unit.in_prompt[0])
    starts = (units[first].in_prompt[0], units[first].in_transcript[0]) if 0 < first < stop else (0, 0)
    ends = len(alignment.prompt.text), len(alignment.transcript)
    if first < stop < len(units):
        ends = units[stop - 1].in_prompt[1], units[stop - 1].in_transcript[1]
    return (min(starts[0], place[0]), max(ends[0], place[1])), (starts[1], ends[1])


def _align(prompt: Prompt, transcript: str, variants: Sequence[Variant]) -> Alignment:
    language = prompt.language
    varied, origins = _vary(prompt.text, variants)
    written = read(transcript, language)
    expected = choose_readings(read(varied, language), choose_readings(written))
    heard = choose_readings(written, expected)
    comparison = (korean.Comparison if language == Language.KO else english.Comparison)(expected, heard)
    steps = find_steps([token.text for token in expected], [token.text for token in heard], comparison.pairings)

    joint = "" if language == Language.KO else " "
    asked, said = Text(varied, expected, joint), Text(transcript, heard, joint)
    asked_sounds, said_sounds = token_sounds(expected, language), token_sounds(heard, language)
    places = [(origins[token.place[0]][0], origins[token.place[1] - 1][1]) for token in expected]
    units: list[Unit] = []
    marks: dict[int, Mark] = {}
    sound_errors = 0
    for index, step in enumerate(steps):
        in_transcript = _heard_place(heard, step.heard)
        units += [Unit(asked.spelling(i), places[i], in_transcript, asked_sounds[i], step.hit) for i in step.expected]
        if step.hit:
            continue
        changes: tuple[SoundChange, ...] = ()
        if step.expected and step.heard:
            kind, changes = MarkKind.SUBSTITUTED, comparison.changes(step)
            sound_errors += len(changes)
        else:
            kind = MarkKind.DELETED if step.expected else MarkKind.INSERTED
            sound_errors += sum(len(asked_sounds[i]) for i in step.expected)
            sound_errors += sum(len(said_sounds[j]) for j in step.heard)
        reached = units[-1].in_prompt[1] if units else 0
        wanted, in_prompt = (units[-1].text, units[-1].in_prompt) if step.expected else ("", (reached, reached))
        marks[index] = Mark(kind, wanted, joint.join(map(said.spelling, step.heard)), in_prompt, in_transcript, changes)

    differences = []
    for hit, group in groupby(range(len(steps)), key=lambda index: steps[index].hit):
        if not hit:
            run = list(group)
            mended = _with_moved_consonants(steps, run, asked, said) if language == Language.KO else run
            differences.append(Difference(tuple(marks[i] for i in run), asked, said, tuple(steps[i] for i in mended)))
    return Alignment(
        prompt,
        transcript,
        tuple(units),
        tuple(marks.values()),
        tuple(differences),
        sound_errors,
        heard=tuple(token.text for token in heard),
        heard_syllables=sum(sound in VOWELS for sounds in said_sounds for sound in sounds),
    )


def _heard_place(heard: Sequence[Token], units: range) -> Characters:
    end = heard[units.stop - 1].place[1] if units.stop else 0
    return (heard[units.start].place[0] if units else end, end)


def _with_moved_consonants(steps: Sequence[Step], run: list[int], asked: Text, said: Text) -> list[int]:
    """사데 for 산에 is wrong in its second syllable, but is mended only if the first gets its ㄴ back."""

    def moved(index: int, part: str) -> list[int]:
        if not 0 <= index < len(steps):
            return []
        pair = asked.tokens[steps[index].expected.start], said.tokens[steps[index].heard.start]
        return [index] if len({getattr(hangul.split(token.text), part) for token in pair}) > 1 else []

    return moved(run[0] - 1, "coda") + run + moved(run[-1] + 1, "onset")


def _vary(text: str, variants: Sequence[Variant]) -> tuple[str, list[Characters]]:
    """The text with these slices replaced, and for each of its characters the slice of ``text`` that it stands for."""
    origins = [(index, index + 1) for index in range(len(text))]
    for start, end, other in reversed(variants):
        shared = Prefix.similarity(text[start:end], other)
        origins[start + shared : end] = [(min(start + shared, end - 1), end)] * (len(other) - shared)
        text = text[:start] + other + text[end:]
    return text, origins
