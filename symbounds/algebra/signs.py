"""Sets of signs, and what the normal form may ask about the domain."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeAlias

from symbounds.algebra.term import Atom, Rational, Term
from symbounds.core.deadline import tick
from symbounds.core.formula import Operator

Signs: TypeAlias = int  # a subset of {negative, zero, positive}, one bit each
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONNEGATIVE, NONZERO, ANY = NEGATIVE | NULL, POSITIVE | NULL, NEGATIVE | POSITIVE, 7

# The signs that a relation allows its excess, the side claimed larger less the other.
SIGNS_OF: dict[Operator, Signs] = {
    ">=": NONNEGATIVE,
    "<=": NONNEGATIVE,
    ">": POSITIVE,
    "<": POSITIVE,
    "==": NULL,
    "!=": NONZERO,
}
# How a term with these signs compares with 0.
OPERATOR_OF: dict[Signs, Operator] = {
    NONNEGATIVE: ">=",
    NONPOSITIVE: "<=",
    POSITIVE: ">",
    NEGATIVE: "<",
    NULL: "==",
    NONZERO: "!=",
}


def within(signs: Signs, allowed: Signs) -> bool:
    return not signs & ~allowed


def may_change(signs: Signs) -> bool:
    """Whether both strict signs are among these."""
    return within(NONZERO, signs)


def sign_of(q: Rational) -> Signs:
    return POSITIVE if q > 0 else NEGATIVE if q else NULL


def base_signs(exponent: Rational) -> Signs:
    """The signs of x for which x^exponent is defined."""
    return (NONNEGATIVE if exponent.q > 1 else ANY) & (NONZERO if exponent < 0 else ANY)


def opposite(signs: Signs) -> Signs:
    """The signs of -x, given those of x."""
    return signs & NULL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def product_signs(first: Signs, factors: Iterable[tuple[Signs, Rational]]) -> Signs:
    """The signs of a product of powers, where it is defined, given those of its bases."""
    for signs, exponent in factors:
        signs &= base_signs(exponent)
        if exponent.p % 2 == 0 and signs & NEGATIVE:
            signs = signs & NULL | POSITIVE
        kept, turned = first if signs & POSITIVE else 0, opposite(first) if signs & NEGATIVE else 0
        first = kept | turned | signs & NULL
    return first


class Knowledge(Protocol):
    """What is cheaply known of a domain. Each answer holds wherever the term is defined."""

    @property
    def variables(self) -> frozenset[Atom]:
        """All the variables that anything is known of."""

    def sign(self, term: Term) -> Signs:
        """A set that holds every sign that the term takes."""

    def whole(self, term: Term) -> bool:
        """True only if the term is always a whole number."""

    def assume(self, term: Term, signs: Signs) -> Knowledge:
        """The part of the domain where the term has one of these signs."""

    def with_integer(self, x: Atom) -> Knowledge:
        """The part of the domain where x is whole."""


class Duty(NamedTuple):
    """On the domain `known`, the term must have one of these signs. With ANY, it must converge."""

    known: Knowledge
    term: Term
    signs: Signs
    necessary: bool = True  # False if the formula might be defined without it


class _Nothing:
    """No assumptions: a sum of like-signed products of exponentials, roots and squares has that sign."""

    variables: frozenset[Atom] = frozenset()

    def sign(self, term: Term) -> Signs:
        tick()
        found = {c > 0 for _, c in term}
        strict = [all(map(self._positive, m.powers)) for m, _ in term]
        weak = all(self._positive(a) or e.q > 1 or e.p % 2 == 0 for m, _ in term for a, e in m.powers.items())
        if len(found) > 1 or not weak:
            return ANY
        return (0 if any(strict) else NULL) | sum(POSITIVE if above else NEGATIVE for above in found)

    def _positive(self, a: Atom) -> bool:
        if a.head in ("base", "log"):
            return self.sign(a.args[0] - 1 if a.head == "log" else a.args[0]) == POSITIVE
        return a.head in ("exp", "constant")

    def whole(self, term: Term) -> bool:
        return term.rational is not None and term.offset.q == 1

    def assume(self, term: Term, signs: Signs) -> Knowledge:
        return self

    def with_integer(self, x: Atom) -> Knowledge:
        return self


NOTHING: Knowledge = _Nothing()
