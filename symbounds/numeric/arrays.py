"""`evaluate` on NumPy arrays: floats where they can be trusted, and Arb where they cannot.

Steps that involve no array are done once, in Arb. Then, in order of cost:

1. `conditioning` may bound the rounding error in advance. If so, the cheapest program for which
   it does runs bare, in place, on blocks that fit the cache.
2. Otherwise each value carries a running estimate of its error.
3. The points where that estimate is too large are evaluated one by one, with certified digits.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from fractions import Fraction
from functools import partial
from math import factorial, inf, prod
from typing import Any, TypeVar

import numpy as np

from symbounds.core import limits
from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput, TooLarge, tentatively
from symbounds.core.formula import ONE, Big, Call, Formula, Mul, Name, Number
from symbounds.notation.text import text
from symbounds.numeric.certified import Values, ball
from symbounds.numeric.conditioning import ROUNDING, TINY, TOLERANCE, Plan, is_safe
from symbounds.numeric.floats import FLOATS, Array, programs
from symbounds.numeric.interval import Interval, around, enclose
from symbounds.numeric.precision import as_fraction, precision
from symbounds.numeric.program import Step, operation_of
from symbounds.numeric.ties import terms_of, value_of

T = TypeVar("T")
_BLOCK = 65536
_THREADS = min(4, os.cpu_count() or 1)
_UNDERFLOW = -746  # below it, exp is 0
_SHORT = 100  # a longer sum, or a binomial with more factors, is not written out


def _vanishing_exp(x: Array, out: Array) -> None:
    """NumPy is slow to underflow, and a tail bound does so on most of a wide grid."""
    if x[0] < _UNDERFLOW and x.max() < _UNDERFLOW:
        out.fill(0)
    else:
        np.exp(x, out=out)


_BARE = {
    **{name: FLOATS[name] for name in ("add", "sub", "mul", "neg", "expm1", "abs")},
    **{name: getattr(np, name) for name in ("log", "log1p", "power")},
    "exp": _vanishing_exp,
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
}
_POWERS: dict[tuple[float, ...], Any] = {(0.5,): np.sqrt, (2.0,): np.square, (-1.0,): np.reciprocal}


# 1. Bare


def _blocks(size: int) -> Iterator[slice]:
    for start in range(0, size, _BLOCK):
        tick()
        yield slice(start, start + _BLOCK)


def _aligned(size: int) -> Array:
    """An empty array that starts on a cache line, which halves the time of a vector store."""
    spare = np.empty(size + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:size]


def _in_parallel(run: Callable[..., T], *arrays: Array) -> list[T]:
    """NumPy lets other threads run while it computes, so each core takes a share of long arrays."""
    size = arrays[0].size
    if size < 8 * _BLOCK:
        return [run(*arrays)]
    share = -(-size // (_THREADS * _BLOCK)) * _BLOCK
    first, *others = ([x[start : start + share] for x in arrays] for start in range(0, size, share))
    with ThreadPoolExecutor(_THREADS) as pool:
        jobs = [pool.submit(copy_context().run, run, *part) for part in others]
        return [run(*first), *(job.result() for job in jobs)]


@np.errstate(all="ignore")
def _run_bare(plan: Plan, result: Array, *arrays: Array) -> None:
    last_use = {i: register for register, step in plan.steps.items() for i in step.operands}
    buffers: dict[int, Array] = {}
    code: list[tuple[Callable[..., Array], tuple[int, ...], tuple[float, ...], int]] = []
    for register, step in plan.steps.items():
        spent = [i for i in step.operands if i in buffers and last_use[i] == register]
        buffers[register] = buffers[spent[0]] if spent else _aligned(min(_BLOCK, result.size))
        details = tuple(map(float, step.details))
        shortcut = _POWERS.get(details)
        code.append((shortcut or _BARE[step.kind], step.operands, () if shortcut else details, register))
    registers = [buffers.get(i, x) for i, x in enumerate(plan.values)]
    for block in _blocks(result.size):
        registers[: plan.inputs] = (x[block].astype(float, copy=False) for x in arrays)
        out = result[block]
        if out.size < _BLOCK:
            for register, buffer in buffers.items():
                registers[register] = buffer[: out.size]
        registers[plan.program.result] = out
        for ufunc, operands, details, register in code:
            ufunc(*[registers[i] for i in operands], *details, out=registers[register])


# 2. A running error estimate


def _with_error(step: Step, xs: list[Array], errors: list[Array]) -> tuple[Array, Array]:
    """A step's value, and how far that moves when each operand moves by its error."""
    if step.kind == "big":
        return np.nan, inf
    operation = operation_of(step, FLOATS)
    z = operation(*xs)
    if step.kind in ("add", "sub", "neg"):
        return z, sum(errors) + ROUNDING * abs(z)
    if step.kind == "mul":
        return z, errors[0] * (abs(xs[1]) + errors[1]) + errors[1] * abs(xs[0]) + ROUNDING * abs(z) + TINY
    error = (4 if step.kind in _BARE or step.kind == "pow" else 64) * ROUNDING * abs(z) + TINY
    if step.kind in ("erfc", "binomial"):  # SciPy gives 0 for what is subnormal
        error = error + 1e-307
    if step.kind == "harmonic":  # a difference of two numbers near 1/2, for small x
        error = error + 64 * ROUNDING
    elif step.kind == "logbeta":  # SciPy subtracts three log-gammas
        error = error + 64 * ROUNDING * (xs[0] + xs[1])
    elif step.kind == "binomial":  # and so here, unless it multiplies out a few factors
        error = error * np.where(np.isin(xs[1], range(20)), 1, 1 + abs(xs[0]) + abs(xs[1]))
    for i, (x, slack) in enumerate(zip(xs, errors, strict=True)):
        if np.any(slack):
            up, down = (abs(operation(*xs[:i], x + side * slack, *xs[i + 1 :]) - z) for side in (2, -2))
            error = error + np.maximum(up, down)
    return z, error


