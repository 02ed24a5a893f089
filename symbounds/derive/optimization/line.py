"""One variable on its domain: its range for symbolic parameters, and the hypotheses that are no limits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from symbounds.algebra.signs import POSITIVE
from symbounds.core.domain import Domain
from symbounds.core.errors import Undecided
from symbounds.core.formula import (
    Big,
    Call,
    Choice,
    Formula,
    Name,
    Relation,
    sqrt,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.core.steps import say
from symbounds.derive.boundary import Limits, Values
from symbounds.derive.optimization.cases import Case, Stuck, is_defined
from symbounds.derive.optimization.chart import End, Interval
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.precision import bits_for
from symbounds.numeric.rounding import rounded_mpf
from symbounds.prove.domains import range_of
from symbounds.prove.isolate import isolate
from symbounds.prove.prover import proves


@dataclass(frozen=True)
class Line:
    x: Name
    domain: Domain

    @property
    def whole(self) -> bool:
        return self.x in self.domain.integers

    @cached_property
    def limits(self) -> Limits:
        return range_of(self.x, self.domain)

    @cached_property
    def constraints(self) -> tuple[Relation, ...]:
        """The hypotheses on x that are not limits."""
        x, domain = self.x, self.domain
        solved = {r: isolate(r, x, domain) for r in domain.relations if x in r.variables()}
        return tuple(r for r, found in solved.items() if not found or any(s.op == "!=" for s in found))

    @cached_property
    def parameters(self) -> Domain:
        """What is said of the other names, and that there is room for x."""
        room = [
            Relation(low.right, "<=" if (low.op, high.op) == (">=", "<=") else "<", high.right)
            for low in self.limits[0]
            for high in self.limits[1]
        ]
        stated = self.domain.without(self.x)
        return stated.where(*(r for r in room if r.names() and not proves(r, stated, effort=1)))

    def case(self, *formulas: Formula) -> Case:
        """All the parameters' domain, for an argument about these formulas."""
        return Case(self.parameters, frozenset(self.domain.names().union(*(f.variables() for f in formulas))))

    def interval(self, case: Case, rounded: bool = False) -> Interval:
        """The range of x as a real number. If `rounded`, its ends are the outermost whole numbers."""
        return Interval(self.x, *(_ends(case, side, inward, rounded) for side, inward in self._sides()))

    def _sides(self) -> Iterable[tuple[tuple[Relation, ...], int]]:
        return zip(self.limits, (1, -1), strict=True)

    def require_continuous(self, formula: Formula, case: Case, interval: Interval) -> None:
        """Whatever is built of continuous functions is continuous where it is defined."""
        for part in formula.walk():
            jumps = isinstance(part, Call) and not FUNCTIONS[part.function].continuous
            counts = (
                isinstance(part, Big)
                and part.kind != "integral"
                and part.high.variables() | part.low.variables()
            )
            if ((jumps or isinstance(part, Choice)) and self.x in part.variables()) or self.x in (
                counts or ()
            ):
                raise Stuck(say("{} may jump as {} varies", part, self.x))
        sides = [inward for end, inward in interval.ends() if end.closed] or [0]
        if not all(is_defined(formula, interval.inside(case.domain, side)) for side in sides):
            raise Stuck(say("{} was not shown to be defined on a whole interval of {}", formula, self.x))

    def restricted(self, formula: Formula) -> Formula:
        """The same formula, but undefined wherever a constraint fails."""
        for r in self.constraints:
            guards = {"!=": 1 / r.excess, "==": sqrt(-(r.excess**2)), "<": 1 / sqrt(r.excess)}
            formula += 0 * guards.get(r.op.replace(">", "<"), sqrt(r.excess))
        return formula

    def require_clear(self, point: Any, values: Values, digits: int) -> None:
        """Raise if a point, known to these digits, may be one that a constraint only just leaves out."""
        margin = Fraction(1, 10 ** (digits + 1))
        for r in (r for r in self.constraints if r.op in ("<", ">", "!=") and not self.whole):
            sides = ({**values, self.x: read_formula(point) * (1 + k * margin)} for k in (1, -1))
            if {certified.sign(r.excess, side) for side in sides} not in ({1}, {-1}):
                raise Undecided(
                    f"the best {text(self.x)} is at or next to a point where {text(r)} fails, so the optimum"
                    " may not be attained. Allow equality there, or narrow the range."
                )


def _ends(case: Case, limits: tuple[Relation, ...], inward: int, rounded: bool) -> tuple[End, ...]:
    n = case.normalizer()
    ends = [End(n.term(limit.right), limit.op in ("<=", ">=")) for limit in limits]
    if rounded:
        ends = [
            End((n.call("ceiling", p * inward) if closed else n.call("floor", p * inward) + 1) * inward)
            for p, closed in ends
        ]
    if len(ends) < 2:
        return tuple(ends)
    kinds = {closed: [end.point * inward for end in ends if end.closed == closed] for _, closed in ends}
    inner = {closed: End(n.call("max", *found) * inward, closed) for closed, found in kinds.items()}
    if len(inner) == 2:
        gap = (inner[True].point - inner[False].point) * inward
        closed = case.decide(gap, POSITIVE)
        inner = {closed: inner[closed]}
    (last,) = inner.values()
    return (*(end for end in ends if end != last), last)


def number(formula: Formula, values: Values, digits: int) -> Any:
    return rounded_mpf(certified.ball(formula, values, bits_for(digits)), digits)
