"""What the methods of inversion work on, and what they give back.

A `Task` is an inequality to be solved for x. A method reduces it to simpler tasks, and from each
`Plan` for those it makes one for its own: a bound on x, the argument that the bound suffices, and
that argument in words. Plans are cheap and unchecked; only the best few are ever proved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from symbounds.algebra.abbreviate import fresh
from symbounds.algebra.factor import cancel, factor, vanishes
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable, regrouped, size
from symbounds.algebra.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    Knowledge,
    Signs,
)
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, ZERO, Atom, Monomial, Term, number, total, variable
from symbounds.core.domain import Domain, Statement
from symbounds.core.errors import BadInput
from symbounds.core.formula import Call, Formula, Name, Operator, Relation, call
from symbounds.core.steps import Step, Words, say
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Cases, Stone, Use, defined, lemma
from symbounds.prove.prover import knowledge, proves


def shortest(formula: Formula, known: Knowledge) -> Formula:
    """The formula as it stands, or rewritten from its normal form if the checker will see that they agree."""
    plain = regrouped(formula)
    with suppress(BadInput):
        term = normalize(formula, known)
        if (
            len(term) <= 12
            and len(repr(term)) < 600
            and size(tidy := readable(term)) <= size(plain)
            and normalize(tidy, known) == term
        ):
            return tidy
    return plain


@dataclass(frozen=True, eq=False)
class Plan:
    """The task's inequality holds wherever x is beyond the bound; everywhere, if there is none."""

    bound: Formula | None
    argument: Argument
    steps: tuple[Step, ...]
    doubts: tuple[Relation, ...] = ()  # undecided: an exact bound needs them, and any other would gain
    gapless: bool = True  # whether it is known to fail at every x short of an exact bound

    defining: tuple[Stone, ...] = ()  # what shows that the bound is defined

    def with_gap(self) -> Plan:
        return replace(self, gapless=False)


Option = tuple[Formula, Sequence[Stone], Words]  # a value for a named quantity, why it will do, and in words


