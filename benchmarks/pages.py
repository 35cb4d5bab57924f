"""The longest stall of the window on large records: ``python -m benchmarks.pages``. No model runs.

The records hold 2,000 patients. One of them has ten visits of 455 words, a 20-minute take and 2,000 practice attempts.
Run it on an otherwise idle machine.
"""

import os
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from random import Random

from PySide6.QtWidgets import QApplication

from benchmarks.growth import reading
from benchmarks.takes import print_head, print_row
from benchmarks.window import Pulse
from clinic.practice.diary import Diary
from clinic.practice.model import Attempt, Collection, Plan
from clinic.records.model import Patient, Task, TaskKind, Visit, now
from clinic.records.vault import create_store
from gui.parts.text import tr
from gui.preload import preload
from inference.protocol import Protocol, load_protocol
from inference.result import Language
from tests.support import tour
from tests.support.readings import take_of
from tests.support.records import noise
from tests.support.results import english_assessment
from tests.support.window import opened_window

PATIENTS, VISITS, ATTEMPTS = 2000, 10, 2000
LONG_S, LONG_SENTENCES = 1200, 300


def fill(store):
    random, words, sentences = Random(0), load_protocol("uaspeech-all"), load_protocol("sentences").prompts
    vocabulary = [prompt.text for prompt in words.prompts]
    takes = [take_of(each, *reading([each], vocabulary, random)) for each in words.prompts]
    patient, *_ = (store.add_patient(Patient(f"P-{number:04}", language=Language.EN)) for number in range(PATIENTS))

    def add_visit(protocol, results, audio, days_ago):
        tasks, started_at = (Task(TaskKind.READING, protocol),), now() - timedelta(days_ago)
        visit = store.add_visit(Visit(patient.key, tasks, consent_recording=True, finished=True, started_at=started_at))
        stored = store.add_files(visit.key, 0, [audio] * len(results))
        for each, result in zip(stored, results, strict=True):
            store.save_result(each.key, result, "test-bundle")
        store.save_conclusion(visit.key, 0, english_assessment())

    long = take_of(sentences[0], *reading(random.choices(sentences, k=LONG_SENTENCES), vocabulary, random))
    add_visit(Protocol("Long", Language.EN, sentences[:1]), [long], noise(samples=LONG_S * 44_100), days_ago=1)
    for visit in range(VISITS):
        add_visit(words, takes, noise(samples=800), days_ago=7 * visit)
    diary = Diary(store, patient.key)
    plan = diary.assign(Plan(patient.key, Language.EN, (Collection.WORDS, Collection.UASPEECH), round_size=20))
    made = (now() - timedelta(hours=hour) for hour in range(ATTEMPTS))
    diary.merge(plan, [Attempt(patient.key, Language.EN, random.choice(takes), made_at) for made_at in made], [])


@contextmanager
def watched(what):
    started_s, pulse = time.perf_counter(), Pulse()
    yield
    pulse.beat()
    pulse.timer.stop()
    print_row(what, f"{pulse.longest_s * 1000:.0f}", f"{(time.perf_counter() - started_s) * 1000:.0f}")


def walk(user, folder):
    def press(*names):
        for name in names:
            with watched(tr(name) if "." in name else name):
                user.press(name)

    def open_row(what, row):
        with watched(what):
            tour.open_row(user, row)

    with watched("Loading in the background at launch"):
        user.window.desk.drawing.submit(user.window, preload, lambda _: None, print)
        user.settle()
    press("home.patients.action")
    user.type("unlock.passphrase", tour.PASSPHRASE)
    press("unlock.action")
    with watched("Search"):
        user.type("patients.search", "P-0")
        user.settle()
    open_row("A patient", 0)
    for name in ("setup.title", "trends.title", "compare.title"):
        press(name, "window.back")
    press("plan.open", "plan.models", "window.back", "window.back")
    open_row("A visit of 455 words", 0)
    press("view.next_part", "view.next_part", "visit.report", "preview.save")
    with watched("Writing the PDF"):
        user.pick_file(folder / "report.pdf")
    press("window.back", tr("review.open_number", number=1), "window.back", "window.back")
    open_row("A visit of one 20-minute take", 1)
    press(tr("review.open_number", number=1))
    with watched("Selecting in that take"):
        for index in range(0, 2000, 200):
            user.page.editor.pick(index)
            user.settle()
    press("window.back", "visit.report", "window.lock")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAEUL_HOME"] = folder
        create_store(tour.PASSPHRASE, first_contents=fill_at_once)[0].close()
        QApplication([])
        print_head("Action", "Longest stall, ms", "Until it is shown, ms")
        with opened_window() as user:
            walk(user, Path(folder))


def fill_at_once(store):
    with store.database.transaction():
        fill(store)


if __name__ == "__main__":
    main()
