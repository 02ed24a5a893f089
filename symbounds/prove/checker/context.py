"""The hypotheses of a goal, and what follows from them at a glance.

A context stands for the points at which all its facts are defined and true. Its `sign` is the only
reasoning that needs no rule: interval arithmetic (see `enclosure`), one fact subtracted, or a
product of factors. Each answer holds wherever the term asked about is defined.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from symbounds.algebra.factor import factor, primitive
from symbounds.algebra.literal import literal
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    may_change,
    opposite,
    product_signs,
    sign_of,
    within,
)
from symbounds.algebra.term import BINDERS, Atom, Term, variable
from symbounds.core.domain import ForAll
from symbounds.core.errors import tentatively
from symbounds.numeric import certified
from symbounds.numeric.precision import precision
from symbounds.prove.checker.enclosure import BITS, Enclosure, shape_of
from symbounds.prove.checker.ranges import Range

_LONGEST_FACTORED = 24  # monomials


class Fact(NamedTuple):
    """That a term is defined and has one of these signs."""

    term: Term
    signs: Signs

    @staticmethod
    @lru_cache(maxsize=1 << 13)
    def of(term: Term, signs: Signs) -> Fact:
        """Scaled to whole coprime coefficients, and turned so that it never says "negative" alone."""
        if not term or signs == ANY:
            return Fact(term, opposite(signs) if within(signs, NEGATIVE | NULL) else signs)
        scale, term = primitive(term)
        signs = signs if scale > 0 else opposite(signs)
        return Fact(-term, opposite(signs)) if signs & NONZERO == NEGATIVE else Fact(term, signs)


@lru_cache(maxsize=1 << 11)
def _context(facts: frozenset[Fact], integers: frozenset[Atom], universals: tuple[ForAll, ...]) -> Context:
    return Context(
        tuple(sorted(facts, key=lambda f: (len(f.term), repr(f.term), f.signs))), integers, universals
    )


class Context:
    """Facts, the names that are whole, and hypotheses for every index. Derive one from `EVERYWHERE`."""

    def __init__(
        self, facts: tuple[Fact, ...], integers: frozenset[Atom], universals: tuple[ForAll, ...]
    ) -> None:
        self.facts, self.integers, self.universals = facts, integers, universals
        self._signs: dict[Term, Signs] = {}
        self._enclosure = Enclosure(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self._content == other._content

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Context({list(self.facts)}, whole={sorted(self.integers)})"

    @cached_property
    def _content(self) -> tuple[object, ...]:
        return self.facts, self.integers, self.universals

    @cached_property
    def _hash(self) -> int:
        return hash(self._content)

    @cached_property
    def variables(self) -> frozenset[Atom]:
        mentioned = [*(f.term for f in self.facts), *(a.term for a in self.integers)]
        return frozenset().union(*(x.variables for x in mentioned), *map(_free_in, self.universals))

    # Other contexts

    def with_facts(self, facts: Iterable[Fact]) -> Context:
        """The same integers and universal hypotheses, with these facts in place of ours."""
        kept = (self._tightened(f) for f in facts if f.term.rational is None or not self.holds(f))
        return _context(frozenset(kept), self.integers, self.universals)

    def assume(self, term: Term, signs: Signs) -> Context:
        return self if signs == ANY else self.with_facts([*self.facts, Fact.of(term, signs)])

    def with_integer(self, x: Atom) -> Context:
        return _context(frozenset(self.facts), self.integers | {x}, self.universals)

    def with_universals(self, universals: tuple[ForAll, ...]) -> Context:
        return _context(frozenset(self.facts), self.integers, universals)

    def without(self, x: Atom) -> Context:
        """Everything that does not mention x."""
        return _context(
            frozenset(f for f in self.facts if x not in f.term.variables),
            frozenset(a for a in self.integers if x not in a.variables),
            tuple(u for u in self.universals if x not in _free_in(u)),
        )

    def _tightened(self, fact: Fact) -> Fact:
        """For whole k, k > c means k >= floor(c) + 1, and k >= c means k >= ceiling(c)."""
        if not self.integers or fact.signs not in (POSITIVE, NONNEGATIVE) or fact.term.rational is not None:
            return fact
        scale, shape = shape_of(fact.term)
        if not self.whole(shape):
            return fact
        c = -fact.term.offset / abs(scale)
        least = c.floor() + 1 if fact.signs == POSITIVE else c.ceil()
        return Fact((shape if scale > 0 else -shape) - least, NONNEGATIVE)

    # What is evident

    def whole(self, term: Term) -> bool:
        return all(
            c.q == 1 and all(e.q == 1 and e > 0 and self.is_whole_atom(a) for a, e in m.powers.items())
            for m, c in term
        )

    def is_whole_atom(self, a: Atom) -> bool:
        if a.degree or a.head in ("max", "factorial", "binomial"):
            return all(map(self.whole, a.args))
        return a in self.integers or a.head in ("ceiling", "sign")

    def holds(self, fact: Fact) -> bool:
        return within(self.sign(fact.term), fact.signs)

    @cached_property
    def is_empty(self) -> bool:
        """True only if no point meets the facts."""
        return any(not self.sign(f.term) & f.signs for f in self.facts)

    def range(self, term: Term) -> Range:
        with precision(BITS):
            return self._enclosure.of_term(term)

    def sign(self, term: Term) -> Signs:
        """A set that holds every sign that the term takes."""
        if (q := term.rational) is not None:
            return sign_of(q)
        if term not in self._signs:
            with precision(BITS):
                self._signs[term] = self._sign(term)
        return self._signs[term]

    def _sign(self, term: Term) -> Signs:
        signs = self._enclosure.of_term(term).signs
        if signs in (POSITIVE, NEGATIVE):
            return signs
        if not term.variables:
            return signs if term.mentions(*BINDERS) else signs & sign_of_constant(term)
        for fact in self.facts:
            signs &= self._less_a_fact(term, fact)
        if may_change(signs) and len(term) > 1:
            for fact in self.facts:
                signs &= self._as_factor(term, fact)
        return signs & self._as_product(term) if may_change(signs) else signs

    def _less_a_fact(self, term: Term, fact: Fact) -> Signs:
        """The signs that follow from term = c*fact + rest, where c cancels a monomial."""
        signs = ANY
        if len(fact.term) == 1 and fact.signs != NONZERO:  # the enclosure has used it
            return signs
        for m in sorted(m for m, _ in fact.term if m.variables and m in term.coefficients)[:2]:
            c = term.coefficients[m] / fact.term.coefficients[m]
            if not (rest := term - fact.term * c):
                signs &= fact.signs if c > 0 else opposite(fact.signs)
            elif len(fact.term) - bool(fact.term.offset) > 1:
                signs &= (self._enclosure.of_term(rest) + Range.of_signs(fact.signs).times(c)).signs
        return signs

    def _as_product(self, term: Term) -> Signs:
        """The signs that follow from those of the term's factors."""
        if len(term) > _LONGEST_FACTORED:
            return ANY
        coefficient, factors = factor(term)
        if list(factors.values()) == [1]:
            return ANY
        return product_signs(sign_of(coefficient), ((self.sign(f), e) for f, e in factors.items()))

    def _as_factor(self, term: Term, fact: Fact) -> Signs:
        """The signs of a simple factor of a fact whose other factors have a strict sign."""
        if not term.variables <= fact.term.variables or len(fact.term) > _LONGEST_FACTORED:
            return ANY
        (scale, simple), (coefficient, factors) = primitive(term), factor(fact.term)
        if factors.get(simple) != 1:
            return ANY
        others = ((self._enclosure.of_term(f).signs, e) for f, e in factors.items() if f != simple)
        rest = product_signs(sign_of(coefficient * scale), others)
        return fact.signs if rest == POSITIVE else opposite(fact.signs) if rest == NEGATIVE else ANY


EVERYWHERE = _context(frozenset(), frozenset(), ())


def _free_in(universal: ForAll) -> frozenset[Atom]:
    names = universal.relation.variables() - {universal.index}
    names = names.union(*(end.variables() for end in (universal.low, universal.high) if end))
    return frozenset(variable(name.text) for name in names)


@lru_cache(maxsize=1 << 10)
def sign_of_constant(term: Term) -> Signs:
    """The sign of a term without variables, as far as ball arithmetic certifies it."""
    with tentatively():
        return {1: POSITIVE, 0: NULL, -1: NEGATIVE, None: ANY}[certified.sign(literal(term))]
    return ANY
