"""A term as a product, over a common denominator.

FLINT factors the numerator as a polynomial, with one indeterminate for a root of each atom.
Relations between atoms are ignored, so a factor may hide further factors; the product is exact.
"""

from contextlib import suppress
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from symbounds.algebra.term import (
    Q0,
    Q1,
    UNIT,
    Atom,
    Rational,
    Term,
    afford,
    monomial,
    number,
    powers,
    product,
    total,
)
from symbounds.core.deadline import tick
from symbounds.core.errors import TooLarge

_HIGHEST_DEGREE, _MOST_MONOMIALS = 120, 400  # a larger polynomial is left whole
_LONGEST_FACTORED = 1000  # bits


class Factored(NamedTuple):
    """coefficient * prod(factor^exponent). A factor is an atom, a prime, or a sum."""

    coefficient: Rational
    factors: dict[Term, Rational]

    def expanded(self) -> Term:
        return product(f**e for f, e in self.factors.items()) * self.coefficient


@lru_cache(maxsize=1 << 13)
def factor(term: Term) -> Factored:
    """The term as a product. A sum too large to put over a common denominator is its own factor."""
    try:
        common, numerator = split_common(term)
    except TooLarge:
        return Factored(Q1, {term: Q1})
    if not numerator:
        return Factored(Q0, {})
    coefficient, polynomials = _irreducibles(numerator)
    factors: dict[Term, Rational] = {}
    for a, e in sorted(common.items()):
        f, k = (a.args[0], a.degree * e) if a.degree and e.q == 1 else (a.value, e)
        factors[f] = factors.get(f, Q0) + k
    for f, k in polynomials:
        if -f in factors:
            f, coefficient = -f, coefficient * (-1) ** k
        factors[f] = factors.get(f, Q0) + k
    return Factored(coefficient, {f: e for f, e in factors.items() if e})


def split_common(term: Term) -> tuple[dict[Atom, Rational], Term]:
    """The greatest common monomial and the rest, which has no negative exponent."""
    common: dict[Atom, Rational] = {}
    term = _in_lowest_powers(term)
    while True:
        tick()
        least = {a: min(m.powers.get(a, Q0) for m, _ in term) for a in term.atoms()}
        least = {a: e for a, e in least.items() if e}
        if not least:
            return {a: e for a, e in common.items() if e}, term
        for a, e in least.items():
            common[a] = common.get(a, Q0) + e
        term = _divided(term, least)


def _in_lowest_powers(term: Term) -> Term:
    """Large powers of one sum, each written with the lowest: (1 + x)^101 as (1 + x)^100 (1 + x)."""
    lowest: dict[Term, Atom] = {}
    for a in sorted((a for a in term.atoms() if a.degree), key=lambda a: a.degree):
        scale, shape = primitive(a.args[0])
        if (low := lowest.setdefault(shape, a)) is not a:
            ratio = number(scale / primitive(low.args[0])[0])
            value = ratio**a.degree * low.term * low.args[0] ** (a.degree - low.degree)
            term += (value - a.term) * term.coefficient(a)
    return term


def _divided(term: Term, divisor: dict[Atom, Rational]) -> Term:
    """The term over a monomial. This multiplies out the denominators, so the length is watched."""
    pieces, length = [], 0
    for m, c in term:
        atoms = m.powers.keys() | divisor.keys()
        pieces.append(powers((a, m.powers.get(a, Q0) - divisor.get(a, Q0)) for a in atoms) * c)
        length += len(pieces[-1])
        afford(length)
    return total(pieces)


@lru_cache(maxsize=1 << 12)
def vanishes(term: Term) -> bool:
    """True only if the term is 0 wherever it is defined. Denominators are cleared if there is room."""
    if len(term) > 1 and any(a.head == "base" or a.degree for a in term.atoms()):
        with suppress(TooLarge):
            return not split_common(term)[1]
    return not term


def cancel(term: Term) -> Term:
    """The term in lowest terms, if a sum stands in a denominator."""
    if len(term) > 1 and any(a.head == "base" and e < 0 for m, _ in term for a, e in m.powers.items()):
        return factor(term).expanded()
    return term


def primitive(term: Term) -> tuple[Rational, Term]:
    """c and p with term = c*p, where p has coprime whole coefficients and the last is positive."""
    content = Q0
    for _, c in term:
        content = content.gcd(c)
    content = abs(content) if term.coefficients[max(term.coefficients)] > 0 else -abs(content)
    return content, term * (1 / content)


def prime_factors(q: Rational) -> dict[Term, Rational]:
    """A positive rational as a product of powers. A large cofactor may be left composite."""
    pairs = [(p, sign * k) for n, sign in ((q.p, 1), (q.q, -1)) for p, k in _small_factors(n)]
    return {number(p): fmpq(k) for p, k in pairs}


def _small_factors(n: Rational) -> list[tuple[Rational, int]]:
    """A long number loses only its small primes: FLINT's test of the rest cannot be interrupted."""
    if n.bit_length() <= _LONGEST_FACTORED:
        return n.factor_smooth(16, 0)
    smooth = n.gcd(pow(fmpz.primorial_ui(100), n.bit_length(), n))
    return smooth.factor() + [(n // smooth, 1)] * (smooth != n)


def _irreducibles(numerator: Term) -> tuple[Rational, list[tuple[Term, int]]]:
    """A rational and irreducible polynomials in the atoms, with multiplicities, whose product is the term."""
    if numerator.rational is not None:
        return numerator.rational, []
    content, numerator = primitive(numerator)
    atoms = numerator.atoms()
    is_linear = all(m is UNIT or m.term.atom for m, _ in numerator)
    if is_linear or len(numerator) > _MOST_MONOMIALS:
        return content, [(numerator, 1)]
    roots = [lcm(*(int(m.powers.get(a, Q1).q) for m, _ in numerator)) for a in atoms]
    exponents = {
        tuple(int((m.powers.get(a, Q0) * q).p) for a, q in zip(atoms, roots, strict=True)): c
        for m, c in numerator
    }
    if max(map(max, exponents)) > _HIGHEST_DEGREE:
        return content, [(numerator, 1)]
    unit, found = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex").from_dict(exponents).factor()
    if len(found) == 1 == found[0][1]:
        return content, [(numerator, 1)]
    result = []
    for polynomial, k in found:
        pieces = {
            monomial((a, fmpq(n, q)) for a, n, q in zip(atoms, degrees, roots, strict=True)): c
            for degrees, c in polynomial.to_dict().items()
        }
        scale, f = primitive(Term(pieces))
        unit *= scale**k
        result.append((f, int(k)))
    return content * unit, sorted(result, key=lambda pair: repr(pair[0]))
