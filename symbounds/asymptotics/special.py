"""Elementary expansions of the other functions, each exact thanks to a bounded unknown.

An expansion takes `germs.detail` terms. At an ordinary point it is Taylor's; at infinity and at
the ends of a function's domain it is the classical one that each rule names.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial, prod
from typing import TYPE_CHECKING

from flint import fmpq

from symbounds.algebra.calculus import NoDerivative, derivative
from symbounds.algebra.factor import vanishes
from symbounds.algebra.literal import fraction, literal
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs, within
from symbounds.algebra.term import BINDERS, INFINITY, ONE, ZERO, Atom, Term, atom, total, variable
from symbounds.asymptotics import sums
from symbounds.asymptotics.scale import Depends, NoRate
from symbounds.core.errors import Undefined
from symbounds.core.formula import PI, E, Formula, Name, add, call, exp, log, sqrt

if TYPE_CHECKING:
    from symbounds.asymptotics.germs import Germs

z = Name("#z")  # the argument
_Z = variable(z.text)


def expansion(germs: Germs, a: Atom) -> Term:
    """A term that equals the atom for all large x, and is nearer to being elementary."""
    if a.head in BINDERS:
        return sums.expansion(germs, a)
    if a.head == "name":
        raise NoRate("it holds a quantity whose growth is not known; put a bound in its place")
    if a.head == "choice":
        test, then, otherwise = a.args
        return then if _strict_sign(germs, germs.elementary(test)) & int(a.label) else otherwise
    args = [germs.elementary(arg) for arg in a.args]
    if a.head in _PIECEWISE:
        return _PIECEWISE[a.head](germs, *args)
    if len(args) > 1:
        raise NoRate(f"the signs of the arguments of this {a.head} are not known near the limit")
    if (rule := _ANYWHERE.get(a.head)) is None:
        point = germs.limit(args[0])
        rule = next((r for head, p, r in _SINGULAR if head == a.head and vanishes(p - point)), None)
        if rule is None:
            return _taylor(germs, a.head, args[0], point)
    return Normalizer(germs, {_Z: args[0]}).term(rule(germs))


def _taylor(germs: Germs, function: str, argument: Term, point: Term) -> Term:
    """Taylor's theorem, at a point inside the function's domain."""
    if point in (INFINITY, -INFINITY):
        raise NoRate(f"no expansion of {function} at infinity is known")
    at_point, f = Normalizer(germs, {_Z: point}), atom(function, _Z.term).term
    coefficients: list[Term] = []
    try:
        while len(coefficients) <= germs.detail + 1:
            coefficients.append(at_point.rebuild(f) * fmpq(1, factorial(len(coefficients))))
            f = derivative(f, _Z)
    except NoDerivative:
        pass  # digamma and zeta are smooth, but their derivatives have no names here
    except Undefined:
        raise NoRate(f"no expansion of {function} at this singular point is known") from None
    if at_point.duties:
        raise Depends(at_point.duties[0].term)
    h = argument - point
    return total(c * h**k for k, c in enumerate([*coefficients, germs.bounded()]))


# Functions with kinks and jumps. The normal form has settled those whose signs are known.


def _maximum(germs: Germs, *args: Term) -> Term:
    """If f = (b + o(1)) s and g = (c + o(1)) s, then max(f, g) = (max(b, c) + o(1)) s."""
    settled = germs.normal.call("max", *args)
    if not (settled.atom and settled.atom.head == "max" and germs.moves(settled)):
        return settled
    args = settled.atom.args
    first, second = args[:2]
    scale = germs.lead(first or second).scale
    leads = [germs.lead(f) for f in args]
    growths = {germs.order.growth(s / scale) for c, s in leads if c}
    if not growths <= {NEGATIVE, NULL, POSITIVE}:  # it is one of them, whichever is larger
        return first + total(germs.bounded(0, 1) * (f - first) for f in args[1:])
    if growths != {NULL}:
        raise Depends(germs.strict_lead(first - second).coefficient)
    size = germs.term(scale)
    rest = total(germs.bounded(0, 1) * (f - c * size) for f, (c, _) in zip(args, leads, strict=True))
    return germs.normal.call("max", *(c for c, _ in leads)) * size + rest


def _ceiling(germs: Germs, f: Term) -> Term:
    """A ceiling settles down if its argument converges. Otherwise it adds between 0 and 1."""
    point = germs.limit(f)
    if point not in (INFINITY, -INFINITY) and not point.variables & germs.unknowns:
        rounded = germs.normal.call("ceiling", point)
        gap, side = germs.sign(rounded - point), germs.sign(f - point)
        if gap == POSITIVE or within(side, NONPOSITIVE):
            return rounded
        if side == POSITIVE:
            return germs.normal.call("floor", point) + 1
        raise Depends(germs.lead(f - point).coefficient)
    return f + germs.bounded(0, 1)


def _power(germs: Germs, base: Term, exponent: Term) -> Term:
    """A whole power of a negative number is plus or minus that power of its size."""
    if (sign := _strict_sign(germs, base)) == NULL:
        raise Depends(exponent)
    size = germs.normal.exp(exponent * germs.normal.log(base if sign == POSITIVE else -base))
    return size if sign == POSITIVE else germs.bounded(-1, 1) * size


def _strict_sign(germs: Germs, f: Term) -> Signs:
    if (signs := germs.sign(f)) not in (NEGATIVE, NULL, POSITIVE):
        raise Depends(germs.lead(f).coefficient)
    return signs


_PIECEWISE: dict[str, Callable[..., Term]] = {
    "max": _maximum,
    "ceiling": _ceiling,
    "power": _power,
    "sign": lambda germs, f: {POSITIVE: ONE, NULL: ZERO, NEGATIVE: -ONE}[_strict_sign(germs, f)],
}


# Expansions at singular points, as formulas in z


def _big_o(germs: Germs, size: Formula) -> Formula:
    return literal(germs.bounded()) * size


def _bernoulli(k: int) -> Fraction:
    return fraction(fmpq.bernoulli(k))


def _stirling(germs: Germs) -> Formula:
    """Stirling's series for z!."""
    n = germs.detail
    series = add(*(_bernoulli(2 * k) / (2 * k * (2 * k - 1)) * z ** (1 - 2 * k) for k in range(1, n)))
    return sqrt(2 * PI * z) * exp(z * log(z) - z) * exp(series + _big_o(germs, z ** (1 - 2 * n)))


