"""The hypotheses of a goal, and what follows from them at a glance.

A context stands for the points at which all its facts are defined and true. Its `sign` is the only
reasoning that needs no rule: interval arithmetic from the facts' bounds, one fact subtracted, or a
product of factors. Each answer holds wherever the term asked about is defined.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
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
    opposite,
    product_signs,
    within,
)
from symbounds.algebra.sums import is_infinite, over
from symbounds.algebra.term import BINDERS, Q1, UNIT, Atom, Monomial, Rational, Term, variable
from symbounds.core.domain import ForAll
from symbounds.core.errors import tentatively
from symbounds.numeric import certified
from symbounds.numeric.interval import apply, image
from symbounds.numeric.precision import precision
from symbounds.prove.checker.ranges import LINE, Range, meet, of_monomial, of_sum, under, whole

_BITS = 64


class Fact(NamedTuple):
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
    def __init__(
        self, facts: tuple[Fact, ...], integers: frozenset[Atom], universals: tuple[ForAll, ...]
    ) -> None:
        self.facts, self.integers, self.universals = facts, integers, universals
        self._signs: dict[Term, Signs] = {}
        self._ranges: dict[Monomial | Atom, Range] = {}
        self._stated: dict[Term, Range] | None = None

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
        return frozenset().union(*(x.variables for x in mentioned), *map(free_in, self.universals))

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
            tuple(u for u in self.universals if x not in free_in(u)),
        )

    def _tightened(self, fact: Fact) -> Fact:
        """For whole k, k > c means k >= floor(c) + 1, and k >= c means k >= ceiling(c)."""
        offset = fact.term.offset
        if not self.integers or fact.signs not in (POSITIVE, NONNEGATIVE) or fact.term.rational is not None:
            return fact
        scale, shape = _shape(fact.term)
        if not self.whole(shape):
            return fact
        least = (
            (-offset / abs(scale)).floor() + 1 if fact.signs == POSITIVE else (-offset / abs(scale)).ceil()
        )
        return Fact((shape if scale > 0 else -shape) - least, NONNEGATIVE)

    # What is evident

    def whole(self, term: Term) -> bool:
        return all(
            c.q == 1 and all(e.q == 1 and e > 0 and self._whole_atom(a) for a, e in m.powers.items())
            for m, c in term
        )

    def _whole_atom(self, a: Atom) -> bool:
        if a.head in ("max", "factorial", "binomial"):
            return all(map(self.whole, a.args))
        return a in self.integers or a.head in ("ceiling", "sign")

    def holds(self, fact: Fact) -> bool:
        return within(self.sign(fact.term), fact.signs)

    @cached_property
    def is_empty(self) -> bool:
        """True only if no point meets the facts."""
        return any(not self.sign(f.term) & f.signs for f in self.facts)

    def sign(self, term: Term) -> Signs:
        if (q := term.rational) is not None:
            return POSITIVE if q > 0 else NEGATIVE if q else NULL
        if term not in self._signs:
            with precision(_BITS):
                self._signs[term] = self._sign(term)
        return self._signs[term]

    def _sign(self, term: Term) -> Signs:
        signs = self._range(term).signs
        if signs in (POSITIVE, NEGATIVE):
            return signs
        if not term.variables:
            return (
                signs if any(a.head in BINDERS for a in term.all_atoms()) else signs & sign_of_constant(term)
            )
        for fact in self.facts:  # term = c*fact + rest
            shared = [m for m, _ in fact.term if m.variables and m in term.coefficients]
            for m in sorted(shared)[:2] if len(fact.term) > 1 or fact.signs == NONZERO else ():
                c = term.coefficients[m] / fact.term.coefficients[m]
                if not (rest := term - fact.term * c):
                    signs &= fact.signs if c > 0 else opposite(fact.signs)
                elif len(fact.term) - (UNIT in fact.term.coefficients) > 1:
                    signs &= (self._range(rest) + Range.of_signs(fact.signs).times(c)).signs
        for fact in self.facts if signs & NEGATIVE and signs & POSITIVE and len(term) > 1 else ():
            if term.variables <= fact.term.variables and len(fact.term) <= 24:
                signs &= self._as_factor(term, fact)
        if signs & NEGATIVE and signs & POSITIVE and len(term) <= 24:
            coefficient, factors = factor(term)
            if len(factors) != 1 or any(e != 1 for e in factors.values()):
                first = POSITIVE if coefficient > 0 else NEGATIVE if coefficient else NULL
                signs &= product_signs(first, ((self.sign(f), e) for f, e in factors.items()))
        return signs

    def _as_factor(self, term: Term, fact: Fact) -> Signs:
        """The signs of a simple factor of a fact whose other factors have a strict sign."""
        (scale, simple), (coefficient, factors) = primitive(term), factor(fact.term)
        if factors.get(simple) != 1:
            return ANY
        others = ((self._range(f).signs, e) for f, e in factors.items() if f != simple)
        rest = product_signs(POSITIVE if coefficient * scale > 0 else NEGATIVE, others)
        return fact.signs if rest == POSITIVE else opposite(fact.signs) if rest == NEGATIVE else ANY

    def range(self, term: Term) -> Range:
        with precision(_BITS):
            return self._range(term)

    def _range(self, term: Term) -> Range:
        values = of_sum(term, *[self._monomial(m) for m, _ in term.ordered() if m is not UNIT])
        if len(term) > 1 + bool(term.offset):
            scale, shape = _shape(term)
            if shape in self._bounds():
                values &= self._bounds()[shape].times(scale) + Range(term.offset, term.offset)
        return values

    def _monomial(self, m: Monomial) -> Range:
        stated = self._bounds()
        if m not in self._ranges:
            self._ranges[m] = meet(of_monomial(m, *map(self._atom, m.powers)), stated.get(m.term, LINE))
        return self._ranges[m]

    def _atom(self, a: Atom) -> Range:
        if a not in self._ranges:
            values = meet(self._by_kind(a), self._bounds().get(a.term, LINE))
            self._ranges[a] = whole(values) if self._whole_atom(a) else values
        return self._ranges[a]

    def _by_kind(self, a: Atom) -> Range:
        if a.head in ("name", "choice", "product"):
            return LINE
        if a.head == "constant":
            return _constant(a)
        if a.head in ("sum", "integral"):
            body, low, high = a.args
            oriented = a.head == "integral" and not is_infinite(low) and not is_infinite(high)
            captured = a.index in self.variables | a.variables
            if captured or (oriented and self._range(high - low).signs & NEGATIVE):
                return LINE
            return Range.of_signs(over(self, a.head, a.index, low, high).sign(body) | NULL)
        args = [self._range(arg) for arg in a.args]
        if a.head == "base":
            return args[0]
        if a.head == "log":  # log x has the sign of x - 1
            return meet(under(args[0], "log"), Range.of_signs(self._range(a.args[0] - 1).signs))
        if len(args) == 1:
            return under(args[0], a.head)
        values = Range.of(apply("pow" if a.head == "power" else a.head, *(x.interval for x in args)))
        counts = a.head == "binomial" and self._whole_atom(a)
        if counts or (a.head == "max" and a.args[0] == -a.args[1]):
            return values & Range.of_signs(NONNEGATIVE)
        return values

    def _bounds(self) -> dict[Term, Range]:
        """What the facts state of each shape (a term less its rational part), and imply of each name."""
        if self._stated is None:
            stated: dict[Term, Range] = {}
            usable = [f for f in self.facts if f.signs != NONZERO and f.term.rational is None]
            for fact in usable:
                shape = _shape(fact.term)[1]
                stated[shape] = meet(stated.get(shape, LINE), _stated_range(fact))
            linking = [f for f in usable if not ((x := _shape(f.term)[1].atom) and x.head == "name")]
            self._stated = stated
            try:
                for _ in range(2):
                    if not sum(self._propagate(fact, stated) for fact in linking):
                        break
            except BaseException:  # an interrupted table would make later answers depend on the clock
                self._stated = None
                self._ranges.clear()
                raise
        return self._stated

    def _propagate(self, fact: Fact, stated: dict[Term, Range]) -> bool:
        """From c x^e y + rest >= 0 with y > 0, a range for x. True if any range has shrunk."""
        shrunk = False
        for x, m, others, rest in _names_in(fact.term):
            old = self._atom(x)
            new = meet(old, _solved_range(fact, x, m, self._range(others), self._range(rest), old.low >= 0))
            if new is not old:
                stated[x.term], shrunk = new, True
                for a in [a for a in self._ranges if not x.variables.isdisjoint(a.variables)]:
                    del self._ranges[a]
        return shrunk


EVERYWHERE = _context(frozenset(), frozenset(), ())


@lru_cache(maxsize=1 << 14)
def _shape(term: Term) -> tuple[Rational, Term]:
    return primitive(term - term.offset)


@lru_cache(maxsize=1 << 12)
def _stated_range(fact: Fact) -> Range:
    """The range that a fact gives its shape."""
    offset = fact.term.offset
    return (Range.of_signs(fact.signs) + Range(-offset, -offset)).times(1 / _shape(fact.term)[0])


@lru_cache(maxsize=1 << 12)
def _names_in(term: Term) -> list[tuple[Atom, Monomial, Term, Term]]:
    """Each name x in a monomial m, with the other factors of m and the other summands."""
    return [
        (x, m, m.term * x.term**-e, term - m.term * c)
        for m, c in term.ordered()
        for x, e in m.powers.items()
        if x.head == "name" and (len(term) <= 6 or m.term == x.term)
    ]


@lru_cache(maxsize=1 << 12)
def _solved_range(fact: Fact, x: Atom, m: Monomial, others: Range, rest: Range, nonnegative: bool) -> Range:
    e = m.powers[x]
    if others.signs != POSITIVE or (e != 1 and not nonnegative):
        return LINE
    power = (Range.of_signs(fact.signs) + -rest).times(1 / fact.term.coefficients[m]) * others**-Q1
    return power if e == 1 else (power & Range.of_signs(NONNEGATIVE)) ** (1 / e)


@cache
def _constant(a: Atom) -> Range:
    return Range.of(image(literal(a.term), {}, _BITS))


def free_in(universal: ForAll) -> frozenset[Atom]:
    parts = [universal.relation.excess, *(end for end in (universal.low, universal.high) if end)]
    names = parts[0].variables() - {universal.index}
    return frozenset(variable(name.text) for name in names.union(*(end.variables() for end in parts[1:])))


@lru_cache(maxsize=1 << 10)
def sign_of_constant(term: Term) -> Signs:
    with tentatively():
        return {1: POSITIVE, 0: NULL, -1: NEGATIVE, None: ANY}[certified.sign(literal(term))]
    return ANY
