"""The papers' results, computed from the catalog by the general verbs.

The expected values were computed independently, with mpmath at 70 digits and with Arb at 400 bits.
"""

import mpmath
import pytest

from symbounds import Bound, catalog, evaluate, invert, optimize

P = {"d": 10, "eps": "1/10", "delta": "1/20"}
Q = {"d": 100, "eps": "1/100", "delta": "1/1000"}
FIGURES = {"a": "1/100", "b": "3/5000", "k": 5, "delta": "1/100"}
DIGITS = 30


def agrees(found, expected):
    with mpmath.workdps(DIGITS):
        return abs(found / mpmath.mpf(expected) - 1) < mpmath.mpf("1e-24")


def without(values, name):
    return {key: x for key, x in values.items() if key != name}


@pytest.mark.parametrize(
    ("name", "values", "least"),
    [
        ("vc-deviation", P, 89880),
        ("vc-deviation", Q, 126621013),
        ("vc-deviation-sum", P, 88053),
        ("vc-deviation-sum", Q, 126345817),
        ("pseudo-dimension-deviation", P, 1176076),
        ("pseudo-dimension-deviation", Q, 1454828828),
        ("fat-shattering-deviation", P, 135389991),
        ("fat-shattering-deviation", Q, 249556135948),
        ("fat-shattering-interpolation", P | {"gamma": "1/10"}, 119982),
        ("fat-shattering-interpolation", Q | {"gamma": "1/10"}, 18000806),
    ],
)
def test_least_sample_size(name, values, least):
    assert invert(catalog[name], "m", at_most="delta").at(values) == least


@pytest.mark.parametrize(
    ("name", "values", "root"),
    [
        ("vc-deviation", P, "89879.96028359952241820803"),
        ("vc-deviation", Q, "126621012.1403852236222233"),
        ("pseudo-dimension-deviation", P, "1176075.702649972483284187"),
        ("pseudo-dimension-deviation", Q, "1454828827.605433396578640"),
    ],
)
def test_real_root_by_search_and_in_closed_form(name, values, root):
    assert agrees(catalog[name].relaxed("m").invert("m", "delta", "delta < 1").at(values, DIGITS), root)
    assert agrees(evaluate(catalog[name].invert("m", "delta").exact, values, DIGITS), root)


def test_theorem_5_7_read_with_a_natural_logarithm():
    cover = Bound(
        "2*(m*ceiling(2/gamma)^2)^log(y)",
        ["m in Z", "d in Z", "d >= 1", "gamma > 0", "m >= log(y) + 1"],
        quantity=r"N_\infty(\gamma, m)",
        let={"y": "Sum(binomial(m, i)*ceiling(2/gamma)^i, (i, 1, d))"},
    )
    assert agrees(cover.evaluate("m=100, gamma=1/10, d=3", DIGITS), "7.286049511364498524287961e96")
    size = catalog["anthony-6.6"].using(cover).invert("m", at_most="delta")
    assert [size.at(point | {"gamma": "1/10"}) for point in (P, Q)] == [79131, 11987342]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("anthony-6.8-size", P | {"gamma": "1/10", "B": 1}, "696682.1991723369723143247"),
        ("anthony-6.8-size", Q | {"gamma": "1/10", "B": 1}, "112381735.0948519202314264"),
        ("sauer-sum", "m=100, d=5", "79375496"),
        ("sauer", "m=100, d=5", "474922109.1282451309475699"),
        ("anthony-5.3", without(P, "delta"), "4.679921688456115258209485e23"),
        ("pseudo-dimension-deviation", "d=10, eps=0.1, m=2000000", "5.544102697501994480978260e-30"),
        ("vc-deviation", "d=10, eps=0.1, m=100000", "4.661165561888227937801265e-7"),
        ("vc-deviation-sum", "d=10, eps=0.1, m=100000", "5.830565459436681220834940e-8"),
        ("anthony-5.7", "m=100, gamma=1/10, d=3", "4.071669705295275068396717e139"),
    ],
)
def test_value(name, values, expected):
    assert agrees(evaluate(catalog[name], values, DIGITS), expected)


