"""Optima against the textbook's formulas, and against values computed independently with mpmath."""

import subprocess
import sys

import mpmath
import pytest
import sympy

import symbounds as sb
from symbounds.notation.text import text

NETWORK = ["n >= 1", "l >= 2", "k >= 1", "0 < delta < 1"]
NIYOGI_GIROSI = "a/n + b*sqrt((n*k*log(n*l) - log(delta))/l)"
FIGURE = {"a": "1/100", "b": "3/5000", "k": 5, "delta": "1/100"}


def value(formula, point):
    formula = sb.parse(formula) if isinstance(formula, str) else formula
    return sb.evaluate(formula, {s.name: point[s.name] for s in formula.free_symbols}, digits=30)


def agree(found, expected, digits=22):
    with mpmath.workdps(40):
        return abs(found - mpmath.mpf(expected)) <= abs(mpmath.mpf(expected)) * mpmath.mpf(10) ** -digits


def same(found, expected, *points):
    return all(agree(value(found, point), value(expected, point)) for point in points)


@pytest.mark.parametrize(
    ("objective", "assume", "argmin", "minimum", "points"),
    [
        ("exp(n*x^2/8 - x*t)", [], "4*t/n", "exp(-2*t^2/n)", [{"n": 100, "t": 15}]),
        (
            "log(1 - p + p*exp(x)) - x*q",
            ["0 < p < q < 1"],
            "log(q*(1 - p)/(p*(1 - q)))",
            "-q*log(q/p) - (1 - q)*log((1 - q)/(1 - p))",
            [{"p": 0.1, "q": 0.3}],
        ),
        (
            "L/x + x*v/(2*(1 - c*x))",
            ["x < 1/c"],
            "1/(c + sqrt(v/(2*L)))",
            "sqrt(2*v*L) + c*L",
            [{"L": 3, "v": 2, "c": 0.5}, {"L": 1, "v": 2, "c": 1}],
        ),
        (
            "max(abs(1 - x*mu), abs(1 - x*L))",
            ["L > mu"],
            "2/(L + mu)",
            "(L - mu)/(L + mu)",
            [{"L": 3, "mu": 1}],
        ),
        (
            "x^(2*s) + 1/(n*x^d)",
            [],
            "(d/(2*s*n))^(1/(2*s + d))",
            "(1 + 2*s/d)*(d/(2*s*n))^(2*s/(2*s + d))",
            [{"s": 1.5, "d": 2, "n": 100}],
        ),
        ("(1 - exp(-x/b))^x", [], "b*log(2)", "2^(-b*log(2))", [{"b": 8}]),
        ("(v + x^2)/(t + x)^2", ["x >= 0"], "v/t", "v/(v + t^2)", [{"v": 2, "t": 3}]),
        ("a/x + x", ["x <= b", "x <= 2"], "min(sqrt(a), b, 2)", None, [{"a": 9, "b": b} for b in (1, 5)]),
        ("mu*(exp(x) - 1) - x*k", ["x >= 0"], "max(0, log(k/mu))", None, [{"mu": 2, "k": k} for k in (1, 5)]),
        ("x*(1 - x)", ["0 <= x <= b"], None, "min(0, b - b^2)", [{"b": b} for b in (0.25, 0.75, 2)]),
        ("(x - a)^4 + x", ["x >= 0"], "max(0, a - 4^(-1/3))", None, [{"a": a} for a in (0.25, 3)]),
        (
            "(x - a)^2/2 + c*abs(x)",
            ["x >= -9", "-5 <= a <= 5"],
            "sign(a)*max(abs(a) - c, 0)",
            None,
            [{"a": a, "c": 1} for a in (-3, 0.5, 3)],
        ),
    ],
)
def test_closed_forms_of_the_textbooks(objective, assume, argmin, minimum, points):
    best = sb.optimize(objective, "x", assume)
    assert argmin is None or same(best.argmin, argmin, *points)
    assert minimum is None or same(best.minimum, minimum, *points)
    for point in points:
        place, least = best.at(point, digits=25)
        assert agree(place, value(best.argmin, point)) and agree(least, value(best.minimum, point))


@pytest.mark.parametrize(
    ("objective", "slope", "points"),
    [
        ("(x + a)/(1 - exp(-x))", lambda x, a: mpmath.exp(x) - 1 - x - a, [0.01, 5]),  # W on branch -1
        ("(exp(x + a) - 1)/x", lambda x, a: (x - 1) * mpmath.exp(x + a) + 1, [0.01, 5]),  # and on branch 0
        ("a/x + x + x^2", lambda x, a: 2 * x**3 + x**2 - a, [0.01, 5]),  # three real roots, and one
        ("x^4/4 + x^2 - a*x", lambda x, a: x**3 + 2 * x - a, [0.01, 5]),
    ],
)
def test_lambert_and_cardano_take_the_right_root(objective, slope, points):
    best = sb.optimize(objective, "x")
    assert list(map(str, best.conditions)) == ["a > 0"]
    for a in points:
        with mpmath.workdps(40):
            root = mpmath.findroot(lambda x, a=a: slope(x, mpmath.mpf(str(a))), (0.001, 9), solver="bisect")
        assert agree(value(best.argmin, {"a": a}), root)


