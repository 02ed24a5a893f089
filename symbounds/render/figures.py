"""A `Figure`, drawn by matplotlib in Computer Modern. Curves differ in their dashes, so grey loses nothing.

The legend stands above the axes, where it can hide no curve. Nothing global is touched for longer
than one drawing, and pyplot is never loaded.
"""

import io
import logging
import math
import re
import threading
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from numpy import array_split

from symbounds.core.formula import Name
from symbounds.core.steps import Words
from symbounds.derive.document.blocks import Curve, Figure, Sign, Surface
from symbounds.notation.text import text
from symbounds.render.typesetter import runs

_STYLE: Any = {
    "font.family": ["cmr10", "STIXGeneral"],
    "font.size": 10,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1.5,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "savefig.dpi": 200,
} | {f"{axis}tick.{size}.width": 0.5 for axis in "xy" for size in ("major", "minor")}
_COLOURS = ("#000000", "#0b5fa5", "#b8480f", "#1b7a4b", "#7a3e9d", "#666666")
_DASHES = (
    "-",
    (0, (5, 2)),
    (0, (1, 1.4)),
    (0, (6, 1.5, 1, 1.5)),
    (0, (2.5, 1.5)),
    (0, (9, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
)
# Sizes, in inches. They are fixed, since to measure the margins would take a whole drawing more.
_WIDTH, _LEFT, _RIGHT, _BOTTOM, _TOP = 4.3, 0.72, 0.2, 0.46, 0.1
_ALONE, _UPPER, _LOWER, _BETWEEN = 2.2, 1.85, 0.82, 0.13  # the heights of one panel, or of two and their gap
_HANDLE, _COLUMN_GAP, _ROW_GAP = 34 / 72, 15 / 72, 3 / 72  # in a legend, as the style sets them
_MARKERS = "os^Dv<>"
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_IN_CMR10 = re.compile(r"[A-Za-z0-9 .,;:!?()\[\]+=/*%&#@'-]*")  # the font is not laid out as ASCII is
_MATHTEXT = {
    r"\\le\b": r"\\leq",
    r"\\ge\b": r"\\geq",
    r"\\ne\b": r"\\neq",
    r"\\[lr]vert\b": "|",
    r"\\mathop|\\nolimits": "",
}
logging.getLogger("fontTools.ttLib.tables._h_e_a_d").setLevel(logging.ERROR)  # it frets at the date in cmr10
_drawing = threading.Lock()  # matplotlib's settings are shared by all threads


class _Label(NamedTuple):
    text: str
    properties: dict[str, Any]
    width: float  # in inches
    height: float


def drawn(figure: Figure, symbols: dict[Name, str], *formats: str) -> list[bytes]:
    """The bytes of a file in each format: "pdf", "svg" or "png"."""
    with _drawing, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": figure.label})  # SVGs in one page share no id
        canvas, files = _canvas(figure, symbols), [io.BytesIO() for _ in formats]
        for format, file in zip(formats, files, strict=True):
            canvas.savefig(file, format=format, metadata=_NO_DATE.get(format))
    return [file.getvalue() for file in files]


def _canvas(figure: Figure, symbols: dict[Name, str]) -> Canvas:
    entries = [_label(curve.name, symbols) for curve in figure.curves] if len(figure.curves) > 1 else []
    columns, legend_width, legend_height = _legend_shape(entries)
    panels = _LOWER + _BETWEEN + _UPPER if figure.ratio else _ALONE
    wide, high = max(_WIDTH, legend_width + _RIGHT), _BOTTOM + panels + _TOP + legend_height
    canvas = Canvas(figsize=(wide, high))

    def panel(base: float, height: float) -> Axes:
        axes = canvas.add_axes((_LEFT / wide, base / high, (wide - _LEFT - _RIGHT) / wide, height / high))
        axes.set_xscale("log" if figure.log_x else "linear")
        axes.margins(x=0.03 if any(curve.measured for curve in figure.curves) else 0)
        return axes

    main = lowest = panel(_BOTTOM + _LOWER + _BETWEEN, _UPPER) if figure.ratio else panel(_BOTTOM, _ALONE)
    main.set_yscale("log" if figure.log_y else "linear")
    for n, curve in enumerate(figure.curves):
        main.plot(curve.x, curve.y, **_style(n, curve))
    if entries:
        middle = min(
            (wide + _LEFT - _RIGHT) / 2, wide - (legend_width + _RIGHT) / 2
        )  # of the axes, if it fits
        place = (middle / wide, 1 - legend_height / high)
        legend = canvas.legend(
            main.lines, [x.text for x in entries], loc="lower center", bbox_to_anchor=place, ncols=columns
        )
        for written, entry in zip(legend.get_texts(), entries, strict=True):
            written.update(entry.properties)
    if figure.surface:
        _level_lines(main, figure.surface)
    if figure.ratio:
        _ratios(lowest := panel(_BOTTOM, _LOWER), main, figure.curves)
        canvas.align_ylabels()
    x_label, y_label = _label(figure.x_label, symbols), _label(figure.y_label, symbols)
    lowest.set_xlabel(x_label.text, **x_label.properties)
    main.set_ylabel(y_label.text, **y_label.properties)
    _ticks(main.xaxis, 6)
    _ticks(main.yaxis, 5)
    return canvas


def _legend_shape(entries: list[_Label]) -> tuple[int, float, float]:
    """The most columns that fit above the axes, and the width and height that the legend then has."""
    if not entries:
        return 0, 0, 0
    for columns in range(len(entries), 0, -1):
        stacks = [[entries[n] for n in stack] for stack in array_split(range(len(entries)), columns)]
        width = sum(_HANDLE + max(x.width for x in stack) + _COLUMN_GAP for stack in stacks) - _COLUMN_GAP
        if width <= _WIDTH - _RIGHT:
            break
    return columns, width, max(sum(x.height + _ROW_GAP for x in stack) for stack in stacks)


def _ratios(axes: Axes, main: Axes, curves: tuple[Curve, ...]) -> None:
    """The lower panel, with each curve over the first."""
    base = dict(zip(curves[0].x, curves[0].y, strict=True))
    for n, curve in enumerate(curves):
        ratios = [y / (base.get(x) or math.nan) for x, y in zip(curve.x, curve.y, strict=True)]
        axes.plot(curve.x, ratios, **_style(n, curve))
    axes.set_ylabel("ratio")
    axes.set_xlim(main.get_xlim())
    main.tick_params(labelbottom=False)
    _ticks(axes.yaxis, 3)
    _ticks(axes.xaxis, 6)


def _level_lines(axes: Axes, surface: Surface) -> None:
    heights = [z for row in surface.z for z in row if math.isfinite(z)]
    low, high = min(heights), max(heights)
    spread = LogLocator(subs=(1, 1.5, 2, 3, 5, 7), numticks=99) if 0 < 3 * low < high < 100 * low else None
    levels = [z for z in (spread or MaxNLocator(8)).tick_values(low, high) if low < z < high]
    lines = axes.contour(surface.x, surface.y, surface.z, levels, colors=_COLOURS[-1], linewidths=0.5)
    axes.clabel(lines, fmt=lambda z: _tick(z, False), fontsize=8)
    axes.set_ylim(surface.y[0], surface.y[-1])


def _style(n: int, curve: Curve) -> dict[str, Any]:
    """Measurements are joined, unless there are several at one place."""
    points = {
        "marker": _MARKERS[n % len(_MARKERS)],
        "markersize": 3.5,
        "markerfacecolor": "white",
        "markeredgewidth": 0.7,
        "linewidth": 0.7 * (len({*curve.x}) == len(curve.x)),
    }
    line = {"color": _COLOURS[n % len(_COLOURS)], "linestyle": _DASHES[n % len(_DASHES)]}
    return line | points if curve.measured else line


def _ticks(axis: Axis, most: int) -> None:
    """Round numbers on a short range; 1, 2 and 5 times powers of ten on a longer; powers alone beyond."""
    low, high = axis.get_view_interval()
    decades = math.log10(high) - math.log10(low) if axis.get_scale() == "log" else 0
    if decades < 0.7:
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.1 else (1,), numticks=most + 2))
    axis.set_minor_formatter(NullFormatter())
    if decades > 3 or decades < 0.7:
        axis.minorticks_off()
    powers = max(abs(low), abs(high)) >= 1e5 or max(abs(low), abs(high)) < 1e-3 or decades > 3
    axis.set_major_formatter(FuncFormatter(lambda x, _: _tick(x, powers)))


