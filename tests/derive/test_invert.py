"""Thresholds and forms against values that are known independently."""

import math
from fractions import Fraction

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.core.deadline import in_all
from symbounds.notation.text import plain

UNIT = ["0 < eps < 1", "0 < delta < 1"]
VC = "4*(2*e*m/d)^d * exp(-eps^2*m/8) <= delta"
TEXTBOOK = {"d": 10, "eps": "0.1", "delta": "0.05"}


@pytest.fixture(scope="module")
def vc():
    return sb.invert(VC, "m", assume=["m in Z", "m >= d", "d >= 1", *UNIT], timeout=None)


def value(formula, values):
    return sb.evaluate(
        formula, {k: v for k, v in values.items() if sympy.Symbol(k) in formula.free_symbols}, 30
    )


def test_the_threshold_is_the_last_crossing():
    size = sb.invert(VC, "m", assume=["m in Z", "d >= 1", *UNIT])
    assert size.at(TEXTBOOK) == 89880  # it holds at m = 1 as well
    assert size.direction == ">="


def test_the_forms_of_the_vc_sample_size(vc):
    assert 89879 < value(vc.exact, TEXTBOOK) < 89880
    assert 89880 <= value(vc.explicit, TEXTBOOK) < 1.02 * 89880
    assert vc.simple.equals(sb.parse("10/eps^2*(d*log(80/eps^2) + log(4/delta))"))
    assert not vc.explicit.has(sympy.LambertW)
    assert vc.conditions == []


def test_a_sufficient_form_comes_with_a_proof_of_that_very_claim(vc):
    for name in ("explicit", "simple"):
        proof, form = vc.proof(name), vc.form(name)
        assert sb.verify(proof)
        assert proof.statements[0].claim == vc.relation
        assert proof.statements[0].domain == vc.domain.where(vc.unknown >= form.formula)
        assert form.steps


def test_rate_and_order(vc):
    assert vc.rate.leading.equals(sb.parse("16*d*log(1/eps)/eps^2"))
    assert vc.rate_in("delta -> 0").leading.equals(sb.parse("8*log(1/delta)/eps^2"))
    assert vc.order.equals(sb.parse("(d*log(2/eps) + log(1/delta))/eps^2"))
    assert sb.verify(vc.proof("order"))


def test_the_summary_has_the_numbers_and_the_slack(vc):
    shown = str(vc.summary(TEXTBOOK))
    assert all(part in shown for part in ("89880", "94254", "+4.9%", "89879.96", "where L ="))


def test_the_authors_own_size_is_proved_or_refuted(vc):
    assert vc.suffices("16/eps^2*(d*log(80/eps^2) + log(4/delta))").steps
    with pytest.raises(sb.SymboundsError, match=r"is not sufficient .* the left side is"):
        vc.suffices("4/eps^2*(d*log(80/eps^2) + log(4/delta))")
    with pytest.raises(sb.SymboundsError, match="formula in the parameters"):
        vc.suffices("m + 1")


def test_which_hypotheses_a_size_meets_by_itself():
    size = sb.invert("2*exp(-2*m*eps^2) <= delta", "m", assume=["m >= 1/(4*eps^2)", "m <= 1000/eps^9", *UNIT])
    assert [proof is not None for proof in size.meets().values()] == [True, False]


