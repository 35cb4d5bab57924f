"""Structural prosody: pauses, word durations and rhythm."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from inference.features.measured import Missing, Value, ratio
from inference.features.segments import Segment, speaking_s
from inference.features.sequences import edit_measures, warp_distance
from inference.result import Pause, Word

EXTREME_TENTHS = 3
WORD, PAUSE = 0, 1


def pause_sequence(words: Sequence[Word], pauses: Sequence[Pause], segments: Sequence[Segment]) -> list[int]:
    """0 for a word and 1 for a pause, closed by a pause as the paper's transcripts are.

    A pause goes to the word boundary that is nearest in speaking time.
    """
    times_s = [time_s for word in words for time_s in (word.start_s, word.end_s)]
    spoken_s = np.cumsum([time_s for word in words for time_s in (0.0, speaking_s(word, pauses))])
    boundaries_s = np.cumsum([segment.duration_s for segment in segments])
    reached_s = np.interp([(pause.start_s + pause.end_s) / 2 for pause in pauses], times_s, spoken_s)
    after = Counter(np.searchsorted((boundaries_s[:-1] + boundaries_s[1:]) / 2, reached_s).tolist())
    return [*(each for index in range(len(segments)) for each in (WORD, *[PAUSE] * after[index])), PAUSE]


def expected_sequence(indices: Sequence[int], pauses_after: Collection[int]) -> list[int]:
    sequence = []
    for index, following in zip(indices, [*indices[1:], None], strict=True):
        paused = following is None or any(each in pauses_after for each in range(index, following))
        sequence += [WORD, PAUSE] if paused else [WORD]
    return sequence


def pause_features(expected: Sequence[int], said: Sequence[int], pauses: Sequence[Pause]) -> dict[str, Value]:
    durations_s = [pause.duration_s for pause in pauses]
    return {
        **edit_measures(expected, said, "pause_"),
        "pause_dtw": warp_distance(expected, said),
        "pause_count": len(pauses),
        **_statistics("pause", durations_s),
    }


def word_features(durations_s: Sequence[float], healthy_s: Sequence[float], pause_sum_s: float) -> dict[str, Value]:
    count, total_s = len(durations_s), sum(durations_s)
    ordered, extreme = sorted(durations_s), math.ceil(count * EXTREME_TENTHS / 10)
    return {
        "word_dtw_s": warp_distance(healthy_s, durations_s),
        **_statistics("word", durations_s),
        "word_sum_norm_s": total_s / count,
        "word_mean_norm_s": total_s / count**2,
        "word_sd_norm_s": float(np.std(durations_s)) / count,
        "speech_pause_ratio": ratio(total_s, pause_sum_s, Missing.NO_PAUSES),
        "word_short_s": sum(ordered[:extreme]) / extreme,
        "word_long_s": sum(ordered[-extreme:]) / extreme,
        "abnormal_speed_s": total_s - sum(healthy_s),
        **_speed_changes(durations_s),
    }


def _statistics(name: str, durations_s: Sequence[float]) -> Mapping[str, Value]:
    names = [f"{name}_{statistic}_s" for statistic in ("sum", "mean", "sd", "max", "min")]
    if not durations_s:
        return {**dict.fromkeys(names, Missing.NO_PAUSES), names[0]: 0.0}
    seconds = np.asarray(durations_s)
    return dict(zip(names, (seconds.sum(), seconds.mean(), seconds.std(), seconds.max(), seconds.min()), strict=True))


def _speed_changes(durations_s: Sequence[float]) -> Mapping[str, Value]:
    if len(durations_s) < 2:
        return dict.fromkeys(("speed_change_mean", "increasing_speed"), Missing.ONE_WORD)
    changes = np.diff(durations_s) / np.asarray(durations_s[:-1])
    mean = float(changes.mean())
    return {"speed_change_mean": mean, "increasing_speed": float(changes.clip(min=0).mean()) if mean >= 0 else 0.0}
