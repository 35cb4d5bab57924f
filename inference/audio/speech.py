"""Find the speech in a recording, and the silences within it.

Sound is what rises above the room's own noise. Speech is the vowels in it, with the consonants beside them,
so a breath or a click in a pause does not end the pause.
"""

from dataclasses import dataclass

import numpy as np

from inference.audio.frames import Mask, analyse, bridge, runs, widen
from inference.audio.recording import FRAMES_PER_S, Samples
from inference.result import Span

SHORTEST_PAUSE_FRAMES = 25
DIGITAL_SILENCE = 1e-11
NOISE_SPAN_FRAMES = 8
ABOVE_NOISE = 10 ** (8 / 10)
BELOW_PEAK = 10 ** (-35 / 10)
LOUD_BELOW_PEAK = 10 ** (-15 / 10)
VOICED = 0.28
SHORTEST_VOICE_FRAMES = 4
CLOSURE_FRAMES = 15
CONSONANT_FRAMES = 30
SHORTEST_WHISPER_FRAMES = 10
STRAYS = ((10, 10 ** (-10 / 10)), (25, 10 ** (-20 / 10)))  # at most so many frames, and so far below the peak


@dataclass(frozen=True, eq=False)
class Speech:
    """Masks have an entry each 10 ms."""

    speaking: Mask  # with gaps too short to be pauses filled
    audible: Mask  # the speech, and any other loud sound, which might be a whispered word
    voiced: Mask
    power: Samples
    noise_power: float

    @property
    def stretches(self) -> list[Span]:
        """The speech between one pause and the next."""
        return [Span(start / FRAMES_PER_S, end / FRAMES_PER_S) for start, end in runs(self.speaking)]


def find_speech(samples: Samples) -> Speech:
    frames = analyse(samples)
    power = frames.power
    noise = _noise_floor(frames.band_power)
    peak = float(np.sort(power)[-min(len(power), 5)])
    above = _smooth(frames.band_power, 3) > noise * ABOVE_NOISE
    sound = np.asarray((above & (frames.band_power > max(peak * BELOW_PEAK, DIGITAL_SILENCE))).any(axis=1))
    voiced = _lasting(sound & above[:, 0] & (frames.periodicity > VOICED), SHORTEST_VOICE_FRAMES)
    loud = _lasting(sound & (power > peak * LOUD_BELOW_PEAK), SHORTEST_WHISPER_FRAMES)

    # A harsh or creaky vowel has no pitch, but unlike a breath it is strong in the lowest band.
    vowels = voiced | _lasting(
        above[:, 0] & (frames.band_power[:, 0] > peak * LOUD_BELOW_PEAK), SHORTEST_VOICE_FRAMES + 2
    )
    core = vowels if vowels.any() else loud
    speaking = bridge(_lasting(sound, 2) & (widen(core, CONSONANT_FRAMES) | loud), CLOSURE_FRAMES)
    for start, end in runs(speaking):
        speaking[start:end] = core[start:end].any()
    speaking = bridge(speaking, SHORTEST_PAUSE_FRAMES)
    return Speech(
        _without_strays(speaking, power / max(peak, DIGITAL_SILENCE)),
        speaking | loud,
        voiced,
        power,
        float(noise.sum()),
    )


def _without_strays(speaking: Mask, loudness: Samples) -> Mask:
    """A lip smack or a faint blip before or after the reading would stretch a word to reach it."""
    stretches = [
        (start, end)
        for start, end in runs(speaking)
        if not any(end - start <= frames and loudness[start:end].max() < most for frames, most in STRAYS)
    ]
    kept = speaking.copy()
    if stretches:
        kept[: stretches[0][0]] = kept[stretches[-1][1] :] = False
    return kept


def _noise_floor(band_power: Samples) -> Samples:
    """By band. Digital silence, as an editor or a noise gate leaves, says nothing about the room."""
    room = band_power[~widen(band_power.sum(axis=1) <= DIGITAL_SILENCE, 2)]
    if len(room) < NOISE_SPAN_FRAMES:
        return np.full(band_power.shape[1], DIGITAL_SILENCE, dtype=np.float32)
    return np.asarray(np.percentile(_smooth(room, NOISE_SPAN_FRAMES), 4, axis=0))


def _smooth(values: Samples, frames: int) -> Samples:
    padded = np.pad(values, ((frames // 2, (frames - 1) // 2), (0, 0)), mode="edge")
    return np.asarray(sum(padded[shift : shift + len(values)] for shift in range(frames)) / frames)


def _lasting(mask: Mask, frames: int) -> Mask:
    kept = np.zeros_like(mask)
    for start, end in runs(mask):
        kept[start:end] = end - start >= frames
    return kept
