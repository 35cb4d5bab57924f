"""Install and start the recognisers that Gaeul is timed against. They need another onnxruntime, so another venv."""

import json
import os
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from inference.bundles.library import fetch_checkpoints
from inference.result import Language

FOLDER = Path(__file__).parents[1] / "build" / "peer"
PACKAGES = ("faster-whisper", "whisper-timestamped", "transformers", "torch==2.13.0")
CUDA_PACKAGES = ("nvidia-cublas-cu12",)  # CTranslate2 is built for CUDA 12
BACKENDS = {"default backend": {}, "MKL": {"CT2_USE_MKL": "1", "CT2_USE_EXPERIMENTAL_PACKED_GEMM": "1"}}


class Peer:
    def __init__(self, name: str, settings: dict, environment: dict | None = None) -> None:
        libraries = [*map(str, FOLDER.glob("lib/*/site-packages/nvidia/*/lib")), os.environ.get("LD_LIBRARY_PATH")]
        environment = os.environ | (environment or {}) | {"LD_LIBRARY_PATH": ":".join(filter(None, libraries))}
        command = [FOLDER / "bin/python", "-P", Path(__file__).with_name("peer.py"), name, json.dumps(settings)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
        self.peak_mb = 0.0

    def transcribe(self, path: Path, language: Language) -> tuple[float, str]:
        print(json.dumps([str(path), language]), file=self._process.stdin, flush=True)
        elapsed_s, transcript, self.peak_mb = json.loads(self._process.stdout.readline())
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


def fastest_faster_whisper(device: str, threads: int, path: Path, language: Language) -> tuple[str, Peer]:
    """Which setting is best depends on the processor, so each is tried on one take."""

    def time_s(setting: tuple[str, dict, dict]) -> float:
        with closing(Peer("faster-whisper", *setting[1:])) as peer:
            best_s = min(peer.transcribe(path, language)[0] for _ in range(3))
        print(f"faster-whisper, {setting[0]}: {best_s:.2f} s", file=sys.stderr)
        return best_s

    name, *chosen = min(_settings(device, threads), key=time_s)
    return name, Peer("faster-whisper", *chosen)


def _settings(device: str, threads: int) -> Iterator[tuple[str, dict, dict]]:
    common = {"folder": str(FOLDER / "model"), "device": device, "threads": threads}
    choices = [("float16", "default backend")] if device == "cuda" else [("int8", backend) for backend in BACKENDS]
    for precision, backend in choices:
        for timestamps in (False, True):
            name = f"{precision}, {backend}, {'with' if timestamps else 'no'} timestamp tokens"
            yield name, common | {"precision": precision, "timestamps": timestamps}, BACKENDS[backend]


def _checkpoint() -> str:
    return str(fetch_checkpoints(["whisper-small"])[0])
