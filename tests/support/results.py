"""Results made up to hold every kind of mark, for tests of how a result is shown."""

import io
from dataclasses import replace
from datetime import timedelta

from pypdf import PdfReader

from clinic.records.model import Condition, Correction, Patient, Rating, SkipReason, Step, Task, TaskKind, Visit, now
from clinic.visits.plan import skip_task, voice_task
from inference.protocol import Prompt, Protocol
from inference.result import (
    Assessment,
    Evidence,
    Grade,
    Language,
    LetterAttention,
    Mark,
    MarkKind,
    Pause,
    PausePlace,
    Quality,
    Reason,
    SoundChange,
    Span,
    Status,
    Take,
    Unsure,
    Withheld,
)
from tests.support.records import noise, said

MEASURES = {
    "words_recognised": 0.82,
    "error_rate": 0.21,
    "speech_rate_sps": 2.345,
    "articulation_rate_sps": 3.1,
    "words_per_minute": 104.2,
    "pause_count": 7,
    "pause_mean_s": 0.64,
    "misplaced_pause_count": 1,
}
REASONS = (
    Reason("speech_rate_sps", 2.345, 3.6, 5.4, 0.9),
    Reason("error_rate", 0.21, 0.0, 0.06, 0.7),
    Reason("pause_mean_s", 0.34, 0.15, 0.5, -0.1),
)
ATTENTION = LetterAttention(
    "ship", Span(0.2, 0.8), tuple(tuple(1 / (1 + abs(t - 5 * k - 2)) for t in range(20)) for k in range(4))
)


def place(text, part):
    return text.index(part), text.index(part) + len(part)


def take(prompt, heard=None, **fields):
    return replace(
        said(heard or prompt), path="take.wav", prompt=prompt, quality=Quality(6.0, -24.0, 38.0, 0.0), **fields
    )


def english_take():
    prompt, heard = "The old ship is slow in the harbour today.", "The sip is very slow in the harbour today."
    marks = (
        Mark(MarkKind.DELETED, "old", "", place(prompt, "old"), (4, 4)),
        Mark(
            MarkKind.SUBSTITUTED, "ship", "sip", place(prompt, "ship"), place(heard, "sip"), (SoundChange("sh", "s"),)
        ),
        Mark(MarkKind.INSERTED, "", "very", (16, 16), place(heard, "very")),
    )
    pauses = (Pause(2.4, 2.5), Pause(3.4, 3.5, PausePlace.INSIDE_PHRASE, prompt.index("harbour")))
    unsure = (Unsure("today", place(prompt, "today")),)
    return take(prompt, heard, marks=marks, pauses=pauses, unsure=unsure, features={"wer": 0.3, "pause_sd_s": None})


def korean_take():
    prompt, heard = "우리나라의 가을은 참으로 아름답다.", "우리나라 가을은 어 탐으로 아름답다"
    marks = (
        Mark(MarkKind.DELETED, "의", "", place(prompt, "의"), (4, 4)),
        Mark(MarkKind.INSERTED, "", "어", (10, 10), place(heard, "어")),
        Mark(MarkKind.SUBSTITUTED, "참", "탐", place(prompt, "참"), place(heard, "탐"), (SoundChange("ㅊ", "ㅌ"),)),
    )
    pauses = (Pause(2.1, 2.9, PausePlace.INSIDE_WORD, prompt.index("답")),)
    return take(prompt, heard, marks=marks, pauses=pauses, unsure=(Unsure("을", place(prompt, "을")),))


def english_assessment(**fields):
    shares = {"none": 0.03, "mild": 0.25, "moderate": 0.6, "severe": 0.12}
    grade = Grade(
        "torgo", 2, "moderate", 1.8, (1.3, 2.3), shares, Evidence.CROSS_VALIDATED, REASONS, ("not_stroke_population",)
    )
    takes = (english_take(), take("Pass the bread."), Take("quiet.wav", "Shut the door.", Status.TOO_QUIET))
    made = Assessment("P-001", "custom", Language.EN, "cpu", "test-bundle", "0.1.0", grade, None, MEASURES, {}, takes)
    return replace(made, **fields)


def korean_assessment(**fields):
    shares = {"none": 0.7, "mild_to_moderate": 0.25, "severe": 0.05}
    caveats = ("untested_on_korean_patients",)
    grade = Grade("nihss", 0, "none", 0.2, (-0.2, 0.6), shares, Evidence.PROVISIONAL, REASONS, caveats)
    takes = (korean_take(), take("숲 속에 누워서 하늘을 바라보라."))
    return english_assessment(
        **{"protocol": "autumn", "language": Language.KO, "grade": grade, "takes": takes} | fields
    )


def ungraded(**fields):
    return english_assessment(**{"grade": None, "grade_withheld": Withheld.TOO_LITTLE_SPEECH} | fields)


def stored_visit(store, assessment, voice, days_ago=0, name="", **fields):
    """A reading whose first take is corrected, a sustained vowel with the measures ``voice``, and a skipped task."""
    language = assessment.language
    prompts = tuple(Prompt(each.prompt, language) for each in assessment.takes)
    reading = Task(TaskKind.READING, Protocol(assessment.protocol, language, prompts))
    patient = store.find_patient("P-001") or store.add_patient(Patient("P-001", name, language, birth_year=1954))
    details = {
        "examiner": "SLT-07",
        "days_since_onset": 30 - days_ago,
        "conditions": (Condition.APHASIA,),
        "microphone": "USB headset",
        "rating": Rating("nihss", "mild_to_moderate"),
        "started_at": now() - timedelta(days=days_ago),
    }
    tasks = (reading, voice_task("vowel", language), voice_task("pataka", language))
    visit = store.add_visit(Visit(patient.key, tasks, consent_recording=True, **details | fields))
    for index, result in enumerate(assessment.takes):
        stored = store.add_take(visit.key, Step(0, index), noise(index), repeated=index == 1)
        store.save_result(stored.key, result if index else take(result.prompt, "as first heard"), assessment.bundle)
        if index == 0:
            store.save_correction(stored.key, Correction(result, (Span(1.0, 2.5),), words_edited=True))
    vowel = store.add_take(visit.key, Step(1, 0), noise())
    store.save_result(vowel.key, take("ah"), assessment.bundle)
    skip_task(store, visit.key, 2, SkipReason.TIRED)
    store.save_conclusion(visit.key, 0, assessment)
    missing = {name: "too_noisy" for name, value in voice.items() if value is None}
    store.save_conclusion(
        visit.key, 1, ungraded(bundle=assessment.bundle, language=language, measures=voice, missing=missing)
    )
    return visit


def page_texts(pdf):
    """Each page's text, with runs of white space as one space."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]
