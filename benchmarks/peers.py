"""Install and start the recognisers that Gaeul is timed against. They need another onnxruntime, so another venv."""

import json
import os
import subprocess
import sys
import time
import venv
from contextlib import closing
from itertools import product
from pathlib import Path

from inference.bundles.library import fetch_checkpoints
from inference.result import Language

FOLDER = Path(__file__).parents[1] / "build" / "peer"
# faster-whisper cannot open a file with PyAV 19.
PACKAGES = ("faster-whisper==1.2.1", "av<19", "whisper-timestamped==1.15.9", "transformers", "torch==2.13.0")
CUDA_PACKAGES = ("nvidia-cublas-cu12",)  # CTranslate2 is built for CUDA 12
SPINNING_S = 0.25  # OpenMP's idle threads keep the cores busy this long
PRECISIONS = {"cpu": ("int8", "float32"), "cuda": ("float16",)}


class Peer:
    def __init__(self, name: str, settings: dict) -> None:
        libraries = [*map(str, FOLDER.glob("lib/*/site-packages/nvidia/*/lib")), os.environ.get("LD_LIBRARY_PATH")]
        environment = os.environ | {"LD_LIBRARY_PATH": ":".join(filter(None, libraries))}
        command = [FOLDER / "bin/python", "-P", Path(__file__).with_name("peer.py"), name, json.dumps(settings)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
        self.peak_mb = 0.0

    def transcribe(self, path: Path, language: Language) -> tuple[float, str]:
        print(json.dumps([str(path), language]), file=self._process.stdin, flush=True)
        elapsed_s, transcript, self.peak_mb = json.loads(self._process.stdout.readline())
        time.sleep(SPINNING_S)
        return elapsed_s, transcript

    def close(self) -> None:
        self._process.communicate()


def install(device: str) -> None:
    if not (installed := FOLDER / f"installed-{device}").exists():
        venv.create(FOLDER, with_pip=True)
        subprocess.check_call([FOLDER / "bin/pip", "install", "-q", *PACKAGES, *CUDA_PACKAGES * (device == "cuda")])
        convert = [
            FOLDER / "bin/ct2-transformers-converter",
            "--model",
            _checkpoint(),
            "--output_dir",
            FOLDER / "model",
        ]
        subprocess.check_call([*convert, "--copy_files", "tokenizer.json", "--force"])
        installed.touch()


def whisper_timestamped(device: str, threads: int) -> Peer:
    return Peer("whisper-timestamped", {"folder": _checkpoint(), "device": device, "threads": threads})


def fastest_faster_whisper(device: str, threads: int, takes: list[tuple[Path, Language]]) -> tuple[str, Peer]:
    """Which setting is best depends on the processor, so each is tried on these takes. The first warms it up."""

    def start(setting: tuple[str, str]) -> Peer:
        common = {"folder": str(FOLDER / "model"), "device": device, "threads": threads}
        return Peer("faster-whisper", common | {"precision": setting[0], "way": setting[1]})

    def time_s(setting: tuple[str, str]) -> float:
        with closing(start(setting)) as peer:
            total_s = sum([peer.transcribe(*take)[0] for take in takes][1:])
        print(f"faster-whisper, {', '.join(setting)}: {total_s:.2f} s", file=sys.stderr)
        return total_s

    best = min(product(PRECISIONS[device], ("sequential", "batched")), key=time_s)
    return ", ".join(best), start(best)


def _checkpoint() -> str:
    return str(fetch_checkpoints(["whisper-small"])[0])
