"""`invert(..., tune=)`: the threshold of an inequality that holds a free parameter.

The number is the best over the parameter, and needs no formula (`inversion.levels`). The formulas are
those of a choice of the parameter: the author's, or one that `inversion.choices` finds.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided, tentatively
from symbounds.core.formula import Name, Relation, equal
from symbounds.core.steps import Row, Words, say
from symbounds.derive.boundary import Seal, digits_asked, number, opened, sympy_of
from symbounds.derive.inversion import summary
from symbounds.derive.inversion.choices import Tuning, at_choice, good_choice
from symbounds.derive.inversion.direction import directed
from symbounds.derive.inversion.inequality import Inequality, Point
from symbounds.derive.inversion.levels import Best, Levels
from symbounds.derive.inversion.sizes import Answer, Sizes
from symbounds.derive.invert import Inversion
from symbounds.notation.read import Hypothetical, read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.threshold import Threshold

if TYPE_CHECKING:
    from symbounds.derive.rate import Rate


class Chosen(NamedTuple):
    equation: Relation  # the parameter equals its formula
    relation: Relation  # the inequality with that put in


class TunedInversion(Inversion):
    """`at` is the best threshold over the `parameter`, and the sufficient forms are for its `choice`.

    After `choose`, `at` too is for the choice, which is then the author's own.
    """

    def __init__(
        self,
        inequality: Inequality,
        parameter: Name,
        seal: Seal,
        timeout: float | None,
        bound: Hypothetical | None,
        own: Tuning | None = None,
    ) -> None:
        super().__init__(inequality, seal, timeout, bound)
        self._parameter, self._own = parameter, own
        self._bests: dict[object, Best] = {}  # one search gives the threshold, the parameter and the loss

    @property
    def parameter(self) -> Name:
        return opened(self._parameter)

    @property
    def parameters(self) -> frozenset[Name]:
        chosen = opened(self._inequality.parameters) if self._own else ()
        return super().parameters.union(chosen) - {self.parameter}

    # The choice

    @property
    def choice(self) -> Any:
        """The formula for the parameter at which the forms hold, or None."""
        return sympy_of(self._tuning.value) if self._tuning else None

    @property
    def chosen(self) -> Chosen | None:
        if self._tuning is None:
            return None
        return Chosen(*opened((equal(self._parameter, self._tuning.value), self._inequality.relation)))

    @property
    def is_own(self) -> bool:
        return self._own is not None

    @property
    def is_best(self) -> bool:
        """Whether the choice is proved to lose nothing."""
        return bool(self._tuning and self._tuning.is_best)

    @property
    def setting(self) -> Domain:
        if self._tuning is None:
            return self.domain
        whole = Domain(integers=self._asked.domain.integers & {self._parameter})
        return opened(self._inequality.domain.where(equal(self._parameter, self._tuning.value)) & whole)

    @property
    def conditions(self) -> list[Any]:
        """With what the choice needs in order to lie in the range."""
        return list(dict.fromkeys([*map(sympy_of, self._needs), *super().conditions]))

    @property
    def _needs(self) -> tuple[Relation, ...]:
        held = self._inequality.domain.relations if self._tuning else ()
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
            own = Tuning(value, Sizes(directed(at_choice(asked, a, value))))
        if own.sizes.inequality.sense != asked.sense:
            raise BadInput(
                f"at {text(equal(a, value))} the inequality bounds {text(asked.x)} on the other side."
                " Choose another value."
            )
        chosen = TunedInversion(asked, a, self._seal, self._timeout, self.bound, own)
        chosen._bests = self._bests  # which do not depend on the choice
        return chosen

    @cached_property
    def _tuning(self) -> Tuning | None:
        return self._own or self._in_time("choice", lambda: good_choice(self._asked, self._parameter))

    @cached_property
    def _sizes(self) -> Sizes:
        if self._tuning is None:
            raise Undecided(f"{text(self._no_choice)}.")
        return self._tuning.sizes

    @property
    def _inequality(self) -> Inequality:
        return self._sizes.inequality

    @property
    def _no_choice(self) -> Words:
        if "choice" in self._late:
            return say("{}, or give a formula for {} with `choose`", summary.LATE, self._parameter)
        return say("no formula for {} was found; give one with `choose`", self._parameter)

    # Numbers

    def parameter_at(self, values: object = None, digits: int | None = None) -> Any:
        """A best value of the parameter: a short decimal at which the best threshold is reached."""
        digits = digits_asked(digits)
        value = self._best(values, digits).value
        is_whole = self._parameter in self._asked.domain.integers
        return certified.ceiling(value) if is_whole else number(value, {}, digits)

    def loss(self, values: object = None, digits: int | None = None) -> Any:
        """The factor by which the threshold at the `choice` is worse than the best."""
        digits = digits_asked(digits)
        chosen = self._at_choice(values, digits + 2).point
        best = self._best(values, digits + 2).threshold.point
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
        inequality = self._inequality
        with time_limit(self._timeout):
            return inequality.threshold(self._checked(inequality, values, self._parameter), digits)

    # Formulas. Those of a choice that may lose are sufficient sizes, but say nothing of the best threshold.

    def _result(self, name: str) -> Answer | None:
        if name in summary.MISSING and (self._tuning is None or (name == "exact" and not self._is_threshold)):
            return None
        return super()._result(name)

    def _find(self, name: str) -> Answer | None:
        found = super()._find(name)
        needs = tuple(r for r in self._needs if self._asked.x not in r.variables())
        return found and found._replace(form=replace(found.form, conditions=needs + found.form.conditions))

    @property
    def _is_threshold(self) -> bool:
        """Whether the threshold at the choice is the one that `at` gives."""
        return self.is_own or self.is_best

    def reason(self, name: str) -> Words:
        return super().reason(name) if self._tuning else self._no_choice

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
        asked, a, tuning = self._asked, self._parameter, self._tuning
        rows = [Row("read", say("{},  tuning {},  for {}", asked.relation, a, asked.domain)), summary.BLANK]
        at, losses = None, [say("It loses nothing.")] if self.is_best else []
        if digits is not None:
            at, row, compared = self._numbers(values, digits)
            rows, losses = [*rows, row, summary.BLANK], losses + compared
        if tuning is None:
            return [*rows, Row("choice", say("unknown: {}", self._no_choice))]
        provided = say(",  provided {}", Domain(self._needs)) if self._needs else Words()
        rows.append(Row("choice", say("{}{}", equal(a, tuning.value), provided), tuple(losses)))
        return rows + self._form_rows(at)

    def _numbers(self, values: object, digits: int) -> tuple[summary.At, Row, list[Words]]:
        """The threshold with its row, and how the choice compares with the best."""
        asked, a, point, best = self._asked, self._parameter, self._point(values), None
        if self._own:
            at = summary.At(point, self._at_choice(values, digits + 3), digits)
            row = summary.threshold_row(self._inequality, at)
            with tentatively():
                best = self._best(values, digits + 3)
        else:
            best = self._best(values, digits + 3)
            at = summary.At(point, best.threshold, digits)
            row = summary.threshold_row(asked, at._replace(point={**point, a: best.value}))
            row = Row(row.label, row.words, (*row.details, say("No other {} does better.", a)))
        with tentatively():
            if best and self._tuning and not self.is_best:
                chosen = self._at_choice(values, digits + 3).point
                sizes = [summary.shown(asked, x, at) for x in (chosen, best.threshold.point)]
                factor = certified.approximate((chosen / best.threshold.point) ** asked.sense, digits=4)
                words = "Here it gives {}, against {} at {}: it loses a factor of {}."
                return at, row, [say(words, *sizes, equal(a, best.value), factor)]
        return at, row, []
