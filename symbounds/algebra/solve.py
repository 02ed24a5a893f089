"""Roots in closed form, by undoing one function at a time.

These are hints: a root may be spurious or lie outside the domain, and some may be missed.
"""

from collections.abc import Iterator

from flint import fmpq

from symbounds.algebra.factor import factor, split_common
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, NOTHING, Knowledge
from symbounds.algebra.term import ZERO, Atom, Monomial, Term, monomial, number, total
from symbounds.core.errors import BadInput

_HALF = number(fmpq(1, 2))


def collect(term: Term, x: Atom) -> dict[Monomial, Term]:
    """The term as a sum of monomials that depend on x, each with its coefficient, which does not."""
    found: dict[Monomial, Term] = {}
    for m, c in term.ordered():
        moving = monomial((a, e) for a, e in m.powers.items() if x in a.variables)
        fixed = monomial((a, e) for a, e in m.powers.items() if x not in a.variables)
        found[moving] = found.get(moving, ZERO) + fixed.term * c
    return found


def solve(term: Term, x: Atom, known: Knowledge = NOTHING) -> list[Term]:
    """Values of x, free of x, at which the term may vanish."""
    return list(dict.fromkeys(_roots(Normalizer(known), term, x, depth=5)))


def _roots(n: Normalizer, term: Term, x: Atom, depth: int) -> Iterator[Term]:
    for f, e in factor(term).factors.items():
        if e > 0 and x in f.variables and depth:
            try:
                for simpler in _reductions(n, f, x):
                    parts = collect(simpler, x)
                    slope, rest = parts.pop(monomial([(x, fmpq(1))]), None), parts.pop(monomial([]), ZERO)
                    if slope and not parts:
                        yield n.divide(-rest, slope)
                    else:
                        yield from _roots(n, simpler, x, depth - 1)
            except BadInput:  # a root or logarithm of a negative number: no real solution this way
                continue


def _reductions(n: Normalizer, f: Term, x: Atom) -> Iterator[Term]:
    """Terms that vanish where f does, and in which x is nearer the surface."""
    parts = collect(f, x)
    constant = parts.pop(monomial([]), ZERO)
    moving = sorted({a for m in parts for a in m.powers})
    if len(moving) == 1:
        (a,) = moving
        exponents = {m.powers[a]: c for m, c in parts.items()}
        unit = min(exponents)
        for value in _quadratic(n, constant, {e / unit: c for e, c in exponents.items()}):
            if a.head == "exp":
                yield a.args[0] * unit - n.log(value)
                continue
            root = n.power(value, number(1 / unit))
            for signed in (root, -root) if unit.p % 2 == 0 and not n.knows(a.term, NONNEGATIVE) else (root,):
                yield from _undo(n, a, signed)
    elif all(m.term.atom and m.term.atom.head == "log" for m in parts):
        scale = next(iter(parts.values()))
        ratios = {m: n.divide(c, scale).rational for m, c in parts.items()}
        if None not in ratios.values():
            yield n.exp(total(m.term * r for m, r in ratios.items())) - n.exp(n.divide(-constant, scale))
    elif len(parts) + bool(constant) == 2 and any(a.head == "exp" for a in moving):
        first, second = [m.term * c for m, c in parts.items()] + [constant] * bool(constant)
        turned = n.knows(first, NONPOSITIVE)
        yield n.log(-first if turned else first) - n.log(second if turned else -second)
    elif roots := [
        a for a in moving if a.head == "base" and all(m.powers[a].q == 2 for m in parts if a in m.powers)
    ]:
        with_root = Term({m: c for m, c in f if roots[0] in m.powers})
        yield split_common(with_root**2 - (f - with_root) ** 2)[1]


def _quadratic(n: Normalizer, c: Term, coefficients: dict[object, Term]) -> list[Term]:
    """The roots of a y^2 + b y + c, given {2: a, 1: b}; none if the degree is higher."""
    if not coefficients.keys() <= {1, 2}:
        return []
    a, b = coefficients.get(2), coefficients[1]
    if a is None:
        return [n.divide(-c, b)]
    root = n.power(b * b - a * c * 4, _HALF)
    return [n.divide(root * sign - b, a * 2) for sign in (1, -1)]


def _undo(n: Normalizer, a: Atom, value: Term) -> Iterator[Term]:
    """From a = value, the same equation with the outermost function of a undone."""
    if a.is_variable:
        yield a.term - value
    elif a.head == "base":
        yield a.args[0] - value
    elif a.head == "log":
        yield a.args[0] - n.exp(value)
    elif a.head == "max":
        yield from (arg - value for arg in a.args)
    elif a.head in _INVERSES:
        yield a.args[0] - n.call(_INVERSES[a.head], value)
    elif a.head in ("W0", "W-1"):
        yield a.args[0] - value * n.exp(value)


_INVERSES = {"erfc": "erfcinv", "sin": "asin", "cos": "acos", "atan": "tan", "asin": "sin", "asinh": "sinh"}
