"""Fit norms on healthy readers."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from inference.alignment.align import align
from inference.errors import GaeulError
from inference.features.norms import SOUND, Norms, PromptNorms, default_norms, duration_terms, prompt_key
from inference.features.phrases import expected_pauses, prompt_words
from inference.features.segments import find_segments
from inference.protocol import Prompt
from inference.result import Language, Pause, PausePlace, Status, Take, Word

FEWEST_READERS = 5  # of a prompt, before their means replace the model
FEWEST_PAUSES = 10
SOUND_PRIOR_WORDS = 30.0  # a sound differs from its class only on the evidence of about this many words
CLASS_PRIOR_WORDS = 0.1
HUBER = 1.5  # residuals beyond this many robust SDs weigh less: a misplaced boundary is no fact about the word
ROUNDS = 5
DECIMALS = 4


@dataclass(frozen=True)
class _Reading:
    words: tuple[tuple[int, Counter[str], float], ...]  # of those read correctly: index, terms and duration
    paused_after: frozenset[int]
    expected_pauses_s: tuple[float, ...]


def fit_norms(
    takes_by_speaker: Mapping[str, Sequence[Take]], language: Language, fewest_readers: int = FEWEST_READERS
) -> Norms:
    """Every speaker weighs the same. What these takes cannot tell, such as words said alone, stays as by default."""
    readings: dict[str, list[_Reading]] = defaultdict(list)
    by_prompt: dict[str, dict[str, list[_Reading]]] = defaultdict(lambda: defaultdict(list))
    for speaker, takes in takes_by_speaker.items():
        for take in takes:
            if (
                take.status == Status.SCORED
                and (reading := _read(take.prompt, language, take.words, take.pauses)).words
            ):
                readings[speaker].append(reading)
                by_prompt[prompt_key(take.prompt)][speaker].append(reading)
    if not readings:
        raise GaeulError("norms_no_readers")
    start = default_norms(language)
    pauses_s = [pause_s for each in readings.values() for reading in each for pause_s in reading.expected_pauses_s]
    pause_s = float(np.quantile(pauses_s, 0.75)) if len(pauses_s) >= FEWEST_PAUSES else start.expected_pause_s
    return Norms(
        language,
        _fit_seconds(list(readings.values()), start.seconds),
        round(pause_s, DECIMALS),
        speakers=len(readings),
        prompts={
            text: _prompt_norms(text, list(readers.values()), fewest_readers)
            for text, readers in by_prompt.items()
            if len(readers) >= fewest_readers
        },
    )


@lru_cache(maxsize=32_768)
def _read(text: str, language: Language, words: tuple[Word, ...], pauses: tuple[Pause, ...]) -> _Reading:
    """Cached, since the folds of a cross-validation hold the same takes."""
    prompt = Prompt(text, language)
    alignment = align(prompt, " ".join(word.text for word in words))
    terms, starts = duration_terms(alignment), [start for start, _ in prompt_words(prompt.text)]
    segments = find_segments(words, pauses, alignment)
    after = [
        (bisect_left(starts, each.prompt_offset) - 1, each) for each in pauses if each.place != PausePlace.INSIDE_WORD
    ]
    expected = expected_pauses(prompt)
    return _Reading(
        tuple(
            (each.index, terms[each.index], each.duration_s) for each in segments if each.hit and each.index is not None
        ),
        frozenset(index for index, _ in after if 0 <= index < len(starts) - 1),
        tuple(pause.duration_s for index, pause in after if index in expected or pause.place == PausePlace.EXPECTED),
    )


def _fit_seconds(speakers: Sequence[Sequence[_Reading]], start: Mapping[str, float]) -> dict[str, float]:
    """Robust ridge regression of a word's duration on its terms."""
    words = [[word for reading in readings for word in reading.words] for readings in speakers]
    rows = [word for each in words for word in each]
    names = sorted({term for _, terms, _ in rows for term in terms} | {term for term in start if SOUND not in term})
    column = {name: index for index, name in enumerate(names)}
    design = np.zeros((len(rows), len(names)))
    for row, (_, terms, _) in enumerate(rows):
        design[row, [column[term] for term in terms]] = list(terms.values())
    seconds = np.array([duration_s for _, _, duration_s in rows])
    equal = np.concatenate([np.full(len(each), len(rows) / len(words) / len(each)) for each in words])
    prior = np.array([0.0 if SOUND in name else start.get(name, 0.0) for name in names])
    strength = np.array([SOUND_PRIOR_WORDS if SOUND in name else CLASS_PRIOR_WORDS for name in names])
    weights, fitted = equal, prior
    for _ in range(ROUNDS):
        weighted = design.T * weights
        fitted = np.linalg.solve(weighted @ design + np.diag(strength), weighted @ seconds + strength * prior)
        residuals = np.abs(seconds - design @ fitted)
        limit = max(HUBER * 1.4826 * float(np.median(residuals)), 1e-3)
        weights = equal * limit / np.maximum(residuals, limit)
    return {name: round(float(value), DECIMALS) for name, value in zip(names, fitted, strict=True)}


def _prompt_norms(text: str, readers: Sequence[Sequence[_Reading]], fewest_readers: int) -> PromptNorms:
    means_s: dict[int, list[float]] = defaultdict(list)
    paused: dict[int, float] = defaultdict(float)
    for readings in readers:
        own_s: dict[int, list[float]] = defaultdict(list)
        for reading in readings:
            for index, _, duration_s in reading.words:
                own_s[index].append(duration_s)
            for index in reading.paused_after:
                paused[index] += 1 / len(readings)
        for index, durations_s in own_s.items():
            means_s[index].append(fmean(durations_s))
    each_word = [means_s[index] for index in range(len(text.split()))]
    return PromptNorms(
        len(readers),
        tuple(round(fmean(each), DECIMALS) if len(each) >= fewest_readers else None for each in each_word),
        tuple(sorted(index for index, count in paused.items() if count >= len(readers) / 2)),
    )
