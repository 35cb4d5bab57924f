"""Time ``gaeul assess``: its first result, ten times the audio, ten times the rows, and memory over 1,000 takes.

    python -m benchmarks.command ../shared/speech [--rows 1000] [--readers 10]

Run it on an otherwise idle Linux machine.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import numpy as np

from benchmarks.takes import KINDS, peak_memory_mb, rows_of
from clinic.records.audio import Audio
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ

TAKES_A_SPEAKER = 20


def assess(*arguments):
    """For each assessment as it is printed: the seconds since the start, its takes, and the present and peak memory."""
    started_s, lines = time.perf_counter(), []
    command = [sys.executable, "main.py", "assess", *map(str, arguments), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for line in process.stdout:
            memory_mb = [peak_memory_mb(process.pid, field) for field in ("VmRSS", "VmHWM")]
            lines.append((time.perf_counter() - started_s, json.loads(line)["takes"], *memory_mb))
    assert process.returncode == 0
    return lines


def first_results(speech, random):
    for kind, source in KINDS.items():
        drawn = random.sample(rows_of(speech, *source), 3)
        times_s = [assess(row.path, "--prompt", prompt.text)[0][0] for row, prompt in drawn]
        print(f"first result, {kind}: median {median(times_s):.2f} s, longest {max(times_s):.2f} s", flush=True)


def more_audio(speech, random, readers, folder):
    """The same readings of a paragraph, as a file each and as one file."""
    drawn = random.sample(rows_of(speech, *KINDS["English paragraphs"]), readers)
    write_manifest(folder / "apart.csv", drawn)
    apart_s = sum(take["elapsed_s"] for line in assess("--manifest", folder / "apart.csv") for take in line[1])
    sounds = [read_recording(row.path).samples for row, _ in drawn]
    audio = Audio(np.concatenate([sound / np.abs(sound).max() / 2 for sound in sounds]), RATE_HZ)
    (folder / "joined.wav").write_bytes(audio.wav())
    ((_, (take,), _, peak_mb),) = assess(folder / "joined.wav", "--prompt", " ".join(each.text for _, each in drawn))
    print(
        f"{readers} paragraphs, {audio.duration_s:.0f} s: {apart_s:.1f} s apart, {take['elapsed_s']:.1f} s as one file,"
    )
    print(
        f"  which is {readers * take['elapsed_s'] / apart_s:.1f} times one paragraph; peak {peak_mb:.0f} MB", flush=True
    )


def more_rows(speech, random, count, folder):
    rows = random.choices(rows_of(speech, *KINDS["English words"][:2], {}), k=count)
    write_manifest(folder / "rows.csv", rows)
    lines = assess("--manifest", folder / "rows.csv")
    tenth = max(len(lines) // 10, 1)
    for at in range(tenth, len(lines) + 1, tenth):
        elapsed_s, _, present_mb, peak_mb = lines[at - 1]
        print(f"{at * TAKES_A_SPEAKER} takes: {elapsed_s:.0f} s, {present_mb:.0f} MB, peak {peak_mb:.0f} MB")


def write_manifest(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = [(row.path.resolve(), each.text, f"S{at // TAKES_A_SPEAKER}") for at, (row, each) in enumerate(rows)]
        csv.writer(file).writerows([("path", "prompt", "speaker"), *lines])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--readers", type=int, default=10)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    first_results(options.speech, Random(options.seed))
    with tempfile.TemporaryDirectory() as folder:
        more_audio(options.speech, Random(options.seed), options.readers, Path(folder))
        more_rows(options.speech, Random(options.seed), options.rows, Path(folder))


if __name__ == "__main__":
    main()
