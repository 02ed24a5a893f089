"""Intervals that carry their derivative, to show that a formula is monotone on a stretch of any length.

Beside the range of f we keep that of f' and, where f keeps one sign, that of f'/f. The last is the
derivative of log |f|: it adds over products, and over a sum it is a weighted mean. So a bound like
(2em/d)^d exp(-eps^2 m/8) costs the same for every d. Derivatives are taken in x or in log |x|,
where the powers of x have constant slopes all the way to infinity. A jump counts as an infinite slope.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from flint import arb, ctx

from symbounds.core.formula import Operator
from symbounds.core.functions import FUNCTIONS
from symbounds.numeric import balls
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, LINE, UNKNOWN, Interval, apply, around, decide
from symbounds.numeric.precision import INF, Real, is_whole, precision, short_range
from symbounds.numeric.program import FIELD, Arithmetic, Program, from_table, term_by_term
from symbounds.numeric.sums import EXACT

_0, _1, _2 = map(Interval.of, (0, 1, 2))
_RISING = Interval(_0.low, INF)
_FAR = 2**128  # a sum or integral out to here is not worth computing for its range
_TERMS = 20_000  # the longest sum that is followed term by term


class Slope:
    """The range of f, of f' (`rate`), and of f'/f (`growth`) if f has a `sign` other than 0."""

    __slots__ = ("growth", "rate", "sign", "value")

    def __init__(
        self, value: Interval, rate: Interval | None = None, growth: Interval | None = None, sign: int = 0
    ) -> None:
        self.value = value
        self.sign = sign or (1 if value.low > 0 else -1 if value.high < 0 else 0)
        if rate is _0 or growth is _0:
            rate = growth = _0
        elif growth is None:
            growth = rate / value if rate and self.sign else LINE
        elif rate is None:
            rate = growth * value
        else:
            rate, growth = rate & (growth * value), growth & (rate / value)
        self.rate, self.growth = rate or LINE, growth

    @property
    def is_constant(self) -> bool:
        return self.rate is _0

    def __neg__(self) -> Slope:
        return _signed(-self.value, _0 if self.is_constant else -self.rate, self.growth, -self.sign)

    def __add__(self, other: Slope) -> Slope:
        value, rate = self.value + other.value, _plus(self.rate, other.rate)
        alike = self.sign if self.sign == other.sign else 0
        if rate is _0 or not (self.sign and other.sign and (alike or value.low > 0 or value.high < 0)):
            return Slope(value, rate, sign=alike)
        share = (_1 + other.value / self.value).reciprocal()
        mean = self.growth * share + other.growth * (_1 - share)
        return Slope(value, rate, mean & (self.growth | other.growth) if alike else mean, alike)

    def __sub__(self, other: Slope) -> Slope:
        return self + -other

    def __mul__(self, other: Slope) -> Slope:
        value, sign = self.value * other.value, self.sign * other.sign
        if sign and not (self.is_constant or other.is_constant):
            return Slope(value, growth=self.growth + other.growth, sign=sign)
        rate = _plus(_times(self.rate, other.value), _times(other.rate, self.value))
        return _signed(value, rate, _plus(self.growth, other.growth), sign)

    def __truediv__(self, other: Slope) -> Slope:
        return self * _power(other, constant(-_1))


def _plus(x: Interval, y: Interval) -> Interval:
    return y if x is _0 else x if y is _0 else x + y


def _times(rate: Interval, x: Interval) -> Interval:
    return _0 if rate is _0 else rate * x


def _signed(value: Interval, rate: Interval, growth: Interval, sign: int) -> Slope:
    """Both derivatives as given, where neither could sharpen the other."""
    if not sign:
        return Slope(value, rate)
    slope = Slope(value, _0, sign=sign)
    slope.rate, slope.growth = rate, growth
    return slope


def _defined_with(value: Interval, *parts: Slope) -> Interval:
    """A range whose closure touches a pole that the known signs keep the formula away from."""
    return Interval(value.low, value.high, min(part.value.defined for part in parts))


def constant(value: Interval) -> Slope:
    return Slope(value, _0)


def variable(x: Interval, nonzero: bool, logarithmic: bool) -> Slope:
    """The unknown itself, on an interval that does not cross 0."""
    side = 1 if x.high > 0 else -1
    rate, growth = (abs(x), Interval.of(side)) if logarithmic else (_1, x.reciprocal())
    return _signed(x, rate, growth, side if nonzero else 0)


def _power(x: Slope, y: Slope) -> Slope:
    value, p = x.value**y.value, y.value
    whole = p.is_point and is_whole(p.low)
    if x.sign > 0:
        value = _defined_with(value & _RISING, x, y)
        growth = _plus(_times(x.growth, p), y.rate if y.is_constant else y.rate * apply("log", x.value))
        from_zero = y.is_constant and x.value.low == 0  # where growth times value would be infinity times 0
        return Slope(value, _times(x.rate, p * x.value ** (p - _1)) if from_zero else None, growth, 1)
    if x.sign and whole and y.is_constant:
        sign = 1 if is_whole(p.low / 2) else -1
        return Slope(_defined_with(value, x, y), growth=_times(x.growth, p), sign=sign)
    return Slope(value, _times(x.rate, p * x.value ** (p - _1)) if y.is_constant else LINE)


def _log(x: Slope) -> Slope:
    value = apply("log", x.value)
    return Slope(_defined_with(value, x), x.growth) if x.sign > 0 else Slope(value, _times(x.rate, LINE))


def _erfc(x: Slope) -> Slope:
    """For x >= 0, -erfc'/erfc lies between x + sqrt(x^2 + 4/pi) and x + sqrt(x^2 + 2)."""
    rate = _function("erfc", x).rate
    if x.is_constant or not x.value.low >= 0:
        return Slope(apply("erfc", x.value), rate, sign=1)
    hazard = x.value + (x.value**2 + Interval(4 / arb.pi(), _2.high)) ** (_1 / _2)
    return Slope(apply("erfc", x.value), rate, -x.rate * hazard, sign=1)


