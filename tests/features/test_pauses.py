import pytest

from inference.features.phrases import expected_pauses
from inference.protocol import Prompt, load_protocol
from inference.result import Language, Span, Word
from tests.support.readings import take_of, timed

ENGLISH = Prompt("When it rains, the children press backspace.", Language.EN)
AUTUMN = load_protocol("autumn").prompts


def placed(prompt, words, silences):
    (pause,) = take_of(prompt, words, silences).pauses
    return pause.place, prompt.text[pause.prompt_offset :].partition(" ")[0]


@pytest.mark.parametrize(
    ("prompt", "heard", "place", "before"),
    [
        (ENGLISH, "When it rains | the children press backspace", "expected", "the"),
        (ENGLISH, "When it | children press backspace", "expected", "the"),
        (ENGLISH, "When it rains the | children press backspace", "inside_phrase", "children"),
        (ENGLISH, "When it rains the children | press backspace", "between_phrases", "press"),
        (ENGLISH, "When it rains the children press back | space", "inside_word", "space."),
        (ENGLISH, "Um | when it rains the children press backspace", "between_phrases", "When"),
        (ENGLISH, "When it rains the children press backspace | okay", "between_phrases", ""),
        (AUTUMN[0], "우리나라의 가을은 | 참 아름답다", "expected", "참으로"),
        (AUTUMN[0], "우리나라의 | 가을은 참으로 아름답다", "inside_phrase", "가을은"),
        (AUTUMN[0], "우리나라의 가을은 참 | 아름답다", "between_phrases", "아름답다."),
        (AUTUMN[0], "우리나라의 가을은 참으로 아름 | 답다", "inside_word", "답다."),
        (AUTUMN[4], "숲속에 누워 | 하늘을 바라보라", "expected", "하늘을"),
        (Prompt("금할 수가 없다", Language.KO), "금할 | 수가 없다", "inside_phrase", "수가"),
    ],
)
def test_a_silence_between_words(prompt, heard, place, before):
    reading = timed(*(0.5 if word == "|" else (word, 0.3) for word in heard.split()))
    assert placed(prompt, *reading) == (place, before)


@pytest.mark.parametrize(
    ("prompt", "written", "start_s", "place", "before"),
    [
        (Prompt("battleship", Language.EN), "Battleship.", 0.9, "inside_word", "ship"),
        (Prompt("ninety three", Language.EN), "93", 0.9, "between_phrases", "three"),
        (Prompt("바라보라", Language.KO), "바라보라", 0.75, "inside_word", "보라"),
        (Prompt("하늘을 바라보라", Language.KO), "하늘을바라보라", 0.8, "between_phrases", "바라보라"),
    ],
)
def test_a_silence_within_a_written_word(prompt, written, start_s, place, before):
    assert placed(prompt, [Word(0, 2, written)], [Span(start_s, start_s + 0.5)]) == (place, before)


@pytest.mark.parametrize(
    ("text", "language", "after"),
    [
        ('Mr. Kim said "no," and left. Why?', "en", {3, 5}),
        ("Wait - not yet", "en", {1}),
        ("비가 오면 집에서 쉬고 책을 읽고 있다.", "ko", {1, 3}),
    ],
)
def test_pauses_are_expected_at_the_ends_of_clauses(text, language, after):
    assert expected_pauses(Prompt(text, Language(language))) == after
