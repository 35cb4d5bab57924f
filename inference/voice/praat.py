"""Every call to Praat. It is not thread-safe, so one call runs at a time; it holds the GIL, so calls are kept short."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inference.audio.recording import RATE_HZ, Samples
from inference.features.measured import Missing, Value

PITCH_FLOOR_HZ, PITCH_CEILING_HZ = 60.0, 600.0
OWN_RANGE = 1.6  # times the usual pitch, either way
HNR_FLOOR_HZ = 75.0
LOW_VOICE_HZ = 160.0
FORMANT_CEILINGS_HZ = (5000, 5500)  # Praat's advice for men and for women
SHORTEST_S = 0.2  # Praat refuses a sound shorter than its windows
PERIODS = (0, 0, 0.0001, 0.02, 1.3)  # the whole sound, then Praat's standard limits on a period
AMPLITUDE_FACTOR = 1.6
UNVOICED_HNR_DB = -200
CEPSTRUM_PIECE_S = 0.5
CEPSTRUM_WINDOW_S = 6 / PITCH_FLOOR_HZ

_LOCK = threading.Lock()


class Voice:
    """At least SHORTEST_S of sound."""

    def __init__(self, samples: Samples, range_hz: tuple[float, float] = (PITCH_FLOOR_HZ, PITCH_CEILING_HZ)) -> None:
        self.range_hz = range_hz
        self._samples = samples
        self._sound = _sound(samples)
        self._pitch = _call(self._sound, "To Pitch", 0.0, *range_hz)

    @classmethod
    def sustained(cls, samples: Samples) -> "Voice":
        """Tracked a second time around its own pitch: in the wide range an echo or a rough voice drops an octave."""
        wide = cls(samples)
        if not len(pitch_hz := wide.pitch_hz()):
            return wide
        usual_hz = float(np.quantile(pitch_hz, 0.75))
        return cls(samples, (max(usual_hz / OWN_RANGE, PITCH_FLOOR_HZ), usual_hz * OWN_RANGE))

    def pitch_hz(self) -> NDArray[np.float64]:
        """Of the voiced frames."""
        track = self._track_hz()
        return track[track > 0]

    @property
    def voiced_share(self) -> float:
        return float(np.mean(self._track_hz() > 0))

    def perturbation_percent(self) -> dict[str, Value]:
        pulses = _call([self._sound, self._pitch], "To PointProcess (cc)")
        jitters = {"jitter": "local", "jitter_ddp": "ddp", "jitter_ppq": "ppq5"}
        shimmers = {"shimmer": "local", "shimmer_apq": "apq11"}
        shares = {name: _call(pulses, f"Get jitter ({kind})", *PERIODS) for name, kind in jitters.items()} | {
            name: _call([self._sound, pulses], f"Get shimmer ({kind})", *PERIODS, AMPLITUDE_FACTOR)
            for name, kind in shimmers.items()
        }
        return {
            f"{name}_percent": 100 * each if np.isfinite(each) else Missing.UNVOICED for name, each in shares.items()
        }

    def hnr_db(self) -> NDArray[np.float64]:
        """Of the frames that are not silent."""
        floor_hz = min(HNR_FLOOR_HZ, self.range_hz[0])
        frames: NDArray[np.float64] = _call(self._sound, "To Harmonicity (cc)", 0.01, floor_hz, 0.1, 1.0).values[0]
        return np.extract(frames != UNVOICED_HNR_DB, frames)

    def cpps_db(self) -> float:
        """With the settings of Murton et al. 2020. It is a mean over frames, so pieces that share no frame add up."""
        margin = round(CEPSTRUM_WINDOW_S * RATE_HZ)
        length = len(self._samples) - margin
        count = max(round(length / (CEPSTRUM_PIECE_S * RATE_HZ)), 1)
        pieces = (self._samples[length * i // count : length * (i + 1) // count + margin] for i in range(count))
        cepstra = (_call(_sound(piece), "To PowerCepstrogram", PITCH_FLOOR_HZ, 0.002, 5000, 50) for piece in pieces)
        settings = (False, 0.01, 0.001, 60, 330, 0.05, "Parabolic", 0.001, 0, "Straight", "Robust")
        return float(np.mean([_call(each, "Get CPPS", *settings) for each in cepstra]))

    def formants_hz(self, times_s: NDArray[np.float64]) -> NDArray[np.float64]:
        """The first two, a row for each of these times. NaN where Praat finds none."""
        ceiling_hz = FORMANT_CEILINGS_HZ[int(np.median(self.pitch_hz()) > LOW_VOICE_HZ)]
        formants = _call(self._sound, "To Formant (burg)", 0.01, 5, ceiling_hz, 0.025, 50)
        with _LOCK:
            return np.array([[formants.get_value_at_time(number, at_s) for number in (1, 2)] for at_s in times_s])

    def _track_hz(self) -> NDArray[np.float64]:
        return np.asarray(self._pitch.selected_array["frequency"], dtype=np.float64)


def _sound(samples: Samples) -> Any:
    import parselmouth

    with _LOCK:
        return parselmouth.Sound(samples.astype(np.float64).ravel(), RATE_HZ)


def _call(objects: Any, command: str, *arguments: object) -> Any:
    from parselmouth.praat import call

    with _LOCK:
        return call(objects, command, *arguments)
