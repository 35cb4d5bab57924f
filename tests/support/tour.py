"""A walk through every screen, on the demo's synthetic sample. ``stop(name)`` is called at each."""

from datetime import date, timedelta

import numpy as np
import soxr
from PySide6.QtCore import Qt

import resources
from clinic.records.audio import Audio
from clinic.records.model import Rating
from clinic.visits.plan import task_title, voice_task
from gui.parts.fields import Table
from gui.parts.text import language, tr
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ
from inference.result import Language
from tests.support import voices

SAMPLE = sorted((resources.ROOT / "demo").glob("*.opus"))
PASSPHRASE = "ward seven east"


def in_a_room(samples, before_s=0.0):
    """A virtual microphone has no hiss of its own."""
    padded = np.pad(samples, (round(before_s * RATE_HZ), 0))
    return (padded + np.random.default_rng(0).normal(0, 2e-4, len(padded))).astype(np.float32)


def sentence(number):
    return in_a_room(read_recording(SAMPLE[number - 1]).samples)


def vowel():
    return voices.in_room(voices.vowel(2.0, jitter=0.005, shimmer=0.03)).samples


def create_records(user, stop=lambda _: None):
    user.press("home.patients.action")
    stop("passphrase")
    user.type("unlock.new", PASSPHRASE)
    user.type("unlock.again", PASSPHRASE)
    user.press("unlock.create")
    stop("recovery")
    key = user.page.key
    user.press("recovery.kept")
    user.press("window.continue")
    return key


def add_patient(user, patient_id, name="", onset=None):
    user.press("patients.new")
    user.type("patient.id", patient_id)
    user.type("patient.name", name)
    user.type("patient.onset", str(onset or ""))
    user.choose("patient.language", Language.EN)
    user.press("window.save")


def tick_tasks(user, *names):
    for task, box in user.page._tasks.items():
        box.setChecked(task.protocol.name in names)


def open_row(user, row):
    (table,) = user.visible(Table)
    table.setFocus()
    table.setCurrentIndex(table.model().index(row, 0))
    user.key(Qt.Key.Key_Return)
    user.settle()


def slower_sample(folder):
    """The sample at another pace, so that two visits differ."""
    paths = [folder / f"slow{number}.wav" for number in range(1, len(SAMPLE) + 1)]
    for path, source in zip(paths, SAMPLE, strict=True):
        path.write_bytes(Audio(soxr.resample(read_recording(source).samples, 100, 118), RATE_HZ).wav())
    return paths


def tour(user, microphone, folder, stop, name=""):
    stop("home")
    _quick_assessment(user, microphone, stop)
    create_records(user, stop)
    add_patient(user, "P-001", name, date.today() - timedelta(days=21))
    user.drop(*slower_sample(folder))
    tick_tasks(user, "sentences")
    user.press("setup.recording")
    user.press("setup.existing")
    user.type("setup.recorded_on", str(date.today() - timedelta(days=14)))
    user.press("window.continue")
    user.press("window.back")
    _visit(user, microphone, stop)
    user.press("trends.title")
    stop("trends")
    user.press("window.back")
    stop("patient")
    for key, screen in [("compare.title", "compare"), ("patient.edit", "form"), ("plan.open", "plan")]:
        user.press(key)
        stop(screen)
        user.press("window.back")
    user.press("window.back")
    stop("patients")
    for key, screen in [("materials.title", "materials"), ("upkeep.title", "upkeep"), ("settings.title", "settings")]:
        user.press(key)
        stop(screen)
        user.press("window.back")
    user.press("window.lock")
    stop("locked")
    user.press("unlock.forgot")
    stop("recover")


def _quick_assessment(user, microphone, stop):
    user.press("home.quick.action")
    user.choose("quick.protocol", "sentences")
    stop("choose")
    user.drop(*SAMPLE)
    stop("result")
    user.press("window.back")
    user.choose("quick.protocol", "sentences")
    user.press("quick.record")
    user.press("prompter.next")
    user.record(microphone, sentence(2))
    stop("marks")
    user.press("window.home")
    user.press("window.discard")


def _visit(user, microphone, stop):
    user.press("setup.title")
    tick_tasks(user, "sentences", "vowel", "pataka")
    user.press("setup.recording")
    stop("setup")
    user.press("setup.start")
    user.record(microphone, in_a_room(read_recording(SAMPLE[0]).samples, before_s=1.2))
    stop("room")
    user.press("check.onward")
    for path in SAMPLE:
        user.drop(path)
        user.press("prompter.next")
    user.press("prompter.previous")
    stop("task")
    user.press("prompter.next")
    user.record(microphone, vowel())
    user.press("prompter.next")
    user.press("tasks.skip")
    stop("skip")
    user.press("tasks.skip_confirm")
    user.choose("rating.rating", Rating("nihss", "none"))
    stop("visit")
    user.press(task_title(language(), voice_task("vowel", Language.EN)))
    stop("voice")
    user.press("window.back")
    open_row(user, 0)
    user.press(tr("review.open_number", number=2))
    for _ in range(5):
        user.key(Qt.Key.Key_Right)
    user.wait(lambda: not user.window.desk.player.playing)
    stop("review")
    user.press("window.back")
    user.press("visit.report")
    stop("report")
    user.press("window.back")
