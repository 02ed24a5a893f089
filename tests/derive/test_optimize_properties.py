"""Generated objectives: whatever is claimed of one must survive a search of its range by brute force."""

import random

import numpy as np
import pytest
import sympy

import symbounds as sb
from symbounds.numeric.minimum import NoMinimum

FALLING = ["a/x", "a/x^2", "a/sqrt(x)", "a*exp(-x)", "-a*log(x)", "a/(1 + x)", "max(a - x, 0)", "-a*x"]
RISING = ["b*x", "b*x^2", "b*sqrt(x)", "b*log(1 + x)", "b*exp(x/9)", "b*abs(x - 2)", "b*min(x, 3)"]
SHAPES = ["{} + {}", "{} + {}", "max({}, {})", "exp(({} + {})/500)"]
RANGES = [
    (["x > 0"], np.geomspace(1e-4, 3e3, 4000)),
    (["1/2 <= x <= 6"], np.linspace(0.5, 6, 4000)),
    (["x >= 1"], np.geomspace(1, 3e3, 4000)),
    (["x in Z", "1 <= x <= 9"], np.arange(1.0, 10)),
]
X, A, B = sympy.symbols("x a b")


def generated(seed):
    rng = random.Random(seed)
    objective = rng.choice(SHAPES).format(rng.choice(FALLING), rng.choice(RISING))
    assume, grid = rng.choice(RANGES)
    points = [{name: round(10 ** rng.uniform(-1, 1.3), 2) for name in "ab"} for _ in range(3)]
    return objective, assume, grid, points


def value(formula, point):
    return float(sb.evaluate(formula, {s.name: point[s.name] for s in formula.free_symbols}))


def holds(relation, point):
    return bool(relation.func(value(relation.lhs, point), value(relation.rhs, point)))


def claims_checked(seed):
    """How many closed forms were put to the test."""
    objective, assume, grid, points = generated(seed)
    cost, best = sympy.lambdify((X, A, B), sb.parse(objective), "numpy"), sb.optimize(objective, "x", assume)
    checked = 0
    for point in points:
        with np.errstate(over="ignore"):
            seen = cost(grid, *point.values()).min()
        try:
            applies = best.argmin is not None and all(holds(c, point) for c in best.conditions)
        except NoMinimum:
            with pytest.raises(sb.SymboundsError):
                best.at(point)
            continue
        if applies:
            place, least = value(best.argmin, point), value(best.minimum, point)
            assert place > 0 if assume == ["x > 0"] else place >= grid[0]
            assert place <= grid[-1] or grid[-1] > 10
            assert place == int(place) or "x in Z" not in assume
            assert cost(place, *point.values()) == pytest.approx(least, rel=1e-9, abs=1e-12)
            assert least <= seen + 1e-9 * abs(seen)
            assert float(best.at(point)[1]) == pytest.approx(least, rel=1e-9, abs=1e-12)
            if best.balanced and best.balanced.loss is not None and least > 0:
                lost = value(best.balanced.value, point) / least
                assert 1 - 1e-9 <= lost <= value(best.balanced.loss, point) * (1 + 1e-9)
            checked += 1
    return checked


def test_closed_forms_are_global_minima():
    assert sum(map(claims_checked, range(12))) >= 20
