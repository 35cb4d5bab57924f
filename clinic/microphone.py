"""Recording and playback through PortAudio. Call from one thread.

Streams are polled over a deep buffer. A Python callback would drop sound whenever analysis holds the interpreter
lock, and PortAudio's ALSA callback thread can never be stopped once its sound server has gone.
"""

import itertools
import math
import time
import weakref
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np
import soxr

from inference.audio.recording import Recording, Samples
from inference.errors import GaeulError

BLOCK_S = 0.02
INPUT_BUFFER_S = 4.0
OUTPUT_BUFFER_S = 0.5
OUTPUT_TAIL_S = 0.2
STALLED_S = 3.0
LONGEST_TAKE_S = 20 * 60
FLOOR_DBFS = -90.0

_open_streams: "weakref.WeakSet[Any]" = weakref.WeakSet()


class Fault(StrEnum):
    """What went wrong with a capture. Its sentence is ``microphone.fault.<value>``."""

    LOST = "lost"
    FULL = "full"
    CLOSED = "closed"  # the window was closed or locked
    SILENT = "silent"
    OVERFLOW = "overflow"


@dataclass(frozen=True, eq=False)
class Capture:
    """One channel at the device's own rate."""

    samples: Samples
    rate_hz: int
    microphone: str
    fault: Fault | None = None

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz

    @property
    def usable(self) -> bool:
        """Worth keeping, as an interrupted take still is. One with gaps would falsify every timing measure."""
        return len(self.samples) > 0 and self.fault not in (Fault.SILENT, Fault.OVERFLOW)

    @property
    def interrupted(self) -> bool:
        """It ended before anyone pressed Stop. Scoring it would blame the speaker for what is missing."""
        return self.fault in (Fault.LOST, Fault.FULL, Fault.CLOSED)

    def recording(self, *, ongoing: bool = False) -> Recording:
        return Recording.from_samples(self.samples, self.rate_hz, ongoing=ongoing)


@dataclass(frozen=True)
class Level:
    rms_dbfs: float = FLOOR_DBFS
    peak: float = 0.0


def microphones() -> list[str]:
    """The names of the inputs that are plugged in now."""
    _rescan()
    return list(dict.fromkeys(device["name"] for device in _inputs()))


class Recorder:
    """Records from its creation until ``stop``. ``name`` is one of ``microphones()``, or None for the default."""

    def __init__(self, name: str | None = None) -> None:
        self._blocks: list[Samples] = []
        self._frames = 0
        self._level = Level()
        self._overflowed = self._lost = False
        try:
            self._open(name)
        except GaeulError:
            _rescan()
            self._open(name)
        self._heard_at_s = time.monotonic()

    def _open(self, name: str | None) -> None:
        audio = _portaudio()
        device = _find_input(name)
        self.microphone: str = device["name"]
        self.rate_hz: int = round(device["default_samplerate"])
        try:
            self._stream = _start(audio.InputStream, self.rate_hz, device=device["index"], latency=INPUT_BUFFER_S)
        except audio.PortAudioError:
            raise GaeulError("microphone_busy", name=self.microphone) from None

    @property
    def elapsed_s(self) -> float:
        return self._frames / self.rate_hz

    def poll(self) -> Level:
        """Take in the sound since the last call and give its level. Call it several times a second."""
        known = len(self._blocks)
        self._drain()
        if fresh := self._blocks[known:]:
            self._heard_at_s = time.monotonic()
            samples = np.concatenate(fresh)
            rms = max(float(np.sqrt(np.mean(samples**2))), 10 ** (FLOOR_DBFS / 20))
            self._level = Level(20 * math.log10(rms), float(np.abs(samples).max()))
        elif time.monotonic() - self._heard_at_s > STALLED_S:
            self._lost = True  # on some systems a lost device raises nothing
        return self._level

    def _drain(self) -> None:
        try:
            while not self.ended and (frames := self._stream.read_available) >= self.rate_hz * BLOCK_S / 2:
                block, overflowed = self._stream.read(frames)
                self._overflowed |= overflowed
                self._blocks.append(block[:, 0])
                self._frames += frames
        except _portaudio().PortAudioError:
            self._lost = True

    @property
    def ended(self) -> Fault | None:
        """Why the take cannot go on."""
        return Fault.LOST if self._lost else Fault.FULL if self.elapsed_s >= LONGEST_TAKE_S else None

    def so_far(self) -> Capture:
        samples = np.concatenate(self._blocks) if self._blocks else np.zeros(0, dtype=np.float32)
        return Capture(samples, self.rate_hz, self.microphone)

    def stop(self) -> Capture:
        self._drain()
        _close(self._stream)
        capture, fault = self.so_far(), self.ended
        if self._overflowed:
            fault = Fault.OVERFLOW
        elif not capture.samples.any() and (len(capture.samples) or not self._lost):
            fault = Fault.SILENT
        return replace(capture, fault=fault)


