"""Lay blocks out on pages and paint them. Lengths are in pixels of 1/96 inch, whatever the screen or printer."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QFont, QPainter, QPalette, QTextDocument

from clinic.reports import palette
from clinic.reports.blocks import STYLE, Block
from clinic.reports.fonts import load_fonts

TEXT_SIZE = 12


@dataclass(frozen=True)
class Placed:
    """The stretch of a document from ``start`` down, ``height`` long, shown at ``top`` of a page's body."""

    document: QTextDocument
    top: float
    start: float
    height: float


def typeset(html: str, width: float) -> QTextDocument:
    font = QFont(load_fonts())
    font.setPixelSize(TEXT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document = QTextDocument()
    document.setUndoRedoEnabled(False)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setDefaultStyleSheet(STYLE)
    document.setHtml(html)
    document.setTextWidth(width)
    return document


def paginate(blocks: Sequence[Block], body: QSizeF) -> list[list[Placed]]:
    pages: list[list[Placed]] = [[]]
    top = 0.0
    for block in blocks:
        document = typeset(block.html, body.width())
        top += block.gap if pages[-1] else 0
        if pages[-1] and top + document.size().height() > body.height():
            pages.append([])
            top = 0.0
            if block.continued:
                document = typeset(block.continued + block.html, body.width())
        start, height = 0.0, document.size().height()
        if height > body.height():
            document.setPageSize(body)  # Qt now keeps lines from straddling a page's end
            for _ in range(document.pageCount() - 1):
                pages[-1].append(Placed(document, 0, start, body.height()))
                pages.append([])
                start += body.height()
            height = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom() - start
        pages[-1].append(Placed(document, top, start, height))
        top += height
    return pages


def one_page(blocks: Sequence[Block], body: QSizeF) -> list[list[Placed]]:
    """Leave optional blocks out, from the last, until the rest fit."""
    kept = list(blocks)
    while len(pages := paginate(kept, body)) > 1:
        optional = [index for index, block in enumerate(kept) if block.optional]
        if not optional:
            break
        del kept[optional[-1]]
    return pages


def paint(painter: QPainter, placed: Placed, left: float, top: float) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    colours = QPalette()
    colours.setColor(QPalette.ColorRole.Text, QColor(palette.INK))  # not the white of a dark desktop
    context.palette = colours
    context.clip = QRectF(-1, placed.start, placed.document.textWidth() + 2, placed.height)
    painter.save()
    painter.translate(left, top + placed.top - placed.start)
    painter.setClipRect(context.clip)
    placed.document.documentLayout().draw(painter, context)
    painter.restore()
