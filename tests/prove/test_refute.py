"""Counterexamples are exact, lie in the domain, and are as simple as the failure allows."""

import random
from fractions import Fraction

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.notation.read import read_domain, read_relation
from symbounds.prove.refute import refute

KL = "p*log(p/q) + (1-p)*log((1-p)/(1-q))"


def counterexample(claim, assume=""):
    verdict = sb.check(claim, assume, timeout=None)
    assert verdict.status == "refuted"
    return {str(name): value for name, value in verdict.counterexample.items()}


@pytest.mark.parametrize(
    ("claim", "assume", "point"),
    [
        ("2^n >= n^2", "n in Z, n >= 1", {"n": 3}),
        ("Sum(1/sqrt(t), (t, 1, T)) <= sqrt(2*T)", "T >= 1", {"T": 5}),
        ("exp(x) > 1 + x", "", {"x": 0}),
        ("log(x) < x/e", "x > 0", {"x": sympy.E}),
        ("exp(x) - 2*x > 2 - 2*log(2)", "", {"x": sympy.log(2)}),
        ("(x^2 - 2)^2 > 0", "x > 0", {"x": sympy.sqrt(2)}),
        ("(5*x - 17)^2 + (3*y - 2*x)^2 > 0", "", {"x": Fraction(17, 5), "y": Fraction(34, 15)}),
        ("ceiling(log(n)/log(2)) <= 20", "n in Z, 1 <= n <= 2^20 + 1", {"n": 2**20 + 1}),
        ("x*y < 1/4", "x + y = 1", {"x": Fraction(1, 2), "y": Fraction(1, 2)}),
    ],
)
def test_the_only_or_the_least_failure_is_found(claim, assume, point):
    assert counterexample(claim, assume) == point


def test_a_narrow_peak_far_away():
    n = mpmath.mpf(int(counterexample("log(n) <= 73.5*n^(1/200)", "n >= 1")["n"]))
    assert mpmath.log(n) > 73.5 * n ** (1 / 200)


def test_pinsker_with_a_constant_too_large_by_a_hair():
    point = counterexample(f"{KL} >= (2 + 10^(-25))*(p-q)^2", "0 < p < 1, 0 < q < 1")
    with mpmath.workdps(200):
        p, q = (mpmath.mpf(point[name].p) / point[name].q for name in "pq")
        kl = p * mpmath.log(p / q) + (1 - p) * mpmath.log((1 - p) / (1 - q))
        assert kl < (2 + mpmath.mpf(10) ** -25) * (p - q) ** 2


def test_a_harmonic_sum_that_fails_only_for_a_huge_length():
    assert mpmath.harmonic(int(counterexample("Sum(1/t, (t, 1, T)) <= 40", "T >= 1")["T"])) > 40


def test_an_irrational_point_on_a_circle():
    point = counterexample("x + y <= 7/5", "x^2 + y^2 = 1")
    assert sympy.expand(point["x"] ** 2 + point["y"] ** 2) == 1
    assert point["x"] + point["y"] > Fraction(7, 5)


def test_a_sequence_is_written_out_and_meets_its_hypothesis():
    point = counterexample("Sum(g_t^2, (t, 1, T)) <= G^2*T/2", ["g_t^2 <= G^2 for all t", "T >= 1"])
    squares = [point[f"g_{t}"] ** 2 for t in range(1, point["T"] + 1)]
    assert max(squares) <= point["G"] ** 2
    assert sum(squares) > point["G"] ** 2 * point["T"] / 2


def test_a_sequence_follows_its_recurrence():
    point = counterexample("a_T <= 3", ["a_1 = 1", "a_{t+1} = 2*a_t for all t >= 1", "T >= 1"])
    assert point[f"a_{point['T']}"] == 2 ** (point["T"] - 1) > 3


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("g_t = g_s", ["s = t"]),
        ("f(x) <= f(y)", ["x <= y", "y <= x"]),
        ("Sum(g_t, (t, 1, T)) <= T", ["g_t <= 1 for all t", "T in Z", "T >= 0"]),
        ("log(1 + 10^(-40)*x) > 0", ["x > 0"]),
        ("exp(log(factorial(n))) >= factorial(n)", ["n in Z", "n >= 0"]),
        ("x < 1", ["x^2 < 1"]),
        # Each of these is forced by the terms far beyond those in the claim.
        ("c <= 0", ["a_{t+1} <= a_t - c for all t >= 1", "a_t >= 0 for all t >= 1"]),
        ("a_1 <= 0", ["a_t <= a_{t+1} for all t >= 1", "a_t <= 1/t for all t >= 1"]),
        ("c <= 0", ["c <= 1/log(log(t)) for all t >= 3"]),
    ],
)
def test_a_true_claim_has_no_counterexample(claim, assume):
    assert refute(read_relation(claim), read_domain(assume)) is None


def test_quadratics_are_refuted_exactly_when_their_discriminant_says_so():
    rng = random.Random(0)
    for _ in range(20):
        a, root = rng.randint(1, 9), Fraction(rng.randint(-999, 999), rng.randint(1, 30))
        gap = rng.choice((-1, 0, 1)) * Fraction(1, 10 ** rng.randint(0, 20))
        claim = read_relation(f"{a}*x^2 - ({2 * a * root})*x + ({a * root**2 + gap}) > 0")
        assert (refute(claim, read_domain("")) is not None) == (gap <= 0)
