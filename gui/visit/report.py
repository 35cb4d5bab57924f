"""The report of a visit."""

from functools import partial

from clinic.reports.content import visit_report
from gui.records import routes
from gui.records.ward import Ward
from gui.results.report import ReportPage


class VisitReportPage(ReportPage):
    confidential = True

    def __init__(self, ward: Ward, visit_key: str) -> None:
        super().__init__(ward.desk, partial(visit_report, ward.store, visit_key), lambda: routes.visit(ward, visit_key))
        self.listen(ward.visit_changed, lambda key: self.preview() if key == visit_key else None)
