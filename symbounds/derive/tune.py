"""`invert(..., tune=)`: the threshold of an inequality that holds a free parameter.

The number is the best over the parameter, and needs no formula (`inversion.levels`). The formulas are
those of a choice of the parameter: the author's, or one that `inversion.choices` finds.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import mpmath

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime, Undecided, tentatively
from symbounds.core.formula import Name, Relation, equal
from symbounds.core.steps import Row, Words, say
from symbounds.derive.boundary import Seal, opened, sympy_of
from symbounds.derive.inversion import forms, summary
from symbounds.derive.inversion.choices import Taken, good_choice, taking
from symbounds.derive.inversion.levels import Best, Levels
from symbounds.derive.inversion.problem import Doubt, Point, Problem
from symbounds.derive.invert import Inversion
from symbounds.derive.optimization.line import number
from symbounds.notation.read import Hypothetical, read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.threshold import Threshold

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate


def tuned(
    problem: Problem, parameter: Name, seal: Seal, timeout: float | None, bound: Hypothetical | None
) -> TunedInversion:
    """That some values of the parameter allow no threshold is no fault: they are just not chosen."""
    try:
        problem = problem.directed()
    except Doubt as doubt:
        if parameter not in doubt.condition.variables():
            raise
        problem = doubt.problem
    return TunedInversion(problem, parameter, seal, timeout, bound)


class Chosen(NamedTuple):
    equation: Relation  # the parameter equals its formula
    relation: Relation  # the inequality with that put in


class TunedInversion(Inversion):
    """`at` is the best threshold over the `parameter`, and the sufficient forms are for its `choice`.

    After `choose`, `at` too is for the choice, which is then the author's own.
    """

    def __init__(
        self,
        problem: Problem,
        parameter: Name,
        seal: Seal,
        timeout: float | None,
        bound: Hypothetical | None,
        own: Taken | None = None,
    ) -> None:
        super().__init__(problem, seal, timeout, bound)
        self._parameter, self._own = parameter, own
        self._bests: dict[object, Best] = {}  # one search gives the threshold, the parameter and the loss

    @property
    def parameter(self) -> Name:
        return opened(self._parameter)

    @property
    def parameters(self) -> frozenset[Name]:
        chosen = opened(self._problem.parameters) if self._own else ()
        return super().parameters.union(chosen) - {self.parameter}

    # The choice

    @property
    def choice(self) -> Any:
        """The formula for the parameter at which the forms hold, or None."""
        return sympy_of(self._taken.value) if self._taken else None

    @property
    def chosen(self) -> Chosen | None:
        if self._taken is None:
            return None
        return Chosen(*opened((equal(self._parameter, self._taken.value), self._problem.relation)))

    @property
    def is_own(self) -> bool:
        return self._own is not None

    @property
    def is_best(self) -> bool:
        """Whether the choice is proved to lose nothing."""
        return bool(self._taken and self._taken.is_best)

    @property
    def setting(self) -> Domain:
        if self._taken is None:
            return self.domain
        whole = Domain(integers=self._asked.domain.integers & {self._parameter})
        return opened(self._problem.domain.where(equal(self._parameter, self._taken.value)) & whole)

    @property
    def conditions(self) -> list[Any]:
        """With what the choice needs in order to lie in the range."""
        return list(dict.fromkeys([*map(sympy_of, self._needs), *super().conditions]))

    @property
    def _needs(self) -> tuple[Relation, ...]:
        held = self._problem.domain.relations if self._taken else ()
        return tuple(r for r in held if r not in self._asked.domain.relations)

    def choose(self, formula: object) -> TunedInversion:
        """The inversion at the author's own value of the parameter, which may hold the unknown."""
        asked, a, value = self._asked, self._parameter, self._seal(read_formula(formula))
        if strangers := sorted(map(text, value.names() - (asked.names - {a}))):
            raise BadInput(
                f"the choice {text(value)} holds {strangers[0]}. Write it in the other variables of"
                f" {text(asked.relation)}."
            )
        with time_limit(self._timeout):
            own = Taken(value, forms.Sufficient(taking(asked, a, value).directed()))
        if own.sizes.problem.sense != asked.sense:
            raise BadInput(
                f"at {text(equal(a, value))} the inequality bounds {text(asked.unknown)} on the other side."
                " Choose another value."
            )
        return TunedInversion(asked, a, self._seal, self._timeout, self.bound, own)

    @cached_property
    def _taken(self) -> Taken | None:
        try:
            with time_limit(self._timeout):
                return self._own or good_choice(self._asked, self._parameter)
        except OutOfTime:
            self._late.add("choice")
            return None

    @cached_property
    def _sufficient(self) -> forms.Sufficient:
        if self._taken is None:
            raise Undecided(f"{text(self._no_choice)}.")
        return self._taken.sizes

    @property
    def _problem(self) -> Problem:
        return self._sufficient.problem

    @property
    def _no_choice(self) -> Words:
        late = " in time" * ("choice" in self._late)
        return say("no formula for {} was found{}; give one with `choose`", self._parameter, late)

    # Numbers

    def parameter_at(self, values: object = None, digits: int | None = None) -> Any:
        """A best value of the parameter: a short decimal at which the best threshold is reached."""
        digits = mpmath.mp.dps if digits is None else digits
        value = self._best(values, digits).value
        return (
            certified.ceiling(value)
            if self._parameter in self._asked.domain.integers
            else number(value, {}, digits)
        )

    def loss(self, values: object = None, digits: int | None = None) -> Any:
        """The factor by which the threshold at the `choice` is worse than the best."""
        digits = mpmath.mp.dps if digits is None else digits
        chosen, best = (
            self._at_choice(values, digits + 2).point,
            self._best(values, digits + 2).threshold.point,
        )
        if certified.sign(chosen) != 1 or certified.sign(best) != 1:
            raise Undecided("a loss is a factor only between positive thresholds. Compare the thresholds.")
        return number((chosen / best) ** self._asked.sense, {}, digits)

    def _threshold(self, values: object, digits: int) -> Threshold:
        return self._at_choice(values, digits) if self._own else self._best(values, digits).threshold

    def _point(self, values: object) -> Point:
        return self._checked(self._asked, values, self._parameter)

    def _best(self, values: object, digits: int) -> Best:
        with time_limit(self._timeout):
            point = self._point(values)
            if (asked := (frozenset(point.items()), digits)) not in self._bests:
                self._bests[asked] = Levels(self._asked, self._parameter, point, digits).best()
            return self._bests[asked]

    def _at_choice(self, values: object, digits: int) -> Threshold:
        problem = self._problem
        with time_limit(self._timeout):
            return problem.threshold(self._checked(problem, values, self._parameter), digits)

    # Formulas. Those of a choice that may lose are sufficient sizes, but say nothing of the best threshold.

    def _result(self, name: str) -> forms.Found | None:
        if name in forms.NAMES and (self._taken is None or (name == "exact" and not self._is_threshold)):
            return None
        return super()._result(name)

    def _find(self, name: str) -> forms.Found | None:
        found = super()._find(name)
        needs = tuple(r for r in self._needs if self._asked.unknown not in r.variables())
        return found and found._replace(form=replace(found.form, conditions=needs + found.form.conditions))

    @property
    def _is_threshold(self) -> bool:
        return self.is_own or self.is_best

    def reason(self, name: str) -> Words:
        return super().reason(name) if self._taken else self._no_choice

    @cached_property
    def rate(self) -> Rate | None:
        return super().rate if self._is_threshold else None

    def rate_in(self, limit: object) -> Rate:
        if not self._is_threshold:
            raise Undecided(
                f"the best {text(self._parameter)} was not found in closed form, so the threshold has no"
                " known rate. Ask for that of a choice: `.choose(formula).rate_in(limit)`."
            )
        return super().rate_in(limit)

    # Display

    def _rows(self, values: object, digits: int | None) -> list[Row]:
        asked, a, taken = self._asked, self._parameter, self._taken
        rows = [Row("read", say("{},  tuning {},  for {}", asked.relation, a, asked.domain)), summary.BLANK]
        at, losses = None, [say("It loses nothing.")] * self.is_best
        if digits is not None:
            at, row, compared = self._numbers(values, digits)
            rows, losses = [*rows, row, summary.BLANK], losses + compared
        if taken is None:
            return [*rows, Row("choice", say("unknown: {}", self._no_choice))]
        provided = say(",  provided {}", Domain(self._needs)) if self._needs else Words()
        rows.append(Row("choice", say("{}{}", equal(a, taken.value), provided), tuple(losses)))
        return rows + summary.form_rows(self._problem, self._answers, self.rate, at)

    def _numbers(self, values: object, digits: int) -> tuple[summary.At, Row, list[Words]]:
        """The threshold with its row, and how the choice compares with the best."""
        asked, a, point, best = self._asked, self._parameter, self._point(values), None
        if self._own:
            at = summary.At(point, self._at_choice(values, digits + 3), digits)
            row = summary.threshold_row(self._problem, at)
            with tentatively():
                best = self._best(values, digits + 3)
        else:
            best = self._best(values, digits + 3)
            at = summary.At(point, best.threshold, digits)
            row = summary.threshold_row(asked, at._replace(point={**point, a: best.value}))
            row = Row(row.label, row.words, (*row.details, say("No other {} does better.", a)))
        with tentatively():
            if best and self._taken and not self.is_best:
                chosen = self._at_choice(values, digits + 3).point
                sizes = [summary.shown(asked, x, at) for x in (chosen, best.threshold.point)]
                factor = certified.approximate((chosen / best.threshold.point) ** asked.sense, digits=4)
                words = "Here it gives {}, against {} at {}: it loses a factor of {}."
                return at, row, [say(words, *sizes, equal(a, best.value), factor)]
        return at, row, []
