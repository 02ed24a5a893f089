"""Identities that the normal form leaves alone, and that the constants of solutions need."""

from __future__ import annotations

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import Knowledge
from symbounds.algebra.term import Term, atom, monomial, total


def unexpanded(positive: Term) -> Term:
    """u as the one atom exp(log u). Its powers are not multiplied out, so their roots can be taken again."""
    return atom("exp", atom("log", positive).term).term if len(positive) > 1 else positive


def reduced(term: Term, known: Knowledge) -> Term:
    """The term with exp(log u) = u, and with log |W(z)| = log |z| - W(z), so that W's equation cancels."""
    normal, values = Normalizer(known), {}
    for a in term.all_atoms():
        if a.head == "exp" and (log := a.args[0].atom) and log.head == "log":
            values[a] = log.args[0]
        for side in (1, -1) if a.head == "log" else ():
            if (w := (a.args[0] * side).atom) and w.head in ("W0", "W-1"):
                values[a] = normal.log(w.args[0] * side) - w.term
    return _gathered(Normalizer(known, values).rebuild(term) if values else term, normal)


def _gathered(term: Term, normal: Normalizer) -> Term:
    """Powers whose exponents differ by a number become multiples of one: c^(a/(a+b)) = c * c^(-b/(a+b))."""
    exponents = [a.args[0] for a in term.atoms() if a.head == "exp"]
    if len(term) < 2 or all(b.head != "base" for e in exponents for b in e.atoms()):
        return term
    powers: dict[Term, Term] = {}  # each exponent, and its exponential
    pieces = []
    for m, c in term.ordered():
        steep = [(a, e) for a, e in m.powers.items() if a.head == "exp"]
        exponent, power = total(a.args[0] * e for a, e in steep), monomial(steep).term
        ratios = ((normal.exp(exponent - other), like) for other, like in powers.items())
        same = next((r * like for r, like in ratios if all(a.head != "exp" for a in r.atoms())), None)
        pieces.append(m.term * power**-1 * (same or powers.setdefault(exponent, power)) * c)
    return total(pieces)
