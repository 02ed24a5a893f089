"""Truncated series in falling powers of one generator w, with symbolic exponents.

A coefficient is an exact term that varies more slowly than any power of w, so cancellation among
the slower generators is never truncated. Each error e stands for O(w^(e + h)) for every h > 0: it
swallows the powers at or below it, and only a power strictly above it can lead. Exponents in the
parameters are only partly ordered, so a series may carry several errors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbounds.algebra.factor import cancel, vanishes
from symbounds.algebra.signs import NEGATIVE, NONPOSITIVE, Signs, within
from symbounds.algebra.term import ONE, ZERO, Rational, Term
from symbounds.core.deadline import tick


class Series(NamedTuple):
    terms: dict[Term, Term]  # the coefficient of each exponent
    errors: tuple[Term, ...] = ()

    @property
    def exponents(self) -> list[Term]:
        return [*self.terms, *self.errors]

    def without(self, exponent: Term) -> Series:
        return Series({e: c for e, c in self.terms.items() if e != exponent}, self.errors)


def single(coefficient: Term, exponent: Term = ZERO) -> Series:
    return Series({exponent: coefficient} if coefficient else {})


class SeriesRing:
    """The ring of series, given the signs of terms in the parameters."""

    def __init__(self, sign: Callable[[Term], Signs]) -> None:
        self.sign = sign
        self._quotients: dict[Term, Term] = {}

    def exponent(self, e: Term) -> Term:
        """One spelling for each exponent, so that like powers meet: a quotient has several."""
        if e.rational is not None or all(a.head != "base" for a in e.atoms()):
            return e
        if e not in self._quotients:
            like = (known for known in self._quotients.values() if vanishes(known - e))
            self._quotients[e] = next(like, cancel(e))
        return self._quotients[e]

    def below(self, e: Term, f: Term) -> bool:
        return self.sign(e - f) == NEGATIVE

    def at_most(self, e: Term, f: Term) -> bool:
        return within(self.sign(e - f), NONPOSITIVE)

    def highest(self, exponents: Iterable[Term]) -> tuple[Term, ...]:
        """Those that are not known to be at most another."""
        kept: list[Term] = []
        for e in exponents:
            if not any(self.at_most(e, f) for f in kept):
                kept = [f for f in kept if not self.at_most(f, e)] + [e]
        return tuple(kept)

    def add(self, parts: Iterable[Series]) -> Series:
        terms: dict[Term, Term] = {}
        errors: list[Term] = []
        for part in parts:
            errors += part.errors
            for e, c in part.terms.items():
                terms[e] = terms[e] + c if e in terms else c
        kept = self.highest(errors)
        return Series({e: c for e, c in terms.items() if c and not self._swallowed(e, kept)}, kept)

    def multiply(self, a: Series, b: Series, cut: Iterable[Term] = ()) -> Series:
        """The product, with the further errors `cut`."""
        tick()
        crossed = [e + f for p, q in ((a, b), (b, a)) for e in p.errors for f in self.highest(q.exponents)]
        errors = self.highest([*cut, *crossed])
        terms: dict[Term, Term] = {}
        for e, c in a.terms.items():
            for f, d in b.terms.items():
                if not self._swallowed(power := self.exponent(e + f), errors):
                    terms[power] = terms[power] + c * d if power in terms else c * d
        return Series({e: c for e, c in terms.items() if c}, errors)

    def compose(self, taylor: list[Rational], u: Series) -> Series:
        """f(u) for a small u, where f(t) is the sum of taylor[k] t^k, plus O(t^len(taylor))."""
        cut = [e * len(taylor) for e in self.highest(u.exponents)]
        power, parts = single(ONE), [single(ONE * taylor[0]), Series({}, tuple(cut))]
        for coefficient in taylor[1:]:
            power = self.multiply(power, u, cut)
            parts.append(Series({e: c * coefficient for e, c in power.terms.items()}, power.errors))
        return self.add(parts)

    def _swallowed(self, e: Term, errors: tuple[Term, ...]) -> bool:
        return any(self.at_most(e, error) for error in errors)
