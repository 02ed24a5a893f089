"""Each verb as a user types it, against values that are known independently."""

import json
import shlex
from pathlib import Path

import mpmath
import pytest

from symbounds.cli.arguments import VERBS

VC = "4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta"
DERIVATION = (
    'from symbounds import Derivation\ndoc = Derivation("T", assume="x > 0")\ndoc.chain("log(x)", "<= {}")\n'
)
PAPER = "\\begin{{document}}\nLet $x>0$. Then\n\\[ \\ln x \\le {} \\]\n\\end{{document}}\n"


@pytest.fixture
def fields(symbounds):
    def run(*arguments):
        status, out, err = symbounds(*arguments, "--format", "json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


@pytest.mark.parametrize("verb", VERBS)
def test_the_example_in_the_help_of_each_verb_works(verb, symbounds):
    Path("functions.csv").write_text("0,0\n0,1\n1,0\n1,1\n")
    Path("my_derivation.py").write_text(DERIVATION.format("x - 1"))
    Path("paper.tex").write_text(PAPER.format("x - 1"))
    Path("proof.json").write_text(symbounds("check", "x^2 >= 0", "--format", "json").out)
    assert f"\n  {verb} " in symbounds("--help").out
    example = symbounds(verb, "--help").out.partition("example:\n  symbounds ")[2].splitlines()[0]
    status, out, err = symbounds(*shlex.split(example))
    assert (status, err) == (0, "")
    assert example.startswith(verb) and out.strip()


@pytest.mark.parametrize("digits", [1, 15, 5000])
def test_eval_gives_the_digits_asked_for(digits, fields):
    with mpmath.workdps(digits + 20):
        wanted = mpmath.nstr(mpmath.pi / 7, digits)
    assert fields("eval", "pi/x", "--at", "x=7", "--digits", str(digits))["value"] == wanted


def test_eval_echoes_what_it_read_and_gives_a_whole_number_in_full(symbounds):
    assert symbounds("eval", "2^n", "--at", "n=64").out.splitlines() == [
        "read      2^n  at n = 64",
        "value     1.84467440737096e+19",
        f"exact     {2**64}",
    ]


@pytest.mark.parametrize(
    ("claim", "status", "word"),
    [
        ("exp(x) >= 1 + x", 0, "proved"),
        ("exp(x) >= 1 + 2*x", 1, "refuted"),
        (r"\|x+y\| \le \|x\| + \|y\|", 3, "unknown"),
    ],
)
def test_check_exits_with_its_verdict(claim, status, word, symbounds):
    run = symbounds("check", claim)
    assert (run.status, run.out.split()[0], run.err) == (status, word, "")


def test_check_reads_a_pasted_block_with_the_authors_macros(symbounds):
    Path("macros.tex").write_text(r"\newcommand{\half}[1]{\frac{#1}{2}}")
    block = "\ufeff\\begin{align}\r\n \\ln x &\\le x - 1 \\\\\r\n &\\le \\half{x}\r\n\\end{align}\r\n"
    status, out, _ = symbounds("check", "-", "--positive", "--macros", "macros.tex", stdin=block)
    assert status == 1
    assert "proved    ln x ≤ x - 1\n" in out and "refuted   x - 1 ≤ x/2\n" in out


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["a + b > 0"], 1),
        (["a + b > 0", "--positive"], 0),
        (["--positive", "a + b > 0"], 0),
        (["--positive", "a,b", "a + b > 0"], 0),
        (["a + b > 0", "--positive", "a"], 1),
        (["-x^2<=0"], 0),
        (["-log(x)>=1-x", "--assume", "-x<0"], 0),
        (["--assume=-1<x<1", "-h^2-x<1"], 0),
        (["hoeffding", "--at-most", "1"], 0),
        (["hoeffding", "--at-most", "1/2"], 1),
        (["2*x", "--at-most", "1 + x^2"], 0),
    ],
)
def test_the_ways_of_typing_a_claim(arguments, status, symbounds):
    assert symbounds("check", *arguments).status == status


