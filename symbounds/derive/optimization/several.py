"""Several variables, eliminated one at a time: min over (x, y) of f is min over x of (min over y of f).

Each inner minimum must have a closed form for all values of the variables that are left. What
remains is a problem in one variable, which may be solved by numbers alone. With one variable to
begin with, there is nothing to eliminate.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import mpmath
from flint import arb

from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime, Undecided
from symbounds.core.formula import Choice, Formula, Name, Relation
from symbounds.core.steps import Step, say
from symbounds.derive.boundary import Values, range_at
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.closed import closed_form
from symbounds.derive.optimization.line import Line, number
from symbounds.derive.optimization.problem import Problem, Solution
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.interval import Interval, enclose
from symbounds.numeric.minimum import NoMinimum, minimum
from symbounds.numeric.precision import bits_for, precision
from symbounds.numeric.rounding import rounded_mpf

_SPARE_DIGITS = 15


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

    def at(self, values: Values, digits: int) -> tuple[dict[Name, Any], Any]:
        """By branch and bound. Where that cannot certify its answer, as at a tie, by the closed form."""
        try:
            return self._searched(values, digits)
        except OutOfTime:
            raise
        except Undecided:
            solved = self.solved
            if isinstance(solved, Stuck) or not all(certified.holds(c, values) for c in solved.conditions):
                raise
        best = {x: self._number(x, self.argmin(x, solved), values, digits) for x in self.best}
        return best, self._number(None, solved.minimum, values, digits)

    def _searched(self, values: Values, digits: int) -> tuple[dict[Name, Any], Any]:
        problem, line = self.problem, self.problem.line
        finer = digits + _SPARE_DIGITS * (len(self.best) > 1)
        cost = line.restricted(problem.cost)
        try:
            point, least = minimum(cost, line.x, values, range_at(line.limits, values), line.whole, finer)
        except NoMinimum as error:
            cause = str(error).replace(text(cost), text(problem.cost))
            opening = "" if problem.sense > 0 else f"{text(problem.objective)} has no maximum, because "
            raise NoMinimum(opening + cause) from None
        line.require_clear(point, values, finer)
        best, least = {line.x: point}, least if problem.sense > 0 else mpmath.fneg(least, exact=True)
        if finer > digits:
            best = {x: self._following(x, point, values, digits) for x in self.best}
            least = self._number(None, read_formula(least), values, digits)
        return best, least

    def _following(self, name: Name, point: Any, values: Values, digits: int) -> Any:
        """The best value of a variable, enclosed over all that the last variable's digits allow."""
        x, formula = self.problem.x, self.best[name]
        if isinstance(point, int) or x not in formula.names():
            return self._number(name, formula, {**values, x: read_formula(point)}, digits)
        bits = bits_for(digits + _SPARE_DIGITS)
        with precision(bits):
            near = arb(point) * arb(1, arb(10) ** (2 - digits - _SPARE_DIGITS))
            found = enclose(
                certified.closed(formula, values, x), {x: Interval(near.lower(), near.upper())}, bits
            )
            if found is None or found.ball().rel_accuracy_bits() < bits_for(digits):
                raise Undecided(
                    f"the digits of the best {text(name)} could not be certified. Ask for more or fewer."
                )
            return (
                int(found.ball().unique_fmpz())
                if name in self.integers
                else rounded_mpf(found.ball(), digits)
            )

    def _number(self, name: Name | None, formula: Formula, values: Values, digits: int) -> Any:
        return (
            certified.ceiling(formula, values) if name in self.integers else number(formula, values, digits)
        )


def reduced(objective: Formula, over: tuple[Name, ...], domain: Domain, sense: int) -> Reduced | Stuck:
    """By the first order of elimination that ends in a closed form, or else by the first that works."""
    first = None
    for found in _orders(objective, over, domain, sense):
        if len(over) == 1 or isinstance(found.solved, Solution):
            return found
        first = first or found
    return first or Stuck(say("no variable has a best value in closed form for all values of the others"))


def _orders(objective: Formula, over: tuple[Name, ...], domain: Domain, sense: int) -> Iterator[Reduced]:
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
