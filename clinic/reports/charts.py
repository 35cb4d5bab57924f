"""Charts as PNG images in memory. They need neither Qt nor a screen, and any thread may draw them.

Sizes are in points (1/72 inch) and text is 9 points high. Show an image at ``Chart.width`` by ``Chart.height``, or
larger by up to ``PIXELS_PER_POINT``, and it stays sharp.
"""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from clinic.reports import fonts, palette
from clinic.reports.measures import format_measure, in_unit, measure_name, measure_unit
from clinic.reports.sentences import reason_sentence
from clinic.wording import say
from inference.result import Language, LetterAttention, Reason

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PIXELS_PER_POINT = 3
TEXT_SIZE = 9
SMALL_SIZE = 8
REASON_HEIGHT = 31
LETTER_HEIGHT = 12
MOST_DATES = 5
LEAST_SHARE_SPAN = 0.2
LEAST_PLAIN_SPAN = 2  # for counts and the score
LEAST_RELATIVE_SPAN = 0.3
CHANGE_SIGNS = {"microphone": "▼", "bundle": "■"}

_drawing = threading.Lock()  # matplotlib's fonts are shared between figures


@dataclass(frozen=True)
class Chart:
    png: bytes
    width: float
    height: float
    description: str  # for a screen reader


@dataclass(frozen=True)
class TrendPoint:
    """A visit. ``value`` is None where the measure could not be taken."""

    day: date
    value: float | None
    microphone_changed: bool = False
    bundle_changed: bool = False


def reasons_chart(language: Language, reasons: Sequence[Reason], width: float = 330) -> Chart:
    """Each reason as a dot on a line, with the healthy range as a bar. Outside the range the dot is a diamond."""
    height = REASON_HEIGHT * len(reasons) + 16
    with _axes(width, height, (6, 0, 6, 0)) as axes:
        axes.set(xlim=(0, 1), ylim=(height, 0))
        axes.set_axis_off()
        for row, reason in enumerate(reasons):
            _draw_reason(axes, language, reason, row * REASON_HEIGHT, width - 12)
        axes.fill_between((0, 0.05), height - 11, height - 4, color=palette.BAND, ec=palette.MUTED, lw=0.5)
        axes.text(0.065, height - 7, say(language, "chart.healthy_range"), va="center", **_text(SMALL_SIZE, muted=True))
        return Chart(_png(axes), width, height, " ".join(reason_sentence(language, reason) for reason in reasons))


def _draw_reason(axes: "Axes", language: Language, reason: Reason, top: float, width: float) -> None:
    low, high = min(reason.value, reason.healthy_low), max(reason.value, reason.healthy_high)
    margin = (high - low) * 0.2 or 1.0
    start, end, dot = (
        (number - low + margin) / (high - low + 2 * margin)
        for number in (reason.healthy_low, reason.healthy_high, reason.value)
    )
    healthy = reason.healthy_low <= reason.value <= reason.healthy_high
    line = top + 20
    name, value = measure_name(language, reason.feature), format_measure(language, reason.feature, reason.value)
    size = _fitting(f"{name}  {value}", width)
    axes.text(0, top + 11, name, **_text(size))
    axes.text(1, top + 11, value, ha="right", **_text(size, bold=True))
    axes.plot((0, 1), (line, line), color=palette.RULE, lw=1, zorder=0)
    axes.fill_between((start, end), line - 4, line + 4, color=palette.BAND, ec=palette.MUTED, lw=0.5)
    axes.plot(dot, line, "o" if healthy else "D", color=palette.ACCENT if healthy else palette.WRONG, ms=6, mec="white")


def attention_chart(language: Language, attention: LetterAttention, width: float = 330) -> Chart:
    """One row a letter, darker where the network listened for it."""
    letters = attention.letters
    height = min(LETTER_HEIGHT * len(letters), 480) + 36
    with _axes(width, height, (22, 30, 10, 6)) as axes:
        extent = (attention.span.start_s, attention.span.end_s, len(letters) - 0.5, -0.5)
        axes.imshow(attention.weights, cmap="Greys", vmin=0, aspect="auto", extent=extent, interpolation="nearest")
        axes.set_yticks(range(len(letters)), list(letters), **_text(min(TEXT_SIZE, (height - 36) / len(letters))))
        axes.tick_params(axis="y", length=0)
        axes.set_xlabel(say(language, "chart.time"), labelpad=2, **_text(SMALL_SIZE, muted=True))
        _number_ticks(axes.xaxis)
        return Chart(_png(axes), width, height, say(language, "chart.attention", letters=letters))


