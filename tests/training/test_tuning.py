"""On the real whisper-tiny, for a few steps."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file

import main as entry_point
from inference.assessor import Assessor
from inference.audio.recording import RATE_HZ, Recording
from inference.audio.speech import find_speech
from inference.bundles.library import DEFAULT_SOURCES, TUNED_ADAPTER, TUNED_PAUSE_TOKEN, fetch_checkpoints
from inference.errors import GaeulError
from inference.graphs.checkpoint import Checkpoint
from inference.protocol import load_protocol
from inference.recogniser.transcription import transcribe
from inference.result import Language
from inference.runtime import Precision
from tests.support.bundles import thinned
from tests.support.sites import SPEEDS, sentence, write_site
from tests.support.sounds import hiss
from training import selection
from training.commands import main
from training.corpora import Row, read_corpus
from training.corpora.scales import NIHSS
from training.site import measuring
from training.tuning import export, workshop
from training.tuning.batches import Batches
from training.tuning.comparison import SHOWN, compare
from training.tuning.examples import Speller
from training.tuning.heads import choose_heads
from training.tuning.labels import label, parse
from training.tuning.loop import tune
from training.tuning.settings import PRESETS
from training.tuning.splicing import Fault, Splicer
from training.tuning.stock import prepare_stock, recogniser

__all__ = ["thinned"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    config = transformers.BertConfig(vocab_size=119_547, hidden_size=8, num_hidden_layers=1, num_attention_heads=1)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    shutil.copy(fetch_checkpoints(["bert-base-multilingual-cased"])[0] / "tokenizer.json", folder)
    return str(folder)


@pytest.fixture(scope="module")
def stock(bert, tmp_path_factory):
    return prepare_stock("whisper-tiny", bert, tmp_path_factory.mktemp("stock"))


@pytest.fixture(scope="module")
def whisper(stock):
    return recogniser(stock.bundle)


@pytest.fixture
def quick_site(stock, monkeypatch):
    """One candidate classifier."""
    monkeypatch.setattr(measuring, "prepare_stock", lambda *_: stock)
    monkeypatch.setattr(measuring, "stock_bundle", lambda *_: stock.bundle)
    monkeypatch.setattr(selection, "CANDIDATES", {"logistic, C=1": selection.CANDIDATES["logistic, C=1"]})


def row_for(text, transcript=None):
    return Row(Path("take.wav"), "P-001", text, "none", Language.EN, NIHSS, transcript)


@pytest.fixture(scope="module")
def examples(whisper):
    return [label(whisper, row_for(prompt.text), samples)[0] for samples, prompt in map(sentence, (1, 3))]


def heard(whisper, samples):
    words = transcribe(whisper, samples, find_speech(samples), Language.EN, "").heard
    return [each.word.text.lower().strip(".,") for each in words]


def test_a_pause_is_labelled_from_the_sound_unless_the_transcript_has_its_own(whisper):
    (first, one), (second, other) = sentence(1), sentence(3)
    samples, text = np.concatenate([first, hiss(2, 1e-4), second]), f"{one.text} {other.text}"
    (example,) = label(whisper, row_for(text), samples)
    assert example.text == text
    assert example.pieces[len(one.text.split()) - 1].pause
    assert not example.pieces[0].pause
    assert len(example.samples) < len(samples) - RATE_HZ

    (example,) = label(whisper, row_for(text, text.replace(" ", " <SIL> ", 1)), samples)
    assert [at for at, piece in enumerate(example.pieces) if piece.pause] == [0]


def test_a_long_take_is_shared_among_windows(whisper):
    sounds, prompts = zip(*map(sentence, (1, 3, 4, 5, 6, 7, 1)), strict=True)
    text = " ".join(prompt.text for prompt in prompts)
    found = label(whisper, row_for(text, text), np.concatenate(sounds))
    assert len(found) > 1
    assert " ".join(example.text for example in found) == text
    assert all(example.text.endswith((".", "?", "!")) for example in found)


def test_a_prompt_that_was_not_read_whole_is_no_label(whisper):
    samples, prompt = sentence(1)
    assert label(whisper, row_for(f"{prompt.text} Thank you"), samples) == []
    assert label(whisper, row_for("go"), np.zeros(RATE_HZ, np.float32)) == []


def test_pause_marks_need_no_spaces():
    assert parse("<SIL> 숲 속에<SIL><SIL>누워서 . <SIL>") == (["숲", "속에", "누워서"], [False, True, True])


@pytest.mark.parametrize("fault", list(Fault))
def test_a_splice_changes_sound_and_label_alike(examples, fault):
    example = examples[0]
    at = max(range(1, len(example.pieces) - 1), key=lambda at: len(example.pieces[at].sound))
    spliced = Splicer(examples).plant(example, fault, at, Random(0))
    words, after = example.text.split(), spliced.text.split()
    assert after[:at] == words[:at]
    assert after[at + {Fault.SKIPPED: 0, Fault.REPEATED: 2}.get(fault, 1) :] == words[at + 1 :]
    lengths = [len(piece.sound) for piece in spliced.pieces]
    assert (lengths.count(len(example.pieces[at].sound)), spliced.pieces[at].pause and fault is Fault.PAUSED) == {
        Fault.WRONG: (0, False),
        Fault.SKIPPED: (0, False),
        Fault.REPEATED: (2, False),
        Fault.PAUSED: (1, True),
    }[fault]


def test_a_cut_word_is_the_word_that_its_label_names(whisper, examples):
    example = examples[0]
    at = max(range(len(example.pieces)), key=lambda at: len(example.pieces[at].sound))
    word = example.pieces[at].text.lower().strip(".,")
    assert word in heard(whisper, example.samples)
    assert word not in heard(whisper, Splicer([]).plant(example, Fault.SKIPPED, at, Random(0)).samples)


def test_full_tuning_exports_with_parity_and_a_wrong_export_is_refused(stock, examples, thinned, tmp_path):
    settings = replace(PRESETS["paper"], learning_rate=2e-5, steps=2, batch_size=2)
    network = tune(stock.ingredients.whisper, examples, [], settings, tmp_path)
    tuned = export.save_tuned(network, stock, examples, tmp_path / "tuned")
    bundle, gaps = export.export(tuned, stock, tmp_path / "bundle")
    assert bundle.manifest.whisper.pause_token == network.speller.pause
    assert gaps[Precision.FP16] < 0.002
    assert (
        export.parity_gap(recogniser(stock.bundle, Precision.FP16), tuned.probes) > export.PARITY_LIMITS[Precision.FP16]
    )

    heads, share = choose_heads(network, examples, ((0, 0), (0, 1), (0, 2)))
    assert all(layer > 0 for layer, _ in heads)
    assert share > 0.7


def test_a_recogniser_compared_with_itself_is_its_equal(whisper, tmp_path):
    rows = [row for row in read_corpus(write_site(tmp_path, [1, 3, 4]), Language.EN) if row.speaker == "P-001"]
    tallies = compare(whisper, whisper, rows)
    assert set(SHOWN.values()) < set(tallies)
    assert all(each["stock"] == each["tuned"] for each in tallies.values())
    assert tallies[SHOWN[Fault.WRONG]]["stock"].count >= 2  # Whisper may mend one
    assert tallies[SHOWN[Fault.PAUSED]]["stock"].count == 3


def test_two_processes_and_a_resumed_run_reach_the_same_weights(stock, bert, tmp_path, monkeypatch):
    corpus = write_site(tmp_path / "site", [1])

    def arguments(name):
        shutil.copytree(stock.bundle.folder, tmp_path / f"{name}.work" / stock.bundle.folder.name, dirs_exist_ok=True)
        fixed = "--language en --whisper whisper-tiny --steps 3 --batch-size 3 --save-every 2 --prompt-share 0"
        return ["whisper", str(corpus), "--out", str(tmp_path / name), "--bert", bert, *fixed.split()]

    with socket.create_server(("127.0.0.1", 0)) as free:
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1]), "WORLD_SIZE": "2"}
    group |= {"LOCAL_WORLD_SIZE": "2", "CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1", "GAEUL_THREADS": "1"}
    command = [sys.executable, entry_point.__file__, "train", *arguments("two")]
    processes = [subprocess.Popen(command, env=os.environ | group | {"RANK": at, "LOCAL_RANK": at}) for at in "01"]
    assert [process.wait() for process in processes] == [0, 0]
    assert "Stock" in (tmp_path / "two" / "comparison.md").read_text()

    steps, draw = [], Batches.__getitem__

    def interrupt(*_):
        raise KeyboardInterrupt

    def interrupted_once(batches, step):
        steps.append(step)
        return interrupt() if steps == [0, 1, 2] else draw(batches, step)

    monkeypatch.setattr(Batches, "__getitem__", interrupted_once)
    monkeypatch.setattr(export, "export", interrupt)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            main(arguments("one"))
    assert steps == [0, 1, 2, 2]
    one, two = (load_file(tmp_path / f"{name}.work" / "tuned" / export.ADAPTER) for name in ("one", "two"))
    one, two = (
        np.concatenate([each[name].ravel() for name in sorted(each) if "proj.weight.up" in name]) for each in (one, two)
    )
    assert np.abs(one - two).mean(dtype=float) < 0.01 * np.abs(one).mean(dtype=float)


def test_from_a_tiny_corpus_to_an_assessment_with_its_bundle(quick_site, bert, tmp_path, monkeypatch):
    taught, measured, used = [], [], []
    real_tune, real_assess = workshop.tune, measuring.assess_rows

    def watched_tune(folder, examples, *rest):
        taught.append({example.speaker for example in examples})
        return real_tune(folder, examples, *rest)

    def watched_assess(rows, bundle, cache):
        measured.append(({row.speaker for row in rows}, (bundle / "manifest.json").read_text()))
        return real_assess(rows, bundle, cache)

    monkeypatch.setattr(workshop, "tune", watched_tune)
    monkeypatch.setattr(measuring, "assess_rows", watched_assess)
    monkeypatch.setattr("inference.bundles.library.use_bundle", used.append)
    out, corpus = tmp_path / "병동 bundle", write_site(tmp_path / "site", [1, 3])
    tuning = "--language en --whisper whisper-tiny --tune lora --steps 2 --batch-size 2 --tuning-folds 2"
    assert main(["site", str(corpus), "--out", str(out), "--bert", bert, *tuning.split()]) == 0
    assert used == [str(out)]
    assert not out.with_name(f"{out.name}.work").exists()

    assessor, protocol = Assessor(out, "cpu"), load_protocol("sentences")
    assert [speakers for speakers, _ in measured] == [set(SPEEDS) - speakers for speakers in taught[:2]]
    assert taught[2] == set(SPEEDS)
    assert not any(assessor.bundle.manifest.recogniser in manifest for _, manifest in measured)
    assert assessor.bundle.manifest.whisper.pause_token is not None

    def grade(speed):
        spoken = [sentence(number, speed) for number in range(3, 8)]
        takes = [assessor.assess_take(Recording.from_samples(sound, RATE_HZ), prompt) for sound, prompt in spoken]
        return assessor.conclude(takes, protocol).grade

    brisk, slow = grade(1.03), grade(0.78)
    assert (slow.scale, "site_trained" in slow.caveats) == ("nihss", True)
    assert slow.score > brisk.score


def test_the_papers_split_is_tested_on_its_own_tenth(quick_site, tmp_path, capsys):
    corpus = write_site(tmp_path / "site", [1, 3, 4, 5, 6])
    assert (
        main(["site", str(corpus), "--language", "en", "--out", str(tmp_path / "out"), "--paper-split", "--no-use"])
        == 0
    )
    assert "The paper's test set (2 takes" in capsys.readouterr().out


def test_the_shipped_adapter_fits_the_default_recogniser():
    folder = fetch_checkpoints([DEFAULT_SOURCES["whisper"]])[0]
    plain, merged = Checkpoint(folder), Checkpoint(folder, TUNED_ADAPTER)
    changed_rows = np.flatnonzero((merged(export.EMBEDDINGS) != plain(export.EMBEDDINGS)).any(axis=1))
    assert (
        changed_rows.tolist() == [TUNED_PAUSE_TOKEN] == [Speller(plain.file("tokenizer.json").read_text("utf-8")).pause]
    )
    assert TUNED_ADAPTER.stat().st_size <= 5_000_000


def test_what_would_fail_late_is_refused_early(tmp_path):
    corpus = write_site(tmp_path / "site", [1])
    command = ["site", str(corpus), "--language", "en", "--out"]
    with pytest.raises(GaeulError, match="training_destination"):
        main([*command, str(corpus)])
    (corpus / "P-003" / "1.wav").unlink()
    with pytest.raises(GaeulError, match="file_missing"):
        main([*command, str(tmp_path / "out")])
