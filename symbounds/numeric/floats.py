"""Formulas on arrays of floats: quick, with nan where they are undefined, and no promise about the digits."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import eq, ge, gt, le, lt, ne
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from symbounds.core.deadline import tick
from symbounds.core.errors import BadInput
from symbounds.core.formula import (
    Formula,
    Name,
    Operator,
)
from symbounds.notation.text import text
from symbounds.numeric.precision import precision
from symbounds.numeric.program import Arithmetic, Program, completed
from symbounds.numeric.rewriting import programs
from symbounds.numeric.sums import BALLS

Array: TypeAlias = Any
_TERMS = 1000  # a longer sum is left to Arb, point by point
_COMPARE = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}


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
