"""The range of a term under some hypotheses, by interval arithmetic.

A fact bounds its shape, which is its term without the rational summand. Interval propagation then
solves each fact for each name in it, given the ranges of the others. A term's range is built from
those of its atoms, and cut down wherever a part of it is a shape that a fact bounds.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from symbounds.algebra.factor import primitive
from symbounds.algebra.literal import literal
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from symbounds.algebra.sums import Span
from symbounds.algebra.term import Q1, UNIT, Atom, Monomial, Rational, Term
from symbounds.numeric.interval import apply, image
from symbounds.prove.checker.ranges import LINE, Range, meet, of_monomial, of_sum, under, whole

if TYPE_CHECKING:
    from symbounds.prove.checker.context import Context, Fact

BITS = 64
_ROUNDS = 2  # of propagation


class Enclosure:
    """Ranges that hold every value taken on a context. Call it under `precision(BITS)`."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self._ranges: dict[Monomial | Atom, Range] = {}
        self._stated: dict[Term, Range] | None = None

    def of_term(self, term: Term) -> Range:
        values = of_sum(term, *[self._of_monomial(m) for m, _ in term.ordered() if m is not UNIT])
        if len(term) > 1 + bool(term.offset):
            scale, shape = shape_of(term)
            if shape in self._bounds():
                values &= self._bounds()[shape].times(scale) + Range(term.offset, term.offset)
        return values

    def _of_monomial(self, m: Monomial) -> Range:
        stated = self._bounds()
        if m not in self._ranges:
            self._ranges[m] = meet(of_monomial(m, *map(self._of_atom, m.powers)), stated.get(m.term, LINE))
        return self._ranges[m]

    def _of_atom(self, a: Atom) -> Range:
        if a not in self._ranges:
            values = meet(self._by_head(a), self._bounds().get(a.term, LINE))
            self._ranges[a] = whole(values) if self.context.is_whole_atom(a) else values
        return self._ranges[a]

    def _by_head(self, a: Atom) -> Range:
        match a.head:
            case "name" | "choice" | "product":
                return LINE
            case "constant":
                return _constant(a)
            case "sum" | "integral":
                return self._of_accumulation(a)
            case "base":
                return self.of_term(a.args[0])
            case "log":  # log x has the sign of x - 1
                values = under(self.of_term(a.args[0]), "log")
                return meet(values, Range.of_signs(self.of_term(a.args[0] - 1).signs))
        return self._of_function(a)

    def _of_function(self, a: Atom) -> Range:
        args = [self.of_term(arg) for arg in a.args]
        if len(args) == 1:
            return under(args[0], a.head)
        values = Range.of(apply("pow" if a.head == "power" else a.head, *(x.interval for x in args)))
        is_count = a.head == "binomial" and self.context.is_whole_atom(a)
        is_absolute = a.head == "max" and a.args[0] == -a.args[1]
        return values & Range.of_signs(NONNEGATIVE) if is_count or is_absolute else values

    def _of_accumulation(self, a: Atom) -> Range:
        """A sum, or an integral that runs forwards, has the sign of its body or is 0."""
        span = Span.of(a)
        if a.index in self.context.variables | a.variables:  # the facts are about another of that name
            return LINE
        if a.head == "integral" and span.is_finite and self.of_term(span.high - span.low).signs & NEGATIVE:
            return LINE
        return Range.of_signs(span.within(self.context).sign(a.args[0]) | NULL)

    def _bounds(self) -> dict[Term, Range]:
        """What the facts state of each shape, and imply of each name."""
        if self._stated is None:
            stated: dict[Term, Range] = {}
            usable = [f for f in self.context.facts if f.signs != NONZERO and f.term.rational is None]
            for fact in usable:
                shape = shape_of(fact.term)[1]
                stated[shape] = meet(stated.get(shape, LINE), _stated_range(fact))
            linking = [f for f in usable if not ((x := shape_of(f.term)[1].atom) and x.head == "name")]
            self._stated = stated
            try:
                for _ in range(_ROUNDS):
                    if not sum(self._propagate(fact, stated) for fact in linking):
                        break
            except BaseException:  # an interrupted table would make later answers depend on the clock
                self._stated = None
                self._ranges.clear()
                raise
        return self._stated

    def _propagate(self, fact: Fact, stated: dict[Term, Range]) -> bool:
        """Narrow the range of each name in the fact. True if any has shrunk."""
        shrunk = False
        for place in _occurrences(fact):
            old = self._of_atom(place.x)
            others, rest = self.of_term(place.others), self.of_term(place.rest)
            if place.exponent != 1 and not old.low >= 0:
                continue
            if (new := meet(old, _solved_range(place, others, rest))) is not old:
                stated[place.x.term], shrunk = new, True
                for a in [a for a in self._ranges if not place.x.variables.isdisjoint(a.variables)]:
                    del self._ranges[a]
        return shrunk


@lru_cache(maxsize=1 << 14)
def shape_of(term: Term) -> tuple[Rational, Term]:
    """c and the shape s, for which the term is c*s and a rational."""
    return primitive(term - term.offset)


@lru_cache(maxsize=1 << 12)
def _stated_range(fact: Fact) -> Range:
    """The range that a fact gives its shape."""
    offset = fact.term.offset
    return (Range.of_signs(fact.signs) + Range(-offset, -offset)).times(1 / shape_of(fact.term)[0])


@dataclass(frozen=True, eq=False)
class _Occurrence:
    """A fact read as: coefficient * x^exponent * others + rest has these signs."""

    x: Atom
    exponent: Rational
    coefficient: Rational
    others: Term
    rest: Term
    signs: Signs


@lru_cache(maxsize=1 << 12)
def _occurrences(fact: Fact) -> list[_Occurrence]:
    return [
        _Occurrence(x, e, c, m.without(x).term, fact.term - m.term * c, fact.signs)
        for m, c in fact.term.ordered()
        for x, e in m.powers.items()
        if x.head == "name" and (len(fact.term) <= 6 or m.term == x.term)
    ]


@lru_cache(maxsize=1 << 12)
def _solved_range(place: _Occurrence, others: Range, rest: Range) -> Range:
    """The range of x, given those of the other parts. Under an exponent, x must be nonnegative."""
    if others.signs != POSITIVE:
        return LINE
    power = (Range.of_signs(place.signs) + -rest).times(1 / place.coefficient) * others**-Q1
    return power if place.exponent == 1 else (power & Range.of_signs(NONNEGATIVE)) ** (1 / place.exponent)


@cache
def _constant(a: Atom) -> Range:
    return Range.of(image(literal(a.term), {}, BITS))
