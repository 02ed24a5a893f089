"""Random points of a context, and the signs that terms take there.

This guides the search and discards false goals. It never proves anything. A sign counts as seen only
well outside the rounding error that `floating` estimates.

A context is sampled by eliminating a variable, sampling what is left, and drawing that variable
between its bounds. Draws favour the ends, where inequalities are tight.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple
from zlib import crc32

import numpy as np

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import NEGATIVE, NULL, POSITIVE, Signs
from symbounds.algebra.term import Atom, Term
from symbounds.core.domain import Domain
from symbounds.core.formula import Name
from symbounds.prove.checker.bounds import End, eliminate, ends
from symbounds.prove.checker.context import Context, Fact
from symbounds.prove.checker.goal import knowledge
from symbounds.prove.search.floating import REAL, TINY, ULP, Array, Floats, Values, is_opaque

_CLEAR, _MET = 100, 8  # how many times its error a value must exceed, for a sign to be seen or a fact met
_REDRAWS = 4


class Style(NamedTuple):
    size: int = 128
    seed: int = 0
    wide: bool = False  # reach 10^60 and 10^-30, and not just a few orders of magnitude


_USUAL = Style()


class Sample:
    """Points of a context. Only those marked `valid` meet its facts, the opaque ones aside."""

    def __init__(self, context: Context, style: Style) -> None:
        self.context, self.style = context, style
        self._drawn: dict[Atom, Floats] = {}
        self._parent: Sample | None = None
        self._seen: dict[Term, Signs] = {}
        self.values = Values(style.size, self._coordinate)
        self.valid = np.ones(style.size, bool)
        self.is_partial = bool(context.universals) or any(is_opaque(f.term) for f in context.facts)
        with np.errstate(all="ignore"):
            self._fill()

    def _fill(self) -> None:
        """Draw the last variable, and again where it misses the facts, until half the points are valid."""
        context = self.context
        linking = [f for f in context.facts if not _is_plain(f.term) and not is_opaque(f.term)]
        if not (x := _last_to_draw(context, [f.term for f in linking])):
            self.valid = self._meets(linking)
            return
        self._parent = rest = points(eliminate(context, x), self.style)
        lower, upper = (
            _bound(side, rest.values, lambda term: not is_opaque(term)) for side in ends(context, x)
        )
        about_x = [f for f in context.facts if x in f.term.variables and not is_opaque(f.term)]
        for attempt in range(_REDRAWS):
            style = self.style._replace(seed=self.style.seed + 1000 * attempt)
            drawn = _between(x, lower, upper, x in context.integers, style)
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
            zero = (abs(value) <= _MET * error) & (error < 1e-9 * (1 + size))
            seen = np.select(
                [value > _MET * error, value < -_MET * error, zero], [POSITIVE, NEGATIVE, NULL], 0
            )
            met &= (seen & signs) > 0
        return met

    def _coordinate(self, x: Atom) -> Floats:
        if x in self._drawn:
            return self._drawn[x]
        if self._parent:
            return self._parent.values.atom(x)
        lower, upper = (tuple(side) for side in ends(self.context, x))
        return _independent(x, lower, upper, x in self.context.integers, self.style)

    def evaluate(self, term: Term) -> Floats:
        """Values and errors at the valid points."""
        with np.errstate(all="ignore"):
            value, error = self.values.term(term)
        return value[self.valid], error[self.valid]

    def signs_at(self, term: Term) -> Array:
        """1 or -1 at each valid point where the sign is clear, else 0."""
        value, error = self.evaluate(term)
        with np.errstate(all="ignore"):
            return (value > _CLEAR * error).astype(int) - (value < -_CLEAR * error)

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
        return bool(((value == 0) & (error < 1e9 * TINY)).any())


@lru_cache(maxsize=256)
def points(context: Context, style: Style = _USUAL) -> Sample:
    """The same sample for every caller, so that each term is evaluated once."""
    return Sample(context, style)


def sample(domain: Domain, count: int = 128, seed: int = 0, wide: bool = False) -> dict[Name, Array]:
    """Up to `count` points of the domain, in double precision, for each name that it mentions."""
    found = points(knowledge(domain), Style(count, seed, wide))
    with np.errstate(all="ignore"):
        return {x: found.evaluate(normalize(x, found.context))[0].astype(float) for x in domain.names()}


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


class _Bound(NamedTuple):
    """The limits on one side of a variable, at each point."""

    limits: list[Floats]
    is_strict: bool


def _bound(side: Sequence[End], values: Values, usable: Callable[[Term], bool]) -> _Bound:
    limits = [values.term(end.value) for end in side if usable(end.value)]
    return _Bound(limits, any(end.strict for end in side))


@lru_cache(maxsize=512)
def _independent(
    x: Atom, lower: tuple[End, ...], upper: tuple[End, ...], whole: bool, style: Style
) -> Floats:
    """Values of a variable that is bounded by constants alone."""
    constants = Values(1, lambda _: (np.nan, np.nan))
    low, high = (_bound(side, constants, lambda term: not term.variables) for side in (lower, upper))
    return _between(x, low, high, whole, style)


def _between(x: Atom, lower: _Bound, upper: _Bound, whole: bool, style: Style) -> Floats:
    """Values between the bounds: some at a closed end, many near one, and the rest spread out."""
    draws = _draws(x.key, style)
    low = reduce(np.maximum, (v for v, _ in lower.limits), -np.inf)
    high = reduce(np.minimum, (v for v, _ in upper.limits), np.inf)
    if whole:
        low, high = np.ceil(low - 1e-12), np.floor(high + 1e-12)
    at_end = draws.at_low | draws.at_high
    if lower.limits and upper.limits:
        reached = [draws.at_low & (not lower.is_strict), draws.at_high & (not upper.is_strict)]
        value = low + (high - low) * np.select(reached, [0, 1], draws.share)
    elif lower.limits or upper.limits:
        end, inward, bound = (low, 1, lower) if lower.limits else (high, -1, upper)
        gap = np.where(at_end & (not bound.is_strict), 0, draws.gap)
        value = end + inward * gap * np.where(draws.coin & (end != 0), 4 if whole else abs(end), 1)
    else:
        value = np.where(draws.coin, draws.gap, -draws.gap)
        value[:1] = 0  # the first point is the origin of the free variables
    if whole:
        return np.rint(value), np.zeros(style.size, REAL)
    return value, sum(e for _, e in lower.limits + upper.limits) * at_end + ULP * abs(value)


class _Draws(NamedTuple):
    at_low: Array
    at_high: Array
    share: Array  # of the way across a bounded range
    gap: Array  # from the end of an unbounded one
    coin: Array


@lru_cache(maxsize=512)
def _draws(key: str, style: Style) -> _Draws:
    """The random numbers for one variable. They depend on its name, so they are alike in every context."""
    random = np.random.default_rng([crc32(key.encode()), style.seed])
    kind, uniform, spread, coin = random.random((4, style.size))
    down, up = (-30 * spread**3, 60 * spread**4 - 1) if style.wide else (-4 * spread**1.5, 5 * spread**2 - 1)
    small, large = (0.9 * 10**down).astype(REAL), (10**up).astype(REAL)
    near = np.where((kind < 0.11) | ((kind > 0.22) & (kind < 0.43)), small, 1 - small)
    gap = np.where(kind < 0.3, small, np.where(kind < 0.52, 4 * uniform, large))
    return _Draws(
        kind < 0.11, (kind >= 0.11) & (kind < 0.22), np.where(kind < 0.64, near, uniform), gap, coin < 0.5
    )
