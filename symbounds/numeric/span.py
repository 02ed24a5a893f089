"""The range of an unknown, and where to cut a piece of it.

A point is a rational; an end of the range may also be infinite or a narrow ball. Long pieces are
cut by their exponents, so that 10^100 is reached in a few steps. Short ones are cut at the simplest
rational near the middle, so that a kink or a tangency at a point like 1/3 is soon hit exactly.
"""

from dataclasses import dataclass

from flint import arb, fmpq

from symbounds.core.formula import INFINITY, Formula
from symbounds.numeric.precision import INF, Real, simplest_between


@dataclass(frozen=True, slots=True)
class Range:
    """An interval with constant formulas for ends, less the points where a guard is undefined.

    An infinite end is always open.
    """

    low: Formula = -INFINITY
    high: Formula = INFINITY
    low_open: bool = False
    high_open: bool = False
    guards: tuple[Formula, ...] = ()


def is_infinite(x: Real) -> bool:
    return type(x) is arb and bool(x == INF or x == -INF)


def _inner(a: Real, b: Real) -> tuple[Real, Real]:
    """Rationals for ends that are balls."""
    return tuple(x.mid().fmpq() if type(x) is arb and x.is_finite() else x for x in (a, b))


def magnitude(x: Real) -> int:
    """About log2 |x|, and 0 for 0 and infinity."""
    x, _ = _inner(x, None)
    return 0 if type(x) is arb or x == 0 else int(x.p.bit_length() - x.q.bit_length())


def resolution(a: Real, b: Real) -> int:
    """About how many leading bits the points from a to b share."""
    a, b = _inner(a, b)
    if type(a) is arb or type(b) is arb or not a * b > 0:
        return 0
    return max(0, magnitude(b) - magnitude(b - a))


def is_long(a: Real, b: Real) -> bool:
    """Whether the piece reaches 0 or infinity, or spans more than a factor of 4."""
    a, b = _inner(a, b)
    return type(a) is arb or type(b) is arb or bool(a * b <= 0 or not fmpq(1, 4) <= a / b <= 4)


def cut(a: Real, b: Real, whole: bool) -> Real:
    """A rational strictly between a and b. If they are whole and at least 2 apart, it can be whole too."""
    a, b = _inner(a, b)
    if a < 0:
        return fmpq(0) if b > 0 else -cut(-b, INF if a == -INF else -a, whole)
    if a < 1 and b > 1 and is_long(a, b):
        return fmpq(1)
    if b == INF:
        return fmpq(2) ** (2 * magnitude(a) + 4)
    if a == 0:
        return fmpq(2) ** (2 * magnitude(b) - 4)
    low, high = magnitude(a), magnitude(b)
    if high - low >= 3 and a < (power := fmpq(2) ** ((low + high) // 2)) < b:
        return power
    middle, room = (a + b) / 2, (b - a) / 8
    return fmpq(middle.floor()) if whole else simplest_between(middle - room, middle + room)


def inner_points(a: Real, b: Real, whole: bool) -> list[Real]:
    """The middle of a piece, a point near each end and, if it is long, the middle of its exponents."""
    a, b = _inner(a, b)
    points: list[Real] = []
    if not (is_infinite(a) or is_infinite(b)):
        shares = (fmpq(1, 2), fmpq(1, 1024), fmpq(1023, 1024))
        near = [(a + (b - a) * share, (b - a) / 2**20) for share in shares]
        points += [simplest_between(x - room, x + room) for x, room in near]
    points += [cut(a, b, whole)] if is_long(a, b) else []
    return [fmpq(x.floor()) for x in points] if whole else points
