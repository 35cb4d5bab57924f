"""The sound in an audio or video file, through FFmpeg. Whether it is whole and within the limits needs no decoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from inference.audio import framing
from inference.audio.recording import LONGEST_S, Samples
from inference.errors import GaeulError
from inference.inputs import MEGABYTE

# No playlist is among these, nor a format in which no cut would show.
FORMATS = "wav,flac,mp3,aac,mov,ogg,matroska,amr,aiff,asf,avi,caf,au,w64,mpegts,flv,nistsphere,wv"
ESTIMATED_LENGTH = ("mp3", "aac", "amr")  # FFmpeg guesses theirs from the file's size
BARE_FRAMES = ("aac", "flac", "amr")  # each decodes without those before it
LOWEST_RATE_HZ, HIGHEST_RATE_HZ = 8000, 192_000
MOST_CHANNELS = 8
MOST_PACKETS = LONGEST_S * 110  # codecs make 10 to 100 a second; far more is slow even to count
SLOW_TO_WALK_BYTES = 100 * MEGABYTE
TOLERANCE_S = 0.1
BLOCK_FRAMES = 2**16


@dataclass(frozen=True)
class Source:
    file: BinaryIO
    name: str
    unfinished: bool
    floating: bool  # stored as floats, which may pass full scale unclipped, or be no numbers at all

    @classmethod
    def checked(cls, file: BinaryIO, name: str) -> "Source":
        if not (size := file.seek(0, io.SEEK_END)):
            raise GaeulError("audio_empty", path=name)
        if size > SLOW_TO_WALK_BYTES:
            _look_past_the_limit(file, name)
        wav = framing.wav_data(file)
        unfinished = bool(wav and wav.unfinished)
        with _container(file, name, unfinished) as container:
            codec = container.streams.audio[0].codec_context
            _check_shape(codec.sample_rate, codec.layout.nb_channels, name)
            if wav and codec.name.startswith("pcm_") and codec.bit_rate:
                _check_length(wav.present_bytes * 8 / codec.bit_rate, name)
                if wav.missing_bytes * 8 / codec.bit_rate > TOLERANCE_S:
                    raise GaeulError("audio_cut", path=name)
                if not wav.present_bytes:
                    raise GaeulError("audio_empty", path=name)
            elif (wav and wav.missing_bytes) or _lacks_packets(container, file, name, unfinished):
                raise GaeulError("audio_cut", path=name)
            return cls(file, name, unfinished, codec.name.startswith("pcm_f"))

    def blocks(self) -> Iterator[tuple[Samples, int]]:
        """(sample, channel) and the rate. Where rate or channels change on the way, those of the start stand."""
        with _container(self.file, self.name, self.unfinished) as container:
            layout, rate_hz, length = None, 0, 0
            for (_, its_rate_hz, _), frames in groupby(_frames(container), _shape):
                first = next(frames)
                _check_shape(its_rate_hz, first.layout.nb_channels, self.name)
                layout, rate_hz = layout or first.layout, rate_hz or its_rate_hz
                to_float = av.AudioResampler("flt", layout, rate_hz, BLOCK_FRAMES, threads=1)
                for frame in chain([first], frames, [None]):
                    for block in to_float.resample(frame):
                        length += block.samples
                        _check_length(length / rate_hz, self.name)
                        yield np.asarray(block.to_ndarray(), np.float32).reshape(block.samples, -1), rate_hz


class _Nameless:
    """A file without its name, so that content alone tells the format. A seek that cannot be made fails quietly."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.read, self.tell = file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError, OverflowError):
            return -1


@contextmanager
def _container(file: BinaryIO, name: str, unfinished: bool) -> Iterator[InputContainer]:
    """With no protocol allowed, nothing in a file can make FFmpeg open anything else."""
    options = {
        "protocol_whitelist": "none",
        "format_whitelist": FORMATS,
        "ignore_length": str(int(unfinished)),
        "max_probe_packets": "1",  # or FFmpeg spends longer searching a WAV for other codecs than decoding it
    }
    code = "audio_damaged" if framing.begins_as_sound(file) else "not_audio"
    file.seek(0)
    try:
        with av.open(_Nameless(file), "r", container_options=options, metadata_errors="ignore") as container:
            if not container.streams.audio or container.streams.audio[0].codec_context is None:
                raise GaeulError("no_sound_track", path=name)
            code = "audio_damaged"
            yield container
    except (av.FFmpegError, ValueError):
        raise GaeulError(code, path=name) from None


