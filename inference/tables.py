"""Rows of a table, as a spreadsheet or a text editor saves it."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from inference.errors import GaeulError

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 20
MOST_LINES = 1_100_000  # Excel may save every one of a sheet's 1,048,576 rows, empty or not
MOST_COLUMNS = 1000
LONGEST_LINE = 100_000


def table_lines(text: str, path: Path) -> list[str]:
    if text.count("\n") > MOST_LINES or max(map(len, lines := text.split("\n"))) > LONGEST_LINE:
        raise GaeulError("table_too_large", path=str(path), lines=MOST_LINES, characters=LONGEST_LINE)
    if re.fullmatch(r'"?sep=.?"?[,;\t]*', lines[0], re.IGNORECASE):  # a hint that only Excel reads
        lines[0] = ""
    return lines


def rough_cells(line: str, delimiter: str) -> list[str]:
    """Of one line, forgiving any fault, for trying a delimiter out."""
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def table_rows(lines: Sequence[str], delimiter: str, path: Path, skip: int = 0) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the number of its first line."""
    reader = csv.reader((f"{line}\n" for line in lines[skip:]), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                if any(cells[MOST_COLUMNS:]):
                    raise GaeulError("table_extra_cells", path=str(path), line=line)
                yield line, list(map(str.strip, cells[:MOST_COLUMNS]))
            line = skip + reader.line_num + 1
    except csv.Error:
        raise GaeulError("table_quotes", path=str(path), line=line) from None


def headings(cells: Sequence[str]) -> list[str]:
    """Cells as the names of columns, up to the last that has one."""
    names = [unicodedata.normalize("NFC", cell).strip('"\ufeff\u200b').strip().lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names
