"""A tiny rated corpus from the demo's synthetic voice. It proves plumbing, never accuracy."""

import wave

import numpy as np
import soxr

import resources
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ
from inference.protocol import load_protocol

SPEEDS = {"P-001": (1.0, 0), "P-002": (1.06, 0), "P-003": (0.8, 1), "P-004": (0.76, 1)}


def write_wav(path, samples):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())


def sentence(number, speed=1.0):
    """The demo's sentence, counted from 1, and its prompt."""
    samples = read_recording(resources.ROOT / "demo" / f"sentence{number}.opus").samples
    return soxr.resample(samples, RATE_HZ, round(RATE_HZ / speed)), load_protocol("sentences").prompts[number - 1]


def write_site(folder, numbers):
    lines = ["path,speaker,prompt,severity"]
    for speaker, (speed, score) in SPEEDS.items():
        for number in numbers:
            samples, prompt = sentence(number, speed)
            write_wav(folder / speaker / f"{number}.wav", samples)
            lines.append(f'{speaker}/{number}.wav,{speaker},"{prompt.text}",{score}')
    (folder / "manifest.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder
