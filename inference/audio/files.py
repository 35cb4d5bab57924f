"""Read any audio or video file that FFmpeg knows."""

from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from inference.audio.recording import LONGEST_S, Recording, Samples
from inference.errors import GaeulError


def read_recording(path: Path) -> Recording:
    return Recording.from_samples(*read_original(path), path=str(path))


def read_original(path: Path) -> tuple[Samples, int]:
    """One channel at the file's own rate, and that rate."""
    try:
        with path.open("rb") as file:
            return decode(file, str(path))
    except FileNotFoundError:
        raise GaeulError("file_missing", path=str(path)) from None
    except OSError as error:
        raise GaeulError("file_unreadable", path=str(path), cause=error.strerror) from None


def decode(file: BinaryIO, name: str) -> tuple[Samples, int]:
    """Decode an open file. With no protocol allowed, a playlist cannot make FFmpeg open anything else."""
    try:
        with av.open(file, mode="r", options={"protocol_whitelist": "none"}, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise GaeulError("not_audio", path=name)
            channels, rate_hz = _channels(container, name)
    except (av.FFmpegError, ValueError):
        raise GaeulError("not_audio", path=name) from None
    if not np.isfinite(channels).all():
        raise GaeulError("audio_damaged", path=name)
    # The loudest channel, not the mean: the other may be silent or inverted.
    return channels[np.argmax(channels.var(axis=1))].copy(), rate_hz


def _channels(container: av.container.InputContainer, name: str) -> tuple[Samples, int]:
    to_float = av.AudioResampler(format="fltp")
    blocks: list[Samples] = []
    length = rate_hz = 0
    for frame in container.decode(audio=0):
        for block in to_float.resample(frame):
            blocks.append(np.asarray(block.to_ndarray(), dtype=np.float32))
            length, rate_hz = length + block.samples, block.sample_rate
        if length > LONGEST_S * rate_hz:
            raise GaeulError("audio_too_long", path=name, minutes=LONGEST_S // 60)
    if not length:
        raise GaeulError("audio_empty", path=name)
    return np.concatenate(blocks, axis=1), rate_hz
