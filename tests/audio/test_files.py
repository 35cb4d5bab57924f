import io
import os
import random
import select
import socket
import tracemalloc
from functools import cache

import av
import numpy as np
import pytest
import soxr

from clinic.wording import explain
from inference.audio import files, source
from inference.audio.files import check_recording, read_original, read_recording
from inference.audio.recording import RATE_HZ, Recording
from inference.errors import GaeulError
from inference.result import Language
from tests.support.audio_files import encoded, flac_stating, silence, wav
from tests.support.sounds import PRIMER_PROMPT, hiss, primer

clean = cache(primer)
EXACT, LOSSY = 35, 12  # dB of signal over what differs from the clean file
KINDS = {
    "8 bits": (LOSSY, "wav", "pcm_u8", 22_050, {}),
    "16 bits at 8 kHz": (EXACT, "wav", "pcm_s16le", 8000, {}),
    "16 bits": (EXACT, "wav", "pcm_s16le", 44_100, {}),
    "24 bits, extensible": (EXACT, "wav", "pcm_s24le", 96_000, {}),
    "32 bits": (EXACT, "wav", "pcm_s32le", 32_000, {}),
    "float": (EXACT, "wav", "pcm_f32le", 48_000, {}),
    "double": (EXACT, "wav", "pcm_f64le", 11_025, {}),
    "rf64": (EXACT, "wav", "pcm_s24le", 48_000, {"rf64": "always"}),
    "broadcast": (EXACT, "wav", "pcm_s16le", 48_000, {"write_bext": "1", "write_peak": "on"}),
    "mu-law": (LOSSY, "wav", "pcm_mulaw", 8000, {}),
    "adpcm": (LOSSY, "wav", "adpcm_ima_wav", 44_100, {}),
    "flac": (EXACT, "flac", "flac", 44_100, {}),
    "mp3": (LOSSY, "mp3", "libmp3lame", 44_100, {"write_id3v1": "1"}),
    "mp3 of no stated length": (LOSSY, "mp3", "libmp3lame", 22_050, {"write_xing": "0"}),
    "mp3 with a cover": (LOSSY, "mp3", "libmp3lame", 44_100, {"picture": "cover"}),
    "aac": (LOSSY, "adts", "aac", 32_000, {}),
    "m4a": (LOSSY, "ipod", "aac", 48_000, {}),
    "m4a in fragments": (LOSSY, "mp4", "aac", 48_000, {"movflags": "empty_moov", "frag_duration": "500000"}),
    "m4a, lossless": (EXACT, "ipod", "alac", 44_100, {}),
    "3gp": (LOSSY, "3gp", "aac", 16_000, {}),
    "phone video": (LOSSY, "mp4", "aac", 48_000, {"picture": "video"}),
    "iphone video": (LOSSY, "mov", "aac", 44_100, {"picture": "video"}),
    "ogg": (LOSSY, "ogg", "vorbis", 44_100, {"page_duration": "100000"}),
    "opus": (LOSSY, "ogg", "libopus", 48_000, {"page_duration": "100000"}),
    "browser": (LOSSY, "webm", "libopus", 48_000, {"live": "1"}),
    "mkv": (LOSSY, "matroska", "aac", 48_000, {"picture": "video"}),
    "avi": (EXACT, "avi", "pcm_s16le", 44_100, {"picture": "video"}),
    "wma": (LOSSY, "asf", "wmav2", 44_100, {}),
    "aiff": (EXACT, "aiff", "pcm_s16be", 44_100, {}),
    "caf": (EXACT, "caf", "pcm_s16le", 44_100, {}),
    "au": (EXACT, "au", "pcm_s16be", 44_100, {}),
    "camcorder": (LOSSY, "mpegts", "ac3", 48_000, {"picture": "video"}),
    "flv": (EXACT, "flv", "pcm_s16le", 44_100, {}),
    "wavpack of 8 bits": (LOSSY, "wv", "wavpack", 44_100, {}),
    "w64": (EXACT, "w64", "pcm_s16le", 44_100, {}),
}


