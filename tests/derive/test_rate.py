"""Rates against the values that textbooks give, and against numbers at huge arguments."""

import random

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.asymptotics.implicit.balance import Balancer
from symbounds.asymptotics.scale import Scale
from symbounds.core.formula import INFINITY
from symbounds.derive.rate import limit_of, rate_along, rate_of
from symbounds.notation.read import read_domain, read_formula, read_limit, read_name, read_relation
from symbounds.notation.sympy_bridge import to_sympy
from symbounds.notation.text import text

VC = "4*(2*e*m/d)^d*exp(-eps^2*m/8) == delta"
KL = "q*log(q/p) + (1 - q)*log((1 - q)/(1 - p))"
LARGE = {"n", "m", "T", "d", "x", "kappa", "K", "s"}


def same(found: sympy.Expr, expected: str) -> bool:
    """Whether they are one function, judged at a point: it is not enough to be asymptotic."""
    wanted = sb.parse(expected)
    names = sorted({s.name for s in found.free_symbols | wanted.free_symbols})
    point = {name: k + 17 if name in LARGE else sympy.Rational(1, k + 23) for k, name in enumerate(names)}
    ours, theirs = (f.subs({s: point[s.name] for s in f.free_symbols}).evalf(40) for f in (found, wanted))
    return bool(abs(ours - theirs) <= 1e-30 * abs(theirs))


