"""Guesses at antiderivatives and antidifferences. The checker differentiates them.

Take the highest monomial that is left, guess a term whose derivative holds it, subtract the right
multiple, and repeat: integration by parts, for powers, logarithms, exponentials and Gaussians.
"""

from collections.abc import Callable, Iterator

from flint import fmpq

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import cancel, vanishes
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, Knowledge
from symbounds.algebra.solve import collect
from symbounds.algebra.term import HALF, Q0, ZERO, Atom, Monomial, Rational, Term, monomial
from symbounds.core.errors import BadInput

_MOST_ROUNDS = 10


def antiderivative(f: Term, t: Atom, known: Knowledge) -> Term | None:
    """G with G' = f."""
    return _undo(f, t, known, lambda g: derivative(g, t))


def antidifference(f: Term, t: Atom, known: Knowledge) -> Term | None:
    """G with G(t + 1) - G(t) = f."""
    return _undo(f, t, known, lambda g: substitute(g, {t: t.term + 1}, known) - g)


def _undo(f: Term, t: Atom, known: Knowledge, operator: Callable[[Term], Term]) -> Term | None:
    n, found = Normalizer(known), ZERO
    for _ in range(_MOST_ROUNDS):
        parts = {m: c for m, c in collect(f, t).items() if not vanishes(c)}
        if not parts or vanishes(f):
            return found
        top = max(parts, key=lambda m: _height(m, t))
        options: list[tuple[int, Term, Term, Term]] = []
        for guess in _guesses(n, top, t):
            try:
                image = operator(guess)
            except (BadInput, NoDerivative):
                continue
            if not vanishes(image) and t not in (ratio := cancel(n.divide(f, image))).variables:
                return found + guess * ratio
            pieces = {m: c for m, c in collect(image, t).items() if not vanishes(c)}
            if top in pieces and all(_height(m, t) <= _height(top, t) for m in pieces):
                options.append((len(pieces), guess, image, n.divide(parts[top], pieces[top])))
        if not options:
            return None
        _, guess, image, scale = min(options, key=lambda option: option[0])
        found, f = found + guess * scale, f - image * scale
    return None


def _height(m: Monomial, t: Atom) -> tuple[Rational, Rational, int]:
    """The order in which monomials are removed: by their logarithms, then their degree."""
    logarithms = sum(e for a, e in m.powers.items() if a.head != "exp" and a.term.mentions("log"))
    return logarithms, m.powers.get(t, Q0), len(m.powers)


def _guesses(n: Normalizer, m: Monomial, t: Atom) -> Iterator[Term]:
    """Terms whose derivative or difference may hold the monomial."""
    yield from (m.term * t.term, m.term, m.term * t.term**-1)
    for a in m.powers:
        yield from _by_factor(n, m, a, t)
    quadratic = collect(m.exponent, t)
    a2, a1 = (quadratic.get(monomial([(t, fmpq(k))]), ZERO) for k in (2, 1))
    if all(a.head == "exp" for a in m.powers) and not n.knows(a2, NONNEGATIVE):  # a Gaussian
        yield n.call("erfc", n.power(-a2, HALF) * (t.term + n.divide(a1, a2 * 2)))


def _by_factor(n: Normalizer, m: Monomial, a: Atom, t: Atom) -> Iterator[Term]:
    """The guesses that one factor of the monomial suggests."""
    inside, e = a.value, m.powers[a]
    if a.head in ("base", "log"):
        yield from (m.term * inside, m.term * inside * t.term**-1, m.term * inside * t.term)
    if a.degree:
        yield m.without(a).term * a.args[0] ** (a.degree * e + 1)
    if e == -1 and not n.knows(inside, NONPOSITIVE):
        yield n.log(inside)
    if a.head in ("sin", "cos"):
        yield m.term * a.term**-1 * n.call("cos" if a.head == "sin" else "sin", a.args[0])
    if a.head == "exp":
        yield from (m.term * b.args[0] for b in a.args[0].atoms() if b.head == "log")
    if e.q == 2 and (slope := derivative(inside, t) * t.term) and t not in slope.variables:  # sqrt(c - log t)
        yield n.call("erfc", n.power(n.divide(inside * -(m.powers.get(t, 0) + 1), slope), HALF))
    if a.head == "base" and e == -1 and (width := inside - t.term**2) and t not in width.variables:
        yield n.call("atan", t.term * n.power(width, -HALF))