@pytest.mark.parametrize(
    ("inequality", "unknown", "assume", "values", "direction", "root"),
    [
        (
            "2*exp(-2*m*eps^2) <= delta",
            "eps",
            ["delta < 1"],
            {"m": 50, "delta": "0.02"},
            ">=",
            "sqrt(log(100)/100)",
        ),
        ("2*exp(-2*m*eps^2) <= delta", "delta", [], {"m": 50, "eps": "0.1"}, ">=", "2/e"),
        ("a/sqrt(n) + b/n <= eps", "n", [], {"a": 1, "b": 2, "eps": 1}, ">=", "4"),
        ("eta*L + eta^2 <= c", "eta", [], {"L": 1, "c": 6}, "<=", "2"),
        ("x*log(x) >= K", "x", ["x >= 1"], {"K": "e"}, ">=", "e"),
        ("x*exp(x) <= K", "x", [], {"K": "2*e^2"}, "<=", "2"),
        ("x >= a*log(x)^2", "x", ["a >= 2"], {"a": "e^4/16"}, ">=", "e^4"),
        ("x^p >= a*log(x)", "x", ["a*1/p >= 3"], {"a": "e^2/4", "p": "1/2"}, ">=", "e^4"),
        ("Min(a/n, b/sqrt(n)) <= eps", "n", [], {"a": 10, "b": 1, "eps": "1/2"}, ">=", "4"),
        ("Max(a/n, b/sqrt(n)) <= eps", "n", [], {"a": 10, "b": 1, "eps": "1/2"}, ">=", "20"),
        ("d*log(e*m/d) <= K", "d", ["d <= m", "K < m"], {"m": "e^2", "K": 3}, "<=", "1"),
    ],
)
def test_any_unknown_in_either_direction(inequality, unknown, assume, values, direction, root):
    size, root = sb.invert(inequality, unknown, assume=assume, timeout=None), sb.evaluate(root, digits=30)
    assert size.direction == direction
    assert mpmath.almosteq(size.at(values, digits=30), root, 1e-14)
    assert mpmath.almosteq(value(size.exact, values), root, 1e-14)
    for form in (size.explicit, size.simple):
        assert 1 - 1e-14 <= (value(form, values) / root) ** (1 if direction == ">=" else -1) <= 3


@pytest.mark.parametrize(
    ("inequality", "assume", "values"),
    [
        ("1/(x - 1) <= a", ["x > 0"], {"a": "1/7"}),  # a denominator of either sign
        ("max(3 - x, 1/2)^2 <= a", ["a >= 1/4"], {"a": 4}),  # the square is not monotone at the loser
        ("max(3 - x, 1/2)^2 <= a", ["a >= 1/4"], {"a": 100}),
        ("a/x <= 1", ["x >= 1", "a > 1 - 10^(-20)"], {"a": "1 - 10^(-21)"}),  # too narrow for sampling
        ("x >= 1 + (a - 777)^2 - 10^(-9)", ["x >= 1"], {"a": 777}),
        ("x*exp(-x) <= a", ["x >= 3"], {"a": "1/3"}),
    ],
)
def test_an_exact_form_is_the_threshold(inequality, assume, values):
    size = sb.invert(inequality, "x", assume=assume, timeout=None)
    assert abs(value(size.exact, values) - size.at(values, digits=30)) < 1e-25


@pytest.mark.parametrize(
    ("inequality", "assume", "values", "direction"),
    [
        ("x/log(x) <= a", ["x >= 3", "a >= 3"], {"a": 1000}, "<="),
        ("x*log(e*p/x) >= n", ["x <= p", "n >= 1", "p > n"], {"n": 10, "p": 1000}, ">="),
        ("x*exp(1 - x) > a", ["x <= 1", "a < 1"], {"a": "0.01"}, ">="),
    ],
)
def test_an_inequality_that_holds_between_two_roots(inequality, assume, values, direction):
    size = sb.invert(inequality, "x", assume=assume, timeout=None)
    root = size.at(values, digits=30)
    assert size.direction == direction
    assert abs(value(size.exact, values) / root - 1) < 1e-14
    assert 1 <= (value(size.explicit, values) / root) ** (1 if direction == ">=" else -1) < 1.05


def test_a_denominator_is_not_cleared_without_its_sign():
    with pytest.raises(sb.SymboundsError, match="fails at both ends"):  # it holds just above 3, and no more
        sb.invert("1/(x - 3) >= a", "x", assume=["x >= 1", "a >= 1"], timeout=None)


