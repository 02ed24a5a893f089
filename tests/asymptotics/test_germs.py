"""The engine alone, with only the evident signs as its oracle."""

import random

import mpmath
import pytest

from symbounds.algebra.literal import literal
from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import ANY, NEGATIVE, NULL, POSITIVE
from symbounds.algebra.term import INFINITY, Term, variable
from symbounds.asymptotics.germs import Germs
from symbounds.asymptotics.scale import Depends, NoRate
from symbounds.core.formula import Formula
from symbounds.notation.read import read_domain, read_formula
from symbounds.numeric.evaluate import evaluate
from symbounds.prove.prover import knowledge


def germs(assume: str = "") -> Germs:
    return Germs(variable("x"), knowledge(read_domain(assume)))


def germ(at: Germs, text: str) -> Term:
    return at.elementary(normalize(read_formula(text), at))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("exp(x)*(exp(1/x - exp(-x)) - exp(1/x))", "-1"),
        ("exp(x)*(exp(1/x + exp(-x) + exp(-x^2)) - exp(1/x - exp(-exp(x))))", "1"),
        ("exp(exp(x + 1/x))^(1/exp(x))*log(x)", "oo"),
        ("exp(exp(exp(x)))/exp(exp(exp(x - exp(-exp(exp(x))))))", "1"),
        ("log(x)^2*exp(sqrt(log(x))*log(log(x))^2*exp(sqrt(log(log(x)))*log(log(log(x)))^3))/sqrt(x)", "0"),
        ("(3^x + 5^x)^(1/x)", "5"),
        ("(1 + 1/x)^(x^2)/exp(x)", "exp(-1/2)"),
        ("x*log(x)^2*(1/log(2*x) - 1/log(2*x + 1))", "1/2"),
        ("max(x, 1000*sqrt(x))/abs(100 - x)", "1"),
    ],
)
def test_limits(text: str, limit: str) -> None:
    at = germs()
    assert at.limit(germ(at, text)) == (INFINITY if limit == "oo" else germ(at, limit))


@pytest.mark.parametrize(
    ("text", "assume", "signs"),
    [
        ("log(log(log(x))) - 10^100", "", POSITIVE),
        ("x^a - exp(sqrt(log(x)))", "a > 0", POSITIVE),
        ("1 - x^a - x^b", "a > 0, b > 0", NEGATIVE),
        ("x^a - x^b", "a > 0, b > 0", ANY),
        ("a*x - 1", "a >= 0", ANY),
        ("(a - 1)*x + sqrt(x)*log(x)*sin(x)", "a == 1", ANY),
        ("sin(x)", "", ANY),
        ("2 - ceiling(x) + x", "", POSITIVE),
        ("exp(x)/(exp(x) + 1) - 1/(1 + exp(-x))", "", NULL),
    ],
)
def test_eventual_signs(text: str, assume: str, signs: int) -> None:
    at = germs(assume)
    assert at.sign(normalize(read_formula(text), at)) == signs


def test_a_coefficient_that_may_vanish_does_not_lead() -> None:
    at = germs("a > 0, b > 0")
    with pytest.raises(Depends):
        at.strict_lead(germ(at, "(a - b)*x + 1"))


def test_a_truncated_series_does_not_lead() -> None:
    at = germs()
    with pytest.raises(NoRate, match="cancels"):
        at.lead(germ(at, "sqrt(2*x + 1 + 2*sqrt(x^2 + x)) - sqrt(x) - sqrt(x + 1)"))


def test_the_order_of_two_limits_matters() -> None:
    x, y = variable("x"), variable("y")
    known = knowledge(read_domain(""))
    assert Germs(x, Germs(y, known)).sign(x.term - y.term) == POSITIVE
    assert Germs(y, Germs(x, known)).sign(x.term - y.term) == NEGATIVE


def random_positive(rng: random.Random, depth: int) -> str:
    if not depth:
        return rng.choice(["x", "x", "2", "3", "(1/x)", "sqrt(x)"])
    a, b = random_positive(rng, depth - 1), random_positive(rng, rng.randrange(depth))
    shapes = [f"({a} + {b})", f"({a}*{b})", f"({a}/{b})", f"log(1 + {a})", f"sqrt({a})", f"exp(1/(1 + {a}))"]
    return rng.choice(shapes)


def value(formula: Formula) -> mpmath.mpf:
    return evaluate(formula, {"x": 10**300}, digits=5)


@pytest.mark.parametrize("seed", range(40))
def test_the_leading_term_of_a_difference_agrees_with_its_value(seed: int) -> None:
    f = f"(x + {random_positive(random.Random(seed), 2)})*{random_positive(random.Random(-seed), 2)}"
    text = f"{f} - {f.replace('(x +', '(x + 1/x^2 +', 1).replace('sqrt(x)', 'sqrt(x + 1/x)')}"
    at = germs()
    coefficient, scale = at.strict_lead(germ(at, text))
    assert value(read_formula(text) / literal(coefficient * at.term(scale))) == pytest.approx(1, abs=0.02)
