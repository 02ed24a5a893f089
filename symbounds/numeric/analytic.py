"""Formulas on complex balls, which bound the error of quadrature and of Euler-Maclaurin summation.

A finite result says that the real formula continues to a holomorphic function on the whole ball.
Each function keeps to a half-plane or strip about its real domain, clear of every branch cut.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from flint import acb, arb

from symbounds.core.formula import Operator
from symbounds.numeric import balls
from symbounds.numeric.precision import NAN, Real, is_whole, short_range
from symbounds.numeric.program import FIELD, Arithmetic, Program, completed, term_by_term

Complex: TypeAlias = Any
_NAN = acb(NAN, NAN)
_TERMS = 200  # the longest sum inside a sum or integral


def _nothing(*_: object) -> Complex:
    return _NAN


def _inside(function: Callable[..., Complex], domain: Callable[[Real], bool]) -> Callable[..., Complex]:
    return lambda z: function(z) if z.is_finite() and domain(z.real) else _NAN


_log = _inside(acb.log, lambda x: x > 0)
_factorial = _inside(lambda z: (z + 1).gamma(), lambda x: x > -1)


def _power(z: Complex, w: Complex) -> Complex:
    if z.is_finite() and w.imag.is_zero() and is_whole(w.real) and abs(w.real) < 2**20:
        return z**w if w.real > 0 else (1 / z) ** -w if w.real < 0 else acb(1)
    return (w * _log(z)).exp()


def _choice(op: Operator, left: Complex, right: Complex, then: Complex, otherwise: Complex) -> Complex:
    if not ((left - right).is_finite() and left.real != right.real):
        return _NAN
    return then if balls.compare(left.real, op, right.real) else otherwise


def _big(kind: str, body: Program, low: Complex, high: Complex, *outer: Complex) -> Complex:
    limits = kind != "integral" and (low.imag == high.imag == 0) and short_range(low.real, high.real, _TERMS)
    return term_by_term(COMPLEX, kind, body, outer, *limits) if limits else _NAN


COMPLEX: Arithmetic = completed(
    Arithmetic(
        FIELD,
        **{name: _inside(getattr(acb, name), arb.is_finite) for name in ("exp", "sin", "cos", "erf", "erfc")},
        **{name: _inside(getattr(acb, name), lambda x: x > 0) for name in ("digamma", "asinh")},
        number=acb,
        constant=lambda name: acb(balls.constant(name)),
        unknown=_nothing,
        pow=_power,
        power=lambda p, z: _power(z, acb(p)),
        choice=_choice,
        big=_big,
        log=_log,
        max=lambda *zs: reduce(lambda z, w: _choice(">", z, w, z, w), zs),
        sign=_inside(lambda z: acb(z.real.sgn()), lambda x: x != 0),
        ceiling=_inside(lambda z: acb(z.real.ceil()), lambda x: not x.contains_integer()),
        factorial=_factorial,
        loggamma=_inside(acb.lgamma, lambda x: x > 0),
        harmonic=_inside(lambda z: (z + 1).digamma() + arb.const_euler(), lambda x: x > -1),
        binomial=lambda n, k: _factorial(n) * (k + 1).rgamma() * (n - k + 1).rgamma(),
        asin=_inside(acb.asin, lambda x: -1 < x < 1),
        atan=lambda z: z.atan() if z.real != 0 or abs(z.imag) < 1 else _NAN,
        W0=_inside(acb.lambertw, lambda x: x > -arb(-1).exp()),
    ),
    lambda _: _nothing,
)
