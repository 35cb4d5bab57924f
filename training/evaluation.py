"""Put a model that was fitted in folds through the checks that every evaluation shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inference.grading.grader import Values
from inference.result import Language
from training.corpora import Row, read_corpus
from training.grading.checks import Suspicion, balanced_over_speakers, silence_control
from training.markdown import percent, table
from training.metrics import Confusion
from training.splits import Split


@dataclass(frozen=True)
class Outside:
    """Recordings that are only ever tested."""

    healthy: Sequence[Row] = ()  # from another corpus
    far: Sequence[Row] = ()  # the corpus's own speakers, on another microphone

    @classmethod
    def read(cls, healthy: Path | None, far: Path | None, language: Language) -> "Outside":
        healthy_rows, far_rows = (read_corpus(path, language) if path else [] for path in (healthy, far))
        return cls([row for row in healthy_rows if not row.level], far_rows)

    @property
    def lists(self) -> tuple[Sequence[Row], Sequence[Row]]:
        return self.healthy, self.far

    def only(self, wanted: Callable[[Row], bool]) -> "Outside":
        return Outside(*([*filter(wanted, rows)] for rows in self.lists))


def suspicion_of(probabilities: Values) -> Values:
    """Above a half where the likeliest level is not 0. A sum over the other levels would favour them for being many."""
    worst = probabilities[:, 1:].max(axis=1)
    return np.asarray(worst / (worst + probabilities[:, 0]))


def summarise_takes(rows: Sequence[Row], probabilities: Values) -> dict[str, object]:
    true, predicted = np.array([row.level for row in rows]), probabilities.argmax(axis=1)
    confusion = Confusion.of(true, predicted, probabilities.shape[1])
    return {
        "takes tested": len(rows),
        "speakers": len({row.speaker for row in rows}),
        "accuracy a take, %": percent(confusion.accuracy),
        "balanced accuracy a take (95% interval over speakers)": balanced_over_speakers(rows, true == predicted),
        "recalls, %": ", ".join(map("{} {}".format, rows[0].scale.labels, map(percent, confusion.recalls))),
    }


def checks_table(
    models: Mapping[str, Sequence[Suspicion]], rows: Sequence[Row], splits: Sequence[Split], outside: Outside
) -> str:
    """Detection by each model and by silence alone. The models' suspicions are in the order of ``Outside.lists``."""
    everything = {"Silence only": silence_control(rows, splits, *outside.lists), **models}
    header = "Detection", "Balanced accuracy a take", "Speakers right", "Outside healthy speakers flagged"
    lines = [
        [name, own.take_accuracy(), own.speakers_right(), healthy.speakers_flagged(), far.speakers_right()]
        for name, (own, healthy, far) in everything.items()
    ]
    return table([*header, "Speakers right, other microphone"], lines) + "\n\nBrackets are 95% intervals over speakers."
