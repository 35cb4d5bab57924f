"""Original sound, kept without loss at the rate at which it was recorded."""

import io
import wave
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from inference.audio.recording import BLOCK_SAMPLES, Recording, Samples
from inference.result import Span

PCM16, FLOAT32 = "<i2", "<f4"
PCM16_SCALE = 2**15


@dataclass(frozen=True, eq=False)
class Audio:
    samples: Samples  # one channel, between -1 and 1
    rate_hz: int

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    def recording(self) -> Recording:
        return Recording.from_samples(self.samples, self.rate_hz)

    def part(self, span: Span) -> "Audio":
        return Audio(self.samples[self._slice(span)], self.rate_hz)

    def without(self, cuts: Iterable[Span]) -> "Audio":
        """Splice each cut out in turn. Muting it instead would count another voice as the patient's pause."""
        samples = self.samples
        for cut in cuts:
            samples = np.delete(samples, self._slice(cut))
        return Audio(samples, self.rate_hz)

    def pack(self) -> tuple[str, bytes]:
        """An encoding and its bytes: 16 bits a sample where that loses nothing."""
        whole = np.empty(len(self.samples), PCM16)
        for start in range(0, len(whole), BLOCK_SAMPLES):
            scaled = self.samples[start : start + BLOCK_SAMPLES] * PCM16_SCALE
            whole[start : start + BLOCK_SAMPLES] = part = np.clip(scaled, -PCM16_SCALE, PCM16_SCALE - 1).astype(PCM16)
            if not np.array_equal(part, scaled):
                return FLOAT32, self.samples.astype(FLOAT32, copy=False).tobytes()
        return PCM16, whole.tobytes()

    @classmethod
    def unpack(cls, rate_hz: int, encoding: str, data: bytes) -> "Audio":
        samples = np.frombuffer(data, encoding).astype(np.float32)
        return cls(samples / np.float32(PCM16_SCALE) if encoding == PCM16 else samples, rate_hz)

    def wav(self) -> bytes:
        encoding, data = self.pack()
        if encoding != PCM16:
            data = np.clip(self.samples.astype(np.float64) * 2**31, -(2**31), 2**31 - 1).astype("<i4").tobytes()
        buffer = io.BytesIO()
        with wave.open(buffer, "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(np.dtype(encoding).itemsize)
            file.setframerate(self.rate_hz)
            file.writeframes(data)
        return buffer.getvalue()

    def _slice(self, span: Span) -> slice:
        return slice(max(0, round(span.start_s * self.rate_hz)), max(0, round(span.end_s * self.rate_hz)))