def _look_past_the_limit(file: BinaryIO, name: str) -> None:
    """A FLAC's frames carry their times, so one seek finds what counting them would take seconds to."""
    with _container(file, name, unfinished=False) as container, suppress(av.FFmpegError):
        if container.format.name == "flac":
            container.seek((LONGEST_S + 10) * av.time_base)
            for packet in islice(_packets(container), 1):
                _check_length(float((packet.pts or 0) * (packet.time_base or 0)), name)


def _lacks_packets(container: InputContainer, file: BinaryIO, name: str, unfinished: bool) -> bool:
    """Go through the packets, since a stated length may be absent or false."""
    kind, stream = container.format.name, container.streams.audio[0]
    tick_s = float(stream.time_base or 0)
    stated_s = 0.0 if unfinished or kind in ESTIMATED_LENGTH else _stated_s(container)
    _check_length(stated_s, name)
    shortest_s = stream.codec_context.frame_size / stream.codec_context.sample_rate
    count = ticks = 0
    first = last = None
    for last in _packets(container):
        first, count, ticks = first or last, count + 1, ticks + (last.duration or 0)
        if not count % 1000:
            _check_length(max(ticks * tick_s, count * shortest_s, count / MOST_PACKETS * LONGEST_S), name)
    if first is None or last is None:
        raise GaeulError("audio_cut" if stated_s else "audio_empty", path=name)
    # Matroska rounds each packet's duration to a millisecond, so there the last one's time tells more.
    found_s = ((last.pts or 0) + (last.duration or 0) if kind.startswith("matroska") else ticks) * tick_s
    _check_length(found_s, name)
    if kind == "mp3":
        stated = framing.mp3_stated_frames(file, first.pos or 0)
        cut = count < stated - 2 if count <= stated else framing.mp3_frame_is_cut(bytes(last))
    else:
        broken_off = last.is_corrupt and not stream.codec_context.name.startswith(("pcm_", "adpcm_", "gsm"))
        cut = broken_off or found_s < stated_s - TOLERANCE_S or framing.is_cut(file, kind)
    if kind in BARE_FRAMES and not cut:
        _decoder(container).decode(last)  # fails on half a frame
    return cut


def _stated_s(container: InputContainer) -> float:
    stream = container.streams.audio[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0


def _packets(container: InputContainer) -> "Iterator[av.Packet[av.AudioStream]]":
    stream = container.streams.audio[0]
    for other in container.streams:
        if other.index != stream.index:
            other.discard = av.stream.Discard.all
    is_mp3 = container.format.name == "mp3"
    for packet in container.demux(stream):
        if is_mp3 and packet.size > framing.LONGEST_MP3_FRAME and not bytes(packet).startswith(framing.TAGS):
            raise ValueError("a stretch of the file holds no frames")
        # Tags and padding lie between the frames of an MP3, and FFmpeg hands them on as sound.
        if packet.size and not (is_mp3 and memoryview(packet)[0] != 0xFF):
            yield packet


def _decoder(container: InputContainer) -> av.AudioCodecContext:
    codec = container.streams.audio[0].codec_context
    if codec.name == "flac":
        codec.options = {"err_detect": "crccheck+explode"}
    return codec


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    codec = _decoder(container)
    for packet in _packets(container):
        # A recorder that was stopped hard may have written part of a last sample.
        if not (codec.name.startswith("pcm_") and packet.size < codec.layout.nb_channels * codec.format.bytes):
            yield from codec.decode(packet)
    yield from codec.decode(None)


def _shape(frame: av.AudioFrame) -> tuple[str, int, str]:
    return frame.format.name, frame.sample_rate, frame.layout.name


def _check_shape(rate_hz: int, channels: int, name: str) -> None:
    if not rate_hz or not channels:
        raise GaeulError("not_audio", path=name)
    if not LOWEST_RATE_HZ <= rate_hz <= HIGHEST_RATE_HZ:
        raise GaeulError("audio_rate", path=name, rate=rate_hz, lowest=LOWEST_RATE_HZ, highest=HIGHEST_RATE_HZ)
    if channels > MOST_CHANNELS:
        raise GaeulError("audio_channels", path=name, channels=channels, most=MOST_CHANNELS)


def _check_length(duration_s: float, name: str) -> None:
    if duration_s > LONGEST_S + TOLERANCE_S:
        raise GaeulError("audio_too_long", path=name, minutes=LONGEST_S // 60)
