"""Running error analysis: beside each value of each step goes an estimate of its absolute error."""

from collections.abc import Iterator
from math import inf

import numpy as np

from symbounds.numeric.arrays.blocks import in_blocks
from symbounds.numeric.arrays.plan import COSTS, ROUNDING, TINY, TOLERANCE, Plan
from symbounds.numeric.floats import FLOATS, Array
from symbounds.numeric.precision import precision
from symbounds.numeric.program import Step, operation_of

_OVERFLOW = 710  # above it, exp is infinite


def run_with_errors(plan: Plan, arrays: list[Array]) -> Array:
    """The values on flat arrays of one length, with nan for each that is not to be trusted."""
    result = np.empty(arrays[0].shape)
    with precision(64):
        errors = [float(abs(x - float(x)).upper()) + (TINY if x != float(x) else 0) for x in plan.balls]

    @np.errstate(all="ignore")
    def work(blocks: Iterator[slice]) -> None:
        for block in blocks:
            result[block] = _trusted_values(plan, errors, [x[block] for x in arrays])

    in_blocks(work, result.shape)
    return result


def _trusted_values(plan: Plan, errors_of_scalars: list[float], arrays: list[Array]) -> Array:
    values: list[Array] = [*plan.values]
    errors: list[Array] = [*errors_of_scalars]
    for i, array in enumerate(arrays):
        values[i] = x = array.astype(float, copy=False)
        errors[i] = np.where((np.rint(x) == array) & (abs(x) < 2.0**53), 0, ROUNDING * abs(x) + TINY)
    for register, step in plan.steps.items():
        operands = [values[i] for i in step.operands], [errors[i] for i in step.operands]
        values[register], errors[register] = _with_error(step, *operands)
    z, error = values[plan.program.result], errors[plan.program.result]
    trusted = np.isfinite(z) & (error <= TOLERANCE * abs(z) + 1000 * TINY)
    if (last := plan.steps.get(plan.program.result)) and last.kind == "exp":
        trusted |= values[last.operands[0]] - errors[last.operands[0]] > _OVERFLOW
    return np.where(trusted, z, np.nan)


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
    error = (4 if step.kind in COSTS or step.kind == "pow" else 64) * ROUNDING * abs(z) + TINY
    if step.kind in ("erfc", "binomial"):  # SciPy gives 0 for what is subnormal
        error = error + 1e-307
    if step.kind == "harmonic":  # a difference of two numbers near 1/2, for small x
        error = error + 64 * ROUNDING
    elif step.kind == "pow":  # a negative base needs the parity of its exponent, which rounding loses
        error = np.where((xs[0] < 0) & (errors[1] > 0), inf, error)
    elif step.kind == "logbeta":  # SciPy subtracts three log-gammas
        error = error + 64 * ROUNDING * (xs[0] + xs[1])
    elif step.kind == "binomial":  # and so here, unless it multiplies out a few factors
        error = error * np.where(np.isin(xs[1], range(20)), 1, 1 + abs(xs[0]) + abs(xs[1]))
    for i, (x, slack) in enumerate(zip(xs, errors, strict=True)):
        if np.any(slack):
            up, down = (abs(operation(*xs[:i], x + side * slack, *xs[i + 1 :]) - z) for side in (2, -2))
            error = error + np.maximum(up, down)
    return z, error
