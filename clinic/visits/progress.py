"""A patient's measures over visits, and two visits side by side."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from clinic.records.model import StoredTake, Task, Visit
from clinic.records.store import Store
from inference.grading.grader import Material
from inference.protocol import Protocol
from inference.result import Status

SCORE = "score"  # the grade's continuous score, charted like a measure


@dataclass(frozen=True)
class Point:
    visit: Visit
    value: float
    microphone_changed: bool  # since the point before
    bundle_changed: bool
    partial: bool  # some of the task's prompts were skipped, not reached or not scored


@dataclass(frozen=True)
class Trend:
    """Only visits that used the same text share a trend."""

    task: Task
    measure: str
    points: tuple[Point, ...]
    band: float | None  # half-width of the product's own repeatability; None where it has not been measured


@dataclass(frozen=True)
class Change:
    task: Task
    measure: str
    before: float | None
    after: float | None
    band: float | None

    @property
    def difference(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before

    @property
    def beyond_band(self) -> bool | None:
        return None if self.difference is None or self.band is None else abs(self.difference) > self.band


@dataclass(frozen=True)
class Comparison:
    before: Visit
    after: Visit
    changes: tuple[Change, ...]  # for the tasks that both visits did
    pairs: tuple[tuple[StoredTake, StoredTake], ...]  # the same prompt of those tasks in each, to play
    microphone_changed: bool
    bundle_changed: bool
    partial: bool  # as for a point, in a task that both did


@dataclass(frozen=True)
class _Outcome:
    """One task of one visit."""

    values: Mapping[str, float | None]
    bundle: tuple[str, str]  # its name and its recogniser
    microphones: frozenset[str]  # "" stands for files
    partial: bool
    takes: Mapping[int, StoredTake]  # by prompt


def trends(store: Store, patient_key: str) -> list[Trend]:
    series: dict[Task, dict[str, list[Point]]] = defaultdict(lambda: defaultdict(list))
    latest: dict[Task, dict[str, _Outcome]] = defaultdict(dict)
    for visit in store.visits(patient_key):
        for task, outcome in _outcomes(store, visit).items():
            points, earlier = series[task], latest[task]
            for measure, value in outcome.values.items():
                if value is not None:
                    last, earlier[measure] = earlier.get(measure, outcome), outcome
                    changed = last.microphones != outcome.microphones, last.bundle != outcome.bundle
                    points[measure].append(Point(visit, value, *changed, outcome.partial))
    return [
        Trend(task, measure, tuple(points), repeatability(task.protocol).get(measure))
        for task, measures in series.items()
        for measure, points in measures.items()
    ]


def compare_visits(store: Store, before_key: str, after_key: str) -> Comparison:
    before, after = store.visit(before_key), store.visit(after_key)
    earlier = _outcomes(store, before)
    shared = [(task, earlier[task], new) for task, new in _outcomes(store, after).items() if task in earlier]
    changes = (
        Change(task, name, old.values.get(name), new.values.get(name), repeatability(task.protocol).get(name))
        for task, old, new in shared
        for name in {**new.values, **old.values}
    )
    return Comparison(
        before,
        after,
        tuple(changes),
        tuple((old.takes[at], take) for _, old, new in shared for at, take in new.takes.items() if at in old.takes),
        microphone_changed=any(old.microphones != new.microphones for _, old, new in shared),
        bundle_changed=any(old.bundle != new.bundle for _, old, new in shared),
        partial=any(old.partial or new.partial for _, old, new in shared),
    )


def repeatability(protocol: Protocol) -> Mapping[str, float]:
    """Words and sentences have bands of their own."""
    materials = {Material.of(prompt.text) for prompt in protocol.prompts}
    return _bands().get(f"{protocol.language}-{'-'.join(sorted(materials))}", {})


@cache
def _bands() -> dict[str, dict[str, float]]:
    text = (resources.ROOT / "norms" / "repeatability.json").read_bytes()
    return msgspec.json.decode(text, type=dict[str, dict[str, float]])


def _outcomes(store: Store, visit: Visit) -> dict[Task, _Outcome]:
    """Of the tasks that have been concluded."""
    counted, outcomes = store.counted_takes(visit.key), {}
    for index, conclusion in store.conclusions(visit.key).items():
        task, takes = visit.tasks[index], {take.step.prompt: take for take in counted if take.step.task == index}
        scored = sum(take.current is not None and take.current.status is Status.SCORED for take in takes.values())
        outcomes[task] = _Outcome(
            ({SCORE: conclusion.grade.score} if conclusion.grade else {}) | dict(conclusion.measures),
            (conclusion.bundle, conclusion.recogniser),
            frozenset("" if take.from_file else visit.microphone for take in takes.values()),
            # Fewer prompts give fewer pauses, which would pass for progress.
            partial=scored < len(task.protocol.prompts),
            takes=takes,
        )
    return outcomes