def _run_with_errors(plan: Plan, arrays: list[Array]) -> Array:
    """The values, with nan for each that is not to be trusted."""
    values, errors = [*plan.values], [*plan.errors]
    for i, array in enumerate(arrays):
        values[i] = x = array.astype(float, copy=False)
        errors[i] = np.where((np.rint(x) == array) & (abs(x) < 2.0**53), 0, ROUNDING * abs(x) + TINY)
    for register, step in plan.steps.items():
        operands = [values[i] for i in step.operands], [errors[i] for i in step.operands]
        values[register], errors[register] = _with_error(step, *operands)
    z, error = values[plan.program.result], errors[plan.program.result]
    trusted = np.isfinite(z) & (error <= TOLERANCE * abs(z) + 1000 * TINY)
    if (last := plan.steps.get(plan.program.result)) and last.kind == "exp":
        trusted |= values[last.operands[0]] - errors[last.operands[0]] > 710
    return np.where(trusted, z, np.nan)


@np.errstate(all="ignore")
def _run_watched(plans: list[Plan], result: Array, *arrays: Array) -> None:
    for block in _blocks(result.size):
        result[block] = _run_with_errors(plans[0], [x[block] for x in arrays])
        for plan in plans[1:]:
            if (again := np.isnan(result[block])).any():
                result[block][again] = _run_with_errors(plan, [x[block][again] for x in arrays])


# 3. Point by point


def _at_point(formula: Formula, scalars: Values, point: Mapping[Name, Any]) -> float:
    tick()
    exact = {name: Number(Fraction(str(x))) for name, x in point.items()}
    return float(ball(formula, {**scalars, **exact}, 53))


# The whole


def _require_few(points: int) -> None:
    if points > limits.ARRAY_POINTS:
        raise TooLarge(f"the arrays make over {limits.ARRAY_POINTS} points. Evaluate them in parts.")


def _extremes(x: Array) -> list[Any]:
    """The least and greatest of each block, which is read from memory only once."""
    return [end for block in _blocks(x.size) for end in (x[block].min(), x[block].max())]


def _as_numbers(name: Name, values: Any) -> tuple[Array, Interval]:
    """The array, and its range."""
    _require_few(values.size if isinstance(values, np.ndarray) else len(values[: limits.ARRAY_POINTS + 1]))
    try:
        array = np.asarray(None if hasattr(values, "mask") else values)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind in "iuf":
        if array.dtype.kind == "f" and array.itemsize < 8:
            array = array.astype(float)
        ends = np.concatenate(_in_parallel(_extremes, array.reshape(-1))) if array.size else np.ones(1)
        low, high = float(ends.min()), float(ends.max())
        listed = isinstance(values, list | tuple) and array.dtype.kind == "f" and max(-low, high) >= 2**53
        rounded = listed and (np.asarray(values, dtype=object) != array.astype(object)).any()
        if -inf < low <= high < inf and not rounded:
            return array, Interval.of(low, high)
    raise BadInput(
        f"the array for {text(name)} must hold either finite floats or 64-bit integers,"
        " with no nan and no mask. Leave the other points out, or evaluate them one at a time."
    )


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


def evaluate_arrays(formula: Formula, scalars: Values, given: Mapping[Name, Any]) -> Array:
    arrays, boxes = map(list, zip(*(_as_numbers(name, x) for name, x in given.items()), strict=True))
    try:
        shape = np.broadcast_shapes(*(x.shape for x in arrays))
    except ValueError:
        shapes = ", ".join(f"{text(name)} {x.shape}" for name, x in zip(given, arrays, strict=True))
        raise BadInput(f"the arrays' shapes do not fit together: {shapes}. Give them one shape.") from None
    _require_few(prod(shape))
    arrays = [np.broadcast_to(x, shape).reshape(-1) for x in arrays]
    result = _aligned(arrays[0].size)
    with precision(192), np.errstate(all="ignore"):
        balls = [ball(x, {}, 192) for x in scalars.values()]
        box = dict(zip((*given, *scalars), (*boxes, *map(around, balls)), strict=True))
        forms = dict.fromkeys((_written_out(formula, scalars, box), formula))
        plans = [Plan(p, balls) for form in forms for p in programs(form, tuple(box), frozenset(given))]
        safe = next((p for p in sorted(plans, key=lambda p: p.cost) if is_safe(p, arrays, boxes)), None)
    if safe:
        _in_parallel(partial(_run_bare, safe), result, *arrays)
        return result.reshape(shape)
    _in_parallel(partial(_run_watched, plans), result, *arrays)
    for i in np.flatnonzero(np.isnan(result)):
        result[i] = _at_point(formula, scalars, {name: x[i] for name, x in zip(given, arrays, strict=True)})
    return result.reshape(shape)
