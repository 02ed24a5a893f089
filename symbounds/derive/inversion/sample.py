"""Sizes at sampled values of the parameters. Sampling only chooses among sizes; it proves nothing."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from symbounds.core.deadline import tick
from symbounds.core.formula import Formula
from symbounds.derive.inversion.inequality import Inequality
from symbounds.numeric.floats import floats

Array: TypeAlias = Any  # of NumPy floats, one for each point

_ROUNDOFF = 1e-9
_COVERAGE = 0.8  # a size is compared only if it is finite at this share of the points where the best is
_WORST_SLACK = 10
_LOOSE = 2  # a ratio that a size pays extra for passing where the threshold is largest


class Sample:
    def __init__(self, inequality: Inequality) -> None:
        usual, wide = inequality.sample(), inequality.sample(wide=True)
        self._inequality = inequality
        self._points = {name: np.append(usual[name], wide[name]) for name in usual}
        self._values: dict[Formula, Array] = {}

    def values(self, formula: Formula) -> Array:
        tick()
        if formula not in self._values:
            self._values[formula] = floats(formula)(self._points)
        return self._values[formula]

    @np.errstate(all="ignore")
    def reaches(self, a: Formula, b: Formula, side: int) -> bool:
        """Whether a was never seen to fall short of b on this side."""
        first, second = self.values(a), self.values(b)
        return not ((second - first) * side > _ROUNDOFF * abs(second)).any()

    @np.errstate(all="ignore")
    def slacks(self, sizes: Sequence[Formula]) -> dict[Formula, float]:
        """For each size, the typical logarithm of its ratio to the best. Large thresholds count most."""
        finite = {size: np.isfinite(self.values(size)).sum() for size in sizes}
        usable = [size for size in sizes if finite[size] > _COVERAGE * max(finite.values())]
        table = self._inequality.sense * np.array([self.values(size) for size in usable])
        if not usable or not (table := table[:, np.isfinite(table).all(axis=0)]).size:
            return dict.fromkeys(sizes, 0.0)
        table = np.ceil(table) if self._inequality.whole else table
        best = table.min(axis=0)
        slack = np.log1p((table - best) / np.minimum(abs(best), abs(table)))
        slack = np.fmin(np.nan_to_num(slack), _WORST_SLACK)
        mean = np.average(slack, axis=1, weights=np.where(best >= _quantile(best, 0.4), 1, 0.25))
        in_the_limit = _quantile(slack[:, best >= _quantile(best, 0.85)], 0.5)
        scores = 0.8 * mean + 0.2 * _quantile(slack, 0.95) + 2 * np.fmax(in_the_limit - np.log(_LOOSE), 0)
        return dict(zip(usable, scores, strict=True))


def _quantile(rows: Array, q: float) -> Array:
    """Of each row. NumPy's own would load `numpy.ma`, which takes longer than all the ranking."""
    return np.sort(rows)[..., round(q * (rows.shape[-1] - 1))]