@pytest.mark.parametrize(
    ("formula", "limit", "assume", "leading"),
    [
        ("sqrt(8*(d*log(2*e*m/d) + log(4/delta))/m)", "m -> oo", "m >= d", "sqrt(8*d*log(m)/m)"),
        ("log(1/(eps*(1 - g)))/log(1/g)", "g -> 1", "g < 1", "log(1/(1 - g))/(1 - g)"),
        ("x + sqrt(x^2 + 1)", "x -> -oo", "", "1/(2*abs(x))"),
        # cancellation
        ("(a + b + c + u + x)^20 - x^20", "x -> oo", "", "20*(a + b + c + u)*x^19"),
        ("(1 + 1/x)^5000 - 1", "x -> oo", "", "5000/x"),
        ("sqrt((1 - x)^66) - x^33", "x -> oo", "x > 1", "-33*x^32"),
        ("((1 - x)^66)^67", "x -> oo", "", "x^4422"),
        (KL, "q -> p", "p < 1, q < 1", "(q - p)^2/(2*p*(1 - p))"),
        ("(1 + u)*log(1 + u) - u - u^2/(2 + 2*u/3)", "u -> 0", "", "u^4/36"),
        ("sqrt(log(2*n)/n) - sqrt(log(2*n + 2)/(n + 1))", "n -> oo", "", "sqrt(log(n)/n^3)/2"),
        ("(1 + 1/n)^(n + 1/2) - e", "n -> oo", "", "e/(12*n^2)"),
        ("tan(u) - sin(u)", "u -> 0", "u < 1", "u^3/2"),
        # symbolic exponents
        ("n^(-2*s/(2*s + d)) + 1/n", "n -> oo", "", "n^(-2*s/(2*s + d))"),
        ("T^(1 - a) + T^a*log(T)", "T -> oo", "a >= 1/2", "T^a*log(T)"),
        ("(1 - c*log(n)/n)^n", "n -> oo", "", "n^(-c)"),
        # special functions
        ("binomial(2*n, n)", "n -> oo", "", "4^n/sqrt(pi*n)"),
        ("binomial(n, d)*(a/n)^d*(1 - a/n)^(n - d)", "n -> oo", "", "a^d*exp(-a)/factorial(d)"),
        ("sqrt(2)*gamma((d + 1)/2)/gamma(d/2) - sqrt(d)", "d -> oo", "", "-1/(4*sqrt(d))"),
        ("erfc(x/sqrt(2))/2", "x -> oo", "", "exp(-x^2/2)/(x*sqrt(2*pi))"),
        ("sqrt(2)*erfinv(1 - 2*delta)", "delta -> 0", "", "sqrt(2*log(1/delta))"),
        ("LambertW(n) - log(n)", "n -> oo", "", "-log(log(n))"),
        ("-1 - LambertW(-exp(-1 - u), -1)", "u -> 0", "", "sqrt(2*u)"),
        ("zeta(1 + u)", "u -> 0", "", "1/u"),
        ("acos(1 - u)", "u -> 0", "", "sqrt(2*u)"),
        ("harmonic(n)^65", "n -> oo", "", "log(n)^65"),
        ("1 - erf(x)^100", "x -> oo", "", "100*exp(-x^2)/(x*sqrt(pi))"),
        ("atan(u)^65", "u -> 0", "", "u^65"),
        # kinks and jumps
        ("ceiling(log(1/delta)/eps^2)", "eps -> 0", "delta < 1", "log(1/delta)/eps^2"),
        ("floor(2 - 1/n)", "n -> oo", "", "1"),
        ("floor(n)^65", "n -> oo", "", "n^65"),
        ("min(sqrt(d/n), d*log(n)/n)", "n -> oo", "", "d*log(n)/n"),
        ("max(a*n, b*n + 1)", "n -> oo", "", "max(a, b)*n"),
        # sums and integrals
        ("harmonic(2*n) - harmonic(n)", "n -> oo", "n in Z", "log(2)"),
        ("Integral(sqrt(log(1/t)), (t, 0, u))", "u -> 0", "", "u*sqrt(log(1/u))"),
        ("Sum(t^(-a), (t, 1, T))", "T -> oo", "a < 1", "T^(1 - a)/(1 - a)"),
        ("Sum(1/(t*log(t)), (t, 2, T))", "T -> oo", "", "log(log(T))"),
        ("Sum(1/t^2, (t, 1, T)) - pi^2/6", "T -> oo", "", "-1/T"),
        ("Sum(t*2^t, (t, 1, T))", "T -> oo", "", "2*T*2^T"),
        ("Sum(1/(T + t), (t, 1, T))", "T -> oo", "", "log(2)"),
        ("Sum(exp(-t*u^2), (t, 1, oo))", "u -> 0", "", "1/u^2"),
        ("Sum(binomial(m, i), (i, 0, d))", "m -> oo", "m in Z, m >= d, d >= 1", "m^d/factorial(d)"),
        ("Sum(1/(1 + u*j^2), (j, 1, oo))", "u -> 0", "", "pi/(2*sqrt(u))"),
        ("Sum(1/(1 + u*j^(1/a)), (j, 1, oo))", "u -> 0", "a < 1", "pi*a/(sin(pi*a)*u^a)"),
        ("Integral(j/(3*n + 2*j^2)^2, (j, 1, oo))", "n -> oo", "", "1/(12*n)"),
        ("Sum(1/(t + n)^2, (t, 1, oo))", "n -> oo", "", "1/n"),
        ("Sum(exp(-j^2/n), (j, 0, oo))", "n -> oo", "", "sqrt(pi*n)/2"),
        ("Integral(t^2*exp(-n*t^2/2), (t, -1, 1))", "n -> oo", "", "sqrt(2*pi/n^3)"),
        ("Integral(exp(-t^2/2), (t, -oo, -x))", "x -> oo", "", "exp(-x^2/2)/x"),
        ("Product(1 - 1/(2*t), (t, 1, T))", "T -> oo", "", "1/sqrt(pi*T)"),
        ("Integral(sqrt(d*log(3/t)), (t, 0, u))", "u -> 0", "u < 1", "u*sqrt(d*log(1/u))"),
        ("Integral(exp(t)/(1 - t), (t, 0, 1 - u))", "u -> 0", "u < 1", "e*log(1/u)"),
        ("Integral(exp(t^2), (t, 1, 1 + 1/n))", "n -> oo", "", "e/n"),
        ("Integral(exp(t^2), (t, 1 - 1/n, 1))", "n -> oo", "", "e/n"),
        ("Integral(exp(-t)/t, (t, u, oo))", "u -> 0", "", "log(1/u)"),
        ("Integral(sqrt(log(1/t))/t, (t, u, 1))", "u -> 0", "u < 1", "2*log(1/u)^(3/2)/3"),
    ],
)
def test_leading_terms(formula: str, limit: str, assume: str, leading: str) -> None:
    assert same(sb.rate(formula, limit, assume=assume).leading, leading)


