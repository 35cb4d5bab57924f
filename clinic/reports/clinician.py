"""The clinician's report: who and what was tested, the estimates, the measures, the transcripts and the signature."""

from collections import Counter
from collections.abc import Iterator

from clinic.reports import sentences
from clinic.reports.blocks import Block, image, in_groups, paragraph, row, table
from clinic.reports.charts import reasons_chart
from clinic.reports.content import Report, Section
from clinic.reports.tables import measure_blocks, progress_blocks
from clinic.reports.transcripts import transcript_blocks
from clinic.visits.plan import task_title
from clinic.wording import say
from inference.result import Assessment, Language

REASONS_WIDTH_PT = 200
WRITING_LINES = 3
BLANK = "\u00a0"


def clinician_blocks(language: Language, report: Report) -> Iterator[Block]:
    readings = [(section, section.assessment) for section in report.sections if section.is_reading]
    yield Block(paragraph(say(language, "report.title"), "title"))
    if report.synthetic:
        yield Block(row([paragraph(say(language, "result.synthetic"), "strong")], [100], "boxed"), gap=6)
    yield from _facts(language, report)
    yield from _tasks(language, report)
    for section, assessment in readings:
        if assessment:
            yield _estimate(language, section, assessment)
    yield _rating(language, report)
    yield from measure_blocks(language, report)
    yield from progress_blocks(language, report)
    for section, _ in readings:
        yield from transcript_blocks(language, section)
    yield from _impression(language, report)


def _facts(language: Language, report: Report) -> Iterator[Block]:
    takes = [take for assessment in report.assessments for take in assessment.takes]
    born = "" if report.birth_year is None else say(language, "report.born", year=report.birth_year)
    conditions = ", ".join(say(language, f"condition.{condition}") for condition in report.conditions or ())
    facts = {
        "patient_id": report.patient_id,
        "name": ", ".join(filter(None, (report.patient_name, born))),
        "visit_date" if report.is_visit else "analysis_date": f"{report.time:%Y-%m-%d %H:%M}",
        "examiner": report.examiner,
        "days_since_onset": "" if report.days_since_onset is None else str(report.days_since_onset),
        "conditions": "" if report.conditions is None else conditions or say(language, "report.no_conditions"),
        "microphone": report.microphone,
        "quality": sentences.quality_sentence(language, takes),
    }
    cells = [
        paragraph(say(language, f"report.fact.{name}"), "small")
        + (paragraph(value) if value else paragraph(say(language, "report.not_recorded"), "label"))
        for name, value in facts.items()
    ]
    for index, group in enumerate(in_groups(cells, 4)):
        yield Block(row(group, [20, 25, 24, 31]), gap=0 if index else 6)


def _tasks(language: Language, report: Report) -> list[Block]:
    rows = [
        [
            paragraph(task_title(language, section.state.task), "strong"),
            paragraph(" ".join(task_outcome(language, section))),
        ]
        for section in report.sections
    ]
    return table(paragraph(say(language, "report.tasks"), "heading"), (), rows, [30, 70]) if rows else []


def task_outcome(language: Language, section: Section) -> Iterator[str]:
    """What could not be tested is said to be so: it is never normal and never severe."""
    state = section.state
    if section.assessment:
        yield sentences.scored_sentence(language, section.assessment.takes) + "."
    elif state.done:
        yield say(language, "report.not_analysed", count=state.done)
    for (reason, note), count in Counter((skip.reason, skip.note) for skip in state.skipped).items():
        why = say(language, f"skip_reason.{reason}") + (f" ({note})" if note else "")
        yield say(language, "report.skipped", count=count, total=state.total, reason=why)
    if left := state.total - state.done - len(state.skipped):
        yield say(language, "report.not_reached", count=left, total=state.total)
    if state.repeated:
        yield say(language, "report.repeated", count=state.repeated)
    if state.from_files:
        yield say(language, "report.from_files", count=state.from_files)
    if corrected := sum(take.correction is not None for take in section.stored):
        yield say(language, "report.corrected", count=corrected)


def _estimate(language: Language, section: Section, assessment: Assessment) -> Block:
    verdict, grade = sentences.verdict(language, assessment), assessment.grade
    notes = [note for note in verdict.notes if note != say(language, "result.synthetic")]  # which heads the report
    if section.practised:
        notes.append(say(language, "report.practised", count=section.practised, total=section.state.total))
    heading = paragraph(f"{say(language, 'report.estimate')}: {task_title(language, section.state.task)}", "heading")
    box = paragraph(verdict.scale, "label") if grade else ""
    box += paragraph(verdict.headline, "grade") + "".join(paragraph(note, "spaced") for note in notes)
    if grade:
        box += paragraph(verdict.evidence, "spaced")
        box += paragraph(verdict.uncertainty, "label spaced")
        box += paragraph(sentences.probabilities_sentence(language, grade), "label")
        box += paragraph(say(language, "result.not_a_diagnosis"), "label spaced")
    if not grade or not grade.reasons:
        return Block(heading + row([box], [100], "tinted"), gap=16)
    chart = paragraph(say(language, "report.reasons"), "label")
    chart += image(reasons_chart(language, grade.reasons, REASONS_WIDTH_PT))
    reasons = "".join(
        paragraph(f"• {reason}", "" if index else "spaced") for index, reason in enumerate(verdict.reasons)
    )
    return Block(heading + row([box, chart], [56, 44], ["tinted", "beside"]) + reasons, gap=16)


def _rating(language: Language, report: Report) -> Block:
    if rating := report.rating:
        given = paragraph(sentences.grade_name(language, rating.scale, rating.label, rated=True), "strong")
        given += paragraph(sentences.scale_name(language, rating.scale), "label")
    else:
        given = paragraph(say(language, "report.not_rated"), "label")
    heading = paragraph(say(language, "report.rating"), "heading")
    return Block(heading + row([given], [100], "boxed"), gap=16)


def _impression(language: Language, report: Report) -> Iterator[Block]:
    """The clinician's words, or lines to write on. The signature stays with the last of them."""
    parts = [paragraph(line or BLANK) for line in report.impression.strip().splitlines()]
    parts = parts or [row([paragraph(BLANK, "plain")], [100]) * WRITING_LINES]
    names = [
        paragraph(say(language, f"report.{name}"), "small") for name in ("fact.examiner", "signature", "signed_on")
    ]
    signed = [paragraph(f"\n\n{text}") for text in (report.examiner, "", "")]
    parts[0] = paragraph(say(language, "report.impression"), "heading") + parts[0]
    parts[-1] += row(signed, [38, 38, 24], "head") + row(names, [38, 38, 24], "bare")
    return (Block(part, gap=0 if index else 18) for index, part in enumerate(parts))