def _tick(x: float, as_power: bool) -> str:
    if not as_power or not x:
        return f"{x:.10g}".replace("-", "−")
    figures, exponent = f"{x:.5e}".split("e")
    return rf"${float(figures):g}{{\times}}10^{{{int(exponent)}}}$".replace(r"$1{\times}", "$")


def _label(words: Words, symbols: dict[Name, str]) -> _Label:
    """If matplotlib cannot set its mathematics, it is written in Unicode."""
    parts = list(runs(words, symbols))
    written = "".join(f"${part}$" if kind is Sign else part for kind, part in parts)
    for ours, its in _MATHTEXT.items():
        written = re.sub(ours, its, written)
    if all(kind is Sign or _IN_CMR10.fullmatch(part) for kind, part in parts):
        with suppress(ValueError):
            return _measured(written, parse_math="$" in written)
    return _measured(text(words), parse_math=False, family="STIXGeneral")


def _measured(written: str, parse_math: bool, family: str | None = None) -> _Label:
    font = FontProperties(family=family and [family])
    width, height, _ = text_to_path.get_text_width_height_descent(written, font, parse_math)
    properties = {"parse_math": parse_math, "family": font.get_family()}
    return _Label(written, properties, width / 72, max(height, 1.1 * font.get_size()) / 72)
