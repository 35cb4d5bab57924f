"""The practice screen. It is given one patient's diary, and shows no grade."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from clinic.microphone import Capture, Level
from clinic.practice.diary import Diary
from clinic.practice.history import practice_history
from clinic.practice.round import Round, Tried, file_attempt, start_round
from clinic.practice.voice import SystemVoice
from clinic.records.audio import Audio
from gui.parts.desk import Desk
from gui.parts.layout import STRETCH, Flow, Holder, card, column, panel, row
from gui.parts.page import Page
from gui.parts.recorder import BOUNCE_MS, LevelMeter, RecorderControl
from gui.parts.text import tr
from gui.parts.widgets import Button, Label, announce, set_role
from gui.parts.worker import present
from gui.practice.card import PromptCard

if TYPE_CHECKING:
    from inference.assessor import Assessor

SCALES = (1.0, 1.25, 1.5, 2.0)
SIDE_PX = 230
COMPACT_PX = 480  # a page lower than this puts the prompt first and the small buttons below it
COMPACT_BUTTON_PX = 190
VOICE_CHECK_MS = 250

Exit = tuple[str, Callable[["PracticePage"], object]]
"""A button in the header, by the key of its words: the only ways out of practice."""


def show_practice(desk: Desk, round_: Round, exits: Sequence[Exit]) -> None:
    desk.go(lambda: PracticePage(desk, round_, exits))


class PracticePage(Page):
    """One large button, which holds the focus, does the next thing: start, stop, try again or move on."""

    confined = True

    def __init__(self, desk: Desk, round_: Round, exits: Sequence[Exit]) -> None:
        super().__init__(desk, tr("practice.title"), width_px=1600, patient=True)
        self.round = round_
        self.waiting = False
        self._cut_short = False
        self._compact = False
        self._since_change = QElapsedTimer()
        self._voice = SystemVoice(round_.plan.language)
        self._voice_timer = QTimer(self, interval=VOICE_CHECK_MS)
        self._voice_timer.timeout.connect(self._check_voice)
        self.listen(desk.wrapping_up, self._hush)
        self.recorder = RecorderControl(desk)
        self.recorder.setParent(self)
        self.recorder.hide()
        self.recorder.metered.connect(self._metered)
        self.recorder.stopped.connect(self._refresh)
        self.recorder.captured.connect(self._assess)
        self.recorder.troubled.connect(self._troubled)
        self._build(exits)
        self._refresh()
        self.notice.tell(round_.plan.note if round_.position == round_.tries == 0 else "")

    def _build(self, exits: Sequence[Exit]) -> None:
        self.main = Button("", self._pressed, "record")
        self.meter = LevelMeter()
        self.meter.setMinimumHeight(22)
        self._holder = Holder()
        self.buttons = {
            name: Button(tr(f"practice.{name}"), pressed)
            for name, pressed in {
                "hear_model": self._hear_model,
                "hear_mine": lambda: self._play(self.round.last.audio if self.round.last else None),
                "hear_best": self._hear_best,
                "hard_word": lambda: self._then(self.round.single_out),
                "again": self._start,
                "next": lambda: self._then(self.round.advance),
            }.items()
        }
        side = panel(*self.buttons.values(), STRETCH)
        side.setMinimumWidth(SIDE_PX)
        self._options = {
            "side": Button("", lambda: self._prefer(controls_left=not self.round.preferences.controls_left), "quiet"),
            "smaller": Button(tr("practice.smaller"), lambda: self._rescale(-1), "quiet"),
            "larger": Button(tr("practice.larger"), lambda: self._rescale(1), "quiet"),
            "guide": Button("", lambda: self._prefer(pacing_guide=not self.round.preferences.pacing_guide), "quiet"),
        }
        shown = column(self._holder, Flow(*self._options.values()), gap_px=6)
        shown.setStretch(0, 1)
        self._middle = row(shown, side, gap_px=16)
        self._middle.setStretch(0, 1)
        self.body.addLayout(self._middle, 1)
        loudness = row(Label(tr("practice.loudness"), "muted", wrap=False), self.meter)
        self._bottom = row(column(loudness, Label(tr("practice.emergency")), gap_px=6), self.main, gap_px=16)
        self._bottom.setStretch(0, 1)
        self.set_actions(self._bottom)
        self._exits = [Button(tr(key), partial(leave, self)) for key, leave in exits]
        for button in self._exits:
            self.header.addWidget(button)
        self.setFocusProxy(self.main)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._compact != (event.size().height() < COMPACT_PX):
            self._compact = not self._compact
            self._refresh()

    def _pressed(self) -> None:
        # A tremor's second press must not stop the take, or sweep its result away unread.
        if self.waiting or (self._since_change.isValid() and not self._since_change.hasExpired(BOUNCE_MS)):
            return
        self._since_change.start()
        if self.recorder.recording:
            self.recorder.stop()
        elif self.round.finished:
            self.begin_again()
        elif self.round.moves_on:
            self._then(self.round.advance)
        else:
            self._start()

    def begin_again(self, message: str = "") -> None:
        def begun(fresh: Round) -> None:
            vars(self.round).update(vars(fresh))
            self._voice = SystemVoice(fresh.plan.language)
            self._refresh()
            self.notice.tell(message)

        self._hush()
        self.run(lambda: start_round(self.round.diary), begun)

    def _then(self, change: Callable[[], object]) -> None:
        self._hush()
        self.notice.dismiss()
        change()
        self._refresh()

    def _start(self) -> None:
        self.recorder.prompt = self.round.prompt
        self._then(self.recorder.start)

    def _metered(self, level: Level) -> None:
        self.meter.show_level(level)
        self.card.guide(self.recorder.elapsed_s)

    def _assess(self, capture: Capture) -> None:
        self._cut_short = capture.interrupted
        if self._cut_short:
            return
        diary, prompt, audio = self.round.diary, self.round.prompt, Audio(capture.samples, capture.rate_hz)

        def work(assessor: "Assessor") -> Tried:
            return file_attempt(diary, prompt, assessor.assess_take(audio.recording(), prompt), audio)

        self.waiting = True
        self._show_controls()
        self.desk.engine.submit(self, work, self._assessed, self._assessed)

    def _troubled(self, sentence: str) -> None:
        self.notice.tell(tr("practice.cut_short") if self._cut_short else sentence, "caution")
        self._cut_short = False

    def _assessed(self, result: Tried | Exception) -> None:
        self.waiting = False
        self._since_change.start()
        if isinstance(result, Tried):
            self.round.note(result)
        else:
            self.notice.fail(result)
        self._refresh()

    def _refresh(self) -> None:
        if self.round.finished:
            self._holder.hold(self._farewell(self.round.diary))
        else:
            self.card = PromptCard(self.round, recording=self.recorder.recording, compact=self._compact)
            self._holder.hold(self.card)
            # A screen reader must not talk into the microphone.
            announce(self, "" if self.recorder.recording else self.card.spoken)
        self.scroller.verticalScrollBar().setValue(0)
        self.meter.show_level(Level())
        self._show_controls()

    def _farewell(self, diary: Diary) -> QWidget:
        done, week = tr("practice.done", count=len(self.round.spoken)), Label(role="reading")

        def show(days: int) -> None:
            if present(week):
                week.setText(days_text := tr("practice.days", days=days, planned=self.round.plan.days_a_week))
                announce(self, f"{done} {days_text}")

        self.load(lambda: practice_history(diary).days_in_week_to(date.today()), show)
        return card(STRETCH, Label(done, "prompt"), week, STRETCH)

    def _show_controls(self) -> None:
        state, preferences, recording = self.round, self.round.preferences, self.recorder.recording
        busy, last = recording or self.waiting, state.last
        total = len(state.items)
        self.title.setText(tr("practice.position", number=min(state.position + 1, total), total=total))
        self.main.setText(tr(f"practice.{self._main_action()}"))
        set_role(self.main, "stop" if recording else "record")
        self.main.setFocus()
        offered = {
            "hear_model": not state.finished and (self._voice.available or state.prompt.text in state.modelled),
            "hear_mine": last is not None,
            "hear_best": last is not None and last.best_before is not None,
            "hard_word": state.hard_word is not None,
            "again": last is not None,
            "next": not state.finished,
        }
        # Buttons keep their places, so that a hand can learn them.
        for name, button in self.buttons.items():
            button.setEnabled(offered[name] and not busy)
        for button in (*self._options.values(), *self._exits):
            button.setEnabled(not busy)
        self._options["side"].setText(tr("practice.to_right" if preferences.controls_left else "practice.to_left"))
        self._options["guide"].setText(tr("practice.guide_off" if preferences.pacing_guide else "practice.guide_on"))
        direction = QBoxLayout.Direction.RightToLeft if preferences.controls_left else QBoxLayout.Direction.LeftToRight
        self._middle.setDirection(QBoxLayout.Direction.TopToBottom if self._compact else direction)
        self._bottom.setDirection(direction)
        self.main.setFixedWidth(COMPACT_BUTTON_PX if self._compact else SIDE_PX)

    def _main_action(self) -> str:
        if self.waiting or self.recorder.recording:
            return "wait" if self.waiting else "stop"
        if self.round.finished:
            return "another"
        if self.round.moves_on:
            return "whole" if self.round.word else "next"
        return "again" if self.round.last else "start"

    def _prefer(self, **changes: Any) -> None:
        preferences = self.round.preferences = replace(self.round.preferences, **changes)
        diary = self.round.diary
        self.desk.chores.submit(self, lambda: diary.set_preferences(preferences), lambda _: None, self.notice.fail)
        self._refresh()

    def _rescale(self, step: int) -> None:
        index = SCALES.index(self.round.preferences.text_scale) + step
        self._prefer(text_scale=SCALES[min(max(index, 0), len(SCALES) - 1)])

    def _hear_model(self) -> None:
        text = self.round.prompt.text
        if text in self.round.modelled:
            self._play(self.round.diary.model(text))
        else:
            self._hush()
            self._voice.speak(text)
            self._voice_timer.start()

    def _hear_best(self) -> None:
        if self.round.last and self.round.last.best_before:
            self._play(self.round.last.best_before[1])

    def _play(self, audio: Audio | None) -> None:
        self._hush()
        if audio:
            self.desk.player.play(audio.samples, audio.rate_hz)

    def _check_voice(self) -> None:
        if not self._voice.speaking:
            self._voice_timer.stop()
            if self._voice.failed:
                self.notice.tell(tr("practice.no_voice"), "caution")

    def _hush(self) -> None:
        self._voice.stop()
        self.desk.player.stop()
