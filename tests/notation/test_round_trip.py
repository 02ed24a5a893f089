"""Whatever is printed reads back to the same value, and so does whatever passes through SymPy."""

import random
import zlib
from collections.abc import Callable
from fractions import Fraction

import mpmath
import pytest

from symbounds.core.formula import (
    PI,
    Add,
    Big,
    Call,
    Choice,
    Constant,
    E,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    call,
    sqrt,
)
from symbounds.notation.latex import latex
from symbounds.notation.read import read_formula
from symbounds.notation.sympy_bridge import to_sympy
from symbounds.notation.sympy_reader import from_sympy
from symbounds.notation.text import plain, text

LETTERS = [
    "m",
    "n",
    "l",
    "d",
    "f",
    "x",
    "T",
    "E",
    "O",
    "K",
    "L",
    "eps",
    "delta",
    "lam",
    "Gamma",
    "zeta",
    "Pi",
]
OTHERS = ["c1", "g_t", "B_w", "KL", "lr", "W_0", "d_vc", "n_train", "x'", r"\hat p", r"x^*", r"\|w\|_2"]
OTHERS += [r"\Pi_H(2m)", r"\mathbb{E}[X^2]", r"\Pr(X > t)", r"|\mathcal H|", "g_{t+1}", "`n(k+1)`", "`e`"]
OTHERS += [r"\max_i x_i", r"x^\top y", r"\theta^{(t)}", r"\langle u, v \rangle", r"\mathcal{F}"]
NUMBERS = ["2", "3", "1", "10", "-1", "-2", "1/2", "2/3", "-3/2", "0.05", "1.5", "1e-9", "2.5e20"]
LEAVES = [read_formula(leaf) for leaf in LETTERS * 2 + OTHERS + NUMBERS * 2] + [E, PI]
FUNCTIONS: dict[str, Callable[..., object]] = {
    "log": mpmath.log, "exp": mpmath.exp, "abs": abs, "floor": mpmath.floor,
    "factorial": mpmath.factorial,
    "gamma": mpmath.gamma, "tanh": mpmath.tanh, "erfc": mpmath.erfc, "W0": mpmath.lambertw,
    "atan": mpmath.atan, "max": max, "binomial": mpmath.binomial, "log_base": mpmath.log,
}  # fmt: skip


def random_formula(rng: random.Random, depth: int) -> Formula:
    def part() -> Formula:
        return random_formula(rng, depth - 1)

    if depth == 0 or rng.random() < 0.15:
        return rng.choice(LEAVES)
    name = rng.choice(list(FUNCTIONS))
    return rng.choice(
        [
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: part() * part(),
            lambda: part() * part() * part(),
            lambda: Mul((part(), part())),
            lambda: part() / part(),
            lambda: part() / part() * part(),
            lambda: Power(part(), part()),
            lambda: part() ** rng.choice([2, -2, 12]),
            lambda: sqrt(part()),
            lambda: call("log", part()),
            lambda: call(name, *(part() for _ in range(1 + (name in ("max", "binomial", "log_base"))))),
            lambda: Big(rng.choice(["sum", "product"]), part(), Name("t"), *map(read_formula, "13")),
            lambda: Choice(part() <= part(), part(), part()),
        ]
    )()


def value(x: Formula, index: int | None = None) -> mpmath.mpf:
    """The value where each name has a number drawn from its text and the values of its arguments."""
    if isinstance(x, Big):
        return (sum if x.kind == "sum" else mpmath.fprod)(value(x.body, t) for t in (1, 2, 3))
    if isinstance(x, Choice):
        left, right = (value(side, index) for side in (x.condition.left, x.condition.right))
        if mpmath.almosteq(left, right, 1e-20):
            raise ArithmeticError("a tie")
        return value(x.then if left < right else x.otherwise, index)
    args = [value(part, index) for part in x.parts]
    if isinstance(x, Power | Call) and not all(1e-30 < abs(a) < 1e4 for a in args):
        raise ArithmeticError("too large or too small to compare")
    match x:
        case Number(number):
            result = mpmath.mpf(number.numerator) / number.denominator
        case Constant(name):
            result = +getattr(mpmath, name)
        case Name("t") if index:
            result = mpmath.mpf(index)
        case Name(label):
            result = mpmath.mpf(zlib.crc32(label.encode())) / 2**31 + mpmath.atan(sum(args)) ** 2
        case Add() | Mul():
            result = (sum if isinstance(x, Add) else mpmath.fprod)(args)
        case Power():
            result = args[0] ** args[1]
        case Call(function):
            result = FUNCTIONS[function](*args)
    if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
        raise ArithmeticError("not real")
    return result


TRIPS: dict[str, Callable[[Formula], object]] = {
    "text": text,
    "plain": plain,
    "latex": lambda x: f"${latex(x)}$",
    "inline": lambda x: f"${latex(x, inline=True)}$",
    "sympy": to_sympy,
}


@pytest.mark.parametrize("trip", TRIPS)
def test_the_value_survives(trip: str) -> None:
    rng, compared = random.Random(trip), 0
    with mpmath.workdps(60):
        for _ in range(600):
            x = random_formula(rng, 3)
            back = read_formula(TRIPS[trip](x))
            try:
                expected, found = value(x), value(back)
            except (ArithmeticError, ValueError):
                continue
            compared += 1
            assert mpmath.almosteq(found, expected, 1e-20), (plain(x), TRIPS[trip](x))
    assert compared > 300


@pytest.mark.parametrize("leaf", LETTERS + OTHERS)
def test_names_come_back_from_sympy_unchanged(leaf: str) -> None:
    name = read_formula(leaf)
    assert from_sympy(to_sympy(name)) == name


def test_a_number_longer_than_python_will_print() -> None:
    huge = Number(Fraction(7**6000, 3))
    assert read_formula(plain(huge)) == huge
