"""Run as a program: fork savers, kill each at a random moment, and check the store after every kill."""

import itertools
import json
import os
import random
import signal
import sys
import time

import numpy as np

from clinic.records import keys, vault
from clinic.records.model import Step
from tests.support.records import PASSPHRASE, conclusion, new_visit, noise, said

SAMPLES = 20_000


def save_for_ever(visit_key, report):
    store = vault.open_store(PASSPHRASE)
    for number in itertools.count():
        take = store.add_take(visit_key, Step(0, number % 2), noise(number, SAMPLES))
        os.write(report, f"{take.key}\n".encode())
        store.save_result(take.key, said("word"), "first")
        store.save_conclusion(visit_key, 0, conclusion())
        if number == 2:
            vault.change_passphrase(store, PASSPHRASE)


def kill_while_saving(visit_key, rng):
    """The keys of the takes that the saver had reported as stored."""
    reading, writing = os.pipe()
    saver = os.fork()
    if not saver:
        try:
            save_for_ever(visit_key, writing)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as reports:
        first = reports.readline()
        time.sleep(rng.uniform(0, 0.03))
        os.kill(saver, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(saver, 0)[1]), "the saver stopped by itself"
        return (first + reports.read()).split()


def main(kills):
    keys.SCRYPT_COST = 2**8
    rng, stored, mid_write = random.Random(0), {}, 0
    store, _ = vault.create_store(PASSPHRASE)
    for _ in range(kills):
        visit = new_visit(store)
        store.close()
        stored[visit.key] = kill_while_saving(visit.key, rng)
        mid_write += (store.folder / f"{vault.DATABASE_FILE}-journal").exists()
        store = vault.open_store(PASSPHRASE)
    assert store.database.run("PRAGMA integrity_check") == [("ok",)]
    lost = 0
    for visit_key, reported in stored.items():
        takes = store.takes(visit_key)
        lost += len(set(reported) - {take.key for take in takes})
        for number, take in enumerate(takes):
            assert np.array_equal(store.original_audio(take).samples, noise(number, SAMPLES).samples)
    print(json.dumps({"stored": sum(map(len, stored.values())), "lost": lost, "mid_write": mid_write}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
