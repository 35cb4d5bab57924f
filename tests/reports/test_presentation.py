import io
import string
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor
from PySide6.QtGui import QTextCursor, QTextDocument

from clinic.reports import palette, sentences
from clinic.reports.charts import PIXELS_PER_POINT, TrendPoint, attention_chart, reasons_chart, trend_chart
from clinic.reports.marking import marked_prompt, marked_transcript
from clinic.reports.measures import format_measure, reading_rows
from clinic.wording import catalogue
from inference.result import Language, Mark, MarkKind, Reason, Status, Withheld
from tests.support.results import ATTENTION, english_assessment, english_take, korean_assessment, korean_take, take

EN, KO = Language.EN, Language.KO
pytestmark = pytest.mark.filterwarnings("error:Glyph")


def document(html):
    shown = QTextDocument()
    shown.setHtml(html)
    return shown


def shape(html, word):
    """How a word looks with its colour taken away."""
    shown = document(html)
    found = shown.find(word)
    found.setPosition(found.selectionEnd(), QTextCursor.MoveMode.MoveAnchor)
    style = found.charFormat()
    return style.underlineStyle(), style.fontStrikeOut(), style.fontWeight()


def columns_of(chart, colour):
    pixels = np.asarray(Image.open(io.BytesIO(chart.png)).convert("RGB"))
    assert pixels.shape[1] == pytest.approx(chart.width * PIXELS_PER_POINT, abs=1)
    return np.flatnonzero((pixels == ImageColor.getrgb(colour)).all(axis=2)[: -20 * PIXELS_PER_POINT].any(axis=0))


def test_both_languages_have_the_same_sentences_with_the_same_blanks():
    def blanks(language):
        texts = catalogue(language).items()
        return {key: {name for _, name, _, _ in string.Formatter().parse(text) if name} for key, text in texts}

    assert blanks(EN) == blanks(KO)


@pytest.mark.parametrize("language", Language)
def test_every_status_and_withheld_reason_has_a_sentence_of_its_own(language):
    assert len({sentences.status_sentence(language, status) for status in Status}) == len(Status)
    assert len({sentences.withheld_sentence(language, reason) for reason in Withheld}) == len(Withheld)


def test_marks_differ_without_colour(qapp):
    prompt, heard = marked_prompt(EN, english_take()), marked_transcript(english_take())
    shapes = [shape(prompt, word) for word in ("slow", "old", "ship", "today")] + [shape(heard, "very")]
    assert len(set(shapes)) == 5
    assert document(prompt).toPlainText() == "The old ship is slow in the ▼0.1 s harbour today(?)."
    assert document(heard).toPlainText() == "The sip is [+very] slow in the harbour today."


def test_a_repetition_that_the_transcript_lacks_is_shown(qapp):
    repeated = take("Pass the bread.", marks=(Mark(MarkKind.INSERTED, "", "the", (8, 8), (8, 8)),))
    for html in (marked_transcript(repeated), marked_prompt(EN, repeated, added=True)):
        assert document(html).toPlainText() == "Pass the [+the] bread."


def test_korean_is_marked_by_syllable(qapp):
    assert document(marked_prompt(KO, korean_take())).toPlainText() == "우리나라의 가을(?)은 참으로 아름▼0.8초답다."
    assert "대치: “참” → “탐” (ㅊ → ㅌ)" in sentences.findings(KO, korean_take())


@given(st.lists(st.text("<>&b/\"'{}가", min_size=1), min_size=1).map(" ".join), st.integers(0, 9))
def test_any_text_stays_text(qapp, text, end):
    marked = take(text, marks=(Mark(MarkKind.SUBSTITUTED, "", "", (0, end), (0, end)),))
    for html in (marked_prompt(EN, marked), marked_transcript(marked)):
        assert document(f"<p>{html}</p>").toPlainText() == text


def test_none_detected_always_comes_with_its_limit():
    grade = replace(english_assessment().grade, level=0, label="none", caveats=())
    verdict = sentences.verdict(EN, english_assessment(grade=grade))
    assert verdict.headline == "None detected"
    assert "does not rule out mild dysarthria" in verdict.notes[0]


