"""A bound, found in advance, on the rounding error of a program over the ranges of its arrays.

Intervals give the range of each step and so its condition number. A step then has the relative
errors of its operands times that number, and one rounding of its own. What underflow loses is an
absolute error, which is counted apart, in units of the least float. Where the bound is too large the
ranges are bisected, which leaves in doubt only the neighbourhood of a real cancellation.
"""

from collections import deque
from collections.abc import Sequence
from math import copysign, inf, sqrt

from flint import arb

from symbounds.numeric.arrays.column import Column
from symbounds.numeric.arrays.plan import ROUNDING, TINY, TOLERANCE, Plan
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, Interval, apply, around
from symbounds.numeric.program import Arithmetic, Step, operation_of

_LARGEST_EXPONENT = 750.0  # beyond it, exp is 0 or infinite
_LARGEST, _SMALLEST = 1e290, arb(1e-290)  # between them, a float is far from overflow and underflow
_HARMLESS_LOSS = 1000  # in units of the least float: ten digits survive it in any normal float
_ONE = Interval.of(1)

_RANGES = Arithmetic(
    INTERVALS,
    log1p=lambda x: apply("log", x + _ONE),
    expm1=lambda x: apply("exp", x) - _ONE,
    logbeta=lambda x, y: apply("loggamma", x) + apply("loggamma", y) - apply("loggamma", x + y),
)


def is_safe(plan: Plan, box: Sequence[Column]) -> bool:
    """Whether first-order error analysis keeps the bare program within the tolerance on these ranges."""
    scalars = plan.balls[len(box) :]
    ranges = [*(column.range() for column in box), *map(around, scalars)]
    errors = [*(0.0 if column.is_exact else ROUNDING for column in box), *map(_error_of_scalar, scalars)]
    losses = [float(error > 0 and _may_underflow(x)) for x, error in zip(ranges, errors, strict=True)]
    for register, step in plan.steps.items():
        if not all(_most(ranges[i]) < _LARGEST for i in step.operands):
            return False
        ranges[register] = z = operation_of(step, _RANGES)(*(ranges[i] for i in step.operands))
        errors[register] = ROUNDING + _carried(plan, step, register, ranges, errors)
        inherited = [losses[i] for i in step.operands]
        losses[register] = _may_underflow(z) + (any(inherited) and sum(inherited) * _gain(step, ranges, z))
    result = plan.program.result
    z, loss = ranges[result], losses[result]
    negligible = loss < _HARMLESS_LOSS or loss * TINY * _most(z.reciprocal()) < ROUNDING
    return z.defined == EVERYWHERE and errors[result] < TOLERANCE and negligible


def doubtful_boxes(plan: Plan, box: list[Column], budget: int) -> list[list[Column]]:
    """What is left of an unsafe box after this many bisections, with the safe parts thrown away."""
    left = deque([box])
    for _ in range(budget):
        if left:
            left += (half for half in _halves(left.popleft()) if not is_safe(plan, half))
    return list(left)


def _halves(box: list[Column]) -> list[list[Column]]:
    """Cut the range that is widest beside its size, at its geometric mean if it keeps one sign."""
    widths = [(x.high - x.low) / (max(-x.low, x.high) or 1) for x in box]
    i = widths.index(max(widths))
    low, high = box[i].low, box[i].high
    middle = copysign(sqrt(abs(low)) * sqrt(abs(high)), low) if low * high > 0 else low / 2 + high / 2
    middle = min(max(middle, low), high)
    return [
        [*box[:i], half, *box[i + 1 :]]
        for half in (box[i]._replace(high=middle), box[i]._replace(low=middle))
    ]


def _error_of_scalar(x: arb) -> float:
    return 0.0 if x == float(x) else ROUNDING if x.rel_accuracy_bits() > 60 else inf


def _may_underflow(x: Interval) -> bool:
    return not (x.low > _SMALLEST or x.high < -_SMALLEST)


def _gain(step: Step, ranges: list[Interval], z: Interval) -> float:
    """A bound on the partial derivatives of a step, by which it can magnify an absolute error."""
    x, y = ranges[step.operands[0]], ranges[step.operands[-1]]
    match step.kind:
        case "mul":
            return max(_most(x), _most(y))
        case "div":
            return max(1.0, _most(z)) * _most(y.reciprocal())
        case "power":
            return abs(float(p := step.details[0])) * _most(INTERVALS["power"](p - 1, x))
        case "exp" | "expm1":
            return _most(z) + 1
        case "log" | "log1p":
            return _most((x if step.kind == "log" else x + _ONE).reciprocal())
    return 1.0


def _most(x: Interval) -> float:
    return float(arb(abs(x).high))


def _carried(plan: Plan, step: Step, register: int, ranges: list[Interval], errors: list[float]) -> float:
    """The relative error that a step inherits: its operands' errors times its condition number."""
    x, y, z = (ranges[i] for i in (step.operands[0], step.operands[-1], register))
    inherited = [errors[i] for i in step.operands]
    match step.kind:
        case "add" | "sub" | "log" if not any(inherited):
            return 0.0
        case "add" | "sub" if (x * (y if step.kind == "add" else -y)).low >= 0:
            return max(inherited)
        case "add" | "sub":
            return (_most(x) * inherited[0] + _most(y) * inherited[1]) * _most(z.reciprocal())
        case "exp":
            return _error_of_exponent(plan, step.operands[0], ranges, errors)
        case "log":
            return inherited[0] * _most(z.reciprocal())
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
