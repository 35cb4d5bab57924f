"""Read one channel of an audio or video file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from inference.audio.channels import frame_power, speech_channel
from inference.audio.recording import RATE_HZ, Recording, Samples
from inference.audio.source import Source
from inference.errors import GaeulError
from inference.inputs import MEGABYTE, opened

MOST_BYTES = 20_000 * MEGABYTE
MOST_HELD_SAMPLES = 8_000_000  # of all channels; a larger file is decoded again rather than held
MOST_ORIGINAL_SAMPLES = 30_000_000  # 10 minutes at 48 kHz
LARGEST_SAMPLE = 2.0**32  # floats are sometimes saved on the scale of integers


@dataclass(frozen=True, eq=False)
class _Channel:
    blocks: Iterable[Samples]
    rate_hz: int
    length: int
    mean: float

    def recording(self, name: str) -> Recording:
        return Recording.from_blocks(self.blocks, self.rate_hz, self.length, self.mean, name)


def check_recording(path: Path) -> None:
    """Refuse a file that is missing, empty, cut, too long or not sound, at far less cost than reading it."""
    with _source(path) as source:
        if source.floating:
            for block, _ in source.blocks():
                _peaks(block, source.name)


def read_recording(path: Path) -> Recording:
    with _source(path) as source:
        return _speech(source).recording(source.name)


def read_original(path: Path) -> tuple[Samples, int]:
    with opened(path, MOST_BYTES) as file:
        return decode(file, str(path))


def decode(file: BinaryIO, name: str) -> tuple[Samples, int]:
    """One channel and its rate. That is the file's own, unless the file is too long to hold at it."""
    channel = _speech(Source.checked(file, name))
    if channel.length > MOST_ORIGINAL_SAMPLES and channel.rate_hz >= RATE_HZ:
        return channel.recording(name).samples, RATE_HZ
    return np.concatenate(list(channel.blocks)), channel.rate_hz


@contextmanager
def _source(path: Path) -> Iterator[Source]:
    with opened(path, MOST_BYTES) as file:
        yield Source.checked(file, str(path))


def _speech(source: Source) -> _Channel:
    held: list[Samples] = []
    powers, sums, peaks = [], [], []
    length = size = rate_hz = 0
    for block, rate_hz in source.blocks():
        length, size = length + len(block), size + block.size
        peaks.append(_peaks(block, source.name))
        sums.append([float(channel.sum()) for channel in block.T])
        if block.shape[1] > 1:
            powers.append(frame_power(block, rate_hz))
        held = [*held, block] if size <= MOST_HELD_SAMPLES else []
    if not length:
        raise GaeulError("audio_empty", path=source.name)
    index = speech_channel(np.concatenate(powers)) if powers else 0
    # Floats beyond full scale are loud, not clipped. Flat tops still show as clipping once they are brought down to it.
    peak = max(1.0, *(each[index] for each in peaks)) if source.floating else 1.0
    blocks = (block[:, index] / np.float32(peak) for block in held or (block for block, _ in source.blocks()))
    return _Channel(blocks, rate_hz, length, sum(each[index] for each in sums) / length / peak)


def _peaks(block: Samples, name: str) -> list[float]:
    peaks = [float(np.abs(channel).max()) for channel in block.T]
    if not all(peak <= LARGEST_SAMPLE for peak in peaks):  # NaN fails every comparison
        raise GaeulError("audio_not_numbers", path=name)
    return peaks