class Playback:
    """Plays on the default output. Call ``poll`` several times a second until ``finished``, then ``stop``."""

    def __init__(self, samples: Samples, rate_hz: int) -> None:
        try:
            self._open()
        except GaeulError:
            _rescan()
            self._open()
        self._samples: Samples = soxr.resample(samples, rate_hz, self._rate_hz)
        self._sent = 0
        self._clocked = self._polled_at_s = 0.0
        self.finished = False

    def _open(self) -> None:
        audio = _portaudio()
        try:
            self._rate_hz: int = round(audio.query_devices(kind="output")["default_samplerate"])
            self._stream = _start(audio.OutputStream, self._rate_hz, latency=OUTPUT_BUFFER_S)
            self._capacity: int = max(self._stream.write_available, round(self._stream.latency * self._rate_hz))
        except (audio.PortAudioError, UnicodeDecodeError):
            raise GaeulError("speaker_missing") from None

    def poll(self) -> float:
        """Fill the buffer, with silence after the end, and give the seconds that have been heard."""
        try:
            room: int = self._stream.write_available
            part = self._samples[self._sent : self._sent + room]
            self._stream.write(np.pad(part, (0, room - len(part))))
        except _portaudio().PortAudioError:
            raise GaeulError("speaker_missing") from None
        # A sound server takes more than its buffer holds, so the clock bounds what can have been heard.
        polled_at_s, self._polled_at_s = self._polled_at_s, time.monotonic()
        self._clocked = min(self._clocked + (self._polled_at_s - polled_at_s) * self._rate_hz, self._sent)
        self._sent += room
        heard = min(self._clocked, max(self._sent - self._capacity, 0))
        self.finished = heard >= len(self._samples) + OUTPUT_TAIL_S * self._rate_hz
        return min(heard, len(self._samples)) / self._rate_hz

    def stop(self) -> None:
        _close(self._stream)


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError:
        raise GaeulError("portaudio_missing") from None
    return sounddevice


def _rescan() -> None:
    """PortAudio lists devices only when it starts, and a restart would pull open streams away."""
    if not _open_streams:
        audio = _portaudio()
        audio._terminate()
        audio._initialize()


def _inputs() -> Iterator[dict[str, Any]]:
    """Asked for one by one, since one name that is not UTF-8 fails the whole list."""
    audio = _portaudio()
    for index in itertools.count():
        try:
            device = audio.query_devices(index)
        except UnicodeDecodeError:
            continue
        except audio.PortAudioError:
            return
        if device["max_input_channels"]:
            yield device


def _find_input(name: str | None) -> dict[str, Any]:
    """Never another microphone than the one named: its measures would differ with no sign of why."""
    default_index = _portaudio().default.device[0]
    for device in _inputs():
        if device["name"] == name or (name is None and device["index"] == default_index):
            return device
    raise GaeulError("microphone_none") if name is None else GaeulError("microphone_missing", name=name)


def _start(kind: Any, rate_hz: int, **options: object) -> Any:
    stream = kind(samplerate=rate_hz, blocksize=round(rate_hz * BLOCK_S), channels=1, dtype="float32", **options)
    try:
        stream.start()
    except BaseException:
        stream.close()
        raise
    _open_streams.add(stream)
    return stream


def _close(stream: Any) -> None:
    stream.close(ignore_errors=True)
    _open_streams.discard(stream)
