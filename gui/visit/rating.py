"""The clinician's own rating and notes, kept apart from the software's estimate and stored as they are entered."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from clinic.records.model import Rating, Visit
from clinic.reports.sentences import grade_name, scale_name
from clinic.wording import catalogue
from gui.parts.fields import Choice, captioned, lines, tick
from gui.parts.layout import card, column, halves
from gui.parts.text import language, tr
from gui.parts.widgets import Label
from gui.records.ward import RecordsPage

RATING_SCALES = ("nihss", "torgo")
TYPING_REST_MS = 1500


class RatingCard(QWidget):
    def __init__(self, page: RecordsPage, visit: Visit) -> None:
        super().__init__()
        self._ward, self._key = page.ward, visit.key
        scale = visit.rating.scale if visit.rating else RATING_SCALES[0]
        scales = [(name, scale_name(language(), name)) for name in dict.fromkeys([*RATING_SCALES, scale])]
        self._scale = Choice(tr("rating.scale"), scales, scale)
        self._rating = Choice(tr("rating.rating"), _levels(scale), visit.rating)
        self._notes = lines(tr("rating.notes"), visit.notes, height_px=84)
        self._training = tick(tr("setup.training"), visit.consent_training)
        self._stored = self._entered()
        self._typing = QTimer(self, singleShot=True, interval=TYPING_REST_MS)
        self._typing.timeout.connect(self._store)
        self._notes.textChanged.connect(self._typing.start)
        self._scale.on_change(self._offer_levels)
        self._rating.currentIndexChanged.connect(self._store)
        self._training.toggled.connect(self._store)
        page.desk.wrapping_up.connect(self._store)
        self.setFocusProxy(self._rating)
        choices = halves(captioned(self._scale), captioned(self._rating))
        self.setLayout(
            column(card(Label(tr("rating.title"), "heading"), choices, captioned(self._notes), self._training))
        )

    def _offer_levels(self, scale: str) -> None:
        self._rating.offer(_levels(scale))
        self._store()

    def _entered(self) -> dict[str, object]:
        return {
            "rating": self._rating.value,
            "notes": self._notes.toPlainText(),
            "consent_training": self._training.isChecked(),
        }

    def _store(self) -> None:
        key, entered = self._key, self._entered()
        if entered != self._stored:
            self._stored = entered
            self._ward.keep(key, lambda store: store.update_visit(key, **entered))


def _levels(scale: str) -> list[tuple[Rating | None, str]]:
    prefix = f"scale.{scale}.label."
    labels = [key.removeprefix(prefix) for key in catalogue(language()) if key.startswith(prefix)]
    levels = [(Rating(scale, label), grade_name(language(), scale, label, rated=True)) for label in labels]
    return [(None, tr("report.not_rated")), *levels]
