"""The numbers of tables and figures.

Whatever can be tabulated is first made into quantities: a formula or a bound is one, and an inversion
gives its threshold and its sufficient forms. Every value is certified. Where the hypotheses fail there
is no value, and a table or a figure with no value at all is refused with the reason.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from typing import Any

from symbounds.core import limits
from symbounds.core.deadline import time_limit
from symbounds.core.errors import BadInput, SymboundsError, TooLarge, Undecided
from symbounds.core.formula import Formula, Number, equal
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Curve, Figure, Mention, Surface, Table
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.quantities import Point, Quantity, quantities
from symbounds.derive.document.sentences import capitalized, series
from symbounds.notation.read import read_formula, read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric import certified

_SCALES = {"linear": (False, False), "log": (True, True), "logx": (True, False), "logy": (False, True)}
_SHORT_SUBJECT = 40  # characters of a caption; a longer one is followed by a comma
_POINTS, _GRID = 48, 28  # of a curve, and along each side of a surface


def tabulated(draft: Draft, thing: object, over: object, at: object, forms: object, digits: int) -> Table:
    if not isinstance(over, Mapping) or not over or not all(map(_is_list, over.values())):
        raise BadInput('give the grid as over={"d": [1, 10, 100]}, with a list of values for each name.')
    if type(digits) is not int or not 1 <= digits <= 50:
        raise BadInput(f"digits must be a whole number from 1 to 50, not {digits!r}.")
    grid = {
        read_name(name, draft.macros): [
            read_formula(x, draft.macros) for x in islice(xs, limits.TABLE_ROWS + 1)
        ]
        for name, xs in over.items()
    }
    if not 0 < math.prod(map(len, grid.values())) <= limits.TABLE_ROWS:
        raise TooLarge(f"a table needs from 1 to {limits.TABLE_ROWS} rows. Change the lists in `over`.")
    columns, fixed = quantities(draft, thing, forms), read_values(at, draft.macros)
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    values = _values(draft, columns, points, fixed, digits + 10)
    rows = tuple(
        (*map(_typed, point.values()), *(x and _rounded(x, digits) for x in found))
        for point, *found in zip(points, *values, strict=True)
    )
    caption = _caption(columns, Words(), fixed)
    if any(None in row for row in rows):
        caption += say(" A dash stands where the hypotheses fail.")
    return Table((*(say("{}", name) for name in grid), *(column.name for column in columns)), rows, caption)


def typed_table(draft: Draft, heads: object, rows: object, digits: int) -> Table:
    """Of the author's own cells: prose, numbers, formulas, or None."""

    def cell(x: object) -> Words | str | None:
        if x is None or isinstance(x, str | Words):
            return None if x is None else draft.prose(x)
        if x != x:  # nan
            return None
        value = read_formula(x)
        if isinstance(value, Number) and value.decimal:
            return _rounded(certified.approximate(value, digits=digits + 20), digits)
        return _typed(value)

    if not (_is_list(heads) and _is_list(rows)):
        raise BadInput("a table needs `over`, the grid of a formula; or else `heads` and a list of rows.")
    assert isinstance(heads, Iterable) and isinstance(rows, Iterable)
    table = Table(
        tuple(map(draft.prose, heads)), tuple(tuple(map(cell, row)) if _is_list(row) else () for row in rows)
    )
    if not table.rows or not table.heads or any(len(row) != len(table.heads) for row in table.rows):
        raise BadInput(f"a table needs rows, each with one cell for each of its {len(table.heads)} heads.")
    return table


def plotted(
    draft: Draft,
    thing: object,
    against: object,
    between: object,
    at: object,
    scale: object,
    forms: object,
    data: object,
    ratio: bool | None,
    ylabel: str | None,
) -> Figure:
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
        drawn = quantities(draft, thing, forms, alike=True)
        steps = _steps(between, log_x, whole=any(x in q.domain.integers for q in drawn))
        values = _values(draft, drawn, [{x: Number(step, decimal=True)} for step in steps], fixed, 10)
        xs = tuple(map(float, steps))
        curves = [
            Curve(q.name, xs, tuple(float(y or "nan") for y in ys))
            for q, ys in zip(drawn, values, strict=True)
        ] + curves
        x_label, caption = say("{}", x), _caption(drawn, say(" against {}", x), fixed)
        y_label = drawn[0].measures if all(q.measures == drawn[0].measures for q in drawn) else Words()
    curves = [_drawable(curve, log_x, log_y) for curve in curves]
    ratio = _nearly_coincide(curves) if ratio is None else ratio and len(curves) > 1
    if ratio:
        caption += say(" The lower panel shows each curve over the first.")
    return Figure(
        tuple(curves),
        x_label,
        y_label if ylabel is None else draft.prose(ylabel),
        log_x,
        log_y,
        ratio,
        caption,
    )


