"""How formulas and results look."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.core.formula import Name
from symbounds.core.steps import Chain, Link, Row, Step, say
from symbounds.notation.display import Shown
from symbounds.notation.latex import escape, latex, width
from symbounds.notation.read import read_domain, read_formula, read_relation
from symbounds.notation.text import plain, text

LOOKS = [
    ("sqrt(log(2/delta)/(2*m))", "√(ln(2/δ)/(2m))", r"\sqrt{\frac{\ln(2/\delta)}{2m}}"),
    ("exp(-eps^2*m/8)", "exp(-ε²m/8)", r"e^{-\epsilon^2 m/8}"),
    (
        "exp(-m*t^2/(2*(v + t/3)))",
        "exp(-mt²/(2(v + t/3)))",
        r"\exp\left(-\frac{m t^2}{2(v + t/3)}\right)",
    ),
    ("d*log(m)^2/eps", "d (ln m)²/ε", r"\frac{d \ln^2 m}{\epsilon}"),
    ("(2*e*m/d)^d", "(2e m/d)^d", r"\left(\frac{2e m}{d}\right)^d"),
    (
        "-8*d/eps^2*LambertW(-exp(-L), -1)",
        "-(8d/ε²) W₋₁(-exp(-L))",
        r"-\frac{8d}{\epsilon^2} W_{-1}(-e^{-L})",
    ),
    ("Sum(1/sqrt(t), (t, 1, T))", "Σ_{t=1..T} 1/√t", r"\sum_{t=1}^T \frac{1}{\sqrt{t}}"),
    (
        "0.05*c1 + 1/20 + 2.5e-12",
        "0.05c₁ + 1/20 + 2.5×10⁻¹²",
        r"0.05c_1 + \frac{1}{20} + 2.5 \times 10^{-12}",
    ),
    (r"\|x_{t+1} - x^*\|^2", "‖x_{t+1} - x^*‖²", r"\|x_{t+1} - x^{*}\|^2"),
    ("max(1, log2(n))", "max(1, log₂(n))", r"\max\{1, \log_2 n\}"),
]
AWKWARD = r"50% of #1 & $x_1$ {a} \input ~ ^ <b> é ü ε ≤ √2 — 中"


@pytest.mark.parametrize(("source", "terminal", "typeset"), LOOKS)
def test_looks(source: str, terminal: str, typeset: str) -> None:
    assert (text(read_formula(source)), latex(read_formula(source))) == (terminal, typeset)


def test_inline_and_own_symbols() -> None:
    x = read_formula("L/eps + eps_1")
    assert latex(x, {"L": r"\Lambda", "eps": r"\xi"}, inline=True) == r"\Lambda/\xi + {\xi}_1"
    assert latex(read_formula(r"\varepsilon") + Name("eps")) == r"\varepsilon + \varepsilon"


def test_domains_merge_their_bounds() -> None:
    domain = read_domain(["m in Z", "m >= 1", "eps > 0", "eps < 1", "0 < delta < 1", "2*m >= d", "k in Z"])
    assert text(domain) == "whole m ≥ 1, 0 < ε, δ < 1, k ∈ ℤ, 2m ≥ d"
    for printed in (text, plain, latex):
        assert text(read_domain(printed(domain))) == text(domain)


@pytest.mark.parametrize("label", [r"\input{secret}", "a$b", "x^^5cinput", "}{", "x%", "#1"])
def test_a_name_is_never_a_command(label: str) -> None:
    assert latex(Name(label)) == rf"\text{{{escape(label)}}}"


class Example(Shown):
    def rows(self) -> list[Row]:
        size = say("{} is enough", read_relation("m >= 2/eps^2"))
        return [Row("simple", size, (say("5% over"),)), Row("", say("")), Row("rate", say("none"))]


def test_a_result_in_each_view() -> None:
    result = Example()
    assert str(result) == repr(result) == "simple    m ≥ 2/ε² is enough\n          5% over\n\nrate      none"
    assert r"\text{5}\%\text{ over}" in result._repr_latex_()
    assert json.loads(json.dumps(result.json()))["rows"][0]["formulas"] == ["m >= 2/eps^2"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_pdflatex_sets_it_at_about_the_estimated_width(tmp_path: Path) -> None:
    formulas = [read_formula(source) for source, *_ in LOOKS]
    chain = Chain(formulas[0], (Link("<=", formulas[1], say(AWKWARD[:9] + " {}", formulas[2]), "cited"),))
    body = [rf"\setbox0\hbox{{$\displaystyle {latex(x)}$}}\typeout{{WIDTH \the\wd0}}" for x in formulas]
    body += [
        latex(Step(say("{} for {}", AWKWARD, read_domain("m in N")), chain)),
        f"\\[{Example().latex()}\\]",
    ]
    body += [f"${latex(read_formula(s))}$" for s in ("`n(k+1)`", r"\mathbb{1}\{x>0\}", r"{x'}^2", "`e`")]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "a.tex").write_text("\n".join([preamble, *body, r"\end{document}"]), encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    points = map(float, re.findall(r"WIDTH ([0-9.]+)pt", log))
    assert [width(x) for x in formulas] == pytest.approx([p / 10 for p in points], rel=0.15)


def test_an_accented_greek_function_keeps_its_accent():
    assert r"\hat{}" not in sb.check(r"\hat{\mu}(t) + \hat{\mu}(t/\sqrt{2}) \ge 0")._repr_latex_()
