"""The best constant that a claim allows.

The claim is taken to get easier as the constant moves one way. The hardest point is found by
Dinkelbach's iteration: with the constant fixed, go downhill to where the claim fails worst; with
the point fixed, move the constant until the claim holds there; repeat. The constant may stand in the
hypotheses too, since a point's coordinates follow the boundary.

That gives digits. They suggest exact values and roundings, and the first one proved is the answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from symbounds.core.domain import Domain, ForAll
from symbounds.core.formula import Formula, Name, Number, Relation
from symbounds.numeric.balls import compare
from symbounds.numeric.ties import simplified
from symbounds.prove.chart import Spot, Spots, roots
from symbounds.prove.proof import Proof
from symbounds.prove.prover import prove
from symbounds.prove.refute import Hunt, Point, hunts, truth
from symbounds.prove.rounding import recognised, rounded_up, value
from symbounds.prove.sequences import models

_HUGE = Fraction(2**40)
_BISECTIONS, _ROUNDS, _MOST_TRIES = 44, 30, 4


class Sharpest(NamedTuple):
    """The claim fails at `point`, where the constant is `fails`, and is proved with `constant`."""

    fails: Fraction
    point: Point
    constant: Formula | None = None
    proof: Proof | None = None


class _Summit(NamedTuple):
    side: int  # 1 if a larger constant is easier, else -1
    threshold: Fraction
    point: Point  # a confirmed failure, just short of the threshold


def _with_constant(claim: Relation, domain: Domain, c: Name, x: Formula) -> tuple[Relation, Domain]:
    relations = (r.substitute({c: x}) for r in domain.relations if r.names() != {c})
    universals = (ForAll(u.relation.substitute({c: x}), u.index, u.low, u.high) for u in domain.universals)
    return claim.substitute({c: x}), Domain(tuple(relations), domain.integers - {c}, tuple(universals))


def sharpest(claim: Relation, domain: Domain, c: Name, effort: int) -> Sharpest | None:
    """None, unless the claim is seen to fail for the constants on one side of a threshold only."""
    whole = c in domain.integers
    real = replace(domain, integers=domain.integers - {c})
    summits = [
        _Climb(Hunt(model, True, first=(c,))).summit(whole) for model in islice(models(claim, real), 3)
    ]
    if not any(summits) or len({x.side for x in summits if x}) > 1:
        return None
    summit = max(filter(None, summits), key=lambda x: x.side * x.threshold)
    found, tries = Sharpest(value(summit.point[c]), summit.point), 0
    own = [r for r in domain.relations if r.names() == {c}]
    for x in dict.fromkeys(_candidates(claim, c, summit, whole)):
        fixed, where = _with_constant(claim, domain, c, x)
        if all(truth(r, {c: x}) for r in own) and not _fails_plainly(fixed, where):
            if proof := prove(fixed, where, effort=effort):
                return found._replace(constant=x, proof=proof)
            if (tries := tries + 1) == _MOST_TRIES:
                break
    return found


def _fails_plainly(claim: Relation, domain: Domain) -> bool:
    return any(hunt.glance(tidy=False) is not None for hunt in hunts(claim, domain, thorough=True))


def _candidates(claim: Relation, c: Name, summit: _Summit, whole: bool) -> Iterator[Formula]:
    """Constants on the easy side of the threshold, the sharpest first."""
    side, threshold, point = summit
    if whole:
        yield from (Number(Fraction(side * (side * threshold // 1 + k))) for k in (1, 2, 3))
        return
    exact = list(islice(recognised(threshold, Fraction(1, 10**8)), 1))
    rest = {name: x for name, x in point.items() if name != c}
    if not exact and all(not x.parts and value(x).denominator <= 100 for x in rest.values()):
        exact = [simplified(x) for x in roots(claim.excess.substitute(rest), c) if not x.names()]
    exact += islice(recognised(threshold, Fraction(1, 1000)), 1)
    slack = (abs(threshold) or 1) / Fraction(10**9)
    yield from (x for x in exact if -slack <= side * (value(x) - threshold) <= 10**7 * slack)
    for digits, margin in ((4, 1e-8), (2, 1e-3), (2, 0.1), (1, 0.5)):
        rounded = rounded_up(side * threshold + Fraction(margin) * abs(threshold), digits)
        yield Number(side * rounded, decimal=True)


class _Climb:
    """The constant is the first coordinate of a hunt, and the rest are a point."""

    def __init__(self, hunt: Hunt) -> None:
        self.hunt = hunt
        self.points = [spots[1:] for spots in hunt.scatter(160)]
        self.points += [spots[1:] for spots in hunt.lengthened(_at(Fraction(1), self.points[0]))]

    def _holds(self, constant: Fraction, spots: Spots) -> bool | None:
        """None if the constant is out of its range, or the balls do not tell."""
        at = _at(constant, spots)
        sides = self.hunt.sides(at) if self.hunt.takes(at[0], []) else None
        return sides and compare(sides[0], "<=", sides[1])

    def _fails(self, constant: Fraction, spots: Spots) -> bool:
        return self._holds(constant, spots) is False

    def summit(self, whole: bool) -> _Summit | None:
        trials = [x for k in (0, 2, -2, 6, -6, 20, -20) for x in (Fraction(2) ** k, -(Fraction(2) ** k))]
        failures = ((x, spots) for x in trials for spots in self.points if self._fails(x, spots))
        starts = ((x, spots, side) for x, spots in islice(failures, 6) for side in (1, -1))
        crossings = ((self._crossing(x, spots, side), spots, side) for x, spots, side in starts)
        constant, spots, side = next((x for x in crossings if x[0] is not None), (None, (), 0))
        if constant is None:
            return None
        for _ in range(_ROUNDS):
            beyond = constant + side * abs(constant) / 10**10
            if (harder := self._harder(beyond, spots)) is None:
                break
            if (crossing := self._crossing(beyond, harder, side)) is None:
                if self._fails(side * _HUGE, harder) and self.hunt.simplest(
                    _at(side * _HUGE, harder), keep=1
                ):
                    return None  # no constant is enough
                break
            constant, spots = crossing, harder
        short = -side * rounded_up(-side * constant + (abs(constant) or 1) / Fraction(10**7), digits=5)
        short = Fraction(side * (side * constant // 1)) if whole else short
        point = self.hunt.simplest(_at(short, spots), keep=1) if self._fails(short, spots) else None
        return None if point is None else _Summit(side, constant, point)

    def _harder(self, constant: Fraction, spots: Spots) -> Spots | None:
        """A point at which even this constant fails."""
        margins = [(m, x) for x in self.points if (m := self.hunt.margin(_at(constant, x))) is not None]
        closest = [x for _, x in sorted(margins, key=itemgetter(0))[:2]]
        for start in [*closest[:1], spots, *closest[1:]]:
            at = _at(constant, start)
            if self._fails(constant, lowest := [at, *self.hunt.descend(self.hunt.margin, at)][-1][1:]):
                return lowest
        return None

    def _crossing(self, failing: Fraction, spots: Spots, side: int) -> Fraction | None:
        """The last constant on this side that fails at the point, if the claim holds beyond it."""
        step = (abs(failing) or 1) / Fraction(2**12)
        while self._fails(failing + side * step, spots):
            failing, step = failing + side * step, 4 * step
            if abs(failing) > _HUGE:
                return None
        is_crossed = self._holds(failing + side * step, spots)
        for _ in range(_BISECTIONS):
            step /= 2
            holds = self._holds(failing + side * step, spots)
            failing, is_crossed = failing + side * step * (holds is False), is_crossed or holds
        return failing if is_crossed else None


def _at(constant: Fraction, spots: Spots) -> Spots:
    return Spot(0.99, 0, constant), *spots