def test_the_sum_inside_theorem_5_7():
    (y,) = catalog["anthony-5.7"].formula.find(lambda part: type(part).__name__ == "Sum")
    assert evaluate(y, "m=100, gamma=1/10, d=3") == 1295582000


@pytest.mark.parametrize(
    ("point", "floor"), [(P, "701.1242615478210579631501"), (Q, "13270.47942416324427342150")]
)
def test_the_floor_on_the_sample_size_in_theorem_6_8(point, floor):
    (hypothesis,) = (r for r in catalog["anthony-6.8"].domain.relations if len(r.names()) == 3)
    assert agrees(invert(hypothesis, "m", "0 < delta < 1").at(without(point, "d"), DIGITS), floor)


def test_accuracy_at_a_given_sample_size():
    tail, point, eps = catalog["vc-deviation"], "d=10, delta=1/20, m=100000", "0.09525414517386008732294854"
    assert agrees(tail.invert("eps", at_most="delta").at(point, DIGITS), eps)
    assert agrees(tail.confidence().evaluate(point, DIGITS), eps)


def test_the_largest_beta_of_theorem_6_8():
    beta = catalog["anthony-6.8-condition"].invert("beta", at_most="m", assume="m >= 2*c_1")
    assert agrees(beta.at("m=1000000, c_1=1", DIGITS), "100.8954597981929302277045")


@pytest.mark.parametrize(
    ("l", "real", "least", "whole", "value"),
    [
        (
            50,
            "10.99598059549902557019998",
            "0.002500280577553551114786768",
            11,
            "0.002500280672606503993980867",
        ),
        (
            100,
            "13.39291685051015554010333",
            "0.002070398811304480862368518",
            13,
            "0.002070916824252013631471293",
        ),
        (
            500,
            "21.40260271289276526596621",
            "0.001314693258688976334250626",
            21,
            "0.001314823883029555014006692",
        ),
        (
            10**6,
            "218.6784205132026823611687",
            "0.0001326798636465094004346956",
            219,
            "0.0001326799388526081642986900",
        ),
    ],
)
def test_best_network_size_for_equation_14(l, real, least, whole, value):
    bound, point = catalog["niyogi-girosi-14"], FIGURES | {"l": l}
    n, minimum = optimize(bound.relaxed("n"), "n").at(point, DIGITS)
    assert agrees(n, real) and agrees(minimum, least)
    n, minimum = optimize(bound, "n").at(point, DIGITS)
    assert n == whole and agrees(minimum, value)


def test_best_network_size_for_barrons_bound():
    n, minimum = (
        catalog["barron"].relaxed("n").optimize("n").at(without(FIGURES, "delta") | {"l": 100}, DIGITS)
    )
    assert agrees(n, "8.507785472762108337903289") and agrees(minimum, "0.002350788000476799618131418")


@pytest.mark.parametrize(
    ("n", "l"),
    [
        (6, "844.0318638446311753578881"),
        (14, "113.3470097087693704404789"),
        (50, "264.0742810362046390453625"),
    ],
)
def test_the_curve_of_figure_5(n, l):
    assert agrees(catalog["niyogi-girosi-figure-5"].evaluate(FIGURES | {"E": "1/500", "n": n}, DIGITS), l)


def test_the_lowest_point_of_figure_5():
    curve = catalog["niyogi-girosi-figure-5"].relaxed("n")
    n, l = curve.optimize("n", "6 <= n <= 1000").at(FIGURES | {"E": "1/500"}, DIGITS)
    assert agrees(n, "13.88332624107903521593014") and agrees(l, "113.3390209866817203357338")


def test_the_asymptote_of_figure_5():
    (hypothesis,) = (r for r in catalog["niyogi-girosi-figure-5"].domain.relations if len(r.names()) == 3)
    assert invert(hypothesis, "n").at("a=1/100, E=1/500") == 5
