"""Generated bounds: each fails just below its threshold and holds from there on, and no form is below it."""

import random

import mpmath
import pytest
import sympy

import symbounds as sb

SHAPES = [
    "{c}*(m/d)^d*exp(-eps^{k}*m/{c}) <= delta",
    "{c}*d*log({c}*m)^({k})/m^({p}) <= eps",
    "sqrt({c}*d/m) + log({c}/delta)/m <= eps",
    "(d*log(m + {c}) + log(1/delta))/({c}*m) < eps^{k}",
    "{c}*exp(-m*eps) + exp(-m/d) <= delta",
    "d/m^({p}) + {c}/m^2 + 1/m^(1/3) <= eps",
]


@pytest.mark.parametrize("seed", range(len(SHAPES)))
def test_generated_bounds(seed):
    rng, whole = random.Random(seed), seed % 2 == 0
    shape = SHAPES[seed].format(c=rng.randint(2, 9), k=rng.randint(1, 2), p=rng.choice(["1", "1/2"]))
    assume = ["m >= 1", "d >= 1", "0 < eps < 1", "0 < delta < 1", *["m in Z"] * whole]
    size = sb.invert(shape, "m", assume=assume, timeout=None)
    relation, symbols = sympy.sympify(shape.replace("^", "**")), sympy.symbols("m d eps delta")
    gap = sympy.lambdify(symbols, relation.rhs - relation.lhs, "mpmath")
    with mpmath.workdps(60):
        for _ in range(3):
            point = [
                mpmath.mpf(x) for x in (rng.randint(1, 500), *(2.0 ** -rng.randint(2, 20) for _ in "12"))
            ]
            least = size.at(dict(zip(("d", "eps", "delta"), point, strict=True)), digits=40)
            margin = 0 if whole else least * mpmath.mpf(10) ** -30
            assert gap(least - (1 if whole else margin), *point) <= 0
            assert all(gap(mpmath.mpf(least + margin) * factor, *point) >= 0 for factor in (1, 1.01, 2, 1000))
            for form in (size.explicit, size.simple):
                value = sympy.lambdify(symbols[1:], form, "mpmath")(*point)
                assert least - margin <= (mpmath.ceil(value) if whole else value) <= 10 * least
