"""The patient's page: large, plain and short.

It gives what was measured and the clinician's rating. It leaves out the software's grade, which must neither reassure
nor alarm someone who reads it alone.
"""

from collections.abc import Iterator

from clinic.reports import sentences
from clinic.reports.blocks import Block, image, paragraph, row
from clinic.reports.content import Report, Section
from clinic.reports.tables import charted_trends, draw_trend, equipment_changed
from clinic.visits.plan import task_title
from clinic.wording import catalogue, say
from inference.result import Language

CHART_SIZE_PT = (310, 112)
CHART_SCALE = 1.56  # which makes its title 14 points
LONGEST_NAME = 60


def patient_blocks(language: Language, report: Report) -> Iterator[Block]:
    """Optional blocks give way from the last, so the chart goes before any result does."""
    yield Block(paragraph(say(language, "patient_report.title"), "title"))
    who = filter(None, (report.patient_name[:LONGEST_NAME], f"{report.time:%Y-%m-%d}"))
    yield Block(paragraph(" · ".join(who), "plain"), gap=2)
    if report.synthetic:
        yield Block(paragraph(say(language, "patient_report.synthetic"), "plain-strong"), gap=6)
    if rating := report.rating:
        given = sentences.grade_name(language, rating.scale, rating.label, rated=True)
        yield Block(paragraph(say(language, "patient_report.rating", rating=given), "plain-strong"), gap=6)
    for section in report.sections:
        heading = paragraph(task_title(language, section.state.task), "plain-heading")
        lines = "".join(paragraph(line, "plain") for line in _results(language, section))
        yield Block(heading + lines, gap=8, optional=True)
    for trend in charted_trends(language, report)[:1]:
        yield Block(image(draw_trend(language, trend, *CHART_SIZE_PT), CHART_SCALE), gap=8, optional=True)
    yield Block(paragraph(say(language, "patient_report.not_a_diagnosis"), "plain"), gap=14)
    advice = paragraph(say(language, "patient_report.emergency"), "plain-strong")
    yield Block(row([advice], [100], "boxed"), gap=10)


def _results(language: Language, section: Section) -> list[str]:
    if section.assessment is None:
        return [say(language, "patient_report.not_measured" if section.state.done else "patient_report.not_tested")]
    lines = []
    for measure, value in section.assessment.measures.items():
        key = f"patient_report.measure.{measure}"
        if value is None or f"{key}.sentence" not in catalogue(language):
            continue
        line = say(language, f"{key}.sentence", amount=say(language, f"{key}.amount", value=value))
        # Across a new microphone or model the first value would mislead.
        if (trend := section.history.get(measure)) and not equipment_changed(trend):
            first = say(language, f"{key}.amount", value=trend.points[0].value)
            line += " " + say(language, "patient_report.at_first", amount=first)
        lines.append(line)
    return lines or [say(language, "patient_report.not_measured")]
