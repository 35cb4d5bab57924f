"""Time training on TORGO's sentences: ``python -m benchmarks.training ../shared/speech/torgo``."""

import argparse
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from inference.bundles.bundle import open_bundle
from inference.bundles.library import ensure_default
from inference.grading.grader import Material
from inference.result import Language
from training.corpora import read_corpus
from training.experiments.encodings import Encodings
from training.experiments.heads import Head, head_probabilities
from training.experiments.study import fit_feature_sets
from training.folds import scored_only
from training.grading.english import Evaluation
from training.grading.folds import Fold, deal
from training.grading.speakers import gather
from training.site_grader import FOLDS, fit_site_grader
from training.splits import grouped_folds
from training.takes import assess_rows

HEAD_EPOCHS = 20


@contextmanager
def step(name, takes):
    started_s, started_cpu_s = time.perf_counter(), time.process_time()
    yield
    wall_s, cpu_s = time.perf_counter() - started_s, time.process_time() - started_cpu_s
    print(f"| {name} | {wall_s:.1f} | {cpu_s:.1f} | {wall_s / takes * 1000:.0f} |", flush=True)


def run(rows, bundle, cache):
    print(f"| {len(rows)} takes | Seconds | CPU seconds | ms a take |\n|---|---|---|---|")
    with step("Recognition and the 42 features, with loading the model", len(rows)):
        takes = assess_rows(rows, bundle.folder, cache)
    with step("The same from the cache", len(rows)):
        assess_rows(rows, bundle.folder, cache)
    rows, takes = scored_only(rows, takes)
    encodings, splits = Encodings(bundle, cache / "encodings"), grouped_folds(rows, FOLDS)
    with step("Waveform features", len(rows)):
        waveforms = encodings.waveform(rows)
    with step("Whisper's encoder states", len(rows)):
        states = encodings.states(rows, "Whisper")
    with step("`site`: norms, selection in nested folds, export and checks", len(rows)):
        fit_site_grader(rows, takes, bundle.manifest.recogniser)
    with step("`defaults`: the sentence grader in nested folds", len(rows)):
        speakers = gather(rows, takes)
        Evaluation.of([Fold(speakers, held) for held in deal(speakers)], Material.SENTENCES)
    with step("`experiments`: seven feature sets, one fold", len(rows)):
        whole = [replace(take, features={**take.features, **more}) for take, more in zip(takes, waveforms, strict=True)]
        fit_feature_sets(rows, whole, splits[:1], seed=0)
    with step("`experiments`: both heads on one encoder, one fold", len(rows)):
        for head in Head:
            head_probabilities(head, states, rows, splits[0], HEAD_EPOCHS, seed=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--takes", type=int, default=3, help="of each speaker; default: %(default)s")
    options = parser.parse_args()
    sentences = [row for row in read_corpus(options.corpus, Language.EN) if " " in row.prompt]
    speakers = groupby(sorted(sentences, key=lambda row: row.speaker), key=lambda row: row.speaker)
    rows = [row for _, own in speakers for row in islice(own, options.takes)]
    with tempfile.TemporaryDirectory() as cache:
        run(rows, open_bundle(ensure_default()), Path(cache))


if __name__ == "__main__":
    main()
