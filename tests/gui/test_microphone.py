import ctypes
import time

import numpy as np
import pytest

from clinic import microphone
from clinic.microphone import Fault, Playback, Recorder, microphones
from inference.errors import GaeulError
from tests.support.virtual_microphone import RATE_HZ


def tone(seconds):
    return (0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * 16_000) / 16_000)).astype(np.float32)


def sounding_s(samples):
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return (loud[-1] - loud[0]) / RATE_HZ if len(loud) else 0.0


def poll_until(recorder, done):
    for _ in range(500):
        level = recorder.poll()
        if done(level):
            return level
        time.sleep(0.02)
    pytest.fail("the recorder never got there")


def test_a_take_is_whole_at_the_device_rate_though_analysis_holds_the_interpreter(virtual_microphone):
    assert virtual_microphone.name in microphones()
    recorder = Recorder(virtual_microphone.name)
    virtual_microphone.speak(tone(1.5))
    poll_until(recorder, lambda level: level.rms_dbfs == pytest.approx(-13.5, abs=0.5))
    ctypes.PyDLL(None).usleep(1_000_000)
    poll_until(recorder, lambda level: level.peak == 0)
    capture = recorder.stop()
    assert (capture.rate_hz, capture.microphone, capture.fault) == (RATE_HZ, virtual_microphone.name, None)
    assert np.sum(capture.samples**2) / RATE_HZ == pytest.approx(1.5 * 0.3**2 / 2, rel=0.02)


def test_an_unplugged_microphone_keeps_its_sound_and_works_when_plugged_in_again(virtual_microphone):
    recorder = Recorder(virtual_microphone.name)
    virtual_microphone.speak(tone(5))
    poll_until(recorder, lambda level: level.peak > 0.1 and recorder.elapsed_s > 0.6)
    virtual_microphone.unplug()
    poll_until(recorder, lambda _: recorder.ended)
    capture = recorder.stop()
    assert (capture.fault, capture.usable) == (Fault.LOST, True)
    assert sounding_s(capture.samples) > 0

    with pytest.raises(GaeulError, match="microphone_missing"):
        Recorder(virtual_microphone.name)
    with pytest.raises(GaeulError, match="microphone_none"):
        Recorder()
    virtual_microphone.plug_in()
    assert Recorder(virtual_microphone.name).stop().microphone == virtual_microphone.name


def test_a_named_microphone_is_never_replaced_by_another(virtual_microphone):
    with pytest.raises(GaeulError, match="microphone_missing"):
        Recorder("USB headset")


def test_a_muted_microphone_gives_no_take(virtual_microphone):
    recorder = Recorder()
    poll_until(recorder, lambda _: recorder.elapsed_s > 0.1)
    capture = recorder.stop()
    assert (capture.fault, capture.usable) == (Fault.SILENT, False)


def test_a_take_with_dropped_sound_is_refused(virtual_microphone, monkeypatch):
    # PulseAudio queues for a late reader, so the flag of a sound card that overflows is put in here.
    stream = microphone._portaudio().InputStream
    read = stream.read
    monkeypatch.setattr(stream, "read", lambda self, frames: (read(self, frames)[0], True))
    recorder = Recorder()
    virtual_microphone.speak(tone(1))
    poll_until(recorder, lambda level: level.peak > 0.1)
    capture = recorder.stop()
    assert (capture.fault, capture.usable) == (Fault.OVERFLOW, False)


def test_a_device_that_goes_still_without_an_error_counts_as_lost(virtual_microphone, monkeypatch):
    recorder = Recorder()
    monkeypatch.setattr(microphone._portaudio().InputStream, "read_available", 0)
    monkeypatch.setattr(microphone, "STALLED_S", 0.1)
    poll_until(recorder, lambda _: recorder.ended)
    assert recorder.stop().fault is Fault.LOST


def test_one_name_that_is_not_utf8_does_not_hide_the_other_devices(virtual_microphone):
    with (virtual_microphone.folder / "asound.conf").open("ab") as file:
        file.write(b'pcm."' + "마이크".encode("cp949") + b'" { type pulse }\n')
    assert set(microphones()) == {virtual_microphone.name, "default"}


def test_playback_reaches_the_loudspeaker_to_its_end(virtual_microphone):
    with virtual_microphone.listen() as heard:
        playback = Playback(tone(0.4), 16_000)
        while not playback.finished:
            position_s = playback.poll()
            time.sleep(0.02)
        playback.stop()
        assert position_s == pytest.approx(0.4, abs=0.01)
        assert np.sum(heard() ** 2) / RATE_HZ == pytest.approx(0.4 * 0.3**2 / 2, rel=0.05)
