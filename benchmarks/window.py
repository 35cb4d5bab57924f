"""Time the window: launch, Stop to marks on screen, and the longest stall of its event loop.

Run ``python -m benchmarks.window`` from the checkout, on a machine with nothing else to do. It records the demo's
sample through the tests' virtual microphone.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

LAUNCHES = 5
BEAT_MS = 5


class Pulse:
    """The longest gap between two beats of a timer is the longest time for which a key press would have waited."""

    def __init__(self):
        from PySide6.QtCore import QTimer

        self.timer = QTimer(interval=BEAT_MS)
        self.timer.timeout.connect(self.beat)
        self.timer.start()
        self.reset()

    def reset(self):
        self.last_s, self.longest_s = time.perf_counter(), 0.0

    def beat(self):
        self.longest_s = max(self.longest_s, time.perf_counter() - self.last_s)
        self.last_s = time.perf_counter()

    @contextmanager
    def during(self, what):
        self.reset()
        yield
        self.beat()
        print(f"longest stall, {what}: {self.longest_s * 1000:.0f} ms")


def launch_once():
    """In a process of its own: print when the start page is drawn, when the model is ready, and the stall between."""
    from PySide6.QtWidgets import QApplication

    from gui.application import open_window

    application = QApplication([])
    window = open_window(application)
    window.repaint()
    application.processEvents()
    drawn_at_s, pulse, engine = time.time(), Pulse(), window.desk.engine
    pulse.timer.timeout.connect(lambda: application.exit() if engine.assessor or engine.error else None)
    application.exec()
    pulse.beat()
    print(drawn_at_s, time.time(), pulse.longest_s)
    window.shut_down()


def time_launches():
    runs = []
    for _ in range(LAUNCHES):
        started_s = time.time()
        printed = subprocess.check_output([sys.executable, "-m", "benchmarks.window", "launch"], text=True)
        drawn_at_s, ready_at_s, stall_s = map(float, printed.split())
        runs.append((drawn_at_s - started_s, ready_at_s - started_s, stall_s))
    drawn_s, ready_s, stalls_s = zip(*runs, strict=True)
    print(f"launch to usable window: {median(drawn_s):.2f} s; to model ready: {median(ready_s):.2f} s")
    print(f"longest stall, loading the model: {max(stalls_s) * 1000:.0f} ms")


def time_use(folder):
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    from gui.parts.recorder import RecorderControl
    from gui.parts.text import tr
    from tests.support import tour, voices
    from tests.support.virtual_microphone import plugged_in
    from tests.support.window import opened_window

    QApplication([])
    sentences = [tour.sentence(number) for number in range(1, len(tour.SAMPLE) + 1)]
    vowel = voices.in_room(voices.vowel(15.0)).samples
    with plugged_in() as microphone, opened_window() as user:
        user.window.desk.engine.load()
        user.settle()
        pulse, waits_s = Pulse(), []
        with pulse.during("recording and analysing sentences"):
            user.press("home.quick.action")
            user.press("quick.record")
            (control,) = user.visible(RecorderControl)
            stopped_at_s = []
            control.stopped.connect(lambda: stopped_at_s.append(time.perf_counter()))
            for number, samples in enumerate(sentences, start=1):
                user.record(microphone, samples, settle=False)
                user.wait(lambda: not user.window.desk.busy)
                assert tr("view.heard") in user.reads()
                user.window.repaint()
                waits_s.append(time.perf_counter() - stopped_at_s[-1])
                user.wait(lambda: not control.bouncing)
                if number < len(sentences):
                    user.key(Qt.Key.Key_Space)
        print(f"Stop to marks on screen: median {median(waits_s):.2f} s, longest {max(waits_s):.2f} s")
        with pulse.during("result, preview and PDF"):
            user.press("prompter.finish")
            user.press("preview.open")
            user.press("preview.save")
            user.pick_file(folder / "report.pdf")
        with pulse.during("creating the records"):
            user.press("window.home")
            tour.create_records(user)
            tour.add_patient(user, "P-001")
        with pulse.during("a 15 s vowel"):
            user.press("setup.title")
            tour.tick_tasks(user, "vowel")
            for key in ("setup.recording", "setup.start", "check.onward"):
                user.press(key)
            user.record(microphone, vowel)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.argv[1:] == ["launch"]:
        launch_once()
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAEUL_HOME"] = folder
        time_launches()
        time_use(Path(folder))


if __name__ == "__main__":
    main()
