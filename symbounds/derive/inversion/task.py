"""What the methods of inversion work on, and what they give back.

A `Task` is an `Inequality` at some point of the search. A method reduces it to simpler tasks, and from
each `Plan` for those it makes one for its own: a bound on x, the argument that the bound suffices, and
that argument in words. Plans are cheap and unchecked; only the best few are ever proved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from symbounds.algebra.abbreviate import fresh
from symbounds.algebra.factor import cancel, factor, vanishes
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import is_negative, regrouped, size
from symbounds.algebra.signs import (
    NEGATIVE,
    NONNEGATIVE,
    OPERATOR_OF,
    POSITIVE,
    Knowledge,
    Signs,
)
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, ZERO, Atom, Monomial, Term, number, total, variable
from symbounds.core.domain import Statement
from symbounds.core.errors import BadInput
from symbounds.core.formula import Add, Formula, Mul, Name, Number, Power, Relation, add
from symbounds.core.steps import Step, Words, say
from symbounds.derive.extrema import extremum
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Cases, Stone, Use, defined, searched
from symbounds.derive.inversion.inequality import Inequality
from symbounds.prove.prover import knowledge, proves

_MOST_MONOMIALS = 12  # of a normal form that is worth writing out
_LONGEST_TERM = 600  # of the same, in characters

# What the search must remember of the way to a task: the methods that are used only once, and
# whether the task is a side condition or the start of an iteration.
Mark: TypeAlias = Literal["denominator", "frozen", "shares", "shifted", "side", "start", "tangent"]


def oriented(formula: Formula, known: Knowledge) -> Formula:
    """With each bracket that is evidently negative turned round: (1 - γ)³ for -(γ - 1)³."""

    def turned(x: Formula) -> Formula:
        if isinstance(x, Add):
            terms = [regrouped(term) for term in x.terms]
            if all(map(is_negative, terms)) or known.sign(normalize(x, known)) == NEGATIVE:
                return -regrouped(add(*(-term for term in terms)))
        return x

    def visit(x: Formula) -> Formula:
        match x := x.map(visit):
            case Mul():
                return x.map(turned)
            case Power(base, Number(r)) if r.denominator == 1 and (negative := turned(base)) != base:
                return (-1) ** (r.numerator % 2) * regrouped(-negative) ** r
        return x

    found = visit(formula)
    return formula if found == formula else regrouped(found)


def shortest(formula: Formula, known: Knowledge) -> Formula:
    """The formula as it stands, or rewritten from its normal form if the checker will see that they agree."""
    plain = regrouped(formula)
    with suppress(BadInput):
        term = normalize(formula, known)
        if len(term) <= _MOST_MONOMIALS and len(repr(term)) < _LONGEST_TERM:
            rewritten = oriented(readable(term), known)
            if size(rewritten) <= size(plain) and normalize(rewritten, known) == term:
                return rewritten
    return plain


@dataclass(frozen=True, eq=False)
class Plan:
    """The task's inequality holds wherever x is beyond the bound; everywhere, if there is none."""

    bound: Formula | None
    argument: Argument
    steps: tuple[Step, ...]
    conditions: tuple[
        Relation, ...
    ] = ()  # an exact bound needs them, and any other would be shorter for them
    gapless: bool = True  # whether the inequality is known to fail at every x short of an exact bound
    keeps_order: bool = True  # False if the bound is known to grow faster than the threshold
    defining: tuple[Stone, ...] = ()  # what shows that the bound is defined

    def with_gap(self) -> Plan:
        return replace(self, gapless=False)


class Option(NamedTuple):
    """A value for a free quantity, the stones that show it will do, and that argument in words."""

    value: Formula
    stones: Sequence[Stone]
    words: Words


