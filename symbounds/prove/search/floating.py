"""Terms on arrays of points in extended floating point, each value with an estimate of its rounding error.

The search asks for the signs of thousands of terms that share their atoms, so each atom is evaluated once
and nothing is compiled. The functions themselves are those of `numeric.floats`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np

from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE
from symbounds.algebra.sums import is_infinite
from symbounds.algebra.term import BINDERS, Atom, Monomial, Rational, Term
from symbounds.numeric.floats import FLOATS

Array: TypeAlias = Any
Floats: TypeAlias = tuple[Array, Array]  # values, nan where undefined or out of reach, and absolute errors
REAL = np.longdouble
ULP, TINY, _DOUBLE_ULP = 4 * np.finfo(REAL).eps, np.finfo(REAL).tiny * 1e20, 1e-14
_LONGEST_SUM = 48


class Values:
    """Terms evaluated at points that `coordinate` supplies, name by name."""

    def __init__(self, count: int, coordinate: Callable[[Atom], Floats]) -> None:
        self.count, self.coordinate = count, coordinate
        self._atoms: dict[Atom, Floats] = {}
        self._monomials: dict[Monomial, Floats] = {}

    def term(self, term: Term) -> Floats:
        value, error = np.zeros(self.count, REAL), np.zeros(self.count, REAL)
        for m, c in term:
            v, e = self._monomial(m)
            real = _real(c)
            value += v * real
            error += e * abs(real)
        return value, error

    def _monomial(self, m: Monomial) -> Floats:
        if m not in self._monomials:
            value, relative = REAL(1), ULP
            for a, e in m.powers.items():
                v, error = self.atom(a)
                value = value * _power(v, e)
                relative = relative + abs(_real(e)) * error / (abs(v) + TINY)
            error = abs(value) * relative
            if np.any(relative > 0.01):  # a factor is 0 to within its error
                largest = (
                    _power(np.maximum(abs(v) + (d if e > 0 else -d), 0), e)
                    for a, e in m.powers.items()
                    for v, d in [self.atom(a)]
                )
                error = np.where(relative > 0.01, reduce(np.multiply, largest), error)
            self._monomials[m] = value, error + TINY
        return self._monomials[m]

    def atom(self, a: Atom) -> Floats:
        if a not in self._atoms:
            self._atoms[a] = self._computed(a)
        return self._atoms[a]

    def _computed(self, a: Atom) -> Floats:
        if a.head == "name":
            return self.coordinate(a)
        if a.head == "constant":
            return 4 * np.arctan(REAL(1)), ULP
        return self._accumulated(a) if a.head in BINDERS else self._applied(a)

    def _applied(self, a: Atom) -> Floats:
        """A function at its arguments. Its error is its change as they move by theirs."""
        args, errors = zip(*map(self.term, a.args), strict=True)
        if a.head == "base":
            return args[0], errors[0]
        if a.head == "exp":
            value = np.exp(args[0])
            return value, value * (errors[0] + ULP)
        if a.head == "log":
            value = np.log(args[0])
            return value, errors[0] / args[0] + ULP * abs(value)
        if a.head == "max":
            return np.maximum.reduce(args), np.maximum.reduce(errors)
        if a.head == "choice":
            seen = np.where(args[0] > 0, POSITIVE, np.where(args[0] < 0, NEGATIVE, NULL)) & int(a.label)
            return np.where(seen, args[1], args[2]), np.where(seen, errors[1], errors[2])
        if a.head == "power":  # the exponent of a negative number is whole, and so exact
            errors = errors[0], np.where(args[0] < 0, 0, errors[1])
        function = _function(a.head)
        value, up, down = (
            function(*(x + k * e for x, e in zip(args, errors, strict=True))) for k in (0, 1, -1)
        )
        return value, abs(up - down) + _DOUBLE_ULP * abs(value) * (1 + abs(args[0]))

    def _accumulated(self, a: Atom) -> Floats:
        """A short finite sum or product, term by term."""
        body, low, high = a.args
        unknown = np.full(self.count, np.nan, REAL)
        if is_opaque(a.term):
            return unknown, unknown
        first, last = np.rint(self.term(low)[0]), np.rint(self.term(high)[0])
        short = last - first < _LONGEST_SUM
        lengths = np.where(short, np.maximum(last - first + 1, 0), 0).astype(int)
        point = np.repeat(np.arange(self.count), lengths)
        index = first[point] + np.arange(len(point)) - (np.cumsum(lengths) - lengths)[point]

        def coordinate(x: Atom) -> Floats:
            return (index, 0 * index) if x is a.index else (self.atom(x)[0][point], self.atom(x)[1][point])

        terms, errors = Values(len(point), coordinate).term(body)
        value, error = np.full(self.count, a.head == "product", REAL), np.zeros(self.count, REAL)
        (np.add if a.head == "sum" else np.multiply).at(value, point, terms)
        np.add.at(error, point, errors if a.head == "sum" else errors / abs(terms))
        return np.where(short, value, unknown), error if a.head == "sum" else error * abs(value)


@lru_cache(maxsize=1 << 12)
def is_opaque(term: Term) -> bool:
    """Whether the term holds an integral, an infinite sum or a sum of a sequence. Those are not sampled."""
    bigs = [a for a in term.all_atoms() if a.head in BINDERS]
    return any(
        a.head == "integral"
        or any(map(is_infinite, a.args[1:]))
        or is_opaque(a.args[0])
        or any(x.args and a.index in x.variables for x in a.args[0].variables)
        for a in bigs
    )


def _real(q: Rational) -> Any:
    if q.height_bits() < 62:
        return REAL(int(q.p)) / int(q.q)
    p, d = int(q.p), int(q.q)
    over, under = max(p.bit_length() - 64, 0), max(d.bit_length() - 64, 0)
    return np.ldexp(REAL(p >> over) / REAL(d >> under), max(-20000, min(20000, over - under)))


def _power(v: Array, e: Rational) -> Array:
    if e.q == 1 and abs(e) <= 2:
        return v if e == 1 else 1 / v if e == -1 else v * v if e == 2 else 1 / (v * v)
    return np.sqrt(v) ** int(e.p) if e.q == 2 and abs(e) < 99 else v ** _real(e)


def _function(name: str) -> Callable[..., Array]:
    """NumPy's own functions take extended precision, and the others double."""
    function = _WITHOUT_SCIPY.get(name) or FLOATS[name]
    if name in _WITHOUT_SCIPY or isinstance(function, np.ufunc):
        return function
    return lambda *args: function(*(x.astype(float) for x in args)).astype(REAL)


def _log_factorial(x: Array) -> Array:
    return np.array([math.lgamma(v + 1) if -1 < v < 1e300 else math.nan for v in x.tolist()], REAL)


# These are too common to wait for SciPy to load, and factorials need the extended range.
_WITHOUT_SCIPY: dict[str, Callable[..., Array]] = {
    "power": np.power,
    "factorial": lambda x: np.exp(_log_factorial(x)),
    "erfc": lambda x: np.array([math.erfc(v) if v < 26 else math.nan for v in x.tolist()], REAL),
}
