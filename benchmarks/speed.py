"""A whole assessment beside two bare transcriptions: the same takes, threads and weights, in turns.

    python -m benchmarks.speed ../shared/speech [--takes 12] [--device cuda]

The first run installs the peers under build/ and converts the weights. Run it on an otherwise idle Linux machine.
"""

import argparse
import os
import time
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np

from benchmarks import peers
from benchmarks.takes import KINDS, character_error_rate, peak_memory_mb, print_head, print_row, rows_of
from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.bundles.library import ensure_default
from inference.protocol import CUSTOM, Prompt, Protocol


def own_turn(assessor: Assessor, path: Path, prompt: Prompt) -> tuple[float, str]:
    """From the file to a grade. One take is too little for a grade, so ten copies of it are pooled."""
    started = time.perf_counter()
    take = assessor.assess_take(read_recording(path), prompt)
    assessor.conclude([take] * 10, Protocol(CUSTOM, prompt.language, (prompt,)))
    return time.perf_counter() - started, take.transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--takes", type=int, default=12, help="of each kind, and half as many paragraphs")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    options = parser.parse_args()
    device, threads = options.device, int(os.environ.setdefault("GAEUL_THREADS", str(len(os.sched_getaffinity(0)))))
    peers.install(device)
    assessor = Assessor(ensure_default(), device)
    assessor.warm_up()
    firsts = [rows_of(options.speech, *source)[0] for source in list(KINDS.values())[:4]]
    trials = [(row.path, prompt.language) for row, prompt in firsts]
    setting, faster = peers.fastest_faster_whisper(device, threads, trials)

    with closing(faster), closing(peers.whisper_timestamped(device, threads)) as timestamped:
        for peer in (faster, timestamped):
            peer.transcribe(*trials[0])
        print_head("Takes", "n", "Gaeul", "faster-whisper", "whisper-timestamped", "Times faster", "CER")
        for kind, source in KINDS.items():
            count = max(options.takes // (2 if "paragraphs" in kind else 1), 1)
            drawn = Random(options.seed).sample(rows_of(options.speech, *source), count)
            turns = [
                [
                    own_turn(assessor, row.path, prompt),
                    *(peer.transcribe(row.path, prompt.language) for peer in (faster, timestamped)),
                ]
                for row, prompt in drawn
            ]
            times_s, transcripts = zip(*(zip(*own, strict=True) for own in zip(*turns, strict=True)), strict=True)
            print_row(
                kind,
                count,
                *(f"{np.median(each):.2f} ({np.percentile(each, 95):.2f})" for each in times_s),
                " / ".join(f"{np.median(each) / np.median(times_s[0]):.1f}" for each in times_s[1:]),
                " / ".join(
                    f"{character_error_rate([prompt for _, prompt in drawn], each):.1%}" for each in transcripts
                ),
            )
    own_mb = peak_memory_mb()
    print_row("Peak memory", "", *(f"{each:,.0f} MB" for each in (own_mb, faster.peak_mb, timestamped.peak_mb)), "", "")
    print(f"\nSeconds: median (95th percentile). Gaeul on {assessor.device}, {threads} threads.")
    print(f"faster-whisper: {setting}.")


if __name__ == "__main__":
    main()
