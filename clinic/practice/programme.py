"""The material that a plan draws on."""

import re
from dataclasses import dataclass, replace
from functools import cache

import msgspec

import resources
from clinic.practice.model import Collection, Item, Plan
from clinic.practice.sounds import sounds_in
from clinic.visits.materials import checked_prompts
from inference.alignment.hangul import MERGED_VOWELS
from inference.alignment.sounds import VOWELS
from inference.errors import GaeulError
from inference.protocol import Prompt, load_protocol
from inference.result import Language

# Texts that visits also test with, by their protocols.
TEST_TEXTS = {Collection.AUTUMN: (Language.KO, "autumn"), Collection.UASPEECH: (Language.EN, "uaspeech-all")}


@dataclass(frozen=True)
class _Material:
    words: list[list[str]]
    pairs: list[tuple[str, str]]
    sentences: list[list[str]]


def collections_in(language: Language) -> list[Collection]:
    """Those that a clinician can choose."""
    tested = [collection for collection, (own_language, _) in TEST_TEXTS.items() if own_language == language]
    return [Collection.WORDS, Collection.PAIRS, Collection.SENTENCES, *tested]


def plan_items(plan: Plan) -> list[Item]:
    """Ungraded material is open at every level."""
    items = [Item(Prompt(text, plan.language), Collection.PHRASES) for text in plan.phrases]
    for collection in plan.collections:
        items += collection_items(collection, plan.language)
    return items


@cache
def collection_items(collection: Collection, language: Language) -> tuple[Item, ...]:
    if collection in TEST_TEXTS:
        own_language, protocol = TEST_TEXTS[collection]
        prompts = load_protocol(protocol).prompts if own_language == language else ()
        return tuple(Item(prompt, collection) for prompt in prompts)
    material = msgspec.toml.decode((resources.ROOT / "practice" / f"{language}.toml").read_bytes(), type=_Material)
    if collection is Collection.PAIRS:
        ways = [way for pair in material.pairs for way in (pair, pair[::-1])]
        return tuple(Item(Prompt(text, language), collection, partner=partner) for text, partner in ways)
    levels = {Collection.WORDS: material.words, Collection.SENTENCES: material.sentences}.get(collection, [])
    return tuple(
        Item(Prompt(text, language), collection, level) for level, texts in enumerate(levels, 1) for text in texts
    )


def sounds_on_offer(language: Language) -> list[str]:
    """Every sound of the programme in the notation of the marks, consonants first."""
    items = [item for each in (Collection.WORDS, Collection.PAIRS) for item in collection_items(each, language)]
    sounds = {sound for item in items for sound in sounds_in(item.prompt.text, language)}
    return sorted(sounds, key=lambda sound: (sound in VOWELS, sound))


def revised_plan(plan: Plan, phrases: str, focus: str) -> Plan:
    """Take in what a clinician typed: phrases one a line, and sounds apart by spaces or commas."""
    prompts = checked_prompts(phrases.splitlines(), plan.language) if phrases.strip() else ()
    sounds = tuple(dict.fromkeys(MERGED_VOWELS.get(each, each) for each in re.findall(r"[^\s,;/]+", focus.lower())))
    known = sounds_on_offer(plan.language)
    if unknown := [sound for sound in sounds if sound not in known]:
        raise GaeulError("practice_sound_unknown", sound=unknown[0], known=" ".join(known))
    if not prompts and not plan.collections:
        raise GaeulError("practice_plan_empty")
    return replace(plan, phrases=tuple(dict.fromkeys(prompt.text for prompt in prompts)), focus=sounds)
