"""Assessments as a CSV file that Excel opens: one row a take, with its speaker's grade and pooled measures."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from clinic.exports.files import writing
from clinic.exports.json_line import DECIMALS
from clinic.reports.sentences import assessment_notes, findings
from inference.result import Assessment, Language, MarkKind, Status, Take

FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
Cell = str | float | None


def write_csv(language: Language, assessments: Sequence[Assessment], path: Path) -> None:
    # Without the byte order mark Excel reads Korean in the system's code page.
    with writing(path), path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        columns = {name: None for row in _rows(language, assessments) for name in row}
        writer = csv.DictWriter(file, list(columns))
        writer.writeheader()
        writer.writerows({name: _cell(value) for name, value in row.items()} for row in _rows(language, assessments))


def _rows(language: Language, assessments: Sequence[Assessment]) -> Iterator[dict[str, Cell]]:
    for assessment in assessments:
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
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA_SIGNS) else value
    return value if value is None else round(value, DECIMALS)
