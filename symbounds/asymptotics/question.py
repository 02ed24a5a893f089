"""A question about a rate, and its answer in the asker's symbols: a leading term, or why there is none."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import TypeAlias

from symbounds.algebra.abbreviate import fresh
from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable, readable_relation
from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE, Knowledge
from symbounds.algebra.term import ONE, Atom, Term, product, variable
from symbounds.asymptotics.approach import Approach
from symbounds.asymptotics.argument import Piece, on_formula, on_solution
from symbounds.asymptotics.expansion import OnlyOrder
from symbounds.asymptotics.implicit.constants import CONSTANT, NoConstant
from symbounds.asymptotics.implicit.solution import NotLast
from symbounds.asymptotics.problem import Problem
from symbounds.asymptotics.scale import STRICT, Depends, Leading, NoRate, Scale
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, TooLarge, Undecided, Undefined
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Relation, add
from symbounds.core.steps import Step, Words, say
from symbounds.notation.text import text

Limit: TypeAlias = tuple[Name, Formula]


@dataclass(frozen=True)
class Answer:
    terms: tuple[Formula, ...] = ()
    order: Formula | None = None
    exact: bool = False  # the terms add up to the whole
    conditions: tuple[Relation, ...] = ()  # what the limit demands of the parameters
    reason: Words = Words()  # why there is no leading term
    cases: tuple[Relation, ...] = ()  # assumptions that might each settle it


@dataclass(frozen=True)
class Question:
    """The rate of `subject`; if there is an equation, with `unknown` at its last solution.

    `oracle` gives the knowledge of a domain of parameters, and is told which variable moves.
    """

    oracle: Callable[[Domain, Atom], Knowledge]
    subject: Formula
    limit: Limit
    domain: Domain
    equation: Relation | None = None
    unknown: Name | None = None
    terms: int = 1
    is_unique: bool = False  # whether the equation is known to have one solution at most

    @property
    def asked(self) -> Formula | Relation:
        return self.subject if self.equation is None else self.equation

    @property
    def approaching(self) -> Words:
        return say("{} → {}", *self.limit)

    def answer(self) -> Answer:
        """The two sides of a finite point must agree."""
        answers = sorted(map(self._answer, self._problems), key=lambda a: len(text(add(*a.terms))))
        first, second = answers[0], answers[-1]
        if first is second:
            return first
        if not (first.terms and second.terms):
            return replace(second if first.terms else first, order=None)
        if any(normalize(a - b) for a, b in zip_longest(first.terms, second.terms, fillvalue=ZERO)):
            name, point = self.limit
            reason = say("the two sides of the limit differ; assume {} or {}", name > point, name < point)
            return Answer(reason=reason, cases=(name > point, name < point))
        return replace(first, conditions=tuple(c for c in first.conditions if c in second.conditions))

    def value(self) -> Formula | None:
        """The limit itself."""
        value, *others = {problem.limit(self.subject) for problem in self._problems}
        return None if value is None or others else self._spelled(readable(value))

    def argument(self) -> list[Step]:
        """The steps that lead to the answer, for a reader."""
        problem = self._problems[0]

        def expand(formula: Formula, length: int) -> list[Piece]:
            if self.limit[0] not in formula.variables():
                return [Piece(formula, self._size(problem, Scale()))]
            with suppress(NoRate, Undefined):
                leads = problem.expansion(formula, length).terms
                return [Piece(self._written(problem, x), self._size(problem, x.scale)) for x in leads]
            return []

        opening = Step(say("Let {}, with the other parameters fixed.", self.approaching))
        if self.equation is None or self.unknown is None:
            return [opening, *on_formula(self.subject, self.limit[0], expand)]
        _, root = problem.solve(self.equation, self.is_unique)
        terms, h = [self._written(problem, lead) for lead in root.terms], fresh("h eta xi", self._names)
        steps = [opening, *on_solution(self.equation, self.unknown, terms, None if root.exact else h)]
        closing = Step(say("Counting zeros by Rolle's theorem leaves no later solution."))
        return steps if self.is_unique else [*steps, closing]

    @cached_property
    def _problems(self) -> list[Problem]:
        """One for each side from which the domain reaches the limit."""
        self._require_independent()
        name, point = self.limit
        fixed = self.domain.without(name).without(self.unknown or name)
        others = [relation for relation in self.domain.relations if relation not in fixed.relations]
        if name in self.domain.integers:
            if point not in (INFINITY, -INFINITY):
                raise BadInput(f"{text(name)} is whole, so it cannot tend to {text(point)}. Let it be real.")
            fixed &= Domain(integers=frozenset([Name(name.text)]))
        oracle = self.oracle(fixed, variable(name.text))
        found = [Problem(approach, oracle, others, self.unknown) for approach in Approach.every(name, point)]
        if reached := [problem for problem in found if problem.demands is not None]:
            return reached
        held = " and ".join(text(r) for r in others if self.unknown not in r.variables())
        raise BadInput(
            f"{text(self.approaching)} is impossible while {held} and the other variables stay fixed."
            " Change the limit or the assumptions."
        )

    def _require_independent(self) -> None:
        name, point = self.limit
        if name == self.unknown or {name, self.unknown} & point.variables():
            raise BadInput(
                f"in the limit {text(self.approaching)}, the variable must differ from the unknown,"
                " and the target must hold neither."
            )
        for moving in filter(None, (name, self.unknown)):
            if inside := (moving.variables() - {moving}) & self.asked.names():
                raise BadInput(
                    f"{text(moving)} cannot vary while {text(min(inside, key=text))} stays fixed."
                    " Give it a name of its own."
                )

    def _answer(self, problem: Problem) -> Answer:
        conditions = tuple(readable_relation(*demand).map(self._spelled) for demand in problem.demands or ())
        try:
            solved = None if self.equation is None else problem.solve(self.equation, self.is_unique)
            if solved is None:
                found = problem.expansion(self.subject, self.terms)
            elif self.subject == self.unknown:
                found = problem.solution(*solved, self.terms)
            else:
                found = problem.along(*solved, self.subject)
        except OutOfTime:
            raise
        except Undefined as error:
            raise Undefined(
                f"the formula is undefined as {text(self.approaching)}: it has {error}."
                " Correct it or the limit."
            ) from None
        except (Undecided, TooLarge) as error:
            return replace(self._failure(problem, error), conditions=conditions)
        terms = tuple(self._written(problem, lead) for lead in found.terms)
        order = self._size(problem, found.terms[0].scale) if terms else ZERO
        return Answer(terms or (ZERO,), order, found.exact, conditions)

    def _failure(self, problem: Problem, error: SymboundsError) -> Answer:
        if isinstance(error, NoConstant) and _is_public(error.equation, CONSTANT):
            c = fresh("c C kappa", self._names)
            root = readable_relation(error.equation, NULL).substitute({Name(CONSTANT.label): c})
            words = "the constant in {} would solve {}, and no closed form was found for it"
            return Answer(reason=say(words, c * self._size(problem, error.scale), root.map(self._spelled)))
        if isinstance(error, NotLast):
            found = add(*(self._written(problem, lead) for lead in error.root.terms[:1]))
            words = "a solution is asymptotic to {}, but a later one could not be ruled out"
            return Answer(reason=say(words, found))
        if isinstance(error, Depends) and (doubts := [d for d in error.doubts if d and _is_public(d)]):
            return self._dependence(problem, doubts[0])
        if isinstance(error, Depends):
            held = set().union(*(literal(doubt).names() for doubt in error.doubts)) & self._names.keys()
            listed = say(" and ").join([say("{}", self._names[name]) for name in sorted(held, key=text)])
            blame = say(", and that may depend on {}", listed) if held else Words()
            return Answer(reason=say("it turns on a sign that was not found") + blame)
        order = self._size(problem, error.scale) if isinstance(error, OnlyOrder) else None
        return Answer(order=order, reason=say("{}", str(error).rstrip(".")))

    def _dependence(self, problem: Problem, doubt: Term) -> Answer:
        """The cases that the sign of this term in the parameters leaves."""
        doubt = product(f for f in factor(doubt).factors if problem.oracle.sign(f) not in STRICT)
        if not doubt.variables:
            return Answer(reason=say("it turns on the sign of a number that could not be told from 0"))
        tie = readable_relation(doubt, NULL).map(self._spelled)
        possible = [signs for signs in (POSITIVE, NEGATIVE) if signs & problem.oracle.sign(doubt)]
        cases = tuple(readable_relation(doubt, signs).map(self._spelled) for signs in possible)
        if len(cases) == 1:
            return Answer(reason=say("it may depend on whether {}; assume {}", tie, cases[0]), cases=cases)
        words = "it depends on how {} compares with {}; say which in the assumptions"
        return Answer(reason=say(words, tie.left, tie.right), cases=cases)

    # The asker's symbols

    @cached_property
    def _names(self) -> dict[Name, Formula]:
        return {name: name for name in self.asked.names() | self.domain.names()}

    def _spelled(self, formula: Formula) -> Formula:
        return formula.substitute(self._names)

    def _written(self, problem: Problem, lead: Leading) -> Formula:
        return self._spelled(problem.approach.formula(lead, problem.oracle))

    def _size(self, problem: Problem, scale: Scale) -> Formula:
        return self._written(problem, Leading(ONE, scale))


def _is_public(term: Term, *allowed: Atom) -> bool:
    """Whether it is free of our own auxiliary variables."""
    return all(not x.label.startswith("#") for x in term.variables - set(allowed))
