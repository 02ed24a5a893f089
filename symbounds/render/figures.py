"""A `Figure`, drawn by matplotlib in Computer Modern. Curves differ in their dashes, so grey loses nothing.

Nothing global is touched for longer than one drawing, and pyplot is never loaded.
"""

import io
import logging
import math
import re
import threading
import warnings
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.mathtext import MathTextParser
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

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


def drawn(figure: Figure, symbols: dict[Name, str], format: str, salt: str = "") -> bytes:
    """The bytes of a "pdf", "svg" or "png" file. `salt` keeps apart the ids of two SVGs in one page."""
    with _drawing, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"svg.hashsalt": salt})
        file = io.BytesIO()
        _canvas(figure, symbols).savefig(file, format=format, metadata=_NO_DATE.get(format))
    return file.getvalue()


def _canvas(figure: Figure, symbols: dict[Name, str]) -> Canvas:
    """The margins are fixed, in inches: to measure the labels would take a whole drawing more."""
    ratio = figure.ratio and len(figure.curves) > 1
    wide, left, bottom, lower, upper = 4.3, 0.72, 0.46, 0.95 * ratio, 1.85 if ratio else 2.2
    high = bottom + lower + upper + 0.1
    canvas = Canvas(figsize=(wide, high))

    def panel(base: float, height: float) -> Axes:
        axes = canvas.add_axes((left / wide, base / high, (wide - left - 0.2) / wide, height / high))
        axes.set_xscale("log" if figure.log_x else "linear")
        axes.margins(x=0.03 * any(curve.measured for curve in figure.curves))
        return axes

    main = panel(bottom + lower, upper)
    main.set_yscale("log" if figure.log_y else "linear")
    main.set_ylabel(**_label(figure.y_label, symbols, "ylabel"))
    last = panel(bottom, lower - 0.13) if ratio else main
    last.set_xlabel(**_label(figure.x_label, symbols, "xlabel"))
    lines = []
    for n, curve in enumerate(figure.curves):
        style = _style(n, curve)
        lines += main.plot(curve.x, curve.y, **style)
        if ratio:
            base = dict(zip(figure.curves[0].x, figure.curves[0].y, strict=True))
            last.plot(
                curve.x,
                [y / (base.get(x) or math.nan) for x, y in zip(curve.x, curve.y, strict=True)],
                **style,
            )
    if figure.surface:
        _level_lines(main, figure.surface)
    if len(lines) > 1:
        labels = [_label(curve.name, symbols, "text") for curve in figure.curves]
        legend = main.legend(lines, [label["text"] for label in labels])
        for entry, label in zip(legend.get_texts(), labels, strict=True):
            entry.update(label)
    if ratio:
        last.set_ylabel("ratio")
        last.set_xlim(main.get_xlim())
        main.tick_params(labelbottom=False)
        _ticks(last.yaxis, 3)
        _ticks(last.xaxis, 6)
        canvas.align_ylabels()
    _ticks(main.xaxis, 6)
    _ticks(main.yaxis, 5)
    return canvas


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
    return {"color": _COLOURS[n % len(_COLOURS)], "linestyle": _DASHES[n % len(_DASHES)]} | (
        points if curve.measured else {}
    )


def _ticks(axis: Axis, most: int) -> None:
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


def _label(words: Words, symbols: dict[Name, str], key: str) -> dict[str, Any]:
    """The properties of a text. If matplotlib cannot set its mathematics, it is written in Unicode."""
    parts = list(runs(words, symbols))
    prose = "".join(part for kind, part in parts if kind is not Sign)
    written = "".join(f"${part}$" if kind is Sign else part for kind, part in parts)
    for ours, its in _MATHTEXT.items():
        written = re.sub(ours, its, written)
    try:
        if _IN_CMR10.fullmatch(prose):
            if "$" in written:
                MathTextParser("path").parse(written)
            return {key: written}
    except ValueError:
        pass
    return {key: text(words), "parse_math": False, "family": "STIXGeneral"}
