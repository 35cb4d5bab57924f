"""Say where in the prompt each silence falls."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from inference.alignment.align import Alignment, Unit, units_within
from inference.features.norms import Norms
from inference.features.phrases import belong_together, expected_pauses, prompt_words
from inference.features.segments import speaking_s, transcript_places
from inference.result import Pause, PausePlace, Span, Word

# Where within a written word a silence fell is judged from time alone, so a word boundary this near takes it.
NEAR_SOUNDS = 3


def place_pauses(
    spans: Sequence[Span], words: Sequence[Word], alignment: Alignment, norms: Norms | None = None
) -> tuple[Pause, ...]:
    """``alignment`` is of the texts of ``words`` joined by spaces. ``norms`` may know where healthy readers pause."""
    prompt = alignment.prompt
    expected = norms.expected_pauses(prompt) if norms else expected_pauses(prompt)
    texts, starts = prompt.text.split(), [start for start, _ in prompt_words(prompt.text)]
    spoken, places = alignment.spoken_units, transcript_places(words)
    ordered = sorted(spans, key=lambda span: span.start_s)

    def between(done: int) -> tuple[PausePlace, int]:
        """After ``done`` of the spoken units. Where words were left out, the best place among them counts."""
        reached = spoken[done - 1].in_prompt[1] if done else 0
        if done in (0, len(spoken)):  # next to a word added before or after the prompt
            return PausePlace.BETWEEN_PHRASES, len(prompt.text) if done else 0
        following = spoken[done].in_prompt[0]
        crossed = range(bisect_right(starts, reached - 1) - 1, bisect_right(starts, following) - 1)
        if not crossed:
            return PausePlace.INSIDE_WORD, following
        if index := next((each + 1 for each in crossed if each in expected), None):
            return PausePlace.EXPECTED, starts[index]
        apart = (each + 1 for each in crossed if not belong_together(texts[each], texts[each + 1], prompt.language))
        if index := next(apart, None):
            return PausePlace.BETWEEN_PHRASES, starts[index]
        return PausePlace.INSIDE_PHRASE, starts[crossed.stop]

    def locate(span: Span) -> tuple[PausePlace, int]:
        middle_s = (span.start_s + span.end_s) / 2
        index = bisect_right(words, middle_s, key=lambda word: word.start_s) - 1
        if index < 0:
            return between(0)
        word, held = words[index], units_within(spoken, places[index])
        before_s = speaking_s(Span(word.start_s, min(middle_s, word.end_s)), ordered)
        after_s = speaking_s(Span(middle_s, max(middle_s, word.end_s)), ordered)
        if held and before_s > 0 and after_s > 0:
            share = before_s / (before_s + after_s)
            if len(held) == 1:
                return PausePlace.INSIDE_WORD, _offset_within(spoken[held.start], share)
            return between(held.start + _nearest_cut(spoken[held.start : held.stop], share))
        edge = places[index][1] if after_s == 0 else places[index][0]
        if astride := units_within(spoken, (edge, edge)):  # one word of the prompt, written as two
            start, end = spoken[astride.start].in_transcript
            return PausePlace.INSIDE_WORD, _offset_within(spoken[astride.start], (edge - start) / (end - start))
        return between(astride.start)

    return tuple(Pause(span.start_s, span.end_s, *locate(span)) for span in ordered)


def _offset_within(unit: Unit, share: float) -> int:
    start, end = unit.in_prompt
    return min(start + max(round(share * (end - start)), 1), end - 1)


def _nearest_cut(units: Sequence[Unit], share: float) -> int:
    """How many of the units lie before a silence at this share of their time."""
    sounds = list(accumulate(len(unit.sounds) for unit in units))

    def distance(cut: int) -> float:
        spaced = units[cut - 1].in_prompt[1] < units[cut].in_prompt[0]
        return abs(sounds[cut - 1] - share * sounds[-1]) - NEAR_SOUNDS * spaced

    return min(range(1, len(units)), key=distance)