def test_niyogi_and_girosi_give_a_cube_root_law():
    best = sb.optimize(NIYOGI_GIROSI, "n", NETWORK, limit="l -> oo")
    place, least = best.at({**FIGURE, "l": 100}, digits=25)
    assert agree(place, "13.39291685051015554010333") and agree(least, "0.002070398811304480862368518")
    assert best.argmin is None and "unknown in closed form" in str(best)
    point = {**FIGURE, "l": 10**6}
    assert same(best.argmin_rate.leading, "(3*a^2*l/(b^2*k*log(l)))^(1/3)", point)
    assert same(best.minimum_rate.leading, "(9*a*b^2*k*log(l)/l)^(1/3)", point)
    assert best.balanced.limiting_loss == 1
    assert best.choose("sqrt(l)").limiting_loss == sympy.oo
    assert "increases" in text(best.form("derivative").steps[-1].words)


def test_barron_gives_a_square_root_law():
    best = sb.optimize("a/n + b*n*k*log(l)/l", "n", ["l > 1"], limit="l -> oo")
    point = {**FIGURE, "l": 100}
    assert agree(value(best.argmin, point), "8.507785472762108337903289")
    assert agree(value(best.minimum, point), "0.002350788000476799618131418")
    assert same(best.argmin_rate.leading, "sqrt(a*l/(b*k*log(l)))", point)
    assert same(best.derivative, "b*k*log(l)/l - a/n^2", {**point, "n": 3})
    assert "negative before" in text(best.form("argmin").steps[1].words)


def test_whole_network_size():
    best = sb.optimize(NIYOGI_GIROSI, "n", [*NETWORK, "n in Z"], limit="l -> oo")
    place, least = best.at({**FIGURE, "l": 500}, digits=25)
    assert (type(place), place) == (int, 21) and agree(least, "0.001314823883029555014006692")
    assert same(best.argmin_rate.leading, "(3*a^2*l/(b^2*k*log(l)))^(1/3)", {**FIGURE, "l": 500})


@pytest.mark.parametrize(
    ("objective", "cost"),
    [
        ("a/k + k", lambda k, a: a / k + k),
        ("a*exp(-k) + k", lambda k, a: a * mpmath.exp(-k) + k),
        ("a/sqrt(k) + k", lambda k, a: a / mpmath.sqrt(k) + k),
    ],
)
@pytest.mark.parametrize("top", [1, 2, 7])
def test_whole_closed_forms_agree_with_enumeration(objective, cost, top):
    best = sb.optimize(objective, "k", ["k in Z", "N in Z", "1 <= k <= N"])
    for a in (0.5, 2, 6, 6.5, 31, 4000):  # at 2 and 6, two values of a/k + k tie
        assert value(best.argmin, {"a": a, "N": top}) == min(range(1, top + 1), key=lambda k, a=a: cost(k, a))


def test_a_rate_at_the_boundary_is_not_that_of_the_stationary_point():
    best = sb.optimize("1/x + x*log(x + 2)/n", "x", ["x <= 5"], limit="n -> oo")
    assert (best.argmin_rate.leading, best.minimum_rate.leading) == (5, sympy.Rational(1, 5))


def test_no_rate_is_taken_from_a_local_minimum():
    best = sb.optimize("(x - 1)^2*(x - 3)^2 + log(x)/n + exp(x)/n", "x", ["x >= 1/2"], limit="n -> oo")
    assert best.at({"n": 10**6})[0] == pytest.approx(1, abs=1e-4)  # the last stationary point is near 3
    assert best.argmin_rate is None and "change sign only once" in str(best)


def test_maximum():
    best = sb.optimize("n*p*(1 - p)^(n - 1)", "p", ["p < 1", "n >= 2"], limit="n -> oo", maximize=True)
    assert best.argmax == best.argmin == sb.parse("1/n")
    assert best.maximum_rate.leading == sympy.exp(-1)
    assert agree(best.at({"n": 10}, digits=25)[1], "0.387420489")


