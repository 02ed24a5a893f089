"""A formula, rearranged so that floats compute it well.

A product of powers, exponentials and factorials becomes one exponential of a sum of logarithms, which
neither overflows nor underflows in the middle. That needs positive bases, so the rearranged formula may
be undefined where the original is not, and callers keep the original for those points.
"""

from fractions import Fraction
from functools import lru_cache

from symbounds.core.formula import (
    MINUS_ONE,
    ONE,
    Add,
    Big,
    Call,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    add,
    call,
    exp,
    is_divisor,
    log,
    mul,
)
from symbounds.numeric.program import Program

_HIGH_POWER = 16  # above it, a power is taken through its logarithm
_LOW_POWER = 4  # up to it, a whole or half power is multiplied out


def _is_steep(x: Formula) -> bool:
    """Whether x leaves the range of floats at ordinary values."""
    match x:
        case Power(base, exponent):
            return _is_steep(base) or not isinstance(exponent, Number) or abs(exponent.value) > _HIGH_POWER
        case Mul(factors):
            return any(map(_is_steep, factors))
    return isinstance(x, Call) and x.function in ("exp", "factorial", "gamma", "binomial")


def _logarithm(x: Formula) -> Formula:
    match x:
        case Call("exp", (y,)):
            return y
        case Power(base, exponent):
            return exponent if base == E else exponent * _logarithm(base)
        case Mul(factors) if _is_steep(x):
            gentle = [factor for factor in factors if not _is_steep(factor)]
            return add(log(mul(*gentle)) if gentle else 0, *map(_logarithm, filter(_is_steep, factors)))
        case Call("factorial" | "gamma" as name, (y,)):
            return call("loggamma", y + 1 if name == "factorial" else y)
        case Call("binomial", (n, k)):
            return -log(n + 1) - call("logbeta", n - k + 1, k + 1)
    return log(x)


def _in_logarithms(x: Formula) -> Formula:
    if isinstance(x, Big):
        return x
    if isinstance(x, Call) and x.function == "log_base":
        return _in_logarithms(log(x.args[0])) / _in_logarithms(log(x.args[1]))
    if isinstance(x, Call) and x.function == "log" and _is_steep(x.args[0]):
        x = _logarithm(x.args[0])
    elif isinstance(x, Mul | Power) and _is_steep(x):
        negated = isinstance(x, Mul) and isinstance(x.factors[0], Number) and x.factors[0].value < 0
        size = exp(_in_logarithms(_logarithm(-x if negated else x)))
        return -size if negated else size
    return x if isinstance(x, Name) else x.map(_in_logarithms)


def _tidied(x: Formula, varying: frozenset[Name]) -> Formula:
    """Constants gathered in front, and log(1 + u) and exp(u) - 1 as single functions."""
    if isinstance(x, Big | Name):
        return x
    x = x.map(lambda part: _tidied(part, varying))
    match x:
        case Call("log", (Add(terms),)) if terms.count(ONE) == 1:
            return call("log1p", add(*(term for term in terms if term != ONE)))
        case Add((Call("exp", (u,)), one)) if one == MINUS_ONE:
            return call("expm1", u)
        case Add((one, Mul((minus, Call("exp", (u,)))))) if (one, minus) == (ONE, MINUS_ONE):
            return -call("expm1", u)
        case Add() | Mul():
            parts = _flattened(x)
            fixed = tuple(part for part in parts if not part.variables() & varying)
            moving = sorted((part for part in parts if part.variables() & varying), key=is_divisor)
            return type(x)((type(x)(fixed), *moving)) if fixed and moving else x
    return x


def _multiplied_out(x: Formula) -> Formula:
    """Low powers by squares, square roots and a division, which together cost less than one `pow`."""

    def power(base: Formula, p: Fraction) -> Formula:
        if p < 0:
            return Power(power(base, -p), MINUS_ONE)
        whole = min(int(p), 2)
        return base**p if whole in (0, p) else Mul((base**whole, power(base, p - whole)))

    if isinstance(x, Big | Name):
        return x
    match x := x.map(_multiplied_out):
        case Power(base, Number(p)) if p.denominator <= 2 and abs(p) <= _LOW_POWER and base != E:
            return power(base, p)
    return x


def _flattened(x: Formula) -> list[Formula]:
    """The terms of a sum or the factors of a product, with 1/(a*b) taken as 1/a and 1/b."""
    parts: list[Formula] = []
    for part in x.parts:
        match part:
            case Power(Mul() as below, exponent) if isinstance(x, Mul) and exponent == MINUS_ONE:
                parts += [Power(factor, MINUS_ONE) for factor in _flattened(below)]
            case _:
                parts += _flattened(part) if type(part) is type(x) else [part]
    return parts


@lru_cache(maxsize=256)
def programs(formula: Formula, inputs: tuple[Name, ...], varying: frozenset[Name]) -> list[Program]:
    """The ways to compute the formula in floats, best first."""
    forms = (_multiplied_out(_tidied(_in_logarithms(formula), varying)), formula)
    return [Program(form, inputs) for form in dict.fromkeys(forms)]
