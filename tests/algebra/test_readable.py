"""Terms are written as people write them, and keep their value."""

import random
from fractions import Fraction

import pytest

from symbounds.algebra.abbreviate import abbreviate, fresh
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import regrouped
from symbounds.core.domain import Domain
from symbounds.core.formula import Name, formula
from symbounds.notation.read import read_formula
from symbounds.notation.text import plain
from symbounds.numeric.certified import approximate
from symbounds.prove.prover import knowledge

NAMES = [Name(text) for text in ("x", "d", "eps", "delta")]
POSITIVE = knowledge(Domain(tuple(name > 0 for name in NAMES)))


@pytest.mark.parametrize(
    "written",
    [
        "log(2/delta)/(2*eps^2)",
        "log(1/delta)/eps",
        "sqrt(log(1/delta))",
        "10*(d*log(80/eps^2) + log(4/delta))/eps^2",
        "d*log(e*x/d)",
        "x - 1 - log(x)",
    ],
)
def test_the_usual_way_of_writing_comes_back(written):
    found = readable(normalize(read_formula(written), POSITIVE))
    assert sorted(plain(found)) == sorted(plain(read_formula(written)))


def _positive(rng, depth):
    if not depth:
        return rng.choice(["x", "d", "eps", "delta", "2", "3/2", "e"])
    shapes = [
        "({}) + ({})",
        "({})*({})",
        "({})/({})",
        "sqrt({})",
        "({})^2",
        "log(1/delta)*({})",
        "log(2 + {})",
    ]
    return rng.choice(shapes).format(_positive(rng, depth - 1), _positive(rng, depth - 1))


@pytest.mark.parametrize("seed", range(60))
def test_the_value_is_kept(seed):
    rng = random.Random(seed)
    given = read_formula(f"{_positive(rng, 3)} - d*log({_positive(rng, 2)})")
    point = {name: formula(Fraction(rng.randint(1, 96), 97)) for name in NAMES}
    for written in (readable(normalize(given, POSITIVE)), regrouped(given)):
        assert approximate(written, point, 20) == approximate(given, point, 20)


@pytest.mark.parametrize(
    "written",
    [
        "13*log(u*v) + 2*log(u*w) + x",
        "(log(x) + log(d))/(1 + eps) + " + " + ".join(f"x^{k}" for k in range(24)),
        "log(x)*(log(d + eps) + log(d + delta) + 1) + log(eps) + "
        + " + ".join(f"x^{k}" for k in range(1, 24)),
    ],
    ids=["negative factors", "a shared denominator", "a logarithm that is also a multiplier"],
)
def test_merging_logarithms_keeps_the_value(written):
    given = read_formula(written)
    point = {name: formula(Fraction(k + 2, 7)) for k, name in enumerate(NAMES)}
    point |= {Name(text): formula(-k - 2) for k, text in enumerate("uvw")}
    assert approximate(readable(normalize(given, POSITIVE)), point, 20) == approximate(given, point, 20)


def test_a_product_is_regrouped_as_one_fraction():
    assert plain(regrouped(read_formula("x*(-2)/d*(3*d/(4*eps))*x"))) == "-3*x^2/(2*eps)"


def test_a_repeated_part_is_named_and_can_be_put_back():
    part = "(log(16/eps^2) + log(4/delta)/d)"
    given = read_formula(f"L*({part}*2 + log({part}))")
    (short,), ((name, meaning),) = abbreviate([given])
    assert name != Name("L")
    assert short.substitute({name: meaning}) == given
    assert abbreviate([read_formula("x + log(x)")])[1] == ()


def test_a_fresh_name_is_never_taken():
    assert fresh("L M", [Name("L")]) == Name("M")
    assert fresh("L", [Name("L")]) != Name("L")