def levelled(
    draft: Draft, figure: Figure, against: object, between: object, at: object, levels: Any
) -> Figure:
    """The figure, over the level lines of a formula."""
    if not isinstance(levels, tuple | list) or len(levels) != 3:
        raise BadInput('give levels as (formula, "y", (low, high)), where y is on the vertical axis.')
    height, *_ = quantities(draft, levels[0], None)
    x, y = read_name(against, draft.macros), read_name(levels[1], draft.macros)
    xs = _steps(between, figure.log_x, x in height.domain.integers, _GRID)
    ys = _steps(levels[2], figure.log_y, y in height.domain.integers, _GRID)
    points = [{x: Number(u, decimal=True), y: Number(v, decimal=True)} for v in ys for u in xs]
    (values,) = _values(draft, [height], points, read_values(at, draft.macros), 6)
    zs = (float(z or "nan") for z in values)
    surface = Surface(
        tuple(map(float, xs)), tuple(map(float, ys)), tuple(tuple(islice(zs, len(xs))) for _ in ys)
    )
    caption = say("{} The thin lines are levels of {}.", figure.caption, height.subject)
    return replace(figure, surface=surface, y_label=say("{}", y), caption=caption)


def _values(
    draft: Draft, columns: list[Quantity], points: Sequence[Point], fixed: Point, digits: int
) -> list[list[str | None]]:
    given = [*points[0], *fixed]
    known = set().union(*(column.names | column.domain.names() for column in columns))
    for name in given:
        if given.count(name) > 1 or name not in known:
            fault = "is both varied and fixed" if name in known else "does not occur"
            raise BadInput(f"{text(name)} {fault}. The variables are {', '.join(sorted(map(text, known)))}.")
    if missing := set().union(*(column.names for column in columns)) - {*given}:
        raise BadInput(f"no value was given for {', '.join(sorted(map(text, missing)))}. Add it to `at`.")
    found = []
    for column in columns:
        values, refusals = list[str | None](), list[SymboundsError]()
        for point in points:
            try:
                with time_limit(draft.scope.seconds):
                    values.append(column.at({**point, **fixed}, digits))
            except BadInput as refusal:
                values.append(None)
                refusals.append(refusal)
            except Undecided as error:
                raise Undecided(
                    f"no value of {text(column.name)} at {text(_listed(point))}: {error}"
                ) from None
        if not any(values):
            raise refusals[0]
        found.append(values)
    return found


def _is_list(x: object) -> bool:
    return isinstance(x, Iterable) and not isinstance(x, str | Mapping | set)


def _typed(x: Formula) -> Words | str:
    """A number as its author gave it."""
    if isinstance(x, Number) and x.value.denominator == 1 and abs(x.value) < 10**15:
        return str(x.value)
    return certified.approximate(x, digits=17) if isinstance(x, Number) and x.decimal else say("{}", x)


def _rounded(value: str, digits: int) -> str:
    """To significant digits. An exact value is not padded, and a moderate one keeps its whole part."""
    if value.lstrip("-").isdecimal() or len(value.partition("e")[2]) > 12:
        return value if len(value) < 25 or "e" in value else f"{Decimal(value):.{digits - 1}e}"
    exact = Decimal(value)
    places = min(digits, len(exact.as_tuple().digits)) - 1
    if -5 < exact.adjusted() < 9:
        return f"{exact:.{max(places - exact.adjusted(), 0)}f}"
    return f"{exact:.{places}e}"


def _listed(point: Point) -> Words:
    return series([say("{}", equal(name, value)) for name, value in point.items()])


def _caption(columns: list[Quantity], against: Words, fixed: Point) -> Words:
    *first, last = subjects = [*dict.fromkeys(column.subject for column in columns)]
    subject = series(subjects)
    if first and len(first[0].pieces) > 1:
        subject = say("{}, and {}", say(", ").join(first), last)
    if against and len(text(subject)) > _SHORT_SUBJECT:
        subject += say(",")
    return capitalized(subject + against + (say(", at {}.", _listed(fixed)) if fixed else say(".")))


def _steps(between: Any, logarithmic: bool, whole: bool, count: int = _POINTS) -> list[Fraction]:
    ends = (
        [float(certified.approximate(read_formula(x), digits=15)) for x in between]
        if _is_list(between)
        else []
    )
    if len(ends) != 2 or not (0 if logarithmic else -math.inf) < ends[0] < ends[1] < math.inf:
        positive = ", both positive for a logarithmic scale" * logarithmic
        raise BadInput(f"`between` must be a lower and a higher number{positive}, not {between!r}.")
    (low, high), fractions = ends, [n / (count - 1) for n in range(count)]
    xs = [low ** (1 - t) * high**t if logarithmic else low * (1 - t) + high * t for t in fractions]
    if whole:
        return sorted({Fraction(min(max(round(x), math.ceil(low)), math.floor(high))) for x in xs})
    return [Fraction(f"{x:.15g}") for x in xs]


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
    if Mention in map(type, curve.name.pieces):
        raise BadInput(
            "a legend cannot hold a [@label], since its number depends on the paper. Put it in the caption."
        )

    def fits(value: float, logarithmic: bool) -> bool:
        return (1e-150 if logarithmic else -1e150) < value < 1e150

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
    if not seen or max(seen) < 8 * min(seen) or any(curve.measured for curve in curves):
        return False
    return any(
        all(0.75 < y / base < 1.33 for y, base in zip(c.y, first.y, strict=True) if base > 0 and y == y)
        for c in others
    )
