"""A claim at one point of its domain: its two sides, the exact point, and a simpler point like it.

The sides are balls, and only raise suspicion. A point is reported once `numeric.certified` has
confirmed every hypothesis and the failure of the claim.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import TypeAlias

from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import Undefined, tentatively
from symbounds.core.formula import Big, Formula, Name, Number, Relation, call, equal, formula
from symbounds.numeric import certified
from symbounds.numeric.balls import compare
from symbounds.numeric.precision import Real, as_fraction, precision
from symbounds.numeric.program import Program
from symbounds.numeric.sums import BALLS
from symbounds.numeric.ties import simplified
from symbounds.prove.chart import Chart, Mark, Spot, Spots, counters, in_order, remembering
from symbounds.prove.sequences import Model

Point: TypeAlias = dict[Name, Formula]

SIMPLE = [Fraction(x) for x in ["1", "0", "2", "1/2", "-1", "3", "1/4", "4", "3/2", "5", "-2", "-1/2"]]
SIMPLE += [Fraction(x) for x in ["1/3", "3/4", "6", "7", "8", "9", "10", "1/10", "9/10", "-3", "99/100"]]
_MOST_DOUBTS = 12  # suspect points that may fail to be confirmed before ties are ignored


def truth(relation: Relation, point: Point) -> bool | None:
    """Whether the relation certainly holds at the point; None if it is undefined or in doubt."""
    tick()
    with tentatively():
        return certified.holds(relation, point)
    return None


class Probe:
    """The claim of one model, in the coordinates of a chart. The names in `first` come first."""

    def __init__(self, model: Model, thorough: bool, first: tuple[Name, ...] = ()) -> None:
        self.model, claim, domain = model, model.claim, model.domain
        self.claim = claim.mirrored() if claim.op in (">", ">=") else claim
        formulas = [side for r in (claim, *domain.relations) for side in (r.left, r.right)]
        kinds = {x.kind for side in formulas for x in side.walk() if isinstance(x, Big)}
        self.counters = counters(formulas) if kinds else set()
        endless = "integral" in kinds or (bool(kinds) and not self.counters)
        self.names = first + in_order((claim.names() | domain.names()) - set(first), domain)
        terms = sum(bool(name.args) for name in self.names) if model.lengths else 0
        self.cost = 60 if endless else 8 if kinds else max(1, terms - 2)  # of one point, roughly
        self.doubts = 0
        self.arithmetic = remembering() if kinds else BALLS
        self._use(Chart(domain, self.names, 64 if endless else 320 if thorough and not kinds else 128))

    def _use(self, chart: Chart) -> None:
        self.chart = chart
        self._programs = Program(self.claim.left, chart.names), Program(self.claim.right, chart.names)

    def sides(self, spots: Spots) -> tuple[Real, Real] | None:
        """The side claimed smaller and the other, where both are defined."""
        with precision(self.chart.bits):
            if (marks := self.chart.locate(spots)) is None:
                return None
            values = [mark.value for mark in marks]
            left, right = (program.run(self.arithmetic, values) for program in self._programs)
        return (left, right) if left.is_finite() and right.is_finite() else None

    def margin(self, spots: Spots, relative: bool = True) -> Real | None:
        """By how much the claim holds, where the balls tell."""
        return self._margin(self.sides(spots), relative)

    def _margin(self, sides: tuple[Real, Real] | None, relative: bool) -> Real | None:
        if sides is None:
            return None
        left, right = sides
        with precision(self.chart.bits):
            gap = (right - left) / (abs(left) if relative and left != 0 else 1)
            gap = abs(gap) if self.claim.op == "!=" else gap
        return gap.mid() if gap.is_finite() and (gap.is_zero() or gap.rel_accuracy_bits() > 8) else None

    def _suspect(self, sides: tuple[Real, Real] | None) -> bool:
        """Whether the claim fails here, or is strict and may be a tie."""
        verdict = sides is None or compare(sides[0], self.claim.op, sides[1])
        tie = verdict is None and self.claim.op in ("<", "!=") and self.doubts < _MOST_DOUBTS
        return verdict is False or tie

    def _marks(self, spots: Spots) -> list[Mark]:
        with precision(self.chart.bits):
            return self.chart.locate(spots) or []

    def takes(self, spot: Spot, earlier: list[Mark]) -> bool:
        """Whether the hypotheses let the variable after these have the spot's value."""
        with precision(self.chart.bits):
            mark = self.chart.axes[len(earlier)].place(spot, [x.value for x in earlier])
        return mark is not None and isinstance(mark.formula, Number) and mark.formula.value == spot.value

    def exact(self, spots: Spots) -> Point:
        point: Point = {}
        for name, mark in zip(self.chart.names, self._marks(spots), strict=False):
            x = _number(mark.value) if mark.formula is None else mark.formula.substitute(point)
            is_short = all(part.value.denominator < 10**6 for part in x.walk() if isinstance(part, Number))
            point[name] = simplified(x) if x.parts and is_short else x
        return point

    def confirmed(self, spots: Spots) -> Point | None:
        if self.is_weary:
            return None
        point, domain = self.exact(spots), self.model.domain
        hypotheses = (*domain.relations, *(equal(call("floor", n), n) for n in domain.integers))
        if truth(self.claim, point) is False and all(truth(r, point) for r in hypotheses):
            if (whole_point := self.model.completed(point)) is not None:
                return whole_point
            self.doubts += _MOST_DOUBTS  # a proof was paid for in vain
        self.doubts += 1
        return None

    @property
    def is_weary(self) -> bool:
        """Whether so many suspects have come to nothing that no more are examined."""
        return self.doubts > 4 * _MOST_DOUBTS

    def fault(self, spots: Spots) -> str:
        """Why the claim has no value at this point, if that is certain."""
        with tentatively():
            try:
                certified.holds(self.claim, self.exact(spots))
            except Undefined as error:
                return str(error)
        return ""

    # A simpler point

    def simplest(self, spots: Spots, keep: int = 0) -> Point | None:
        """A confirmed failure near this suspect, each variable after the first `keep` made simple.

        The balls alone guide the first try. If a tie misleads them, every step is confirmed.
        """
        for confirming in (False, True):
            tidy = spots
            for i in range(keep, len(spots)):
                tidy = self._simpler(tidy, i, confirming)
            if (found := self.confirmed(tidy)) is not None:
                return found
            if self.confirmed(spots) is None:
                break
        return None

    def _simpler(self, spots: Spots, i: int, confirming: bool) -> Spots:
        marks = self._marks(spots)
        for value in _simple_numbers(marks[i]):
            trial = (*spots[:i], spots[i]._replace(value=value), *spots[i + 1 :])
            if not self.takes(trial[i], marks[:i]):
                continue
            for moved in dict.fromkeys([trial, self._pressed(trial, i, -inf), self._pressed(trial, i, inf)]):
                if self._suspect(self.sides(moved)) and (not confirming or self.confirmed(moved) is not None):
                    return moved
        return spots

    def _pressed(self, spots: Spots, i: int, u: float) -> Spots:
        """With the later variables at their limits, where those move with variable i."""
        name, pairs = self.chart.names[i], zip(spots, self.chart.axes, strict=True)
        return tuple(
            Spot(0.99 * (u > 0), u) if name in axis.depends_on and axis.name not in self.counters else spot
            for spot, axis in pairs
        )


def _number(x: Real) -> Formula:
    """The midpoint of a ball, exactly."""
    if (fraction := as_fraction(x.mid())) is not None:
        return Number(fraction)
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa) * formula(2) ** int(exponent)


def _simple_numbers(mark: Mark) -> Iterator[Fraction]:
    """Simple numbers, then powers of ten on the way to the mark's value, then ever closer roundings."""
    yield from SIMPLE
    if not (x := as_fraction(mark.value.mid())):
        return
    size = int(abs(arb(mark.value.mid())).log_base(10).mid().floor().unique_fmpz() or 0)
    direction, sign, ten = 1 if size > 0 else -1, 1 if x > 0 else -1, Fraction(10)
    for k in range(direction, size + direction, direction * (1 + abs(size) // 40)):
        yield from (sign * d * ten**k for d in ((1, 2, 5) if abs(k) < 6 else (1,)))
    for digits in (*range(3), *(() if mark.formula else (*range(3, 24), *range(24, 100, 4)))):
        unit = ten ** (size - digits)
        yield from ((x // unit + up) * unit for up in (0, 1))
        yield x.limit_denominator(10 ** (digits + 1))
