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

from symbounds.algebra.formulas import simplified
from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Name, Number, Relation
from symbounds.numeric.balls import compare
from symbounds.prove.counterexamples.coordinates import Coordinate, Place, roots
from symbounds.prove.counterexamples.hunt import Hunt
from symbounds.prove.counterexamples.models import models
from symbounds.prove.proof import Proof
from symbounds.prove.prover import prove
from symbounds.prove.refute import Point, hunts, truth
from symbounds.prove.sharpness.rounding import as_number, recognised, rounded_up

_HUGE = Fraction(2**40)
_BISECTIONS, _ROUNDS, _MOST_TRIES, _MOST_MODELS = 44, 30, 4, 3


class Sharpest(NamedTuple):
    """The claim fails at `point`, where the constant is `fails`, and is proved with `constant`."""

    fails: Fraction
    point: Point
    constant: Formula | None = None
    proof: Proof | None = None


class _Threshold(NamedTuple):
    side: int  # 1 if a larger constant is easier, else -1
    value: Fraction
    point: Point  # a confirmed failure, just short of the threshold


def _with_constant(claim: Relation, domain: Domain, c: Name, x: Formula) -> tuple[Relation, Domain]:
    relations = (r.substitute({c: x}) for r in domain.relations if r.names() != {c})
    universals = (replace(u, relation=u.relation.substitute({c: x})) for u in domain.universals)
    return claim.substitute({c: x}), Domain(tuple(relations), domain.integers - {c}, tuple(universals))


def sharpest(claim: Relation, domain: Domain, c: Name, effort: int) -> Sharpest | None:
    """None, unless the claim is seen to fail for the constants on one side of a threshold only."""
    whole = c in domain.integers
    real = replace(domain, integers=domain.integers - {c})
    searches = (Hunt(model, thorough=True, first=(c,)) for model in islice(models(claim, real), _MOST_MODELS))
    thresholds = list(filter(None, (_Iteration(hunt).threshold(whole) for hunt in searches)))
    if len({x.side for x in thresholds}) != 1:
        return None
    hardest = max(thresholds, key=lambda x: x.side * x.value)
    found, tries = Sharpest(as_number(hardest.point[c]), hardest.point), 0
    own = [r for r in domain.relations if r.names() == {c}]
    for x in dict.fromkeys(_candidates(claim, c, hardest, whole)):
        fixed, where = _with_constant(claim, domain, c, x)
        if all(truth(r, {c: x}) for r in own) and not _fails_plainly(fixed, where):
            if proof := prove(fixed, where, effort=effort):
                return found._replace(constant=x, proof=proof)
            if (tries := tries + 1) == _MOST_TRIES:
                break
    return found


def _fails_plainly(claim: Relation, domain: Domain) -> bool:
    return any(hunt.glance(tidy=False) is not None for hunt in hunts(claim, domain, thorough=True))


def _candidates(claim: Relation, c: Name, hardest: _Threshold, whole: bool) -> Iterator[Formula]:
    """Constants on the easy side of the threshold, the sharpest first."""
    side, threshold, point = hardest
    if whole:
        yield from (Number(Fraction(side * (side * threshold // 1 + k))) for k in (1, 2, 3))
        return
    exact = list(islice(recognised(threshold, Fraction(1, 10**8)), 1))
    rest = {name: x for name, x in point.items() if name != c}
    if not exact and all(not x.parts and as_number(x).denominator <= 100 for x in rest.values()):
        exact = [simplified(x) for x in roots(claim.excess.substitute(rest), c) if not x.names()]
    exact += islice(recognised(threshold, Fraction(1, 1000)), 1)
    slack = (abs(threshold) or 1) / Fraction(10**9)
    yield from (x for x in exact if -slack <= side * (as_number(x) - threshold) <= 10**7 * slack)
    for digits, margin in ((4, 1e-8), (2, 1e-3), (2, 0.1), (1, 0.5)):
        rounded = rounded_up(side * threshold + Fraction(margin) * abs(threshold), digits)
        yield Number(side * rounded, decimal=True)


class _Iteration:
    """Dinkelbach's iteration. The constant is the first coordinate of a hunt, and the rest are a point."""

    def __init__(self, hunt: Hunt) -> None:
        self.hunt = hunt
        self.points = [place[1:] for place in hunt.scatter(160)]
        self.points += [place[1:] for place in hunt.lengthened(_at(Fraction(1), self.points[0]))]

    def _holds(self, constant: Fraction, place: Place) -> bool | None:
        """None if the constant is out of its range, or the balls do not tell."""
        at = _at(constant, place)
        sides = self.hunt.sides(at) if self.hunt.takes(at[0], []) else None
        return sides and compare(sides[0], "<=", sides[1])

    def _fails(self, constant: Fraction, place: Place) -> bool:
        return self._holds(constant, place) is False

    def _confirmed(self, constant: Fraction, place: Place) -> Point | None:
        return self.hunt.simplest(_at(constant, place), keep=1) if self._fails(constant, place) else None

    def _start(self) -> tuple[Fraction, Place, int] | None:
        """A point, the threshold there, and the side of it on which the claim holds."""
        trials = [x for k in (0, 2, -2, 6, -6, 20, -20) for x in (Fraction(2) ** k, -(Fraction(2) ** k))]
        failures = ((x, place) for x in trials for place in self.points if self._fails(x, place))
        for failing, place in islice(failures, 6):
            for side in (1, -1):
                if (constant := self._crossing(failing, place, side)) is not None:
                    return constant, place, side
        return None

    def threshold(self, whole: bool) -> _Threshold | None:
        """The threshold at the hardest point found. None if there is none, or no constant is enough."""
        if (start := self._start()) is None:
            return None
        constant, place, side = start
        for _ in range(_ROUNDS):
            beyond = constant + side * abs(constant) / 10**10
            if (harder := self._harder(beyond, place)) is None:
                break
            if (crossing := self._crossing(beyond, harder, side)) is None:
                if self._confirmed(side * _HUGE, harder):
                    return None
                break
            constant, place = crossing, harder
        short = -side * rounded_up(-side * constant + (abs(constant) or 1) / Fraction(10**7), digits=5)
        short = Fraction(side * (side * constant // 1)) if whole else short
        point = self._confirmed(short, place)
        return None if point is None else _Threshold(side, constant, point)

    def _harder(self, constant: Fraction, place: Place) -> Place | None:
        """A point at which even this constant fails."""
        margins = [(m, x) for x in self.points if (m := self.hunt.margin(_at(constant, x))) is not None]
        closest = [x for _, x in sorted(margins, key=itemgetter(0))[:2]]
        for start in [*closest[:1], place, *closest[1:]]:
            at = _at(constant, start)
            if self._fails(constant, lowest := [at, *self.hunt.descend(self.hunt.margin, at)][-1][1:]):
                return lowest
        return None

    def _crossing(self, failing: Fraction, place: Place, side: int) -> Fraction | None:
        """The last constant on this side that fails at the point, if the claim holds beyond it."""
        step = (abs(failing) or 1) / Fraction(2**12)
        while self._fails(failing + side * step, place):
            failing, step = failing + side * step, 4 * step
            if abs(failing) > _HUGE:
                return None
        is_crossed = self._holds(failing + side * step, place)
        for _ in range(_BISECTIONS):
            step /= 2
            holds = self._holds(failing + side * step, place)
            failing, is_crossed = failing + side * step * (holds is False), is_crossed or holds
        return failing if is_crossed else None


def _at(constant: Fraction, place: Place) -> Place:
    return Coordinate(value=constant), *place
