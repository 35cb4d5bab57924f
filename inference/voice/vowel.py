"""A sustained vowel: how long, how high and how steady."""

from inference.audio.frames import HOP
from inference.audio.recording import FRAMES_PER_S, Recording
from inference.features.measured import Measured, Missing, Value
from inference.voice.phonation import Phonation, find_phonation
from inference.voice.praat import Voice

PITCH_MEASURES = ("pitch_mean_hz", "pitch_sd_hz")
QUALITY_MEASURES = ("jitter_percent", "shimmer_percent", "hnr_db", "cpps_db")
VOWEL_MEASURES = ("phonation_time_s", *PITCH_MEASURES, *QUALITY_MEASURES)

LOWEST_QUALITY_SNR_DB = 30.0
CLEAN_HNR_DB = 20.0  # noise only makes a voice look worse, so one this clean needs no proof of a quiet room
SHORTEST_STEADY_FRAMES = 50
LEAST_VOICED = 0.5
LEAST_VOICED_FOR_PERIODS = 0.8
MOST_CLIPPED = 0.02


def measure_vowel(recording: Recording) -> Measured:
    phonation = find_phonation(recording.samples)
    if isinstance(phonation, Missing):
        return Measured.of(dict.fromkeys(VOWEL_MEASURES, phonation))
    duration_s = (phonation.whole.stop - phonation.whole.start) / FRAMES_PER_S
    return Measured.of(
        {"phonation_time_s": Missing.CUT_OFF if phonation.cut_off else duration_s, **_steadiness(recording, phonation)}
    )


def _steadiness(recording: Recording, phonation: Phonation) -> dict[str, Value]:
    steady = phonation.steady
    if steady.stop - steady.start < SHORTEST_STEADY_FRAMES:
        return dict.fromkeys(PITCH_MEASURES + QUALITY_MEASURES, Missing.TOO_SHORT)
    voice = Voice.sustained(recording.samples[steady.start * HOP : steady.stop * HOP])
    pitch: dict[str, Value] = dict.fromkeys(PITCH_MEASURES, Missing.UNVOICED)
    if voice.voiced_share >= LEAST_VOICED:
        pitch = {"pitch_mean_hz": voice.pitch_hz().mean(), "pitch_sd_hz": voice.pitch_hz().std(ddof=1)}
    if recording.clipped is not None and recording.clipped[steady].mean() > MOST_CLIPPED:
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.CLIPPED)
    if phonation.snr_db is not None and phonation.snr_db < LOWEST_QUALITY_SNR_DB:
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.TOO_NOISY)
    quality = voice_quality(voice)
    hnr_db = quality["hnr_db"]
    if phonation.snr_db is None and (isinstance(hnr_db, Missing) or hnr_db < CLEAN_HNR_DB):
        return pitch | dict.fromkeys(QUALITY_MEASURES, Missing.NOISE_UNKNOWN)
    return pitch | quality


def voice_quality(voice: Voice) -> dict[str, Value]:
    """CPPS needs no periods, so a voice too rough for the others still has it."""
    found: dict[str, Value] = dict.fromkeys(QUALITY_MEASURES, Missing.UNVOICED)
    if voice.voiced_share >= LEAST_VOICED_FOR_PERIODS:
        found |= voice.perturbation_percent() | {"hnr_db": voice.hnr_db().mean()}
    return {name: found[name] for name in QUALITY_MEASURES} | {"cpps_db": voice.cpps_db()}
