"""The look that all charts share, and their way from Matplotlib into the page."""

import io
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from adlift.report import wording
from adlift.report.results import Row

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = {
    "blue": "#0072b2",
    "orange": "#e69f00",
    "red": "#d55e00",
    "sky": "#56b4e9",
    "grey": "#7a8491",
    "pale": "#d9dee4",
    "ink": "#1c2733",
}
WIDTH = 4.4
"""Inches. A chart fills a phone, or half a page, at about its natural size."""
LONGEST_LINE = 30

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "adlift",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9.5,
    "text.color": COLOURS["ink"],
    "axes.edgecolor": "#b4bcc6",
    "axes.axisbelow": True,
    "grid.color": "#e8ebef",
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
    **{f"{axis}tick.labelcolor": "#4a5663" for axis in "xy"},
    "xtick.bottom": False,
    "ytick.left": False,
}
_LABEL: dict[str, Any] = {"ha": "center", "va": "center", "color": "#4a5663"}
_ROUND_STEPS = [1, 2, 5, 10]
_UNNEEDED = re.compile(r'\A.*?(?=<svg)|<style.*?</style>|(?<=<g) id="[^"]*"', re.S)
_TAG = re.compile(r"<[^>]*>")
_ID = re.compile(r'( id="|href="#|url\(#)(?=[mp][0-9a-f]{10}\b)')


def chart[**Arguments](draw: Callable[Arguments, Axes]) -> Callable[Arguments, Markup]:
    """Makes a function that draws on `axes()` return SVG for the page."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **options: Arguments.kwargs) -> Markup:
        text = io.StringIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            # The browser supplies the glyphs.
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
            figure = draw(*arguments, **options).figure
            assert isinstance(figure, Figure)
            no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            FigureCanvasSVG(figure).print_svg(text, metadata=no_metadata)  # type: ignore[no-untyped-call]
        return _inlined(text.getvalue())

    return drawn


def _inlined(svg: str) -> Markup:
    """Matplotlib has escaped every label, so the patterns here can match only its own markup."""

    def tidied(tag: re.Match[str]) -> str:
        short = re.sub(r"(\d\.\d\d)\d+", r"\1", " ".join(tag[0].split()))
        return re.sub(r' xmlns(:\w+)?="[^"]*"|font-family: [^;"]*;? ?', "", short)

    return Markup(re.sub(r">\s+<", "><", _TAG.sub(tidied, _UNNEEDED.sub("", svg))))


def with_distinct_ids(page: str) -> str:
    """Charts that look alike share ids, and a browser would resolve them all to the first."""
    before, *charts = page.split("<svg ")
    numbered = (_ID.sub(rf"\1c{number}", chart) for number, chart in enumerate(charts))
    return "<svg ".join([before, *numbered])


def axes(x_label: str, y_label: str) -> Axes:
    return panels(x_label, y_label, [""])[0]


def panels(x_label: str, y_label: str, titles: Sequence[str]) -> list[Axes]:
    """Side by side, on one vertical scale."""
    figure = _figure(height=2.5, left=0.72, top=0.28 if any(titles) else 0.1)
    row = _row(figure, titles, x_label, sharey=True)
    for panel in row:
        panel.grid(axis="y")
        panel.yaxis.set_major_locator(MaxNLocator(5, steps=_ROUND_STEPS))
    figure.text(0.025, sum(row[0].get_position().intervaly) / 2, y_label, rotation=90, **_LABEL)
    return row


def listing(x_label: str, labels: Sequence[str], row_height: float = 0.24) -> Axes:
    return listings(x_label, labels, [""], row_height)[0]


def listings(
    x_label: str, labels: Sequence[str], titles: Sequence[str], row_height: float = 0.3
) -> list[Axes]:
    """Side by side, on one scale, with a row for each label: from the top, at y = 0, 1, ..."""
    shown = [_wrapped(label, LONGEST_LINE // len(titles)) for label in labels]
    if any("\n" in label for label in shown):
        row_height = max(row_height, 0.33)
    widest = max(_inches(line) for label in shown for line in label.split("\n"))
    left, top = min(0.15 + widest, 0.65 * WIDTH), 0.28 if any(titles) else 0.08
    figure = _figure(0.54 + top + row_height * len(shown), left, top)
    row = _row(figure, titles, x_label, sharex=True)
    for panel in row:
        panel.set(yticks=[], ylim=(len(shown) - 0.4, -0.6))
        panel.grid(axis="x")
    # Plain text is drawn several times faster than ticks.
    margin = row[0].get_yaxis_transform()
    for place, label in enumerate(shown):
        # Line by line: only a single line is aligned by the browser, in the browser's font.
        lines = label.split("\n")
        for number, line in enumerate(lines):
            height = place + (number - (len(lines) - 1) / 2) * 0.135 / row_height
            row[0].text(-0.03, height, line, transform=margin, ha="right", va="center")
    return row


def _inches(line: str) -> float:
    """About how wide a browser will draw it. Matplotlib's font has no East Asian glyphs."""
    font = FontProperties()
    points, _, _ = text_to_path.get_text_width_height_descent(line, font, ismath=False)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in line)
    return (0.95 * points + 0.4 * wide * font.get_size()) / 72


def _wrapped(label: str, width: int) -> str:
    first, *rest = textwrap.wrap(wording.printable(label), width) or [""]
    return f"{first}\n{shortened(' '.join(rest), width)}" if rest else first


def shortened(label: str, longest: int) -> str:
    """Cut in the middle: generated names differ at either end."""
    label = wording.printable(label)
    half = longest // 2
    return label if len(label) <= longest else f"{label[:half]}…{label[1 - half :]}"


def column(rows: Sequence[Row], name: str) -> NDArray[np.float64]:
    """NULL becomes NaN, which Matplotlib leaves out."""
    return np.array([row[name] for row in rows], dtype=float)


def _ticks(scale: float, pattern: str) -> Callable[[], FuncFormatter]:
    def label(value: float, _: int) -> str:
        scaled = round(scale * value, 9)
        text = pattern.format(scaled) if scaled else pattern.replace("+", "").format(0)
        return text.replace("-", wording.MINUS)

    return lambda: FuncFormatter(label)


percent_ticks = _ticks(100, "{:,g}%")
lift_ticks = _ticks(100, "{:+,g}%")
plain_ticks = _ticks(1, "{:,.9g}")


def _figure(height: float, left: float, top: float) -> Figure:
    # Fixed margins: a layout engine would take longer than the drawing.
    figure = Figure(figsize=(WIDTH, height), frameon=False)
    figure.subplots_adjust(left / WIDTH, 0.52 / height, 0.95, 1 - top / height, wspace=0.2)
    return figure


def _row(figure: Figure, titles: Sequence[str], x_label: str, **shared: Any) -> list[Axes]:
    row = list(figure.subplots(1, len(titles), squeeze=False, **shared)[0])
    for panel, title in zip(row, titles, strict=True):
        panel.set_title(title, fontsize="medium", y=1)
        panel.xaxis.set_major_locator(MaxNLocator(5 if len(row) == 1 else 3, steps=_ROUND_STEPS))
        # Left to place these labels itself, Matplotlib measures every tick a second time.
        panel.xaxis.set_label_coords(0, 0)
        panel.yaxis.set_label_coords(0, 0)
    centre = (figure.subplotpars.left + figure.subplotpars.right) / 2
    figure.text(centre, 0.12 / figure.get_figheight(), x_label, **_LABEL)
    return row
