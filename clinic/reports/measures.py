"""A measure in words: its name, its value with its unit, and the published figure to compare it with."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from clinic.wording import catalogue, say
from inference.result import Assessment, Language

SIGNIFICANT_DIGITS = 3
MOST_DECIMALS = 2
NOT_MEASURED = "–"

# What a summary shows of a reading, in this order.
READING_MEASURES = (
    "words_recognised",
    "error_rate",
    "speech_rate_sps",
    "articulation_rate_sps",
    "words_per_minute",
    "pause_count",
    "pause_mean_s",
    "misplaced_pause_count",
)


@dataclass(frozen=True)
class Reference:
    """A published figure. It is never shown without ``source``, which names its population."""

    value: str
    source: str


@dataclass(frozen=True)
class MeasureRow:
    """``value`` is a dash where ``missing`` says why there is none."""

    measure: str
    name: str
    value: str
    missing: str | None
    reference: Reference | None


def measure_name(language: Language, measure: str) -> str:
    """A site's bundle may use a feature that has no translation: it then goes by its code."""
    return catalogue(language).get(f"feature.{measure}.name", measure)


def measure_unit(language: Language, measure: str) -> str:
    return catalogue(language).get(f"feature.{measure}.unit", "")


def in_unit(language: Language, measure: str, value: float) -> float:
    """The number that goes with ``measure_unit``: a share becomes a percentage."""
    return value * 100 if _is_share(language, measure) else value


def _is_share(language: Language, measure: str) -> bool:
    return measure_unit(language, measure) == "%" and not measure.endswith("_percent")


def format_number(language: Language, measure: str, value: float, *, signed: bool = False) -> str:
    """Three significant digits, two decimals at most, and no unit."""
    number = in_unit(language, measure, value)
    whole_digits = math.floor(math.log10(abs(number))) + 1 if number else 1
    decimals = min(max(SIGNIFICANT_DIGITS - whole_digits, 0), MOST_DECIMALS)
    if _is_share(language, measure):  # which rests on a few dozen words
        decimals = 1 if 0 < abs(number) < 10 else 0
    if measure.endswith("_count") and number == round(number):
        decimals = 0
    return f"{number:{'+' if signed and round(number, decimals) else ''}z.{decimals}f}"


def format_measure(language: Language, measure: str, value: float | None, *, signed: bool = False) -> str:
    """A value with its unit. ``signed`` is for a change."""
    if value is None:
        return NOT_MEASURED
    unit = measure_unit(language, measure)
    if signed and unit == "%":
        unit = say(language, "result.percentage_points")
    # Signs and Korean units follow the number directly.
    gap = " " if unit[:1].isascii() and unit[:1].isalpha() else ""
    return format_number(language, measure, value, signed=signed) + gap + unit


def format_range(language: Language, measure: str, low: float, high: float) -> str:
    start, end = format_number(language, measure, low), format_measure(language, measure, high)
    return say(language, "result.range", low=start, high=end)


def missing_reason(language: Language, code: str) -> str:
    return catalogue(language).get(f"missing.{code}", code)


def reference(language: Language, measure: str, spoken: Language | None) -> Reference | None:
    """``spoken`` is the language of the connected text that was read; None for single words and voice tasks."""
    for key in (f"reference.{measure}.{spoken}", f"reference.{measure}.any"):
        if f"{key}.value" in catalogue(language):
            return Reference(say(language, f"{key}.value"), say(language, f"{key}.source"))
    return None


def measure_rows(
    language: Language,
    values: Mapping[str, float | None],
    missing: Mapping[str, str],
    spoken: Language | None = None,
    only: Iterable[str] | None = None,
) -> list[MeasureRow]:
    """A table of measures: all of ``values``, or those of ``only`` that it holds."""
    return [
        MeasureRow(
            measure,
            measure_name(language, measure),
            format_measure(language, measure, values[measure]),
            missing_reason(language, missing[measure]) if values[measure] is None and measure in missing else None,
            reference(language, measure, spoken),
        )
        for measure in (values if only is None else only)
        if measure in values
    ]


def reading_rows(language: Language, assessment: Assessment) -> list[MeasureRow]:
    """The main measures of a reading. Published reading rates are for connected text, so word lists get none."""
    connected = all(" " in take.prompt for take in assessment.takes)
    spoken = assessment.language if connected else None
    ranges = {
        reason.feature: Reference(
            format_range(language, reason.feature, reason.healthy_low, reason.healthy_high),
            say(language, "result.grader_range"),
        )
        for reason in (assessment.grade.reasons if assessment.grade else ())
    }
    rows = measure_rows(language, assessment.measures, assessment.missing, spoken, READING_MEASURES)
    return [replace(row, reference=row.reference or ranges.get(row.measure)) for row in rows]
