"""Nonnegative formulas as products of powers of blocks: variables, logarithms, sums.

Blocks are kept as they were written, since the author's brackets are the best guide to a proof.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from symbounds.algebra.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs, within
from symbounds.core.formula import INFINITY, ONE, Add, Big, Call, Formula, Mul, Number, Power, call, log, mul
from symbounds.prove.bigo.paths import Paths, rises
from symbounds.prove.prover import sign

Product: TypeAlias = frozenset[tuple[Formula, Fraction]]  # of powers of blocks


def combined(*factors: tuple[Product, Fraction | int]) -> Product:
    """The product of these products, each to its power."""
    exponents: dict[Formula, Fraction] = {}
    for product, power in factors:
        for block, e in product:
            exponents[block] = exponents.get(block, Fraction(0)) + e * power
    return frozenset((block, e) for block, e in exponents.items() if e)


def single(block: Formula) -> Product:
    return frozenset([(block, Fraction(1))])


def ordered(product: Product) -> list[tuple[Formula, Fraction]]:
    return sorted(product, key=repr)


def as_formula(product: Product) -> Formula:
    return mul(*(block**e for block, e in ordered(product)))


class Blocks:
    """How formulas come apart on a domain, and how products of blocks compare along its paths."""

    def __init__(self, paths: Paths) -> None:
        self.domain = paths.domain
        self.signs: dict[Formula, Signs] = {}
        self._logs = cache(lambda block: paths.logs(block, paths.cloud))
        self.factored = cache(self._factor)

    def sign(self, x: Formula) -> Signs:
        if x not in self.signs:
            self.signs[x] = sign(x, self.domain)
        return self.signs[x]

    def _factor(self, x: Formula) -> tuple[Formula, Product] | None:
        """A positive constant and a product of nonnegative blocks, if x is nonnegative."""
        if not x.names():
            return (x, frozenset()) if self.sign(x) == POSITIVE else None
        if isinstance(x, Power) and isinstance(x.exponent, Number) and (base := self.factored(x.base)):
            return base[0] ** x.exponent, combined((base[1], x.exponent.value))
        if isinstance(x, Mul) and x.factors[:-1] != (-ONE,):  # -log(δ) is one block
            turned = [not self.factored(f) and within(self.sign(f), NONPOSITIVE) for f in x.factors]
            parts = [self.factored(-f if turn else f) for f, turn in zip(x.factors, turned, strict=True)]
            found = [part for part in parts if part]
            if len(found) == len(parts) and sum(turned) % 2 == 0:
                return mul(*(c for c, _ in found)), combined(*((p, 1) for _, p in found))
        return (ONE, single(x)) if within(self.sign(x), NONNEGATIVE) else None

    def pieces(self, x: Formula) -> list[Formula]:
        """Nonnegative formulas whose sum should be at least x, if x comes apart. The prover is asked."""
        pieces: list[Formula] = []
        match x:
            case Add(terms) | Call("max", terms):
                pieces = list(terms)
            case Call("ceiling", (u,)):
                pieces = [u, ONE]
            case Call("floor", (u,)):
                pieces = [u]
            case Call("log", (u,)):
                pieces = self._logarithms(u)
            case Big("sum") if x.high != INFINITY:
                pieces = _summed_apart(x)
            case Call("min", args):
                pieces = next(self._distributed(args), [])
        kept = [piece for piece in pieces if not within(self.sign(piece), NONPOSITIVE)]
        return kept if all(map(self.factored, kept)) else []

    def _logarithms(self, x: Formula) -> list[Formula]:
        """The logarithm of each factor, if there are several."""
        constant, product = self.factored(x) or (ONE, frozenset())
        if constant == ONE and len(product) < 2:
            return []
        return [log(constant), *(abs(e) * log(b if e > 0 else 1 / b) for b, e in ordered(product))]

    def _distributed(self, args: tuple[Formula, ...]) -> Iterator[list[Formula]]:
        """min(a, w (x + y)) <= min(a, w x) + min(a, w y)."""
        for i, arg in enumerate(args):
            constant, product = self.factored(arg) or (ONE, frozenset())
            for block, e in ordered(product):
                if e == 1 and len(pieces := self.pieces(block)) > 1:
                    w = constant * as_formula(product - single(block))
                    yield [call("min", *args[:i], w * piece, *args[i + 1 :]) for piece in pieces]

    @np.errstate(all="ignore")
    def supremum(self, a: Product, b: Product) -> float | None:
        """The largest log(a/b) seen, unless it seems unbounded."""
        terms = [float(e) * self._logs(block) for block, e in ordered(combined((a, 1), (b, -1)))]
        if not terms:
            return 0.0
        total: Any = sum(terms)
        noise = 1e-12 * sum(map(abs, terms))
        logs = np.where(np.isfinite(total) & (noise > 1e-6) & (abs(total) < 1e3 * noise), np.nan, total)
        largest = float(np.max(logs, initial=-np.inf, where=~np.isnan(logs)))
        return None if largest > 200 or rises(logs).any() else largest


def _summed_apart(x: Big) -> list[Formula]:
    """A sum for each summand; or else the sum with its logarithms taken out, at their last value."""
    if isinstance(x.body, Add):
        return [replace(x, body=term) for term in x.body.terms]
    factors = x.body.factors if isinstance(x.body, Mul) else (x.body,)
    slow = [f for f in factors if any(isinstance(p, Call) and p.function == "log" for p in f.walk())]
    rest = replace(x, body=mul(*(f for f in factors if f not in slow)))
    return [mul(*slow).substitute({x.index: x.high}) * rest] if slow else []
