"""Proofs that f <= C g for some constant, where g is f with its constants and lesser parts struck out.

The ratio is watched along paths to the edge of the domain, on which a growth even like log log t shows
itself. Its largest value suggests C. That is never quoted, so it is taken generously, which keeps the
search short. A sum or a maximum is bounded term by term. If a product resists, each factor is first
replaced by a multiple of its own order.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from math import ceil, exp
from typing import NamedTuple

import numpy as np

from symbounds.algebra.readable import size
from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import HALF, ONE, Add, Call, Formula, Mul, Number, Power, Relation, add, call
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Stone
from symbounds.derive.inversion.guesses import guesses, is_difference, logarithms
from symbounds.prove.bigo.paths import Paths, rises
from symbounds.prove.prover import QUICK, plausible

_GENEROSITY = 4, 100  # the constant is one of these times the largest ratio seen
_SHORT = 3  # symbols in a term that may simply join the order
_HUGE = 200  # the logarithm of a ratio that is taken to be unbounded


class Multiple(NamedTuple):
    """A constant C, and the argument that f <= C g."""

    constant: int
    argument: Argument


class Domination:
    def __init__(self, subject: Formula, domain: Domain) -> None:
        self.domain, paths = domain, Paths([subject], domain)
        self._logs = cache(lambda x: paths.logs(x, paths.cloud))
        self._loosened, self._floors = cache(self._factor_by_factor), cache(self._logarithms_above_half)

    @np.errstate(invalid="ignore")
    def likely_constant(self, f: Formula, g: Formula) -> int | None:
        """None if the ratio seems unbounded."""
        logs = self._logs(call("max", f, 0)) - self._logs(g)
        if (largest := np.max(logs, initial=0, where=~np.isnan(logs))) > _HUGE or rises(logs).any():
            return None
        constants = (ceil(generosity * exp(largest)) for generosity in _GENEROSITY)
        return next((c for c in constants if plausible(f <= c * g, self.domain)), None)

    def by_terms(self, f: Formula, g: Formula) -> tuple[Formula, Argument] | None:
        """An order of f, with its argument: g, and any short terms of f that were not shown to be O(g)."""
        parts, added = list[Multiple](), list[Formula]()
        for term in sorted(_terms(f), key=size, reverse=True):
            if part := self.multiple(term, g):
                parts.append(part)
            elif size(term) <= _SHORT:
                added.append(term)
            else:
                return None
        order = add(*(term if term.names() else ONE for term in added), g)
        constant = sum(part.constant for part in parts) + sum(
            self.likely_constant(t, order) or 0 for t in added
        )
        return order, self._argued(
            f <= constant * order, *self._floors(g), *(part.argument.at() for part in parts)
        )

    def multiple(self, f: Formula, g: Formula) -> Multiple | None:
        if found := self._outright(f, g):
            return found
        looser, argument = self._loosened(f)
        if looser != f and argument.inferences is not None and (found := self._outright(looser, g)):
            return Multiple(
                found.constant, self._argued(f <= found.constant * g, argument.at(), found.argument.at())
            )
        return None

    def _outright(self, f: Formula, g: Formula) -> Multiple | None:
        if (constant := self.likely_constant(f, g)) is None:
            return None
        argument = self._argued(f <= constant * g, *self._floors(g))
        return None if argument.inferences is None else Multiple(constant, argument)

    def _logarithms_above_half(self, g: Formula) -> list[Stone]:
        """That these stay away from 0, which the prover would not think of."""
        floors = (self._argued(part >= HALF) for part in logarithms(g))
        return [floor.at() for floor in floors if floor.inferences is not None]

    def _argued(self, claim: Relation, *stones: Stone) -> Argument:
        return Argument(Statement(claim, self.domain), stones, effort=QUICK // 2)

    def _factor_by_factor(self, f: Formula) -> tuple[Formula, Argument]:
        """A formula no less than f, and the argument for that."""
        stones: list[Stone] = []
        looser = f
        match f:
            case Mul(factors):
                bounds, arguments = zip(*map(self._loosened, factors), strict=True)
                stones = [*(argument.at() for argument in arguments), *lemmas.products(factors, bounds)]
                looser = Mul(bounds)
            case Power(base, Number(r)) if r > 0:
                bound, argument = self._loosened(base)
                looser, stones = bound**r, [argument.at(), lemmas.powers(r, False).at(u=bound, v=base)]
            case Add() | Call() if f.names():
                for g, found in self._orders(f):
                    return found.constant * g, found.argument
        return looser, self._argued(f <= looser, *(stones if looser != f else ()))

    def _orders(self, f: Formula) -> Iterator[tuple[Formula, Multiple]]:
        likely = (g for g in guesses(f, self.domain) if self.likely_constant(f, g))
        return ((g, found) for g in islice(likely, 2) if (found := self._outright(f, g)))


def _terms(f: Formula) -> list[Formula]:
    """Formulas whose sum is at least f, if they are nonnegative. A difference is kept whole."""
    match f:
        case Add(parts) | Call("max", parts) if not is_difference(f):
            return [term for part in parts for term in _terms(part)]
    return [f]
