"""Make the manual's screenshots from the demo's synthetic sample: ``python -m benchmarks.screenshots``."""

import os
import tempfile
from pathlib import Path

from PIL import ImageQt
from PySide6.QtWidgets import QApplication

from tests.support.tour import tour
from tests.support.virtual_microphone import plugged_in
from tests.support.window import opened_window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHOWN = ("marks", "setup", "task", "review", "trends")
COLOURS = 128


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    with tempfile.TemporaryDirectory() as folder, plugged_in() as microphone, opened_window() as user:
        os.environ["GAEUL_HOME"] = folder

        def save(name):
            ImageQt.fromqpixmap(user.window.grab()).convert("RGB").quantize(COLOURS, 2).save(
                IMAGES / f"{name}.png", optimize=True
            )

        def stop(name):
            if name == "result":
                user.window.resize(1366, 960)
                user.settle()
                save(name)
                user.window.resize(1366, 728)
            elif name in SHOWN:
                save(f"bedside-{name}")
            elif name == "compare":
                user.press("한국어")
                save("bedside-compare-ko")
                user.press("English")

        tour(user, microphone, Path(folder), stop)


if __name__ == "__main__":
    main()
