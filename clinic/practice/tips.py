"""One or two things to try after an attempt, and its pace."""

from collections.abc import Iterator
from itertools import accumulate, islice

from clinic.practice.outcome import Outcome, outcome, word_at, word_spans
from clinic.reports.sentences import status_sentence
from clinic.wording import say
from inference.alignment.sounds import VOWELS, syllable_count
from inference.protocol import Prompt
from inference.result import Characters, Language, Mark, MarkKind, PausePlace, Take

MOST_TIPS = 2
TOO_FAST = 1.3  # times the guide's pace
FEWEST_SYLLABLES = 5  # for a pace
LEAD_IN_S = 0.8
# Where or how each consonant is made. The cue is ``practice.cue.<family>``.
FAMILIES = {
    "lips": "p b m ㅂ ㅃ ㅍ ㅁ",
    "lip_teeth": "f v",
    "tongue_teeth": "th dh",
    "tongue_tip": "t d n l ㄷ ㄸ ㅌ ㄴ ㄹ",
    "tongue_back": "k g ng ㄱ ㄲ ㅋ ㅇ",
    "hiss": "s z ㅅ ㅆ",
    "hush": "sh zh",
    "stop_then_air": "ch j ㅈ ㅉ ㅊ",
    "breath": "h ㅎ",
    "r": "r",
    "round": "w",
}
# Between two sounds of one family the place is right, and the manner is what to work on.
MANNERS = {
    "air": "p t k ch ㅍ ㅌ ㅋ ㅊ",
    "tense": "ㅃ ㄸ ㄲ ㅆ ㅉ",
    "gentle": "ㅂ ㄷ ㄱ ㅅ ㅈ",
    "nose": "m n ng ㅁ ㄴ ㅇ",
}
MANNERS |= {"voice": "b d g v dh z zh j", "no_voice": "f th s sh"}


def tips(language: Language, take: Take, *, too_fast: bool = False) -> list[str]:
    """``language`` is that of the screen. Nothing is asked of a patient for a word that could not be told."""
    if outcome(take) is Outcome.UNHEARD:
        return [status_sentence(language, take.status)]
    # One tip about a word and one about pace or pauses help more than two about words.
    of_words = list(dict.fromkeys(_mark_tip(language, take, mark) for mark in sorted(take.marks, key=_order)))
    of_flow = list(islice(_flow_tips(language, take, too_fast), 1))
    return of_words[: MOST_TIPS - len(of_flow)] + of_flow


def pace_sps(take: Take, language: Language) -> float | None:
    """Syllables a second from the first word to the last. ``language`` is that of the prompt."""
    syllables = syllable_count(take.transcript, language)
    duration_s = take.words[-1].end_s - take.words[0].start_s if take.words else 0.0
    return syllables / duration_s if syllables >= FEWEST_SYLLABLES and duration_s > 0 else None


def pacing(prompt: Prompt, target_sps: float) -> list[tuple[float, Characters]]:
    """When the guide reaches each word, counted from the start of the recording."""
    spans = word_spans(prompt.text)
    lengths_s = [max(syllable_count(prompt.text[start:end], prompt.language), 1) / target_sps for start, end in spans]
    return list(zip(accumulate(lengths_s, initial=LEAD_IN_S), spans, strict=False))


def _order(mark: Mark) -> int:
    """One changed sound is the surest thing to mend."""
    return 0 if len(mark.sounds) == 1 else 1 + list(MarkKind).index(mark.kind)


def _mark_tip(language: Language, take: Take, mark: Mark) -> str:
    word = word_at(take.prompt, mark.in_prompt) or mark.expected
    if mark.kind is not MarkKind.SUBSTITUTED:
        return say(language, f"practice.tip.{mark.kind}", word=word)
    changes = [change for change in mark.sounds if change.expected]
    if not 1 <= len(changes) <= 2:
        return say(language, "practice.tip.word", word=word)
    sound, heard = changes[0].expected, changes[0].heard
    cue = "vowel" if sound in VOWELS else _group(FAMILIES, sound) or "slow"
    if heard and cue == _group(FAMILIES, heard):
        cue = _group(MANNERS, sound) or cue
    return say(language, "practice.tip.sound", sound=sound, word=word, cue=say(language, f"practice.cue.{cue}"))


def _group(groups: dict[str, str], sound: str) -> str | None:
    return next((name for name, sounds in groups.items() if sound in sounds.split()), None)


def _flow_tips(language: Language, take: Take, too_fast: bool) -> Iterator[str]:
    if too_fast:
        yield say(language, "practice.tip.slower")
    for pause in take.pauses:
        if pause.place is PausePlace.INSIDE_WORD:
            yield say(language, "practice.tip.whole_word")
        elif pause.misplaced:
            yield say(language, "practice.tip.phrase")
