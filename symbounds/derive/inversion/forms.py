"""From plans to the sufficient forms, explicit and simple.

The candidates are ranked by their slack at sampled parameters and by their
length, and the best that the checker accepts is the answer. Sampling only chooses; it proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from symbounds.algebra.readable import regrouped, size
from symbounds.core.deadline import tick
from symbounds.core.domain import Statement
from symbounds.core.formula import MINUS_ONE, Add, Call, Choice, Formula, Mul, Number, Power, Relation, call
from symbounds.core.steps import Form, Step, say
from symbounds.derive.inversion.argument import Argument, Cases, lemma
from symbounds.derive.inversion.problem import Problem
from symbounds.derive.inversion.task import Plan, shortest
from symbounds.numeric.floats import floats
from symbounds.prove.proof import Proof
from symbounds.prove.prover import knowledge, proves

NAMES = ("exact", "explicit", "simple", "order")
_LONG = 60  # symbols, past which a formula is neither rewritten nor compared with another by proof
_ATTEMPTS = 8  # candidates whose proof is tried
_USELESS = 4  # a slack, which is about the logarithm of a ratio
_LOOSE = 2  # a ratio that a candidate pays extra for passing on the very hardest cases


class Found(NamedTuple):
    form: Form
    proof: Proof | None = None
    argument: Argument | None = None


class Brevity(NamedTuple):
    """How long a form may be, in operations, and what fraction of slack one operation is worth."""

    times: int
    plus: int
    price: float


BREVITY = {"explicit": Brevity(2, 23, 0.002), "simple": Brevity(1, 9, 0.01), "order": Brevity(1, 9, 0.1)}


def operations(*formulas: Formula) -> int:
    """The operations that the formulas take, a repeated part counted once."""

    def own(part: Formula) -> int:
        reciprocals = sum(isinstance(p, Power) and p.exponent == MINUS_ONE for p in part.parts)
        match part:
            case Add(terms):
                return len(terms) - 1 + reciprocals
            case Mul(factors):
                return len(factors) - 1 - (factors[0] == MINUS_ONE)
            case Power(base, Number(r)) if r.denominator > 1:  # the root of a number stands apart
                return 2 + 3 * (isinstance(base, Mul) and any(not f.names() for f in base.factors))
            case Power(_, exponent):
                return int(exponent != MINUS_ONE)
        return int(bool(part.parts)) + reciprocals + 2 * isinstance(part, Choice)

    return sum(map(own, {part for formula in formulas for part in formula.walk()}))


def _is_extremum(formula: Formula) -> TypeGuard[Call]:
    return isinstance(formula, Call) and formula.function in ("max", "min")


class Cloud:
    """Formulas at sampled values of the parameters."""

    def __init__(self, problem: Problem) -> None:
        self._seen: dict[Formula, Any] = {}
        usual, wide = problem.sample(), problem.sample(wide=True)
        self.problem, self.values = problem, {name: np.append(usual[name], wide[name]) for name in usual}

    def __call__(self, formula: Formula) -> Any:
        tick()
        if formula not in self._seen:
            with np.errstate(all="ignore"):
                zeros = np.zeros_like(self.values[self.problem.unknown])
                self._seen[formula] = floats(formula)(self.values) + zeros
        return self._seen[formula]

    def short_of(self, a: Formula, b: Formula, sense: int) -> bool:
        """Whether a was ever seen on the near side of b."""
        first, second = self(a), self(b)
        return bool(((second - first) * sense > 1e-9 * abs(second)).any())

    def pruned(self, formula: Formula, outermost: bool = True) -> Formula:
        """Without the arguments of a short maximum or minimum that were never seen to matter."""
        formula = formula.map(lambda part: self.pruned(part, outermost=False))
        if _is_extremum(formula) and operations(formula) <= (_LONG // 2 if outermost else _LONG // 5):
            sense, kept = 1 if formula.function == "max" else -1, list(formula.args)
            for arg in formula.args:
                if any(other is not arg and not self.short_of(other, arg, sense) for other in kept):
                    kept.remove(arg)
            return call(formula.function, *kept) if len(kept) > 1 else kept[0]
        return formula

    def in_range(self, formula: Formula) -> Formula:
        """The formula, or the near end of the unknown's range if that was ever seen to be further."""
        problem, sense = self.problem, self.problem.sense
        rounded = call("ceiling" if sense > 0 else "floor", formula) if problem.whole else formula
        function = "max" if sense > 0 else "min"
        ends = [limit.right for limit in problem.limits[sense] if self.short_of(rounded, limit.right, sense)]
        args = formula.args if isinstance(formula, Call) and formula.function == function else (formula,)
        ends = [self.pruned(call(function, *ends))] if len(ends) > 1 else ends
        return call(function, *ends, *args) if ends else formula


