"""Which takes the study uses, and which speakers set the thresholds."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from inference.result import Language
from training.corpora import Row, read_corpus
from training.splits import grouped_folds

TORGO, WORDS, KOREAN, SYNTHETIC = "torgo", "healthy-words", "healthy-korean", "synthetic"
SYNTHETIC_SET = "uaspeech-all"
PATIENT_WORDS = 30
PATIENT_SENTENCES = 3
KOREAN_SENTENCES = 3


@dataclass(frozen=True)
class Speaker:
    corpus: str
    rows: tuple[Row, ...]
    tuning: bool
    prompts: tuple[str, ...]  # all of the corpus's


def choose_speakers(speech: Path, synthetic: Path | None, seed: int) -> list[Speaker]:
    """Half of each corpus's healthy speakers set the thresholds. No patient and no synthetic voice does."""
    corpora = {
        name: read_corpus(speech / name, Language.KO if name == KOREAN else Language.EN)
        for name in (TORGO, WORDS, KOREAN)
    }
    if synthetic:
        rows = read_corpus(synthetic, Language.EN)
        corpora[SYNTHETIC] = [row for row in rows if row.columns.get("set", SYNTHETIC_SET) == SYNTHETIC_SET]
    speakers: list[Speaker] = []
    for corpus, rows in corpora.items():
        healthy = [row for row in rows if not row.level]
        tuning = [] if corpus == SYNTHETIC else grouped_folds(healthy, 2, seed)[0].train
        by_speaker = defaultdict(list)
        for row in rows:
            by_speaker[row.speaker].append(row)
        names, prompts = {healthy[at].speaker for at in tuning}, tuple(sorted({row.prompt for row in rows}))
        speakers += (Speaker(corpus, _sample(own, seed), name in names, prompts) for name, own in by_speaker.items())
    return speakers


def _sample(rows: list[Row], seed: int) -> tuple[Row, ...]:
    shuffled = Random(f"{seed} {rows[0].speaker}").sample(rows, len(rows))
    words, sentences = ([row for row in shuffled if (" " in row.prompt) is spaced] for spaced in (False, True))
    if rows[0].level:
        return (*words[:PATIENT_WORDS], *sentences[:PATIENT_SENTENCES])
    return (*words, *sentences[: KOREAN_SENTENCES if rows[0].language is Language.KO else None])
