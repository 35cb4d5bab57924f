"""Every feature of one take."""

from collections.abc import Sequence

from inference.alignment.align import Alignment
from inference.features.measured import Measured, Missing, Value, ratio
from inference.features.names import TAKE_FEATURES
from inference.features.norms import Norms
from inference.features.pronunciation import Encoder, pronunciation_features
from inference.features.prosody import expected_sequence, pause_features, pause_sequence, word_features
from inference.features.segments import Segment, find_segments
from inference.protocol import Prompt
from inference.result import Pause, PausePlace, Word


def measure_take(
    prompt: Prompt,
    words: Sequence[Word],
    pauses: Sequence[Pause],
    alignment: Alignment,
    norms: Norms,
    encoder: Encoder | None,
) -> Measured:
    """All of TAKE_FEATURES, in that order. Without an encoder the two features that need BERT are missing."""
    if not alignment.units:
        return Measured.of(dict.fromkeys(TAKE_FEATURES, Missing.NO_PROMPT))
    segments = find_segments(words, pauses, alignment)
    found = pronunciation_features(segments, alignment, encoder) | {
        "error_rate": len(alignment.marks) / alignment.unit_count,
        "sound_error_rate": ratio(alignment.sound_errors, alignment.sound_count, Missing.NO_PROMPT),
        "syllable_count": alignment.heard_syllables,
        "word_count": len(segments),
        "unit_count": alignment.unit_count,
    }
    if segments:
        found |= timing_features(words, pauses, alignment, norms, segments)
    return Measured.of({name: found.get(name, Missing.NO_WORDS) for name in TAKE_FEATURES})


def timing_features(
    words: Sequence[Word],
    pauses: Sequence[Pause],
    alignment: Alignment,
    norms: Norms,
    segments: Sequence[Segment],
) -> dict[str, Value]:
    """All that depend on the norms. ``segments`` is not empty."""
    healthy_s = norms.word_durations_s(alignment)
    durations_s = [segment.duration_s for segment in segments]
    speaking_s, pause_sum_s = sum(durations_s), sum(pause.duration_s for pause in pauses)
    expected = expected_sequence(list(healthy_s), norms.expected_pauses(alignment.prompt))
    allowed_s = [norms.expected_pause_s if pause.place == PausePlace.EXPECTED else 0.0 for pause in pauses]
    excess_s = sum(max(pause.duration_s - each, 0) for pause, each in zip(pauses, allowed_s, strict=True))
    return {
        **pause_features(expected, pause_sequence(words, pauses, segments), pauses),
        **word_features(durations_s, list(healthy_s.values()), pause_sum_s),
        "syllables_per_second": alignment.heard_syllables / speaking_s,
        "speech_rate_sps": alignment.heard_syllables / reading_s(words, speaking_s),
        "articulation_rate_sps": alignment.heard_syllables / articulating_s(words, pauses, speaking_s),
        "misplaced_pause_count": sum(pause.misplaced for pause in pauses),
        "duration_ratio": speaking_s / sum(healthy_s.values()),
        "excess_pause_s": excess_s,
        "excess_pause_ratio": excess_s / sum(healthy_s.values()),
    }


def reading_s(words: Sequence[Word], speaking_s: float) -> float:
    """From the start of the first word to the end of the last."""
    return max(words[-1].end_s - words[0].start_s, speaking_s)


def articulating_s(words: Sequence[Word], pauses: Sequence[Pause], speaking_s: float) -> float:
    """The reading time less its pauses. Unlike the words' own time it holds the gaps too short to be pauses."""
    return max(reading_s(words, speaking_s) - sum(pause.duration_s for pause in pauses), speaking_s)
