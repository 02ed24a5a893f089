"""`evaluate` on NumPy arrays: floats where they can be trusted, and Arb where they cannot.

Each method takes the points that the one before it left in doubt.

1. `conditioning` bounds the rounding error in advance, and where it is small the program runs `bare`.
2. `running_error` carries an estimate of the error beside each value.
3. The rest are evaluated one by one, with certified digits.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import reduce
from math import factorial, inf, prod
from typing import Any

import numpy as np
from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import ONE, Big, Call, Formula, Mul, Name, Number, Relation
from symbounds.notation.text import text
from symbounds.numeric.arrays.bare import run_bare
from symbounds.numeric.arrays.blocks import BLOCK, aligned
from symbounds.numeric.arrays.column import Column, meaning, read_column, require_few
from symbounds.numeric.arrays.conditioning import doubtful_boxes, is_safe
from symbounds.numeric.arrays.plan import Plan
from symbounds.numeric.arrays.running_error import run_with_errors
from symbounds.numeric.certified import Values, ball
from symbounds.numeric.floats import Array
from symbounds.numeric.hypotheses import Hypothesis
from symbounds.numeric.interval import Interval, around, decide, enclose
from symbounds.numeric.precision import as_fraction, precision, rational
from symbounds.numeric.rewriting import programs
from symbounds.numeric.ties import terms_of, value_of

_BITS = 192  # of the steps that involve no array
_SHORT = 100  # a longer sum, or a binomial with more factors, is not written out
_BISECTIONS = 12  # at most, and only one for each two blocks of points


class Grid:
    """The points that some arrays make when broadcast together, each completed by the `scalars`."""

    def __init__(self, scalars: Values, arrays: Mapping[Name, Any], whole: Collection[Name] = ()) -> None:
        self.scalars = scalars
        self.columns = {name: read_column(name, x, name in whole) for name, x in arrays.items()}
        self.shape = _common_shape(self.columns)
        with precision(_BITS):
            self._numbers = [
                rational(x.value) if isinstance(x, Number) else ball(x, {}, _BITS) for x in scalars.values()
            ]
            self._box = {name: column.range() for name, column in self.columns.items()}
            self._box |= zip(scalars, map(around, self._numbers), strict=True)

    def values(self, formula: Formula) -> Array:
        """The formula at each point, right to ten digits."""
        result = aligned(self.shape)
        if not result.size:
            return result
        with precision(_BITS):
            forms = dict.fromkeys((_written_out(formula, self.scalars, self._box), formula))
            ways = (
                way for form in forms for way in programs(form, tuple(self._box), frozenset(self.columns))
            )
            plans = [Plan(program, [*map(arb, self._numbers)]) for program in ways]
        doubtful = self._run_bare(plans, result)
        if doubtful is not None:
            doubtful = np.broadcast_to(doubtful, self.shape)
            result[doubtful] = self._with_care(formula, plans, self._arrays_at(doubtful))
        return result

    def suspects(self, hypothesis: Hypothesis) -> Iterable[Values]:
        """The points at which a hypothesis may fail. Usually the ranges alone show that there is none."""
        relation = hypothesis.relation
        if hypothesis.whole in self.columns:
            column = self.columns[hypothesis.whole]
            return () if column.whole else self._points_at(np.rint(column.points) != column.points)
        if self._holds_on_ranges(relation):
            return ()
        if relation.names().isdisjoint(self.columns):
            return [self.scalars]
        excess = self.values(relation.excess)
        return self._points_at({"==": np.True_, "!=": excess == 0}.get(relation.op, excess <= 0))

    def _holds_on_ranges(self, relation: Relation) -> bool:
        with precision(_BITS):
            left, right = (enclose(side, self._box, _BITS) for side in (relation.left, relation.right))
            return bool(left and right and decide(left, relation.op, right))

    def _run_bare(self, plans: list[Plan], result: Array) -> Array | None:
        """Fill in what is safe without a test. Returns a mask of the other points, if there are any."""
        box = [*self.columns.values()]
        plans = sorted((plan for plan in plans if plan.cost < inf), key=lambda plan: plan.cost)
        budget = min(_BISECTIONS, result.size // (2 * BLOCK))
        with precision(_BITS):
            plan = next((plan for plan in plans if is_safe(plan, box)), None)
            if not (plan or (plans and budget)):
                return np.True_
            doubts = [] if plan else doubtful_boxes(plans[0], box, budget)
        axes = [i for i, length in enumerate(self.shape) if length == 1]
        arrays = [_squeezed(column.points, len(self.shape), axes) for column in box]
        run_bare(plan or plans[0], arrays, _squeezed(result, result.ndim, axes))
        return reduce(np.logical_or, map(_inside, doubts)) if doubts else None

    def _with_care(self, formula: Formula, plans: list[Plan], arrays: list[Array]) -> Array:
        values = np.full(arrays[0].shape, np.nan)
        for plan in plans:
            if (left := np.isnan(values)).any():
                values[left] = run_with_errors(plan, [x[left] for x in arrays])
        left = np.isnan(values)
        values[left] = [float(ball(formula, point, 53)) for point in self._points([x[left] for x in arrays])]
        return values

    def _arrays_at(self, mask: Array) -> list[Array]:
        mask = np.broadcast_to(mask, self.shape)
        return [np.broadcast_to(column.points, self.shape)[mask] for column in self.columns.values()]

    def _points_at(self, mask: Array) -> Iterator[Values]:
        return self._points(self._arrays_at(mask))

    def _points(self, arrays: list[Array]) -> Iterator[Values]:
        for row in zip(*arrays, strict=True):
            tick()
            yield {
                **self.scalars,
                **{name: Number(meaning(x)) for name, x in zip(self.columns, row, strict=True)},
            }


def _common_shape(columns: Mapping[Name, Column]) -> tuple[int, ...]:
    try:
        shape = np.broadcast_shapes(*(column.points.shape for column in columns.values()))
    except ValueError:
        shapes = ", ".join(f"{text(name)} {column.points.shape}" for name, column in columns.items())
        raise BadInput(f"the arrays' shapes do not fit together: {shapes}. Give them one shape.") from None
    require_few(prod(shape))
    return shape


def _squeezed(x: Array, dimensions: int, axes: list[int]) -> Array:
    """A view with the grid's dimensions, less the axes on which the whole grid has length 1."""
    return np.atleast_1d(x.reshape((1,) * (dimensions - x.ndim) + x.shape).squeeze(tuple(axes)))


