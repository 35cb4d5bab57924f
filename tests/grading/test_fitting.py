import numpy as np
import pytest

from inference.grading.grader import Material
from inference.result import Status, Take
from training.corpora.scales import TORGO
from training.grading.checks import Share
from training.grading.folds import deal
from training.grading.ordinal import Measure, Recipe, fit, scores
from training.grading.speakers import Speaker

SIGNAL, NOISE, BACKWARDS = (Recipe(name, (Measure(name),)) for name in ("signal", "noise", "backwards"))


def speaker(number, level, outside=False):
    random = np.random.default_rng(number)
    features = (
        {"signal": level + random.normal(0, 0.5), "noise": random.normal(), "backwards": -level} for _ in range(60)
    )
    takes = tuple(Take("", "word", Status.SCORED, features=each) for each in features)
    return Speaker(f"S{number}", level, Material.WORDS, takes, outside)


RATED = [speaker(number, level) for number, level in enumerate([0, 0, 0, 2, 2, 3, 3])]
OUTSIDE = [speaker(number, 0, outside=True) for number in range(10, 30)]


@pytest.mark.parametrize("speakers", [RATED, RATED + OUTSIDE])
def test_the_scale_places_a_level_that_it_never_met(speakers):
    grader = fit([SIGNAL], speakers, TORGO)
    placed = [int(grader.level_of(scores(grader, speaker(40 + level, level)).mean())) for level in range(4)]
    assert placed == [0, 1, 2, 3]


def test_a_feature_that_points_the_wrong_way_gets_no_weight():
    grader = fit([Recipe("both", SIGNAL.measures + BACKWARDS.measures)], RATED, TORGO)
    assert [each.weight > 0 for each in grader.inputs] == [True, False]


def test_recipes_are_averaged_and_one_with_nothing_to_tell_does_no_harm():
    grader = fit([NOISE, SIGNAL], RATED + OUTSIDE, TORGO)
    (alone,) = fit([SIGNAL], RATED + OUTSIDE, TORGO).inputs
    assert grader.inputs[1].weight == pytest.approx(alone.weight / 2)
    assert [int(grader.level_of(scores(grader, speaker(40 + level, level)).mean())) for level in (0, 3)] == [0, 3]


def test_every_speaker_is_left_out_once():
    folds = deal(RATED + OUTSIDE)
    assert len(folds) == len(RATED)
    assert sorted(name for fold in folds for name in fold) == sorted(each.name for each in RATED + OUTSIDE)


def test_intervals_are_exact():
    assert str(Share(0, 10)) == "0 of 10 (0% to 31%)"
