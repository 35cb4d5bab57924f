"""A report as a PDF, on a printer or as images. A QGuiApplication must exist; any thread may call these."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageSize, QPainter, QPdfWriter

from clinic.exports.files import writing
from clinic.reports.blocks import paragraph, row
from clinic.reports.clinician import clinician_blocks
from clinic.reports.content import Report
from clinic.reports.pages import Placed, one_page, paginate, paint, typeset
from clinic.reports.patient import patient_blocks
from clinic.wording import say
from inference import __version__
from inference.errors import GaeulError
from inference.result import Language

LAYOUT_DPI = 96
SIDE_MARGIN = 60
TOP_MARGIN = 36
BOTTOM_MARGIN = 66
HEADER_GAP = 16
FOOTER_GAP = 10
LONGEST_ID = 64
CHARACTER_LIST = re.compile(rb"\[(?:<[0-9A-F ]+>\s*)+\](?=\s*(?:endbfrange|<[0-9A-F]{4}> <))")


class Audience(StrEnum):
    CLINICIAN = "clinician"
    PATIENT = "patient"


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def page_size(self) -> QPageSize:
        return QPageSize(QPageSize.PageSizeId.A4 if self is Paper.A4 else QPageSize.PageSizeId.Letter)

    @property
    def layout_size(self) -> QSizeF:
        return self.page_size.size(QPageSize.Unit.Inch) * LAYOUT_DPI


@dataclass(frozen=True)
class ReportOptions:
    language: Language
    audience: Audience = Audience.CLINICIAN
    paper: Paper = Paper.A4


def pdf_bytes(report: Report, options: ReportOptions) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(options.paper.page_size)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(say(options.language, "report.title"))
    writer.setCreator(f"Gaeul {__version__}")
    paint_report(report, options, writer)
    return CHARACTER_LIST.sub(_copyable, bytes(buffer.data().data()))


def _copyable(characters: re.Match[bytes]) -> bytes:
    """Make copied or searched text hold spaces and dashes.

    The font draws them with glyphs that it also gives to a control character and the soft hyphen, and Qt names a glyph
    by its lowest code. The length stays, so the file's offsets hold.
    """
    return characters[0].replace(b"<0001>", b"<0020>").replace(b"<00AD>", b"<2013>")


def write_pdf(report: Report, options: ReportOptions, path: Path) -> None:
    pdf = pdf_bytes(report, options)
    with writing(path):
        path.write_bytes(pdf)


def paint_report(report: Report, options: ReportOptions, device: QPagedPaintDevice) -> None:
    """Paint the pages that the device asks for, scaled to its paper."""
    pages, size, wanted = list(_pages(report, options)), options.paper.layout_size, device.pageRanges()
    chosen = [page for number, page in enumerate(pages, start=1) if wanted.isEmpty() or wanted.contains(number)]
    layout, dpi = device.pageLayout(), device.logicalDpiX()
    sheet, printable = layout.fullRectPixels(dpi), layout.paintRectPixels(dpi)
    scale = min(sheet.width() / size.width(), sheet.height() / size.height())
    painter = QPainter()
    if not painter.begin(device):
        raise GaeulError("printer_unavailable")
    try:
        painter.translate(-printable.x(), -printable.y())
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index, page in enumerate(chosen):
            if index:
                device.newPage()
            _paint_page(painter, page)
    finally:
        painter.end()


def page_images(report: Report, options: ReportOptions, dpi: float) -> list[QImage]:
    """For a preview."""
    images = []
    for page in _pages(report, options):
        image = QImage((options.paper.layout_size * (dpi / LAYOUT_DPI)).toSize(), QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(dpi / LAYOUT_DPI, dpi / LAYOUT_DPI)
            _paint_page(painter, page)
        images.append(image)
    return images


# Each part of a page, with how far down the sheet its area begins.
Page = list[tuple[Placed, float]]


def _paint_page(painter: QPainter, page: Page) -> None:
    for placed, top in page:
        paint(painter, placed, SIDE_MARGIN, top)


def _pages(report: Report, options: ReportOptions) -> Iterator[Page]:
    language, size = options.language, options.paper.layout_size
    width = size.width() - 2 * SIDE_MARGIN
    header = _whole(_header(language, report), width)
    top, bottom = TOP_MARGIN + header.height + HEADER_GAP, size.height() - BOTTOM_MARGIN
    body = QSizeF(width, bottom - top)
    if options.audience == Audience.PATIENT:
        pages = one_page(list(patient_blocks(language, report)), body)
    else:
        pages = paginate(list(clinician_blocks(language, report)), body)
    for number, page in enumerate(pages, start=1):
        footer = _whole(_footer(language, report, number, len(pages)), width)
        yield [(header, TOP_MARGIN), *((placed, top) for placed in page), (footer, bottom + FOOTER_GAP)]


def _whole(html: str, width: float) -> Placed:
    document = typeset(html, width)
    return Placed(document, 0, 0, document.size().height())


def _header(language: Language, report: Report) -> str:
    patient_id = report.patient_id[:LONGEST_ID] or say(language, "report.not_recorded")
    who = f"{say(language, 'report.fact.patient_id')}: {patient_id}"
    if report.synthetic:
        who += f" · {say(language, 'report.synthetic')}"
    return row([paragraph(who, "strong"), paragraph(f"{report.time:%Y-%m-%d}", "right")], [80, 20], "edge")


def _footer(language: Language, report: Report, number: int, count: int) -> str:
    made = dict.fromkeys(f"{each.bundle} ({each.device})" for each in report.assessments)
    versions = dict.fromkeys(each.app_version for each in report.assessments) or [__version__]
    origin = " · ".join([f"Gaeul {', '.join(versions)}", *made])
    page = say(language, "report.page", number=number, count=count)
    return row([paragraph(origin, "small"), paragraph(page, "small right")], [80, 20], "flush")
