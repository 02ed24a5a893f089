import operator
import random
from fractions import Fraction as F
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from symbounds import FiniteClass, SymboundsError, evaluate
from symbounds.core.errors import Undecided

SCALES = [F(1, 8), F(1, 4), F(1, 2), F(3, 4)]
CUBE = list(product((0, 1), repeat=4))
CLASSES = {
    "thresholds": [f for f in CUBE if list(f) == sorted(f)],
    "intervals": [f for f in CUBE if "0" not in "".join(map(str, f)).strip("0")],
    "parity": [f for f in CUBE if sum(f) % 2 == 0],
    "constants": [(F(c, 4), F(c, 4)) for c in range(5)],
    "box": list(product((0, 1), (F(1, 4), F(3, 4)), (F(3, 8), F(5, 8)))),
    "monotone": [f for f in product((0, F(1, 2), 1), repeat=3) if list(f) == sorted(f)],
}
# growth, pseudo-dimension, and at each scale: fat-shattering, band, sup cover, L1 cover
KNOWN = {
    "thresholds": ([2, 3, 4, 5], 1, [1, 1, 1, 0], [1, 1, 1, 1], [5, 5, 1], [3, 2, 1]),
    "intervals": ([2, 4, 7, 11], 2, [2, 2, 2, 0], [2, 2, 2, 2], [11, 11, 1], [6, 3, 1]),
    "parity": ([2, 4, 8, 8], 3, [3, 3, 3, 0], [3, 3, 3, 3], [8, 8, 1], [8, 2, 1]),
    "constants": ([], 1, [1, 1, 1, 0], [1, 2, 2, 1], [3, 2, 1], [3, 2, 1]),
    "box": ([], 3, [3, 2, 1, 0], [3, 3, 3, 3], [4, 2, 1], [2, 2, 1]),
    "monotone": ([], 2, [2, 2, 1, 0], [2, 2, 2, 2], [10, 4, 1], [6, 2, 1]),
}
LABELS = {
    "pseudo_dimension": lambda v, r: int(v >= r),
    "fat_shattering": lambda v, r, gamma: 1 if v >= r + gamma else 0 if v <= r - gamma else None,
    "band_dimension": lambda v, y, gamma: int(abs(v - y) >= gamma),
}


def dimension(rows, kind, *gamma, **options):
    """The measure, once its witness has been checked against the definition."""
    measure = getattr(FiniteClass(rows), kind)(*gamma, **options)
    witness = measure.witness
    assert set(witness.functions) == set(product((0, 1), repeat=measure.lower))
    for pattern, i in witness.functions.items():
        pairs = zip(witness.points, witness.levels, strict=True)
        assert tuple(LABELS[kind](rows[i][x], r, *gamma) for x, r in pairs) == pattern
    return measure


def distance(f, g, norm):
    gaps = [abs(x - y) for x, y in zip(f, g, strict=True)]
    return max(gaps) if norm == "sup" else F(sum(gaps), len(gaps))


def cover(rows, eps, norm, **options):
    measure = FiniteClass(rows).covering_number(eps, norm, **options)
    assert len(measure.witness.centres) == measure.upper
    assert all(any(distance(f, c, norm) <= eps for c in measure.witness.centres) for f in rows)
    return measure


def growth(rows, m, **options):
    measure = FiniteClass(rows).growth(m, **options)
    assert len(set(measure.witness.points)) == min(m, len(rows[0]))
    assert traces([rows[i] for i in measure.witness.functions], measure.witness.points) == measure.lower
    return measure


def traces(rows, points):
    return len({tuple(f[x] for x in points) for f in rows})


def drawn(seed, functions, points, top):
    draw = random.Random(seed).randint
    return [[draw(0, top) for _ in range(points)] for _ in range(functions)]


def assert_finds(truth, measure):
    """The full search is exact, and a search cut short anywhere is still honest."""
    assert measure().value == truth
    for steps in (0, 100, 400, 1500, 20_000):
        short = measure(steps=steps)
        assert short.lower <= truth <= short.upper


@pytest.mark.parametrize("name", CLASSES)
def test_known_classes(name):
    rows = CLASSES[name]
    growths, pseudo, fat, band, sup, l1 = KNOWN[name]
    if growths:
        assert [growth(rows, m).value for m in (1, 2, 3, 4)] == growths
        assert FiniteClass(rows).vc_dimension().value == pseudo
    assert dimension(rows, "pseudo_dimension").value == pseudo
    assert [dimension(rows, "fat_shattering", gamma).value for gamma in SCALES] == fat
    assert [dimension(rows, "band_dimension", gamma).value for gamma in SCALES] == band
    assert [cover(rows, eps, "sup").value for eps in SCALES[:3]] == sup
    assert [cover(rows, eps, "L1").value for eps in SCALES[:3]] == l1


def test_two_bands_may_share_a_point():
    assert dimension([[F(c, 4)] for c in range(5)], "band_dimension", F(1, 4)).witness.points == (0, 0)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", LABELS)
