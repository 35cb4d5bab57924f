"""The graders that ship. They were fitted on these speakers: the model card has the figures for new ones."""

import pytest

from inference.audio.files import read_recording
from inference.protocol import Prompt, Protocol
from inference.result import Evidence, Language, Withheld
from training.grading import spoiling
from training.takes import AS_RECORDED


def grade(assessor, rows, language, condition=AS_RECORDED):
    prompts = tuple(Prompt(row["prompt"], language) for row in rows)
    recordings = (condition.apply(read_recording(row["path"])) for row in rows)
    takes = [assessor.assess_take(*pair) for pair in zip(recordings, prompts, strict=True)]
    return assessor.conclude(takes, Protocol("custom", language, prompts)).grade


@pytest.mark.parametrize(("kind", "count"), [("word", 12), ("sentence", 5)])
def test_a_severe_speaker_grades_above_a_control(assessor, corpus, kind, count):
    control, patient = (
        grade(assessor, corpus("torgo", speaker=name, kind=kind)[:count], Language.EN) for name in ("MC04", "F01")
    )
    assert (control.level, control.evidence) == (0, Evidence.CROSS_VALIDATED)
    assert patient.level >= 2
    first = patient.reasons[0]
    assert first.contribution > 0
    assert not first.healthy_low <= first.value <= first.healthy_high


def test_slow_halting_korean_is_graded_provisionally(assessor, corpus):
    rows = corpus("korean-rooms", speaker="sub1001a")[:5]
    halting = spoiling.both(spoiling.slowed(0.5), spoiling.paused(1.5))
    as_read, spoilt = grade(assessor, rows, Language.KO), grade(assessor, rows, Language.KO, halting)
    assert as_read.level == 0
    assert spoilt.level >= 1
    assert spoilt.evidence is Evidence.PROVISIONAL
    assert "untested_on_korean_patients" in spoilt.caveats


def test_clear_readings_of_other_prompts_are_no_sign_of_dysarthria(assessor, corpus):
    rows = corpus("torgo", speaker="MC04", kind="sentence")[:6]
    prompts = tuple(Prompt(row["prompt"], Language.EN) for row in rows)
    right = [assessor.assess_take(read_recording(row["path"]), each) for row, each in zip(rows, prompts, strict=True)]
    wrong = [assessor.assess_take(read_recording(rows[at]["path"]), prompts[at - 1]) for at in range(3)]
    one, three = (
        assessor.conclude([*wrong[:count], *right[count:]], Protocol("custom", Language.EN, prompts))
        for count in (1, 3)
    )
    assert (one.grade.level, one.grade.caveats[0]) == (0, "other_text_left_out")
    assert (three.grade, three.grade_withheld) == (None, Withheld.OTHER_TEXT)
