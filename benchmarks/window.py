"""Time the window: launch, Stop to marks, the last take to the visit's result, and the longest stall of its event loop.

    python -m benchmarks.window ../shared/speech [--takes 8]

Run it on an otherwise idle Linux machine. It plays real takes into the tests' virtual microphone.
"""

import os
import subprocess
import sys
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


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.argv[1:] == ["launch"]:
        launch_once()
        return
    import argparse
    import tempfile

    from benchmarks.bedside import time_use

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--takes", type=int, default=8)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAEUL_HOME"] = folder
        time_launches()
        time_use(Pulse, Path(folder), options)


if __name__ == "__main__":
    main()
