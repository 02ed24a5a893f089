"""Bad and oversized input gets a refusal of ours, and nothing else."""

import random
from collections.abc import Callable
from contextlib import suppress

import pytest
import sympy

import symbounds as sb
from symbounds.core.errors import TooLarge
from symbounds.notation.latex import latex
from symbounds.notation.read import read_claim, read_domain, read_formula, read_limit, read_values
from symbounds.notation.text import plain, text

VOCABULARY = r"""
    x y f d e W O T E 1 2 0 10 .5 1e5 + - * / ^ _ ! ' ( ) ( ) [ ] { } { } | || , ; : . .. = <= < >= !=
    -> % # & ~ ` `a` $ \\ \{ \} \| \, \quad \frac \binom \sqrt \left \right \sum \prod \int \log \max
    \sup \arg \exp \infty \hat \mathbb \mathcal \mathrm \text \operatorname \mathop \nabla \partial \top
    \langle \rangle \lfloor \rfloor \lvert \rvert \in \forall \dots \le \over \vee \rm \underbrace
    \stackrel \not \Gamma \pi \begin{cases} \end{cases} \begin{align} \E \norm \def \newcommand log max
    sqrt Sum Piecewise True LambertW factorial in for all and if else whole Z N oo _{t=1}^T (t,1,T) √ ²
    ₁ ε ≤ ½ ‖ ∑ Σ ℕ ̂ é ٣ 中 \é
""".split()  # noqa: SIM905
SEEDS = [
    r"\sum _ { t = 1 } ^ T \frac { 1 } { \sqrt { t } } \le 2 \left ( T + \| x \| _ 2 ^ 2 \right )",
    r"\mathbb { E } [ f ( x _ t ) ^ { \top } y ] = O ( \log _ 2 | x | ) + \int _ 0 ^ 1 x d x",
    r"\begin{cases} 1 & \text { if } x < 0 \\ \hat { x } ^ { ( t ) } & \text { otherwise } \end{cases}",
    "Sum ( max ( x , 2 ) / t ! , ( t , 1 , T ) ) - Piecewise ( ( 1 , x < 0 ) , ( 2 , True ) )",
    "0 < x , y <= 1 and m in { 1 , ... , n } ; x in ( 0 , oo ) for all t >= 1",
    "( 0 - 2 ) ^ ( 1 / 0 ) * log ( 0 , 1 ) + LambertW ( - 1 , - 1 ) * binomial ( oo , - 1 )",
]
READERS: list[Callable[[str], object]] = [sb.parse, sb.parse_latex, read_values, read_limit]


def noise(rng: random.Random) -> str:
    words = rng.choice(SEEDS).split() if rng.random() < 0.6 else rng.choices(VOCABULARY, k=rng.randint(0, 6))
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(words))
        words[at : at + rng.randint(0, 2)] = rng.choices(VOCABULARY, k=rng.randint(0, 2))
    return rng.choice([" ", " ", ""]).join(words)


def read_every_way(source: str) -> int:
    """How many readers accept the text. What they give must print, too."""
    accepted = 0
    for reader in READERS:
        with suppress(sb.SymboundsError):
            reader(source)
            accepted += 1
    with suppress(sb.SymboundsError):
        sb.parse_latex(r"\x y", macros=rf"\newcommand\x{source}")
    for printed in (read_formula, read_domain, lambda s: read_claim(s)[0]):
        with suppress(sb.SymboundsError):
            x = printed(source)
            accepted += bool(text(x) + plain(x) + latex(x))
    return accepted


def test_only_our_errors_come_out() -> None:
    rng = random.Random(0)
    assert sum(read_every_way(noise(rng)) for _ in range(1500)) > 300


@pytest.mark.parametrize(
    "source",
    [
        "x+" * 30_000 + "x",
        "(" * 5000 + "x" + ")" * 5000,
        "x^" * 5000 + "x",
        r"\log " * 5000 + "x",
        r"\sqrt{" * 5000 + "x" + "}" * 5000,
        r"\hat" * 5000 + " x",
        r"\sum_{i=1}^n " * 2000 + "x",
        "|" * 999 + "x",
        "$" + "f(x > " * 500 + "1" + ")" * 500 + "_{" * 500 + "$",
        "$" + "f(1+" * 9000 + "x" + ")" * 9000 + "$",
        "1e" + "9" * 100,
        "9^9^9^9 + x",
        "log(exp(exp(exp(20))) - 1)",
    ],
    ids=lambda source: source[:12],
)
def test_oversized_formulas_are_refused(source: str) -> None:
    with pytest.raises(sb.SymboundsError):
        sb.parse(source)


@pytest.mark.parametrize("macros", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\a{\b x}\def\b#1{\b{#1#1}}"])
def test_runaway_macros_are_refused(macros: str) -> None:
    with pytest.raises(sb.SymboundsError):
        sb.parse_latex(r"\a", macros)


def test_the_refusal_names_the_runaway_macro() -> None:
    with pytest.raises(TooLarge, match=r"\\loop expands"):
        sb.parse_latex(r"\loop", r"\newcommand{\loop}{1+\loop}")


@pytest.mark.parametrize(
    "source",
    [
        "x*9^9^9 + 1",
        "1e999999999",
        "factorial(10^9)",
        "binomial(10^9, 10^8)",
        "(2*x)^(10^10)",
        "floor(exp(exp(20)))",
        "exp(10^12*log(3))",
        "sqrt(10^3000 + 7)",
        "2^(x + 10^12)",
        "2^(3*Sum(g_t, (t, 1, 3))) + exp(Sum(1/t, (t, 1, 10^12)))",
        "(10^20000)*(10^20000)^(1/3)",
    ],
)
def test_huge_numbers_are_kept_unevaluated(source: str) -> None:
    assert read_formula(sb.parse(source)).names() == read_formula(source).names()


@pytest.mark.parametrize(
    "constant",
    [
        "floor(exp(exp(20)))",
        "sin(9^9^9)",
        "-7/9^9^9",
        "-7*(2*y)^(10^10)",
        "erfc((10^9)!)",
        "binomial(10^9, 10^8)!",
        "digamma(10^5)",
        "10^(-10^9)",
        "Sum(sin(t)/t, (t, 1, oo))",
        "Product(1 + 1/t, (t, 1, 10^7))",
        "Integral(sin(1/y), (y, 0, 1))",
        "atan(erfinv(2))",
        "2^gamma(-7)",
        "2*atan(1 + " * 20 + "1" + ")" * 20,
    ],
    ids=lambda constant: constant[:20],
)
def test_sympy_can_print_a_constant_that_it_cannot_work_out(constant: str) -> None:
    found = sb.parse(f"x + {constant}")
    assert "x" in str(found) and "x" in sympy.latex(found)


def test_long_flat_formulas_are_read() -> None:
    assert sb.parse("-" * 10_000 + "1" + "+1" * 5000) == 5001
