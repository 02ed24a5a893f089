"""Which way an inequality bounds its unknown.

It is tried near both ends of the range, at a few sampled values of the parameters, and is taken to hold
towards the end at which it held more often. This only poses the question: no answer rests on the sample.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import compress

from symbounds.algebra.readable import readable_relation
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import Term
from symbounds.core.errors import BadInput
from symbounds.core.formula import ZERO, Relation, formula
from symbounds.derive.inversion.inequality import Inequality, Point
from symbounds.derive.inversion.search import exact_plans, sufficient_plans
from symbounds.notation.text import plain, text
from symbounds.numeric import certified
from symbounds.prove.refute import truth

_PROBES = 8  # points of the parameters
_CLOSENESS = 200  # to an end of the range, in bits


class NeedsAssumption(BadInput):
    """The inequality was shown to have a threshold only where a condition on its parameters holds."""

    def __init__(self, inequality: Inequality, condition: Relation) -> None:
        x, size = text(inequality.x), "large" if inequality.sense > 0 else "small"
        super().__init__(
            f"cannot solve {text(inequality.relation)} for {x}: the assumptions allow"
            f" {text(condition.negated())}, where there may be no {x} {size} enough."
            f' Add "{plain(condition)}" to `assume`.'
        )
        self.inequality, self.condition = inequality, condition


def directed(inequality: Inequality) -> Inequality:
    """The inequality with its sense."""
    upward, downward = (replace(inequality, sense=sense) for sense in (1, -1))
    points = _probes(inequality)
    verdicts, is_endless = _truths_far_out(upward, points[:1]), upward.far_end is None
    if is_endless and verdicts == [None] and sufficient_plans(upward):  # as for a sum of 2^200 terms
        return upward
    above = list(compress(points, verdicts + _truths_far_out(upward, points[1:])))
    if len(above) == len(points) or (is_endless and exact_plans(upward)):
        return upward
    below = list(compress(points, _truths_far_out(downward, points)))
    if not above and not below:
        return _by_thresholds([upward, downward], points[0])
    chosen, good = (upward, above) if len(above) >= len(below) else (downward, below)
    if len(good) < len(points):
        _require_unconditional(chosen, good)
    return chosen


def _probes(inequality: Inequality) -> list[Point]:
    drawn = inequality.sample()
    count = min(_PROBES, *map(len, drawn.values()))
    return [{name: formula(Fraction(drawn[name][k])) for name in inequality.parameters} for k in range(count)]


def _truths_far_out(inequality: Inequality, points: list[Point]) -> list[bool | None]:
    relation, x = inequality.relation, inequality.x
    return [truth(relation, {**point, x: inequality.far_value(point, _CLOSENESS)}) for point in points]


def _by_thresholds(both_ways: list[Inequality], point: Point) -> Inequality:
    """No probe held at either end: the threshold may be further out, or there may be none."""
    from symbounds.numeric.threshold import NoThreshold

    for inequality in both_ways:
        unsigned: list[Term] = []
        if exact_plans(inequality, unsigned) and inequality.far_end is None:
            return inequality
        try:
            inequality.threshold(point, digits=5)
        except NoThreshold:
            if unsigned:
                _require_unconditional(inequality, [])
        else:
            return inequality
    x = text(inequality.x)
    at = ", ".join(f"{text(name)} = {certified.approximate(v, digits=3)}" for name, v in point.items())
    raise NoThreshold(
        f"cannot solve {text(inequality.relation)} for {x}: {f'at {at}, for one, ' if at else ''}it fails"
        f" at both ends of the range, so no {x} is large enough, and none small enough."
        " Check its direction and its assumptions."
    )


def _require_unconditional(inequality: Inequality, good: list[Point]) -> None:
    """Raise if all that stops the methods is the sign of a coefficient, which it has at the good points."""
    unsigned: list[Term] = []
    if inequality.far_end not in (None, ZERO):
        return
    if exact_plans(inequality, unsigned) or sufficient_plans(inequality, unsigned):
        return
    for condition in (readable_relation(term * sign, POSITIVE) for term in unsigned for sign in (1, -1)):
        if all(truth(condition, point) for point in good) and sufficient_plans(inequality.where(condition)):
            raise NeedsAssumption(inequality, condition)
