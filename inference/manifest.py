"""A table of recordings and their prompts."""

import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from types import MappingProxyType

from inference.errors import GaeulError
from inference.inputs import MEGABYTE, read_text
from inference.protocol import check_prompt, tidy
from inference.tables import DELIMITERS, HEADER_WITHIN_LINES, headings, rough_cells, table_lines, table_rows

MOST_ROWS = 200_000
MOST_BYTES = 64 * MEGABYTE
MOST_FOLDERS = 50  # deep
REQUIRED = ("path", "prompt")
NO_COLUMNS: Mapping[str, str] = MappingProxyType({})
WINDOWS_DRIVE = re.compile(r"[A-Za-z]:[\\/]|\\\\")


@dataclass(frozen=True, slots=True)
class ManifestRow:
    path: Path  # absolute
    prompt: str
    speaker: str | None  # None in every row or in none
    columns: Mapping[str, str]  # the other columns, by lower-case name
    line: int


def read_manifest(path: Path) -> list[ManifestRow]:
    """The rows in the file's order. Whether the recordings exist is not checked."""
    lines = table_lines(read_text(path, MOST_BYTES), path)
    names, delimiter, header_line = _header(lines, path)

    def filled() -> Iterator[tuple[int, list[str]]]:
        return table_rows(lines, delimiter, path, header_line)

    if len(lines) - header_line - lines.count("") > MOST_ROWS and next(islice(filled(), MOST_ROWS, None), None):
        raise GaeulError("manifest_too_large", path=str(path), rows=MOST_ROWS)
    folder, at = _Folder(path.absolute().parent), names.index("path")
    # Files that were joined repeat their header.
    body = (row for row in filled() if "".join(row[1][at : at + 1]).strip('"\ufeff').lower() != "path")
    rows = [_row(names, cells, folder, path, line) for line, cells in body]
    if not rows:
        raise GaeulError("manifest_empty", path=str(path))
    _check_speakers(rows, path)
    return rows


class _Folder:
    """Finds files whose names differ from the table's in case, or in the decomposed Hangul that macOS writes."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[str, tuple[Path, dict[str, list[str]]]] = {}

    def find(self, written: str) -> Path:
        within, slash, name = written.replace("\\", "/").rpartition("/")
        folder, listing = self._listed(within + slash)
        alike = listing.get(_folded(name), [])
        return folder / (alike[0] if len(alike) == 1 else name)

    def _listed(self, written: str) -> tuple[Path, dict[str, list[str]]]:
        if written not in self._folders:
            folder = self._root / written
            if 0 < written.count("/") <= MOST_FOLDERS and not os.path.isdir(folder):  # noqa: PTH112 (it never raises)
                folder = self.find(written[:-1])
            listing: dict[str, list[str]] = {}
            with suppress(OSError, ValueError), os.scandir(folder) as entries:
                for entry in entries:
                    listing.setdefault(_folded(entry.name), []).append(entry.name)
            self._folders[written] = folder, listing
        return self._folders[written]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _header(lines: Sequence[str], path: Path) -> tuple[list[str], str, int]:
    """The line that names the required columns also shows the delimiter."""
    for line, text in enumerate(lines[:HEADER_WITHIN_LINES], start=1):
        for delimiter in DELIMITERS:
            names = headings(rough_cells(text, delimiter))
            if set(REQUIRED) <= set(names):
                if twice := [name for name, count in Counter(names).items() if name and count > 1]:
                    raise GaeulError("manifest_column_twice", path=str(path), column=twice[0])
                return names, delimiter, line
    raise GaeulError("manifest_header", path=str(path))


def _row(names: list[str], cells: list[str], folder: _Folder, path: Path, line: int) -> ManifestRow:
    # Text past the last named column is the rest of a prompt whose comma was not quoted.
    if any(cells[len(names) :]):
        raise GaeulError("table_extra_cells", path=str(path), line=line)
    columns = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
    columns.pop("", None)
    for name in REQUIRED:
        if not columns[name]:
            raise GaeulError("manifest_cell_empty", path=str(path), line=line, column=name)
    written = columns.pop("path").strip('"“”')  # Explorer's "Copy as path" adds quotes
    if os.name != "nt" and WINDOWS_DRIVE.match(written):
        raise GaeulError("manifest_windows_path", path=str(path), line=line, written=written)
    prompt, speaker = (sys.intern(tidy(columns.pop(name, ""))) for name in ("prompt", "speaker"))
    check_prompt(prompt, f"{path}:{line}")
    return ManifestRow(folder.find(written), prompt, speaker or None, columns or NO_COLUMNS, line)


def _check_speakers(rows: Sequence[ManifestRow], path: Path) -> None:
    """A guess could grade several people as one, or put one on both sides of a split by speaker."""
    named = any(row.speaker for row in rows)
    spellings: dict[str, str] = {}
    for row in rows:
        if row.speaker is None:
            if named:
                raise GaeulError("manifest_cell_empty", path=str(path), line=row.line, column="speaker")
        elif (first := spellings.setdefault(row.speaker.casefold(), row.speaker)) != row.speaker:
            raise GaeulError("manifest_speaker_case", path=str(path), line=row.line, speaker=row.speaker, first=first)
