"""Formulas on arrays of floats: quick, and with no promise about the digits.

A product of powers, exponentials and factorials is first rewritten as one exponential of a sum of
logarithms, which neither overflows nor underflows in the middle. That needs positive bases, so the
points where it gives nan are run again as written.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from operator import eq, ge, gt, le, lt, ne
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput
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
    Operator,
    Power,
    add,
    call,
    exp,
    log,
    mul,
)
from symbounds.notation.text import text
from symbounds.numeric.precision import precision
from symbounds.numeric.program import Arithmetic, Program, completed
from symbounds.numeric.sums import BALLS

Array: TypeAlias = Any
_TERMS = 1000  # a longer sum is left to Arb, point by point
_COMPARE = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}


# Rewriting


def _is_steep(x: Formula) -> bool:
    """Whether x leaves the range of floats at ordinary values."""
    match x:
        case Power(base, exponent):
            return _is_steep(base) or not isinstance(exponent, Number) or abs(exponent.value) > 16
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
        case Add(parts) | Mul(parts):
            parts = tuple(_flattened(x))
            fixed = tuple(part for part in parts if not part.variables() & varying)
            moving = tuple(part for part in parts if part.variables() & varying)
            return type(x)((type(x)(fixed), *moving)) if fixed and moving else x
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
    forms = (_tidied(_in_logarithms(formula), varying), formula)
    return [Program(form, inputs) for form in dict.fromkeys(forms)]


# The arithmetic


def _special(name: str, domain: Callable[[Array], Array] = np.isfinite) -> Callable[..., Array]:
    def function(x: Array, *rest: Array) -> Array:
        import scipy.special

        return np.where(domain(x), np.real(getattr(scipy.special, name)(x, *rest)), np.nan)

    return function


_log_beta, _digamma = _special("betaln", lambda x: x > 0), _special("digamma", lambda x: x > 0)
_lambert = _special("lambertw", lambda x: x >= -1 / np.e)


def _power(x: Array, y: Array) -> Array:
    return np.where(np.isnan(x) | np.isnan(y) | ((x == 0) & (y < 0)), np.nan, np.power(x, y))


def _rational_power(p: Any, x: Array) -> Array:
    return np.asarray(x) ** float(p) if p > 0 else _power(x, float(p))


def _choice(op: Operator, left: Array, right: Array, then: Array, otherwise: Array) -> Array:
    return np.where(np.isnan(left - right), np.nan, np.where(_COMPARE[op](left, right), then, otherwise))


def _big(kind: str, body: Program, *args: Array) -> Array:
    low, high, *outer = args = np.broadcast_arrays(*args)
    total = np.full(low.shape, float(kind == "product"))
    short = (high - low < _TERMS) & (low % 1 == 0) & (high % 1 == 0) & (kind != "integral")
    for step in range(int(np.max(high - low + 1, where=short, initial=0))):
        tick()
        live = short & (low + step <= high)
        term = body.run(FLOATS, (low[live] + step, *(x[live] for x in outer)))
        total[live] = total[live] * term if kind == "product" else total[live] + term
    for point in map(tuple, np.argwhere(~short)):
        with precision(48):
            value = BALLS["big"](kind, body, *(arb(float(x[point])) for x in args))
        total[point] = float(value) if value.rel_accuracy_bits() > 10 else np.nan
    return total


FLOATS: Arithmetic = completed(
    Arithmetic(
        {
            name: getattr(np, name)
            for name in ("exp", "expm1", "abs", "sign", "floor", "sinh", "cosh", "tanh")
        },
        **{name: getattr(np, name) for name in ("sin", "cos", "tan")},
        **{f"a{name}": getattr(np, f"arc{name}") for name in ("sinh", "cosh", "sin", "cos", "tan")},
        **{name: _special(name, lambda x: ~np.isnan(x)) for name in ("erf", "erfc")},
        number=lambda x: np.float64(float(arb(x))),
        constant=lambda name: np.float64({"e": np.e, "pi": np.pi, "oo": np.inf}[name]),
        unknown=lambda: np.float64(np.nan),
        add=np.add,
        sub=np.subtract,
        mul=np.multiply,
        neg=np.negative,
        div=lambda x, y: np.where(y == 0, np.nan, x / y),
        pow=_power,
        power=_rational_power,
        choice=_choice,
        big=_big,
        log=lambda x: np.where(x == 0, np.nan, np.log(x)),
        log1p=lambda x: np.where(x == -1, np.nan, np.log1p(x)),
        max=lambda *xs: reduce(np.maximum, xs),
        ceiling=np.ceil,
        factorial=lambda x: FLOATS["gamma"](x + 1),
        gamma=_special("gamma", lambda x: x > 0),
        loggamma=_special("gammaln", lambda x: x > 0),
        logbeta=lambda x, y: np.where(y > 0, _log_beta(x, y), np.nan),
        digamma=_digamma,
        harmonic=lambda x: _digamma(x + 1) + np.euler_gamma,
        binomial=_special("binom", lambda n: n > -1),
        zeta=_special("zeta", lambda x: x > 1),
        erfinv=_special("erfinv", lambda x: abs(x) < 1),
        erfcinv=_special("erfcinv", lambda x: (x > 0) & (x < 2)),
        W0=_lambert,
        **{"W-1": lambda x: np.where(x < 0, _lambert(x, -1), np.nan)},
    ),
    lambda name: getattr(np, name),
)


def floats(formula: Formula) -> Callable[[Mapping[Name, Array]], Array]:
    """The formula as a function of arrays, which gives nan where it is undefined."""
    names = tuple(sorted(formula.names(), key=repr))
    first, *others = programs(formula, names, frozenset(names))

    def at(values: Mapping[Name, Array]) -> Array:
        if missing := [text(name) for name in names if name not in values]:
            raise BadInput(f"{text(formula)} cannot be evaluated without a value for {', '.join(missing)}.")
        shape = np.broadcast_shapes(*map(np.shape, values.values()))
        inputs = [np.broadcast_to(np.asarray(values[name], dtype=float), shape) for name in names]
        with np.errstate(all="ignore"):
            result = np.full(shape, first.run(FLOATS, inputs))
            if others and (again := np.isnan(result)).any():
                result[again] = others[0].run(FLOATS, [x[again] for x in inputs])
        return result

    return at