@pytest.mark.parametrize(
    ("inequality", "assume", "values", "most"),
    [
        ("(m*B^2)^(d*log(e*m*B/d))*exp(-eps*m) <= delta", ["m >= d", "d >= 1", "B >= 1", *UNIT], {"B": 3}, 2),
        ("Sum(binomial(m, i), (i, 1, d))*exp(-eps*m) <= delta", ["m in Z", "d in Z", "m >= d", *UNIT], {}, 2),
        ("sqrt((log(log(2*m)) + 0.72*log(5.2*d/delta))/m) <= eps", ["m >= 2", "d >= 1", *UNIT], {}, 2),
        ("log(m)^(d + 1)/m <= eps^2", ["m >= 3", "d >= 1", "eps < 1"], {}, 3),
        ("sqrt(log(m)/m) + log(m)^2/m <= eps", ["m >= 2", "eps < 1"], {"eps": "0.001"}, 3),
    ],
)
def test_a_simple_form_is_near_the_threshold(inequality, assume, values, most):
    size = sb.invert(inequality, "m", assume=assume, timeout=None)
    point = {k: v for k, v in (TEXTBOOK | values).items() if k in map(plain, size.parameters)}
    assert 1 <= value(size.simple, point) / size.at(point) <= most


@pytest.mark.parametrize(
    ("inequality", "assume", "order"),
    [
        ("exp(m*(log(1 + eps) - eps)/2) <= 1/n^2", ["eps < 1", "n >= 2"], "log(n)/eps^2"),
        ("((sqrt(k) - 1)/(sqrt(k) + 1))^m <= eps/2", ["eps < 1", "k > 1"], "sqrt(k)*log(2/eps)"),
        ("R*exp(-m/k) <= s^2/m", ["k >= 1", "R*k > 3*s^2"], "k*log(R*k/s^2)"),
        ("2*log(log(m))/m <= eps^2", ["m > e", "eps <= 1/4"], "log(log(1/eps))/eps^2"),
        ("H*log(m)^3/m <= eps", ["m in Z", "m >= 2", "H >= 1", "eps < 1"], "H*log(2*H/eps)^3/eps"),
        ("a/m + b/sqrt(m) + (c/m)^(2/3) <= eps", ["eps < 1"], "a/eps + b^2/eps^2 + c/eps^(3/2)"),
        ("1 - m - exp(-a*m) <= 0", ["a > 1"], "1"),
    ],
)
def test_orders_as_abstracts_quote_them(inequality, assume, order):
    assert sb.invert(inequality, "m", assume=assume, timeout=None).order.equals(sb.parse(order))


def test_an_order_heeds_a_limit_that_sampling_never_sees_to_matter():
    size = sb.invert("10^40*a*x <= 1", "x", ["x <= b", "a >= 1", "b <= 1"], timeout=None)
    values = {"a": 1, "b": "1e-90"}
    assert value(size.order, values) <= 10 * size.at(values)


def test_a_whole_threshold_that_may_be_zero_has_no_lower_order():
    size = sb.invert("a*d <= n", "d", ["d in Z", "d >= 0"], timeout=None)
    assert (size.at("a=2, n=1"), size.order) == (0, None)
    assert sb.invert("a*d <= n", "d", ["d in Z", "d >= 1"], timeout=None).order == sb.parse("n/a")


def test_a_hypothesis_that_is_no_limit_still_binds_the_forms():
    size = sb.invert("a/x <= 1", "x", ["x*log(x) + x^2 >= 50"], timeout=None)
    assert (size.exact, size.order) == (sb.parse("a"), None)
    (condition,) = size.conditions
    assert [bool(condition.subs("a", a)) for a in (1, 10)] == [False, True]


@pytest.mark.parametrize(
    ("inequality", "assume", "limit", "leading"),
    [
        ("x*(x - 5)^2 <= eps", ["eps < 1"], "eps -> 0", "eps/25"),  # the first of three roots, not the last
        ("(x - a)^2*(x - sqrt(a)) >= 0", ["a > 2"], "a -> oo", "sqrt(a)"),  # the sides only touch at a
    ],
)
def test_a_rate_is_that_of_the_threshold(inequality, assume, limit, leading):
    assert sb.invert(inequality, "x", assume, timeout=None).rate_in(limit).leading == sb.parse(leading)


def test_a_bounded_root_gives_a_whole_unknown_no_rate():
    size = sb.invert("(5/2 + eps)/m <= 1", "m", ["m in Z"], timeout=None)
    assert size.at("eps=0.001") == 3
    with pytest.raises(sb.SymboundsError, match="rounding m may change"):
        size.rate_in("eps -> 0")


