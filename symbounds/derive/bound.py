"""`Bound`: a statement `quantity <= formula`, with its hypotheses, its meaning and its source.

A bound as given is a premise: it is cited, not proved. Each method that makes a new bound from it
proves the algebra of that step or refuses, and records the step. This file says what each method
means. The data are in `composition/inequality.py`. The arguments are in the other files of
`composition/`, which load only when they are needed.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Name, Relation
from symbounds.core.steps import say
from symbounds.derive.composition.inequality import Inequality
from symbounds.derive.document.prose import read_prose
from symbounds.notation.read import read_domain, read_formula, read_name, read_values
from symbounds.notation.text import text

Seconds: TypeAlias = float | None


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Bound(Inequality):
    """The statement that `quantity` is at most `formula` wherever `assume` holds.

    `formula` may be the whole inequality. `says` describes what is bounded, and `setting` gives the
    hypotheses that are not algebra; both may hold $mathematics$. `let` defines names that stand for
    parts. `constants` exist but are not specified, and `observed` names are computed from the sample.
    `signed` names have no lower limit, and are not to be taken as positive.

    The `kind` is "tail" for a probability, "confidence" for what holds except with probability
    `failure`, "count" for a quantity of at least 1, "sample size", "misprint" or plain "value".
    `symmetric` is True if the same bound holds for minus the deviation, or the hypothesis it then needs.
    """

    # Questions about it

    def evaluate(
        self, values: Any = None, digits: int | None = None, timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Any:
        """Its value, right to `digits`. A point outside the hypotheses is an error that names one."""
        from symbounds.numeric.evaluate import evaluate

        return evaluate(self, values, digits, timeout)

    def function(self, *names: object) -> Callable[..., Any]:
        """An mpmath function of these names: by default all of them, in alphabetical order."""
        from symbounds.numeric.evaluate import function

        order = tuple(map(read_name, names)) or tuple(sorted(self.expression.names(), key=_alphabetical))
        return function(self, order)

    def diff(self, name: object) -> Any:
        """The derivative of the right side, as a SymPy expression."""
        from symbounds.derive.composition.derivative import derivative_of
        from symbounds.notation.sympy_bridge import to_sympy

        return to_sympy(derivative_of(self, read_name(name)))

    def invert(self, unknown: object, at_most: object = None, assume: object = None, **options: Any) -> Any:
        """Where the right side is at most `at_most`, within the hypotheses. See `symbounds.invert`."""
        from symbounds.derive.invert import invert

        return invert(self, unknown, assume, at_most=at_most, **options)

    def demand(self, at_most: object, assume: object = None) -> tuple[Relation, Domain]:
        """That the right side is at most this, and the hypotheses. A new name for a chance lies in (0, 1)."""
        if at_most is None:
            raise BadInput('say how small the bound must be, as in at_most="delta".')
        target, domain = read_formula(at_most), read_domain(assume, at_most, self)
        if self.kind == "tail" and isinstance(target, Name) and target not in domain.names():
            domain = domain.where(target > 0, target < 1)
        return self.expression <= target, domain

    def optimize(self, over: object, assume: object = None, **options: Any) -> Any:
        """The least right side that the hypotheses allow. See `symbounds.optimize`."""
        from symbounds.derive.optimize import optimize

        return optimize(self, over, assume, **options)

    def rate(self, limit: object, assume: object = None, **options: Any) -> Any:
        """The leading term of the right side in a limit. See `symbounds.rate`."""
        from symbounds.derive.rate import rate

        return rate(self, limit, assume=assume, **options)

    def check(self, at_most: object, assume: object = None, **options: Any) -> Any:
        """Whether the right side is at most this formula, under the hypotheses. See `symbounds.check`."""
        from symbounds.prove.check import check

        return check(*self.demand(at_most, assume), **options)

    # New bounds from it

    def given(self, *assumptions: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The same bound under further hypotheses."""
        from symbounds.derive.composition.substitution import given

        with time_limit(timeout):
            return given(self, read_domain(assumptions))

    def where(self, values: object = None, /, timeout: Seconds = DEFAULT_TIMEOUT, **named: object) -> Bound:
        """Put formulas for variables, all at once, in the hypotheses too: `where(eps="eps - 2*alpha")`."""
        from symbounds.derive.composition.substitution import where

        with time_limit(timeout):
            return where(self, read_values(values) | read_values(named))

    def relaxed(self, *names: object) -> Bound:
        """The right side alone, with these whole variables (by default all) allowed to be real."""
        whole = self.domain.integers - set(map(read_name, names)) if names else frozenset()
        note = say("The formula is extended to real values. It is a bound only at whole ones.")
        return self.amended(
            domain=replace(self.domain, integers=whole),
            quantity=None,
            kind="misprint" if self.kind == "misprint" else "value",
            failure=None,
            symmetric=None,
            notes=(*self.notes, note),
        )

    def using(self, other: Bound, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """Put the other bound for its quantity, wherever and at whatever arguments this one holds that."""
        from symbounds.derive.composition.nesting import using

        with time_limit(timeout):
            return using(self, _require_bound(other, "using"))

    def plus(self, other: Bound, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The sum of two bounds, such as an approximation error and an estimation error."""
        from symbounds.derive.composition.nesting import plus

        with time_limit(timeout):
            return plus(self, _require_bound(other, "plus"))

    def bounding(self, quantity: object, because: str, says: str = "") -> Bound:
        """The same bound on a quantity that is no larger than this one's. That is cited, not proved."""
        from symbounds.derive.composition.nesting import bounding

        return bounding(self, read_formula(quantity), read_prose(because), read_prose(says))

    def union(self, over: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The union bound over this many variables alike: a formula, or a `Bound` on a count."""
        from symbounds.derive.composition.probability import union

        with time_limit(timeout):
            return union(self, over if isinstance(over, Bound) else read_formula(over))

    def two_sided(self, because: str = "", timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """The bound on the absolute deviation. Unless it is known to be `symmetric`, cite a reason."""
        from symbounds.derive.composition.probability import two_sided

        with time_limit(timeout):
            return two_sided(self, read_prose(because))

    def confidence(
        self, delta: object = "delta", solve_for: object = None, timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Bound:
        """From the chance of a deviation to the deviation that is exceeded with chance at most `delta`."""
        from symbounds.derive.composition.confidence import confidence

        with time_limit(timeout):
            return confidence(self, read_formula(delta), None if solve_for is None else read_name(solve_for))

    def tail(self, eps: object = "eps", timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """From a deviation at a given confidence to the chance of exceeding `eps`."""
        from symbounds.derive.composition.confidence import tail

        with time_limit(timeout):
            return tail(self, read_name(eps))

    def sample_size(
        self, unknown: object, at_most: object, form: str = "simple", timeout: Seconds = DEFAULT_TIMEOUT
    ) -> Bound:
        """The "simple", "explicit" or "exact" form of `invert`, as a bound that can be composed further."""
        from symbounds.derive.composition.sizes import sample_size

        return sample_size(self, self.invert(unknown, at_most, timeout=timeout), form)

    def weaken(self, formula: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """A tidier right side, proved to be no smaller."""
        from symbounds.derive.composition.tuning import weaken

        with time_limit(timeout):
            return weaken(self, read_formula(formula))

    def tune(self, name: object, timeout: Seconds = DEFAULT_TIMEOUT) -> Bound:
        """Put in the best value of a free parameter."""
        from symbounds.derive.composition.tuning import tune

        with time_limit(timeout):
            return tune(self, read_name(name))

    def choose(self, values: object = None, /, timeout: Seconds = DEFAULT_TIMEOUT, **named: object) -> Bound:
        """Put in the author's value of a free parameter, and say what it loses beside the best."""
        from symbounds.derive.composition.tuning import choose

        with time_limit(timeout):
            return choose(self, read_values(values) | read_values(named))


def _alphabetical(name: Name) -> tuple[str, str]:
    return name.text.lstrip("\\").casefold(), text(name)


def _require_bound(x: object, verb: str) -> Bound:
    if not isinstance(x, Bound):
        raise BadInput(f'`{verb}` takes a Bound, such as catalog["sauer"] or Bound("N <= 2^d"), not {x!r}.')
    return x
