"""Any limit as x -> oo: the change of variable, what it does to the assumptions, and the way back.

A variable v that tends to a from above is a + 1/x, and from below a - 1/x. An assumption that
mentions v, such as m >= d, must hold for all large x, and that is all it says of the parameters.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from symbounds.algebra.factor import factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Knowledge, within
from symbounds.algebra.term import Atom, Term, atom, variable
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.identities import reduced
from symbounds.asymptotics.scale import Constraint, Exponential, Generator, Leading, NoRate
from symbounds.core.errors import Undefined
from symbounds.core.formula import INFINITY, ZERO, Formula, Name, call


@dataclass(frozen=True)
class Approach:
    """`name` tends to `point`, from above if `side` is 1 and from below if it is -1."""

    name: Name
    point: Formula
    side: int

    @staticmethod
    def every(name: Name, point: Formula) -> list[Approach]:
        """One for each side from which the point can be approached."""
        sides = [-1] if point == INFINITY else [1] if point == -INFINITY else [1, -1]
        return [Approach(name, point, side) for side in sides]

    @property
    def x(self) -> Atom:
        return variable(self.name.text)

    @property
    def is_finite(self) -> bool:
        return self.point not in (INFINITY, -INFINITY)

    @property
    def value(self) -> Term:
        """The variable in terms of x."""
        x = self.x.term
        return normalize(self.point) + x**-1 * self.side if self.is_finite else x * -self.side

    def demands(self, constraints: Iterable[Constraint], oracle: Knowledge) -> list[Constraint] | None:
        """What the parameters must satisfy for these terms to have their signs for all large x.

        If c s + r >= 0 with r = o(s), then c >= 0, and c > 0 if r alone would fail. None if nothing will do.
        """
        germs, found = Germs(self.x, oracle), []
        for term, signs in constraints:
            try:
                term = germs.elementary(germs.normal.rebuild(term))
                if not germs.sign(term) & signs:
                    return None
                if signs & NEGATIVE or within(germs.sign(term), signs):
                    continue
                coefficient, scale = germs.lead(term)
                rest = germs.sign(term - coefficient * germs.term(scale))
            except Undefined:
                return None
            except NoRate:
                continue
            if not coefficient.variables & germs.unknowns:
                needed = NULL if signs == NULL else NONNEGATIVE if rest & signs else POSITIVE
                found.append((coefficient, needed))
        return found

    def formula(self, lead: Leading, known: Knowledge) -> Formula:
        """A term of an expansion, in the variable that was asked about."""
        return _Writer(self, known).written(lead)


class _Writer:
    """What the normal form would take apart, such as log(1/eps) or n^(a-1), stands as a name meanwhile."""

    def __init__(self, approach: Approach, known: Knowledge) -> None:
        self.x, self.known, name = approach.x, known, approach.name
        self.stands_for: dict[Name, Formula] = {}
        if approach.is_finite:
            gap = name - approach.point if approach.side == 1 else approach.point - name
            gap = approach.side * name if approach.point == ZERO else gap
            self.size, large = self._named(gap) ** -1, self._named(1 / gap)
        else:
            self.size = large = self._named(name if approach.point == INFINITY else call("abs", name))
        self.log = atom("log", large).term
        self.known = self.known.assume(large - 100, POSITIVE)

    def _named(self, formula: Formula) -> Term:
        """The names sort last, so that constants come first in a product."""
        name = Name(f"~#{len(self.stands_for):02}")
        self.stands_for[name] = formula.substitute(self.stands_for)
        self.known = self.known.assume(term := variable(name.text).term, POSITIVE)
        return term

    def written(self, lead: Leading) -> Formula:
        term = reduced(lead.coefficient, self.known)
        for g, e in sorted(lead.scale.powers, key=lambda pair: repr(pair[0].log)):
            term *= self._power(g, e)
        return readable(term).substitute(self.stands_for)

    def _power(self, g: Generator, e: Term) -> Term:
        back = Normalizer(self.known, {self.x: self.size, atom("log", self.x.term): self.log})
        if isinstance(g, Exponential):
            return self._named(readable(back.exp(back.rebuild(g.log) * e)))
        base = back.rebuild(g.term)
        if len(e) > 1:
            ((whole, r),) = factor(base).factors.items()
            return self._named(literal(whole) ** readable(e * r))
        return back.power(base, e)
