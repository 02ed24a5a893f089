"""Projects as authors really write and save them."""

import pytest

import symbounds as sb

WRONG = r"\[ Q = 2(x+1) = 2x + 1 \]"
PAPER = r"""\documentclass{article}
\usepackage{amsmath,local}
\begin{document}
Théorème: soit $x > 0$.
\beq
  Q &= \sq{x+1} \\
    &= x^2 + 2x
       + 1 \label{eq:right} \\
    &\le x^2 + \half \label{eq:wrong}
\eeq
% \[ Q = 1 = 2 \]
\input{parts/second}
\end{document}
\[ Q = 1 = 2 \]
"""
FILES = {
    "local.sty": r"\def\beq{\begin{align}}\def\eeq{\end{align}}\newcommand{\sq}[1]{(#1)^2}\def\half{\frac12}",
    "parts/second.tex": "Prose.\n\\input parts/third\n",
    "parts/third.tex": "\n" + WRONG,
}


def judged(audit):
    return [(f.file.replace("\\", "/"), f.line, f.status) for f in audit.findings if f.status != "skipped"]


def test_each_finding_is_at_the_line_of_its_sign(audited):
    audit = audited(PAPER, FILES)
    assert judged(audit) == [
        ("paper.tex", 7, "proved"),
        ("paper.tex", 9, "refuted"),
        ("parts/third.tex", 2, "refuted"),
    ]
    assert [f.label for f in audit.findings if f.line in (7, 9)] == ["eq:right", "eq:wrong"]


@pytest.mark.parametrize(
    "saved",
    [PAPER.replace("\n", "\r\n").encode(), PAPER.encode("utf-8-sig"), PAPER.encode("latin-1")],
    ids=["crlf", "byte-order mark", "latin-1"],
)
def test_the_findings_do_not_depend_on_how_the_file_was_saved(saved, audited):
    assert audited(saved, FILES).json() == audited(PAPER, FILES).json()


@pytest.mark.parametrize(
    "display",
    [
        r"$Q = 2(x+1) = 2x+1$",
        r"$$Q = 2(x+1) = 2x+1.$$",
        r"\(Q = 2(x+1) = 2x+1\)",
        r"\begin{eqnarray*} Q &=& 2(x+1) \\[2pt] &=& 2x+1 \,. \end{eqnarray*}",
        r"\begin{multline} Q = 2(x+1) = \\ 2x \\ + 1 \end{multline}",
        r"\begin{equation}\begin{split} Q &= 2(x+1) \\ &\stackrel{(a)}{=} 2x+1 \end{split}\end{equation}",
        r"\begin{alignat}{2} Q &= 2(x+1) &&\text{(expand)} \\ &= 2x+1 &&\text{at last} \end{alignat}",
        r"\begin{align} Q &= 2\left(x \right. \\ &\quad \left. + 1\right) \\ &= 2x+1 \end{align}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq} Q = 2(x+1) = 2x+1 \end{eq}",
        r"\[ Q = 2(x+1) = 2x+1, \qquad \forall x > 0 \]",
    ],
)
def test_one_slip_is_found_in(display, audited):
    assert [f.step for f in audited(display).findings if f.status == "refuted"] == ["2*(x + 1) == 2*x + 1"]


@pytest.mark.parametrize(
    "hidden",
    [r"\iffalse @ \fi", r"\begin{verbatim} @ \end{verbatim}", r"\newcommand{\cut}[1]{}\cut{@}", "% @"],
)
def test_what_tex_does_not_print_is_not_read(hidden, audited):
    assert audited(hidden.replace("@", WRONG)).findings == ()


@pytest.mark.parametrize(
    ("trouble", "noted"),
    [
        (r"\input{absent}", "absent is missing"),
        (r'\input|"touch ran"', "never run"),
        (r"\def\again{x\again} $\again = 1$", "never stops expanding"),
        (r"\input{paper}", ""),
        (r"\immediate\write18{touch ran}", ""),
        ("An unclosed $x = {1", ""),
        (r"\[ Q = \mystery{x} = \frac{1} \]", ""),
        ("$" + "(" * 500 + "x" + ")" * 500 + " = 1$", ""),
        ("$" + "{" * 500 + "x" + "}" * 500 + " = 1$", ""),
        ("% symbounds: asume x > 0", "not understood"),
    ],
    ids=lambda text: text[:20],
)
def test_trouble_in_one_place_does_not_stop_the_rest(trouble, noted, audited, tmp_path):
    audit = audited(f"{trouble}\n\n{WRONG}")
    assert judged(audit)[-1] == ("paper.tex", 3, "refuted")
    assert noted in str(audit)
    assert not (tmp_path / "ran").exists()


