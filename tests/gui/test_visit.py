import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from clinic.records.model import Condition, Patient, Rating, SkipReason, Step, Visit
from clinic.records.vault import open_store
from gui.parts.picture import ChartView, Picture
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.records import routes
from gui.records.unlock import UnlockPage
from inference.audio.files import read_recording
from tests.support import voices
from tests.support.tour import (
    PASSPHRASE,
    SAMPLE,
    add_patient,
    create_records,
    in_a_room,
    open_row,
    sentence,
    tick_tasks,
    vowel,
)
from tests.support.window import pdf_text

NAME = "<b>=1+1 Zebulon"


def begin_visit(user, *tasks):
    user.press("setup.title")
    tick_tasks(user, *tasks)
    user.press("setup.recording")
    user.press("setup.start")


def skip_the_rest(user):
    user.press("tasks.skip")
    user.choose("tasks.reason", SkipReason.TIRED)
    user.press("tasks.skip_rest")
    user.press("tasks.skip_confirm")


def unlock(user):
    user.type("unlock.passphrase", PASSPHRASE)
    user.key(Qt.Key.Key_Return)
    user.settle()


def latest_visit(user, patient_id="P-001"):
    store = user.window.ward.store
    return store.visits(store.find_patient(patient_id).key)[-1]


def takes(user):
    return user.window.ward.store.counted_takes(latest_visit(user).key)


@pytest.fixture
def at_first_prompt(user, virtual_microphone, quick_keys):
    create_records(user)
    add_patient(user, "P-001")
    begin_visit(user, "sentences")
    user.press("check.onward")


def test_a_whole_visit_a_correction_a_second_visit_the_trend_and_the_pdf(
    user, virtual_microphone, home, tmp_path, capfd
):
    create_records(user)
    add_patient(user, "P-001", NAME)
    user.press("setup.title")
    tick_tasks(user, "sentences", "vowel", "pataka")
    user.press("setup.start")
    assert tr("setup.no_consent") in user.reads()
    for box in ("setup.recording", "setup.training", "condition.aphasia"):
        user.press(box)
    user.type("setup.examiner", "E-07")
    user.press("setup.start")
    user.record(virtual_microphone, in_a_room(read_recording(SAMPLE[0]).samples, before_s=1.2))
    assert tr("check.good") in user.reads()
    user.key(Qt.Key.Key_Space)
    user.settle()

    user.record(virtual_microphone, sentence(3))
    user.find("recorder.again").setFocus()
    for number in (1, 2):
        user.record(virtual_microphone, sentence(number))
        assert "goats" not in user.reads()
        user.key(Qt.Key.Key_Space)
    skip_the_rest(user)
    for sound in (vowel(), voices.in_room(voices.train([0.2] * 14)).samples):
        user.record(virtual_microphone, sound)
        user.key(Qt.Key.Key_Space)
    user.settle()

    store, first = user.window.ward.store, latest_visit(user)
    results = store.assessments(first.key)
    assert (first.finished, first.conditions, first.microphone) == (True, (Condition.APHASIA,), "default")
    assert len(store.takes(first.key)) == 5
    assert store.original_audio(takes(user)[0]).rate_hz == 44_100
    assert [[mark.heard for mark in take.marks] for take in results[0].takes] == [[], ["goats"]]
    assert results[1].measures["phonation_time_s"] == pytest.approx(2.0, abs=0.1)
    assert results[2].measures["ddk_rate_sps"] == pytest.approx(5.0, rel=0.05)
    assert "5 of 7 could not be tested: Too tired" in user.reads()

    user.choose("rating.rating", Rating("nihss", "mild_to_moderate"))
    user.type("rating.notes", "Tires <i>quickly</i>")
    user.press(tr("review.open_number", number=2))
    user.type("review.transcript", "We watched the yellow boats go under the bridge.")
    user.key(Qt.Key.Key_Return)
    user.settle()
    assert "goats" not in user.reads()
    user.choose("review.version", False)
    assert "“boats” was heard as “goats”" in user.reads()
    assert store.assessments(first.key)[0].measures["error_rate"] == 0 < results[0].measures["error_rate"]
    user.press("window.back")
    user.press("window.back")

    begin_visit(user, "sentences")
    user.press("check.onward")
    user.press("tasks.repeat")
    assert tr("task.repeat") in user.reads()
    user.record(virtual_microphone, sentence(1))
    user.key(Qt.Key.Key_Space)
    skip_the_rest(user)
    user.press("trends.title")
    assert {len(trend.points) for trend in user.page.trends if trend.measure == "speech_rate_sps"} == {2}
    assert any(chart.accessibleName().startswith("Speech rate") for chart in user.visible(ChartView))
    user.press("window.back")
    user.press("compare.title")
    with virtual_microphone.listen() as heard:
        user.press(f"{tr('compare.before')}: {tr('view.listen', number=1)}")
        user.wait(lambda: np.abs(heard()).max() > 0.05)
    user.press("window.back")

    for row, expected in [
        (0, ["Change since the first visit", "Repeated after the examiner"]),
        (1, ["Tires <i>quickly</i>", "Corrected by the clinician", "Maximum phonation time", "Aphasia", "E-07"]),
    ]:
        open_row(user, row)
        user.press("visit.report")
        assert user.visible(Picture)
        user.press("preview.save")
        user.pick_file(tmp_path / f"visit{row}.pdf")
        text = pdf_text(tmp_path / f"visit{row}.pdf")
        assert [part for part in ["P-001", NAME, *expected] if part not in text] == []
        user.press("window.back")
        user.press("window.back")

    user.press("window.back")
    user.press("upkeep.title")
    user.press("upkeep.training.action")
    user.press("window.continue")
    user.pick_file(tmp_path / "corpus")
    assert (tmp_path / "corpus" / "manifest.csv").read_text().count("mild_to_moderate") == 2

    in_clear = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    in_clear += "".join(capfd.readouterr()).encode()
    assert not [word for word in (b"Zebulon", b"goats", b"Tires", b"E-07") if word in in_clear]


