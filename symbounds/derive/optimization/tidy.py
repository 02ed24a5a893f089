"""Two rewritings that the normal form leaves undone, and that the value at an optimum calls for."""

from __future__ import annotations

from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONZERO
from symbounds.algebra.term import ONE, ZERO, Atom, Term, powers, total


def gathered(n: Normalizer, term: Term) -> tuple[Term, Term]:
    """The term as a product of its first monomial and the rest, with the exponents there in lowest terms.

    So x^(a/(a + b)) x^(b/(a + b)) becomes x, and terms that balance at an optimum add up.
    """
    if not any(a.head == "exp" for a in term.atoms()):
        return ONE, term
    first = powers((a, e) for a, e in term.ordered()[0][0].powers.items() if a.head == "exp")
    summands = []
    for m, c in term * first**-1:
        by_base: dict[Atom | None, Term] = {}
        for piece, k in total(a.args[0] * e for a, e in m.powers.items() if a.head == "exp"):
            base = next((a for a, e in piece.powers.items() if a.head == "log" and e == 1), None)
            by_base[base] = by_base.get(base, ZERO) + piece.term * k
        summand = powers((a, e) for a, e in m.powers.items() if a.head != "exp") * c
        for exponent in by_base.values():
            summand *= n.exp(exponent)
        summands.append(summand)
    return first, total(summands)


def rationalized(n: Normalizer, term: Term) -> Term:
    """With the square roots of sums taken out of denominators, by 1/(p + q) = (p - q)/(p^2 - q^2)."""
    coefficient, factors = factor(term)
    result = ONE * coefficient
    for f, e in factors.items():
        root = next((a for a in f.atoms() if a.head == "base" and len(a.args[0]) > 1), None)
        conjugate = Term({m: -c if root in m.powers else c for m, c in f})
        if (
            e < 0
            and e.q == 1
            and root
            and root not in (norm := f * conjugate).atoms()
            and n.knows(norm, NONZERO)
        ):
            result *= conjugate**-e * n.power(norm, ONE * e)
        else:
            result *= f**e
    return cancel(result)
