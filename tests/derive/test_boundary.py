"""What the four verbs do alike with names, default signs and values."""

import json
import re
from pathlib import Path

import pytest
import sympy

import symbounds as sb
from symbounds.notation.text import text

CASES = Path(__file__).parents[2] / "benchmarks" / "cases"
_NAME = re.compile(r"\b(?!oo\b|pi\b|[eEZ]\b|in\b)[A-Za-z]+\b(?!\()")


def renamed(x):
    """With the subscript 0 on every variable."""
    if isinstance(x, dict):
        return {renamed(name): value for name, value in x.items()}
    if isinstance(x, list):
        return list(map(renamed, x))
    return x and _NAME.sub(lambda name: name[0] + "_0", x)


def cases(kind, every):
    """Not those with a sum, whose index would be renamed too."""
    found = [json.loads(line) for line in (CASES / f"{kind}.jsonl").read_text().splitlines()]
    chosen = [case for case in found if not re.search(r"Sum|Product|Integral", str(case))][::every]
    return pytest.mark.parametrize("case", chosen, ids=[case["id"] for case in chosen])


def assumptions(case):
    return [*case["assume"], *(f"{name} in Z" for name in case.get("integers", []))]


def assert_alike(plain, subscripted):
    """The same expression, but for the subscripts."""
    assert (plain is None) == (subscripted is None)
    if plain is not None:
        first, second = (
            x.xreplace({name: sympy.Symbol(name.name.removesuffix("_0")) for name in x.free_symbols})
            for x in (plain, subscripted)
        )
        assert first == second


@cases("invert", 7)
def test_subscripts_change_no_inversion(case):
    asked, values = [case["inequality"], case["solve_for"], assumptions(case)], case["points"][0]["values"]
    plain, subscripted = (sb.invert(*question, timeout=None) for question in (asked, renamed(asked)))
    assert subscripted.at(renamed(values)) == plain.at(values)
    assert_alike(plain.exact, subscripted.exact)
    assert_alike(plain.simple, subscripted.simple)


@cases("optimize", 5)
def test_subscripts_change_no_optimum(case):
    asked = [case["objective"], case["over"], assumptions(case), case.get("limit")]
    plain, subscripted = (sb.optimize(*question, timeout=None) for question in (asked, renamed(asked)))
    values = case["points"][0]["values"]
    assert subscripted.at(renamed(values)) == plain.at(values)
    assert_alike(plain.argmin, subscripted.argmin)
    assert_alike(*(best.minimum_rate and best.minimum_rate.leading for best in (plain, subscripted)))


@cases("rates", 3)
def test_subscripts_change_no_rate(case):
    asked = [case.get("expr") or case["equation"], case["limit"], case.get("solve_for"), assumptions(case)]
    assert_alike(*(sb.rate(*question, timeout=None).leading for question in (asked, renamed(asked))))


def test_answers_come_back_in_the_users_spelling():
    size = sb.invert(
        r"|\mathcal H| e^{-m \epsilon_0/\|w\|_2} \le \delta", "m", [r"|\mathcal H| \ge 1", "delta < 1"]
    )
    assert size.exact == sb.parse(r"\|w\|_2 \ln(|\mathcal H|/\delta)/\epsilon_0").xreplace(
        {sympy.Symbol(x.name): x for x in size.exact.free_symbols}
    )
    best = sb.optimize("L_f/eta_0 + eta_0*d_vc", "eta_0")
    assert {x.name for x in best.argmin.free_symbols} == {"L_f", "d_vc"}
    assert best.choose("sqrt(L_f/(4*d_vc))").loss == sympy.Rational(5, 4)
    assert str(sb.compare("c_1/n_1", "c_2/sqrt(n_1)", "n_1").crossover) == "c_1**2/c_2**2"


def test_a_saved_proof_may_hold_a_quantity_as_a_number_but_not_under_its_index():
    assert sb.verify(json.dumps(sb.invert("L_f/m <= eps", "m").proof("simple").json()))
    saved = json.dumps(sb.check("Sum(gg, (t, 1, T)) = T*gg", "T >= 1").json())
    assert sb.verify(saved)
    assert not sb.verify(saved.replace('"gg"', '"g_t?"'))


def test_an_answer_holds_the_names_that_a_document_knows():
    doc = sb.Derivation("Names", assume=["c_1 > 0", "eps_0 > 0"], strict=True)
    doc.theorem(sb.invert("c_1/n_1 <= eps_0", "n_1"), form="2*c_1/eps_0")
    assert "?" not in repr(doc.document().blocks)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: sb.invert("c_m/m <= 1", "m"),
        lambda: sb.optimize("L_eta/eta + eta", "eta"),
        lambda: sb.compare("c_n/n", "1/n^2", "n"),
        lambda: sb.invert("c_k/m + k <= 1", "m", tune="k"),
    ],
)
def test_a_quantity_that_depends_on_what_moves_is_refused(ask):
    with pytest.raises(sb.SymboundsError, match="opaque quantity"):
        ask()


def test_a_quantity_that_depends_on_the_limit_is_not_constant():
    assert sb.rate("c_n*n + 1", "n -> oo").leading is None


@pytest.mark.parametrize("assume", ["x in R", "x > -oo", "x in (-oo, 5]", "abs(x) <= 9"])
def test_default_positivity_can_be_lifted(assume):
    assert sb.optimize("(x + 2)^2", "x", assume).at()[0] == -2


@pytest.mark.parametrize("assume", ["R*T > s^2", "s^2 <= 4", "s + R > T", "s^2 + R^2 <= 1"])
def test_only_a_lower_limit_removes_default_positivity(assume):
    size = sb.invert("s/sqrt(m) <= R/T", "m", [assume, "R > 0", "T > 0"])
    assert "s > 0" in map(text, size.domain.relations)


def test_an_inversion_with_a_parameter_of_either_sign():
    size = sb.invert("a + 1/m <= a^2 + 1", "m", "a in R")
    assert size.at("a=-1") == pytest.approx(1 / 3)
    assert sb.evaluate(size.simple, "a=-1") == pytest.approx(1 / 3)
    assert sb.invert("exp(-x) <= a", "x", "x in R").at("a=e") == -1


def test_surplus_values_are_ignored_alike():
    values = {"a": 4, "unused": 1}
    assert sb.invert("a/x <= 2", "x").at(values) == 2
    assert sb.optimize("a/x + x", "x").at(values)[0] == 2
    assert sb.compare("a/x", "x", "x").at(values) == 2