@dataclass(frozen=True, eq=False)
class Task:
    goal: Relation
    x: Name
    domain: Domain
    sense: int  # 1 if large x satisfy the goal, -1 if small x do
    exact: bool  # whether only equivalences may be used
    search: Callable[[Task], Iterator[Plan]]
    tried: tuple[str, ...] = ()  # the methods that led here
    unsigned: list[Term] | None = None  # collects the coefficients whose sign was needed and not found

    # The goal, as a term that must be nonnegative (or positive)

    @cached_property
    def n(self) -> Normalizer:
        return Normalizer(knowledge(self.domain))

    @cached_property
    def atom(self) -> Atom:
        return variable(self.x.text)

    @cached_property
    def _cleared(self) -> tuple[Term, Term]:
        """The goal's excess as a positive multiplier times a term with no factor of known sign."""
        coefficient, factors = factor(self.n.term(self.goal.excess))
        multiplier, rest = number(abs(coefficient)), number(1 if coefficient > 0 else -1)
        for f, e in factors.items():
            alone = len(f) > 1 and e > 0 and sum(len(g) > 1 and self.moves(g) for g in factors) == 1
            sign = 0 if alone and self.moves(f) else self.sign(f)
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

    @property
    def strict(self) -> bool:
        return self.goal.op in ("<", ">")

    def moves(self, term: Term) -> bool:
        return self.atom in term.variables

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
        return proves(claim, self.domain if self.x in claim.variables() else self.domain.without(self.x))

    def fact(self, claim: Relation) -> Use:
        """A claim about the parameters, as a stepping stone that is proved with x out of the way."""
        parameters = self.domain.without(self.x)
        return lemma(claim, parameters).at({name: name for name in parameters.names() - parameters.integers})

    def has(self, term: Term, signs: Signs) -> bool:
        if self.n.knows(term, signs):
            return True
        op: dict[Signs, Operator] = {POSITIVE: ">", NONNEGATIVE: ">=", NEGATIVE: "<", NONPOSITIVE: "<="}
        return not self.n.knows(-term, signs) and self.proves(
            Relation(literal(term), op[signs], literal(ZERO))
        )

    def sign(self, term: Term) -> int:
        """1 if the term is proved positive, -1 if negative, and otherwise 0."""
        return 1 if self.has(term, POSITIVE) else -1 if self.has(term, NEGATIVE) else 0

    def note(self, *coefficients: Term) -> None:
        """Record those whose sign is not known, for the message that may follow."""
        if self.unsigned is not None:
            self.unsigned.extend(c for c in coefficients if not self.sign(c))

    # Simpler tasks

    def at_least(self, larger: Formula, smaller: Formula) -> Relation:
        """As strict as the goal, and with x on the left if it is on one side only."""
        relation = lemmas.at_least(larger, smaller, self.strict)
        return relation if self.x in larger.variables() else relation.mirrored()

    def beyond(self, bound: Formula) -> Relation:
        return lemmas.beyond(self.x, bound, self.sense, self.strict)

    def name(self, letters: str) -> Name:
        return fresh(letters, self.domain.names() | self.goal.variables())

    def within(self, *facts: Relation) -> Task:
        return replace(self, domain=self.domain.where(*facts))

    def plans(self, goal: Relation, method: str, *facts: Relation) -> list[Plan]:
        domain = self.domain.where(*facts)
        return list(self.search(replace(self, goal=goal, domain=domain, tried=(*self.tried, method))))

    @property
    def rough(self) -> bool:
        """Whether a bound is wanted only as the start of an iteration, or to meet a side condition."""
        return bool({"start", "fact"} & set(self.tried))

    # Plans for this task, from plans for those

    def scaled(self, excess: Term, by: Term = ONE) -> list[Stone]:
        """The last step of an argument that ends in excess >= 0, where our term is `by` times that."""
        multiplier = self._cleared[0] * by
        if multiplier.rational is not None:
            return []
        return [lemmas.scaling(self.strict).at(c=literal(multiplier), u=literal(excess))]

    def plan(self, bound: Formula | None, via: Iterable[Stone | Cases], *steps: Step, **more: Any) -> Plan:
        statement = Statement(
            self.goal, self.domain if bound is None else self.domain.where(self.beyond(bound))
        )
        argument = Argument(statement, tuple(via), (defined(self.goal.excess, self.domain).at(),))
        return Plan(bound, argument, steps, **more)

    def following(self, parts: Sequence[Plan], stones: Iterable[Stone], *steps: Step) -> Plan:
        """The goal follows, by these stones, from the goals of all the parts."""
        return self.plan(
            self._furthest([part.bound for part in parts if part.bound]),
            [*(stone for part in parts for stone in (*part.defining, part.argument.at())), *stones],
            *steps,
            *(step for part in parts for step in part.steps),
            doubts=tuple(doubt for part in parts for doubt in part.doubts),
            gapless=all(part.gapless for part in parts),
            defining=tuple(stone for part in parts for stone in part.defining),
        )

    def _furthest(self, bounds: list[Formula]) -> Formula | None:
        function = "max" if self.sense > 0 else "min"
        flat = [b.args if isinstance(b, Call) and b.function == function else (b,) for b in bounds]
        kept = list(dict.fromkeys(b for group in flat for b in group))
        for bound in kept[:]:
            gaps = (self.n.term((other - bound) * self.sense) for other in kept if other is not bound)
            if any(self.n.knows(gap, NONNEGATIVE) for gap in gaps):
                kept.remove(bound)
        return call(function, *kept) if len(kept) > 1 else kept[0] if kept else None

    def reduced(self, goal: Relation, method: str, stones: Sequence[Stone], words: Words) -> Iterator[Plan]:
        """Plans through a simpler goal, from which ours follows by these stones."""
        for part in self.plans(goal, method):
            yield self.following([part], stones, Step(words, goal))

    def jointly(
        self, goals: Sequence[Relation], method: str, stones: Sequence[Stone], words: Words
    ) -> Iterator[Plan]:
        """Plans through several goals at once. The k-th plan for each makes our k-th."""
        found = [self.plans(goal, method) for goal in goals]
        step = Step(words + say(" ") + say(" and ").join([say("{}", goal) for goal in goals]) + say("."))
        for k in range(max(map(len, found)) if all(found) else 0):
            yield self.following([plans[min(k, len(plans) - 1)] for plans in found], stones, step)

    def given(self, fact: Relation, method: Callable[[Task], Iterable[Plan]]) -> Iterator[Plan]:
        """The method's plans where a fact holds. Unless it always does, x must be far enough for that too."""
        if self.proves(fact):
            yield from method(self)
        elif self.x in fact.variables():
            narrowed = replace(self, domain=self.domain.where(fact), tried=(*self.tried, "given"))
            for first, then in product(self.plans(fact, "fact")[:1], list(method(narrowed))):
                if not self.exact:
                    yield self.following([first, then], [], Step(say("We may ask that {}.", fact)))
                elif first.bound and then.bound and not first.doubts:
                    past = (then.bound - first.bound) * self.sense > 0
                    if proves(past, self.domain.without(self.x).where(*then.doubts)):
                        yield then.with_gap()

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
            yield self.plan(
                part.bound and part.bound.substitute(values),
                [*before, part.argument.at(values), *after],
                *steps,
                Step(words),
                *part.steps,
                doubts=tuple(doubt.substitute(values) for doubt in part.doubts),
                gapless=part.gapless,
                defining=(*before, *(stone.substitute(values) for stone in part.defining)),
            )
