"""An assessment: the grade with its reasons and limits, the measures, and each take."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from clinic.reports.charts import attention_chart, reasons_chart
from clinic.reports.measures import MeasureRow, measure_rows, reading_rows
from clinic.reports.sentences import probabilities_sentence, quality_sentence, scored_sentence, verdict
from gui.parts.desk import Desk
from gui.parts.layout import STRETCH, Columns, Holder, card, column, panel, row
from gui.parts.lists import Gradual, LongList
from gui.parts.picture import ChartView
from gui.parts.text import language, tr
from gui.parts.widgets import Label
from gui.results.measures import measure_grid
from gui.results.take import TakeView, legend_label
from inference.result import Assessment

Actions = Callable[[int], Sequence[QWidget]]
"""The buttons beside a take, by its place in ``Assessment.takes``."""


class AssessmentView(Gradual):
    """A voice task has measures but neither a grade nor marks: pass ``reading=False``.

    Of a long list of takes, the part that holds ``first_take`` is shown.
    """

    def __init__(
        self, desk: Desk, assessment: Assessment, actions: Actions, *, reading: bool = True, first_take: int = 0
    ) -> None:
        takes = partial(_takes_card, desk, assessment, actions, first_take, marked=reading)
        if reading:
            rows = reading_rows(language(), assessment)
        else:
            rows = measure_rows(language(), assessment.measures, assessment.missing)
        measures = partial(_measures_card, rows, assessment)

        def cards() -> Iterator[QWidget]:
            chart, reasons = Holder(), assessment.grade.reasons if assessment.grade else ()
            if reading:
                yield Columns(_grade_card(assessment), _reasons_card(chart, assessment) if reasons else measures())
            yield takes()
            if reasons or not reading:
                yield measures()
            if reading and reasons:  # last, since drawing it would take the interpreter from the cards
                chart.hold(ChartView(desk, partial(reasons_chart, language(), reasons)))

        super().__init__(cards(), gap_px=16)


def _grade_card(assessment: Assessment) -> QFrame:
    said = verdict(language(), assessment)
    odds = probabilities_sentence(language(), assessment.grade) if assessment.grade else ""
    return card(
        column(Label(tr("view.estimate"), "heading"), Label(said.headline, "figure"), gap_px=6),
        *(Label(text) for text in (said.scale, said.uncertainty, odds, said.evidence) if text),
        *([Label("\n".join(said.notes), "caution")] if said.notes else []),
        Label(tr("result.not_a_diagnosis"), "muted"),
        STRETCH,
    )


def _reasons_card(chart: QWidget, assessment: Assessment) -> QFrame:
    sentences = (Label(sentence) for sentence in verdict(language(), assessment).reasons)
    return card(Label(tr("view.reasons"), "heading"), chart, column(*sentences, gap_px=6), STRETCH)


def _measures_card(rows: Sequence[MeasureRow], assessment: Assessment) -> QFrame:
    quality = quality_sentence(language(), assessment.takes)
    origin = tr("view.origin", quality=quality, device=assessment.device.upper(), bundle=assessment.bundle)
    return card(Label(tr("view.measures"), "heading"), measure_grid(rows), Label(origin, "muted"), STRETCH)


def _takes_card(desk: Desk, assessment: Assessment, actions: Actions, first: int, *, marked: bool) -> QFrame:
    def entry(index: int) -> QWidget:
        take = assessment.takes[index]
        line = row(TakeView(take), *actions(index), gap_px=8)
        line.setStretch(0, 1)
        charts = [ChartView(desk, partial(attention_chart, language(), take.attention))] if take.attention else []
        return panel(line, *charts, *(Label(tr("report.attention"), "muted") for _ in charts))

    heading = Label(f"{tr('view.takes')} · {scored_sentence(language(), assessment.takes)}", "heading")
    return card(heading, *([legend_label()] if marked else []), LongList(len(assessment.takes), entry, first))
