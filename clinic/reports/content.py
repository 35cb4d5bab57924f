"""What a report holds, gathered from a bare assessment or from a stored visit. It is plain data in no language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from clinic.practice.history import practised_prompts
from clinic.records.model import Condition, Rating, StoredTake, Task, TaskKind, Visit, now
from clinic.records.store import Store
from clinic.visits.plan import TaskState, task_states
from clinic.visits.progress import Trend, trends
from inference.protocol import Prompt, Protocol
from inference.result import Assessment


@dataclass(frozen=True)
class Section:
    """One task. ``assessment`` is None where nothing was recorded or analysed."""

    state: TaskState
    assessment: Assessment | None
    stored: tuple[StoredTake, ...] = ()  # in step with the assessment's takes; empty outside the records
    practised: int = 0  # how many of its prompts the patient had practised
    history: Mapping[str, Trend] = field(default_factory=dict)  # by measure: two visits or more, ending with this one

    @property
    def is_reading(self) -> bool:
        return self.state.task.kind is TaskKind.READING

    @property
    def unanalysed(self) -> bool:
        return bool(self.state.done) and self.assessment is None


@dataclass(frozen=True)
class Report:
    sections: tuple[Section, ...]
    time: datetime
    is_visit: bool = False  # otherwise ``time`` is that of the analysis, not of the recording
    patient_id: str = ""
    patient_name: str = ""
    birth_year: int | None = None
    examiner: str = ""
    days_since_onset: int | None = None
    conditions: tuple[Condition, ...] | None = None  # None where nobody was asked
    microphone: str = ""
    rating: Rating | None = None
    impression: str = ""

    @property
    def assessments(self) -> list[Assessment]:
        return [section.assessment for section in self.sections if section.assessment]

    @property
    def synthetic(self) -> bool:
        return any(assessment.synthetic for assessment in self.assessments)


def assessment_report(assessment: Assessment, unrecorded: int = 0) -> Report:
    """``unrecorded`` counts the protocol's prompts that have no take."""
    prompts = tuple(Prompt(take.prompt, assessment.language) for take in assessment.takes)
    task = Task(TaskKind.READING, Protocol(assessment.protocol, assessment.language, prompts))
    state = TaskState(task, total=len(prompts) + unrecorded, done=len(prompts), repeated=0, skipped=())
    return Report((Section(state, assessment),), now(), patient_id=assessment.speaker or "")


def visit_sections(store: Store, visit_key: str) -> list[Section]:
    """Each task as it stands, without what practice and other visits add."""
    with store.database.held():
        states, assessments = task_states(store, visit_key), store.assessments(visit_key)
        takes = [take for take in store.counted_takes(visit_key) if take.current]
    return [
        Section(state, assessments.get(index), tuple(take for take in takes if take.step.task == index))
        for index, state in enumerate(states)
    ]


def visit_report(store: Store, visit_key: str) -> Report:
    """Later visits are left out, so a report reads the same whenever it is printed."""
    visit = store.visit(visit_key)
    patient = store.patient(visit.patient_key)
    practised, all_trends = set(practised_prompts(store, visit)), trends(store, patient.key)
    sections = tuple(
        replace(
            section,
            practised=sum(prompt.text in practised for prompt in section.state.task.protocol.prompts),
            history=_history(all_trends, section.state.task, visit),
        )
        for section in visit_sections(store, visit_key)
    )
    only_files = all(section.state.from_files == section.state.done for section in sections)
    return Report(
        sections,
        visit.started_at,
        is_visit=True,
        patient_id=patient.id,
        patient_name=patient.name,
        birth_year=patient.birth_year,
        examiner=visit.examiner,
        days_since_onset=visit.days_since_onset,
        # A visit made by filing recordings has no examiner, and nobody asked about conditions.
        conditions=visit.conditions if visit.conditions or visit.examiner or visit.microphone else None,
        microphone="" if only_files else visit.microphone,
        rating=visit.rating,
        impression=visit.notes,
    )


def _history(all_trends: Sequence[Trend], task: Task, visit: Visit) -> dict[str, Trend]:
    history = {}
    for trend in all_trends:
        keys = [point.visit.key for point in trend.points]
        if trend.task == task and visit.key in keys[1:]:
            points = trend.points[: keys.index(visit.key) + 1]
            history[trend.measure] = Trend(task, trend.measure, points, trend.band)
    return history
