"""Inequalities between nonnegative formulas, and the ways to combine them.

An `Estimate` carries the stepping stones that lead the prover to it. Each operation adds one
instance of a small lemma, so the prover has nothing left to search for, and the checker still
checks everything.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from symbounds.core.domain import Domain, Instance, Statement
from symbounds.core.formula import Formula, Name, Number, Relation, call

a, b, c, d = map(Name, "abcd")

_SCALING = Statement(c * a <= c * b, Domain((a <= b, c >= 0)), "multiplication by a nonnegative factor")
_CHAINING = Statement(a <= c, Domain((a <= b, b <= c)), "transitivity")
_ADDING = Statement(a + c <= b + d, Domain((a <= b, c <= d)), "addition")
_LEAST = Statement(d <= c * call("min", a, b), Domain((d <= c * a, d <= c * b)), "the two cases of a minimum")


class Estimate(NamedTuple):
    """low <= high."""

    low: Formula
    high: Formula
    stones: tuple[Instance, ...] = ()

    @property
    def facts(self) -> list[Relation]:
        """The inequalities that were combined."""
        return [use.statement.claim for use in self.stones if not use.values]

    def _by(self, lemma: Statement, values: Sequence[Formula], *others: Estimate) -> Estimate:
        substitution = dict(zip((a, b, c, d), values, strict=False))
        claim = lemma.claim.substitute(substitution)
        stones = (*self.stones, *(s for other in others for s in other.stones), lemma.at(substitution))
        return Estimate(claim.left, claim.right, tuple(dict.fromkeys(stones)))

    def times(self, factor: Formula) -> Estimate:
        if isinstance(factor, Number):
            return Estimate(factor * self.low, factor * self.high, self.stones)
        return self._by(_SCALING, (self.low, self.high, factor))

    def power(self, p: Fraction) -> Estimate:
        lemma = Statement(a**p <= b**p, Domain((a >= 0, a <= b)), "the monotonicity of a power")
        return self if p == 1 else self._by(lemma, (self.low, self.high))

    def then(self, other: Estimate) -> Estimate:
        """Our upper side must be the other's lower side."""
        return self._by(_CHAINING, (self.low, other.low, other.high), other)

    def plus(self, other: Estimate) -> Estimate:
        return self._by(_ADDING, (self.low, self.high, other.low, other.high), other)

    def least(self, other: Estimate, factor: Formula, x: Formula, y: Formula) -> Estimate:
        """From low <= factor*x and low <= factor*y."""
        return self._by(_LEAST, (x, y, factor, self.low), other)
