"""Each function against mpmath: enclosures contain the truth, and say "defined" only where it is so."""

import random
from fractions import Fraction
from math import inf

import mpmath
import numpy as np
import pytest

from symbounds.core.errors import Undefined
from symbounds.core.formula import HALF, ONE, Big, Choice, Name, call, exp, formula, log, sqrt
from symbounds.core.functions import FUNCTIONS
from symbounds.numeric.evaluate import evaluate
from symbounds.numeric.floats import floats
from symbounds.numeric.interval import EVERYWHERE, NOWHERE, Interval, enclose, image

x, y, t = Name("x"), Name("y"), Name("t")


def _where(inside, function):
    return lambda *args: function(*args) if inside(*args) else None


# Each function by mpmath, or None outside its domain.
TRUTH = {
    **{
        name: getattr(mpmath, name)
        for name in ["exp", "sign", "floor", "erf", "erfc", "sinh", "cosh", "tanh", "asinh", "atan"]
    },
    **{name: getattr(mpmath, name) for name in ("sin", "cos", "tan")},
    **{
        name: _where(lambda a: a > 0, getattr(mpmath, name))
        for name in ("log", "gamma", "loggamma", "digamma")
    },
    **{name: _where(lambda a: a > -1, getattr(mpmath, name)) for name in ("factorial", "harmonic")},
    **{name: _where(lambda a: abs(a) < 1, getattr(mpmath, name)) for name in ("erfinv", "atanh")},
    **{name: _where(lambda a: abs(a) <= 1, getattr(mpmath, name)) for name in ("asin", "acos")},
    "log_base": _where(lambda a, b: a > 0 and b > 0 and b != 1, mpmath.log),
    "max": max,
    "min": min,
    "abs": abs,
    "ceiling": mpmath.ceil,
    "binomial": _where(lambda n, k: n > -1, mpmath.binomial),
    "zeta": _where(lambda a: a > 1, mpmath.zeta),
    "erfcinv": _where(lambda a: 0 < a < 2, lambda a: mpmath.erfinv(1 - a)),
    "W0": _where(lambda a: a > -1 / mpmath.e, mpmath.lambertw),
    "W-1": _where(lambda a: -1 / mpmath.e < a < 0, lambda a: mpmath.lambertw(a, -1).real),
    "acosh": _where(lambda a: a >= 1, mpmath.acosh),
    "^": _where(lambda a, b: a > 0 or (a == 0 and b >= 0) or (a < 0 and b == int(b)), mpmath.power),
    "/": _where(lambda a, b: b != 0, lambda a, b: a / b),
    "*": lambda a, b: a * b,
    "-": lambda a, b: a - b,
}
OPERATORS = {"^": x**y, "/": x / y, "*": x * y, "-": x - y}


def _mpf(q):
    return mpmath.mpf(q) if isinstance(q, float) else mpmath.mpf(q.numerator) / q.denominator


def _interval_and_point(rng):
    low, point, high = sorted(Fraction(rng.randint(-8, 12), rng.choice([1, 2, 4, 32])) for _ in range(3))
    return Interval.of(rng.choice([low, low, point, -inf]), rng.choice([high, high, point, inf])), _mpf(point)


@pytest.mark.parametrize("name", [*FUNCTIONS, *OPERATORS])
def test_an_enclosure_contains_every_value(name):
    rng = random.Random(name)
    unary = name in FUNCTIONS and FUNCTIONS[name].arity == 1
    subject = OPERATORS.get(name) or (call(name, x) if unary else call(name, x, y))
    shown_defined = 0
    with mpmath.workdps(40):
        for _ in range(150 if unary else 1000):
            (first, a), (second, b) = _interval_and_point(rng), _interval_and_point(rng)
            values = image(subject, {x: first, y: second})
            truth = TRUTH[name](a) if unary else TRUTH[name](a, b)
            shown_defined += values.defined == EVERYWHERE
            if truth is None:
                assert values.defined != EVERYWHERE, (first, second)
                continue
            low, high = map(_mpf, values.ends())
            slack = abs(truth) * 1e-35
            assert values.defined != NOWHERE and low - slack <= truth <= high + slack, (first, second, a, b)
    assert shown_defined or name == "W-1"


@pytest.mark.parametrize(
    ("subject", "ends", "expected"),
    [
        (x - Fraction(1, 10), (Fraction(1, 10), 1), (0, Fraction(9, 10))),
        (sqrt(x), (0, Fraction(1, 9)), (0, Fraction(1, 3))),
        (x**2, (-1, 3), (0, 9)),
        (x**3 / 3, (-inf, 3), (-inf, 9)),
        (x / 3, (3, inf), (1, inf)),
        (1 / x, (2, inf), (0, Fraction(1, 2))),
        (exp(-x), (0, inf), (0, 1)),
        (log(x), (1, inf), (0, inf)),
        (Choice(x > 0, x, log(x)), (1, 2), (1, 2)),
        (Big("sum", x / t, t, ONE, formula(3)), (0, 6), (0, 11)),
    ],
)
def test_exact_ranges(subject, ends, expected):
    assert enclose(subject, {x: Interval.of(*ends)}).ends() == expected


def test_the_range_over_the_points_where_it_is_defined():
    box = {x: Interval.of(0, 1)}
    assert enclose(log(x), box) is None
    assert image(log(x), box).ends() == (-inf, 0)
    assert image(log(-x), box).defined == NOWHERE


def test_a_sum_needs_whole_limits():
    assert enclose(Big("sum", t, t, HALF, x), {x: Interval.of(3)}) is None


def test_a_bound_index_does_not_capture_the_box():
    g = Name("g_{#1}", (t,))
    assert image(Big("sum", g, t, ONE, formula(2)), {g: Interval.of(1)}).ends() == (-inf, inf)


@pytest.mark.parametrize("name", [*FUNCTIONS, *OPERATORS])
def test_points_floats_and_arrays_agree_with_mpmath(name):
    rng = random.Random(name)
    unary = name in FUNCTIONS and FUNCTIONS[name].arity == 1
    subject = OPERATORS.get(name) or (call(name, x) if unary else call(name, x, y))
    for _ in range(25):
        args = [rng.randint(-6, 12) / rng.choice([1, 4, 32]) for _ in range(1 if unary else 2)]
        point = dict(zip((x, y), args, strict=False))
        arrays = {key: np.array([value]) for key, value in point.items()}
        with mpmath.workdps(50):
            truth = TRUTH[name](*map(mpmath.mpf, args))
            if truth is None:
                assert np.isnan(floats(subject)(arrays)[0]), args
                for values in (point, arrays):
                    with pytest.raises(Undefined):
                        evaluate(subject, values)
                continue
            assert abs(evaluate(subject, point, digits=40) - truth) <= abs(truth) * 1e-40, args
        assert evaluate(subject, arrays)[0] == pytest.approx(float(truth), rel=1e-11, abs=0), args
        if not (name == "binomial" and args[0] < 0):
            assert floats(subject)(arrays)[0] == pytest.approx(float(truth), rel=1e-9, abs=1e-14), args
