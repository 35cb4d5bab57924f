"""A result in plain sentences. All of them are plain text: escape them before they go into rich text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from clinic.reports.measures import format_measure, format_range, measure_name
from clinic.wording import catalogue, say
from inference.result import Assessment, Grade, Language, Mark, Pause, Reason, Status, Take, Withheld

MILD_NOT_RULED_OUT = "mild_not_ruled_out"
UNTESTED_IN_KOREAN = "untested_on_korean_patients"


@dataclass(frozen=True)
class Verdict:
    """A grade, or why there is none. Wherever ``headline`` is shown, so are ``notes``: they are its limits."""

    headline: str
    notes: tuple[str, ...]
    scale: str = ""
    evidence: str = ""
    uncertainty: str = ""
    reasons: tuple[str, ...] = ()


def verdict(language: Language, assessment: Assessment) -> Verdict:
    notes = assessment_notes(language, assessment)
    grade = assessment.grade
    if grade is None:
        return Verdict(say(language, "result.no_grade"), notes)
    return Verdict(
        headline=grade_name(language, grade.scale, grade.label),
        notes=notes,
        scale=scale_name(language, grade.scale),
        evidence=say(language, f"evidence.{grade.evidence}"),
        uncertainty=uncertainty_sentence(language, grade),
        reasons=tuple(reason_sentence(language, reason) for reason in grade.reasons),
    )


def assessment_notes(language: Language, assessment: Assessment) -> tuple[str, ...]:
    """What a reader must know before trusting the grade, or why it was withheld."""
    notes = [say(language, "result.synthetic")] if assessment.synthetic else []
    if assessment.grade_withheld is not None:
        notes.append(withheld_sentence(language, assessment.grade_withheld))
    if grade := assessment.grade:
        codes = dict.fromkeys([MILD_NOT_RULED_OUT, *grade.caveats] if grade.level == 0 else grade.caveats)
        if UNTESTED_IN_KOREAN in codes:
            codes[MILD_NOT_RULED_OUT] = None
        notes += [caveat_sentence(language, code) for code in codes]
    return tuple(notes)


def grade_name(language: Language, scale: str, label: str, *, rated: bool = False) -> str:
    """A level of a scale. A site's own scale has no translation and goes by its codes.

    ``rated`` is for a clinician's judgement: a person finds no dysarthria where software only detects none.
    """
    if rated and (own := catalogue(language).get(f"scale.{scale}.rated.{label}")):
        return own
    return catalogue(language).get(f"scale.{scale}.label.{label}", label.replace("_", " "))


def scale_name(language: Language, scale: str) -> str:
    return catalogue(language).get(f"scale.{scale}.name", scale)


def caveat_sentence(language: Language, code: str) -> str:
    return catalogue(language).get(f"caveat.{code}", code)


def withheld_sentence(language: Language, reason: Withheld) -> str:
    return say(language, f"withheld.{reason}")


def protocol_name(language: Language, name: str) -> str:
    """A clinic's own protocol goes by the name it gave."""
    return catalogue(language).get(f"protocol.{name}", name)


def uncertainty_sentence(language: Language, grade: Grade) -> str:
    low, high = grade.interval
    top = len(grade.probabilities) - 1
    return say(language, "result.uncertainty", score=grade.score, low=low, high=high, top=top)


def probabilities_sentence(language: Language, grade: Grade) -> str:
    shares = (
        f"{grade_name(language, grade.scale, label)}\u00a0{share:.0%}" for label, share in grade.probabilities.items()
    )
    return say(language, "result.probabilities", shares=" · ".join(shares))


def reason_sentence(language: Language, reason: Reason) -> str:
    side = "below" if reason.value < reason.healthy_low else "above" if reason.value > reason.healthy_high else "within"
    return say(
        language,
        f"result.reason.{side}",
        name=measure_name(language, reason.feature),
        value=format_measure(language, reason.feature, reason.value),
        range=format_range(language, reason.feature, reason.healthy_low, reason.healthy_high),
    )


def status_name(language: Language, status: Status) -> str:
    """A word or two, for a list."""
    return say(language, f"status.{status}.name")


def status_sentence(language: Language, status: Status) -> str:
    """What happened to a take, and what to do about it."""
    return say(language, f"status.{status}.sentence")


def mark_sentence(language: Language, mark: Mark) -> str:
    """Such as: “ship” was heard as “sip” (sh → s)"""
    sentence = say(language, f"mark.{mark.kind}", expected=mark.expected, heard=mark.heard)
    sounds = [
        say(
            language,
            "mark.sound." + ("added" if not sound.expected else "changed" if sound.heard else "dropped"),
            expected=sound.expected,
            heard=sound.heard,
        )
        for sound in mark.sounds
    ]
    return f"{sentence} ({', '.join(sounds)})" if sounds else sentence


def pause_sentence(language: Language, pause: Pause) -> str:
    """For a misplaced pause."""
    return say(language, f"mark.pause.{pause.place}", seconds=pause.duration_s)


def findings(language: Language, take: Take) -> list[str]:
    """Everything that the marked text shows, in words: for a screen reader, a terminal or a table's cell."""
    return (
        [mark_sentence(language, mark) for mark in take.marks]
        + [say(language, "mark.unsure", expected=unsure.expected) for unsure in take.unsure]
        + [pause_sentence(language, pause) for pause in take.pauses if pause.misplaced]
    )


def scored_sentence(language: Language, takes: Sequence[Take]) -> str:
    """How many takes were scored, and why the others were not."""
    counts = Counter(take.status for take in takes)
    sentence = say(language, "result.scored", scored=counts.pop(Status.SCORED, 0), takes=len(takes))
    others = ", ".join(f"{status_name(language, status)}: {count}" for status, count in counts.items())
    return f"{sentence} ({others})" if others else sentence


def quality_sentence(language: Language, takes: Sequence[Take]) -> str:
    """The level and noise of a typical take."""
    qualities = [take.quality for take in takes if take.quality]
    levels_dbfs = [quality.level_dbfs for quality in qualities if quality.level_dbfs is not None]
    ratios_db = [quality.snr_db for quality in qualities if quality.snr_db is not None]
    parts = [say(language, "result.level", dbfs=median(levels_dbfs))] if levels_dbfs else []
    parts += [say(language, "result.snr", db=median(ratios_db))] if ratios_db else []
    return ", ".join(parts) or say(language, "result.quality_unknown")