def _digamma(name: str, shift: int, x: Slope) -> Slope:
    """1/y < digamma'(y) < 1/y + 1/y^2"""
    y = x + constant(Interval.of(shift)) if shift else x
    return Slope(apply(name, x.value), _times(y.growth, _1 + (_0 | y.value.reciprocal())))


def _factorial(x: Slope) -> Slope:
    return Slope(apply("factorial", x.value), growth=_times(x.rate, apply("digamma", x.value + _1)), sign=1)


def _binomial(n: Slope, k: Slope) -> Slope:
    """For a fixed whole k, it is a product of the k factors from n - k + 1 to n, over k!."""
    value, j = apply("binomial", n.value, k.value), k.value
    if n.is_constant and k.is_constant and n.value.is_point and j.is_point:
        return constant(value)
    if k.is_constant and j.is_point and is_whole(j.low) and j.low >= 0 and n.value.low > max(j.low - 1, 0):
        spread = _1 | (_1 - (j - _1) / n.value).reciprocal() if j.low > 0 else _1
        return Slope(value, growth=_times(n.growth, j * spread), sign=1)
    quotient = _factorial(n) / (_factorial(k) * _factorial(n - k))
    return (
        Slope(value, growth=quotient.growth, sign=1) if quotient.value.defined == EVERYWHERE else Slope(value)
    )


def _either(value: Interval, x: Slope, y: Slope) -> Slope:
    """A continuous function that equals x or y at each point."""
    if x.is_constant and y.is_constant:
        return constant(value)
    alike = x.sign if x.sign == y.sign else 0
    return Slope(value, x.rate | y.rate, x.growth | y.growth if alike else None, alike)


def _larger(x: Slope, y: Slope) -> Slope:
    value = apply("max", x.value, y.value)
    for first, second in ((x, y), (y, x)):
        if first.value.low >= second.value.high:
            return _signed(value, first.rate, first.growth, first.sign)
    return _either(value, x, y)


def _choice(op: Operator, left: Slope, right: Slope, then: Slope, otherwise: Slope) -> Slope:
    value = INTERVALS["choice"](op, left.value, right.value, then.value, otherwise.value)
    holds = decide(left.value, op, right.value)
    chosen = then if holds else otherwise
    return Slope(value) if holds is None else _signed(value, chosen.rate, chosen.growth, chosen.sign)


def _step(name: str, x: Slope) -> Slope:
    value = apply(name, x.value)
    return Slope(value, _0 if value.is_point else _times(x.rate, _RISING))


