"""The detection networks under the checks that every evaluation shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from training.corpora import Row
from training.grading.checks import Suspicion, fold_suspicions
from training.speech_text.fitting import Trainer, predict
from training.speech_text.recipes import RECIPES
from training.speech_text.settings import DETECT, unseen_words
from training.speech_text.study import Design
from training.speech_text.words import Word, read_words
from training.splits import Split, hold_out


def suspicions(design: Design, trainer: Trainer, others: Sequence[Sequence[Word]], *, text: bool) -> list[Suspicion]:
    """On every word of the held-out speakers, seen in training or not, then on each other list."""
    words: Mapping[Row, Word] = {word.row: word for each in (design.words, *others) for word in each}
    networks = [trainer.network(design.training_words(split.train), DETECT, text=text) for split in design.folds]
    return fold_suspicions(
        [word.row for word in design.words],
        design.folds,
        [[word.row for word in other] for other in others],
        lambda index, rows: predict(networks[index], [words[row] for row in rows])[:, 1],
    )


def network_control(
    rows: Sequence[Row], splits: Sequence[Split], *others: Sequence[Row], text: bool, swap: bool, cache_folder: Path
) -> list[Suspicion]:
    """The counterpart of ``silence_control``, by the small recipe. Only single words are judged."""
    words = read_words(rows)
    single, recipe = [word.row for word in words], replace(RECIPES["small"], swap_rooms=swap)
    folds = [hold_out(single, {rows[place].speaker for place in split.test}) for split in splits]
    design = Design(words, unseen_words(single, recipe.seed), folds)
    return suspicions(design, Trainer(recipe, cache_folder), [*map(read_words, others)], text=text)
