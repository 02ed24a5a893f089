"""What is assumed unasked, what is refused, and the range of one variable."""

import pytest

from symbounds.core.errors import BadInput, Undefined
from symbounds.notation.read import read_claim, read_domain, read_formula, read_name, read_relation
from symbounds.prove.domains import added, range_of, settle


def assumed(formula, assume="", **options):
    given = read_domain(assume)
    return added(settle([read_formula(formula)], given, **options), given)


@pytest.mark.parametrize(
    ("formula", "assume", "expected"),
    [
        ("log(1+x)", "", "x > -1"),
        ("x/x", "", "x != 0"),
        ("1/(x-3)^2", "", "x != 3"),
        ("sqrt(1-x^2)", "", "x >= -1, x <= 1"),
        ("log(log(n))", "", "n > 1"),
        ("x^p", "", "x > 0"),
        ("x^p", "p > 0", "x >= 0"),
        ("x^n", "n in Z, n >= 0", ""),
        ("log(x+y)", "x > 0", "y > -x"),
        ("log(exp(x) - x)", "", ""),
        ("sqrt(log(1/delta))/eps", "0 < delta < 1, eps > 0", ""),
        ("Sum(1/t, (t, 1, T))", "", "T in Z"),
        ("Sum(t, (t, 1, floor(x)))", "", ""),
        ("Integral(1/sqrt(1-t), (t, 0, x))", "", "x <= 1"),
        (r"\|w\|", "", r"\|w\| \ge 0"),
    ],
)
def test_a_variable_with_no_range_gets_the_one_that_the_formula_needs(formula, assume, expected):
    found, wanted = assumed(formula, assume), read_domain(expected)
    assert (set(found.relations), found.integers) == (set(wanted.relations), wanted.integers)


def test_the_terms_of_a_sequence_are_restricted_at_every_index():
    (universal,) = assumed("Sum(sqrt(g_t), (t, 1, T))").universals
    assert (universal.relation, universal.high) == (read_relation("g_t >= 0"), read_name("T"))


@pytest.mark.parametrize(
    ("formula", "assume", "message"),
    [
        ("log(x)", "x >= 0", r'at x = 0.*Add "x > 0"'),
        ("1/(1-x)", "x > 0", r'at x = 1.*Add "x != 1"'),
        ("1/(x^2-2)", "x > 0", r"at x = √2"),
        ("(-1)^n", "n >= 0", r'at n = 1/2.*Add "n in Z"'),
        ("Sum(1/t, (t, 0, T))", "T >= 1", r"t = 0"),
        ("Sum(t, (t, 1, n/2))", "n >= 1", r"at n = 1.*floor"),
        ("log(x) + log(-x)", "", r"undefined on all of its domain"),
        ("1/0", "", r"undefined"),
    ],
)
def test_an_undefined_point_in_the_stated_range_is_named(formula, assume, message):
    with pytest.raises(Undefined, match=message):
        assumed(formula, assume)


def test_undefined_values_of_the_unknown_are_left_out():
    assert assumed("log(m - 2)", "m >= 1", unknown=read_name("m")) == read_domain("m > 2")


def test_positive_is_the_default_only_without_a_lower_limit():
    found = assumed("x + y + m + z", "x > -1, y < 1, m in Z", positive=True)
    assert set(found.relations) == set(read_claim(["y > 0", "m > 0", "z > 0"]))


@pytest.mark.parametrize(
    ("assume", "clash"),
    [
        ("x > 1, y > 0, x < 0", "x > 1 and x < 0"),
        ("a > b, b > c, c > a, x > 1", "a > b and b > c and c > a"),
        ("x > 0, exp(x) < 1 + x", "exp(x) < 1 + x"),
        ("x in Z, 0 < x < 1", "0 < x and x < 1, with whole x"),
    ],
)
def test_a_contradiction_names_just_the_assumptions_that_clash(assume, clash):
    with pytest.raises(BadInput) as error:
        assumed("x", assume)
    assert f"no point satisfies {clash}." in str(error.value)


def test_a_domain_is_not_called_empty_because_its_points_are_hard_to_find():
    assert assumed("x", "cos(x) = x") == read_domain("")


@pytest.mark.parametrize(
    ("assume", "lower", "upper"),
    [
        ("0 < x <= 1", ["x > 0"], ["x <= 1"]),
        ("2*x >= d, d >= 1", ["x >= d/2"], []),
        ("x*eps <= 1, eps > 0", [], ["x <= 1/eps"]),
        ("x*a <= 1", [], []),  # the sign of a is not known
        ("abs(x) <= M", ["x >= -M"], ["x <= M"]),
        ("log(x) >= 1", ["x >= e"], []),
        ("x^2 >= 4", [], []),  # two intervals
        ("x = y", ["x >= y"], ["x <= y"]),
    ],
)
def test_range_of(assume, lower, upper):
    found = range_of(read_name("x"), read_domain(assume))
    assert found == tuple(tuple(map(read_relation, side)) for side in (lower, upper))