def test_several_variables():
    best = sb.optimize("L/eta + eta*K*T/gamma + gamma*T", ["eta", "gamma"], limit="T -> oo")
    point = {"L": 2, "K": 5, "T": 10000}
    assert same(best.minimum, "3*(K*L*T^2)^(1/3)", point)
    assert same(best.argmin[1], "(K*L/T)^(1/3)", point) and same(
        best.argmin_rate[1].leading, best.argmin[1], point
    )
    (eta, gamma), least = best.at(point, digits=25)
    assert agree(eta, "0.002") and agree(gamma, "0.1") and agree(least, 3000)


def test_a_budget_split_between_two_variables():
    best = sb.optimize("a/x + b/y", ["x", "y"], ["x > 0", "y > 0", "x + y <= 1"])
    assert same(best.minimum, "(sqrt(a) + sqrt(b))^2", {"a": 2, "b": 7})


def test_the_last_variable_needs_no_closed_form():
    (x, y), _ = sb.optimize("3/(x*y) + x + exp(y) + y", ["x", "y"]).at(digits=25)
    with mpmath.workdps(40):
        root = mpmath.findroot(lambda y: (1 + mpmath.exp(y)) ** 2 * y**3 - 3, 1)
        assert agree(y, root) and agree(x, mpmath.sqrt(3 / root))


def test_balancing_two_terms_has_an_exact_loss():
    choice = sb.optimize("1/n + sqrt(n/l)", "n").balanced
    assert same(choice.choice, "l^(1/3)", {"l": 7}) and same(choice.loss, "2^(5/3)/3", {})
    assert agree(choice.at({"l": 1000}, digits=25)[2], value("2^(5/3)/3", {}))


def test_balancing_needs_no_closed_form():
    best = sb.optimize("h^4 + 1/(n*h) + 1/(n*eps*h)^2", "h")
    points = [{"n": 100, "eps": 0.1}, {"n": 10**9, "eps": 0.5}]
    assert best.argmin is None and best.balanced.loss == 3
    assert same(best.balanced.choice, "max(n^(-1/5), (n*eps)^(-1/3))", *points)
    assert all(1 <= best.balanced.at(point)[2] <= 3 for point in points)


def test_the_authors_own_choice():
    best = sb.optimize("D^2/(2*eta) + eta*G^2*T/2", "eta")
    assert same(best.choose("D/(G*sqrt(2*T))").loss, "3/sqrt(8)", {})
    with pytest.raises(sb.SymboundsError, match="outside the range"):
        best.choose("-D")
    with pytest.raises(sb.SymboundsError, match="parameters alone"):
        best.choose("1/sqrt(t)")


def test_a_whole_choice_is_an_int_however_the_variable_is_named():
    for over in ("k", ["k"]):
        assert repr(sb.optimize("a/k + k", over, "k in Z").choose("2").at("a=4")[0]) == "2"


def test_an_open_end_gives_a_condition():
    best = sb.optimize("R*exp(-x) + x", "x")
    assert best.argmin == sb.parse("log(R)") and str(best.conditions[-1]) == "R > 1"
    with pytest.raises(sb.SymboundsError, match="no minimum"):
        best.at({"R": 0.5})


@pytest.mark.parametrize(
    ("objective", "message"),
    [("1 + 1/x", "falls towards 1 as x → ∞"), ("log(x)", "without bound"), ("x^2 - x^3", "without bound")],
)
def test_no_minimum(objective, message):
    best = sb.optimize(objective, "x")
    assert message in str(best)
    for ask in (best.at, lambda: best.argmin):
        with pytest.raises(sb.SymboundsError, match=r"no minimum.*Bound x"):
            ask()


def test_a_rate_needs_the_condition_to_hold_in_the_limit():
    growing, shrinking = (sb.optimize("R*exp(-x) + x", "x", limit=f"R -> {end}") for end in ("oo", "0"))
    assert growing.argmin_rate.leading == sb.parse("log(R)")
    assert shrinking.argmin_rate is None


def test_an_excluded_point_is_not_returned():
    with pytest.raises(sb.SymboundsError, match="attained"):
        sb.optimize("1/x + x", "x", ["x != 1"]).at()


