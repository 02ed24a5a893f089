"""A bound, found in advance, on the rounding error of a program over the ranges of its arrays.

Intervals give the range of each step and so its condition number. A step then has the relative
errors of its operands times that number, and one rounding of its own.
"""

from math import inf
from typing import Any

import numpy as np
from flint import arb

from symbounds.numeric.floats import Array
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, Interval, apply, around
from symbounds.numeric.precision import NAN
from symbounds.numeric.program import Arithmetic, Program, Step, operation_of
from symbounds.numeric.sums import BALLS

TOLERANCE = 1e-11  # the relative error that floats may have, at worst
ROUNDING, TINY = 2.0**-53, 5e-324
_LARGEST_EXPONENT = 750.0  # beyond it, exp is 0 or infinite
_ONE = Interval.of(1)

# The steps whose error is bounded here, and about how long each takes.
_COSTS = dict.fromkeys(("add", "sub", "mul", "neg", "abs", "max", "min"), 1)
_COSTS |= {"div": 2, "exp": 5, "log": 5, "expm1": 7, "log1p": 7, "power": 7}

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


class Plan:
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
        self.cost = sum(_COSTS.get(step.kind, inf) for step in self.steps.values())
        self.values = [np.float64(float(x)) for x in self.balls]
        self.errors: list[Array] = [
            float(abs(x - float(x)).upper()) + (TINY if x != float(x) else 0) for x in self.balls
        ]


def is_safe(plan: Plan, arrays: list[Array], boxes: list[Interval]) -> bool:
    """Whether first-order error analysis keeps the bare program within the tolerance on these arrays."""
    if plan.program.result not in plan.steps:
        return False
    if not all(step.kind in _COSTS and len(step.operands) <= 2 for step in plan.steps.values()):
        return False
    ranges = boxes + [around(x) for x in plan.balls[plan.inputs :]]
    errors = [
        ROUNDING if i < plan.inputs or x.rel_accuracy_bits() > 60 else inf for i, x in enumerate(plan.balls)
    ]
    for i, (x, box) in enumerate(zip(arrays, boxes, strict=True)):
        errors[i] = 0.0 if x.dtype.kind in "iu" and _most(box) < 2**53 else ROUNDING
    for register, step in plan.steps.items():
        ranges[register] = operation_of(step, _RANGES)(*(ranges[i] for i in step.operands))
        errors[register] = ROUNDING + _carried(plan, step, register, ranges, errors)
    operands = {i for step in plan.steps.values() for i in step.operands}
    in_range = all(_most(ranges[i]) < 1e290 and not 0 < arb(abs(ranges[i]).low) < 1e-290 for i in operands)
    defined = ranges[plan.program.result].defined == EVERYWHERE
    return in_range and defined and errors[plan.program.result] < TOLERANCE


def _most(x: Interval) -> float:
    return float(arb(abs(x).high))


def _carried(plan: Plan, step: Step, register: int, ranges: list[Interval], errors: list[float]) -> float:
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


def _error_of_exponent(plan: Plan, register: int, ranges: list[Interval], errors: list[float]) -> float:
    """The absolute error of an exponent, wherever its exponential is within the range of floats."""

    def absolute(i: int, size: float) -> float:
        size, step = min(size, _most(ranges[i])), plan.steps.get(i)
        kind, (a, b) = (step.kind, (step.operands[0], step.operands[-1])) if step else ("", (i, i))
        if kind in ("add", "sub"):
            return (
                size * ROUNDING + absolute(a, size + _most(ranges[b])) + absolute(b, size + _most(ranges[a]))
            )
        if kind == "mul" and errors[i] == inf:
            return size * ROUNDING + _most(ranges[a]) * absolute(b, inf) + _most(ranges[b]) * absolute(a, inf)
        return size * ROUNDING + errors[a] if kind == "log" else size * errors[i]

    return absolute(register, _LARGEST_EXPONENT)