def _function(name: str, *xs: Slope) -> Slope:
    """Any other function, from what the table knows of it."""
    value, facts = apply(name, *(x.value for x in xs)), FUNCTIONS[name]
    if all(x.is_constant for x in xs):
        return constant(value)
    rate = xs[0].rate * _RISING * Interval.of(facts.slope) if facts.slope else LINE
    if name in _DERIVATIVES:
        return Slope(value, rate & (_DERIVATIVES[name](xs[0].value) * xs[0].rate))
    if name in _DEFINITIONS and (same := _DEFINITIONS[name](*xs)).value.defined == EVERYWHERE:
        return Slope(same.value & value, rate & same.rate, same.growth if same.sign else None, same.sign)
    return Slope(value, rate)


def _big(kind: str, body: Program, low: Slope, high: Slope, *outer: Slope) -> Slope:
    """The limits of a sum are taken to be whole. Between whole values, it is interpolated linearly."""
    moves = not all(x.is_constant for x in outer)
    parameters = [x.value.number() for x in outer]
    first, last = low.value.number(), high.value.number()
    fixed = low.is_constant and high.is_constant
    if fixed and not moves:
        return constant(around(EXACT["big"](kind, body, first, last, *parameters)))
    if kind != "integral" and fixed and (limits := short_range(first, last, _TERMS)):
        total: Slope = term_by_term(SLOPES, kind, body, outer, *limits)
        return total
    return Slope(UNKNOWN) if kind == "product" else _accumulated(kind, body, low, high, outer)


def _accumulated(kind: str, body: Program, low: Slope, high: Slope, outer: tuple[Slope, ...]) -> Slope:
    """A sum or integral by Leibniz's rule. If only its limits move, it is monotone in each of them."""
    span = low.value | high.value
    positive = low.sign > 0 or (kind == "integral" and span.low >= 0)
    inside = body.run(SLOPES, (Slope(span, _0, sign=int(positive)), *outer))
    endless = low.value.high == -INF or high.value.low == INF
    length = _1 + _RISING if endless else high.value - low.value + (_0 if kind == "integral" else _1)
    if inside.value.defined != EVERYWHERE or not length.low >= 0:
        return Slope(UNKNOWN)
    value, rate = length * inside.value, inside.rate * length
    for end, side in ((low, -_1), (high, _1)):
        if not end.is_constant:
            rate += side * end.rate * body.run(SLOPES, (Slope(end.value, _0, sign=end.sign), *outer)).value
    least = most = UNKNOWN
    if all(x.is_constant for x in outer):
        least = _between(kind, body, low.value.high, high.value.low, outer)
        most = _between(kind, body, low.value.low, high.value.high, outer)
    if endless or (span.low == 0 and not low.sign and not abs(inside.value).high < INF):
        value = value.where(max(least.defined, most.defined))  # it converges if it does so anywhere
    if inside.value.low >= 0 or inside.value.high <= 0:
        value &= Interval(least.low, most.high) if inside.value.low >= 0 else Interval(most.low, least.high)
    return Slope(value, rate, sign=inside.sign if length.low > 0 else 0)


def _between(kind: str, body: Program, low: Real, high: Real, outer: tuple[Slope, ...]) -> Interval:
    if any(_FAR < abs(end) < INF for end in (low, high)):
        return UNKNOWN
    with precision(64 + ctx.prec // 4):
        return around(EXACT["big"](kind, body, low, high, *(x.value.number() for x in outer)))


SLOPES = Arithmetic(
    {name: partial(_function, name) for name in FUNCTIONS},
    **FIELD,
    number=lambda x: constant(around(x)),
    constant=lambda name: constant(Interval(balls.constant(name), balls.constant(name))),
    unknown=lambda: Slope(UNKNOWN),
    pow=_power,
    power=lambda p, x: _power(x, constant(around(p))),
    choice=_choice,
    big=_big,
    exp=lambda x: Slope(apply("exp", x.value), growth=x.rate, sign=1),
    log=_log,
    erfc=_erfc,
    digamma=partial(_digamma, "digamma", 0),
    harmonic=partial(_digamma, "harmonic", 1),
    factorial=_factorial,
    binomial=_binomial,
    max=lambda *xs: reduce(_larger, xs),
    **{name: partial(_step, name) for name in ("sign", "floor", "ceiling")},
)
_DERIVATIVES: dict[str, Callable[[Interval], Interval]] = {
    name: from_table(f.derivative, INTERVALS) for name, f in FUNCTIONS.items() if f.derivative
}
_DEFINITIONS: dict[str, Callable[..., Slope]] = {
    name: from_table(f.definition, SLOPES) for name, f in FUNCTIONS.items() if f.definition
}
