"""Stating a bound, asking questions of it, and making new bounds from it."""

import pickle
from dataclasses import FrozenInstanceError
from math import exp, log, sqrt

import mpmath
import numpy as np
import pytest
import sympy

import symbounds as sb
from symbounds import Bound, SymboundsError, catalog
from symbounds.notation.text import text

VC, SAUER = catalog["anthony-3.1"], catalog["sauer"]
UNIT_MEAN = catalog["hoeffding"].where(a=0, b=1)


def value(bound, values):
    return pytest.approx(float(bound.evaluate(values)), rel=1e-12)


def refused(match):
    return pytest.raises(SymboundsError, match=match)


# Stating


def test_text_latex_and_sympy_state_the_same_bound():
    m, t = sympy.Symbol("m", integer=True, positive=True), sympy.Symbol("t", positive=True)
    ranges = ["m in Z", "m > 0", "t > 0"]
    for bound in Bound("exp(-m*t^2)", ranges), Bound(r"e^{-m t^2}", ranges), Bound(sympy.exp(-m * t**2)):
        assert exp(-12) == value(bound, "m=3, t=2")
        with refused("needs a whole m"):
            bound.evaluate("m=2.5, t=2")


def test_an_inequality_gives_the_quantity_the_strictness_and_the_kind():
    assert text(Bound("2^d > N").statement) == "N < 2^d"
    assert Bound(r"\Pr(X \ge t) \le 1/t").kind == "tail"
    assert Bound("x", failure="delta").kind == "confidence"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"formula": "N <= 2", "quantity": "M"}, "cannot make a bound"),
        ({"formula": "2*(x"}, "cannot read"),
        ({"formula": "x", "kind": "tale"}, "The kinds are"),
        ({"formula": "x", "meanings": "the size"}, "meanings must map"),
    ],
)
def test_a_bad_statement_is_refused(keywords, message):
    with refused(message):
        Bound(**keywords)


def test_a_bound_is_immutable_and_can_be_pickled():
    with pytest.raises(FrozenInstanceError):
        SAUER.expression = 0
    SAUER.meanings.clear()
    assert SAUER.meanings and str(pickle.loads(pickle.dumps(SAUER))) == str(SAUER)


def test_a_named_part_is_put_into_every_hypothesis():
    bound = Bound("Sum(g_t, (t, 1, n)) <= n*G", ["g_t <= G for all t", "n in Z"], let={"G": 2, "n": "x/2"})
    assert "g_t ≤ 2 for all t" in text(bound.domain)
    with refused("⌊x/2⌋"):
        bound.evaluate("x=3")


def test_prose_stays_text():
    prose = r"50% of $5 & #1 \ <script>"
    assert prose in str(Bound("x", says=prose))


# Questions


def test_a_point_outside_the_hypotheses_is_refused_by_name():
    tail = VC.using(SAUER)
    for ask in (tail.evaluate, lambda x: sb.evaluate(tail, x), lambda x: tail.function()(**x)):
        with refused("needs m ≥ 2/ε², which fails at m = 199"):
            ask({"d": 10, "eps": 0.1, "m": 199})
        assert ask({"d": 10, "eps": 0.1, "m": 200}) > 1


def test_arrays_are_held_to_the_hypotheses_too():
    assert SAUER.evaluate({"d": 2, "m": np.array([2, 4])}) == pytest.approx([exp(2), 4 * exp(2)])
    with refused("needs m ≥ d, which fails at d = 3, m = 2"):
        SAUER.evaluate({"d": np.array([[1], [3]]), "m": [4, 2]})
    with refused("needs a whole m"):
        SAUER.evaluate({"d": 2, "m": np.array([2, 4.5])})


def test_a_name_of_the_hypotheses_alone_may_have_a_value():
    with refused("needs m > "):
        catalog["anthony-6.8"].evaluate("eta=0.5, c=1, B=1, n=1, m=400, eps=0.1, delta=0.05")


