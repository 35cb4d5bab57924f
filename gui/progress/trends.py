"""Charts of each measure over a patient's visits."""

from functools import partial

from PySide6.QtWidgets import QWidget

from clinic.records.model import Task, TaskKind
from clinic.reports.charts import trend_key
from clinic.reports.measures import READING_MEASURES
from clinic.reports.tables import draw_trend
from clinic.visits.plan import task_title
from clinic.visits.progress import SCORE, Trend, trends
from gui.parts.fields import Choice
from gui.parts.layout import STRETCH, Columns, Holder, card, panel
from gui.parts.picture import ChartView
from gui.parts.text import language, tr
from gui.parts.widgets import Label
from gui.records import routes
from gui.records.names import patient_title
from gui.records.ward import RecordsPage, Ward

FOLLOWED = (*READING_MEASURES, SCORE)
CHART_SIZE_PT = (340, 135)


def followed(task: Task, measure: str) -> bool:
    """Of a reading's many features, those that a summary shows."""
    return task.kind is not TaskKind.READING or measure in FOLLOWED


class TrendsPage(RecordsPage):
    def __init__(self, ward: Ward, patient_key: str) -> None:
        title = f"{tr('trends.title')} · {patient_title(ward.store.patient(patient_key))}"
        super().__init__(ward, title, lambda: routes.patient(ward, patient_key))
        self._patient_key = patient_key
        self.trends: list[Trend] = []
        self._task: Choice[Task] = Choice(tr("trends.task"))
        self._task.setMinimumContentsLength(20)
        self._task.on_change(self._draw)
        self._charts = Holder()
        self.header.addWidget(self._task)
        self.add(self._charts, STRETCH)
        self.setFocusProxy(self._task)
        self.listen(ward.visit_changed, lambda _: self._load())
        self._load()

    def _load(self) -> None:
        self.load(partial(trends, self.store, self._patient_key), self._show)

    def _show(self, found: list[Trend]) -> None:
        self.trends = [trend for trend in found if followed(trend.task, trend.measure)]
        tasks = dict.fromkeys(trend.task for trend in self.trends)
        chosen = self._task.value if self._task.values else None
        self._task.offer([(task, task_title(language(), task)) for task in tasks], chosen)
        if tasks:
            self._draw(self._task.value)
        else:
            self._charts.hold(Label(tr("trends.none"), "info"))

    def _draw(self, task: Task) -> None:
        shown = [trend for trend in self.trends if trend.task == task]
        if task.kind is TaskKind.READING:
            shown.sort(key=lambda trend: FOLLOWED.index(trend.measure))
        charts = (ChartView(self.desk, partial(draw_trend, language(), trend, *CHART_SIZE_PT)) for trend in shown)
        cards: list[QWidget] = [card(chart, STRETCH) for chart in charts]
        cards += [QWidget()] * (len(cards) % 2)
        notes = [trend_key(language())]
        if any(trend.band is None for trend in shown):
            notes.append(tr("trends.no_band"))
        if any(point.partial for trend in shown for point in trend.points):
            notes.append(tr("trends.partial"))
        pairs = (Columns(*cards[index : index + 2]) for index in range(0, len(cards), 2))
        self._charts.hold(panel(Label(" ".join(notes), "muted"), *pairs))
