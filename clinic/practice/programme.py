"""The material that a plan draws on."""

from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from clinic.practice.model import Collection, Item, Plan
from inference.protocol import Prompt, load_protocol
from inference.result import Language

# Texts that visits also test with, by their protocols.
TEST_TEXTS = {Collection.AUTUMN: (Language.KO, "autumn"), Collection.UASPEECH: (Language.EN, "uaspeech")}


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
