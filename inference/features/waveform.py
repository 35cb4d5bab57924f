"""The 32 features of the paper's Table 3, from the signal alone."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inference.audio.frames import analyse
from inference.audio.recording import Recording
from inference.audio.speech import Speech, find_speech
from inference.features.measured import Measured, Missing, Value
from inference.features.segments import overlaps
from inference.result import Span
from inference.voice.nuclei import find_nuclei
from inference.voice.praat import SHORTEST_S, Voice

VOICE_FEATURES = (
    "jitter_percent", "jitter_ddp_percent", "jitter_ppq_percent", "shimmer_percent", "shimmer_apq_percent",
    "harmonic_share", "hnr_db", "f1_hz", "f2_hz", "pitch_mean_hz", "pitch_sd_hz", "pitch_min_hz", "pitch_max_hz",
)  # fmt: skip
TIMING_FEATURES = (
    "intensity_mean_dbfs", "intensity_sd_db", "intensity_max_dbfs",
    "signal_speech_s", "signal_total_s", "signal_pause_s", "signal_pause_count",
    "signal_speech_rate_sps", "signal_articulation_rate_sps", "phonation_ratio",
)  # fmt: skip
RHYTHM_FEATURES = (
    "vowel_share", "vowel_sd_s", "consonant_sd_s", "vowel_varco", "consonant_varco",
    "vowel_rpvi_s", "consonant_rpvi_s", "vowel_npvi", "consonant_npvi",
)  # fmt: skip
WAVEFORM_FEATURES = VOICE_FEATURES + TIMING_FEATURES + RHYTHM_FEATURES

DIP_DB = 3.0
SHORTEST_CONSONANT_S = 0.02
FEWEST_VOICED_FRAMES = 3


def measure_waveform(recording: Recording) -> Measured:
    """All of WAVEFORM_FEATURES, in that order. Unlike the voice tasks' measures, none is withheld for noise."""
    if recording.duration_s < SHORTEST_S:
        return Measured.of(dict.fromkeys(WAVEFORM_FEATURES, Missing.TOO_SHORT))
    speech = find_speech(recording.samples)
    if not (stretches := speech.stretches):
        return Measured.of(dict.fromkeys(WAVEFORM_FEATURES, Missing.NO_SOUND))
    nuclei = [each for each in find_nuclei(analyse(recording.samples), DIP_DB) if each.voiced]
    vowels = [overlaps(stretch, nuclei) for stretch in stretches]
    every_vowel = [vowel for each in vowels for vowel in each]
    found = _voice(recording, every_vowel) | _timing(speech, len(every_vowel)) | rhythm(*_intervals(stretches, vowels))
    return Measured.of({name: found.get(name, Missing.UNVOICED) for name in WAVEFORM_FEATURES})


def rhythm(vowels_s: Sequence[float], consonants_s: Sequence[float]) -> dict[str, Value]:
    found: dict[str, Value] = dict.fromkeys(RHYTHM_FEATURES, Missing.TOO_FEW_SYLLABLES)
    if vowels_s:
        found["vowel_share"] = sum(vowels_s) / (sum(vowels_s) + sum(consonants_s))
    for kind, durations_s in (("vowel", np.array(vowels_s)), ("consonant", np.array(consonants_s))):
        if len(durations_s) > 1:
            changes_s = np.abs(np.diff(durations_s))
            found[f"{kind}_sd_s"] = durations_s.std()
            found[f"{kind}_varco"] = 100 * durations_s.std() / durations_s.mean()
            found[f"{kind}_rpvi_s"] = changes_s.mean()
            found[f"{kind}_npvi"] = 100 * np.mean(changes_s / ((durations_s[1:] + durations_s[:-1]) / 2))
    return found


def _intervals(stretches: Sequence[Span], vowels: Sequence[Sequence[Span]]) -> tuple[list[float], list[float]]:
    """Whatever of the speech is not a vowel is consonants. Vowels with nothing between them are one interval."""
    vowels_s: list[float] = []
    consonants_s: list[float] = []
    for stretch, held in zip(stretches, vowels, strict=True):
        edges = [Span(stretch.start_s, stretch.start_s), *held, Span(stretch.end_s, stretch.end_s)]
        for index, (before, vowel) in enumerate(pairwise(edges)):
            gap_s = vowel.start_s - before.end_s
            if gap_s >= SHORTEST_CONSONANT_S:
                consonants_s.append(gap_s)
            if index == len(held):
                continue
            if index and gap_s < SHORTEST_CONSONANT_S:
                vowels_s[-1] += gap_s + vowel.duration_s
            else:
                vowels_s.append(vowel.duration_s)
    return vowels_s, consonants_s


def _voice(recording: Recording, vowels: Sequence[Span]) -> dict[str, Value]:
    voice = Voice(recording.samples)
    pitch_hz, hnr_db = voice.pitch_hz(), voice.hnr_db()
    if min(len(pitch_hz), len(hnr_db)) < FEWEST_VOICED_FRAMES:
        return {}
    found = voice.perturbation_percent() | {
        "harmonic_share": float(np.mean(1 / (1 + 10 ** (-hnr_db / 10)))),
        "hnr_db": hnr_db.mean(),
        "pitch_mean_hz": pitch_hz.mean(),
        "pitch_sd_hz": pitch_hz.std(ddof=1),
        "pitch_min_hz": pitch_hz.min(),
        "pitch_max_hz": pitch_hz.max(),
    }
    formants_hz = voice.formants_hz(np.array([(each.start_s + each.end_s) / 2 for each in vowels])).reshape(-1, 2)
    if len(formants_hz := formants_hz[np.isfinite(formants_hz).all(axis=1)]):
        found["f1_hz"], found["f2_hz"] = formants_hz.mean(axis=0)
    return found


def _timing(speech: Speech, syllables: int) -> dict[str, Value]:
    stretches, power = speech.stretches, speech.power[speech.speaking]
    level_db = 10 * np.log10(np.maximum(power, speech.noise_power))
    speech_s, total_s = sum(each.duration_s for each in stretches), stretches[-1].end_s - stretches[0].start_s
    return {
        "intensity_mean_dbfs": 10 * np.log10(power.mean()),
        "intensity_sd_db": level_db.std(),
        "intensity_max_dbfs": level_db.max(),
        "signal_speech_s": speech_s,
        "signal_total_s": total_s,
        "signal_pause_s": sum(after.start_s - before.end_s for before, after in pairwise(stretches)),
        "signal_pause_count": len(stretches) - 1,
        "signal_speech_rate_sps": syllables / total_s,
        "signal_articulation_rate_sps": syllables / speech_s,
        "phonation_ratio": speech_s / total_s,
    }