def test_review_plays_a_word_moves_a_boundary_and_cuts_a_stretch(user, virtual_microphone, at_first_prompt):
    user.drop(SAMPLE[0])
    user.press("window.back")
    user.press(tr("review.open_number", number=1))
    (original,) = [take.result for take in takes(user)]

    def point(time_s):
        return QPoint(round(user.page.editor.view.x_at(time_s)), 80)

    last = original.words[-1]
    with virtual_microphone.listen() as heard:
        QTest.mouseClick(user.page.editor.view, Qt.MouseButton.LeftButton, pos=point((last.start_s + last.end_s) / 2))
        user.wait(lambda: not user.window.desk.player.playing)
        loud = np.flatnonzero(np.abs(heard()) > 1e-4)
    assert (loud[-1] - loud[0]) / 44_100 == pytest.approx(last.duration_s, abs=0.08)

    user.key(Qt.Key.Key_Left)
    assert user.page.editor.view.word == len(original.words) - 2
    user.key(Qt.Key.Key_End)
    user.find("review.end").setValue(last.end_s - 0.1)
    user.press("review.boundaries")
    assert takes(user)[0].current.words[-1].end_s == pytest.approx(last.end_s - 0.1, abs=0.01)

    view = user.page.editor.view
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=point(0.05))
    QTest.mouseMove(view, point(0.25))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=point(0.25))
    user.press("review.cut")
    (take,) = takes(user)
    assert take.current.words[0].start_s == pytest.approx(original.words[0].start_s - 0.2, abs=0.02)
    assert take.result == original
    user.press("review.undo")
    user.press("review.undo")
    assert takes(user)[0].correction is None


def test_a_take_waits_out_a_full_disk_even_across_a_lock(user, virtual_microphone, at_first_prompt):
    database = user.window.ward.store.database
    database.run("PRAGMA max_page_count = 1")
    user.drop(SAMPLE[0])
    assert "The disk is full" in user.reads()
    assert takes(user) == []
    user.press("window.save_again")
    assert "The disk is full" in user.reads()
    user.window.close()
    user.settle()
    assert tr("window.unsaved_loss") in user.reads()
    user.press("window.cancel")

    user.press("window.lock")
    unlock(user)  # a new connection has no limit on its pages
    assert "The disk is full" not in user.reads()
    assert [take.current.status for take in takes(user)] == ["scored"]


