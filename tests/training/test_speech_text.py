"""On a made-up UA-Speech tree, in which a word is a buzz that lasts longer and lies lower with severity."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from inference.assessor import Assessor
from inference.audio.recording import RATE_HZ
from inference.bundles.library import ensure_bundle
from inference.errors import GaeulError
from inference.protocol import Prompt, Protocol, uaspeech_words
from inference.result import Evidence, Language, Status, Take
from inference.speech_text import MOST_COLUMNS, SpeechText
from inference.spelling import letters
from tests.support.sites import write_wav
from tests.support.sounds import PRIMER_PROMPT, at, hiss, joined, primer
from training.commands import main
from training.corpora import Row, read_corpus
from training.corpora.scales import UASPEECH
from training.corpora.uaspeech import INTELLIGIBILITY
from training.speech_text import export, fitting
from training.speech_text.fitting import Cascade, Trainer, predict
from training.speech_text.network import SpeechTextNetwork
from training.speech_text.recipes import RECIPES
from training.speech_text.rooms import Rooms
from training.speech_text.settings import DETECT, read_split_file, severity_split, unseen_words
from training.speech_text.study import Design, Setting, run_study
from training.speech_text.words import Word, read_words
from training.splits import grouped_folds

SPEAKERS = {"CF02": 0, "CM01": 0, "F05": 1, "M08": 1, "F03": 4, "M01": 4}
CODES = "B1_D1", "B2_C1", "B3_LA", "B1_CW1", "B1_UW1", "B1_UW2", "B2_UW1", "B2_UW2", "B3_UW1", "B3_UW2"


def buzz(level, seed=0, duration_s=None, noise=1e-3):
    times = np.arange(at(duration_s or 0.2 + 0.04 * level)) / RATE_HZ
    formant_hz, pitch_hz = 2800 - 1100 * level**0.5, 120 + 3 * seed
    harmonics = np.arange(1, 30)[:, None] * pitch_hz
    gains = np.exp(-(((harmonics - formant_hz) / 300) ** 2)) + 0.3 * (harmonics < 400)
    voice = np.pad((gains * np.sin(2 * np.pi * harmonics * times)).sum(axis=0) / 10, at(0.3))
    return (voice + hiss(len(voice) / RATE_HZ, noise, seed)).astype(np.float32)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("UASpeech")
    for speaker, level in SPEAKERS.items():
        for seed, code in enumerate(CODES):
            path = folder / "audio" / speaker / f"{speaker}_{code}_M6.wav"
            write_wav(path, buzz(level, seed, noise=3e-3 if level else 3e-4))
    (folder / "audio" / "M01" / "M01_B1_D2_M6.wav").write_bytes(b"broken")
    return folder


@pytest.fixture(scope="module")
def words(tree):
    return read_words(read_corpus(tree, Language.EN))


def random_words(*frames):
    random = np.random.default_rng(0)
    mels = [random.normal(size=(count, 80)).astype(np.float32) for count in frames]
    return [Word(None, mel, random.integers(26, size=1 + len(mel) % 9), mel) for mel in mels]


def lively(classes, *, text=True):
    """Fresh weights give nearly even answers, which would hide a fault."""
    torch.manual_seed(classes)
    network = SpeechTextNetwork(classes, text=text).eval()
    for name, value in network.state_dict().items():
        if "running" in name:
            value.uniform_(0.5, 1.5)
        elif "weight" in name:
            value.mul_(2.5)
    return network


def uaspeech_rows():
    speakers = {"CF02": "none", **INTELLIGIBILITY}
    return [
        Row(Path(), speaker, word.text, severity, Language.EN, UASPEECH, columns={"group": word.group.value})
        for speaker, severity in speakers.items()
        for word in uaspeech_words()
    ]


@pytest.mark.parametrize("text", [False, True])
def test_a_words_answer_does_not_depend_on_its_batch(text):
    network, batch = lively(3, text=text), random_words(2, 37, 8, 64, 15)
    alone = np.concatenate([predict(network, [word]) for word in batch])
    np.testing.assert_allclose(predict(network, batch), alone, atol=1e-5)
    assert np.ptp(alone[:, 0]) > 0.01


def test_the_export_matches_torch_and_scores_a_word_of_twelve_seconds(tmp_path):
    cascade = Cascade(("none", "high", "mid", "low"), lively(2), lively(3))
    files, difference = export.export_networks(cascade, random_words(2, 3, 4, 5, 41, 150))
    assert difference < 1e-4
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    prompt, take = Prompt("Naïve!", Language.EN), Take("", "Naïve!", Status.SCORED)
    scored = SpeechText(tmp_path).add_to(take, buzz(0, duration_s=12), prompt, whole=True)
    assert sum(scored.features.values()) == pytest.approx(1, abs=1e-5)
    assert scored.attention.letters == "naive"
    assert (scored.attention.span.start_s, scored.attention.span.end_s) == pytest.approx((0.25, 12.35), abs=0.05)
    assert len(scored.attention.weights[0]) <= MOST_COLUMNS
    assert np.sum(scored.attention.weights, axis=1) == pytest.approx(np.ones(5), abs=0.02)


def test_an_export_that_differs_is_refused(monkeypatch):
    monkeypatch.setattr(export, "WIDTH", 1)
    with pytest.raises(GaeulError, match="network_parity"):
        export.export_networks(Cascade(DETECT.labels, lively(2), None), random_words(40))


def test_uaspeech_is_split_as_in_the_paper():
    rows = uaspeech_rows()
    unseen = unseen_words(rows, 0)
    assert len(unseen) == 100
    assert unseen <= {letters(word.text) for word in uaspeech_words() if word.group == "uncommon"}
    assert unseen == unseen_words(rows[::-1], 0) != unseen_words(rows, 1)
    patients = [row for row in rows if row.level]
    split = severity_split(patients, 0)
    train, test = ({patients[place].speaker for place in side} for side in (split.train, split.test))
    assert sorted(map(INTELLIGIBILITY.get, train)) == sorted(["high", "mid", "low", "very_low"] * 2)
    assert (len(test), train & test) == (7, set())


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        (b"\xef\xbb\xbfF05,\r\nM01  F03\r\n", ["F05", "M01", "F03"]),
        (b"F05 CF02", "split_speaker"),
        (b"", "split_one_sided"),
        (" ".join(INTELLIGIBILITY).encode(), "split_one_sided"),
        ("F05".encode("utf-16"), "text_encoding"),
    ],
)
def test_a_split_file_lists_the_patients_to_train_on(tmp_path, content, outcome):
    (path := tmp_path / "split.txt").write_bytes(content)
    if isinstance(outcome, list):
        assert read_split_file(path, uaspeech_rows()) == outcome
    else:
        with pytest.raises(GaeulError, match=outcome):
            read_split_file(path, uaspeech_rows())


def test_no_setting_tests_what_it_must_hold_out_and_long_words_are_only_tested(words, tmp_path, monkeypatch):
    trained = []
    monkeypatch.setattr(fitting, "_train", lambda network, taught, *_: trained.append(taught))
    words = [replace(words[0], mel=np.tile(words[0].mel, (40, 1))), *words[1:]]
    rows = [word.row for word in words]
    design = Design(words, unseen_words(rows, 0), grouped_folds(rows, 2))
    study = run_study(DETECT, design, Trainer(RECIPES["paper"], tmp_path))
    assert all(design.is_seen(word) and word.duration_s <= 10 for taught in trained for word in taught)
    for taught, fold in zip(trained[1:3], design.folds, strict=True):
        assert not {word.row.speaker for word in taught} & {rows[place].speaker for place in fold.test}
    tested = {setting: {each.row for each in study.answers["Speech only", setting]} for setting in Setting}
    assert tested[Setting.SD] == tested[Setting.SID_2] == {word.row for word in words if not design.is_seen(word)}
    assert tested[Setting.SID_1] == set(rows) - tested[Setting.SD]
    run_study(DETECT, design, Trainer(RECIPES["paper"], tmp_path))
    assert len(trained) == 6


def test_swapping_rooms_hides_the_groups_noise(words):
    ill = np.array([word.row.level > 0 for word in words])
    rooms, random = Rooms(words, ill.astype(int).tolist()), np.random.default_rng(0)

    def gap(mel_of):
        floors = np.array([np.mean([mel_of(word)[0].mean() for _ in range(20)]) for word in words])
        return abs(floors[ill].mean() - floors[~ill].mean())

    assert gap(lambda word: rooms.swap(word, random)) < gap(lambda word: word.mel) / 3


def test_one_command_writes_both_tables_and_a_bundle_that_grades(tree, tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "small", replace(RECIPES["small"], batch_size=4))
    options = f"--recipe small --epochs 5 --folds 2 --out {tmp_path} --save-bundle {tmp_path / 'bundle'}"
    assert main(["speech-text", str(tree), "--bundle", str(ensure_bundle()), *options.split()]) == 0
    report = (tmp_path / "speech-text.md").read_text(encoding="utf-8")
    assert "60 takes by 6 speakers" in report
    assert "| Digits | Commands | Alphabets | Common | Uncommon | B1 uncommon |" in report
    assert "| Silence only |" in report
    assert "| detection | Speech and text | 100.00 (100.00) |" in report

    assessor, prompt = Assessor(tmp_path / "bundle", "cpu"), Prompt("mother", Language.EN)
    spoken = joined(hiss(0.4), primer()[: at(0.45)], hiss(0.4))
    take = assessor.assess_take(spoken, prompt)
    assert take.attention.letters == "mother"
    assert assessor.revise_take(spoken, prompt, take.words).attention.letters == "mother"
    assert assessor.assess_take(joined(primer()), PRIMER_PROMPT).missing["network_none"] == "not_a_word"
    protocol, network = Protocol("words", Language.EN, (prompt,)), SpeechText(tmp_path / "bundle")
    for level in (0, 4):
        takes = [network.add_to(take, buzz(level, seed), prompt, whole=True) for seed in range(10)]
        grade = assessor.conclude(takes, protocol).grade
        assert (grade.scale, grade.level, grade.evidence) == ("uaspeech", level, Evidence.PROVISIONAL)
