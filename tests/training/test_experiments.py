from dataclasses import replace

import numpy as np
import pytest
import torch

from inference.bundles.bundle import open_bundle
from inference.bundles.library import ensure_bundle
from inference.errors import GaeulError
from tests.support.rated import row, site
from tests.support.sites import write_site
from training import selection, takes
from training.commands import main
from training.experiments import command, encodings
from training.experiments.heads import Head, ResNet, head_probabilities
from training.experiments.study import FeatureSet, fit_feature_sets, permutation_importance
from training.splits import grouped_folds, hold_out


@pytest.fixture(autouse=True)
def one_candidate(monkeypatch):
    monkeypatch.setattr(selection, "CANDIDATES", {"logistic": selection.CANDIDATES["logistic, C=1"]})


@pytest.mark.parametrize("head", Head)
def test_a_head_learns_a_level_from_states_of_any_length(head):
    rows = [row(f"P-{at}", at % 3, number) for at in range(9) for number in range(8)]
    random = np.random.default_rng(0)
    states = [
        (random.normal(size=(random.integers(1, 9), 48)) + 3 * (np.arange(48) % 3 == each.level)).astype(np.float16)
        for each in rows
    ]
    split = hold_out(rows, ["P-0", "P-1", "P-2"])
    said = head_probabilities(head, states, rows, split, 8, 0).argmax(axis=1)
    assert said.tolist() == [rows[place].level for place in split.test]


def test_the_resnet_does_not_hear_padding():
    network, states = ResNet(4, 3), torch.randn(1, 9, 4)
    inside = (torch.arange(9) < 5).float()[None, :, None]
    torch.testing.assert_close(network(states, inside), network(states[:, :5], inside[:, :5]))


def test_importance_finds_a_feature_that_is_constant_within_each_fold():
    rows, readings = site((0, 0, 0, 1, 1, 1))
    marked = [replace(readings[at % 6], features={"bert_score": each.level}) for at, each in enumerate(rows)]
    study = fit_feature_sets(rows, marked, grouped_folds(rows, 6), 0)
    assert study.confusion(study.probabilities(FeatureSet.PRONUNCIATION)).balanced_accuracy == 1
    assert study.confusion(study.probabilities(FeatureSet.PROSODY)).balanced_accuracy <= 0.5
    name, falls = next(iter(permutation_importance(study, 0).items()))
    assert (name, falls.mean()) == ("bert_score", pytest.approx(0.5, abs=0.1))


def test_one_command_writes_every_table_and_a_second_run_needs_no_network(tmp_path, monkeypatch):
    corpus = write_site(tmp_path / "site", [1, 2])
    arguments = ["experiments", str(corpus), "--language", "en", "--out", str(tmp_path), "--head-epochs", "2"]
    assert main([*arguments, "--folds", "2"]) == 0
    report = (tmp_path / "experiments.md").read_text(encoding="utf-8")
    assert all(f"## Table {number}:" in report for number in range(4, 9))
    models = [f"{encoder} + {head}" for encoder in ("Whisper", "wav2vec2") for head in Head]
    assert all(f"| {name} |" in report for name in (*models, *FeatureSet, "Silence only"))
    assert "| Integrated-without-FS | 74 (32 + 42) |" in report
    assert "| Only structural prosody | 100.00 | 100.00 |" in report
    assert (tmp_path / "figure-1.png").read_bytes().startswith(b"\x89PNG")

    for module, name in ((takes, "Assessor"), (encodings, "Whisper"), (encodings, "Wav2Vec2")):
        monkeypatch.delattr(module, name)
    assert main([*arguments, "--split", "paper"]) == 0
    assert "8:1:1 of the takes" in (tmp_path / "experiments.md").read_text(encoding="utf-8")


def test_a_tuned_recogniser_is_refused_since_it_may_have_heard_the_speakers(tmp_path, monkeypatch):
    stock = open_bundle(ensure_bundle())
    manifest = replace(stock.manifest, whisper=replace(stock.manifest.whisper, pause_token=1))
    monkeypatch.setattr(command, "open_bundle", lambda folder: replace(stock, manifest=manifest))
    (tmp_path / "manifest.csv").write_text("path,speaker,prompt,severity\na.wav,P-001,go home,0\n", encoding="utf-8")
    with pytest.raises(GaeulError, match="experiment_tuned_bundle"):
        main(["experiments", str(tmp_path), "--language", "en", "--out", str(tmp_path)])
