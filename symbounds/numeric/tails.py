"""What a formula does on a whole tail t >= start: the certified way out to infinity.

Every subformula is written exp(P) * Q, where P and Q are sums in the sense of `scales` and P holds
only terms that grow. Factorials enter by Stirling's formula and Gaussian tails by Mills' ratio, each
with its remainder. An expansion that is found also shows that the formula is defined on the tail.
A finite end a is the tail of x = a + 1/t.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import NoReturn

from flint import arb

from symbounds.core.formula import Name, Number, Operator, Power, call
from symbounds.numeric import balls, scales
from symbounds.numeric.interval import INTERVALS, Interval, apply, around
from symbounds.numeric.precision import INF, Real, as_fraction, as_rational, rational, short_range
from symbounds.numeric.program import FIELD, Arithmetic, Program, compiled, completed, term_by_term
from symbounds.numeric.scales import FLAT, LOGS, UNIT, Sum, Unresolved, defined, negative, plus, times

_X = Name("x")
_TERMS = 2000  # the longest sum that is expanded term by term
_SOME = Interval.of(0, 1)


@dataclass(frozen=True, slots=True)
class Expansion:
    """exp(exponent) * factor"""

    factor: Sum
    exponent: Sum

    def __neg__(self) -> Expansion:
        return Expansion(negative(self.factor), self.exponent)

    def __add__(self, other: Expansion) -> Expansion:
        if not (self.factor and other.factor):
            return self if self.factor else other
        if self.exponent is other.exponent or not (self.exponent or other.exponent):
            return Expansion(plus(self.factor, other.factor), self.exponent)
        lead = plus(other.exponent, negative(self.exponent))
        if lead and lead[max(lead)].low > 0:
            return other + self
        smaller = Expansion(other.factor, lead)._plain(below=max(self.factor)[0])
        return Expansion(plus(self.factor, smaller), self.exponent)

    def __sub__(self, other: Expansion) -> Expansion:
        return self + -other

    def __mul__(self, other: Expansion) -> Expansion:
        return Expansion(times(self.factor, other.factor), plus(self.exponent, other.exponent))

    def __truediv__(self, other: Expansion) -> Expansion:
        return self * other**-1

    def __pow__(self, p: int | Fraction) -> Expansion:
        if p in (0, 1, 2, 3):
            return reduce(Expansion.__mul__, [self] * int(p), _flat(UNIT))
        if p > 0 and not self.sign():
            top, c = scales.collapsed(self.factor)
            rest = {FLAT: UNIT}
        else:
            top, c, near_one = scales.factored(self.factor)
            rest = scales.composed(compiled(Power(_X, Number(Fraction(p))), (_X,)), near_one)
        leading = {tuple(a * p for a in top): defined(c**p)}
        return Expansion(times(leading, rest), times(self.exponent, {FLAT: Interval.of(p)}))

    def _plain(self, below: int | Fraction = 0) -> Sum:
        """The same without an exponential, which must decay: if it can, well below the power `below` of t."""
        if not (self.exponent and self.factor):
            return self.factor
        for power in (max(max(self.factor)[0] - below, 0) + 4, 0):
            excess = scales.bound(plus(self.exponent, {LOGS[1]: Interval.of(power)}))
            if excess.high < (0 if power else INF):
                return times(self.factor, {(-power, *FLAT[1:]): apply("exp", excess)})
        raise Unresolved

    def sign(self) -> int:
        """1 or -1 if that is the sign on the whole tail, and otherwise 0."""
        c = scales.collapsed(self.factor)[1]
        return 1 if c.low > 0 else -1 if c.high < 0 else 0

    def values(self) -> Interval:
        if not self.exponent:
            return scales.bound(self.factor)
        top, c = scales.collapsed(self.factor)
        return c * apply("exp", scales.bound(_log(Expansion({top: UNIT}, self.exponent)).factor))

    def grows(self) -> bool:
        """Whether its size certainly tends to infinity."""
        if not self.sign():
            return False
        size = _log(Expansion({max(self.factor): UNIT}, self.exponent))
        return size.sign() > 0 and max(size.factor) > FLAT

    def constant(self) -> Fraction | None:
        if self.exponent or self.factor.keys() - {FLAT}:
            return None
        c = self.values()
        return as_fraction(c.low) if c.is_point else None


def _flat(c: Interval) -> Expansion:
    return Expansion({} if c.is_point and c.low == 0 else {FLAT: defined(c)}, {})


def _number(x: int | Fraction) -> Expansion:
    return _flat(Interval.of(x))


def _refuse(*_: object) -> NoReturn:
    raise Unresolved


def _bounded(name: str, x: Expansion) -> Expansion:
    if x.exponent and x.grows():
        return _flat(apply(name, x.values()))
    return Expansion(scales.composed(compiled(call(name, _X), (_X,)), x._plain()), {})


def _exp(x: Expansion) -> Expansion:
    terms = x._plain()
    powers = [as_fraction(c.low) if (c := terms.get(log)) and c.is_point else None for log in LOGS[1:]]
    pulled = {log for log, power in zip(LOGS[1:], powers, strict=True) if power is not None}
    exponent = {scale: c for scale, c in terms.items() if scale > FLAT and scale not in pulled}
    rest = _bounded("exp", Expansion({scale: c for scale, c in terms.items() if scale <= FLAT}, {}))
    return Expansion({(*(power or 0 for power in powers), 0): UNIT}, exponent) * rest


def _log(x: Expansion) -> Expansion:
    top, c, near_one = scales.factored(x.factor)
    if top[-1]:
        raise Unresolved
    logs = {log: Interval.of(a) for log, a in zip(LOGS[1:], top, strict=False) if a}
    leading = Expansion(plus(x.exponent, logs), {}) + _flat(apply("log", c))
    return leading + _bounded("log", Expansion(near_one, {}))


def _power(x: Expansion, y: Expansion) -> Expansion:
    p = y.constant()
    return _exp(y * _log(x)) if p is None else x**p


def _abs(x: Expansion) -> Expansion:
    if sign := x.sign():
        return x if sign > 0 else -x
    top, c = scales.collapsed(x.factor)
    return Expansion({top: abs(c)}, x.exponent)


def _ceiling(x: Expansion) -> Expansion:
    """What falls towards a whole number, but never reaches it, is rounded to the next."""
    if x.grows():
        return x + _flat(_SOME)
    levels = apply("ceiling", x.values())
    is_above = levels.low > -INF and (x - _flat(around(levels.low))).sign() > 0
    return _flat(Interval(levels.low + int(is_above), levels.high))


def _larger(x: Expansion, y: Expansion) -> Expansion:
    gap = x - y
    return x if gap.sign() > 0 else y if gap.sign() < 0 else y + gap * _flat(_SOME)


def _choice(op: Operator, left: Expansion, right: Expansion, then: Expansion, other: Expansion) -> Expansion:
    gap = left - right
    if gap.factor and not gap.sign():
        return other + (then - other) * _flat(_SOME)
    return then if balls.compare(gap.sign(), op, 0) else other


def _at_infinity(name: str, rule: Callable[[Expansion], Expansion]) -> Callable[[Expansion], Expansion]:
    """A function with a formula, remainder included, for arguments above 3."""
    return lambda x: rule(x) if x.grows() and x.values().low > 3 else _bounded(name, x)


def _stirling(x: Expansion) -> Expansion:
    """log x! = (x + 1/2) log x - x + log(2 pi)/2 + 1/(12 x) - theta/(360 x^3), with 0 < theta < 1."""
    remainder = x**-1 * (_number(Fraction(1, 12)) - _flat(_SOME / Interval.of(360)) * x**-2)
    return (x + _number(Fraction(1, 2))) * _log(x) - x + _flat(around((2 * arb.pi()).log() / 2)) + remainder


def _digamma(x: Expansion) -> Expansion:
    """digamma(x) = log x - 1/(2 x) - theta/(12 x^2), with 0 < theta < 1."""
    return _log(x) - x**-1 * (_number(Fraction(1, 2)) + _flat(_SOME / Interval.of(12)) * x**-1)


def _mills(x: Expansion) -> Expansion:
    """erfc(x) = exp(-x^2)/(x sqrt(pi)) * (1 - theta/(2 x^2)), with 0 < theta < 1."""
    ratio = _number(1) - _flat(_SOME / Interval.of(2)) * x**-2
    return _exp(-(x**2)) * ratio / (x * _flat(around(arb.const_sqrt_pi())))


def _erfc(x: Expansion) -> Expansion:
    far = _at_infinity("erfc", _mills)
    return _number(2) - far(-x) if x.sign() < 0 else far(x)


def _binomial(n: Expansion, k: Expansion) -> Expansion:
    """For whole k and n >= k, Weierstrass's inequality gives n^k/k! * (1 - theta k(k-1)/(2n))."""
    factorial, count = TAILS["factorial"], k.constant()
    if count is None or count != abs(int(count)) or not (n.grows() and n.values().low >= int(count)):
        whole: Expansion = factorial(n) / (factorial(k) * factorial(n - k))
        return whole
    shortfall = _flat(Interval.of(0, count * (count - 1) / 2)) / n
    return n**count * _flat(UNIT / apply("factorial", Interval.of(count))) * (_number(1) - shortfall)


