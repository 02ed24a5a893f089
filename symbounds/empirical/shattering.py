"""Dimensions and the growth function, by search over cuts.

A point with a level is a *cut*: it labels some functions 0 and some 1, and with a margin it leaves
the rest unlabelled. Cuts are shattered if every pattern of labels is some function's. The VC,
pseudo-, fat-shattering and band dimensions differ only in their cuts, and a finite class has
finitely many that matter, so one search serves all four.

Chosen cuts part the class into cells, one for each pattern. For j more cuts to be shattered with
them, every cell needs 2^j functions: this prunes the search, and bounds a dimension by log2 of the
size of the class. A set of functions is held as the bits of an integer.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from symbounds.core.deadline import tick
from symbounds.empirical.search import Budget, Spent, bits, depth_first, members
from symbounds.empirical.table import Table

_STEPS_PER_CUT = 40  # of the budget, for each cut that is built
_FUNCTIONS_PER_STEP = 500  # in the sets that one step intersects


class Level(NamedTuple):
    """Of the sorted values at a point, those in [start:stop] get the label 0.

    Those in [:start] and [resume:] get 1, and the rest are within the margin and get none.
    """

    height: int
    start: int
    stop: int
    resume: int


Rule: TypeAlias = Callable[[list[int], int], Iterator[Level]]  # from sorted values and a margin


def pseudo(values: list[int], _margin: int) -> Iterator[Level]:
    """1 means f >= r, and 0 means f < r."""
    for k in range(1, len(values)):
        yield Level(values[k], 0, k, k)


def fat(values: list[int], gamma: int) -> Iterator[Level]:
    """1 means f >= r + gamma, and 0 means f <= r - gamma. Lowering r until a 0 is tight loses nothing."""
    for j, value in enumerate(values, 1):
        if (k := bisect_left(values, value + 2 * gamma)) < len(values):
            yield Level(value + gamma, 0, j, k)


def band(values: list[int], gamma: int) -> Iterator[Level]:
    """1 means |f - y| >= gamma. The labels change only where y is gamma from a value."""
    edges = sorted({value + side for value in values for side in (-gamma, gamma)})
    for y in sorted([*edges, *((low + high) // 2 for low, high in pairwise(edges))]):
        i, j = bisect_right(values, y - gamma), bisect_left(values, y + gamma)
        if 0 < j - i < len(values):
            yield Level(y, i, j, j)


class Cut(NamedTuple):
    point: int
    level: Fraction
    zeros: int
    ones: int


class Branch(NamedTuple):
    chosen: list[int]  # points
    cells: list[int]
    cuts: list[Cut]  # still to try


@dataclass(frozen=True)
class Shattered:
    """Points, a level for each, and for every pattern of labels a row of the class that has it."""

    points: tuple[int, ...]
    levels: tuple[Fraction, ...]
    functions: dict[tuple[int, ...], int]


@dataclass(frozen=True)
class Traces:
    """Points, and rows of the class of which no two agree on all of them."""

    points: tuple[int, ...]
    functions: tuple[int, ...]


def dimension(table: Table, rule: Rule, gamma: Fraction, steps: int) -> tuple[int, int, Shattered]:
    """Lower and upper bounds on the most cuts that are shattered, and a witness to the lower.

    Three quarters of the steps go to raising the lower bound, and the rest to lowering the upper.
    """
    cuts, complete = _cuts(
        table, rule, gamma, most=max(1, steps // (_STEPS_PER_CUT * _cost(table) * table.points))
    )
    points = len({cut.point for cut in cuts}) if complete else table.points
    at_a_point = 2 if rule is band else 1  # three intervals never part a line into eight patterns
    upper = min(len(table.rows).bit_length() - 1, at_a_point * points)
    best: list[Cut] = []
    with suppress(Spent):
        budget = Budget(steps * 3 // 4 // _cost(table))
        while len(best) < upper and (found := _shatter([table.everything], cuts, len(best) + 1, budget)):
            best = found
        if complete:
            upper = len(best)
    with suppress(Spent):  # large sizes are the quickest to rule out
        budget = Budget(steps // 4 // _cost(table))
        while complete and len(best) < upper:
            if found := _shatter([table.everything], cuts, upper, budget):
                best = found
            else:
                upper -= 1
    return len(best), upper, _shattered(table, sorted(best))


def _cost(table: Table) -> int:
    """The steps that one intersection costs."""
    return 1 + len(table.rows) // _FUNCTIONS_PER_STEP


def _cuts(table: Table, rule: Rule, gamma: Fraction, most: int) -> tuple[list[Cut], bool]:
    """The distinct cuts, thinned evenly to `most` at each point; and whether these are all."""
    margin = gamma / table.unit
    fine = 2 * margin.denominator  # in this finer unit, margins and midpoints are whole
    cuts: dict[tuple[int, int], Cut] = {}
    complete = True
    for point, column in enumerate(zip(*table.rows, strict=True)):
        tick()
        rank = {value: i for i, value in enumerate(sorted(set(column)))}
        ranks = np.array([rank[value] for value in column])
        levels = list(rule([value * fine for value in rank], int(margin * fine)))
        stride = max(1, -(-len(levels) // most))
        complete &= stride == 1
        for height, start, stop, resume in levels[stride // 2 :: stride]:
            zeros, ones = bits((start <= ranks) & (ranks < stop)), bits((ranks < start) | (resume <= ranks))
            cuts.setdefault((zeros, ones), Cut(point, height * table.unit / fine, zeros, ones))
    return list(cuts.values()), complete


def _split(cells: list[int], cut: Cut) -> list[int]:
    return [part for cell in cells for side in (cut.zeros, cut.ones) if (part := cell & side)]


def _shatter(cells: list[int], cuts: list[Cut], size: int, budget: Budget) -> list[Cut] | None:
    """`size` of the cuts that every cell shatters, if there are such. Even cuts are tried first."""
    need, scored, work = 1 << (size - 1), [], 10
    for cut in cuts:
        least = cells[0].bit_count()
        for cell in cells:
            work += 2
            least = min(least, (cell & cut.zeros).bit_count(), (cell & cut.ones).bit_count())
            if least < need:
                break
        else:
            if size == 1:
                return [cut]
            scored.append((least, cut))
    budget.spend(work + len(cells))
    viable = [cut for _, cut in sorted(scored, key=lambda pair: -pair[0])]
    for i, cut in enumerate(viable[: max(0, len(viable) - size + 1)]):
        if rest := _shatter(sorted(_split(cells, cut), key=int.bit_count), viable[i + 1 :], size - 1, budget):
            return [cut, *rest]
    return None


def _shattered(table: Table, cuts: list[Cut]) -> Shattered:
    cells: dict[tuple[int, ...], int] = {(): table.everything}
    for cut in cuts:
        sides = (cut.zeros, cut.ones)
        cells = {(*pattern, b): cell & sides[b] for pattern, cell in cells.items() for b in (0, 1)}
    functions = {pattern: table.origins[next(members(cell))] for pattern, cell in cells.items()}
    return Shattered(tuple(cut.point for cut in cuts), tuple(cut.level for cut in cuts), functions)


def growth(table: Table, m: int, steps: int) -> tuple[int, int, Traces]:
    """Bounds on the most traces of a two-valued class on m of its points, and a witness to the lower.

    Branch and bound, which stops early on reaching Sauer's bound.
    """
    if m >= table.points:
        return len(table.rows), len(table.rows), Traces(tuple(range(table.points)), table.origins)
    _, d, _ = dimension(table, pseudo, Fraction(0), steps // 4)
    upper = min(len(table.rows), sum(comb(m, i) for i in range(d + 1)))
    cuts, _ = _cuts(table, pseudo, Fraction(0), most=1)
    budget = Budget(steps * 3 // 4 // _cost(table))
    most, best = 1, list[int]()

    def branches(branch: Branch) -> Iterator[Branch]:
        chosen, cells, cuts = branch
        budget.spend(10 + len(cells) * (len(cuts) + 1))
        reach = sum(min(cell.bit_count(), 1 << min(m - len(chosen), len(cuts))) for cell in cells)
        gains = {cut: len(_split(cells, cut)) - len(cells) for cut in cuts} if reach > most else {}
        useful = sorted(filter(gains.__getitem__, gains), key=gains.__getitem__, reverse=True)
        for i, cut in enumerate(useful[:1] if len(chosen) == m - 1 else useful):
            if reach > most:
                yield Branch([*chosen, cut.point], _split(cells, cut), useful[i + 1 :])

    root = Branch([], [table.everything], cuts)
    with suppress(Spent):
        for chosen, cells, _ in depth_first(root, branches):
            if len(cells) > most:
                most, best = len(cells), chosen
            if most == upper:
                break
        upper = most
    points = sorted([*best, *sorted(set(range(table.points)) - set(best))][:m])
    traces = {tuple(row[x] for x in points): i for i, row in zip(table.origins, table.rows, strict=True)}
    return len(traces), upper, Traces(tuple(points), tuple(sorted(traces.values())))
