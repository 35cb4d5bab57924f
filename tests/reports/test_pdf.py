import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QPageRanges, QPdfWriter

from clinic.reports.content import assessment_report, visit_report
from clinic.reports.pdf import Audience, Paper, ReportOptions, page_images, paint_report, pdf_bytes, write_pdf
from inference.result import Language
from tests.support.records import quick_keys, store  # noqa: F401
from tests.support.results import (
    ATTENTION,
    MEASURES,
    english_assessment,
    korean_assessment,
    page_texts,
    stored_visit,
    take,
    ungraded,
)

EN, KO = ReportOptions(Language.EN), ReportOptions(Language.KO)
NAME = "<b>=1+1"
pytestmark = pytest.mark.usefixtures("qapp")


def text_of(report, options=EN):
    return " ".join(page_texts(pdf_bytes(report, options)))


@pytest.fixture
def visits(store):  # noqa: F811
    """The reports of a first visit and of one a week later, with another microphone."""
    slower = english_assessment(measures=MEASURES | {"speech_rate_sps": 1.5})
    first = stored_visit(store, slower, {"phonation_time_s": 6.0}, days_ago=7, name=NAME, microphone="Laptop")
    voice = {"phonation_time_s": 9.0, "cpps_db": None}
    second = stored_visit(store, english_assessment(), voice, notes="<i>Tires</i> quickly.")
    return visit_report(store, first.key), visit_report(store, second.key)


def test_a_visit_report_holds_what_a_clinician_needs(visits):
    pages = page_texts(pdf_bytes(visits[1], EN))
    for number, page in enumerate(pages, start=1):
        assert "Patient ID: P-001" in page
        assert str(date.today()) in page
        assert f"Page {number} of {len(pages)}" in page
    text = " ".join(pages)
    for expected in (
        *(NAME, "SLT-07", "Days since onset 30", "Aphasia", "USB headset", "-24 dBFS"),
        *("could not be tested: Too tired", "Repeated after the examiner", "Not scored: Too quiet"),
        *("Moderate", "TORGO", "90% interval 1.3 to 2.3", "Cross-validated", "not from people with stroke"),
        *(
            "Clinician's rating Mild to moderate (1)",
            "Brysbaert 2019",
            "Pauses 7 7 0 –",
            "Maslan 2011",
            "too noisy for this measure",
        ),
        *("+0.85 syllables/s", "+3.00 s", "Change since the first visit", "microphone or the model has changed"),
        *("[+very]", "(sh → s)", "The software heard: “as first heard”", "cut out 1.5 s"),
        *("<i>Tires</i> quickly.", "Signature"),
    ):
        assert expected in text
    assert "intelligib" not in text.lower()


def test_an_earlier_report_knows_nothing_of_later_visits(visits):
    assert "first visit" not in text_of(visits[0]).lower()


def test_practised_text_is_noted(visits):
    report = visits[1]
    assert "practised" not in text_of(report)
    practised = replace(report, sections=(replace(report.sections[0], practised=2),))
    assert "had practised 2 of these 3 prompts" in text_of(practised)


@pytest.mark.parametrize(("paper", "size"), [(Paper.A4, (595, 842)), (Paper.LETTER, (612, 792))])
def test_korean_is_selectable_in_the_shipped_font(paper, size):
    pdf = pdf_bytes(assessment_report(korean_assessment()), replace(KO, paper=paper))
    text = " ".join(page_texts(pdf))
    for expected in (
        "숲 속에 누워서 하늘을 바라보라.",
        "한국어 환자를 대상으로 검증되지",
        "배제할 수 없습니다",
        "잠정",
    ):
        assert expected in text
    page = PdfReader(io.BytesIO(pdf)).pages[0]
    assert (page.mediabox.width, page.mediabox.height) == size
    assert all("NanumGothic" in font.get_object()["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert len(page.images) == 1


def test_a_withheld_grade_is_neither_normal_nor_severe():
    text = text_of(assessment_report(ungraded(synthetic=True)))
    assert "neither normal nor severe" in text
    assert "Words recognised 82%" in text
    assert "Synthetic speech" in text


@pytest.mark.parametrize("options", [replace(EN, paper=Paper.LETTER), KO])
def test_the_patients_page_is_one_page_with_the_emergency_advice(visits, options):
    crowded = replace(visits[1], sections=visits[1].sections * 6, patient_name="가나다 " * 200)
    for report in (visits[1], crowded):
        (page,) = page_texts(pdf_bytes(report, replace(options, audience=Audience.PATIENT)))
        assert "82%" in page
        assert "119" in page
        assert "TORGO" not in page


def test_nothing_is_lost_at_a_page_break():
    words = [take(f"word{index}x", attention=ATTENTION) for index in range(90)]
    notes = "".join(f"note{index}x" + (" " if index % 50 else "\n") for index in range(700))
    long_take = take("a long take", " ".join(f"said{index}x" for index in range(400)))
    report = replace(assessment_report(ungraded(takes=tuple(words))), impression=notes)
    report = replace(report, sections=report.sections + assessment_report(ungraded(takes=(long_take,))).sections)
    text = text_of(report)
    assert re.findall(r"word(\d+)x", text) == [str(index) for index in range(90) for _ in ("prompt", "heard")]
    assert re.findall(r"note(\d+)x", text) == list(map(str, range(700)))
    assert set(re.findall(r"said(\d+)x", text)) == set(map(str, range(400)))
    assert text.count("Signature") == 1


def test_a_worker_thread_writes_and_previews(visits, tmp_path):
    with ThreadPoolExecutor() as pool:
        written = pool.submit(write_pdf, visits[1], EN, tmp_path / "보고서.pdf")
        images = pool.submit(page_images, visits[1], EN, 48).result()
        written.result()
    assert len(page_texts((tmp_path / "보고서.pdf").read_bytes())) == len(images) > 1
    assert (images[0].width(), images[0].height()) == (397, 561)


def test_a_printer_gets_the_pages_it_asks_for(visits, tmp_path):
    printer = QPdfWriter(str(tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString("2"))
    paint_report(visits[1], EN, printer)
    (page,) = page_texts((tmp_path / "printed.pdf").read_bytes())
    assert re.search("Page.2.of", page)


def test_a_reading_of_many_pages_loses_no_word():
    words = [f"w{number}x" for number in range(1500)]
    long = take(" ".join(words), " ".join(word.upper() for word in words))
    text = text_of(assessment_report(ungraded(takes=(long,))))
    assert re.findall(r"w\d+x", text) == words
    assert re.findall(r"W\d+X", text) == [word.upper() for word in words]