def test_comments_steer_the_audit(audited):
    audit = audited(
        r"""% symbounds: assume 0 < \eta \le 1
        \section{Later} \[ Q \le e^\eta \le 1 + \eta + \eta^2 \]
        % symbounds: let u = 2v
        \[ Q = u^2 = 4v^2 \]
        % symbounds: skip
        \[ Q = 2y = 3y \]
        \begin{align} Q &= 2z \\
          &= 3z \\ % symbounds: skip
          &= 4z \end{align}"""
    )
    last_on_line = {finding.line: finding.status for finding in audit.findings}
    assert [last_on_line[n] for n in (2, 4, 6, 8, 9)] == ["proved", "proved", "skipped", "skipped", "refuted"]


def test_markdown(audited):
    audit = audited(
        "# Notes\nIt costs $5, or 10% more.\n```\n$Q = 1 = 2$\n```\n<!-- symbounds: assume x \\ge 2 -->\n"
        "**Lemma 3.** $$Q \\le 2x \\le x^2$$\nand $Q = x + x\n= 3x$.",
        name="notes.md",
    )
    assert judged(audit)[-2:] == [("notes.md", 7, "proved"), ("notes.md", 9, "refuted")]
    assert audit.findings[-1].theorem == "Lemma 3"


def test_double_dollars_within_a_sentence_of_markdown_are_inline(audited):
    audit = audited("We have $$y_1 < y_2$$ here.", name="notes.md")
    assert [finding.reason for finding in audit.findings] == ["hypotheses"]


@pytest.mark.parametrize(
    ("only", "lines"), [("third.tex", {2}), ("paper.tex:7-9", {7, 9}), (["eq:wrong", "parts/third"], {9, 2})]
)
def test_only_picks_files_lines_and_labels(only, lines, audited):
    assert {finding.line for finding in audited(PAPER, FILES, only=only).findings} == lines


def test_refusals_name_the_way_out(audited, tmp_path):
    for call, message in [
        (lambda: audited("%PDF-1.5", name="paper.pdf"), "symbounds check"),
        (lambda: sb.audit("absent.tex"), "no file absent.tex"),
        (lambda: sb.audit(tmp_path), "main file"),
        (lambda: audited(WRONG, only="nowhere"), "no relation is in 'nowhere'"),
        (lambda: audited(WRONG, timeout=0), "positive"),
        (lambda: audited(WRONG, assume="x > 1, x < 0"), "contradictory"),
        (lambda: audited(WRONG).showing("wrong"), "not a status"),
    ]:
        with pytest.raises(sb.SymboundsError, match=message):
            call()


@pytest.mark.parametrize("call", [r"{\cut a}", r"\cut " + "words " * 200, r"\one{a"])
def test_a_call_that_is_never_closed_does_not_swallow_the_paper(call, last):
    assert (
        last(r"\def\cut#1+{} \newcommand\one[1]{} " + call + "\n\n" + r"\[ Q = 1 + 1 = 3 \]").status
        == "refuted"
    )


def test_a_paper_with_no_relation_says_so(audited):
    assert "nothing was checked" in str(audited(""))


def test_a_formula_may_end_in_a_sign_of_definition(last):
    assert last(r"We write $a \equiv$ for short. \[ Q = a + a = 2a \]").status == "proved"


def test_a_side_with_escaped_brackets_is_not_read_without_them(last):
    finding = last(r"$$ Q = 2\(a + b\) = 2a + 2b $$", name="post.md")
    assert (finding.status, finding.reason) == ("skipped", "not read")


def test_a_raised_sign_takes_in_nothing_after_it(last):
    assert last(r"\[ Q = 2 D^-\phi = 2 D^{-}\phi \]").status == "proved"
