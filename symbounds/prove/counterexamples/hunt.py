"""The search for a point at which a claim fails.

It looks at the two sides in the coordinates of a `Chart`, with these tactics in turn. Each tries fewer
points, the more one point costs.

    glance     a few moderate points and corners; nearly free, and enough for most false claims
    grid       simple numbers, and tiny steps away from any of them at which the sides are equal
    vertices   0, 1 and -1 by backtracking, where many hypotheses hold with equality at once
    wholes     small whole numbers, where rounding and divisibility break claims
    scatter    random points at every scale
    long sums  the closest call so far, with many more terms in its sums
    descents   from the closest calls, downhill in the ratio of the sides and in their difference
    kinks      where the sides meet or are stationary, or a part of them has a kink

A `Probe` then confirms the suspect point, and makes it as simple as it can be.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import chain, islice, product
from math import ceil, isinf
from operator import itemgetter
from random import Random

from symbounds.algebra.calculus import derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import Undefined, tentatively
from symbounds.core.formula import Formula, Name
from symbounds.numeric import certified
from symbounds.numeric.precision import Real, as_fraction
from symbounds.prove.counterexamples.coordinates import Chart, Coordinate, Place, in_order, kinks, scattered
from symbounds.prove.counterexamples.descent import Score, descend
from symbounds.prove.counterexamples.models import Model
from symbounds.prove.counterexamples.probe import SHORT_SUM_COST, SIMPLE, Point, Probe
from symbounds.prove.counterexamples.vertices import vertices
from symbounds.prove.prover import knowledge

_MODERATE = 5  # a position short of this is near neither end
_LONGEST_SUM = 4.5  # the farthest position of a variable that counts terms, in all tactics but one
_LONG_SUMS = (6.5, 14, 40, 250)  # and its positions in that one


class Hunt(Probe):
    """A search for a point of one model at which its claim fails."""

    def __init__(self, model: Model, thorough: bool, first: tuple[Name, ...] = ()) -> None:
        super().__init__(model, thorough, first)
        self.points = 0  # at which the sides were evaluated
        self.closest: list[tuple[Real, Place]] = []  # the margin at each

    def glance(self, tidy: bool = True) -> Point | None:
        """A failure among a few fixed points. If `tidy`, it is made as simple as it can be."""
        count = min(8 + 5 * len(self.names), 24) if self.names else 1
        return self._first(map(self._short, _glances(len(self.names))[: ceil(count / self.cost)]), tidy)

    def search(self) -> Point | None:
        """A failure by any of the other tactics."""
        if not self.names:
            self.points += self.sides(()) is not None
            return self.confirmed(())
        exploring = self._grid(), self._vertices(), self._wholes(), self.scatter()
        return self._first(chain(*exploring, self._long_sums(), self._descents(), self._kinks()))

    def first_fault(self) -> str:
        """Why the claim has no value at the first point of a glance, if that is certain."""
        with tentatively():
            try:
                certified.holds(self.claim, self.exact(_glances(len(self.names))[0]))
            except Undefined as error:
                return str(error)
        return ""

    def _first(self, candidates: Iterator[Place], tidy: bool = True) -> Point | None:
        for place in candidates:
            sides = self.sides(place)
            self.points += sides is not None
            if self.is_suspect(sides) and not self.has_given_up:
                if (point := self.simplest(place) if tidy else self.confirmed(place)) is not None:
                    return point
            elif (margin := self.margin_of(sides)) is not None:
                self.closest.append((margin, place))
        return None

    def _closest_first(self) -> list[Place]:
        return [place for _, place in sorted(self.closest, key=itemgetter(0))]

    # Tactics

    def _grid(self) -> Iterator[Place]:
        random, n, ties = Random(1), len(self.names), 0
        width = min(len(SIMPLE), max(2, round((150 / self.cost) ** (1 / n))))
        regular = islice(product(SIMPLE[:width], repeat=n), 150 // self.cost + 1)
        mixed = (random.choices(SIMPLE, k=n) for _ in range(60 * (n - 1) // self.cost))
        for values in (*regular, *mixed):
            place = self._short(tuple(scattered(random, 2, 0.7)._replace(value=x) for x in values))
            yield place
            if ties < 8 and self.cost < 10 and (sides := self.sides(place)) and sides[0].overlaps(sides[1]):
                ties += 1
                for i, digits, side in product(range(n), (1, 3, 8, 16, 36), (1, -1)):
                    nudged = place[i]._replace(value=values[i] + Fraction(side, 10**digits))
                    yield (*place[:i], nudged, *place[i + 1 :])

    def _vertices(self) -> Iterator[Place]:
        relations = [self.claim.negated(), *self.model.domain.relations]
        for point in islice(vertices(relations), 4 if len(self.names) > 6 and not self.counters else 0):
            yield tuple(Coordinate(value=point.get(name, Fraction(1))) for name in self.names)

    def _wholes(self) -> Iterator[Place]:
        random, whole = Random(4), self.model.domain.integers
        for k in range(11, 11 + 140 // self.cost) if whole else ():
            place = []
            for name in self.names:
                coordinate = scattered(random, 2, 0.5)
                value = Fraction(random.randint(0, k // 3) if len(whole) > 1 else k)
                place.append(coordinate._replace(value=value) if name in whole else coordinate)
            yield tuple(place)

    def scatter(self, count: int = 400) -> Iterator[Place]:
        random = Random(2)
        spreads = (2, 4, 8, 20, 60, 200, 4, 5000) if self.cost < SHORT_SUM_COST else (2, 4, 8)
        for k in range(count // self.cost + 1):
            spread = spreads[k % len(spreads)]
            yield self._short(
                tuple(scattered(random, random.choice((3, spread, spread)), 0.2) for _ in self.chart.names)
            )

    def _long_sums(self) -> Iterator[Place]:
        """Long sums, from the closest call among the short ones."""
        for place in self._closest_first()[:1]:
            yield from self.lengthened(place)

    def lengthened(self, place: Place) -> Iterator[Place]:
        """The same place with ever longer sums."""
        for u in _LONG_SUMS if self.counters else ():
            pairs = zip(self.names, place, strict=True)
            yield tuple(Coordinate(u=u) if name in self.counters else c for name, c in pairs)

    def _descents(self) -> Iterator[Place]:
        """From the closest calls, the closest moderate ones, and a few moderate ones further down."""
        if self.claim.op == "==":
            return
        ranked = [place for place in self._closest_first() if all(c.value is None for c in place)]
        moderate = [place for place in ranked if all(abs(c.u) < _MODERATE or isinf(c.u) for c in place)]
        others, difference = moderate[8::20][:2], partial(self.margin, relative=False)
        starts: list[tuple[Place, Score]] = [(x, self.margin) for x in (*ranked[:2], *moderate[:2], *others)]
        starts += [(x, difference) for x in (*moderate[:1], *others)]
        for start, score in starts if self.cost == 1 else starts[2:3]:
            place = start
            for place in self.descend(score, start):
                yield place
            yield from self._rational_near(place)

    def _rational_near(self, place: Place) -> Iterator[Place]:
        """A strict claim may fail at a single rational point, which a descent only approaches."""
        values = [as_fraction(mark.value.mid()) for mark in self.marks(place)]
        for denominator in (30, 5000) if values and None not in values else ():
            rounded = (x and x.limit_denominator(denominator) for x in values)
            yield tuple(c._replace(value=x) for c, x in zip(place, rounded, strict=True))

    def descend(self, score: Score, start: Place) -> Iterator[Place]:
        """Downhill, but never to a longer sum than the start has."""

        def within_reach(place: Place) -> Real | None:
            moves = zip(place, start, self._short(place), strict=True)
            return score(place) if all(c in (first, short) for c, first, short in moves) else None

        return descend(within_reach if self.counters else score, start, 60 // min(self.cost, 15))

    def _kinks(self) -> Iterator[Place]:
        excess, domain, random = self.claim.excess, self.model.domain, Random(3)
        reals_last = sorted(self.names, key=lambda name: name not in domain.integers)
        for last in reals_last[:-5:-1] if self.cost == 1 else ():
            names = (*in_order(set(self.names) - {last}, domain, random), last)
            zeros = [excess, *_slopes(excess, names[-1], domain), *islice(kinks(excess), 12)]
            self.use(Chart(domain, names, self.chart.bits, zeros))
            for k in range(80):
                values = [random.choice((None, None, random.choice(SIMPLE))) for _ in names]
                values[0] = Fraction(k) if names[0] in domain.integers and len(names) > 1 else values[0]
                yield tuple(scattered(random, 3 + k % 2 * 20, 0.7)._replace(value=x) for x in values)

    def _short(self, place: Place) -> Place:
        """The nearest place at which no sum is long."""
        if not self.counters:
            return place
        return tuple(
            coordinate._replace(u=_LONGEST_SUM)
            if name in self.counters and coordinate.u > _LONGEST_SUM
            else coordinate
            for name, coordinate in zip(self.chart.names, place, strict=True)
        )


@cache
def _glances(n: int) -> list[Place]:
    random = Random(0)
    ones = tuple(Coordinate(value=SIMPLE[0]) for _ in range(n))
    return [ones, *(tuple(scattered(random, 2 + k % 3 * 3, 0.3) for _ in range(n)) for k in range(23))]


def _slopes(excess: Formula, name: Name, domain: Domain) -> Iterator[Formula]:
    with tentatively():
        yield literal(derivative(normalize(excess, knowledge(domain)), normalize(name).atoms()[0]))
