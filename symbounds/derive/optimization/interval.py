"""An interval of one variable, with terms in the parameters for its ends."""

from __future__ import annotations

from typing import NamedTuple

from symbounds.algebra.literal import literal
from symbounds.algebra.signs import SIGNS_OF
from symbounds.algebra.term import Atom, Term, variable
from symbounds.core.domain import Domain
from symbounds.core.formula import MIRRORED, Name, Operator, Relation
from symbounds.derive.optimization.cases import compared, stripped


class End(NamedTuple):
    point: Term
    closed: bool = True


class Interval(NamedTuple):
    """Limits on x. The last on each side is the end, and the others are weaker but may be plainer."""

    x: Name
    lows: tuple[End, ...] = ()
    highs: tuple[End, ...] = ()

    @property
    def atom(self) -> Atom:
        return variable(self.x.text)

    def ends(self) -> list[tuple[End, int]]:
        """The finite ends, each with the direction that leads inside."""
        return [(side[-1], inward) for side, inward in ((self.lows, 1), (self.highs, -1)) if side]

    def inside(self, domain: Domain, closed: int = 0) -> Domain:
        """The interior, with the lower end too if `closed` is 1, and the upper if it is -1."""
        limits = []
        for side, inward in ((self.lows, 1), (self.highs, -1)):
            for point, is_closed in side:
                op: Operator = ">=" if is_closed and closed == inward else ">"
                limits.append(Relation(self.x, op if inward > 0 else MIRRORED[op], literal(point)))
                if len(point) == 1 and any(e < 0 for m, _ in point for e in m.powers.values()):
                    cleared = stripped((self.atom.term - point) * inward, domain)  # x < 1/b, as 1 - b x > 0
                    limits.append(compared(cleared, SIGNS_OF[op]))
        return domain.where(*limits)

    def cut(self, point: Term) -> tuple[Interval, Interval]:
        return self._replace(highs=(*self.highs, End(point))), self._replace(lows=(*self.lows, End(point)))

    def reaching(self, point: Term, inward: int) -> Interval:
        """Stretched on one side as far as the point."""
        side = self.lows if inward > 0 else self.highs
        side = side if side[-1] == End(point) else (End(point),)
        return self._replace(lows=side) if inward > 0 else self._replace(highs=side)
