"""The ways to say digits, units and Latin letters in Korean."""

import re
from typing import Any

from inference.alignment.lexicon import pronunciations

NUMBER = r"[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:[.:][0-9]+)?"
SINO = "영일이삼사오육칠팔구"
NATIVE_TENS = ("", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
NATIVE_ONES = (
    ("",), ("한", "하나"), ("두", "둘"), ("세", "셋", "석", "서"), ("네", "넷", "넉", "너"),
    ("다섯",), ("여섯",), ("일곱",), ("여덟",), ("아홉",),
)  # fmt: skip
ENGLISH_DIGITS = ("제로", "원", "투", "쓰리", "포", "파이브", "식스", "세븐", "에이트", "나인", "텐")
NATIVE_COUNTERS = re.compile(" ?(개(?!월)|명|살|시|마리|번째|잔|권|가지|달|사람|병|그루|켤레|벌|군데)")
MYRIADS = ("", "만", "억", "조")
UNITS = {
    "%": "퍼센트 프로", "°c": "도 도씨", "°": "도", "&": "앤 앤드", "+": "플러스 더하기", "~": "에서 부터",
    "km": "킬로미터 킬로 키로 키로미터", "m": "미터 메타", "cm": "센티미터 쎈티미터 센티 센치 센치미터",
    "mm": "밀리미터 밀리 미리", "kg": "킬로그램 킬로 키로 키로그램", "g": "그램 그람", "mg": "밀리그램",
    "l": "리터", "ml": "밀리리터 밀리 미리", "t": "톤", "kcal": "킬로칼로리 칼로리", "m2": "제곱미터",
    "km2": "제곱킬로미터", "gb": "기가바이트 기가", "mb": "메가바이트 메가", "hz": "헤르츠", "w": "와트", "v": "볼트",
}  # fmt: skip
LETTER_NAMES = (
    "에이", "비", "씨", "디", "이", "에프", "지", "에이치", "아이", "제이", "케이", "엘", "엠", "엔", "오", "피", "큐",
    "알", "에스", "티", "유", "브이", "더블유", "엑스", "와이", "제트",
)  # fmt: skip


def number_readings(written: str, following: str) -> list[str]:
    """``written`` matches NUMBER. The reading that is usual before the text ``following`` comes first."""
    whole, mark, part = re.findall(r"([0-9]+)([.:]?)([0-9]*)", written.replace(",", ""))[0]
    readings = _whole(whole, following)
    if mark == ":":
        minutes = _whole(part.lstrip("0") or "0", "")[0]
        hours = _whole(whole, "시")[0]
        return [f"{hours}시{minutes}분" if part.strip("0") else f"{hours}시", f"{readings[0]}대{minutes}"]
    if mark:
        lead = _whole(whole, "")[0]
        return [f"{lead}{point}{each}" for point in ("점", "쩜", "") for each in _one_by_one(part)]
    return readings


def latin_readings(written: str, after_number: bool) -> list[str]:
    """A unit, an abbreviation said letter by letter, or an English word as Korean borrows it."""
    units = UNITS.get(written, "").split()
    if not written.isalpha():
        return [*units, ""] if written == "~" else units
    spelled = "".join(LETTER_NAMES[ord(letter) - ord("a")] for letter in written)
    readings = [spelled, spelled.replace("씨", "시"), spelled.replace("제트", "지"), spelled.replace("브이", "비")]
    if len(written) > 2 and re.search("[aeiouy]", written):
        readings = _borrowed(written) + readings if len(written) > 3 else readings + _borrowed(written)
    return units + readings if after_number else readings + units


def _whole(digits: str, following: str) -> list[str]:
    if len(digits) > 4 * len(MYRIADS) or (len(digits) > 1 and digits[0] == "0"):
        return _one_by_one(digits)[::-1]
    value = int(digits)
    sino = _sino(value)
    readings = [sino, *_one_by_one(digits)]
    if value >= 100 and digits[0] == "1" and sino[0] != "일":
        readings.append(f"일{sino}")
    if value == 1 and following.startswith(("만", "천", "백")):
        readings.insert(0, "")
    if value in (6, 10) and following.lstrip().startswith("월"):
        readings.insert(0, "유" if value == 6 else "시")
    if value < len(ENGLISH_DIGITS):
        readings.append(ENGLISH_DIGITS[value])
    native = _native(value) + (["첫"] if value == 1 else [])
    return native + readings if NATIVE_COUNTERS.match(following) else readings + native


def _sino(value: int) -> str:
    spoken = ""
    for power, myriad in enumerate(MYRIADS):
        group = f"{value // 10_000**power % 10_000:04}"
        places = zip(map(int, group), ("천", "백", "십", ""), strict=True)
        words = "".join((SINO[digit] if digit > 1 or not place else "") + place for digit, place in places if digit)
        spoken = (words + myriad if words else "") + spoken
    return re.sub("^일만", "만", spoken) or SINO[0]


def _native(value: int) -> list[str]:
    """Native numerals reach 99; hundreds before them are Sino-Korean."""
    rest = value % 100
    if not rest:
        return []
    lead = _sino(value - rest) if value > rest else ""
    endings = ["스무", "스물"] if rest == 20 else [NATIVE_TENS[rest // 10] + ones for ones in NATIVE_ONES[rest % 10]]
    return [lead + ending for ending in endings]


def _one_by_one(digits: str) -> list[str]:
    spoken = "".join(SINO[int(digit)] for digit in digits)
    return [spoken, spoken.replace("영", "공")]


def _borrowed(word: str) -> list[str]:
    """Korean takes a short o from the spelling as often as from the American sound: 오닉스 for onyx."""
    from ko_speech_tools.g2p.english import convert_eng

    spoken = [" ".join(each) for each in pronunciations(word)]
    spoken += [each.replace("AA", "AO") for each in spoken if "o" in word]
    dictionaries: list[Any] = [{word: [each]} for each in spoken]  # in place of its own, which is slow to load
    return ["".join(re.findall("[가-힣]", convert_eng(word, dictionary))) for dictionary in dictionaries]
