"""Two visits side by side, with their sound."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QWidget

from clinic.records.model import StoredTake
from clinic.reports.measures import format_measure, measure_name
from clinic.visits.plan import task_title
from clinic.visits.progress import Change, Comparison, compare_visits
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, Columns, Holder, card, halves, panel, row
from gui.parts.lists import Gradual, LongList
from gui.parts.text import language, tr
from gui.parts.widgets import Label
from gui.progress.trends import followed
from gui.records import routes
from gui.records.names import patient_title, visit_date
from gui.records.ward import RecordsPage, Ward
from gui.results.listen import ListenButton, spoken_span
from gui.results.measures import label_grid
from gui.results.take import TakeView, legend_label


class ComparePage(RecordsPage):
    def __init__(self, ward: Ward, patient_key: str) -> None:
        title = f"{tr('compare.title')} · {patient_title(ward.store.patient(patient_key))}"
        super().__init__(ward, title, lambda: routes.patient(ward, patient_key))
        visits = [(visit.key, visit_date(visit)) for visit in self.store.visits(patient_key)]
        self._before = Choice(tr("compare.before"), visits, visits[0][0])
        self._after = Choice(tr("compare.after"), visits, visits[-1][0])
        self._before.on_change(lambda _: self._load())
        self._after.on_change(lambda _: self._load())
        self._view = Holder()
        self.add(halves(captioned(self._before), captioned(self._after)), self._view, STRETCH)
        self.setFocusProxy(self._before)
        self.listen(ward.visit_changed, lambda _: self._load())
        self._load()

    def _load(self) -> None:
        compare = partial(compare_visits, self.store, self._before.value, self._after.value)
        self.load(compare, self._show)

    def _show(self, comparison: Comparison) -> None:
        changed = comparison.microphone_changed or comparison.bundle_changed
        notes = [tr("report.equipment_changed")] if changed else []
        if comparison.partial:
            notes.append(tr("report.partial"))
        self.notice.tell(" ".join(notes), "caution")
        self._view.hold(
            Gradual(self._cards(comparison)) if comparison.changes else Label(tr("compare.nothing"), "info")
        )

    def _cards(self, comparison: Comparison) -> Iterator[QWidget]:
        changes = [change for change in comparison.changes if followed(change.task, change.measure)]
        for task, group in groupby(changes, key=lambda change: change.task):
            grid = label_grid([_headings(), *map(_cells, group)], (3, 2, 2, 2, 3))
            yield card(Label(task_title(language(), task), "heading"), grid)
        if comparison.pairs:
            pairs = LongList(len(comparison.pairs), partial(self._pair, comparison))
            yield card(Label(tr("view.takes"), "heading"), legend_label(), pairs)

    def _pair(self, comparison: Comparison, index: int) -> QWidget:
        before, after = comparison.pairs[index]
        return Columns(self._side(before, "compare.before", index), self._side(after, "compare.after", index))

    def _side(self, take: StoredTake, key: str, index: int) -> QWidget:
        span, name = spoken_span(take.current) if take.in_passage else None, tr("view.listen", number=index + 1)
        listen = ListenButton(self.desk, partial(self.store.audio, take), span, f"{tr(key)}: {name}")
        line = row(TakeView(take.current) if take.current else Label(tr("visit.analysing"), "muted"), listen)
        line.setStretch(0, 1)
        return panel(Label(tr(key), "muted"), line, STRETCH)


def _headings() -> list[Label]:
    keys = ("report.column.measure", "compare.before", "compare.after", "report.column.change")
    return [Label(tr(key), "muted") for key in keys]


def _cells(change: Change) -> list[Label]:
    worded = partial(format_measure, language(), change.measure)
    band = "" if change.beyond_band is None else tr("report.beyond" if change.beyond_band else "report.within")
    return [
        Label(measure_name(language(), change.measure)),
        Label(worded(change.before)),
        Label(worded(change.after)),
        Label(worded(change.difference, signed=True), "strong"),
        Label(band, "muted"),
    ]
