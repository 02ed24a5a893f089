"""Counterexamples: exact points of the domain at which a claim is certainly false.

A hunt looks at the two sides in the coordinates of a `Chart`, with these tactics in turn:

    glance     a few moderate points and corners; nearly free, and enough for most false claims
    grid       simple numbers, and tiny steps away from any of them at which the sides are equal
    vertices   0, 1 and -1 by backtracking, where many hypotheses hold with equality at once
    wholes     small whole numbers, where rounding and divisibility break claims
    scatter    random points at every scale
    descents   from the closest calls, downhill in the ratio of the sides and in their difference
    creases    where the sides meet or are stationary, or a part of them has a kink

A `Probe` then confirms the suspect point, and makes it as simple as it can be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import islice, product
from math import inf
from operator import itemgetter
from random import Random

from symbounds.algebra.calculus import derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import ZERO, Formula, Name, Relation
from symbounds.core.steps import Words, say
from symbounds.numeric import certified
from symbounds.numeric.precision import Real, as_fraction
from symbounds.prove.chart import Chart, Spot, Spots, creases, descend, in_order, scattered
from symbounds.prove.probe import SIMPLE, Point, Probe, truth
from symbounds.prove.prover import knowledge
from symbounds.prove.sequences import Model, models
from symbounds.prove.vertices import vertices

__all__ = ["FALSE", "Hunt", "Point", "hunts", "refute", "seen", "truth", "witness"]

FALSE = ZERO > ZERO
_LONGEST_SUM = 4.5  # the farthest position of a variable that counts terms, outside the `far` tactic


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


def seen(searches: list[Hunt]) -> Words:
    """What hunts that found nothing did see."""
    if not (points := sum(hunt.points for hunt in searches)):
        faults = filter(None, (hunt.fault(_glances(len(hunt.names))[0]) for hunt in searches))
        return say("{}", next(faults, "No point was found at which it could be tested."))
    if not searches[0].names:
        return say("Its sides were evaluated, and it was not seen to fail.")
    words = say("Sampling found no counterexample at {} points.", str(points))
    margins = [margin for hunt in searches for margin, _ in hunt.closest]
    if searches[0].claim.op in ("==", "!=") or not margins:
        return words
    if (least := min(margins)) < 1e-6:
        return words + say(" The sides come within one part in a million of each other.")
    return words + say(" The least relative gap between the sides was {}.", certified.decimal(least, 2))


class Hunt(Probe):
    """A search for a point of one model at which its claim fails."""

    def __init__(self, model: Model, thorough: bool, first: tuple[Name, ...] = ()) -> None:
        super().__init__(model, thorough, first)
        self.points = 0
        self.closest: list[tuple[Real, Spots]] = []

    def glance(self, tidy: bool = True) -> Point | None:
        count = min(8 + 5 * len(self.names), 24) if self.names else 1
        return self._first(map(self._short, _glances(len(self.names))[: -(-count // self.cost)]), tidy)

    def search(self) -> Point | None:
        if not self.names:
            self.points += self.sides(()) is not None
            return self.confirmed(())
        for tactic in (
            self._grid,
            self._vertices,
            self._wholes,
            self.scatter,
            self._far,
            self._descents,
            self._creases,
        ):
            if (point := self._first(tactic())) is not None:
                return point
        return None

    def _first(self, candidates: Iterator[Spots], tidy: bool = True) -> Point | None:
        for spots in candidates:
            sides = self.sides(spots)
            self.points += sides is not None
            if self._suspect(sides) and not self.is_weary:
                if (point := self.simplest(spots) if tidy else self.confirmed(spots)) is not None:
                    return point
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

    def _vertices(self) -> Iterator[Spots]:
        relations = [self.claim.negated(), *self.model.domain.relations]
        for point in islice(vertices(relations), 4 if len(self.names) > 6 and not self.counters else 0):
            yield tuple(Spot(0.99, 0, point.get(name, Fraction(1))) for name in self.names)

    def _wholes(self) -> Iterator[Spots]:
        random, whole = Random(4), self.model.domain.integers
        for k in range(11, 11 + 140 // self.cost) if whole else ():
            spots = (scattered(random, 2, 0.5) for _ in self.names)
            values = (Fraction(random.randint(0, k // 3) if len(whole) > 1 else k) for _ in self.names)
            yield tuple(
                spot._replace(value=x) if name in whole else spot
                for name, spot, x in zip(self.names, spots, values, strict=True)
            )

    def scatter(self, count: int = 400) -> Iterator[Spots]:
        random = Random(2)
        spreads = (2, 4, 8, 20, 60, 200, 4, 5000) if self.cost < 8 else (2, 4, 8)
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
        reals_last = sorted(self.names, key=lambda name: name not in domain.integers)
        for last in reals_last[:-5:-1] if self.cost == 1 else ():
            names = (*in_order(set(self.names) - {last}, domain, random), last)
            zeros = [excess, *_slopes(excess, names[-1], domain), *islice(creases(excess), 12)]
            self._use(Chart(domain, names, self.chart.bits, zeros))
            for k in range(80):
                values = [random.choice((None, None, random.choice(SIMPLE))) for _ in names]
                values[0] = Fraction(k) if names[0] in domain.integers and len(names) > 1 else values[0]
                yield tuple(scattered(random, 3 + k % 2 * 20, 0.7)._replace(value=x) for x in values)

    def _short(self, spots: Spots) -> Spots:
        if not self.counters:
            return spots
        return tuple(
            spot._replace(u=_LONGEST_SUM) if name in self.counters and spot.u > _LONGEST_SUM else spot
            for name, spot in zip(self.chart.names, spots, strict=True)
        )


@cache
def _glances(n: int) -> list[Spots]:
    random = Random(0)
    ones = tuple(Spot(0.99, 0, SIMPLE[0]) for _ in range(n))
    return [ones, *(tuple(scattered(random, 2 + k % 3 * 3, 0.3) for _ in range(n)) for k in range(23))]


def _slopes(excess: Formula, name: Name, domain: Domain) -> Iterator[Formula]:
    with tentatively():
        if x := normalize(name).atom:
            yield literal(derivative(normalize(excess, knowledge(domain)), x))
