"""A program run with no test at all: each step is one NumPy call, in place, on a block in the cache.

On a grid, a step that depends on only some of the axes is done once beforehand, at its own size.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from symbounds.numeric.arrays.blocks import aligned, in_blocks, rows_per_block
from symbounds.numeric.arrays.plan import Plan
from symbounds.numeric.floats import FLOATS, Array
from symbounds.numeric.program import Step

_UNDERFLOW = -746  # below it, exp is 0


def _exp(x: Array, out: Array) -> None:
    """NumPy is slow to underflow, and a tail bound does so on most of a wide grid."""
    if x.flat[0] < _UNDERFLOW and x.max() < _UNDERFLOW:
        out.fill(0)
    else:
        np.exp(x, out=out)


_IN_PLACE: dict[str, Callable[..., Array]] = {
    **{name: FLOATS[name] for name in ("add", "sub", "mul", "neg", "expm1", "abs")},
    "exp": _exp,
    "log": np.log,
    "log1p": np.log1p,
    "div": np.divide,
    "max": np.maximum,
    "min": np.minimum,
}
_POWERS: dict[float, Callable[..., Array]] = {0.5: np.sqrt, 2: np.square, -1: partial(np.divide, 1)}


def _in_place(step: Step) -> Callable[..., Array]:
    if step.kind != "power":
        return _IN_PLACE[step.kind]
    p = float(step.details[0])
    return _POWERS.get(p) or (lambda x, out: np.power(x, p, out=out))


@np.errstate(all="ignore")
def run_bare(plan: Plan, arrays: list[Array], result: Array) -> None:
    """Fill `result`. The arrays have its axes, each at full length or at length 1."""
    known: dict[int, Array] = dict(enumerate((*arrays, *plan.values[len(arrays) :])))
    steps: dict[int, Step] = {}
    for register, step in plan.steps.items():
        operands = [result if i in steps else known[i] for i in step.operands]
        shape = np.broadcast_shapes(*(x.shape for x in operands))
        if shape == result.shape or register == plan.program.result:
            steps[register] = step
            del known[register]
        else:
            known[register] = np.empty(shape)
            _in_place(step)(*(x.astype(float, copy=False) for x in operands), out=known[register])
    in_blocks(partial(_run_blocks, steps, known, result), result.shape)


@np.errstate(all="ignore")
def _run_blocks(
    steps: dict[int, Step], known: dict[int, Array], result: Array, blocks: Iterator[slice]
) -> None:
    last_use = {i: register for register, step in steps.items() for i in step.operands}
    sliced = [i for i in last_use if i in known and known[i].ndim]
    buffers = _buffers(steps, last_use, (rows_per_block(result.shape), *result.shape[1:]))
    code = [(_in_place(step), step.operands, register) for register, step in steps.items()]
    registers = known | buffers
    for block in blocks:
        out = result[block]
        for i in sliced:
            registers[i] = (known[i][block] if len(known[i]) > 1 else known[i]).astype(float, copy=False)
        if block.stop == len(result):  # the last block may be short
            registers |= {i: buffer[: len(out)] for i, buffer in buffers.items()}
        registers[code[-1][2]] = out
        for operation, operands, register in code:
            operation(*[registers[i] for i in operands], out=registers[register])


def _buffers(steps: dict[int, Step], last_use: dict[int, int], shape: tuple[int, ...]) -> dict[int, Array]:
    """Where each step but the last puts its block: over an operand that is not needed again, if it can."""
    buffers: dict[int, Array] = {}
    for register, step in [*steps.items()][:-1]:
        spent = [i for i in step.operands if i in buffers and last_use[i] == register]
        buffers[register] = buffers[spent[0]] if spent else aligned(shape)
    return buffers
