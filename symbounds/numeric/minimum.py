"""The certified global minimum of a formula in one unknown, by branch and bound.

A piece of the range is dropped if its values lie above one already seen. A monotone piece leaves
only its lower end, a concave one its two ends, and a convex one the root of its derivative. Any
other piece is cut, until a kink is pinned down. What is left are a few candidates, and the answer
is the one whose value is certainly least. An end that is left out of the range is never a candidate:
if the formula falls towards it, below all the others, the infimum is not attained. Nor is it at a jump,
unless the formula takes the lower of its two values there.
"""

from collections import deque
from typing import Any, NamedTuple

from flint import arb

from symbounds.algebra.abbreviate import fresh, named
from symbounds.algebra.formulas import derivative
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import ZERO, Call, Formula, Name
from symbounds.notation.text import text
from symbounds.numeric import certified, taylor
from symbounds.numeric.certified import Values
from symbounds.numeric.curve import PIECES, Curve, Probe, Shape, may_jump, tightened
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, NOWHERE, Interval, around, image
from symbounds.numeric.precision import (
    INF,
    Real,
    bits_for,
    precision,
    rising,
    simple_rational_in,
)
from symbounds.numeric.roots import bracket
from symbounds.numeric.rounding import rounded_mpf
from symbounds.numeric.span import Range, resolution


class NoMinimum(BadInput):
    """The infimum is certainly not attained."""


class Minimum(NamedTuple):
    argmin: Any  # an int for a whole unknown, the least in a tie; and otherwise an mpmath number
    minimum: Any


class _Candidate(NamedTuple):
    """A point, or a tiny piece, that may hold the minimum."""

    low: Real
    high: Real

    @property
    def is_point(self) -> bool:
        return self.low is self.high


