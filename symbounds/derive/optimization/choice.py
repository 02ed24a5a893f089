"""A simple choice of the variable in place of the best one, and what it loses.

The loss is the ratio to the optimum. It is given exactly if it is a constant. Otherwise a constant is
proved to bound it or, failing that, it is given as a formula, if that is short.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.regrouping import size
from symbounds.core.errors import tentatively
from symbounds.core.formula import ONE, Formula, Number, Relation, equal
from symbounds.core.steps import Step, say
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.problem import Problem, Solution
from symbounds.prove.prover import knowledge, plausible, proves

_FACTORS = tuple(Number(Fraction(c), decimal=True) for c in ("1.1", "1.25", "1.5", "2", "3", "4", "10"))
_LONGEST_LOSS = 40  # in symbols: a longer ratio says nothing that the two values do not


@dataclass(frozen=True)
class Chosen:
    point: Formula
    value: Formula
    steps: tuple[Step, ...] = ()
    conditions: tuple[Relation, ...] = ()
    loss: Formula | None = None  # the value is within this factor of the optimum
    exact: bool = False  # and no nearer


def chosen(
    problem: Problem, point: Formula, solved: Solution | Stuck, factor: Formula | None = None
) -> Chosen:
    """The choice with its loss. `factor` is a bound on that which is already proved."""
    line, case, x = problem.line, problem.case(), problem.x
    conditions = line.conditions_for(point)
    value = problem.at(point)
    with tentatively():
        value = case.tidied(normalize(value, knowledge(line.parameters.where(*conditions))), value)
    opening = Step(say("At {} the objective equals", equal(x, point)), value)
    return _with_loss(problem, Chosen(point, value, (opening,), conditions, factor), solved)


def _with_loss(problem: Problem, found: Chosen, solved: Solution | Stuck) -> Chosen:
    """Without a closed form for the optimum, the value is compared with the objective at every point."""
    domain, optimum, ratio = problem.line.domain, problem.objective, None
    if isinstance(solved, Solution) and not solved.conditions:
        domain, optimum = problem.line.parameters, solved.minimum
    domain = domain.where(*found.conditions)
    larger, smaller = (found.value, optimum)[:: problem.sense]
    if not proves(smaller > 0, domain):
        return found
    if optimum is not problem.objective:
        n = Normalizer(knowledge(domain))
        ratio = problem.case().tidied(n.divide(n.term(larger), n.term(smaller)), larger / smaller)
    if ratio is None or ratio.names():
        if found.loss:
            return found
        likely = [c for c in _FACTORS if plausible(larger <= c * smaller, domain)]
        if factor := next((c for c in likely[:3] if proves(larger <= c * smaller, domain)), None):
            closing = Step(say("That is within a factor of {} of the optimum.", factor))
            return replace(found, loss=factor, steps=(*found.steps, closing))
    if ratio is None or size(ratio) > _LONGEST_LOSS:
        return found
    closing = Step(say("That differs from the optimum by the factor"), ratio)
    if ratio == ONE:
        closing = Step(say("That is the optimum itself."))
    return replace(found, loss=ratio, exact=True, steps=(*found.steps, closing))
