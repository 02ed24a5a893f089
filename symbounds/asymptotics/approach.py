"""Any limit as x -> oo: the change of variable, what it does to the assumptions, and the way back.

A variable v that tends to a from above is a + 1/x, and from below a - 1/x. An assumption that
mentions v, such as m >= d, must hold for all large x, and that is all it says of the parameters.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from symbounds.algebra.normal import Normalizer, normalize, substitute
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Knowledge, Signs, within
from symbounds.algebra.term import Atom, Term, atom, total, variable
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import Leading, NoRate, Scale, iterated_log
from symbounds.core.errors import Undefined
from symbounds.core.formula import INFINITY, Formula, Name, log

Constraint = tuple[Term, Signs]

_GAP, _LOG = Name("#gap"), Name("#log")  # 1/x and log x


@dataclass(frozen=True)
class Approach:
    """`name` tends to `point`, from above if `side` is 1 and from below if it is -1."""

    name: Name
    point: Formula
    side: int

    @staticmethod
    def every(name: Name, point: Formula) -> list[Approach]:
        sides = [-1] if point == INFINITY else [1] if point == -INFINITY else [1, -1]
        return [Approach(name, point, side) for side in sides]

    @property
    def x(self) -> Atom:
        """It takes the variable's own atom."""
        return variable(self.name.text)

    @property
    def is_finite(self) -> bool:
        return self.point not in (INFINITY, -INFINITY)

    @cached_property
    def values(self) -> dict[Atom, Term]:
        """The variable in terms of x."""
        x = self.x.term
        return {self.x: normalize(self.point) + x**-1 * self.side if self.is_finite else x * -self.side}

    def term(self, formula: Formula, known: Knowledge) -> Term:
        return Normalizer(known, self.values).term(formula)

    def demands(self, constraints: Iterable[Constraint], oracle: Knowledge) -> list[Constraint] | None:
        """What the parameters must satisfy, for these terms in x to have their signs for all large x.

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
            if not (coefficient.variables | scale.variables) & germs.unknowns:
                found.append(
                    (coefficient, NULL if signs == NULL else NONNEGATIVE if rest & signs else POSITIVE)
                )
        return found

    def formula(self, lead: Leading, known: Knowledge) -> Formula:
        """A term of an expansion, in the variable that was asked about."""
        x, gap = self.x.term, variable(_GAP.text).term
        logarithm = variable(_LOG.text).term
        for positive in (x, gap, logarithm - 3, x - 3):
            known = known.assume(positive, POSITIVE)
        if not self.is_finite:
            germs = Germs(self.x, known)
            return readable(lead.coefficient * germs.term(lead.scale)).substitute(
                {self.name: -self.side * self.name}
            )
        back = {self.x: gap**-1, atom("log", x): logarithm}
        logs = (
            e * (-atom("log", gap).term if g == iterated_log(self.x, 0) else substitute(g.log, back, known))
            for g, e in lead.scale.powers
        )
        shown = readable(lead.coefficient * Normalizer(known).exp(total(logs)))
        distance = self.name - self.point if self.side == 1 else self.point - self.name
        distance = self.side * self.name if not normalize(self.point) else distance
        return shown.substitute({_GAP: distance, _LOG: log(1 / distance)})

    def size(self, scale: Scale, known: Knowledge) -> Formula:
        return self.formula(Leading(self.x.term**0, scale), known)
