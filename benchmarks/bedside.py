"""The part of ``benchmarks.window`` that works the open window."""

import multiprocessing
import time
from pathlib import Path
from random import Random

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks.takes import KINDS, peak_memory_mb, print_head, print_row, rows_of
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from gui.preload import preload
from gui.quick.record import RecordPage
from gui.quick.session import Session
from inference.audio.files import read_recording
from inference.audio.frames import HOP
from inference.audio.recording import FRAMES_PER_S
from inference.audio.speech import find_speech
from inference.protocol import CUSTOM, Protocol
from tests.support import tour, voices
from tests.support.virtual_microphone import plugged_in
from tests.support.window import opened_window

REACTIONS_S = (0.5, 0.0)  # from the last sound to Stop


def with_its_end(samples):
    """A sound and its last audible frame. Made before the stalls are watched, since this is not the window's work."""
    return samples, np.flatnonzero(find_speech(samples).audible)[-1]


def read_aloud(user, microphone, sound, reaction_s):
    """Space, speak, space. Gives the time of the second press."""
    samples, last_frame = sound
    (control,) = user.visible(RecorderControl)
    user.wait(lambda: not control.bouncing)
    user.key(Qt.Key.Key_Space)
    microphone.speak(samples)
    user.wait(lambda: control.elapsed_s > 0 and control._recorder.so_far().samples.any())
    capture = control._recorder.so_far()
    began_s = np.flatnonzero(capture.samples)[0] / capture.rate_hz - np.flatnonzero(samples)[0] / HOP / FRAMES_PER_S
    user.wait(lambda: control.elapsed_s >= began_s + last_frame / FRAMES_PER_S + reaction_s and not control.bouncing)
    stopped_s = time.perf_counter()
    user.key(Qt.Key.Key_Space)
    microphone.clients[-1].kill()
    return stopped_s


def until_shown(user, since_s):
    user.wait(user.at_rest)
    user.window.repaint()
    return time.perf_counter() - since_s


def stop_to_marks(user, microphone, drawn, reaction_s):
    prompts = tuple(prompt for _, prompt in drawn)
    session, waits_s = Session(user.window.desk, Protocol(CUSTOM, prompts[0].language, prompts)), []
    user.window.desk.go(lambda: RecordPage(session))
    user.settle()
    for index, (sound, _) in enumerate(drawn):
        waits_s.append(until_shown(user, read_aloud(user, microphone, sound, reaction_s)))
        assert index in session.takes
        if index + 1 < len(drawn):
            user.wait(lambda: not user.visible(RecorderControl)[0].bouncing)
            user.press("prompter.next")
    return waits_s


def draw_sounds(options, source):
    drawn = Random(options.seed).sample(rows_of(options.speech, *source), options.takes)
    return [(with_its_end(read_recording(row.path).samples), prompt) for row, prompt in drawn]


def time_marks(user, microphone, pulse, options):
    kinds = {kind: draw_sounds(options, source) for kind, source in KINDS.items() if "paragraphs" not in kind}
    with pulse.during("recording and analysing takes"):
        waits_s = {
            kind: [stop_to_marks(user, microphone, drawn, each) for each in REACTIONS_S]
            for kind, drawn in kinds.items()
        }
    waits_s["All"] = np.concatenate(list(waits_s.values()), axis=1)
    print_head("Stop to marks", *(f"Stop {each:g} s after the last sound" for each in REACTIONS_S))
    for kind, columns in waits_s.items():
        print_row(kind, *(f"{np.median(each):.2f} ({np.percentile(each, 95):.2f})" for each in columns))


def time_visit(user, microphone, pulse, folder):
    user.press("setup.title")
    tour.tick_tasks(user, "sentences")
    for key in ("setup.recording", "setup.start", "check.onward"):
        user.press(key)
    sounds = [with_its_end(tour.sentence(number)) for number in range(1, len(tour.SAMPLE) + 1)]
    with pulse.during("a visit's sentences and result"):
        for sound in sounds:
            stopped_s = read_aloud(user, microphone, sound, REACTIONS_S[0])
            user.wait(lambda: not user.visible(RecorderControl)[0].bouncing)
            user.key(Qt.Key.Key_Space)
            user.wait(lambda: user.page is not None)
        print(f"last Stop to the visit's result, with the press of Finish: {until_shown(user, stopped_s):.2f} s")
    with pulse.during("preview and PDF"):
        pressed_s = time.perf_counter()
        user.press("visit.report", settle=False)
        print(f"the report's preview: {until_shown(user, pressed_s):.2f} s")
        user.press("preview.save")
        pressed_s = time.perf_counter()
        user.pick_file(folder / "report.pdf")
        print(f"saving the PDF: {until_shown(user, pressed_s):.2f} s")
    assert (folder / "report.pdf").exists()
    user.press("window.back")
    user.press("window.back")


def time_use(new_pulse, folder: Path, options):
    QApplication([])
    preload()
    vowel = voices.in_room(voices.vowel(15.0)).samples
    with plugged_in() as microphone, opened_window() as user:
        user.window.desk.engine.load()
        user.settle()
        pulse = new_pulse()
        time_marks(user, microphone, pulse, options)
        user.press("window.home")
        user.press(tr("window.discard"))
        with pulse.during("creating the records"):
            tour.create_records(user)
            tour.add_patient(user, "P-001")
        time_visit(user, microphone, pulse, folder)
        with pulse.during("a 15 s vowel"):
            user.press("setup.title")
            tour.tick_tasks(user, "vowel")
            for key in ("setup.recording", "setup.start", "check.onward"):
                user.press(key)
            user.record(microphone, vowel)
        (model,) = multiprocessing.active_children()
        window_mb, model_mb = peak_memory_mb(), peak_memory_mb(model.pid)
        print(f"peak memory: the window {window_mb:.0f} MB, the model {model_mb:.0f} MB")
