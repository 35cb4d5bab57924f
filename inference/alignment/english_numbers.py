"""The ways to say a written number in English."""

import re

NUMBER = r"[$£€]?[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:[.:][0-9]+)?(?:(?:st|nd|rd|th|'?s)\b)?"
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
CURRENCIES = {"$": ("dollar", "cent"), "£": ("pound", "pence"), "€": ("euro", "cent")}
LONGEST = 15  # digits; anything longer is read one by one


def number_readings(written: str) -> list[list[str]]:
    """``written`` matches NUMBER. The usual reading comes first."""
    currency, whole, mark, part, suffix = re.findall(r"([$£€]?)([0-9]+)([.:]?)([0-9]*)(.*)", written.replace(",", ""))[
        0
    ]
    readings = _whole(whole)
    if mark == ":":
        minutes = ["", "o'clock"] if not part.strip("0") else _whole(part)
        readings = [f"{readings[0]} {each}" for each in minutes]
    elif mark:
        leads = [*readings, ""] if whole == "0" else readings
        readings = [f"{lead} point {each}" for lead in leads for each in _one_by_one(part)]
        readings += [f"{leads[0]} {_whole(part)[0]}"]
    if currency:
        major, minor = CURRENCIES[currency]
        major += "" if whole == "1" else "s"
        readings = [f"{each} {major}" for each in readings] + readings
        if len(part) == 2:
            small = f"{_words(int(part))} {minor}{'s' * (minor == 'cent' and int(part) != 1)}"
            readings = [f"{_whole(whole)[0]} {major} {joint} {small}" for joint in ("and", "")] + [small, *readings]
    if suffix.endswith("s"):
        readings = [re.sub("ys$", "ies", f"{each}s").replace("xs", "xes") for each in readings]
    elif suffix and len(whole) <= LONGEST:
        ordinal = _words(int(whole), "ordinal")
        readings = [ordinal.replace(" and ", " "), ordinal, ordinal.removeprefix("one ")]
    return [re.findall(r"[a-z']+", each) for each in readings]


def _whole(digits: str) -> list[str]:
    if len(digits) > LONGEST or (len(digits) > 1 and digits[0] == "0"):
        return _one_by_one(digits)
    value = int(digits)
    british = _words(value)
    readings = [british.replace(" and ", " "), british]
    readings += [re.sub("^one ", "a ", each) for each in readings]
    if 1000 < value < 10_000:
        readings.insert(0 if 1100 <= value < 2100 else len(readings), _words(value, "year"))
    if 100 < value < 1000:
        readings.append(f"{DIGITS[value // 100]} {_whole(digits[1:])[0]}")
    return readings + _one_by_one(digits)


def _one_by_one(digits: str) -> list[str]:
    spoken = " ".join(DIGITS[int(digit)] for digit in digits)
    return [spoken, spoken.replace("zero", "oh")]


def _words(value: int, form: str = "cardinal") -> str:
    if value < len(DIGITS) and form == "cardinal":
        return DIGITS[value]
    from num2words import num2words

    return str(num2words(value, to=form))
