"""An equation F(x, y) = 0 as x -> oo, and what establishes a solution of it.

Suppose that for every small h > 0 and all large x, F has opposite signs at y = (c - h) s and at
y = (c + h) s, and both lie in one piece of the domain. Then a solution lies between them, so it is
(c + o(1)) s. The same test, on the last constant of a longer sum, establishes further terms.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import ANY, NONZERO, NULL, Knowledge, Signs, within
from symbounds.algebra.solve import collect
from symbounds.algebra.term import ONE, Atom, Term, total, variable
from symbounds.asymptotics.expansion import DETAILS
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.multiseries import is_elementary
from symbounds.asymptotics.scale import STRICT, Constraint, Depends, Leading
from symbounds.core.errors import Undefined

Terms: TypeAlias = tuple[Leading, ...]

_ONE_OVER_H = variable("#1/h")  # germs in it speak of every small h
H = _ONE_OVER_H.term**-1


class Root(NamedTuple):
    """A solution: the sum of these terms and, unless it is exact, something of lower order than the last."""

    terms: Terms
    exact: bool = False


class Equation:
    """F(x, y) = 0, for those y at which each constraint has one of its signs."""

    def __init__(
        self, f: Term, x: Atom, y: Atom, constraints: Sequence[Constraint], oracle: Knowledge
    ) -> None:
        self.f, self.x, self.y, self.oracle = f, x, y, oracle
        self.constraints = sorted(constraints, key=lambda constraint: len(constraint[0].all_atoms()))
        self.germs = Germs(x, oracle)
        self.is_elementary = all(is_elementary(a) for a in f.all_atoms() if a.variables & {x, y})

    def value(self, terms: Sequence[Leading]) -> Term:
        return total(c * self.germs.term(s) for c, s in terms)

    def at(self, germs: Germs, term: Term, value: Term) -> Term:
        return germs.elementary(substitute(term, {self.y: value}, germs))

    def sign(self, germs: Germs, term: Term, value: Term) -> Signs:
        """The sign of a term at this y. No sign at all, if it is undefined there."""
        try:
            return germs.sign(substitute(term, {self.y: value}, germs))
        except Undefined:
            return 0

    def crosses(self, terms: Terms) -> bool | None:
        """Whether F changes sign around these terms, inside the domain; None if that is open."""
        for detail in DETAILS[: 1 if self.is_elementary else None]:
            near, sides = self.bracket(terms, detail)
            for term, signs in self.constraints:
                found = {self.sign(near, term, side) for side in sides}
                if any(not s & signs for s in found) or found == STRICT:
                    return False
                if not all(within(s, signs) for s in found):
                    raise Depends(self.germs.lead(self.at(self.germs, term, self.value(terms))).coefficient)
            below, above = (self.sign(near, self.f, side) for side in sides)
            if {below, above} <= STRICT:
                return above != below and (self._has_no_gap(near, *sides) or None)
        return None

    def _has_no_gap(self, near: Germs, low: Term, high: Term) -> bool:
        """Whether the domain holds every value between two of its own. Linear constraints leave no gap."""
        linear = {ONE, self.y.term}
        curved = [c for c in self.constraints if not {m.term for m in collect(c[0], self.y)} <= linear]
        if not curved:
            return True
        between = low + near.bounded(0, 1) * (high - low)
        return all(within(self.sign(near, term, between) or ANY, signs) for term, signs in curved)

    def touches_domain(self, terms: Terms) -> bool:
        """False if the values on both sides of these terms are outside it."""
        near, sides = self.bracket(terms, 1)
        return any(all(self.sign(near, t, side) & signs for t, signs in self.constraints) for side in sides)

    def bracket(self, terms: Terms, detail: int) -> tuple[Germs, list[Term]]:
        """The germs for every small h, and the values with h taken from and added to the last constant."""
        near = Germs(self.x, Germs(_ONE_OVER_H, self.oracle, detail), detail)
        value, step = self.value(terms), H * self.germs.term(terms[-1].scale)
        return near, [value - step, value + step]

    def for_each_x(self) -> Germs:
        """The quantifiers the other way round: for each large x, for all small h."""
        return Germs(_ONE_OVER_H, Germs(self.x, self.oracle), detail=2)

    def exact_root(self, terms: Terms) -> Root | None:
        value, germs = self.value(terms), self.germs
        inside = all(within(self.sign(germs, t, value) or ANY, signs) for t, signs in self.constraints)
        return Root(terms, exact=True) if inside and self.sign(germs, self.f, value) == NULL else None

    def enclosure(self, root: Root, germs: Germs) -> tuple[Term, dict[Atom, Term]]:
        """The solution exactly, with a bounded unknown for what is left out; and that unknown's limit."""
        if root.exact:
            return self.value(root.terms), {}
        *known, (c, s) = root.terms
        unknown = germs.bounded(fmpq(1, 2), 2)
        last = c * unknown if within(germs.sign(c), NONZERO) else c + unknown - 1
        return self.value([*known, Leading(last, s)]), dict.fromkeys(unknown.atoms(), ONE)
