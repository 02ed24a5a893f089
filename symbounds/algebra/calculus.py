"""Derivatives of terms, by the product rule and the chain rule."""

from functools import lru_cache

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.term import ONE, Atom, Term, powers, total, variable
from symbounds.core.errors import Undecided
from symbounds.core.formula import Name
from symbounds.core.functions import FUNCTIONS

_ARGUMENT = Name("#argument")


class NoDerivative(Undecided):
    """The variable stands inside an opaque quantity, a sum, or a function with kinks or jumps."""


@lru_cache(maxsize=1 << 12)
def derivative(term: Term, x: Atom) -> Term:
    """d term/dx, wherever every root, logarithm and other function of x is inside its domain."""
    return total(
        powers({**m.powers, a: e - 1}.items()) * _of_atom(a, x) * (c * e)
        for m, c in term
        for a, e in m.powers.items()
        if x in a.variables
    )


@lru_cache(maxsize=1 << 12)
def _of_atom(a: Atom, x: Atom) -> Term:
    if a is x:
        return ONE
    if a.head == "base":
        outer = ONE
    elif a.head == "exp":
        outer = a.term
    elif a.head == "log":
        outer = a.args[0] ** -1
    elif a.degree:
        outer = a.args[0] ** (a.degree - 1) * a.degree
    elif a.head in FUNCTIONS and (rule := FUNCTIONS[a.head].derivative):
        outer = Normalizer(values={variable(_ARGUMENT.text): a.args[0]}).term(rule(_ARGUMENT))
    else:
        raise NoDerivative(f"no derivative in {x.label} is known for this {a.head}.")
    return outer * derivative(a.args[0], x)
