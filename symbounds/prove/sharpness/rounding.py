"""Numbers that a person would write: a constant rounded up, or recognised from its digits."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from symbounds.algebra.formulas import simplified
from symbounds.core.formula import ONE, PI, E, Formula, formula, log, sqrt
from symbounds.numeric import certified
from symbounds.numeric.precision import as_fraction

_UNITS = (ONE, E, 1 / E, log(2), 1 / log(2), PI, 1 / PI, PI**2, E**2, E**-2, 1 / log(2) ** 2, log(3))


def as_number(x: Formula) -> Fraction:
    """A constant formula, exactly if it is rational and otherwise to 30 digits."""
    exact = certified.exact(x)
    return exact if exact is not None else as_fraction(certified.ball(x, {}, 100).mid()) or Fraction(0)


def rounded_up(x: Formula | Fraction, digits: int = 2) -> Fraction:
    """The least number of this many significant digits that is no less than x."""
    x = as_number(x) if isinstance(x, Formula) else x
    if not x:
        return x
    bits = abs(x.numerator).bit_length() - x.denominator.bit_length()
    unit = Fraction(10) ** (bits * 30103 // 100000 - digits - 1)
    while abs(x) >= unit * 10**digits:
        unit *= 10
    return ceil(x / unit) * unit


def recognised(x: Fraction, tolerance: Fraction) -> Iterator[Formula]:
    """Simple constants within this relative distance of x, the simplest first."""
    if abs(x) < tolerance:
        yield formula(0)
        return
    found: list[tuple[int, Formula]] = []
    for rank, unit in enumerate(_UNITS):
        for power in (1, 2, 3) if unit == ONE else (1, 2):
            target = abs(x) ** power / as_number(unit)
            q = target.limit_denominator(200 if unit == ONE else 12)
            height = q.numerator * q.denominator
            if q and abs(q - target) < power * tolerance * target and height * tolerance < Fraction(1, 300):
                root = (q * unit) ** Fraction(1, power) if power != 2 else sqrt(q * unit)
                found.append((height * (1 + rank) * power**2, root if x > 0 else -root))
    for offset in (1, -1, 2, -2):
        found += [
            (50, unit + offset) for unit in _UNITS[1:6] if abs(as_number(unit) + offset - x) < tolerance
        ]
    for _, constant in sorted(found, key=lambda pair: pair[0]):
        yield simplified(constant)
