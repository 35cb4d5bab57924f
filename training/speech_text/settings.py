"""The paper's two tasks, and who and what is held out in its three settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from inference.errors import GaeulError
from inference.inputs import read_text
from inference.protocol import WordGroup, tidy
from inference.spelling import letters
from training.corpora import Row
from training.corpora.scales import DETECTION
from training.splits import Split, hold_out

UNSEEN_WORDS = 100
ALL_WORDS = 455
TRAINING_SPEAKERS_A_CLASS = 2


@dataclass(frozen=True)
class Task:
    name: str
    labels: tuple[str, ...]

    def class_of(self, row: Row) -> int:
        return min(row.level, 1) if self == DETECT else self.labels.index(row.severity)


DETECT = Task("detection", DETECTION.labels)


def severity_task(rows: Sequence[Row]) -> Task | None:
    """Among patients alone. None unless the corpus has two levels of them."""
    levels = sorted({row.level for row in rows if row.level})
    return Task("severity", tuple(rows[0].scale.labels[level] for level in levels)) if len(levels) > 1 else None


def unseen_words(rows: Sequence[Row], seed: int) -> frozenset[str]:
    """Keys of the words that no network trains on: 100 of UA-Speech's uncommon ones, or as large a share of others'."""
    uncommon = [row for row in rows if row.columns.get("group") == WordGroup.UNCOMMON]
    # A few words have two codes. They are held out by spelling, so that neither is trained on.
    words = sorted({letters(row.prompt) for row in uncommon or rows})
    count = min(len(words) // 2, UNSEEN_WORDS) if uncommon else round(len(words) * UNSEEN_WORDS / ALL_WORDS)
    return frozenset(Random(seed).sample(words, max(count, 1)))


def severity_split(rows: Sequence[Row], seed: int, listed: Sequence[str] | None = None) -> Split:
    """Train on the listed patients, or on two of each level: 8 of UA-Speech's 15. A level of two keeps one to test."""
    levels = {row.speaker: row.level for row in sorted(rows, key=lambda row: row.level)}
    if listed is None:
        random, listed = Random(seed), []
        for level in sorted(set(levels.values())):
            speakers = sorted(speaker for speaker in levels if levels[speaker] == level)
            listed += random.sample(speakers, max(min(TRAINING_SPEAKERS_A_CLASS, len(speakers) - 1), 1))
    return hold_out(rows, levels.keys() - set(listed))


def read_split_file(path: Path, rows: Sequence[Row]) -> list[str]:
    """The patients to train the severity network on, apart by lines, spaces, commas or semicolons."""
    listed = [tidy(speaker) for speaker in re.findall(r"[^\s,;]+", read_text(path))]
    patients = {row.speaker for row in rows if row.level}
    if unknown := [speaker for speaker in listed if speaker not in patients]:
        raise GaeulError("split_speaker", path=str(path), speaker=ascii(unknown[0][:40]))
    if not listed or patients == set(listed):
        raise GaeulError("split_one_sided", path=str(path))
    return listed
