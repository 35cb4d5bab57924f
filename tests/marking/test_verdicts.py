from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.alignment.align import align
from inference.marking.echoes import Echo
from inference.marking.evidence import Evidence, Material
from inference.marking.gaps import Gap
from inference.marking.margins import Doubt, Suspicion
from inference.marking.rules import Rules, Scorer, Thresholds, default_rules
from inference.marking.verdicts import Verdicts, reach_verdicts
from inference.protocol import Prompt
from inference.result import Language, Mark, MarkKind, Unsure

PROMPT = Prompt("the big cat sat", Language.EN)
CAT = Unsure("cat", (8, 11))
SCORE = Scorer({"score": 1.0}, 0.0)
RULES = Rules({Material.SENTENCE: Thresholds(wrong_below=-4, clear_from=-1, gap_above=0, echo_above=0)}, SCORE, SCORE)


def judged(**found):
    return reach_verdicts(Evidence(Material.SENTENCE, **found), RULES)


def suspicion(transcript, margin):
    return Suspicion(align(PROMPT, transcript).marks, margin)


def echo(start, stop, score, alike=None, gain=-3.0):
    mark = Mark(MarkKind.INSERTED, "", PROMPT.text[start:stop], (stop, stop), (stop, stop))
    return Echo(mark, (start, stop), {"score": score, "alike_sound": alike or start / 20, "doubled_gain": gain})


def test_a_difference_is_wrong_untold_or_clear_by_its_margin():
    wrong = suspicion("the big hat sat", -5)
    assert judged(suspicions=(wrong,)) == Verdicts(wrong.marks)
    assert judged(suspicions=(replace(wrong, margin=-2),)) == Verdicts((), (CAT,))
    assert judged(suspicions=(replace(wrong, margin=-0.5),)) == Verdicts(())


def test_an_added_word_that_is_not_borne_out_leaves_nothing_unless_it_is_a_repetition():
    added = suspicion("the big cat cat sat", -2)
    assert judged(suspicions=(added,)) == Verdicts(())
    assert judged(suspicions=(replace(added, certain=True),)) == Verdicts(added.marks)
    assert judged(suspicions=(added,), echoes=(echo(8, 11, 1, gain=-18),)) == Verdicts(added.marks)


def test_a_doubt_or_a_gap_never_makes_a_word_wrong():
    both = judged(doubts=(Doubt((CAT,), -30),), gaps=(Gap(1.0, 1.2, CAT, {"score": 30}),))
    assert both == Verdicts((), (CAT,))
    assert judged(doubts=(Doubt((CAT,), 0),), gaps=(Gap(1.0, 1.2, CAT, {"score": -1}),)) == Verdicts(())


def test_a_wrong_word_is_not_also_untold():
    wrong = suspicion("the big hat sat", -5)
    assert judged(suspicions=(wrong,), gaps=(Gap(1.0, 1.2, CAT, {"score": 1}),)) == Verdicts(wrong.marks)


def test_one_repetition_gives_one_mark():
    word, phrase, faint = echo(8, 11, 3), echo(4, 11, 2), echo(0, 3, -1)
    assert judged(echoes=(faint, phrase, word)).marks == (word.mark,)
    written = suspicion("the big cat cat sat", -9)
    assert judged(suspicions=(written,), echoes=(word,)).marks == written.marks
    assert judged(echoes=(echo(0, 3, 3, alike=0.8), echo(12, 15, 2, alike=0.8))).marks == (echo(0, 3, 3).mark,)


def test_likeness_alone_does_not_make_a_repetition():
    assert judged(echoes=(echo(8, 11, 5, gain=-18),)) == Verdicts(())


@given(st.lists(st.sampled_from(["the", "big", "cat", "sat", "hat", "on"]), max_size=7), st.data())
def test_verdicts_are_in_order_and_each_word_has_one(words, data):
    differences = align(PROMPT, " ".join(words)).differences
    verdicts = judged(
        suspicions=tuple(Suspicion(each.marks, data.draw(st.floats(-8, 2))) for each in differences),
        doubts=(Doubt((CAT,), data.draw(st.floats(-3, 1))),),
        echoes=(echo(4, 7, data.draw(st.floats(-1, 1))),),
    )
    places = [mark.in_prompt for mark in verdicts.marks if mark.expected] + [unit.in_prompt for unit in verdicts.unsure]
    assert len(set(places)) == len(places)
    starts = [mark.in_prompt[0] for mark in verdicts.marks]
    assert starts == sorted(starts)


@pytest.mark.parametrize("material", Material)
def test_the_shipped_thresholds_never_call_wrong_what_fits_about_as_well(material):
    limits = default_rules().thresholds[material]
    assert limits.wrong_below <= min(limits.clear_from, -2)
