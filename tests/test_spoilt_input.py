import random

import pytest

from tests.support.parsers import PARSERS, explained
from tests.support.records import quick_keys, store  # noqa: F401

TRIES = 200
PIECES = [
    b"",
    b"\0",
    b"\xff" * 4,
    b"9" * 30,
    *(text.encode() for text in ['"', ",", ";", "\n", "-", ".", "/", "[", "0", "e", "가", "ᄀ", "²", "٣", "\u200b"]),
]


def spoilt(data, rng):
    """Mostly near either end, where formats keep their structure."""
    for _ in range(rng.randint(1, 3)):
        near = min(int(rng.expovariate(1 / 60)), len(data))
        at = rng.choice([near, len(data) - near, rng.randint(0, len(data))])
        piece = rng.choice([*PIECES, rng.randbytes(1), data[at : at + 20]])
        data = data[:at] + piece + data[at + rng.choice([0, 1, len(piece), len(piece), 40]) :]
    return data


@pytest.mark.parametrize("parser", PARSERS)
def test_spoilt_input_is_read_or_refused_with_a_sentence(tmp_path, store, parser):  # noqa: F811
    read, samples = parser(tmp_path, store)
    rng = random.Random(0)
    for data in [*samples, *(spoilt(rng.choice(samples), rng) for _ in range(TRIES))]:
        with explained():
            read(data)
