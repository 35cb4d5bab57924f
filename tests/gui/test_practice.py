"""Practice in the real window, on the real model, through a virtual microphone."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QElapsedTimer, Qt
from PySide6.QtWidgets import QAbstractButton

from clinic.commands.demo import SAMPLE
from clinic.practice.diary import Diary
from clinic.practice.model import Plan
from clinic.practice.outcome import Outcome, outcome
from clinic.records.model import Patient
from clinic.wording import catalogue
from gui.parts.recorder import BOUNCE_MS
from gui.parts.text import tr
from gui.practice.home import HomeSetupPage
from gui.practice.plan_page import PlanPage, show_plan
from gui.practice.screen import PracticePage
from inference.audio.files import read_recording
from inference.protocol import load_protocol
from inference.result import Language
from tests.support.practice import memory_keyring  # noqa: F401
from tests.support.records import PASSPHRASE, quick_keys, store  # noqa: F401
from tests.support.window import opened_window

ROOM = np.random.default_rng(0).normal(0, 3e-4, 8000).astype(np.float32)


@pytest.fixture
def diary(user, store):  # noqa: F811
    store.add_patient(Patient("P-002", "Another Patient"))
    patient = store.add_patient(Patient("P-001", "<b>=1+1", Language.EN))
    user.window.ward.open(store)
    return Diary(store, patient.key)


@pytest.fixture
def sentence():
    """The demo's first sentence, and its sound."""
    return load_protocol("sentences").prompts[0].text, read_recording(SAMPLE / "sentence1.opus").samples


def open_plan(user, diary, *phrases):
    if phrases:
        diary.assign(Plan(diary.patient_key, Language.EN, (), phrases))
    show_plan(user.window.ward, diary.patient_key, user.window.desk.go_home)
    user.settle()


def space(user):
    """A deliberate press: not so soon after the last as to be a tremor."""
    waited = QElapsedTimer()
    waited.start()
    user.wait(lambda: waited.hasExpired(BOUNCE_MS + 50))
    user.key(Qt.Key.Key_Space)
    user.settle()


def say_it(user, microphone, samples, meanwhile=lambda: None):
    space(user)
    assert user.page.recorder.recording
    speaking = microphone.speak(samples)
    user.wait(lambda: meanwhile() or speaking.poll() is not None)
    space(user)


def test_a_round_with_the_space_bar_alone(user, diary, virtual_microphone, sentence):
    text, samples = sentence
    changed = "Elephant " + text.split(" ", 1)[1]
    open_plan(user, diary, text, changed)
    user.press("plan.practise")
    page, screens, loudest, guided = user.page, [], [], set()
    user.on_settled = lambda: screens.append(user.reads())

    def watch():
        loudest.append(page.meter.level.rms_dbfs)
        guided.add(page.card.prompt.text())

    say_it(user, virtual_microphone, ROOM)
    assert tr("practice.outcome.unheard") in user.reads()
    say_it(user, virtual_microphone, samples, watch)
    assert tr("practice.outcome.clear") in user.reads()
    assert max(loudest) > -50
    assert len(guided) > 2
    space(user)
    for _ in range(3):
        assert page.round.prompt.text == changed
        say_it(user, virtual_microphone, samples)
        assert tr("practice.outcome.marked") in user.reads()
    assert page.round.hard_word == "Elephant"
    assert tr("practice.best") in user.reads()
    space(user)

    assert tr("practice.done", count=2) in user.reads()
    assert [outcome(attempt.result) for attempt in diary.attempts()] == [Outcome.CLEAR] + [Outcome.MARKED] * 3
    labels = [words for key, words in catalogue(Language.EN).items() if key.startswith("scale.")]
    assert all(tr("practice.emergency") in screen for screen in screens)
    assert not any(label in screen for screen in screens for label in labels)


def test_a_tremor_does_not_end_a_take_and_a_lost_microphone_earns_no_marks(user, diary, virtual_microphone, sentence):
    open_plan(user, diary, sentence[0])
    user.press("plan.practise")
    user.key(Qt.Key.Key_Space)
    user.key(Qt.Key.Key_Space)
    assert user.page.recorder.recording
    virtual_microphone.speak(sentence[1])
    user.wait(lambda: user.page.recorder.elapsed_s > 1.2)
    virtual_microphone.unplug()
    user.wait(lambda: not user.page.recorder.recording)
    user.settle()
    assert tr("practice.cut_short") in user.reads()
    assert diary.attempts() == []


