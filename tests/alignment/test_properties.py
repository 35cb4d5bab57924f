import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.alignment import english, korean, steps
from inference.alignment.align import align
from inference.protocol import Prompt, load_protocol
from inference.result import Language, MarkKind

PIECES = [
    "the ",
    "cat",
    "X-",
    "산",
    "에 ",
    "읽",
    "고",
    " ",
    ". ",
    ",",
    "1",
    "20",
    "%",
    "km",
    "'",
    "é",
    "ㅋ",
    "山",
    "$",
    ":",
]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
LANGUAGES = st.sampled_from(Language)


@given(TEXTS, LANGUAGES)
def test_a_text_matches_itself(text, language):
    prompt = Prompt(text, language)
    assert align(prompt, prompt.text).marks == ()


@given(TEXTS, TEXTS, LANGUAGES)
def test_every_unit_is_accounted_for_in_order(text, transcript, language):
    alignment = align(Prompt(text, language), transcript)
    missed = alignment.count(MarkKind.SUBSTITUTED) + alignment.count(MarkKind.DELETED)
    assert alignment.hits + missed == alignment.unit_count
    assert tuple(mark for each in alignment.differences for mark in each.marks) == alignment.marks
    assert all(isinstance(each.mended, str) for each in alignment.differences)
    ends = [mark.in_prompt[1] for mark in alignment.marks]
    assert ends == sorted(ends)
    assert all(0 <= mark.in_transcript[0] <= mark.in_transcript[1] <= len(transcript) for mark in alignment.marks)
    assert len(alignment.word_places) == len(transcript.split())


@given(st.sampled_from(load_protocol("autumn").prompts + load_protocol("sentences").prompts), st.data())
def test_a_word_left_out_is_marked_and_mended(prompt, data):
    words = prompt.text.split()
    del words[data.draw(st.integers(0, len(words) - 1))]
    alignment = align(prompt, " ".join(words))
    assert {mark.kind for mark in alignment.marks} == {MarkKind.DELETED}
    while alignment.differences:
        mended = align(prompt, alignment.differences[0].mended)
        assert len(mended.marks) < len(alignment.marks)
        alignment = mended


@pytest.mark.parametrize(
    ("module", "language", "asked", "said"), [(english, "en", "cat ", "dog "), (korean, "ko", "가", "누")]
)
def test_comparisons_grow_no_faster_than_an_unrelated_text(monkeypatch, module, language, asked, said):
    calls = []
    monkeypatch.setattr(module.Comparison, "pairings", lambda *_: calls.append(1) or [(1, 1, 1.0)])
    assert len(align(Prompt(asked * 1000, Language(language)), said * 1000).marks) == 1000
    assert len(calls) <= 1000 * steps.WIDEST_GAP
