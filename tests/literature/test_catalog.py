"""The catalog as a mapping, and each entry as a statement."""

import subprocess
import sys
from math import comb, e, exp, log, pi, sqrt

import pytest

from symbounds import FiniteClass, SymboundsError, catalog, evaluate, verify
from symbounds.core.formula import Name
from symbounds.notation.latex import latex
from symbounds.notation.read import read_formula
from symbounds.notation.text import plain, text

# Distinct values, at which every formula is defined.
USUAL = {"m": 900, "d": 3, "n": 14, "l": 100, "k": 5, "H": 20, "T": 50, "K": 4, "a": "1/100", "b": "3/5"}
USUAL |= {"eps": "1/10", "delta": "1/20", "gamma": "1/8", "p": "1/5", "q": "3/10", "E": "1/4", "beta": 7}


@pytest.mark.parametrize("name", list(catalog))
def test_an_entry_prints_as_a_formula_of_the_same_value(name):
    bound = catalog[name]
    names = sorted(bound.expression.names(), key=repr)
    point = {x: USUAL.get(x.text, f"{n + 2}/{n + 17}") for n, x in enumerate(names)}
    value = evaluate(bound.expression, point, 20)
    for printed in (f"${latex(bound.expression)}$", text(bound.expression), plain(bound.expression)):
        assert evaluate(printed, point, 20) == value, printed


