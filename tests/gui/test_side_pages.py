import threading

import pytest
from PySide6.QtWidgets import QProgressBar

from gui import packs as packs_page
from gui.parts.text import tr
from inference.bundles.library import active_bundle
from inference.bundles.packs import install_pack, write_pack
from inference.result import Language
from tests.support.bundles import make_bundle, models
from tests.support.screen_checks import screen_faults
from tests.support.window import opened_window

__all__ = ["models"]


@pytest.mark.parametrize("language", list(Language))
def test_a_first_run_leads_to_a_pack(qtbot, tmp_path, monkeypatch, language):
    pack = write_pack(make_bundle(tmp_path / "ward"), tmp_path, lambda share: None)
    monkeypatch.setenv("GAEUL_MODELS", str(tmp_path / "models"))
    with opened_window(language=language, size=(683, 350)) as user:
        loads = []
        monkeypatch.setattr(user.window.desk.engine, "load", lambda: loads.append(active_bundle().name))
        assert not screen_faults(user)
        user.press("packs.needed.action")
        assert not screen_faults(user)
        user.press("packs.save.action")
        assert tr("error.pack_none") in user.reads()
        user.drop(tmp_path / "ward" / "graph.data")
        assert tr("error.pack_damaged", path=tmp_path / "ward" / "graph.data") in user.reads()
        user.press("packs.install.action")
        user.pick_file(pack)
        assert tr("packs.installed", name="ward") in user.reads()
        assert loads == ["ward"]
        user.press("window.back")
        assert tr("packs.needed.title") not in user.reads()


def test_a_pack_is_saved_and_an_install_shows_progress_and_can_be_cancelled(qtbot, models, tmp_path, monkeypatch):
    go_on = threading.Event()

    def from_a_slow_stick(path, progress):
        return install_pack(path, lambda share: (progress(share), go_on.wait(60)))

    monkeypatch.setattr(packs_page, "install_pack", from_a_slow_stick)
    with opened_window() as user:
        user.press("settings.title")
        user.press("packs.title")
        user.press("packs.save.action")
        user.pick_file(tmp_path / "first.gaeul-model")
        assert tr("packs.packed", path=tmp_path / "first.gaeul-model") in user.reads()
        try:
            user.drop(models / "second", settle=False)
            user.wait(lambda: [bar.value() for bar in user.visible(QProgressBar)] == [58])
            assert user.page.loss() == tr("packs.loss")
            user.press("window.cancel", settle=False)
        finally:
            go_on.set()
        user.settle()
        assert tr("error.pack_cancelled") in user.reads()
        assert active_bundle() == models / "first"
        user.press("window.back")
        assert user.page.title.text() == tr("settings.title")


def test_help_shows_each_check_in_both_languages(qtbot, models, virtual_microphone):
    (models / "first" / "graph.onnx").unlink()
    with opened_window(size=(683, 350)) as user:
        user.press("help.title")
        for other_language in ("한국어", "English"):
            user.wait(lambda: tr("window.working") not in user.reads())
            user.settle()
            assert tr("microphone.fault.silent") in user.reads()
            assert tr("doctor.bundle.damaged", path=models / "first") in user.reads()
            assert user.reads().count(tr("doctor.state.good")) == 3
            assert not screen_faults(user)
            user.press(other_language)
