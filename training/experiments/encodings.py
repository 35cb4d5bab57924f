"""What the baselines need of each recording, kept on disk: frozen encoder states and waveform features."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from math import ceil
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from inference import __version__
from inference.audio.recording import RATE_HZ, Recording, Samples
from inference.bundles.bundle import Bundle, digest
from inference.features.waveform import measure_waveform
from inference.recogniser.whisper import Whisper
from inference.runtime import Device, Precision
from inference.speech_text import spoken_span
from training.corpora import Row
from training.experiments.wav2vec2 import Wav2Vec2
from training.progress import progress

States = NDArray[np.float16]
"""(80 ms step, channel)."""

ENCODERS = ("Whisper", "wav2vec2")
FRAMES_A_STEP = 4
LONGEST_SAMPLES = 29 * RATE_HZ


@dataclass(frozen=True)
class Encodings:
    bundle: Bundle
    folder: Path

    def waveform(self, rows: Sequence[Row]) -> list[dict[str, float | None]]:
        paths = self._stored(
            rows, "Waveform", lambda recording: msgspec.json.encode(measure_waveform(recording).values)
        )
        return [msgspec.json.decode(path.read_bytes()) for path in paths]

    def states(self, rows: Sequence[Row], encoder: str) -> list[States]:
        """Of the speech, without the silence at either end."""
        whisper = cache(lambda: Whisper(self.bundle.folder, self.bundle.manifest.whisper, Device.CPU, Precision.INT8))
        wav2vec2 = cache(lambda: Wav2Vec2(self.folder))

        def listen(samples: Samples) -> Samples:
            if encoder == "Whisper":
                return whisper().listen(samples, rows[0].language).states
            return wav2vec2().states(samples)

        def encode(recording: Recording) -> bytes:
            span = spoken_span(recording.samples)
            samples = recording.samples[round(span.start_s * RATE_HZ) : round(span.end_s * RATE_HZ)]
            frames = np.concatenate([*map(listen, np.array_split(samples, ceil(len(samples) / LONGEST_SAMPLES)))])
            steps = [part.mean(axis=0) for part in np.array_split(frames, ceil(len(frames) / FRAMES_A_STEP))]
            np.save(file := BytesIO(), np.array(steps, dtype=np.float16))
            return file.getvalue()

        return [np.load(path) for path in self._stored(rows, encoder, encode)]

    def _stored(self, rows: Sequence[Row], kind: str, compute: Callable[[Recording], bytes]) -> list[Path]:
        self.folder.mkdir(parents=True, exist_ok=True)
        paths = []
        for row in progress(rows, kind):
            key = repr((__version__, self.bundle.manifest.recogniser, digest(row.path), row.span))
            paths.append(path := self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.{kind.lower()}")
            if not path.exists():
                unfinished = path.with_suffix(".unfinished")
                unfinished.write_bytes(compute(row.recording()))
                unfinished.replace(path)
        return paths