@pytest.mark.parametrize("name", list(catalog))
def test_an_entry_is_complete(name):
    bound = catalog[name]
    assert bound.source and bound.says
    assert "$" not in str(bound)
    limited = bound.domain.names()
    assert all(x in limited or x.variables() & bound.meanings.keys() for x in bound.expression.names())
    assert set(bound.constants) <= limited


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("finite-realisable", "H=20, delta=0.05, eps=0.1", log(400) / 0.1),
        ("finite-agnostic", "H=20, m=300, eps=0.1", 40 * exp(-6)),
        ("hoeffding", "m=300, eps=0.1, a=-1, b=1", exp(-1.5)),
        ("chernoff-kl", "m=10, p=0.25, q=0.5", 0.75**5),
        ("chernoff-upper", "m=60, p=0.5, eps=1", exp(-10)),
        ("chernoff-lower", "m=80, p=0.5, eps=0.5", exp(-5)),
        ("bernstein", "m=100, eps=0.3, v=0.2, b=1", exp(-15)),
        ("bennett", "m=10, eps=0.5, v=1, b=2", exp(-2.5 * (2 * log(2) - 1))),
        ("empirical-bernstein", "m=8, V=1, delta=0.5", sqrt(log(4)) / 2 + log(4) / 3),
        ("dkw", "m=100, eps=0.1", 2 * exp(-2)),
        ("mcdiarmid", "m=2, t=3, c=0.5", exp(-36)),
        ("azuma", "m=2, t=3, c=0.5", exp(-9)),
        ("massart", "m=10, H=3, r=5", sqrt(log(9)) / 2),
        ("rademacher", "m=50, R=0.1, delta=0.1", 0.2 + sqrt(log(10)) / 10),
        ("rademacher-empirical", {"m": 50, r"\hat R_m": 0.1, "delta": 0.1}, 0.2 + 0.3 * sqrt(log(20))),
        ("vc-agnostic", "m=50, d=25, delta=0.1", sqrt(1 + log(2)) + sqrt(log(10)) / 10),
        ("margin", "m=100, r=2, W=3, rho=0.5, delta=0.1", 2.4 + sqrt(log(10) / 200)),
        ("vc-realisable", "d=2, eps=13/16, delta=0.5", 1024 / 13),
        ("vc-realisable", "d=1, eps=13/16, delta=2^(-19)", 1280 / 13),
        ("pac-bayes-kl", "m=100, KL=2, delta=0.1", (2 + log(200)) / 100),
        ("pac-bayes-mcallester", "m=100, KL=2, delta=0.1", sqrt((2 + log(200)) / 200)),
        ("pac-bayes-catoni", "m=10, KL=2, q=0.1, c=3, delta=1/e", (1 - exp(-0.6)) / (1 - exp(-3))),
        ("sample-compression", "m=30, k=4, eps=0.5", comb(30, 4) / 2**26),
        ("uniform-stability", "m=50, beta=0.01, M=3, delta=1/e", 0.52),
        ("johnson-lindenstrauss", "n=1000, eps=0.5", 48 * log(1000)),
        ("hedge", "n=3, T=16, eta=0.5", 2 * log(3) + 1),
        ("online-gradient-descent", "D=2, G=3, T=10, eta=0.1", 24.5),
        ("ucb1", "T=100, Delta=0.5", 16 * log(100) + 0.5 + pi**2 / 6),
        ("exp3", "K=3, T=100, gamma=0.1", 10 * (e - 1) + 30 * log(3)),
        ("dp-composition", "k=8, eps=0.5, delta_1=1/e", 2 + 4 * (sqrt(e) - 1)),
        ("gaussian-mechanism", "Delta=3, eps=0.5, delta=0.125", 6 * sqrt(2 * log(10))),
        ("ball-cover", "d=3, alpha=0.5", 216),
        ("anthony-6.4", "c=2, d=3, eps=0.5, delta=0.25", 20 * log(2)),
        ("anthony-6.7", "K=2, d=3, eps=0.5, gamma=0.5, delta=0.25", 4 * (log(4) + 3 * log(12) ** 2)),
        ("gurvits-koiran", "K=2, B=3, n=2, alpha=0.5", 288 * log(12)),
        ("anthony-6.8", "eta=0.5, c=2, B=3, n=5, m=400, eps=0.25", 0.5 + 3 * log(400) ** 2),
        ("anthony-6.9", "c=2, k=3, n=5", 30 * log(15)),
    ],
)
def test_a_value_worked_by_hand(name, values, expected):
    assert float(catalog[name].evaluate(values)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", ["vc-deviation", "pseudo-dimension-deviation", "fat-shattering-deviation"])
def test_a_composed_entry_carries_its_proof_and_every_source(name):
    bound = catalog[name]
    assert verify(bound.proof)
    assert len(bound.steps) == len(bound.sources) > 1


def test_composition_carries_the_scale_of_the_fat_shattering_dimension():
    assert "at scale ε/64" in text(catalog["fat-shattering-deviation"].meanings[Name("d")])
    assert "at scale γ/8" in text(catalog["fat-shattering-interpolation"].meanings[Name("d")])


def test_theorem_5_1_with_5_3_is_the_formula_that_the_paper_prints():
    bound = catalog["pseudo-dimension-deviation"]
    assert bound.strict
    assert text(bound.expression) == text(read_formula("8*(32*e/eps*log(32*e/eps))^d*exp(-eps^2*m/128)"))


@pytest.mark.parametrize(
    ("name", "values", "hypothesis"),
    [
        ("anthony-6.2-lower", {"gamma": 0.9}, "γ ≤ 1/2"),
        ("gurvits-koiran", "K=1, B=1, n=1, alpha=1", "Bn/α ≥ 2"),
        ("anthony-6.9", "c=1, k=1, n=1", "kn ≥ 2"),
        ("anthony-5.7", "m=100, gamma=0.1, d=0", "d ≥ 1"),
    ],
)
def test_a_hypothesis_that_the_paper_lacks_is_added_and_says_so(name, values, hypothesis):
    assert f"We have added the hypothesis {hypothesis}" in str(catalog[name])
    with pytest.raises(SymboundsError, match=f"needs {hypothesis}"):
        catalog[name].evaluate(values)


def test_nothing_is_derived_from_a_misprint():
    with pytest.raises(SymboundsError, match="misprint"):
        catalog["niyogi-girosi-15"].where(l="2*l")


def test_the_measures_of_a_finite_class_plug_in():
    intervals = FiniteClass([[int(a <= x < b) for x in range(4)] for a in range(4) for b in range(a, 5)])
    d = intervals.vc_dimension()
    assert catalog["sauer-sum"].evaluate({"m": 4, "d": d}) == intervals.growth(4).value == 11
    size = catalog["vc-deviation"].invert("m", at_most=0.05)
    assert size.at({"d": d, "eps": 0.1}) == size.at({"d": 2, "eps": 0.1})
    assert catalog["sauer"].where(d=d).evaluate({"m": 2}, 10) == pytest.approx(e**2)


def test_search_wants_every_word_in_any_case():
    assert list(catalog.search("PAC-Bayes catoni")) == ["pac-bayes-catoni"]
    assert {"hedge", "exp3", "ucb1"} <= set(catalog.search("regret"))
    assert "No entry matches" in str(catalog.search("regret of sauer"))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(SymboundsError, match="Did you mean hoeffding"):
        catalog["Hoefding"]
    assert catalog.get("nothing") is None and "nothing" not in catalog


def test_the_catalog_is_read_only():
    with pytest.raises(TypeError):
        catalog["mine"] = catalog["sauer"]


def test_listing_parses_nothing_and_a_lookup_parses_one_entry():
    program = """
import sys
from symbounds import Bound, catalog
made, init = [], Bound.__init__
Bound.__init__ = lambda self, **entry: made.append(entry) or init(self, **entry)
str(catalog), str(catalog.search("tail")), str(catalog["hoeffding"])
print(len(made), [name for name in ("sympy", "numpy", "symbounds.prove.prover") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "1 []\n"
