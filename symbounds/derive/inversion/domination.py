"""Proofs that f <= C g for some constant, where g is f with its constants and lesser parts struck out.

The ratio is watched along paths to the edge of the domain, on which a growth even like log log t shows
itself. Its largest value suggests C. That is never quoted, so it is taken generously, which keeps the
search short. A sum or a maximum is bounded term by term. If a product resists, each factor is first
replaced by a multiple of its own order. Then both sides have the same logarithms, which become letters.

`prove.bigo.dominance` serves a g of any shape. Here g is made from f, so the two are matched part by part,
which is quicker.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from math import ceil, exp
from typing import NamedTuple

import numpy as np

from symbounds.algebra.abbreviate import fresh, named
from symbounds.algebra.regrouping import size
from symbounds.core.domain import Domain, Statement
from symbounds.core.formula import (
    HALF,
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
)
from symbounds.derive.extrema import extremum, side_of
from symbounds.derive.inversion import lemmas
from symbounds.derive.inversion.argument import Argument, Stone, Use
from symbounds.derive.inversion.guesses import guesses, is_difference, logarithms
from symbounds.numeric import certified
from symbounds.prove.bigo.paths import Paths, rises
from symbounds.prove.prover import QUICK, plausible, proves

_GENEROSITY = 4, 100  # the constant is one of these times the largest ratio seen
_SHORT = 3  # symbols in a term that may simply join the order
_HUGE = 200  # the logarithm of a ratio that is taken to be unbounded


class Multiple(NamedTuple):
    """A constant C, and the argument that f <= C g."""

    constant: int
    argument: Argument


class Domination:
    """Comparisons, on one domain, between formulas in the names of the `subject`."""

    def __init__(self, subject: Formula, domain: Domain) -> None:
        self.domain, paths = domain, Paths([subject], domain)
        self._names = domain.names() | subject.variables()
        self._logs = cache(lambda x: paths.logs(x, paths.cloud))
        self._loosened, self._floors = cache(self._factor_by_factor), cache(self._logarithms_above_half)

    @np.errstate(invalid="ignore")
    def _largest_ratio(self, f: Formula, g: Formula) -> float | None:
        """The largest f/|g| that is seen, or 1. None if it seems unbounded."""
        logs = self._logs(call("max", f, 0)) - self._logs(g)
        largest = np.max(logs, initial=0, where=~np.isnan(logs))
        return None if largest > _HUGE or rises(logs).any() else exp(largest)

    def likely_constant(self, f: Formula, g: Formula) -> int | None:
        if (ratio := self._largest_ratio(f, g)) is None:
            return None
        constants = (ceil(generosity * ratio) for generosity in _GENEROSITY)
        return next((c for c in constants if plausible(f <= c * g, self.domain)), None)

    def leading(self, f: Formula) -> Formula:
        """The formula without the terms of its sums and maxima that never seem to change their order."""
        f = f if isinstance(f, Call) and f.function == "exp" else f.map(self.leading)
        if not (isinstance(f, Add) or side_of(f) > 0):
            return f
        kept = list(f.parts)
        for term in sorted(f.parts, key=size, reverse=True):
            if rest := [other for other in kept if other is not term]:
                less = _joined(f, rest)
                is_alike = self._largest_ratio(f, less) and self._largest_ratio(less, f)
                kept = rest if is_alike and plausible(less >= 0, self.domain) else kept
        return _joined(f, kept)

    def by_terms(self, f: Formula, g: Formula) -> tuple[Formula, Argument] | None:
        """An order of f, with its argument: g, and any short terms of f that were not shown to be O(g)."""
        if whole := self._outright(f, g):
            return g, whole.argument
        parts, added = dict[Formula, Multiple](), list[Formula]()
        for term in sorted(_terms(f), key=size, reverse=True):
            if part := self.multiple(term, g):
                parts[term] = part
            elif size(term) <= _SHORT:
                added.append(term)
            else:
                return None
        order = add(*dict.fromkeys(term if term.names() else ONE for term in added), g)
        constant = sum(part.constant for part in parts.values())
        constant += sum(1 if term.names() else abs(certified.ceiling(term)) for term in added)
        facts = [part.argument.statement.claim for part in parts.values()]
        facts += [g >= 0] if any(map(side_of, f.walk())) else []
        adding = self._in_letters(f <= constant * order, [*(t for t in parts if t.parts), g], facts)
        stones = *self._floors(g), *(part.argument.at() for part in parts.values()), adding
        return order, self._argued(f <= constant * order, *stones)

    def multiple(self, f: Formula, g: Formula) -> Multiple | None:
        """f <= C g, outright or through a looser formula."""
        if found := self._outright(f, g):
            return found
        looser, loosening = self._loosened(f, g)
        if looser == f or loosening.inferences is None or not (constant := self.likely_constant(looser, g)):
            return None
        logs, bound = logarithms(g)[::-1], constant * g
        floors = [floor.argument.statement.claim for floor in self._floors(g)]
        floors += [part >= 0 for part in logs if proves(part >= 0, self.domain)]
        chained = lemmas.TRANSITIVE.at(u=f, v=looser, z=bound)
        for closing in (self._in_letters(looser <= bound, logs, floors), looser <= bound):
            argument = self._argued(f <= bound, *self._floors(g), closing, loosening.at(), chained)
            if argument.inferences is not None:
                return Multiple(constant, argument)
        return None

    def _in_letters(self, claim: Relation, parts: Sequence[Formula], facts: list[Relation]) -> Use:
        """The claim as a lemma with letters for these parts, so that they are not multiplied out."""
        values: dict[Name, Formula] = {}
        for part in parts:
            letter = fresh("w", {*self._names, *values})
            values[letter] = part
            claim, *facts = (r.map(partial(named, part=part, name=letter)) for r in (claim, *facts))
        return Argument(Statement(claim, self.domain.where(*facts)), effort=QUICK).at(values)

    def _outright(self, f: Formula, g: Formula) -> Multiple | None:
        if (constant := self.likely_constant(f, g)) is None:
            return None
        argument = self._argued(f <= constant * g, *self._floors(g))
        return None if argument.inferences is None else Multiple(constant, argument)

    def _logarithms_above_half(self, g: Formula) -> list[Use]:
        """That these stay away from 0, which the prover would not think of."""
        floors = (self._argued(part >= HALF) for part in logarithms(g))
        return [floor.at() for floor in floors if floor.inferences is not None]

    def _argued(self, claim: Relation, *stones: Stone) -> Argument:
        return Argument(Statement(claim, self.domain), stones, effort=QUICK)

    def _factor_by_factor(self, f: Formula, g: Formula) -> tuple[Formula, Argument]:
        """A formula no less than f, with the logarithms of g where they serve, and the argument for that."""
        stones: list[Stone] = []
        looser = f
        match f:
            case Mul(factors):
                bounds, arguments = zip(*(self._loosened(x, g) for x in factors), strict=True)
                stones = [*(argument.at() for argument in arguments), *lemmas.products(factors, bounds)]
                looser = Mul(bounds)
            case Power(Add((u, *rest)) as base, Number(r)) if r > 0 and not is_difference(base):
                bounds, arguments = zip(*(self._loosened(w**r, g) for w in (u, add(*rest))), strict=True)
                stones = [lemmas.power_of_sum(r).at(u=u, v=add(*rest)), *(a.at() for a in arguments)]
                looser = 2 ** ceil(r) * add(*bounds)
            case Power(base, Number(r)) if r > 0:
                bound, argument = self._loosened(base, g)
                looser, stones = bound**r, [argument.at(), lemmas.powers(r, False).at(u=bound, v=base)]
            case Add() | Call() if f.names() and (order := next(self._orders(f, g), None)):
                simpler, (constant, argument) = order
                return constant * simpler, argument
            case Call("log", (inside,)):
                bound, argument = self._loosened(inside, g)
                looser, stones = log(bound), [argument.at(), lemmas.LOG_INCREASES.at(u=bound, v=inside)]
        return looser, self._argued(f <= looser, *(stones if looser != f else ()))

    def _orders(self, f: Formula, g: Formula) -> Iterator[tuple[Formula, Multiple]]:
        """Simpler formulas of the same order as a factor f. The logarithms of g come first."""
        guessed = chain(logarithms(g) if logarithms(f) else (), guesses(f, self.domain))
        likely = (x for x in guessed if self.likely_constant(f, x) and self.likely_constant(x, f + 1))
        return ((x, found) for x in islice(likely, 2) if (found := self._outright(f, x)))


def _joined(f: Formula, terms: list[Formula]) -> Formula:
    """A sum or a maximum, as f is."""
    return extremum(1, terms) if side_of(f) else add(*terms)


def _terms(f: Formula) -> list[Formula]:
    """Formulas whose sum is at least f, if they are nonnegative. A difference is kept whole."""
    match f:
        case Add(parts) | Call("max", parts) if not is_difference(f):
            return [term for part in parts for term in _terms(part)]
    return [f]
