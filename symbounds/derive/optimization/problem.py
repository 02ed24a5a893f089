"""A problem in one variable, and what solving it gives."""

from __future__ import annotations

from dataclasses import dataclass

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.literal import literal
from symbounds.algebra.term import Term
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Step, Words, say
from symbounds.derive.optimization.cases import Case, Stuck, is_defined
from symbounds.derive.optimization.interval import Interval
from symbounds.derive.optimization.line import Line


class NotAttained(Stuck):
    """It is proved that there is no optimum."""


@dataclass(frozen=True)
class Solution:
    argmin: Formula
    minimum: Formula
    steps: tuple[Step, ...]
    conditions: tuple[Relation, ...] = ()
    one_valley: bool = True  # whether the function falls all the way to the argmin, and rises from there
    otherwise: Words = Words()  # what goes wrong where the conditions fail


@dataclass(frozen=True)
class Problem:
    """To make `objective` least if `sense` is 1, and greatest if it is -1."""

    objective: Formula
    line: Line
    sense: int = 1

    @property
    def x(self) -> Name:
        return self.line.x

    @property
    def cost(self) -> Formula:
        return self.objective if self.sense > 0 else -self.objective

    @property
    def least(self) -> str:
        return "least" if self.sense > 0 else "greatest"

    def at(self, point: Formula) -> Formula:
        return self.objective.substitute({self.x: point})

    def case(self) -> Case:
        return self.line.case(self.objective)

    def slope(self, case: Case, term: Term, interval: Interval) -> Term:
        """The derivative of a branch of the cost, which is shown to exist inside the interval."""
        try:
            slope = derivative(term, interval.atom)
        except NoDerivative:
            raise Stuck(say("no formula is known for the derivative in {}", self.x)) from None
        if not is_defined(literal(slope), interval.inside(case.domain)):
            raise Stuck(say("the derivative in {} was not shown to exist throughout", self.x))
        return slope
