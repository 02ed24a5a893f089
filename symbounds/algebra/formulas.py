"""Algebra for callers that hold formulas, and have no use for the terms in between."""

from symbounds.algebra import calculus
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.core.errors import tentatively
from symbounds.core.formula import Formula, Name


def simplified(x: Formula) -> Formula:
    """A tidier formula that equals x wherever x is defined; or x itself, if it has no normal form."""
    with tentatively():
        return readable(normalize(x))
    return x


def derivative(x: Formula, name: Name) -> Formula | None:
    """The derivative in one name, if the normal form has it."""
    try:
        atom = normalize(name).atom
        return readable(calculus.derivative(normalize(x), atom)) if atom else None
    except calculus.NoDerivative:
        return None
