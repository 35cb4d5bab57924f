"""Train and test both networks on one task, in the three settings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from inference.spelling import letters
from training.corpora import Row
from training.metrics import Confusion
from training.progress import progress
from training.speech_text.fitting import Trainer, predict
from training.speech_text.settings import Task
from training.speech_text.words import Word
from training.splits import Split

MODALITIES = {"Speech only": False, "Speech and text": True}


class Setting(StrEnum):
    SD = "SD"  # the same speakers, unseen words
    SID_1 = "SID-1"  # new speakers, seen words
    SID_2 = "SID-2"  # new speakers, unseen words


@dataclass(frozen=True)
class Answer:
    row: Row
    true: int
    predicted: int


@dataclass(frozen=True)
class Study:
    task: Task
    answers: Mapping[tuple[str, Setting], Sequence[Answer]]  # by modality and setting

    def confusion(self, answers: Sequence[Answer]) -> Confusion | None:
        true, predicted = [each.true for each in answers], [each.predicted for each in answers]
        return Confusion.of(true, predicted, len(self.task.labels)) if answers else None


@dataclass(frozen=True)
class Design:
    words: Sequence[Word]
    unseen: frozenset[str]  # keys of the words that no tested network trains on
    folds: Sequence[Split]  # by speaker

    def is_seen(self, word: Word) -> bool:
        return letters(word.row.prompt) not in self.unseen

    def training_words(self, places: Sequence[int]) -> list[Word]:
        return [self.words[place] for place in places if self.is_seen(self.words[place])]


def run_study(task: Task, design: Design, trainer: Trainer) -> Study:
    """SID-1 and SID-2 test the same networks."""
    everyone = range(len(design.words))
    same_speakers = Split([*everyone], [place for place in everyone if not design.is_seen(design.words[place])], [])
    runs = [(modality, split) for modality in MODALITIES for split in (same_speakers, *design.folds)]
    answers = defaultdict(list)
    for modality, split in progress(runs, f"Training for {task.name}"):
        network = trainer.network(design.training_words(split.train), task, text=MODALITIES[modality])
        tested = [design.words[place] for place in split.test]
        for word, predicted in zip(tested, predict(network, tested).argmax(axis=1), strict=True):
            new_speaker = Setting.SID_1 if design.is_seen(word) else Setting.SID_2
            setting = Setting.SD if split is same_speakers else new_speaker
            answers[modality, setting].append(Answer(word.row, task.class_of(word.row), int(predicted)))
    return Study(
        task, {(modality, setting): answers[modality, setting] for modality in MODALITIES for setting in Setting}
    )
