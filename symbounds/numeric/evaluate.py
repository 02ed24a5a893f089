"""`evaluate`: the value of a formula, with every digit right.

A formula is read and compiled once. Most calls then take one run of its program on balls, and only
a point where that does not settle the digits goes on to `certified`.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb, fmpq

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.errors import BadInput, Undefined
from symbounds.core.formula import Formula, Name
from symbounds.notation.read import Hypothetical, is_bound, loaded, read_formula, read_name, read_values
from symbounds.notation.text import text
from symbounds.numeric.balls import compare
from symbounds.numeric.certified import Values, ball
from symbounds.numeric.hypotheses import hypotheses_on
from symbounds.numeric.precision import NAN, Real, bits_for, precision
from symbounds.numeric.program import Program
from symbounds.numeric.rounding import rounded_mpf
from symbounds.numeric.sums import BALLS

_DECIMAL = re.compile(r"(-?[0-9]{1,99})(?:\.([0-9]{1,99}))?(?:e([-+]?[0-9]{1,3}))?").fullmatch
_TEN = fmpq(10)
_GUARD_BITS = 32
_QUICK_BITS = 10_000  # below this, one run needs no time limit


@lru_cache(maxsize=256)
def _decimal(x: float | str) -> Real:
    """The rational that a plain decimal spells, or nan. Most calls repeat their parameters."""
    if not (found := _DECIMAL(str(x))):
        return NAN
    whole, fraction, exponent = found.groups("")
    return int(whole + fraction) * _TEN ** (int(exponent or 0) - len(fraction))


# The ball of each kind of value that needs no reading.
_BALL_OF: dict[type, Callable[[Any], Real]] = {
    int: arb,
    float: lambda x: arb(_decimal(x)),
    str: lambda x: arb(_decimal(x)),
    Fraction: lambda x: arb(fmpq(x.numerator, x.denominator)),
    mpmath.mpf: lambda x: arb(x) if x._mpf_[1] else NAN if x else arb(0),
}


class _Compiled:
    """A formula, or a bound with its hypotheses, as a function of the names that are given values."""

    def __init__(self, source: Hashable, keys: tuple[Hashable, ...]) -> None:
        self.formula, self.names = read_formula(source), tuple(map(read_name, keys))
        _require_known(self.names, self.formula, source.domain.names() if is_bound(source) else set())
        self.hypotheses = hypotheses_on(set(self.names), source) if is_bound(source) else []
        self.program = Program(self.formula, self.names)
        relations = [hypothesis.relation for hypothesis in self.hypotheses]
        self.tests = [(Program(r.left - r.right, self.names), r.op) for r in relations]
        programs = [self.program, *(program for program, _ in self.tests)]
        self.is_short = all(step.kind != "big" for program in programs for step in program.steps)

    def in_one_run(self, values: Iterable[Any], bits: int) -> Real | None:
        """The value, if the values are plain numbers and balls settle everything at the first try."""
        with precision(bits + _GUARD_BITS):
            inputs = [_BALL_OF[type(x)](x) if type(x) in _BALL_OF else NAN for x in values]
            if not all(map(arb.is_finite, inputs)):
                return None
            for program, op in self.tests:
                if not compare(program.run(BALLS, inputs), op, 0):
                    return None
            value = self.program.run(BALLS, inputs)
        return value if value.rel_accuracy_bits() >= bits and value.is_finite() else None

    def in_full(self, values: Iterable[Any], digits: int) -> Any:
        given = dict(zip(self.names, values, strict=True))
        scalars = read_values({name: x for name, x in given.items() if not is_array(x)})
        if arrays := {name: x for name, x in given.items() if name not in scalars}:
            return self._on_arrays(scalars, arrays)
        for hypothesis in self.hypotheses:
            hypothesis.require(scalars)
        return rounded_mpf(ball(self.formula, scalars, bits_for(digits)), digits)

    def _on_arrays(self, scalars: Values, arrays: dict[Name, Any]) -> Any:
        from symbounds.numeric.arrays.grid import Grid

        grid = Grid(scalars, arrays, whole=[h.whole for h in self.hypotheses if h.whole])
        for hypothesis in self.hypotheses:
            for point in grid.suspects(hypothesis):
                hypothesis.require(point)
        return grid.values(self.formula)


_compiled = lru_cache(maxsize=1024, typed=True)(_Compiled)


def _require_known(names: tuple[Name, ...], formula: Formula, others: set[Name]) -> None:
    """Each name must be in the formula or among the `others`, and be given once."""
    known = formula.variables() | formula.names()
    sequences = {name.text for name in known | others}
    if strangers := [name for name in names if name.text not in sequences]:
        has = f"Its variables are {', '.join(sorted(map(text, known)))}" if known else "It has no variables"
        raise BadInput(
            f"a value was given for {text(strangers[0])}, which {text(formula)} does not contain. {has}."
        )
    if twice := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"{text(twice[0])} was given two values, under two spellings. Keep one.")


def evaluate(
    formula: Any,
    values: Mapping[Any, Any] | str | None = None,
    digits: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Any:
    """The value of a formula as an mpmath number, right to `digits` (by default `mpmath.mp.dps`).

    Values are exact: the float 0.05 is 1/20. If some are NumPy arrays, the result is an array of
    floats, right to ten digits or more whatever overflows or cancels on the way. The values for a
    `Bound` must meet its hypotheses.
    """
    values = read_values(values) if isinstance(values, str) else {} if values is None else values
    try:
        compiled = _compiled(formula, tuple(values.keys()))
    except (TypeError, AttributeError):
        read_formula(formula)
        raise BadInput(f'values must map names to numbers, as in {{"m": 100}}, not {values!r}.') from None
    digits = mpmath.mp.dps if digits is None else digits
    bits = bits_for(digits)
    valid_timeout = timeout is None or (type(timeout) in (int, float) and timeout > 0)
    quick = compiled.is_short and bits < _QUICK_BITS and valid_timeout
    if quick and (value := compiled.in_one_run(values.values(), bits)) is not None:
        return rounded_mpf(value, digits)
    try:
        with time_limit(timeout):
            return compiled.in_full(values.values(), digits)
    except Undefined as error:
        raise Undefined(f"{error} Change the {'values' if values else 'formula'}.") from None


def is_array(x: object) -> bool:
    return isinstance(x, (list, tuple, range, loaded("numpy", "ndarray")))


def function(formula: Formula | Hypothetical, names: tuple[Name, ...]) -> Callable[..., Any]:
    """The formula as an mpmath function, whose arguments are given in this order or by name."""
    used = read_formula(formula).variables() | read_formula(formula).names()

    def at(*args: Any, **named: Any) -> Any:
        keywords = {read_name(key): x for key, x in named.items()}
        if len(args) > len(names) or not keywords.keys() <= set(names[len(args) :]):
            raise BadInput(f"the arguments of this function are {', '.join(map(text, names))}, once each.")
        values = dict(zip(names, args, strict=False)) | keywords
        return evaluate(formula, {name: x for name, x in values.items() if name in used})

    return at