class _Search:
    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.best = INF  # no less than a value that is attained
        self.candidates: list[_Candidate] = []
        self.beaten: list[Real] = []  # points that a neighbour is no worse than
        self.slides: list[tuple[Real, Real]] = []  # (inner, end): it falls all the way to an end left out
        self.pieces: deque[tuple[Real, Real]] = deque()

    def run(self) -> list[tuple[_Candidate, Interval]]:
        """The candidates that may be least, in order, each with its values."""
        curve = self.curve
        for end in (curve.low, curve.high):
            self._propose(end)
        if curve.low < curve.high:
            self.pieces.append((curve.low, curve.high))
        while self.pieces:
            a, b = self.pieces.popleft()
            if a < 0 < b or not self._settle(a, b):
                self._propose(x := curve.cut(a, b))
                self.pieces += [(a, x), (x, b)]
        alive = [c for c in self.candidates if not (c.is_point and any(c.low is x for x in self.beaten))]
        alive = [c for c in alive if not (c.is_point and curve.probe(c.low).measure > self.best)]
        valued = [(c, self._values(c)) for c in alive]
        for inner, end in self.slides:
            self._follow(inner, end, [values for _, values in valued])
        valued = [(c, values) for c, values in valued if not values.low > self.best]
        return sorted(valued, key=lambda pair: arb(pair[0].low).mid())

    def _is_point(self, x: Real) -> bool:
        return not self.curve.is_open(x) and self.curve.probe(x).defined

    def _propose(self, x: Real) -> None:
        if self._is_point(x):
            self.candidates.append(_Candidate(x, x))
            self._see(self.curve.probe(x).measure)

    def _see(self, value: Real) -> None:
        if value.upper() < self.best:
            self.best = value.upper()

    def _values(self, candidate: _Candidate) -> Interval:
        curve, (a, b) = self.curve, candidate
        if a is b:
            values = around(curve.probe(a, curve.bits).measure)
        elif smooth := curve.derivatives(a, b, order=2):
            values = smooth[0]
        else:
            with curve.working(a, b):
                values = curve.gap.run(INTERVALS, (Interval(a, b), *map(around, curve.parameters())))
        if values.defined == EVERYWHERE:
            self._see(arb(values.high))
        return values

    def _settle(self, a: Real, b: Real) -> bool:
        """Record what a piece contributes. False if it must be cut first."""
        curve = self.curve
        if curve.whole and curve.is_tiny(a, b):
            return True
        shape = curve.shape(a, b)
        if shape.values.defined == NOWHERE or self._by_shape(a, b, shape):
            return True
        for inner, end in ((a, b), (b, a)):
            is_apart = not self._is_point(end) or curve.may_jump_at(end)
            if is_apart and self._is_point(inner) and self._stays_above(inner, end):
                return True
        if smooth := curve.derivatives(a, b):
            shape = tightened(shape, smooth)
            if self._by_shape(a, b, shape) or self._by_convexity(a, b, shape.values, smooth[2]):
                return True
        if curve.is_tiny(a, b):
            self.candidates.append(_Candidate(a, b))
        return curve.is_tiny(a, b)

    def _by_shape(self, a: Real, b: Real, shape: Shape) -> bool:
        """The piece lies above the best value, or it is monotone."""
        if shape.values.low > self.best:
            return True
        if not (shape.rises or shape.falls):
            return False
        lower, higher = (a, b) if shape.rises and (self._is_point(a) or not shape.falls) else (b, a)
        if not self._is_point(lower):
            strictly = shape.strictly or (self.curve.analytic and self._differs(higher, self.curve.cut(a, b)))
            if not (strictly and self._is_point(higher)):
                return False
            self.slides.append((higher, lower))
            self._see(self.curve.probe(self.curve.cut(a, b)).measure)
        if shape.strictly or self.curve.analytic or higher is b:
            self.beaten.append(higher)
        elif self.curve.whole and self._differs(a, b):  # it may be level before b, and a tie goes to the left
            return bool(self.curve.probe(b).measure > self.best)
        return True

    def _differs(self, x: Real, y: Real) -> bool:
        return bool(self.curve.probe(x).measure != self.curve.probe(y).measure)

    def _by_convexity(self, a: Real, b: Real, values: Interval, second: Interval) -> bool:
        """The second derivative keeps one sign, so the slopes at the ends tell the rest."""
        if self.curve.whole or not (second.low > 0 or second.high < 0):
            return False
        closed = self._is_point(a) and self._is_point(b)
        if closed and second.high < 0:
            return True
        if None in (signs := [self.slope(x, 0).sign for x in (a, b)]):
            return False
        if not closed:
            rises, falls = -1 not in signs, 1 not in signs
            return self._by_shape(a, b, Shape(values, rises, falls, strictly=True))
        if signs == [-1, 1]:
            self.candidates.append(_Candidate(*bracket(self.curve, self.slope, a, b, lambda sign: sign > 0)))
            self._values(self.candidates[-1])
        self.beaten += (x for x, sign, outward in ((a, signs[0], -1), (b, signs[1], 1)) if sign == outward)
        return True

    def slope(self, x: Real, bits: int) -> Probe:
        curve = self.curve
        for working in rising(2 * curve.guard + bits, 4 * (curve.guard + bits)):
            with precision(working):
                found = taylor.coefficients(curve.gap, arb(x), curve.parameters(), 2)
            if found and (found[1] != 0 or found[1] == 0):
                return Probe(int(found[1] > 0) - int(found[1] < 0), found[1])
        slope = derivative(curve.gap.formula.substitute(curve.values), curve.unknown)
        return Probe(
            None if slope is None else certified.sign(slope, {curve.unknown: curve.formula_of(x)}), arb(0)
        )

    def _stays_above(self, inner: Real, end: Real) -> bool:
        """Whether the formula exceeds the best value all the way to an end, which is left out."""
        found = self.curve.tail(inner, end)
        if found and found.grows and found.sign < 0:
            raise self._no_minimum(end, "falls without bound")
        return found is not None and bool(found.values.low > self.best)

    def _follow(self, inner: Real, end: Real, rivals: list[Interval]) -> None:
        """Slide to the end, until the rest lies above the best value or a point below every rival."""
        curve = self.curve
        while True:
            piece = sorted((inner, end))
            if self._stays_above(inner, end) or curve.shape(*piece).values.low > self.best:
                return
            if all(curve.probe(inner).measure < values.low for values in rivals):
                for _ in range(4):  # far enough to see whether the fall has a floor
                    inner = curve.cut(*sorted((inner, end)))
                    self._stays_above(inner, end)
                raise self._no_minimum(end, "keeps falling")
            if curve.is_tiny(*piece):
                raise curve.undecided(*piece)
            inner = curve.cut(*piece)

    def _no_minimum(self, end: Real, falls: str) -> NoMinimum:
        x = text(self.curve.unknown)
        return NoMinimum(
            f"{text(self.curve.subject)} has no minimum: it {falls} as {x} tends to"
            f" {self.curve.describe(end)}. Bound {x} on that side, with <= or >=."
        )


