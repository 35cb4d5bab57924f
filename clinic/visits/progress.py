"""A patient's measures over visits, and two visits side by side."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from clinic.records.model import StoredTake, Task, Visit
from clinic.records.store import Store
from inference.grading.grader import Material
from inference.protocol import Protocol
from inference.result import Assessment, Status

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
    pairs: tuple[tuple[StoredTake, StoredTake], ...]  # the same prompt in each, to play
    microphone_changed: bool
    bundle_changed: bool
    partial: bool  # as for a point, in a task that both did


def trends(store: Store, patient_key: str) -> list[Trend]:
    series: dict[tuple[Task, str], list[Point]] = {}
    bundles: dict[tuple[Task, str], str] = {}
    for visit in store.visits(patient_key):
        partial = _partial_tasks(store, visit)
        for index, conclusion in store.conclusions(visit.key).items():
            task = visit.tasks[index]
            for measure, value in _values(conclusion).items():
                if value is None:
                    continue
                points = series.setdefault((task, measure), [])
                microphone_changed = bool(points) and points[-1].visit.microphone != visit.microphone
                bundle_changed = bool(points) and bundles[task, measure] != conclusion.bundle
                points.append(Point(visit, value, microphone_changed, bundle_changed, task in partial))
                bundles[task, measure] = conclusion.bundle
    return [
        Trend(task, measure, tuple(points), repeatability(task.protocol).get(measure))
        for (task, measure), points in series.items()
    ]


def compare_visits(store: Store, before_key: str, after_key: str) -> Comparison:
    before, after = store.visit(before_key), store.visit(after_key)
    earlier = {before.tasks[index]: conclusion for index, conclusion in store.conclusions(before_key).items()}
    changes, bundle_changed = [], False
    for index, conclusion in store.conclusions(after_key).items():
        task = after.tasks[index]
        if task in earlier:
            old, new, bands = _values(earlier[task]), _values(conclusion), repeatability(task.protocol)
            changes += [Change(task, name, old.get(name), new.get(name), bands.get(name)) for name in new | old]
            bundle_changed |= earlier[task].bundle != conclusion.bundle
    heard = {(before.tasks[take.step.task], take.step.prompt): take for take in store.counted_takes(before_key)}
    pairs = tuple(
        (heard[place], take)
        for take in store.counted_takes(after_key)
        if (place := (after.tasks[take.step.task], take.step.prompt)) in heard
    )
    partial = _partial_tasks(store, before) | _partial_tasks(store, after)
    return Comparison(
        before,
        after,
        tuple(changes),
        pairs,
        microphone_changed=before.microphone != after.microphone,
        bundle_changed=bundle_changed,
        partial=any(change.task in partial for change in changes),
    )


def repeatability(protocol: Protocol) -> Mapping[str, float]:
    """Words and sentences have bands of their own."""
    materials = {Material.of(prompt.text) for prompt in protocol.prompts}
    return _bands().get(f"{protocol.language}-{'-'.join(sorted(materials))}", {})


@cache
def _bands() -> dict[str, dict[str, float]]:
    text = (resources.ROOT / "norms" / "repeatability.json").read_bytes()
    return msgspec.json.decode(text, type=dict[str, dict[str, float]])


def _partial_tasks(store: Store, visit: Visit) -> set[Task]:
    """Fewer prompts give fewer pauses, which would pass for progress."""
    takes = store.counted_takes(visit.key)
    scored = Counter(take.step.task for take in takes if take.current and take.current.status is Status.SCORED)
    return {task for index, task in enumerate(visit.tasks) if scored[index] < len(task.protocol.prompts)}


def _values(conclusion: Assessment) -> dict[str, float | None]:
    return ({SCORE: conclusion.grade.score} if conclusion.grade else {}) | dict(conclusion.measures)
