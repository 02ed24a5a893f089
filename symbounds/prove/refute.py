"""Counterexamples: exact points of the domain at which a claim is certainly false.

A hunt looks at the two sides in the coordinates of a `Chart`, with these tactics in turn:

    glance     a few moderate points and corners; nearly free, and enough for most false claims
    grid       simple numbers, and tiny steps away from any of them at which the sides are equal
    scatter    random points at every scale
    descents   from the closest calls, downhill in the ratio of the sides and in their difference
    creases    where the sides meet or are stationary, or a part of them has a kink

A suspect point is then made as simple as it can be, one variable at a time. It is reported only
once `numeric.certified` has confirmed every hypothesis and the failure of the claim.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import islice, product
from math import inf
from operator import itemgetter
from random import Random
from typing import TypeAlias

from flint import arb

from symbounds.algebra.calculus import derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, Undecided
from symbounds.core.formula import ZERO, Big, Formula, Name, Number, Relation, formula
from symbounds.core.steps import Words, say
from symbounds.numeric import certified
from symbounds.numeric.balls import compare
from symbounds.numeric.precision import Real, as_fraction, precision
from symbounds.numeric.program import Program
from symbounds.numeric.sums import BALLS
from symbounds.numeric.ties import simplified
from symbounds.prove.chart import Chart, Mark, Spot, Spots, counters, creases, descend, in_order, scattered
from symbounds.prove.sequences import Model, models

Point: TypeAlias = dict[Name, Formula]

FALSE = ZERO > ZERO
SIMPLE = [Fraction(x) for x in ["1", "0", "2", "1/2", "-1", "3", "1/4", "4", "3/2", "5", "-2", "-1/2"]]
SIMPLE += [Fraction(x) for x in ["1/3", "3/4", "6", "7", "8", "9", "10", "1/10", "9/10", "-3", "99/100"]]
_LONGEST_SUM = 4.5  # the farthest position of a variable that counts terms, outside the `far` tactic
_MOST_DOUBTS = 12  # suspect points that may fail to be confirmed before ties are ignored


def refute(claim: Relation, domain: Domain, thorough: bool = True) -> Point | None:
    """A point of the domain at which the claim is defined and false. Unless `thorough`, only a glance."""
    for hunt in hunts(claim, domain, thorough):
        if (point := hunt.search() if thorough else hunt.glance()) is not None:
            return point
    return None


def hunts(claim: Relation, domain: Domain, thorough: bool) -> Iterator[Hunt]:
    """One hunt for a claim about numbers; for a claim about sequences, one for each short length."""
    return (Hunt(model, thorough) for model in islice(models(claim, domain), 6 if thorough else 2))


@lru_cache(maxsize=256)
def witness(domain: Domain, thorough: bool = True) -> Point | None:
    """Some point of the domain."""
    if thorough:
        return refute(FALSE, domain) if (found := witness(domain, thorough=False)) is None else found
    return next((hunt.glance(tidy=False) for hunt in hunts(FALSE, domain, thorough)), None)


def truth(relation: Relation, point: Point) -> bool | None:
    """Whether the relation certainly holds at the point; None if it is undefined or in doubt."""
    try:
        return certified.holds(relation, point)
    except OutOfTime:
        raise
    except (BadInput, Undecided):
        return None


def seen(searches: list[Hunt]) -> Words:
    """What hunts that found nothing did see."""
    if not (points := sum(hunt.points for hunt in searches)):
        return say("No point was found at which it could be tested.")
    words = say("Sampling found no counterexample at {} points.", str(points))
    margins = [margin for hunt in searches for margin, _ in hunt.closest]
    if searches[0].claim.op in ("==", "!=") or not margins:
        return words
    if (least := min(margins)) < 1e-6:
        return words + say(" The sides come within one part in a million of each other.")
    return words + say(" The least relative gap between the sides was {}.", certified.decimal(least, 2))


class Hunt:
    """A search for a point of one model at which its claim fails."""

    def __init__(self, model: Model, thorough: bool, first: tuple[Name, ...] = ()) -> None:
        self.model, claim, domain = model, model.claim, model.domain
        self.claim = claim.mirrored() if claim.op in (">", ">=") else claim
        formulas = [side for r in (claim, *domain.relations) for side in (r.left, r.right)]
        kinds = {x.kind for side in formulas for x in side.walk() if isinstance(x, Big)}
        self.counters = counters(formulas) if kinds else set()
        endless = "integral" in kinds or (bool(kinds) and not self.counters)
        self.cost = 60 if endless else 8 if kinds else 1  # of one point, roughly
        self.names = first + in_order((claim.names() | domain.names()) - set(first), domain)
        self.points, self.doubts = 0, 0
        self.closest: list[tuple[Real, Spots]] = []
        self._use(Chart(domain, self.names, 64 if endless else 320 if thorough and not kinds else 128))

    def _use(self, chart: Chart) -> None:
        self.chart = chart
        self._programs = Program(self.claim.left, chart.names), Program(self.claim.right, chart.names)

    # One point

    def sides(self, spots: Spots) -> tuple[Real, Real] | None:
        """The side claimed smaller and the other, where both are defined."""
        with precision(self.chart.bits):
            if (marks := self.chart.locate(spots)) is None:
                return None
            values = [mark.value for mark in marks]
            left, right = (program.run(BALLS, values) for program in self._programs)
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

    def _short(self, spots: Spots) -> Spots:
        if not self.counters:
            return spots
        return tuple(
            spot._replace(u=_LONGEST_SUM) if name in self.counters and spot.u > _LONGEST_SUM else spot
            for name, spot in zip(self.chart.names, spots, strict=True)
        )

    def _marks(self, spots: Spots) -> list[Mark]:
        with precision(self.chart.bits):
            return self.chart.locate(spots) or []

    def exact(self, spots: Spots) -> Point:
        point: Point = {}
        for name, mark in zip(self.chart.names, self._marks(spots), strict=False):
            x = _number(mark.value) if mark.formula is None else mark.formula.substitute(point)
            is_short = all(part.value.denominator < 10**6 for part in x.walk() if isinstance(part, Number))
            point[name] = simplified(x) if x.parts and is_short else x
        return point

    def confirmed(self, spots: Spots) -> Point | None:
        point, domain = self.exact(spots), self.model.domain
        if truth(self.claim, point) is False and all(truth(r, point) for r in domain.relations):
            return self.model.completed(point)
        self.doubts += 1
        return None

    # The tactics

    def glance(self, tidy: bool = True) -> Point | None:
        count = min(8 + 5 * len(self.names), 24) if self.names else 1
        return self._first(map(self._short, _glances(len(self.names))[: -(-count // self.cost)]), tidy)

    def search(self) -> Point | None:
        if not self.names:
            return self.confirmed(())
        for tactic in (self._grid, self.scatter, self._far, self._descents, self._creases):
            if (point := self._first(tactic())) is not None:
                return point
        return None

    def _first(self, candidates: Iterator[Spots], tidy: bool = True) -> Point | None:
        for spots in candidates:
            sides = self.sides(spots)
            self.points += sides is not None
            if self._suspect(sides) and self.doubts < 4 * _MOST_DOUBTS:
                if (point := self.confirmed(spots)) is not None:
                    return self.simplest(spots, point) if tidy else point
            elif (margin := self._margin(sides, True)) is not None:
                self.closest.append((margin, spots))
        return None

    def _grid(self) -> Iterator[Spots]:
        random, n, ties = Random(1), len(self.names), 0
        width = min(len(SIMPLE), max(2, round((150 / self.cost) ** (1 / n))))
        regular = islice(product(SIMPLE[:width], repeat=n), 150 // self.cost + 1)
        mixed = (random.choices(SIMPLE, k=n) for _ in range(60 * (n - 1) // self.cost))
        for values in (*regular, *mixed):
            spots = self._short(tuple(scattered(random, 2, 0.7)._replace(value=x) for x in values))
            yield spots
            if ties < 8 and self.cost < 10 and (sides := self.sides(spots)) and sides[0].overlaps(sides[1]):
                ties += 1
                for i, digits, side in product(range(n), (1, 3, 8, 16, 36), (1, -1)):
                    nudged = spots[i]._replace(value=values[i] + Fraction(side, 10**digits))
                    yield (*spots[:i], nudged, *spots[i + 1 :])

    def scatter(self, count: int = 400) -> Iterator[Spots]:
        random = Random(2)
        spreads = (2, 4, 8, 20, 60, 200, 4, 5000) if self.cost == 1 else (2, 4, 8)
        for k in range(count // self.cost + 1):
            spread = spreads[k % len(spreads)]
            yield self._short(
                tuple(scattered(random, random.choice((3, spread, spread)), 0.2) for _ in self.chart.names)
            )

    def _far(self) -> Iterator[Spots]:
        """Long sums, from the closest call among the short ones."""
        for _, spots in sorted(self.closest, key=itemgetter(0))[:1]:
            yield from self.lengthened(spots)

    def lengthened(self, spots: Spots) -> Iterator[Spots]:
        for u in (6.5, 14, 40, 250) if self.counters else ():
            pairs = zip(self.names, spots, strict=True)
            yield tuple(Spot(0.99, u) if name in self.counters else spot for name, spot in pairs)

    def _descents(self) -> Iterator[Spots]:
        if self.claim.op == "==":
            return
        ranked = [
            spots
            for _, spots in sorted(self.closest, key=itemgetter(0))
            if all(s.value is None for s in spots)
        ]
        moderate = [spots for spots in ranked if all(abs(s.u) < 5 or abs(s.u) == inf for s in spots)]
        starts = [(spots, True) for spots in (*ranked[:2], *moderate[:2], *moderate[8::20][:2])]
        starts += [(spots, False) for spots in (*moderate[:1], *moderate[8::20][:2])]
        for start, relative in starts if self.cost == 1 else starts[2:3]:
            spots = start
            for spots in self.descend(partial(self.margin, relative=relative), start):
                yield spots
            values = [as_fraction(mark.value.mid()) for mark in self._marks(spots)]
            for most in (30, 5000) if values and None not in values else ():
                rounded = (x and x.limit_denominator(most) for x in values)
                yield tuple(s._replace(value=x) for s, x in zip(spots, rounded, strict=True))

    def descend(self, score: Callable[[Spots], Real | None], start: Spots) -> Iterator[Spots]:
        """Downhill, but never to a longer sum than the start has."""

        def within_reach(spots: Spots) -> Real | None:
            moves = zip(spots, start, self._short(spots), strict=True)
            return score(spots) if all(spot in (first, short) for spot, first, short in moves) else None

        return descend(within_reach if self.counters else score, start, 60 // min(self.cost, 15))

    def _creases(self) -> Iterator[Spots]:
        excess, domain, random = self.claim.excess, self.model.domain, Random(3)
        for turn in range(min(len(self.names), 3) if self.cost == 1 else 0):
            names = in_order(self.names, domain, random) if turn else self.names
            zeros = [excess, *_slopes(excess, names[-1]), *islice(creases(excess), 12)]
            self._use(Chart(domain, names, self.chart.bits, zeros))
            for k in range(80):
                spots = (scattered(random, 3 + k % 2 * 20, 0.7) for _ in names)
                yield tuple(
                    s._replace(value=random.choice(SIMPLE)) if random.random() < 0.3 else s for s in spots
                )

    # A simpler point

    def simplest(self, spots: Spots, point: Point, keep: int = 0) -> Point:
        """The point, with each variable after the first `keep` made as simple as the failure allows."""
        for confirming in (False, True):
            tidy = spots
            for i in range(keep, len(spots)):
                tidy = self._simpler(tidy, i, self.confirmed if confirming else lambda _: point)
            if (found := self.confirmed(tidy)) is not None:
                return found
        return point

    def _simpler(self, spots: Spots, i: int, confirm: Callable[[Spots], Point | None]) -> Spots:
        marks = self._marks(spots)
        for value in _simple_numbers(marks[i]):
            trial = (*spots[:i], spots[i]._replace(value=value), *spots[i + 1 :])
            with precision(self.chart.bits):
                placed = self.chart.axes[i].place(trial[i], [mark.value for mark in marks[:i]])
            if placed is None or placed.formula != Number(value):
                continue
            for moved in dict.fromkeys([trial, self._pressed(trial, i, -inf), self._pressed(trial, i, inf)]):
                if self._suspect(self.sides(moved)) and confirm(moved) is not None:
                    return moved
        return spots

    def _pressed(self, spots: Spots, i: int, u: float) -> Spots:
        """With the later variables at their limits, where those move with variable i."""
        name, pairs = self.chart.names[i], zip(spots, self.chart.axes, strict=True)
        return tuple(
            Spot(0.99 * (u > 0), u) if name in axis.depends_on and axis.name not in self.counters else spot
            for spot, axis in pairs
        )


@cache
def _glances(n: int) -> list[Spots]:
    random = Random(0)
    ones = tuple(Spot(0.99, 0, SIMPLE[0]) for _ in range(n))
    return [ones, *(tuple(scattered(random, 2 + k % 3 * 3, 0.3) for _ in range(n)) for k in range(23))]


def _slopes(excess: Formula, name: Name) -> Iterator[Formula]:
    try:
        if x := normalize(name).atom:
            yield literal(derivative(normalize(excess), x))
    except OutOfTime:
        raise
    except (BadInput, Undecided):
        return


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
