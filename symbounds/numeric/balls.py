"""Each function of the table, on balls.

A finite result contains the true value at every point of the argument, and says that the function
is defined at all of them. Where that is not certain the result is nan. Arb's comparisons mean
"certainly", so none is ever negated here.
"""

from collections.abc import Callable
from functools import reduce

from flint import arb, ctx, fmpq

from symbounds.core.formula import Operator
from symbounds.numeric.precision import INF, NAN, Real, is_whole

_HALF, _ROOT = arb(0.5), fmpq(1, 2)
_FACTORS = 64  # the longest falling factorial that is multiplied out


def constant(name: str) -> Real:
    return arb.const_e() if name == "e" else arb.pi() if name == "pi" else INF


def power(x: Real, y: Real) -> Real:
    """x^y, where x > 0; or x = 0 and y >= 0; or y is whole."""
    if x > 0:
        return x**y
    if not (x.is_finite() and y.is_finite()):
        return NAN
    if y.is_zero():
        return arb(1)
    if x < 0 and y.is_integer():
        return (-x) ** y if (y * _HALF).is_integer() else -((-x) ** y) if _is_odd(y) else NAN
    if y > 0 and x.is_zero():
        return x
    if y > 0 and (x >= 0 or y.is_integer()):
        return arb(0, (x.abs_upper() ** y).abs_upper())
    return NAN


def rational_power(p: Real, x: Real) -> Real:
    if p == 2:
        return x * x
    return x.sqrt() if p == _ROOT else power(x, arb(p))


def _is_odd(y: Real) -> bool:
    return bool(((y - 1) * _HALF).is_integer())


def compare(left: Real, op: Operator, right: Real) -> bool | None:
    """Whether the relation holds, or None if the balls do not tell."""
    if left < right:
        return op in ("<", "<=", "!=")
    if left > right:
        return op in (">", ">=", "!=")
    return op in ("<=", ">=", "==") if left == right else None


def binomial(n: Real, k: Real) -> Real:
    if not n > -1:
        return NAN
    if is_whole(k) and 0 <= k <= _FACTORS:
        return n.bin(int(k.unique_fmpz()))
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def harmonic(x: Real) -> Real:
    if x.is_zero() or x == 1:
        return x
    return (x + 1).digamma() + arb.const_euler() if x > -1 else NAN


def _zeta(x: Real) -> Real:
    if x > 2 * ctx.prec + 2:
        return arb(1, (arb(2) ** (1 - x)).upper())  # 0 < zeta(x) - 1 < 2^(1 - x) for x >= 3
    return x.zeta() if x > 1 else NAN


def _lambert(x: Real, branch: int) -> Real:
    return x.lambertw(branch) if x > -arb(-1).exp() and (branch == 0 or x < 0) else NAN


def _strict(function: Callable[..., Real]) -> Callable[..., Real]:
    """A bounded function could otherwise give a finite ball for an undefined argument."""
    return lambda *xs: function(*xs) if all(map(arb.is_finite, xs)) else NAN


_STRICT: dict[str, Callable[..., Real]] = {
    "log_base": lambda x, base: x.log() / base.log(),
    "max": lambda *xs: reduce(arb.max, xs),
    "min": lambda *xs: reduce(arb.min, xs),
    "abs": abs,
    "sign": arb.sgn,
    "floor": arb.floor,
    "ceiling": arb.ceil,
    "factorial": lambda x: (x + 1).gamma() if x > -1 else NAN,
    "gamma": lambda x: x.gamma() if x > 0 else NAN,
    "loggamma": lambda x: x.lgamma() if x > 0 else NAN,
    "digamma": lambda x: x.digamma() if x > 0 else NAN,
    "binomial": binomial,
    "harmonic": harmonic,
    "zeta": _zeta,
    "erfinv": lambda x: x.erfinv() if -1 < x < 1 else NAN,
    # Far out, Arb's own bound on what the radius of x adds to erfc swamps the value.
    "erfc": lambda x: x.lower().erfc().union(x.upper().erfc()) if x > 1000 else x.erfc(),
    "erfcinv": lambda x: x.erfcinv() if 0 < x < 2 else NAN,
    "W0": lambda x: _lambert(x, 0),
    "W-1": lambda x: _lambert(x, -1),
    **{
        name: getattr(arb, name)
        for name in "erf sinh cosh tanh asinh acosh atanh sin cos tan asin acos atan".split()  # noqa: SIM905
    },
}

ON_BALLS: dict[str, Callable[..., Real]] = {
    "exp": arb.exp,
    "log": arb.log,
    **{name: _strict(function) for name, function in _STRICT.items()},
}