def test_an_unplugged_microphone_says_so_and_its_take_is_stored_unscored(user, virtual_microphone, at_first_prompt):
    (control,) = user.visible(RecorderControl)
    user.key(Qt.Key.Key_Space)
    assert not user.find("window.back").isEnabled()
    virtual_microphone.speak(sentence(1))
    user.wait(lambda: control.elapsed_s > 1 and control.meter.level.rms_dbfs > -40)
    virtual_microphone.unplug()
    user.wait(lambda: not control.recording and not control.bouncing)
    user.settle()
    assert tr("microphone.fault.lost") in user.reads()
    assert user.window.ward.store.audio(takes(user)[0]).duration_s > 1
    user.key(Qt.Key.Key_Space)
    assert tr("error.microphone_none") in user.reads()
    assert tr("status.interrupted.sentence") in user.reads()

    user.press("window.back")
    assert "0 of 1 scored (Interrupted: 1)" in user.reads()
    user.choose("rating.rating", Rating("nihss", "none"))
    assert user.find("rating.rating").currentText() == tr("scale.nihss.rated.none")
    user.press(tr("review.open_number", number=1))
    assert tr("error.take_interrupted") in user.reads()
    assert not user.find("review.transcript").isEnabled()


def test_a_late_result_goes_to_its_own_patient(user, at_first_prompt):
    ward, model_free = user.window.ward, threading.Event()
    ward.desk.engine.submit(user.window, lambda _: model_free.wait(60), print, print)
    user.drop(SAMPLE[1], settle=False)
    user.wait(lambda: takes(user))
    assert takes(user)[0].result is None

    other = ward.store.add_patient(Patient("P-002"))
    visit = ward.store.add_visit(Visit(other.key, latest_visit(user).tasks, consent_recording=True))
    routes.visit(ward, visit.key)
    model_free.set()
    user.settle()
    assert "P-002" in user.reads()
    assert "goats" not in user.reads()
    assert ward.store.takes(visit.key) == []
    assert "goats" in takes(user)[0].result.transcript


def test_the_idle_lock_hides_the_patient_keeps_the_notes_and_the_visit_resumes(user, at_first_prompt):
    user.drop(SAMPLE[0])
    user.press("window.back")
    user.type("rating.notes", "typed just now")
    user.press("visit.delete")
    user.window.idle_lock.active_at_s = time.time() - 5 * 60
    user.wait(lambda: isinstance(user.page, UnlockPage))
    user.settle()
    assert tr("unlock.title") in user.reads()
    assert "P-001" not in user.reads()
    with open_store(PASSPHRASE) as store:
        assert store.visits(store.find_patient("P-001").key)[0].notes == "typed just now"

    unlock(user)
    user.press("visit.resume")
    user.press("check.onward")
    assert "2 of 7" in user.reads()
    user.press("window.back")
    user.press("visit.end")
    user.press("visit.end")
    assert [skip.step for skip in latest_visit(user).skips] == [Step(0, prompt) for prompt in range(1, 7)]


def test_closing_the_window_during_a_take_stores_it_as_interrupted(user, virtual_microphone, at_first_prompt):
    key, (control,) = latest_visit(user).key, user.visible(RecorderControl)
    user.key(Qt.Key.Key_Space)
    virtual_microphone.speak(sentence(1))
    user.wait(lambda: control.meter.level.rms_dbfs > -40)
    user.window.close()
    user.wait(user.window.isHidden)
    with open_store(PASSPHRASE) as store:
        assert [take.interrupted for take in store.takes(key)] == [True]


def test_takes_made_while_the_model_cannot_load_are_analysed_once_it_can(user, at_first_prompt, monkeypatch, tmp_path):
    with monkeypatch.context() as broken:
        broken.setenv("GAEUL_MODELS", str(tmp_path))
        (tmp_path / "whisper-small").mkdir()
        user.window.desk.engine.load()
        user.drop(SAMPLE[0])
        assert tr("engine.failed") in user.reads()
        assert takes(user)[0].result is None
    user.press("window.retry")
    assert takes(user)[0].result.status == "scored"
