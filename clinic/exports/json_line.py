"""An assessment as one line of JSON: its fields under their own names, and beside each code what it means."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from clinic.reports.sentences import verdict
from inference.result import Assessment, Language

DECIMALS = 6


def json_line(language: Language, assessment: Assessment) -> str:
    document, worded = _plain(assessment), verdict(language, assessment)
    document["notes"] = worded.notes
    if grade := document["grade"]:
        grade |= {"text": worded.headline, "scale_text": worded.scale, "evidence_text": worded.evidence}
        grade["notes"] = worded.notes  # for a program that keeps the grade alone
        for reason, sentence in zip(grade["reasons"], worded.reasons, strict=True):
            reason["text"] = sentence
    return json.dumps(document, ensure_ascii=False, allow_nan=False)


def _plain(value: object) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return round(value, DECIMALS) if math.isfinite(value) else None
    return value
