"""Where the optimum has no closed form: an equation that it alone satisfies.

If the derivative has the sign of something that increases, then it changes sign at most once, from
negative to positive, and any root of it in the range is the global minimum. The same goes for the
point where the two sides of a maximum meet, if one falls and the other rises.
"""

from __future__ import annotations

from typing import NamedTuple

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import Term
from symbounds.core.formula import Formula, Relation, equal
from symbounds.core.steps import Form, Step, say
from symbounds.derive.optimization.cases import Case, Stuck, explore, stripped
from symbounds.derive.optimization.chart import trend
from symbounds.derive.optimization.interval import Interval
from symbounds.derive.optimization.problem import Problem
from symbounds.prove.prover import QUICK, knowledge, proves


class Turn(NamedTuple):
    """The cost falls where the left side of the equation is below the right, and rises where it is above."""

    equation: Relation
    increasing: Formula  # it has the sign of left less right
    interval: Interval


def turn(problem: Problem, *facts: Relation) -> Turn | None:
    """Wherever these facts hold of the parameters."""
    case = problem.case()
    case.domain = case.domain.where(*facts)
    found = explore(lambda case: _turn(problem, case), case)
    return found if isinstance(found, Turn) else None


def derivative_form(problem: Problem) -> Form:
    """The derivative, and the argument that it has one root at most, if that is so."""
    found = explore(
        lambda case: case.shown(problem.slope(case, *_cost(problem, case)) * problem.sense), problem.case()
    )
    if not isinstance(found, Formula):
        raise Stuck(say("the derivative has no single formula"))
    steps = [Step(say("The derivative in {} is", problem.x), found)]
    if once := turn(problem):
        sign = "the sign of" if problem.sense > 0 else "the opposite sign to"
        words = say("It has {} {}, which increases with {}.", sign, once.increasing, problem.x)
        words += say(" So the objective is {} at any point of the range where", problem.least)
        steps.append(Step(words, once.equation))
    return Form(found, tuple(steps))


def _cost(problem: Problem, case: Case) -> tuple[Term, Interval]:
    interval = problem.line.interval(case, problem.line.whole)
    problem.line.require_continuous(problem.objective, case, interval)
    return normalize(problem.cost, knowledge(interval.inside(case.domain))), interval


def _turn(problem: Problem, case: Case) -> Turn:
    def at(term: Term, increasing: Term) -> Turn:
        rising = Term({m: c for m, c in term if c > 0})
        return Turn(equal(case.shown(rising), case.shown(rising - term)), case.shown(increasing), interval)

    cost, interval = _cost(problem, case)
    inside = interval.inside(case.domain)
    if cost.atom and cost.atom.head == "max" and len(cost.atom.args) == 2:
        slopes = {arg: case.shown(problem.slope(case, arg, interval)) for arg in cost.atom.args}
        for falling, rising in (cost.atom.args, cost.atom.args[::-1]):
            if proves(slopes[falling] < 0, inside) and proves(slopes[rising] > 0, inside):
                return at(rising - falling, rising - falling)
    slope = problem.slope(case, cost, interval)
    bare = stripped(slope, inside)
    for effort in (0, QUICK // 8, QUICK):
        found = trend([bare, slope], interval.atom, inside, effort)
        if found and found.signs == POSITIVE:
            return at(bare, found.scaled)
    raise Stuck(say("the derivative was not shown to change sign only once"))
