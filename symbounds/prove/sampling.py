"""Random points of a context, and terms evaluated on them in floating point.

This guides the search and discards false goals. It never proves anything. Each value carries an
estimate of its rounding error, and a sign counts as seen only well outside that error.

A context is sampled by eliminating a variable, sampling what is left, and drawing that variable
between its bounds. Draws favour the ends, where inequalities are tight.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE, Signs
from symbounds.algebra.sums import is_infinite
from symbounds.algebra.term import BINDERS, Atom, Monomial, Rational, Term
from symbounds.core.domain import Domain
from symbounds.core.formula import Call, Name
from symbounds.prove.checker.bounds import End, eliminate, ends
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.checker.goal import context_of

Array: TypeAlias = Any
_REAL = np.longdouble
_ULP, _TINY, _DOUBLE_ULP = 4 * np.finfo(_REAL).eps, np.finfo(_REAL).tiny * 1e20, 1e-14
_LONGEST_SUM = 48


class Style(NamedTuple):
    size: int = 128
    seed: int = 0
    wide: bool = False  # reach 10^60 and 10^-30, and not just a few orders of magnitude


class Values:
    """Terms evaluated at points that `coordinate` supplies, name by name."""

    def __init__(self, count: int, coordinate: Callable[[Atom], tuple[Array, Array]]) -> None:
        self.count, self.coordinate = count, coordinate
        self._atoms: dict[Atom, tuple[Array, Array]] = {}
        self._monomials: dict[Monomial, tuple[Array, Array]] = {}

    def term(self, term: Term) -> tuple[Array, Array]:
        """The values and their absolute errors; nan where undefined or out of reach."""
        value, error = np.zeros(self.count, _REAL), np.zeros(self.count, _REAL)
        for m, c in term:
            v, e = self._monomial(m)
            real = _real(c)
            value += v * real
            error += e * abs(real)
        return value, error

    def _monomial(self, m: Monomial) -> tuple[Array, Array]:
        if m not in self._monomials:
            value, relative = _REAL(1), _ULP
            for a, e in m.powers.items():
                v, error = self.atom(a)
                value = value * _power(v, e)
                relative = relative + abs(_real(e)) * error / (abs(v) + _TINY)
            error = abs(value) * relative
            if np.any(relative > 0.01):  # a factor is 0 to within its error
                largest = (
                    _power(np.maximum(abs(v) + (d if e > 0 else -d), 0), e)
                    for a, e in m.powers.items()
                    for v, d in [self.atom(a)]
                )
                error = np.where(relative > 0.01, reduce(np.multiply, largest), error)
            self._monomials[m] = value, error + _TINY
        return self._monomials[m]

    def atom(self, a: Atom) -> tuple[Array, Array]:
        if a not in self._atoms:
            self._atoms[a] = self.coordinate(a) if a.head == "name" else self._function(a)
        return self._atoms[a]

    def _function(self, a: Atom) -> tuple[Array, Array]:
        if a.head == "constant":
            return 4 * np.arctan(_REAL(1)), _ULP
        if a.head in BINDERS:
            return self._accumulated(a)
        args, errors = zip(*map(self.term, a.args), strict=True)
        if a.head == "base":
            return args[0], errors[0]
        if a.head == "exp":
            value = np.exp(args[0])
            return value, value * (errors[0] + _ULP)
        if a.head == "log":
            value = np.log(args[0])
            return value, errors[0] / args[0] + _ULP * abs(value)
        if a.head == "max":
            return np.maximum.reduce(args), np.maximum.reduce(errors)
        if a.head == "choice":
            seen = np.where(args[0] > 0, POSITIVE, np.where(args[0] < 0, NEGATIVE, NULL)) & int(a.label)
            return np.where(seen, args[1], args[2]), np.where(seen, errors[1], errors[2])
        function = _function(a.head, len(args))
        value, up, down = (
            function(*(x + k * e for x, e in zip(args, errors, strict=True))) for k in (0, 1, -1)
        )
        return value, abs(up - down) + _DOUBLE_ULP * abs(value) * (1 + abs(args[0]))

    def _accumulated(self, a: Atom) -> tuple[Array, Array]:
        """A short finite sum or product, term by term."""
        body, low, high = a.args
        unknown = np.full(self.count, np.nan, _REAL)
        if is_opaque(a.term):
            return unknown, unknown
        first, last = np.rint(self.term(low)[0]), np.rint(self.term(high)[0])
        short = last - first < _LONGEST_SUM
        lengths = np.where(short, np.maximum(last - first + 1, 0), 0).astype(int)
        point = np.repeat(np.arange(self.count), lengths)
        index = first[point] + np.arange(len(point)) - (np.cumsum(lengths) - lengths)[point]

        def coordinate(x: Atom) -> tuple[Array, Array]:
            return (index, 0 * index) if x is a.index else (self.atom(x)[0][point], self.atom(x)[1][point])

        terms, errors = Values(len(point), coordinate).term(body)
        value, error = np.full(self.count, a.head == "product", _REAL), np.zeros(self.count, _REAL)
        (np.add if a.head == "sum" else np.multiply).at(value, point, terms)
        np.add.at(error, point, errors if a.head == "sum" else errors / abs(terms))
        return np.where(short, value, unknown), error if a.head == "sum" else error * abs(value)


class Sample:
    """Points of a context. Only those marked `valid` meet its facts, the opaque ones aside."""

    def __init__(self, context: Context, style: Style) -> None:
        self.context, self.style = context, style
        self._drawn: dict[Atom, tuple[Array, Array]] = {}
        self._parent: Sample | None = None
        self._seen: dict[Term, Signs] = {}
        self.values = Values(style.size, self._coordinate)
        self.valid = np.ones(style.size, bool)
        self.is_partial = bool(context.universals) or any(is_opaque(f.term) for f in context.facts)
        with np.errstate(all="ignore"):
            self._fill()

    def _fill(self) -> None:
        context = self.context
        linking = [f for f in context.facts if not _is_plain(f.term) and not is_opaque(f.term)]
        if not (x := _last_to_draw(context, [f.term for f in linking])):
            self.valid = self._meets(linking)
            return
        self._parent = rest = points(eliminate(context, x), self.style)
        lower, upper = (
            [rest.values.term(end.value) for end in side if not is_opaque(end.value)]
            for side in ends(context, x)
        )
        strict = [any(end.strict for end in side) for side in ends(context, x)]
        about_x = [f for f in context.facts if x in f.term.variables and not is_opaque(f.term)]
        for attempt in range(4):
            style = self.style._replace(seed=self.style.seed + 1000 * attempt)
            drawn = _between(x, lower, upper, strict, x in context.integers, style)
            self._drawn = {x: tuple(np.where(self.valid, self._drawn[x], drawn)) if attempt else drawn}
            self.values = Values(self.style.size, self._coordinate)
            self.valid = rest.valid & self._meets(about_x)
            if 2 * self.valid.sum() >= rest.valid.sum():
                return

    def _meets(self, facts: list[Fact]) -> Array:
        met = np.ones(self.style.size, bool)
        for term, signs in facts:
            value, error = self.values.term(term)
            size = abs(self.values.term(Term(dict(term.ordered()[-1:])))[0])
            zero = (abs(value) <= 8 * error) & (error < 1e-9 * (1 + size))
            met &= (
                np.select([value > 8 * error, value < -8 * error, zero], [POSITIVE, NEGATIVE, NULL], 0)
                & signs
                > 0
            )
        return met

    def _coordinate(self, x: Atom) -> tuple[Array, Array]:
        if x in self._drawn:
            return self._drawn[x]
        if self._parent:
            return self._parent.values.atom(x)
        lower, upper = (tuple(side) for side in ends(self.context, x))
        return _independent(x, lower, upper, x in self.context.integers, self.style)

    def evaluate(self, term: Term) -> tuple[Array, Array]:
        """Values and errors at the valid points."""
        with np.errstate(all="ignore"):
            value, error = self.values.term(term)
        return value[self.valid], error[self.valid]

    def signs_at(self, term: Term) -> Array:
        """1 or -1 at each valid point where the sign is clear, else 0."""
        value, error = self.evaluate(term)
        with np.errstate(all="ignore"):
            return (value > 100 * error).astype(int) - (value < -100 * error)

    def seen(self, term: Term) -> Signs:
        """The strict signs that the term clearly takes."""
        if term not in self._seen:
            signs = self.signs_at(term)
            self._seen[term] = POSITIVE * bool((signs > 0).any()) | NEGATIVE * bool((signs < 0).any())
        return self._seen[term]

    def allows(self, term: Term, signs: Signs) -> bool:
        """False only if a point of the context shows that the term has some other sign."""
        if self.is_partial:
            return True
        return not self.seen(term) & ~signs and bool(signs & NULL or not self._vanishes_somewhere(term))

    def _vanishes_somewhere(self, term: Term) -> bool:
        """Whether every monomial is exactly 0 at some point. An exponential may only have underflowed."""
        if term.offset or any(a.head not in ("name", "base") for a in term.all_atoms()):
            return False
        value, error = self.evaluate(term)
        return bool(((value == 0) & (error < 1e9 * _TINY)).any())


@lru_cache(maxsize=256)
def points(context: Context, style: Style = Style()) -> Sample:  # noqa: B008
    return Sample(context, style)


def sample(domain: Domain, count: int = 128, seed: int = 0, wide: bool = False) -> dict[Name, Array]:
    """Up to `count` points of the domain, in double precision, for each name that it mentions."""
    found = points(context_of(domain), Style(count, seed, wide))
    with np.errstate(all="ignore"):
        return {x: found.evaluate(normalize(x, found.context))[0].astype(float) for x in domain.names()}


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


def _is_plain(term: Term) -> bool:
    """Whether a fact about this term only bounds one name by a number."""
    return (
        len(term) - bool(term.offset) == 1
        and (a := term.atoms()[0]).head == "name"
        and a.term.coefficients.keys() <= term.coefficients.keys()
    )


def _last_to_draw(context: Context, linking: list[Term]) -> Atom | None:
    """The variable for which the most facts can be solved."""

    def trouble(x: Atom) -> tuple[object, ...]:
        lower, upper = ends(context, x)
        facts = [f for f in context.facts if x in f.term.variables]
        unsolved = sum(2 if f.signs == NULL else 1 for f in facts) - len(lower) - len(upper)
        return unsolved, x in context.integers and bool(lower and upper), len(lower) * len(upper), x.key

    free = [x for x in frozenset().union(*(t.variables for t in linking)) if x.head == "name"]
    bare = [x for x in free if all(x not in a.variables or a is x for t in linking for a in t.atoms())]
    return min(bare or free, key=trouble, default=None)


@lru_cache(maxsize=512)
def _independent(
    x: Atom, lower: tuple[End, ...], upper: tuple[End, ...], whole: bool, style: Style
) -> tuple[Array, Array]:
    constants = Values(1, lambda _: (np.nan, np.nan))
    low, high = (
        [constants.term(end.value) for end in side if not end.value.variables] for side in (lower, upper)
    )
    return _between(x, low, high, [any(end.strict for end in side) for side in (lower, upper)], whole, style)


def _between(
    x: Atom, lower: list[Any], upper: list[Any], strict: Any, whole: bool, style: Style
) -> tuple[Array, Array]:
    """Values between the bounds, and their errors: some at a closed end, many near one, the rest spread."""
    draws = _draws(x.key, style)
    low: Array = reduce(np.maximum, (v for v, _ in lower)) if lower else None
    high: Array = reduce(np.minimum, (v for v, _ in upper)) if upper else None
    if whole:
        low = None if low is None else np.ceil(low - 1e-12)
        high = None if high is None else np.floor(high + 1e-12)
    if lower and upper:
        share = np.where(
            draws.at_low & (not strict[0]), 0, np.where(draws.at_high & (not strict[1]), 1, draws.share)
        )
        value = low + (high - low) * share
    elif lower or upper:
        end, side = (low, 1) if lower else (high, -1)
        gap = np.where((draws.at_low | draws.at_high) & (not strict[not lower]), 0, draws.gap)
        value = end + side * gap * np.where(draws.coin & (end != 0), 4 if whole else abs(end), 1)
    else:
        value = np.where(draws.coin, draws.gap, -draws.gap)
        value[:1] = 0  # the first point is the origin of the free variables
    if whole:
        return np.rint(value), np.zeros(style.size, _REAL)
    return value, sum(e for _, e in lower + upper) * (draws.at_low | draws.at_high) + _ULP * abs(value)


class _Draws(NamedTuple):
    at_low: Array
    at_high: Array
    share: Array  # of the way across a bounded range
    gap: Array  # from the end of an unbounded one
    coin: Array


@lru_cache(maxsize=512)
def _draws(key: str, style: Style) -> _Draws:
    kind, uniform, spread, coin = np.random.default_rng([crc32(key.encode()), style.seed]).random(
        (4, style.size)
    )
    down, up = (-30 * spread**3, 60 * spread**4 - 1) if style.wide else (-4 * spread**1.5, 5 * spread**2 - 1)
    small, large = (0.9 * 10**down).astype(_REAL), (10**up).astype(_REAL)
    near = np.where((kind < 0.11) | ((kind > 0.22) & (kind < 0.43)), small, 1 - small)
    gap = np.where(kind < 0.3, small, np.where(kind < 0.52, 4 * uniform, large))
    return _Draws(
        kind < 0.11, (kind >= 0.11) & (kind < 0.22), np.where(kind < 0.64, near, uniform), gap, coin < 0.5
    )


def _real(q: Rational) -> Any:
    if q.height_bits() < 62:
        return _REAL(int(q.p)) / int(q.q)
    p, d = int(q.p), int(q.q)
    over, under = max(p.bit_length() - 64, 0), max(d.bit_length() - 64, 0)
    return np.ldexp(_REAL(p >> over) / _REAL(d >> under), max(-20000, min(20000, over - under)))


def _power(v: Array, e: Rational) -> Array:
    if e.q == 1 and abs(e) <= 2:
        return v if e == 1 else 1 / v if e == -1 else v * v if e == 2 else 1 / (v * v)
    return np.sqrt(v) ** int(e.p) if e.q == 2 and abs(e) < 99 else v ** _real(e)


def _function(name: str, arity: int) -> Callable[..., Array]:
    if name in _NUMPY:
        return _NUMPY[name]
    from symbounds.numeric.floats import floats

    names = [Name(f"x{k}") for k in range(arity)]
    compiled = floats(Call(name, tuple(names)))
    return lambda *args: compiled({n: x.astype(float) for n, x in zip(names, args, strict=True)}).astype(
        _REAL
    )


def _log_factorial(x: Array) -> Array:
    return np.array([math.lgamma(v + 1) if -1 < v < 1e300 else math.nan for v in x.tolist()], _REAL)


_NUMPY: dict[str, Callable[..., Array]] = {
    "power": np.power,
    "ceiling": np.ceil,
    "sign": np.sign,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "asin": np.arcsin,
    "asinh": np.arcsinh,
    "factorial": lambda x: np.exp(_log_factorial(x)),
    "erfc": lambda x: np.array([math.erfc(v) if v < 26 else math.nan for v in x.tolist()], _REAL),
}
