"""Korean sound changes. All but the vowel mergers happen where one syllable meets the next."""

from functools import cache
from typing import NamedTuple

ONSETS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
CODAS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
CLUSTERS = {
    "ㄳ": "ㄱㅅ", "ㄵ": "ㄴㅈ", "ㄶ": "ㄴㅎ", "ㄺ": "ㄹㄱ", "ㄻ": "ㄹㅁ", "ㄼ": "ㄹㅂ", "ㄽ": "ㄹㅅ", "ㄾ": "ㄹㅌ",
    "ㄿ": "ㄹㅍ", "ㅀ": "ㄹㅎ", "ㅄ": "ㅂㅅ",
}  # fmt: skip
# The seven sounds that can end a syllable, and what is said as each.
FINALS = {"ㄱ": "ㄲㅋㄳㄺ", "ㄴ": "ㄵㄶ", "ㄷ": "ㅅㅆㅈㅊㅌㅎ", "ㄹ": "ㄼㄽㄾㅀ", "ㅁ": "ㄻ", "ㅂ": "ㅍㅄㄿ", "ㅇ": ""}
TENSE = {"ㄱ": "ㄲ", "ㄷ": "ㄸ", "ㅂ": "ㅃ", "ㅅ": "ㅆ", "ㅈ": "ㅉ"}
ASPIRATED = {"ㄱ": "ㅋ", "ㄷ": "ㅌ", "ㅂ": "ㅍ", "ㅈ": "ㅊ"}
NASAL = {"ㄱ": "ㅇ", "ㄷ": "ㄴ", "ㅂ": "ㅁ"}
SAME_PLACE = {"ㄱ": "ㄲㅋ", "ㄷ": "ㄸㅌㅆㅉㅊ", "ㅂ": "ㅃㅍ"}
ASSIMILATED = {
    (end, start): said
    for end, starts, said in (
        ("ㄴ", "ㅁㅂㅃㅍ", "ㅁ"),
        ("ㄴ", "ㄱㄲㅋ", "ㅇ"),
        ("ㄷ", "ㅃㅍ", "ㅂ"),
        ("ㄷ", "ㄲㅋ", "ㄱ"),
    )
    for start in starts
}
PALATAL = {"ㄷ": "ㅈ", "ㅌ": "ㅊ"}
MERGED_VOWELS = {"ㅐ": "ㅔ", "ㅒ": "ㅖ", "ㅙ": "ㅞ", "ㅚ": "ㅞ"}
WITHOUT_Y = {"ㅑ": "ㅏ", "ㅕ": "ㅓ", "ㅛ": "ㅗ", "ㅠ": "ㅜ", "ㅖ": "ㅔ"}

Meeting = tuple[str, str]
"""The end of a syllable and the start of the next, "" where there is no consonant."""


class Jamo(NamedTuple):
    onset: str  # "" for the silent ㅇ
    vowel: str
    coda: str


@cache
def split(syllable: str) -> Jamo:
    """Anything but a Hangul syllable stands in the place of the vowel, and so equals only itself."""
    if not "가" <= syllable <= "힣":
        return Jamo("", syllable, "")
    index = ord(syllable) - ord("가")
    return Jamo(ONSETS[index // 588].strip("ㅇ"), VOWELS[index // 28 % 21], CODAS[index % 28])


@cache
def vowel_sounds(onset: str, vowel: str, starts_word: bool) -> tuple[str, ...]:
    """How a written vowel is said today, the usual way first."""
    vowel = MERGED_VOWELS.get(vowel, vowel)
    if vowel == "ㅢ":
        return ("ㅣ", "ㅢ") if onset else ("ㅢ",) if starts_word else ("ㅢ", "ㅣ", "ㅔ")
    if onset and (onset in "ㅈㅉㅊ" or vowel == "ㅖ"):
        return (WITHOUT_Y.get(vowel, vowel),)
    return (vowel,)


def meetings(coda: str, onset: str, vowel: str, apart: bool) -> tuple[Meeting, ...]:
    """The standard ways to say ``coda`` before a syllable, the usual one first.

    ``apart`` says that a word ends between them, so that the reader may run on or stop. ``vowel`` is "" at the end.
    """
    final = _final(coda)
    if not coda or not vowel:
        return ((final, onset),)
    found = [_run_on(final if apart else coda, onset, vowel, apart)]
    if apart:
        found += [(final, onset), _run_on(coda, onset, vowel, False)]
    if onset and coda in "ㄺㄼ":  # 맑게 and 밟다 keep the other consonant
        found.append(("ㄹ", TENSE.get(onset, onset)) if coda == "ㄺ" else _run_on("ㅂ", onset, vowel, apart))
        if (coda, onset) == ("ㄺ", "ㄱ"):
            found.reverse()
    if (final, onset) == ("ㄴ", "ㄹ"):
        found.append(("ㄴ", "ㄴ"))
    return tuple(dict.fromkeys(found))


def accepted_meetings(coda: str, onset: str, vowel: str, apart: bool) -> frozenset[Meeting]:
    """Those, and the changes that depend on the word or are usual in healthy speech."""
    found = set(meetings(coda, onset, vowel, apart))
    final = _final(coda)
    if coda and not onset and vowel and vowel in "ㅣㅑㅕㅛㅠㅖ":  # 솜이불, 서울역
        found.add(_run_on(final, "ㄴ", vowel, apart))
    if coda and not onset and vowel and vowel not in "ㅣㅔㅡ":  # 겉옷, 맛없다: a compound, not a particle
        found.add(_run_on(final, "", vowel, True))
    if final in ("ㄴ", "ㄹ", "ㅁ", "ㅇ"):
        if onset in TENSE:  # 산등성이, 할 수
            found.add((final, TENSE[onset]))
        if onset == "ㅎ":  # 완만함
            found.add(_run_on(final, "", vowel, True))
    if not coda and onset == "ㅎ" and not apart:  # 가훈
        found.add(("", ""))
    for end, start in list(found):
        if start and start in SAME_PLACE.get(end, ""):  # 학교
            found.add(("", start))
        if (end, start) in ASSIMILATED:  # 신문, 한국, 엿볼
            found.add((ASSIMILATED[end, start], start))
    return frozenset(found)


def _final(coda: str) -> str:
    return next((final for final, written in FINALS.items() if coda and coda in written), coda)


def _run_on(coda: str, onset: str, vowel: str, apart: bool) -> Meeting:
    written = CLUSTERS.get(coda, coda)
    stays, moves = written[:-1], written[-1]
    final = _final(coda)
    palatal = PALATAL if vowel in "ㅣㅕ" and not apart else {}
    if not onset:
        if coda == "ㅇ":
            return coda, ""
        if moves == "ㅎ":
            return "", stays
        return stays, "ㅆ" if stays and moves == "ㅅ" else palatal.get(moves, moves)
    if moves == "ㅎ" and onset in TENSE:
        return stays, ASPIRATED.get(onset, "ㅆ")
    if onset == "ㅎ":
        if moves in ASPIRATED and (moves != "ㅈ" or vowel in "ㅣㅕ"):
            return stays, palatal.get(ASPIRATED[moves], ASPIRATED[moves])
        return ("", ASPIRATED[final]) if final in ASPIRATED else (final, onset)
    if {final, onset} in ({"ㄴ", "ㄹ"}, {"ㄹ"}):
        return "ㄹ", "ㄹ"
    if onset in "ㄴㅁㄹ":
        return NASAL.get(final, final), onset.replace("ㄹ", "ㄴ")
    return final, TENSE.get(onset, onset) if final in NASAL or stays else onset