def _shortest(formula: Formula, problem: Problem) -> Formula:
    """Repeated parts and cases are best kept as they are."""
    if size(formula) > min(3 * operations(formula), _LONG) or isinstance(formula, Choice):
        return regrouped(formula)
    return shortest(formula, knowledge(problem.domain))


@dataclass(frozen=True, eq=False)
class Candidate:
    formula: Formula
    bound: Formula  # that of the plan, less its idle maxima
    plan: Plan
    values: Any  # at the sampled parameters


class Sufficient:
    """The sufficient forms of one problem, which share their candidates."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.cloud = problem, Cloud(problem)

    @cached_property
    def candidates(self) -> list[Candidate]:
        found: dict[Formula, Candidate] = {}
        for plan in self._plans():
            for bound, written in self._spellings(plan):
                if written not in found:
                    formula = self.cloud.in_range(written)
                    found[written] = Candidate(formula, bound, plan, self.cloud(formula))
        return list(found.values())

    def _plans(self) -> Iterator[Plan]:
        """Where one condition decides whether anything is asked of x, the two cases may be told apart."""
        problem = self.problem
        yield from (plans := problem.plans(exact=False))
        doubts = {doubt for plan in plans for doubt in plan.doubts}
        if len(doubts) == 1 and (near := problem.end(problem.sense)):
            (doubt,) = doubts
            easy = problem.where(doubt.negated()).plans(exact=False)
            for plan in problem.where(doubt).plans(exact=False) if easy and not easy[0].bound else ():
                bound = Choice(doubt, _shortest(plan.bound or near, problem.where(doubt)), near)
                beyond = Relation(problem.unknown, problem.direction, bound)
                cases = Cases(doubt, (plan.argument.at(),), (easy[0].argument.at(),))
                argument = Argument(Statement(problem.relation, problem.domain.where(beyond)), (cases,))
                step = Step(say("That needs {}. Otherwise it holds on the whole range.", doubt))
                yield Plan(bound, argument, (*plan.steps, step), defining=plan.defining)

    def _spellings(self, plan: Plan) -> Iterator[tuple[Formula, Formula]]:
        """The plan's bound, with or without the maxima that seem idle, and each as it is best written."""
        bound = plan.bound or self.problem.end(self.problem.sense)
        for formula in dict.fromkeys((self.cloud.pruned(bound), bound)) if bound else ():
            shortest = _shortest(formula, self.problem)
            yield from ((formula, f) for f in (self._strictly(shortest) if plan.bound else (shortest,)))

    def _strictly(self, bound: Formula) -> Iterator[Formula]:
        """Plans for a strict inequality ask for x > bound, and a form must hold with equality too."""
        problem = self.problem
        if problem.relation.op in ("<=", ">="):
            yield bound
        elif problem.whole:
            yield call("floor" if problem.sense > 0 else "ceiling", bound) + problem.sense
            yield bound + problem.sense
        else:
            yield Fraction(100 + problem.sense, 100) * bound
            yield bound + Fraction(problem.sense, 100)

    def ranked(self, name: str) -> list[Candidate]:
        """The most promising first. One that is too long for its kind, or far too loose, is a last resort."""
        relation, brevity = self.problem.relation, BREVITY[name]
        longest = brevity.times * operations(relation.left, relation.right) + brevity.plus

        def cost(candidate: Candidate) -> tuple[bool, float]:
            length, slack = operations(candidate.formula), self._slack[candidate]
            written, is_long = length if name == "explicit" else size(candidate.formula), length > longest
            return is_long or slack > _USELESS, slack + brevity.price * written * (1 + 3 * is_long)

        return sorted(self._slack, key=cost)

    @cached_property
    def _slack(self) -> dict[Candidate, float]:
        """The typical logarithm of each candidate's ratio to the best, with most weight on the hard cases."""
        sense = self.problem.sense
        counts = {c: np.isfinite(c.values).sum() for c in self.candidates}
        usable = [c for c in self.candidates if counts[c] > 0.8 * max(counts.values())]
        sizes = sense * np.array([c.values for c in usable])
        if not usable or not (sizes := sizes[:, np.isfinite(sizes).all(axis=0)]).size:
            return dict.fromkeys(self.candidates, 0.0)
        sizes = np.ceil(sizes) if self.problem.whole else sizes
        best = sizes.min(axis=0)
        with np.errstate(all="ignore"):
            slack = np.fmin(np.nan_to_num(np.log1p((sizes - best) / np.minimum(abs(best), abs(sizes)))), 10)
        weights = np.where(best >= np.quantile(best, 0.4), 1, 0.25)
        scores = 0.8 * np.average(slack, axis=1, weights=weights) + 0.2 * np.quantile(slack, 0.95, axis=1)
        in_the_limit = np.median(slack[:, best >= np.quantile(best, 0.85)], axis=1)
        scores += 2 * np.fmax(in_the_limit - np.log(_LOOSE), 0)
        return dict(zip(usable, scores, strict=True))

    def best(self, name: str) -> Found | None:
        return self.first_proved(self.ranked(name))

    def first_proved(self, candidates: list[Candidate]) -> Found | None:
        return next(filter(None, map(self.proved, candidates[:_ATTEMPTS])), None)

    def _idle(self, bound: Formula) -> Iterator[Relation]:
        """What must be proved for the pruned bound to equal the whole."""
        for part in filter(_is_extremum, dict.fromkeys(bound.walk())):
            kept, args = (
                self.cloud.pruned(part, part is bound),
                [self.cloud.pruned(a, False) for a in part.args],
            )
            for arg in args:
                if arg != kept and not (_is_extremum(kept) and arg in kept.args):
                    yield kept >= arg if part.function == "max" else kept <= arg

    def proved(self, candidate: Candidate) -> Found | None:
        """The form, if the checker accepts that it is defined and that every x beyond it will do."""
        problem, formula, plan = self.problem, candidate.formula, candidate.plan
        parameters = problem.domain.without(problem.unknown)
        idle = list(self._idle(plan.bound)) if plan.bound and plan.bound != candidate.bound else []
        if not all(proves(claim, parameters) for claim in idle):
            return None
        beyond = problem.beyond(formula)
        pruning = [lemma(claim, parameters).at() for claim in idle]
        stones = (*pruning, *plan.argument.via)
        argument = replace(
            plan.argument, statement=Statement(problem.relation, problem.domain.where(beyond)), via=stones
        )
        defined = Argument(Statement(formula <= formula, problem.domain), defining=(*pruning, *plan.defining))
        if (first := argument.proof()) and (second := defined.proof()):
            last = Step(say("Altogether, it is enough that"), beyond)
            is_said = any(step.display == beyond for step in plan.steps[-1:])
            return Found(Form(formula, plan.steps + (last,) * (not is_said)), first + second, argument)
        return None
