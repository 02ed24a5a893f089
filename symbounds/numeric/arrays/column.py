"""The array given for one name, and what one pass through it finds."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from symbounds.core import limits
from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.formula import Name
from symbounds.notation.text import text
from symbounds.numeric.arrays.blocks import in_blocks
from symbounds.numeric.floats import Array
from symbounds.numeric.interval import Interval

_EXACT = 2**53  # every whole number below it is a float


class Column(NamedTuple):
    points: Array
    low: float
    high: float
    whole: bool

    @property
    def is_exact(self) -> bool:
        """Whether the points lose nothing as floats. Any other float stands for a decimal near it."""
        return self.whole and max(-self.low, self.high) < _EXACT

    def range(self) -> Interval:
        return Interval.of(meaning(self.low), meaning(self.high))


def meaning(point: float) -> Fraction:
    """The decimal that a point prints as."""
    return Fraction(str(point))


def require_few(points: int) -> None:
    if points > limits.ARRAY_POINTS:
        raise TooLarge(f"the arrays make over {limits.ARRAY_POINTS} points. Evaluate them in parts.")


def read_column(name: Name, values: Any, whole: bool) -> Column:
    """An array, list, tuple or range. Floats are searched for fractions only if they should be `whole`."""
    require_few(values.size if isinstance(values, np.ndarray) else len(values[: limits.ARRAY_POINTS + 1]))
    if (array := _numbers(values)) is not None:
        column = _scanned(array, whole) if array.size else Column(array, 1, 1, True)
        if np.isfinite([float(column.low), float(column.high)]).all() and not _was_rounded(column, values):
            return column
    raise BadInput(
        f"the array for {text(name)} must hold either finite floats or 64-bit integers,"
        " with no nan and no mask. Leave the other points out, or evaluate them one at a time."
    )


def _numbers(values: Any) -> Array | None:
    try:
        array = np.asarray(values)
    except ValueError:  # ragged
        return None
    if array.dtype.kind not in "iuf" or hasattr(values, "mask"):
        return None
    return array.astype(float) if array.dtype.kind == "f" and array.itemsize < 8 else array


def _was_rounded(column: Column, values: Any) -> bool:
    """Whether a list mixed floats with integers too long for one."""
    if not isinstance(values, list | tuple) or max(-column.low, column.high) < _EXACT:
        return False
    return bool((np.asarray(values, dtype=object) != column.points.astype(object)).any())


def _scanned(array: Array, whole: bool) -> Column:
    points, integers = array.reshape(-1), array.dtype.kind in "iu"

    def scan(blocks: Iterator[slice]) -> list[tuple[float, float, bool]]:
        parts = (points[block] for block in blocks)
        return [(x.min(), x.max(), integers or (whole and (np.rint(x) == x).all())) for x in parts]

    lows, highs, wholes = zip(*(row for rows in in_blocks(scan, points.shape) for row in rows), strict=True)
    return Column(array, np.min(lows).item(), np.max(highs).item(), all(wholes))
