"""An inequality with its unknown and domain: which way it is bounded, and its threshold at a point."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from symbounds.algebra.readable import readable_relation
from symbounds.algebra.signs import POSITIVE
from symbounds.algebra.term import Term
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, Relation, call, formula
from symbounds.core.steps import Form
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
_FAR = formula(2) ** 200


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
        limits = (r for r in self.domain.relations if self.unknown in r.names())
        return sorted(self.relation.names().union(*(r.names() for r in limits)) - {self.unknown}, key=text)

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

    def where(self, *facts: Relation) -> Problem:
        return replace(self, domain=self.domain.where(*facts))

    def plans(self, exact: bool, unsigned: list[Term] | None = None) -> list[Plan]:
        task = Task(self.relation, self.unknown, self.domain, self.sense, exact, search.plans, (), unsigned)
        return list(search.plans(task))

    # At a point of the parameters

    def check(self, point: Point) -> None:
        """Raise unless the point gives each parameter a value that the assumptions allow."""
        known = self.domain.names() | self.relation.names()
        needed = ", ".join(map(text, self.parameters)) or "none"
        if self.unknown in point:
            raise BadInput(
                f"{text(self.unknown)} is the unknown, so it takes no value. Those needed are: {needed}."
            )
        if strangers := [name for name in point if name not in known]:
            raise BadInput(
                f"{text(strangers[0])} is not in {text(self.relation)}. The values needed are: {needed}."
            )
        if missing := [text(name) for name in self.parameters if name not in point]:
            raise BadInput(f"no value was given for {', '.join(missing)}. The values needed are: {needed}.")
        for name in self.domain.integers & point.keys():
            if certified.sign(call("ceiling", point[name]) - point[name]) != 0:
                raise BadInput(
                    f"{text(name)} = {text(point[name])} breaks the assumption that {text(name)} is whole."
                )
        for r in self.domain.relations:
            if r.names() <= point.keys() and certified.holds(r, point) is False:
                values = ", ".join(
                    f"{text(name)} = {text(point[name])}" for name in sorted(r.names(), key=text)
                )
                raise BadInput(
                    f"{values} breaks the assumption {text(r)}. Change the value, or the assumption."
                )

    def _range(self, point: Point) -> Range:
        ends = []
        for side in (1, -1):
            end, is_open = -INFINITY if side > 0 else INFINITY, False
            for k, limit in enumerate(self.limits[side]):
                value = limit.right.substitute(point)
                further = (certified.sign(value - end) or 0) * side if k else 1
                if further >= 0:
                    end, is_open = value, limit.op in "<>" or (is_open and not further)
            ends.append((end, is_open))
        (low, low_open), (high, high_open) = ends
        return Range(low, high, low_open, high_open)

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
        drawn = sample(self.domain)
        count = min(_PROBES, *(len(values) for values in drawn.values()))
        return [{name: formula(Fraction(drawn[name][k])) for name in self.parameters} for k in range(count)]

    def _holds_near(self, side: int, point: Point) -> bool:
        span = self._range(point)
        end, is_open = (span.low, span.low_open) if side > 0 else (span.high, span.high_open)
        if end in (INFINITY, -INFINITY):
            near = -side * _FAR
        elif self.whole:
            near = formula(
                side * (-certified.ceiling(-side * end) + 1 if is_open else certified.ceiling(side * end))
            )
        else:
            near = end + side / _FAR
        return bool(truth(self.relation, {**point, self.unknown: near}))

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
                x, size = text(self.unknown), "large" if self.sense > 0 else "small"
                raise BadInput(
                    f"cannot solve {text(self.relation)} for {x}: the assumptions allow"
                    f" {text(condition.negated())}, where there may be no {x} {size} enough."
                    f' Add "{plain(condition)}" to `assume`.'
                )
