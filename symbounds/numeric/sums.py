"""Sums, products and integrals with certified error, and the two point arithmetics that they complete.

A short sum is added up. A long one is the Euler-Maclaurin formula, with Cauchy's estimate for its
remainder. An integral is Arb's Gauss-Legendre quadrature, in log |x - a| near a singular or infinite
end. What is cut off at such an end is at most the integral of C t^-p, with C from `tails`.
Where none of this applies, the result is nan.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from flint import acb, arb, ctx, fmpq

from symbounds.core.deadline import tick
from symbounds.core.formula import log
from symbounds.numeric import balls, rationals
from symbounds.numeric.analytic import COMPLEX, Complex
from symbounds.numeric.interval import EVERYWHERE, INTERVALS, around
from symbounds.numeric.precision import INF, NAN, Real, as_rational, is_finite, is_whole, precision, rational
from symbounds.numeric.program import FIELD, Arithmetic, Program, compiled, term_by_term
from symbounds.numeric.shield import Integrand, shielded
from symbounds.numeric.tails import tail
from symbounds.numeric.taylor import coefficients

SHORT = 2000  # terms that are simply added up
_LONGEST = 300_000  # and the most that are, if nothing better applies
_NESTED = 300  # or the most on the way to infinity, if each is itself a sum or an integral
_DECAYS = (Fraction(2), Fraction(5, 4), Fraction(33, 32))  # the powers p tried on a tail
_NODES = 256  # of a Gauss-Legendre rule; Arb cannot be interrupted while it finds them
_FARTHEST = 16  # a tail is cut off before 2^(this * precision)


def _error(size: Real) -> Real:
    return arb(0, arb(size).abs_upper()) if is_finite(size) else NAN


def _negligible(error: Real, total: Real) -> bool:
    return bool(error.is_finite() and error.abs_upper() <= arb(total).abs_upper() * arb(2) ** -ctx.prec)


def _jacobian(end: Real) -> int:
    """The power of t in |dx/dt|."""
    return 0 if abs(end) == INF else -2


def _cut_off(body: Program, outer: Sequence[Real], inner: Real, end: Real) -> Real:
    """Bounds the integral of |body| from `inner` to `end`, and also its sum beyond `inner`."""
    start = abs(arb(inner)) if abs(end) == INF else 1 / abs(arb(end - inner))
    for p in _DECAYS:
        found = tail(body, outer, inner, end, weight=p + _jacobian(end))
        if found and (size := abs(found.values).high) < INF:
            return _error(size * start ** rational(1 - p) / rational(p - 1))
    return NAN


def diverges(body: Program, outer: Sequence[Real], end: Real, side: int) -> bool:
    """Whether |body| is at least C/t near an upper (side 1) or lower end, and of one sign."""
    inner = side * fmpq(2**64) if abs(end) == INF else end - side * fmpq(1, 2**64)
    found = tail(body, outer, inner, end, weight=1 + _jacobian(end))
    return found is not None and bool(abs(found.values).low > 0)


# Integrals


def _quadrature(function: Integrand, a: Real, b: Real, beside: Real = 0, panels: int = 1) -> Real:
    """An integral, to the working precision of itself or of a sum `beside` it."""
    with shielded(function) as integrand:
        integral = partial(acb.integral, integrand, a, b, deg_limit=min(ctx.prec // 2 + 60, _NODES))
        rough = integral(rel_tol=2.0**-12, abs_tol=2.0**-12, eval_limit=300).real
        size = rough.abs_upper().min(1) if rough.is_finite() and not rough.is_zero() else arb(1)
        budget = (60 + panels) * ctx.prec + ctx.prec**2 // 16
        return integral(abs_tol=size.max(abs(beside)) * arb(2) ** -ctx.prec, eval_limit=budget).real


def _integrand(body: Program, outer: Sequence[Real]) -> Integrand:
    reals, complexes = [*map(arb, outer)], [*map(acb, outer)]
    return lambda z, analytic: (
        body.run(COMPLEX, (z, *complexes)) if analytic else acb(body.run(BALLS, (z.real, *reals)))
    )


def _logarithmic(
    body: Program, outer: Sequence[Real], origin: Real, side: int, a: Real, b: Real, beside: Real
) -> Real:
    """The integral over the distances from a to b, on one side of `origin`."""
    f, length = _integrand(body, outer), int(float(abs(a.log()).max(abs(b.log()))))
    bits = ctx.prec + min(3 * length, 4 * ctx.prec)  # for what cancels in 1 - 1/x, or in x - origin

    def integrand(u: Complex, analytic: bool) -> Complex:
        with precision(bits):
            distance = u.exp()
            return f(origin + side * distance, analytic) * distance

    return _quadrature(integrand, a.log(), b.log(), beside, length)


def _to_end(body: Program, outer: Sequence[Real], inner: Real, end: Real) -> Real:
    """The integral between `inner` and an end that may be singular or infinite."""
    side = 1 if end > inner else -1
    infinite = abs(end) == INF
    if not infinite and body.run(BALLS, (end + _error(arb(2) ** -ctx.prec), *map(arb, outer))).is_finite():
        return side * _quadrature(_integrand(body, outer), inner, end)
    total, done, bits = arb(0), arb(1) if infinite else abs(arb(end - inner)), 5
    while bits < _FARTHEST * ctx.prec and total.is_finite():
        if infinite:
            distance = fmpq(2) ** bits
            total += _logarithmic(body, outer, inner - side, side, done, arb(distance), total)
            rest = _cut_off(body, outer, inner + side * (distance - 1), end)
        else:
            distance = as_rational(abs(arb(end - inner)).mid()) / 2**bits
            total += _logarithmic(body, outer, end, -side, arb(distance), done, total)
            rest = _cut_off(body, outer, end - side * distance, end)
        if _negligible(rest, total):
            return total + rest
        if bits > 100 and not rest.is_finite():
            break
        done, bits = arb(distance), 2 * bits
    return total + rest


def _integral(body: Program, outer: Sequence[Real], low: Real, high: Real) -> Real:
    if low > high:
        return -_integral(body, outer, high, low)
    if not low < high:
        values = body.run(INTERVALS, (around(low) | around(high), *map(around, outer)))
        return (high - low) * values.ball() if values.defined == EVERYWHERE else NAN
    if is_finite(low) and is_finite(high):
        middle = (low + high) / 2
    else:
        middle = low + 1 if is_finite(low) else high - 1 if is_finite(high) else fmpq(0)
    first = _to_end(body, outer, middle, low)
    return first + _to_end(body, outer, middle, high) if first.is_finite() else NAN


# Sums


def _remainder(body: Program, outer: Sequence[Real], a: int, b: int, n: int) -> Real:
    """What the Euler-Maclaurin formula leaves out, after the derivatives below an even order n.

    It is at most 4/(2 pi)^n times the integral of |f^(n)|. And |f^(n)(x)| <= n! M/r^n, where
    |f| <= M within r of x. Each panel is r long, with r the largest of a few fractions of x that works.
    """
    f, total, x = _integrand(body, outer), arb(0), arb(a)
    while not x >= b:
        tick()
        for r in (x / 4, x / 16, x / 64):
            if (size := abs(f(acb(x + r * arb(0.5, 1.5), r * arb(0, 1)), True))).is_finite():
                break
        else:
            return NAN
        total, x = total + size / r ** (n - 1), (x + r).lower()
    return _error(4 * total * arb.fac_ui(n) / (2 * arb.pi()) ** n)


def _euler_maclaurin(body: Program, outer: Sequence[Real], a: int, b: int, before: Real) -> Real:
    """The sum from a > 0 to b, if its remainder is small beside its end terms or the sum `before` it."""
    n = 2 * (ctx.prec // 6 + 1)
    at_a, at_b = (coefficients(body, arb(end), outer, n) for end in (a, b))
    if not (at_a and at_b):
        return NAN
    remainder = _remainder(body, outer, a, b, n)
    if not remainder.rad() <= (abs(before) + abs(at_a[0]) + abs(at_b[0])).upper() * arb(2) ** (16 - ctx.prec):
        return NAN
    corrections = sum(arb.bernoulli(k) / k * (at_b[k - 1] - at_a[k - 1]) for k in range(2, n + 1, 2))
    integral = _logarithmic(body, outer, 0, 1, arb(a), arb(b), before)
    return integral + (at_a[0] + at_b[0]) / 2 + corrections + remainder


def _long_sum(body: Program, outer: Sequence[Real], a: int, b: int | None) -> Real:
    """The sum from a to b, or to infinity, in ever longer stretches until the rest is negligible."""
    add_up = partial(term_by_term, BALLS, "sum", body, outer)
    reached = max(a + 16, 2 * ctx.prec)
    if reached - a > _LONGEST or (b is not None and reached >= b):
        return NAN
    total, rest = add_up(a, reached), _cut_off(body, outer, fmpq(reached), INF)
    while total.is_finite() and reached != b and not _negligible(rest, total):
        if reached.bit_length() > _FARTHEST * ctx.prec or (b is None and reached > 2**100 and rest.is_nan()):
            break
        goal = min(reached**2, b or reached**2)
        if not (stretch := _euler_maclaurin(body, outer, reached + 1, goal, total)).is_finite():
            goal = min(2 * reached, goal)
            if goal - a > (_NESTED if any(step.kind == "big" for step in body.steps) else _LONGEST // 8):
                break
            stretch = add_up(reached + 1, goal)
        total, reached, rest = total + stretch, goal, _cut_off(body, outer, fmpq(goal), INF)
    return total if reached == b else total + rest


def _long(kind: str, body: Program, outer: Sequence[Real], a: int | None, b: int | None) -> Real:
    index = body.inputs[0]
    if kind == "product":
        return _long("sum", compiled(log(body.formula), body.inputs), outer, a, b).exp()
    if a is not None:
        return _long_sum(body, outer, a, b)
    mirrored = compiled(body.formula.substitute({index: -index}), body.inputs)
    if b is not None:
        return _long_sum(mirrored, outer, -b, None)
    return _long_sum(mirrored, outer, 1, None) + _long_sum(body, outer, 0, None)


def _big(arithmetic: Arithmetic, kind: str, body: Program, low: Real, high: Real, *outer: Real) -> Real:
    low, high = as_rational(low), as_rational(high)
    if not ((is_finite(low) or abs(low) == INF) and (is_finite(high) or abs(high) == INF)):
        return NAN
    if kind == "integral":
        nested = any(step.kind == "big" and step.details[0] == kind for step in body.steps)
        return NAN if nested else _integral(body, outer, low, high)
    a, b = (int(end) if type(end) is fmpq and is_whole(end) else None for end in (low, high))
    if not ((a is not None or low == -INF) and (b is not None or high == INF)):
        return NAN
    if a is not None and b is not None and b - a < SHORT:
        return term_by_term(arithmetic, kind, body, outer, a, b)
    outer = tuple(map(arb, outer))
    total = _long(kind, body, outer, a, b)
    if a is not None and b is not None and b - a < _LONGEST and total.rel_accuracy_bits() < ctx.prec // 2:
        return term_by_term(BALLS, kind, body, outer, a, b)
    return total


BALLS: Arithmetic = Arithmetic(
    {**FIELD, **balls.ON_BALLS},
    number=arb,
    constant=balls.constant,
    unknown=lambda: NAN,
    pow=balls.power,
    power=balls.rational_power,
    choice=rationals.choice,
    big=lambda *args: _big(BALLS, *args),
)
EXACT: Arithmetic = Arithmetic(
    rationals.ON_RATIONALS, unknown=lambda: NAN, big=lambda *args: _big(EXACT, *args)
)
