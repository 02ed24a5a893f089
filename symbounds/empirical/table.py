"""A finite class as exact numbers: one row for each function, one column for each point.

Every value is held as a whole multiple of one unit, so that no later comparison rounds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm
from numbers import Rational
from typing import Any

import numpy as np

from symbounds.core.errors import BadInput, TooLarge
from symbounds.core.limits import TABLE_BITS, TABLE_VALUES

_NUMBER = re.compile(
    r"[+-]?(\d{1,400}/(?!0+$)\d{1,400}|(\d{1,400}\.?\d{0,400}|\.\d{1,400})(e[+-]?\d{1,3})?)", re.ASCII
)


@lru_cache(maxsize=4096)
def number_in(text: str) -> Fraction | None:
    """The number that a text spells: 0.25, 1/4, 2.5e-1, 25%, TRUE or FALSE."""
    text = re.sub(r"\s*([/%])\s*", r"\1", " ".join(text.split())).lower().replace("−", "-")
    if text in ("true", "false"):
        return Fraction(text == "true")
    if not _NUMBER.fullmatch(digits := text.removesuffix("%")):
        return None
    return Fraction(digits) if digits == text else Fraction(digits) / 100


def exact(value: object) -> Fraction | None:
    """A number as it prints: the float 0.1 is 1/10."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return number_in(str(value))


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[int, ...], ...]  # the distinct functions, in units
    unit: Fraction
    origins: tuple[int, ...]  # where each of them first stood in the input

    @classmethod
    def of(cls, values: Any) -> Table:
        rows = [[_entry(x, i, j) for j, x in enumerate(row)] for i, row in enumerate(_rectangle(values))]
        scale = 1
        for denominator in {x.denominator for row in rows for x in row}:
            scale = lcm(scale, denominator)
            if scale.bit_length() * len(rows) * len(rows[0]) > TABLE_BITS:
                raise TooLarge("the values of the class have too large a common denominator. Round them.")
        origins: dict[tuple[int, ...], int] = {}
        for i, row in enumerate(rows):
            origins.setdefault(tuple(x.numerator * (scale // x.denominator) for x in row), i)
        return cls(tuple(origins), Fraction(1, scale), tuple(origins.values()))

    @property
    def points(self) -> int:
        return len(self.rows[0])

    @property
    def everything(self) -> int:
        """The set of all the functions, as bits."""
        return (1 << len(self.rows)) - 1


def _is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _rectangle(values: Any) -> Any:
    rows = np.asarray(values) if hasattr(values, "__array__") and not np.ma.is_masked(values) else values
    if not _is_list(rows) or not all(map(_is_list, rows)):
        raise BadInput(
            "a finite class is a table with one row for each function, such as [[0, 0], [0, 1]]. "
            "To read a file, use FiniteClass.from_csv(path)."
        )
    if len(rows) == 0 or len(rows[0]) == 0:
        raise BadInput("the class is empty. Give at least one function, with a value at one point or more.")
    if len(rows) * len(rows[0]) > TABLE_VALUES:
        raise TooLarge(f"the class has more than {TABLE_VALUES:,} values. Keep fewer functions or points.")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise BadInput(
                f"row {i} of the class has {len(row)} values, but row 0 has {len(rows[0])}. "
                "Give every function a value at every point."
            )
    return rows


def _entry(value: object, i: int, j: int) -> Fraction:
    if (number := exact(value)) is None:
        raise BadInput(
            f"row {i}, column {j} of the class holds {str(value)[:40]!r}. "
            "Give a finite decimal or fraction, such as 0.25 or 1/4."
        )
    return number
