"""`evaluate` on NumPy arrays: floats where they can be trusted, and Arb where they cannot.

Steps that involve no array are done once, in Arb. Then, in order of cost:

1. Intervals over the ranges of the arrays may bound the rounding error in advance. If so, the
   program runs bare, in place, on blocks that fit the cache.
2. Otherwise each value carries a running estimate of its error.
3. The points where that estimate is too large are evaluated one by one, with certified digits.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

import numpy as np
from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Number
from symbounds.notation.text import text
from symbounds.numeric.certified import Values, ball
from symbounds.numeric.floats import FLOATS, Array, programs
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, Interval, apply, around
from symbounds.numeric.precision import NAN, precision
from symbounds.numeric.program import Arithmetic, Program, Step, operation_of
from symbounds.numeric.sums import BALLS

TOLERANCE = 1e-11  # the relative error that floats may have, at worst
_ROUNDING, _TINY = 2.0**-53, 5e-324
_LARGEST_EXPONENT = 750.0  # beyond it, exp is 0 or infinite
_BLOCK = 32768
_THREADS = min(4, os.cpu_count() or 1)
_ONE = Interval.of(1)

_SCALARS = Arithmetic(
    BALLS,
    log1p=arb.log1p,
    expm1=arb.expm1,
    logbeta=lambda x, y: x.lgamma() + y.lgamma() - (x + y).lgamma(),
)
_RANGES = Arithmetic(
    INTERVALS,
    log1p=lambda x: apply("log", x + _ONE),
    expm1=lambda x: apply("exp", x) - _ONE,
    logbeta=lambda x, y: apply("loggamma", x) + apply("loggamma", y) - apply("loggamma", x + y),
)
_BARE = {
    **{name: FLOATS[name] for name in ("add", "sub", "mul", "neg", "exp", "expm1", "abs")},
    **{name: getattr(np, name) for name in ("log", "log1p", "power")},
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
}
_POWERS: dict[tuple[float, ...], Any] = {(0.5,): np.sqrt, (2.0,): np.square, (-1.0,): np.reciprocal}


class _Plan:
    """A program, with its scalar registers filled in and the steps that remain."""

    def __init__(self, program: Program, scalars: list[Any]) -> None:
        self.program = program
        self.inputs = len(program.inputs) - len(scalars)  # the arrays, which come first
        self.balls = program.trace(_SCALARS, [NAN] * self.inputs + scalars)
        moving = set(range(self.inputs))
        self.steps: dict[int, Step] = {}
        for step, register in program.steps.items():
            if moving.intersection(step.operands):
                moving.add(register)
                self.steps[register] = step
        self.values = [np.float64(float(x)) for x in self.balls]
        self.errors: list[Array] = [
            float(abs(x - float(x)).upper()) + (_TINY if x != float(x) else 0) for x in self.balls
        ]


# 1. An error bound in advance


def _is_safe(plan: _Plan, arrays: list[Array], boxes: list[Interval]) -> bool:
    """Whether first-order error analysis keeps the bare program within the tolerance on these arrays."""
    if plan.program.result not in plan.steps:
        return False
    if not all(step.kind in _BARE and len(step.operands) <= 2 for step in plan.steps.values()):
        return False
    ranges = boxes + [around(x) for x in plan.balls[plan.inputs :]]
    errors = [
        _ROUNDING if i < plan.inputs or x.rel_accuracy_bits() > 60 else inf for i, x in enumerate(plan.balls)
    ]
    for i, (x, box) in enumerate(zip(arrays, boxes, strict=True)):
        errors[i] = 0.0 if x.dtype.kind in "iu" and _most(box) < 2**53 else _ROUNDING
    for register, step in plan.steps.items():
        ranges[register] = operation_of(step, _RANGES)(*(ranges[i] for i in step.operands))
        errors[register] = _ROUNDING + _carried(plan, step, register, ranges, errors)
    operands = {i for step in plan.steps.values() for i in step.operands}
    in_range = all(_most(ranges[i]) < 1e290 and not 0 < abs(ranges[i]).low < 1e-290 for i in operands)
    defined = ranges[plan.program.result].defined == EVERYWHERE
    return in_range and defined and errors[plan.program.result] < TOLERANCE


def _most(x: Interval) -> float:
    return float(arb(abs(x).high))


def _carried(plan: _Plan, step: Step, register: int, ranges: list[Interval], errors: list[float]) -> float:
    """The relative error that a step inherits: its operands' errors times its condition number."""
    x, y, z = (ranges[i] for i in (step.operands[0], step.operands[-1], register))
    inherited = [errors[i] for i in step.operands]
    match step.kind:
        case "add" | "sub" if (x * (y if step.kind == "add" else -y)).low >= 0:
            return max(inherited)
        case "add" | "sub":
            return (_most(x) * inherited[0] + _most(y) * inherited[1]) * _most(z.reciprocal())
        case "exp":
            return _error_of_exponent(plan, step.operands[0], ranges, errors)
        case "log":
            return inherited[0] and inherited[0] * _most(z.reciprocal())
        case "log1p":
            return inherited[0] * max(1.0, _most((x + _ONE).reciprocal()))
        case "expm1":
            return inherited[0] * (1 + _most(x) if x.high > 0 else 1)
        case "power":
            return inherited[0] * abs(float(step.details[0]))
    return sum(inherited)


