"""Refusals past the limits, and growth below them: ``python -m benchmarks.limits FOLDER``.

FOLDER keeps the made-up inputs, about 0.7 GB. Times are CPU time. Linux only, and no network runs.
"""

import argparse
import contextlib
import io
import os
import resource
import subprocess
import sys
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from clinic.commands.demo import SAMPLE
from clinic.commands.jobs import manifest_jobs
from clinic.commands.outputs import Outputs
from clinic.takes import Assessed
from inference.audio.recording import LONGEST_S
from inference.manifest import MOST_BYTES, MOST_ROWS
from inference.result import Language
from tests.support.audio_files import flac_stating, silence, wav
from tests.support.results import korean_assessment, korean_take

MEMORY_CAP_BYTES = 1_000_000_000
HOUR_S = 3600
TAKES_A_SPEAKER = 10
READ = "import sys, pathlib, inference.audio.files as files; files.read_recording(pathlib.Path(sys.argv[1]))"


def flac(duration_s, rate_hz, level):
    """Stereo noise, or with a level of 0 silence."""
    file = io.BytesIO()
    second = np.random.default_rng(0).normal(0, level, (1, 2 * rate_hz)).astype(np.int16)
    with av.open(file, "w", format="flac") as container:
        stream = container.add_stream("flac", rate=rate_hz, layout="stereo", options={"compression_level": "0"})
        stream.codec_context.options |= {"frame_size": "4096"}
        for index in range(duration_s):
            frame = av.AudioFrame.from_ndarray(second, format="s16", layout="stereo")
            frame.sample_rate, frame.pts = rate_hz, index * rate_hz
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()


def manifest(rows, prompt="우리나라의 가을은 참으로 아름답다."):
    """Only the first row's recording exists."""
    lines = [f"P-{row // TAKES_A_SPEAKER}/{row}.wav,{prompt},P-{row // TAKES_A_SPEAKER}\n" for row in range(1, rows)]
    return "".join([f"path,prompt,speaker\n{SAMPLE / 'sentence1.opus'},{prompt},P-0\n", *lines]).encode()


def made(path, make, size=None):
    """With a ``size``, the rest of the file is zeros that take no room."""
    if not path.exists():
        path.write_bytes(make())
        if size:
            os.truncate(path, size)
    return path


def long_wav(path, duration_s, *, finished=True):
    size = duration_s * 96_000 * 4
    return made(path, lambda: wav(b"", 96_000, 2, stated=size if finished else 0), 44 + size)


