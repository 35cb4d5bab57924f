"""How many silences spliced between words are found, and how far off their edges are.

    .venv/bin/python -m benchmarks.pauses ../shared/speech [--takes 10]

Each sentence gets up to three silences of 0.3 to 5 s, between words that had no pause: in turn digital silence,
and the take's own room noise.
"""

import argparse
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.speed import KINDS
from inference.assessor import Assessor
from inference.audio.files import read_recording
from inference.audio.recording import RATE_HZ, Recording, Samples
from inference.bundles.library import ensure_bundle
from inference.manifest import read_manifest
from inference.protocol import Prompt
from inference.result import Span, Take


def splice(samples: Samples, take: Take, random: Random, *, room: bool) -> tuple[Recording, list[Span]]:
    joins_s = [after.start_s for before, after in pairwise(take.words) if before.end_s == after.start_s]
    blocks = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600)
    quietest = blocks[blocks.std(axis=1).argmin()] * room
    parts, planted, done, added_s = [], [], 0, 0.0
    for join_s in sorted(random.sample(joins_s, min(len(joins_s), 3))):
        length_s, cut = 0.3 * (5 / 0.3) ** random.random(), round(join_s * RATE_HZ)
        parts += [samples[done:cut], np.resize([quietest, quietest[::-1]], round(length_s * RATE_HZ))]
        planted.append(Span(join_s + added_s, join_s + added_s + length_s))
        done, added_s = cut, added_s + length_s
    return Recording.from_samples(np.concatenate([*parts, samples[done:]]), RATE_HZ), planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--takes", type=int, default=10)
    options = parser.parse_args()
    assessor, random = Assessor(ensure_bundle()), Random(0)
    for kind, (folder, language, columns, _) in KINDS.items():
        if "sentences" not in kind:
            continue
        rows = read_manifest(options.speech / folder / "manifest.csv")
        rows = random.sample([row for row in rows if columns.items() <= row.columns.items()], options.takes)
        errors_s, count = [], 0
        for index, row in enumerate(rows):
            recording, prompt = read_recording(row.path), Prompt(row.prompt, language)
            take = assessor.assess_take(recording, prompt)
            spliced, planted = splice(recording.samples, take, random, room=bool(index % 2))
            pauses = assessor.assess_take(spliced, prompt).pauses
            count += len(planted)
            errors_s += [
                (abs(pause.start_s - span.start_s), abs(pause.end_s - span.end_s))
                for span in planted
                for pause in pauses
                if pause.start_s < (span.start_s + span.end_s) / 2 < pause.end_s
            ]
        print(f"{kind}: {len(errors_s)} of {count} found, median edge error {1000 * np.median(errors_s):.0f} ms")


if __name__ == "__main__":
    main()
