"""Assessments as a CSV file that Excel opens: one row a take, with its speaker's grade and pooled measures."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from clinic.exports.files import writing
from clinic.exports.json_line import DECIMALS
from clinic.reports.sentences import assessment_notes, findings
from inference.result import Assessment, Language, MarkKind, Status, Take

FORMULA_SIGNS = ("=", "+", "-", "@", "#", "＝", "＋", "－", "＠")
KEPT_AS_WRITTEN = re.compile(r"0|[1-9][0-9]{0,10}")
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet takes for a number, a date, a time or a truth value: 007, 1E5, 3-14, MAR1, 3월 1일.
CONVERTED = re.compile(rf"(?i)true|false|(?=.*\d)(?:[\W\d년월일시분초e]|[ap]m|오전|오후|(?:{MONTHS})[a-z]*+)++")
Cell = str | float | None


class Spreadsheet:
    """Rows go to the file as they come, so that a long run holds none of them and an interrupted one keeps them."""

    def __init__(self, language: Language, path: Path) -> None:
        self._language, self._path = language, path
        self._columns: dict[str, None] = {}
        self._file: TextIO | None = None

    def add(self, assessment: Assessment) -> None:
        version = {"app_version": assessment.app_version}  # no user's text, though it looks like a date
        columns = self._columns | {name: None for row in _rows(self._language, assessment) for name in row}
        with writing(self._path):
            # Without the byte order mark Excel reads Korean in the system's code page.
            self._file = self._file or self._path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="")
            writer = csv.DictWriter(self._file, list(columns))
            if columns != self._columns:  # as when the first speaker had no scored take, and so no features
                earlier = self._take_back(self._file)
                writer.writeheader()
                writer.writerows(earlier)
            self._columns = columns
            for row in _rows(self._language, assessment):
                writer.writerow({name: _cell(value) for name, value in row.items()} | version)
            self._file.flush()

    def close(self) -> None:
        if self._file:
            with writing(self._path):
                self._file.close()

    def _take_back(self, file: TextIO) -> list[dict[str, str]]:
        if not (self._columns and self._path.is_file()):
            return []
        with self._path.open(encoding="utf-8-sig", newline="") as written:
            rows = list(csv.DictReader(written))
        file.seek(0)
        file.truncate()
        return rows


def _rows(language: Language, assessment: Assessment) -> Iterator[dict[str, Cell]]:
    shared = _assessment_cells(language, assessment)
    for take in assessment.takes:
        row = {"speaker": assessment.speaker} | _take_cells(language, take) | shared
        yield row | {name: value for name, value in take.features.items() if name not in row}


def _take_cells(language: Language, take: Take) -> dict[str, Cell]:
    counts = Counter(mark.kind for mark in take.marks)
    scored = take.status is Status.SCORED
    return {
        "path": take.path,
        "prompt": take.prompt,
        "status": take.status,
        "transcript": take.transcript,
        "findings": "; ".join(findings(language, take)),
        **{f"marks_{kind}": counts[kind] if scored else None for kind in MarkKind},
        "marks_unsure": len(take.unsure) if scored else None,
    }


def _assessment_cells(language: Language, assessment: Assessment) -> dict[str, Cell]:
    grade = assessment.grade
    low, high = grade.interval if grade else (None, None)
    return {
        **{f"grade_{name}": getattr(grade, name, None) for name in ("scale", "level", "label", "score", "evidence")},
        "grade_score_low": low,
        "grade_score_high": high,
        "grade_withheld": assessment.grade_withheld,
        "notes": " ".join(assessment_notes(language, assessment)),
        **{name: getattr(assessment, name) for name in ("protocol", "language", "bundle", "device", "app_version")},
        **{f"pooled_{name}": value for name, value in assessment.measures.items()},
    }


def _cell(value: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running text as a formula, or turning it into a number or a date."""
    if not isinstance(value, str):
        return value if value is None else round(value, DECIMALS)
    converted = CONVERTED.fullmatch(value) and not KEPT_AS_WRITTEN.fullmatch(value)
    return f"'{value}" if converted or value.lstrip().startswith(FORMULA_SIGNS) else value
