"""A small linear program, solved exactly by the simplex method with Bland's rule."""

from collections.abc import Sequence
from fractions import Fraction

from symbounds.core.deadline import tick

_PENALTY = 10**6  # the price of an artificial column, far above that of any real one


def cheapest(
    columns: Sequence[Sequence[Fraction]], costs: Sequence[int], target: Sequence[Fraction]
) -> dict[int, Fraction] | None:
    """The nonnegative weights of least cost with which the columns add up to the target."""
    n, m = len(columns), len(target)
    rows = [
        [-x if b < 0 else x for x in (*(column[i] for column in columns), b)] for i, b in enumerate(target)
    ]
    prices = [Fraction(cost) - _PENALTY * sum(row[j] for row in rows) for j, cost in enumerate((*costs, 0))]
    basis = list(range(n, n + m))
    while (j := next((j for j in range(n) if prices[j] < 0), None)) is not None:
        tick()
        i = min((i for i in range(m) if rows[i][j] > 0), key=lambda i: (rows[i][n] / rows[i][j], basis[i]))
        pivot = [x / rows[i][j] for x in rows[i]]
        rows, prices = [_cleared(row, j, pivot) for row in rows], _cleared(prices, j, pivot)
        rows[i], basis[i] = pivot, j
    weights = {j: row[n] for j, row in zip(basis, rows, strict=True) if row[n]}
    return weights if all(j < n for j in weights) else None


def _cleared(row: list[Fraction], j: int, pivot: list[Fraction]) -> list[Fraction]:
    return [x - row[j] * y if y else x for x, y in zip(row, pivot, strict=True)] if row[j] else row
