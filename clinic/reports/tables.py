"""A report's measures: beside their references, beside the first visit, and charted over visits."""

from collections.abc import Iterator

from clinic.reports.blocks import Block, image, in_groups, paragraph, row, table
from clinic.reports.charts import Chart, TrendPoint, trend_chart, trend_key
from clinic.reports.content import Report, Section
from clinic.reports.measures import NOT_MEASURED, MeasureRow, format_measure, measure_rows, reading_rows
from clinic.visits.plan import task_title
from clinic.visits.progress import SCORE, Trend
from clinic.wording import say
from inference.result import Language

CHARTED_READING_MEASURES = ("words_recognised", "speech_rate_sps")
MOST_CHARTS = 4
CHART_SIZE_PT = (240, 124)


def section_rows(language: Language, section: Section) -> list[MeasureRow]:
    if (assessment := section.assessment) is None:
        return []
    if not section.is_reading:
        return measure_rows(language, assessment.measures, assessment.missing)
    rows = reading_rows(language, assessment)
    if assessment.grade and SCORE in section.history:
        rows += measure_rows(language, {SCORE: assessment.grade.score}, {})
    return rows


def measure_blocks(language: Language, report: Report) -> Iterator[Block]:
    for section in report.sections:
        yield from _measure_table(language, section)
    if notes := " ".join(_table_notes(language, report)):
        yield Block(paragraph(notes, "small"), gap=5)


def _measure_table(language: Language, section: Section) -> list[Block]:
    rows = section_rows(language, section)
    if not rows:
        return []
    title = paragraph(f"{say(language, 'report.measures')}: {task_title(language, section.state.task)}", "heading")
    compared = ("first_visit", "change") if section.history else ()
    names = [say(language, f"report.column.{name}") for name in ("measure", "value", *compared, "reference")]
    cells = [
        [
            paragraph(measure.name),
            paragraph(measure.missing, "small") if measure.missing else paragraph(measure.value, "strong"),
            *(_change_cells(language, section.history.get(measure.measure)) if compared else ()),
            _reference_cell(measure),
        ]
        for measure in rows
    ]
    return table(title, names, cells, [22, 17, 16, 18, 27] if compared else [32, 22, 46])


def _reference_cell(measure: MeasureRow) -> str:
    if measure.reference is None:
        return paragraph(NOT_MEASURED, "label")
    return paragraph(measure.reference.value) + paragraph(measure.reference.source, "small")


def _change_cells(language: Language, trend: Trend | None) -> tuple[str, str]:
    if trend is None:
        return paragraph(NOT_MEASURED, "label"), paragraph(NOT_MEASURED, "label")
    first, difference = trend.points[0], trend.points[-1].value - trend.points[0].value
    change = paragraph(format_measure(language, trend.measure, difference, signed=True))
    if trend.band is not None:
        change += paragraph(
            say(language, "report.beyond" if abs(difference) > trend.band else "report.within"), "small"
        )
    return paragraph(format_measure(language, trend.measure, first.value)), change


def _table_notes(language: Language, report: Report) -> Iterator[str]:
    rows = [(section, measure) for section in report.sections for measure in section_rows(language, section)]
    if any(measure.reference is None for _, measure in rows):
        yield say(language, "report.no_reference")
    trends = [section.history[measure.measure] for section, measure in rows if measure.measure in section.history]
    if trends:
        days = sorted({f"{trend.points[0].visit.started_at:%Y-%m-%d}" for trend in trends})
        yield say(language, "report.first_visit", day=", ".join(days))
    if any(equipment_changed(trend) for trend in trends):
        yield say(language, "report.equipment_changed")
    if any(trend.points[0].partial or trend.points[-1].partial for trend in trends):
        yield say(language, "report.partial")


def equipment_changed(trend: Trend) -> bool:
    return any(point.microphone_changed or point.bundle_changed for point in trend.points)


def charted_trends(language: Language, report: Report) -> list[Trend]:
    """The main measures of each reading, and the first of each voice task."""
    trends = []
    for section in report.sections:
        followed = [
            measure.measure for measure in section_rows(language, section) if measure.measure in section.history
        ]
        chosen = CHARTED_READING_MEASURES if section.is_reading else followed[:1]
        trends += [section.history[measure] for measure in chosen if measure in followed]
    return trends[:MOST_CHARTS]


def draw_trend(language: Language, trend: Trend, width: float, height: float) -> Chart:
    points = [
        TrendPoint(point.visit.started_at.date(), point.value, point.microphone_changed, point.bundle_changed)
        for point in trend.points
    ]
    return trend_chart(language, trend.measure, points, trend.band, width, height)


def progress_blocks(language: Language, report: Report) -> Iterator[Block]:
    cells = [
        paragraph(task_title(language, trend.task), "small") + image(draw_trend(language, trend, *CHART_SIZE_PT))
        for trend in charted_trends(language, report)
    ]
    if cells:
        charts = "".join(row(pair, [50, 50], "chart") for pair in in_groups(cells, 2))
        heading = paragraph(say(language, "report.progress"), "heading")
        yield Block(heading + charts + paragraph(trend_key(language), "small spaced"), gap=16)
