"""Where an inequality in one unknown holds and where it fails, over the whole of its range.

A piece of the range is settled if the gap has one sign on it, or is monotone there: then its two
ends tell the rest, and the secant method finds the one crossing, if they differ. Any other piece is
cut in two. The secant only proposes; each sign that is used is certain.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, fmpq

from symbounds.core.deadline import tick
from symbounds.numeric.curve import Curve, Probe, Shape, tightened
from symbounds.numeric.interval import EVERYWHERE, NOWHERE, Interval, around
from symbounds.numeric.precision import Real, precision
from symbounds.numeric.span import is_infinite, is_long, magnitude

_FAR, _NEAR = 64, 32  # a failing point below 2^this is stepped over unstudied; less, if points are costly


class Stretch(NamedTuple):
    """From `low` to `high` the inequality holds, or it fails, at each point where it is defined."""

    low: Real
    high: Real
    holds: bool
    defined: bool = True  # everywhere inside it. If not, and it fails, then at one point at least.


def bracket(
    curve: Curve, probe: Callable[[Real, int], Probe], a: Real, b: Real, side: Callable[[int], bool]
) -> tuple[Real, Real]:
    """Shrink [a, b] about the one place where `side` of the sign changes, until it is tiny."""
    at_a = side(probe(a, 0).sign or 0)
    while is_long(a, b) and not curve.is_tiny(a, b):
        x = curve.cut(a, b)
        if (sign := probe(x, 0).sign) is None:
            raise curve.undecided(x, x)
        a, b = (x, b) if side(sign) == at_a else (a, x)
    top = magnitude(b if b > 0 else a)
    bits = max(top, 0) + 8 if curve.whole else curve.bits + 8
    grid = fmpq(1) if curve.whole else fmpq(2) ** (top - bits)
    latest = [(x, probe(x, 0).measure) for x in (a, b)]
    with precision(bits + curve.guard):
        steps = [2 * arb(b - a)] * 2
        while not curve.is_tiny(a, b):
            tick()
            (u, fu), (v, fv) = latest
            guess = (v - fv * (arb(v) - u) / (fv - fu).mid()).mid()
            if not (guess.is_finite() and a - grid <= guess <= b + grid and 2 * abs(guess - v) < steps[0]):
                guess = (arb(a) + b) / 2
            x = fmpq((guess.max(a + grid).min(b - grid) / grid + 0.5).mid().floor().unique_fmpz()) * grid
            found = probe(x, bits)
            if found.sign is None and not curve.whole:
                found = probe(x := x + grid / 3, bits)
            if found.sign is None:
                raise curve.undecided(x, x)
            a, b = (x, b) if side(found.sign) == at_a else (a, x)
            latest, steps = [latest[1], (x, found.measure)], [steps[1], abs(arb(x) - v)]
    return a, b


class Search:
    """The stretches of `curve >= 0`, or of `curve > 0` if `strict`."""

    def __init__(self, curve: Curve, strict: bool) -> None:
        self.curve, self.strict = curve, strict

    def stretches(self, order: int) -> Iterator[Stretch]:
        """From the bottom of the range up (order 1), or from the top down (order -1)."""
        curve = self.curve
        first = (curve.low, curve.high)[::order][0]
        if not curve.is_open(first):
            yield from self._points(first)
        pieces = [(curve.low, curve.high)] if curve.low < curve.high else []
        while pieces:
            a, b = pieces.pop()
            if (found := self._settle(a, b, first)) is not None:
                yield from found[::order]
            else:
                x = curve.cut(a, b)
                pieces += [(x, b), (a, x)][::order]

    def _accepts(self, sign: int) -> bool:
        return sign > 0 if self.strict else sign >= 0

    def truth(self, x: Real) -> bool | None:
        sign = self.curve.probe(x).sign
        return None if sign is None else self._accepts(sign)

    def _points(self, *points: Real) -> list[Stretch]:
        for x in points:
            if self.truth(x) is None and self.curve.probe(x).defined:
                raise self.curve.undecided(x, x)
        return [Stretch(x, x, holds) for x in points if (holds := self.truth(x)) is not None]

    def _with_end(self, inside: Stretch, end: Real) -> list[Stretch]:
        """A stretch that says nothing of one of its ends, and that end."""
        point = [] if self.curve.is_open(end) else self._points(end)
        return [*point, inside] if end is inside.low else [inside, *point]

    def _throughout(self, values: Interval) -> bool | None:
        if values.low > 0 or (values.low >= 0 and not self.strict):
            return True
        return False if values.high < 0 or (values.high <= 0 and self.strict) else None

    def _settle(self, a: Real, b: Real, first: Real) -> list[Stretch] | None:
        """The stretches that make up a piece, or None if it must be cut. The walk began at `first`."""
        curve = self.curve
        if a < 0 < b:
            return None
        if curve.whole and curve.is_tiny(a, b):
            return self._points(a, b)
        for inner, end in (pair for pair in ((a, b), (b, a)) if is_infinite(pair[1])):
            is_near = magnitude(inner) < (_NEAR if curve.costly else _FAR)
            if end is first and is_near and self.truth(inner) is False:
                return None
            if curve.costly and self.truth(inner) is None and curve.probe(inner).defined:
                raise curve.undecided(a, b)
        shape = curve.shape(a, b)
        if shape.values.defined == NOWHERE:
            return []
        found = self._by_shape(a, b, shape) or self._by_tail(a, b) or self._by_mean_value(a, b, shape)
        if not found and self.truth(a) == self.truth(b):
            found = self._by_shape(a, b, tightened(shape, curve.derivatives(a, b)))
        if found or not curve.is_tiny(a, b):
            return found
        if {self.truth(a), self.truth(b)} in ({True, False}, {None, False}):
            return self._points(*(x for x in (a, b) if not curve.is_open(x)))
        raise curve.undecided(a, b)

    def _by_shape(self, a: Real, b: Real, shape: Shape) -> list[Stretch] | None:
        """The gap keeps one sign, or it is monotone and so crosses 0 once at most."""
        curve, holds = self.curve, self._throughout(shape.values)
        defined = shape.values.defined == EVERYWHERE
        witnessed = any(self.truth(x) is False and not curve.is_open(x) for x in (a, b))
        if holds or (holds is False and (defined or witnessed)):
            return [Stretch(a, b, holds, defined)]
        if not (shape.rises or shape.falls):
            return None
        worst, best = (a, b) if shape.rises else (b, a)
        if self.truth(worst) or self.truth(best) is False:
            return [Stretch(a, b, bool(self.truth(worst)))]
        if self.truth(worst) is None or self.truth(best) is None:
            return None
        for x, other in ((a, b), (b, a)):
            if curve.probe(x).sign == 0 and (shape.strictly or curve.analytic) and not curve.whole:
                return self._with_end(Stretch(a, b, bool(self.truth(other))), x)
            if curve.is_open(x) and (curve.jumps or curve.probe(x).sign == 0):
                return None
        u, v = bracket(curve, curve.probe, a, b, self._accepts)
        return [Stretch(a, u, not shape.rises), Stretch(v, b, shape.rises)]

    def _by_tail(self, a: Real, b: Real) -> list[Stretch] | None:
        """Up to an end of the piece that is infinite, open, undefined or a root, or may be a jump."""
        for inner, end in ((a, b), (b, a)):
            special = self.curve.is_open(end) or not self.curve.probe(end).sign or self.curve.may_jump_at(end)
            if special and self.truth(inner) is not None and (found := self.curve.tail(inner, end)):
                holds = found.sign > 0 if found.sign else self._throughout(found.values)
                if holds is not None:
                    return self._with_end(Stretch(a, b, holds), end)
        return None

    def _by_mean_value(self, a: Real, b: Real, shape: Shape) -> list[Stretch] | None:
        """log(upper/lower) moves by at most its growth times the length of the piece in log |x|."""
        if not (shape.growth and a * b > 0 and self.truth(a) is not None and self.truth(a) == self.truth(b)):
            return None
        with self.curve.working(a, b):
            moved = shape.growth * (around(abs(arb(b / a).log())) | Interval.of(0))
            at_a, at_b = (around(self.curve.probe(x).measure) for x in (a, b))
            holds = self._throughout((at_a + moved) & (at_b - moved))
        return None if holds is None else [Stretch(a, b, holds)]

    def first_defined(self, stretch: Stretch, order: int) -> Real | None:
        """The least (order 1) or greatest point of the stretch's domain, or its limit."""
        curve, pieces = self.curve, [(stretch.low, stretch.high)]
        while pieces:
            a, b = pieces.pop()
            near, far = (a, b)[::order]
            if stretch.defined and not curve.whole:
                return near
            if curve.probe(near).defined and not curve.is_open(near):
                return near
            if a == b or (defined := curve.shape(a, b).values.defined) == NOWHERE:
                continue
            if (is_infinite(near) or not curve.whole) and (defined == EVERYWHERE or curve.tail(far, near)):
                return near
            if not curve.is_tiny(a, b):
                x = curve.cut(a, b)
                pieces += [(x, b), (a, x)][::order]
            elif curve.probe(far).defined:
                return far
            elif not curve.whole:
                raise curve.undecided(a, b)
        return None