def test_the_function_serves_mpmath():
    f = UNIT_MEAN.relaxed().function("m", "eps")
    assert mpmath.findroot(lambda m: mpmath.log(f(m, 0.1) / 0.05), 100) == pytest.approx(50 * log(20))


def test_the_derivative_and_its_refusal_at_an_opaque_quantity():
    assert sb.evaluate(catalog["hedge"].diff("eta"), "n=3, eta=0.5, T=16") == pytest.approx(2 - 4 * log(3))
    with refused("Π"):
        VC.diff("m")


def test_the_verbs_take_a_bound_with_its_hypotheses():
    hedge, tail = catalog["hedge"], UNIT_MEAN.two_sided()
    size, best = sb.invert(tail, "m", at_most="delta"), sb.optimize(hedge, "eta")
    assert size.at("eps=0.1, delta=0.05") == 185 and size.bound is tail
    assert best.at("n=3, T=8")[0] == pytest.approx(sqrt(log(3))) and best.bound is hedge
    assert sb.evaluate(sb.rate(hedge, "T -> oo").leading, "eta=2, T=12") == 3
    assert "whole d" in str(sb.compare(SAUER, "2^m", "m"))
    assert SAUER.check("(3*m)^d").status == "proved"
    assert SAUER.check("m^d").status == "refuted"
    with refused("at_most"):
        sb.invert(tail, "m")


def test_a_signed_name_is_not_taken_as_positive():
    size = catalog["hoeffding"].two_sided().where(a="c").invert("m", at_most="delta")
    assert size.at("c=-1, b=1, eps=0.2, delta=0.05") == 185


# Substitution


def test_substitution_is_simultaneous_and_carries_the_hypotheses():
    swapped = SAUER.where(m="d", d="m")
    assert exp(2) * 9 == value(swapped, "d=6, m=2")
    with refused("needs d ≥ m"):
        swapped.evaluate("d=2, m=6")


def test_the_range_of_an_index_is_substituted():
    bound = Bound("Sum(g_t, (t, 1, T)) <= T*G", "g_t <= G for 1 <= t <= T").where(T="n")
    assert text(bound.domain) == "g_t ≤ G for all 1 ≤ t ≤ n"


def test_a_whole_variable_stays_whole():
    assert exp(1) * 2 == value(SAUER.where(m="x/2"), "x=4, d=1")
    with refused("⌊x/2⌋"):
        SAUER.where(m="x/2").evaluate("x=5, d=1")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"d": 0}, "needs d ≥ 1"),
        ({"d": 1.5}, "whole d"),
        ({"d": "m + 1"}, "contradictory"),
        ({"z": 1}, "not occur"),
    ],
)
def test_a_substitution_outside_the_hypotheses_is_refused(values, message):
    with refused(message):
        SAUER.where(**values)


def test_a_value_for_an_unspecified_constant_is_shown_as_a_supposition():
    bound = catalog["barron"].where(a=2)
    assert "constant a is taken to be 2" in text(bound.says) and list(map(text, bound.constants)) == ["b"]


def test_further_hypotheses_narrow_and_may_not_contradict():
    with refused("needs d ≥ 3"):
        SAUER.given("d >= 3").evaluate("d=2, m=5")
    with refused("contradictory"):
        SAUER.given("m < d")
    with refused("contradictory"):
        Bound("x").given("x < 0", "x > 1")


# One bound inside another


def test_sauers_lemma_is_taken_at_twice_the_sample():
    tail = VC.using(SAUER)
    assert text(tail.statement) == "ℙ(D_m ≥ ε) ≤ 4(2em/d)^d exp(-ε²m/8)"
    assert "2m ≥ d" in text(tail.domain) and sb.verify(tail.proof)
    assert tail.steps[0].display == VC.statement and not VC.steps


