"""Run the paper's experiments on a corpus, and write them up."""

from collections.abc import Sequence
from dataclasses import asdict

from training.corpora import Row
from training.evaluation import Outside, checks_table
from training.folds import require_both_groups
from training.speech_text.checking import suspicions
from training.speech_text.fitting import Trainer
from training.speech_text.settings import DETECT, severity_split, severity_task, unseen_words
from training.speech_text.study import MODALITIES, Design, run_study
from training.speech_text.tables import table_ii, table_iii
from training.speech_text.words import read_words
from training.splits import grouped_folds


def detection_design(rows: Sequence[Row], folds: int | None, seed: int) -> Design:
    """Without a number of folds, each speaker is left out in turn."""
    words = read_words(rows)
    rows = [word.row for word in words]
    require_both_groups(rows)
    return Design(words, unseen_words(rows, seed), grouped_folds(rows, folds or len(rows), seed))


def tables_report(design: Design, trainer: Trainer, listed: Sequence[str] | None) -> str:
    """``listed`` are the patients that the severity network trains on."""
    speakers = {word.row.speaker for word in design.words}
    facts = [
        f"{len(design.words)} takes by {len(speakers)} speakers; {len(design.unseen)} words are never trained on.",
        f"Detection: {len(design.folds)} folds of speakers.",
        "Recipe: " + ", ".join(f"{name} {value}" for name, value in asdict(trainer.recipe).items()) + ".",
    ]
    studies = [run_study(DETECT, design, trainer)]
    patients = [word for word in design.words if word.row.level]
    rows = [word.row for word in patients]
    if task := severity_task(rows):
        split = severity_split(rows, trainer.recipe.seed, listed)
        studies.append(run_study(task, Design(patients, design.unseen, [split]), trainer))
        train, test = (sorted({rows[place].speaker for place in side}) for side in (split.train, split.test))
        facts.append(f"Severity ({', '.join(task.labels)}): trained on {' '.join(train)}; tested on {' '.join(test)}.")
    else:
        facts.append("Severity was not tested: the patients have one level.")
    title = "# The speech-text network"
    return "\n\n".join([title, "\n".join(f"- {fact}" for fact in facts), table_ii(studies), table_iii(studies)])


def checks_report(design: Design, trainer: Trainer, outside: Outside) -> str:
    healthy, far = others = [*map(read_words, outside.lists)]
    models = {name: suspicions(design, trainer, others, text=text) for name, text in MODALITIES.items()}
    single = Outside([word.row for word in healthy], [word.row for word in far])
    return checks_table(models, [word.row for word in design.words], design.folds, single)
