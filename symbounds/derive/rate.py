"""The leading term of a formula, or of the solution of an equation, as one variable tends to a limit.

The mathematics is in `symbounds.asymptotics`. This file gives it the prover as its sign oracle,
tries each side from which the domain lets the limit be approached, and words the answer.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable, readable_relation
from symbounds.algebra.signs import NEGATIVE, NULL, OPERATOR_OF, POSITIVE, Knowledge, Signs
from symbounds.algebra.term import Atom, Term, product, variable
from symbounds.asymptotics.approach import Approach
from symbounds.asymptotics.argument import Piece, asymptotic, reasons
from symbounds.asymptotics.expansion import OnlyOrder
from symbounds.asymptotics.problem import Problem
from symbounds.asymptotics.scale import Depends, Leading, NoRate
from symbounds.asymptotics.solution import NoConstant
from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, TooLarge, Undecided, Undefined
from symbounds.core.formula import INFINITY, ZERO, Add, Formula, Name, Order, Relation, equal
from symbounds.core.steps import Form, Row, Step, Words, say
from symbounds.notation.display import Shown
from symbounds.notation.read import read_domain, read_formula, read_limit, read_name, read_relation
from symbounds.notation.text import text
from symbounds.prove import prover
from symbounds.prove.domains import added, settle

Limit = tuple[Name, Formula]
MOST_TERMS = 20


def rate(
    formula: object,
    limit: object,
    solve_for: object = None,
    assume: object = None,
    terms: int = 1,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Rate:
    """The leading term of a formula in a limit such as "m -> oo" or "eps -> 0", the other variables fixed.

    With `solve_for`, the formula is an equation, and the rate is that of its last solution.
    With `terms` above 1, `.expansion` has that many terms.
    """
    if type(terms) is not int or not 1 <= terms <= MOST_TERMS:
        raise BadInput(f"terms must be a whole number from 1 to {MOST_TERMS}, not {terms!r}.")
    name, point = read_limit(limit)
    given = read_domain(assume, formula, limit, solve_for)
    unknown = None if solve_for is None else read_name(solve_for)
    asked = _read_expression(formula) if unknown is None else read_relation(formula)
    for needed in filter(None, (name, unknown)):
        if needed not in asked.variables():
            raise BadInput(f"{text(needed)} does not occur in {text(asked)}. Name one of its variables.")
    with time_limit(timeout):
        domain = settle([asked], given, positive=True, unknown=unknown or name)
        question = _Question(
            asked if isinstance(asked, Formula) else unknown, (name, point), domain, terms=terms
        )
        if isinstance(asked, Relation):
            question = replace(question, equation=equal(asked.left, asked.right), unknown=unknown)
        return Rate(question, added(domain, given), timeout)


def rate_of(formula: Formula, limit: Limit, domain: Domain) -> Rate:
    return Rate(_Question(formula, limit, domain))


def rate_of_solution(equation: Relation, unknown: Name, limit: Limit, domain: Domain) -> Rate:
    """The rate of the last value of the unknown at which the two sides cross."""
    return rate_along(unknown, equation, unknown, limit, domain)


def rate_along(formula: Formula, equation: Relation, unknown: Name, limit: Limit, domain: Domain) -> Rate:
    """The rate of a formula that holds the unknown, at the last solution of the equation."""
    return Rate(_Question(formula, limit, domain, equal(equation.left, equation.right), unknown))


def limit_of(formula: Formula, limit: Limit, domain: Domain) -> Formula | None:
    """A formula in the parameters, INFINITY or -INFINITY; None if no limit was established."""
    question = _Question(formula, limit, domain)
    try:
        value, *others = {problem.limit(formula) for problem in question.problems()}
    except OutOfTime:
        raise
    except SymboundsError:
        return None
    return None if value is None or others else question.spelled(readable(value))


def _read_expression(formula: object) -> Formula:
    try:
        read_relation(formula)
    except BadInput:
        return read_formula(formula)
    raise BadInput("this is a relation. Name its unknown with `solve_for`, or give one side of it.")


class _Prover:
    """The sign oracle: what is evident of the parameters, and then a short search for a proof."""

    def __init__(self, domain: Domain, moving: Atom, evident: Knowledge | None = None) -> None:
        self.domain, self.moving, self.evident = domain, moving, evident or prover.knowledge(domain)

    @property
    def variables(self) -> frozenset[Atom]:
        return self.evident.variables

    def sign(self, term: Term) -> Signs:
        signs = self.evident.sign(term)
        if signs in (NEGATIVE, NULL, POSITIVE) or self.moving in term.variables:
            return signs
        return signs & prover.sign(term, self.domain)

    def whole(self, term: Term) -> bool:
        return self.evident.whole(term)

    def assume(self, term: Term, signs: Signs) -> Knowledge:
        if self.moving in term.variables:
            return self.evident.assume(term, signs)
        relation = Relation(literal(term), OPERATOR_OF[signs], ZERO)
        return _Prover(self.domain.where(relation), self.moving, self.evident.assume(term, signs))

    def with_integer(self, x: Atom) -> Knowledge:
        return _Prover(
            self.domain & Domain(integers=frozenset([Name(x.label)])),
            self.moving,
            self.evident.with_integer(x),
        )


@dataclass(frozen=True)
class _Answer:
    terms: tuple[Formula, ...] = ()
    order: Formula | None = None
    exact: bool = False
    conditions: tuple[Relation, ...] = field(default=(), compare=False)
    reason: Words = field(default=Words())  # why there is no leading term
    doubt: Term | None = None  # whose sign would decide it


@dataclass(frozen=True)
class _Question:
    subject: Formula
    limit: Limit
    domain: Domain
    equation: Relation | None = None
    unknown: Name | None = None
    terms: int = 1

    def problems(self) -> list[Problem]:
        """One for each side from which the domain reaches the limit."""
        name, point = self.limit
        for moving in filter(None, (name, self.unknown)):
            if moving.args or moving in point.variables() or name == self.unknown:
                raise BadInput(
                    f"{text(moving)} cannot vary here. The limit and the unknown must be two plain variables,"
                    " and the limit point must hold neither."
                )
        fixed = self.domain.without(name).without(self.unknown or name)
        others = [relation for relation in self.domain.relations if relation not in fixed.relations]
        whole = self.domain.integers & {name}
        if whole and point not in (INFINITY, -INFINITY):
            raise BadInput(
                f"{text(name)} is whole, so it cannot tend to {text(point)}. Drop that assumption."
            )
        oracle = _Prover(fixed & Domain(integers=whole), variable(name.text))
        found = [Problem(approach, oracle, others, self.unknown) for approach in Approach.every(name, point)]
        if reached := [problem for problem in found if problem.demands is not None]:
            return reached
        held = " and ".join(text(r) for r in others if self.unknown not in r.variables())
        raise BadInput(
            f"{text(self.approaching())} cannot happen while {held}, with the other variables fixed."
            " Change the limit or the assumptions; a variable that moves with it must be substituted."
        )

    @property
    def asked(self) -> Formula | Relation:
        return self.subject if self.equation is None else self.equation

    def approaching(self) -> Words:
        return say("{} → {}", *self.limit)

    def spelled(self, formula: Formula) -> Formula:
        """With the names as the user wrote them."""
        return formula.substitute(self._names)

    @cached_property
    def _names(self) -> dict[Name, Formula]:
        return {name: name for name in self.domain.names() | self.asked.names()}

    def piece(self, problem: Problem, lead: Leading) -> Piece:
        term = problem.approach.formula(lead, problem.oracle)
        return Piece(self.spelled(term), self.spelled(problem.approach.size(lead.scale, problem.oracle)))

    def answer(self) -> _Answer:
        """The two sides of a finite point must agree."""
        first, *others = map(self._answer, self.problems())
        if others and first != others[0]:
            plain = [[normalize(term) for term in answer.terms] for answer in (first, *others)]
            if not first.terms or plain[0] != plain[1]:
                name, point = self.limit
                reason = say("the two sides of the limit differ; assume {} or {}", name > point, name < point)
                return _Answer(reason=reason)
        return first

    def _answer(self, problem: Problem) -> _Answer:
        conditions = tuple(readable_relation(*demand).map(self.spelled) for demand in problem.demands or ())
        try:
            if self.equation is None:
                found = problem.expansion(self.subject, self.terms)
            elif self.subject == self.unknown:
                found = problem.solution(self.equation, self.terms)
            else:
                found = problem.along(self.subject, self.equation)
        except OutOfTime:
            raise
        except Undefined as error:
            where = text(self.approaching())
            raise Undefined(
                f"the formula is undefined as {where}: it has {error}. Correct it or the limit."
            ) from None
        except (Undecided, TooLarge) as error:
            return replace(self._failure(problem, error), conditions=conditions)
        pieces = [self.piece(problem, lead) for lead in found.terms] or [Piece(ZERO, ZERO)]
        return _Answer(tuple(piece.term for piece in pieces), pieces[0].order, found.exact, conditions)

    def _failure(self, problem: Problem, error: SymboundsError) -> _Answer:
        if isinstance(error, OnlyOrder):
            order = self.spelled(problem.approach.size(error.scale, problem.oracle))
            return _Answer(order=order, reason=say("{}", str(error)))
        if isinstance(error, NoConstant):
            c = Name("c'" if Name("c") in self._names else "c")
            size = c * problem.approach.size(error.scale, problem.oracle)
            root = readable_relation(error.equation, NULL).substitute({Name(error.constant.label): c})
            reason = say(
                "it may be {} where {}, but that was not solved", self.spelled(size), root.map(self.spelled)
            )
            return _Answer(reason=reason)
        doubts = [d for d in getattr(error, "doubts", ()) if all(v.label[0] != "#" for v in d.variables)]
        if not isinstance(error, Depends) or not doubts:
            return _Answer(reason=say("{}", str(error).rstrip(".")))
        factors = factor(doubts[0]).factors
        doubt = product(f for f in factors if problem.oracle.sign(f) not in (NEGATIVE, POSITIVE))
        doubt = doubt if doubt.variables else doubts[0]
        if not doubt.variables:
            return _Answer(reason=say("{} was not shown to be 0, nor to differ from it", readable(doubt)))
        sides = readable_relation(doubt, NULL).map(self.spelled)
        reason = say(
            "it depends on how {} compares with {}; say which in the assumptions", sides.left, sides.right
        )
        return _Answer(reason=reason, doubt=doubt)


class Rate(Shown):
    """`leading` is the leading term with its constant, and `order` is without it.

    A form that was not established is None, and the text of the result says why.
    """

    def __init__(
        self, question: _Question, assumed: Domain | None = None, timeout: float | None = None
    ) -> None:
        self._question, self._assumed, self._timeout = (
            question,
            assumed or Domain(),
            timeout or DEFAULT_TIMEOUT,
        )
        self._answer = question.answer()

    @property
    def limit(self) -> str:
        return text(self._question.approaching())

    @cached_property
    def leading(self) -> Any:
        return _sympy(self._formula("leading"))

    @cached_property
    def order(self) -> Any:
        return _sympy(self._formula("order"))

    @cached_property
    def expansion(self) -> Any:
        """The sum of the terms asked for, or of as many as were established."""
        return _sympy(self._formula("expansion"))

    @cached_property
    def conditions(self) -> list[Any]:
        """What was assumed of the parameters unasked, and what the limit demands of them."""
        moving = {self._question.limit[0], self._question.unknown}
        assumed = [relation for relation in self._assumed.relations if not relation.variables() & moving]
        return [_sympy(relation) for relation in (*assumed, *self._answer.conditions)]

    @property
    def reason(self) -> Words:
        """Why there is no leading term."""
        return self._answer.reason

    def form(self, name: str) -> Form | None:
        """The "leading" term, the "order" or the "expansion", with the argument for it."""
        if (formula := self._formula(name)) is None:
            return None
        with time_limit(self._timeout):
            return Form(
                formula, (*self._argument(), self._conclusion(name, formula)), self._answer.conditions
            )

    def rows(self) -> list[Row]:
        question, answer = self._question, self._answer
        read = say("{},  as {}", question.asked, question.approaching())
        rows = [
            Row("read", read + (say(",  for {}", question.domain) if question.domain.relations else Words()))
        ]
        if answer.terms:
            last = (say("This is the last solution in the domain, confirmed by a change of sign."),)
            words = (
                asymptotic(question.subject, answer.terms[0])
                if question.unknown
                else say("{}", answer.terms[0])
            )
            rows.append(Row("leading", words, last if question.unknown and not answer.exact else ()))
        else:
            rows.append(Row("leading", say("unknown: {}", answer.reason), self._cases))
        if answer.order is not None:
            rows.append(Row("order", say("{}", answer.order)))
        if question.terms > 1 and (expansion := self._formula("expansion")):
            short = len(answer.terms) < question.terms and not answer.exact
            words = say("{}, exactly" if answer.exact else "{} + ⋯", expansion)
            rows.append(Row("expansion", words, (say("No further term was established."),) * short))
        return rows + [Row("where", say("{}", Domain(answer.conditions)))] * bool(answer.conditions)

    def _formula(self, name: str) -> Formula | None:
        terms = self._answer.terms
        found = {"leading": terms[:1], "expansion": terms, "order": (self._answer.order,)}
        if name not in found:
            raise BadInput(f"a rate has the forms {', '.join(found)}, but not {name!r}.")
        return Add(terms) if len(found[name]) > 1 else next(iter(found[name]), None)

    @cached_property
    def _cases(self) -> tuple[Words, ...]:
        """The leading term on each side of the doubt, and on it, where one is found."""
        question, doubt, found = self._question, self._answer.doubt, []
        for signs in () if doubt is None else (POSITIVE, NEGATIVE):
            assert doubt is not None
            case = readable_relation(doubt, signs).map(question.spelled)
            try:
                with time_limit(self._timeout):
                    if prover.sign(doubt, question.domain) & signs:
                        terms = replace(question, domain=question.domain.where(case)).answer().terms
                        found += [say("If {}, it is {}.", case, term) for term in terms[:1]]
            except SymboundsError:
                continue
        return tuple(found)

    def _argument(self) -> list[Step]:
        question = self._question
        name, problem = question.limit[0], question.problems()[0]

        def expand(formula: Formula, length: int) -> list[Piece]:
            try:
                return [question.piece(problem, lead) for lead in problem.expansion(formula, length).terms]
            except (NoRate, Undefined):
                return []

        opening = Step(say("Let {}, with the other parameters fixed.", question.approaching()))
        if question.equation is None or question.unknown is None:
            return [opening, *reasons(question.subject, name, expand)]
        solution = replace(question, subject=question.unknown, terms=1).answer().terms
        if not solution or solution == (ZERO,):
            return [opening]
        h = next(x for x in map(Name, ("h", "eta", "xi", "h'")) if x not in question._names)
        below, above = (equal(question.unknown, (1 + sign * h) * solution[0]) for sign in (-1, 1))
        balance = say(
            "Balancing the dominant terms of {} suggests {}.",
            question.equation,
            asymptotic(question.unknown, solution[0]),
        )
        crossing = say(
            "For each small {}, the difference of the two sides eventually has opposite signs at {} and at {},"
            " so a solution lies between them. No larger balance gives a solution.",
            h > 0,
            below,
            above,
        )
        return [opening, Step(balance), Step(crossing)]

    def _conclusion(self, name: str, formula: Formula) -> Step:
        question = self._question
        lead_in = (
            "At that solution," if question.unknown and question.subject != question.unknown else "Hence"
        )
        if name == "order":
            return Step(say("{} {}.", lead_in, Order(question.subject, "Theta", formula)))
        if name == "expansion" and len(self._answer.terms) > 1:
            return Step(say("Repeating this on the remainder, {} expands as", question.subject), formula)
        return Step(say("{} {} is asymptotic to", lead_in, question.subject), formula)


def _sympy(x: Formula | Relation | None) -> Any:
    from symbounds.notation.sympy_bridge import to_sympy

    return None if x is None else to_sympy(x)