def test_a_count_may_stand_under_a_logarithm_and_at_several_places():
    gap = Bound(r"G \le \sqrt{\ln \Pi(2m)} + \Pi(3m)", ["m in Z", "m >= 1"]).using(SAUER)
    assert sqrt(1 + log(4)) + 6 * exp(1) == value(gap, "m=2, d=1")


@pytest.mark.parametrize("formula", ["1/N", "-N", "(N - 5)^2", "x*N", "log(8 - N)"])
def test_a_bound_is_not_put_where_the_formula_may_fall(formula):
    with refused("cannot put the bound on N"):
        Bound(formula).using(Bound("N <= 2^d", "d >= 1", kind="count"))


def test_growth_may_rest_on_the_inner_bound_and_the_hypotheses():
    assert value(Bound("N*(20 - N)").using(Bound("N <= d", "1 <= d <= 10", kind="count")), "d=4") == 64


def test_a_dimension_is_replaced_by_a_bound_on_it():
    linear = Bound("d <= n + 1", "n >= 1")
    assert value(catalog["vc-realisable"].using(linear), "n=1, eps=13/16, delta=0.5") == 1024 / 13
    with refused("seems to fall"):
        VC.using(SAUER).using(linear)
    size = VC.using(SAUER).given("2*m >= n + 1").using(linear).invert("m", at_most="delta")
    assert size.at("n=9, eps=0.1, delta=0.05") == 89880


def test_the_index_of_a_sum_captures_nothing():
    bound = Bound("Sum(N, (d, 1, 3))").using(Bound("N <= 2^d", "d >= 1"))
    assert value(bound, "d=5") == 96
    with refused("does not stand in"):
        Bound(r"\sum_{m=1}^{n} \Pi(m)").using(SAUER)


def test_a_strict_bound_stays_strict_only_where_the_formula_strictly_grows():
    assert Bound("2*N").using(Bound("N < d")).strict
    assert not Bound("Max(N, 1)").using(Bound("N < d")).strict


def test_only_parameters_are_matched():
    for other in (r"\Pr(\bar Y_m - \mu \ge t)", r"\Pr(\bar X_m - \nu \ge t)", r"\Pr(\bar X_m - \mu \le t)"):
        with refused("does not stand in"):
            Bound(other).using(UNIT_MEAN)
    assert exp(-8) == value(Bound(r"\Pr(\bar X_{4n} - \mu \ge t)").using(UNIT_MEAN), "n=1, t=1")
    with refused("does not stand in"):
        Bound("N_2(eps, m)").using(catalog["anthony-5.3"])


def test_an_unspecified_constant_is_never_confused_with_another_symbol():
    with refused("unspecified constant"):
        Bound("c*m_0", "c > 0").using(catalog["anthony-6.4"])


def test_a_misprint_is_not_put_inside_another_bound():
    for step in (Bound.using, Bound.plus):
        with refused("misprint"):
            step(Bound("R <= 2*N"), Bound("N <= 1", kind="misprint"))


def test_approximation_plus_estimation_error():
    approximation = Bound("A <= a/n", ["a > 0", "n >= 1"])
    estimation = Bound("S <= sqrt(n*log(1/delta)/l)", ["l >= 1", "0 < delta < 1"], failure="delta")
    total = approximation.plus(estimation).bounding("R", because="the triangle inequality")
    assert text(total.statement) == "R ≤ a/n + √(n ln(1/δ)/l)" and text(total.failure) == "δ"
    assert [link.status for link in total.steps[-1].display.links] == ["cited", "proved"]
    assert text(estimation.plus(estimation.where(S="T")).failure) == "2δ"


def test_equation_7_takes_bounds_on_its_two_errors():
    omega = Bound(r"\omega(l, n, \delta) \le \sqrt{n \ln(1/\delta)/l}", ["l >= 1", "n >= 1", "0 < delta < 1"])
    bound = catalog["niyogi-girosi-7"].using(Bound(r"\varepsilon_n \le 1/n", "n >= 1")).using(omega)
    assert value(bound, "n=4, l=100, delta=1/e") == 0.65


