"""The expansion, as x -> oo, of the last solution y of F(x, y) = 0.

Dominant balance proposes the sizes s that y may have, and they are tried from the largest down.
The leading coefficient of F(x, c s) proposes the constants c. A proposal is *established* by a sign
change: for every small h > 0 and all large x, F has opposite signs at (c - h) s and (c + h) s, and
both lie in one piece of the domain. Then a solution lies between them, so it is (c + o(1)) s.

At a double root or an end of the domain, the search starts again for y - c s, as in Newton's
polygon; further terms are found in the same way. Last, F must have the same sign just above the
solution as at the far end of the domain. Otherwise a later solution was missed.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cmp_to_key
from typing import NamedTuple

from flint import fmpq

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import (
    ANY,
    NEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Knowledge,
    Signs,
    within,
)
from symbounds.algebra.solve import solve
from symbounds.algebra.term import ONE, Atom, Term, total, variable
from symbounds.asymptotics.balance import Balancer
from symbounds.asymptotics.expansion import DETAILS
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import Depends, Leading, NoRate, Scale
from symbounds.core.errors import Undefined

Constraint = tuple[Term, Signs]

_RESTARTS = 2
_CONSTANT, _FINE = variable("#constant"), variable("#fine")  # c, and 1/h
_STRICT = (NEGATIVE, POSITIVE)


class Root(NamedTuple):
    """A solution, as the sum of these terms and something of lower order than the last."""

    terms: tuple[Leading, ...]
    above: Signs  # the sign of F just above it
    exact: bool = False


class NoConstant(NoRate):
    """The solution may be `constant` times the scale, at a root of `equation` that has no closed form."""

    def __init__(self, equation: Term, scale: Scale) -> None:
        super().__init__("its constant has no closed form that was found")
        self.equation, self.constant, self.scale = equation, _CONSTANT, scale


class Equation:
    """F(x, y) = 0, for those y at which each constraint has one of its signs."""

    def __init__(
        self, f: Term, x: Atom, y: Atom, constraints: Sequence[Constraint], oracle: Knowledge
    ) -> None:
        self.f, self.x, self.y, self.constraints, self.oracle = f, x, y, constraints, oracle
        self.germs = Germs(x, oracle)
        self._elementary = all(a.head in ("name", "exp", "log", "base") for a in f.all_atoms() if a.variables)
        self._doubt: NoRate | None = None

    def last_root(self) -> Root:
        root = self._search((), _RESTARTS) or self._search_by_logarithm()
        if root is None:
            raise self._doubt or NoRate("no dominant balance gives a solution in the domain")
        if root.above != self._far_sign(root):
            root = self._search_by_logarithm()
            if root is None or root.above != self._far_sign(root):
                raise self._doubt or NoRate("a solution was found, but a later one could not be ruled out")
        return root

    def refined(self, root: Root) -> Root:
        """The same solution to one more term, unless it is exact. Newton's step is tried first."""
        germs, value = self.germs, self.value(root.terms)
        if root.exact or self._sign(germs, self.f, value) == NULL:
            return root._replace(exact=True)
        with suppress(NoRate, NoDerivative, Undefined):
            f, slope = (self._at(germs, t, value) for t in (self.f, derivative(self.f, self.y)))
            (a, s), (b, t) = germs.lead(f), germs.strict_lead(slope)
            terms = (*root.terms, Leading(germs.normal.divide(-a, b), s / t))
            if b and self._is_next(root.terms, s / t) and (above := self._crossing(terms)):
                return Root(terms, above)
        if (found := self._search(root.terms, 0)) is None:
            raise NoRate("no further term of the solution was established")
        return found

    def value(self, terms: Sequence[Leading]) -> Term:
        return total(c * self.germs.term(s) for c, s in terms)

    def enclosure(self, root: Root, germs: Germs) -> tuple[Term, dict[Atom, Term]]:
        """The solution exactly, with a bounded unknown for what is left out; and that unknown's limit."""
        if root.exact:
            return self.value(root.terms), {}
        *known, (c, s) = root.terms
        unknown = germs.bounded(fmpq(1, 2), 2)
        last = c * unknown if within(germs.sign(c), NONZERO) else c + unknown - 1
        return self.value([*known, Leading(last, s)]), dict.fromkeys(unknown.atoms(), ONE)

    # The search

    def _search(self, known: tuple[Leading, ...], restarts: int) -> Root | None:
        """The last solution that starts with the known terms."""
        anchor = self.value(known)
        for side in (1, -1):
            for size in self._sizes(known, side)[::side]:
                if root := self._search_at(known, side, size, restarts):
                    return root
            if (
                side == 1
                and self._inside(self.germs, anchor)
                and self._sign(self.germs, self.f, anchor) == NULL
            ):
                return Root(known, ANY, exact=True)
        return None

    def _sizes(self, known: tuple[Leading, ...], side: int) -> list[Scale]:
        """The sizes that side * (y - the known terms) may have, largest first."""
        germs, y = self.germs, self.y
        plain = germs.everywhere.assume(y.term, POSITIVE)
        shifted = Normalizer(plain, {y: self.value(known) + y.term * side})
        try:
            limits = [(shifted.rebuild(t), signs) for t, signs in self.constraints]
            if any(not plain.sign(t) & signs for t, signs in limits):
                return []
            terms = [shifted.rebuild(self.f), *(t for t, _ in limits if germs.moves(t))]
        except Undefined:
            return []
        sizes = dict.fromkeys(s for t in terms for s in Balancer(germs, y).sizes(t))
        larger = cmp_to_key(lambda s, t: -1 if self._growth(s / t) == POSITIVE else 1)
        return sorted((s for s in sizes if self._is_next(known, s)), key=larger)  # type: ignore[type-var]

    def _growth(self, scale: Scale) -> Signs:
        try:
            return self.germs.order.growth(scale)
        except Depends:
            return ANY

    def _is_next(self, known: tuple[Leading, ...], size: Scale) -> bool:
        return not known or self._growth(size / known[-1].scale) == NEGATIVE

    def _search_at(self, known: tuple[Leading, ...], side: int, size: Scale, restarts: int) -> Root | None:
        for constant in self._largest_first([c * side for c in self._constants(known, side, size)]):
            terms = (*known, Leading(constant, size))
            if above := self._crossing(terms):
                return Root(terms, above)
            if restarts and (root := self._search(terms, restarts - 1)):
                return root
        return None

    def _largest_first(self, constants: list[Term]) -> list[Term]:
        def larger(a: Term, b: Term) -> int:
            signs = self.germs.sign(b - a)
            if signs & NEGATIVE and signs & POSITIVE:
                raise Depends(a - b)
            return 1 if signs & POSITIVE else -1

        return sorted(constants, key=cmp_to_key(larger))

    def _constants(self, known: tuple[Leading, ...], side: int, size: Scale) -> list[Term]:
        """The c > 0 at which the leading behaviour of F, or of a constraint, changes along c * size."""
        germs = Germs(self.x, self.oracle.assume(_CONSTANT.term, POSITIVE), 1 if self._elementary else 2)
        value = self.value([*known, Leading(_CONSTANT.term * side, size)])
        ends: list[Term] = []
        try:
            for term, signs in self.constraints:
                limit = self._at(germs, term, value)
                if not germs.sign(limit) & signs:
                    return []
                for turning in self._turning(germs, limit):
                    ends += solve(turning, _CONSTANT, germs)
                    if not signs & NEGATIVE and turning == germs.lead(limit).coefficient:
                        germs.restrict(turning, POSITIVE)
            germs = germs.given(germs.oracle)
            turnings = self._turning(germs, self._at(germs, self.f, value))
        except Undefined:
            return []
        except NoRate as error:
            self._doubt = self._doubt or error
            return []
        roots = [c for turning in turnings for c in self._roots(germs, turning, size, ends)]
        found = [c for c in dict.fromkeys(roots + ends) if not within(germs.sign(c), NONPOSITIVE)]
        return [
            c
            for c in found
            if not c.variables & germs.unknowns and self._may_be_inside(known, c * side, size)
        ]

    def _turning(self, germs: Germs, term: Term) -> list[Term]:
        """The terms in the constant c whose signs decide the sign of this term for large x."""
        if germs.sign(term) in _STRICT:
            return []
        try:
            found = [germs.lead(term).coefficient]
        except Depends as depends:
            found = list(depends.doubts)
        if not any(_CONSTANT in t.variables for t in found) and any(found):
            self._doubt = self._doubt or (
                None if any(t.variables & germs.unknowns for t in found) else Depends(*found)
            )
        return [t for t in found if _CONSTANT in t.variables]

    def _roots(self, germs: Germs, turning: Term, size: Scale, ends: list[Term]) -> list[Term]:
        """Roots in closed form. Double roots are sought where the derivative vanishes."""
        roots = solve(turning, _CONSTANT, germs)
        if not roots:
            with suppress(NoDerivative):
                hints = [ONE, *ends, *solve(derivative(turning, _CONSTANT), _CONSTANT, germs)]
                roots = [c for c in hints if self._vanishes_at(turning, c)]
        if not roots and not turning.variables & germs.unknowns:
            raise NoConstant(turning, size)
        for root in roots:
            defined = Normalizer(self.germs)
            defined.rebuild(root)
            if defined.duties:
                raise Depends(defined.duties[0].term)
        return roots

    def _vanishes_at(self, turning: Term, constant: Term) -> bool:
        try:
            return self.germs.sign(substitute(turning, {_CONSTANT: constant}, self.germs)) == NULL
        except Undefined:
            return False

    def _may_be_inside(self, known: tuple[Leading, ...], constant: Term, size: Scale) -> bool:
        near, sides = self._bracket((*known, Leading(constant, size)), 1)
        return any(all(self._sign(near, t, side) & signs for t, signs in self.constraints) for side in sides)

    def _search_by_logarithm(self) -> Root | None:
        """Where y stands only under logarithms, expand log y down to its bounded terms instead."""
        with suppress(NoRate, Undefined):
            turned = Normalizer(self.germs.everywhere, {self.y: self.germs.normal.exp(self.y.term)})
            limits = [(turned.rebuild(t), signs) for t, signs in self.constraints]
            logarithm = Equation(turned.rebuild(self.f), self.x, self.y, limits, self.oracle)
            root = logarithm._search((), _RESTARTS)
            for _ in range(6):
                if root is None or root.exact or self._growth(root.terms[-1].scale) != POSITIVE:
                    break
                root = logarithm.refined(root)
            if root is not None:
                terms = (self.germs.lead(self.germs.normal.exp(self.value(root.terms))),)
                if above := self._crossing(terms):
                    return Root(terms, above)
        return None

    # What establishes a solution

    def _bracket(self, terms: Sequence[Leading], detail: int) -> tuple[Germs, list[Term]]:
        """The germs for every small h, and the values with h taken from and added to the last constant."""
        near = Germs(self.x, Germs(_FINE, self.oracle, detail), detail)
        value, step = self.value(terms), _FINE.term**-1 * self.germs.term(terms[-1].scale)
        return near, [value - step, value + step]

    def _crossing(self, terms: Sequence[Leading]) -> Signs | None:
        """The sign of F just above these terms, if it has the opposite sign just below."""
        for detail in DETAILS[: 1 if self._elementary else None]:
            near, sides = self._bracket(terms, detail)
            for term, signs in self.constraints:
                found = {self._sign(near, term, side) for side in sides}
                if any(not s & signs for s in found) or found == set(_STRICT):
                    return None
                if not all(within(s, signs) for s in found):
                    raise Depends(self.germs.lead(self._at(self.germs, term, self.value(terms))).coefficient)
            below, above = (self._sign(near, self.f, side) for side in sides)
            if below in _STRICT and above in _STRICT:
                return above if above != below else None
        return None

    def _far_sign(self, root: Root) -> Signs:
        """The sign of F as y rises to the end of the domain, for each large x."""
        if root.exact:
            return root.above
        germs, far, value = self.germs, Germs(_FINE, self.germs.given(self.oracle), 2), self.value(root.terms)
        top = _FINE.term
        for term, signs in self.constraints:
            if not within(self._sign(far, term, top), signs):
                for end in solve(term, self.y, germs):
                    if not within(germs.sign(end - value), NEGATIVE) and far.sign(top - end) == POSITIVE:
                        top = end - _FINE.term**-1
        return self._sign(far, self.f, top)

    def _inside(self, germs: Germs, value: Term) -> bool:
        return all(within(self._sign(germs, t, value) or ANY, signs) for t, signs in self.constraints)

    def _at(self, germs: Germs, term: Term, value: Term) -> Term:
        return germs.elementary(substitute(term, {self.y: value}, germs))

    def _sign(self, germs: Germs, term: Term, value: Term) -> Signs:
        """The sign of a term at this y, for large x. No sign at all, if it is undefined there."""
        try:
            return germs.sign(substitute(term, {self.y: value}, germs))
        except Undefined:
            return 0
