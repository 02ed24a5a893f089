"""From plans to sizes that are proved sufficient: the explicit form and the simple one.

Each plan's bound is written out as a candidate. The candidates are ranked by their slack at sampled
parameters and by their length, and the first that the checker accepts is the answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from symbounds.algebra.regrouping import regrouped, size
from symbounds.core.domain import Statement
from symbounds.core.formula import MINUS_ONE, Add, Choice, Formula, Mul, Number, Power, Relation, call
from symbounds.core.steps import Form, Step, say
from symbounds.derive.extrema import ROUNDING, extremum, side_of
from symbounds.derive.inversion.argument import Argument, Cases, Use, searched
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.sample import Sample
from symbounds.derive.inversion.search import sufficient_plans
from symbounds.derive.inversion.task import Plan, shortest
from symbounds.prove.proof import Proof
from symbounds.prove.prover import knowledge, proves

_ATTEMPTS = 8  # candidates whose proof is tried
_USELESS = 4  # a slack, which is about the logarithm of a ratio
_LONGEST_REWRITTEN = 60  # symbols
_LONGEST_PRUNED, _LONGEST_PRUNED_INSIDE = 30, 12  # operations in a maximum whose arguments are compared


class Brevity(NamedTuple):
    """A form may take `times` the operations of the inequality, `plus` more. Each costs `price` in slack."""

    times: int
    plus: int
    price: float


_BREVITY = {"explicit": Brevity(2, 23, 0.002), "simple": Brevity(1, 9, 0.01), "order": Brevity(1, 9, 0.1)}


class Answer(NamedTuple):
    form: Form
    proof: Proof | None = None


@dataclass(frozen=True, eq=False)
class Candidate:
    formula: Formula
    plan: Plan
    is_pruned: bool  # whether it omits arguments of maxima, which must then be proved idle

    @cached_property
    def operations(self) -> int:
        return operations(self.formula)


class Sizes:
    """The sufficient sizes of one inequality. Each is written out once, and proved at most once."""

    def __init__(self, inequality: Inequality) -> None:
        self.inequality, self.sample = inequality, Sample(inequality)
        self.argument, self.proved = cache(self._argument), cache(self._proved)

    def best(self, kind: str) -> Answer | None:
        return self.first_proved(self.ranked(kind))

    # The candidates

    @cached_property
    def candidates(self) -> list[Candidate]:
        found: dict[Formula, Candidate] = {}
        plans = sufficient_plans(self.inequality)
        for plan in (*plans, *_by_cases(self.inequality, plans)):
            for candidate in self._written(plan):
                found.setdefault(candidate.formula, candidate)
        return list(found.values())

    def _written(self, plan: Plan) -> Iterator[Candidate]:
        """The plan's bound, without the maxima that seem idle and then with them."""
        bound = plan.bound or self.inequality.near_end
        for version in dict.fromkeys((self._pruned(bound), bound)) if bound else ():
            short = _shortest(version, self.inequality)
            for formula in _closed(short, self.inequality) if plan.bound else (short,):
                yield Candidate(self._in_range(formula), plan, version != bound)

    def _pruned(self, formula: Formula, longest: int = _LONGEST_PRUNED) -> Formula:
        """Without the arguments of a short maximum or minimum that were never seen to matter."""
        formula = formula.map(lambda part: self._pruned(part, _LONGEST_PRUNED_INSIDE))
        if (side := side_of(formula)) and operations(formula) <= longest:
            return extremum(side, formula.parts, lambda a, b: self.sample.reaches(a, b, side))
        return formula

    def _in_range(self, formula: Formula) -> Formula:
        """The formula, or the near end of the unknown's range if that was ever seen to be further."""
        inequality, sense = self.inequality, self.inequality.sense
        rounded = call(ROUNDING[sense], formula) if inequality.whole else formula
        ends = [r.right for r in inequality.near_limits if not self.sample.reaches(rounded, r.right, sense)]
        return extremum(sense, [self._pruned(extremum(sense, ends)), formula]) if ends else formula

    # Their ranking

    def ranked(self, kind: str) -> list[Candidate]:
        """The most promising first. One that is too long for its kind, or far too loose, is a last resort.

        An explicit form is printed with names for its repeated parts, so there those count once.
        """
        relation, brevity = self.inequality.relation, _BREVITY[kind]
        longest = brevity.times * operations(relation.left, relation.right) + brevity.plus

        def cost(candidate: Candidate) -> tuple[bool, float]:
            slack, is_long = self._slacks[candidate.formula], candidate.operations > longest
            length = candidate.operations if kind == "explicit" else size(candidate.formula)
            return is_long or slack > _USELESS, slack + brevity.price * length * (4 if is_long else 1)

        return sorted((c for c in self.candidates if c.formula in self._slacks), key=cost)

    @cached_property
    def _slacks(self) -> dict[Formula, float]:
        return self.sample.slacks([candidate.formula for candidate in self.candidates])

    # Their proofs

    def first_proved(self, candidates: list[Candidate]) -> Answer | None:
        return next(filter(None, map(self.proved, candidates[:_ATTEMPTS])), None)

    def _proved(self, candidate: Candidate) -> Answer | None:
        """The form, if the checker accepts that it is defined and that every x from it on will do."""
        inequality, formula, plan = self.inequality, candidate.formula, candidate.plan
        if not all(proves(claim, inequality.parameter_domain) for claim in self._idle(candidate)):
            return None
        stones = (*self._pruning(candidate), *plan.defining)
        defined = Argument(Statement(formula <= formula, inequality.domain), defining=stones)
        if (first := self.argument(candidate).proof()) and (second := defined.proof()):
            steps, conclusion = plan.steps, inequality.from_on(formula)
            if not steps or steps[-1].display != conclusion:
                steps += (Step(say("Altogether, it is enough that"), conclusion),)
            return Answer(Form(formula, steps), first + second)
        return None

    def _argument(self, candidate: Candidate) -> Argument:
        inequality, planned = self.inequality, candidate.plan.argument
        domain = inequality.domain.where(inequality.from_on(candidate.formula))
        stones = (*self._pruning(candidate), *planned.via)
        return replace(planned, statement=Statement(inequality.relation, domain), via=stones)

    def _pruning(self, candidate: Candidate) -> list[Use]:
        return [searched(claim, self.inequality.parameter_domain).at() for claim in self._idle(candidate)]

    def _idle(self, candidate: Candidate) -> Iterator[Relation]:
        """What must be proved for a pruned bound to equal the plan's."""
        bound = candidate.plan.bound
        for part in filter(side_of, dict.fromkeys(bound.walk())) if bound and candidate.is_pruned else ():
            kept = self._pruned(part, _LONGEST_PRUNED if part is bound else _LONGEST_PRUNED_INSIDE)
            for arg in (self._pruned(arg, _LONGEST_PRUNED_INSIDE) for arg in part.parts):
                if arg != kept and not (side_of(kept) and arg in kept.parts):
                    yield kept >= arg if side_of(part) > 0 else kept <= arg


