"""SymPy objects in and out."""

import pickle
import subprocess
import sys

import pytest
import sympy
from sympy import Rational, Symbol, exp, log, sqrt

import symbounds as sb
from symbounds.core.domain import Domain
from symbounds.core.formula import Name
from symbounds.notation.read import read_domain, read_formula
from symbounds.notation.sympy_bridge import to_sympy
from symbounds.notation.text import plain

x, m, d, t, T = sympy.symbols("x m d t T")


def test_ordinary_formulas_are_evaluated() -> None:
    assert sb.parse("2*m+1") == 2 * m + 1
    assert sb.parse("4*(2*e*m/d)^d*exp(-m/8)") == 4 * (2 * sympy.E * m / d) ** d * exp(-m / 8)
    assert sb.parse("sqrt(log(2/x)/(2*m)) + max(x, 1)") == sqrt(log(2 / x) / (2 * m)) + sympy.Max(x, 1)
    assert sb.parse("2*Sum(1/t^2, (t, 1, oo))") == 2 * sympy.Sum(1 / t**2, (t, 1, sympy.oo))
    assert sb.parse("0.05") == Rational(1, 20)


@pytest.mark.parametrize(
    "source", ["x/x", "exp(log(x))", "sqrt(x)^2", "0*log(x)", "log(-1)", "1/0", "1/(1/x)"]
)
def test_a_domain_is_never_erased(source: str) -> None:
    assert read_formula(sb.parse(source)) == read_formula(source)


def test_a_series_is_still_a_sympy_sum() -> None:
    found = sb.parse("1 + Sum(1/t^2, (t, 1, oo))")
    assert found.doit() == 1 + sympy.pi**2 / 6
    assert abs(found.evalf(30) - 1 - sympy.pi**2 / 6).evalf(5) < 1e-28
    assert pickle.loads(pickle.dumps(found)) == found == 1 + sympy.Sum(t**-2, (t, 1, sympy.oo))


def test_a_logarithm_keeps_its_base_in_sympys_latex() -> None:
    assert sb.parse("log2(8)") == 3
    assert "7" in sympy.latex(sb.parse("log(x*9^9^9, 7)")).replace("387420489", "")


def test_close_numbers_are_not_compared() -> None:
    assert isinstance(sb.parse("ceiling(log(2^31 + 1, 2))"), sympy.ceiling)
    assert isinstance(sb.parse("max(log(1 + 10^-10), 10^-11)"), sympy.Max)


@pytest.mark.parametrize("source", ["1 < 2", "x == x", "x != x", "m >= -LambertW(-x, -1)"])
def test_relations_never_collapse(source: str) -> None:
    assert isinstance(sb.parse(source), sympy.Rel)


@pytest.mark.parametrize(
    "name", ["eps", "epsilon", "c1", "c_1", "L_f", "lam", "lambda", "N", "gamma", "p_hat"]
)
def test_names_come_back_as_typed(name: str) -> None:
    assert sb.parse(name) == to_sympy(read_formula(Symbol(name, positive=True))) == Symbol(name)


def test_one_name_is_one_symbol() -> None:
    assert to_sympy(read_formula("epsilon") + Name("eps")) == 2 * Symbol("epsilon")


def test_a_sequence_is_not_constant_in_a_sum() -> None:
    assert sb.parse("Sum(g_t^2, (t, 1, T))").doit().has(sympy.Sum)
    total = sympy.Sum(sympy.IndexedBase("g")[t], (t, 1, T))
    assert read_formula(total) == read_formula("Sum(g_t, (t, 1, T))")


def test_what_sympy_scattered_is_regrouped() -> None:
    p = Symbol("p", positive=True)
    assert plain(read_formula(sqrt(log(x) / (2 * p)))) == "sqrt(log(x)/(2*p))"
    assert plain(read_formula(2 * m - d)) == "2*m - d"
    assert plain(read_formula(p**-d)) == "(1/p)^d"
    assert plain(read_formula(sqrt(x) * sqrt(m))) == "sqrt(m)*sqrt(x)"


def test_symbols_declare_assumptions() -> None:
    n = Symbol("n", integer=True, positive=True)
    assert read_domain(x < 1, n + x) == Domain((Name("x") < 1, Name("n") > 0), frozenset([Name("n")]))


@pytest.mark.parametrize(
    "foreign", [sympy.I * x, sympy.nan, sympy.Derivative(x, x), sympy.Sum(x, (x, 1, 2)) > 0]
)
def test_what_is_not_a_real_formula_is_refused(foreign: object) -> None:
    with pytest.raises(sb.SymboundsError):
        read_formula(foreign)


def test_reading_and_printing_do_not_load_sympy() -> None:
    program = "import sys, symbounds.notation.display; from symbounds.notation.read import *; "
    program += "read_domain('x > 0', 'x'); read_formula(0.5); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
