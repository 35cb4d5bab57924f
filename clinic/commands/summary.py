"""An assessment as text for a terminal: the takes first, so that the grade stays on the screen."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from clinic.reports import sentences
from clinic.reports.measures import reading_rows
from clinic.wording import say
from inference.result import Assessment, Language, Status, Take


def summary_lines(language: Language, assessment: Assessment) -> Iterator[str]:
    title = filter(None, (assessment.speaker, sentences.protocol_name(language, assessment.protocol)))
    yield " · ".join([*title, sentences.scored_sentence(language, assessment.takes)])
    for number, take in enumerate(assessment.takes, start=1):
        yield from ("", f"{number}. {PurePath(take.path).name}", *_take_lines(language, take))
    yield from ("", say(language, "report.measures"))
    yield from _columns([(row.name, row.missing or row.value) for row in reading_rows(language, assessment)])
    yield from ("", *_verdict_lines(language, assessment))


def _take_lines(language: Language, take: Take) -> Iterator[str]:
    rows = [(say(language, "report.prompt"), take.prompt)]
    if take.status is Status.SCORED:
        rows += [(say(language, "report.heard"), take.transcript)]
        rows += [("", f"* {finding}") for finding in sentences.findings(language, take)]
    else:
        rows += [(sentences.status_name(language, take.status), sentences.status_sentence(language, take.status))]
    return _columns(rows)


def _verdict_lines(language: Language, assessment: Assessment) -> Iterator[str]:
    verdict = sentences.verdict(language, assessment)
    yield f"{say(language, 'report.estimate')}: {verdict.headline}" + (f" ({verdict.scale})" if verdict.scale else "")
    yield from (f"   {line}" for line in (*verdict.notes, verdict.evidence, verdict.uncertainty) if line)
    yield from (f"   * {reason}" for reason in verdict.reasons)


def _columns(rows: Sequence[tuple[str, str]]) -> Iterator[str]:
    width = max((_width(name) for name, _ in rows), default=0)
    return (f"   {name}{' ' * (width - _width(name))}  {value}" for name, value in rows)


def _width(text: str) -> int:
    """Hangul takes two columns."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
