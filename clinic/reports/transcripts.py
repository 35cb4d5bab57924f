"""A report's prompts beside what was heard."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from clinic.records.model import StoredTake
from clinic.reports import sentences
from clinic.reports.blocks import Block, image, in_groups, paragraph, rich, row, table
from clinic.reports.charts import attention_chart
from clinic.reports.content import Section
from clinic.reports.marking import in_paragraphs, legend, marked_prompt, marked_transcript
from clinic.visits.plan import task_title
from clinic.wording import say
from inference.result import Language, Status, Take

CHANGES_A_ROW = 40
MOST_ATTENTION_CHARTS = 3
ATTENTION_WIDTH_PT = 155


def transcript_blocks(language: Language, section: Section) -> Iterator[Block]:
    if section.assessment is None or not section.assessment.takes:
        return
    takes = section.assessment.takes
    lead = paragraph(f"{say(language, 'report.transcripts')}: {task_title(language, section.state.task)}", "heading")
    lead += rich(legend(language), "label")
    stored = section.stored or (None,) * len(takes)
    rows = [
        cells for index, pair in enumerate(zip(takes, stored, strict=True)) for cells in _rows(language, index, *pair)
    ]
    names = ["", say(language, "report.prompt"), say(language, "report.heard")]
    if len(rows) > len(takes) or any(" " in take.prompt for take in takes):
        yield from table(lead, names, rows, [5, 46, 49])
    else:  # single words go two to a line
        yield from table(lead, names * 2, in_groups([cell for cells in rows for cell in cells], 6), [5, 18, 27] * 2)
    yield from _attention(language, takes)


def _rows(language: Language, index: int, take: Take, stored: StoredTake | None) -> list[Sequence[str]]:
    """One, unless the take is so long that it goes on in more."""
    number = paragraph(str((stored.step.prompt if stored else index) + 1), "label")
    prompt = [rich(part, "speech") for part in in_paragraphs(marked_prompt(language, take))]
    if take.status is Status.SCORED:
        heard = [rich(part, "speech") for part in in_paragraphs(marked_transcript(take))]
    else:
        heard = [paragraph(say(language, "report.not_scored", reason=sentences.status_name(language, take.status)))]
    changes = [sentences.mark_sentence(language, mark) for mark in take.marks if mark.sounds]
    remarks = ["; ".join(changes[at : at + CHANGES_A_ROW]) for at in range(0, len(changes), CHANGES_A_ROW)]
    heard[-1] += "".join(paragraph(remark, "small") for remark in remarks[:1])
    heard += [paragraph(remark, "small") for remark in remarks[1:]]
    heard[-1] += "".join(paragraph(note, "small") for note in (_handling(language, stored) if stored else ()))
    return list(zip_longest([number], prompt, heard, fillvalue=""))


def _handling(language: Language, stored: StoredTake) -> Iterator[str]:
    if stored.repeated:
        yield say(language, "report.take_repeated")
    if correction := stored.correction:
        if correction.cuts:
            yield say(language, "report.take_cut", seconds=sum(cut.duration_s for cut in correction.cuts))
        if correction.words_edited:
            yield say(language, "report.take_corrected", transcript=stored.result.transcript if stored.result else "")


def _attention(language: Language, takes: tuple[Take, ...]) -> Iterator[Block]:
    """The words with the most marks show best where the network listened."""
    shown = [take.attention for take in sorted(takes, key=lambda take: -len(take.marks)) if take.attention]
    charts = [image(attention_chart(language, each, ATTENTION_WIDTH_PT)) for each in shown[:MOST_ATTENTION_CHARTS]]
    for cells in in_groups(charts, MOST_ATTENTION_CHARTS):
        yield Block(paragraph(say(language, "report.attention"), "label") + row(cells, [34, 33, 33], "bare"), gap=10)
