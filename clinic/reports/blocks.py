"""The parts from which pages are made, as Qt rich text. Lengths are in pixels of 1/96 inch."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from clinic.reports import palette
from clinic.reports.charts import Chart

PIXELS_PER_POINT = 96 / 72

STYLE = f"""
p {{ margin: 0; line-height: 125% }}
.title {{ font-size: 24px; font-weight: bold; color: {palette.ACCENT} }}
.heading {{ font-size: 15px; font-weight: bold; color: {palette.ACCENT}; margin-bottom: 3px }}
.label {{ font-size: 11px; color: {palette.MUTED} }}
.small {{ font-size: 10px; color: {palette.MUTED} }}
.strong {{ font-weight: bold }}
.grade {{ font-size: 21px; font-weight: bold }}
.picture {{ line-height: 100% }}
.right {{ text-align: right }}
.spaced {{ margin-top: 4px }}
.speech {{ font-size: 13px; line-height: 135% }}
.plain {{ font-size: 19px; line-height: 150% }}
.plain-strong {{ font-size: 19px; line-height: 150%; font-weight: bold }}
.plain-heading {{ font-size: 21px; line-height: 150%; font-weight: bold; color: {palette.ACCENT} }}
td.ruled {{ border-bottom: 1px solid {palette.RULE}; padding: 4px 10px 2px 0 }}
td.head {{ border-bottom: 1px solid {palette.INK}; padding: 3px 10px 1px 0 }}
td.edge {{ border-bottom: 2px solid {palette.ACCENT}; padding: 0 0 2px 0 }}
td.flush {{ padding: 0 }}
td.chart {{ padding: 2px 0 8px 0 }}
td.bare {{ padding: 0 10px 0 0 }}
td.tinted {{ background-color: {palette.TINT}; padding: 9px 12px 7px 12px }}
td.boxed {{ border: 1px solid {palette.INK}; padding: 9px 12px 7px 12px }}
td.beside {{ padding: 2px 0 0 18px }}
"""


@dataclass(frozen=True)
class Block:
    """Rich text that stays on one page, unless it is taller than a page."""

    html: str
    gap: int = 0  # above it
    continued: str = ""  # put before it where it opens a page: its table's head
    optional: bool = False  # left out rather than make a one-page report longer


def paragraph(text: str, style: str = "") -> str:
    """The way in for plain text: it is escaped here."""
    return rich(escape(text).replace("\n", "<br>"), style)


def rich(html: str, style: str = "") -> str:
    return f'<p class="{style}">{html}</p>'


def image(chart: Chart, scale: float = 1) -> str:
    width, height = (round(points * PIXELS_PER_POINT * scale) for points in (chart.width, chart.height))
    source = f"data:image/png;base64,{b64encode(chart.png).decode()}"
    return rich(f'<img src="{source}" width="{width}" height="{height}">', "picture")


def row(cells: Sequence[str], widths: Sequence[int], style: str | Sequence[str] = "ruled") -> str:
    """A table of one row. Rows with the same ``widths``, in percent, line up; a page may end between any two."""
    styles = [style] * len(cells) if isinstance(style, str) else style
    html = "".join(
        f'<td class="{kind}" width="{width}%">{cell}</td>'
        for cell, width, kind in zip(cells, widths, styles, strict=True)
    )
    return f'<table width="100%" cellspacing="0" style="border-collapse:collapse"><tr>{html}</tr></table>'


def table(lead: str, names: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[int]) -> list[Block]:
    """``lead`` is rich text that stays with the head. No page gets the first or the last row alone."""
    head = row([paragraph(name, "label") for name in names], widths, "head") if names else ""
    lines = [row(cells, widths) for cells in rows]
    cuts = [0, *range(2, len(lines) - 1), len(lines)]
    first, *rest = ["".join(lines[start:end]) for start, end in pairwise(cuts)]
    return [Block(lead + head + first, gap=16), *(Block(html, continued=head) for html in rest)]


def in_groups(cells: Sequence[str], size: int) -> list[list[str]]:
    """Rows of ``size`` cells, the last one filled up."""
    return [[*cells[start : start + size], *[""] * size][:size] for start in range(0, len(cells), size)]
