import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from praatio import textgrid

import main
from clinic.commands import assess, cli, demo
from clinic.commands.terminal import setup_progress
from clinic.records.audio import Audio
from clinic.records.vault import create_store, open_store
from clinic.settings import Settings, save_settings
from inference import __version__
from inference.audio.files import read_original
from inference.protocol import load_protocol
from inference.result import Language
from tests.support.records import PASSPHRASE, quick_keys  # noqa: F401
from tests.support.results import page_texts

FIRST, SECOND = (prompt.text for prompt in load_protocol("sentences").prompts[:2])
ONE = ["assess", "a.opus", "--prompt", FIRST]


@pytest.fixture
def gaeul(tmp_path, monkeypatch, capsys, qapp):
    """Run the command in a folder that holds two recordings. Gives the exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    save_settings(Settings(language=Language.EN))
    for name, number in (("a.opus", 1), ("b.opus", 2)):
        shutil.copy(demo.SAMPLE / f"sentence{number}.opus", name)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gaeul", *arguments])
        try:
            code = main.main()
        except SystemExit as stopped:
            code = stopped.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def loaded(assessor, monkeypatch):
    """The real model, loaded once for all tests."""
    for command in (assess, demo):
        monkeypatch.setattr(command, "load_assessor", lambda options: assessor)


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(assess, "load_assessor", lambda options: pytest.fail("the slow work began"))


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.usefixtures("loaded")
def test_the_demo_marks_the_misread_word_and_says_it_is_synthetic(gaeul):
    code, out, _ = gaeul("demo", "--json")
    result = json.loads(out)
    assert (code, result["synthetic"], result["grade"]["level"]) == (0, True, 0)
    assert [(mark["expected"], mark["heard"]) for take in result["takes"] for mark in take["marks"]] == [
        ("boats", "goats")
    ]
    assert result["notes"][0].startswith("Synthetic speech")
    pages = page_texts(Path("gaeul-demo.pdf").read_bytes())
    assert all("Synthetic speech" in page for page in pages)
    assert "does not rule out mild dysarthria" in pages[0]


@pytest.mark.usefixtures("assessor")
def test_a_process_with_no_screen_and_no_qt_prints_a_readable_result(tmp_path):
    script = "import sys, main; sys.modules['PySide6'] = None; sys.exit(main.main())"
    arguments = ["assess", demo.SAMPLE / "sentence2.opus", "--prompt", SECOND, "--report-language", "ko"]
    environment = os.environ | {"PYTHONPATH": str(Path(main.__file__).parent), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, cwd=tmp_path, env=environment
    )
    assert done.returncode == 0, done.stderr
    assert "대치: “boats” → “goats”" in done.stdout.decode()
    assert "등급 없음" in done.stdout.decode()
    assert any(f"장치 {device}" in done.stderr.decode() for device in ("cpu", "cuda"))


@pytest.mark.usefixtures("loaded")
def test_a_manifest_keeps_speakers_apart_and_goes_on_after_a_bad_file(gaeul):
    write("bad.wav", "not sound")
    write("m.csv", f"Path;Prompt;Speaker\nbad.wav;{FIRST};../A\nb.opus;{SECOND};=B\na.opus;{FIRST};../A\n")
    outputs = ["--json", "--pdf", "r.pdf", "--csv", "r.csv", "--textgrid", "grids"]
    code, out, err = gaeul("assess", "--manifest", "m.csv", *outputs)
    first, second = map(json.loads, out.splitlines())
    assert (code, first["speaker"], second["speaker"]) == (0, "../A", "=B")
    assert [take["status"] for take in first["takes"]] == ["unreadable", "scored"]
    assert err.count("bad.wav") == 1
    reports = {path.name: " ".join(page_texts(path.read_bytes())) for path in Path().glob("*.pdf")}
    assert {name: ("brother" in text, "goats" in text) for name, text in reports.items()} == {
        "r-.._A.pdf": (True, False),
        "r-=B.pdf": (False, True),
    }
    with Path("r.csv").open(encoding="utf-8-sig") as file:
        assert [row["speaker"] for row in csv.DictReader(file)] == ["../A", "../A", "'=B"]
    assert sorted(path.name for path in Path("grids").iterdir()) == ["a.TextGrid", "b.TextGrid"]


@pytest.mark.usefixtures("loaded", "quick_keys")
def test_a_passage_in_one_file_is_divided_and_filed(gaeul, monkeypatch):
    monkeypatch.setenv("GAEUL_PASSPHRASE", PASSPHRASE)
    (first, rate_hz), (second, _) = read_original(Path("a.opus")), read_original(Path("b.opus"))
    Path("whole.wav").write_bytes(Audio(np.concatenate([first, second]), rate_hz).wav())
    write("own.toml", f'language = "en"\npassage = true\nprompts = [{{text = "{FIRST}"}}, {{text = "{SECOND}"}}]')
    code, out, _ = gaeul("assess", "whole.wav", "--protocol", "own.toml", "--textgrid", ".", "--patient", "P-001")
    assert (code, out.splitlines()[0]) == (0, "P-001 · own · 2 of 2 scored")
    prompts = textgrid.openTextgrid("whole.TextGrid", includeEmptyIntervals=False).getTier("prompt").entries
    assert [entry.label for entry in prompts] == [FIRST, SECOND]
    assert prompts[0].end < len(first) / rate_hz < prompts[1].start
    with open_store(PASSPHRASE) as store:
        (visit,) = store.visits(store.find_patient("P-001").key)
        assert "goats" in store.assessments(visit.key)[0].takes[1].transcript


@pytest.mark.usefixtures("no_model")
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["assess", "gone.wav", "--prompt", "ship"], "gone.wav: there is no such file"),
        (["assess", "line\nbreak.wav", "--prompt", "ship"], "line break.wav"),
        (["assess", "two.csv", "--protocol", "autumn"], "two.csv: this is not a sound recording"),
        (["assess", "a.opus", "--protocol", "sentences"], "has 7 prompts"),
        (["assess", "a.opus", "--protocol", "winter"], "autumn"),
        (["assess", "a.opus", "--protocol", "autumn", "--language", "en"], "--report-language"),
        (["assess", "a.opus", "--prompt", "…"], "nothing to read"),
        (["assess", "a.opus"], "either --protocol or --prompt"),
        (["assess", "a.opus", "--manifest", "two.csv"], "no files"),
        (["assess", "--manifest", "lost.csv"], "none of the recordings"),
        (["assess", "--manifest", "two.csv", "--patient", "P-001"], "2 speakers"),
        (["assess", "--manifest", "two.csv", "--csv", "./two.csv"], "would replace"),
        ([*ONE, "--pdf", "b.opus"], "would replace"),
        ([*ONE, "--pdf", "same", "--csv", "same"], "would replace"),
        ([*ONE, "--pdf", "nowhere/r.pdf"], "r.pdf: cannot be written"),
        ([*ONE, "--csv", "."], "cannot be written"),
        ([*ONE, "--textgrid", "b.opus"], "b.opus: cannot be written"),
        ([*ONE, "--patient", " "], "ID"),
        ([*ONE, "--device", "gpu"], "--device"),
        (["models", "use", "absent"], "absent"),
    ],
)
def test_unusable_input_is_one_line_before_any_slow_work(gaeul, arguments, words):
    write("two.csv", "path,prompt,speaker\na.opus,ship,A\nb.opus,sheep,B\n")
    write("lost.csv", "path,prompt\ngone.wav,ship\n")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    code, out, err = gaeul(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


@pytest.mark.usefixtures("no_model", "quick_keys")
def test_a_wrong_passphrase_stops_before_any_slow_work(gaeul, monkeypatch):
    create_store(PASSPHRASE)[0].close()
    monkeypatch.setenv("GAEUL_PASSPHRASE", "another")
    code, _, err = gaeul(*ONE, "--patient", "P-001")
    assert code == 2
    assert "passphrase is wrong" in err


def test_missing_libraries_are_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PySide6.QtGui", None)
    monkeypatch.setitem(sys.modules, "torch", None)
    for arguments, words in (([], "apt-get install libegl1"), (["train", "--help"], "[train]")):
        assert cli.run(arguments, window=pytest.fail, train=lambda _: __import__("torch")) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert words in line


@pytest.mark.usefixtures("loaded")
def test_a_windowed_build_has_no_streams_and_still_writes_its_files(gaeul, monkeypatch):
    with monkeypatch.context() as windowed:
        for name in ("stdout", "stderr"):
            windowed.setattr(sys, name, None)
        assert gaeul(*ONE, "--csv", "r.csv")[0] == 0
    assert "brother" in Path("r.csv").read_text(encoding="utf-8")


def test_the_window_and_training_get_their_arguments():
    assert cli.run([], window=lambda: 7, train=pytest.fail) == 7
    assert cli.run(["train", "fit", "--help"], window=pytest.fail, train=len) == 2


def test_version(gaeul):
    assert gaeul("--version")[:2] == (0, f"gaeul {__version__}\n")


def test_models_lists_and_switches(gaeul, assessor, monkeypatch, tmp_path):
    monkeypatch.setenv("GAEUL_MODELS", str(tmp_path / "models"))
    code, out, err = gaeul("models", "list")
    assert (code, out) == (0, "")
    assert "gaeul models setup" in err
    assert gaeul("models", "use", str(assessor.bundle.folder))[0] == 0
    assert gaeul("models", "list")[1].startswith(f"* {assessor.bundle_name}\t")
    assert assessor.bundle.folder.name in gaeul("models", "setup")[1]


def test_set_up_announces_each_stage_once(capsys):
    with setup_progress(Language.EN) as progress:
        for step in (("download", 5, 10), ("download", 10, 10), ("build", 0, 3), ("build", 3, 3)):
            progress(*step)
    out, err = capsys.readouterr()
    assert (out, err.count("Downloading"), err.count("Building")) == ("", 1, 1)
