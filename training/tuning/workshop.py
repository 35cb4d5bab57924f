"""Label a corpus once and tune on any part of it, in step with the other processes that accelerate launched."""

import sys
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from random import Random

from accelerate.utils import gather_object

from training.corpora import Row
from training.tuning.examples import Example
from training.tuning.export import Tuned, save_tuned
from training.tuning.labels import label_rows
from training.tuning.loop import tune
from training.tuning.processes import join_processes
from training.tuning.settings import Settings
from training.tuning.stock import Stock, recogniser


class Workshop:
    def __init__(
        self, stock: Stock, rows: Sequence[Row], replay: Sequence[Row], settings: Settings, work: Path
    ) -> None:
        self._stock, self._settings, self._work = stock, settings, work
        self._processes = join_processes()
        needed = min(ceil(len(rows) * settings.replay_share), len(replay))
        self._replay = Random(settings.seed).sample(replay, needed)
        self._examples = self._label([*rows, *self._replay])

    def tune(self, rows: Sequence[Row], name: str, held_out: Sequence[Row] = ()) -> Tuned | None:
        """None in every process but the first. Nobody in ``held_out`` is replayed either."""
        barred = {row.speaker for row in held_out}
        examples, replay = (
            [example for row in each for example in self._examples.get(row, ())]
            for each in (rows, [row for row in self._replay if row.speaker not in barred])
        )
        network = tune(self._stock.ingredients.whisper, examples, replay, self._settings, self._work / name)
        if not self._processes.is_main_process:
            return None
        tuned = save_tuned(network, self._stock, examples, self._work / name)
        if tuned.boundary_agreement is not None:
            verdict = "chosen anew" if tuned.heads_changed else "kept"
            print(
                f"Alignment heads {verdict}: {tuned.boundary_agreement:.0%} of word boundaries agree.", file=sys.stderr
            )
        return tuned

    def _label(self, rows: Sequence[Row]) -> dict[Row, list[Example]]:
        own = rows[self._processes.process_index :: self._processes.num_processes]
        examples = dict(gather_object(list(label_rows(recogniser(self._stock.bundle), own).items())))
        if self._processes.is_main_process:
            print(f"{sum(map(bool, examples.values()))} of {len(rows)} takes are fit for tuning.", file=sys.stderr)
        return examples
