import av
import numpy as np
import pytest
import soxr

from inference.audio.files import read_recording
from inference.errors import GaeulError
from tests.support.sounds import primer


def write(path, channels, rate_hz, codec):
    layout = "mono" if len(channels) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(np.array(channels, dtype=np.float32), format="fltp", layout=layout)
    frame.sample_rate, frame.pts = rate_hz, 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate_hz, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "rate_hz", "codec", "gains"),
    [
        ("가을 1.wav", 44_100, "pcm_s16le", [1]),
        ("a.wav", 96_000, "pcm_s24le", [0, 1]),
        ("a.wav", 48_000, "pcm_f32le", [1, -1]),
        ("a.flac", 22_050, "flac", [1]),
        ("a.mp3", 44_100, "libmp3lame", [1, 1]),
        ("a.m4a", 48_000, "aac", [1]),
    ],
)
def test_files_give_the_same_sound(tmp_path, name, rate_hz, codec, gains):
    clean = primer()
    resampled = soxr.resample(clean, 16_000, rate_hz)
    read = read_recording(write(tmp_path / name, [gain * resampled for gain in gains], rate_hz, codec)).samples
    length = min(len(read), len(clean))
    assert length > len(clean) - 100
    assert abs(np.corrcoef(read[:length], clean[:length])[0, 1]) > 0.98


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda path: None, "file_missing"),
        (lambda path: path.mkdir(), "file_unreadable"),
        (lambda path: path.write_bytes(b""), "not_audio"),
        (lambda path: path.write_text("path,prompt\n" * 50), "not_audio"),
        (lambda path: write(path, [np.full(800, np.nan)], 16_000, "pcm_f32le"), "audio_damaged"),
    ],
)
def test_unusable_files_are_refused_by_cause(tmp_path, make, code):
    make(tmp_path / "take.wav")
    with pytest.raises(GaeulError) as refusal:
        read_recording(tmp_path / "take.wav")
    assert (refusal.value.code, refusal.value.details["path"]) == (code, str(tmp_path / "take.wav"))
