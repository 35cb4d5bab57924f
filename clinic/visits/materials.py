"""A clinic's own passages and word lists, typed in or saved from a text editor or a spreadsheet."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from inference.errors import GaeulError
from inference.inputs import read_text
from inference.protocol import (
    CUSTOM,
    Prompt,
    Protocol,
    builtin_protocols,
    check_prompt,
    language_of,
    load_protocol,
    tidy,
)
from inference.result import Language
from inference.tables import DELIMITERS, HEADER_WITHIN_LINES, headings, rough_cells, table_lines, table_rows

MOST_PROMPTS = 500
LONGEST_PROMPT = 300  # what the window can show at once
HEADINGS = {"prompt", "prompts", "word", "words", "text", "sentence", "sentences", "단어", "낱말", "문장", "문항"}
SENTENCE_GAP = re.compile(r"(?<=[.!?。])(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bMrs\.)\s+(?![a-z])|\n\s*\n")
SENTENCE_END = re.compile(r"[.!?。][\"'”’]?$")
LIST_TITLE = re.compile(r"(?i)\w \b(list|words|sentences)\b|^list \w|.(목록|리스트)|:$")
LIST_MARKER = re.compile(r"^\s*(\d+[.)]|[-*•·])\s+")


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
    if suffix == ".toml":
        protocol = load_protocol(str(path))
        _protocol(protocol.name, [prompt.text for prompt in protocol.prompts], protocol.language, protocol.passage)
        return replace(protocol, provisional=True)
    text = unicodedata.normalize("NFC", read_text(path))
    if suffix != ".txt" or ("\t" in text and not passage):
        cells = _column(table_lines(text, path), "\t" if suffix == ".txt" else DELIMITERS, path)
        text = ("\n\n" if passage else "\n").join(map(tidy, cells))
    if title := _title(text, passage):
        raise GaeulError("material_title", path=str(path), text=title[:40])
    return material_from_text(path.stem, text, language, passage=passage)


def _title(text: str, passage: bool) -> str | None:
    """A first line that is unlike the rest. Taken for a prompt, it would be marked as left out."""
    first, _, rest = text.strip().partition("\n")
    first, others = tidy(first), [line.strip() for line in rest.split("\n") if line.strip()]
    if not others or SENTENCE_END.search(first):
        return None
    if passage:
        apart = not rest.partition("\n")[0].strip() or 2 * len(first) < len(others[0])
        return first if apart and SENTENCE_END.search(others[-1]) else None
    return first if first.lower() in HEADINGS or LIST_TITLE.search(first) else None


def _column(lines: list[str], delimiters: str, path: Path) -> list[str]:
    """The column under a known heading, or else the only one that holds words."""
    filled = [line for line in lines if line.strip()][:MOST_PROMPTS]
    delimiter = max(
        delimiters, key=lambda mark: sum(len(rough_cells(line, mark)) > 1 for line in filled) * 2 > len(filled)
    )
    rows = dict(table_rows(lines, delimiter, path))
    for line, row in rows.items():
        if line > HEADER_WITHIN_LINES:
            break
        headed = [index for index, name in enumerate(headings(row)) if name in HEADINGS]
        # A heading has others beside it, or starts a block. Anywhere else "word" is a word to read.
        if len(headed) == 1 and (sum(map(_has_letters, row)) > 1 or line - 1 not in rows):
            for above in (next(filter(None, cells)) for number, cells in rows.items() if number < line):
                if " " not in above and not LIST_TITLE.search(above):  # it may as well be a word of the list
                    raise GaeulError("material_title", path=str(path), text=above[:40])
            below = {number: cells for number, cells in rows.items() if number > line}
            if len(row) > 1:
                below = {number: cells for number, cells in below.items() if cells != row}
            if longer := [number for number, cells in below.items() if any(cells[len(headings(row)) :])]:
                raise GaeulError("table_extra_cells", path=str(path), line=longer[0])
            return [cells[headed[0]] for cells in below.values() if len(cells) > headed[0]]
    worded = {index for row in rows.values() for index, cell in enumerate(row) if _has_letters(cell)}
    if len(worded) > 1:
        raise GaeulError("material_columns", path=str(path))
    return [row[index] for index in worded for row in rows.values() if len(row) > index]


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _protocol(name: str, texts: Iterable[str], language: Language, passage: bool) -> Protocol:
    name = tidy(name)
    if not name:
        raise GaeulError("material_unnamed")
    if name.casefold() in (*builtin_protocols(), CUSTOM):
        raise GaeulError("material_exists", name=name)
    prompts = checked_prompts(texts, language)
    if passage:
        check_prompt(" ".join(prompt.text for prompt in prompts), name)
    return Protocol(name, language, prompts, passage, provisional=True)


def checked_prompts(texts: Iterable[str], language: Language) -> tuple[Prompt, ...]:
    worded = (text for text in texts if any(map(str.isalnum, text)))
    prompts = tuple(Prompt(text, language) for text in islice(worded, MOST_PROMPTS + 1))
    if not prompts:
        raise GaeulError("material_empty")
    if len(prompts) > MOST_PROMPTS or any(len(prompt.text) > LONGEST_PROMPT for prompt in prompts):
        raise GaeulError("material_too_long", prompts=MOST_PROMPTS, characters=LONGEST_PROMPT)
    for prompt in prompts:
        if _has_letters(prompt.text) and language_of(prompt.text) is not language:
            raise GaeulError("material_language", text=prompt.text)
    return prompts
