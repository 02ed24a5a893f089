"""Rewritings that the normal form leaves undone, and that the value at an optimum calls for."""

from __future__ import annotations

from collections.abc import Iterator

from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.readable import readable
from symbounds.algebra.signs import NEGATIVE, NONZERO, Knowledge, opposite
from symbounds.algebra.term import ONE, ZERO, Atom, Term, powers, total, variable
from symbounds.core.formula import Formula, Name, call, log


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
        is_divisor = e < 0 and e.q == 1
        if is_divisor and root and root not in (norm := f * conjugate).atoms() and n.knows(norm, NONZERO):
            result *= conjugate**-e * n.power(norm, ONE * e)
        else:
            result *= f**e
    return cancel(result)


def without_minuses(term: Term, known: Knowledge) -> Formula:
    """The term as a formula, in which -log u is log(1/u) and the negative of a maximum is a minimum."""
    if (found := next(_negated_atoms(term, known), None)) is None:
        return readable(term)
    a, negative = found
    name = Name(f"~{a.key}")
    turned = variable(name.text).term
    term = substitute(term, {a: -turned}, known.assume(turned, opposite(known.sign(a.term))))
    return without_minuses(term, known).substitute({name: negative})


def _negated_atoms(term: Term, known: Knowledge) -> Iterator[tuple[Atom, Formula]]:
    """The atoms that read better negated, each with a formula for its negative."""
    for a in term.all_atoms():
        if a.head == "max" and all(c < 0 for arg in a.args for _, c in arg):
            yield a, call("min", *(without_minuses(-arg, known) for arg in a.args))
        inner = (-a.args[0]).atom if a.head in ("base", "log") else None
        if inner and known.sign(inner.term) == NEGATIVE:
            yield inner, log(1 / readable(inner.args[0])) if inner.head == "log" else -readable(inner.term)
