"""Several variables, eliminated one at a time: min over (x, y) of f is min over x of (min over y of f).

Each inner minimum must have a closed form for all values of the variables that are left. What
remains is a problem in one variable, which may be solved by numbers alone. With one variable to
begin with, there is nothing to eliminate.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from symbounds.core.domain import Domain
from symbounds.core.formula import Choice, Formula, Name, Relation
from symbounds.core.steps import Step, say
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.closed import closed_form
from symbounds.derive.optimization.line import Line
from symbounds.derive.optimization.problem import Problem, Solution


@dataclass(frozen=True)
class Reduced:
    """A problem in the last variable, and the best value of every variable in terms of that one."""

    problem: Problem
    best: dict[Name, Formula]
    integers: frozenset[Name]
    steps: tuple[Step, ...] = ()
    conditions: tuple[Relation, ...] = ()

    @cached_property
    def solved(self) -> Solution | Stuck:
        return closed_form(self.problem)

    def argmin(self, name: Name, solved: Solution) -> Formula:
        if name == self.problem.x:
            return solved.argmin
        case, point = self.problem.case(), self.best[name].substitute({self.problem.x: solved.argmin})
        return case.shown(case.normalizer().term(point), point)


def reduced(objective: Formula, over: tuple[Name, ...], domain: Domain, sense: int) -> Reduced | Stuck:
    """By the first order of elimination that ends in a closed form, or else by the first that works."""
    first = None
    for found in _orders(objective, over, domain, sense):
        if len(over) == 1 or isinstance(found.solved, Solution):
            return found
        first = first or found
    return first or Stuck(say("no variable has a best value in closed form for all values of the others"))


def _orders(objective: Formula, over: tuple[Name, ...], domain: Domain, sense: int) -> Iterator[Reduced]:
    """A reduction for each order of elimination that works."""
    for x in reversed(over):
        problem, rest = Problem(objective, Line(x, domain), sense), tuple(y for y in over if y != x)
        if not rest:
            yield Reduced(problem, {x: x}, domain.integers)
            return
        inner = closed_form(problem)
        if isinstance(inner, Stuck) or _entangled(problem.line, inner, rest):
            continue
        opening = Step(say("First fix {}, and vary {}.", say(", ").join([say("{}", y) for y in rest]), x))
        kinked = isinstance(inner.minimum, Choice) and not isinstance(inner.argmin, Choice)
        least = problem.at(inner.argmin) if kinked else inner.minimum  # this form is plainly continuous
        for outer in _orders(least, rest, problem.line.parameters.where(*inner.conditions), sense):
            yield replace(
                outer,
                best={**outer.best, x: inner.argmin.substitute(outer.best)},
                integers=domain.integers,
                steps=(opening, *inner.steps, *outer.steps),
                conditions=inner.conditions + outer.conditions,
            )


def _entangled(line: Line, inner: Solution, rest: tuple[Name, ...]) -> bool:
    """Whether some values of the other variables may leave this one no best value, or no value at all."""
    rounded = line.limits[0] + line.limits[1] if line.whole and all(line.limits) else ()
    return any(r.variables().intersection(rest) for r in (*inner.conditions, *rounded))