def _big(kind: str, body: Program, low: Expansion, high: Expansion, *outer: Expansion) -> Expansion:
    first, last = low.constant(), high.constant()
    if first is None or (kind == "integral" and last is not None):
        raise Unresolved
    if last is None:
        return _refuse() if kind == "product" else _accumulated(body, first, high, outer)
    limits = short_range(rational(first), rational(last), _TERMS) or _refuse()
    total: Expansion = term_by_term(TAILS, kind, body, outer, *limits)
    return total


def _accumulated(body: Program, first: Fraction, high: Expansion, outer: tuple[Expansion, ...]) -> Expansion:
    """A bound on a sum or integral up to a growing limit h, which says how fast it grows at most.

    Up to the start, each doubling of the index adds at most its length times the range of the body.
    From there on the body is c t^a with a > -1, which adds at most c (h + 1)^(a + 1)/(a + 1).
    """
    if not (high.grows() and high.values().low >= rational(first) >= 0) or scales.start() > 2**200:
        raise Unresolved
    ranges = [x.values() for x in outer]
    head, index = Interval.of(0), first
    while not rational(index) > scales.start():
        block = Interval.of(index, 2 * index + 1)
        head += _SOME * Interval.of(index + 2) * defined(body.run(INTERVALS, (block, *ranges)))
        index = 2 * index + 1
    t = Expansion({LOGS[0]: UNIT}, {})
    term = body.run(TAILS, (t, *map(_flat, ranges)))
    a = max(max(term._plain(), default=FLAT)[0], -1) + Fraction(1, 16)
    c = _SOME * (term * t**-a).values()
    return _flat(head) + _flat(c / Interval.of(a + 1)) * (high + _number(1)) ** (a + 1)


