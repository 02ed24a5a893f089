"""One formula from a tree of cases.

Two cases are joined by max or min where that is proved to say the same, and otherwise by a choice.
A case with no answer becomes a condition.
"""

from __future__ import annotations

from dataclasses import replace

from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, Signs
from symbounds.core.domain import Domain
from symbounds.core.formula import Choice, Formula, Relation
from symbounds.core.steps import Step, say
from symbounds.derive.extrema import extremum
from symbounds.derive.optimization.cases import Split, Stuck, Tree
from symbounds.derive.optimization.problem import NotAttained, Problem, Solution
from symbounds.prove.prover import QUICK, proves


def joined(problem: Problem, tree: Tree[Solution], domain: Domain) -> Solution | Stuck:
    if not isinstance(tree, Split):
        return tree
    condition, opposite = tree.condition, tree.condition.negated()
    then = joined(problem, tree.then, domain.where(condition))
    otherwise = joined(problem, tree.otherwise, domain.where(opposite))
    if isinstance(then, Stuck):
        if isinstance(otherwise, Stuck):
            return otherwise if isinstance(then, NotAttained) else then
        return replace(otherwise, conditions=(opposite, *otherwise.conditions), otherwise=then.reason)
    if isinstance(otherwise, Stuck):
        return replace(then, conditions=(condition, *then.conditions), otherwise=otherwise.reason)
    conditions = tuple(dict.fromkeys(then.conditions + otherwise.conditions))
    argmin = _either(condition, then.argmin, otherwise.argmin, domain.where(*conditions))
    minimum = then.minimum
    if minimum != otherwise.minimum:
        common = argmin in (then.argmin, otherwise.argmin)
        minimum = problem.at(argmin) if common else Choice(condition, minimum, otherwise.minimum)
    steps = _by_cases(condition, then.steps, otherwise.steps)
    one_valley = then.one_valley and otherwise.one_valley
    return Solution(argmin, minimum, steps, conditions, one_valley, then.otherwise or otherwise.otherwise)


def _either(condition: Relation, then: Formula, otherwise: Formula, domain: Domain) -> Formula:
    """One of the two, or their min or max, if that is proved to be the same as the choice between them."""
    if then == otherwise:
        return then
    if isinstance(then, Choice) or isinstance(otherwise, Choice):
        return Choice(condition, then, otherwise)
    here, there = (_order(then, otherwise, domain.where(r)) for r in (condition, condition.negated()))
    if NULL in (here, there):
        return otherwise if here == NULL else then
    if {here, there} != {NONPOSITIVE, NONNEGATIVE}:
        return Choice(condition, then, otherwise)
    return extremum(-1 if here == NONPOSITIVE else 1, (then, otherwise))


def _order(left: Formula, right: Formula, domain: Domain) -> Signs:
    """The signs that left - right may have."""
    below, above = (proves(claim, domain, QUICK // 4) for claim in (left <= right, left >= right))
    return (NONPOSITIVE if below else ANY) & (NONNEGATIVE if above else ANY)


def _by_cases(condition: Relation, then: tuple[Step, ...], otherwise: tuple[Step, ...]) -> tuple[Step, ...]:
    """What the two arguments share is said once."""
    shared = next((k for k, (a, b) in enumerate(zip(then, otherwise, strict=False)) if a != b), None)
    if shared is None:
        return then
    first, second = Step(say("Suppose that {}.", condition)), Step(say("Now let {}.", condition.negated()))
    return (*then[:shared], first, *then[shared:], second, *otherwise[shared:])
