from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.grading.grade import load_scorer
from inference.grading.grader import Grader, Input, Material
from inference.grading.panel import decide
from inference.protocol import Protocol
from inference.result import Evidence, Language, Quality, Status, Take, Withheld, Word

GRADER = Grader(
    language=Language.EN,
    materials=tuple(Material),
    recogniser="",
    scale="nihss",
    labels=("none", "mild_to_moderate", "severe"),
    evidence=Evidence.CROSS_VALIDATED,
    inputs=(Input("slow", 0.8, 1.0, 1.2, weight=2.0), Input("wrong", 0.0, 0.0, 0.1, weight=1.0)),
    cuts=(1.0, 3.0),
    level_width=2.0,
    speaker_spread=0.5,
    take_spread=1.0,
    lowest_snr_db=15,
)
PROTOCOL = Protocol("custom", Language.EN, ())


def take(slow=1.0, wrong=0.0, prompt="word", syllables=1, snr_db=30.0):
    features = {"slow": slow, "wrong": wrong, "syllable_count": syllables}
    return Take("", prompt, Status.SCORED, Quality(1, -20, snr_db, 0), words=(Word(0, 1, "word"),), features=features)


def graded(takes, protocol=PROTOCOL):
    return decide([(GRADER, load_scorer(GRADER, None))], takes, protocol)


def test_a_grade_explains_itself():
    grade = graded([take(slow=2.0, wrong=0.5)] * 10)  # raw 2.5, three quarters of the way between the cuts
    assert (grade.level, grade.label, grade.score) == (1, "mild_to_moderate", 1.25)
    assert [(each.feature, each.value, each.contribution) for each in grade.reasons] == [
        ("slow", 2.0, 1.0),
        ("wrong", 0.5, 0.25),
    ]
    assert max(grade.probabilities, key=grade.probabilities.get) == grade.label


def test_none_detected_always_carries_its_limit():
    assert graded([take()] * 10).caveats == ("mild_not_ruled_out",)


def test_material_unlike_the_graders_own_is_provisional():
    grade = graded([take()] * 10, replace(PROTOCOL, provisional=True))
    assert grade.evidence is Evidence.PROVISIONAL
    assert "untested_material" in grade.caveats


@pytest.mark.parametrize(
    ("takes", "reason"),
    [
        ([take()] * 9, Withheld.TOO_LITTLE_SPEECH),
        ([take()] * 10, None),
        ([take(prompt="a b", syllables=8)] * 4, Withheld.TOO_LITTLE_SPEECH),
        ([take(prompt="a b", syllables=8)] * 5, None),
        ([take(prompt="a b", syllables=70)], None),
        ([take()] * 9 + [Take("", "word", Status.CLIPPED)], Withheld.POOR_RECORDING),
        ([take(snr_db=12)] * 10, Withheld.POOR_RECORDING),
        ([], Withheld.TOO_LITTLE_SPEECH),
    ],
)
def test_what_is_enough(takes, reason):
    outcome = graded(takes)
    assert (outcome if isinstance(outcome, Withheld) else None) is reason


def test_a_language_with_no_grader():
    assert graded([take()] * 10, replace(PROTOCOL, language=Language.KO)) is Withheld.NO_GRADER


def test_a_grader_of_sentence_totals_leaves_a_whole_passage_alone():
    panel = [(replace(GRADER, prompt_lengths=(20, 60)), load_scorer(GRADER, None))]
    assert decide(panel, [take(prompt="word " * 8, syllables=8)] * 5, PROTOCOL).level == 0
    assert decide(panel, [take(prompt="word " * 70, syllables=70)], PROTOCOL) is Withheld.NO_GRADER


def test_the_interval_narrows_as_words_are_added():
    takes = [take(slow=value) for value in np.random.default_rng(0).normal(2, 0.5, 160).tolist()]
    widths = [np.ptp(graded(takes[:count]).interval) for count in (10, 40, 160)]
    assert widths[0] > 1.5 * widths[1] > 2.25 * widths[2]


@given(st.lists(st.floats(0.3, 5), min_size=10, max_size=20), st.floats(0.01, 2))
def test_worse_speech_never_grades_better(values, worse):
    before, after = (graded([take(slow=value + added) for value in values]) for added in (0, worse))
    assert after.score > before.score
    assert after.level >= before.level
    assert before.interval[0] < before.score < before.interval[1]
    assert sum(before.probabilities.values()) == pytest.approx(1)
