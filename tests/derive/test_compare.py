"""Comparisons whose crossovers are known by hand."""

import mpmath
import pytest
import sympy

import symbounds as sb

HOEFFDING, BERNSTEIN = "sqrt(L/(2*n))", "sqrt(2*v*L/n) + 2*L/(3*n)"


def value(formula, point):
    return float(sb.evaluate(formula, {s.name: point[s.name] for s in formula.free_symbols}))


def holds(relation, point):
    return bool(relation.func(value(relation.lhs, point), value(relation.rhs, point)))


def test_bernstein_overtakes_hoeffding():
    result, point = sb.compare(HOEFFDING, BERNSTEIN, "n", ["v < 1/4"]), {"L": 9, "v": 0.01}
    assert value(result.crossover, point) == pytest.approx(12.5)  # 8 L/(9 (1 - 2 sqrt v)^2)
    assert result.at(point, digits=30) == 12.5
    assert (result.smaller, result.eventually) == (None, "second")
    assert value(result.ratio, point) == pytest.approx(5)
    assert "From n = 12.5 the second is." in str(result.summary(point))


def test_a_whole_crossover_is_the_first_int_after_it():
    place = sb.compare(HOEFFDING, BERNSTEIN, "n", ["n in Z"]).at({"L": 9, "v": 0.01})
    assert (type(place), place) == (int, 13)


def test_one_side_everywhere():
    result = sb.compare("x", "log(1 + x)", "x")
    assert (result.smaller, result.crossover, result.crossovers_at()) == ("second", None, [])
    with pytest.raises(sb.SymboundsError, match="do not cross"):
        result.at()


def test_equal_sides():
    assert sb.compare("(x + 1)^2", "x^2 + 2*x + 1", "x").smaller == "equal"


def test_two_crossovers():
    result = sb.compare("x^2", "2^x", "x")
    assert result.crossovers_at() == [2, 4]
    assert [value(point, {}) for point in result.crossovers] == pytest.approx([2, 4])


def test_a_crossover_that_needs_a_condition():
    result = sb.compare("d*log(m)", "m", "m")
    assert value(result.crossover, {"d": 10}) == pytest.approx(float(-10 * mpmath.lambertw(-0.1, -1).real))
    assert [all(holds(c, {"d": d}) for c in result.conditions) for d in (2.7, 2.8)] == [False, True]


def test_numbers_need_no_closed_form():
    result = sb.compare("x + exp(x)", "5 - log(x)", "x")
    assert result.crossover is None and "unknown" in str(result)
    assert result.at() == pytest.approx(mpmath.findroot(lambda x: x + mpmath.exp(x) + mpmath.log(x) - 5, 1))


def test_a_shared_tail_does_not_hide_the_crossover():
    result = sb.compare("exp(-t^2/2)/2", "exp(-t^2/2)/(t*sqrt(2*pi))", "t")
    assert result.at() == pytest.approx(mpmath.sqrt(2 / mpmath.pi))


def test_the_limit_of_a_bounded_range_is_its_open_end():
    result = sb.compare("1/eps^2", "d/eps", "eps", ["eps < 1"])
    assert (result.eventually, result.ratio) == ("second", sympy.oo)


@pytest.mark.parametrize(
    ("first", "second", "assume"),
    [
        ("a/x", "1/sqrt(x)", []),
        ("min(x, a)", "3*x/(2 + 2*x)", []),
        ("a*log(x)", "x", ["x >= 1/2"]),
        ("(a - 1)*x", "sqrt(x)", []),
        ("x", "a/2 + 1/4", ["1/2 <= x <= a"]),
    ],
)
def test_regions_cover_the_domain_and_are_true(first, second, assume):
    regions, difference = sb.compare(first, second, "x", assume).regions, sb.parse(f"{second} - ({first})")
    for a in (0.5, 1, 1.3, 4, 20):
        for x in (x for x in (0.5001, 0.91, 1.21, 3.3, 17, 500) if x <= a or "<= a" not in str(assume)):
            point = {"a": a, "x": x}
            (side,) = (side for side, relations in regions if all(holds(r, point) for r in relations))
            assert value(difference, point) * (1 if side == "first" else -1) >= 0


def test_there_is_no_limit_that_the_assumptions_exclude():
    bounded = sb.compare("x", "3", "x", ["x^5 + x <= 2"])
    assert (bounded.smaller, bounded.limit, bounded.eventually) == ("first", None, None)
    assert sb.compare("x", "3", "x", ["x^5 + x >= 2", "x != 7"]).eventually == "second"


@pytest.mark.parametrize(
    ("first", "second", "assume", "expected"),
    [
        ("x^3", "1", "x in Z", []),
        ("max(1, x/2)", "1", None, []),
        ("x^2", "2^x", "x in Z", [3, 5]),
        ("min(x, 3)", "max(1, x/2)", "x >= 1", [6]),
    ],
)
def test_a_tie_is_no_crossover_whichever_side_comes_first(first, second, assume, expected):
    assert sb.compare(first, second, "x", assume).crossovers_at() == expected
    assert sb.compare(second, first, "x", assume).crossovers_at() == expected


def test_there_are_no_cases_on_a_constant():
    result = sb.compare("n^2", "2^n", "n", "n in Z, n >= 1")
    assert [side for side, _ in result.regions] == ["first", "second", "first"]
    assert [float(x) for x in result.crossovers] == pytest.approx([2, 4])
    assert result.conditions == []


def test_bad_questions():
    with pytest.raises(sb.SymboundsError, match="x does not occur"):
        sb.compare("a", "b", "x")
    with pytest.raises(sb.SymboundsError, match="assumption v < 1/4 fails"):
        sb.compare(HOEFFDING, BERNSTEIN, "n", ["v < 1/4"]).at({"L": 1, "v": 1})


def test_sides_that_both_vanish_at_zero_still_cross():
    assert sb.compare("x", "x^2", "x").crossovers_at() == [1]


def test_a_crossover_may_be_a_jump():
    before, jump, after = sb.compare("floor(x)", "x*log(x)", "x").crossovers_at()
    roots = [float(k / mpmath.lambertw(k).real) for k in (1, 2)]
    assert [before, jump, after] == pytest.approx([roots[0], 2, roots[1]])


def test_sides_that_grow_alike_need_no_long_search():
    assert sb.compare("exp(x) - 1", "x/4 + 3*(exp(x) - 1)", "x", "x > 2").crossovers_at() == []


@pytest.mark.parametrize(
    ("first", "second", "assume", "touching", "crossing"),
    [("x^2 + a", "2*x", [], 1, 0.5), ("x^2 + 1", "a*x", ["a >= 2"], 2, 3), ("x", "a", ["x, a >= 1"], 1, 2)],
)
def test_the_conditions_of_a_crossover_exclude_a_touch(first, second, assume, touching, crossing):
    result = sb.compare(first, second, "x", assume)
    met = [all(holds(c, {"a": a}) for c in result.conditions) for a in (touching, crossing)]
    assert result.crossovers and met == [False, True]