def test_verify_prints_what_the_proof_establishes_and_not_what_the_file_says(symbounds, fields):
    saved = fields("check", "log(1+x) <= x")
    saved["rows"] = [{"label": "proved", "text": "1 = 2"}]
    Path("proof.json").write_text(json.dumps(saved))
    assert symbounds("verify", "proof.json") == (0, "proved    ln(1 + x) ≤ x  for x > -1\n", "")


def test_verify_rejects_a_proof_whose_claim_was_changed(symbounds, fields):
    saved = json.dumps(fields("check", "log(1+x) <= x")["proof"])
    assert symbounds("verify", "-", stdin=saved).status == 0
    status, out, _ = symbounds("verify", "-", stdin=saved.replace('"<="', '"<"'))
    assert (status, out.split()[0]) == (1, "rejected")


def test_invert_gives_the_vc_sample_size(fields):
    size = fields("invert", VC, "m", "--assume", "m in Z", "--at", "d=10,eps=0.1", "--at", "delta=0.05")
    assert (size["direction"], size["threshold"]) == (">=", "89880")
    exact = fields("eval", size["exact"], "--at", "d=10,eps=0.1,delta=0.05", "--digits", "7")
    assert exact["value"] == "89879.96"


def test_a_catalog_name_brings_its_hypotheses(symbounds):
    """ln(20)/(2/100) = 149.8, and the bound says that m is whole."""
    run = symbounds("invert", "hoeffding", "m", "--at-most", "delta", "--at", "a=0,b=1,eps=0.1,delta=0.05")
    assert "\nleast m   150  at " in run.out


def test_optimize_over_one_variable_or_several(symbounds):
    assert "x = 3  at a = 9\n" in symbounds("optimize", "a/x + x", "x", "--at", "a=9").out
    assert "The maximum is 0.25." in symbounds("optimize", "x*(1-x)", "x", "--maximize").out
    assert "x = 2, y = 3\n" in symbounds("optimize", "4/x + x + 9/y + y", "x,y").out


def test_an_optimum_and_a_comparison_as_json(fields):
    best = fields("optimize", "a/x + x", "x", "--at", "a=9")
    assert best["at"] == {"argmin": {"x": "3"}, "minimum": "6"}
    assert (best["argmin"], best["minimum"]) == ({"x": "sqrt(a)"}, "2*sqrt(a)")
    found = fields("compare", "a", "m", "m", "--at", "a=3")
    assert [found[key] for key in ("at", "crossovers", "smaller", "eventually")] == [
        ["3"],
        ["a"],
        None,
        "first",
    ]


def test_rate_of_a_formula_and_of_a_solution(fields):
    assert fields("rate", "sqrt(m + 1) - sqrt(m)", "m -> oo")["leading"] == "1/(2*sqrt(m))"
    assert fields("rate", "x^2 + x = m", "m -> oo", "--solve-for", "x")["leading"] == "sqrt(m)"


def test_an_answer_that_is_not_found_exits_with_3(symbounds):
    status, out, _ = symbounds("rate", "m^a + m^b", "m -> oo")
    assert status == 3 and "unknown" in out


def test_compare_finds_the_crossover(symbounds):
    assert "From m = 100 the second is." in symbounds("compare", "1/sqrt(m)", "10/m", "m").out


def test_tables_of_formulas_thresholds_and_optima(symbounds, fields):
    csv = symbounds("table", "x*y", "--over", "x=-1..1", "--over", "y=max(2,3)", "--format", "csv").out
    assert [line.rpartition(",")[2] for line in csv.splitlines()] == ["x*y", "-3", "0", "3"]
    sizes = fields("table", "1/m <= c", "--invert", "m", "--forms", "at", "--over", "c=0.5,0.1")
    assert sizes["rows"] == [["0.5", "2"], ["0.1", "10"]]
    optima = fields("table", "a/x + x", "--optimize", "x", "--over", "a=4,9")
    assert optima["rows"] == [["4", "2", "4"], ["9", "3", "6"]]