def test_what_holds_by_chance_makes_the_whole_hold_by_chance():
    assert text(catalog["niyogi-girosi-5"].using(catalog["niyogi-girosi-14"]).failure) == "δ"
    with refused("only with some probability"):
        Bound("G_m", kind="tail").using(catalog["rademacher"])


# Probability


def test_hoeffding_on_both_sides_of_a_finite_class_is_the_agnostic_bound():
    point = "m=300, eps=0.1, H=20"
    assert float(catalog["finite-agnostic"].evaluate(point)) == value(UNIT_MEAN.two_sided().union("H"), point)


def test_a_union_bound_commutes_with_the_confidence_form():
    first = UNIT_MEAN.two_sided().union(over="H").confidence()
    second = UNIT_MEAN.confidence().two_sided().union(over="H")
    assert text(first.statement) == text(second.statement) == "max_{j≤H} |X̄_m - μ| < √(ln(2H/δ)/(2m))"
    with refused("needs δ < 1"):
        second.evaluate("m=10, H=5, delta=2")


def test_two_sides_need_symmetry_or_a_cited_reason():
    with refused("opposite deviation"):
        catalog["chernoff-lower"].two_sided()
    assert "at most b below" in text(catalog["bernstein"].two_sided().says)
    assert "cited, not proved: X is symmetric" in str(
        Bound(r"\Pr(X > t) \le 1/t").two_sided("X is symmetric")
    )
    with refused("needs a probability"):
        SAUER.union(over=3)


def test_the_covering_argument():
    net = (
        catalog["bernstein"]
        .where(b=1)
        .two_sided()
        .union(over=catalog["ball-cover"])
        .where(eps="eps - 2*alpha")
    )
    size = net.where(alpha="eps/4").invert("m", at_most="delta")
    assert size.at("d=10, v=0.05, eps=0.1, delta=0.05") == 2751


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("hoeffding", {"a": -1, "b": 2}),
        ("bernstein", {"v": 0.1, "b": 2}),
        ("dkw", {}),
        ("sample-compression", {"k": 3}),
    ],
)
def test_the_tail_at_the_confidence_radius_is_delta(name, point):
    radius = catalog[name].confidence("delta")
    eps = radius.evaluate(point | {"m": 500, "delta": 0.05})
    assert value(catalog[name], point | {"m": 500, "eps": eps}) == 0.05 and sb.verify(radius.proof)


def test_the_confidence_form_leads_back_to_the_tail():
    back = UNIT_MEAN.confidence().tail()
    assert back.quantity == UNIT_MEAN.quantity and exp(-6) == value(back, "m=300, eps=0.1")


def test_a_tail_begins_above_the_bound_at_no_confidence():
    tail = catalog["rademacher"].tail("t")
    assert exp(-1) == value(tail, "m=50, R=0.1, t=0.3")
    with refused("needs t > 2R"):
        tail.evaluate("m=50, R=0.1, t=0.1")


def test_a_tail_with_no_named_event_needs_its_variable_named():
    tail = Bound("exp(-m*t)", ["m >= 1", "t > 0"], kind="tail")
    with refused("solve_for"):
        tail.confidence()
    assert log(20) / 4 == value(tail.confidence(0.05, solve_for="t"), "m=4")


def test_what_depends_on_the_sample_is_not_treated_as_fixed():
    for step in (
        lambda: catalog["empirical-bernstein"].tail(),
        lambda: catalog["empirical-bernstein"].union(over="H"),
        lambda: catalog["pac-bayes-catoni"].choose(c="sqrt((KL + 1)/m)"),
        lambda: catalog["pac-bayes-catoni"].where(KL="2*x").where(delta="1/(x + 2)"),
    ):
        with refused("depends on the sample"):
            step()