@cache
def saved_as(kind):
    _, form, codec, rate_hz, options = KINDS[kind]
    return encoded([clean(), clean()], form, codec, rate_hz, **options)


def pcm(samples):
    return np.rint(np.asarray(samples) * 2**15).astype("<i2").tobytes()


def likeness_db(read, rate_hz=RATE_HZ):
    """Within the bandwidth of ``rate_hz``, after any delay of a codec's."""
    assert abs(len(read) - len(clean())) < 0.1 * RATE_HZ
    size = 2 * len(read)
    delay = np.argmax(np.fft.irfft(np.fft.rfft(read, size) * np.fft.rfft(clean(), size).conj()))
    wanted = soxr.resample(soxr.resample(clean(), RATE_HZ, rate_hz), rate_hz, RATE_HZ) if rate_hz < RATE_HZ else clean()
    found = np.roll(np.pad(read, (0, len(read))), -delay)[: len(wanted)]
    return 10 * np.log10((wanted**2).sum() / (((found - wanted) ** 2).sum() + 1e-12))


@pytest.fixture
def take(tmp_path):
    """Saves bytes under a name whose extension is mostly the wrong one."""

    def save(data, name="가을 1.wav"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def refusal(path, read=check_recording):
    with pytest.raises(GaeulError) as raised:
        read(path)
    assert all(str(path) in explain(language, raised.value) for language in Language)
    return raised.value.code


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_the_clean_sound(take, kind):
    least_db, _, _, rate_hz, _ = KINDS[kind]
    assert likeness_db(read_recording(take(saved_as(kind))).samples, rate_hz) > least_db


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_refused_when_cut(take, kind):
    data, rng = saved_as(kind), random.Random(0)
    for _ in range(4):
        lost = round(
            min(len(data), 30_000) * rng.uniform(0.8, 0.9) if "cover" in kind else len(data) * rng.uniform(0.2, 0.9)
        )
        assert refusal(take(data[:-lost])) in ("audio_cut", "audio_damaged")


@pytest.mark.parametrize("kind", ["flac", "mp3", "mp3 of no stated length", "aac", "m4a", "opus", "browser"])
def test_a_hole_in_a_compressed_file_is_not_passed_over(take, kind):
    data = saved_as(kind)
    start, size = len(data) // 2, len(data) // 5
    holed = data[:start] + bytes(size) + data[start + size :]
    assert refusal(take(holed), read_recording) in ("audio_cut", "audio_damaged")


def test_amr_is_read_alone_and_in_3gp(take):
    """FFmpeg's build has no encoder for it, so the frames hold noise."""
    rng, boxed = random.Random(0), io.BytesIO()
    data = b"#!AMR\n" + b"".join(b"\x3c" + rng.randbytes(31) for _ in range(100))
    with av.open(io.BytesIO(data)) as bare, av.open(boxed, "w", format="3gp") as container:
        stream = container.add_stream_from_template(bare.streams.audio[0], opaque=True)
        for packet in bare.demux():
            packet.stream = stream
            container.mux([packet] if packet.size else [])
    alone, in_3gp = (read_recording(take(each)).samples for each in (data, boxed.getvalue()))
    assert len(alone) == 2 * RATE_HZ
    assert np.array_equal(alone, in_3gp)
    assert refusal(take(data[:-1000])) in ("audio_cut", "audio_damaged")


@pytest.mark.parametrize("name", ["a.mp3", "a.txt", "a.m3u8", "a"])
def test_the_extension_does_not_matter(take, name):
    assert likeness_db(read_recording(take(saved_as("flac"), name)).samples) > EXACT


@pytest.mark.parametrize("kind", ["16 bits", "flac", "mp3 of no stated length", "opus"])
def test_a_tag_at_the_end_is_not_sound(take, kind):
    tagged = read_recording(take(saved_as(kind) + b"TAG" + b"Ward 5".ljust(125, b"\0"))).samples
    assert np.array_equal(tagged, read_recording(take(saved_as(kind))).samples)


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    "other",
    [
        lambda speech: 0 * speech,
        lambda speech: -0.99 * speech,
        lambda speech: 0.01 * speech,
        lambda speech: hiss(len(speech) / RATE_HZ, 0.25),
        lambda speech: speech + hiss(len(speech) / RATE_HZ, 0.03),
        lambda speech: 0.5 * np.sin(np.arange(len(speech)) * 2 * np.pi * 60 / RATE_HZ),
    ],
    ids=["silent", "inverted", "crosstalk", "noise", "speech in noise", "hum"],
)
def test_the_channel_with_the_speech_is_chosen(take, other, place):
    channels = np.roll([clean(), other(clean())], place, axis=0)
    assert likeness_db(read_recording(take(encoded(channels))).samples) > EXACT


