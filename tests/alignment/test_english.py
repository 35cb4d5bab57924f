import pytest

from inference.alignment.align import align
from inference.alignment.similar import neighbours, spellings
from inference.alignment.sounds import sounds_of, syllable_count
from inference.protocol import Prompt
from inference.result import Language, MarkKind, SoundChange


def aligned(prompt, transcript, **more):
    return align(Prompt(prompt, Language.EN, **more), transcript)


@pytest.mark.parametrize(
    ("prompt", "transcript"),
    [
        ("Hello, world!", "hello WORLD"),
        ("Backspace", "Back space."),
        ("press the back space key", "Press the backspace key."),
        ("X-ray", "xray"),
        ("X-ray", "ex ray"),
        ("roly-poly", "Roly poly"),
        ("I scream", "ice cream"),
        ("all right", "alright"),
        ("don’t", "Don't"),
        ("protege", "prote\u0301ge\u0301"),
        ("nine", "９"),
        ("sea", "C."),
        ("to", "2"),
        ("ate", "8."),
        ("write", "Right."),
        ("read", "red"),
        ("read", "reed"),
        ("which", "witch"),
        ("caught", "cot"),
        ("oh", "0"),
        ("thirty-five", "35"),
        ("he is ninety three years old", "He is 93 years old."),
        ("in nineteen oh five", "In 1905."),
        ("in 2016", "in two thousand and sixteen"),
        ("in 2016", "in twenty sixteen"),
        ("a hundred and one", "101"),
        ("one million two hundred thousand", "1,200,000"),
        ("the twenty-first of May", "the 21st of May"),
        ("the nineteen sixties", "the 1960s"),
        ("three point one four percent", "3.14%"),
        ("five dollars and twenty cents", "$5.20"),
        ("at seven o'clock", "at 7:00"),
        ("nine one one", "911"),
        ("ten kilometres", "10 km"),
        ("Mister Smith and son", "Mr. Smith & son"),
        ("they apologised for the colourless metres", "They apologized for the colorless meters."),
        ("ploughshare", "plowshare"),
        ("boquets", "Bouquets."),
        ("moustache", "mustache"),
        ("re-united", "reunited"),
    ],
)
def test_another_way_of_writing_is_no_error(prompt, transcript):
    alignment = aligned(prompt, transcript)
    assert alignment.marks == ()
    assert alignment.hits == alignment.unit_count > 0


@pytest.mark.parametrize(
    ("prompt", "transcript", "expected", "heard"),
    [
        ("ship", "Sheep.", "i", "ee"),
        ("three", "tree", "th", "t"),
        ("they", "day", "dh", "d"),
        ("stop", "top", "s", ""),
        ("see", "seat", "", "t"),
        ("in", "an", "i", "a"),
        ("far", "for", "ah", "aw"),
        ("fine", "9", "f", "n"),
        ("backspace", "Back spice", "ay", "eye"),
        ("zipper", "zibber", "p", "b"),
    ],
)
def test_one_changed_sound_shows(prompt, transcript, expected, heard):
    alignment = aligned(prompt, transcript)
    (mark,) = alignment.marks
    assert (mark.kind, mark.expected, mark.heard) == (MarkKind.SUBSTITUTED, prompt, transcript.rstrip("."))
    assert mark.sounds == (SoundChange(expected, heard),)
    assert alignment.sound_error_rate == 1 / len(sounds_of(prompt, Language.EN))


@pytest.mark.parametrize(
    ("prompt", "transcript"), [("for", "fur"), ("fifteen", "50"), ("in nineteen ninety", "in 1919"), ("yes", "네")]
)
def test_another_word_is_marked(prompt, transcript):
    assert [mark.kind for mark in aligned(prompt, transcript).marks] == [MarkKind.SUBSTITUTED]


def test_marks_slice_both_texts():
    alignment = aligned("The big dog ran home now.", "The dog ran ran comb now")
    assert [(mark.kind, mark.in_prompt, mark.in_transcript) for mark in alignment.marks] == [
        (MarkKind.DELETED, (4, 7), (3, 3)),
        (MarkKind.INSERTED, (15, 15), (12, 15)),
        (MarkKind.SUBSTITUTED, (16, 20), (16, 20)),
    ]
    assert alignment.word_places == ((0, 3), (8, 11), (12, 15), (15, 15), (16, 20), (21, 24))
    assert (alignment.hits, alignment.unit_count, alignment.count(MarkKind.DELETED)) == (4, 6, 1)
    assert [len(each.marks) for each in alignment.differences] == [1, 2]


@pytest.mark.parametrize(
    ("prompt", "transcript", "mended"),
    [
        ("shovel", "Shuffle.", ["Shovel."]),
        ("Delete", "the leaf", ["delete"]),
        ("shovel", "SHUFFLE!", ["SHOVEL!"]),
        ("The cat sat", "Cat sat.", ["The cat sat."]),
        ("the cat sat", "Um, the cat sat.", ["The cat sat."]),
        ("the cat sat", "The cat.", ["The cat sat."]),
        ("the cat sat", "The cat sat down.", ["The cat sat."]),
        ("He came, then he left", "He came, he left.", ["He came, then he left."]),
        ("He came home, then left", "He came, then left.", ["He came home, then left."]),
        ("He came, then left", "He came came, then left.", ["He came, then left."]),
        ("ask Stella to bring six", "Ask cellar to ring 6.", ["Ask Stella to ring 6.", "Ask cellar to bring 6."]),
        ("he is ninety three", "He is 94.", ["He is ninety three."]),
        ("go on", "", ["go on"]),
    ],
)
def test_each_difference_is_mended_alone_in_the_transcripts_style(prompt, transcript, mended):
    assert [each.mended for each in aligned(prompt, transcript).differences] == mended


def test_a_variant_replaces_whole_words_only():
    variants = (("a", "one"),)
    assert aligned("take a cat", "take one cat", variants=variants).marks == ()
    assert len(aligned("take a cat", "take a conet", variants=variants).marks) == 1


def test_sounds_and_syllables():
    assert sounds_of("This thing", Language.EN) == ("dh", "i", "s", "th", "i", "ng")
    assert sounds_of("toothaches", Language.EN) == ("t", "oo", "th", "ay", "k", "s")
    assert syllable_count("Seventy 70 naturalization", Language.EN) == 3 + 3 + 6


def test_spellings_and_neighbours():
    assert spellings("Two")[:2] == ("two", "2")
    assert {"to", "too"} <= set(spellings("two"))
    assert {"c", "see"} <= set(spellings("sea"))
    assert "fur" not in spellings("for")
    near = neighbours("cat")
    assert {"bat", "cut", "cap", "at", "cats"} <= set(near)
    assert not {"cat", "kat", "dog"} & set(near)
    assert all(len(aligned("cat", word).marks) == 1 for word in near)


def test_each_place_of_a_variant_in_a_long_text_is_judged_on_its_own():
    sentences = [f"We walked towards the {place} today." for place in ("river", "bridge", "station", "hill") * 15]
    said = [each.replace("towards", "to") if at % 3 else each for at, each in enumerate(sentences)]
    said[31] = said[31].replace("walked", "talked")
    alignment = align(Prompt(" ".join(sentences), Language.EN, (("towards", "to"),)), " ".join(said))
    assert [(mark.expected, mark.heard) for mark in alignment.marks] == [("walked", "talked")]
