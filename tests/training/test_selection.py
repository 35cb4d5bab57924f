"""On made-up takes, in which patients are slow."""

from dataclasses import replace

import numpy as np
import pytest

from inference.errors import GaeulError
from inference.features.norms import default_norms
from inference.grading.grade import Scored, grade, load_scorer
from inference.grading.grader import read_grader
from inference.protocol import load_protocol
from inference.result import PausePlace, Status
from inference.runtime import Network
from tests.support.rated import PROMPTS, reading, row, site
from tests.support.readings import take_of, timed
from training import selection
from training.classifier_graph import classifier_graph
from training.corpora.scales import TORGO
from training.experiments.feature_selection import select_features
from training.folds import fold_features
from training.grading.checks import fold_suspicions
from training.selection import CANDIDATES, Classifier, select_classifier
from training.site_grader import fit_site_grader
from training.splits import grouped_folds, hold_out
from training.takes import with_norms


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    monkeypatch.setattr(selection, "TREES", 10)


@pytest.mark.parametrize("name", CANDIDATES)
@pytest.mark.parametrize("levels", [(0, 2), (0, 1, 3)])
def test_every_candidate_exports_with_parity_even_if_levels_are_absent(name, levels, tmp_path):
    random = np.random.default_rng(0)
    true = random.choice(levels, 80)
    matrix = random.normal(size=(80, 5)) + true[:, None]
    classifier = Classifier(name, CANDIDATES[name](0).fit(matrix, true), 1.7, len(TORGO.labels))
    (path := tmp_path / "grader.onnx").write_bytes(classifier_graph(classifier, matrix))
    new = random.normal(1, 2, (50, 5)).astype(np.float32)
    found = Network(path)({"features": new})["probabilities"]
    np.testing.assert_allclose(found, classifier.probabilities(new), atol=1e-5)
    assert set(found.argmax(axis=1)) == set(levels)


def test_features_that_only_name_the_speaker_earn_no_confidence():
    rows = [row(f"P-{at}", at % 2, number) for at in range(40) for number in range(5)]
    random = np.random.default_rng(0)
    matrix = np.repeat(random.normal(size=(40, 20)), 5, axis=0) + random.normal(0, 0.01, (200, 20))
    classifier = select_classifier(matrix, rows, hold_out(rows, []))
    said = classifier.probabilities(random.normal(size=(200, 20)))
    assert np.median(said.max(axis=1)) < 0.65


def test_a_rare_level_is_found_and_probabilities_are_calibrated():
    rows = [row(f"P-{at}", int(at < 8), number) for at in range(64) for number in range(8)]
    random = np.random.default_rng(0)
    matrix = random.normal(size=(len(rows), 1)) + [[2 * each.level] for each in rows]
    classifier = select_classifier(matrix, rows, hold_out(rows, []))
    # Between unit normals at 0 and 2, equally common, the log odds are 2x - 2.
    expected = 1 / (1 + np.exp(2 - 2 * np.array([0.0, 1.0, 2.0])))
    assert classifier.probabilities(np.array([[0.0], [1.0], [2.0]]))[:, 1] == pytest.approx(expected, abs=0.12)


def test_held_out_takes_change_neither_norms_nor_classifier():
    rows, takes = site()
    split = hold_out(rows, ["P-0", "P-3"])
    random = np.random.default_rng(1)
    altered = [reading(each.prompt, 5, random) if at in split.test else takes[at] for at, each in enumerate(rows)]
    first, second = (fold_features(rows, each, split.train, ["word_dtw_s", "wer"]) for each in (takes, altered))
    assert (first.norms, first.inputs) == (second.norms, second.inputs)
    assert first.norms.speakers == 2
    said = [select_classifier(fold.matrix, rows, split).probabilities(first.matrix) for fold in (first, second)]
    np.testing.assert_array_equal(*said)


def test_another_microphone_is_judged_only_by_folds_that_never_met_the_speaker():
    rows = [row(f"P-{at}", at % 2) for at in range(4)]
    splits = grouped_folds(rows, 2)
    far, stranger = row(rows[splits[1].test[0]].speaker, 0, 1), row("P-9", 0)
    own, other = fold_suspicions(rows, splits, [[far, stranger]], lambda fold, judged: np.full(len(judged), fold))
    assert sorted(own.probabilities) == [0, 0, 1, 1]
    assert dict(zip(other.rows, other.probabilities, strict=True)) == {far: 1, stranger: 0.5}


def test_selection_drops_twins_constants_and_noise():
    random = np.random.default_rng(0)
    levels = np.arange(300) % 3
    signal = levels + random.normal(0, 0.1, 300)
    matrix = np.column_stack([np.ones(300), signal, 2 * signal + 1, random.normal(size=300)])
    assert select_features(matrix, levels, 0) in ([1], [2])


def test_a_sites_grader_grades_and_explains_new_speakers(tmp_path):
    rows, takes = site()
    takes[0] = replace(takes[0], status=Status.NOISY)
    fitted = fit_site_grader(rows, takes, "digest", features=["word_sum_s", "wer"], folds=3)
    for name, content in fitted.files.items():
        (tmp_path / name).write_bytes(content)
    grader = read_grader(tmp_path / "grader-en.json")
    assert (grader.card["evaluation"]["takes given"], grader.card["evaluation"]["takes tested"]) == (54, 53)
    assert "Silence only" in fitted.report
    random = np.random.default_rng(2)
    for level in range(3):
        new = [reading(prompt.text, 1 + level, random) for prompt in PROMPTS * 2]
        found = grade([Scored(grader, load_scorer(grader, tmp_path), new)])
        assert found.level == level
    assert found.reasons[0].feature == "word_sum_s"
    assert found.reasons[0].value > found.reasons[0].healthy_high


def test_no_grader_comes_of_too_few_speakers_or_of_features_that_tell_nothing():
    with pytest.raises(GaeulError, match="experiment_too_few_speakers"):
        fit_site_grader(*site((0, 1, 1)), "digest")
    with pytest.raises(GaeulError, match="grader_no_signal"):
        fit_site_grader(*site((0, 0, 1, 1)), "digest", features=["wer"], folds=2)


def test_a_fold_measures_a_built_in_sentence_as_the_application_does():
    prompt = load_protocol("autumn").prompts[0]
    take = take_of(prompt, *timed(("우리나라의", 0.6), ("가을은", 0.4), 0.5, ("참", 0.2), ("아름답다", 0.6)))
    assert not take.marks
    assert take.pauses[0].place is PausePlace.EXPECTED
    assert with_norms(take, default_norms(prompt.language)) == take
