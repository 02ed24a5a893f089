"""Covering numbers, with closed balls whose centres lie anywhere.

A cover is a partition of the class into groups that each fit in one ball. Functions more than
2 eps apart never share a ball, so a set of such functions, a packing, bounds the number from below.
Between the two, branch and bound places one function at a time, the most constrained first, as
Brélaz colours a graph.

In the sup norm a group fits as soon as each pair does, around the middle of its ranges. In L1 the
best centre solves a linear program. Floating point only proposes its solution: a centre is measured
exactly, and so is the dual certificate that there is none. If neither holds up, the search goes on
but no longer proves a lower bound.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import lcm
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from symbounds.empirical.search import Budget, Spent, bits, depth_first, members
from symbounds.empirical.table import Table

Norm: TypeAlias = Literal["L1", "sup"]
Row: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Cover:
    """Centres, with every function of the class within eps of one."""

    centres: tuple[tuple[Fraction, ...], ...]


class Centre(NamedTuple):
    numerators: Sequence[int]
    denominator: int = 1


class Group(NamedTuple):
    functions: int
    near: int  # the functions within 2 eps of all of these
    centre: Centre


class Placement(NamedTuple):
    groups: tuple[Group, ...]
    rest: int  # the functions still to place


def covering_number(table: Table, eps: Fraction, norm: Norm, steps: int) -> tuple[int, int, Cover]:
    """Lower and upper bounds on the fewest balls that cover the class, and a witness to the upper."""
    search = _Search(table, eps / table.unit * (table.points if norm == "L1" else 1), norm, Budget(steps))
    with suppress(Spent):
        search.run()
    centres = (tuple(x * table.unit / c.denominator for x in c.numerators) for c in search.centres)
    return search.lower, len(search.centres), Cover(tuple(centres))


class _Search:
    """Distances are in the table's units, and L1 is a sum here, not a mean.

    The numbers given to `spend` estimate the work of each operation, in steps.
    """

    def __init__(self, table: Table, radius: Fraction, norm: Norm, budget: Budget) -> None:
        self.rows, self.radius, self.norm, self.budget = table.rows, radius, norm, budget
        small = max(abs(x) for row in table.rows for x in row) * table.points < 2**61
        self.array = np.array(table.rows, dtype=np.int64 if small else object)
        self.everything = table.everything
        self.lower, self.centres = 1, [Centre(row) for row in table.rows]
        self.near: list[int] = []
        self.fitted: dict[int, Centre | None] = {}
        self.conclusive = True

    def run(self) -> None:
        if self.covers(middle := _midrange(self.rows), self.rows):
            self.centres = [middle]
            return
        self.bound_greedily()
        if self.lower == len(self.centres):
            return
        self.near = [self.ball(i, 2 * self.radius) for i in range(len(self.rows))]
        packing, rest = [], self.everything
        for i in sorted(range(len(self.rows)), key=lambda i: self.near[i].bit_count()):
            if rest >> i & 1:
                packing.append(i)
                rest &= ~self.near[i]
        self.lower = max(self.lower, len(packing))
        start = Placement(tuple(map(self.alone, packing)), self.everything - sum(1 << i for i in packing))
        for groups, rest in depth_first(start, self.placements):
            if not rest and len(groups) < len(self.centres):
                self.centres = [group.centre for group in groups]
            if self.lower == len(self.centres):
                return
        if self.conclusive:
            self.lower = len(self.centres)

    def ball(self, i: int, radius: Fraction) -> int:
        """The functions within `radius` of function i."""
        self.budget.spend(40 + self.array.size // (3 if self.array.dtype == object else 100))
        gaps = abs(self.array - self.array[i])
        return bits((gaps.sum(axis=1) if self.norm == "L1" else gaps.max(axis=1)) <= int(radius))

    def bound_greedily(self) -> None:
        """A maximal 2 eps-separated set is a packing, and a maximal eps-separated set is a cover."""
        apart, uncovered, chosen, packed = self.everything, self.everything, [], 0
        try:
            while uncovered:
                if apart:
                    apart &= ~self.ball(next(members(apart)), 2 * self.radius)
                    packed += 1
                i = next(members(uncovered))
                uncovered &= ~self.ball(i, self.radius)
                chosen.append(i)
        finally:
            self.lower = max(1, packed)
            self.centres = [Centre(self.rows[i]) for i in (*chosen, *members(uncovered))]

    def alone(self, i: int) -> Group:
        return Group(1 << i, self.near[i], Centre(self.rows[i]))

    def placements(self, placement: Placement) -> Iterator[Placement]:
        """Each way to place the function that the fewest groups can take, while a better cover may result."""
        groups, rest = placement
        if not rest:
            return
        self.budget.spend((20 + 4 * len(groups)) * (1 + len(self.rows) // 2000))
        once = twice = thrice = 0  # the functions that are near at least so many groups
        for group in groups:
            once, twice, thrice = once | group.near, twice | once & group.near, thrice | twice & group.near
        i = next(members(rest & ~once or rest & ~twice or rest & ~thrice or rest))
        for k, group in enumerate(groups):
            if len(groups) < len(self.centres) and group.near >> i & 1 and (centre := self.admit(group, i)):
                larger = Group(group.functions | 1 << i, group.near & self.near[i], centre)
                yield Placement((*groups[:k], larger, *groups[k + 1 :]), rest ^ (1 << i))
        if len(groups) + 1 < len(self.centres):
            yield Placement((*groups, self.alone(i)), rest ^ (1 << i))

    def admit(self, group: Group, i: int) -> Centre | None:
        """A centre for the group together with function i."""
        functions = group.functions | 1 << i
        if functions not in self.fitted:
            self.budget.spend(10 + len(self.rows[i]))
            stays = self.covers(group.centre, [self.rows[i]])
            self.fitted[functions] = (
                group.centre if stays else self.fit([self.rows[j] for j in members(functions)])
            )
        return self.fitted[functions]

    def fit(self, rows: list[Row]) -> Centre | None:
        """A centre for functions that are pairwise within 2 eps."""
        size = len(rows) * len(rows[0])
        self.budget.spend(20 + size)
        middle = _midrange(rows)
        if self.norm == "sup" or self.covers(middle, rows):
            return middle
        self.budget.spend(6 * size)
        if _least_mean_distance(rows, [1] * len(rows)) > self.radius:
            return None
        self.budget.spend(10_000 + 100 * size)
        for centre, weights in _chebyshev_guesses(rows):
            if self.covers(centre, rows):
                return centre
            if any(weights) and _least_mean_distance(rows, weights) > self.radius:
                return None
        self.conclusive = False
        return None

    def covers(self, centre: Centre, rows: Sequence[Row]) -> bool:
        length = sum if self.norm == "L1" else max
        numerators, q = centre
        reach = int(self.radius * q)
        return all(
            length([abs(x * q - c) for x, c in zip(row, numerators, strict=True)]) <= reach for row in rows
        )


def _midrange(rows: Sequence[Row]) -> Centre:
    return Centre([min(column) + max(column) for column in zip(*rows, strict=True)], 2)


def _least_mean_distance(rows: list[Row], weights: Sequence[int]) -> Fraction:
    """No centre is nearer than this in L1 to all the rows.

    The largest distance is at least any weighted mean of the distances, and that mean is least at
    the weighted median of each column.
    """
    total, mass = 0, sum(weights)
    for column in zip(*rows, strict=True):
        pairs = sorted(zip(column, weights, strict=True))
        masses = accumulate(weight for _, weight in pairs)
        median = next(x for (x, _), below in zip(pairs, masses, strict=True) if 2 * below >= mass)
        total += sum(weight * abs(x - median) for x, weight in pairs)
    return Fraction(total, mass)


def _chebyshev_guesses(rows: list[Row]) -> Iterator[tuple[Centre, Sequence[int]]]:
    """Rational guesses at the centre of the least L1 ball, and at the dual weights of the rows.

    Minimise r over c, t and r, where |f_ij - c_j| <= t_ij and the sum of t_ij over j is at most r.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    n, m = len(rows), len(rows[0])
    shifted = [x - origin for row in rows for x, origin in zip(row, rows[0], strict=True)]
    span = max(map(abs, shifted))
    f = np.array([x / span for x in shifted])
    c, t = sparse.kron(np.ones((n, 1)), sparse.eye(m)), sparse.eye(n * m)
    sums = sparse.kron(sparse.eye(n), np.ones((1, m)))
    matrix = sparse.bmat([[c, -t, None], [-c, -t, None], [None, sums, -np.ones((n, 1))]])
    cost = np.append(np.zeros(m + n * m), 1)
    solution = linprog(cost, matrix, np.concatenate([f, -f, np.zeros(n)]), bounds=(None, None))
    if not solution.success:
        return
    for q in (10**3, 10**9):
        offsets = [(Fraction(x) * span).limit_denominator(q) for x in solution.x[:m]]
        weights = [Fraction(abs(w)).limit_denominator(q) for w in solution.ineqlin.marginals[-n:]]
        centre = [origin + x for origin, x in zip(rows[0], offsets, strict=True)]
        yield _over_one_denominator(centre), _over_one_denominator(weights).numerators


def _over_one_denominator(values: list[Fraction]) -> Centre:
    q = lcm(*(x.denominator for x in values))
    return Centre([int(x * q) for x in values], q)
