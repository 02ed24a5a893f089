"""An inequality with its unknown and domain: which way it is bounded, and its threshold at a point."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

from symbounds.algebra.readable import readable_relation
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Relation, call, formula, unequal
from symbounds.core.steps import Form
from symbounds.derive.boundary import parameters_of, range_at
from symbounds.derive.inversion import search
from symbounds.derive.inversion.task import Plan, Task
from symbounds.notation.text import plain, text
from symbounds.numeric import certified
from symbounds.numeric.span import Range
from symbounds.numeric.threshold import NoThreshold, Threshold, threshold
from symbounds.prove.domains import range_of
from symbounds.prove.refute import truth
from symbounds.prove.sampling import sample

Point = dict[Name, Formula]
_PROBES = 8  # points of the parameters at which both ends of the range are looked at
_FAR = 200  # bits


class Doubt(BadInput):
    """The problem was shown to have a threshold only where a condition on its parameters holds."""

    def __init__(self, problem: Problem, condition: Relation) -> None:
        x, size = text(problem.unknown), "large" if problem.sense > 0 else "small"
        super().__init__(
            f"cannot solve {text(problem.relation)} for {x}: the assumptions allow"
            f" {text(condition.negated())}, where there may be no {x} {size} enough."
            f' Add "{plain(condition)}" to `assume`.'
        )
        self.problem, self.condition = problem, condition


@dataclass(frozen=True)
class Problem:
    relation: Relation
    unknown: Name
    domain: Domain
    sense: int = 1  # 1 if the unknown is bounded below, -1 if above

    @property
    def direction(self) -> Literal[">=", "<="]:
        return ">=" if self.sense > 0 else "<="

    @property
    def whole(self) -> bool:
        return self.unknown in self.domain.integers

    @cached_property
    def parameters(self) -> list[Name]:
        """The names that need a value before the unknown has one."""
        return parameters_of([self.relation], [self.unknown], self.domain)

    @cached_property
    def limits(self) -> dict[int, tuple[Relation, ...]]:
        """The unknown's lower limits under 1, and its upper limits under -1."""
        return dict(zip((1, -1), range_of(self.unknown, self.domain), strict=True))

    def end(self, side: int) -> Formula | None:
        """The lower end of the unknown's range for side 1, and the upper for -1."""
        ends = [limit.right for limit in self.limits[side]]
        return call("max" if side > 0 else "min", *ends) if len(ends) > 1 else ends[0] if ends else None

    def beyond(self, size: Formula) -> Relation:
        return Relation(self.unknown, self.direction, size)

    def spelled(self, form: Form) -> Form:
        """With the names as the user typed them."""
        names = {name: name for name in (*self.domain.names(), *self.relation.names())}
        conditions = tuple(condition.substitute(names) for condition in form.conditions)
        return Form(form.formula.substitute(names), form.steps, conditions)

    @cached_property
    def names(self) -> set[Name]:
        return self.domain.names() | self.relation.names()

    def sample(self, wide: bool = False) -> dict[Name, Any]:
        """Points of the domain, with values for the names that it leaves wholly free too."""
        free = sorted(self.relation.variables() & self.names - self.domain.names(), key=text)
        return sample(self.domain.where(*(unequal(name, 0) for name in free)), wide=wide)

    def where(self, *facts: Relation) -> Problem:
        return replace(self, domain=self.domain.where(*facts))

    def plans(self, exact: bool, unsigned: list[Term] | None = None) -> list[Plan]:
        task = Task(self.relation, self.unknown, self.domain, self.sense, exact, search.plans, (), unsigned)
        return list(search.plans(task))

    # At a point of the parameters

    def _range(self, point: Point) -> Range:
        return range_at((self.limits[1], self.limits[-1]), point)

    def threshold(self, point: Point, digits: int) -> Threshold:
        x, span = self.unknown, self._range(point)
        found = threshold(self.relation, x, point, span, self.whole, digits, self.direction)
        for r in self.unsolved:
            if any(truth(r, {**point, x: at}) is not True for at in (found.point, found.failing) if at):
                raise Undecided(
                    f"the threshold lies where the assumption {text(r)} fails, and that was not solved"
                    f" for {text(x)}. Invert it first, and assume the range that it gives."
                )
        return found

    @cached_property
    def unsolved(self) -> list[Relation]:
        """The hypotheses on the unknown that are not among its limits."""
        from symbounds.prove.isolate import isolate

        x = self.unknown
        return [
            r
            for r in self.domain.relations
            if x in r.names() and (r.op == "!=" or not isolate(r, x, self.domain))
        ]

    # Which way

    def directed(self) -> Problem:
        """The problem, bounded on the side away from the end of the range at which it holds more often."""
        points = self._probes()
        above = [self._holds_near(-1, point) for point in points]
        if all(above) or (self.end(-1) is None and self.plans(exact=True)):
            return self
        below = [self._holds_near(1, point) for point in points]
        if not any(above) and not any(below):
            return self._by_thresholds(points)
        sense = 1 if sum(above) >= sum(below) else -1
        problem, seen = replace(self, sense=sense), above if sense > 0 else below
        if not all(seen) and problem.end(-sense) in (None, ZERO):
            problem._refuse_doubt([point for point, holds in zip(points, seen, strict=True) if holds])
        return problem

    def _probes(self) -> list[Point]:
        drawn = self.sample()
        count = min(_PROBES, *(len(values) for values in drawn.values()))
        return [{name: formula(Fraction(drawn[name][k])) for name in self.parameters} for k in range(count)]

    def _holds_near(self, side: int, point: Point) -> bool:
        return bool(truth(self.relation, {**point, self.unknown: self.near_end(side, point, _FAR)}))

    def near_end(self, side: int, point: Point, bits: int) -> Formula:
        """A value near the lower end of the range for side 1, and near the upper for -1."""
        span, far = self._range(point), formula(2**bits)
        end, is_open = (span.low, span.low_open) if side > 0 else (span.high, span.high_open)
        if end in (INFINITY, -INFINITY):
            return -side * far
        if self.whole:
            return formula(
                side * (1 - certified.ceiling(-side * end) if is_open else certified.ceiling(side * end))
            )
        return end + side / far

    def _by_thresholds(self, points: list[Point]) -> Problem:
        """No probe held at either end: the threshold may be further out, or there may be none."""
        for problem in (self, replace(self, sense=-1)):
            unsigned: list[Term] = []
            if problem.plans(True, unsigned) and problem.end(-problem.sense) is None:
                return problem
            try:
                problem.threshold(points[0], 5)
            except NoThreshold:
                if unsigned and problem.end(-problem.sense) in (None, ZERO):
                    problem._refuse_doubt([])
                continue
            return problem
        x = text(self.unknown)
        at = ", ".join(
            f"{text(name)} = {certified.approximate(value, digits=3)}" for name, value in points[0].items()
        )
        raise NoThreshold(
            f"cannot solve {text(self.relation)} for {x}: {f'at {at}, for one, ' if at else ''}it fails"
            f" at both ends of the range, so no {x} is large enough, and none small enough."
            " Check its direction and its assumptions."
        )

    def _refuse_doubt(self, good: list[Point]) -> None:
        """Raise if the parameters decide whether any x will do, naming the condition under which one does."""
        unsigned: list[Term] = []
        if self.plans(True, unsigned) or self.plans(False, unsigned):
            return
        for condition in (readable_relation(term * sign, POSITIVE) for term in unsigned for sign in (1, -1)):
            if all(truth(condition, point) for point in good) and self.where(condition).plans(False):
                raise Doubt(self, condition)
