"""Tables: of quantities over a grid, or of the author's own cells."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import islice, product

from symbounds.core import limits
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.formula import Formula, Number
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Table
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.grids import caption_of, columns_of, is_list
from symbounds.derive.document.quantities import quantities
from symbounds.notation.read import read_formula, read_name, read_values
from symbounds.numeric import certified

_MOST_DIGITS, _GUARD_DIGITS = 50, 10
_LONGEST_WHOLE = 24  # digits of a whole number that is printed in full
_LONGEST_EXPONENT = 12  # digits; `Decimal` cannot hold a much longer one


def tabulated(draft: Draft, thing: object, over: object, at: object, forms: object, digits: int) -> Table:
    if not isinstance(over, Mapping) or not over or not all(map(is_list, over.values())):
        raise BadInput('give the grid as over={"d": [1, 10, 100]}, with a list of values for each name.')
    if type(digits) is not int or not 1 <= digits <= _MOST_DIGITS:
        raise BadInput(f"digits must be a whole number from 1 to {_MOST_DIGITS}, not {digits!r}.")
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
    values = columns_of(columns, points, fixed, digits + _GUARD_DIGITS, draft.scope.seconds)
    rows = tuple(
        (*map(_typed, point.values()), *(x and _rounded(x, digits) for x in found))
        for point, *found in zip(points, *values, strict=True)
    )
    caption = caption_of(columns, fixed)
    if any(None in row for row in rows):
        caption += say(" A dash stands where the hypotheses fail.")
    return Table((*(say("{}", name) for name in grid), *(column.name for column in columns)), rows, caption)


def typed_table(draft: Draft, heads: object, rows: object, digits: int) -> Table:
    """Of the author's own cells: prose, numbers, formulas, or None."""

    def cell(x: object) -> Words | str | None:
        if isinstance(x, str | Words):
            return draft.prose(x)
        if x is None or x != x:  # nan differs from itself
            return None
        value = read_formula(x)
        if isinstance(value, Number) and value.decimal:
            return _rounded(certified.approximate(value, digits=digits + 2 * _GUARD_DIGITS), digits)
        return _typed(value)

    if not (is_list(heads) and is_list(rows)):
        raise BadInput("a table needs `over`, the grid of a formula; or else `heads` and a list of rows.")
    table = Table(
        tuple(map(draft.prose, heads)), tuple(tuple(map(cell, row)) if is_list(row) else () for row in rows)
    )
    if not table.rows or not table.heads or any(len(row) != len(table.heads) for row in table.rows):
        raise BadInput(f"a table needs rows, each with one cell for each of its {len(table.heads)} heads.")
    return table


def _typed(x: Formula) -> Words | str:
    """A number as its author gave it."""
    if isinstance(x, Number) and x.value.denominator == 1 and abs(x.value) < 10**15:
        return str(x.value)
    return certified.approximate(x, digits=17) if isinstance(x, Number) and x.decimal else say("{}", x)


def _rounded(value: str, digits: int) -> str:
    """To significant digits. An exact value is not padded, and a moderate one keeps its whole part."""
    if len(value.partition("e")[2]) > _LONGEST_EXPONENT:
        return value
    if value.lstrip("-").isdecimal():
        return value if len(value) <= _LONGEST_WHOLE else f"{Decimal(value):.{digits - 1}e}"
    exact = Decimal(value)
    places = min(digits, len(exact.as_tuple().digits)) - 1
    if -5 < exact.adjusted() < 9:
        return f"{exact:.{max(places - exact.adjusted(), 0)}f}"
    return f"{exact:.{places}e}"
