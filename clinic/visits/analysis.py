"""Analyse stored takes. Results are filed by the take's key, whichever patient is on the screen by then."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clinic.records.audio import Audio
from clinic.records.model import Correction, StoredTake, Task, TaskKind
from clinic.records.store import Store
from clinic.visits.voice import conclude_voice, interrupted_voice, measure_voice
from inference.result import Assessment, Status, Take, Word

if TYPE_CHECKING:
    from inference.assessor import Assessor


def analyse_visit(store: Store, assessor: "Assessor", visit_key: str) -> dict[int, Assessment]:
    """Finish whatever an interruption, a skip or a correction left undone. Instant when nothing is."""
    concluded = store.conclusions(visit_key)
    for task in range(len(store.visit(visit_key).tasks)):
        if task not in concluded:
            _analyse_task(store, assessor, visit_key, task)
    return store.assessments(visit_key)


def measure_take(
    assessor: "Assessor", task: Task, take: StoredTake, audio: Audio, words: Sequence[Word] | None = None
) -> Take:
    """``words`` are a clinician's own, which stand in for the recogniser's."""
    if task.kind is not TaskKind.READING:
        return interrupted_voice(task) if take.interrupted else measure_voice(assessor, task, audio.recording())
    prompt = task.protocol.prompts[take.step.prompt]
    if take.interrupted:
        return Take("", prompt.text, Status.INTERRUPTED)
    if words is not None:
        return assessor.revise_take(audio.recording(), prompt, words)
    if take.in_passage:
        return assessor.assess_passage(audio.recording(), task.protocol.prompts)[take.step.prompt]
    return assessor.assess_take(audio.recording(), prompt)


def _analyse_task(store: Store, assessor: "Assessor", visit_key: str, index: int) -> None:
    task = store.visit(visit_key).tasks[index]
    passages: dict[str, Sequence[Take]] = {}
    # A grader is tied to its recogniser, so a task resumed or corrected under another one is analysed afresh.
    for take in store.counted_takes(visit_key, index):
        if (take.bundle, take.recogniser) == (assessor.bundle_name, assessor.recogniser):
            continue
        if not take.in_passage:
            result = measure_take(assessor, task, take, store.original_audio(take))
        else:
            if take.audio_key not in passages:
                recording = store.original_audio(take).recording()
                passages[take.audio_key] = assessor.assess_passage(recording, task.protocol.prompts)
            result = passages[take.audio_key][take.step.prompt]
        correction = _corrected_again(store, assessor, task, take)
        with store.database.transaction():
            store.save_result(take.key, result, assessor.bundle_name, assessor.recogniser)
            store.save_correction(take.key, correction)
    _conclude(store, assessor, visit_key, index)


def _corrected_again(store: Store, assessor: "Assessor", task: Task, take: StoredTake) -> Correction | None:
    if (old := take.correction) is None:
        return None
    result = measure_take(assessor, task, take, store.audio(take), old.result.words if old.words_edited else None)
    return Correction(result, old.cuts, old.words_edited)


def _conclude(store: Store, assessor: "Assessor", visit_key: str, index: int) -> None:
    with store.database.transaction():
        task, takes = store.visit(visit_key).tasks[index], store.counted_takes(visit_key, index)
        results = [take.current for take in takes if take.current]
        # A take stored meanwhile concludes the task in its own turn.
        if not takes or len(results) < len(takes):
            return
        if task.kind is TaskKind.READING:
            store.save_conclusion(visit_key, index, assessor.conclude(results, task.protocol))
        else:
            store.save_conclusion(visit_key, index, conclude_voice(task, results[0], assessor.bundle_name))
