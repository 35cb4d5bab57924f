"""Review one take. Every correction recomputes it, and the software's own version stays."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from clinic.records.audio import Audio
from clinic.records.model import StoredTake, TaskKind
from clinic.reports.measures import READING_MEASURES, measure_rows
from clinic.visits import corrections
from clinic.visits.plan import task_title
from gui.parts.dialogs import Question
from gui.parts.fields import Choice, line
from gui.parts.layout import STRETCH, Flow, Holder, card, panel, row
from gui.parts.text import language, tr
from gui.parts.widgets import Button, Label
from gui.records import routes
from gui.records.ward import RecordsPage, Ward
from gui.results.listen import spoken_span
from gui.results.measures import measure_grid
from gui.results.take import TakeView
from gui.review.editor import SoundEditor
from gui.review.picture import SoundPicture, picture_sound
from inference.result import Span, Take


class ReviewPage(RecordsPage):
    def __init__(self, ward: Ward, take_key: str) -> None:
        self._take = take = ward.store.take(take_key)
        visit = ward.store.visit(take.visit_key)
        self._task = visit.tasks[take.step.task]
        title = tr("review.title", task=task_title(language(), self._task), number=take.step.prompt + 1)
        super().__init__(
            ward,
            f"{ward.store.patient(visit.patient_key).id} · {title}",
            lambda: routes.visit(ward, visit.key, take.step.task, take.step.prompt),
        )
        self.editor: SoundEditor | None = None
        self._version: Choice[bool] = Choice(tr("review.version"))
        self._version.setMinimumContentsLength(16)
        self._version.on_change(lambda _: self._load())
        self._undo = Button(tr("review.undo"), self._ask_undo)
        self._view = Holder()
        self.header.addWidget(self._version)
        self.add(self._view, STRETCH)
        self._previous, self._next = Button(tr("prompter.previous")), Button(tr("prompter.next"))
        again = Button(tr("review.retake"), lambda: routes.tasks(ward, visit.key, take.step))
        self.set_actions(Flow(self._previous, self._next, again, self._undo))
        takes = partial(self.store.counted_takes, visit.key, take.step.task)
        self.load(takes, self._link_neighbours)
        self._show_take(take)

    def _link_neighbours(self, takes: list[StoredTake]) -> None:
        earlier = [each for each in reversed(takes) if each.current and each.step < self._take.step]
        later = [each for each in takes if each.current and each.step > self._take.step]
        for button, others in ((self._previous, earlier), (self._next, later)):
            button.setEnabled(bool(others))
            if others:
                button.clicked.connect(lambda _=False, key=others[0].key: routes.review(self.ward, key))

    def _show_take(self, take: StoredTake) -> None:
        self._take = take
        versions = [(True, tr("review.corrected"))] if take.correction else []
        self._version.offer([*versions, (False, tr("review.original"))])
        self._undo.setEnabled(take.correction is not None)
        self._load()

    def _load(self) -> None:
        take, store, corrected = self._take, self.store, self._version.value
        shown = take.current if corrected else take.result
        assert shown is not None

        def load() -> tuple[Audio, SoundPicture]:
            audio = store.audio(take) if corrected else store.original_audio(take)
            span = (spoken_span(shown) if take.in_passage else None) or Span(0.0, audio.duration_s)
            return audio, picture_sound(audio, Span(span.start_s, max(min(span.end_s, audio.duration_s), 0.01)))

        self.desk.player.stop()
        editable = (corrected or take.correction is None) and not take.interrupted
        self.run(load, lambda loaded: self._show(shown, *loaded, editable=editable))

    def _show(self, take: Take, audio: Audio, picture: SoundPicture, *, editable: bool) -> None:
        word = self.editor.view.word if self.editor else None
        self.editor = editor = SoundEditor(self.desk, audio, picture, take, editable=editable)
        editor.boundaries_set.connect(lambda index, span: self._correct(corrections.move_boundary, index, span))
        editor.cut.connect(lambda span: self._correct(corrections.cut_out, span))
        parts: list[QWidget] = [TakeView(take), editor]
        if self._task.kind is TaskKind.READING and len(take.transcript) <= corrections.LONGEST_TRANSCRIPT:
            parts.append(self._transcript(take, editable=editable))
        self._view.hold(panel(card(*parts), self._measures(take)))
        if word is not None and word < len(take.words):
            editor.pick(word)
        if not editable:
            self.notice.tell(tr("error.take_interrupted" if self._take.interrupted else "review.read_only"))
        if not self._version.hasFocus():
            editor.setFocus()

    def _transcript(self, take: Take, *, editable: bool) -> QWidget:
        field = line(tr("review.transcript"), take.transcript, hint=tr("review.transcript"))
        apply = Button(tr("review.apply"), lambda: self._correct(corrections.correct_transcript, field.text()))
        apply.setEnabled(False)
        field.textChanged.connect(lambda text: apply.setEnabled(text != take.transcript))
        field.returnPressed.connect(apply.click)
        box = panel(row(field, apply))
        box.setEnabled(editable)
        return box

    def _measures(self, take: Take) -> QWidget:
        only = READING_MEASURES if self._task.kind is TaskKind.READING else None
        rows = measure_rows(language(), take.features, take.missing, only=only)
        return card(Label(tr("review.measures"), "heading"), measure_grid(rows))

    def _correct(self, correct: Callable[..., StoredTake], *how: object) -> None:
        store, key = self.store, self._take.key
        self.desk.player.stop()
        self.run_model(lambda assessor: correct(store, assessor, key, *how), self._show_take, tr("review.working"))

    def _ask_undo(self) -> None:
        undo = partial(self._correct, corrections.undo_corrections)
        Question(self, tr("review.undo_question"), tr("review.undo"), undo, danger=True).open()
