"""One variable on its domain: its limits, its other hypotheses, and what a value for it must satisfy."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import INFINITY, Formula, Name, Relation, equal, sqrt, wholeness
from symbounds.notation.text import text
from symbounds.numeric import certified
from symbounds.numeric.certified import Values
from symbounds.numeric.span import Range
from symbounds.prove.domains import range_of
from symbounds.prove.prover import proves
from symbounds.prove.ranges.isolate import isolate

Limits = tuple[tuple[Relation, ...], tuple[Relation, ...]]  # the lower and the upper, solved for a name


@dataclass(frozen=True)
class Variable:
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
        """What is said of the other names, and that the limits leave room for x."""
        room = [
            Relation(low.right, "<=" if (low.op, high.op) == (">=", "<=") else "<", high.right)
            for low in self.limits[0]
            for high in self.limits[1]
        ]
        stated = self.domain.without(self.x)
        return stated.where(*(r for r in room if r.names() and not proves(r, stated, effort=1)))

    def span(self, values: Values) -> Range:
        """Its range at these values of the parameters."""
        lows, highs = self.limits
        low, low_open = _innermost(lows, 1, values)
        high, high_open = _innermost(highs, -1, values)
        return Range(low, high, low_open, high_open, tuple(map(_guard, self.constraints)))

    def admits(self, value: Formula) -> bool:
        """Whether the value is proved to lie in the range."""
        return all(proves(r, self.parameters) for r in self._hypotheses_at(value))

    def conditions_for(self, value: Formula) -> tuple[Relation, ...]:
        """What is left to assume for the value to lie in the range. Raises if it is proved not to."""
        conditions = tuple(r for r in self._hypotheses_at(value) if not proves(r, self.parameters))
        for r in conditions:
            if proves(r.negated(), self.parameters):
                raise BadInput(
                    f"{text(equal(self.x, value))} is outside the range: it needs {text(r)}. Choose another."
                )
        return conditions

    def _hypotheses_at(self, value: Formula) -> list[Relation]:
        stated = [r.substitute({self.x: value}) for r in self.domain.relations if self.x in r.variables()]
        return [*stated, wholeness(value)] if self.whole else stated


def _innermost(limits: tuple[Relation, ...], inward: int, values: Values) -> tuple[Formula, bool]:
    """The end that these limits on one side leave, and whether it is open."""
    end, is_open = -INFINITY if inward > 0 else INFINITY, True
    for k, limit in enumerate(limits):
        point, is_strict = certified.closed(limit.right, values), limit.op in ("<", ">")
        sign = certified.sign(inward * (point - end)) if k else 1
        if sign == 1 or (sign != -1 and is_strict):
            end, is_open = point, is_strict
    return end, is_open


def _guard(constraint: Relation) -> Formula:
    """A formula that is defined just where the constraint holds."""
    excess = constraint.excess
    guards = {"!=": 1 / excess, "==": sqrt(-(excess**2)), "<": 1 / sqrt(excess), ">": 1 / sqrt(excess)}
    return guards.get(constraint.op, sqrt(excess))
