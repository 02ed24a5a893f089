"""The asymptotic scale as x -> oo: products of powers of x, log x, log log x, ... and exponentials.

Each generator g tends to infinity, and every power of a slower generator is negligible beside any
positive power of a faster one. So two products compare as their lists of exponents do, fastest
first. Exponents are terms in the fixed parameters, and a sign oracle compares them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cmp_to_key
from typing import NamedTuple, TypeAlias

from symbounds.algebra.factor import cancel, vanishes
from symbounds.algebra.signs import NEGATIVE, NONZERO, NULL, POSITIVE, Signs
from symbounds.algebra.term import ONE, ZERO, Atom, Term, atom
from symbounds.core.errors import Undecided

STRICT = frozenset({NEGATIVE, POSITIVE})
Constraint: TypeAlias = tuple[Term, Signs]  # the term must have one of the signs


class NoRate(Undecided):
    """No leading term was established. The message is a clause that says why."""


class Depends(NoRate):
    """The answer turns on the signs of these terms in the parameters, and those are not known."""

    def __init__(self, *doubts: Term) -> None:
        super().__init__("it depends on the parameters")
        self.doubts = doubts


@dataclass(frozen=True, slots=True)
class IteratedLog:
    """x, log x, log log x, ... for the depths 0, 1, 2, ..."""

    x: Atom
    depth: int

    @property
    def term(self) -> Term:
        return atom("log", IteratedLog(self.x, self.depth - 1).term).term if self.depth else self.x.term

    @property
    def log(self) -> Term:
        return atom("log", self.term).term

    @property
    def speed(self) -> Scale:
        """The logarithm, as a member of the scale."""
        return Scale.of(IteratedLog(self.x, self.depth + 1))


@dataclass(frozen=True, slots=True)
class Exponential:
    """exp(log), where `log` is the member `speed` of the scale, written as a term."""

    speed: Scale
    log: Term = field(compare=False)


Generator: TypeAlias = IteratedLog | Exponential


def log_depth(a: Atom, x: Atom) -> int | None:
    """k, if the atom is the k-th iterated logarithm of x."""
    inner = a.args[0].atom if a.head == "log" else None
    depth = None if inner is None else log_depth(inner, x)
    return 0 if a is x else None if depth is None else depth + 1


@dataclass(frozen=True, slots=True)
class Scale:
    """A product of powers of generators. It is falsy if it is 1."""

    powers: frozenset[tuple[Generator, Term]] = frozenset()

    @staticmethod
    def of(generator: Generator, exponent: Term = ONE) -> Scale:
        return Scale(frozenset([(generator, exponent)] if exponent else []))

    def __bool__(self) -> bool:
        return bool(self.powers)

    def __mul__(self, other: Scale) -> Scale:
        exponents = dict(self.powers)
        for g, e in other.powers:
            exponents[g] = cancel(exponents.get(g, ZERO) + e)
        return Scale(frozenset((g, e) for g, e in exponents.items() if not vanishes(e)))

    def __pow__(self, exponent: Term) -> Scale:
        return Scale(frozenset((g, cancel(e * exponent)) for g, e in self.powers if exponent))

    def __truediv__(self, other: Scale) -> Scale:
        return self * Scale(frozenset((g, -e) for g, e in other.powers))

    @property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(e.variables | g.log.variables for g, e in self.powers))


class Leading(NamedTuple):
    """(coefficient + o(1)) * scale. It is a leading term only once the coefficient is shown nonzero."""

    coefficient: Term
    scale: Scale


class Ordering:
    """Compares members of the scale, given the signs of terms in the parameters."""

    def __init__(self, sign: Callable[[Term], Signs]) -> None:
        self.sign = sign

    def growth(self, scale: Scale) -> Signs:
        """POSITIVE if it tends to infinity, NEGATIVE if to 0, NULL if it is 1; several, if that is open."""
        found = 0
        for _, exponent in self.fastest_first(scale):
            signs = self.sign(exponent)
            found |= signs & NONZERO
            if not signs & NULL:
                return found
        return found | NULL

    def settled_growth(self, scale: Scale) -> Signs:
        growth = self.growth(scale)
        if growth not in (NEGATIVE, NULL, POSITIVE):
            raise Depends(self.doubt(scale))
        return growth

    def doubt(self, scale: Scale) -> Term:
        """The exponent whose sign would decide the growth."""
        return next((e for _, e in self.fastest_first(scale) if self.sign(e) != NULL), ZERO)

    def faster(self, g: Generator, h: Generator) -> bool:
        if isinstance(g, IteratedLog) and isinstance(h, IteratedLog):
            return g.depth < h.depth
        return g != h and self.settled_growth(g.speed / h.speed) == POSITIVE

    def fastest_first(self, scale: Scale) -> list[tuple[Generator, Term]]:
        return sorted(scale.powers, key=cmp_to_key(self._compare))

    def _compare(self, p: tuple[Generator, Term], q: tuple[Generator, Term]) -> int:
        return -1 if self.faster(p[0], q[0]) else 1
