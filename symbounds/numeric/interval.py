"""Interval arithmetic, with exact ends that may be infinite.

An interval contains the value of its formula at every point of the box where the formula is
defined, and records whether that is all of the box. An infinite end is never attained.

A ball is no substitute: its radius has 30 bits, so the ball of [1, 10^12] reaches below 0. Here
every function is cut into monotone pieces and applied to the ends alone. Rational ends stay exact.
The others are binary numbers, rounded outward at Arb's current precision.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from math import inf
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.core.formula import NEGATED, Formula, Name, Operator
from symbounds.numeric import balls, rationals
from symbounds.numeric.precision import (
    INF,
    Real,
    as_fraction,
    as_rational,
    is_whole,
    precision,
    rational,
    short_range,
)
from symbounds.numeric.program import FIELD, Arithmetic, Program, compiled, term_by_term

NOWHERE, PARTLY, EVERYWHERE = 0, 1, 2  # where a formula is defined; PARTLY claims nothing
_0, _1, _NEG_INF = fmpq(0), fmpq(1), -INF
_END_BITS = 2000  # a longer rational end is rounded
_TERMS = 200  # a longer sum is bounded by its length times the range of its terms


def _down(x: Real) -> Real:
    if type(x) is fmpq:
        return x if x.height_bits() <= _END_BITS else arb(x).lower()
    return _NEG_INF if x.is_nan() else x.lower()


def _up(x: Real) -> Real:
    if type(x) is fmpq:
        return x if x.height_bits() <= _END_BITS else arb(x).upper()
    return INF if x.is_nan() else x.upper()


def _least(x: Real, y: Real) -> Real:
    return x if x <= y else y if y <= x else min(_down(arb(x)), _down(arb(y)))


def _greatest(x: Real, y: Real) -> Real:
    return x if x >= y else y if y >= x else max(_up(arb(x)), _up(arb(y)))


def _times(x: Real, y: Real) -> Real:
    """A product of ends, in which 0 times infinity is 0."""
    return _0 if x == 0 or y == 0 else x * y


class Interval:
    """The reals from `low` to `high`. Make one with `Interval.of`; compare its ends with whole numbers."""

    __slots__ = ("defined", "high", "low")

    def __init__(self, low: Real, high: Real, defined: int = EVERYWHERE) -> None:
        self.low, self.high, self.defined = _down(low), _up(high), defined

    @staticmethod
    def of(low: int | Fraction | float, high: int | Fraction | float | None = None) -> Interval:
        """[low, high], or the point `low`. An end may be `math.inf` or `-math.inf`."""
        ends = (low, low if high is None else high)
        return Interval(*(arb(end) if isinstance(end, float) else rational(end) for end in ends))

    def ends(self) -> tuple[Fraction | float, Fraction | float]:
        """The ends as fractions or infinite floats. One too long for a fraction is moved outward."""
        low, high = as_fraction(self.low), as_fraction(self.high)
        return (
            low if low is not None else Fraction(0) if self.low > 0 else -inf,
            high if high is not None else Fraction(0) if self.high < 0 else inf,
        )

    def __repr__(self) -> str:
        return f"[{self.low}, {self.high}]" + ("" if self.defined == EVERYWHERE else "?")

    @property
    def is_point(self) -> bool:
        return bool(self.low == self.high)

    def ball(self) -> Real:
        return arb(self.low).union(arb(self.high))

    def number(self) -> Real:
        """The point, exactly, if it is one, and otherwise a ball that contains the interval."""
        return self.low if self.is_point else self.ball()

    def where(self, defined: int) -> Interval:
        """The same values, defined no more widely than this."""
        return self if defined >= self.defined else Interval(self.low, self.high, defined)

    def __or__(self, other: Interval) -> Interval:
        """The hull."""
        defined = min(self.defined, other.defined)
        return Interval(_least(self.low, other.low), _greatest(self.high, other.high), defined)

    def __and__(self, other: Interval) -> Interval:
        """The common part of two enclosures of one quantity, defined where the first is."""
        low = other.low if other.low > self.low else self.low
        high = other.high if other.high < self.high else self.high
        return UNDEFINED if low > high else Interval(low, high, self.defined)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.defined)

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high, min(self.defined, other.defined))

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.low - other.high, self.high - other.low, min(self.defined, other.defined))

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.low, self.high, other.low, other.high
        defined = min(self.defined, other.defined)
        if a > 0 and c > 0:
            return Interval(a * c, b * d, defined)
        products = _times(a, c), _times(a, d), _times(b, c), _times(b, d)
        return Interval(reduce(_least, map(_down, products)), reduce(_greatest, map(_up, products)), defined)

    def __truediv__(self, other: Interval) -> Interval:
        return self * other.reciprocal()

    def reciprocal(self) -> Interval:
        if self.low > 0 or self.high < 0:
            return Interval(1 / self.high, 1 / self.low, self.defined)
        if self.low == 0 and self.high == 0:
            return UNDEFINED
        low = 1 / self.high if self.low == 0 else _NEG_INF
        high = 1 / self.low if self.high == 0 else INF
        return Interval(low, high, min(self.defined, PARTLY))

    def __abs__(self) -> Interval:
        if self.low >= 0 or self.high <= 0:
            return self if self.low >= 0 else -self
        return Interval(_0, _greatest(_up(-self.low), self.high), self.defined)

    def __pow__(self, exponent: int | Fraction | Interval) -> Interval:
        if isinstance(exponent, Interval):
            return _power(self, exponent)
        return _rational_power(rational(exponent), self)


LINE = Interval(_NEG_INF, INF)
UNKNOWN, UNDEFINED = LINE.where(PARTLY), LINE.where(NOWHERE)
_NONNEGATIVE, _UNIT, _ONE = Interval(_0, INF), Interval(-_1, _1), Interval(_1, _1)


def around(x: Real) -> Interval:
    """The interval of a rational or a ball."""
    return Interval(x, x) if type(x) is fmpq or x.is_finite() else UNKNOWN


# Powers


def _rational_power(p: Real, x: Interval) -> Interval:
    if p <= 0:
        return _rational_power(-p, x).reciprocal() if p < 0 else _ONE.where(x.defined)
    if p.q != 1:
        x = x if x.low >= 0 else (x & _NONNEGATIVE).where(PARTLY)
    elif p.p % 2 == 0:
        x = abs(x)
    if x.defined == NOWHERE:
        return UNDEFINED
    low, high = (end if abs(end) == INF else rationals.power(end, p) for end in (x.low, x.high))
    return Interval(low, high, x.defined) & (_NONNEGATIVE if x.low >= 0 else LINE)


def _power(x: Interval, y: Interval) -> Interval:
    defined = min(x.defined, y.defined)
    if y.is_point and type(p := as_rational(y.low)) is fmpq:
        return _rational_power(p, x).where(defined)
    if x.is_point and x.low == 0 and y.low > 0:
        return x.where(defined)
    size = apply("exp", y * apply("log", Interval(abs(x).low, abs(x).high)))
    if x.low > 0:
        return size.where(defined)
    size = Interval(size.low, size.high)
    if x.low >= 0:  # 0^y is 0 or 1, which the limits at 0 already cover
        return size.where(defined if y.low >= 0 else min(defined, PARTLY)) & _NONNEGATIVE
    return (size | -size).where(min(defined, PARTLY))


# Functions


class _Monotone(NamedTuple):
    """A function that is monotone from `start` to `stop`, and its limits there."""

    start: Real
    stop: Real
    at_start: Real
    at_stop: Real


def _monotone(name: str, piece: _Monotone, x: Interval) -> Interval:
    """The ends of the domain belong to it just when they and the limits there are finite."""
    start, stop, at_start, at_stop = piece
    if x.defined == NOWHERE or x.high < start or x.low > stop:
        return UNDEFINED
    if (x.high == start and abs(at_start) == INF) or (x.low == stop and abs(at_stop) == INF):
        return UNDEFINED
    starts_inside = x.low > start or (x.low == start and (start == _NEG_INF or abs(at_start) < INF))
    stops_inside = x.high < stop or (x.high == stop and (stop == INF or abs(at_stop) < INF))
    function = rationals.ON_RATIONALS[name]
    first = function(x.low) if x.low > start else at_start
    last = function(x.high) if x.high < stop else at_stop
    if at_start > at_stop:
        first, last, at_start, at_stop = last, first, at_stop, at_start
    values = Interval(first, last, x.defined) & Interval(at_start, at_stop)
    return values if starts_inside and stops_inside else values.where(PARTLY)


def _pieces() -> dict[str, Callable[[], _Monotone]]:
    """The monotone functions. Irrational limits are computed at the precision of each call."""
    line, positive = (_NEG_INF, INF), (_0, INF)
    return {
        **dict.fromkeys(("floor", "ceiling", "sinh", "asinh"), lambda: _Monotone(*line, *line)),
        **dict.fromkeys(("log", "digamma"), lambda: _Monotone(*positive, *line)),
        **dict.fromkeys(("sign", "erf", "tanh"), lambda: _Monotone(*line, -_1, _1)),
        **dict.fromkeys(("erfinv", "atanh"), lambda: _Monotone(-_1, _1, *line)),
        "exp": lambda: _Monotone(*line, *positive),
        "harmonic": lambda: _Monotone(-_1, INF, *line),
        "zeta": lambda: _Monotone(_1, INF, INF, _1),
        "erfc": lambda: _Monotone(*line, 2 * _1, _0),
        "erfcinv": lambda: _Monotone(_0, 2 * _1, INF, _NEG_INF),
        "W0": lambda: _Monotone(-arb(-1).exp(), INF, -_1, INF),
        "W-1": lambda: _Monotone(-arb(-1).exp(), _0, -_1, _NEG_INF),
        "acosh": lambda: _Monotone(_1, INF, *positive),
        "asin": lambda: _Monotone(-_1, _1, -arb.pi() / 2, arb.pi() / 2),
        "acos": lambda: _Monotone(-_1, _1, arb.pi(), _0),
        "atan": lambda: _Monotone(*line, -arb.pi() / 2, arb.pi() / 2),
    }


def _valley(name: str, least: Real, x: Interval) -> Interval:
    """Gamma or its logarithm: convex on x > 0, above `least`, and lowest between 1.46163 and 1.46164."""
    if x.defined == NOWHERE or x.high <= 0:
        return UNDEFINED
    function = rationals.ON_RATIONALS[name]
    first, last = (function(end) if 0 < end < INF else INF for end in (x.low, x.high))
    low = last if x.high < fmpq(146163, 10**5) else first if x.low > fmpq(146164, 10**5) else least
    defined = x.defined if x.low > 0 else PARTLY
    return Interval(low, _greatest(_up(first), _up(last)), defined) & Interval(least, INF)


def _binomial(n: Interval, k: Interval) -> Interval:
    defined = min(n.defined, k.defined)
    if defined == NOWHERE or n.high <= -1:
        return UNDEFINED
    if k.is_point and is_whole(k.low) and k.low >= 1 and n.low >= k.low - 1:  # increasing in n
        at = rationals.ON_RATIONALS["binomial"]
        return Interval(at(n.low, k.low), at(n.high, k.low) if n.high < INF else INF, defined)
    if n.low > -1 and k.low > -1 and (n - k).low > -1 and not (n.is_point and k.is_point):
        return apply("factorial", n) / apply("factorial", k) / apply("factorial", n - k)
    return around(rationals.ON_RATIONALS["binomial"](n.number(), k.number())).where(defined)


def _wave(name: str, crest: Real, x: Interval) -> Interval:
    """sin or cos, which is 1 at (crest + 2k) pi, -1 half a turn later, and monotone in between."""
    if x.low == _NEG_INF or x.high == INF:
        return _UNIT.where(x.defined)
    first, last = (around(rationals.ON_RATIONALS[name](end)) for end in (x.low, x.high))
    turns = (x.ball() / arb.pi() - crest) / 2
    values = first | last
    high = _1 if turns.contains_integer() else values.high
    low = -_1 if (turns + fmpq(1, 2)).contains_integer() else values.low
    return Interval(low, high, x.defined) & _UNIT


def _max(*xs: Interval) -> Interval:
    low = reduce(lambda a, b: b if b > a else a, (x.low for x in xs))
    return Interval(low, reduce(_greatest, (x.high for x in xs)), min(x.defined for x in xs))


def _cosh(x: Interval) -> Interval:
    return _monotone("cosh", _Monotone(_0, INF, _1, INF), abs(x))


# Choices, sums, products and integrals


def decide(left: Interval, op: Operator, right: Interval) -> bool | None:
    """True if the relation holds wherever both sides are defined, False if it fails there, else None."""
    gap = left - right
    above, below = gap.low > 0, gap.high < 0
    sure = {"<": below, "<=": gap.high <= 0, ">": above, ">=": gap.low >= 0, "!=": above or below}
    sure["=="] = sure["<="] and sure[">="]
    return True if sure[op] else False if sure[NEGATED[op]] else None


def _choice(op: Operator, left: Interval, right: Interval, then: Interval, otherwise: Interval) -> Interval:
    holds = decide(left, op, right)
    if holds is None and then.defined != otherwise.defined:
        values = Interval((then | otherwise).low, (then | otherwise).high, PARTLY)
    else:
        values = then | otherwise if holds is None else then if holds else otherwise
    return values.where(min(left.defined, right.defined))


def _big(kind: str, body: Program, low: Interval, high: Interval, *outer: Interval) -> Interval:
    """Term by term if short; otherwise the length of the range times the range of the body."""
    defined = min(low.defined, high.defined)
    fixed = all(end.is_point and is_whole(end.low) for end in (low, high))
    if kind != "integral" and fixed and (limits := short_range(low.low, high.low, _TERMS)):
        total: Interval = term_by_term(INTERVALS, kind, body, outer, *limits)
        return total.where(defined)
    values = body.run(INTERVALS, (low | high, *outer))
    if values.defined != EVERYWHERE or (kind == "product" and not values.low >= 0):
        return UNKNOWN.where(defined)
    if kind == "integral":
        return (high - low) * values
    count = apply("max", high - low + _ONE, Interval(_0, _0))
    return (values**count if kind == "product" else count * values).where(defined if fixed else PARTLY)


def _monotone_function(name: str, piece: Callable[[], _Monotone]) -> Callable[[Interval], Interval]:
    return lambda x: _monotone(name, piece(), x)


INTERVALS = Arithmetic(
    {name: _monotone_function(name, piece) for name, piece in _pieces().items()},
    number=around,
    constant=lambda name: around(balls.constant(name)),
    unknown=lambda: LINE,
    **FIELD,
    pow=_power,
    power=_rational_power,
    choice=_choice,
    big=_big,
    log_base=lambda x, base: apply("log", x) / apply("log", base),
    max=_max,
    min=lambda *xs: -apply("max", *(-x for x in xs)),
    abs=abs,
    gamma=partial(_valley, "gamma", fmpq(8856, 10**4)),
    loggamma=partial(_valley, "loggamma", fmpq(-1215, 10**4)),
    factorial=lambda x: apply("gamma", x + _ONE),
    binomial=_binomial,
    cosh=_cosh,
    sin=partial(_wave, "sin", fmpq(1, 2)),
    cos=partial(_wave, "cos", _0),
    tan=lambda x: apply("sin", x) / apply("cos", x),
)


def apply(function: str, *args: Interval) -> Interval:
    """The range of a function of the table, over the points of the arguments where it is defined."""
    result: Interval = INTERVALS[function](*args)
    return result


def image(formula: Formula, box: Mapping[Name, Interval], bits: int = 64) -> Interval:
    """Contains the value at each point of the box where there is one. A name left out is any real."""
    with precision(bits):
        result: Interval = compiled(formula, tuple(box)).run(INTERVALS, tuple(box.values()))
    return result


def enclose(formula: Formula, box: Mapping[Name, Interval], bits: int = 64) -> Interval | None:
    """The same, if the formula is certainly defined on the whole box, and None otherwise."""
    values = image(formula, box, bits)
    return values if values.defined == EVERYWHERE else None
