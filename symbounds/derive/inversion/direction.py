"""Which way an inequality bounds its unknown.

It is tried near both ends of the range, at a few sampled values of the parameters, and is taken to hold
towards the end at which it held more often. A bounded range may show no difference between its ends, and
then the trend decides. This only poses the question: no answer rests on the sample.
"""

from dataclasses import replace
from fractions import Fraction
from itertools import compress, pairwise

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
_SHARES = 0, Fraction(1, 100), Fraction(1, 2), 1  # of the way up a range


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
    is_endless = upward.far_end is None
    first, second = (upward, downward) if is_endless or not _eases(downward) else (downward, upward)
    verdicts = _truths_far_out(first, points[:1])
    if not (is_endless and verdicts == [None]):  # as it is for a sum of 2^200 terms
        verdicts += _truths_far_out(first, points[1:])
    elif sufficient_plans(upward):
        return upward
    ahead = list(compress(points, verdicts))
    if len(ahead) == len(points) or (is_endless and exact_plans(upward)):
        return first
    behind = list(compress(points, _truths_far_out(second, points)))
    if not ahead and not behind:
        return _by_thresholds([first, second], points[0])
    chosen, good = (first, ahead) if len(ahead) >= len(behind) else (second, behind)
    if len(good) < len(points):
        _require_unconditional(chosen, good)
    return chosen


def _eases(inequality: Inequality) -> bool:
    """Whether the inequality seems to get easier all the way from the near end of the range to the far."""
    x, excess, sense = inequality.x, inequality.relation.excess, inequality.sense
    for point in _probes(inequality):
        low, high = (replace(inequality, sense=side).far_value(point, _CLOSENESS) for side in (-1, 1))
        steps = [excess.substitute({x: low + (high - low) * share}) for share in _SHARES]
        if not all(truth(before <= after, point) for before, after in pairwise(steps[::sense])):
            return False
    return True


def _probes(inequality: Inequality) -> list[Point]:
    drawn = inequality.sample()
    count = min(_PROBES, *map(len, drawn.values()))
    return [{name: formula(Fraction(drawn[name][k])) for name in inequality.parameters} for k in range(count)]


def _truths_far_out(inequality: Inequality, points: list[Point]) -> list[bool | None]:
    relation, x = inequality.relation, inequality.x
    return [truth(relation, {**point, x: inequality.far_value(point, _CLOSENESS)}) for point in points]


def _by_thresholds(both_ways: list[Inequality], point: Point) -> Inequality:
    """No probe held at either end: a threshold may be further out, or at other values, or nowhere."""
    from symbounds.numeric.threshold import NoThreshold

    for inequality in both_ways:
        unsigned: list[Term] = []
        if exact_plans(inequality, unsigned) and (
            inequality.far_end is None or (point and _eases(inequality))
        ):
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
    if not inequality.parameters or inequality.far_end not in (None, ZERO):
        return
    if exact_plans(inequality, unsigned) or sufficient_plans(inequality, unsigned):
        return
    for condition in (readable_relation(term * sign, POSITIVE) for term in unsigned for sign in (1, -1)):
        if all(truth(condition, point) for point in good) and sufficient_plans(inequality.where(condition)):
            raise NeedsAssumption(inequality, condition)
