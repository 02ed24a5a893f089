"""Taylor coefficients with certified error, and the tight enclosures that they give.

Run on the series x + h with a ball for x, a program gives balls that contain f^(k)(x)/k! at every
point of that ball. Taylor's theorem with Lagrange's remainder then encloses f with an excess of
order width^n, where plain intervals lose the order of the width. That decides near a double root.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NoReturn, TypeAlias

from flint import arb, arb_series, ctx

from symbounds.core.formula import Operator
from symbounds.numeric import balls
from symbounds.numeric.interval import Interval, around
from symbounds.numeric.precision import Real, is_whole, short_range
from symbounds.numeric.program import FIELD, Arithmetic, Program, completed, term_by_term

Series: TypeAlias = Any
_TERMS = 2000  # the longest sum that is differentiated term by term


class _NotSmooth(Exception):
    """The formula is not shown to be analytic on the ball."""


def _refuse(*_: object) -> NoReturn:
    raise _NotSmooth


def _constant(x: Real) -> Series:
    return arb_series([x])


def _inside(function: Callable[[Series], Series], domain: Callable[[Real], bool]) -> Callable[..., Series]:
    return lambda x: function(x) if domain(x[0]) else _refuse()


_log = _inside(arb_series.log, lambda x: x > 0)
_reciprocal = _inside(arb_series.inv, lambda x: x != 0)


def _power(x: Series, y: Series) -> Series:
    if len(x) <= 1 and len(y) <= 1:
        return _constant(balls.power(x[0], y[0]))
    if len(y) > 1 or not (is_whole(y[0]) and abs(y[0]) < 2**20):
        return (y * _log(x)).exp()
    n, result = int(y[0].unique_fmpz()), 1 + 0 * x
    for bit in f"{abs(n):b}":
        result = result * result * x if bit == "1" else result * result
    return result if n >= 0 else _reciprocal(result)


def _digamma(x: Series) -> Series:
    ctx.cap += 1
    at_centre = arb_series([x[0], 1]).lgamma().derivative()
    ctx.cap -= 1
    offset = arb_series([0, *x.coeffs()[1:]])
    return reduce(lambda total, c: total * offset + c, reversed(at_centre.coeffs()), _constant(0))


def _binomial(n: Series, k: Series) -> Series:
    return TAYLOR["factorial"](n) * (k + 1).rgamma() * (n - k + 1).rgamma()


def _choice(op: Operator, left: Series, right: Series, then: Series, otherwise: Series) -> Series:
    if not (left[0] != right[0] or (len(left) <= 1 and len(right) <= 1 and left[0] == right[0])):
        _refuse()
    return then if balls.compare(left[0], op, right[0]) else otherwise


def _ceiling(x: Series) -> Series:
    return _constant(x[0].ceil()) if len(x) <= 1 or not x[0].contains_integer() else _refuse()


def _integral(body: Program, low: Series, high: Series, outer: tuple[Series, ...]) -> Series:
    """Its value, plus what each moving limit sweeps."""
    from symbounds.numeric.sums import BALLS  # which needs Taylor coefficients in its turn

    total = _constant(BALLS["big"]("integral", body, low[0].mid(), high[0].mid(), *(x[0] for x in outer)))
    for end, side in ((low, -1), (high, 1)):
        if len(end) > 1 or not end[0].is_exact():
            edge = body.run(TAYLOR, (end, *outer))
            total += side * ((edge * end.derivative()).integral() + edge[0] * arb(0, end[0].rad()))
    return total


def _big(kind: str, body: Program, low: Series, high: Series, *outer: Series) -> Series:
    if kind == "integral" and all(len(x) <= 1 for x in outer):
        return _integral(body, low, high, outer)
    if kind == "integral" or len(low) > 1 or len(high) > 1:
        _refuse()
    return term_by_term(TAYLOR, kind, body, outer, *(short_range(low[0], high[0], _TERMS) or _refuse()))


TAYLOR: Arithmetic = completed(
    Arithmetic(
        FIELD,
        **{name: getattr(arb_series, name) for name in ("exp", "sin", "cos", "atan", "erf", "erfc")},
        number=_constant,
        constant=lambda name: _constant(balls.constant(name)),
        unknown=_refuse,
        div=lambda x, y: x * _reciprocal(y),
        pow=_power,
        power=lambda p, x: _power(x, _constant(p)),
        choice=_choice,
        big=_big,
        log=_log,
        max=lambda *xs: reduce(lambda x, y: _choice(">", x, y, x, y), xs),
        sign=_inside(lambda x: _constant(x[0].sgn()), lambda x: x != 0),
        ceiling=_ceiling,
        factorial=_inside(lambda x: (x + 1).gamma(), lambda x: x > -1),
        loggamma=_inside(arb_series.lgamma, lambda x: x > 0),
        digamma=_inside(_digamma, lambda x: x > 0),
        harmonic=_inside(lambda x: _digamma(x + 1) + arb.const_euler(), lambda x: x > -1),
        binomial=_binomial,
        zeta=_inside(arb_series.zeta, lambda x: 1 < x < 2**20),
        asin=_inside(arb_series.asin, lambda x: -1 < x < 1),
        asinh=lambda x: _log(x + (x * x + 1).sqrt()),
        W0=_inside(arb_series.lambertw, lambda x: x > -arb(-1).exp()),
        **{"W-1": _inside(lambda x: x.lambertw(-1), lambda x: -arb(-1).exp() < x < 0)},
    ),
    lambda _: _refuse,
)


def coefficients(program: Program, x: Real, others: Sequence[Real], count: int) -> list[Real] | None:
    """The first Taylor coefficients in the program's first input, if it is analytic on the ball x."""
    outer, ctx.cap = ctx.cap, count
    try:
        registers = program.trace(TAYLOR, (arb_series([x, 1]), *map(_constant, others)))
    except _NotSmooth:
        return None
    finally:
        ctx.cap = outer
    series = registers[program.result]
    found = [series[k] for k in range(count)]
    finite = all(map(arb.is_finite, found)) and all(not register[0].is_nan() for register in registers)
    return found if finite and series.prec >= count else None


def derivatives(program: Program, x: Interval, others: Sequence[Real], order: int) -> list[Interval] | None:
    """Enclosures of f, f' and f'' on a finite interval, by Taylor's theorem to this order."""
    ball = x.ball()
    over = coefficients(program, ball, others, order + 1)
    at_centre = over and coefficients(program, ball.mid(), others, order)
    if not (over and at_centre):
        return None
    polynomial, offset = [*at_centre, over[-1]], arb(0, ball.rad())
    enclosures = []
    for _ in range(3):
        enclosures.append(around(reduce(lambda total, c: total * offset + c, reversed(polynomial))))
        polynomial = [k * c for k, c in enumerate(polynomial)][1:]
    return enclosures
