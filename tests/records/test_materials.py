import unicodedata

import pytest

from clinic.visits.materials import material_from_text, read_material
from clinic.visits.plan import available_tasks
from inference.result import Language
from tests.support.records import refused

WORDS = ["ship", "word", "yes, please"]


def texts(protocol):
    return [prompt.text for prompt in protocol.prompts]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "ship\nword\nyes, please"),
        ("a.TXT", "\ufeffship \r\n\r\nword\r\nyes,\xa0please\r\n"),
        ("a.txt", "1. ship\r2. word\r3. yes, please\r"),
        ("a.txt", "No\tWord\n1\tship\n2\tword\n3\tyes, please\n"),
        ("a.txt", "sh\u200bip\t\nword\t\nyes, please\t\n"),
        ("a.csv", 'ship\nword\n"yes, please"\n'),
        ("a.csv", '\ufeffWord\r\nship\r\nword\r\n"yes, please"\r\n'),
        ("a.csv", '1,ship\n2,word\n3,"yes, please"\n,\n'),
        ("a.csv", 'sep=,\nWard list\n\nWord\nship\nword\n"yes, please"\n'),
        ("a.csv", "Ward list;;\n;;\nno;Prompt;note\n1;ship;easy\n2;word;\n3;yes, please;hard\n"),
    ],
)
def test_a_word_list_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    protocol = read_material(tmp_path / name, Language.EN, passage=False)
    assert (protocol.name, texts(protocol), protocol.provisional) == ("a", WORDS, True)


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.txt", "사과".encode("cp949"), "text_encoding"),
        ("a.txt", "사과".encode("utf-16"), "text_encoding"),
        ("a.txt", b"ship", "material_language"),
        ("a.txt", b" \n...\n", "material_empty"),
        ("a.txt", "가\n".encode() * 501, "material_too_long"),
        ("a.csv", "사과,배\n감,귤\n".encode(), "material_columns"),
        ("a.csv", "문장\n네, 좋아요\n물 주세요\n".encode(), "table_extra_cells"),
        ("a.csv", '사과\n"배\n감\n'.encode(), "table_quotes"),
        ("a.txt", "책".encode("cp949"), "material_language"),  # these bytes happen to be UTF-8 too
        ("a.xlsx", b"PK", "material_format"),
        ("Autumn.txt", "사과".encode(), "material_exists"),
    ],
)
def test_what_cannot_be_read_surely_is_refused_with_its_cause(tmp_path, name, content, code):
    (tmp_path / name).write_bytes(content)
    with refused(code):
        read_material(tmp_path / name, Language.KO, passage=False)


@pytest.mark.parametrize(
    ("name", "content", "passage"),
    [
        ("a.txt", "5병동 단어 목록\n사과\n배", False),
        ("a.txt", "단어\n사과\n배", False),
        ("a.csv", "사과\n\n단어\n배", False),
        ("a.csv", "단어목록,,\n,,\n사과,,\n배,,", False),
        ("a.txt", "비 오는 날\n\n비가 와요.", True),
        ("a.txt", "가을\r\n우리나라의 가을은 참으로 아름답다.\r\n", True),
    ],
)
def test_a_title_is_never_taken_for_a_prompt(tmp_path, name, content, passage):
    (tmp_path / name).write_bytes(content.encode())
    with refused("material_title"):
        read_material(tmp_path / name, Language.KO, passage=passage)


def test_a_wrapped_first_line_is_no_title(tmp_path):
    (tmp_path / "a.txt").write_bytes("우리나라의 가을은\r\n참으로 아름답다.\r\n".encode())
    assert texts(read_material(tmp_path / "a.txt", Language.KO, passage=True)) == ["우리나라의 가을은 참으로 아름답다."]


def test_a_passage_is_divided_into_sentences_however_it_wraps():
    text = 'Dr. Park gave 2.5 ml\nto me. "Is it hot?" she asked. He said "No." We left.'
    assert texts(material_from_text("a", text, Language.EN, passage=True)) == [
        "Dr. Park gave 2.5 ml to me.",
        '"Is it hot?" she asked.',
        'He said "No."',
        "We left.",
    ]
    korean = unicodedata.normalize("NFD", "비가 와요. 우산을\r\n써요.")
    assert texts(material_from_text("a", korean, Language.KO, passage=True)) == ["비가 와요.", "우산을 써요."]


def test_a_clinics_text_is_offered_in_its_language_alone(store):
    protocol = material_from_text("<b>=1+1", "사과\n배", Language.KO, passage=False)
    store.add_protocol(protocol)
    with refused("material_exists"):
        store.add_protocol(protocol)
    assert protocol in [task.protocol for task in available_tasks(store, Language.KO)]
    assert protocol not in [task.protocol for task in available_tasks(store, Language.EN)]
