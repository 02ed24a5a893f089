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
from typing import NamedTuple, TypeAlias

from symbounds.algebra.signs import POSITIVE
from symbounds.core.domain import Instance, Statement
from symbounds.core.formula import ONE, Add, Call, Formula, Mul, Name, Number, Power, Relation, add, call, mul
from symbounds.numeric import certified
from symbounds.prove.bigo.blocks import Blocks, Product, as_formula, combined, ordered, single
from symbounds.prove.bigo.estimates import Estimate
from symbounds.prove.bigo.paths import Paths
from symbounds.prove.prover import plausible, prove, sign
from symbounds.prove.search.simplex import cheapest
from symbounds.prove.sharpness.rounding import rounded_up

# The powers of its inside that a block is compared with, and what each adds to the price.
_PRICES = {"1": 0, "2": 1, "1/2": 1, "-1": 1, "-2": 2, "1/4": 4, "-4": 4, "1/16": 30, "-16": 30, "1/128": 200}
_MOST_GOALS, _MOST_FAILURES = 80, 10

Pair: TypeAlias = tuple[Product, Product]


class Dominated(NamedTuple):
    """An estimate of the form f <= constant * g."""

    constant: Fraction
    estimate: Estimate


class _Trade(NamedTuple):
    """old^weight may be replaced by new^weight, by a fact old <= C new."""

    old: Product
    new: Product
    weight: Fraction
    fact: Dominated


