"""`invert`: the threshold of an inequality in one unknown, as a number and as formulas.

The methods are in `symbounds.derive.inversion`. This file reads the question, and computes each
answer when it is first asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, Undecided, tentatively
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Form, Row, Words, say
from symbounds.derive.boundary import (
    Seal,
    Summary,
    checked_values,
    digits_asked,
    opened,
    require_plain,
    sympy_of,
)
from symbounds.derive.inversion import summary
from symbounds.derive.inversion.direction import NeedsAssumption, directed
from symbounds.derive.inversion.exact import exact
from symbounds.derive.inversion.inequality import Inequality, Point
from symbounds.derive.inversion.sizes import Answer, Sizes
from symbounds.derive.inversion.summary import At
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
from symbounds.prove.domains import settle
from symbounds.prove.proof import Proof

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate
    from symbounds.numeric.threshold import Threshold

T = TypeVar("T")


def invert(
    inequality: object,
    unknown: object,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    *,
    at_most: object = None,
    tune: object = None,
) -> Inversion:
    """Solve an inequality for a variable: how large it must be, or how small.

    A variable with no lower limit is taken as positive. The timeout applies to each answer by itself.
    In place of the inequality may stand a formula or a `Bound`, with the value that it is `at_most`.
    `tune` names a parameter that is free to be chosen, or chooses it: "alpha", or {"alpha": "eps/4"}.
    """
    bound = inequality if is_bound(inequality) else None
    if bound:
        inequality, assume = bound.demand(at_most, assume)
    elif at_most is not None:
        assume = read_domain(assume, inequality, at_most)
        inequality = read_formula(inequality) <= read_formula(at_most)
    relation, x = read_relation(inequality), read_name(unknown)
    if relation.op in ("==", "!="):
        raise BadInput(
            f"cannot solve {text(relation)} for {text(x)}: it has no threshold."
            " Write it as an inequality, with <= or >=."
        )
    parameter, choice = _read_tuning(tune, x)
    for name in filter(None, (x, parameter)):
        require_plain(name, relation)
    with time_limit(timeout):
        domain = settle([relation], read_domain(assume, inequality, unknown, tune), positive=True, unknown=x)
        seal = Seal.of([relation], domain, [x, parameter])
        asked, refusal = seal(Inequality(relation, x, domain)), None
        try:
            asked = directed(asked)
        except NeedsAssumption as error:
            asked, refusal = error.inequality, error
    if parameter is None:
        return Inversion(asked, seal, timeout, bound, refusal)
    if refusal and seal(parameter) not in refusal.condition.variables():  # no choice of it would help
        raise refusal
    from symbounds.derive.tune import TunedInversion

    size = TunedInversion(asked, seal(parameter), seal, timeout, bound)
    return size if choice is None else size.choose(choice)


def _read_tuning(tune: object, unknown: Name) -> tuple[Name | None, Formula | None]:
    if tune is None:
        return None, None
    pairs: list[tuple[Name, Formula | None]]
    if isinstance(tune, Mapping) or (isinstance(tune, str) and "=" in tune):
        pairs = list(read_values(tune).items())
    else:
        pairs = [(read_name(name), None) for name in (tune if isinstance(tune, list | tuple) else [tune])]
    if len(pairs) != 1 or pairs[0][0] == unknown:
        raise BadInput(
            f'`tune` takes one parameter other than {text(unknown)}, as in tune="alpha" or'
            ' tune={"alpha": "eps/4"}. Put in values for any others first.'
        )
    return pairs[0]


class Inversion(Shown):
    """The answers of `invert`. A form that was not found is None, and the text of the result says why."""

    def __init__(
        self,
        inequality: Inequality,
        seal: Seal,
        timeout: float | None,
        bound: Hypothetical | None,
        refusal: NeedsAssumption | None = None,
    ) -> None:
        self._refusal = refusal  # of formulas, if only numbers can tell whether there is a threshold
        self._asked, self._seal, self._timeout, self.bound = inequality, seal, timeout, bound
        self._found: dict[str, Answer | None] = {}
        self._late: set[str] = set()  # the answers for which time ran out

    @property
    def relation(self) -> Relation:
        return opened(self._asked.relation)

    @property
    def unknown(self) -> Name:
        return opened(self._asked.x)

    @property
    def domain(self) -> Domain:
        """All that was assumed, stated or not."""
        return opened(self._asked.domain)

    @property
    def setting(self) -> Domain:
        """Where the forms hold: the domain, with the choice of any parameter that is tuned."""
        return self.domain

    @property
    def parameters(self) -> frozenset[Name]:
        """The names that `at` needs values for."""
        return frozenset(opened(self._asked.parameters))

    @property
    def direction(self) -> Literal[">=", "<="]:
        """ ">=" if the inequality holds for large values of the unknown, and "<=" if for small ones."""
        return self._asked.direction

    # Numbers

    def at(self, values: object = None, digits: int | None = None) -> Any:
        """The least value from which on the inequality holds, or for "<=" the greatest up to which it does.

        It is an exact int for a whole unknown, and otherwise an mpmath number right to `digits`.
        """
        return self._threshold(values, digits_asked(digits)).value

    def _threshold(self, values: object, digits: int) -> Threshold:
        """If the far end of the range defeats the search, a proved size vouches for all beyond itself."""
        inequality = self._asked
        with time_limit(self._timeout):
            point = self._checked(inequality, values)
            try:
                return inequality.threshold(point, digits)
            except Undecided as error:
                if isinstance(error, OutOfTime) or self._refusal or not (found := self._sizes.best("simple")):
                    raise
                with tentatively():
                    return inequality.ending_past(found.form.formula).threshold(point, digits)
                raise

    def _checked(self, inequality: Inequality, values: object, *chosen: Name) -> Point:
        over = [inequality.x, *chosen]
        return checked_values(self._seal(read_values(values)), [inequality.relation], over, inequality.domain)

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
        needed = (c for found in self._found.values() if found for c in found.form.conditions)
        return [sympy_of(condition) for condition in dict.fromkeys(needed)]

    def _sympy(self, name: str) -> Any:
        form = self.form(name)
        return None if form is None else sympy_of(form.formula)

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
        return summary.LATE if name in self._late else say(summary.MISSING[name])

    def _result(self, name: str) -> Answer | None:
        if name not in summary.MISSING:
            raise BadInput(f"the forms are {', '.join(summary.MISSING)}; there is no {name!r}.")
        if name not in self._found:
            found = self._in_time(name, lambda: self._find(name))
            self._found[name] = found and found._replace(form=self._spelled(found.form))
        return self._found[name]

    def _find(self, name: str) -> Answer | None:
        if name == "exact":
            form = exact(self._inequality)
            return Answer(form) if form else None
        if name == "order":
            from symbounds.derive.inversion.order import order

            return order(self._sizes)
        return self._sizes.best(name)

    def _in_time(self, name: str, work: Callable[[], T]) -> T | None:
        try:
            with time_limit(self._timeout):
                return work()
        except OutOfTime:
            self._late.add(name)
            return None

    def _spelled(self, form: Form) -> Form:
        """With the names as the user typed them."""
        names = {
            name: name for name in (*self._inequality.domain.names(), *self._inequality.relation.names())
        }
        conditions = tuple(condition.substitute(names) for condition in form.conditions)
        return opened(Form(form.formula.substitute(names), form.steps, conditions))

    @property
    def _inequality(self) -> Inequality:
        """The inequality that the forms are for."""
        if self._refusal:
            raise self._refusal
        return self._asked

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes(self._inequality)

    # The author's own size

    def suffices(self, formula: object) -> Form:
        """The argument that a size of one's own is sufficient. Raises if it is not, or is not proved."""
        from symbounds.derive.inversion.claimed import suffices

        ours, size = self._sizes, self._seal(read_formula(formula))
        with time_limit(self._timeout):
            return self._spelled(suffices(ours, size))

    def meets(self, size: str | Form = "simple") -> dict[Relation, Proof | None]:
        """Each hypothesis on the unknown, with a proof that it follows from this size alone, or None."""
        from symbounds.derive.inversion.claimed import meets

        form = self.form(size) if isinstance(size, str) else size
        if form is None:
            raise BadInput(f"there is no {size} form: {text(self.reason(str(size)))}.")
        with time_limit(self._timeout):
            found = meets(self._inequality, self._seal(form.formula))
        return {opened(hypothesis): proof for hypothesis, proof in found.items()}

    # Rates

    @cached_property
    def rate(self) -> Rate | None:
        """The leading term of the threshold in the most telling limit that has one, such as eps -> 0."""
        from symbounds.derive.inversion.rates import usual_rate

        return self._in_time("rate", lambda: usual_rate(self._inequality))

    def rate_in(self, limit: object) -> Rate:
        """The leading term of the threshold in a limit such as "d -> oo"."""
        from symbounds.derive.inversion.rates import rate_in

        with time_limit(self._timeout):
            return rate_in(self._inequality, self._seal(read_limit(limit)))

    # Display

    def summary(self, values: object = None, digits: int = 6) -> Shown:
        """The result with the threshold at these values, and how far each form is from it."""
        return Summary(self._rows(values, digits))

    def rows(self) -> list[Row]:
        return self._rows(None, None) if self.parameters else self.summary().rows()

    def _rows(self, values: object, digits: int | None) -> list[Row]:
        """With numbers, if `digits` is given."""
        inequality, at = self._asked, None
        rows = [Row("read", say("{},  for {}", inequality.relation, inequality.domain)), summary.BLANK]
        if digits is not None:
            at = At(self._checked(inequality, values), self._threshold(values, digits + 10), digits)
            rows += [summary.threshold_row(inequality, at), summary.BLANK]
        return rows + self._form_rows(at)

    def _form_rows(self, at: At | None) -> list[Row]:
        answers = {name: self._seal(self.form(name)) or self.reason(name) for name in summary.MISSING}
        rate = self.rate or (summary.LATE if "rate" in self._late else say("no leading term was established"))
        return summary.form_rows(self._inequality, answers, rate, at)