def _inside(box: list[Column]) -> Array:
    return reduce(np.logical_and, ((x.low <= x.points) & (x.points <= x.high) for x in box))


def _written_out(x: Formula, scalars: Values, box: Mapping[Name, Interval]) -> Formula:
    """Short sums term by term, and binomials with a small whole k as polynomials, so that both run bare.

    Floors and ceilings of scalars are settled exactly, since a ball cannot tell that 2/0.1 is whole.
    """
    if isinstance(x, Big):
        ends = (end.substitute(scalars) for end in (x.low, x.high))
        nested = any(isinstance(part, Big) for part in x.body.walk())
        with tentatively():
            if not nested and (terms := terms_of(Big(x.kind, x.body, x.index, *ends), _SHORT)):
                return _written_out(terms, scalars, box)
        return x
    x = x if isinstance(x, Name) else x.map(lambda part: _written_out(part, scalars, box))
    if isinstance(x, Call) and x.function in ("floor", "ceiling"):
        whole = as_fraction(value_of(x.substitute(scalars)))
        return x if whole is None else Number(whole)
    if isinstance(x, Call) and x.function == "binomial":
        n, k = x.args[0], as_fraction(value_of(x.args[1].substitute(scalars)))
        if k is not None and k in range(_SHORT) and (tops := enclose(n, box)) and tops.low > -1:
            return Mul((*(n - j for j in range(int(k))), ONE / factorial(int(k))))
    return x
