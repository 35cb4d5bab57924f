import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.errors import GaeulError
from inference.protocol import load_protocol
from inference.result import Language
from inference.spelling import letters
from tests.support.sites import write_wav
from tests.support.sounds import hiss
from training.corpora import Row, read_corpus
from training.corpora.scales import TORGO
from training.splits import grouped_folds, new_speakers_and_prompts, paper_split

AUTUMN = [prompt.text for prompt in load_protocol("autumn").prompts]


def manifest(folder, *lines, header="path,speaker,prompt,severity"):
    (folder / "manifest.csv").write_text("\n".join([header, *lines]), encoding="utf-8-sig")
    return folder


@pytest.mark.parametrize(
    ("labels", "scale", "levels"),
    [
        (("0", "1.0", "2"), "nihss", [0, 1, 2]),
        (("0", "2"), "nihss", [0, 2]),
        (("None", "Mild to moderate"), "nihss", [0, 1]),
        (("none", "severe", "mild"), "torgo", [0, 3, 1]),
        (("very low", "high"), "uaspeech", [4, 1]),
        (("none", "dysarthric"), "detection", [0, 1]),
    ],
)
def test_the_labels_name_the_scale(tmp_path, labels, scale, levels):
    rows = read_corpus(
        manifest(tmp_path, *(f"{at}.wav,P{at},go,{each}" for at, each in enumerate(labels))), Language.EN
    )
    assert {row.scale.name for row in rows} == {scale}
    assert [row.level for row in rows] == levels


def test_a_manifest_may_hold_transcripts_and_a_patient_who_recovers(tmp_path):
    lines = "a.wav,P-001,go home,2,go <SIL>  ome,1", "b.wav,P-001,go home,1,,2"
    first, second = read_corpus(
        manifest(tmp_path, *lines, header="path,speaker,prompt,severity,transcript,visit"), Language.EN
    )
    assert (first.transcript, first.columns, first.path) == ("go <SIL> ome", {"visit": "1"}, tmp_path / "a.wav")
    assert (second.transcript, second.level) == (None, 1)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["a.wav,P1,go,3"], "corpus_severity"),
        (["a.wav,P1,go,"], "manifest_cell_empty"),
        (["a.wav,,go,0"], "corpus_columns"),
        (["a.wav,P1,go,1", "b.wav,P2,go,moderate"], "corpus_scales_mixed"),
        (["a.wav,P1,go,0", "a.wav,P2,go,1"], "corpus_two_speakers"),
    ],
)
def test_a_faulty_manifest_is_refused(tmp_path, lines, code):
    with pytest.raises(GaeulError, match=code):
        read_corpus(manifest(tmp_path, *lines), Language.EN)


def test_a_folder_of_something_else_is_refused(tmp_path):
    write_wav(tmp_path / "a.wav", hiss(0.1))
    with pytest.raises(GaeulError, match="corpus_unknown"):
        read_corpus(tmp_path, Language.EN)


def test_uaspeech_reads_one_copy_of_microphone_six(tmp_path):
    names = "F03_B2_UW1_M6", "F03_B3_UW1_M6", "F03_B1_UW1_M5", "CM01_B1_C1_M6", "M99_B1_C1_M6", "._F03_B1_C1_M6"
    for copy in ("original", "noisereduce"):
        for name in names:
            write_wav(tmp_path / "audio" / copy / name.split("_")[0] / f"{name}.wav", hiss(0.1))
    rows = read_corpus(tmp_path, Language.EN)
    assert [(row.speaker, row.prompt, row.severity) for row in rows] == [
        ("CM01", "Command", "none"),
        ("F03", "mouth", "very_low"),
        ("F03", "enthuse", "very_low"),
    ]
    assert all("noisereduce" in row.path.parts for row in rows)
    with pytest.raises(GaeulError, match="corpus_language"):
        read_corpus(tmp_path, Language.KO)