def test_plot_writes_its_file(symbounds):
    assert symbounds("plot", "sauer", "--against", "m=3..30", "--at", "d=3", "-o", "growth.png").status == 0
    assert Path("growth.png").read_bytes().startswith(b"\x89PNG")


def test_latex_is_ready_to_paste(symbounds):
    display = symbounds("eval", "sqrt(2)", "--format", "latex").out
    assert display.startswith("\\[\n\\begin{array}") and r"\sqrt{2}" in display and display.endswith("\\]\n")
    assert symbounds("table", "x", "--over", "x=1,2", "--format", "latex").out.startswith(r"\begin{tabular}")


def test_the_catalog_lists_searches_and_shows(symbounds):
    everything, found = symbounds("catalog").out, symbounds("catalog", "search", "growth", "function").out
    assert "\nhoeffding " in everything and "\nsauer " in everything
    assert "hoeffding" not in found and "\nsauer " in found
    assert "Π(m) ≤ (em/d)^d" in symbounds("catalog", "show", "sauer").out
    assert symbounds("catalog", "Sauer") == symbounds("catalog", "show", "sauer")


def test_the_measures_of_a_class(fields):
    """Thresholds on three points; then a class that is not two-valued."""
    Path("class.csv").write_text("a,b,c\n0,0,0\n1,0,0\n1,1,0\n1,1,1\n")
    measures = fields("class", "class.csv", "--growth", "2", "--cover", "0.4", "--norm", "sup")["measures"]
    assert [(x["name"][:2], x["lower"], x["upper"]) for x in measures] == [
        ("VC", 1, 1),
        ("gr", 3, 3),
        ("su", 4, 4),
    ]
    Path("class.csv").write_text("0,0\n0,1\n2,0\n2,1\n")
    assert fields("class", "class.csv")["measures"] == [{"name": "pseudo-dimension", "lower": 2, "upper": 2}]


@pytest.mark.parametrize(("right", "status"), [("x - 1", 0), ("x - 2", 1), ("x -", 2)])
def test_report_exits_with_the_fate_of_its_derivation(right, status, symbounds):
    Path("mine.py").write_text(DERIVATION.format(right))
    run = symbounds("report", "mine.py", "-o", "out", "--no-pdf")
    assert run.status == status
    assert Path("out/mine.tex").exists() == ("mine.py:3: " not in run.out) == (status == 0)


@pytest.mark.parametrize(("right", "status"), [("x - 1", 0), ("x - 2", 1)])
def test_audit_exits_as_an_authors_ci_wants(right, status, symbounds):
    Path("paper.tex").write_text(PAPER.format(right))
    run = symbounds("audit", "paper.tex", "--strict")
    assert run.status == status
    assert run.out.startswith("paper.tex:3: ") == bool(status)


def test_audit_prints_or_saves_its_page(symbounds):
    Path("paper.tex").write_text(PAPER.format("x - 2"))
    printed = symbounds("audit", "paper.tex", "--strict", "--format", "html")
    saved = symbounds("audit", "paper.tex", "--strict", "--format", "html", "-o", "findings.html")
    assert printed.status == saved.status == 1
    assert saved.out.startswith("paper.tex:3: ")
    for page in (printed.out, Path("findings.html").read_text(encoding="utf-8")):
        assert page.startswith("<!DOCTYPE html>") and "<code>paper.tex:3</code>" in page and "<math" in page


@pytest.mark.parametrize("file", ["paper.tex", "absent/findings.html"])
def test_audit_saves_its_page_only_where_a_page_can_be(file, symbounds):
    Path("paper.tex").write_text(PAPER.format("x - 1"))
    assert symbounds("audit", "paper.tex", "-o", file).status == 2
    assert Path("paper.tex").read_text() == PAPER.format("x - 1")