def trend_chart(
    language: Language,
    measure: str,
    points: Sequence[TrendPoint],
    repeatability: float | None = None,
    width: float = 330,
    height: float = 150,
) -> Chart:
    """A measure over visits, evenly spaced and in order.

    The band reaches ``repeatability`` above and below the first value: a change inside it may be chance.
    """
    values = [float("nan") if point.value is None else in_unit(language, measure, point.value) for point in points]
    first = next((point.value for point in points if point.value is not None), None)
    unit = measure_unit(language, measure)
    title = measure_name(language, measure) + (f" ({unit})" if unit else "")
    description = [title] + [f"{point.day}: {format_measure(language, measure, point.value)}" for point in points]
    with _axes(width, height, (32, 30, 8, 22)) as axes:
        axes.annotate(title, (2, height - 11), xycoords="figure points", **_text(_fitting(title, width - 4), bold=True))
        axes.plot(values, "o-", color=palette.ACCENT, lw=1.4, ms=4.5 if len(points) < 30 else 2, clip_on=False)
        key = []
        if first is not None and repeatability is not None:
            low, high = first - repeatability, first + repeatability
            axes.axhspan(in_unit(language, measure, low), in_unit(language, measure, high), color=palette.BAND, lw=0)
            reach = format_measure(language, measure, repeatability, signed=True).removeprefix("+")
            key.append(say(language, "chart.band", range=f"±{reach}"))
        description += key
        for change, sign in CHANGE_SIGNS.items():
            name = say(language, f"chart.changed.{change}")
            if places := [index for index, point in enumerate(points) if getattr(point, f"{change}_changed")]:
                _draw_changes(axes, places, sign, "right" if change == "microphone" else "left")
                key.append(f"{sign} {name}")
                description += [f"{points[index].day}: {name}" for index in places]
        line = "    ".join(key)
        size = min(SMALL_SIZE - 1, _fitting(line, width - 4))
        axes.annotate(line, (2, 4), xycoords="figure points", **_text(size, muted=True))
        _date_ticks(axes, points, width)
        axes.margins(y=0.25)
        _widen(axes, language, measure, [point.value for point in points if point.value is not None])
        _number_ticks(axes.yaxis)
        axes.grid(axis="y", color=palette.RULE, lw=0.4)
        return Chart(_png(axes), width, height, "; ".join(description))


def trend_key(language: Language) -> str:
    """What the band and the dashed lines of ``trend_chart`` mean. Show it beside the chart."""
    return say(language, "chart.trend_key")


def _draw_changes(axes: "Axes", places: Sequence[int], sign: str, side: str) -> None:
    """A line before each visit. Each kind of sign has a side of it, so that two at one visit do not overlap."""
    for index in places:
        axes.axvline(index - 0.5, color=palette.PAUSE, lw=0.9, ls="--")
        axes.text(index - 0.5, 1, sign, transform=axes.get_xaxis_transform(), ha=side, **_text(SMALL_SIZE - 1))


def _widen(axes: "Axes", language: Language, measure: str, values: Sequence[float]) -> None:
    """An axis that hugs the values would make a trifling change look steep."""
    if not values:
        return
    low, high = axes.get_ylim()
    middle, whole = (low + high) / 2, in_unit(language, measure, 1)
    is_share = whole != 1
    floor = LEAST_SHARE_SPAN * whole if is_share else 0 if measure_unit(language, measure) else LEAST_PLAIN_SPAN
    span = max(high - low, floor, 0 if is_share else LEAST_RELATIVE_SPAN * abs(middle))
    # No tick may name a value that cannot occur: a negative time, or more than all of the words.
    low = max(middle - span / 2, -0.05 * span) if min(values) >= 0 else middle - span / 2
    if is_share and max(values) <= 1:
        low = min(low, whole - 0.95 * span)
    axes.set_ylim(low, low + span)


def _date_ticks(axes: "Axes", points: Sequence[TrendPoint], width: float) -> None:
    count = max(min(len(points), MOST_DATES, int(width // 75)), 1)
    shown = sorted({round(step * (len(points) - 1) / max(count - 1, 1)) for step in range(count)}) if points else []
    axes.set_xticks(shown, [f"{points[index].day:%Y-%m-%d}" for index in shown], **_text(SMALL_SIZE - 1, muted=True))
    margin = max(0.5, len(points) * 0.09)
    axes.set_xlim(-margin, len(points) - 1 + margin)


def _number_ticks(axis: Any) -> None:
    """Few ticks, in the shipped font, which has a hyphen but no minus sign."""
    axis.get_major_locator().set_params(nbins=4)
    low, high = sorted(axis.get_view_interval())
    ticks = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    axis.set_ticks(ticks, [f"{round(tick, 6):zg}" for tick in ticks], **_text(SMALL_SIZE, muted=True))


def _fitting(text: str, width: float) -> float:
    """The usual size of text, or the smaller one at which it is about ``width`` wide."""
    ems = sum(0.53 if character.isascii() else 0.95 for character in text)
    return min(TEXT_SIZE, width / max(ems, 1))


def _text(size: float = TEXT_SIZE, *, bold: bool = False, muted: bool = False) -> dict[str, Any]:
    from matplotlib.font_manager import FontProperties

    font = FontProperties(fname=fonts.BOLD if bold else fonts.REGULAR, size=size)
    return {"fontproperties": font, "color": palette.MUTED if muted else palette.INK, "parse_math": False}


@contextmanager
def _axes(width: float, height: float, margins: tuple[float, float, float, float]) -> Iterator["Axes"]:
    """Margins are left, bottom, right and top. They are fixed because fitting them would draw everything twice."""
    from matplotlib.figure import Figure

    left, bottom, right, top = margins
    with _drawing:
        figure = Figure(figsize=(width / 72, height / 72), dpi=72 * PIXELS_PER_POINT)
        axes = figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height))
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(palette.RULE)
        axes.tick_params(color=palette.RULE, length=2, pad=2)
        axes.set_axisbelow(True)
        yield axes


def _png(axes: "Axes") -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    figure, image = axes.figure.figure, io.BytesIO()
    FigureCanvasAgg(figure).print_png(image, pil_kwargs={"compress_level": 1})  # type: ignore[no-untyped-call]
    return image.getvalue()
