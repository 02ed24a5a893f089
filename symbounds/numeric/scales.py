"""Sums of the monomials t^a (log t)^b (log log t)^c ..., valid for every t from some start on.

A coefficient is an interval, and stands for some function of t with values in it. So a sum is an
identity on the whole tail, with no "o(1)" left over: a term is dropped only by widening the
coefficient of a larger one. Exact coefficients cancel exactly, as in sqrt(t + 1) - sqrt(t).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from flint import arb

from symbounds.numeric.interval import EVERYWHERE, INTERVALS, Interval, around
from symbounds.numeric.precision import Real, rational
from symbounds.numeric.program import Program
from symbounds.numeric.taylor import coefficients

Scale: TypeAlias = tuple[int | Fraction, ...]  # the exponents a, b, c, ...; larger scales compare larger
Sum: TypeAlias = dict[Scale, Interval]

LEVELS = 4
LEAST_START = 16  # from here on, log log log t is positive
FLAT: Scale = (0,) * LEVELS
# t, log t, log log t, ...
LOGS: list[Scale] = [tuple(int(i == level) for i in range(LEVELS)) for level in range(LEVELS)]
UNIT = Interval.of(1)
_TERMS, _ORDER = 6, 4  # kept in a sum, and in a Taylor polynomial

_start: ContextVar[list[Real]] = ContextVar("start")  # the start, its logarithm, and so on


class Unresolved(Exception):
    """No expansion was found. There may be one from a later start."""


@contextmanager
def starting_at(start: Real) -> Iterator[None]:
    logs = [arb(start)]
    while len(logs) < LEVELS:
        logs.append(logs[-1].log())
    token = _start.set(logs)
    try:
        yield
    finally:
        _start.reset(token)


def start() -> Real:
    return _start.get()[0]


def defined(x: Interval) -> Interval:
    if x.defined != EVERYWHERE:
        raise Unresolved
    return x


def _shifted(scale: Scale, by: Scale, times: int = 1) -> Scale:
    return tuple(a + times * b for a, b in zip(scale, by, strict=True))


def reach(scale: Scale) -> Interval:
    """The values of a monomial on the tail. It must be monotone from the start."""
    if scale == FLAT:
        return UNIT
    if scale > FLAT:
        inverse = reach(_shifted(FLAT, scale, -1)).reciprocal()
        return Interval(inverse.low, inverse.high)
    logs = _start.get()
    level = next(i for i, a in enumerate(scale) if a)
    rise = arb(0)  # what the lower levels can add to the leading exponent, in the logarithmic derivative
    for i in range(LEVELS - 1, level, -1):
        rise = (rise + rational(max(scale[i], 0))) / logs[i]
    if not rise + rational(scale[level]) < 0:
        raise Unresolved
    at_start = reduce(arb.__mul__, (log ** rational(a) for log, a in zip(logs, scale, strict=True) if a))
    return Interval(arb(0), at_start)


def collapsed(x: Sum) -> tuple[Scale, Interval]:
    """The sum as a single term, on its leading scale."""
    top = max(x, default=FLAT)
    return top, sum((c * reach(_shifted(scale, top, -1)) for scale, c in x.items()), Interval.of(0))


def bound(x: Sum) -> Interval:
    top, coefficient = collapsed(x)
    return coefficient * reach(top)


def _gathered(terms: list[tuple[Scale, Interval]]) -> Sum:
    total: Sum = {}
    for scale, c in terms:
        total[scale] = total[scale] + c if scale in total else c
    kept = sorted((scale for scale, c in total.items() if not (c.low == 0 and c.high == 0)), reverse=True)
    result = {scale: total[scale] for scale in kept[: _TERMS - 1]}
    if len(kept) >= _TERMS:
        top, rest = collapsed({scale: total[scale] for scale in kept[_TERMS - 1 :]})
        result[top] = rest
    return result


def plus(x: Sum, y: Sum) -> Sum:
    return _gathered([*x.items(), *y.items()]) if x and y else x or y


def times(x: Sum, y: Sum) -> Sum:
    return _gathered([(_shifted(s, r), c * d) for s, c in x.items() for r, d in y.items()])


def negative(x: Sum) -> Sum:
    return {scale: -c for scale, c in x.items()}


def factored(x: Sum) -> tuple[Scale, Interval, Sum]:
    """x as c * scale * (1 + small), where c is not 0."""
    top = max(x, default=FLAT)
    inverse = defined(x.get(top, Interval.of(0)).reciprocal())
    rest = {_shifted(scale, top, -1): c * inverse for scale, c in x.items() if scale != top}
    return top, x[top], {FLAT: UNIT, **rest}


def composed(function: Program, x: Sum) -> Sum:
    """f(x), by Taylor's theorem about the constant term if x settles there, and else as a mere range."""
    values = bound(x)
    centre, small = x.get(FLAT, Interval.of(0)), {s: c for s, c in x.items() if s != FLAT}
    if small and max(small) < FLAT:
        at_centre = coefficients(function, centre.ball(), (), _ORDER)
        over = at_centre and coefficients(function, (values | centre).ball(), (), _ORDER + 1)
        if at_centre and over:
            polynomial = [
                defined(function.run(INTERVALS, (centre,))),
                *map(around, (*at_centre[1:], over[-1])),
            ]
            total: Sum = {}
            for c in reversed(polynomial):
                total = _gathered([*times(total, small).items(), (FLAT, c)])
            return total
    return _gathered([(FLAT, defined(function.run(INTERVALS, (values,))))])
