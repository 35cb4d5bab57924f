import unicodedata

import pytest

from inference.alignment import hangul
from inference.alignment.align import align
from inference.alignment.sounds import sounds_of, syllable_count
from inference.protocol import Prompt, load_protocol
from inference.result import Language, MarkKind, SoundChange

AUTUMN = load_protocol("autumn").prompts
FIGURE_2 = "느담아 이 완만함과 깎아 놓은 듯한 모옥함이 어우러 진 안다영이 따라 오르다 보며 널로 안마 으아 수가 없게"
# Spelling, then the standard pronunciation.
PRONOUNCED = [
    ("산에", "사네"), ("깎아", "까까"), ("놓은", "노은"), ("듯한", "드탄"), ("뾰족함", "뾰조캄"), ("높고", "놉꼬"),
    ("있는", "인는"), ("없게", "업께"), ("붉은", "불근"), ("같이", "가치"), ("닫히다", "다치다"), ("신라", "실라"),
    ("국물", "궁물"), ("독립", "동닙"), ("종로", "종노"), ("좋다", "조타"), ("많아", "마나"), ("싫어", "시러"),
    ("값이", "갑씨"), ("읽고", "일꼬"), ("앉다", "안따"), ("닭", "닥"), ("부엌", "부억"), ("뚫는", "뚤른"),
    ("앉히다", "안치다"), ("옷 안", "오단"), ("가져", "가저"), ("희망", "히망"), ("놓는", "논는"), ("좋소", "조쏘"),
]  # fmt: skip


def aligned(prompt, transcript):
    return align(Prompt(prompt, Language.KO), transcript)


@pytest.mark.parametrize(("spelled", "said"), PRONOUNCED)
def test_sound_changes(spelled, said):
    assert aligned(spelled, said).marks == ()
    assert sounds_of(spelled, Language.KO) == tuple(jamo for each in said for jamo in hangul.split(each) if jamo)


@pytest.mark.parametrize(
    ("prompt", "transcript"),
    [
        ("신청해 주세요.", "신청 해주세요"),
        ("가을은 아름답다", unicodedata.normalize("NFD", "가을은 아름답다")),
        ("산등성이", "산뜽성이"),
        ("금할 수가", "그말 쑤가"),
        ("솜이불", "솜니불"),
        ("서울역", "서울력"),
        ("맛없다", "마덥따"),
        ("밟다", "밥따"),
        ("학교", "하꾜"),
        ("신문을 엿보다", "심문을 엽뽀다"),
        ("가훈", "가운"),
        ("오닉스 스톤", "Onyx stone"),
        ("우리나라의 계절", "우리나라에 게절"),
        ("왠지 됐대", "웬지 됬데"),
        ("육십사쩜오퍼센트에,", "64.5%에"),
        ("육십사 점 오 프로", "64.5%"),
        ("천구백칠십이년 유월 십칠일", "1972년 6월 17일"),
        ("십이만 삼천 원", "123,000원"),
        ("십이만 원", "12만 원"),
        ("만 원", "1만원"),
        ("두 대의 차와 이십대", "2대의 차와 20대"),
        ("스무 살, 열한 시 삼십 분", "20살 11시 30분"),
        ("세 시 십오 분", "3:15"),
        ("첫 번째", "1번째"),
        ("공일공", "010"),
        ("백육십오쎈티미터입니다", "165cm입니다"),
        ("삼십 도", "30℃"),
        ("케이티엑스와 티비", "KTX와 TV"),
        ("유네스코 호텔", "UNESCO hotel"),
        ("사과 3개", "사과 세 개"),
    ],
)
def test_another_way_of_writing_is_no_error(prompt, transcript):
    assert aligned(prompt, transcript).marks == ()


@pytest.mark.parametrize(
    ("prompt", "transcript", "syllable", "expected", "heard"),
    [
        ("달", "딸", "달", "ㄷ", "ㄸ"),
        ("불", "풀", "불", "ㅂ", "ㅍ"),
        ("가을", "거을", "가", "ㅏ", "ㅓ"),
        ("감", "간", "감", "ㅁ", "ㄴ"),
        ("산에", "사에", "산", "ㄴ", ""),
        ("산에", "사데", "에", "ㄴ", "ㄷ"),
        ("하늘", "아늘", "하", "ㅎ", ""),
        ("옷이", "옫이", "옷", "ㅅ", "ㄷ"),
        ("갈 때", "갈 대", "때", "ㄸ", "ㄷ"),
        ("의사", "이사", "의", "ㅢ", "ㅣ"),
        ("삼십 년", "40년", "삼", "ㅁ", ""),
    ],
)
def test_one_changed_sound_shows_in_one_syllable(prompt, transcript, syllable, expected, heard):
    (mark,) = aligned(prompt, transcript).marks
    assert (mark.expected, mark.sounds) == (syllable, (SoundChange(expected, heard),))


def test_figure_2_of_the_paper():
    alignment = align(AUTUMN[2], FIGURE_2)
    shown = list(AUTUMN[2].text)
    for mark in alignment.marks:
        assert FIGURE_2[slice(*mark.in_transcript)] == mark.heard
        shown[mark.in_prompt[0]] = f"[{mark.expected}{mark.heard}]"
    assert "".join(shown) == (
        "[쓰느]다[듬][어아][진이] [듯][한] 완만함과 깎아 놓은 듯한 [뾰모][족옥]함이 어우러진 [산안][등다][성영]이[를] "
        "따라 오르다 보[면며] [절널]로 [감안][탄마][을으] [금][할아] 수가 없게 [된][다]."
    )
    assert alignment.count(MarkKind.INSERTED) == 0


@pytest.mark.parametrize(
    ("index", "old", "new"),
    [(0, "참으로", "참"), (3, "색깔이", "색깔들이"), (5, "짝지어", "짝지어져"), (5, "옛부터", "예부터")],
)
def test_other_copies_of_the_paragraph_are_accepted(index, old, new):
    prompt = AUTUMN[index]
    assert align(prompt, prompt.text.replace(old, new)).marks == ()
    (mark,) = align(prompt, prompt.text.replace(old, new)[:-2] + "라").marks
    assert mark.in_prompt == (len(prompt.text) - 2, len(prompt.text) - 1)


def test_slices_are_of_the_transcript_as_given():
    transcript = unicodedata.normalize("NFD", "가을 하물")
    (mark,) = aligned("가을 하늘", transcript).marks
    assert unicodedata.normalize("NFC", transcript[slice(*mark.in_transcript)]) == "물"


@pytest.mark.parametrize(
    ("transcript", "mended"),
    [
        ("숲속에 하늘을 바라봐라!", ["숲속에 누워서 하늘을 바라봐라!", "숲속에 하늘을 바라보라!"]),
        ("숲속에 누워 하늘을 바라보라", ["숲속에 누워서 하늘을 바라보라"]),
        ("숲속에 누워서 늘을 바라보라", ["숲속에 누워서 하늘을 바라보라"]),
        ("어 숲속에 누워서 하늘을 바라보라.", ["숲속에 누워서 하늘을 바라보라."]),
        ("숲소데 누워서 하늘을 바라보라.", ["숲속에 누워서 하늘을 바라보라."]),
    ],
)
def test_each_difference_is_mended_alone_in_the_transcripts_style(transcript, mended):
    assert [each.mended for each in align(AUTUMN[4], transcript).differences] == mended


def test_syllables_are_counted_as_read():
    assert sum(syllable_count(prompt.text, Language.KO) for prompt in AUTUMN) == 204
    assert syllable_count("64.5%, 20살", Language.KO) == len("육십사점오퍼센트스무살")
