"""Seeded ways to hold rows out. Each gives places in the list of rows, so that arrays can be indexed alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from inference.errors import GaeulError
from inference.spelling import letters
from training.corpora import Row


@dataclass(frozen=True)
class Split:
    train: list[int]
    test: list[int]
    validation: list[int]


def hold_out(rows: Sequence[Row], speakers: Iterable[str]) -> Split:
    held = set(speakers)
    train = [index for index, row in enumerate(rows) if row.speaker not in held]
    return Split(train, [index for index, row in enumerate(rows) if row.speaker in held], [])


def grouped_folds(rows: Sequence[Row], folds: int, seed: int = 0) -> list[Split]:
    """Each speaker is tested once, and each level's speakers are spread evenly. No more folds than speakers."""
    speakers = _speakers_dealt(rows, seed)
    return [hold_out(rows, speakers[fold::folds]) for fold in range(min(folds, len(speakers)))]


def new_speakers_and_prompts(
    rows: Sequence[Row], speakers: Iterable[str], prompt_share: float = 0.3, seed: int = 0
) -> Split:
    """Test these speakers on a share of their prompts that nobody reads in training."""
    split = hold_out(rows, speakers)
    prompts = sorted({letters(rows[index].prompt) for index in split.test})
    held = set(Random(seed).sample(prompts, round(len(prompts) * prompt_share)))
    train = [index for index in split.train if letters(rows[index].prompt) not in held]
    return Split(train, [index for index in split.test if letters(rows[index].prompt) in held], [])


def paper_split(rows: Sequence[Row], seed: int = 0) -> Split:
    """Choi, Lee and Koo's 8:1:1 of each level's takes. A speaker falls on all sides, so its figures flatter."""
    train: list[int] = []
    test: list[int] = []
    validation: list[int] = []
    for places in _shuffled_groups(range(len(rows)), lambda index: rows[index].level, seed):
        tenth = max(round(len(places) / 10), 1) if len(places) >= 3 else 0
        test += places[:tenth]
        validation += places[tenth : 2 * tenth]
        train += places[2 * tenth :]
    return Split(sorted(train), sorted(test), sorted(validation))


def _speakers_dealt(rows: Sequence[Row], seed: int) -> list[str]:
    """Level by level, shuffled within each. A speaker who was rated more than once counts at the worst rating."""
    levels = {row.speaker: row.level for row in sorted(rows, key=lambda row: row.level)}
    if len(levels) < 2:
        raise GaeulError("corpus_one_speaker")
    speakers = sorted(levels, key=lambda speaker: (levels[speaker], speaker))
    groups = _shuffled_groups(range(len(speakers)), lambda index: levels[speakers[index]], seed)
    return [speakers[index] for group in groups for index in group]


def _shuffled_groups(places: Iterable[int], key: Callable[[int], Hashable], seed: int) -> list[list[int]]:
    groups = defaultdict(list)
    for place in places:
        groups[key(place)].append(place)
    random = Random(seed)
    return [random.sample(group, len(group)) for group in groups.values()]
