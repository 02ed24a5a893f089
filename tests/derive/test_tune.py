"""Tuned inversions, against thresholds that are worked out by hand or by a plain search."""

import json
import math

import mpmath
import pytest

import symbounds as sb
from symbounds.cli.main import main

COVER = "2*(3/alpha)^d * exp(-m*(eps - 2*alpha)^2/(2*(v + (eps - 2*alpha)/3))) <= delta"
RANGES = ["d >= 1", "2*alpha < eps", "0 < eps < 1", "0 < delta < 1"]
VALUES = {"d": 10, "v": "0.05", "eps": "0.1", "delta": "0.05"}


def cover_size(alpha):
    t = mpmath.mpf("0.1") - 2 * alpha
    return 2 * (mpmath.mpf("0.05") + t / 3) / t**2 * (10 * mpmath.log(3 / alpha) + mpmath.log(40))


@pytest.fixture(scope="module")
def best():
    return sb.invert(COVER, "m", ["m in Z", *RANGES], tune="alpha", timeout=None)


def test_the_best_scale_of_a_cover(best):
    assert best.at(VALUES) == 1333
    assert math.ceil(cover_size(best.parameter_at(VALUES))) == 1333


def test_a_real_threshold_has_every_digit_right():
    with mpmath.workdps(40):
        least = cover_size(mpmath.findroot(lambda alpha: mpmath.diff(cover_size, alpha), (0.004, 0.0041)))
        found = sb.invert(COVER, "m", RANGES, tune="alpha", timeout=None).at(VALUES, digits=20)
        assert abs(found / least - 1) < 1e-19


def test_the_size_at_a_good_choice_is_proved_and_loses_little(best):
    assert 1333 <= sb.evaluate(best.simple, VALUES) < 1.05 * 1333
    assert 1 <= best.loss(VALUES) < 1.05
    assert sb.verify(best.proof("simple"))


def test_a_choice_that_may_lose_says_nothing_of_the_best_threshold(best):
    assert (best.is_best, best.exact, best.rate) == (False, None, None)
    with pytest.raises(sb.SymboundsError, match="choose"):
        best.rate_in("eps -> 0")


def test_the_authors_choice_is_accepted_and_its_loss_reported(best):
    habitual = sb.invert(COVER, "m", ["m in Z", *RANGES], tune={"alpha": "eps/4"}, timeout=None)
    assert habitual.at(VALUES) == best.choose("eps/4").at(VALUES) == 2751
    assert float(habitual.loss(VALUES)) == pytest.approx(2751 / 1333)
    assert "loses a factor of 2.064" in str(habitual.summary(VALUES))


def test_what_a_choice_needs_is_a_condition(best):
    fixed = best.choose("1/100")
    assert str(fixed.conditions) == "[eps > 1/50]"
    with pytest.raises(sb.SymboundsError, match="ε > 1/50 fails"):
        fixed.at({**VALUES, "eps": "0.01"})


def test_what_our_own_choice_needs_is_shown_too():
    size = sb.invert("c + alpha + 1/(alpha*m) <= eps", "m", tune="alpha", timeout=None)
    assert sb.evaluate(size.simple, "c=0.1, eps=0.3") == size.at("c=0.1, eps=0.3") == 100
    (condition,) = size.conditions
    assert sb.check("c < eps", condition).status == "proved"
    assert "provided" in str(size)


def test_the_parameter_of_a_chernoff_bound():
    tail = "exp(m*(exp(s) - 1)*p - s*m*(p + eps)) <= delta"
    size = sb.invert(tail, "m", ["m in Z", "delta < 1"], tune="s", timeout=None)
    assert size.at("p=0.1, eps=0.05, delta=0.01") == math.ceil(math.log(100) / (0.15 * math.log(1.5) - 0.05))


