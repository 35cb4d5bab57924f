"""What the patient is asked to read. A protocol is a TOML file."""

import csv
import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

import resources
from inference.errors import GaeulError
from inference.inputs import read_text
from inference.result import Language

FOLDER = resources.ROOT / "protocols"
CUSTOM = "custom"
MOST_PROMPTS = 1000
LONGEST_PROMPT = 30_000  # characters, of a whole passage too: half an hour of reading
HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")
LATIN = re.compile("[A-Za-z]")


@dataclass(frozen=True)
class Prompt:
    text: str
    language: Language
    variants: tuple[tuple[str, str], ...] = ()  # a part of the text, and another accepted reading of it
    pauses_after: tuple[int, ...] | None = None  # indices of words; None derives them from the clauses

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", tidy(self.text))
        object.__setattr__(self, "variants", tuple((tidy(part), tidy(other)) for part, other in self.variants))


@dataclass(frozen=True)
class Protocol:
    name: str
    language: Language
    prompts: tuple[Prompt, ...]
    passage: bool = False  # the prompts run on as one text, so one recording may hold them all
    provisional: bool = False  # unlike the material that the default grader was fitted on


class WordGroup(StrEnum):
    DIGIT = "digit"
    LETTER = "letter"
    COMMAND = "command"
    COMMON = "common"
    UNCOMMON = "uncommon"


@dataclass(frozen=True)
class UaSpeechWord:
    code: str  # as in the corpus's file names: "D7", "CW12"; with its block for an uncommon word: "B2_UW10"
    group: WordGroup
    block: int | None  # None for the 155 words that every block holds
    text: str


class _PromptEntry(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    variants: tuple[tuple[str, str], ...] = ()
    pauses_after: tuple[int, ...] | None = None


class _WordChoice(msgspec.Struct, forbid_unknown_fields=True):
    codes: tuple[str, ...] | None = None
    group: WordGroup | None = None
    block: Literal[1, 2, 3] | None = None


class _File(msgspec.Struct, forbid_unknown_fields=True):
    language: Language
    name: str = ""
    prompts: tuple[_PromptEntry, ...] = ()
    uaspeech: _WordChoice | None = None
    passage: bool = False
    provisional: bool = False


@cache
def uaspeech_words() -> tuple[UaSpeechWord, ...]:
    with (FOLDER / "uaspeech-words.csv").open(encoding="utf-8", newline="") as file:
        return tuple(
            UaSpeechWord(row["code"], WordGroup(row["group"]), int(row["block"]) if row["block"] else None, row["word"])
            for row in csv.DictReader(file)
        )


def builtin_protocols() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_protocol(name_or_path: str) -> Protocol:
    """A built-in protocol by its name, or a protocol file."""
    path = FOLDER / f"{name_or_path}.toml" if name_or_path in builtin_protocols() else Path(name_or_path)
    if not os.path.lexists(path):
        raise GaeulError("protocol_unknown", name=name_or_path, known=", ".join(builtin_protocols()))
    try:
        file = msgspec.toml.decode(read_text(path), type=_File)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise GaeulError("protocol_invalid", path=str(path), cause=str(error)) from None
    entries = [*file.prompts, *(_chosen_words(file.uaspeech, path) if file.uaspeech else ())]
    prompts = tuple(Prompt(entry.text, file.language, entry.variants, entry.pauses_after) for entry in entries)
    _check(prompts, path)
    if file.passage:
        check_prompt(" ".join(prompt.text for prompt in prompts), str(path))
    if foreign := foreign_text([prompt.text for prompt in prompts], file.language):
        raise GaeulError("language_mismatch", source=str(path), text=foreign[:40], language=file.language)
    return Protocol(tidy(file.name or path.stem), file.language, prompts, file.passage, file.provisional)


def _chosen_words(choice: _WordChoice, path: Path) -> list[_PromptEntry]:
    words = {word.code: word for word in uaspeech_words()}
    codes = tuple(words) if choice.codes is None else choice.codes
    if unknown := [code for code in codes if code not in words]:
        raise GaeulError("protocol_word_code", path=str(path), word=unknown[0])
    return [
        _PromptEntry(word.text)
        for word in map(words.__getitem__, codes)
        if choice.group in (None, word.group) and (choice.block is None or word.block in (None, choice.block))
    ]


def _check(prompts: tuple[Prompt, ...], path: Path) -> None:
    if not prompts:
        raise GaeulError("protocol_no_prompts", path=str(path))
    if len(prompts) > MOST_PROMPTS:
        raise GaeulError("protocol_too_long", path=str(path), prompts=MOST_PROMPTS)
    for number, prompt in enumerate(prompts, 1):
        check_prompt(prompt.text, f"{path}, [[prompts]] {number}")
        if absent := [part for part, _ in prompt.variants if not part or part not in prompt.text]:
            raise GaeulError("protocol_variant", path=str(path), number=number, part=absent[0])
        last = len(prompt.text.split()) - 1
        if any(not 0 <= index <= last for index in prompt.pauses_after or ()):
            raise GaeulError("protocol_pause", path=str(path), number=number, last=last)


def tidy(text: str) -> str:
    """Composed, with single plain spaces, and without the invisible characters that pasted text carries."""
    if not text.isprintable():
        text = "".join(character for character in text if character.isprintable() or character.isspace())
    return " ".join(unicodedata.normalize("NFC", text).split())


def check_prompt(text: str, source: str) -> None:
    """``source`` tells the user where the text stands."""
    if len(text) > LONGEST_PROMPT:
        raise GaeulError("prompt_too_long", source=source, characters=LONGEST_PROMPT)
    if not any(map(str.isalnum, text)):
        raise GaeulError("prompt_empty", source=source)


def language_of(text: str) -> Language | None:
    """By its script. None for a number, and for any other script."""
    return Language.KO if HANGUL.search(text) else Language.EN if LATIN.search(text) else None


def foreign_text(texts: Sequence[str], language: Language) -> str | None:
    """The first that would be scored against the wrong language. A Korean list may hold a word such as "TV"."""
    fitting = {language, Language.EN} if Language.KO in map(language_of, texts) else {language}
    return next((text for text in texts if language_of(text) not in fitting and any(map(str.isalpha, text))), None)