TAILS: Arithmetic = completed(
    Arithmetic(
        FIELD,
        number=lambda x: _flat(around(x)),
        constant=lambda name: _flat(around(balls.constant(name))),
        unknown=_refuse,
        pow=_power,
        power=lambda p, x: x ** Fraction(int(p.p), int(p.q)),
        choice=_choice,
        big=_big,
        exp=_exp,
        log=_log,
        abs=_abs,
        max=lambda *xs: reduce(_larger, xs),
        ceiling=_ceiling,
        factorial=_at_infinity("factorial", lambda x: _exp(_stirling(x))),
        digamma=_at_infinity("digamma", _digamma),
        harmonic=_at_infinity("harmonic", lambda x: _digamma(x) + x**-1 + _flat(around(arb.const_euler()))),
        binomial=_binomial,
        erfc=_erfc,
        asinh=_at_infinity("asinh", lambda x: _log(x + (x**2 + _number(1)) ** Fraction(1, 2))),
        W0=_at_infinity("W0", lambda x: _log(x) - _flat(_SOME) * _log(_log(x))),
    ),
    lambda name: partial(_bounded, name),
)


@dataclass(frozen=True, slots=True)
class Tail:
    """What is known of a formula all the way to an end."""

    values: Interval
    sign: int  # 0 if not known
    grows: bool  # its size tends to infinity


def tail(
    program: Program, others: Sequence[Real], inner: Real, end: Real, weight: int | Fraction = 0
) -> Tail | None:
    """The program times t^weight, as its first input x runs from `inner` towards `end`.

    Here t is |x| if the end is infinite, and 1/|x - end| otherwise.
    """
    side = 1 if end > inner else -1
    infinite = abs(end) == INF
    start = inner * side if infinite else side / (end - inner)
    if not start >= scales.LEAST_START:
        return None
    with scales.starting_at(arb(start).lower()):
        try:
            t = Expansion({LOGS[0]: UNIT}, {})
            x = t * _number(side) if infinite else _flat(around(as_rational(end))) - _number(side) / t
            result = program.run(TAILS, (x, *(_flat(around(as_rational(c))) for c in others))) * t**weight
            return Tail(result.values(), result.sign(), result.grows())
        except Unresolved:
            return None
