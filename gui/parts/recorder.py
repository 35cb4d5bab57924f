"""One large button that starts and stops a take, beside a level meter."""

from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from clinic.microphone import FLOOR_DBFS, Fault, Level, Recorder
from gui.parts import theme
from gui.parts.desk import Desk
from gui.parts.layout import STRETCH, column, row
from gui.parts.text import sentence_for, tr
from gui.parts.widgets import Button, Label, announce, set_role
from inference.audio.recording import FULL_SCALE
from inference.errors import GaeulError
from inference.protocol import Prompt

TICK_MS = 50
BOUNCE_MS = 350  # a second press this soon is a tremor, not a wish
METER_FLOOR_DBFS = -60.0
METER_STEPS = 24
LULL_DB = 10.0  # this far below the take's loudest, the reader may have finished
LONGEST_ANTICIPATED_S = 60


class LevelMeter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.level = Level()
        self.setAccessibleName(tr("recorder.level"))
        self.setMinimumSize(100, 16)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_level(self, level: Level) -> None:
        self.level = level
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        clipped = self.level.peak >= FULL_SCALE
        lit = METER_STEPS if clipped else (1 - self.level.rms_dbfs / METER_FLOOR_DBFS) * METER_STEPS
        step_px = self.width() / METER_STEPS
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for step in range(METER_STEPS):
                painter.setBrush(QColor(theme.LINE if step >= lit else theme.ALERT if clipped else theme.ACCENT))
                painter.drawRoundedRect(QRectF(step * step_px, 0, step_px * 0.72, self.height()), 2, 2)


class RecorderControl(QWidget):
    """Give ``button`` the focus and the space bar works it. No pause, however long, ends a take.

    ``captured`` carries only usable takes, and those that are ``interrupted`` must not be scored. ``troubled`` carries
    a sentence to show; for an interrupted take it comes after that take's ``captured``. Where ``prompt`` is set, the
    model starts on it whenever the reader falls silent, so that little is left to do at Stop.
    """

    started = Signal()
    metered = Signal(object)  # Level
    stopped = Signal()
    captured = Signal(object)  # Capture
    troubled = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.prompt: Prompt | None = None
        self._recorder: Recorder | None = None
        self._loudest_dbfs = FLOOR_DBFS
        self._idle_text = tr("recorder.start")
        self._since_press = QElapsedTimer()
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self.button = Button(self._idle_text, self._pressed, "record")
        self.meter = LevelMeter()
        self._clock = Label(role="muted", wrap=False)
        self._clock.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button.installEventFilter(self)
        self.setLayout(row(self.button, column(STRETCH, self.meter, self._clock, STRETCH, gap_px=6), gap_px=16))
        self.setFocusProxy(self.button)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        desk.wrapping_up.connect(self._interrupt)

    @property
    def recording(self) -> bool:
        return self._recorder is not None

    @property
    def elapsed_s(self) -> float:
        return self._recorder.elapsed_s if self._recorder else 0.0

    @property
    def bouncing(self) -> bool:
        """Whether a take started or stopped too short a time ago for a press to be meant."""
        return self._since_press.isValid() and not self._since_press.hasExpired(BOUNCE_MS)

    def set_idle_text(self, text: str) -> None:
        self._idle_text = text
        if not self.recording:
            self.button.setText(text)

    def start(self) -> None:
        if self.recording:
            return
        self._desk.player.stop()
        try:
            self._recorder = Recorder(self._desk.settings.microphone)
        except GaeulError as error:
            self.troubled.emit(sentence_for(error))
            return
        self._loudest_dbfs = FLOOR_DBFS
        self._since_press.start()
        self._timer.start()
        self.button.setText(tr("recorder.stop"))
        set_role(self.button, "stop")
        announce(self, tr("recorder.started"))
        self.started.emit()

    def stop(self) -> None:
        self._end(None)

    def _interrupt(self) -> None:
        self._end(Fault.CLOSED)

    def _end(self, fault: Fault | None) -> None:
        if self._recorder is None:
            return
        self._timer.stop()
        self._since_press.start()
        capture, self._recorder = self._recorder.stop(), None
        capture = replace(capture, fault=capture.fault or fault)
        self.button.setText(self._idle_text)
        set_role(self.button, "record")
        self.meter.show_level(Level())
        self._show_hint()
        self.stopped.emit()
        if capture.usable:
            self.captured.emit(capture)
        if capture.fault:
            self.troubled.emit(tr(f"microphone.fault.{capture.fault}"))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and not self.recording:
            self._show_hint()
        return False

    def _show_hint(self) -> None:
        self._clock.setText(tr("recorder.hint") if self.button.hasFocus() else "")

    def _pressed(self) -> None:
        if not self.bouncing:
            (self.stop if self.recording else self.start)()

    def _tick(self) -> None:
        if self._recorder is None:
            return
        recorder = self._recorder
        level = recorder.poll()
        self.meter.show_level(level)
        minutes, seconds = divmod(int(recorder.elapsed_s), 60)
        self._clock.setText(tr("recorder.clock", time=f"{minutes}:{seconds:02}"))
        self._desk.active.emit()
        if recorder.ended:
            self.stop()
        else:
            self.metered.emit(level)
            self._anticipate(recorder, level)

    def _anticipate(self, recorder: Recorder, level: Level) -> None:
        engine, prompt = self._desk.engine, self.prompt
        self._loudest_dbfs = max(self._loudest_dbfs, level.rms_dbfs)
        lull = level.rms_dbfs < self._loudest_dbfs - LULL_DB and recorder.elapsed_s < LONGEST_ANTICIPATED_S
        if prompt and lull and engine.assessor and not engine.busy:
            capture = recorder.so_far()
            # A fault would come again with the whole take, and be shown then.
            engine.submit(
                self,
                lambda assessor: assessor.anticipate(capture.recording(ongoing=True), prompt),
                lambda _: None,
                lambda _: None,
            )
