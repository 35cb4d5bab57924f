"""A clinic's own passages and word lists, typed in or saved from a text editor or a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from inference.errors import GaeulError
from inference.protocol import CUSTOM, Prompt, Protocol, builtin_protocols, load_protocol
from inference.result import Language

MOST_BYTES = 200_000
MOST_PROMPTS = 500
LONGEST_PROMPT = 300
HEADING_WITHIN_LINES = 8
HEADINGS = {"prompt", "prompts", "word", "words", "text", "sentence", "sentences", "단어", "낱말", "문장", "문항"}
SENTENCE_GAP = re.compile(r"(?<=[.!?。])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bMrs\.)\s+(?![a-z])|\n\s*\n")
LIST_MARKER = re.compile(r"^\s*(\d+[.)]|[-*•·])\s+")
SCRIPTS = {Language.EN: re.compile("[A-Za-z]"), Language.KO: re.compile("[가-힣]")}


def material_from_text(name: str, text: str, language: Language, *, passage: bool) -> Protocol:
    """A passage is divided into its sentences, however its lines wrap. A list has one prompt a line."""
    text = "\n".join(text.splitlines())
    if passage:
        parts = SENTENCE_GAP.split(re.sub(r"(?<=[.!?])([\"'”’])(?=\s+[^a-z\s])", "\\1\n\n", text))
    else:
        parts = [LIST_MARKER.sub("", line) for line in text.splitlines()]
    return _protocol(name, parts, language, passage)


def read_material(path: Path, language: Language, *, passage: bool) -> Protocol:
    """From a text, CSV or protocol file, named after the file."""
    suffix = path.suffix.lower()
    if suffix not in (".txt", ".csv", ".tsv", ".toml"):
        raise GaeulError("material_format", path=str(path))
    text = _read(path)
    if suffix == ".toml":
        protocol = load_protocol(str(path))
        _protocol(protocol.name, [prompt.text for prompt in protocol.prompts], protocol.language, passage)
        return replace(protocol, provisional=True)
    if suffix == ".txt" and (passage or "\t" not in text):
        return material_from_text(path.stem, text, language, passage=passage)
    cells = _column(text, path)
    if passage:
        return material_from_text(path.stem, "\n\n".join(cells), language, passage=True)
    return _protocol(path.stem, cells, language, passage)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise GaeulError("material_too_long", prompts=MOST_PROMPTS, characters=LONGEST_PROMPT)
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None
    except UnicodeDecodeError:
        raise GaeulError("material_encoding", path=str(path)) from None
    if "\0" in text:
        raise GaeulError("material_encoding", path=str(path))
    return unicodedata.normalize("NFC", text)


def _column(text: str, path: Path) -> list[str]:
    """The column under a known heading, or else the only one that holds words."""
    text = re.sub(r"\Asep=.\n", "", text)  # a hint that only Excel reads
    try:
        tables = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"]
    except csv.Error:
        raise GaeulError("material_columns", path=str(path)) from None
    rows = max(tables, key=lambda table: sum(len(row) > 1 for row in table) * 2 > sum(map(bool, table)))
    for line, row in enumerate(rows[:HEADING_WITHIN_LINES]):
        headed = [index for index, cell in enumerate(row) if cell.strip().lower() in HEADINGS]
        # A heading has others beside it, or starts a block. Anywhere else "word" is a word to read.
        named = sum(map(_has_letters, row)) > 1 or line == 0 or not any(rows[line - 1])
        if len(headed) == 1 and named:
            below = [cells for cells in rows[line + 1 :] if cells != row]
            if any(any(cells[len(row) :]) for cells in below):
                break
            return [cells[headed[0]] for cells in below if len(cells) > headed[0]]
    worded = {index for row in rows for index, cell in enumerate(row) if _has_letters(cell)}
    if len(worded) > 1:
        raise GaeulError("material_columns", path=str(path))
    return [row[index] for index in worded for row in rows if len(row) > index]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _protocol(name: str, texts: Iterable[str], language: Language, passage: bool) -> Protocol:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name:
        raise GaeulError("material_unnamed")
    if name.casefold() in (*builtin_protocols(), CUSTOM):
        raise GaeulError("material_exists", name=name)
    return Protocol(name, language, checked_prompts(texts, language), passage, provisional=True)


def checked_prompts(texts: Iterable[str], language: Language) -> tuple[Prompt, ...]:
    visible = ("".join(c for c in text if c.isspace() or c.isprintable()) for text in texts)
    prompts = tuple(Prompt(text, language) for text in visible if any(map(str.isalnum, text)))
    if not prompts:
        raise GaeulError("material_empty")
    if len(prompts) > MOST_PROMPTS or any(len(prompt.text) > LONGEST_PROMPT for prompt in prompts):
        raise GaeulError("material_too_long", prompts=MOST_PROMPTS, characters=LONGEST_PROMPT)
    for prompt in prompts:
        if _has_letters(prompt.text) and not SCRIPTS[language].search(prompt.text):
            raise GaeulError("material_language", text=prompt.text)
    return prompts
