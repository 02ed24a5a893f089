"""The sign chart of a term in x: the points that cut an interval, and the sign between them.

A kink of a maximum is a cut, and so is a confirmed root of a factor. Between cuts a factor has one
sign for one of these reasons: it is evident; the factor, times something positive, is monotone and
vanishes at an end or beyond it; it has a single hump between two zeros; or the prover
shows it outright. A missed root therefore costs the chart, and never its truth.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NULL,
    POSITIVE,
    Signs,
    opposite,
    product_signs,
)
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, Q1, ZERO, Atom, Rational, Term
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.steps import Words, say
from symbounds.derive.optimization.cases import (
    PATIENT,
    Case,
    Stuck,
    is_defined,
    is_signed,
)
from symbounds.derive.optimization.interval import End, Interval
from symbounds.derive.optimization.roots import Root, confirmed, proposals
from symbounds.prove import prover
from symbounds.prove.prover import QUICK, knowledge
from symbounds.prove.search.sampling import points


class Piece(NamedTuple):
    interval: Interval
    signs: Signs  # in its interior
    because: Words = Words()


Zeros: TypeAlias = tuple[tuple[Term, int], ...]  # roots at or beyond an end, each with the way inside


class Trend(NamedTuple):
    """A term times something positive, and the signs of the derivative of that."""

    scaled: Term
    signs: Signs


def between(case: Case, first: Interval, last: Interval, whole: Interval | None = None) -> Domain:
    """From the start of one part to the end of another, without any end that is one of the `whole`."""
    lows = first.lows[-1:] if whole is None or first.lows != whole.lows else ()
    highs = last.highs[-1:] if whole is None or last.highs != whole.highs else ()
    x = first.x
    return Domain((*(x > case.shown(p) for p, _ in lows), *(x < case.shown(p) for p, _ in highs)))


def branches(case: Case, term: Term, interval: Interval) -> list[tuple[Interval, Term]]:
    """The interval cut at the kinks of the term, and on each part what the term comes to."""
    term = substitute(term, {}, knowledge(interval.inside(case.domain)))
    kink = next((a for a in term.all_atoms() if a.head == "max" and interval.atom in a.variables), None)
    if kink is None:
        return [(interval, term)]
    (u, v, *others), found = kink.args, []
    for part, signs, _ in chart(case, u - v, interval):
        n = Normalizer(knowledge(part.inside(case.domain)))
        larger = n.call("max", v if signs & NEGATIVE else u, *others)
        found += branches(case, substitute(term, {kink: larger}, n.known), part)
    return found


def chart(case: Case, term: Term, interval: Interval) -> list[Piece]:
    """The signs of a term that has no kink and is defined inside the interval, from left to right."""
    known, (coefficient, factors) = knowledge(interval.inside(case.domain)), factor(term)
    signs = POSITIVE if coefficient > 0 else NEGATIVE if coefficient else NULL
    unsure: list[tuple[Term, Rational]] = []
    for f, e in factors.items():
        if is_signed(evident := product_signs(POSITIVE, [(known.sign(f), e)])):
            signs = product_signs(signs, [(evident, Q1)])
        else:
            unsure.append((f, e))
    pieces = [Piece(interval, signs)]
    for f, e in unsure:
        is_alone = len(unsure) == 1 and e == 1 and not signs & NULL
        product = (term if signs == POSITIVE else -term) if is_alone else None
        terms = [f] if product is None else [f, product]
        terms += [ratio for t in terms for ratio in _log_ratio(Normalizer(known), t, interval.atom)]
        one = _Factor(case, list(dict.fromkeys(terms)), interval.atom, product, turned=signs == NEGATIVE)
        pieces = [
            Piece(part, product_signs(piece.signs, [(found, e)]), because or piece.because)
            for piece in pieces
            for part, found, because in one.chart(piece.interval)
        ]
    return pieces


def trend(terms: list[Term], x: Atom, domain: Domain, effort: int = 0) -> Trend | None:
    """One of the terms, or its quotient by a positive part of it, that is monotone on the domain.

    Dividing by a power of x makes this Descartes' rule: one change of sign among the coefficients.
    """
    n = Normalizer(knowledge(domain))
    for term in terms:
        parts = [m.term for m in collect(term, x) if n.knows(m.term, POSITIVE)]
        for divisor in dict.fromkeys([ONE, *parts, *(a.term for p in parts for a in p.atoms())]):
            tick()
            try:
                slope = derivative(scaled := n.divide(term, divisor), x)
                signs = prover.sign(slope, domain, effort) if effort else n.known.sign(slope)
            except (NoDerivative, BadInput):
                continue
            needed = literal(term) + literal(slope)
            if is_signed(signs) and n.knows(divisor, POSITIVE) and is_defined(needed, domain):
                return Trend(scaled, signs)
    return None


@dataclass
class _Factor:
    """The `terms` are a factor and, after it, other terms that have its sign.

    If it alone decides the sign of the term that is charted, `product` is that term, negated if `turned`.
    """

    case: Case
    terms: list[Term]
    x: Atom
    product: Term | None
    turned: bool

    def chart(self, interval: Interval, zeros: Zeros = ()) -> list[Piece]:
        case, f = self.case, self.terms[0]
        if self.x not in f.variables:
            return [Piece(interval, {1: POSITIVE, 0: NULL, -1: NEGATIVE}[case.strict_sign(f)])]
        if is_signed(signs := knowledge(interval.inside(case.domain)).sign(f)) and not zeros:
            return [Piece(interval, signs)]
        if len(groups := collect(f, self.x)) == 2:  # whether there is a root at all turns on these signs
            for c in (c for m, c in groups.items() if m.variables):
                case.strict_sign(c)
        if found := next(filter(None, self._attempts(interval, zeros)), None):
            return found
        if zeros:
            raise Stuck(say("the sign of {} was not established beside its root", case.shown(f)))
        raise Stuck(say("no root of {} was found in closed form", case.shown(f)))

    def _attempts(self, interval: Interval, zeros: Zeros) -> Iterator[list[Piece]]:
        """Each way to the chart in turn, the cheapest first. One that fails gives no pieces."""
        yield self._from_zeros(interval, zeros, effort=0)
        unlikely = []
        for root in self._roots(interval, zeros):
            if self._seems_to_matter(root, interval):
                yield self._cut_at(root, interval, zeros)
            else:
                unlikely.append(root)
        yield self._from_zeros(interval, zeros, QUICK // 8)
        yield self._outright(interval)
        yield self._from_zeros(interval, zeros, QUICK)
        yield from (self._cut_at(root, interval, zeros) for root in unlikely[:3])

    def _roots(self, interval: Interval, zeros: Zeros) -> Iterator[Root]:
        """Those that sampling can tell from the roots already met."""
        for root in proposals(self.case, self.terms, self.x, knowledge(interval.inside(self.case.domain))):
            gaps = (root.value - point for point, _ in zeros)
            if all(self.case.rewritten(gap) and self.case.seen(gap) for gap in gaps):
                yield root

    def _seems_to_matter(self, root: Root, interval: Interval) -> bool:
        """Whether it is seen inside the interval, or was in some other case."""
        case, known = self.case, knowledge(self.case.domain)
        gaps = [(root.value - end.point) * inward for end, inward in interval.ends()]
        if any((gap, POSITIVE) in case.decided for gap in gaps):
            return True
        if not gaps or (not root.facts and all(known.sign(gap) == POSITIVE for gap in gaps)):
            return True
        seen = (points(known).signs_at(case.actual(gap)) for gap in gaps)
        return any(min(signs) > 0 for signs in zip(*seen, strict=True))

    def _cut_at(self, root: Root, interval: Interval, zeros: Zeros) -> list[Piece]:
        """The chart, if the root is confirmed. One outside the interval still serves as a zero."""
        case, point, touches = self.case, root.value, False
        if not confirmed(case, root, self.terms[0], self.x):
            return []
        for end, inward in interval.ends():
            gap = (point - end.point) * inward
            if end.closed and (gap, POSITIVE) not in case.decided and case.sign(gap) == NONNEGATIVE:
                touches = True
            elif not case.decide(gap, POSITIVE):
                return self.chart(interval, ((point, inward), *zeros))
        parts = list(zip(interval.cut(point), (-1, 1), strict=True))
        if not touches and (found := self._trend(interval.inside(case.domain), 0)):
            return [self._beside_zero(part, inward, found) for part, inward in parts]
        return [piece for part, inward in parts for piece in self.chart(part, ((point, inward), *zeros))]

    def _trend(self, domain: Domain, effort: int) -> Trend | None:
        return trend(sorted(self.terms, key=lambda term: term != self.product), self.x, domain, effort)

    def _beside_zero(self, interval: Interval, inward: int, found: Trend) -> Piece:
        way = "increases" if (found.signs & POSITIVE > 0) != self.turned else "decreases"
        because = say("it {}", way)
        if found.scaled != self.product:
            alike = self.case.shown(-found.scaled if self.turned else found.scaled)
            because = say("it has the sign of {}, which {}", alike, way)
        return Piece(interval, found.signs if inward > 0 else opposite(found.signs), because)

    def _from_zeros(self, interval: Interval, zeros: Zeros, effort: int) -> list[Piece]:
        """A function that is monotone from a zero on has one sign there."""
        for point, inward in zeros:
            stretched = interval.reaching(point, inward).inside(self.case.domain, inward)
            if found := self._trend(stretched, effort):
                return [self._beside_zero(interval, inward, found)]
        latest = {inward: (point, inward) for point, inward in reversed(zeros)}
        return self._between_zeros(interval, tuple(latest.values())) if len(latest) == 2 else []

    def _between_zeros(self, interval: Interval, zeros: Zeros) -> list[Piece]:
        """Between two zeros, a function that first rises and then falls is positive."""
        hull, domain = interval.reaching(*zeros[0]).reaching(*zeros[1]), self.case.domain
        for term in self.terms:
            with tentatively():
                found = trend([derivative(term, self.x)], self.x, hull.inside(domain))
                if found and all(is_defined(literal(term), hull.inside(domain, side)) for side in (1, -1)):
                    return [Piece(interval, opposite(found.signs))]
        return []

    def _outright(self, interval: Interval) -> list[Piece]:
        f = self.terms[0]
        for term, part in [*_in_exponential(self.case, f, interval), (f, interval)]:
            if is_signed(signs := prover.sign(term, part.inside(self.case.domain), PATIENT)):
                return [Piece(interval, signs)]
        return []


def _in_exponential(case: Case, term: Term, interval: Interval) -> Iterator[tuple[Term, Interval]]:
    """The same question with exp(c x) for its variable, if c > 0 and that is the only exponential."""
    x, n = interval.atom, case.normalizer()
    exponents = [a.args[0] for a in term.all_atoms() if a.head == "exp" and x in a.variables]
    c = n.divide(exponents[0], x.term) if len(exponents) == 1 else ZERO
    if x not in c.variables and n.knows(c, POSITIVE):
        lows, highs = (tuple(End(n.exp(c * p)) for p, _ in side) for side in (interval.lows, interval.highs))
        image = Interval(interval.x, (End(ZERO), *lows), highs)
        n = Normalizer(knowledge(image.inside(case.domain)))
        yield substitute(term, {x: n.divide(n.log(x.term), c)}, n.known), image


def _log_ratio(n: Normalizer, term: Term, x: Atom) -> Iterator[Term]:
    """log P - log N, if the term is P - N with two products."""
    parts = {n.known.sign(part := m.term * c): part for m, c in collect(term, x).items()}
    if len(collect(term, x)) == 2 and parts.keys() == {POSITIVE, NEGATIVE}:
        yield n.log(parts[POSITIVE]) - n.log(-parts[NEGATIVE])
