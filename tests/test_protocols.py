from collections import Counter

import pytest

from clinic.wording import explain
from inference.alignment import english
from inference.alignment.sounds import sounds_of
from inference.errors import GaeulError
from inference.protocol import Prompt, WordGroup, builtin_protocols, load_protocol, uaspeech_words
from inference.result import Language


def test_the_built_in_protocols():
    sizes = {name.removeprefix("uaspeech-"): len(load_protocol(name).prompts) for name in builtin_protocols()}
    assert sizes == {
        "autumn": 6, "sentences": 7, "uaspeech": 30, "all": 455, "block1": 255, "block2": 255, "block3": 255,
        "digits": 10, "letters": 26, "commands": 19, "common": 100, "uncommon": 300,
    }  # fmt: skip
    assert load_protocol("autumn").passage
    assert all(load_protocol(name).provisional == name.startswith("uaspeech") for name in builtin_protocols())


def test_uaspeech_words_keep_their_codes():
    words = {word.code: word for word in uaspeech_words()}
    assert (words["D7"].text, words["D7"].group, words["D7"].block) == ("Seven", WordGroup.DIGIT, None)
    assert (words["B2_UW10"].text, words["B2_UW10"].block) == ("sugar", 2)
    assert Counter(word.block for word in words.values()) == {None: 155, 1: 100, 2: 100, 3: 100}


def test_the_screening_list_is_half_uncommon():
    uncommon = {word.text for word in uaspeech_words() if word.group == WordGroup.UNCOMMON}
    assert [prompt.text in uncommon for prompt in load_protocol("uaspeech").prompts] == [False, True] * 15


def test_the_sentences_hold_every_phoneme():
    text = " ".join(prompt.text for prompt in load_protocol("sentences").prompts)
    assert set(sounds_of(text, Language.EN)) == set(english.respell(english.PHONEMES))


def test_a_file_saved_on_windows(tmp_path):
    path = tmp_path / "ward.toml"
    text = 'language = "en"\n[[prompts]]\ntext = " Good  day "\npauses_after = [0]\nvariants = [["day", "night"]]\n'
    path.write_text(text + '[uaspeech]\ngroup = "uncommon"\nblock = 3\n', encoding="utf-8-sig", newline="\r\n")
    protocol = load_protocol(str(path))
    assert (protocol.name, len(protocol.prompts), protocol.prompts[1].text) == ("ward", 101, "enthuse")
    assert protocol.prompts[0] == Prompt("Good day", Language.EN, (("day", "night"),), (0,))


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("", "protocol_no_prompts"),
        ('prompts = "hello"', "protocol_invalid"),
        ('[[prompts]]\ntext = "a b"\npause_after = [0]', "protocol_invalid"),
        ('[[prompts]]\ntext = " ... "', "prompt_empty"),
        ("[[prompts]]\ntext = “a b”", "protocol_invalid"),
        ("a = " + "[" * 5000, "protocol_invalid"),
        ('[[prompts]]\ntext = "가을"', "language_mismatch"),
        ('[[prompts]]\ntext = "a"\n' * 1001, "protocol_too_long"),
        ("passage = true\n" + f'[[prompts]]\ntext = "{"ab " * 99}"\n' * 200, "prompt_too_long"),
        ("#" * 1_000_001, "file_too_large"),
        ('[[prompts]]\ntext = "a b"\npauses_after = [2]', "protocol_pause"),
        ('[[prompts]]\ntext = "a b"\nvariants = [["c", "d"]]', "protocol_variant"),
        ('[uaspeech]\ncodes = ["D10"]', "protocol_word_code"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, body, code):
    path = tmp_path / "ward.toml"
    path.write_text(f'language = "en"\n{body}\n', encoding="utf-8")
    with pytest.raises(GaeulError) as raised:
        load_protocol(str(path))
    assert raised.value.code == code
    assert all("ward.toml" in explain(language, raised.value) for language in Language)