class Dominance(Blocks):
    """Estimates on one domain. Each direct proof gets `effort` steps."""

    def __init__(self, paths: Paths, effort: int) -> None:
        super().__init__(paths)
        self.effort = effort
        self.goals, self.failures, self.insist = 0, 0, False
        self.unproved: set[Pair] = set()
        self._direct = cache(self._prove_directly)

    def dominate(self, f: Formula, g: Formula, insist: bool) -> Dominated | None:
        """A constant, and the stepping stones to f <= constant * g.

        If we `insist`, a goal that does not come apart is handed to the prover whole.
        """
        self.goals, self.insist = 0, insist
        if not (left := self.factored(f)) or not (right := self.factored(g)):
            return None
        if (found := self._bound(left[1], right[1])) is None:
            return None
        constant, estimate = _rounded(found.estimate.times(left[0]), left[0] * found.constant / right[0], g)
        used = {x for use in estimate.stones for _, value in use.values for x in value.walk()}
        signs = [
            self._cited(x > 0 if signs == POSITIVE else x >= 0)
            for x, signs in list(self.signs.items())  # `factored` may add to them
            if x in used and self.factored(x) == (ONE, single(x)) and signs != sign(x, self.domain, effort=0)
        ]
        return Dominated(constant, estimate._replace(stones=(*signs, *estimate.stones)))

    def _cited(self, fact: Relation) -> Instance:
        return Statement(fact, self.domain).at({})

    # Goals

    def _bound(self, p: Product, q: Product) -> Dominated | None:
        """p <= C q, once common blocks and denominators are cleared."""
        self.goals += 1
        if self.goals > _MOST_GOALS or self.supremum(p, q) is None:
            return None
        ratio = combined((p, 1), (q, -1))
        top = frozenset((block, e) for block, e in ratio if e > 0)
        bottom = combined((top, 1), (ratio, -1))
        for attempt in self._attempts(top, bottom):
            if attempt is not None:
                estimate = attempt.estimate.times(as_formula(combined((p, 1), (top, -1))))
                return Dominated(
                    attempt.constant,
                    Estimate(as_formula(p), attempt.constant * as_formula(q), estimate.stones),
                )
        return None

    def _attempts(self, p: Product, q: Product) -> Iterator[Dominated | None]:
        sums = [(block, e) for block, e in ordered(p) if isinstance(block, Add) or _is_call(block, "max")]
        least = [(block, e) for block, e in ordered(q) if _is_call(block, "min")]
        yield from (self._split(p, q, block, e) for block, e in (sums + least)[:2])
        yield self._by_exponents(p, q)
        yield from (self._split(p, q, block, e) for block, e in ordered(p) if (block, e) not in sums)
        yield self._direct(p, q) if self.insist else None

    def _split(self, p: Product, q: Product, block: Formula, e: Fraction) -> Dominated | None:
        """Bound each piece of a block of p, or by each argument of a minimum in q, after an e-th root."""
        root_p, root_q = combined((p, 1 / e)), combined((q, 1 / e))
        if (block, e) in p:
            found = self._by_pieces(root_p - single(block), block, root_q)
        else:
            found = self._by_cases(root_p, block, root_q - single(block))
        if found is None:
            return None
        return _rounded(found.estimate.power(e), Number(found.constant) ** e, as_formula(q))

    def _by_pieces(self, w: Product, block: Formula, q: Product) -> Dominated | None:
        """w block <= C q, by adding a bound for each piece of the block."""
        pieces = self.pieces(block)
        goals = [(c, combined((w, 1), (p, 1))) for c, p in filter(None, map(self.factored, pieces))]
        if not goals or any(self.supremum(p, q) is None for _, p in goals):
            return None
        parts, constants = [], []
        for c, p in goals:
            if (found := self._bound(p, q)) is None:
                return None
            parts.append(found.estimate.times(c))
            constants.append(c * found.constant)
        if (opened := self._fact(block, add(*pieces))) is None:
            return None
        estimate = opened.times(as_formula(w)).then(reduce(Estimate.plus, parts))
        return _rounded(estimate, add(*constants), as_formula(q))

    def _by_cases(self, p: Product, block: Formula, w: Product) -> Dominated | None:
        """p <= C w min(a, b), from p <= C w a and p <= C w b."""
        first, *rest = block.parts
        cases, found = (first, rest[0] if len(rest) == 1 else call("min", *rest)), []
        for case in cases:
            parts = self.factored(case)
            if not parts or not (one := self._bound(p, combined((w, 1), (parts[1], 1)))):
                return None
            found.append((one.estimate, one.constant / parts[0]))
        constant = max(rounded_up(c) for _, c in found)
        a, b = (
            _rounded(x, c, as_formula(w) * case, constant).estimate
            for (x, c), case in zip(found, cases, strict=True)
        )
        return Dominated(constant, a.least(b, constant * as_formula(w), *cases))

    # The linear program

    def _offers(self, p: Product, q: Product) -> dict[Pair, int]:
        """Pairs a, b for which a <= C b is worth screening, each with a price that reflects its proof."""
        offers: dict[Pair, int] = {}
        blocks = [block for block, _ in ordered(p) + ordered(q)]

        def offer(x: Product, y: Product, price: int) -> None:
            for pair in ((x, y), (y, x)):
                offers[pair] = min(price, offers.get(pair, price))
            blocks.extend(block for block, _ in ordered(x) + ordered(y) if block not in blocks)

        for relation in self.domain.relations:
            if (left := self.factored(relation.left)) and (right := self.factored(relation.right)):
                offer(left[1], right[1], 1)
        for block in blocks:  # `offer` adds to them
            is_sum = isinstance(block, Add) or _is_call(block, "max", "min", "ceiling", "floor")
            for _, part in filter(None, map(self.factored, block.parts if is_sum else ())):
                offer(single(block), part, 1)
            for _, part in filter(None, map(self.factored, _insides(block))):
                for power, price in _PRICES.items():
                    offer(single(block), combined((part, Fraction(power))), _difficulty(block) + price)
        for x, y in permutations([ONE, *blocks[:30]], 2):
            offer(single(x) - single(ONE), single(y) - single(ONE), _difficulty(x) + _difficulty(y))
        return {
            (x, y): price for (x, y), price in offers.items() if x != y and self.supremum(x, y) is not None
        }

    def _by_exponents(self, p: Product, q: Product) -> Dominated | None:
        """p/q as the cheapest product of bounded ratios. One that is not proved is withdrawn."""
        offers = self._offers(p, q)
        blocks = sorted({block for pair in (*offers, (p, q)) for side in pair for block, _ in side}, key=repr)

        def column(x: Product, y: Product) -> list[Fraction]:
            exponents = dict(combined((x, 1), (y, -1)))
            return [exponents.get(block, Fraction(0)) for block in blocks]

        while True:
            pairs = [pair for pair in offers if pair not in self.unproved]
            weights = cheapest([column(*x) for x in pairs], [offers[x] for x in pairs], column(p, q))
            if weights is None:
                return None
            trades = []
            for j, weight in sorted(weights.items()):
                if (fact := self._direct(*pairs[j])) is None:
                    self.unproved.add(pairs[j])
                    break
                trades.append(_Trade(*pairs[j], weight, fact))
            else:
                return self._chained(p, q, trades)

    def _chained(self, p: Product, q: Product, trades: list[_Trade]) -> Dominated | None:
        """Make the trades one at a time, never dividing by a block that may vanish."""
        estimate, constant = Estimate(as_formula(p), as_formula(p)), mul()
        while trades:
            rests = [(trade, combined((p, 1), (trade.old, -trade.weight))) for trade in trades]
            safe = [x for x in rests if all(e > 0 or self.sign(b) == POSITIVE for b, e in x[1])]
            if not safe:
                return None
            trade, rest = safe[0]
            trades.remove(trade)
            step = trade.fact.estimate.power(trade.weight).times(constant * as_formula(rest))
            estimate = estimate.then(step) if estimate.stones else step
            p = combined((rest, 1), (trade.new, trade.weight))
            constant *= Number(trade.fact.constant) ** trade.weight
        return _rounded(estimate, constant, as_formula(q))

    # What the prover is asked

    def _prove_directly(self, p: Product, q: Product) -> Dominated | None:
        """p <= C q, with the constant that the paths suggest."""
        if (largest := self.supremum(p, q)) is None:
            return None
        low, high, least = as_formula(p), as_formula(q), max(ceil(exp(largest) - 1e-9), 1)
        constants = [c for k in range(6) if plausible(low <= (c := least * 4**k) * high, self.domain)]
        for constant in constants[:2]:
            if estimate := self._fact(low, constant * high):
                return Dominated(Fraction(constant), estimate)
        return None

    def _fact(self, low: Formula, high: Formula) -> Estimate | None:
        if low == high:
            return Estimate(low, high)
        if self.failures < _MOST_FAILURES and prove(low <= high, self.domain, effort=self.effort):
            return Estimate(low, high, (self._cited(low <= high),))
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
    found: list[Formula] = [
        x for part in block.parts for x in part.walk() if isinstance(x, Name | Mul) and x.names()
    ]
    found += [-x for x in found if isinstance(x, Mul)] + list(block.parts if isinstance(block, Call) else ())
    if isinstance(block, Power):
        found += [block.exponent * (block.base - 1), block.exponent * (1 - block.base)]
        found += [block.exponent * -term for term in block.base.parts if isinstance(block.base, Add)]
    return [] if isinstance(block, Name) else list(dict.fromkeys(found))


def _difficulty(block: Formula) -> int:
    """A guess at how hard a fact about this block is to prove."""
    return 1 + len(block.names()) + sum(isinstance(x, Call | Add) for x in block.walk())
