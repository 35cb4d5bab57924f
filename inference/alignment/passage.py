"""Divide the reading of a whole passage into its sentences."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

from rapidfuzz.distance import Levenshtein

from inference.alignment.align import align
from inference.alignment.sounds import sounds_of
from inference.protocol import Prompt
from inference.result import Word

WORDS_EITHER_SIDE = 8
SKIPPED_SENTENCE = 0.7  # leaving out a whole sentence is likelier than leaving out as many scattered sounds
SOUNDS_FOR_A_PAUSE = 2.0
FULL_PAUSE_S = 0.8


def divide(prompts: Sequence[Prompt], words: Sequence[Word]) -> list[range]:
    """The words that read each prompt: none where it was skipped.

    One alignment places the cuts roughly. They then move to where each sentence fits best, and, where the words
    are too unclear to tell, to a pause.
    """
    language = prompts[0].language
    whole = Prompt(" ".join(prompt.text for prompt in prompts), language)
    places = [start for start, _ in align(whole, " ".join(word.text for word in words)).word_places]
    by_word = [sounds_of(word.text, language) for word in words]
    said, firsts = list(chain.from_iterable(by_word)), [0, *accumulate(map(len, by_word))]
    pauses_s = [0.0, *(min(after.start_s - before.end_s, FULL_PAUSE_S) for before, after in pairwise(words)), 0.0]

    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, (0,))}
    for prompt, end in zip(prompts, accumulate(len(prompt.text) + 1 for prompt in prompts), strict=True):
        asked, near = sounds_of(prompt.text, language), bisect_left(places, end)
        reach = range(max(near - WORDS_EITHER_SIDE, 0), min(near + WORDS_EITHER_SIDE, len(words)) + 1)
        options: dict[int, list[tuple[float, tuple[int, ...]]]] = defaultdict(list)
        for start, (so_far, cuts) in best.items():
            options[start].append((so_far + SKIPPED_SENTENCE * len(asked), cuts))
            for stop in (stop for stop in reach if stop > start):
                cost = Levenshtein.distance(asked, said[firsts[start] : firsts[stop]])
                options[stop].append((so_far + cost - SOUNDS_FOR_A_PAUSE * pauses_s[stop] / FULL_PAUSE_S, cuts))
        cheapest = {stop: min(ways) for stop, ways in options.items() if stop >= reach.start}
        best = {stop: (total, (*cuts, stop)) for stop, (total, cuts) in cheapest.items()}
    return [range(start, stop) for start, stop in pairwise(best[len(words)][1])]
