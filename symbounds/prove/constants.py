"""The best constant that a claim allows.

The claim is taken to get easier as the constant moves one way. The hardest point is found by
Dinkelbach's iteration: with the constant fixed, go downhill to where the claim fails worst; with
the point fixed, move the constant until the claim holds there; repeat. The constant may stand in the
hypotheses too, since a point's coordinates follow the boundary.

That gives digits. They suggest exact values and roundings, and the first one proved is the answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import Formula, Name, Number, Relation
from symbounds.numeric.precision import Real
from symbounds.numeric.ties import simplified
from symbounds.prove.chart import Spot, Spots, roots
from symbounds.prove.proof import Proof
from symbounds.prove.prover import prove
from symbounds.prove.refute import Hunt, Point, refute, truth
from symbounds.prove.rounding import recognised, rounded_up, value
from symbounds.prove.sequences import models

_HUGE = Fraction(2**40)
_BISECTIONS = 48


class Sharpest(NamedTuple):
    """The claim fails at `point`, where the constant is `fails`, and is proved with `constant`."""

    larger_is_easier: bool
    fails: Fraction
    point: Point
    constant: Formula | None = None
    proof: Proof | None = None


def with_constant(claim: Relation, domain: Domain, c: Name, x: Formula) -> tuple[Relation, Domain]:
    relations = (r.substitute({c: x}) for r in domain.relations if r.names() != {c})
    universals = (ForAll(u.relation.substitute({c: x}), u.index, u.low, u.high) for u in domain.universals)
    return claim.substitute({c: x}), Domain(tuple(relations), domain.integers - {c}, tuple(universals))


def sharpest(claim: Relation, domain: Domain, c: Name, effort: int) -> Sharpest | None:
    """None, unless the claim is seen to fail for the constants on one side of a threshold only."""
    climbs = [_Climb(Hunt(model, True, first=(c,))) for model in islice(models(claim, domain), 4)]
    summits = [summit for climb in climbs if (summit := climb.summit())]
    if not summits or len({side for side, _, _ in summits}) > 1:
        return None
    side, fails, point = max(summits, key=lambda summit: summit[0] * summit[1])
    found = Sharpest(side > 0, value(point[c]), point)
    own = [r for r in domain.relations if r.names() == {c}]
    failures = 0
    for x in dict.fromkeys(_candidates(claim, c, side, fails, point, whole=c in domain.integers)):
        fixed, where = with_constant(claim, domain, c, x)
        if not all(truth(r, {c: x}) for r in own) or refute(fixed, where) is not None:
            continue
        if proof := prove(fixed, where, effort=effort):
            return found._replace(constant=x, proof=proof)
        if (failures := failures + 1) == 4:
            break
    return found


def _candidates(
    claim: Relation, c: Name, side: int, threshold: Fraction, point: Point, whole: bool
) -> Iterator[Formula]:
    """Constants on the easy side of the threshold, the sharpest first."""
    if whole:
        yield from (Number(Fraction(side * (side * threshold // 1 + k))) for k in (0, 1, 2))
        return
    exact = list(islice(recognised(threshold, Fraction(1, 10**7)), 1))
    rest = {name: x for name, x in point.items() if name != c}
    if not exact and all(len(repr(x)) < 45 for x in rest.values()):
        exact = [simplified(x) for x in roots(claim.excess.substitute(rest), c) if not x.names()]
    exact += islice(recognised(threshold, Fraction(1, 1000)), 1)
    slack = abs(threshold) / 10**9
    yield from (x for x in exact if -slack <= side * (value(x) - threshold) <= abs(threshold) / 100 + slack)
    for digits, margin in ((4, 0), (2, 0), (2, Fraction(1, 10)), (1, Fraction(1, 2))):
        yield Number(side * rounded_up(side * threshold + margin * abs(threshold), digits))


class _Climb:
    """The constant is the first coordinate of a hunt, and the rest are a point."""

    def __init__(self, hunt: Hunt) -> None:
        self.hunt = hunt

    def _at(self, constant: Fraction, spots: Spots) -> Spots:
        return Spot(0.99, 0, constant), *spots

    def _margin(self, constant: Fraction, spots: Spots) -> Real | None:
        return self.hunt.margin(self._at(constant, spots))

    def _fails(self, constant: Fraction, spots: Spots) -> bool:
        margin = self._margin(constant, spots)
        return margin is not None and margin < 0

    def summit(self) -> tuple[int, Fraction, Point] | None:
        """Which way is easier, the threshold, and a confirmed failure just short of it."""
        points = [spots[1:] for spots in self.hunt.scatter(240)]
        points += [spots[1:] for spots in self.hunt.lengthened(self._at(Fraction(1), points[0]))]
        trials = [x for k in (0, 2, -2, 6, -6, 20, -20) for x in (Fraction(2) ** k, -(Fraction(2) ** k))]
        start = next(((x, spots) for x in trials for spots in points if self._fails(x, spots)), None)
        if start is None:
            return None
        constant, spots = start
        up, down = (self._crossing(constant, spots, side) for side in (1, -1))
        if up is None and down is None:
            return None
        side = 1 if up is not None and (down is None or self._is_pole(down)) else -1
        for _ in range(40):
            if (crossing := self._crossing(constant, spots, side)) is None:
                return None
            constant, beyond = crossing, crossing + side * abs(crossing) / 10**11
            margins = [(m, x) for x in points if (m := self._margin(beyond, x)) is not None]
            starts = [spots, *(x for _, x in sorted(margins, key=itemgetter(0))[:2])]
            ends = (self._lowest(beyond, x) for x in starts)
            if (harder := next((x for x in ends if self._fails(beyond, x)), None)) is None:
                break
            constant, spots = beyond, harder
        return self._witness(side, constant, spots)

    def _lowest(self, constant: Fraction, spots: Spots) -> Spots:
        start = self._at(constant, spots)
        return [start, *self.hunt.descend(self.hunt.margin, start)][-1][1:]

    def _is_pole(self, constant: Fraction) -> bool:
        return abs(constant) < 1 / _HUGE

    def _crossing(self, failing: Fraction, spots: Spots, side: int) -> Fraction | None:
        """The last constant on this side that still fails at the point."""
        step = abs(failing) / 2**20 or Fraction(1)
        while self._fails(failing + side * step, spots):
            failing, step = failing + side * step, 8 * step
            if abs(failing) > _HUGE:
                return None
        for _ in range(_BISECTIONS):
            step /= 2
            if self._fails(failing + side * step, spots):
                failing += side * step
        return failing

    def _witness(self, side: int, threshold: Fraction, spots: Spots) -> tuple[int, Fraction, Point] | None:
        short = -side * rounded_up(-side * threshold + (abs(threshold) or 1) / Fraction(10**7), digits=5)
        at = self._at(short, spots)
        if (point := self.hunt.confirmed(at)) is None:
            return None
        return side, threshold, self.hunt.simplest(at, point, keep=1)
