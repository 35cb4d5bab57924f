"""A private PulseAudio server whose null sinks stand in for the microphone and the loudspeaker.

PortAudio reaches it through ALSA's pulse plugin, so recording runs on the real path and in real time.
"""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soxr

from clinic.microphone import microphones

NAME = "virtual_microphone"
RATE_HZ = 44_100
RAW = ["--raw", "--format=float32le", f"--rate={RATE_HZ}", "--channels=1", "--latency-msec=50"]
ALSA = f"""
pcm.!default {{ type pulse }}
ctl.!default {{ type pulse }}
pcm.{NAME} {{ type pulse; device "room.monitor"; hint {{ show on; description "Virtual microphone" }} }}
"""


class VirtualMicrophone:
    name = NAME

    def __init__(self, folder):
        self.folder = Path(folder)
        self.socket = self.folder / "socket"
        self.server = None
        self.clients = []
        (self.folder / "asound.conf").write_text(ALSA)
        self.environment = {
            "PULSE_SERVER": f"unix:{self.socket}",
            "PULSE_COOKIE": str(self.folder / "cookie"),
            "PULSE_SOURCE": "room.monitor",
            "PULSE_SINK": "loudspeaker",
            "ALSA_CONFIG_PATH": str(self.folder / "asound.conf"),
        }

    def plug_in(self):
        self.socket.unlink(missing_ok=True)
        # Without rewinds a null sink works 50 ms ahead, not 2 s.
        sink = f"module-null-sink rate={RATE_HZ} channels=1 format=float32le norewinds=1 sink_name="
        modules = [sink + "room", sink + "loudspeaker", f"module-native-protocol-unix socket={self.socket}"]
        own = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(self.folder))
        self.server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--realtime=no"]
            + [f"--load={module}" for module in modules[:-1]]
            + [f"--load={modules[-1]} auth-cookie={self.folder / 'cookie'}"],
            env={"PATH": os.environ["PATH"]} | own,
            stderr=subprocess.DEVNULL,
        )
        while subprocess.run(["pactl", "info"], capture_output=True).returncode:
            assert self.server.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)
        microphones()

    def unplug(self):
        for process in [*self.clients, self.server]:
            process.kill()
            process.wait()
        self.clients = []

    def speak(self, samples, rate_hz=16_000):
        """Start playing into the microphone. The process that is returned ends when the sound has."""
        with tempfile.TemporaryFile(dir=self.folder) as sound:
            sound.write(soxr.resample(np.asarray(samples, dtype=np.float32), rate_hz, RATE_HZ).tobytes())
            sound.seek(0)
            self.clients.append(subprocess.Popen(["pacat", "--device=room", *RAW], stdin=sound))
        return self.clients[-1]

    @contextmanager
    def listen(self):
        """Gives a function that returns what has come out of the loudspeaker so far."""
        path = self.folder / "heard"
        with path.open("wb") as file:
            process = subprocess.Popen(["parec", "--device=loudspeaker.monitor", *RAW], stdout=file)
        self.clients.append(process)
        while not path.stat().st_size:
            assert process.poll() is None
            time.sleep(0.02)
        yield lambda: np.fromfile(path, dtype=np.float32)
        process.kill()


@contextmanager
def plugged_in():
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory(prefix="pulse") as folder, pytest.MonkeyPatch.context() as patch:
        device = VirtualMicrophone(folder)
        for name, value in device.environment.items():
            patch.setenv(name, value)
        device.plug_in()
        try:
            yield device
        finally:
            device.unplug()


@pytest.fixture
def virtual_microphone():
    """Import this fixture into a test module or a conftest. It is also the default input and output."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio, pulseaudio-utils and libasound2-plugins")
    with plugged_in() as device:
        yield device
