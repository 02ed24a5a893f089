"""The derivative of a bound."""

from __future__ import annotations

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.core.formula import Formula, Name
from symbounds.derive.bound import Bound
from symbounds.derive.boundary import require_plain
from symbounds.derive.composition.record import spelled
from symbounds.prove.prover import knowledge


def derivative_of(bound: Bound, name: Name) -> Formula:
    """The derivative of the right side, with whole variables taken as real."""
    require_plain(name, bound.expression)
    (x,) = normalize(name).atoms()
    term = normalize(bound.expression, knowledge(bound.relaxed().domain))
    return spelled(readable(derivative(term, x)), bound.expression)
