"""A program made ready for arrays: the steps that involve no array are done once, in Arb."""

from math import inf

import numpy as np
from flint import arb

from symbounds.numeric.precision import NAN, Real
from symbounds.numeric.program import Arithmetic, Program, Step
from symbounds.numeric.sums import BALLS

TOLERANCE = 1e-11  # the relative error that a result may have, at worst
ROUNDING, TINY = 2.0**-53, 5e-324  # the relative error of one rounding, and the least float

# The steps that can run bare, and about how long each takes.
COSTS = dict.fromkeys(("add", "sub", "mul", "neg", "abs", "max", "min"), 1)
COSTS |= {"div": 2, "exp": 5, "log": 5, "expm1": 7, "log1p": 7, "power": 7}

_SCALARS = Arithmetic(
    BALLS,
    log1p=arb.log1p,
    expm1=arb.expm1,
    logbeta=lambda x, y: x.lgamma() + y.lgamma() - (x + y).lgamma(),
)


class Plan:
    """The program's first inputs are arrays, and the rest are `scalars`."""

    def __init__(self, program: Program, scalars: list[Real]) -> None:
        self.program = program
        arrays = len(program.inputs) - len(scalars)
        self.balls = program.trace(_SCALARS, [NAN] * arrays + scalars)  # nan, if it varies
        self.values = [np.float64(float(x)) for x in self.balls]
        self.steps: dict[int, Step] = {}  # those that remain, by register
        for step, register in program.steps.items():
            if any(i < arrays or i in self.steps for i in step.operands):
                self.steps[register] = step
        self.cost = sum(map(_cost, self.steps.values())) or inf  # infinite, if it cannot run bare


def _cost(step: Step) -> float:
    if step.kind == "power" and step.details[0] in (2, -1):
        return COSTS["mul" if step.details[0] == 2 else "div"]
    return COSTS.get(step.kind, inf) if len(step.operands) <= 2 else inf
