"""The report of a visit."""

from functools import partial

from clinic.reports.content import visit_report
from clinic.visits.analysis import needs_analysis
from gui.parts.text import tr
from gui.records import routes
from gui.records.ward import Ward
from gui.results.report import ReportPage


class VisitReportPage(ReportPage):
    confidential = True

    def __init__(self, ward: Ward, visit_key: str) -> None:
        super().__init__(ward.desk, partial(visit_report, ward.store, visit_key), lambda: routes.visit(ward, visit_key))

        def refresh(key: str) -> None:
            if key == visit_key:
                self.notice.tell(tr("visit.analysing") if needs_analysis(ward.store, key) else "", "caution")
                self.preview()

        self.listen(ward.visit_changed, refresh)
        if needs_analysis(ward.store, visit_key):
            self.notice.tell(tr("visit.analysing"), "caution")