@pytest.mark.parametrize(
    ("equation", "unknown", "limit", "assume", "leading"),
    [
        (VC, "m", "eps -> 0", "", "16*d*log(1/eps)/eps^2"),
        (VC, "m", "delta -> 0", "", "8*log(1/delta)/eps^2"),
        (VC, "eps", "m -> oo", "", "sqrt(8*d*log(m)/m)"),
        ("1/n == sqrt((n*k*log(n*m) + c)/m)", "n", "m -> oo", "n >= 1", "(3*m/(4*k*log(m)))^(1/3)"),
        ("h^(2*s) == log(1/h)/(n*h^d)", "h", "n -> oo", "h < 1", "(log(n)/(n*(2*s + d)))^(1/(2*s + d))"),
        ("h^(2*s) == exp(a/h^2)/n", "h", "n -> oo", "", "sqrt(a/log(n))"),
        ("n*eps^2 == log(log(n)/delta)", "n", "eps -> 0", "n >= 3", "log(log(1/eps))/eps^2"),
        ("factorial(k) == n", "k", "n -> oo", "k >= 1", "log(n)/log(log(n))"),
        ("erfc(t/sqrt(2)) == delta", "t", "delta -> 0", "", "sqrt(2*log(1/delta))"),
        ("y*exp(sqrt(log(y))) == n", "y", "n -> oo", "y > 3", "n*exp(1/2 - sqrt(log(n)))"),
        ("log(y)^2 == n", "y", "n -> oo", "", "exp(sqrt(n))"),
        ("y^(3/2) == log(2 + x*y)", "y", "x -> oo", "", "log(x)^(2/3)"),
        ("y == tanh((1 + u)*y)", "y", "u -> 0", "", "sqrt(3*u)"),
        ("sqrt(d*log(n)/n) + d*log(n)/n == a", "n", "d -> oo", "n >= 3", "4*d*log(d)/(sqrt(1 + 4*a) - 1)^2"),
        ("2^m == (e*m/d)^d", "m", "d -> oo", "", "-d*LambertW(-log(2)/e, -1)/log(2)"),
        ("Sum(1/sqrt(t), (t, 1, T)) == eps*T", "T", "eps -> 0", "", "4/eps^2"),
        ("n*e_0^2 == 1", "e_0", "n -> oo", "", "1/sqrt(n)"),
        # the last solution in the domain
        ("y*exp(-y) == eps", "y", "eps -> 0", "", "log(1/eps)"),
        ("y*exp(-y) == eps", "y", "eps -> 0", "y < 1", "eps"),
        ("n*y*(y - 1)^2 == 1", "y", "n -> oo", "", "1"),
        ("n*y*(y - 1)^2 == 1", "y", "n -> oo", "y < 1/2", "1/n"),
        ("1/(y - n) == 2 + y^2", "y", "n -> oo", "", "n"),
    ],
)
def test_solutions(equation: str, unknown: str, limit: str, assume: str, leading: str) -> None:
    assert same(sb.rate(equation, limit, solve_for=unknown, assume=assume).leading, leading)


@pytest.mark.parametrize("seed", range(25))
def test_the_last_root_of_a_product_is_found(seed: int) -> None:
    """The factors vanish at known places, and the -1 moves each by next to nothing."""
    rng = random.Random(seed)
    sizes = ["1/n", "1/sqrt(n)", "1", "log(n)", "sqrt(n)", "n/log(n)", "n"]
    places = [f"{rng.randint(1, 4)}*{sizes[k]}" for k in sorted(rng.sample(range(len(sizes)), 3))]
    equation = "n^9*" + "*".join(f"(y - {place})" for place in places) + " == 1"
    assert same(sb.rate(equation, "n -> oo", solve_for="y").leading, places[-1])


def test_a_pole_is_no_solution() -> None:
    assert sb.rate("1/(y - n) + y - n == 0", "n -> oo", solve_for="y").leading is None


@pytest.mark.parametrize(
    ("formula", "unknown", "terms", "expansion"),
    [
        ("factorial(n)*exp(n)/n^n", None, 3, "sqrt(2*pi*n)*(1 + 1/(12*n) + 1/(288*n^2))"),
        ("Sum(t^2, (t, 1, n))", None, 9, "n*(n + 1)*(2*n + 1)/6"),
        ("y*exp(y) == n", "y", 3, "log(n) - log(log(n)) + log(log(n))/log(n)"),
        (f"n*({KL}) == a", "q", 3, "p + sqrt(2*a*p*(1 - p)/n) + a*(1 - 2*p)/(3*n)"),
    ],
)
def test_further_terms(formula: str, unknown: str | None, terms: int, expansion: str) -> None:
    assert same(sb.rate(formula, "n -> oo", unknown, "p < 1", terms).expansion, expansion)


