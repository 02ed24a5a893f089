"""`check`, its verdicts and their diagnosis, and `best_constant`, as a user meets them."""

import json
import subprocess
import sys

import pytest
import sympy

import symbounds as sb
from symbounds.notation.read import read_domain, read_relation
from symbounds.prove.check import decide

x, T = sympy.symbols("x T")


def test_a_proof_is_accepted_by_the_checker_also_after_saving():
    verdict = sb.check("log(1+x) <= x", "x > -1")
    assert (verdict.status, verdict.counterexample, verdict.conditions) == ("proved", None, [])
    assert sb.verify(verdict.proof)
    assert sb.verify(json.dumps(verdict.json()))


def test_what_was_assumed_is_shown():
    verdict = sb.check("log(1+x) <= x")
    assert verdict.conditions == [x > -1]
    assert "where x > -1" in str(verdict)
    assert sb.check("Sum(1, (t, 1, T)) = T", "T >= 0").conditions == [sympy.Eq(sympy.floor(T), T)]


def test_a_counterexample_is_found_by_symbol_or_by_name():
    n = sympy.Symbol("n", integer=True, positive=True)
    verdict = sb.check(2**n >= n**2)
    assert verdict.counterexample[n] == verdict.counterexample["n"] == 3
    assert "n" in verdict.counterexample
    assert verdict.counterexample.get("m") is None
    assert "At n = 3 the left side is 8 and the right side 9." in str(verdict)
    assert verdict.json()["counterexample"] == {"n": "3"}


def test_sides_are_shown_to_enough_digits_to_differ():
    assert "is 1.000000001 and the right side 1." in str(sb.check("x + 10^(-9) <= 1", "x = 1"))


def test_positive():
    assert sb.check("a*x <= a*(x + 1)").status == "refuted"
    assert sb.check("a*x <= a*(x + 1)", positive=True).status == "proved"
    assert sb.check("a*x <= a*(x + 1)", positive=["a"]).conditions == [sympy.Symbol("a") > 0]
    with pytest.raises(sb.SymboundsError, match="names b, which is not in the claim"):
        sb.check("a >= 0", positive=["b"])


def test_each_link_of_a_pasted_display_gets_a_verdict():
    display = r"""\begin{align}
        \ln \eps &\le \eps - 1 \\
                 &\le \eps^2/5 \\
                 &\le \eps^2
    \end{align}"""
    verdict = sb.check(display, macros=r"\newcommand{\eps}{\varepsilon}", positive=True)
    assert [link.status for link in verdict.links] == ["proved", "refuted", "proved"]
    assert (verdict.status, verdict.proof) == ("refuted", None)
    assert verdict.counterexample == verdict.links[1].counterexample


def test_a_proved_chain_has_one_proof_of_every_link():
    verdict = sb.check("1 - 1/x <= log(x) <= x - 1", "x > 0")
    assert len(verdict.proof.statements) == 2
    assert sb.verify(verdict.proof)


def test_running_out_of_time_is_a_verdict():
    verdict = sb.check("cosh(x) <= exp(x^2/2)", timeout=1e-9)
    assert verdict.status == "unknown"
    assert "time limit" in str(verdict)


def test_unknown_says_what_the_search_and_sampling_saw():
    verdict = decide(read_relation("sinh(x)/x <= exp(x^2/6)"), read_domain("x > 0"), effort=1)
    assert verdict.status == "unknown"
    assert "the search stopped at" in str(verdict)
    assert "no counterexample at" in str(verdict)


def test_a_divergent_sum_is_named():
    assert "diverges" in str(sb.check("Sum(1/t, (t, 1, oo)) >= 0"))


def test_a_claim_is_not_proved_from_assumptions_that_no_point_was_seen_to_meet():
    verdict = sb.check("x > 0", "x > 1, x in Z, y in Z, x^2 = 2*y^2")
    assert verdict.status == "unknown"
    assert "may be contradictory" in str(verdict)


def test_a_law_of_norms_is_not_refuted_by_treating_them_as_numbers():
    assert sb.check(r"\|x + y\| \le \|x\| + \|y\|").status == "unknown"
    assert sb.check(r"\mathbb{E}[X^2] \ge 0").status == "unknown"
    assert sb.check(r"\|x\| \le \|x\|^2").status == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        r"\langle x, x \rangle \ge 0",
        r"x^\top y \le \|x\| \|y\|",
        r"\|x - x\| = 0",
        r"\|0\| \le 0",
        r"\max_i a_i \ge a_1",
        r"\sup_x |f(x)| \ge 0",
        r"\sum_{x \in S} x^2 \ge 0",
        r"\lim_{n \to \infty} 1/n = 0",
        r"\mathrm{Cov}(X, Y)^2 \le \mathrm{Var}(X) \mathrm{Var}(Y)",
        r"\operatorname{tr}(A^\top A) \ge 0",
        r"\lambda_{\min}(A) \le \lambda_{\max}(A)",
        r"\mathrm{TV}(p, q)^2 \le \mathrm{KL}(p \| q)/2",
    ],
)
def test_a_true_fact_about_a_standard_operator_is_not_refuted(claim):
    assert sb.check(claim).status != "refuted"