def _error_of_exponent(plan: _Plan, register: int, ranges: list[Interval], errors: list[float]) -> float:
    """The absolute error of an exponent, wherever its exponential is within the range of floats."""

    def absolute(i: int, size: float) -> float:
        size, step = min(size, _most(ranges[i])), plan.steps.get(i)
        kind, (a, b) = (step.kind, (step.operands[0], step.operands[-1])) if step else ("", (i, i))
        if kind in ("add", "sub"):
            return (
                size * _ROUNDING + absolute(a, size + _most(ranges[b])) + absolute(b, size + _most(ranges[a]))
            )
        if kind == "mul" and errors[i] == inf:
            return (
                size * _ROUNDING + _most(ranges[a]) * absolute(b, inf) + _most(ranges[b]) * absolute(a, inf)
            )
        return size * _ROUNDING + errors[a] if kind == "log" else size * errors[i]

    return absolute(register, _LARGEST_EXPONENT)


def _blocks(size: int) -> Iterator[slice]:
    for start in range(0, size, _BLOCK):
        tick()
        yield slice(start, start + _BLOCK)


def _aligned(size: int) -> Array:
    """An empty array that starts on a cache line, which halves the time of a vector store."""
    spare = np.empty(size + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][:size]


def _in_parallel(run: Callable[[list[Array], Array], None], arrays: list[Array], result: Array) -> None:
    """NumPy lets other threads run while it computes, so each core takes a share of a long array."""
    if result.size < 16 * _BLOCK:
        return run(arrays, result)
    share = -(-result.size // (_THREADS * _BLOCK)) * _BLOCK
    with ThreadPoolExecutor(_THREADS) as pool:
        parts = (slice(start, start + share) for start in range(0, result.size, share))
        jobs = [
            pool.submit(copy_context().run, run, [x[part] for x in arrays], result[part]) for part in parts
        ]
    for job in jobs:
        job.result()
    return None


@np.errstate(all="ignore")
def _run_bare(plan: _Plan, arrays: list[Array], result: Array) -> None:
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
        return z, sum(errors) + _ROUNDING * abs(z)
    if step.kind == "mul":
        return z, errors[0] * (abs(xs[1]) + errors[1]) + errors[1] * abs(xs[0]) + _ROUNDING * abs(z) + _TINY
    error = (4 if step.kind in _BARE or step.kind == "pow" else 64) * _ROUNDING * abs(z) + _TINY
    if step.kind == "logbeta":  # SciPy subtracts three log-gammas
        error = error + 64 * _ROUNDING * (xs[0] + xs[1])
    elif step.kind == "binomial":  # and so here, unless it multiplies out a few factors
        error = error * np.where(np.isin(xs[1], range(20)), 1, 1 + abs(xs[0]) + abs(xs[1]))
    for i, (x, slack) in enumerate(zip(xs, errors, strict=True)):
        if np.any(slack):
            up, down = (abs(operation(*xs[:i], x + side * slack, *xs[i + 1 :]) - z) for side in (2, -2))
            error = error + np.maximum(up, down)
    return z, error


def _run_with_errors(plan: _Plan, arrays: list[Array]) -> Array:
    """The values, with nan for each that is not to be trusted."""
    values, errors = [*plan.values], [*plan.errors]
    for i, array in enumerate(arrays):
        values[i] = x = array.astype(float, copy=False)
        errors[i] = np.where((x == np.rint(x)) & (abs(x) < 2.0**53), 0, _ROUNDING * abs(x) + _TINY)
    for register, step in plan.steps.items():
        operands = [values[i] for i in step.operands], [errors[i] for i in step.operands]
        values[register], errors[register] = _with_error(step, *operands)
    z, error = values[plan.program.result], errors[plan.program.result]
    trusted = np.isfinite(z) & (error <= TOLERANCE * abs(z) + 1000 * _TINY)
    if (last := plan.steps.get(plan.program.result)) and last.kind == "exp":
        trusted |= values[last.operands[0]] - errors[last.operands[0]] > 710
    return np.where(trusted, z, np.nan)


@np.errstate(all="ignore")
def _run_watched(plans: list[_Plan], arrays: list[Array], result: Array) -> None:
    for block in _blocks(result.size):
        result[block] = _run_with_errors(plans[0], [x[block] for x in arrays])
        if len(plans) > 1 and (again := np.isnan(result[block])).any():
            result[block][again] = _run_with_errors(plans[1], [x[block][again] for x in arrays])


# 3. Point by point


def _as_numbers(name: Name, values: Any) -> tuple[Array, Interval]:
    """The array, and its range."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.asarray(None)
    if array.dtype.kind in "iuf":
        low, high = (float(array.min()), float(array.max())) if array.size else (1.0, 1.0)
        if -inf < low <= high < inf:
            return array, Interval.of(low, high)
    raise BadInput(f"the array for {text(name)} must hold finite integers or floats, and nothing else.")


def evaluate_arrays(formula: Formula, scalars: Values, given: Mapping[Name, Any]) -> Array:
    arrays, boxes = map(list, zip(*(_as_numbers(name, x) for name, x in given.items()), strict=True))
    try:
        shape = np.broadcast_shapes(*(x.shape for x in arrays))
    except ValueError:
        shapes = ", ".join(f"{text(name)} {x.shape}" for name, x in zip(given, arrays, strict=True))
        raise BadInput(f"the arrays' shapes do not fit together: {shapes}. Give them one shape.") from None
    arrays = [np.broadcast_to(x, shape).reshape(-1) for x in arrays]
    result = _aligned(arrays[0].size)
    with precision(192), np.errstate(all="ignore"):
        balls = [ball(x, {}, 192) for x in scalars.values()]
        plans = [_Plan(p, balls) for p in programs(formula, (*given, *scalars), frozenset(given))]
        safe = next((plan for plan in plans if _is_safe(plan, arrays, boxes)), None)
    if safe:
        _in_parallel(partial(_run_bare, safe), arrays, result)
        return result.reshape(shape)
    _in_parallel(partial(_run_watched, plans), arrays, result)
    for i in np.flatnonzero(np.isnan(result)):
        tick()
        point = {name: Number(Fraction(repr(x[i].item()))) for name, x in zip(given, arrays, strict=True)}
        result[i] = float(ball(formula, {**scalars, **point}, 53))
    return result.reshape(shape)
