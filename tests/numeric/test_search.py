"""Thresholds, crossings and minima, against closed forms and the values of the founding papers."""

import mpmath
import pytest

from symbounds.core.errors import BadInput, Undecided, Undefined
from symbounds.core.formula import Name, formula
from symbounds.notation.read import read_formula, read_relation, read_values
from symbounds.numeric import certified
from symbounds.numeric.minimum import NoMinimum, minimum
from symbounds.numeric.span import Range
from symbounds.numeric.threshold import NoThreshold, crossings, threshold

x, mp = Name("x"), mpmath.mp
VC = "4*(2*e*x/d)^d*exp(-eps^2*x/8) <= delta"


def span(written):
    low, high = map(read_formula, written[1:-1].split(","))
    return Range(low, high, written[0] == "(", written[-1] == ")")


def least(relation, within="(0,oo)", whole=False, values="", digits=30, direction=">="):
    return threshold(read_relation(relation), x, read_values(values), span(within), whole, digits, direction)


def assert_close(found, truth, digits=30):
    with mp.workdps(digits + 20):
        assert abs(found - truth()) <= abs(truth()) * mp.mpf(10) ** -digits


@pytest.mark.parametrize(
    ("relation", "values", "answer"),
    [
        (VC, "d=10, eps=0.1, delta=0.05", 89880),
        (VC, "d=100, eps=0.01, delta=0.001", 126621013),
        ("4*Sum(binomial(2*x, i), (i, 0, d))*exp(-x/800) <= 0.05", "d=10", 88053),
        (
            "8*(2*x*320^2)^(log(Sum(binomial(2*x, i)*320^i, (i, 1, 10)))/log(2))*exp(-x/12800) <= 0.05",
            "",
            135389991,
        ),
        ("0.5^x <= 1/1024", "", 10),
        ("0.5^x < 1/1024", "", 11),
        ("log(x)/log(2) > 3", "", 9),
        ("ceiling(log(x)/log(2))/x <= 1/1000", "", 14000),
        ("sqrt(x + 1) - sqrt(x) <= 1/1000", "", 250000),
        ("binomial(2*x, x)/4^x <= 1/10", "", 32),
        ("5^x/factorial(x) <= 0.1", "", 14),
        ("Sum(1/t, (t, 1, x)) >= 10", "", 12367),
        ("Sum(t, (t, 1, x))/x^3 <= 0.051", "", 11),
        ("sqrt(log(log(x))/x) <= 1", "", 3),
        ("x^2 >= 10^200 + 1", "", 10**100 + 1),
    ],
)
def test_whole_thresholds(relation, values, answer):
    assert least(relation, whole=True, values=values).value == answer


@pytest.mark.parametrize(
    ("relation", "within", "truth"),
    [
        ("x >= 2.7183*log(x)", "(1,oo)", lambda: -mp.mpf("2.7183") * mp.lambertw(-1 / mp.mpf("2.7183"), -1)),
        ("erfc(x) <= 1e-12", "(0,oo)", lambda: mp.erfinv(1 - mp.mpf("1e-12"))),
        ("log(log(log(x))) >= 2", "(0,oo)", lambda: mp.exp(mp.exp(mp.exp(2)))),
        ("sqrt(log(2/x)/2000) <= 0.1", "(0,1)", lambda: 2 * mp.exp(-20)),
        ("1/(x - 1) <= 10", "(0,oo)", lambda: mp.mpf("1.1")),
        ("x - 1 > log(x)", "(0,oo)", lambda: 1),
        ("x - 1 >= log(x)", "(0,oo)", lambda: 0),
        ("log(x) >= 1", "[e,oo)", lambda: mp.e),
        ("sqrt(log(log(x))/x) <= 1", "(0,oo)", lambda: mp.e),
        ("exp(x) >= 1/2", "(-oo,oo)", lambda: -mp.log(2)),
        ("floor(x/10) >= 7", "(0,oo)", lambda: 70),
    ],
)
def test_real_thresholds(relation, within, truth):
    assert_close(least(relation, within).value, truth)


def test_extreme_parameters_and_many_digits():
    def root():
        d, eps, delta = 10**6, mp.mpf(10) ** -12, mp.mpf(1) / 20
        return -8 * d / eps**2 * mp.lambertw(-(eps**2) * (delta / 4) ** (mp.mpf(1) / d) / (16 * mp.e), -1)

    assert_close(least(VC, values="d=10^6, eps=10^-12, delta=0.05", digits=2000).value, root, 2000)


