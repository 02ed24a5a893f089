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
from symbounds.algebra.signs import ANY, NEGATIVE, NONZERO, NULL, POSITIVE, Knowledge, Signs, within
from symbounds.algebra.solve import solve
from symbounds.algebra.term import ONE, Atom, Term, total, variable
from symbounds.asymptotics.expansion import DETAILS
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import STRICT, Depends, Leading
from symbounds.core.errors import Undefined

Constraint: TypeAlias = tuple[Term, Signs]
Terms: TypeAlias = tuple[Leading, ...]

_FINE = variable("#fine")  # 1/h


class Root(NamedTuple):
    """A solution: the sum of these terms and, unless it is exact, something of lower order than the last."""

    terms: Terms
    above: Signs  # the sign of F just above it
    exact: bool = False
    is_last: bool = False  # whether it is proved that no solution lies above it


class Equation:
    """F(x, y) = 0, for those y at which each constraint has one of its signs."""

    def __init__(
        self, f: Term, x: Atom, y: Atom, constraints: Sequence[Constraint], oracle: Knowledge
    ) -> None:
        self.f, self.x, self.y, self.constraints, self.oracle = f, x, y, constraints, oracle
        self.germs = Germs(x, oracle)
        self.is_elementary = all(
            a.head in ("name", "exp", "log", "base") for a in f.all_atoms() if a.variables
        )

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

    def crossing(self, terms: Terms) -> Signs:
        """The sign of F just above these terms if it changes there; NULL if not; ANY if that is open."""
        for detail in DETAILS[: 1 if self.is_elementary else None]:
            near, sides = self._bracket(terms, detail)
            for term, signs in self.constraints:
                found = {self.sign(near, term, side) for side in sides}
                if any(not s & signs for s in found) or found == STRICT:
                    return NULL
                if not all(within(s, signs) for s in found):
                    raise Depends(self.germs.lead(self.at(self.germs, term, self.value(terms))).coefficient)
            below, above = (self.sign(near, self.f, side) for side in sides)
            if {below, above} <= STRICT:
                return above if above != below else NULL
        return ANY

    def touches_domain(self, terms: Terms) -> bool:
        """False if the values on both sides of these terms are outside it."""
        near, sides = self._bracket(terms, 1)
        return any(all(self.sign(near, t, side) & signs for t, signs in self.constraints) for side in sides)

    def _bracket(self, terms: Terms, detail: int) -> tuple[Germs, list[Term]]:
        """The germs for every small h, and the values with h taken from and added to the last constant."""
        near = Germs(self.x, Germs(_FINE, self.oracle, detail), detail)
        value, step = self.value(terms), _FINE.term**-1 * self.germs.term(terms[-1].scale)
        return near, [value - step, value + step]

    def exact_root(self, terms: Terms) -> Root | None:
        value, germs = self.value(terms), self.germs
        inside = all(within(self.sign(germs, t, value) or ANY, signs) for t, signs in self.constraints)
        if not inside or self.sign(germs, self.f, value) != NULL:
            return None
        return Root(terms, self.sign(self._for_each_x(), self.f, value + _FINE.term**-1), exact=True)

    def keeps_sign_above(self, root: Root) -> bool:
        """Whether F has the same sign at the far end of the domain as just above the root."""
        far_ends = self.ends(root)[1:]
        return all(
            root.above in STRICT and self.sign(far, self.f, top) == root.above for far, top in far_ends
        )

    def ends(self, root: Root) -> list[tuple[Germs, Term]]:
        """A y just above the root and one at the far end of the domain, unless the root is that end."""
        germs, far, value, top = self.germs, self._for_each_x(), self.value(root.terms), _FINE.term
        for term, signs in self.constraints:
            if not within(self.sign(far, term, top), signs):
                for end in solve(term, self.y, germs):
                    if (room := germs.sign(end - value)) == NULL and root.exact:
                        return []
                    if room != NEGATIVE and far.sign(top - end) == POSITIVE:
                        top = end - _FINE.term**-1
        if root.exact:
            return [(far, value + _FINE.term**-1), (far, top)]
        near, (_, above) = self._bracket(root.terms, 1 if self.is_elementary else 2)
        return [(near, above), (far, top)]

    def _for_each_x(self) -> Germs:
        """The quantifiers the other way round: for each large x, for all small h."""
        return Germs(_FINE, Germs(self.x, self.oracle), detail=2)

    def enclosure(self, root: Root, germs: Germs) -> tuple[Term, dict[Atom, Term]]:
        """The solution exactly, with a bounded unknown for what is left out; and that unknown's limit."""
        if root.exact:
            return self.value(root.terms), {}
        *known, (c, s) = root.terms
        unknown = germs.bounded(fmpq(1, 2), 2)
        last = c * unknown if within(germs.sign(c), NONZERO) else c + unknown - 1
        return self.value([*known, Leading(last, s)]), dict.fromkeys(unknown.atoms(), ONE)