def _by_cases(inequality: Inequality, plans: list[Plan]) -> Iterator[Plan]:
    """If one condition decides whether anything is asked of x, plans that tell the two cases apart."""
    conditions, near = {c for plan in plans for c in plan.conditions}, inequality.near_end
    if len(conditions) != 1 or near is None:
        return
    (condition,) = conditions
    hard, easy = inequality.where(condition), sufficient_plans(inequality.where(condition.negated()))
    for plan in sufficient_plans(hard) if easy and not easy[0].bound else ():
        bound = Choice(condition, _shortest(plan.bound or near, hard), near)
        statement = Statement(inequality.relation, inequality.domain.where(inequality.from_on(bound)))
        cases = Cases(condition, (plan.argument.at(),), (easy[0].argument.at(),))
        step = Step(say("That needs {}. Otherwise it holds on the whole range.", condition))
        yield Plan(bound, Argument(statement, (cases,)), (*plan.steps, step), defining=plan.defining)


def _closed(bound: Formula, inequality: Inequality) -> list[Formula]:
    """Plans for a strict inequality ask for x > bound, and a size must suffice with equality too."""
    sense = inequality.sense
    if not inequality.strict:
        return [bound]
    if inequality.whole:
        return [call(ROUNDING[-sense], bound) + sense, bound + sense]
    return [regrouped(Fraction(100 + sense, 100) * bound), bound + Fraction(sense, 100)]


def _shortest(formula: Formula, inequality: Inequality) -> Formula:
    """Repeated parts and cases are best kept as they are."""
    if size(formula) > min(3 * operations(formula), _LONGEST_REWRITTEN) or isinstance(formula, Choice):
        return regrouped(formula)
    return shortest(formula, knowledge(inequality.domain))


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