def test_each_further_term_of_a_sample_size_brings_it_nearer() -> None:
    equation = "4*(2*e*m/3)^3*exp(-eps^2*m/8) == 1/20"
    sizes = [sb.rate(equation, "eps -> 0", "m", terms=k).expansion for k in (1, 2, 3, 5)]
    with mpmath.workdps(60):
        eps, log = mpmath.mpf(10) ** -200, mpmath.log
        scaled = mpmath.findroot(lambda u: 3 * log(2 * mpmath.e * u / eps**2 / 3) + log(80) - u / 8, 2e4)
        errors = [abs(sb.evaluate(size, {"eps": eps}) * eps**2 - scaled) for size in sizes]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < 0.01


def test_an_expansion_stops_where_rounding_hides_the_rest() -> None:
    found = sb.rate("ceiling(n + sqrt(n))", "n -> oo", terms=3)
    assert same(found.expansion, "n + sqrt(n)")
    assert "No further term" in str(found)


@pytest.mark.parametrize(
    ("formula", "unknown", "assume", "said"),
    [
        ("n^a + n^b", None, "", "If b > a, it is n^b"),
        ("y^a + y^b == n", "y", "", "how b compares with a"),
        ("a*n + 1", None, "a >= 0", "whether a = 0"),
        ("n^(d - 1) + 1", None, "d >= 1", "whether d = 1"),
        ("n*log(a) + 1", None, "", "depends"),
        ("y^2 - a*n*y + n^2 == 0", "y", "", "compares with 2"),
        ("sin(n)/n", None, "", "oscillation"),
        (r"\Pi_H(2n)/n", None, "", "put a bound in its place"),
        ("Integral(1/t^2, (t, -1, n))", None, "", "a pole"),
        ("Integral(1/t, (t, 0, n))", None, "", "not known to converge"),
        ("n + Sum(1/t, (t, 1, oo))", None, "", "not known to converge"),
        ("n + Sum(t^(-a), (t, 1, oo))", None, "", "If a > 1, it is n"),
        ("y + 1/y == 1/n", "y", "", "no dominant balance"),
        ("y^5 + n^4*y == 3*n^5", "y", "", "no closed form"),
    ],
)
def test_no_answer_comes_with_its_reason(formula: str, unknown: str | None, assume: str, said: str) -> None:
    found = sb.rate(formula, "n -> oo", unknown, assume)
    assert found.leading is None
    assert found.form("leading") is None
    assert said in str(found)


def test_the_order_drops_constants_and_may_exist_alone() -> None:
    assert same(sb.rate("3*d*log(n/d)/n", "n -> oo").order, "log(n)/n")
    doubling = sb.rate("2^ceiling(log2(n))", "n -> oo")
    assert doubling.leading is None
    assert same(doubling.order, "n")


def test_both_sides_of_a_finite_point_must_agree() -> None:
    assert same(sb.rate("1/(1 - g)", "g -> 1").leading, "1/(1 - g)")
    assert sb.rate("abs(g - 1)", "g -> 1").leading is None
    assert same(sb.rate("abs(g - 1)", "g -> 1", assume="g < 1").leading, "1 - g")


def test_an_assumption_on_the_limit_variable_holds_only_near_the_limit() -> None:
    """With m >= d and m large, d may still be below 1 or above it."""
    assert sb.rate("m^d + m", "m -> oo", assume="m >= d").leading is None
    assert sb.rate("u^a + u", "u -> 0", assume="u < a").leading is None
    found = sb.rate("u*(1 - p) + u^2", "u -> 0", assume="p > 0, p + u < 1")
    assert same(found.leading, "u*(1 - p)")
    assert list(map(str, found.conditions)) == ["p < 1"]
    assert sb.rate("u*(1 - p) + u^2", "u -> 0", assume="p - u < 1").leading is None


def test_an_equality_ties_a_parameter_to_the_limit() -> None:
    assert same(sb.rate("log(1/delta)/T", "T -> oo", assume="delta == 1/T").leading, "log(T)/T")


