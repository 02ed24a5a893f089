"""Uniform big-O: constants are checked at the hardest point, and paths by following them."""

import random
from fractions import Fraction

import pytest
import sympy

import symbounds as sb
from symbounds.notation.read import read_domain, read_formula, read_name
from symbounds.prove.bigo.paths import Path, is_unbounded
from symbounds.prove.search.simplex import cheapest

SMALL = "0 < eps <= 1/2, 0 < delta <= 1/2, d >= 1"


def ratio(f, g, point):
    return abs(sb.evaluate(f"({f})/({g})", point, digits=15))


@pytest.mark.parametrize(
    ("f", "g", "assume", "hardest"),
    [
        ("3*n^2 + 5*n + 7", "n^2", "n >= 1", {"n": 1}),
        ("n^2 - 3*n", "n^2", "n >= 1", {"n": 1}),
        ("log(n)^3", "sqrt(n)", "n >= 1", {"n": 403}),
        ("log(n)", "n^a/a", "n >= 1, 0 < a < 1", {"n": "exp(2)", "a": "1/2"}),
        ("-k*log(p) + sqrt(-k*log(p))", "k*log(1/p)", "k >= 1, 0 < p <= 1/2", {"k": 1, "p": "1/2"}),
        ("Sum(log(t)/sqrt(t), (t, 1, T))", "sqrt(T)*log(T)", "T >= 2", {"T": 10**6}),
        ("a*b", "a^2 + b^2", "", {"a": 1, "b": -1}),
        ("Sum(1/sqrt(t), (t, 1, T))", "sqrt(T)", "T >= 1", {"T": 10**6}),
        (
            "16/eps^2*(d*log(32/eps^2) + log(4/delta))",
            "(d*log(1/eps) + log(1/delta))/eps^2",
            SMALL,
            {"d": 10**6, "eps": "1/2", "delta": "1/2"},
        ),
        (
            "sqrt(2*v*log(2/delta)/n) + log(2/delta)/n",
            "max(sqrt(v*log(1/delta)/n), log(1/delta)/n)",
            "v > 0, n >= 1, 0 < delta <= 1/2",
            {"v": "log(2)", "n": 1, "delta": "1/2"},
        ),
    ],
)
def test_a_true_order_has_a_proved_constant_that_is_not_wasteful(f, g, assume, hardest):
    verdict = sb.check(f"{f} = O({g})", assume, timeout=None)
    assert verdict.status == "proved"
    assert sb.verify(verdict.proof)
    assert 1 - 1e-12 <= float(verdict.constant) / ratio(f, g, hardest) <= 5


@pytest.mark.parametrize(
    ("f", "g", "assume"),
    [
        ("n*log(log(n))", "n", "n in Z, n >= 3"),
        ("d*log(d/eps)", "d*log(1/eps)", "0 < eps <= 1/2, d >= 1"),
        ("sqrt(K*T) + K", "sqrt(K*T)", "K >= 1, T >= 1"),
        ("abs(p - q)", "(p - q)^2", "0 < p < 1, 0 < q < 1"),
        ("x^2*y^3", "x^7 + y^4", "x >= 1, y >= 1"),  # only near the ridge y = x^(7/4)
        ("d*log(n)/n", "eps", "d >= 1, 0 < eps <= 1/2, n >= d/eps"),
        ("3^n", "2^n", "n in Z, n >= 1"),
    ],
)
def test_a_false_order_has_a_path_in_the_domain(f, g, assume):
    verdict = sb.check(f"{f} = O({g})", assume, timeout=None)
    assert verdict.status == "refuted"
    (t,) = sympy.Tuple(*verdict.path.values()).free_symbols
    near, far = ({name: x.subs(t, k) for name, x in verdict.path.items()} for k in (100, 10**12))
    assert ratio(f, g, far) > 1.5 * ratio(f, g, near)
    assert all(sb.parse(part).subs(far) for part in assume.split(", ") if " in " not in part)


def test_a_point_where_the_bound_vanishes_refutes_it():
    assert sb.check("log(2*n) = O(log(n))", "n >= 1").path["n"] == 1
    assert sb.check("log(2*n) = O(log(n))", "n >= 2").constant == 2


def test_omega_theta_and_lesssim():
    assert 0 < sb.check("n^2 - 3*n = Omega(n^2)", "n >= 4").constant <= Fraction(1, 4)
    assert sb.check("1 - exp(-x) = Theta(min(1, x))", "x > 0").constant >= 1 / (1 - sympy.exp(-1))
    assert sb.check("n = Theta(n^2)", "n >= 1").status == "refuted"
    assert sb.check(r"\sqrt{a + b} \lesssim \sqrt a + \sqrt b", positive=True).constant == 1


def test_a_ratio_that_rises_for_very_long_is_not_called_unbounded():
    assert sb.check("min(n, 10^200) = O(1)", "n >= 1", timeout=3).status != "refuted"


@pytest.mark.parametrize(
    ("assume", "value", "expected"),
    [
        ("x >= 1", "t", True),
        ("1 <= x <= 10^100", "t", False),
        ("x in Z", "t/2", False),
        ("x >= 1", "2", False),
    ],
)
def test_a_path_counts_only_if_it_stays_in_the_domain_and_escapes(assume, value, expected):
    path = Path(read_name("t"), {read_name("x"): read_formula(value)})
    assert is_unbounded(read_formula("x^2"), read_formula("x"), path, read_domain(assume)) == expected


def test_monomials_are_judged_as_their_exponents_say():
    rng = random.Random(0)
    for _ in range(10):
        a, b, p, q = (rng.randint(1, k) for k in (3, 3, 6, 6))
        verdict = sb.check(f"x^{a}*y^{b} = O(x^{p} + y^{q})", "x >= 1, y >= 1", timeout=None)
        assert verdict.status == ("proved" if Fraction(a, p) + Fraction(b, q) <= 1 else "refuted")


def test_the_linear_program():
    columns = [[Fraction(x) for x in column] for column in ((1, 0), (0, -1), (2, -2))]
    assert cheapest(columns, [1, 1, 1], [Fraction(3), Fraction(-1)]) == {0: 2, 2: Fraction(1, 2)}
    assert cheapest(columns, [1, 1, 1], [Fraction(-1), Fraction(0)]) is None


def test_a_sum_of_a_bounded_sequence_has_the_order_of_its_bound():
    """At a_t = 1 the ratio tends to 2."""
    verdict = sb.check("Sum(a_t/sqrt(t),(t,1,T)) = O(sqrt(T))", "T in N; 0 <= a_t <= 1 for all t")
    assert verdict.status == "proved"
    assert verdict.constant >= 2


def test_a_discounted_sum_is_long_as_the_discount_nears_one():
    """At g = 1 - 1/T it is about (1 - 1/e) T."""
    assert sb.check("Sum(g^t,(t,0,T)) = O(log(T))", "0 < g < 1; T >= 2", timeout=60).status == "refuted"
