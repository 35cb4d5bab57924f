"""Where a file's sound should end, for the formats that FFmpeg reads to wherever they stop without a word."""

import io
import re
import struct
from dataclasses import dataclass
from typing import BinaryIO

MOST_CHUNKS = 1000
SMALLEST_PLACEHOLDER = 0x7FFF_0000  # recorders begin with a size of 0, or of about 2 or 4 GB
CHUNK_NAME = re.compile(rb"[\w ]{4}")
TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICSBEGIN")
SIGNATURE = re.compile(rb"(?s)RIFF....WAVE|RF64|fLaC|OggS|ID3|....ftyp|\x1a\x45\xdf\xa3")
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
MOST_ELEMENTS = 1_000_000
LONGEST_OGG_PAGE = 65_307
LONGEST_MP3_FRAME = 2881
MP3_RATES_HZ = (44_100, 48_000, 32_000)
MPEG1_KBPS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
MPEG2_KBPS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)


@dataclass(frozen=True)
class WavData:
    present_bytes: int
    missing_bytes: int = 0
    unfinished: bool = False  # the recorder never wrote the final size, so the sound runs to the end of the file


def begins_as_sound(file: BinaryIO) -> bool:
    return bool(SIGNATURE.match(_at(file, 0, 12)))


def is_cut(file: BinaryIO, kind: str) -> bool:
    """``kind`` is FFmpeg's name for the format."""
    end, head = file.seek(0, io.SEEK_END), _at(file, 0, 2**16)
    if kind == "ogg":
        return _ogg_is_cut(file, end)
    if kind.startswith("matroska"):
        return _matroska_is_cut(file, end)
    if kind == "mpegts":
        return all(end % packet_bytes for packet_bytes in (188, 192))
    if kind == "avi":
        return 8 + int.from_bytes(head[4:8], "little") > end
    if kind == "w64":
        return int.from_bytes(head[16:24], "little") > end
    if kind == "asf" and (at := head.find(ASF_FILE_PROPERTIES)) > 0:
        return int.from_bytes(head[at + 40 : at + 48], "little") > end
    if kind == "caf" and (at := head.find(b"data\0\0\0")) > 0:
        return at + 12 + int.from_bytes(head[at + 4 : at + 12], "big") > end
    return False


def wav_data(file: BinaryIO) -> WavData | None:
    """None for any other kind of file."""
    end, head = file.seek(0, io.SEEK_END), _at(file, 0, 36)
    if head[:4] not in (b"RIFF", b"RF64", b"BW64") or head[8:12] != b"WAVE":
        return None
    start = 12
    for _ in range(MOST_CHUNKS):
        name, size = _chunk(file, start)
        start += 8
        if name == b"data":
            break
        start += size + size % 2
    else:
        return None
    if head[12:16] == b"ds64":
        size = int.from_bytes(head[28:36], "little")
    present = max(end - start, 0)
    if size > present:
        return WavData(present, unfinished=True) if size >= SMALLEST_PLACEHOLDER else WavData(present, size - present)
    if _at(file, start + size, 4) == b"RIFF":  # another file joined on, which FFmpeg would leave unread
        return WavData(size, missing_bytes=present - size)
    # Not every writer pads a chunk of an odd size.
    if any(_is_not_sound(file, start + size + padding, end) for padding in {0, size % 2}):
        return WavData(size)
    return WavData(present, unfinished=True)


def mp3_stated_frames(file: BinaryIO, first_frame: int) -> int:
    """As the encoder's note before the sound gives it, or 0."""
    before = _at(file, max(first_frame - LONGEST_MP3_FRAME, 0), min(first_frame, LONGEST_MP3_FRAME))
    found = re.search(rb"(?s)\0(?:Xing|Info)\0{3}[\x01\x03\x05\x07\x09\x0b\x0d\x0f](.{4})|VBRI.{10}(.{4})", before)
    return int.from_bytes(found[1] or found[2], "big") if found else 0


def mp3_frame_is_cut(frame: bytes) -> bool:
    if len(frame) < 4:
        return True
    version, layer, rate = frame[1] >> 3 & 3, frame[1] >> 1 & 3, frame[2] >> 2 & 3
    if layer != 1 or rate == 3:  # not layer III
        return False
    kbps = (MPEG1_KBPS if version == 3 else MPEG2_KBPS)[frame[2] >> 4]
    return len(frame) < (288_000 if version == 0 else 144_000) * kbps // MP3_RATES_HZ[rate]


def _ogg_is_cut(file: BinaryIO, end: int) -> bool:
    """Whether the last page is incomplete. Its end-of-stream flag would not do: not every recorder sets it."""
    tail = _at(file, max(end - LONGEST_OGG_PAGE, 0), LONGEST_OGG_PAGE)
    page = tail[max(tail.rfind(b"OggS\0"), 0) :]
    if len(page) < 27 or not page.startswith(b"OggS"):
        return True
    size = 27 + page[26] + sum(page[27 : 27 + page[26]])
    return len(page) != size and not page[size:].startswith(TAGS)


def _matroska_is_cut(file: BinaryIO, end: int) -> bool:
    """Step over each element, and into those of unknown size, as a browser records them."""
    start = 0
    for _ in range(MOST_ELEMENTS):
        if start >= end:
            break
        head = _at(file, start, 17).ljust(18, b"\0")
        name_bytes = 9 - head[0].bit_length()
        size_bytes = 9 - head[name_bytes].bit_length()
        if name_bytes > 4 or size_bytes > 8:
            return True
        unknown = (1 << 7 * size_bytes) - 1
        size = int.from_bytes(head[name_bytes : name_bytes + size_bytes], "big") & unknown
        start += name_bytes + size_bytes + (0 if size == unknown else size)
    return start > end


def _is_not_sound(file: BinaryIO, start: int, end: int) -> bool:
    name, size = _chunk(file, start)
    is_chunk = CHUNK_NAME.fullmatch(name) and start + 8 + size <= end
    return start >= end or bool(is_chunk) or name == b"LIST" or name.startswith(TAGS)


def _chunk(file: BinaryIO, start: int) -> tuple[bytes, int]:
    return struct.unpack("<4sI", _at(file, start, 8).ljust(8, b"\0"))


def _at(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)
