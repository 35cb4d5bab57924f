"""The tasks of a visit, and where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from clinic.records.model import Patient, Skip, SkipReason, Step, Task, TaskKind, Visit
from clinic.records.store import Store
from clinic.reports.sentences import protocol_name
from clinic.wording import say
from inference.protocol import Prompt, Protocol, builtin_protocols, load_protocol
from inference.result import Language

VOICE_TASKS = {"vowel": TaskKind.VOWEL, "pa": TaskKind.SYLLABLES, "pataka": TaskKind.SYLLABLES}


@dataclass(frozen=True)
class TaskState:
    """``done``, ``skipped`` and the steps still to come add up to ``total``."""

    task: Task
    total: int
    done: int
    repeated: int  # of those done, how many were said after the examiner
    skipped: tuple[Skip, ...]
    from_files: int = 0  # of those done


def available_tasks(store: Store, language: Language) -> list[Task]:
    """The built-in reading protocols, the clinic's own, then the voice tasks."""
    protocols = [*map(load_protocol, builtin_protocols()), *store.protocols()]
    reading = [Task(TaskKind.READING, protocol) for protocol in protocols if protocol.language == language]
    return reading + [voice_task(name, language) for name in VOICE_TASKS]


def voice_task(name: str, language: Language) -> Task:
    prompt = Prompt(say(language, f"task.{name}.prompt"), language)
    return Task(VOICE_TASKS[name], Protocol(name, language, (prompt,)))


def task_title(language: Language, task: Task) -> str:
    name = task.protocol.name
    return protocol_name(language, name) if task.kind is TaskKind.READING else say(language, f"task.{name}.title")


def task_instruction(language: Language, task: Task, *, repeated: bool = False) -> str:
    """What the patient is told to do."""
    reading = "task.repeat" if repeated else "task.read"
    return say(language, reading if task.kind is TaskKind.READING else f"task.{task.protocol.name}.instruction")


def days_since_onset(patient: Patient) -> int | None:
    return (date.today() - patient.onset).days if patient.onset else None


def steps(visit: Visit) -> list[Step]:
    return [Step(index, n) for index, task in enumerate(visit.tasks) for n in range(len(task.protocol.prompts))]


def prompt_at(visit: Visit, step: Step) -> Prompt:
    return visit.tasks[step.task].protocol.prompts[step.prompt]


def remaining_steps(store: Store, visit_key: str) -> list[Step]:
    """Those with neither a take nor a skip."""
    visit = store.visit(visit_key)
    passed = {take.step for take in store.takes(visit_key)} | {skip.step for skip in visit.skips}
    return [step for step in steps(visit) if step not in passed]


def resuming_step(store: Store, visit_key: str) -> Step:
    """The first that is left or was cut short."""
    cut_short = [take.step for take in store.counted_takes(visit_key) if take.interrupted]
    return min(remaining_steps(store, visit_key) + cut_short, default=Step(0, 0))


def skip_step(store: Store, visit_key: str, step: Step, reason: SkipReason, note: str = "") -> Visit:
    return _skip(store, visit_key, [step], reason, note)


def skip_task(store: Store, visit_key: str, task: int, reason: SkipReason, note: str = "") -> Visit:
    """Skip what is left of a task. Its takes so far still count."""
    with store.database.transaction():
        left = [step for step in remaining_steps(store, visit_key) if step.task == task]
        return _skip(store, visit_key, left, reason, note)


def finish_visit(store: Store, visit_key: str, reason: SkipReason = SkipReason.INTERRUPTED) -> Visit:
    """Close a visit. Whatever is left is recorded as not tested, for ``reason``."""
    with store.database.transaction():
        _skip(store, visit_key, remaining_steps(store, visit_key), reason, "")
        return store.update_visit(visit_key, finished=True)


def task_states(store: Store, visit_key: str) -> list[TaskState]:
    visit, takes = store.visit(visit_key), store.counted_takes(visit_key)
    return [
        TaskState(
            task,
            total=len(task.protocol.prompts),
            done=sum(take.step.task == index for take in takes),
            repeated=sum(take.step.task == index and take.repeated for take in takes),
            skipped=tuple(skip for skip in visit.skips if skip.step.task == index),
            from_files=sum(take.step.task == index and take.from_file for take in takes),
        )
        for index, task in enumerate(visit.tasks)
    ]


def _skip(store: Store, visit_key: str, skipped: Sequence[Step], reason: SkipReason, note: str) -> Visit:
    return store.add_skips(visit_key, [Skip(step, reason, note) for step in skipped])