def test_on_a_clinics_machine_only_the_passphrase_leads_out(user, diary):
    open_plan(user, diary, "<b>=1+1")
    user.press("plan.practise")
    assert "&lt;b&gt;=1+1" in user.page.card.prompt.text()
    names = {button.accessibleName() for button in user.visible(QAbstractButton)}
    assert not names & {tr("window.home"), tr("settings.title"), tr("window.back")}
    user.key(Qt.Key.Key_Escape)
    for typed, page in (("guess", PracticePage), (PASSPHRASE, PlanPage)):
        user.press("practice.leave")
        user.type("practice.passphrase", typed)
        user.press("practice.leave")
        assert isinstance(user.page, page)


def test_controls_change_sides_and_text_grows_for_this_patient(user, diary):
    open_plan(user, diary, "Good morning")
    user.press("plan.practise")
    page = user.page

    def left_of_centre():
        return [b.mapTo(page, b.rect().center()).x() < page.width() / 2 for b in (page.main, page.buttons["next"])]

    height = page.card.prompt.heightForWidth(page.width())
    assert left_of_centre() == [False, False]
    user.press("practice.to_left")
    user.press("practice.larger")
    assert left_of_centre() == [True, True]
    assert page.card.prompt.heightForWidth(page.width()) > height
    assert (diary.preferences().controls_left, diary.preferences().text_scale) == (True, 1.25)
    assert all(button.height() >= 44 for button in page.findChildren(QAbstractButton) if button.isVisible())


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_the_systems_voice_speaks_what_the_clinician_has_not_recorded(user, diary, virtual_microphone):
    open_plan(user, diary, "Good morning")
    user.press("plan.practise")
    with virtual_microphone.listen() as heard:
        user.press("practice.hear_model")
        user.wait(lambda: np.abs(heard()).max() > 0.05, seconds=20)
    user.press("practice.next")


@pytest.mark.usefixtures("memory_keyring")
def test_a_plan_goes_home_and_comes_back_whole(user, diary, assessor, virtual_microphone, sentence, tmp_path):
    text, samples = sentence
    open_plan(user, diary)
    for collection in ("words", "pairs", "sentences"):
        user.press(f"plan.collection.{collection}")
    user.type("plan.phrases", text)
    user.press("plan.models")
    user.record(virtual_microphone, samples)
    user.press("window.back")
    user.press("plan.send")
    user.pick_file(tmp_path / "plan.gaeul-practice")
    plan = diary.plan()
    assert plan.code in user.reads()

    with pytest.MonkeyPatch.context() as house:
        house.setenv("GAEUL_HOME", str(tmp_path / "house"))
        with opened_window(assessor) as patient:
            desk = patient.window.desk
            desk.go(lambda: HomeSetupPage(desk, desk.go_home))
            patient.settle()
            patient.drop(tmp_path / "plan.gaeul-practice")
            patient.type("practice.home.code", plan.code.lower())
            patient.press("practice.home.open")
            assert isinstance(patient.page, PracticePage)
        with opened_window(assessor) as patient:
            assert patient.page.round.plan == plan
            with virtual_microphone.listen() as heard:
                patient.press("practice.hear_model")
                assert patient.window.desk.player.playing
                patient.wait(lambda: np.abs(heard()).max() > np.abs(samples).max() / 4, seconds=20)
            say_it(patient, virtual_microphone, samples)
            patient.press("practice.home.send")
            patient.pick_file(tmp_path / "results.gaeul-practice")
            at_home = patient.page.round.diary
            made = at_home.attempts(), at_home.clips()

    for count in (1, 0):
        user.drop(tmp_path / "results.gaeul-practice")
        assert tr("plan.received", count=count) in user.reads()
    assert (diary.attempts(), diary.clips()) == made
    assert diary.plan() == plan
    assert "Days: 1. Attempts: 1." in user.reads()
