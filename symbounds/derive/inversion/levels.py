"""The best threshold over a free parameter, by level sets.

Take a value of the parameter and its threshold. Just short of that threshold, find all the values for
which the inequality holds. If there are none, no value does better, and that is certain, since the whole
range was searched. Otherwise go on from the middle of them. Near a smooth optimum each round doubles the
digits, as in Boyd and Balakrishnan's method for the peak of a frequency response.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import POSITIVE
from symbounds.core.errors import Undecided, tentatively
from symbounds.core.formula import INFINITY, Call, Formula, Name, Relation
from symbounds.derive.boundary import number
from symbounds.derive.inversion.inequality import Inequality, Point
from symbounds.derive.variable import Variable
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.span import Range
from symbounds.numeric.threshold import NoThreshold, Threshold, solutions
from symbounds.prove.prover import knowledge

_ROUNDS = 150
_SPARE = 5  # digits
_STARTS = (4, 12, 24, 64, 200)  # how near to the far end the first level lies, in bits


class Best(NamedTuple):
    threshold: Threshold
    value: Formula  # of the parameter, at which that is the threshold


@dataclass(frozen=True)
class Levels:
    inequality: Inequality
    parameter: Name
    point: Point  # the values of the other parameters
    digits: int

    def best(self) -> Best:
        best = self._start()
        for _ in range(_ROUNDS):
            if not (values := self._workable(self._short_of(best.threshold))):
                return self._rounded(best)
            if (better := self._best_of([best, *self._tried(values)])) is best:
                break
            best = better
        x, a = text(self.inequality.x), text(self.parameter)
        size, value = map(certified.approximate, (best.threshold.point, best.value))
        raise Undecided(
            f"the best {a} was not certified: the search stopped at {x} = {size}, with {a} = {value}."
            f" Narrow the range of {a}, or choose it."
        )

    def _start(self) -> Best:
        """From the middle of the range; or else from wherever the inequality holds near the far end."""
        inequality, a = self.inequality, self.parameter
        anywhere = self._solutions(0 * a < 1, Variable(a, inequality.parameter_domain), self.point)
        if found := list(self._tried(anywhere)):
            return self._best_of(found)
        alone = replace(inequality, domain=inequality.domain.without(a))
        levels = dict.fromkeys(alone.far_value(self.point, bits) for bits in _STARTS)
        for level in levels:
            with tentatively():
                if found := list(self._tried(self._workable(level))):
                    return self._best_of(found)
        level, x = list(levels)[-1], text(inequality.x)
        if self._workable(level):
            raise Undecided(
                f"no {text(a)} was found that gives {x} a threshold. Narrow the range of {text(a)}."
            )
        raise NoThreshold(
            f"{text(inequality.relation)} fails for every {text(a)} at these values, even at"
            f" {x} = {certified.approximate(level, digits=3)}. Check the values and the range of {text(a)}."
        )

    def _short_of(self, threshold: Threshold) -> Formula:
        """The next whole number, or a number that differs past the last digit."""
        x, sense = threshold.point, self.inequality.sense
        if self.inequality.whole:
            return threshold.failing or x - sense
        step = Fraction(1, 10 ** (self.digits + 2))
        return x - sense * step * (sign * x if (sign := certified.sign(x)) else step)

    @cached_property
    def _variable(self) -> Variable:
        return Variable(self.parameter, self.inequality.domain)

    @cached_property
    def _in_logarithms(self) -> Relation:
        """The inequality; in logarithms, if its sides are positive and hold an exponential."""
        relation, n = self.inequality.relation, Normalizer(knowledge(self.inequality.domain))
        if any(isinstance(part, Call) and part.function == "exp" for part in relation.excess.walk()):
            with tentatively():
                sides = n.term(relation.left), n.term(relation.right)
                if all(len(side) == 1 and n.knows(side, POSITIVE) for side in sides) and not n.duties:
                    return relation.map(lambda side: readable(n.log(n.term(side))))
        return relation

    def _workable(self, level: Formula) -> list[Formula]:
        """Some values of the parameter with which the inequality holds at this value of the unknown."""
        return self._solutions(self._in_logarithms, self._variable, {**self.point, self.inequality.x: level})

    def _solutions(self, relation: Relation, variable: Variable, point: Point) -> list[Formula]:
        if False in self._hypotheses(point) or _is_empty(span := variable.span(point), variable.whole):
            return []
        return solutions(relation, variable.x, point, span, variable.whole, self.digits + _SPARE)

    def _hypotheses(self, point: Point) -> list[bool | None]:
        """The truth of each that the point decides."""
        return [
            certified.holds(r, point) for r in self.inequality.domain.relations if r.names() <= point.keys()
        ]

    def _tried(self, values: list[Formula]) -> Iterator[Best]:
        """Those that the hypotheses allow, and that give a threshold."""
        for value in values:
            point = {**self.point, self.parameter: value}
            with tentatively():
                if all(self._hypotheses(point)):
                    yield Best(self.inequality.threshold(point, self.digits + _SPARE), value)

    def _best_of(self, found: list[Best]) -> Best:
        """The first, in a tie."""
        best, *others = found
        for other in others:
            if certified.sign(best.threshold.point - other.threshold.point) == self.inequality.sense:
                best = other
        return best

    def _rounded(self, best: Best) -> Best:
        """With the digits asked for, and with a short decimal for the parameter if one does as well."""

        def size(found: Best) -> object:
            exact = found.threshold
            return exact.value if self.inequality.whole else number(exact.point, {}, self.digits)

        middle = self._workable(best.threshold.point) if self.inequality.whole else []
        decimals = (
            read_formula(certified.approximate(value, digits=k))
            for k in range(3, self.digits + _SPARE)
            for value in (*middle[:1], best.value)
        )
        tried = (found for value in decimals for found in self._tried([value]))
        if not self._variable.whole:
            best = next((found for found in tried if size(found) == size(best)), best)
        return Best(replace(best.threshold, value=size(best)), best.value)


def _is_empty(span: Range, whole: bool) -> bool:
    if span.low == -INFINITY or span.high == INFINITY:
        return False
    low, is_open = span.low, span.low_open or span.high_open
    if whole:
        first = 1 - certified.ceiling(-low) if span.low_open else certified.ceiling(low)
        low, is_open = read_formula(first), span.high_open
    return bool(certified.holds(low >= span.high if is_open else low > span.high))
