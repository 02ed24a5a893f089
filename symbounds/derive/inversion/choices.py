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
from symbounds.algebra.readable import readable, regrouped, size
from symbounds.algebra.solve import solve
from symbounds.algebra.term import variable
from symbounds.core.errors import BadInput, tentatively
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
    equal,
    sqrt,
)
from symbounds.derive.inversion import forms
from symbounds.derive.inversion.exact import exact
from symbounds.derive.inversion.problem import Problem
from symbounds.derive.inversion.task import shortest
from symbounds.derive.optimization.line import Line
from symbounds.derive.optimize import Optimum
from symbounds.derive.rate import limit_of
from symbounds.notation.text import text
from symbounds.prove.domains import settle
from symbounds.prove.isolate import isolate
from symbounds.prove.prover import knowledge, proves

_ATTEMPTS = 4
_LONGEST = 25  # symbols in a best value
_PRICE = 0.01  # the fraction of the size that one symbol of the choice is worth
_SHARES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 10), Fraction(3, 4))
_MULTIPLES = tuple(map(Fraction, (2, 3, 4, 10, 1.5)))


class Taken(NamedTuple):
    value: Formula
    sizes: forms.Sufficient  # of the problem with that value put in
    is_best: bool = False


def taking(problem: Problem, a: Name, value: Formula) -> Problem:
    """The problem at a = value. Each hypothesis on a is proved there, or else kept."""
    others = Line(a, problem.domain).parameters
    needs = [r for r in _needs(problem, a, value) if not proves(r, others)]
    for broken in (r for r in needs if proves(r.negated(), others)):
        raise BadInput(
            f"{text(equal(a, value))} is outside the range: it needs {text(broken)}. Choose another."
        )
    domain = others.where(*needs)
    kept = (
        s for r in domain.relations for s in ((r,) if r in problem.domain.relations else _solved(r, problem))
    )
    relation = problem.relation.map(lambda side: _put(side, a, value, problem))
    domain = settle(
        [relation], replace(domain, relations=tuple(dict.fromkeys(kept))), unknown=problem.unknown
    )
    return replace(problem, relation=relation, domain=domain)


def _needs(problem: Problem, a: Name, value: Formula) -> list[Relation]:
    whole = [equal(call("floor", a), a)] * (a in problem.domain.integers)
    return [r.substitute({a: value}) for r in (*problem.domain.relations, *whole) if a in r.variables()]


def _solved(relation: Relation, problem: Problem) -> tuple[Relation, ...]:
    """eps/4 <= 1 reads better as eps <= 4."""
    relation, names = relation.map(lambda side: shortest(side, knowledge(problem.domain))), relation.names()
    return (isolate(relation, names.pop(), problem.domain) if len(names) == 1 else ()) or (relation,)


def _put(formula: Formula, a: Name, value: Formula, problem: Problem) -> Formula:
    """With the value for a, and with like terms collected: eps - 2 eps/4 is eps/2."""
    if a not in formula.variables():
        return formula
    whole = formula.substitute({a: value})
    if isinstance(formula, Call) or problem.unknown in formula.variables():
        return (
            whole
            if isinstance(formula, Name)
            else regrouped(formula.map(lambda part: _put(part, a, value, problem)))
        )
    return shortest(whole, knowledge(problem.domain.without(a)))


def good_choice(problem: Problem, a: Name) -> Taken | None:
    """The first that lies in the range, and for which a size is proved."""
    workable = _workable(problem, a)
    plain = ((value, False) for value in _plain_values(workable, a))
    for value, is_best in islice(chain(_best_values(problem, workable, a), plain), _ATTEMPTS):
        with tentatively():
            if (sizes := forms.Sufficient(taking(problem, a, value))).best("simple"):
                return Taken(value, sizes, is_best)
    return None


def _fits(problem: Problem, a: Name, value: Formula) -> bool:
    others = Line(a, problem.domain).parameters
    return all(proves(r, others) for r in _needs(problem, a, value))


