"""The range of a variable as an interval with symbolic ends, on which a formula must be continuous."""

from __future__ import annotations

from symbounds.algebra.signs import POSITIVE
from symbounds.core.formula import Big, Formula, Name, Relation
from symbounds.core.steps import say
from symbounds.derive.optimization.cases import Case, Stuck, is_defined
from symbounds.derive.optimization.interval import End, Interval
from symbounds.derive.variable import Variable
from symbounds.numeric.curve import may_jump


class Line(Variable):
    """A variable, for arguments by cases on the parameters."""

    def case(self, *formulas: Formula) -> Case:
        """All the parameters' domain, for an argument about these formulas."""
        return Case(self.parameters, frozenset(self.domain.names().union(*(f.variables() for f in formulas))))

    def interval(self, case: Case, rounded: bool = False) -> Interval:
        """The range of x as a real number. If `rounded`, its ends are the outermost whole numbers."""
        lows, highs = self.limits
        return Interval(self.x, _ends(case, lows, 1, rounded), _ends(case, highs, -1, rounded))

    def require_continuous(self, formula: Formula, case: Case, interval: Interval) -> None:
        """Whatever is built of continuous functions is continuous where it is defined."""
        for part in formula.walk():
            if self.x in _jumps_with(part):
                raise Stuck(say("{} may jump as {} varies", part, self.x))
        sides = [inward for end, inward in interval.ends() if end.closed] or [0]
        if not all(is_defined(formula, interval.inside(case.domain, side)) for side in sides):
            raise Stuck(say("{} was not shown to be defined on a whole interval of {}", formula, self.x))


def _jumps_with(part: Formula) -> set[Name]:
    """The variables in which this node may be discontinuous, even if its parts are not."""
    if may_jump(part):
        return part.variables()
    if isinstance(part, Big) and part.kind != "integral":
        return part.low.variables() | part.high.variables()
    return set()


def _ends(case: Case, limits: tuple[Relation, ...], inward: int, rounded: bool) -> tuple[End, ...]:
    """The limits on one side, with the innermost last. Whether that is open or closed may be a case."""
    n = case.normalizer()
    ends = [End(n.term(limit.right), limit.op in ("<=", ">=")) for limit in limits]
    if rounded:
        ends = [
            End((n.call("ceiling", p * inward) if closed else n.call("floor", p * inward) + 1) * inward)
            for p, closed in ends
        ]
    if len(ends) < 2:
        return tuple(ends)
    kinds = {closed: [end.point * inward for end in ends if end.closed == closed] for _, closed in ends}
    inner = {closed: End(n.call("max", *found) * inward, closed) for closed, found in kinds.items()}
    if len(inner) == 2:
        gap = (inner[True].point - inner[False].point) * inward
        closed = case.decide(gap, POSITIVE)
        inner = {closed: inner[closed]}
    (last,) = inner.values()
    return (*(end for end in ends if end != last), last)