# Weakening and tuning


def test_bernsteins_radius_weakens_to_the_textbook_form_and_no_further():
    radius = catalog["bernstein"].confidence()
    tidy = radius.weaken("sqrt(2*v*log(1/delta)/m) + 2*b*log(1/delta)/(3*m)")
    assert value(tidy, "v=1, b=3, m=2, delta=1/e") == 2 and sb.verify(tidy.proof)
    with refused("can be smaller. At "):
        radius.weaken("sqrt(2*v*log(1/delta)/m) + b*log(1/delta)/(3*m)")
    with refused("holds z, which is new"):
        radius.weaken("z")


def test_tuning_gives_the_known_regrets():
    assert text(catalog["online-gradient-descent"].tune("eta").statement) == "R_T ≤ DG√T"
    assert sqrt(4 * log(3)) == value(catalog["hedge"].tune("eta"), "n=3, T=8")
    assert exp(1) - 1 + 5 * log(5) == value(catalog["exp3"].tune("gamma"), "K=5, T=1")  # at gamma = 1


def test_a_choice_says_what_it_loses():
    bound = catalog["online-gradient-descent"].choose(eta="D/(G*sqrt(2*T))")
    assert value(bound, "D=1, G=1, T=2") == 1.5 and "1.061" in text(bound.notes[-1])
    with refused("contradictory|needs"):
        catalog["hedge"].choose(eta="-1/T")


def test_a_sample_size_is_a_bound_that_composes_further():
    size = VC.using(SAUER).sample_size("m", at_most="delta", form="explicit")
    linear = size.where(d="n + 1")
    assert 89880 <= linear.evaluate("n=9, eps=0.1, delta=0.05") < 1.05 * 89880 and sb.verify(size.proof)


def test_a_sample_size_takes_a_name_that_is_free():
    assert text(Bound("R <= m_0/m", ["m_0 > 0", "m > 0"]).sample_size("m", "eps").statement) == "m₁ ≤ m₀/ε"


def test_the_guarantee_of_a_sample_size_follows_a_substitution():
    size = VC.using(SAUER).sample_size("m", at_most="delta").where(eps="eps/2", d="n")
    assert "m ≥ 8/ε², 2m ≥ n with" in text(size.says)


# What depends on the sample

RADIUS, RANGES = "sqrt(log(1/delta)/(2*m))", ["m >= 1", "0 < delta < 1"]


@pytest.mark.parametrize("step", [lambda b: b.union("H"), Bound.two_sided, Bound.tail])
@pytest.mark.parametrize("statement", [r"L \le \hat L + t", "L <= E + t", "X >= mu - t"])
def test_a_centre_is_not_taken_for_part_of_a_radius(statement, step):
    bound = Bound(statement, RANGES, failure="delta", symmetric=True, let={"t": RADIUS})
    with refused("[Mm]ove it to the"):
        step(bound)


def test_two_sides_of_a_tail_need_its_centre_on_the_left():
    with refused("may be its centre"):
        Bound(r"\Pr(X \ge \mu + t) \le e^{-t^2}", "t > 0", symmetric=True).two_sided()


def test_a_union_bound_follows_once_the_sample_variance_is_bounded():
    bound = catalog["empirical-bernstein"].using(Bound("V <= 1/2")).union("H")
    assert value(bound, "H=5, m=101, delta=0.1") == sqrt(log(100) / 101) + 7 * log(100) / 300


def test_a_parameter_is_not_tuned_to_the_sample():
    ranges = [*RANGES, "KL >= 1", "c > 0"]
    bound = Bound("G <= KL/(c*m) + c + log(1/delta)/m", ranges, failure="delta", observed="KL")
    with refused("c must be fixed before the sample"):
        sb.Derivation("t").theorem(bound.invert("m", "eps", tune="c"))
    with refused("c must be fixed before the sample"):
        bound.given("c = sqrt(KL/m)")
