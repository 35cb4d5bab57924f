import numpy as np
from PySide6.QtCore import Qt

from clinic.records.audio import Audio
from clinic.reports.sentences import verdict
from gui.parts.picture import ChartView
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.quick.record import RecordPage
from gui.quick.result import ResultPage
from gui.results.assessment import AssessmentView
from inference.audio.files import read_recording
from inference.result import Language, LetterAttention, Span
from tests.support.results import english_assessment, take
from tests.support.tour import SAMPLE, in_a_room, sentence
from tests.support.window import pdf_text


def start(user, protocol="sentences"):
    user.press("home.quick.action")
    user.choose("quick.protocol", protocol)


def test_a_reading_recorded_with_the_space_bar_ends_in_a_pdf_and_stores_nothing(
    user, virtual_microphone, home, tmp_path
):
    assert "Running on CPU" in user.reads()
    start(user)
    user.press("quick.record")
    for number in range(1, 6):
        user.record(virtual_microphone, sentence(number))
        assert ("“boats” was heard as “goats”" in user.reads()) == (number == 2)
        user.key(Qt.Key.Key_Space)
    user.press("quick.result_now")

    assessment = user.page.assessment
    assert [each.status for each in assessment.takes] == ["scored"] * 5
    assert assessment.grade is not None
    assert "5 of the 7 prompts were recorded" in user.reads()
    assert tr(f"evidence.{assessment.grade.evidence}") in user.reads()
    user.key(Qt.Key.Key_Space)
    user.pick_file(tmp_path / "report.pdf")
    text = pdf_text(tmp_path / "report.pdf")
    assert "We watched the yellow goats go under the bridge" in text
    assert "5 of 5 scored" in text
    assert tr(f"scale.{assessment.grade.scale}.label.{assessment.grade.label}") in text
    assert not home.exists()
    assert not user.page.loss()


def test_a_take_without_speech_offers_itself_again_and_leaving_asks_first(user, virtual_microphone):
    start(user, "autumn")
    user.press("quick.record")
    assert "우리나라의 가을은" in user.reads()
    user.press("quick.result_now")
    assert tr("quick.nothing") in user.reads()
    user.page.setFocus()
    user.record(virtual_microphone, in_a_room(np.zeros(12_000)))
    assert tr("status.no_speech.sentence") in user.reads()
    assert user.window.focusWidget().accessibleName() == tr("recorder.again")

    user.press("한국어")
    assert tr("status.no_speech.sentence") in user.reads()
    user.press("window.home")
    user.press("window.cancel")
    assert isinstance(user.page, RecordPage)
    user.press("window.home")
    user.press("window.discard")
    assert user.page.title.text() == tr("home.title")


def test_a_take_cut_short_is_not_scored_and_leaves_a_complete_one_standing(user, virtual_microphone, tmp_path):
    def cut_short(number, interrupt):
        control.setFocus()
        user.key(Qt.Key.Key_Space)
        speaking = virtual_microphone.speak(sentence(number))
        user.wait(lambda: control.elapsed_s > 1 and control.meter.level.rms_dbfs > -40)
        interrupt()
        user.wait(lambda: not control.recording and not control.bouncing and speaking.poll() is not None)
        user.settle()

    start(user)
    user.press("quick.record")
    (control,) = user.visible(RecorderControl)
    user.record(virtual_microphone, sentence(1))
    cut_short(1, user.window.close)
    user.press("window.cancel")
    assert tr("microphone.fault.closed") in user.reads()
    user.press("prompter.next")
    cut_short(2, virtual_microphone.unplug)
    assert tr("status.interrupted.sentence") in user.reads()
    assert user.find("window.play").isEnabled()

    user.press("quick.result_now")
    assert [each.status for each in user.page.assessment.takes] == ["scored", "interrupted"]
    assert user.page.assessment.measures["error_rate"] == 0
    user.press("preview.save")
    user.pick_file(tmp_path / "report.pdf")
    assert "1 of 2 scored (Interrupted: 1). 5 of 7 not tested" in pdf_text(tmp_path / "report.pdf")


def test_wrong_and_unreadable_files_are_named(user, tmp_path):
    start(user)
    user.drop(*SAMPLE[:2])
    assert "7" in user.page.notice.text()
    assert not isinstance(user.page, ResultPage)

    paths = [tmp_path / f"take{number}.wav" for number in range(1, 8)]
    for path in paths:
        path.write_text("not sound")
    paths[1].write_bytes(Audio(read_recording(SAMPLE[1]).samples, 16_000).wav())
    user.press("quick.open")
    user.pick_file(*reversed(paths))
    assert "take1.wav" in user.page.notice.text()
    assert [each.status == "scored" for each in user.page.assessment.takes] == [False, True] + [False] * 5
    assert tr("result.no_grade") in user.reads()


def test_a_grade_comes_with_its_reasons_and_limits_and_attention_is_drawn(user):
    attention = LetterAttention("ab", Span(0.0, 1.0), ((1.0, 0.0), (0.0, 1.0)))
    assessment = english_assessment(takes=(take("ab", attention=attention),))
    user.page.add(AssessmentView(user.window.desk, assessment, lambda _: []))
    user.settle()
    said = verdict(Language.EN, assessment)
    for text in (said.headline, said.scale, said.evidence, said.uncertainty, *said.notes, *said.reasons):
        assert text in user.reads()
    drawn = [chart.accessibleName() for chart in user.visible(ChartView) if chart.height() > 50]
    assert sorted(drawn) == sorted([" ".join(said.reasons), tr("chart.attention", letters="ab")])
