"""A corpus listed in a CSV manifest."""

import re
from pathlib import Path

from inference.errors import GaeulError
from inference.manifest import ManifestRow, read_manifest
from inference.protocol import foreign_text, tidy
from inference.result import Language
from training.corpora.rows import Row
from training.corpora.scales import NIHSS, SCALES, Scale, scale_of

NIHSS_SCORES = {written: label for level, label in enumerate(NIHSS.labels) for written in (f"{level}", f"{level}.0")}


def read_table(path: Path, language: Language) -> list[Row]:
    entries = read_manifest(path)
    if not entries[0].speaker or "severity" not in entries[0].columns:
        raise GaeulError("corpus_columns", path=str(path))
    if foreign := foreign_text([entry.prompt for entry in entries], language):
        raise GaeulError("language_mismatch", source=str(path), text=foreign[:40], language=language)
    labels = [_label(entry, path) for entry in entries]
    scored = any(label in NIHSS_SCORES for label in labels)
    labels = [NIHSS_SCORES.get(label, label) for label in labels]
    scale = scale_of([*labels, *NIHSS.labels] if scored else labels)
    if scale is None:
        raise GaeulError("corpus_scales_mixed", path=str(path), labels=", ".join(sorted(set(labels))))
    rows = [_row(entry, label, scale, language) for entry, label in zip(entries, labels, strict=True)]
    readers: dict[Path, str] = {}
    for entry, row in zip(entries, rows, strict=True):
        # The same sound under two names would sit on both sides of a split by speaker.
        if readers.setdefault(row.path, row.speaker) != row.speaker:
            raise GaeulError("corpus_two_speakers", path=str(path), line=entry.line)
    return rows


def _label(entry: ManifestRow, path: Path) -> str:
    label = re.sub(r"[\s-]+", "_", entry.columns["severity"].lower())
    if not label:
        raise GaeulError("manifest_cell_empty", path=str(path), line=entry.line, column="severity")
    if label not in NIHSS_SCORES and scale_of([label]) is None:
        known = "; ".join(["0, 1, 2", *(", ".join(scale.labels) for scale in SCALES)])
        raise GaeulError("corpus_severity", path=str(path), line=entry.line, label=label, known=known)
    return label


def _row(entry: ManifestRow, label: str, scale: Scale, language: Language) -> Row:
    columns = {name: cell for name, cell in entry.columns.items() if name != "severity"}
    transcript = tidy(columns.pop("transcript", ""))
    return Row(entry.path, str(entry.speaker), entry.prompt, label, language, scale, transcript or None, None, columns)
