"""Finite limits as a variable u falls to 0.

With l = log(1/u), every term is put as u^a l^b (c + o(1)). The coefficient c may be 0, and then
this is only an upper bound on the term's size: so cancellation costs an answer, never the truth.
"""

from typing import NamedTuple

from flint import fmpq

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, POSITIVE
from symbounds.algebra.term import (
    ONE,
    PI,
    Q0,
    Q1,
    ZERO,
    Atom,
    Monomial,
    Rational,
    Term,
    monomial,
    number,
    total,
)
from symbounds.core.deadline import tick
from symbounds.core.functions import FUNCTIONS
from symbounds.prove.checker.goal import Rejected, require


class Size(NamedTuple):
    a: Rational
    b: Rational
    c: Term

    @property
    def growth(self) -> tuple[Rational, Rational]:
        return -self.a, self.b


_BOUNDED = (Q0, Q0)
_BELOW_POWERS, _BELOW_LOGS = Size(fmpq(99), Q0, ZERO), Size(Q0, fmpq(-99), ZERO)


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
    moving = {x: e for x, e in m.powers.items() if u in x.variables}
    a, b, c = Q0, Q0, monomial((x, e) for x, e in m.powers.items() if x not in moving).term
    for x, e in moving.items():
        if x.head != "exp":
            size = _atom(n, x, u)
            a, b, c = a + size.a * e, b + size.b * e, c * n.power(size.c, number(e))
    exponent = total(x.args[0] * e for x, e in moving.items() if x.head == "exp")
    return _times_exponential(n, Size(a, b, c), exponent, u)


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
    require(x.head == "base" or (x.head in FUNCTIONS and FUNCTIONS[x.head].continuous), "not continuous")
    size = _size(n, x.args[0], u)
    if x.head == "base":
        return size
    if x.head == "log" and size.growth != _BOUNDED:
        n.need(size.c, POSITIVE)
        return Size(Q0, Q1, number(-size.a)) if size.a else Size(Q0, fmpq(1, 99), ZERO)  # log l = o(l^(1/99))
    if size.growth <= _BOUNDED:
        return Size(Q0, Q0, n.call(x.head, *(limit(n, arg, u) for arg in x.args)))
    rises = n.knows(size.c, POSITIVE)
    if x.head in ("erfc", "atan"):
        n.need(size.c, POSITIVE if rises else NEGATIVE)
        if x.head == "erfc" and rises:  # erfc y <= exp(-y^2)
            return _times_exponential(n, Size(Q0, Q0, ONE), -(x.args[0] ** 2), u)
        return Size(Q0, Q0, number(2) if x.head == "erfc" else PI * fmpq(1 if rises else -1, 2))
    if x.head in ("sin", "cos"):  # bounded
        return Size(Q0, fmpq(1, 99), ZERO)
    raise Rejected(f"no limit is known for {x.head} at infinity")
