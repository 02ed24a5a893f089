"""Finite limits as a variable u falls to 0.

With l = log(1/u), every term is put as u^a l^b (c + o(1)). The coefficient c may be 0, and then
this is only an upper bound on the term's size: so cancellation costs an answer, never the truth.
"""

from typing import NamedTuple

from flint import fmpq

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, POSITIVE
from symbounds.algebra.term import ONE, PI, Q0, Q1, ZERO, Atom, Monomial, Rational, Term, number, total
from symbounds.core.deadline import tick
from symbounds.core.functions import FUNCTIONS
from symbounds.prove.checker.goal import require


class Size(NamedTuple):
    """u^a l^b (c + o(1))."""

    a: Rational
    b: Rational
    c: Term

    @property
    def growth(self) -> tuple[Rational, Rational]:
        """Of two sizes, the one with the smaller growth is negligible."""
        return -self.a, self.b


_BOUNDED = (Q0, Q0)
# Any exponent would do for these, so long as it is large enough never to cost an answer in practice.
_BELOW_POWERS, _BELOW_LOGS = Size(fmpq(99), Q0, ZERO), Size(Q0, fmpq(-99), ZERO)
_BARELY_GROWING = Size(Q0, fmpq(1, 99), ZERO)  # holds log l, and whatever is bounded


def limit(n: Normalizer, term: Term, u: Atom) -> Term:
    """The limit, provided that the duties which this adds to n hold."""
    size = _size(n, term, u)
    require(size.growth <= _BOUNDED, "no finite limit was found")
    return size.c if size.growth == _BOUNDED else ZERO


def _size(n: Normalizer, term: Term, u: Atom) -> Size:
    tick()
    pieces = [(_monomial(n, m, u), c) for m, c in term.ordered()]
    top = max((size.growth for size, _ in pieces), default=_BOUNDED)
    return Size(-top[0], top[1], total(size.c * c for size, c in pieces if size.growth == top))


def _monomial(n: Normalizer, m: Monomial, u: Atom) -> Size:
    moving, fixed = m.separated(u)
    a, b, c = Q0, Q0, fixed.term
    for x, e in moving.powers.items():
        if x.head != "exp":
            size = _atom(n, x, u)
            a, b, c = a + size.a * e, b + size.b * e, c * n.power(size.c, number(e))
    return _times_exponential(n, Size(a, b, c), moving.exponent, u)


def _times_exponential(n: Normalizer, other: Size, exponent: Term, u: Atom) -> Size:
    """An exponent like k l makes a power u^-k, which joins u^a. One that falls faster beats every power."""
    size = _size(n, exponent, u)
    if size.growth <= _BOUNDED:
        return other._replace(c=other.c * n.exp(limit(n, exponent, u)))
    n.need(size.c - other.a if size.growth == (0, 1) else size.c, NEGATIVE)
    if size.growth < (0, 1):
        return other._replace(c=ZERO)
    return _BELOW_LOGS if size.growth == (0, 1) else _BELOW_POWERS


def _atom(n: Normalizer, x: Atom, u: Atom) -> Size:
    if x is u:
        return Size(Q1, Q0, ONE)
    if x.is_alternating:
        return _BARELY_GROWING
    require(is_continuous(x), "not continuous")
    size = _size(n, x.args[0], u)
    if x.head == "base":
        return size
    if x.degree:
        return Size(size.a * x.degree, size.b * x.degree, size.c**x.degree)
    if x.head == "log" and size.growth != _BOUNDED:
        n.need(size.c, POSITIVE)
        return Size(Q0, Q1, number(-size.a)) if size.a else _BARELY_GROWING
    if size.growth <= _BOUNDED:
        return Size(Q0, Q0, n.call(x.head, *(limit(n, arg, u) for arg in x.args)))
    return _at_infinity(n, x, size.c, u)


def _at_infinity(n: Normalizer, x: Atom, direction: Term, u: Atom) -> Size:
    """A function of an argument that may grow without bound, with the sign of `direction`."""
    if x.head in ("sin", "cos"):
        return _BARELY_GROWING
    require(x.head in ("erfc", "atan"), f"no limit is known for {x.head} at infinity")
    rises = n.knows(direction, POSITIVE)
    n.need(direction, POSITIVE if rises else NEGATIVE)
    if x.head == "erfc" and rises:  # erfc y <= exp(-y^2)
        return _times_exponential(n, Size(Q0, Q0, ONE), -(x.args[0] ** 2), u)
    return Size(Q0, Q0, number(2) if x.head == "erfc" else PI * fmpq(1 if rises else -1, 2))


def is_continuous(a: Atom) -> bool:
    """Whether the atom is a continuous function of its arguments, wherever it is defined."""
    return a.head == "base" or bool(a.degree) or (a.head in FUNCTIONS and FUNCTIONS[a.head].continuous)
