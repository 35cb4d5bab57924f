"""A button that plays a take."""

from collections.abc import Callable

from clinic.records.audio import Audio
from gui.parts.desk import Desk
from gui.parts.text import tr
from gui.parts.widgets import Button
from inference.result import Span, Take

MARGIN_S = 0.4


def spoken_span(take: Take | None) -> Span | None:
    """Where a take lies in its recording, which may hold a whole passage."""
    if take is None or not take.words:
        return None
    return Span(max(take.words[0].start_s - MARGIN_S, 0.0), take.words[-1].end_s + MARGIN_S)


class ListenButton(Button):
    """``load`` runs in the background. ``name`` tells this button from its like for a screen reader."""

    def __init__(self, desk: Desk, load: Callable[[], Audio], span: Span | None = None, name: str = "") -> None:
        super().__init__("", self._pressed)
        self._desk, self._load, self._span, self._name = desk, load, span, name
        self._playing = False
        self._at_rest()
        desk.player.stopped.connect(self._at_rest)

    def _pressed(self) -> None:
        if self._playing:
            self._desk.player.stop()
        else:
            self._desk.chores.submit(self, self._load, self._play, self._desk.failed.emit)

    def _play(self, audio: Audio) -> None:
        if not self.isEnabled():  # a take has begun meanwhile
            return
        self._desk.player.play(audio.samples, audio.rate_hz, self._span)
        if self._desk.player.playing:
            self._playing = True
            self.setText(tr("window.stop_playing"))

    def _at_rest(self) -> None:
        self._playing = False
        self.setText(tr("window.play"))
        if self._name:
            self.setAccessibleName(self._name)
