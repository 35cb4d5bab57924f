"""Time search and opening a patient in a store of 2,000 patients and 20,000 visits.

    python -m benchmarks.records

Each visit has the six takes of the Autumn paragraph, with 42 features each and a token of audio, and a conclusion.
Audio lies in pages of its own, which neither search nor opening reads. Every timing starts with SQLite's cache empty.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from clinic.records.audio import Audio
from clinic.records.model import Patient, Task, TaskKind, Visit
from clinic.records.store import Store
from clinic.records.vault import create_store
from clinic.visits.plan import task_states
from clinic.visits.progress import trends
from inference.protocol import load_protocol
from inference.result import Assessment, Language, Status, Take, Withheld, Word

TRIALS = 30


def fill(store: Store, patients: int, visits: int, rng: random.Random) -> None:
    protocol = load_protocol("autumn")
    features = {f"measure_{number}": rng.random() for number in range(42)}
    audio = Audio(np.zeros(100, np.float32), 16_000)
    results = []
    for prompt in protocol.prompts:
        words = tuple(Word(index, index + 0.8, text) for index, text in enumerate(prompt.text.split()))
        results.append(Take("", prompt.text, Status.SCORED, transcript=prompt.text, words=words, features=features))
    conclusion = Assessment(None, "autumn", Language.KO, "cpu", "b", "0", None, Withheld.NO_GRADER, features, {}, ())
    with store.database.transaction():
        names = ("".join(chr(rng.randrange(0xAC00, 0xD7A4)) for _ in range(3)) for _ in range(patients))
        keys = [store.add_patient(Patient(f"P-{number:05}", name)).key for number, name in enumerate(names)]
        # In turn, as in a clinic, so that one patient's visits lie far apart.
        for number in range(visits):
            task = Task(TaskKind.READING, protocol)
            visit = store.add_visit(Visit(keys[number % patients], (task,), consent_recording=True))
            for take, result in zip(store.add_passage(visit.key, 0, audio), results, strict=True):
                store.save_result(take.key, result, "b")
            store.save_conclusion(visit.key, 0, conclusion)


def open_patient(store: Store, patient_id: str) -> None:
    """The patient, each visit's tasks and results, and every trend."""
    patient = store.find_patient(patient_id)
    assert patient is not None
    for visit in store.visits(patient.key):
        task_states(store, visit.key)
        store.assessments(visit.key)
    assert trends(store, patient.key)


def report(store: Store, name: str, work: Callable[[], object]) -> None:
    times_ms = []
    for _ in range(TRIALS):
        store.database.run("PRAGMA shrink_memory")
        start = time.perf_counter()
        work()
        times_ms.append(1000 * (time.perf_counter() - start))
    print(f"{name:20} median {statistics.median(times_ms):6.1f} ms, slowest {max(times_ms):6.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=2000)
    parser.add_argument("--visits", type=int, default=20_000)
    args, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder, create_store("benchmark", Path(folder) / "records")[0] as store:
        fill(store, args.patients, args.visits, rng)
        print(f"{args.patients} patients, {args.visits} visits, {store.database.path.stat().st_size / 1e6:.0f} MB")
        report(store, "list everyone", store.search)
        report(store, "search by ID", lambda: store.search(f"{rng.randrange(1000):03}"))
        report(store, "search by name", lambda: store.search(chr(rng.randrange(0xAC00, 0xD7A4))))
        report(store, "open a patient", lambda: open_patient(store, f"P-{rng.randrange(args.patients):05}"))


if __name__ == "__main__":
    main()