def test_one_live_channel_of_eight(take):
    assert likeness_db(read_recording(take(encoded(np.outer(np.arange(8) == 6, clean())))).samples) > EXACT


@pytest.mark.parametrize("stated", [0, 2, 20_000, 0x7FFF_F000, 0x7FFF_FFFF, 0xFFFF_FFFF])
@pytest.mark.parametrize("half_sample", [b"", b"\x01"])
def test_a_wav_whose_header_was_never_finished_is_read_to_its_end(take, stated, half_sample):
    samples, _ = read_original(take(wav(pcm(clean()) + half_sample, stated=stated)))
    assert pcm(samples) == pcm(clean())


def test_chunks_after_the_sound_are_not_sound(take):
    samples, _ = read_original(take(wav(pcm(clean()), after=b"cue \x04\0\0\0\0\0\0\0")))
    assert pcm(samples) == pcm(clean())


def test_a_flac_of_no_stated_length(take):
    data = flac_stating(saved_as("flac"), 0)
    assert likeness_db(read_recording(take(data)).samples) > EXACT
    assert refusal(take(data[: len(data) // 2])) == "audio_damaged"


@pytest.mark.parametrize("peak", [4, 2**15])
def test_floats_beyond_full_scale_are_loud_but_not_clipped(take, peak):
    unit = clean() / np.abs(clean()).max()
    read = read_recording(take(encoded(unit * peak, codec="pcm_f32le")))
    assert np.allclose(read.samples, unit, atol=1e-6)
    assert read.clipped.mean() < 0.001
    flat_topped = encoded(np.clip(unit * 50, -1, 1) * peak, codec="pcm_f32le")
    assert read_recording(take(flat_topped)).clipped.mean() > 0.25


def test_an_offset_is_removed(take):
    assert likeness_db(read_recording(take(encoded(clean() / 2 + 0.3, rate_hz=44_100))).samples * 2) > 20


@pytest.mark.parametrize(("form", "codec"), [("mp3", "libmp3lame"), ("adts", "aac")])
def test_rate_and_channels_may_change_on_the_way(take, form, codec):
    first, second = encoded(clean(), form, codec, 44_100), encoded([clean(), clean()], form, codec, 22_050)
    read = read_recording(take(first + second)).samples
    assert len(read) / len(clean()) == pytest.approx(2, abs=0.1)
    ending = read[-len(clean()) - 1000 :]
    assert likeness_db(ending * clean().std() / ending.std()) > LOSSY


def test_a_long_file_is_never_held_at_its_own_rate(take, monkeypatch):
    """The speech comes late, and in the second channel."""
    speech = np.concatenate([hiss(58), clean()])
    path = take(encoded([hiss(len(speech) / RATE_HZ, 0.002, seed=1), speech], rate_hz=96_000))
    whole = Recording.from_samples(*read_original(path))
    monkeypatch.setattr(files, "MOST_HELD_SAMPLES", 100_000)
    monkeypatch.setattr(files, "MOST_ORIGINAL_SAMPLES", 100_000)
    tracemalloc.start()
    streamed = read_recording(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 2 * streamed.samples.nbytes
    assert np.allclose(streamed.samples, whole.samples, atol=1e-6)
    assert likeness_db(streamed.samples[-len(clean()) :]) > EXACT
    assert read_original(path)[1] == RATE_HZ


@pytest.mark.parametrize(
    "make",
    [
        lambda: wav(bytes(11 * 16_000), 8000),
        lambda: wav(bytes(11 * 16_000), 8000, stated=0),
        lambda: encoded(np.zeros(30 * RATE_HZ), "flac", "flac"),
        lambda: flac_stating(encoded(np.zeros(30 * RATE_HZ), "flac", "flac"), 0),
        lambda: flac_stating(encoded(np.zeros(30 * RATE_HZ), "flac", "flac"), RATE_HZ),
        lambda: silence("ogg", "libopus", 30),
        lambda: silence("webm", "libopus", 30, live="1"),
        lambda: silence("adts", "aac", 30),
    ],
)
def test_too_long_is_refused_without_decoding_whatever_length_is_stated(take, monkeypatch, make):
    path = take(make())
    check_recording(path)
    monkeypatch.setattr(source, "LONGEST_S", 10)
    monkeypatch.setattr(source, "_frames", lambda _: pytest.fail("decoding began"))
    assert refusal(path, read_recording) == "audio_too_long"


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"", "audio_empty"),
        (lambda: wav(b""), "audio_empty"),
        (lambda: b"path,prompt\n" * 50, "not_audio"),
        (lambda: random.Random(0).randbytes(50_000), "not_audio"),
        (lambda: bytes(50_000), "not_audio"),
        (lambda: 2 * wav(pcm(clean())), "audio_cut"),
        (lambda: encoded(np.append(clean(), np.nan), codec="pcm_f32le"), "audio_not_numbers"),
        (lambda: encoded(np.append(clean(), -np.inf), codec="pcm_f64le"), "audio_not_numbers"),
        (lambda: wav(bytes(9000), 1_000_000_000), "audio_rate"),
        (lambda: wav(bytes(90), 1), "audio_rate"),
        (lambda: wav(bytes(12_800), channels=64), "audio_channels"),
        (lambda: wav(bytes(12_800), channels=0), "not_audio"),
    ],
)
def test_unusable_files_are_refused_by_cause(take, make, code):
    path = take(make(), "a.g722")  # a format of which any bytes are valid
    assert refusal(path) == refusal(path, read_recording) == code


def test_only_an_ordinary_file_is_opened(tmp_path):
    assert refusal(tmp_path / "absent.wav") == "file_missing"
    assert refusal(tmp_path) == "not_a_file"
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.wav")
        assert refusal(tmp_path / "pipe.wav") == "not_a_file"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n{place}\n#EXT-X-ENDLIST\n"),
        ("a.wav", "ffconcat version 1.0\nfile '{place}'\n"),
        ("a.m3u", "{place}\n"),
    ],
)
def test_a_playlist_opens_nothing(take, name, text):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for place in (f"http://127.0.0.1:{listener.getsockname()[1]}/a.mp3", take(saved_as("mp3"), "near.mp3").name):
            assert refusal(take(text.format(place=place).encode(), name), read_recording) == "not_audio"
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize("kind", ["8 bits", "phone video", "opus"])
def test_the_model_hears_the_same_words_at_the_same_times(take, assessor, kind):
    wanted, found = (
        assessor.assess_take(recording, PRIMER_PROMPT)
        for recording in (Recording(clean()), read_recording(take(saved_as(kind))))
    )
    assert (found.transcript, found.marks) == (wanted.transcript, wanted.marks)
    assert [word.start_s for word in found.words] == pytest.approx([word.start_s for word in wanted.words], abs=0.1)