@pytest.mark.parametrize("claim", [r"\langle x, y \rangle \ge 0", r"\max_i a_i \ge 0", r"\|x - y\| \le 1"])
def test_an_operator_that_can_take_any_value_is_refuted(claim):
    assert sb.check(claim).status == "refuted"


def test_printing_a_verdict_does_not_load_sympy():
    program = "import sys, symbounds as sb; str(sb.check('x^2 >= x', 'x > 0')); print('sympy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("claim", "assume", "finding"),
    [
        ("Sum(1/sqrt(t), (t, 1, T)) <= sqrt(2*T)", "T >= 1", "the right side times √2 = 1.41421 (proved)"),
        ("(a + b)^2 <= a^2 + b^2", "", "the right side times 2 (proved)"),
        ("(a + b)^2 - (a - b)^2 = a*b", "", "the right side times 4 (proved)"),
        ("exp(-2*m*t^2) <= p", "t > 0, 0 < p < 1, m >= log(1/p)/(4*t^2)", "the limit on m times 2 (proved)"),
        ("exp(x) <= 1 + x + x^2", "x > 0", "It holds for x ≤ 1 (proved)"),
        ("log(1 + x) >= x - x^2/2", "x > -1", "It holds for x ≥ 0 (proved)"),
        ("exp(x) > 1 + x", "", "Only strictness is lost"),
        ("T <= sqrt(T)*log(T)", "T >= 2", "The rate itself is wrong: along T = t"),
    ],
)
def test_a_refutation_says_whether_it_matters(claim, assume, finding):
    assert finding in str(sb.check(claim, assume, timeout=None))


def test_a_repair_comes_with_its_proof():
    diagnosis = sb.check("2^n >= n^2", "n in Z, n >= 1").diagnosis
    assert sb.verify(diagnosis.constant.proof)
    assert sb.verify(diagnosis.range.proof)
    assert diagnosis.path is None


@pytest.mark.parametrize(
    ("claim", "assume", "best"),
    [
        ("log(x) <= c*x", "x > 0", 1 / sympy.E),
        ("exp(x) <= 1 + x + c*x^2", "x <= 1", sympy.E - 2),
        ("exp(x) >= 1 + x + c*x^2", "x >= 0", sympy.Rational(1, 2)),  # in the limit x -> 0 only
        ("log(n) <= c*sqrt(n)", "n in Z, n >= 1", sympy.log(7) / sympy.sqrt(7)),
        ("2*exp(-2*m*t^2) <= p", "t > 0, 0 < p < 1, m >= c*log(2/p)/t^2", sympy.Rational(1, 2)),
        ("n^2 <= c*2^n", "n in Z, c in Z, n >= 1", 2),
    ],
)
def test_best_constants(claim, assume, best):
    found = sb.best_constant(claim, "c", assume, timeout=None)
    assert found.value == best
    assert sb.verify(found.proof)
    assert not sb.parse(claim).subs(found.counterexample)
    assert found.counterexample["c"] == found.fails_at
    assert found.fails_at == 1 if best == 2 else abs(found.fails_at / best - 1) < 1e-4


def test_a_best_constant_with_no_closed_form_is_rounded_to_the_safe_side():
    found = sb.best_constant("exp(x) <= 1 + x + x^2", "c", "x <= c", timeout=None)
    assert 1.79 <= found.value < 1.7932821329 < found.fails_at < 1.7934


@pytest.mark.parametrize(
    ("claim", "message"),
    [("x^2 <= c*x", "no best c"), ("x <= 1", "neither in the claim"), ("x = c", "inequality")],
)
def test_best_constant_refuses_with_a_reason(claim, message):
    with pytest.raises(sb.SymboundsError, match=message):
        sb.best_constant(claim, "c", "x > 0")


def test_a_proof_about_sequences_that_may_not_exist_says_so():
    claim, bounded = "Sum(g_t, (t, 1, T)) <= T", ["g_t <= 1 for all t", "T >= 1"]
    assert "No sequences were found" not in str(sb.check(claim, bounded))
    assert "No sequences were found" in str(sb.check(claim, [*bounded, "g_t >= 2 for all t"]))
