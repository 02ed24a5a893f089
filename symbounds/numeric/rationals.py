"""Exact rational arithmetic for as long as it lasts, and balls from there on.

A value stays a rational while it is one and fits in `limits.EXACT_BITS`. So 0.5^10 = 1/1024 and
sqrt(1/9) = 1/3 are exact, and 9^9^9 is a ball at once.
"""

import operator
from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq, fmpz

from symbounds.core.formula import Operator
from symbounds.core.limits import EXACT_BITS
from symbounds.numeric import balls
from symbounds.numeric.precision import NAN, Real, as_rational, is_finite, is_whole


def _fitted(operation: Callable[[Real, Real], Real]) -> Callable[[Real, Real], Real]:
    def fitted(x: Real, y: Real) -> Real:
        z = operation(x, y)
        return arb(z) if type(z) is fmpq and z.height_bits() > EXACT_BITS else z

    return fitted


def power(x: Real, y: Real) -> Real:
    if type(x) is fmpq and type(y) is fmpq and x != 0:
        if x == -1 and y.q == 1:
            return x ** int(y.p % 2)
        if (x > 0 or y.q == 1) and max(x.height_bits() * abs(y.p), y.q) <= EXACT_BITS:
            degree = int(y.q)
            root = x if degree == 1 else fmpq(x.p.root(degree), x.q.root(degree))
            if root**degree == x:
                return root ** int(y.p)
    return balls.power(arb(x), arb(y))


def _binomial(n: Real, k: Real) -> Real | None:
    if n.q != 1 or k.q != 1 or n < 0:
        return None
    shorter = min(k, n - k).p
    if shorter < 0:
        return fmpq(0)
    if min(n.p, shorter * n.height_bits()) > EXACT_BITS:
        return None
    return fmpq((n.p - shorter + 1).rising(shorter) // fmpz.fac_ui(shorter))


def _is_small_count(x: Real) -> bool:
    return bool(x.q == 1 and 0 <= x <= EXACT_BITS // 16)


# Each gives None where its value is not known to be a rational of moderate size.
_ON_RATIONALS: dict[str, Callable[..., Real | None]] = {
    "max": lambda *xs: max(xs),
    "min": lambda *xs: min(xs),
    "abs": abs,
    "floor": lambda x: fmpq(x.floor()),
    "ceiling": lambda x: fmpq(x.ceil()),
    "factorial": lambda x: fmpq(fmpz.fac_ui(x.p)) if _is_small_count(x) else None,
    "gamma": lambda x: fmpq(fmpz.fac_ui(x.p - 1)) if _is_small_count(x - 1) else None,
    "harmonic": lambda x: fmpq.harmonic(int(x.p)) if _is_small_count(x) else None,
    "binomial": _binomial,
}


def _function(name: str) -> Callable[..., Real]:
    on_rationals, on_balls = _ON_RATIONALS.get(name), balls.ON_BALLS[name]

    def function(*xs: Real) -> Real:
        if on_rationals and all(type(x) is fmpq for x in xs) and (value := on_rationals(*xs)) is not None:
            return value
        value = on_balls(*map(arb, xs))
        return as_rational(value) if is_whole(value) else value

    return function


def _extreme(name: str, beats: Callable[[Real, Real], bool]) -> Callable[..., Real]:
    """max or min, which hands on a clear winner untouched."""
    close = _function(name)
    return lambda *xs: reduce(lambda x, y: x if beats(x, y) else y if beats(y, x) else close(x, y), xs)


def choice(op: Operator, left: Real, right: Real, then: Real, otherwise: Real) -> Real:
    if not (is_finite(left) and is_finite(right)):
        return NAN
    holds = balls.compare(left, op, right)
    return arb(then).union(arb(otherwise)) if holds is None else then if holds else otherwise


ON_RATIONALS: dict[str, Callable[..., Real]] = {
    **{name: _function(name) for name in balls.ON_BALLS},
    "max": _extreme("max", operator.gt),
    "min": _extreme("min", operator.lt),
    "number": lambda x: x,
    "constant": balls.constant,
    "add": _fitted(operator.add),
    "sub": _fitted(operator.sub),
    "mul": _fitted(operator.mul),
    "div": _fitted(lambda x, y: x / y if y != 0 else NAN),
    "neg": operator.neg,
    "pow": power,
    "power": lambda exponent, x: power(x, exponent),
    "choice": choice,
}