def _digamma(germs: Germs) -> Formula:
    n = germs.detail
    series = add(*(_bernoulli(2 * k) / (2 * k) * z ** (-2 * k) for k in range(1, n)))
    return log(z) - 1 / (2 * z) - series + _big_o(germs, z ** (-2 * n))


def _mills(germs: Germs, w: Formula) -> Formula:
    """sqrt(pi) w exp(w^2) erfc(w) = 1 - 1/(2 w^2) + 1*3/(2 w^2)^2 - ... as w -> oo."""
    n = germs.detail
    series = add(*(Fraction(prod(range(1, 2 * k, 2)), (-2) ** k) * w ** (-2 * k) for k in range(n)))
    return series + _big_o(germs, w ** (-2 * n))


def _bootstrap(germs: Germs, first: Formula, step: Callable[[Formula], Formula]) -> Formula:
    """A solution of w = step(w) that is asymptotic to `first`. Each step shrinks the unknown's share."""
    w = first * literal(germs.bounded(fmpq(1, 2), 2))
    for _ in range(germs.detail):
        w = step(w)
    return w


def _gaussian_quantile(germs: Germs) -> Formula:
    """The w with erfc(w) = z, as z -> 0."""
    return _bootstrap(germs, sqrt(-log(z)), lambda w: sqrt(log(_mills(germs, w) / (sqrt(PI) * w * z))))


def _branch_point(germs: Germs, side: int) -> Formula:
    """Lambert's W near -1/e, in powers of p = ±sqrt(2 (e z + 1))."""
    p = side * sqrt(2 * (E * z + 1))
    return -1 + p - p**2 / 3 + 11 * p**3 / 72 - 43 * p**4 / 540 + _big_o(germs, p**5)


def _zeta_series(germs: Germs) -> Formula:
    n = germs.detail + 2
    return add(*(k**-z for k in range(1, n))) + _big_o(germs, n**-z)


_Rule = Callable[["Germs"], Formula]
_EULER_GAMMA = -call("digamma", 1)
_MINUS_ONE_OVER_E = -(atom("exp", ONE).term ** -1)

_ANYWHERE: dict[str, _Rule] = {
    "harmonic": lambda _: call("digamma", z + 1) + _EULER_GAMMA,
    "asinh": lambda _: log(z + sqrt(z**2 + 1)),
}
_SINGULAR: list[tuple[str, Term, _Rule]] = [
    ("factorial", INFINITY, _stirling),
    ("factorial", -ONE, lambda g: literal(_taylor(g, "factorial", _Z.term + 1, ZERO)) / (z + 1)),
    ("digamma", INFINITY, _digamma),
    ("digamma", ZERO, lambda _: call("digamma", z + 1) - 1 / z),
    ("zeta", INFINITY, _zeta_series),
    ("zeta", ONE, lambda g: 1 / (z - 1) + _EULER_GAMMA + _big_o(g, z - 1)),
    ("erfc", INFINITY, lambda g: exp(-(z**2)) * _mills(g, z) / (sqrt(PI) * z)),
    ("erfc", -INFINITY, lambda g: 2 + exp(-(z**2)) * _mills(g, z) / (sqrt(PI) * z)),
    ("erfcinv", ZERO, _gaussian_quantile),
    ("erfcinv", ONE * 2, lambda _: -call("erfcinv", 2 - z)),
    ("W0", INFINITY, lambda g: _bootstrap(g, log(z), lambda w: log(z) - log(w))),
    ("W-1", ZERO, lambda g: _bootstrap(g, log(-z), lambda w: log(-z) - log(-w))),
    ("W0", _MINUS_ONE_OVER_E, lambda g: _branch_point(g, 1)),
    ("W-1", _MINUS_ONE_OVER_E, lambda g: _branch_point(g, -1)),
    ("atan", INFINITY, lambda _: PI / 2 - call("atan", 1 / z)),
    ("atan", -INFINITY, lambda _: -PI / 2 - call("atan", 1 / z)),
    ("asin", ONE, lambda _: PI / 2 - 2 * call("asin", sqrt((1 - z) / 2))),
    ("asin", -ONE, lambda _: 2 * call("asin", sqrt((1 + z) / 2)) - PI / 2),
    *(
        (wave, end, lambda g: literal(g.bounded(-1, 1)))
        for wave in ("sin", "cos")
        for end in (INFINITY, -INFINITY)
    ),
]