def test_dimensions_against_brute_force(kind, seed):
    rows = drawn(seed, 4 + seed, 3, 3)
    gamma = () if kind == "pseudo_dimension" else (F(1 + seed % 3, 2),)
    levels = [F(i, 4) for i in range(-7, 20)]
    cuts = {tuple(LABELS[kind](f[x], r, *gamma) for f in rows) for x in range(3) for r in levels}
    shattered = [
        d
        for d in (1, 2, 3)
        if any(set(zip(*c, strict=True)) >= set(product((0, 1), repeat=d)) for c in combinations(cuts, d))
    ]
    assert_finds(max(shattered, default=0), lambda **options: dimension(rows, kind, *gamma, **options))


@pytest.mark.parametrize("seed", range(20))
def test_growth_against_brute_force(seed):
    rows, m = drawn(seed, 3 + 2 * seed, 8, 1), seed % 7
    truth = max(traces(rows, points) for points in combinations(range(8), m))
    assert_finds(truth, lambda **options: growth(rows, m, **options))


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("norm", ["L1", "sup"])
def test_covers_against_brute_force(norm, seed):
    # In the plane both balls are squares, so for these radii the best centres lie on a grid of quarters.
    rows, eps = drawn(seed, 9, 2, 5), F(1 + seed % 3, 2)
    grid = product([F(i, 4) for i in range(21)], repeat=2)
    balls = {frozenset(i for i, f in enumerate(rows) if distance(f, c, norm) <= eps) for c in grid}
    truth, unions = 0, {frozenset()}
    while frozenset(range(9)) not in unions:
        truth, unions = truth + 1, {union | ball for union in unions for ball in balls}
    assert_finds(truth, lambda **options: cover(rows, eps, norm, **options))


@pytest.mark.parametrize("seed", range(6))
def test_l1_covers_in_four_dimensions_against_every_group(seed):
    rows, eps = drawn(seed, 6, 4, 9), F(1901 + 100 * seed, 1000)  # no group has exactly this radius
    signs = np.array(list(product((-1, 1), repeat=4)))

    def fits(group):
        reach = (signs @ np.array([rows[i] for i in group]).T).min(axis=1) + 4 * float(eps)
        return linprog(np.zeros(4), signs, reach, bounds=(None, None)).success

    balls = [set(group) for size in range(1, 7) for group in combinations(range(6), size) if fits(group)]
    truth = next(n for n in range(1, 7) if any(len(set().union(*c)) == 6 for c in combinations(balls, n)))
    assert cover(rows, eps, "L1").value == truth


def test_an_l1_radius_is_not_rounded():
    rows = [[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]]  # the first four need radius 1/2
    assert cover(rows, F(1, 2), "L1").value == 1
    assert cover(rows, F(1, 2) - F(1, 10**30), "L1").value == 2
    corners = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]  # their centre is the origin, far from the midrange
    assert cover(corners, F(1, 3), "L1").value == 1
    assert cover(corners, F(1, 3) - F(1, 10**30), "L1").value == 3


def test_an_unsettled_measure_is_not_a_number():
    measure = FiniteClass(drawn(0, 200, 40, 1)).vc_dimension(steps=5000)
    assert 1 <= measure.lower < measure.upper <= 7
    assert f"from {measure.lower} to {measure.upper}" in str(measure)
    for use in (int, operator.index, lambda measure: measure.value, lambda d: evaluate("2^d", {"d": d})):
        with pytest.raises(Undecided, match="Raise `steps`"):
            use(measure)


def test_a_settled_measure_is_a_number():
    measure = FiniteClass(CLASSES["parity"]).vc_dimension()
    assert int(measure) == operator.index(measure) == measure == 3
    assert evaluate("2^d", {"d": measure}) == 8


@pytest.mark.parametrize("make", [list, np.array, lambda rows: np.array(rows, dtype=np.float32)])
def test_decimals_are_exact(make):
    assert FiniteClass(make([[0.1], [0.3]])).fat_shattering(0.1).value == 1  # in floats, 0.3 - 0.1 < 0.2


def test_booleans_signs_and_repeats():
    assert FiniteClass(np.array(CUBE, dtype=bool)).vc_dimension().value == 4
    assert FiniteClass(2 * np.array(CUBE) - 1).growth(100).value == 16
    assert len(FiniteClass([["1/4", 1], [0.25, "1.0"]])) == 1


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: FiniteClass([]), "empty"),
        (lambda: FiniteClass([0, 1]), "one row for each function"),
        (lambda: FiniteClass("class.csv"), "from_csv"),
        (lambda: FiniteClass([[0, 1], [0]]), "row 1 of the class has 1"),
        (lambda: FiniteClass([[0, np.nan]]), "row 0, column 1"),
        (lambda: FiniteClass([["1/0"]]), "finite decimal"),
        (lambda: FiniteClass([["1e999999999"]]), "finite decimal"),
        (lambda: FiniteClass(np.zeros((2000, 2000))), "more than 1,000,000"),
        (lambda: FiniteClass(CLASSES["box"]).vc_dimension(), "pseudo_dimension"),
        (lambda: FiniteClass(CUBE).growth(1.5), "whole number"),
        (lambda: FiniteClass(CUBE).fat_shattering(0), "positive"),
        (lambda: FiniteClass(CUBE).covering_number(1, "L2"), '"L1" or "sup"'),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(SymboundsError, match=message):
        ask()