def _best_values(problem: Problem, workable: Problem, a: Name) -> Iterator[tuple[Formula, bool]]:
    """The best for each value of the unknown; then the best for the exact threshold, where that is known."""
    x, relation = problem.unknown, problem.relation
    smaller, larger = (relation.left, relation.right)[:: 1 if relation.op in ("<", "<=") else -1]
    cost = smaller - larger if a in larger.variables() else smaller
    yield from ((value, True) for value in _closed(cost, a, problem))
    root = None if any({a, x} <= r.variables() for r in problem.domain.relations) else exact(workable)
    if root and not root.form.conditions and _is_elementary(root.form.formula):
        cost, alone = root.form.formula * problem.sense, replace(workable, domain=workable.domain.without(x))
        yield from ((value, workable is problem) for value in _closed(cost, a, alone))


def _closed(cost: Formula, a: Name, problem: Problem) -> list[Formula]:
    """The argmin, if it is short. It is sought only if the derivative has a short root within the range."""

    def is_usable(value: Formula) -> bool:
        return _is_elementary(value) and size(value) <= _LONGEST and _fits(problem, a, value)

    with tentatively():
        known, atom = knowledge(problem.domain), variable(a.text)
        roots = solve(derivative(normalize(cost, known), atom), atom, known)
        if any(is_usable(readable(root)) for root in roots):
            form = Optimum(cost, a, problem.domain, timeout=None).form("argmin")
            return [form.formula] if form and not form.conditions and is_usable(form.formula) else []
    return []


def _is_elementary(formula: Formula) -> bool:
    return not any(
        isinstance(part, Choice) or (isinstance(part, Call) and part.function in ("W0", "W-1"))
        for part in formula.walk()
    )


def _workable(problem: Problem, a: Name) -> Problem:
    """On those values of a for which the inequality holds in the limit, as a + 1/m <= eps does if a < eps."""
    end = problem.end(-problem.sense) or (INFINITY if problem.sense > 0 else -INFINITY)
    real = replace(problem.domain, integers=frozenset())
    limit = limit_of(problem.relation.excess, (problem.unknown, end), real)
    if limit is None or a not in limit.variables() or proves(limit > 0, problem.domain):
        return problem
    return problem.where(limit > 0)


def _plain_values(problem: Problem, a: Name) -> Iterator[Formula]:
    """The most promising first. A whole parameter is rounded up, unless that leaves the range."""
    sizes = forms.Sufficient(problem)
    known = knowledge(problem.domain.without(a))
    values = list(dict.fromkeys(shortest(value, known) for value in _shares(a, problem)))
    for candidate in sizes.ranked("explicit")[:1]:
        seen = np.array([sizes.cloud(candidate.formula.substitute({a: value})) for value in values])
        with np.errstate(all="ignore"):
            costs = np.where(seen > 0, problem.sense * np.log(seen), np.nan)
            slack = np.fmin(np.nan_to_num(costs - np.fmin.reduce(costs), nan=10), 10).mean(axis=1)
        scores = {value: s + _PRICE * size(value) for value, s in zip(values, slack, strict=True)}
        values.sort(key=scores.__getitem__)
    if a in problem.domain.integers:
        values = [call(rounding, value) for rounding in ("ceiling", "floor") for value in values]
    alone = replace(problem, domain=problem.domain.without(problem.unknown))
    yield from (value for value in values if _fits(alone, a, value))


def _shares(a: Name, problem: Problem) -> Iterator[Formula]:
    """A share may also fall with a count, as the best scale of a cover does with d or with √m."""
    line = Line(a, problem.domain.without(problem.unknown))
    lows, highs = ([limit.right for limit in side] for side in line.limits)
    lows += [add(*lows)] if lows[1:] else []  # past them all, without a maximum
    highs += [1 / add(*(shortest(1 / high, knowledge(line.domain)) for high in highs))] if highs[1:] else []
    counts = [name for name in problem.parameters if name != a and proves(name >= 1, line.parameters)]
    shares = [*map(Number, _SHARES), *(ONE / part for d in counts for part in (d + 1, sqrt(d)))]
    yield from (low + (high - low) * share for low, high, share in product(lows, highs, shares))
    if not highs:
        yield from (low * multiple for low, multiple in product(lows, _MULTIPLES))
        yield from (low + 1 for low in lows)
    yield from (*lows, *highs, ONE)