def _answer(curve: Curve, found: list[tuple[_Candidate, Interval]], digits: int) -> Minimum | None:
    """The minimum, if the candidates left agree on its place and on its value."""

    def at(x: Real) -> Formula:
        return curve.upper.formula.substitute({**curve.values, curve.unknown: curve.formula_of(x)})

    a, b = found[0][0].low, found[-1][0].high
    if all(c.is_point for c, _ in found):
        for (x, _), _ in found[1:]:
            if (sign := certified.sign(at(x) - at(a))) is None:
                return None
            a = x if sign < 0 else a
        return Minimum(curve.number(a, digits), rounded_mpf(certified.ball(at(a), {}, curve.bits), digits))
    if curve.is_open(a) or curve.is_open(b):  # the infimum may lie at that very end
        return None
    highs = [values.high for _, values in found if values.defined == EVERYWHERE]
    value = Interval(
        min(arb(values.low).lower() for _, values in found), min(map(arb, highs), default=INF)
    ).ball()
    if min(resolution(a, b), value.rel_accuracy_bits()) <= bits_for(digits):
        return None
    uneven = (
        c for c, v in found if v.defined != EVERYWHERE or v.ball().rel_accuracy_bits() < bits_for(digits)
    )
    if curve.jumps and not all(_is_lower_semicontinuous(curve, *c) for c in uneven):
        raise Undecided(
            f"{text(curve.subject)} comes down to {certified.decimal(value, 6)} next to a jump at"
            f" {text(curve.unknown)} = {certified.decimal(arb(b), 6)}, but may never take that value."
            " Round the other way, or drop the rounding."
        )
    return Minimum(curve.number(a, digits), rounded_mpf(value, digits))


def _is_lower_semicontinuous(curve: Curve, a: Real, b: Real) -> bool:
    """Whether one rounding steps on this piece, and the value that it takes at the step is the better."""
    objective, bits = curve.upper.formula.substitute(curve.values), curve.bits + curve.guard
    box, k = {curve.unknown: Interval(a, b)}, fresh("k", objective.variables())
    match list({p for p in objective.walk() if may_jump(p) and not image(p, box, bits).is_point}):
        case [Call("floor" | "ceiling" as rounding) as step]:
            levels = image(step, box, bits)
            taken, missed = (
                image(named(objective, step, k), {**box, k: around(level)}, bits)
                for level in (levels.low, levels.high)[:: 1 if rounding == "ceiling" else -1]
            )
            is_better = missed.defined == NOWHERE or taken.high < missed.low
            return bool(levels.high - levels.low == 1 and is_better)
        case steps:
            return not steps


def _exactly(search: _Search, candidate: _Candidate) -> _Candidate:
    """The simple rational in a tiny piece, if the piece is convex and that is its critical point."""
    a, b = candidate
    smooth = None if a is b else search.curve.derivatives(a, b)
    x = simple_rational_in(Interval(a, b).ball()) if smooth and smooth[2].low > 0 else None
    if x is None or not a <= x <= b or any(x == end and search.curve.is_open(end) for end in (a, b)):
        return candidate
    return _Candidate(x, x) if search.slope(x, 0).sign == 0 else candidate


def minimum(
    objective: Formula,
    over: Name,
    values: Values,
    span: Range,
    whole: bool,
    digits: int = 15,
    pieces: int = PIECES,
) -> Minimum:
    """The global argmin and minimum. Points where the objective is undefined are left out of the range."""
    for bits in rising(bits_for(digits) + 16, 3 * bits_for(digits) + 300):
        with precision(bits + 64):
            search = _Search(curve := Curve(objective, ZERO, over, values, span, whole, bits, pieces))
            if not (found := search.run()):
                raise curve.nowhere_defined(objective)
            if answer := _answer(curve, found, digits):
                return answer
            if answer := _answer(curve, [(_exactly(search, c), values) for c, values in found], digits):
                return answer
    places = " and ".join(
        dict.fromkeys(curve.describe(candidate.low) for candidate, _ in (found[0], found[-1]))
    )
    raise Undecided(
        f"the minimum of {text(objective)} is near {text(over)} = {places}, but it could not be certified:"
        " two minima may tie, or it is at a jump or an open end, or it is exactly 0."
        " Narrow or close the range, or add 1 to the objective."
    )