def test_an_unknown_that_is_bounded_above():
    assert least("Sum(binomial(10, i), (i, 0, x)) <= 176", "[0,10]", True, direction="<=").value == 3
    assert_close(least("x^2 < 2", direction="<=").value, lambda: mp.sqrt(2))
    assert least("x^2 < 1", "(0,1)", direction="<=").value == 1


def test_a_threshold_shows_its_neighbour_and_an_early_stretch():
    found = least("x >= 100*log(x)", "[1,oo)", True)
    assert (found.point, found.failing) == (formula(648), formula(647))
    assert certified.holds(read_relation("x >= 100*log(x)"), {x: found.earlier})


@pytest.mark.parametrize(
    ("relation", "within", "error", "words"),
    [
        ("1/10 + 1/sqrt(x) <= 1/10", "(0,oo)", NoThreshold, "fails for all large x"),
        ("x <= 1/2", "(0,1)", NoThreshold, "largest values of x"),
        ("exp(x) >= 1 + x", "(-oo,oo)", NoThreshold, "holds for every x"),
        ("sin(x) <= 1/2", "(0,oo)", Undecided, "as x tends to"),
        ("log(-x) <= 1", "(0,oo)", Undefined, "for every x"),
        ("x >= 1", "(2,2]", BadInput, "no number"),
        ("x >= a", "(0,oo)", BadInput, "value for a"),
        ("Sum(t, (t, 1, x)) >= 9", "(0,oo)", BadInput, "must be whole"),
    ],
)
def test_refused_thresholds(relation, within, error, words):
    with pytest.raises(error, match=words):
        least(relation, within)


def test_crossings():
    first, changes = crossings(read_relation("2^x >= x^2"), x, {}, span("(0,oo)"))
    assert (first, [(c.value, c.holds_after) for c in changes]) == (True, [(2, False), (4, True)])
    first, changes = crossings(read_relation("2^x >= x^2"), x, {}, span("[0,oo)"), whole=True)
    assert (first, [(c.value, c.holds_after) for c in changes]) == (True, [(3, False), (4, True)])
    assert crossings(read_relation("x - 1 > log(x)"), x, {}, span("(0,oo)")) == (True, [])


@pytest.mark.parametrize(
    ("objective", "within", "argmin", "value"),
    [
        ("exp(10^15*x^2/8 - 2*10^8*x)", "(0,oo)", lambda: mp.mpf("8e-7"), lambda: mp.exp(-80)),
        ("(1 - exp(-x/1000))^x", "(0,oo)", lambda: 1000 * mp.log(2), lambda: mp.exp(-1000 * mp.log(2) ** 2)),
        ("x^x", "(0,oo)", lambda: 1 / mp.e, lambda: mp.exp(-1 / mp.e)),
        ("x^2 - x/5 + 1/100", "(0,oo)", lambda: mp.mpf("0.1"), lambda: 0),
        ("Abs(x - pi) + 1", "(0,oo)", lambda: mp.pi, lambda: 1),
        ("Min((x - 1)^2 + 1, (x - 5)^2 + 1/2)", "(0,oo)", lambda: 5, lambda: 0.5),
        ("x + 1/x", "[e,pi]", lambda: mp.e, lambda: 2 * mp.cosh(1)),
        ("exp(x) - x", "(-oo,oo)", lambda: 0, lambda: 1),
        ("x*log(x) + (1 - x)*log(1 - x)", "(0,1)", lambda: 0.5, lambda: -mp.log(2)),
        ("sqrt(x - 1) + x", "(0,oo)", lambda: 1, lambda: 1),
    ],
)
def test_real_minima(objective, within, argmin, value):
    found = minimum(read_formula(objective), x, {}, span(within), False, 30)
    assert_close(found.argmin, argmin)
    assert_close(found.minimum, value)


@pytest.mark.parametrize(
    ("objective", "answer"),
    [("x + 6/x", (2, 5)), ("ceiling(100/x) + x", (10, 20)), ("x + 10^60/x", (10**30, 2 * 10**30))],
)
def test_whole_minima(objective, answer):
    assert minimum(read_formula(objective), x, {}, span("[1,oo)"), True, 40) == answer


@pytest.mark.parametrize(
    ("objective", "within", "words"),
    [
        ("1 + 1/x", "(0,oo)", "keeps falling"),
        ("x", "(0,1]", "keeps falling as x tends to 0"),
        ("log(x)", "(0,oo)", "without bound"),
        ("1/(x - 1)", "(0,3)", "without bound as x tends to 1"),
    ],
)
def test_an_infimum_that_is_not_attained(objective, within, words):
    with pytest.raises(NoMinimum, match=words):
        minimum(read_formula(objective), x, {}, span(within), False)