def test_a_constraint_that_is_not_a_limit_is_kept():
    place, _ = sb.optimize("100/x + x", "x", ["x*log(x) <= 2"]).at(digits=25)
    with mpmath.workdps(40):
        assert agree(place, 2 / mpmath.lambertw(2))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: sb.optimize("a + b", "x"), "x does not occur"),
        (lambda: sb.optimize("a*x/x", "x"), "does not depend on x"),
        (lambda: sb.optimize("g_t + t", "t"), "opaque"),
        (lambda: sb.optimize("x + 1/x", ["x", "x"]), "each once"),
        (lambda: sb.optimize("x + a/x", "x", limit="x -> oo"), "being chosen"),
        (lambda: sb.optimize("x + a/x", "x", limit="b -> oo"), "b does not occur"),
        (lambda: sb.optimize("x + a/x", "x").at({}), "value is needed for a"),
        (lambda: sb.optimize("x + a/x", "x").at({"a": 1, "x": 1}), "takes no value"),
        (lambda: sb.optimize("x + a/x", "x", "a >= 2").at({"a": 1}), "assumption a ≥ 2 fails"),
        (lambda: sb.optimize("x + a/x", "x", "a in Z").at({"a": 1.5}), "assumed whole"),
        (lambda: sb.optimize("x + a/x", "x").maximum, "this is a minimum"),
        (lambda: sb.optimize("x + a/x", "x").form("best"), "has the forms"),
    ],
)
def test_bad_questions(ask, message):
    with pytest.raises(sb.SymboundsError, match=message):
        ask()


def test_text_keeps_the_users_names_and_needs_no_sympy():
    script = (
        "import sys, symbounds as sb\n"
        "print(sb.optimize('epsilon/h + h^2', 'h', limit='epsilon -> 0').summary('epsilon=2').json())\n"
        "assert 'sympy' not in sys.modules"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "The minimum is 3." in shown and "(epsilon/2)^(1/3)" in shown


def test_a_stationary_point_at_an_open_end_is_no_minimum():
    best = sb.optimize("2/sqrt(x) + sqrt(x) - x*exp(-x/2)", "x", assume=["x > 2"], timeout=None)
    with pytest.raises(sb.SymboundsError, match="no minimum"):
        best.at({})


def test_a_stationary_open_end_does_not_hide_a_minimum_inside():
    assert sb.optimize("(x - 1)^2*(x - 4)", "x", assume=["x > 1"]).at() == (3, -4)


def test_a_curve_that_rises_from_a_stationary_open_end_has_no_minimum():
    with pytest.raises(sb.SymboundsError, match="no minimum"):
        sb.optimize("cosh(x) - x^2/10", "x").at()


def test_a_cubic_that_degenerates_is_a_case_of_its_own():
    """At a = 1 the objective is x + x^2, which has no minimum."""
    best = sb.optimize("(a - 1)/x + x + x^2", "x", timeout=None)
    assert not all(condition.subs("a", 1) for condition in best.conditions)
    assert agree(value(best.argmin, {"a": 4}), 1)


def test_the_closed_form_serves_where_a_search_would_be_long():
    with pytest.raises(sb.SymboundsError, match="falls towards 1/2"):
        sb.optimize("(exp(x) - 1 - x)/x^2", "x", ["x <= 1"]).at()


@pytest.mark.parametrize(
    "objective", ["floor(log(x))/2 + 1/x^2", "floor(x) + 3/(x + 1)", "floor(x) - 2*x + x^2"]
)
def test_an_infimum_on_the_open_side_of_a_jump_is_no_minimum(objective):
    with pytest.raises(sb.SymboundsError, match="next to a jump"):
        sb.optimize(objective, "x", "x >= 1/2", timeout=None).at()


def test_an_infimum_where_a_jump_ends_the_domain_is_no_minimum():
    with pytest.raises(sb.SymboundsError, match="next to a jump"):
        sb.optimize("sqrt(ceiling(x)) + 1/x^2", "x", "-5 <= x < 5", timeout=None).at()


def test_a_minimum_on_the_closed_side_of_a_jump():
    place, least = sb.optimize("ceiling(log(x))/2 + 1/x^2", "x").at()
    assert agree(place, mpmath.e, 14) and agree(least, 0.5 + mpmath.exp(-2), 14)
    assert sb.optimize("ceiling(100/b)*(7 + b)", "b").at() == (100, 107)


@pytest.mark.parametrize(("objective", "answer"), [("max(0, 3 - k)", (3, 0)), ("ceiling(100/k)", (50, 2))])
def test_a_plateau_gives_its_first_whole_point(objective, answer):
    assert sb.optimize(objective, "k", "k in Z, k <= 60").at() == answer


def test_a_whole_real_optimum_is_not_rounded():
    best = sb.optimize("k + 2*log(k)^2", "k", "k in Z")
    assert (best.argmin, best.minimum) == (1, 1)


def test_a_name_that_is_assumed_negative_is_not_made_positive():
    assert sb.optimize("x^2 + a*x", "x", "a < 0").at({"a": -4}) == (2, -4)


def test_constants_are_compared_at_once():
    assert sb.optimize("10*x^2 + exp(x)", "x", "x > -2").conditions == []
    assert sb.optimize("10/sqrt(k) + k", "k", "k in Z").argmin == 3  # 9.07, 8.77 and 9 at 2, 3 and 4
