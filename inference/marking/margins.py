"""How much better or worse the prompt fits the sound than its best rival, in nats of Whisper's likelihood."""

import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inference.alignment.align import Alignment, Unit, align, units_within
from inference.alignment.similar import spellings
from inference.features.segments import transcript_places
from inference.marking.spoken import Spoken, SpokenWord
from inference.protocol import Prompt
from inference.recogniser.excerpt import Excerpt
from inference.recogniser.whisper import Hearing, Tokens
from inference.result import Language, Mark, MarkKind, Unsure, Word

HOPELESS = 14.0  # a spelling whose first token is already so far behind is not run
MOST_SPELLINGS = 8
RIVAL_WITHIN = 1.5
RIVALS_A_TOKEN = 3
SHORTEST_PHRASE_S = 0.8
ENDINGS = (".", "!", "?", ",", "...")


@dataclass(frozen=True)
class Suspicion:
    """A run of differences between transcript and prompt."""

    marks: tuple[Mark, ...]
    margin: float
    certain: bool = False  # Whisper readily drops a repetition or a whole added phrase, so one that it writes was said


@dataclass(frozen=True)
class Doubt:
    """Words or syllables that were heard as prompted, though something else came close."""

    units: tuple[Unsure, ...]
    margin: float


def weigh_differences(excerpt: Excerpt, alignment: Alignment) -> list[Suspicion]:
    whole_take = len(excerpt.heard) == len(excerpt.whole.heard)
    if alignment.prompt.language == Language.EN and alignment.unit_count == 1 and not alignment.hits and whole_take:
        return [Suspicion(alignment.marks, _word_margin(excerpt, alignment.units[0].text))]
    gains = excerpt.gains([difference.mended for difference in alignment.differences])
    return [
        Suspicion(
            each.marks, gain, _repeats(alignment.transcript, each.marks) or _adds_a_phrase(excerpt.words, each.marks)
        )
        for each, gain in zip(alignment.differences, gains, strict=True)
    ]


def _repeats(transcript: str, marks: Sequence[Mark]) -> bool:
    """Whether the marks only add what stands next to them. One Korean syllable twice is often only a spelling."""
    start, stop = marks[0].in_transcript[0], marks[-1].in_transcript[1]
    reach = 2 * (stop - start) + 2
    parts = transcript[max(start - reach, 0) : start], transcript[start:stop], transcript[stop : stop + reach]
    before, added, after = ("".join(filter(str.isalnum, part.lower())) for part in parts)
    only_added = all(mark.kind is MarkKind.INSERTED for mark in marks) and (len(added) > 1 or added.isascii())
    return only_added and bool(added) and (before.endswith(added) or after.startswith(added))


def _adds_a_phrase(words: Sequence[Word], marks: Sequence[Mark]) -> bool:
    """Several added words that fill real speech. Invented ones get next to no time."""
    if any(mark.kind is not MarkKind.INSERTED for mark in marks):
        return False
    start, stop = marks[0].in_transcript[0], marks[-1].in_transcript[1]
    added = [word for word, place in zip(words, transcript_places(words), strict=True) if start <= place[0] < stop]
    return len(added) > 1 and sum(word.duration_s for word in added) >= SHORTEST_PHRASE_S


def _word_margin(excerpt: Excerpt, word: str) -> float:
    """With no sentence around it, a word may be written in any of its spellings, cases and punctuation."""
    whisper, hearing = excerpt.whole.whisper, excerpt.hearing
    vocabulary, opening = whisper.vocabulary, hearing.predictions(())[0]
    endings = [vocabulary.end, *(vocabulary.encode(f"a{ending}")[1] for ending in ENDINGS)]
    endings += [] if whisper.spec.pause_token is None else [whisper.spec.pause_token]

    def likeliest(texts: Sequence[str]) -> list[Tokens]:
        forms = {vocabulary.encode(form) for text in texts for form in (text, text.lower(), text.capitalize())}
        return sorted(filter(None, forms), key=lambda form: (-opening[form[0]], len(form), form))

    heard = likeliest([excerpt.transcript.rstrip(string.punctuation)])
    prompted = likeliest([word, *spellings(word)])[:MOST_SPELLINGS]
    best = float(opening[heard[0][0]])
    heard = [form for form in heard if opening[form[0]] > best - RIVAL_WITHIN]
    hopeful = [form for form in prompted if opening[form[0]] > best - HOPELESS]
    if not hopeful:
        return -HOPELESS
    hearing.try_texts(heard + hopeful)
    return _likelihood(hearing, hopeful, endings) - _likelihood(hearing, heard, endings)


def _likelihood(hearing: Hearing, forms: Sequence[Tokens], endings: list[int]) -> float:
    """That one of these forms is all that was said."""
    ended = (np.logaddexp.reduce(hearing.predictions(form)[-1][endings]) for form in forms)
    return float(
        np.logaddexp.reduce([row.sum() + end for row, end in zip(hearing.log_probabilities(forms), ended, strict=True)])
    )


def find_doubts(spoken: Spoken, units: Sequence[Unit], language: Language) -> list[Doubt]:
    """Whisper repairs speech, so a word that it passed is held against the other words that it nearly wrote."""
    rivals: dict[str, tuple[Unsure, ...]] = {}
    for index, word in enumerate(spoken.words):
        for rival in _rivals(spoken, word, language):
            marks = align(Prompt(word.text, language), rival).marks
            places = [
                (word.start + mark.in_prompt[0], word.start + mark.in_prompt[1]) for mark in marks if mark.expected
            ]
            passed = [units[at] for place in places for at in units_within(units, place) if units[at].hit]
            if passed:
                rivals[spoken.rewritten(range(index, index + 1), rival)] = tuple(
                    Unsure(unit.text, unit.in_prompt) for unit in passed
                )
    gains = spoken.excerpt.gains(list(rivals))
    return [Doubt(passed, -gain) for passed, gain in zip(rivals.values(), gains, strict=True)]


def _rivals(spoken: Spoken, word: SpokenWord, language: Language) -> Iterator[str]:
    """The word with one token changed for a close runner-up. In English that token may be all the rest of the word."""
    vocabulary = spoken.excerpt.whole.whisper.vocabulary
    punctuation = word.text[len(word.text.rstrip(string.punctuation)) :]
    for at, _ in spoken.lettered(word):
        row, before = spoken.predictions[at][: vocabulary.end], spoken.tokens[word.place.start : at]
        close = np.flatnonzero(row > row[spoken.tokens[at]] - RIVAL_WITHIN).tolist()
        others = [token for token in close if token != spoken.tokens[at] and not vocabulary.is_punctuation(token)]
        for token in sorted(others, key=lambda token: -row[token])[:RIVALS_A_TOKEN]:
            if not before and (token,) == spoken.tokens[word.place.stop :][:1]:
                yield ""
            else:
                yield vocabulary.decode((*before, token, *spoken.tokens[at + 1 : word.place.stop]))
                if language == Language.EN:
                    yield vocabulary.decode((*before, token)) + punctuation
