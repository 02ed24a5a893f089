"""`invert`: the threshold of an inequality in one unknown, as a number and as formulas.

The methods are in `symbounds.derive.inversion`. This file reads the question, and computes each
answer when it is first asked for.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import mpmath

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Form, Row, Words, say
from symbounds.derive.inversion import forms
from symbounds.derive.inversion.problem import Problem
from symbounds.derive.inversion.summary import MISSING, At, Summary, summarize
from symbounds.notation.display import Shown
from symbounds.notation.read import (
    Hypothetical,
    is_bound,
    read_domain,
    read_formula,
    read_limit,
    read_name,
    read_relation,
    read_values,
)
from symbounds.notation.text import text
from symbounds.numeric.threshold import Threshold
from symbounds.prove.domains import settle
from symbounds.prove.proof import Proof

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate

FORMS = ("exact", "explicit", "simple", "order")


def invert(
    inequality: object,
    unknown: object,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    *,
    at_most: object = None,
) -> Inversion:
    """Solve an inequality for a variable: how large it must be, or how small.

    A variable with no lower limit is taken as positive. The timeout applies to each answer by itself.
    In place of the inequality may stand a formula or a `Bound`, with the value that it is `at_most`.
    """
    bound = inequality if is_bound(inequality) else None
    if bound:
        inequality, assume = bound.demand(at_most, assume)
    elif at_most is not None:
        assume = read_domain(assume, inequality, at_most)
        inequality = read_formula(inequality) <= read_formula(at_most)
    relation, x = read_relation(inequality), read_name(unknown)
    _refuse_unsolvable(relation, x)
    with time_limit(timeout):
        domain = settle([relation], read_domain(assume, inequality, unknown), positive=True, unknown=x)
        return Inversion(Problem(relation, x, domain).directed(), timeout, bound)


def _refuse_unsolvable(relation: Relation, x: Name) -> None:
    asked = f"cannot solve {text(relation)} for {text(x)}"
    if relation.op in ("==", "!="):
        raise BadInput(f"{asked}: it has no threshold. Write it as an inequality, with <= or >=.")
    if x not in relation.variables():
        others = ", ".join(sorted(map(text, relation.names())))
        raise BadInput(
            f"{asked}, which does not occur in it. Name one of its variables: {others or 'it has none'}."
        )
    if opaque := sorted(text(name) for name in relation.names() if name != x and x in name.variables()):
        raise BadInput(
            f"{asked}: nothing is known of how {opaque[0]} varies with it. Put a bound in its place."
        )


class Inversion(Shown):
    """The answers of `invert`. A form that was not found is None, and the text of the result says why."""

    def __init__(
        self, problem: Problem, timeout: float | None = DEFAULT_TIMEOUT, bound: Hypothetical | None = None
    ) -> None:
        self._problem, self._timeout, self.bound = problem, timeout, bound
        self._found: dict[str, forms.Found | None] = {}
        self._late: set[str] = set()  # the forms for which time ran out

    @property
    def relation(self) -> Relation:
        return self._problem.relation

    @property
    def unknown(self) -> Name:
        return self._problem.unknown

    @property
    def domain(self) -> Domain:
        """All that was assumed, stated or not."""
        return self._problem.domain

    @property
    def parameters(self) -> frozenset[Name]:
        """The names that `at` needs values for."""
        return frozenset(self._problem.parameters)

    @property
    def direction(self) -> Literal[">=", "<="]:
        """ ">=" if the inequality holds for large values of the unknown, and "<=" if for small ones."""
        return self._problem.direction

    # Numbers

    def at(self, values: object = None, digits: int | None = None) -> Any:
        """The least value from which on the inequality holds, or for "<=" the greatest up to which it does.

        It is an exact int for a whole unknown, and otherwise an mpmath number right to `digits`.
        """
        return self._threshold(read_values(values), mpmath.mp.dps if digits is None else digits).value

    def _threshold(self, point: dict[Name, Formula], digits: int) -> Threshold:
        with time_limit(self._timeout):
            self._problem.check(point)
            return self._problem.threshold(point, digits)

    # Formulas

    @property
    def exact(self) -> Any:
        """The real root in closed form, which may hold Lambert's W."""
        return self._sympy("exact")

    @property
    def explicit(self) -> Any:
        """An elementary formula that is proved sufficient, and is tight."""
        return self._sympy("explicit")

    @property
    def simple(self) -> Any:
        """A formula that is proved sufficient, and is short."""
        return self._sympy("simple")

    @property
    def order(self) -> Any:
        """A g such that the threshold is O(g), or Ω(g) for "<=", uniformly in all the parameters."""
        return self._sympy("order")

    @property
    def conditions(self) -> list[Any]:
        """What the forms found so far need of the parameters, beyond the assumptions."""
        from symbounds.notation.sympy_bridge import to_sympy

        needed = (c for found in self._found.values() if found for c in found.form.conditions)
        return [to_sympy(condition) for condition in dict.fromkeys(needed)]

    def _sympy(self, name: str) -> Any:
        from symbounds.notation.sympy_bridge import to_sympy

        form = self.form(name)
        return None if form is None else to_sympy(form.formula)

    def form(self, name: str) -> Form | None:
        """The "exact", "explicit" or "simple" form or the "order", with the argument for it."""
        found = self._result(name)
        return None if found is None else found.form

    def proof(self, name: str) -> Proof | None:
        """The proof that the checker accepted. The exact form rests on equivalences instead, and has none."""
        found = self._result(name)
        return None if found is None else found.proof

    def reason(self, name: str) -> Words:
        """Why a form is missing."""
        if self._result(name):
            return Words()
        if name in self._late:
            return say("time ran out; raise `timeout` to try longer")
        return say(MISSING[name])

    def _result(self, name: str) -> forms.Found | None:
        if name not in FORMS:
            raise BadInput(f"the forms are {', '.join(FORMS)}; there is no {name!r}.")
        if name not in self._found:
            try:
                with time_limit(self._timeout):
                    found = self._find(name)
            except OutOfTime:
                found = None
                self._late.add(name)
            self._found[name] = found and found._replace(form=self._problem.spelled(found.form))
        return self._found[name]

    def _find(self, name: str) -> forms.Found | None:
        if name == "order":
            from symbounds.derive.inversion.order import order

            return order(self._sufficient)
        return forms.exact(self._problem) if name == "exact" else self._sufficient.best(name)

    @cached_property
    def _sufficient(self) -> forms.Sufficient:
        return forms.Sufficient(self._problem)

    # The author's own size

    def suffices(self, formula: object) -> Form:
        """The argument that a size of one's own is sufficient. Raises if it is not, or is not proved."""
        from symbounds.derive.inversion.claimed import suffices

        with time_limit(self._timeout):
            return self._problem.spelled(suffices(self._sufficient, read_formula(formula)).form)

    def meets(self, size: str | Form = "simple") -> dict[Relation, Proof | None]:
        """Each hypothesis on the unknown, with a proof that it follows from this size alone, or None."""
        from symbounds.derive.inversion.claimed import meets

        form = self.form(size) if isinstance(size, str) else size
        if form is None:
            raise BadInput(f"there is no {size} form: {text(self.reason(str(size)))}.")
        with time_limit(self._timeout):
            return meets(self._problem, form.formula)

    # Rates

    @cached_property
    def rate(self) -> Rate | None:
        """The leading term of the threshold in the most telling limit that has one, such as eps -> 0."""
        from symbounds.derive.inversion.limits import usual_rate

        try:
            with time_limit(self._timeout):
                return usual_rate(self._problem)
        except OutOfTime:
            return None

    def rate_in(self, limit: object) -> Rate:
        """The leading term of the threshold in a limit such as "d -> oo"."""
        from symbounds.derive.inversion.limits import rate_in

        with time_limit(self._timeout):
            return rate_in(self._problem, read_limit(limit))

    # Display

    def summary(self, values: object = None, digits: int = 6) -> Shown:
        """The result with the threshold at these values, and how far each form is from it."""
        point = read_values(values)
        at = At(point, self._threshold(point, digits + 10), digits)
        return Summary(self._rows(at))

    def rows(self) -> list[Row]:
        return self._rows(None) if self._problem.parameters else self.summary().rows()

    def _rows(self, at: At | None) -> list[Row]:
        answers = {name: self.form(name) or self.reason(name) for name in FORMS}
        return summarize(self._problem, answers, self.rate, at)
