"""An inequality with its unknown and its domain, and its threshold at given values of the parameters.

Throughout this package a *side* is 1 for above and -1 for below. The `sense` of an inequality is the
side of its threshold on which it holds, and a point on that side is *beyond* the threshold. The *near*
end of the unknown's range is the one short of the threshold, and the *far* end is the other.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import INFINITY, Formula, Name, Relation, formula, unequal
from symbounds.derive.boundary import parameters_of
from symbounds.derive.extrema import extremum
from symbounds.derive.variable import Variable
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.span import Range
from symbounds.prove.refute import truth
from symbounds.prove.search.sampling import sample

if TYPE_CHECKING:
    from symbounds.numeric.threshold import Threshold

Point = dict[Name, Formula]


@dataclass(frozen=True, eq=False)
class Inequality:
    relation: Relation
    x: Name
    domain: Domain
    sense: int = 1

    def where(self, *facts: Relation) -> Self:
        return replace(self, domain=self.domain.where(*facts))

    @property
    def direction(self) -> Literal[">=", "<="]:
        return ">=" if self.sense > 0 else "<="

    @property
    def strict(self) -> bool:
        return self.relation.op in ("<", ">")

    def from_on(self, size: Formula) -> Relation:
        """That x is at this size or beyond it."""
        return Relation(self.x, self.direction, size)

    # The parameters

    @cached_property
    def names(self) -> set[Name]:
        return self.domain.names() | self.relation.names()

    @cached_property
    def parameters(self) -> list[Name]:
        """The names that need a value before the unknown has one."""
        return parameters_of([self.relation], [self.x], self.domain)

    @cached_property
    def parameter_domain(self) -> Domain:
        return self.domain.without(self.x)

    def sample(self, wide: bool = False) -> dict[Name, Any]:
        """Points of the domain, with values for the names that it leaves wholly free too."""
        free = sorted(self.relation.variables() & self.names - self.domain.names(), key=text)
        return sample(self.domain.where(*(unequal(name, 0) for name in free)), wide=wide)

    # The range of the unknown

    @cached_property
    def variable(self) -> Variable:
        return Variable(self.x, self.domain)

    @property
    def whole(self) -> bool:
        return self.variable.whole

    @property
    def near_limits(self) -> tuple[Relation, ...]:
        return self.variable.limits[self.sense < 0]

    @property
    def near_end(self) -> Formula | None:
        return _end(self.near_limits, self.sense)

    @property
    def far_end(self) -> Formula | None:
        return _end(self.variable.limits[self.sense > 0], -self.sense)

    def ending_past(self, size: Formula) -> Self:
        """With a range that ends a little beyond this size, and is not empty."""
        start = extremum(self.sense, filter(None, (size, self.near_end)))
        return self.where(self.from_on(start + 2 * self.sense).negated())

    def far_value(self, point: Point, bits: int) -> Formula:
        """A value of x within 2^-bits of the far end, or 2^bits away if that is infinite."""
        span, sense, huge = self.variable.span(point), self.sense, formula(2**bits)
        end, is_open = (span.high, span.high_open) if sense > 0 else (span.low, span.low_open)
        if end in (INFINITY, -INFINITY):
            return sense * huge
        if not self.whole:
            return end - sense / huge
        return formula(
            sense * (certified.ceiling(sense * end) - 1 if is_open else -certified.ceiling(-sense * end))
        )

    def threshold(self, point: Point, digits: int) -> Threshold:
        from symbounds.numeric.threshold import threshold

        def within(span: Range) -> Threshold:
            return threshold(self.relation, self.x, point, span, self.whole, digits, self.direction)

        span, constraints = self.variable.span(point), self.variable.constraints
        if constraints:
            with tentatively():  # the whole interval is easier to search, and serves if they hold there
                found = within(replace(span, guards=()))
                places = [{**point, self.x: at} for at in (found.point, found.failing) if at]
                if all(truth(r, place) for r in constraints for place in places):
                    return found
        return within(span)


def _end(limits: tuple[Relation, ...], inward: int) -> Formula | None:
    return extremum(inward, (limit.right for limit in limits)) if limits else None