@pytest.mark.parametrize("level", [0, 2])
def test_a_korean_grade_gives_both_limits_once(level):
    assessment = korean_assessment(grade=replace(korean_assessment().grade, level=level))
    notes = " ".join(sentences.verdict(KO, assessment).notes)
    assert notes.count("배제할 수 없습니다") == notes.count("한국어 환자를 대상으로 검증되지") == 1


@pytest.mark.parametrize(
    ("language", "measure", "value", "signed", "expected"),
    [
        (EN, "words_recognised", 0.824, False, "82%"),
        (EN, "error_rate", 0.031, False, "3.1%"),
        (EN, "error_rate", -0.12, True, "-12 points"),
        (EN, "jitter_percent", 0.834, False, "0.83%"),
        (EN, "pause_count", 7.0, False, "7"),
        (EN, "words_per_minute", 104.2, False, "104 words/min"),
        (EN, "pause_mean_s", -0.001, True, "0.00 s"),
        (KO, "pause_mean_s", 0.5, True, "+0.50초"),
        (EN, "pause_mean_s", None, False, "–"),
    ],
)
def test_a_value_has_its_unit(language, measure, value, signed, expected):
    assert format_measure(language, measure, value, signed=signed) == expected


def test_a_published_rate_is_shown_only_for_connected_text_in_its_language():
    def sources(assessment):
        return " ".join(row.reference.source for row in reading_rows(EN, assessment) if row.reference)

    assert "Brysbaert" in sources(english_assessment())
    assert "Brysbaert" not in sources(korean_assessment())
    assert "31 Korean adults" in sources(korean_assessment())
    assert "Brysbaert" not in sources(english_assessment(takes=(take("ship"),)))


@pytest.mark.parametrize(("value", "side"), [(1.0, -1), (9.0, 1)])
def test_a_reason_is_drawn_on_its_side_of_the_healthy_range(value, side):
    chart = reasons_chart(KO, [Reason("speech_rate_sps", value, 4.0, 6.0, 1.0)] * 2)
    dot, band = columns_of(chart, palette.WRONG), columns_of(chart, palette.BAND)
    assert dot.min() > band.max() if side > 0 else dot.max() < band.min()


def test_a_trend_shows_its_band_and_where_equipment_changed():
    points = [TrendPoint(date(2026, 3, 1), -1.0), TrendPoint(date(2026, 3, 8), None), TrendPoint(date(2026, 3, 9), 2.0)]
    plain = trend_chart(KO, "score", points)
    assert not columns_of(plain, palette.BAND).size
    assert not columns_of(plain, palette.PAUSE).size
    marked = trend_chart(KO, "score", [*points[:2], replace(points[2], bundle_changed=True)], repeatability=0.4)
    assert columns_of(marked, palette.BAND).size
    assert columns_of(marked, palette.PAUSE).min() > marked.width * PIXELS_PER_POINT / 2
    assert "2026-03-09: 모델 변경" in marked.description


def test_letters_are_never_read_as_mathematics():
    chart = attention_chart(EN, replace(ATTENTION, letters="$\\_$"))
    assert columns_of(chart, "black").size
    assert "$\\_$" in chart.description


@pytest.mark.parametrize(
    ("measure", "first", "second", "steep"),
    [
        ("words_recognised", 0.9836, 0.9839, False),
        ("speech_rate_sps", 4.0, 4.01, False),
        ("score", 0.01, 0.02, False),
        ("words_recognised", 0.4, 1.0, True),
        ("pause_count", 0, 9, True),
    ],
)
def test_only_a_large_change_looks_steep(measure, first, second, steep):
    chart = trend_chart(EN, measure, [TrendPoint(date(2026, 3, 1), first), TrendPoint(date(2026, 3, 8), second)])
    pixels = np.asarray(Image.open(io.BytesIO(chart.png)).convert("RGB"))
    rise = np.ptp(np.flatnonzero((pixels == ImageColor.getrgb(palette.ACCENT)).all(axis=2).any(axis=1))) / len(pixels)
    assert rise > 0.4 if steep else rise < 0.06
