"""Faults planted in the sound of a correct reading. None leaves a trace that only a splice would."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

import numpy as np

from inference.audio.frames import HOP, analyse
from inference.audio.recording import RATE_HZ, Samples
from inference.result import Language, Span, Word
from inference.spelling import letters
from inference.voice.nuclei import find_nuclei
from training.tuning.examples import Example, Piece
from training.tuning.splicing import Fault, Splicer, places_for

MUTED_S = (0.15, 0.25)
FADE_S = 0.015
SYLLABLE_DIP_DB = 2.0
ROOM_FRAMES = 12
RESTART_WORDS = (2, 3)
OTHER_LENGTH = (0.8, 1.3)
OTHER_PITCH = (0.88, 1.12)
OTHER_FORMANTS = (0.97, 1.03)
OTHER_LEVEL = (0.7, 1.3)


class Plant(StrEnum):
    MUTED_ZEROS = "a syllable muted with zeros"
    MUTED_ROOM = "a syllable muted with the room's noise"
    CUT = "a word cut out"
    PAUSED = "a pause put between two words"
    COPIED = "a word repeated: the same samples"
    VARIED = "a word repeated: other length, pitch, formants and level"
    RESAID = "a word repeated: another time that the speaker said it"
    RESTARTED = "two or three words repeated, varied"


MUTES = (Plant.MUTED_ZEROS, Plant.MUTED_ROOM)
REPETITIONS = (Plant.COPIED, Plant.VARIED, Plant.RESAID, Plant.RESTARTED)


@dataclass(frozen=True, eq=False)
class Planted:
    samples: Samples
    words: range  # those of the intact reading that the fault touches
    muted: Span | None = None


def as_example(speaker: str, language: Language, samples: Samples, words: Sequence[Word]) -> Example:
    lead, *parts = np.split(
        samples, [round(time_s * RATE_HZ) for word in words for time_s in (word.start_s, word.end_s)]
    )
    cut = zip(words, parts[::2], parts[1::2], strict=True)
    pieces = (Piece(word.text, sound, silence, False) for word, sound, silence in cut)
    return Example(speaker, language, lead, tuple(pieces))


def plant(
    example: Example, kind: Plant, right: Sequence[bool], others: Sequence[Piece], random: Random
) -> Planted | None:
    """On words that are ``right``, or None if there is no place. ``others`` come from the speaker's other takes."""
    if kind in MUTES:
        return _mute(example, kind, right, random)
    fault = {Plant.CUT: Fault.SKIPPED, Plant.PAUSED: Fault.PAUSED}.get(kind, Fault.REPEATED)
    size = random.choice(RESTART_WORDS) if kind is Plant.RESTARTED else 1
    resaid = {letters(other.text): other.sound for other in others}
    places = [at for at in places_for(example, fault) if sum(right[at : at + size]) == size]
    places = [at for at in places if kind is not Plant.RESAID or letters(example.pieces[at].text) in resaid]
    if not places:
        return None
    at = random.choice(places)
    *before, last = example.pieces[at : at + size]
    sound = np.concatenate([*(part for piece in before for part in (piece.sound, piece.silence)), last.sound])
    joined = (*example.pieces[:at], replace(last, sound=sound), *example.pieces[at + size :])
    # The splicer fills gaps from the lead, which may hold a breath.
    quiet = replace(example, lead=_room(example.samples, len(example.lead) + ROOM_FRAMES * HOP), pieces=joined)
    if kind in (Plant.VARIED, Plant.RESTARTED, Plant.RESAID):
        other = resaid[letters(last.text)] if kind is Plant.RESAID else _varied(sound, random)
        other = other * (random.uniform(*OTHER_LEVEL) * float(sound.std()) / max(float(other.std()), 1e-6))
        quiet = replace(quiet, pieces=(*joined[:at], replace(last, sound=other), *joined[at + 1 :]))
    spliced = Splicer([]).plant(quiet, fault, at, random)
    assert spliced is not None
    if fault is Fault.REPEATED:
        spliced = replace(spliced, pieces=(*spliced.pieces[: at + 1], *joined[at:]))
    return Planted(spliced.samples, range(at, at + size))


def _mute(example: Example, kind: Plant, right: Sequence[bool], random: Random) -> Planted | None:
    """A syllable is found from loudness alone, so its place owes nothing to the recogniser."""
    samples, spans = example.samples, example.spans
    choices = []
    for nucleus in find_nuclei(analyse(samples), SYLLABLE_DIP_DB):
        middle_s, half_s = (nucleus.start_s + nucleus.end_s) / 2, random.uniform(*MUTED_S) / 2
        muted = Span(middle_s - half_s, middle_s + half_s)
        touched = [at for at, span in enumerate(spans) if span.start_s < muted.end_s and muted.start_s < span.end_s]
        if nucleus.voiced and touched and all(right[at] for at in touched):
            choices.append((muted, range(touched[0], touched[-1] + 1)))
    if not choices:
        return None
    muted, words = random.choice(choices)
    times_s = np.arange(len(samples)) / RATE_HZ
    kept = np.clip(np.maximum(muted.start_s - times_s, times_s - muted.end_s) / FADE_S, 0, 1)
    filling = _room(samples, len(samples)) if kind is Plant.MUTED_ROOM else 0.0
    return Planted(np.asarray(samples * kept + filling * (1 - kept), dtype=np.float32), words, muted)


def _room(samples: Samples, length: int) -> Samples:
    """The recording's quietest stretch that is not digital silence, to and fro."""
    power = analyse(samples).power
    sums = np.convolve(np.where(power > 0, power, 1), np.ones(min(ROOM_FRAMES, len(power))), "valid")
    quietest = samples[int(sums.argmin()) * HOP :][: ROOM_FRAMES * HOP]
    return np.resize(np.concatenate([quietest, quietest[::-1]]), length)


def _varied(sound: Samples, random: Random) -> Samples:
    """Resynthesised by Praat's overlap-add."""
    import parselmouth
    from parselmouth.praat import call, run

    run(f"random_initializeWithSeedUnsafelyButPredictably({random.randrange(1 << 30)})")
    pitch, formants, length = (random.uniform(*limits) for limits in (OTHER_PITCH, OTHER_FORMANTS, OTHER_LENGTH))
    original = parselmouth.Sound(sound.astype(np.float64), RATE_HZ)
    changed = call(original, "Change speaker", 75, 600, formants, pitch, random.uniform(0.5, 1.5), length)
    return np.asarray(changed.values[0], dtype=np.float32)
