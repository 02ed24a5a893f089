"""Digits, signs and refusals, against values known in closed form."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from threading import Timer

import flint
import mpmath
import numpy as np
import pytest
import sympy

from symbounds import Bound, evaluate
from symbounds.core.errors import BadInput, OutOfTime, TooLarge, Undecided, Undefined
from symbounds.core.formula import Name
from symbounds.notation.read import read_formula, read_relation, read_values
from symbounds.numeric import certified
from symbounds.numeric.evaluate import function
from symbounds.numeric.floats import floats

VC = "4*(2*e*m/d)^d*exp(-eps^2*m/8)"
mp = mpmath.mp


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("log(1 + 10^-20)", lambda: mp.log1p(mp.mpf(10) ** -20)),
        ("log(1 + exp(-1000))", lambda: mp.exp(-1000)),
        ("1 - erf(20)", lambda: mp.erfc(20)),
        ("9^9^9", lambda: mp.mpf(9) ** 9**9),
        ("factorial(10^9)", lambda: mp.factorial(10**9)),
        ("Sum(1/t, (t, 1, 10^12))", lambda: mp.harmonic(10**12)),
        ("Sum(1/sqrt(t), (t, 1, 10^9))", lambda: mp.zeta(0.5) - mp.zeta(0.5, 10**9 + 1)),
        ("Sum(1/t^2, (t, 1, oo))", lambda: mp.pi**2 / 6),
        ("Sum(t*0.999999^t, (t, 1, oo))", lambda: 999999000000),
        ("Sum(1000^t/factorial(t), (t, 0, oo))", lambda: mp.exp(1000)),
        ("Sum(exp(-t^2), (t, -oo, oo))", lambda: mp.jtheta(3, 0, 1 / mp.e)),
        ("Sum(binomial(3000, i), (i, 0, 3000))", lambda: mp.mpf(2) ** 3000),
        ("Sum(t, (t, 5, 2))", lambda: 0),
        ("Product(1 - 1/t^2, (t, 2, oo))", lambda: 0.5),
        ("Integral(exp(-t^2/2), (t, -oo, oo))", lambda: mp.sqrt(2 * mp.pi)),
        ("Integral(exp(-t^2), (t, 30, oo))", lambda: mp.erfc(30) * mp.sqrt(mp.pi) / 2),
        ("Integral(sqrt(log(1/u)), (u, 0, 1))", lambda: mp.sqrt(mp.pi) / 2),
        ("Integral(Abs(u - 1/3), (u, 1, 0))", lambda: -mp.mpf(5) / 18),
        ("Integral(1/(1 + u^2), (u, 0, oo))", lambda: mp.pi / 2),
    ],
)
def test_every_digit_is_right(formula, truth):
    found = evaluate(formula, digits=25)
    with mp.workdps(60):
        assert abs(found - truth()) <= abs(truth()) * 1e-25


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("log(8)/log(2)", 3),
        ("ceiling(log(8)/log(2))", 3),
        ("ceiling(log(2^31 + 1)/log(2))", 32),
        ("sqrt(2)^2", 2),
        ("0.5^10", Fraction(1, 1024)),
        ("sqrt(log(8) - 3*log(2))", 0),
        ("LambertW(-1/e, -1)", -1),
        ("LambertW(e)", 1),
        ("Sum(log((t + 1)/t), (t, 1, 7))/log(2)", 3),
        ("sqrt(2)", None),
        ("3 + exp(-1000)", None),
    ],
)
def test_exact_values(formula, value):
    assert certified.exact(read_formula(formula)) == value


@pytest.mark.parametrize(
    ("relation", "truth"),
    [
        ("log(1 + 10^-10) < 10^-11", False),
        ("log(8) <= 3*log(2)", True),
        ("log(8) < 3*log(2)", False),
        ("1 + exp(-10^6) > 1", True),
        ("exp(pi*sqrt(163)) < 262537412640768744", True),
    ],
)
def test_signs(relation, truth):
    assert certified.holds(read_relation(relation)) is truth


def test_ceilings_and_display():
    assert certified.ceiling(read_formula("exp(log(10^100))")) == 10**100
    shown = [certified.approximate(read_formula(x)) for x in ("89880", "1/3", "9^9^9", "-0.05", "0")]
    assert shown == ["89880", "0.333333", "4.28125e+369693099", "-0.05", "0"]
    with pytest.raises(TooLarge):
        certified.ceiling(read_formula("exp(exp(20))"))


@pytest.mark.parametrize(
    "tenth", [0.1, "0.1", "1/10", "1e-1", Fraction(1, 10), sympy.Rational(1, 10), np.float64(0.1)]
)
def test_decimals_are_exact(tenth):
    assert evaluate("10*x - 1", {"x": tenth}) == 0
    assert evaluate("10*x", {sympy.Symbol("x"): tenth}, digits=60) == 1


def test_mpmath_numbers_are_exact_and_set_the_digits():
    with mp.workdps(50):
        assert evaluate("x", {"x": mp.mpf(0.1)}) == mp.mpf(0.1)
        assert evaluate("pi") == +mp.pi
        assert function(read_formula("x^y"), (Name("x"), Name("y")))(2, y=0.5) == mp.sqrt(2)


def test_a_sequence_is_looked_up_with_its_index_filled_in():
    total = read_formula(r"\sum_{t=1}^T g_t^2 + g_{T+1}")
    (g_t,) = read_formula(r"\sum_{t=1}^T g_t").body.names()
    g = {g_t.substitute({Name("t"): k}): k for k in map(read_formula, (1, 2, 3))}
    assert certified.exact(total, g | read_values({"T": 2})) == 8


@pytest.mark.parametrize(
    ("formula", "values", "error", "words"),
    [
        ("x + y", {"x": 1}, BadInput, "without a value for y"),
        ("x", {"x": 1, "z": 2}, BadInput, "given for z"),
        ("x", [1], BadInput, "must map names"),
        ("x", {"x": float("nan")}, BadInput, "finite"),
        ("0*log(x - 1)", {"x": 1}, Undefined, "at x = 1"),
        ("log(x)^0", {"x": -1}, Undefined, "at x = -1"),
        ("1/(log(8) - 3*log(2))", {}, Undefined, "divides by zero"),
        ("(-8)^(1/3)", {}, Undefined, "negative"),
        ("Sum(1/t, (t, 1, oo))", {}, Undefined, "diverges"),
        ("Sum(t, (t, 1, T))", {"T": 2.5}, Undefined, "whole limits"),
        ("Integral(1/u, (u, 0, 1))", {}, Undefined, "diverges"),
        ("Integral(1/u, (u, -1, 2))", {}, Undecided, "cannot be certified"),
        ("9^9^9^9", {}, Undecided, "too large"),
        ("log(x)", {"x": np.array([1, 0])}, Undefined, "at x = 0"),
        ("x", {"x": np.array([1, np.inf])}, BadInput, "finite"),
        ("x*y", {"x": np.ones(2), "y": np.ones(3)}, BadInput, "shapes"),
    ],
)
def test_refusals_name_their_cause(formula, values, error, words):
    with pytest.raises(error, match=words):
        evaluate(formula, values)


def test_limits():
    with pytest.raises(TooLarge):
        evaluate("pi", digits=10**7)
    with pytest.raises(TooLarge, match="factorial"):
        evaluate("factorial(pi)", digits=10**5)
    with pytest.raises(OutOfTime):
        evaluate("Integral(1/(1 + u^2), (u, 0, oo))", digits=2000, timeout=0.05)


def test_ctrl_c_during_quadrature_is_an_ordinary_interrupt():
    for delay in (0.05, 0.07, 0.11):
        Timer(delay, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            evaluate("Integral(1/(1 + u^2), (u, 0, oo))", digits=2000)


def test_eulers_constant_is_read_from_sympy():
    assert float(evaluate(sympy.EulerGamma)) == pytest.approx(0.5772156649015329, rel=1e-14)


def test_threads_agree_and_leave_the_precision_alone():
    def job(digits):
        return evaluate(VC, {"m": 10**5, "d": 10, "eps": 0.1}, digits)

    before, digits = (flint.ctx.prec, mp.prec), [5, 500] * 200
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, digits)) == list(map(job, digits))
    assert (flint.ctx.prec, mp.prec) == before


@pytest.mark.parametrize(
    ("formula", "m"),
    [
        (VC.replace("eps", "0.01").replace("d", "100"), [1.2e8, 1.3e8, 1e9]),
        ("m^3", np.array([10**7, 2])),
        ("binomial(m, 2)", [200.0, 1e15]),
        ("binomial(5^8, m)", [1e-6, 0.005]),
        ("log(1 - 1/m)", [1e17, 3]),
        ("sqrt(m + 1) - sqrt(m)", [1e20, 4]),
        ("(1 - 1/m)^m", [1e15, 2]),
        ("factorial(m)/factorial(m - 1)", [1000, 10**6]),
        ("ceiling(log(m)/log(2))", [8, 9, 2**29]),
        ("ceiling(100*m)", [0.07, 0.071]),
        ("Sum(1/t, (t, 1, m))", [1, 10, 10**9]),
        ("Sum(binomial(m, i)*ceiling(2/0.1)^i, (i, 0, 5))", [0, 3, 4.5, 1e6]),
        ("Sum(binomial(m, i), (i, 0, 5))", [10, 1e6]),
        ("(m if m > 0 else Sum(k, (k, 1, 1/2)))", [1, 2]),
        ("harmonic(m)", [1e-12, 1]),
        ("10^300*erfc(m) + 10^-12", [26.8, 27]),
        ("log(exp(log(m))) + 1", [1.0, 1.0]),
        ("log(m, 2) + exp(-m)", [800, 900]),
        ("sqrt(m^2)", [0, 1e-200, 1]),
        ("(m^2 + m^3)*10^200", [0, 1e-200, 1]),
        ("m*10^280", [0, 1.5e-323, 1]),
        ("m^(-3/2) + m^4 + (-m)^(-3)", [0.5, 7]),
        ("m - 2^53", np.array([2**53 + 1, 2**62])),
        ("m^3", np.array([100, 120], dtype=np.int8)),
    ],
)
def test_arrays_suffer_no_overflow_or_cancellation(formula, m):
    truth = [float(evaluate(formula, {"m": point})) for point in np.asarray(m).tolist()]
    assert evaluate(formula, {"m": np.asarray(m)}) == pytest.approx(truth, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("m", "words"),
    [
        ([1, np.nan], "finite"),
        ([2**53 + 1, 0.5], "either finite floats or 64-bit integers"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), "no mask"),
        ([5, -2], "no value at m = -2"),
        (range(10**12), "in parts"),
        (np.broadcast_to(1.0, (10**6, 10**6)), "in parts"),
    ],
)
def test_arrays_that_cannot_be_evaluated_are_refused(m, words):
    with pytest.raises(BadInput, match=words):
        evaluate("binomial(m, 3)", {"m": m})


def test_a_tail_that_underflows_is_zero_only_where_it_does():
    m = np.linspace(0, 5000, 600_001)
    m[-7] = 1
    np.testing.assert_allclose(evaluate("exp(-m)", {"m": m}), np.exp(-m), rtol=1e-12, atol=0)


def test_long_arrays_broadcast():
    m, d = np.linspace(1000, 9000, 300_001), np.array([[2], [5]])
    truth = 4 * (2 * np.e * m / d) ** d * np.exp(-0.01 * m / 8)
    np.testing.assert_allclose(evaluate(VC, {"m": m, "d": d, "eps": 0.1}), truth, rtol=1e-12)
    assert evaluate(VC, {"m": np.array([]), "d": 1, "eps": 0.1}).shape == (0,)


@pytest.mark.parametrize(
    "shapes", [((700, 1), (900,)), ((1, 1, 5), (4, 1)), ((), (3,)), ((), ()), ((2, 1), (70_000,))]
)
def test_a_grid_is_broadcast_as_in_numpy(shapes):
    x, y = (np.arange(1, np.prod(shape) + 1, dtype=int).reshape(shape) for shape in shapes)
    found = evaluate("log(x + 1)*sqrt(y) + x/y^2", {"x": x, "y": y})
    assert found.shape == np.broadcast_shapes(*shapes)
    np.testing.assert_allclose(found, np.log(x + 1) * np.sqrt(y) + x / y**2, rtol=1e-12)


def test_a_cancellation_in_one_corner_of_a_long_array_costs_no_digit():
    x = np.random.default_rng(0).uniform(1, 100, 700_000)
    x[5], x[-5] = 1.000000000003, 1
    found = evaluate("log(x)", {"x": x})
    assert found[5] == pytest.approx(3e-12, rel=1e-10, abs=0)
    assert found[-5] == 0
    np.testing.assert_allclose(found, np.log(x), atol=1e-14)


@pytest.mark.parametrize(
    ("assume", "values", "words"),
    [
        ("x < 0.3", {"x": np.array([0.1, 0.3])}, "x = 0.3|x = 3/10"),
        ("x in Z", {"x": np.array([1, 2.5])}, "a whole x"),
        ("x != y", {"x": np.array([1, 2]), "y": np.array([3, 2])}, "x = 2, y = 2"),
        ("x >= y", {"x": np.array([[3], [5]]), "y": np.array([3, 4])}, "x = 3, y = 4"),
        ("x >= 2/y^2", {"x": 199, "y": 0.1}, "x = 199"),
    ],
)
def test_the_first_point_outside_a_bounds_hypotheses_is_named(assume, values, words):
    with pytest.raises(BadInput, match=words):
        evaluate(Bound("2*x", assume), values)


def test_points_on_the_boundary_of_a_bounds_hypotheses_are_inside():
    bound = Bound("x*y", ["x in Z", "x >= 2/y^2", "y <= 0.1"])
    assert evaluate(bound, {"x": np.array([200.0, 800]), "y": [0.1, 0.05]}) == pytest.approx([20, 40])


def test_floats_give_nan_where_undefined():
    found = floats(read_formula("Sum(1/t, (t, 1, x))*(x - 3)^x/(x - 4)"))({Name("x"): np.array([2, 2.5, 4])})
    np.testing.assert_allclose(found, [-0.75, np.nan, np.nan])


def test_a_negative_base_keeps_the_parity_of_a_long_exponent():
    assert evaluate("(-1)^n", {"n": np.array([2**60, 2**60 + 1])}).tolist() == [1, -1]


def printed_by(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60).stdout


def test_arrays_in_a_thread_that_outlives_the_main_one():
    script = """
import threading, numpy as np, symbounds as sb
def last():
    return sb.evaluate("2*x", {"x": np.arange(10**6)})[-1]
last()
threading.Thread(target=lambda: (threading.main_thread().join(), print(last()))).start()
"""
    assert printed_by(script) == "1999998.0\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_while_another_thread_computes():
    script = """
import os, signal, threading, time, symbounds as sb
from symbounds.numeric.precision import precision
evaluate, inside = sb.evaluate, threading.Event()
def hold():
    with precision(999):
        inside.set(), time.sleep(0.2)
threading.Thread(target=hold).start()
inside.wait()
if not os.fork():
    signal.alarm(20)
    print(evaluate("x + 1", {"x": 1}))
"""
    assert printed_by(script) == "2.0\n"


def test_a_wide_ball_about_zero_is_not_said_to_be_near_zero():
    with pytest.raises(Undecided, match="too large"):
        evaluate("sin(10^(10^6))")


def test_a_far_gaussian_tail_at_an_irrational_point():
    with mpmath.workdps(50):
        expected = mpmath.erfc(mpmath.sqrt(2) * 10**7)
        assert abs(evaluate("erfc(sqrt(2)*10^7)", digits=20) / expected - 1) < 1e-19
