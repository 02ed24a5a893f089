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

from symbounds.algebra.formulas import simplified
from symbounds.core.deadline import tick
from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Name, Number, Relation, formula, wholeness
from symbounds.numeric import certified
from symbounds.numeric.balls import compare
from symbounds.numeric.precision import Real, as_fraction, precision
from symbounds.numeric.program import Program
from symbounds.numeric.sums import BALLS
from symbounds.prove.counterexamples.coordinates import (
    LAST_PIECE,
    Chart,
    Coordinate,
    Mark,
    Place,
    caching_sums,
    in_order,
)
from symbounds.prove.counterexamples.models import Model

Point: TypeAlias = dict[Name, Formula]
Sides: TypeAlias = tuple[Real, Real]  # the side claimed smaller, and the other

_SIMPLEST_FIRST = "1 0 2 1/2 -1 3 1/4 4 3/2 5 -2 -1/2 1/3 3/4 6 7 8 9 10 1/10 9/10 -3 99/100"
SIMPLE = [Fraction(x) for x in _SIMPLEST_FIRST.split()]
SHORT_SUM_COST, ENDLESS_COST = 8, 60  # of evaluating a claim with a finite sum, or a series or integral
_MOST_FALSE_ALARMS = 12  # after so many, ties are ignored; after four times as many, all suspects are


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
        self.claim = claim.ascending()
        bigs = [x for r in (claim, *domain.relations) for x in r.excess.walk() if isinstance(x, Big)]
        ends = (end for x in bigs if x.kind != "integral" for end in (x.low, x.high))
        self.counters = {name for end in ends for name in end.names()}  # they set the lengths of sums
        endless = any(x.kind == "integral" or not self.counters for x in bigs)
        self.names = first + in_order((claim.names() | domain.names()) - set(first), domain)
        terms = sum(bool(name.args) for name in self.names) if model.lengths else 0
        self.cost = (
            ENDLESS_COST if endless else SHORT_SUM_COST if bigs else max(1, terms - 2)
        )  # of one point, roughly
        self.false_alarms = 0
        self.arithmetic = caching_sums() if bigs else BALLS
        self.use(Chart(domain, self.names, 64 if endless else 320 if thorough and not bigs else 128))

    def use(self, chart: Chart) -> None:
        self.chart = chart
        self._programs = Program(self.claim.left, chart.names), Program(self.claim.right, chart.names)

    def sides(self, place: Place) -> Sides | None:
        """None unless both are defined there."""
        with precision(self.chart.bits):
            if (marks := self.chart.locate(place)) is None:
                return None
            values = [mark.value for mark in marks]
            left, right = (program.run(self.arithmetic, values) for program in self._programs)
        return (left, right) if left.is_finite() and right.is_finite() else None

    def margin(self, place: Place, relative: bool = True) -> Real | None:
        """By how much the claim holds, where the balls tell."""
        return self.margin_of(self.sides(place), relative)

    def margin_of(self, sides: Sides | None, relative: bool = True) -> Real | None:
        if sides is None:
            return None
        left, right = sides
        with precision(self.chart.bits):
            gap = (right - left) / (abs(left) if relative and left != 0 else 1)
            gap = abs(gap) if self.claim.op == "!=" else gap
        return gap.mid() if gap.is_finite() and (gap.is_zero() or gap.rel_accuracy_bits() > 8) else None

    def is_suspect(self, sides: Sides | None) -> bool:
        """Whether the claim fails here, or is strict and may be a tie."""
        verdict = sides is None or compare(sides[0], self.claim.op, sides[1])
        tie = verdict is None and self.claim.op in ("<", "!=") and self.false_alarms < _MOST_FALSE_ALARMS
        return verdict is False or tie

    def marks(self, place: Place) -> list[Mark]:
        """The value of each variable; none, if the place is outside the domain."""
        with precision(self.chart.bits):
            return self.chart.locate(place) or []

    def takes(self, coordinate: Coordinate, earlier: list[Mark]) -> bool:
        """Whether the hypotheses let the variable after these have the coordinate's value."""
        with precision(self.chart.bits):
            mark = self.chart.axes[len(earlier)].locate(coordinate, [x.value for x in earlier])
        return (
            mark is not None and isinstance(mark.formula, Number) and mark.formula.value == coordinate.value
        )

    def exact(self, place: Place) -> Point:
        """The point, with a formula for each value that lies on a boundary."""
        point: Point = {}
        for name, mark in zip(self.chart.names, self.marks(place), strict=False):
            x = _number(mark.value) if mark.formula is None else mark.formula.substitute(point)
            is_short = all(part.value.denominator < 10**6 for part in x.walk() if isinstance(part, Number))
            point[name] = simplified(x) if x.parts and is_short else x
        return point

    def confirmed(self, place: Place) -> Point | None:
        """The point, if every hypothesis certainly holds there and the claim certainly fails."""
        if self.has_given_up:
            return None
        point, domain = self.exact(place), self.model.domain
        hypotheses = (*domain.relations, *map(wholeness, domain.integers))
        if truth(self.claim, point) is False and all(truth(r, point) for r in hypotheses):
            if (whole_point := self.model.completed(point)) is not None:
                return whole_point
            self.false_alarms += _MOST_FALSE_ALARMS  # a proof was paid for in vain
        self.false_alarms += 1
        return None

    @property
    def has_given_up(self) -> bool:
        """Whether so many suspects have come to nothing that no more are examined."""
        return self.false_alarms > 4 * _MOST_FALSE_ALARMS

    # A simpler point

    def simplest(self, place: Place, keep: int = 0) -> Point | None:
        """A confirmed failure near this suspect, each variable after the first `keep` made simple.

        The balls alone guide the first try. If a tie misleads them, every step is confirmed.
        """
        for confirming in (False, True):
            tidy = place
            for i in range(keep, len(place)):
                tidy = self._simpler(tidy, i, confirming)
            if (found := self.confirmed(tidy)) is not None:
                return found
            if self.confirmed(place) is None:
                break
        return None

    def _simpler(self, place: Place, i: int, confirming: bool) -> Place:
        """With variable i at the simplest value at which the claim still seems to fail."""
        marks = self.marks(place)
        for value in _simple_numbers(marks[i]):
            trial = (*place[:i], place[i]._replace(value=value), *place[i + 1 :])
            if not self.takes(trial[i], marks[:i]):
                continue
            for moved in dict.fromkeys(
                [trial, self._at_limits(trial, i, -inf), self._at_limits(trial, i, inf)]
            ):
                if self.is_suspect(self.sides(moved)) and (
                    not confirming or self.confirmed(moved) is not None
                ):
                    return moved
        return place

    def _at_limits(self, place: Place, i: int, u: float) -> Place:
        """With the later variables at their limits, where those move with variable i."""
        name, pairs = self.chart.names[i], zip(place, self.chart.axes, strict=True)
        return tuple(
            Coordinate(LAST_PIECE if u > 0 else 0, u)
            if name in axis.depends_on and axis.name not in self.counters
            else coordinate
            for coordinate, axis in pairs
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
