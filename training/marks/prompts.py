"""Prompts other than the one that was read. They cost little: each is tried against the same encoding."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from random import Random

from inference.alignment import hangul
from inference.alignment.align import align
from inference.alignment.similar import neighbours
from inference.protocol import Prompt
from inference.recogniser.vocabulary import Vocabulary
from inference.result import Characters, Language
from training.corpora import Row

NEIGHBOURS = 2
UNRELATED_SOUND_ERRORS = 2
OTHER_SENTENCE_SHARE = 0.4  # a whole other text is dear
SYLLABLE_TRIES = 20


class Swap(StrEnum):
    NEIGHBOUR = "against a word one sound away"
    UNRELATED = "against an unrelated word"
    SYLLABLE = "against a prompt with one consonant or vowel changed"
    SENTENCE = "against another sentence"


def other_prompts(row: Row, prompts: Sequence[str], vocabulary: Vocabulary) -> Iterator[tuple[Swap, str, Characters]]:
    """Each with the part of it that was not said. ``prompts`` are those of the row's corpus."""
    random, spaced = Random(f"{row.speaker} {row.path.name}"), " " in row.prompt
    if not spaced and row.language is Language.EN:
        # Words that Whisper holds as one token are common ones. The dictionary's rare names would be too easy.
        near = neighbours(row.prompt)
        common = [word for word in near if len(vocabulary.encode(word)) == 1 and len(word) > 2] or near
        for word in random.sample(common, min(NEIGHBOURS, len(common))):
            yield Swap.NEIGHBOUR, word, (0, len(word))
    if row.language is Language.KO:
        yield from _changed_syllable(row.as_prompt(), random)
    if spaced and random.random() > OTHER_SENTENCE_SHARE:
        return
    for text in random.sample(prompts, len(prompts)):
        if (" " in text) is spaced:
            apart = align(other := Prompt(text, row.language), row.prompt)
            if apart.sound_errors >= UNRELATED_SOUND_ERRORS and 2 * apart.hits < apart.unit_count:
                yield Swap.SENTENCE if spaced else Swap.UNRELATED, other.text, (0, len(other.text))
                return


def _changed_syllable(prompt: Prompt, random: Random) -> Iterator[tuple[Swap, str, Characters]]:
    """One for each of onset, vowel and coda. A change that the sound rules undo is passed over."""
    text = prompt.text
    places = [at for at, letter in enumerate(text) if "가" <= letter <= "힣"]
    for step, count in ((588, len(hangul.ONSETS)), (28, len(hangul.VOWELS)), (1, len(hangul.CODAS))):
        for at in random.sample(places, min(SYLLABLE_TRIES, len(places))):
            own = (ord(text[at]) - ord("가")) // step % count
            changed = text[:at] + chr(ord(text[at]) + (random.randrange(count) - own) * step) + text[at + 1 :]
            # KS X 1001, two bytes a syllable, holds those in ordinary use.
            if len(changed[at].encode("euc_kr")) == 2 and align(Prompt(changed, Language.KO), text).marks:
                yield Swap.SYLLABLE, changed, (at, at + 1)
                break