def test_the_users_own_symbols_come_back() -> None:
    assert {s.name for s in sb.rate("1/epsilon + 1", "epsilon -> 0").leading.free_symbols} == {"epsilon"}
    n = sympy.Symbol("n", positive=True)
    assert same(sb.rate(sympy.sqrt(n + 1) - sympy.sqrt(n), (n, sympy.oo)).leading, "1/(2*sqrt(n))")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"formula": "m/d", "limit": "d -> oo", "assume": "m >= d"}, "impossible while m ≥ d"),
        ({"formula": "log(1 - x)", "limit": "x -> oo"}, "x < 1"),
        ({"formula": "x", "limit": "n -> oo"}, "n does not occur"),
        ({"formula": "x*y == 1", "limit": "x -> oo"}, "solve_for"),
        ({"formula": "x*y == 1", "limit": "x -> oo", "solve_for": "x"}, "must differ"),
        ({"formula": "n^2", "limit": "n -> 0", "assume": "n in Z"}, "whole"),
        ({"formula": "n", "limit": "n -> oo", "terms": 0}, "terms must be"),
    ],
)
def test_bad_questions_are_refused(arguments: dict[str, object], said: str) -> None:
    with pytest.raises(sb.SymboundsError, match=said):
        sb.rate(**arguments)


def argument(found: object) -> str:
    return " ".join(text(step.words) for step in found.form("leading").steps)


def test_the_argument_shows_what_cancels_and_where_the_sign_changes() -> None:
    stirling = argument(sb.rate("log(factorial(n)) - n*log(n) + n", "n -> oo"))
    assert "Stirling" in stirling
    assert "cancel" in stirling
    assert "cross as that value is multiplied" in argument(sb.rate("y^2 + y == n", "n -> oo", "y"))
    double_root = argument(sb.rate("n*(y - 1)^2 == y", "n -> oo", "y"))
    assert "1 + 1/√n" in double_root
    assert "Rolle" in double_root


@pytest.mark.parametrize(
    ("equation", "leading"),
    [
        ("1/y + 2*exp(-(y - n)^2) == 1/sqrt(n)", "n"),  # it crosses at √n, and twice more near n
        ("y - 1 == 2*y*exp(-n*(y - sqrt(n))^2)", "sqrt(n)"),
    ],
)
def test_an_early_solution_is_not_taken_for_the_last(equation: str, leading: str) -> None:
    assert same(sb.rate(equation, "n -> oo", "y", timeout=None).leading, leading)


