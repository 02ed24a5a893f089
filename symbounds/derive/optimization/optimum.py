"""The result of `optimize`. Each answer is computed when it is first asked for, and then kept.

The variables are reduced to one (`elimination`). From there come the numbers (`numbers`), the closed
forms (`closed`), the rates (`rates`) and the simple choices (`balance`, `choice`).
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided, tentatively
from symbounds.core.formula import Formula, Name, Relation, equal
from symbounds.core.steps import Form, Row, at_values, say
from symbounds.derive.boundary import Seal, Summary, Values, checked_values, digits_asked, opened, sympy_of
from symbounds.derive.optimization.balance import balanced, by_rate
from symbounds.derive.optimization.cases import Stuck
from symbounds.derive.optimization.choice import Chosen, chosen
from symbounds.derive.optimization.elimination import Reduced, reduced
from symbounds.derive.optimization.line import Line
from symbounds.derive.optimization.numbers import optimum_at
from symbounds.derive.optimization.problem import NotAttained, Problem, Solution
from symbounds.derive.optimization.rates import leading, rates
from symbounds.derive.optimization.stationary import derivative_form
from symbounds.derive.optimization.tuned import Tuned
from symbounds.derive.optimization.views import attempt, decimal, read_row, rows_of
from symbounds.derive.rate import Limit, Rate
from symbounds.notation.display import Shown
from symbounds.notation.read import (
    Hypothetical,
    read_formula,
    read_values,
)
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.minimum import NoMinimum


def _of_maximum(name: str) -> Any:
    """A property that is another name for this one, if the optimum is a maximum."""

    def mirror(optimum: Optimum) -> Any:
        if not optimum.maximize:
            raise BadInput(f"this is a minimum: ask for `{name}`, or pass maximize=True to `optimize`.")
        return getattr(optimum, name)

    return property(mirror)


@dataclass(frozen=True, repr=False, eq=False)
class Optimum(Shown):
    """Each answer is computed when first asked for. One that is not found is None, and the text says why.

    For a maximum, `argmin` and `minimum` are the argmax and the maximum, which go by those names too.
    With a list of variables, `argmin` and `argmin_rate` are tuples in the same order.
    """

    objective: Formula
    over: Name | tuple[Name, ...]
    domain: Domain
    limit: Limit | None = None
    maximize: bool = False
    timeout: float | None = DEFAULT_TIMEOUT
    assumed: Domain = Domain()  # the part of the domain that the user did not state
    bound: Hypothetical | None = None  # the `Bound` whose right side is the objective

    # Numbers

    def at(self, values: object = None, digits: int | None = None) -> tuple[Any, Any]:
        """The global (argmin, minimum), with every digit certified. A whole variable gives an int."""
        with time_limit(self.timeout):
            point = self.seal(checked_values(values, [self.objective], self.variables, self.domain))
            best, value = optimum_at(self._reduced_at(point), point, digits_asked(digits))
        return self._like_over([best[x] for x in self.seal(self.variables)]), value

    def summary(self, values: object = None, digits: int = 6) -> Shown:
        """The result, with the optimum and the loss of the balanced choice at these values."""
        argmin, value = self.at(values, digits)
        places = zip(self.variables, argmin if isinstance(argmin, tuple) else (argmin,), strict=True)
        best = say(", ").join([say("{} = {}", x, decimal(place, digits)) for x, place in places])
        details = [say("The {} is {}.", self._labels[2], decimal(value, digits))]
        with tentatively():
            if self.balanced:
                place, _, loss = self.balanced.at(values, digits)
                numbers = decimal(place, digits), decimal(loss, 4)
                details.append(say("The balanced choice, {}, loses a factor of {}.", *numbers))
        read, *rest = self.rows()
        return Summary([read, Row("best", best + at_values(read_values(values)), tuple(details)), *rest])

    # Formulas

    @cached_property
    def argmin(self) -> Any:
        forms = [self.form("argmin", x) for x in self.variables]
        return self._like_over([sympy_of(form.formula) for form in forms if form]) if all(forms) else None

    @cached_property
    def minimum(self) -> Any:
        form = self.form("minimum")
        return form and sympy_of(form.formula)

    @cached_property
    def conditions(self) -> list[Any]:
        """What was assumed of the parameters unasked, and what the closed form needs besides."""
        assumed = [r for r in self.assumed.relations if r.variables().isdisjoint(self.variables)]
        return [sympy_of(r) for r in (*assumed, *self._conditions)]

    @cached_property
    def derivative(self) -> Any:
        """Of the objective, in its one variable; None at a kink or a jump."""
        form = self.form("derivative")
        return form and sympy_of(form.formula)

    def form(self, name: str, of: Name | None = None) -> Form | None:
        """The "argmin", "minimum", "balanced" choice or "derivative", with the argument for it.

        `of` says which variable, if there are several. Raises if it is proved that there is no optimum.
        """
        return opened(self._form(name, self.seal(of or self.variables[0])))

    def _form(self, name: str, x: Name) -> Form | None:
        if name == "balanced":
            found = self._balanced
            return None if isinstance(found, Stuck) else Form(found.point, found.steps, found.conditions)
        if name == "derivative":
            problem = self._along(x)
            slope = attempt(lambda: derivative_form(problem), self.timeout)
            return None if isinstance(slope, Stuck) else slope
        if name not in ("argmin", "minimum"):
            raise BadInput(
                f"an optimum has the forms argmin, minimum, balanced and derivative, but not {name!r}."
            )
        solved, inner = self._solved, self._reduced
        if isinstance(solved, NotAttained):
            raise NoMinimum(f"{solved}.")
        if isinstance(solved, Stuck) or isinstance(inner, Stuck):
            return None
        formula = solved.minimum if name == "minimum" else inner.argmin(x, solved)
        return Form(formula, inner.steps + solved.steps, self._conditions)

    # Rates

    @property
    def argmin_rate(self) -> Any:
        return None if isinstance(self._rates, Stuck) else self._like_over(self._rates[:-1])

    @property
    def minimum_rate(self) -> Rate | None:
        return None if isinstance(self._rates, Stuck) else self._rates[-1]

    argmax, maximum = _of_maximum("argmin"), _of_maximum("minimum")
    argmax_rate, maximum_rate = _of_maximum("argmin_rate"), _of_maximum("minimum_rate")

    # Simple choices

    @cached_property
    def balanced(self) -> Tuned | None:
        """The choice that balances the falling terms against the rising ones."""
        return None if isinstance(self._balanced, Stuck) else Tuned(self, opened(self._balanced))

    def choose(self, formula: object) -> Tuned:
        """The author's own value for the variable, and what it loses."""
        point, problem = read_formula(formula), self.problem()
        known = (self.objective.variables() | self.domain.names()) - {*self.variables}
        if strangers := sorted(map(text, point.names() - known)):
            raise BadInput(
                f"the choice {text(point)} holds {', '.join(strangers)}. Write it in the parameters alone."
            )
        solved = self._solved
        with time_limit(self.timeout):
            return Tuned(self, opened(chosen(problem, self.seal(point), solved)))

    # The text

    def rows(self) -> list[Row]:
        (verb, place, value), solved = self._labels, self._solved
        over = say(", ").join([say("{}", x) for x in self.variables])
        rows = [read_row(say("{} {} over {}", verb, self.objective, over), self.domain)]
        if isinstance(solved, NotAttained):
            return [*rows, Row(value, solved.reason + say("."))]
        if isinstance(solved, Stuck):
            rows.append(Row(place, say("unknown in closed form: {}", solved.reason)))
        else:
            places = [(place, x, form.formula) for x in self.variables if (form := self.form("argmin", x))]
            rows += rows_of([*places, (value, None, opened(solved.minimum))], self.domain.names())
            if self._conditions:
                otherwise = (say("Otherwise, {}.", solved.otherwise),) if solved.otherwise else ()
                rows.append(Row("provided", say("{}", Domain(self._conditions)), otherwise))
        if self.limit:
            rows.append(self._rate_row(value, self.limit))
        if self.balanced:
            choice = equal(self.variables[0], self.balanced.found.point)
            rows.append(Row("balanced", say("{}", choice), self.balanced.losses()))
        return rows

    @property
    def _labels(self) -> tuple[str, str, str]:
        return ("maximize", "argmax", "maximum") if self.maximize else ("minimize", "argmin", "minimum")

    def _rate_row(self, value: str, limit: Limit) -> Row:
        if isinstance(self._rates, Stuck):
            return Row("rate", say("unknown: {}", self._rates.reason))
        subjects: list[Name | str] = [*self.variables, value]
        first, *rest = (
            say("{} ∼ {}", s, leading(r) or "") for s, r in zip(subjects, self._rates, strict=True)
        )
        return Row("rate", first + say("  as {} → {}", *limit), tuple(rest))

    # The work

    @property
    def variables(self) -> tuple[Name, ...]:
        return self.over if isinstance(self.over, tuple) else (self.over,)

    @property
    def _sense(self) -> int:
        return -1 if self.maximize else 1

    def _like_over(self, items: list[Any]) -> Any:
        return tuple(items) if isinstance(self.over, tuple) else items[0]

    def problem(self) -> Problem:
        if len(self.variables) > 1:
            raise BadInput("a choice is for one variable. Put in values for the others, and optimize that.")
        return self._along(self.seal(self.variables[0]))

    def _along(self, x: Name) -> Problem:
        return Problem(self.seal(self.objective), Line(x, self.seal(self.domain)), self._sense)

    @cached_property
    def seal(self) -> Seal:
        limit = self.limit or ()
        return Seal.of([self.objective, *limit], self.domain, [*self.variables, *limit[:1]])

    @cached_property
    def _sealed(self) -> tuple[Formula, tuple[Name, ...], Domain]:
        return self.seal((self.objective, self.variables, self.domain))

    @cached_property
    def _reduced(self) -> Reduced | Stuck:
        return attempt(lambda: reduced(*self._sealed, self._sense), self.timeout)

    def _reduced_at(self, values: Values) -> Reduced:
        """If the variables are not eliminated for all parameters, they may be for these."""
        found = self._reduced
        if isinstance(found, Stuck) or not all(certified.holds(c, values) for c in found.conditions):
            objective, variables, domain = self._sealed
            relations = (r.substitute(values) for r in domain.relations if r.names() & set(variables))
            domain = Domain(tuple(relations), domain.integers & set(variables))
            found = reduced(objective.substitute(values), variables, domain, self._sense)
        if isinstance(found, Stuck) or not all(certified.holds(c, values) for c in found.conditions):
            raise Undecided(
                f"the variables of {text(self.objective)} could not be eliminated one at a time."
                " Fix some of them, and optimize over the rest."
            )
        return found

    @cached_property
    def _solved(self) -> Solution | Stuck:
        inner = self._reduced
        return inner if isinstance(inner, Stuck) else attempt(lambda: inner.solved, self.timeout)

    @property
    def _conditions(self) -> tuple[Relation, ...]:
        inner, solved = self._reduced, self._solved
        if isinstance(inner, Stuck) or isinstance(solved, Stuck):
            return ()
        return inner.conditions + solved.conditions

    @cached_property
    def _rates(self) -> list[Rate] | Stuck:
        """Of each variable, and last of the objective."""
        inner, solved, limit = self._reduced, self._solved, self.seal(self.limit)
        if limit is None:
            return Stuck(say("no limit was given"))
        if isinstance(inner, Stuck):
            return inner
        subjects = [*(inner.best[x] for x in self.seal(self.variables)), inner.problem.objective]
        return attempt(lambda: rates(inner.problem, solved, subjects, limit), self.timeout)

    @cached_property
    def _balanced(self) -> Chosen | Stuck:
        if len(self.variables) > 1 or self.maximize:
            return Stuck(say("terms are balanced only for a minimum in one variable"))
        problem, solved = self.problem(), self._solved
        found = attempt(lambda: balanced(problem, solved), self.timeout)
        if not isinstance(found, Stuck) or isinstance(self._rates, Stuck):
            return found
        point, limit = leading(self._rates[0]), self.seal(self.limit)
        return (
            attempt(lambda: by_rate(problem, point, limit, solved), self.timeout)
            if point and limit
            else found
        )
