"""Roots in closed form, by undoing one function at a time.

These are hints: a root may be spurious or lie outside the domain, and some may be missed.
"""

from collections.abc import Iterator
from contextlib import suppress

from symbounds.algebra.factor import factor, split_common
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, NOTHING, Knowledge
from symbounds.algebra.term import HALF, UNIT, ZERO, Atom, Monomial, Rational, Term, number, total
from symbounds.core.errors import BadInput

_INVERSES = {"erfc": "erfcinv", "sin": "asin", "cos": "acos", "atan": "tan", "asin": "sin", "asinh": "sinh"}


def collect(term: Term, x: Atom) -> dict[Monomial, Term]:
    """The term as a sum of monomials that depend on x, each with its coefficient, which does not."""
    found: dict[Monomial, Term] = {}
    for m, c in term.ordered():
        moving, fixed = m.separated(x)
        found[moving] = found.get(moving, ZERO) + fixed.term * c
    return found


def solve(term: Term, x: Atom, known: Knowledge = NOTHING) -> list[Term]:
    """Values of x, free of x, at which the term may vanish."""
    return list(dict.fromkeys(_roots(Normalizer(known), term, x, depth=5)))


def _roots(n: Normalizer, term: Term, x: Atom, depth: int) -> Iterator[Term]:
    for f in (f for f, e in factor(term).factors.items() if e > 0 and x in f.variables and depth):
        with suppress(BadInput):  # a root or logarithm of a negative number: no real solution this way
            for simpler in _reductions(n, f, x):
                slope = simpler.coefficient(x)
                rest = simpler - slope * x.term
                if slope and x not in slope.variables | rest.variables:
                    yield n.divide(-rest, slope)
                else:
                    yield from _roots(n, simpler, x, depth - 1)


def _reductions(n: Normalizer, f: Term, x: Atom) -> Iterator[Term]:
    """Terms that vanish where f does, and in which x is nearer the surface."""
    parts = collect(f, x)
    constant = parts.pop(UNIT, ZERO)
    moving = sorted({a for m in parts for a in m.powers})
    sides = [m.term * c for m, c in parts.items()] + ([constant] if constant else [])
    roots = [a for a in moving if a.head == "base" and all(m.powers[a].q == 2 for m, _ in f.having(a))]
    if len(moving) == 1:
        yield from _in_one_atom(n, moving[0], parts, constant)
    elif all(m.term.atom and m.term.atom.head == "log" for m in parts):  # exponentiate
        scale = next(iter(parts.values()))
        ratios = {m: n.divide(c, scale).rational for m, c in parts.items()}
        if None not in ratios.values():
            yield n.exp(total(m.term * r for m, r in ratios.items())) - n.exp(n.divide(-constant, scale))
    elif len(sides) == 2 and any(a.head == "exp" for a in moving):  # take logarithms
        first, second = sides
        turned = n.knows(first, NONPOSITIVE)
        yield n.log(-first if turned else first) - n.log(second if turned else -second)
    elif roots:  # square
        with_root = f.having(roots[0])
        yield split_common(with_root**2 - (f - with_root) ** 2)[1]


def _in_one_atom(n: Normalizer, a: Atom, parts: dict[Monomial, Term], constant: Term) -> Iterator[Term]:
    """Solve an equation that is linear or quadratic in a power of the atom, and undo the atom."""
    unit = min(m.powers[a] for m in parts)
    for value in _quadratic(n, constant, {m.powers[a] / unit: c for m, c in parts.items()}):
        if a.head == "exp":
            yield a.args[0] * unit - n.log(value)
            continue
        root = n.power(value, number(1 / unit))
        yield from _undo(n, a, root)
        if unit.p % 2 == 0 and not n.knows(a.term, NONNEGATIVE):
            yield from _undo(n, a, -root)


def _quadratic(n: Normalizer, c: Term, coefficients: dict[Rational, Term]) -> list[Term]:
    """The roots of a y^2 + b y + c, given {2: a, 1: b}; none if the degree is higher."""
    if not coefficients.keys() <= {1, 2}:
        return []
    a, b = coefficients.get(2), coefficients[1]
    if a is None:
        return [n.divide(-c, b)]
    root = n.power(b * b - a * c * 4, HALF)
    return [n.divide(root * sign - b, a * 2) for sign in (1, -1)]


def _undo(n: Normalizer, a: Atom, value: Term) -> Iterator[Term]:
    """From a = value, the same equation with the outermost function of a undone."""
    if a.is_variable or a.head == "base":
        yield a.value - value
    elif a.head == "log":
        yield a.args[0] - n.exp(value)
    elif a.head == "max":
        yield from (arg - value for arg in a.args)
    elif a.head in _INVERSES:
        yield a.args[0] - n.call(_INVERSES[a.head], value)
    elif a.head in ("W0", "W-1"):
        yield a.args[0] - value * n.exp(value)
