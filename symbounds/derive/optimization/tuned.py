"""The result of a choice: its formulas, its numbers and its text."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided
from symbounds.core.formula import INFINITY, ONE, Formula, equal
from symbounds.core.steps import Row, Words, say
from symbounds.derive.boundary import checked_values, digits_asked, number, sympy_of
from symbounds.derive.optimization.choice import Chosen
from symbounds.derive.optimization.rates import eventual_sign, leading
from symbounds.derive.optimization.views import about, attempt
from symbounds.derive.rate import limit_of
from symbounds.notation.display import Shown
from symbounds.notation.read import read_formula
from symbounds.numeric import certified

if TYPE_CHECKING:
    from symbounds.derive.optimization.optimum import Optimum


@dataclass(frozen=True, repr=False, eq=False)
class Tuned(Shown):
    """A choice of the variable. The objective is then `value`, within the factor `loss` of the optimum."""

    optimum: Optimum
    found: Chosen

    @property
    def choice(self) -> Any:
        return sympy_of(self.found.point)

    @property
    def value(self) -> Any:
        return sympy_of(self.found.value)

    @property
    def loss(self) -> Any:
        """Proved for all the parameters, or None."""
        return sympy_of(self.found.loss)

    @property
    def limiting_loss(self) -> Any:
        """What the loss tends to in the optimum's limit, or None."""
        return sympy_of(self._limiting_loss)

    @property
    def conditions(self) -> list[Any]:
        """For the choice to lie in the range."""
        return list(map(sympy_of, self.found.conditions))

    def at(self, values: object = None, digits: int | None = None) -> tuple[Any, Any, Any]:
        """The choice, the value there, and the factor lost."""
        optimum, found, digits = self.optimum, self.found, digits_asked(digits)
        best = read_formula(optimum.at(values, digits + 5)[1])
        with time_limit(optimum.timeout):
            domain = optimum.domain.where(*found.conditions)
            point = checked_values(values, [found.value, found.point], optimum.variables, domain)
            if certified.sign(best) != 1 or certified.sign(found.value, point) != 1:
                raise Undecided(
                    "a loss is a factor only between positive values. Compare the values themselves."
                )
            ratio = best / found.value if optimum.maximize else found.value / best
            place, value, loss = (number(f, point, digits) for f in (found.point, found.value, ratio))
            if optimum.variables[0] in domain.integers:
                place = certified.ceiling(found.point, point)
            return place, value, loss

    def losses(self) -> tuple[Words, ...]:
        """What is known of the loss, in sentences."""
        found, limit, told = self.found, self.optimum.limit, []
        if found.loss == ONE:
            told.append(say("It loses nothing."))
        elif found.loss:
            told.append(
                say("It loses a factor of {}{}.", "" if found.exact else "at most ", about(found.loss))
            )
        if limit and self._limiting_loss and not (found.exact and found.loss and not found.loss.names()):
            told.append(say("The factor lost tends to {} as {} → {}.", about(self._limiting_loss), *limit))
        provided = [say("It is in the range if {}.", Domain(found.conditions))] * bool(found.conditions)
        return (*(told or [say("No bound on its loss was proved.")]), *provided)

    def rows(self) -> list[Row]:
        x = self.optimum.variables[0]
        return [
            Row("choice", say("{}", equal(x, self.found.point))),
            Row("value", say("{}", self.found.value), self.losses()),
        ]

    @cached_property
    def _limiting_loss(self) -> Formula | None:
        optimum = self.optimum
        best = leading(optimum.minimum_rate) if optimum.minimum_rate else None
        if optimum.limit is None or best is None:
            return None
        limit, choice = optimum.seal((optimum.limit, self.found))
        domain = optimum.problem().line.parameters.where(*choice.conditions)
        ratio = best / choice.value if optimum.maximize else choice.value / best
        found = attempt(
            lambda: eventual_sign(best, limit, domain) > 0 and limit_of(ratio, limit, domain), optimum.timeout
        )
        if not isinstance(found, Formula):
            return None
        case = optimum.problem().case()
        return found if found == INFINITY else case.tidied(case.normalizer().term(found))
