"""A table of recordings and their prompts, as a spreadsheet or a text editor saves it."""

import csv
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from inference.errors import GaeulError

MOST_ROWS = 200_000
MOST_BYTES = 200_000_000
HEADER_WITHIN_LINES = 20
DELIMITERS = ",;\t|"
REQUIRED = ("path", "prompt")


@dataclass(frozen=True, slots=True)
class ManifestRow:
    path: Path  # absolute
    prompt: str
    speaker: str | None  # None in every row or in none
    columns: Mapping[str, str]  # the other columns, by lower-case name
    line: int


def read_manifest(path: Path) -> list[ManifestRow]:
    """The rows in the file's order. Whether the recordings exist is not checked."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(islice(_rows(file, path), MOST_ROWS + 1))
    except FileNotFoundError:
        raise GaeulError("file_missing", path=str(path)) from None
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None
    except UnicodeDecodeError:
        raise GaeulError("manifest_encoding", path=str(path)) from None
    if len(rows) > MOST_ROWS:
        raise _too_large(path)
    if not rows:
        raise GaeulError("manifest_empty", path=str(path))
    # Pooling the rows that name nobody could grade several people as one.
    unnamed = [row for row in rows if row.speaker is None]
    if 0 < len(unnamed) < len(rows):
        raise GaeulError("manifest_cell_empty", path=str(path), line=unnamed[0].line, column="speaker")
    return rows


def _too_large(path: Path) -> GaeulError:
    return GaeulError("manifest_too_large", path=str(path), rows=MOST_ROWS, megabytes=MOST_BYTES // 1_000_000)


def _rows(file: TextIO, path: Path) -> Iterator[ManifestRow]:
    names, delimiter, header_line = _header(file, path)
    folder = path.absolute().parent
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and _names(cells) != names:  # joined files repeat their header
                yield _row(names, cells, folder, path, line)
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise GaeulError("manifest_quotes", path=str(path), line=line) from None


def _header(file: TextIO, path: Path) -> tuple[list[str], str, int]:
    """Read up to the line that names the required columns. That line also shows the delimiter."""
    for line, text in enumerate(islice(file, HEADER_WITHIN_LINES), start=1):
        for delimiter in DELIMITERS:
            names = _names(next(csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter), []))
            if set(REQUIRED) <= set(names):
                if twice := [name for index, name in enumerate(names) if name and name in names[:index]]:
                    raise GaeulError("manifest_column_twice", path=str(path), column=twice[0])
                return names, delimiter, line
    raise GaeulError("manifest_header", path=str(path))


def _names(cells: list[str]) -> list[str]:
    names = [unicodedata.normalize("NFC", cell).strip().strip('"\ufeff').lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _row(names: list[str], cells: list[str], folder: Path, path: Path, line: int) -> ManifestRow:
    # Text past the last named column is the rest of a prompt whose comma was not quoted.
    if any(cells[len(names) :]):
        raise GaeulError("manifest_extra_cells", path=str(path), line=line)
    columns = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
    columns.pop("", None)
    for name in REQUIRED:
        if not columns[name]:
            raise GaeulError("manifest_cell_empty", path=str(path), line=line, column=name)
    # Explorer's "Copy as path" adds quotes.
    recording = folder / columns.pop("path").strip('"').replace("\\", "/")
    prompt, speaker = (unicodedata.normalize("NFC", columns.pop(name, "")) for name in ("prompt", "speaker"))
    return ManifestRow(recording, prompt, speaker or None, columns, line)