def test_a_pair_of_solutions_that_balance_misses_is_not_overlooked(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(Balancer, "sizes", lambda self, f: [Scale()])  # so only y near 1 is proposed
    assert same(sb.rate("(y - 1)*(y^2 + n) == 1/n", "n -> oo", "y").leading, "1")
    found = sb.rate("(y - 1)*(y - n)*(y - 2*n) == 1", "n -> oo", "y")
    assert found.leading is None
    assert "a later one could not be ruled out" in str(found)


@pytest.mark.parametrize(
    ("equation", "assume", "leading"),
    [
        ("factorial(y)*2^(-y) == n", "", "log(n)/log(log(n))"),
        ("n^y/factorial(y) == 1", "", "e*n"),
        ("binomial(y, d)*exp(-y/n) == a", "y >= d", "d*n*log(n)"),
        ("n*ceiling(log2(y)) == y", "", "n*log(n)/log(2)"),
        ("y + sin(y) == n", "", "n"),
        ("y^2 == sqrt(min(d*y^2, 1)/n)", "", "sqrt(d/n)"),
        ("max(1/y, 2*exp(-(y - n)^2)) == 1/sqrt(n)", "", "n"),
        ("n*(1 + Sum(1/t, (t, 1, y))) == Sum(1/sqrt(t), (t, 1, y))", "", "(n*log(n))^2"),
        ("Sum((1 - 1/n)^t, (t, 0, y)) == n/2", "", "n*log(2)"),
        ("Integral(sqrt(log(1/t)), (t, 0, y)) == sqrt(n)*y^2", "y < 1", "sqrt(log(n)/(2*n))"),
        ("y^d*erfc(sqrt(y/n)) == a", "", "d*n*log(n)"),
        ("zeta(1 + y) == n", "", "1/n"),
    ],
)
def test_later_solutions_are_ruled_out_under_special_functions(
    equation: str, assume: str, leading: str
) -> None:
    assert same(sb.rate(equation, "n -> oo", "y", assume, timeout=None).leading, leading)


@pytest.mark.parametrize(
    "equation",
    [
        "1/y + max(0, 1 - abs(y - n)) == 1/sqrt(n)",  # it crosses at √n, and twice more near n
        "sin(y) == 1/n",
        "y - floor(y) == 1/n",
        "1/y + 1 + sin(y) == 1/n",
    ],
)
def test_a_solution_with_later_ones_is_no_answer(equation: str) -> None:
    assert sb.rate(equation, "n -> oo", "y").leading in (None, sb.parse("n"))


@pytest.mark.parametrize(
    ("equation", "expansion"),
    [("(y - n - 1)*((y - n)^2 - n) == 1/n", "n + sqrt(n)"), ("(y - n)*((y - n)^2 - 1) == 0", "n + 1")],
)
def test_of_solutions_that_share_a_leading_term_the_last_is_expanded(equation: str, expansion: str) -> None:
    assert same(sb.rate(equation, "n -> oo", "y", terms=2).expansion, expansion)


def test_a_sign_change_across_a_gap_in_the_domain_is_no_solution() -> None:
    assert sb.rate("y == n", "n -> oo", "y", "(y - n)^2 >= 1").leading is None


@pytest.mark.parametrize(
    ("formula", "constant"),
    [
        ("Sum(max(10 - t, 0), (t, 1, n))", 45),
        ("Sum(min(t, 10), (t, 1, n)) - 10*n", -45),
        ("Sum(ceiling(3/t), (t, 1, n)) - n", 3),
        ("Integral(min(1, 1/t^2), (t, 1/2, n))", 1.5),
        ("Integral(abs(t), (t, -1, n)) - n^2/2", 0.5),
    ],
)
def test_early_terms_count_towards_the_constant_of_a_sum(formula: str, constant: float) -> None:
    """The constant may be left open, or given as a series. Then 200 terms of it are taken."""
    leading = sb.rate(formula, "n -> oo").leading
    assert leading is None or float(leading.subs(sympy.oo, 200).doit()) == pytest.approx(constant, rel=1e-2)


@pytest.mark.parametrize(
    ("formula", "slope"),
    [("Sum(1/(1 + (j/n)^2), (j, 1, n))", mpmath.pi / 4), ("Sum(sin(j/n), (j, 1, n))", 1 - mpmath.cos(1))],
)
def test_a_riemann_sum_has_an_integral_for_its_constant(formula: str, slope: float) -> None:
    assert sb.evaluate(sb.rate(formula, "n -> oo").leading, {"n": 1}) == pytest.approx(slope)


@pytest.mark.parametrize(
    ("objective", "stationary", "minimum"),
    [
        ("1/y + sqrt(y/n)", "1/y^2 == 1/(2*sqrt(y*n))", "3/(4*n)^(1/3)"),
        ("exp(-y*n) + a*y", "n*exp(-y*n) == a", "a*log(n)/n"),
        ("y^s + 1/(n*y)", "s*y^(s - 1) == 1/(n*y^2)", "(1 + s)*(s*n)^(-s/(s + 1))"),
        ("y^2 - 2*n*y + n^2 + 2*y", "2*y - 2*n + 2 == 0", "2*n"),
    ],
)
def test_the_rate_of_a_minimum(objective: str, stationary: str, minimum: str) -> None:
    domain = read_domain("y > 0, n > 0, a > 0, s > 0")
    found = rate_along(
        read_formula(objective), read_relation(stationary), read_name("y"), read_limit("n -> oo"), domain
    )
    assert same(found.leading, minimum)


def test_limits_and_rates_for_the_other_verbs() -> None:
    limit, domain = read_limit("n -> oo"), read_domain("n > 0, a > 0")

    def value(formula: str) -> object:
        return limit_of(read_formula(formula), limit, domain)

    assert same(to_sympy(value("(1 + a/n)^n + sin(n)/n")), "exp(a)")
    assert (value("n^a + n"), value("log(1/n)")) == (INFINITY, -INFINITY)
    assert (value("n^a - n"), value("sin(n)")) == (None, None)
    assert rate_of(read_formula("a + 1/n"), limit, domain).limit == "n → ∞"
