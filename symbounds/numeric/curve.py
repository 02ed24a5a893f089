"""The gap between two formulas in one unknown: its sign at a point, and its shape on a piece of the range."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput, Undecided, Undefined
from symbounds.core.formula import (
    INFINITY,
    ZERO,
    Add,
    Big,
    Call,
    Choice,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    add,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.core.limits import EXACT_BITS
from symbounds.notation.text import text
from symbounds.numeric import certified, slopes, taylor
from symbounds.numeric.certified import Values
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, Interval, around
from symbounds.numeric.precision import INF, NAN, Real, as_fraction, precision, rational
from symbounds.numeric.program import compiled
from symbounds.numeric.rounding import rounded_mpf
from symbounds.numeric.span import Range, cut, is_infinite, magnitude, resolution
from symbounds.numeric.stirling import cancelled_tail
from symbounds.numeric.sums import BALLS
from symbounds.numeric.tails import Tail, tail
from symbounds.numeric.ties import value_of

PIECES = 4000  # the budget of one search
_STIRLING_FROM = 2**12  # a tail that starts here or later may be tried with Stirling's formula
_MOST_GUARD, _MOST_FOR_SIZE = 4000, 900  # extra bits: for long constants, and for a point far from 1
_ORDER = 12  # of Taylor's theorem


class Probe(NamedTuple):
    """A function at a point."""

    sign: int | None  # None if it is undefined there, or an undecided tie
    measure: Real = NAN  # a ball of that sign, which varies gently enough to interpolate
    defined: bool = True


@dataclass(frozen=True, slots=True)
class Shape:
    """The gap on a piece. If `rises`, the gap or the ratio of the sides never falls; and so on."""

    values: Interval
    rises: bool = False
    falls: bool = False
    strictly: bool = False
    growth: Interval | None = None  # of log(upper/lower) against log |x|, if it neither rises nor falls


class Curve:
    """upper - lower, as a function of `unknown`. Use it inside `precision`."""

    def __init__(
        self,
        upper: Formula,
        lower: Formula,
        unknown: Name,
        values: Values,
        span: Range,
        whole: bool,
        bits: int,
        pieces: int = PIECES,
    ) -> None:
        self.unknown, self.whole, self.span, self.bits = unknown, whole, span, bits
        self.subject = upper if lower == ZERO else upper - lower
        upper = add(upper, *(0 * guard for guard in span.guards)) if span.guards else upper
        gap: Formula = Add((upper, Mul((Number(Fraction(-1)), lower))))
        if not gap.names() <= {unknown, *values}:
            gap = certified.closed(gap, values, free=unknown)
            upper, lower = gap.parts[0], gap.parts[1].parts[1]
        self.values = {name: x for name, x in values.items() if name != unknown}
        inputs = (unknown, *self.values)
        self.upper, self.lower, self.gap = (compiled(x, inputs) for x in (upper, lower, gap))
        parts = [*gap.walk(), *self.values.values()]
        self._check_limits(parts)
        functions = {part.function for part in parts if isinstance(part, Call)}
        self.jumps = any(map(may_jump, parts))
        moving = (p for p in parts if may_jump(p) and unknown in p.variables())
        self._switches = [
            compiled(p.condition.excess if isinstance(p, Choice) else p.parts[0], inputs) for p in moving
        ]
        self.analytic = not (self.jumps or functions & {"max", "min", "abs"})
        self.costly = any(isinstance(part, Big) for part in parts)
        self._has_moving_terms = any(
            isinstance(part, Big) and unknown in part.body.variables() for part in parts
        )
        heights = [rational(part.value).height_bits() for part in parts if isinstance(part, Number)]
        self.guard = 64 + min(2 * max(heights, default=0), _MOST_GUARD)
        self.low, self.high = self._end(span.low, 1, span.low_open), self._end(span.high, -1, span.high_open)
        if self.low > self.high or (
            self.low == self.high and (self.is_open(self.low) or self.is_open(self.high))
        ):
            kind = "whole number" if whole else "number"
            raise BadInput(f"no {kind} {text(unknown)} lies between {text(span.low)} and {text(span.high)}.")
        self._probes: dict[tuple[Real, Real] | bool, Probe] = {}
        self._pieces_left = pieces

    def _check_limits(self, parts: list[Formula]) -> None:
        """A limit of a sum or product that moves with the unknown must stay whole."""

        def is_whole(x: Formula) -> bool:
            if self.unknown not in x.variables():
                value = None if x.names() - self.values.keys() else certified.exact(x, self.values)
                return value is not None and value.denominator == 1
            if isinstance(x, Power):
                return (
                    isinstance(x.exponent, Number) and x.exponent.value >= 0 and all(map(is_whole, x.parts))
                )
            rounded = isinstance(x, Call) and x.function in ("floor", "ceiling")
            return rounded or (self.whole and isinstance(x, Name | Add | Mul) and all(map(is_whole, x.parts)))

        sums = (part for part in parts if isinstance(part, Big) and part.kind != "integral")
        for kind, limit in ((part.kind, limit) for part in sums for limit in (part.low, part.high)):
            if self.unknown in limit.variables() and not is_whole(limit):
                raise BadInput(
                    f"the limit {text(limit)} of a {kind} must be whole."
                    f' Assume "{text(self.unknown)} in Z", or round the limit with floor.'
                )

    def _end(self, end: Formula, inward: int, is_open: bool) -> Real:
        """An end of the range as a number. For a whole unknown, it is the nearest whole number inside."""
        if end in (INFINITY, -INFINITY):
            return INF if end == INFINITY else -INF
        if self.whole:
            nearest = inward * certified.ceiling(end if inward > 0 else -end, self.values)
            return fmpq(nearest + inward * (is_open and certified.sign(end - nearest, self.values) == 0))
        exact = certified.exact(end, self.values)
        return certified.ball(end, self.values, self.bits + self.guard) if exact is None else rational(exact)

    # Points

    def is_open(self, x: Real) -> bool:
        is_left_out = (x is self.low and self.span.low_open) or (x is self.high and self.span.high_open)
        return is_infinite(x) or (is_left_out and not self.whole)

    def may_jump_at(self, x: Real) -> bool:
        """Whether something that is rounded may be whole there, or a condition may be on its edge."""
        with precision(self.bits + self.guard):
            ranges = (s.run(INTERVALS, [around(v) for v in (x, *self.parameters())]) for s in self._switches)
            return any(values.ball().contains_integer() for values in ranges)

    def formula_of(self, x: Real) -> Formula:
        if type(x) is fmpq:
            return Number(as_fraction(x) or Fraction(0))
        return (self.span.low if x is self.low else self.span.high).substitute(self.values)

    def number(self, x: Real, digits: int) -> Any:
        """A point, as it is handed to the user."""
        with precision(self.bits + 16):
            return int(x) if self.whole else rounded_mpf(arb(x), digits)

    def nowhere_defined(self, subject: Formula | Relation) -> Undefined:
        """The refusal for a formula that has no value in the range, with the cause at one point."""
        x = self.low if self.low == self.high else self.cut(self.low, self.high)
        nowhere = f"{text(subject)} is undefined for every {text(self.unknown)} in its range"
        try:
            self._exact_sign(x)
        except Undefined as error:
            return Undefined(f"{nowhere}: {error}")
        return Undefined(f"{nowhere}.")

    def _exact_sign(self, x: Real) -> int | None:
        return certified.sign(self.gap.formula, {**self.values, self.unknown: self.formula_of(x)})

    def describe(self, x: Real) -> str:
        exact = type(x) is not fmpq or x.height_bits() < 24
        return text(self.formula_of(x)) if exact else certified.decimal(arb(x), 12)

    def parameters(self) -> list[Real]:
        return [rational(x.value) if isinstance(x, Number) else value_of(x) for x in self.values.values()]

    def working(self, a: Real, b: Real) -> precision:
        """Enough bits for the piece from a to b."""
        return precision(
            self.guard
            + min(3 * max(abs(magnitude(a)), abs(magnitude(b))), _MOST_FOR_SIZE)
            + 3 * resolution(a, b)
        )

    def probe(self, x: Real, bits: int = 0) -> Probe:
        if is_infinite(x):
            return Probe(None, defined=False)
        key = (x.p, x.q) if type(x) is fmpq else x is self.low
        if bits or key not in self._probes:
            self._probes[key] = self._probe(x, self.guard + bits + min(2 * abs(magnitude(x)), _MOST_FOR_SIZE))
        return self._probes[key]

    def probed(self) -> list[Real]:
        """The rational points seen so far, other than an open end."""
        points = [fmpq(*key) for key in self._probes if isinstance(key, tuple)]
        return [x for x in points if not any(x == end and self.is_open(end) for end in (self.low, self.high))]

    def _probe(self, x: Real, bits: int) -> Probe:
        for working in (bits, 2 * bits + (2 * x.height_bits() if type(x) is fmpq else 0)):
            with precision(working):
                inputs = [arb(x), *map(arb, self.parameters())]
                upper, lower = self.upper.run(BALLS, inputs), self.lower.run(BALLS, inputs)
                if upper.is_finite() and lower.is_finite() and (upper > lower or upper < lower):
                    measure = (upper / lower).log() if upper > 0 and lower > 0 else upper - lower
                    return Probe(1 if upper > lower else -1, measure)
        try:
            sign = self._exact_sign(x)
        except Undefined:
            return Probe(None, defined=False)
        return Probe(sign, arb(0) if sign == 0 else NAN)

    # Pieces

    def cut(self, a: Real, b: Real) -> Real:
        """Where to cut a piece that is not yet understood."""
        tick()
        self._pieces_left -= 1
        if self._pieces_left < 0 or max(abs(magnitude(a)), abs(magnitude(b))) > EXACT_BITS // 2:
            raise self.undecided(a, b)
        return cut(a, b, self.whole)

    def is_tiny(self, a: Real, b: Real) -> bool:
        return type(a) is type(b) is fmpq and bool(b - a <= 1) if self.whole else resolution(a, b) > self.bits

    def undecided(self, a: Real, b: Real) -> Undecided:
        x = text(self.unknown)
        end = next((end for end in (b, a) if is_infinite(end) or (end == 0 and not self.whole)), None)
        place = f"near {x} = {self.describe(a)}" if end is None else f"as {x} tends to {self.describe(end)}"
        return Undecided(
            f"the behaviour of {text(self.subject)} {place} could not be certified."
            f" Give {x} a range that keeps away from there."
        )

    def shape(self, a: Real, b: Real) -> Shape:
        """On a piece that does not cross 0. The open ends of the range are left out."""
        with self.working(a, b):
            nonzero = all(end != 0 or self.is_open(end) for end in (a, b))
            # Where both sides vanish at an open end, their tie there is not the limit of their ratio.
            by_ratio = not (nonzero and 0 in (a, b) and self.probe(fmpq(0)).sign == 0)
            shape = self._shape(slopes.variable(Interval(a, b), nonzero, logarithmic=True), by_ratio)
            monotone = shape.rises or shape.falls
            if self._has_moving_terms or shape.strictly or (monotone and a != 0 and b != 0):
                return shape
            linear = self._shape(slopes.variable(Interval(a, b), nonzero, logarithmic=False), by_ratio)
            return linear if linear.strictly or (not monotone and (linear.rises or linear.falls)) else shape

    def _shape(self, x: slopes.Slope, by_ratio: bool) -> Shape:
        inputs = [x, *(slopes.constant(around(value)) for value in self.parameters())]
        upper, lower = self.upper.run(slopes.SLOPES, inputs), self.lower.run(slopes.SLOPES, inputs)
        gap = upper - lower
        if gap.value.defined != EVERYWHERE:
            return Shape(gap.value)
        rates, growth = [gap.rate], None
        if by_ratio and upper.sign and upper.sign == lower.sign:
            growth = upper.growth - lower.growth
            rates.append(growth if upper.sign > 0 else -growth)
        if gap.sign:
            rates.append(gap.growth if gap.sign > 0 else -gap.growth)
        return _shape_from(gap.value, rates, growth if upper.sign > 0 else None)

    def derivatives(self, a: Real, b: Real, order: int = _ORDER) -> list[Interval] | None:
        """The ranges of the gap and its first two derivatives, on a short piece where it is analytic."""
        if not (resolution(a, b) or ((a == 0 or b == 0) and b - a < 1)):
            return None
        with self.working(a, b):
            return taylor.derivatives(self.gap, Interval(a, b), self.parameters(), order)

    def tail(self, inner: Real, end: Real) -> Tail | None:
        """The gap from `inner` up to `end`, but not at it."""
        with self.working(inner, end):
            found = tail(self.gap, self.parameters(), inner, end)
            if (found and found.sign) or end != INF or not inner >= _STIRLING_FROM:
                return found
            return cancelled_tail(self.gap.formula.substitute(self.values), self.unknown, inner) or found


def may_jump(part: Formula) -> bool:
    """Whether this node may be discontinuous even if its parts are not."""
    return isinstance(part, Choice) or (isinstance(part, Call) and not FUNCTIONS[part.function].continuous)


def _shape_from(values: Interval, rates: list[Interval], growth: Interval | None) -> Shape:
    """Each of the `rates` has the sign of the trend. The most decisive one is used."""
    rate = next((r for r in rates if r.low > 0 or r.high < 0), None)
    strictly = rate is not None
    rate = rate or next((r for r in rates if r.low >= 0 or r.high <= 0), rates[0])
    return Shape(values, rate.low >= 0, rate.high <= 0, strictly, growth)


def tightened(shape: Shape, derivatives: list[Interval] | None) -> Shape:
    """The shape, with what Taylor's theorem adds to it."""
    return _shape_from(derivatives[0] & shape.values, [derivatives[1]], None) if derivatives else shape
