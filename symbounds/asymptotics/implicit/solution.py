"""The search for the last solution y of F(x, y) = 0 as x -> oo.

Dominant balance proposes the sizes s that y may have, and they are tried from the largest down.
The leading coefficient of F(x, c s) proposes the constants c, and a sign change establishes one.
At a double root or an end of the domain, the search starts again for y - c s, as in Newton's
polygon; further terms are found in the same way. A solution counts only once `last` shows that no
later one was missed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cmp_to_key
from itertools import islice

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, Signs, within
from symbounds.algebra.solve import solve
from symbounds.algebra.term import Term
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.implicit.balance import Balancer
from symbounds.asymptotics.implicit.constants import CONSTANT, roots
from symbounds.asymptotics.implicit.equation import Equation, Root, Terms
from symbounds.asymptotics.implicit.last import is_last
from symbounds.asymptotics.scale import STRICT, Depends, Leading, NoRate, Scale
from symbounds.core.errors import Undefined

_RESTARTS = 3  # at double roots, one inside another
_MOST_RIVALS = 2  # solutions tried after the first
_UNSHOWN = "dominant balance suggests a solution, but no change of sign could be shown there"
_MOST_LOG_TERMS = 6  # unbounded ones, in the expansion of log y


class NotLast(NoRate):
    """The equation has this solution, and may have a later one."""

    def __init__(self, root: Root) -> None:
        super().__init__("a solution was found, but a later one could not be ruled out")
        self.root = root


class Solver:
    """`is_unique` says that the equation is known to have one solution at most."""

    def __init__(self, equation: Equation, is_unique: bool) -> None:
        self.equation, self.germs, self.is_unique = equation, equation.germs, is_unique
        self._doubts: list[NoRate] = []  # met along the way; the first explains a failure

    def last_root(self) -> Root:
        """To as many terms as its change of sign needs."""
        for root in self._roots():
            if self._is_last(root):
                return root
            self._doubts.append(NotLast(root))
        raise next(iter(self._doubts), NoRate("no dominant balance gives a solution in the domain"))

    def refined(self, root: Root) -> Root:
        """The last solution to one more term, or exactly. Several solutions may share the terms so far."""
        for found in self._refinements(root.terms):
            if found and self._is_last(found):
                return found
        raise NoRate("no further term of the solution was established")

    def _is_last(self, root: Root) -> bool:
        return self.is_unique or is_last(self.equation, root)

    def _roots(self) -> Iterator[Root]:
        """Sizes with symbolic exponents are only partly ordered, so the first found may not be the last."""
        found = self._search((), _RESTARTS)
        yield from islice(found, 1)
        with suppress(NoRate, Undefined):
            yield from islice(found, _MOST_RIVALS)
        with suppress(NoRate, Undefined):
            yield from self._by_logarithm()

    def _refinements(self, known: Terms) -> Iterator[Root | None]:
        """The cheapest first: the known terms themselves, Newton's step from them, and a new search."""
        equation, germs = self.equation, self.germs
        yield equation.exact_root(known)
        with suppress(NoRate, NoDerivative, Undefined):
            value, slope = equation.value(known), derivative(equation.f, equation.y)
            a, s = germs.lead(equation.at(germs, equation.f, value))
            b, t = germs.strict_lead(equation.at(germs, slope, value))
            terms = (*known, Leading(germs.normal.divide(-a, b), s / t))
            if a and self._is_next(known, s / t) and equation.crosses(terms):
                yield Root(terms)
        yield next(self._search(known, 0), None)

    def _search(self, known: Terms, restarts: int) -> Iterator[Root]:
        """The solutions that start with the known terms: above their sum, at it, and below it."""
        yield from self._search_side(known, 1, restarts)
        yield from filter(None, [self.equation.exact_root(known)])
        yield from self._search_side(known, -1, restarts)

    def _search_side(self, known: Terms, side: int, restarts: int) -> Iterator[Root]:
        for size in self._sizes(known, side)[::side]:
            for constant in self._constants(known, side, size):
                terms = (*known, Leading(constant, size))
                if crosses := self.equation.crosses(terms):
                    yield Root(terms)
                elif restarts and (root := next(self._search(terms, restarts - 1), None)):
                    yield root
                elif crosses is None:
                    raise Depends(constant) if self.germs.sign(constant) not in STRICT else NoRate(_UNSHOWN)

    def _by_logarithm(self) -> Iterator[Root]:
        """Where y stands only under logarithms, expand log y down to its bounded terms instead."""
        equation, germs = self.equation, self.germs
        turned = Normalizer(germs.everywhere, {equation.y: germs.normal.exp(equation.y.term)})
        limits = [(turned.rebuild(t), signs) for t, signs in equation.constraints]
        in_log = Equation(turned.rebuild(equation.f), equation.x, equation.y, limits, equation.oracle)
        solver = Solver(in_log, is_unique=True)  # it only proposes, so any solution will do
        if root := next(solver._search((), _RESTARTS), None):
            while not root.exact and self._growth(root.terms[-1].scale) == POSITIVE:
                if len(root.terms) > _MOST_LOG_TERMS:
                    return
                root = solver.refined(root)
            terms = (germs.lead(germs.normal.exp(equation.value(root.terms))),)
            if equation.crosses(terms):
                yield Root(terms)

    # Sizes

    def _sizes(self, known: Terms, side: int) -> list[Scale]:
        """The sizes that side * (y - the known terms) may have, largest first."""
        equation, germs, y = self.equation, self.germs, self.equation.y
        plain = germs.everywhere.assume(y.term, POSITIVE)
        shifted = Normalizer(plain, {y: equation.value(known) + y.term * side})
        try:
            limits = [(shifted.rebuild(t), signs) for t, signs in equation.constraints]
            if any(not plain.sign(t) & signs for t, signs in limits):
                return []
            terms = [shifted.rebuild(equation.f), *(t for t, _ in limits if germs.moves(t))]
        except Undefined:
            return []
        sizes = dict.fromkeys(s for t in terms for s in Balancer(germs, y).sizes(t))
        return sorted((s for s in sizes if self._is_next(known, s)), key=cmp_to_key(self._compare_sizes))

    def _compare_sizes(self, s: Scale, t: Scale) -> int:
        return -1 if self._growth(s / t) == POSITIVE else 1

    def _growth(self, scale: Scale) -> Signs:
        try:
            return self.germs.order.growth(scale)
        except Depends:
            return ANY

    def _is_next(self, known: Terms, size: Scale) -> bool:
        return not known or self._growth(size / known[-1].scale) == NEGATIVE

    # Constants

    def _constants(self, known: Terms, side: int, size: Scale) -> list[Term]:
        """The c on this side of 0 where F, or a constraint, may change sign along c * size; largest first."""
        equation = self.equation
        oracle = equation.oracle.assume(CONSTANT.term, POSITIVE)
        germs = Germs(equation.x, oracle, detail=1 if equation.is_elementary else 2)
        value = equation.value([*known, Leading(CONSTANT.term * side, size)])
        try:
            if (ends := self._confine(germs, value)) is None:
                return []
            inside = germs.given(germs.oracle)
            deciders = self._deciders(inside, equation.at(inside, equation.f, value))
        except Undefined:
            return []
        except NoRate as error:
            self._doubts.append(error)
            return []
        found = [c for decider in deciders for c in roots(inside, decider, ends, size)] + ends
        kept = [
            c * side
            for c in dict.fromkeys(found)
            if not c.variables & germs.unknowns
            and not within(germs.sign(c), NONPOSITIVE)
            and equation.touches_domain((*known, Leading(c * side, size)))
        ]
        return sorted(kept, key=cmp_to_key(self._compare_constants))

    def _confine(self, germs: Germs, value: Term) -> list[Term] | None:
        """Restrict the constant to the domain, and give the ends of its range. None if it has no range."""
        ends = []
        for term, signs in self.equation.constraints:
            limit = self.equation.at(germs, term, value)
            if not germs.sign(limit) & signs:
                return None
            for decider in self._deciders(germs, limit):
                ends += solve(decider, CONSTANT, germs)
                if not signs & NEGATIVE and [decider] == [c for c, _ in germs.contenders(limit)]:
                    germs.restrict(decider, POSITIVE)
        return ends

    def _deciders(self, germs: Germs, term: Term) -> list[Term]:
        """The terms in the constant whose signs decide the sign of this one for large x."""
        if germs.sign(term) in STRICT:
            return []
        try:
            found = [germs.lead(term).coefficient]
        except Depends as depends:
            found = list(depends.doubts)
        if fixed := [t for t in found if t and not t.variables & {CONSTANT, *germs.unknowns}]:
            self._doubts.append(Depends(*fixed))
        return [t for t in found if CONSTANT in t.variables]

    def _compare_constants(self, a: Term, b: Term) -> int:
        signs = self.germs.sign(b - a)
        if signs & NONZERO == NONZERO:
            raise Depends(a - b)
        return 1 if signs & POSITIVE else -1
