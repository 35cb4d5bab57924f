"""The measures of a whole assessment. Counts and times are summed before they are divided."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from inference.features.measured import Measured, Missing, Value, ratio
from inference.features.phrases import has_sound, prompt_words
from inference.features.take import articulating_s, reading_s
from inference.result import MarkKind, Status, Take

POOLED_MEASURES = (
    "error_rate", "words_recognised", "speech_rate_sps", "articulation_rate_sps", "words_per_minute", "duration_ratio",
    "pause_count", "pause_mean_s", "misplaced_pause_count", "excess_pause_s", "syllable_count",
)  # fmt: skip


def pool(takes: Iterable[Take]) -> Measured:
    """Errors are the takes' final marks. What could not be told counts neither as right nor as wrong."""
    scored = [take for take in takes if take.status == Status.SCORED]
    if not scored:
        return Measured.of(dict.fromkeys(POOLED_MEASURES, Missing.NO_SCORED_TAKES))
    verdicts = [verdict for take in scored for verdict in _word_verdicts(take)]
    told = _total(scored, "unit_count") - sum(len(take.unsure) for take in scored)
    found = {
        "error_rate": ratio(sum(len(take.marks) for take in scored), told, Missing.ALL_UNSURE),
        "words_recognised": ratio(sum(verdicts), len(verdicts), Missing.ALL_UNSURE),
    }
    if timed := [take for take in scored if take.words and _value(take, "duration_ratio")]:
        found |= _timing(timed)
    return Measured.of({name: found.get(name, Missing.NO_WORDS) for name in POOLED_MEASURES})


def _timing(takes: Sequence[Take]) -> dict[str, Value]:
    pauses = [pause for take in takes for pause in take.pauses]
    syllables = _total(takes, "syllable_count")
    connected = [take for take in takes if " " in take.prompt]
    healthy_s = sum(_value(take, "word_sum_s") / _value(take, "duration_ratio") for take in takes)
    articulated_s = sum(articulating_s(take.words, take.pauses, _value(take, "word_sum_s")) for take in takes)
    return {
        "speech_rate_sps": syllables / _reading_s(takes),
        "articulation_rate_sps": syllables / articulated_s,
        "words_per_minute": ratio(60 * _total(connected, "word_count"), _reading_s(connected), Missing.ONE_WORD),
        "duration_ratio": _total(takes, "word_sum_s") / healthy_s,
        "pause_count": len(pauses),
        "pause_mean_s": ratio(sum(pause.duration_s for pause in pauses), len(pauses), Missing.NO_PAUSES),
        "misplaced_pause_count": sum(pause.misplaced for pause in pauses),
        "excess_pause_s": _total(takes, "excess_pause_s"),
        "syllable_count": syllables,
    }


def _word_verdicts(take: Take) -> list[bool]:
    """For each word of the prompt that could be told, whether it is free of marks."""
    places = prompt_words(take.prompt)
    if not places:
        return []
    starts = [start for start, _ in places]
    unsure = {bisect_right(starts, each.in_prompt[0]) - 1 for each in take.unsure}
    wrong = set()
    for mark in take.marks:
        offset = mark.in_prompt[0]
        index = bisect_right(starts, offset) - 1
        inside = places[index][0] < offset and has_sound(take.prompt[offset : places[index][1]])
        if mark.kind != MarkKind.INSERTED or inside:
            wrong.add(index)
    told = (index for index in range(len(places)) if index in wrong or index not in unsure)
    return [index not in wrong for index in told if has_sound(take.prompt[slice(*places[index])])]


def _reading_s(takes: Sequence[Take]) -> float:
    return sum(reading_s(take.words, _value(take, "word_sum_s")) for take in takes)


def _total(takes: Sequence[Take], name: str) -> float:
    return sum(_value(take, name) for take in takes)


def _value(take: Take, name: str) -> float:
    return take.features.get(name) or 0.0