def test_a_best_value_in_closed_form_gives_the_exact_threshold():
    rounds = sb.invert("D^2/(2*eta*T) + eta*G^2/2 <= eps", "T", tune="eta", timeout=None)
    assert rounds.is_best
    assert str(rounds.exact) == "D**2*G**2/eps**2"
    assert rounds.at("D=1, G=2, eps=0.1") == 400


def test_no_closed_form_in_either_variable():
    ranges = ["m in Z", "m >= 3", "d >= 1", "eps < 1", "alpha <= 1"]
    size = sb.invert("alpha + sqrt(d*log(m/alpha)/m) <= eps", "m", ranges, tune="alpha", timeout=None)
    scales = [k / 10**5 for k in range(1, 2000)]
    least = size.at("d=5, eps=0.1")
    errors = [min(a + math.sqrt(5 * math.log(m / a) / m) for a in scales) for m in (least - 1, least)]
    assert errors[0] > 0.1 >= errors[1]
    assert least <= sb.evaluate(size.explicit, "d=5, eps=0.1") < 1.2 * least


@pytest.mark.parametrize(
    ("inequality", "assume", "threshold", "parameter"),
    [
        ("1/k + k/x <= 1/5", ["k in Z", "x in Z"], 100, 10),
        ("k + 1/(k*x) <= 1", ["k <= 1/4"], mpmath.mpf(16) / 3, 0.25),  # at an end of its range
        ("max(k, 1/(k*x)) <= 1/10", ["x in Z"], 100, 0.1),  # at a kink
        ("x*(k + 4/k) <= 8", [], 2, 2),  # a greatest value
        ("k + 1/x <= 1", ["x in Z", "x >= 10/k"], 11, None),  # a hypothesis ties the two
        ("exp(x*k^2 - 2*x*k) <= exp(-7)", ["k in R"], 7, 1),
    ],
)
def test_kinds_of_optimum(inequality, assume, threshold, parameter):
    size = sb.invert(inequality, "x", assume, tune="k", timeout=None)
    assert size.at(digits=10) == pytest.approx(threshold, rel=1e-9)
    assert parameter is None or size.parameter_at(digits=10) == pytest.approx(parameter, rel=1e-4)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda best: sb.invert(COVER, "m", RANGES, tune="beta"), "β does not occur"),
        (lambda best: sb.invert(COVER, "m", RANGES, tune="m"), "one parameter other than m"),
        (lambda best: sb.invert(COVER, "m", RANGES, tune=["alpha", "v"]), "one parameter"),
        (lambda best: best.choose("eps"), "outside the range"),
        (lambda best: best.choose("k/2"), "holds k"),
        (lambda best: best.at({**VALUES, "alpha": "0.01"}), "takes no value"),
        (lambda best: sb.invert("k + c/k + 1/m <= 1", "m", tune="k").at("c=1"), "fails for every k"),
    ],
)
def test_bad_questions(best, ask, message):
    with pytest.raises(sb.SymboundsError, match=message):
        ask(best)


@pytest.mark.parametrize(("tune", "threshold"), [("alpha", "1333"), ("alpha=eps/4", "2751")])
def test_on_the_command_line(capsys, tune, threshold):
    ranges, values = ", ".join(["m in Z", *RANGES]), "d=10,v=0.05,eps=0.1,delta=0.05"
    assert (
        main(["invert", COVER, "m", "--assume", ranges, "--tune", tune, "--at", values, "--format", "json"])
        == 0
    )
    assert str(json.loads(capsys.readouterr().out)["threshold"]) == threshold


def test_a_choice_keeps_away_from_an_open_end():
    error = "L*h + sqrt(log(1/(h*delta))/(n*h)) <= eps"
    best = sb.invert(error, "n", "n in Z, h < 1, delta < 1/2", tune="h", timeout=None)
    values = {"L": 2, "eps": "0.1", "delta": "0.05"}
    assert best.at(values) == 95114  # by a scan of h
    assert sb.evaluate(best.simple, values) < 3 * 95114
