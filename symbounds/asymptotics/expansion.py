"""The first terms of an expansion, taking more detail from special functions until no unknown is left."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import NONZERO, Knowledge, within
from symbounds.algebra.term import Atom, Term
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import Depends, Leading, NoRate, Scale

DETAILS = (1, 2, 4, 8)


class Expansion(NamedTuple):
    """Terms of falling order, of which the first is nonzero. There are none if the function is 0."""

    terms: tuple[Leading, ...]
    exact: bool = False  # the terms add up to the function; looked into only if they ran out


class OnlyOrder(NoRate):
    """The function stays between two constant multiples of the scale, but no one constant was found."""

    def __init__(self, scale: Scale) -> None:
        super().__init__("rounding, an oscillation or a remainder leaves the constant open")
        self.scale = scale


# A term in x, and the limits of those of its bounded unknowns that converge.
Builder = Callable[[Germs], tuple[Term, dict[Atom, Term]]]


def expand(x: Atom, oracle: Knowledge, build: Builder, length: int = 1) -> Expansion:
    """Up to `length` terms of the function that `build` makes; fewer if no more are established."""
    best: list[Leading] = []
    failure = NoRate("rounding, an oscillation or a remainder hides the leading term")
    for detail in DETAILS:
        germs = Germs(x, oracle, detail)
        found: list[Leading] = []
        try:
            term, limits = build(germs)
            for lead in islice(germs.leads(germs.elementary(term)), length):
                found.append(_settled(germs, lead, limits, first=not found))
                if lead.coefficient.variables & germs.unknowns:
                    raise _NeedsDetail
            return Expansion(tuple(found), exact=len(found) < length)
        except _NeedsDetail:
            pass
        except OnlyOrder as order:
            failure = order
        except NoRate as error:
            doubts = error.doubts if isinstance(error, Depends) else ()
            if not any(doubt.variables & germs.unknowns for doubt in doubts):
                failure, best = error, max(best, found, key=len)
                break
        best = max(best, found, key=len)
        if len(best) == length:
            break
    if not best:
        raise failure
    return Expansion(tuple(best))


class _NeedsDetail(Exception):
    """A bounded unknown is as large as the next term."""


def _settled(germs: Germs, lead: Leading, limits: dict[Atom, Term], first: bool) -> Leading:
    """The term without bounded unknowns. Only a first term must be shown not to vanish."""
    if lead.scale.variables & germs.unknowns:
        raise _NeedsDetail
    coefficient = substitute(lead.coefficient, limits, germs) if limits else lead.coefficient
    nonzero = not first or within(germs.sign(coefficient), NONZERO)
    if coefficient.variables & germs.unknowns or not coefficient:
        raise OnlyOrder(lead.scale) if first and nonzero else _NeedsDetail
    if not nonzero:
        raise Depends(coefficient)
    return Leading(coefficient, lead.scale)
