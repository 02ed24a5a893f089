"""The leading term of a formula, or of the solution of an equation, as one variable tends to a limit.

The mathematics is in `symbounds.asymptotics`. This file reads the question, gives it the prover as
its sign oracle, and shows the answer.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from symbounds.algebra.literal import literal
from symbounds.algebra.signs import NEGATIVE, NULL, OPERATOR_OF, POSITIVE, Knowledge, Signs
from symbounds.algebra.term import Atom, Term
from symbounds.asymptotics.argument import asymptotic
from symbounds.asymptotics.question import Answer, Question
from symbounds.asymptotics.question import Limit as Limit
from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, tentatively
from symbounds.core.formula import INFINITY, ZERO, Add, Formula, Name, Order, Relation, equal
from symbounds.core.steps import Form, Row, Step, Words, say
from symbounds.derive.boundary import Seal, opened, sympy_of
from symbounds.notation.display import Shown
from symbounds.notation.read import read_domain, read_formula, read_limit, read_name, read_relation
from symbounds.notation.text import text
from symbounds.prove import prover
from symbounds.prove.domains import added, has_lower_limit, settle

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
    unknown = None if solve_for is None else read_name(solve_for)
    asked = _read_expression(formula) if unknown is None else read_relation(formula)
    asked, given = _pinned(asked, read_domain(assume, formula, limit, solve_for), {name, unknown})
    for needed in filter(None, (name, unknown)):
        if needed not in asked.variables():
            raise BadInput(f"{text(needed)} does not occur in {text(asked)}. Name one of its variables.")
    with time_limit(timeout):
        domain = settle([asked, point], given, _positive(asked, given, (name, point)), unknown or name)
        seal = Seal.of([asked, point], domain, [name, unknown])
        question = seal(replace(_question(asked, unknown, (name, point), domain), terms=terms))
        try:
            answer = question.answer()
        except OutOfTime as error:
            answer = Answer(reason=say("{}", str(error).rstrip(".")))
    return Rate(question, answer, seal(added(domain, given)), timeout)


def rate_of(formula: Formula, limit: Limit, domain: Domain) -> Rate:
    """The rate of a formula on a domain that `settle` has passed."""
    question = _question(formula, None, limit, domain)
    return Rate(question, question.answer())


def rate_of_solution(equation: Relation, unknown: Name, limit: Limit, domain: Domain) -> Rate:
    """The rate of the last value of the unknown at which the two sides cross."""
    question = _question(equation, unknown, limit, domain)
    return Rate(question, question.answer())


def rate_along(formula: Formula, equation: Relation, unknown: Name, limit: Limit, domain: Domain) -> Rate:
    """The rate of a formula that holds the unknown, at the solution of an equation that has but one."""
    question = replace(_question(equation, unknown, limit, domain), subject=formula, is_unique=True)
    return Rate(question, question.answer())


def limit_of(formula: Formula, limit: Limit, domain: Domain) -> Formula | None:
    """A formula in the parameters, INFINITY or -INFINITY; None if no limit was established."""
    with tentatively():
        return _question(formula, None, limit, domain).value()
    return None


def _question(asked: Formula | Relation, unknown: Name | None, limit: Limit, domain: Domain) -> Question:
    """Of a formula itself, or of the unknown at the boundary of a relation."""
    if isinstance(asked, Formula):
        return Question(_Oracle, asked, limit, domain)
    return Question(_Oracle, unknown or asked.left, limit, domain, equal(asked.left, asked.right), unknown)


def _read_expression(formula: object) -> Formula:
    try:
        return read_formula(formula)
    except BadInput as unreadable:
        try:
            relation = read_relation(formula)
        except BadInput:
            raise unreadable from None
    raise BadInput(f"{text(relation)} is a relation. Name its unknown with `solve_for`, or give one side.")


def _pinned(
    asked: Formula | Relation, domain: Domain, moving: set[Name | None]
) -> tuple[Formula | Relation, Domain]:
    """An assumption such as delta = 1/T puts its right side for its left."""
    for relation in domain.relations:
        name, value = relation.left, relation.right
        if relation.op == "==" and isinstance(name, Name) and name not in moving | value.variables():
            rest = tuple(r.substitute({name: value}) for r in domain.relations if r is not relation)
            domain = replace(domain, relations=rest, integers=domain.integers - {name})
            return _pinned(asked.substitute({name: value}), domain, moving)
    return asked, domain


def _positive(asked: Formula | Relation, given: Domain, limit: Limit) -> bool | list[Name]:
    """Every name with no lower limit, unless it is one that tends to something negative."""
    name, point = limit
    if point == INFINITY or (point != -INFINITY and prover.sign(point, given) != NEGATIVE):
        return True
    return [x for x in sorted(asked.names() - {name}, key=text) if not has_lower_limit(x, given)]


class _Oracle:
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
        evident = self.evident.assume(term, signs)
        if self.moving in term.variables or signs not in OPERATOR_OF:
            return evident
        return _Oracle(
            self.domain.where(Relation(literal(term), OPERATOR_OF[signs], ZERO)), self.moving, evident
        )

    def with_integer(self, x: Atom) -> Knowledge:
        domain = self.domain & Domain(integers=frozenset([Name(x.label)]))
        return _Oracle(domain, self.moving, self.evident.with_integer(x))


class Rate(Shown):
    """`leading` is the leading term with its constant, and `order` is without it.

    A form that was not established is None, and the text of the result says why.
    """

    def __init__(
        self,
        question: Question,
        answer: Answer,
        assumed: Domain = Domain(),
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> None:
        self._question, self._answer = question, answer
        self._assumed, self._timeout = assumed, timeout

    @cached_property
    def question(self) -> Question:
        """What was asked, in the user's own names."""
        return opened(self._question)

    @property
    def limit(self) -> str:
        return text(self._question.approaching)

    @cached_property
    def leading(self) -> Any:
        return sympy_of(self.formula("leading"))

    @cached_property
    def order(self) -> Any:
        return sympy_of(self.formula("order"))

    @cached_property
    def expansion(self) -> Any:
        """The sum of the terms asked for, or of as many as were established."""
        return sympy_of(self.formula("expansion"))

    @cached_property
    def conditions(self) -> list[Any]:
        """What was assumed of the parameters unasked, and what the limit demands of them."""
        moving = {self._question.limit[0], self._question.unknown}
        assumed = [relation for relation in self._assumed.relations if not relation.variables() & moving]
        return [sympy_of(relation) for relation in (*assumed, *self._answer.conditions)]

    @property
    def reason(self) -> Words:
        """Why there is no leading term."""
        return self._answer.reason

    def formula(self, name: str) -> Formula | None:
        """The "leading" term, the "order" or the "expansion"."""
        terms = self._answer.terms
        found = {"leading": terms[:1], "order": (self._answer.order,), "expansion": terms}
        if name not in found:
            raise BadInput(f"a rate has the forms {', '.join(found)}, but not {name!r}.")
        return Add(terms) if len(found[name]) > 1 else next(iter(found[name]), None)

    def form(self, name: str) -> Form | None:
        """The same, with the argument for it."""
        if (formula := self.formula(name)) is None:
            return None
        steps = (*self._argument, self._conclusion(name, formula))
        return opened(Form(formula, steps, self._answer.conditions))

    def rows(self) -> list[Row]:
        question, answer = self._question, self._answer
        where = say(",  for {}", question.domain) if question.domain != Domain() else Words()
        rows = [
            Row("read", say("{}  as {}{}", question.asked, question.approaching, where)),
            self._leading_row(),
        ]
        if answer.order is not None:
            rows.append(Row("order", say("{}", answer.order)))
        if question.terms > 1 and (expansion := self.formula("expansion")):
            is_short = len(answer.terms) < question.terms and not answer.exact
            words = say("{},  exactly" if answer.exact else "{} + ⋯", expansion)
            remarks = (say("No further term was established."),) if is_short else ()
            rows.append(Row("expansion", words, remarks))
        if answer.conditions:
            rows.append(Row("where", say("{}", Domain(answer.conditions))))
        return rows

    def _leading_row(self) -> Row:
        if (leading := self.formula("leading")) is None:
            return Row("leading", say("unknown: {}", self.reason), self._cases)
        if self._question.unknown is None:
            return Row("leading", say("{}", leading))
        which = say("Where several values of {} solve it, this is for the largest.", self._question.unknown)
        return Row("leading", asymptotic(self._question.subject, leading), (which,))

    @cached_property
    def _cases(self) -> tuple[Words, ...]:
        """The leading term under each assumption that would settle it."""
        question, found = self._question, []
        for case in self._answer.cases:
            with suppress(SymboundsError), time_limit(self._timeout):
                terms = replace(question, domain=question.domain.where(case), terms=1).answer().terms
                found += [say("If {}, it is {}.", case, term) for term in terms]
        return tuple(found)

    @cached_property
    def _argument(self) -> list[Step]:
        with time_limit(self._timeout):
            return self._question.argument()

    def _conclusion(self, name: str, formula: Formula) -> Step:
        subject, unknown = self._question.subject, self._question.unknown
        hence = "Hence" if unknown in (None, subject) else "At this solution,"
        if formula == ZERO:
            return Step(say("{} {} eventually.", hence, equal(subject, 0)))
        if name == "order":
            return Step(say("{} {}.", hence, Order(subject, "Theta", formula)))
        if name == "expansion" and len(self._answer.terms) > 1:
            return Step(say("Repeating this on the remainder gives the first terms of {}:", subject), formula)
        return Step(say("{} {} is asymptotic to", hence, subject), formula)
