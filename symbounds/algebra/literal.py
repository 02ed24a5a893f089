"""A term as a formula, monomial by monomial. `readable` gives the form to show to people."""

from fractions import Fraction
from functools import lru_cache

from symbounds.algebra.signs import OPERATOR_OF
from symbounds.algebra.term import Atom, Rational, Term
from symbounds.core.formula import ZERO, Big, Call, Choice, Constant, Formula, Name, Power, Relation, add, mul


def fraction(q: Rational) -> Fraction:
    return Fraction(int(q.p), int(q.q))


@lru_cache(maxsize=1 << 12)
def literal(term: Term) -> Formula:
    return add(
        *(
            mul(fraction(c), *(written(a, *map(literal, a.args)) ** fraction(e) for a, e in m.powers.items()))
            for m, c in term.ordered()
        )
    )


def written(a: Atom, *args: Formula) -> Formula:
    """The atom as a formula, given its arguments as formulas."""
    match a.head:
        case "name":
            return Name(a.label, args)
        case "constant":
            return Constant("pi" if a.label == "pi" else "oo")
        case "base":
            return args[0]
        case "power":
            return Power(*args)
        case "choice":
            return Choice(Relation(args[0], OPERATOR_OF[int(a.label)], ZERO), args[1], args[2])
        case "sum" | "product" | "integral" as kind:
            return Big(kind, args[0], Name(a.label), args[1], args[2])
    return Call(a.head, args)