def test_torgo_keeps_only_what_was_read(tmp_path):
    session = tmp_path / "M" / "M04" / "Session2"
    prompts = ["tear [as in tear up that paper]\n", "[say Ah-P-Eee]", "input/images/a.jpg", "xxx", "I can read.", "go"]
    (session / "prompts").mkdir(parents=True)
    for number, prompt in enumerate(prompts):
        (session / "prompts" / f"{number:04}.txt").write_text(prompt)
    for number in range(len(prompts) + 1):
        for microphone in ("wav_headMic", "wav_arrayMic"):
            write_wav(session / microphone / f"{number:04}.wav", hiss(0 if number == 5 else 0.1))
    rows = read_corpus(tmp_path, Language.EN)
    assert [(row.prompt, row.columns["kind"], row.severity) for row in rows] == [
        ("tear", "word", "severe"),
        ("I can read.", "sentence", "severe"),
    ]


def aihub_reading(folder, name, transcripts):
    write_wav(folder / f"{name}.wav", hiss(len(transcripts)))
    annotations = [
        {"pronunciationForm": text, "start": str(at), "end": at + 0.5} for at, text in enumerate(transcripts)
    ]
    (folder / "json").mkdir(exist_ok=True)
    (folder / "json" / f"{name}.json").write_text(json.dumps({"annotations": annotations}), encoding="utf-8-sig")


def test_aihub_gives_a_row_for_each_sentence(tmp_path):
    task = tmp_path / unicodedata.normalize("NFD", "004_가을문단")
    aihub_reading(task / "0", "A", ["어"] * 6)
    aihub_reading(task / "2", "B", ["숩 소게 <SIL> 누어서 하느를 바라보라", " ".join(AUTUMN[:2])])
    aihub_reading(tmp_path / "001_모음" / "1", "C", ["아"])
    rows = read_corpus(tmp_path, Language.KO)
    assert [row.prompt for row in rows] == [*AUTUMN, AUTUMN[4], " ".join(AUTUMN[:2])]
    assert [(row.speaker, row.level) for row in rows[5:7]] == [("A", 0), ("B", 2)]
    assert rows[1].recording().duration_s == 0.5
    assert rows[0].as_prompt().variants == (("참으로", "참"),)

    (task / "2" / "json" / "B.json").write_text('{"annotations": [{"start": 1}]}')
    with pytest.raises(GaeulError, match="corpus_labels"):
        read_corpus(tmp_path, Language.KO)


def rows_of(levels, prompts=10):
    return [
        Row(
            Path(f"{at}-{number}"),
            f"P{at}",
            f"Word {number}." if at % 2 else f"word {number}",
            TORGO.labels[level],
            Language.EN,
            TORGO,
        )
        for at, level in enumerate(levels)
        for number in range(prompts)
    ]


@given(st.lists(st.integers(0, 3), min_size=2, max_size=20), st.integers(2, 6), st.integers(0, 9))
def test_folds_test_each_speaker_once_and_spread_each_level(levels, count, seed):
    rows = rows_of(levels, 2)
    folds = grouped_folds(rows, count, seed)
    assert folds == grouped_folds(rows, count, seed)
    for splits in (folds, grouped_folds(rows, len(levels))):
        assert sorted(place for split in splits for place in split.test) == list(range(len(rows)))
        for split in splits:
            assert not {rows[at].speaker for at in split.train} & {rows[at].speaker for at in split.test}
    for level in set(levels):
        held = [len({rows[at].speaker for at in fold.test if rows[at].level == level}) for fold in folds]
        assert max(held) - min(held) <= 1


def test_speakers_and_prompts_are_both_new():
    rows = rows_of([0, 0, 1, 1])
    split = new_speakers_and_prompts(rows, ["P0", "P3"])
    assert (len(split.train), len(split.test)) == (14, 6)
    for key in (lambda row: row.speaker, lambda row: letters(row.prompt)):
        assert not {key(rows[at]) for at in split.train} & {key(rows[at]) for at in split.test}


def test_the_papers_split_keeps_the_ratio_in_each_level():
    rows = rows_of([0, 1, 1, 1])
    split = paper_split(rows)
    assert sorted(split.train + split.validation + split.test) == list(range(40))
    assert [sorted(rows[at].level for at in part) for part in (split.validation, split.test)] == [[0, 1, 1, 1]] * 2
