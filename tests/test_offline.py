"""The command and the window, watched at the level of system calls."""

import os
import shutil
import sys
import time

import pytest

import resources
from tests.support.bundles import make_bundle
from tests.support.trace import watch
from tests.support.virtual_microphone import virtual_microphone

__all__ = ["virtual_microphone"]

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
ROOT = resources.ROOT.parent
COMMANDS = """
import sys
import main

for arguments in (
    ["assess", sys.argv[1], "--prompt", "Two boats.", "--patient", "P-001", "--pdf", "r.pdf", "--csv", "r.csv"],
    ["records", "backup", "backup"],
    ["models", "pack", ".", "--bundle", "small"],
    ["models", "install", "small.gaeul-model"],
    ["doctor"],
):
    sys.argv[1:] = arguments
    assert main.main() == 0, arguments
"""
WINDOW = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
import main

def work(application):
    from gui.window import Window
    from tests.support import tour
    from tests.support.window import User

    (user,) = [User(widget) for widget in application.topLevelWidgets() if isinstance(widget, Window)]
    user.settle()
    tour.create_records(user)
    tour.add_patient(user, "P-001")
    user.press("window.home")
    user.press("home.quick.action")
    user.choose("quick.protocol", "autumn")
    user.drop(tour.SAMPLE[0])
    user.press("preview.save")
    user.pick_file(Path("r.pdf").absolute())
    user.close()
    return 0

QApplication.exec = work
main.main()
"""


@pytest.fixture
def watched(tmp_path):
    """Run Python as a new user, who has a font of their own. Gives the trespasses and the names of what was written."""
    home, work, data = tmp_path / "집 1", tmp_path / "work", tmp_path / "집 1" / ".local" / "share" / "gaeul"
    shutil.copytree(resources.ROOT / "fonts", home / ".fonts")
    for folder in (work, data):
        folder.mkdir(parents=True)
    dropped = ("XDG_", "GAEUL_HOME", "GAEUL_MODELS", "MPL", "ORT_", "CUDA_CACHE", "FONTCONFIG")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    environment |= {"HOME": str(home), "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(script, *arguments, bundle=None, **variables):
        if bundle:
            (data / "models").mkdir()
            (data / "models" / "in-use.txt").write_text(str(bundle.folder), encoding="utf-8")
        command = [sys.executable, "-c", script, *arguments]
        done, trespasses, written = watch(command, [data, work], work, env=environment | variables, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return trespasses, {path.rpartition("/")[2] for path in written}

    return run


def test_the_watch_sees_a_child_that_opens_a_socket_or_writes_elsewhere(watched, tmp_path):
    trespasses, written = watched(
        "import os, socket\nif os.fork(): os.wait()\nelse: socket.socket(); os.mkdir('../out'); open('in', 'w')"
    )
    assert (len(trespasses), trespasses[0], written) == (2, str(tmp_path / "out"), {"in"})
    assert "AF_INET" in trespasses[1]


def test_the_watch_tells_a_file_that_was_changed_from_one_that_was_only_opened(watched, tmp_path):
    for name in ("changed", "opened"):
        (tmp_path / name).write_text("before")
    time.sleep(0.05)  # a file's clock is coarse
    trespasses, _ = watched("open('../opened', 'r+')\nwith open('../changed', 'r+') as file: file.write('after')")
    assert trespasses == [str(tmp_path / "changed")]


def test_the_commands_open_no_connection_and_write_only_where_they_should(
    virtual_microphone, watched, assessor, tmp_path
):
    make_bundle(tmp_path / "work" / "small")
    sample = resources.ROOT / "demo" / "sentence2.opus"
    trespasses, written = watched(COMMANDS, sample, bundle=assessor.bundle, GAEUL_PASSPHRASE="a passphrase")
    assert set(trespasses) <= {os.environ["PULSE_COOKIE"]}  # every PulseAudio client opens it for writing
    assert {"r.pdf", "records.db", "small.gaeul-model"} <= written


def test_the_window_opens_no_connection_and_writes_only_where_it_should(watched, assessor):
    trespasses, written = watched(WINDOW, bundle=assessor.bundle)
    assert trespasses == []
    assert {"r.pdf", "records.db"} <= written
