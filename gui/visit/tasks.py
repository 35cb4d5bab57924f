"""The tasks of a visit, one prompt a screen. A take is stored at once and analysed while the next is read."""

from dataclasses import dataclass
from pathlib import Path

from clinic.microphone import Capture
from clinic.records.audio import Audio
from clinic.records.model import Skip, SkipReason, Step, StoredTake, TaskKind
from clinic.records.store import Store
from clinic.reports.sentences import status_name
from clinic.visits import plan
from gui.parts.dialogs import Question, choose_file
from gui.parts.fields import Choice, captioned, line, tick
from gui.parts.layout import halves
from gui.parts.text import language, tr
from gui.parts.widgets import Button
from gui.prompter import Prompter
from gui.records import routes
from gui.records.ward import RecordsPage, Ward
from gui.results.listen import ListenButton
from inference.audio.files import read_original
from inference.result import Status


@dataclass
class Place:
    """Outlives the page, so that a lock or another language comes back to the same prompt."""

    step: Step | None  # None resumes at the first that is left


@dataclass(frozen=True)
class _Filed:
    """What the records held at one moment. The window's thread does not ask them, since a save may hold them up."""

    takes: dict[Step, StoredTake]
    skips: tuple[Skip, ...]
    just_stored: list[tuple[Step, Audio]]


class TasksPage(RecordsPage):
    def __init__(self, ward: Ward, visit_key: str, place: Place) -> None:
        self._visit = visit = ward.store.visit(visit_key)
        super().__init__(ward, tr("setup.tasks"), lambda: routes.visit(ward, visit_key, self._step.task), patient=True)
        self._patient_id = self.store.patient(visit.patient_key).id
        self._steps = plan.steps(visit)
        self._place = place
        self._step = place.step or plan.resuming_step(self.store, visit_key)
        self._unstored: dict[Step, Audio] = {}
        self._just_stored: list[tuple[Step, Audio]] = []
        self._filed = self._read()
        self._repeated = tick(tr("tasks.repeat"), any(take.repeated for take in self.store.takes(visit_key)[-1:]))
        self._repeated.toggled.connect(lambda: self._show_step(self._step))
        skip = Button(tr("tasks.skip"), self._ask_skip)
        load = Button(tr("tasks.open"), lambda: choose_file(self, tr("tasks.open"), self._open_file))
        self._prompter = Prompter(self, ListenButton(self.desk, self._sound), skip, load, self._repeated)
        self._prompter.recorder.stopped.connect(self._show_state)
        self._prompter.recorder.captured.connect(self._captured)
        self._prompter.moved.connect(self._move)
        self.accept_files(self._dropped)
        self.watch(visit_key, lambda: self.load(self._read, self._show_filed))
        self._show_step(self._step)
        ward.analyse(visit_key)

    def _read(self) -> _Filed:
        store, key = self.store, self._visit.key
        just_stored, self._just_stored[:] = self._just_stored[:], []
        return _Filed({take.step: take for take in store.counted_takes(key)}, store.visit(key).skips, just_stored)

    def _show_filed(self, filed: _Filed) -> None:
        self._filed = filed
        for step, audio in filed.just_stored:
            if self._unstored.get(step) is audio:
                del self._unstored[step]
        self._show_state()

    def _sound(self) -> Audio:
        return self._unstored.get(self._step) or self.store.audio(self._filed.takes[self._step])

    def _show_step(self, step: Step) -> None:
        self._step = self._place.step = step
        task = self._visit.tasks[step.task]
        self.title.setText(f"{self._patient_id} · {plan.task_title(language(), task)}")
        self.notice.dismiss()
        self._repeated.setEnabled(task.kind is TaskKind.READING)
        # The patient is told what to do in their own language, whatever the examiner's.
        instruction = plan.task_instruction(task.protocol.language, task, repeated=self._repeated.isChecked())
        number = self._steps.index(step) + 1
        prompt = plan.prompt_at(self._visit, step)
        self._prompter.recorder.prompt = prompt if task.kind is TaskKind.READING else None
        self._prompter.show_prompt(prompt.text, instruction, number, len(self._steps))
        self._show_state()

    def _show_state(self) -> None:
        takes, step = self._filed.takes, self._step
        if step in self._unstored:
            self._prompter.show_state(recorded=True, remark=tr("tasks.storing"))
            return
        skips = [skip for skip in self._filed.skips if skip.step == step]
        remarks = [tr("tasks.skipped", reason=tr(f"skip_reason.{skip.reason}")) for skip in skips]
        # The patient may have moved on before a take turned out to be unusable.
        number = self._steps.index(step)
        before = takes.get(self._steps[number - 1]) if number else None
        if before and before.current and before.current.status is not Status.SCORED:
            remarks.append(tr("tasks.earlier", status=status_name(language(), before.current.status)))
        take = takes[step].current if step in takes else None
        self._prompter.show_state(recorded=step in takes, take=take, remark=" ".join(remarks))

    def _captured(self, capture: Capture) -> None:
        audio = Audio(capture.samples, capture.rate_hz)
        self._keep(self._step, audio, capture.microphone, interrupted=capture.interrupted)

    def _keep(self, step: Step, audio: Audio, microphone: str | None, *, interrupted: bool = False) -> None:
        key, just_stored = self._visit.key, self._just_stored
        repeated = self._repeated.isChecked() and self._visit.tasks[step.task].kind is TaskKind.READING

        def store_take(store: Store) -> None:
            with store.database.transaction():
                store.add_take(
                    key, step, audio, repeated=repeated, interrupted=interrupted, from_file=microphone is None
                )
                if microphone is not None and not (interrupted and store.visit(key).microphone):
                    store.update_visit(key, microphone=microphone)
            just_stored.append((step, audio))

        self._unstored[step] = audio
        self.ward.keep(key, store_take)
        self._show_state()

    def _dropped(self, paths: list[Path]) -> None:
        if len(paths) > 1:
            self.notice.tell(tr("tasks.one_file"), "caution")
        elif not self._prompter.recorder.recording:
            self._open_file(paths[0])

    def _open_file(self, path: Path) -> None:
        self.run(lambda: Audio(*read_original(path)), lambda audio: self._keep(self._step, audio, None))

    def _ask_skip(self) -> None:
        reason = Choice(tr("tasks.reason"), [(each, tr(f"skip_reason.{each}")) for each in SkipReason])
        note, rest = line(tr("tasks.note"), hint=tr("patient.optional")), tick(tr("tasks.skip_rest"))

        def agreed() -> None:
            self._skip(reason.value, note.text().strip(), rest=rest.isChecked())

        text, action = tr("tasks.skip_question"), tr("tasks.skip_confirm")
        Question(self, text, action, agreed, halves(captioned(reason), captioned(note)), rest).open()

    def _skip(self, reason: SkipReason, note: str, *, rest: bool) -> None:
        key, step = self._visit.key, self._step
        self.ward.keep(key, lambda store: plan.skip_step(store, key, step, reason, note))
        if rest:
            self.ward.keep(key, lambda store: plan.skip_task(store, key, step.task, reason, note))
        self._move(len(self._visit.tasks[step.task].protocol.prompts) - step.prompt if rest else 1)

    def _move(self, by: int) -> None:
        number = self._steps.index(self._step) + by
        if number < len(self._steps):
            self._show_step(self._steps[number])
            return
        key = self._visit.key

        def finish_if_whole(store: Store) -> None:
            if not plan.remaining_steps(store, key):
                plan.finish_visit(store, key)

        self.ward.keep(key, finish_if_whole)
        routes.visit(self.ward, key)
