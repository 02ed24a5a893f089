"""Intervals that know which of their ends are never reached, so that x < 1 gives 1 - x > 0."""

from __future__ import annotations

from functools import cache, lru_cache, reduce

from flint import fmpq

from symbounds.algebra.literal import fraction
from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE, Signs, may_change
from symbounds.algebra.term import Q0, UNIT, Monomial, Rational, Term
from symbounds.core.functions import FUNCTIONS
from symbounds.numeric.interval import EVERYWHERE, Interval, apply
from symbounds.numeric.precision import INF, Real, as_rational, is_whole


class Range:
    """A set that holds every value of a term. An open end is not among them."""

    __slots__ = ("high", "high_open", "low", "low_open")

    def __init__(self, low: Real, high: Real, low_open: bool = False, high_open: bool = False) -> None:
        self.low, self.high, self.low_open, self.high_open = low, high, low_open, high_open

    @staticmethod
    def of(values: Interval, low_open: bool = False, high_open: bool = False) -> Range:
        low, high = values.low, values.high
        return Range(low, high, low_open or low == -INF, high_open or high == INF)

    @staticmethod
    @cache
    def of_signs(signs: Signs) -> Range:
        """The least range that holds all numbers of these signs."""
        if may_change(signs):
            return LINE
        low, high = -INF if signs & NEGATIVE else Q0, INF if signs & POSITIVE else Q0
        return Range(low, high, low < 0 or not signs & NULL, high > 0 or not signs & NULL)

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high)

    @property
    def signs(self) -> Signs:
        from_below = not (self.low > 0 or (self.low_open and self.low == 0))
        from_above = not (self.high < 0 or (self.high_open and self.high == 0))
        return NEGATIVE * (self.low < 0) | NULL * (from_below and from_above) | POSITIVE * (self.high > 0)

    def __and__(self, other: Range) -> Range:
        if self is LINE or other is LINE:
            return other if self is LINE else self
        higher = other.low > self.low or (other.low_open and other.low == self.low)
        lower = other.high < self.high or (other.high_open and other.high == self.high)
        left, right = other if higher else self, other if lower else self
        if left.low > right.high or (left.low == right.high and (left.low_open or right.high_open)):
            return EMPTY
        return left if left is right else Range(left.low, right.high, left.low_open, right.high_open)

    def __neg__(self) -> Range:
        return Range.of(-self.interval, self.high_open, self.low_open)

    def __add__(self, other: Range) -> Range:
        opens = self.low_open or other.low_open, self.high_open or other.high_open
        return Range.of(self.interval + other.interval, *opens)

    def times(self, c: Rational) -> Range:
        """The range times a nonzero rational."""
        if c == 1:
            return self
        if c > 0:
            return Range.of(Interval(self.low * c, self.high * c), self.low_open, self.high_open)
        return Range.of(Interval(self.high * c, self.low * c), self.high_open, self.low_open)

    def __mul__(self, other: Range) -> Range:
        if self.low >= 0 and other.low >= 0:
            positive = not (self.signs | other.signs) & NULL
            low_open = positive and (self.low_open or other.low_open)
            high_open = (self.high_open or other.high_open) and self.high > 0 and other.high > 0
            return Range.of(self.interval * other.interval, low_open, high_open)
        if self.high <= 0 and self.low < 0:
            return -(-self * other)
        if other.high <= 0 and other.low < 0:
            return -(self * -other)
        return Range.of(self.interval * other.interval)

    def __pow__(self, r: Rational) -> Range:
        """Over the values at which the power is defined."""
        base = self & Range.of_signs(POSITIVE | NULL) if r.q > 1 else self
        if r == 1 or base is EMPTY:
            return base
        if base.low < 0 and base.high <= 0:
            return (-base) ** r if r.p % 2 == 0 else -((-base) ** r)
        values = base.interval ** fraction(r)
        if base.low < 0:
            return Range.of(values, r < 0 and values.low == 0)
        return base._monotone_image(values, rises=r > 0)

    def _monotone_image(self, values: Interval, rises: bool) -> Range:
        """A strictly monotone function takes an open end to an open end."""
        if rises:
            return Range.of(values, self.low_open, self.high_open)
        return Range.of(values, self.high_open, self.low_open)

    def under(self, function: str) -> Range:
        """The image under a function of one variable."""
        values, slope = apply(function, self.interval), FUNCTIONS[function].slope
        if slope and (values.defined == EVERYWHERE or function == "log"):
            return self._monotone_image(values, rises=slope > 0)
        return Range.of(values)

    def whole(self) -> Range:
        """The hull of the whole numbers in the range."""
        low, high = as_rational(self.low), as_rational(self.high)
        if isinstance(low, fmpq):
            low = low + 1 if self.low_open and is_whole(low) else fmpq(low.ceil())
        if isinstance(high, fmpq):
            high = high - 1 if self.high_open and is_whole(high) else fmpq(high.floor())
        return self & Range(low, high)


LINE, EMPTY = Range(-INF, INF, True, True), Range(Q0, Q0, True, True)


# The same ranges meet again in context after context, so these remember them, by identity.


@lru_cache(maxsize=1 << 14)
def of_monomial(m: Monomial, *atoms: Range) -> Range:
    return reduce(Range.__mul__, (values**e for values, e in zip(atoms, m.powers.values(), strict=True)))


@lru_cache(maxsize=1 << 14)
def of_sum(term: Term, *monomials: Range) -> Range:
    """The range of a term, given those of its monomials other than 1, in order."""
    coefficients = (c for m, c in term.ordered() if m is not UNIT)
    pieces = [values.times(c) for values, c in zip(monomials, coefficients, strict=True)]
    if term.offset or not pieces:
        pieces.append(Range(term.offset, term.offset))
    return reduce(Range.__add__, pieces)


meet = lru_cache(maxsize=1 << 14)(Range.__and__)
under = lru_cache(maxsize=1 << 12)(Range.under)
whole = lru_cache(maxsize=1 << 10)(Range.whole)
