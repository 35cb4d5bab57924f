"""Preview, print and save a report."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox

from clinic.reports.content import Report
from clinic.reports.pdf import Audience, Paper, ReportOptions, page_images, paint_report, write_pdf
from gui.parts.desk import Desk
from gui.parts.dialogs import choose_destination, choose_printer
from gui.parts.fields import Choice, captioned
from gui.parts.layout import STRETCH, Holder, panel, row
from gui.parts.page import Page
from gui.parts.picture import Picture
from gui.parts.text import OWN_NAMES, language, tr
from gui.parts.widgets import Button, Label

PREVIEW_DPI = 100


def save_report(
    page: Page, make_report: Callable[[], Report], options: ReportOptions, saved: Callable[[], object]
) -> None:
    def write(path: Path) -> None:
        def done(_: object) -> None:
            page.notice.tell(tr("window.saved", path=path))
            saved()

        page.run(lambda: write_pdf(make_report(), options, path), done, tr("window.working"))

    choose_destination(page, tr("preview.save"), f"gaeul-{date.today()}.pdf", write)


def usual_options(desk: Desk) -> ReportOptions:
    return ReportOptions(language(), Audience.CLINICIAN, Paper[desk.settings.paper.upper()])


class ReportPage(Page):
    """``make_report`` runs in the background."""

    def __init__(self, desk: Desk, make_report: Callable[[], Report], back: Callable[[], object]) -> None:
        super().__init__(desk, tr("preview.title"), back, width_px=900)
        self._make_report = make_report
        usual = usual_options(desk)
        audiences = [(audience, tr(f"preview.audiences.{audience.name.lower()}")) for audience in Audience]
        self._audience = Choice(tr("preview.audience"), audiences, usual.audience)
        self._language = Choice(tr("preview.language"), OWN_NAMES.items(), usual.language)
        self._paper = Choice(tr("preview.paper"), [(paper, paper.name.title()) for paper in Paper], usual.paper)
        self._paper.on_change(lambda paper: desk.change_settings(paper=paper.name.lower()))
        choices: list[QComboBox] = [self._audience, self._language, self._paper]
        for choice in choices:
            choice.currentIndexChanged.connect(self.preview)
        self._sheets = Holder()
        self.add(row(*map(captioned, choices)), self._sheets, STRETCH)
        save = Button(
            tr("preview.save"), lambda: save_report(self, make_report, self._options(), self.saved), "primary"
        )
        self.set_actions(row(STRETCH, Button(tr("preview.print"), self._print), save))
        self.setFocusProxy(save)
        self.preview()

    def saved(self) -> None:
        """The report has been written to a file."""

    def _options(self) -> ReportOptions:
        return ReportOptions(self._language.value, self._audience.value, self._paper.value)

    def preview(self) -> None:
        waiting = Label(tr("window.working"), "muted")
        self._sheets.hold(waiting)
        make_report, options, dpi = self._make_report, self._options(), round(PREVIEW_DPI * self.devicePixelRatio())

        def draw() -> tuple[Report, list[QImage]]:
            report = make_report()
            return report, page_images(report, options, dpi)

        self.desk.drawing.submit(waiting, draw, lambda drawn: self._show(*drawn), self.notice.fail, only_if_wanted=True)

    def _show(self, report: Report, images: list[QImage]) -> None:
        self.notice.tell(tr("visit.analysing") if any(each.unanalysed for each in report.sections) else "", "caution")
        sheets = [Picture() for _ in images]
        for number, (sheet, image) in enumerate(zip(sheets, images, strict=True), start=1):
            width_px = round(image.width() / self.devicePixelRatio())
            sheet.show_image(image, width_px, tr("preview.page", number=number, pages=len(images)))
        self._sheets.hold(panel(*sheets))

    def _print(self) -> None:
        make_report, options = self._make_report, self._options()
        choose_printer(
            self, lambda printer: self.run(lambda: paint_report(make_report(), options, printer), self._sent)
        )

    def _sent(self, _: object) -> None:
        self.notice.tell(tr("preview.sent"))
