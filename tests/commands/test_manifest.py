import csv
import os
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clinic.wording import explain
from inference import manifest
from inference.errors import GaeulError
from inference.manifest import read_manifest
from inference.protocol import tidy
from inference.result import Language

CLEAN = 'path,prompt,speaker,severity\nsub/a.wav,"붉은색, 푸른색",P-001,none\nb.wav,NA,007,mild\n'
FORMS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": "path;prompt;speaker;severity\nsub/a.wav;붉은색, 푸른색;P-001;none\nb.wav;NA;007;mild",
    "tabs": "path\tprompt\tspeaker\tseverity\nsub/a.wav\t붉은색, 푸른색\tP-001\tnone\nb.wav\tNA\t007\tmild\n",
    "header case and spaces": CLEAN.replace("path,prompt,speaker,severity", ' Path , "PROMPT", Speaker,Severity'),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "title rows": "sep=,\nWard 5 recordings,,,\n\n" + CLEAN,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "windows path": CLEAN.replace("sub/a.wav", '""".\\sub\\a.wav"""'),
    "pasted spaces": CLEAN.replace(", 푸", ",\xa0 푸").replace("P-001", "P-001\u200b\xa0"),
    "every row of a sheet": CLEAN + ",,,\n" * 300_000,
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "header repeated": CLEAN.replace("b.wav", "path,prompt,speaker,severity\nb.wav"),
}


def saved(folder, content):
    path = folder / "takes.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_rows(tmp_path, form):
    rows = read_manifest(saved(tmp_path, FORMS[form]))
    assert [(row.path, row.prompt, row.speaker, row.columns) for row in rows] == [
        (tmp_path / "sub" / "a.wav", "붉은색, 푸른색", "P-001", {"severity": "none"}),
        (tmp_path / "b.wav", "NA", "007", {"severity": "mild"}),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.encode("cp949"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("path,prompt\na.wav,one\n".encode("utf-16-le"), "not UTF-8"),
        ("path,prompt\na.wav,?? ???.\n", "takes.csv:2: the prompt holds nothing"),
        ("path,prompt\na.wav," + "a" * 30_001, "30,000 characters"),
        ("path,prompt\n" + "," * 100_001, "100,000 characters"),
        ("path,prompt\n" + "\n" * 1_100_000, "1,100,000 lines"),
        ("path,prompt,speaker\na.wav,one,P-001\nb.wav,two,p-001\n", "line 3: the speakers p-001 and P-001"),
        ("", "no header row"),
        ("a.wav,hello\n", "no header row"),
        ("path,prompt\n", "no recordings"),
        ("path,prompt,Prompt\na,b,c\n", "prompt twice"),
        ("Title\npath,prompt\na.wav,one\nb.wav,red, green\n", "line 4: the row has more cells"),
        ("path,prompt,\nb.wav,red, green\n", "line 2: the row has more cells"),
        ('path,prompt\na.wav,"one\nb.wav,two\n', "line 2: a double quote"),
        ("path,prompt\na.wav\n", "line 2: the column prompt is empty"),
        ("path,prompt,speaker\na.wav,one,P-001\nb.wav,two,\n", "line 3: the column speaker is empty"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, content, words):
    with pytest.raises(GaeulError) as caught:
        read_manifest(saved(tmp_path, content))
    assert words in explain(Language.EN, caught.value)
    assert "takes.csv" in explain(Language.KO, caught.value)


@pytest.mark.parametrize(("on_disk", "written"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_recording_is_found_however_its_hangul_and_case_are_written(tmp_path, on_disk, written):
    recording = tmp_path / "환자" / unicodedata.normalize(on_disk, "가을.WAV")
    recording.parent.mkdir()
    recording.touch()
    (row,) = read_manifest(saved(tmp_path, unicodedata.normalize(written, "path,prompt\n환자\\가을.wav,가을")))
    assert row.path.samefile(recording)


@pytest.mark.skipif(os.name == "nt", reason="there the path is a usable one")
@pytest.mark.parametrize("written", [r"C:\takes\a.wav", r"\\ward\takes\a.wav"])
def test_a_path_on_another_computers_drive_is_named(tmp_path, written):
    with pytest.raises(GaeulError, match="manifest_windows_path"):
        read_manifest(saved(tmp_path, f"path,prompt\n{written},one\n"))


def test_the_limit_is_exact(tmp_path, monkeypatch):
    assert manifest.MOST_ROWS >= 100_000
    monkeypatch.setattr(manifest, "MOST_ROWS", 50)
    assert len(read_manifest(saved(tmp_path, "path,prompt\n" + "a.wav,one\n" * 50))) == 50
    with pytest.raises(GaeulError, match="manifest_too_large"):
        read_manifest(saved(tmp_path, "path,prompt\n" + "a.wav,one\n" * 51))


@given(
    st.lists(st.text("가a ,;\t\"'\n=", min_size=1).map(lambda text: tidy(text + "a")), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_prompt_survives_a_spreadsheet(tmp_path_factory, prompts, delimiter):
    path = tmp_path_factory.mktemp("manifest") / "takes.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("path", "prompt"), *(("a.wav", text) for text in prompts)])
    assert [row.prompt for row in read_manifest(path)] == prompts
