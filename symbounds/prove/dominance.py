"""f <= C g by orders of magnitude, as one would argue it on paper.

Both sides are products of powers of nonnegative *blocks*: variables, logarithms, sums. A sum on the
left is split, and each summand is bounded alone. What remains is a linear program on exponents:
write f/g as a product of powers of ratios A/B that are bounded. The ratios on offer are the
hypotheses, a summand over its sum, one block over another, and a block over a power of what is
inside it, such as log(u)/sqrt(u). They are screened along `Paths`, and only those that the program
picks are proved.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations
from math import ceil, exp
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from symbounds.core.domain import Instance, Statement
from symbounds.core.formula import (
    ONE,
    Add,
    Call,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    add,
    call,
    log,
    mul,
)
from symbounds.numeric import certified
from symbounds.prove.estimates import Estimate
from symbounds.prove.paths import Paths, rises
from symbounds.prove.prover import plausible, prove, sign
from symbounds.prove.rounding import rounded_up
from symbounds.prove.simplex import cheapest

Product: TypeAlias = frozenset[tuple[Formula, Fraction]]  # of powers of blocks

_POWERS = {
    Fraction(k): cost for k, cost in [(1, 0), (2, 1), ("1/2", 1), (-1, 1), (-2, 2), ("1/4", 4), (-4, 4)]
}
_POWERS |= {Fraction(1, 16): 30, Fraction(-16): 30, Fraction(1, 128): 200}
_MOST_GOALS, _MOST_FAILURES = 80, 10


def _product(*factors: tuple[Product, Fraction | int]) -> Product:
    exponents: dict[Formula, Fraction] = {}
    for product, power in factors:
        for block, e in product:
            exponents[block] = exponents.get(block, Fraction(0)) + e * power
    return frozenset((block, e) for block, e in exponents.items() if e)


def _single(block: Formula) -> Product:
    return frozenset([(block, Fraction(1))])


def _ordered(product: Product) -> list[tuple[Formula, Fraction]]:
    return sorted(product, key=repr)


def _formula(product: Product) -> Formula:
    return mul(*(block**e for block, e in _ordered(product)))


class Dominated(NamedTuple):
    """An estimate of the form f <= constant * g."""

    constant: Fraction
    estimate: Estimate


class Dominance:
    """Estimates on one domain. Each direct proof gets `effort` steps."""

    def __init__(self, paths: Paths, effort: int) -> None:
        self.paths, self.domain, self.effort = paths, paths.domain, effort
        self.goals, self.failures = 0, 0
        self.signs: dict[Formula, int] = {}
        self.unproved: set[tuple[Product, Product]] = set()
        self._logs = cache(lambda block: paths.logs(block, paths.cloud))
        self._factored, self._direct = cache(self._factor), cache(self._prove_directly)

    def dominate(self, f: Formula, g: Formula) -> Dominated | None:
        """A constant, and the stepping stones to f <= constant * g."""
        if not (left := self._factored(f)) or not (right := self._factored(g)):
            return None
        if (found := self._bound(left[1], right[1])) is None:
            return None
        constant, estimate = _rounded(found.estimate.times(left[0]), left[0] * found.constant / right[0], g)
        used = {part for stone in estimate.stones for x in _formulas_in(stone) for part in x.walk()}
        signs = [
            x > 0 if s == POSITIVE else x >= 0
            for x, s in self.signs.items()
            if x in used and s & NEGATIVE == 0
        ]
        return Dominated(constant, estimate._replace(stones=(*signs, *estimate.stones)))

    # Formulas as products of blocks

    def _sign(self, x: Formula) -> int:
        if x not in self.signs:
            self.signs[x] = sign(x, self.domain)
        return self.signs[x]

    def _factor(self, x: Formula) -> tuple[Formula, Product] | None:
        """A positive constant and a product of nonnegative blocks, if x is nonnegative."""
        if not x.names():
            return (x, frozenset()) if self._sign(x) == POSITIVE else None
        if isinstance(x, Power) and isinstance(x.exponent, Number) and (base := self._factored(x.base)):
            return base[0] ** x.exponent, _product((base[1], x.exponent.value))
        if isinstance(x, Mul):
            turned = [not self._factored(f) and within(self._sign(f), NONPOSITIVE) for f in x.factors]
            parts = [self._factored(-f if turn else f) for f, turn in zip(x.factors, turned, strict=True)]
            found = [part for part in parts if part]
            if len(found) == len(parts) and sum(turned) % 2 == 0 and x.factors[0] != -ONE:
                return mul(*(c for c, _ in found)), _product(*((p, 1) for _, p in found))
        return (ONE, _single(x)) if within(self._sign(x), NONNEGATIVE) else None

    def _pieces(self, x: Formula) -> list[Formula]:
        """Nonnegative formulas whose sum is at least x, if x comes apart."""
        pieces: list[Formula] = []
        match x:
            case Add(terms) | Call("max", terms):
                pieces = list(terms)
            case Call("ceiling", (u,)):
                pieces = [u, ONE]
            case Call("floor", (u,)):
                pieces = [u]
            case Call("log", (u,)) if (inside := self._factored(u)) and (
                inside[0] != ONE or len(inside[1]) > 1
            ):
                pieces = [log(inside[0])] + [
                    abs(e) * log(b if e > 0 else 1 / b) for b, e in _ordered(inside[1])
                ]
            case Call("min", args):
                pieces = next(self._distributed(args), [])
        kept = [piece for piece in pieces if not within(self._sign(piece), NONPOSITIVE)]
        return kept if all(map(self._factored, kept)) else []

    def _distributed(self, args: tuple[Formula, ...]) -> Iterator[list[Formula]]:
        """min(a, w (x + y)) <= min(a, w x) + min(a, w y)."""
        for i, arg in enumerate(args):
            constant, product = self._factored(arg) or (ONE, frozenset())
            for block, e in _ordered(product):
                if e == 1 and len(pieces := self._pieces(block)) > 1:
                    w = constant * _formula(product - _single(block))
                    yield [call("min", *args[:i], w * piece, *args[i + 1 :]) for piece in pieces]

    # Screening

    def _supremum(self, a: Product, b: Product) -> float | None:
        """The largest log(a/b) seen, unless it seems unbounded."""
        terms = [float(e) * self._logs(block) for block, e in _ordered(_product((a, 1), (b, -1)))]
        if not terms:
            return 0.0
        with np.errstate(invalid="ignore"):
            total: Any = sum(terms)
            noise = 1e-12 * sum(map(abs, terms))
            logs = np.where(np.isfinite(total) & (noise > 1e-6) & (abs(total) < 1e3 * noise), np.nan, total)
        largest = float(np.max(logs, initial=-np.inf, where=~np.isnan(logs)))
        return None if largest > 200 or rises(logs).any() else largest

    # Goals

    def _bound(self, p: Product, q: Product) -> Dominated | None:
        """p <= C q, once common blocks and denominators are cleared."""
        self.goals += 1
        if self.goals > _MOST_GOALS or self._supremum(p, q) is None:
            return None
        ratio = _product((p, 1), (q, -1))
        top = frozenset((block, e) for block, e in ratio if e > 0)
        bottom = _product((top, 1), (ratio, -1))
        for attempt in self._attempts(top, bottom):
            if attempt is not None:
                estimate = attempt.estimate.times(_formula(_product((p, 1), (top, -1))))
                return Dominated(
                    attempt.constant, Estimate(_formula(p), attempt.constant * _formula(q), estimate.stones)
                )
        return None

    def _attempts(self, p: Product, q: Product) -> Iterator[Dominated | None]:
        sums = [(block, e) for block, e in _ordered(p) if isinstance(block, Add) or _is_call(block, "max")]
        least = [(block, e) for block, e in _ordered(q) if _is_call(block, "min")]
        yield from (self._split(p, q, block, e) for block, e in (sums + least)[:2])
        yield self._by_exponents(p, q)
        yield from (self._split(p, q, block, e) for block, e in _ordered(p) if (block, e) not in sums)
        yield self._direct(p, q)

    def _split(self, p: Product, q: Product, block: Formula, e: Fraction) -> Dominated | None:
        """Bound each piece of a block of p, or by each argument of a minimum in q, after an e-th root."""
        root_p, root_q = _product((p, 1 / e)), _product((q, 1 / e))
        if (block, e) in p:
            found = self._by_pieces(root_p - _single(block), block, root_q)
        else:
            found = self._by_cases(root_p, block, root_q - _single(block))
        if found is None:
            return None
        return _rounded(found.estimate.power(e), Number(found.constant) ** e, _formula(q))

    def _by_pieces(self, w: Product, block: Formula, q: Product) -> Dominated | None:
        pieces = self._pieces(block)
        goals = [(c, _product((w, 1), (p, 1))) for c, p in filter(None, map(self._factored, pieces))]
        if not goals or any(self._supremum(p, q) is None for _, p in goals):
            return None
        parts, constants = [], []
        for c, p in goals:
            if (found := self._bound(p, q)) is None:
                return None
            parts.append(found.estimate.times(c))
            constants.append(c * found.constant)
        if (opened := self._fact(block, add(*pieces))) is None:
            return None
        estimate = opened.times(_formula(w)).then(reduce(Estimate.plus, parts))
        return _rounded(estimate, add(*constants), _formula(q))

    def _by_cases(self, p: Product, block: Formula, w: Product) -> Dominated | None:
        first, *rest = block.parts
        cases, found = (first, rest[0] if len(rest) == 1 else call("min", *rest)), []
        for case in cases:
            if not (parts := self._factored(case)) or not (
                one := self._bound(p, _product((w, 1), (parts[1], 1)))
            ):
                return None
            found.append((one.estimate, one.constant / parts[0]))
        constant = max(rounded_up(c) for _, c in found)
        a, b = (
            _rounded(x, c, _formula(w) * case, constant).estimate
            for (x, c), case in zip(found, cases, strict=True)
        )
        return Dominated(constant, a.least(b, constant * _formula(w), *cases))

    # The linear program

    def _offers(self, p: Product, q: Product) -> dict[tuple[Product, Product], int]:
        """Pairs a, b for which a <= C b is worth screening, each with a price that reflects its proof."""
        offers: dict[tuple[Product, Product], int] = {}
        blocks = [block for block, _ in _ordered(p) + _ordered(q)]

        def offer(x: Product, y: Product, price: int) -> None:
            for pair in ((x, y), (y, x)):
                offers[pair] = min(price, offers.get(pair, price))
            blocks.extend(block for block, _ in _ordered(x) + _ordered(y) if block not in blocks)

        for relation in self.domain.relations:
            if (left := self._factored(relation.left)) and (right := self._factored(relation.right)):
                offer(left[1], right[1], 1)
        for block in blocks:  # which grows
            is_sum = isinstance(block, Add) or _is_call(block, "max", "min", "ceiling", "floor")
            for _, part in filter(None, map(self._factored, block.parts if is_sum else ())):
                offer(_single(block), part, 1)
            for _, part in filter(None, map(self._factored, _insides(block))):
                for power, price in _POWERS.items():
                    offer(_single(block), _product((part, power)), _difficulty(block) + price)
        for x, y in permutations([ONE, *blocks[:30]], 2):
            offer(*(_single(z) - _single(ONE) for z in (x, y)), _difficulty(x) + _difficulty(y))
        return {
            (x, y): price for (x, y), price in offers.items() if x != y and self._supremum(x, y) is not None
        }

    def _by_exponents(self, p: Product, q: Product) -> Dominated | None:
        offers = self._offers(p, q)
        blocks = sorted({block for pair in (*offers, (p, q)) for side in pair for block, _ in side}, key=repr)

        def column(x: Product, y: Product) -> list[Fraction]:
            exponents = dict(_product((x, 1), (y, -1)))
            return [exponents.get(block, Fraction(0)) for block in blocks]

        while True:
            pairs = [pair for pair in offers if pair not in self.unproved]
            weights = cheapest([column(*x) for x in pairs], [offers[x] for x in pairs], column(p, q))
            if weights is None:
                return None
            chosen = {pairs[j]: weight for j, weight in sorted(weights.items())}
            if failed := next((pair for pair in chosen if self._direct(*pair) is None), None):
                self.unproved.add(failed)
            else:
                return self._chained(p, q, chosen)

    def _chained(
        self, p: Product, q: Product, chosen: dict[tuple[Product, Product], Fraction]
    ) -> Dominated | None:
        """Trade a^weight for b^weight, one pair at a time, never dividing by a block that may vanish."""
        estimate, constant = Estimate(_formula(p), _formula(p)), ONE
        while chosen:
            for (x, y), weight in chosen.items():
                rest = _product((p, 1), (x, -weight))
                if all(e > 0 or self._sign(block) == POSITIVE for block, e in rest):
                    break
            else:
                return None
            del chosen[x, y]
            fact = self._direct(x, y)
            assert fact
            step = fact.estimate.power(weight).times(constant * _formula(rest))
            estimate = estimate.then(step) if estimate.stones else step
            p, constant = _product((rest, 1), (y, weight)), constant * Number(fact.constant) ** weight
        return _rounded(estimate, constant, _formula(q))

    # What the prover is asked

    def _prove_directly(self, p: Product, q: Product) -> Dominated | None:
        if (largest := self._supremum(p, q)) is None:
            return None
        low, high, least = _formula(p), _formula(q), max(ceil(exp(largest) - 1e-9), 1)
        constants = [c for k in range(6) if plausible(low <= (c := least * 4**k) * high, self.domain)]
        for constant in constants[:2]:
            if estimate := self._fact(low, constant * high):
                return Dominated(Fraction(constant), estimate)
        return None

    def _fact(self, low: Formula, high: Formula) -> Estimate | None:
        if low == high:
            return Estimate(low, high)
        if self.failures < _MOST_FAILURES and prove(low <= high, self.domain, effort=self.effort):
            return Estimate(low, high, (Statement(low <= high, self.domain).at({}),))
        self.failures += 1
        return None


def _rounded(estimate: Estimate, exact: Formula, g: Formula, constant: Fraction | None = None) -> Dominated:
    """From an estimate whose upper side is exact * g, one with a short rational constant."""
    constant = constant or rounded_up(exact)
    if certified.exact(exact) != constant:
        estimate = estimate.then(Estimate(exact, Number(constant)).times(g))
    return Dominated(constant, estimate._replace(high=constant * g))


def _is_call(x: Formula, *functions: str) -> bool:
    return isinstance(x, Call) and x.function in functions


def _insides(block: Formula) -> list[Formula]:
    """The variables and products inside a block, against whose powers it may be measured."""
    found = [x for part in block.parts for x in part.walk() if isinstance(x, Name | Mul) and x.names()]
    found += [-x for x in found if isinstance(x, Mul)] + list(block.parts if isinstance(block, Call) else ())
    if isinstance(block, Power):
        found += [block.exponent * (block.base - 1), block.exponent * (1 - block.base)]
        found += [block.exponent * -term for term in block.base.parts if isinstance(block.base, Add)]
    return [] if isinstance(block, Name) else list(dict.fromkeys(found))


def _difficulty(block: Formula) -> int:
    return 1 + len(block.names()) + sum(isinstance(x, Call | Add) for x in block.walk())


def _formulas_in(stone: Relation | Instance) -> list[Formula]:
    if isinstance(stone, Relation):
        return [stone.left, stone.right]
    return [value for _, value in stone.values]
