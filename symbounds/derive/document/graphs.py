"""The numbers of a figure: curves, measured points, and the surface behind level lines."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput
from symbounds.core.formula import Name, Number
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Curve, Figure, Mention, Surface
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.grids import caption_of, columns_of, is_list
from symbounds.derive.document.quantities import Quantity, quantities
from symbounds.notation.read import read_formula, read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.certified import Values
from symbounds.numeric.poles import poles

_SCALES = {"linear": (False, False), "log": (True, True), "logx": (True, False), "logy": (False, True)}
_POINTS, _GRID = 48, 28  # of a curve, and along each side of a surface
_CURVE_DIGITS, _SURFACE_DIGITS = 10, 6
_LARGEST = 1e150  # matplotlib multiplies coordinates, and must not overflow
_STEEP, _NEAR = 8, (0.75, 1.33)  # a curve that rises by this factor hides another within these ratios of it


def plotted(
    draft: Draft,
    thing: object,
    against: object,
    between: object,
    at: object,
    *,
    scale: object,
    forms: object,
    data: object,
    ratio: bool | None,
    ylabel: str | None,
) -> Figure:
    """The arguments are those of `symbounds.plot`."""
    if not isinstance(scale, str) or scale not in _SCALES:
        raise BadInput(f"scale must be one of {', '.join(_SCALES)}, not {scale!r}.")
    if against is None or (thing is None and not data):
        raise BadInput("a figure needs something to draw, and `against`, the name on its horizontal axis.")
    log_x, log_y = _SCALES[scale]
    curves, y_label, caption = _measured(draft, data), Words(), Words()
    if thing is None:
        x_label = draft.prose(against)
    else:
        x, fixed = read_name(against, draft.macros), read_values(at, draft.macros)
        drawn = quantities(draft, thing, forms, drawn=True)
        curves[:0] = _curves(drawn, x, between, log_x, fixed, draft.scope.seconds)
        x_label, caption = say("{}", x), caption_of(drawn, fixed, against=x)
        y_label = drawn[0].measures if len({q.measures for q in drawn}) == 1 else Words()
    sizes = [abs(y) for curve in curves for y in curve.y if y > 0 or not log_y]
    if any(y >= _LARGEST or (log_y and y <= 1 / _LARGEST) for y in sizes):
        caption += say(" Values too extreme for the axis are left out.")
    curves = [_drawable(curve, log_x, log_y) for curve in curves]
    ratio = _nearly_coincide(curves) if ratio is None else ratio and len(curves) > 1
    if ratio:
        caption += say(" The lower panel shows each curve over the first.")
    y_label = y_label if ylabel is None else draft.prose(ylabel)
    return Figure(tuple(curves), x_label, y_label, log_x, log_y, ratio, caption)


def levelled(
    draft: Draft, figure: Figure, against: object, between: object, at: object, levels: object
) -> Figure:
    """The figure, over the level lines of a formula."""
    if not isinstance(levels, tuple | list) or len(levels) != 3:
        raise BadInput('give levels as (formula, "y", (low, high)), where y is on the vertical axis.')
    formula, vertical, y_range = levels
    height, *_ = quantities(draft, formula, None)
    x, y = read_name(against, draft.macros), read_name(vertical, draft.macros)
    xs = _abscissae(between, figure.log_x, x in height.domain.integers, _GRID)
    ys = _abscissae(y_range, figure.log_y, y in height.domain.integers, _GRID)
    points, fixed = [{x: u, y: v} for v in ys for u in xs], read_values(at, draft.macros)
    (zs,) = columns_of([height], points, fixed, _SURFACE_DIGITS, draft.scope.seconds)
    rows = tuple(_floats(zs[n : n + len(xs)]) for n in range(0, len(zs), len(xs)))
    caption = say("{} The thin lines are levels of {}.", figure.caption, height.subject)
    return replace(
        figure, surface=Surface(_floats(xs), _floats(ys), rows), y_label=say("{}", y), caption=caption
    )


def _curves(
    drawn: list[Quantity], x: Name, between: object, log_x: bool, fixed: Values, seconds: float | None
) -> list[Curve]:
    """All have the same abscissae, and each has a gap at its own poles."""
    whole = any(x in q.domain.integers for q in drawn)
    xs = _abscissae(between, log_x, whole, _POINTS)
    with time_limit(seconds):
        formulas = (None if whole else q.formula for q in drawn)
        gaps = [{*poles(f.substitute(fixed), x, xs)} if f else set() for f in formulas]
    xs = sorted({*xs}.union(*gaps), key=lambda u: u.value)
    columns = columns_of(drawn, [{x: u} for u in xs], fixed, _CURVE_DIGITS, seconds)
    return [
        Curve(q.name, _floats(xs), _floats(None if u in gap else y for u, y in zip(xs, ys, strict=True)))
        for q, ys, gap in zip(drawn, columns, gaps, strict=True)
    ]


def _abscissae(between: object, logarithmic: bool, whole: bool, count: int) -> list[Number]:
    """So many points, evenly spread on the page. If they must be whole, there may be fewer."""
    typed = between if is_list(between) else ()
    ends = [float(certified.approximate(read_formula(x), digits=15)) for x in typed]
    if len(ends) != 2 or not (0 if logarithmic else -math.inf) < ends[0] < ends[1] < math.inf:
        positive = ", both positive for a logarithmic scale" if logarithmic else ""
        raise BadInput(f"`between` must be a lower and a higher number{positive}, not {between!r}.")
    (low, high), fractions = ends, [n / (count - 1) for n in range(count)]
    xs = [low ** (1 - t) * high**t if logarithmic else low * (1 - t) + high * t for t in fractions]
    if whole:
        inside = {min(max(round(x), math.ceil(low)), math.floor(high)) for x in xs}
        return [Number(Fraction(x), decimal=True) for x in sorted(inside)]
    return [Number(Fraction(f"{x:.15g}"), decimal=True) for x in xs]


def _floats(values: Iterable[Number | str | None]) -> tuple[float, ...]:
    return tuple(float(x.value if isinstance(x, Number) else x or "nan") for x in values)


def _measured(draft: Draft, data: Any) -> list[Curve]:
    shape = 'give data as {"name": (xs, ys)}, with as many numbers in ys as in xs.'
    try:
        curves = [
            Curve(draft.prose(name), tuple(map(float, xs)), tuple(map(float, ys)), measured=True)
            for name, (xs, ys) in (data or {}).items()
        ]
    except (TypeError, ValueError, AttributeError):
        raise BadInput(shape) from None
    if any(len(curve.x) != len(curve.y) for curve in curves):
        raise BadInput(shape)
    return curves


def _drawable(curve: Curve, log_x: bool, log_y: bool) -> Curve:
    """With a gap wherever a point cannot be drawn."""
    if Mention in map(type, curve.name.pieces):
        raise BadInput(
            "a legend cannot hold a [@label], since its number depends on the paper. Put it in the caption."
        )

    def fits(value: float, logarithmic: bool) -> bool:
        return (1 / _LARGEST if logarithmic else -_LARGEST) < value < _LARGEST

    ys = tuple(
        y if fits(x, log_x) and fits(y, log_y) else math.nan for x, y in zip(curve.x, curve.y, strict=True)
    )
    if all(map(math.isnan, ys)):
        raise BadInput(
            f"no point of {text(curve.name)} can be drawn: it is past 1e150, or not positive on a logarithmic"
            " scale. Change the scale or the range, or draw its logarithm."
        )
    return replace(curve, y=ys)


def _nearly_coincide(curves: list[Curve]) -> bool:
    """Whether some curve stays too near the first for the eye to part them."""
    first, *others = curves
    seen = [y for y in first.y if y > 0]
    if not seen or max(seen) < _STEEP * min(seen) or any(curve.measured for curve in curves):
        return False

    def is_near(curve: Curve) -> bool:
        ratios = (
            y / base for y, base in zip(curve.y, first.y, strict=True) if base > 0 and not math.isnan(y)
        )
        return all(_NEAR[0] < ratio < _NEAR[1] for ratio in ratios)

    return any(map(is_near, others))
