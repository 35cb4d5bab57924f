"""Sound saved as recorders, editors and phones save it."""

import io
import struct

import av
import numpy as np
import soxr

from inference.audio.recording import RATE_HZ

LAYOUTS = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}


def encoded(channels, form="wav", codec="pcm_s16le", rate_hz=RATE_HZ, *, picture=None, **options):
    """``channels`` are at 16 kHz. ``picture`` is "cover", "video" or None, and ``options`` are the muxer's."""
    channels = np.atleast_2d(np.asarray(channels, np.float32))
    samples = np.ascontiguousarray(channels.T if rate_hz == RATE_HZ else soxr.resample(channels.T, RATE_HZ, rate_hz))
    layout, file = LAYOUTS[len(channels)], io.BytesIO()
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout=layout)
    frame.sample_rate, frame.pts = rate_hz, 0
    with av.open(file, "w", format=form, options=options) as container:
        container.metadata["title"] = "가을"
        pictures = _pictures(container, picture, len(samples) / rate_hz) if picture else []
        stream = container.add_stream(codec, rate=rate_hz, layout=layout, options={"strict": "-2"})
        stream.bit_rate = 4 * min(rate_hz, 24_000) * len(channels)
        container.mux([*pictures, *stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def _pictures(container, kind, duration_s):
    """A cover of noise is over 1 MB, which is more than FFmpeg reads to tell a format."""
    side, count = (640, 1) if kind == "cover" else (32, round(5 * duration_s) + 3)
    stream = container.add_stream("png" if kind == "cover" else "mpeg4", rate=5)
    stream.width, stream.height, stream.pix_fmt = side, side, "rgb24" if kind == "cover" else "yuv420p"
    if kind == "cover":
        stream.disposition = av.stream.Disposition.attached_pic
    picture = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)

    def packets():
        for _ in range(count):
            yield from stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24"))
        yield from stream.encode(None)

    return packets()


def wav(data, rate_hz=RATE_HZ, channels=1, bits=16, *, stated=None, after=b""):
    """A plain header, true unless ``stated`` gives another size."""
    align = channels * bits // 8
    size = len(data) if stated is None else stated
    form = struct.pack("<IHHIIHH", 16, 1, channels, rate_hz, rate_hz * align % 2**32, align, bits)
    total = min(size + 36 + len(after), 2**32 - 1) if size else 0
    return b"RIFF" + struct.pack("<I", total) + b"WAVEfmt " + form + b"data" + struct.pack("<I", size) + data + after


def flac_stating(data, samples):
    """0 is what an encoder leaves that does not know the length."""
    fields = int.from_bytes(data[18:26], "big") >> 36 << 36 | samples
    return data[:18] + fields.to_bytes(8, "big") + data[26:]


def silence(form, codec, duration_s, **options):
    """Hours of it in a moment: one packet, over and over."""
    file = io.BytesIO()
    with av.open(io.BytesIO(encoded(np.zeros(RATE_HZ), "ogg" if codec == "libopus" else "mp4", codec))) as source:
        packet = list(source.demux())[3]
        data, ticks = bytes(packet), packet.duration
        with av.open(file, "w", format=form, options=options) as container:
            stream = container.add_stream_from_template(packet.stream)
            for index in range(round(duration_s / (ticks * packet.time_base))):
                copy = av.Packet(data)
                copy.stream, copy.time_base, copy.duration = stream, packet.time_base, ticks
                copy.pts = copy.dts = index * ticks
                container.mux(copy)
    return file.getvalue()