@dataclass(frozen=True, eq=False, kw_only=True)
class Task(Inequality):
    exact: bool  # whether only equivalences may be used
    search: Callable[[Task], Iterator[Plan]]
    unsigned: list[Term] | None  # collects the coefficients whose sign was needed and not found
    depth: int = 0
    marks: frozenset[Mark] = frozenset()
    trail: tuple[Task, ...] = ()  # the tasks that led to this one

    # The inequality, as a term that must be nonnegative (or positive)

    @cached_property
    def n(self) -> Normalizer:
        return Normalizer(knowledge(self.domain))

    @cached_property
    def atom(self) -> Atom:
        return variable(self.x.text)

    @cached_property
    def _cleared(self) -> tuple[Term, Term]:
        """The excess as a positive multiplier times a term with no factor of known sign."""
        coefficient, factors = factor(self.n.term(self.relation.excess))
        multiplier, rest = number(abs(coefficient)), number(1 if coefficient > 0 else -1)
        moving_sums = [f for f in factors if len(f) > 1 and self.moves(f)]
        for f, e in factors.items():
            sign = 0 if moving_sums == [f] and e > 0 else self.sign(f)  # its sign is the very question
            if sign:
                multiplier, rest = multiplier * (f * sign) ** e, rest * sign ** (e.p % 2)
            else:
                rest *= f**e
        return multiplier, rest

    @property
    def term(self) -> Term:
        return self._cleared[1]

    @cached_property
    def groups(self) -> dict[Monomial, Term]:
        """The term's monomials in x, each with its coefficient."""
        return collect(self.term, self.atom)

    @cached_property
    def moving_atoms(self) -> list[Atom]:
        return [a for a in self.term.atoms() if self.atom in a.variables]

    def moves(self, term: Term) -> bool:
        """Whether the term depends on x."""
        return self.atom in term.variables

    def is_logarithmic(self, term: Term) -> bool:
        """Whether x stands under a logarithm in the term."""
        return any(a.head == "log" and self.moves(a.term) for a in term.all_atoms())

    def monomials(self, *terms: Term) -> set[Monomial]:
        return {m for term in terms for m in collect(term, self.atom)}

    def combination(self, basis: Sequence[Term], of: Term | None = None) -> list[Term] | None:
        """Coefficients, free of x, with which the basis adds up to the term: Gaussian elimination."""
        target = self.term if of is None else of
        if not basis:
            return [] if vanishes(target) else None
        first, *rest = basis
        pivots = collect(first, self.atom)
        if not pivots:
            return None
        pivot = min(pivots, key=lambda m: (len(pivots[m]), len(pivots[m].variables), m.key))
        share, *shares = (
            self.n.divide(collect(t, self.atom).get(pivot, ZERO), pivots[pivot]) for t in (target, *rest)
        )
        reduced = [cancel(b - first * s) for b, s in zip(rest, shares, strict=True)]
        found = self.combination(reduced, cancel(target - first * share))
        if found is None:
            return None
        return [cancel(share - total(c * s for c, s in zip(found, shares, strict=True))), *found]

    # What is proved of the domain

    def proves(self, claim: Relation) -> bool:
        return proves(claim, self.domain if self.x in claim.variables() else self.parameter_domain)

    def fact(self, claim: Relation) -> Use:
        """A claim about the parameters, as a stepping stone that is proved with x out of the way."""
        parameters = self.parameter_domain
        return searched(claim, parameters).at(
            {name: name for name in parameters.names() - parameters.integers}
        )

    def has(self, term: Term, signs: Signs) -> bool:
        """Whether the term is proved to have one of these signs."""
        if self.n.knows(term, signs) or self.n.knows(-term, signs):
            return self.n.knows(term, signs)
        return self.proves(Relation(literal(term), OPERATOR_OF[signs], literal(ZERO)))

    def sign(self, term: Term) -> int:
        """1 if the term is proved positive, -1 if negative, and otherwise 0."""
        return 1 if self.has(term, POSITIVE) else -1 if self.has(term, NEGATIVE) else 0

    def note_unsigned(self, *coefficients: Term) -> None:
        """Record those whose sign is not known, for the message that may follow."""
        if self.unsigned is not None:
            self.unsigned.extend(c for c in coefficients if not self.sign(c))

    # Simpler tasks

    def at_least(self, larger: Formula, smaller: Formula) -> Relation:
        """As strict as our inequality, and with x on the left if it is on one side only."""
        relation = lemmas.at_least(larger, smaller, self.strict)
        return relation if self.x in larger.variables() else relation.mirrored()

    def beyond(self, bound: Formula) -> Relation:
        return lemmas.beyond(self.x, bound, self.sense, self.strict)

    def name(self, letters: str) -> Name:
        return fresh(letters, self.domain.names() | self.relation.variables())

    def marked(self, mark: Mark) -> Task:
        return replace(self, marks=self.marks | {mark})

    @property
    def rough(self) -> bool:
        """Whether a bound is wanted only as the start of an iteration, or to meet a side condition."""
        return bool(self.marks & {"start", "side"})

    @property
    def is_circular(self) -> bool:
        """Whether the search has been here before, as when it exponentiates what it took logarithms of."""
        here = self.marks, self.domain, self.relation
        return any((t.marks, t.domain, t.relation) == here for t in self.trail[:-1])

    def plans(self, goal: Relation, *facts: Relation) -> list[Plan]:
        """The plans for another inequality in x, where these facts hold."""
        task = replace(self.where(*facts), relation=goal, depth=self.depth + 1, trail=(*self.trail, self))
        return list(self.search(task))

    # Plans for this task, from plans for those

    def scaled(self, excess: Term, by: Term = ONE) -> list[Stone]:
        """The last step of an argument that ends in excess >= 0, where our term is `by` times that."""
        multiplier = self._cleared[0] * by
        if multiplier.rational is not None:
            return []
        return [lemmas.scaling(self.strict).at(c=literal(multiplier), u=literal(excess))]

    def plan(self, bound: Formula | None, via: Iterable[Stone | Cases], *steps: Step) -> Plan:
        domain = self.domain if bound is None else self.domain.where(self.beyond(bound))
        defining = (defined(self.relation.excess, self.domain).at(),)
        return Plan(bound, Argument(Statement(self.relation, domain), tuple(via), defining), steps)

    def following(self, parts: Sequence[Plan], stones: Iterable[Stone], *steps: Step) -> Plan:
        """Our inequality follows, by these stones, from those of all the parts."""
        bounds = [part.bound for part in parts if part.bound]
        plan = self.plan(
            extremum(self.sense, bounds, self._evidently_reaches) if bounds else None,
            [*(stone for part in parts for stone in (*part.defining, part.argument.at())), *stones],
            *steps,
            *(step for part in parts for step in part.steps),
        )
        return replace(
            plan,
            conditions=tuple(condition for part in parts for condition in part.conditions),
            gapless=all(part.gapless for part in parts),
            keeps_order=all(part.keeps_order for part in parts),
            defining=tuple(stone for part in parts for stone in part.defining),
        )

    def _evidently_reaches(self, a: Formula, b: Formula) -> bool:
        return self.n.knows(self.n.term((a - b) * self.sense), NONNEGATIVE)

    def reduced(self, goal: Relation, stones: Sequence[Stone], words: Words) -> Iterator[Plan]:
        """Plans through a simpler goal, from which our inequality follows by these stones."""
        for part in self.plans(goal):
            yield self.following([part], stones, Step(words, goal))

    def jointly(self, goals: Sequence[Relation], stones: Sequence[Stone], words: Words) -> Iterator[Plan]:
        """Plans through several goals at once. The k-th plan for each makes our k-th."""
        found = [self.plans(goal) for goal in goals]
        step = Step(say("{} {}.", words, say(" and ").join([say("{}", goal) for goal in goals])))
        for k in range(max(map(len, found)) if all(found) else 0):
            yield self.following([plans[min(k, len(plans) - 1)] for plans in found], stones, step)

    def given(self, fact: Relation, method: Callable[[Task], Iterable[Plan]]) -> Iterator[Plan]:
        """The method's plans where a fact holds. Unless it always does, x must be far enough for that too."""
        if self.proves(fact):
            yield from method(self)
        elif self.x in fact.variables() and (meeting := self.marked("side").plans(fact)):
            first = meeting[0]
            for then in method(replace(self.where(fact), depth=self.depth + 1)):
                if not self.exact:
                    yield self.following([first, then], [], Step(say("We may ask that {}.", fact)))
                elif self._is_past(then, first):
                    yield then.with_gap()

    def _is_past(self, plan: Plan, other: Plan) -> bool:
        if not plan.bound or not other.bound or other.conditions:
            return False
        gap = (plan.bound - other.bound) * self.sense
        return proves(gap > 0, self.parameter_domain.where(*plan.conditions))

    def choosing(
        self,
        name: Name,
        parts: Sequence[Plan],
        options: Iterable[Option],
        stones: Sequence[Stone],
        *steps: Step,
    ) -> Iterator[Plan]:
        """Plans from those for a goal that holds a free quantity: one for each value that it may take."""
        for (value, reasons, words), part in product(options, parts):
            values = {name: value}
            before = [stone for stone in reasons if self.x not in stone.variables()]
            after = [stone.substitute(values) for stone in (*reasons[len(before) :], *stones)]
            plan = self.plan(
                part.bound and part.bound.substitute(values),
                [*before, part.argument.at(values), *after],
                *steps,
                Step(words),
                *part.steps,
            )
            yield replace(
                plan,
                conditions=tuple(condition.substitute(values) for condition in part.conditions),
                gapless=part.gapless,
                keeps_order=part.keeps_order,
                defining=(*before, *(stone.substitute(values) for stone in part.defining)),
            )