def measured(arguments):
    """Exit code, last line of stderr, CPU seconds and peak MB of a process under the cap."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))

    # A child's own count of its peak would begin at this process's size.
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-c", report + arguments[0], *map(str, arguments[1:])]
    done = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=cap, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak_mb = int(done.stdout.partition("VmHWM:")[2].split()[0]) / 1000
    return done.returncode, done.stderr.strip().rpartition("\n")[2], sum(after[:2]) - sum(before[:2]), peak_mb


def refusals(folder):
    quiet = made(folder / "ten-hours.flac", lambda: flac(10 * HOUR_S, 8000, 0))
    sounds = [
        long_wav(folder / "too-long.wav", LONGEST_S + 60),
        long_wav(folder / "unfinished.wav", 10 * HOUR_S, finished=False),
        quiet,
        made(folder / "states-one-second.flac", lambda: flac_stating(quiet.read_bytes(), 8000)),
        made(folder / "noise-of-no-length.flac", lambda: flac_stating(flac(LONGEST_S + 60, 44_100, 300), 0)),
        made(folder / "ten-hours.opus", lambda: silence("ogg", "libopus", 10 * HOUR_S)),
        made(folder / "no-length.webm", lambda: silence("webm", "libopus", 2 * HOUR_S, live="1")),
        made(folder / "no-length.aac", lambda: silence("adts", "aac", 10 * HOUR_S)),
        made(folder / "gigahertz.wav", lambda: wav(bytes(9000), 10**9)),
        made(folder / "channels.wav", lambda: wav(bytes(128_000), channels=64)),
        made(folder / "zeros.mp3", bytes, 10**10),
    ]
    tables = [
        made(folder / "rows.csv", lambda: manifest(MOST_ROWS + 1)),
        made(folder / "long-rows.csv", lambda: manifest(MOST_ROWS + 1, "가을 " * 40)),
        made(folder / "lines.csv", lambda: manifest(1) + b"\n" * (MOST_BYTES - 1000)),
        made(folder / "cells.csv", lambda: manifest(1) + b"," * (MOST_BYTES - 1000)),
        made(folder / "prompt.csv", lambda: manifest(1, "a " * 20_000)),
        made(folder / "bytes.csv", lambda: manifest(1), 10**10),
    ]
    protocol = made(folder / "prompts.toml", lambda: b'language = "en"\n' + b'[[prompts]]\ntext = "a"\n' * 40_000)
    runs = [(path, [path, "--prompt", "ship"]) for path in sounds] + [(path, ["--manifest", path]) for path in tables]
    for path, arguments in [*runs, (protocol, ["a.wav", "--protocol", protocol])]:
        code, line, cpu_s, peak_mb = measured(["import sys, main; sys.exit(main.main())", "assess", *arguments])
        print(f"{path.name:24} exit {code} {cpu_s:5.2f} s {peak_mb:4.0f} MB  {line.rpartition(path.name)[2][:60]}")


def reading(folder):
    for duration_s in (LONGEST_S // 10, LONGEST_S):
        code, _, cpu_s, peak_mb = measured([READ, long_wav(folder / f"{duration_s}.wav", duration_s)])
        print(f"read {duration_s // 60} min of 96 kHz stereo: exit {code} {cpu_s:5.2f} s {peak_mb:4.0f} MB")


def write_outputs(jobs, **chosen):
    options = {"json": True, "csv": None, "pdf": None, "textgrid": None, "paper": "a4", "audience": "clinician"}
    outputs = Outputs(argparse.Namespace(ui_language=Language.KO, **options | chosen), jobs)
    take, assessment = korean_take(), korean_assessment()
    with (
        Path(os.devnull).open("w") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
    ):
        for job in jobs:
            files = [Assessed(each, (replace(take, path=str(each.path)),)) for each in job.readings]
            outputs.add(replace(assessment, speaker=job.speaker, takes=tuple(file.takes[0] for file in files)), files)
        outputs.finish()


def growth(folder):
    def table(rows):
        return made(folder / f"{rows}.csv", lambda: manifest(rows))

    def jobs(rows):
        return manifest_jobs(table(rows), None, None)

    def one_speaker(rows):
        many = jobs(rows)
        return [replace(many[0], readings=tuple(each for job in many for each in job.readings))]

    stages = {
        "manifest to jobs": (MOST_ROWS, table, lambda path: manifest_jobs(path, None, None)),
        "JSON and CSV": (20_000, jobs, lambda given: write_outputs(given, csv=folder / "out.csv")),
        "text": (20_000, one_speaker, lambda given: write_outputs(given, json=False)),
        "TextGrids": (5000, jobs, lambda given: write_outputs(given, textgrid=folder / "grids")),
        "one PDF": (1000, one_speaker, lambda given: write_outputs(given, pdf=folder / "out.pdf")),
    }
    for name, (rows, prepare, work) in stages.items():
        work(prepare(TAKES_A_SPEAKER))
        # The same work in all on each side, and the small runs round the large one, so that a drift in speed cancels.
        small, large = prepare(rows // 10), prepare(rows)
        before_s, large_s, after_s = cpu_time_s(work, small, 5), cpu_time_s(work, large, 1), cpu_time_s(work, small, 5)
        small_s = (before_s + after_s) / 2
        print(
            f"{name}: {rows // 10:,} rows {small_s:.2f} s, {rows:,} rows {large_s:.2f} s, {large_s / small_s:.1f} times"
        )
    for rows in (300, 3000):
        given = jobs(rows)
        tracemalloc.start()
        write_outputs(given, csv=folder / "out.csv")
        print(f"JSON and CSV of {rows:,} rows hold {tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB at most")
        tracemalloc.stop()


def cpu_time_s(work, given, runs):
    started = time.process_time()
    for _ in range(runs):
        work(given)
    return (time.process_time() - started) / runs


def main():
    parts = {part.__name__: part for part in (refusals, reading, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in [options.only] if options.only else parts:
        parts[name](options.folder.absolute())


if __name__ == "__main__":
    main()
