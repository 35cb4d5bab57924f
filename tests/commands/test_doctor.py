import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from clinic import doctor
from clinic.commands.cli import run
from clinic.doctor import State
from clinic.records.vault import create_store, records_folder
from clinic.settings import Settings, save_settings, settings_path
from inference.result import Language
from inference.runtime import Device
from tests.support.bundles import models
from tests.support.records import PASSPHRASE, quick_keys
from tests.support.virtual_microphone import virtual_microphone

__all__ = ["models", "quick_keys", "virtual_microphone"]


def found(finding):
    assert all(finding.sentence(language) for language in Language)
    return finding.state, finding.key.rpartition(".")[2]


def test_the_command_passes_a_sound_computer_and_makes_no_store(models, virtual_microphone, qapp, capsys, monkeypatch):
    monkeypatch.setenv("GAEUL_PASSPHRASE", PASSPHRASE)
    save_settings(Settings(Language.EN, device="cpu"))
    virtual_microphone.speak(np.random.default_rng(0).normal(0, 0.01, 160_000))
    assert run(["doctor"], window=pytest.fail, train=pytest.fail) == 0
    assert [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()[1:]] == [
        f"[OK] {title}" for title in ("Microphone", "Device", "Model bundle", "Record store", "Font")
    ]
    assert not records_folder().exists()


def test_the_command_names_each_fault_with_its_mend(models, virtual_microphone, qapp, capsys):
    save_settings(Settings(Language.EN, device="cpu"))
    (models / "first" / "graph.data").write_bytes(b"WEIGHTS")
    assert run(["doctor"], window=pytest.fail, train=pytest.fail) == 1
    _, microphone, _, bundle, *_ = capsys.readouterr().out.splitlines()
    assert microphone.startswith("[Attention]")
    assert "not muted" in microphone
    assert bundle.startswith("[Problem]")
    assert "gaeul models install" in bundle
    assert found(doctor.start_microphone_check("USB 마이크")()) == (State.CAUTION, "microphone_missing")


def test_no_bundle_is_a_fault_that_downloads_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("GAEUL_MODELS", str(tmp_path / "models"))
    assert found(doctor.check_bundle()) == (State.FAULT, "none")
    assert not (tmp_path / "models").exists()


def driver(status=0, version=13_000):
    def report(pointer):
        pointer._obj.value = version

    return SimpleNamespace(cuInit=lambda flags: status, cuDriverGetVersion=report)


@pytest.mark.parametrize(
    ("libraries", "provider", "state", "why"),
    [
        ({}, True, State.GOOD, "no_driver"),
        ({doctor.DRIVER: driver(status=100)}, True, State.CAUTION, "no_card"),
        ({doctor.DRIVER: driver(version=12_080)}, True, State.CAUTION, "old_driver"),
        ({doctor.DRIVER: driver()}, False, State.CAUTION, "cpu_build"),
        ({doctor.DRIVER: driver()}, True, State.CAUTION, "no_libraries"),
        ({doctor.DRIVER: driver(), doctor.CUBLAS: object()}, True, State.CAUTION, "refused"),
    ],
)
def test_the_first_obstacle_to_cuda_is_named(monkeypatch, tmp_path, libraries, provider, state, why):
    (tmp_path / "capi").mkdir()
    if provider:
        (tmp_path / "capi" / "libonnxruntime_providers_cuda.so").touch()
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(doctor, "find_spec", lambda name: SimpleNamespace(origin=tmp_path / "__init__.py"))
    monkeypatch.setattr(doctor, "_library", libraries.get)
    monkeypatch.setattr(doctor, "choose_device", lambda wanted: Device.CPU)
    assert found(doctor.check_device("auto")) == (state, why)
    assert found(doctor.check_device("cuda")) == (State.FAULT, why)
    assert found(doctor.check_device("cpu")) == (State.GOOD, "chosen")


@pytest.mark.usefixtures("quick_keys")
def test_the_store_is_checked_while_another_window_has_it_open(monkeypatch):
    with create_store(PASSPHRASE)[0]:
        assert found(doctor.check_store()) == (State.GOOD, "good")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))
    assert found(doctor.check_store()) == (State.CAUTION, "little_room")
    database = records_folder() / "records.db"
    database.write_bytes(database.read_bytes()[:-100])
    assert found(doctor.check_store()) == (State.FAULT, "records_damaged")
    settings_path().write_text("{")
    assert found(doctor.check_store()) == (State.FAULT, "settings_invalid")


def test_a_home_that_cannot_be_written_and_a_damaged_font_are_faults(qapp, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("neither a folder nor a font")
    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "file" / "home"))
    assert found(doctor.check_store())[0] is State.FAULT
    monkeypatch.setattr("clinic.reports.fonts.BOLD", tmp_path / "file")
    assert found(doctor.check_font()) == (State.FAULT, "damaged")
