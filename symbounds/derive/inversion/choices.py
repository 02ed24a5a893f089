"""A formula for a free parameter, after which the inequality is inverted like any other.

A best value in closed form loses nothing, and is taken if it is short. Otherwise the parameter gets a
fixed share of its range, or a multiple of its lower limit. Those are ranked by the size that they give at
sampled values of the other parameters. Any choice is sound, as the forms are proved after it is put in.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import regrouped, size
from symbounds.algebra.solve import solve
from symbounds.algebra.term import variable
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    INFINITY,
    ONE,
    Call,
    Choice,
    Formula,
    Name,
    Number,
    Relation,
    add,
    call,
    sqrt,
)
from symbounds.derive.inversion.exact import exact, has_lambert
from symbounds.derive.inversion.inequality import Inequality
from symbounds.derive.inversion.sizes import Sizes
from symbounds.derive.inversion.task import shortest
from symbounds.derive.optimization.optimum import Optimum
from symbounds.derive.rate import limit_of
from symbounds.derive.variable import Variable
from symbounds.prove.domains import settle
from symbounds.prove.prover import knowledge, proves
from symbounds.prove.ranges.isolate import isolate

_ATTEMPTS = 4
_LONGEST = 25  # symbols in a best value
_PRICE = 0.01  # the fraction of the size that one symbol of the choice is worth
_SHARES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 10), Fraction(3, 4))
_MULTIPLES = tuple(map(Fraction, (2, 3, 4, 10, 1.5)))


class Tuning(NamedTuple):
    """A value for the parameter, and the sizes of the inequality with that value put in."""

    value: Formula
    sizes: Sizes
    is_best: bool = False


def at_choice(inequality: Inequality, a: Name, value: Formula) -> Inequality:
    """The inequality at a = value. Each hypothesis on a is proved there, or else kept."""
    parameter = Variable(a, inequality.domain)
    domain = parameter.parameters.where(*parameter.conditions_for(value))
    kept = (s for r in domain.relations for s in _solved(r, inequality))
    relation = inequality.relation.map(lambda side: _put(side, a, value, inequality))
    domain = settle([relation], replace(domain, relations=tuple(dict.fromkeys(kept))), unknown=inequality.x)
    return replace(inequality, relation=relation, domain=domain)


def _solved(relation: Relation, inequality: Inequality) -> tuple[Relation, ...]:
    """A new hypothesis such as eps/4 <= 1 reads better as eps <= 4."""
    if relation in inequality.domain.relations:
        return (relation,)
    names, known = relation.names(), knowledge(inequality.domain)
    relation = relation.map(lambda side: shortest(side, known))
    return (isolate(relation, names.pop(), inequality.domain) if len(names) == 1 else ()) or (relation,)


def _put(formula: Formula, a: Name, value: Formula, inequality: Inequality) -> Formula:
    """With the value for a, and with like terms collected: eps - 2 eps/4 is eps/2."""
    if a not in formula.variables():
        return formula
    if isinstance(formula, Call) or inequality.x in formula.variables():
        return regrouped(formula.map(lambda part: _put(part, a, value, inequality)))
    return shortest(formula.substitute({a: value}), knowledge(inequality.domain.without(a)))


def good_choice(inequality: Inequality, a: Name) -> Tuning | None:
    """The first that lies in the range, and for which a size is proved."""
    workable = _workable(inequality, a)
    plain = ((value, False) for value in _plain_values(workable, a))
    for value, is_best in islice(chain(_best_values(inequality, workable, a), plain), _ATTEMPTS):
        with tentatively():
            if (sizes := Sizes(at_choice(inequality, a, value))).best("simple"):
                return Tuning(value, sizes, is_best)
    return None


def _best_values(inequality: Inequality, workable: Inequality, a: Name) -> Iterator[tuple[Formula, bool]]:
    """The best for each value of the unknown; then the best for the exact threshold, where that is known."""
    x, relation = inequality.x, inequality.relation
    smaller, larger = (relation.left, relation.right)[:: 1 if relation.op in ("<", "<=") else -1]
    cost = smaller - larger if a in larger.variables() else smaller
    yield from ((value, True) for value in _short_argmin(cost, a, inequality))
    root = None if any({a, x} <= r.variables() for r in inequality.domain.relations) else exact(workable)
    if root and not root.conditions and _is_elementary(root.formula):
        cost, alone = root.formula * inequality.sense, replace(workable, domain=workable.domain.without(x))
        yield from ((value, workable is inequality) for value in _short_argmin(cost, a, alone))


def _short_argmin(cost: Formula, a: Name, inequality: Inequality) -> list[Formula]:
    """The argmin, if it is short. It is sought only if the derivative has a short root within the range."""

    def is_usable(value: Formula) -> bool:
        return (
            _is_elementary(value) and size(value) <= _LONGEST and Variable(a, inequality.domain).admits(value)
        )

    with tentatively():
        known, atom = knowledge(inequality.domain), variable(a.text)
        roots = solve(derivative(normalize(cost, known), atom), atom, known)
        if any(is_usable(readable(root)) for root in roots):
            form = Optimum(cost, a, inequality.domain, timeout=None).form("argmin")
            return [form.formula] if form and not form.conditions and is_usable(form.formula) else []
    return []


def _is_elementary(formula: Formula) -> bool:
    return not has_lambert(formula) and not any(isinstance(part, Choice) for part in formula.walk())


def _workable(inequality: Inequality, a: Name) -> Inequality:
    """On those values of a for which the inequality holds in the limit, as a + 1/m <= eps does if a < eps."""
    end = inequality.far_end or (INFINITY if inequality.sense > 0 else -INFINITY)
    real = replace(inequality.domain, integers=frozenset())
    limit = limit_of(inequality.relation.excess, (inequality.x, end), real)
    if limit is None or a not in limit.variables() or proves(limit > 0, inequality.domain):
        return inequality
    return inequality.where(limit > 0)


def _plain_values(inequality: Inequality, a: Name) -> Iterator[Formula]:
    """The most promising first. A whole parameter is rounded up, unless that leaves the range."""
    sizes = Sizes(inequality)
    known = knowledge(inequality.domain.without(a))
    values = list(dict.fromkeys(shortest(value, known) for value in _shares(a, inequality)))
    for candidate in sizes.ranked("explicit")[:1]:
        seen = np.array([sizes.sample.values(candidate.formula.substitute({a: value})) for value in values])
        with np.errstate(all="ignore"):
            costs = np.where(seen > 0, inequality.sense * np.log(seen), np.nan)
            slack = np.fmin(np.nan_to_num(costs - np.fmin.reduce(costs), nan=10), 10).mean(axis=1)
        scores = {value: s + _PRICE * size(value) for value, s in zip(values, slack, strict=True)}
        values.sort(key=scores.__getitem__)
    if a in inequality.domain.integers:
        values = [call(rounding, value) for rounding in ("ceiling", "floor") for value in values]
    yield from (value for value in values if Variable(a, inequality.parameter_domain).admits(value))


def _shares(a: Name, inequality: Inequality) -> Iterator[Formula]:
    """A share may also fall with a count, as the best scale of a cover does with d or with √m."""
    parameter = Variable(a, inequality.parameter_domain)
    lows, highs = ([limit.right for limit in side] for side in parameter.limits)
    ends = (*lows, *highs)  # without the sums below, which may come arbitrarily near an open end
    if len(lows) > 1:  # their sum is past them all, without a maximum
        lows.append(add(*lows))
    if len(highs) > 1:  # and so, on this side, is the harmonic sum
        highs.append(1 / add(*(shortest(1 / high, knowledge(parameter.domain)) for high in highs)))
    counts = [name for name in inequality.parameters if name != a and proves(name >= 1, parameter.parameters)]
    shares = [*map(Number, _SHARES), *(ONE / part for d in counts for part in (d + 1, sqrt(d)))]
    yield from (low + (high - low) * share for low, high, share in product(lows, highs, shares))
    if not highs:
        yield from (low * multiple for low, multiple in product(lows, _MULTIPLES))
        yield from (low + 1 for low in lows)
    yield from (*ends, ONE)
