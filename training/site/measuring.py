"""The features that a site's grader is fitted on.

A tuned recogniser makes fewer errors on the speakers that it has heard than on the next patient. So each speaker
is measured by one that was tuned on the others, and the recogniser that goes into the bundle measures nobody.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inference.bundles.bundle import Bundle
from inference.result import Take
from training.corpora import Row
from training.splits import Split, grouped_folds, paper_split
from training.takes import assess_rows
from training.tuning.processes import join_processes
from training.tuning.settings import Settings
from training.tuning.stock import Stock, prepare_stock, stock_bundle


@dataclass(frozen=True)
class Plan:
    whisper: str
    bert: str
    tuning: Settings | None
    tuning_folds: int
    paper_split: bool
    seed: int


@dataclass(frozen=True)
class Measured:
    bundle: Bundle  # the recogniser to deploy
    takes: Sequence[Take]  # one for each row
    split: Split | None  # the paper's, if it was asked for


def measure(rows: Sequence[Row], replay: Sequence[Row], plan: Plan, work: Path) -> Measured | None:
    """None in every process but the first."""
    processes = join_processes()
    split = paper_split(rows, plan.seed) if plan.paper_split else None
    if plan.tuning:
        with processes.local_main_process_first():
            stock = prepare_stock(plan.whisper, plan.bert, work)
        return _with_tuning(rows, replay, stock, plan, plan.tuning, split, work)
    if not processes.is_main_process:
        return None
    bundle = stock_bundle(plan.whisper, plan.bert, work)
    return Measured(bundle, assess_rows(rows, bundle.folder, work / "takes"), split)


def _with_tuning(
    rows: Sequence[Row],
    replay: Sequence[Row],
    stock: Stock,
    plan: Plan,
    settings: Settings,
    split: Split | None,
    work: Path,
) -> Measured | None:
    from training.tuning.export import export
    from training.tuning.workshop import Workshop

    def some(places: Sequence[int]) -> list[Row]:
        return [rows[place] for place in places]

    taught = some(split.train) if split else rows
    workshop = Workshop(stock, taught, replay, settings, work)
    folds = [] if split else grouped_folds(rows, plan.tuning_folds, plan.seed)
    # All the tuning comes first, so that the other processes need not wait while the first one measures.
    by_fold = [workshop.tune(some(fold.train), f"fold-{index}", some(fold.test)) for index, fold in enumerate(folds)]
    deployed = workshop.tune(taught, "tuned")
    if deployed is None:
        return None
    takes: dict[int, Take] = {}
    for fold, tuned in zip(folds, filter(None, by_fold), strict=True):
        bundle, _ = export(tuned, stock, work / "bundle")
        takes.update(zip(fold.test, assess_rows(some(fold.test), bundle.folder, work / "takes"), strict=True))
    bundle, _ = export(deployed, stock, work / "bundle")
    if split:
        return Measured(bundle, assess_rows(rows, bundle.folder, work / "takes"), split)
    return Measured(bundle, [takes[place] for place in range(len(rows))], None)
