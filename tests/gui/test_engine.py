"""The model's own process, as the window meets it."""

import multiprocessing
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QProgressBar

from clinic.settings import Settings, save_settings
from gui.application import open_window
from gui.parts.recorder import RecorderControl
from gui.parts.text import tr
from inference.errors import GaeulError
from inference.recogniser.whisper import Whisper
from inference.result import Language
from tests.support.sounds import PRIMER_PROMPT, hiss, joined, primer
from tests.support.tour import sentence
from tests.support.window import User, opened_window


class StuckHub(BaseHTTPRequestHandler):
    """Sends the start of a file, and drops the connection when told to."""

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", 1 << 20)
        self.end_headers()
        self.server.drop.wait(60)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def first_run(qtbot, assessor, monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), StuckHub) as hub:
        hub.drop = threading.Event()
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GAEUL_MODELS", str(tmp_path))
        save_settings(Settings(Language.EN, device="cpu"))
        user = User(open_window(QApplication.instance()))
        try:
            user.wait(lambda: "downloading the speech model, 0%" in user.reads())
            yield user, hub
        finally:
            user.close()
            hub.drop.set()
            hub.shutdown()
    assert not multiprocessing.active_children()


def test_a_first_run_shows_progress_survives_a_failure_and_never_blocks(first_run, assessor, tmp_path):
    user, hub = first_run
    assert len(user.visible(QProgressBar)) == 1
    user.press("home.quick.action", settle=False)
    user.wait(lambda: user.page and user.page.title.text() == tr("home.quick.title"))
    hub.drop.set()
    user.settle()
    assert tr("engine.failed") in user.reads()
    (tmp_path / "whisper-small").symlink_to(assessor.bundle.folder)
    user.press("window.retry")
    assert "Running on CPU" in user.reads()


def test_closing_does_not_wait_for_a_download(first_run):
    user, hub = first_run
    user.window.shut_down()
    assert not hub.drop.is_set()
    assert not multiprocessing.active_children()


def test_the_process_gives_the_same_take_and_is_started_again_if_it_dies(qtbot, assessor):
    outcomes = []
    with opened_window() as user:

        def assess():
            user.window.desk.engine.submit(
                user.window,
                lambda model: model.assess_take(joined(primer()), PRIMER_PROMPT),
                outcomes.append,
                outcomes.append,
            )
            user.settle()
            return outcomes[-1]

        expected = replace(assessor.assess_take(joined(primer()), PRIMER_PROMPT), elapsed_s=0)
        assert replace(assess(), elapsed_s=0) == expected
        (process,) = multiprocessing.active_children()
        process.kill()
        assert isinstance(assess(), GaeulError)
        assert tr("error.model_stopped") in user.reads()
        assert replace(assess(), elapsed_s=0) == expected
        assert "Running on CPU" in user.reads()


def test_the_model_starts_when_the_reader_falls_silent(user, virtual_microphone, monkeypatch):
    user.press("home.quick.action")
    user.press("quick.record")
    (control,) = user.visible(RecorderControl)
    listen, while_recording = Whisper.listen, []
    monkeypatch.setattr(Whisper, "listen", lambda *given: while_recording.append(control.recording) or listen(*given))
    user.record(virtual_microphone, np.concatenate([sentence(1), hiss(1.0, 1e-4)]))
    assert while_recording[0]
    assert tr("view.heard") in user.reads()