def test_each_row_says_when_time_ran_out():
    size = sb.invert(VC, "m", ["m in Z", "d >= 1", *UNIT])
    with in_all(0):
        lines = str(size).splitlines()
    assert [line.split()[0] for line in lines if "time ran out" in line] == [
        "simple",
        "explicit",
        "exact",
        "rate",
        "order",
    ]


def binomial_tail(n, p, indices):
    return sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in indices)


def test_the_size_of_a_majority_vote():
    tail = "Sum(binomial(n, i)*p^i*(1 - p)^(n - i), (i, ceiling(n/2), n)) <= delta"
    size = sb.invert(tail, "n", ["n in Z", "n >= 1", "p < 1/2", "delta < 1"], timeout=None)
    p, values = Fraction(3, 10), {"p": "0.3", "delta": "0.01"}
    least = 1 + max(n for n in range(1, 150) if binomial_tail(n, p, range((n + 1) // 2, n + 1)) > 0.01)
    assert size.at(values) == least <= value(size.simple, values) <= 3 * least


def test_the_quantile_of_an_upper_binomial_tail():
    tail = "Sum(binomial(n, i)*p^i*(1 - p)^(n - i), (i, k, n)) <= delta"
    size = sb.invert(tail, "k", ["n in Z", "k in Z", "p < 1", "delta < 1"], timeout=None)
    least = min(k for k in range(200) if binomial_tail(200, Fraction(3, 10), range(k, 201)) <= 0.01)
    assert size.at("n=200, p=0.3, delta=0.01") == least
    assert size.simple.equals(sb.parse("n*p + sqrt(n*log(1/delta)/2)"))


def test_where_it_holds_everywhere_the_forms_say_so():
    size = sb.invert("a*log(m)/m <= eps", "m", assume=["m in Z", "m >= 1", "eps < 1"], timeout=None)
    values = {"a": "1/4", "eps": "1/10"}
    assert size.at(values) == 1 == value(size.exact, values) == value(size.explicit, values)
    assert size.conditions == []


def test_a_strict_inequality_holds_at_the_form_itself():
    size = sb.invert("a/m < 1", "m", assume=["m in Z"])
    assert size.at({"a": 7}) == 8 == value(size.explicit, {"a": 7})


@pytest.mark.parametrize(
    ("inequality", "assume", "values", "least"),
    [  # each threshold was found by trying whole numbers in exact or high-precision arithmetic
        ("R^m/factorial(m) <= eps", [], {"R": 5, "eps": "0.1"}, 14),
        (
            "binomial(m, d)*(1 - eps)^(m - d) <= delta",
            ["m >= d"],
            {"d": 3, "eps": "0.1", "delta": "0.05"},
            159,
        ),
        ("K*Sum(binomial(m, i), (i, 0, d)) < 2^m", ["K >= 2"], {"K": 2, "d": 3}, 8),
        ("(d*log(m)^2 + log(1/delta))/m <= eps", [], {"d": 3, "eps": "0.1", "delta": "0.05"}, 1687),
    ],
)
def test_bounds_with_no_closed_form(inequality, assume, values, least):
    ranges = {"d": ["d in Z", "d >= 1"], "eps": UNIT[:1], "delta": UNIT[1:]}
    assume = ["m in Z", "m >= 1", *assume, *(r for name in values for r in ranges.get(name, []))]
    size = sb.invert(inequality, "m", assume=assume, timeout=None)
    assert size.at(values) == least
    assert size.exact is None
    assert "no closed form" in plain(size.reason("exact"))
    assert least <= mpmath.ceil(value(size.explicit, values)) <= 1.4 * least


@pytest.mark.parametrize(
    ("inequality", "unknown", "message"),
    [
        ("c + 1/sqrt(m) <= eps", "m", r'Add "(c < eps|eps > c)"'),
        ("2 + 1/m <= 1", "m", "no m is large enough"),
        ("a/m <= eps", "n", "does not occur"),
        ("a/m = eps", "m", "Write it as an inequality"),
        (r"\Pi_H(2m) e^{-m} \le \delta", "m", "Put a bound in its place"),
    ],
)
def test_a_question_with_no_answer_gets_its_cause(inequality, unknown, message):
    with pytest.raises(sb.SymboundsError, match=message):
        str(sb.invert(inequality, unknown))


def test_values_settle_whether_there_is_a_threshold():
    size = sb.invert("c + 1/m <= eps", "m")
    assert size.at({"c": "0.1", "eps": "0.2"}) == 10
    with pytest.raises(sb.SymboundsError, match="fails for all large m"):
        size.at({"c": "0.3", "eps": "0.2"})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({**TEXTBOOK, "eps": 2}, "the assumption ε < 1 fails"),
        ({"d": 10, "eps": Fraction(1, 10)}, "a value is needed for δ"),
        ({**TEXTBOOK, "m": 5}, "m is what varies"),
    ],
)
def test_values_are_checked(vc, values, message):
    with pytest.raises(sb.SymboundsError, match=message):
        vc.at(values)


def test_the_trend_gives_the_direction_on_a_bounded_range():
    sparsity = sb.invert("s*sqrt(k*log(p/k)/n) <= eps", "k", ["k in Z", "1 <= k <= p/e", "p >= 3"])
    largest = max(k for k in range(1, 368) if k * math.log(1000 / k) <= 100)
    assert (sparsity.direction, sparsity.at("s=1, p=1000, n=10000, eps=0.1")) == ("<=", largest)


def test_a_bounded_range_that_is_usually_too_short_has_a_threshold_where_it_is_not():
    size = sb.invert("sqrt(d/n) <= eps/100000", "n", ["n in Z", "1 <= n <= N", "N >= 2"])
    assert size.at("d=1, eps=1, N=10^11") == 10**10


def test_an_early_crossing_does_not_give_the_rate():
    size = sb.invert("log(n)/n <= eps", "n", ["1 <= n <= 10^6"])
    assert size.rate is None
    with pytest.raises(sb.SymboundsError, match="no threshold"):
        size.rate_in("eps -> 0")


def test_the_usual_limit_is_in_the_sample_size():
    radius = sb.invert("2*exp(-n*t^2/(2*v + 2*b*t/3)) <= delta", "t", ["delta < 1"])
    assert "n → ∞" in str(radius.rate)


def test_a_quadratic_on_one_side_of_its_vertex():
    step = sb.invert("eta*(1 - L*eta/2) >= c", "eta", ["eta <= 1/L", "2*L*c < 1"], timeout=None)
    for form in (step.exact, step.simple):
        assert value(form, {"L": 1, "c": "3/8"}) == 0.5
    assert step.order is not None


def test_the_count_in_a_lower_tail():
    tail = "Sum(binomial(n, i)*p^i*(1 - p)^(n - i), (i, 0, k)) <= delta"
    count = sb.invert(tail, "k", ["n in Z", "k in Z", "k >= 0", "p < 1", "delta < 1"], timeout=None)
    point = {"n": 200, "p": "1/2", "delta": "1/100"}
    largest = max(k for k in range(200) if 100 * sum(math.comb(200, i) for i in range(k + 1)) <= 2**200)
    assert count.at(point) == largest
    assert value(count.simple, point) == pytest.approx(100 - math.sqrt(100 * math.log(100)))


@pytest.mark.parametrize(
    ("inequality", "unknown", "assume", "order"),
    [
        ("2^d <= (e*d/k)^k", "d", ["d >= k", "k >= 1"], "k"),
        ("eta*L <= 5*c", "eta", ["eta <= 1"], "min(1, c/L)"),
        (
            "1/n + sqrt((n*k*log(n*l) - log(delta))/l) <= eps",
            "l",
            ["l in Z", "l >= 1", "n >= 2", "k >= 1", "n*eps > 1", *UNIT],
            "n^2*(k*n*log(k*n^4/(eps*n - 1)^2) + log(1/delta))/(eps*n - 1)^2",
        ),
    ],
)
def test_an_order_is_neither_weak_nor_padded(inequality, unknown, assume, order):
    point = {"k": 3, "L": 7, "c": 2, "n": 20, "eps": "0.1", "delta": "0.05"}
    found = sb.invert(inequality, unknown, assume, timeout=None).order
    assert mpmath.almosteq(value(found, point), value(sb.parse(order), point), 1e-14)


@pytest.mark.parametrize(
    ("inequality", "assume", "threshold"),
    [
        ("x <= x^2", "", 1),
        ("sqrt(x) <= x", "", 1),
        ("2*x <= x*exp(x)", "", 0.6931471805599453),
        ("x^2 <= x^4", "-3 < x < 0", -1),
    ],
)
def test_sides_that_both_vanish_at_an_open_end(inequality, assume, threshold):
    assert float(sb.invert(inequality, "x", assume).at({})) == pytest.approx(threshold)


def test_an_unknown_that_is_assumed_negative_is_not_made_positive():
    size = sb.invert("x + 2 <= x^2", "x", "x < 0")
    assert (size.direction, size.at(), size.exact) == ("<=", -1, -1)


@pytest.mark.parametrize(
    ("inequality", "assume", "expected"),
    [
        ("1/m <= 1/2", "m in Z, m*log(m) >= 100", 30),
        ("1/m <= 1/10", "m in Z, m != 10", 11),
        ("1/(3 - m) <= 2*m^3", "m > 0", 3),
        ("ceiling(4/m) > 1/2", "m > 1", 1),
    ],
)
def test_a_threshold_at_the_edge_of_what_is_allowed(inequality, assume, expected):
    assert sb.invert(inequality, "m", assume).at() == expected


@pytest.mark.parametrize(
    ("inequality", "assume", "order"),
    [
        ("n^2*exp(-m*(eps^2/4 - eps^3/6)) <= delta", ["n >= 2", *UNIT], "log(n/delta)/eps^2"),
        ("2*sqrt(d/m) + d/m <= eps", ["d >= 1", "eps < 1"], "d/eps^2"),
        ("sqrt(1/(m*(1 - g)^3)) + 1/(m*(1 - g)^2) <= eps", ["g < 1", "eps < 1"], "1/(eps^2*(1 - g)^3)"),
    ],
)
def test_an_order_has_no_bounded_factor(inequality, assume, order):
    assert sb.invert(inequality, "m", ["m in Z", *assume], timeout=None).order.equals(sb.parse(order))


def test_a_size_has_no_negative_bracket():
    size = sb.invert("sqrt(1/(m*(1 - g)^3)) + 1/(m*(1 - g)^2) <= eps", "m", "g < 1", timeout=None)
    assert "g - 1" not in plain(size.form("simple").formula)


def test_an_order_is_never_negative():
    size = sb.invert("(2^k - 2)*exp(-n) <= delta", "k", "k in Z, k >= 2, delta < 1", timeout=None)
    assert 0 < value(size.order, {"n": 10, "delta": "0.5"})


def test_advanced_composition_keeps_its_small_term_small():
    spent = "sqrt(2*k*log(1/delta))*x + k*x*(exp(x) - 1) <= eps"
    share, values = (
        sb.invert(spent, "x", ["k >= 1", *UNIT], timeout=None),
        {"k": 100, "eps": 0.5, "delta": 1e-5},
    )
    root = mpmath.findroot(
        lambda x: math.sqrt(200 * math.log(1e5)) * x + 100 * x * mpmath.expm1(x) - 0.5, 0.01
    )
    assert 0.95 * root < value(share.explicit, values) <= root


def test_failing_at_both_ends_needs_no_search_for_a_formula():
    with pytest.raises(sb.SymboundsError, match="both ends"):
        sb.invert("max(0, 10 - x)/2 > log(x)^2", "x")


def test_a_power_of_a_sum_is_undone_whole():
    bloom = sb.invert("(1 - exp(-h*n/m))^h <= delta", "m", "0 < delta < 1")
    for form in (bloom.exact, bloom.simple):
        assert float(sb.evaluate(form, "h=7, n=1000, delta=0.01")) == pytest.approx(9592.954717)
    square = sb.invert("(1 - exp(-1/m))^2 < delta", "m", "0 < delta < 1")
    assert float(sb.evaluate(square.exact, "delta=1/4")) == pytest.approx(1.4426950409)
    assert "(-1)" not in str(square)
