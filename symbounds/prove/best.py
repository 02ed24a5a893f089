"""The best constant that an author's form allows, and how nearly sharp it is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import Name, Number, Relation, call, equal
from symbounds.core.steps import Row, Words, say
from symbounds.notation.display import Shown, as_sympy
from symbounds.notation.read import read_domain, read_name, read_relation
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.prove.domains import added, settle
from symbounds.prove.proof import Proof
from symbounds.prove.prover import USUAL
from symbounds.prove.sharpness.dinkelbach import Sharpest, sharpest
from symbounds.prove.verdict import Assignment, conditions_of, listed, stated, with_digits


def best_constant(
    claim: object,
    constant: object,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    *,
    macros: str = "",
) -> BestConstant:
    """The best value of a constant for which an inequality holds on the whole domain.

    The constant may stand in the claim or in `assume`. Best means least if a larger one makes the
    claim easier, and otherwise greatest.
    """
    with time_limit(timeout):
        relation, c = read_relation(claim, macros), read_name(constant, macros)
        given = read_domain(assume, claim, constant, macros=macros)
        if c not in relation.names() | given.names():
            raise BadInput(f"the constant {text(c)} stands neither in the claim nor in `assume`.")
        if relation.op in ("==", "!="):
            raise BadInput(f"a best constant needs an inequality. To solve for {text(c)}, use `invert`.")
        is_factor = c not in relation.names() and not any(r.names() == {c} for r in given.relations)
        domain = settle([relation], given, positive=[c] if is_factor else False, unknown=c)
        if (found := sharpest(relation, domain, c, USUAL)) is None:
            raise Undecided(
                f"no best {text(c)} was found for {text(relation)}: it may hold for every value, or for none."
                f" `check` it at one value of {text(c)} to see which."
            )
    return BestConstant(relation, domain, added(domain, given), c, found)


@dataclass(frozen=True, repr=False, eq=False)
class BestConstant(Shown):
    """The best constant lies between `fails_at` and `value`."""

    claim: Relation
    domain: Domain
    assumed: Domain
    name: Name
    found: Sharpest

    @cached_property
    def value(self) -> Any:
        """The best constant with which the claim was proved, as a SymPy number; None if there is none."""
        return as_sympy(self.found.constant)

    @property
    def proof(self) -> Proof | None:
        return self.found.proof

    @cached_property
    def fails_at(self) -> Any:
        """A nearby constant with which the claim is false."""
        return as_sympy(Number(self.found.fails))

    @cached_property
    def counterexample(self) -> Assignment:
        """Where the claim fails with that constant."""
        return Assignment(self.found.point)

    @cached_property
    def conditions(self) -> list[Any]:
        return conditions_of(self.assumed)

    def rows(self) -> list[Row]:
        c, constant, fails = self.name, self.found.constant, Number(self.found.fails, decimal=True)
        rest = {name: x for name, x in self.found.point.items() if name != c}
        place = say(" at {}", listed(rest)) if rest else Words()
        failure = say("With {} it fails{}.", equal(c, fails), place)
        read = Row("read", stated(self.claim, self.domain, self.assumed))
        if constant is None:
            return [read, Row("unknown", say("No value of {} was proved to be enough.", c), (failure,))]
        if self.found.fails and c not in self.domain.integers:
            loss = certified.approximate(call("abs", 100 * (constant - fails) / fails), digits=2)
            failure += say(" That is within {}% of it.", loss)
        return [read, Row("proved", say("{} = {}", c, with_digits(constant)), (failure,))]
