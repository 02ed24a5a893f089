"""Reports: their files, their failures, and how they compile inside other people's papers."""

import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

import symbounds as sb
from symbounds import Derivation

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
HOSTILE = "100% & a_b #1 $ \\ <script>alert(1)</script>"
LONG = " + ".join(f"{k}*x^{k}*log({k} + y)/(y + {k})" for k in range(2, 9))
GOOD = 'from symbounds import Derivation\ndoc = Derivation("{}")\ndoc.claim("x <= x + 1")\n'

VC = r"""
from symbounds import Derivation, catalog

doc = Derivation("Sample size for a class of finite VC dimension", assume=["0 < eps < 1", "0 < delta < 1"])
tail = catalog["anthony-3.1"].using(catalog["sauer"])
doc.lemma(tail, label="tail")
size = tail.invert("m", at_most="delta")
with doc.theorem(size, form="simple", label="size"):
    doc.chain(
        tail,
        ("<= 4*(80/eps^2)^d * exp(-eps^2*m/10)", r"since $ey \le e^y$, at $y = \epsilon^2 m/(40d)$"),
        ("<= delta", "by the choice of $m$"),
    )
doc.remark(size, forms=["exact", "explicit", "rate"])
doc.table(size, over={"d": [1, 10, 100], "eps": [0.1, 0.01]}, at={"delta": 0.05})
doc.figure(size, against="eps", between=(0.01, 0.5), at={"d": 10, "delta": 0.05}, scale="log")
"""


def awkward() -> Derivation:
    """Long formulas, long reasons, wide tables, and text that looks like markup."""
    macros = r"\newcommand{\acc}{\varepsilon}"
    doc = Derivation(
        HOSTILE, ["x > 0", "y > 0"], symbols={"eps": r"\acc_{\mathrm{u}}", "U": r"\hat u_n"}, macros=macros
    )
    doc.section(HOSTILE, label="first")
    doc.text(f"{HOSTILE} See [@long], [@size], [@rows] and [@first], for $eps \\in (0, 1]$.")
    doc.text("Inline, $" + " + ".join(f"x^{{{k}}}" for k in range(2, 22)) + "$, is too long.")
    doc.text("So is " + "a/very-long/path_" * 6)
    doc.chain(
        LONG, (f"<= 2*({LONG})", "since every term is positive, as $x > 0$ and $y > 0$, " * 2), label="long"
    )
    doc.premise(f"R <= sqrt(1 + ({LONG})^2)/(1 + x + y)", by=HOSTILE)
    doc.premise(f"S <= Sum(t + {LONG}, (t, 1, T))", by="a long sum")
    doc.premise(
        "Q <= 4*(2*e*m/x)^x*(3*y/(x+1))^(m+1)*exp(-x^2*m/(8+y))*log(1+x+y)^3*(1+x+y)*sqrt(x+y)", by="fiat"
    )
    doc.lemma("U <= U_1", by=f"A. Author, B. Author and C. Author, [Theorem 1], {HOSTILE}", label="size")
    doc.table(
        [["[1]", 10**7, None], [HOSTILE * 3, 1e-9, "$x^2$"]], heads=["[a]", "n", HOSTILE[:9]], label="rows"
    )
    doc.table([f"1234567*x^{k}" for k in range(1, 7)], over={"x": range(1, 40)}, caption=HOSTILE)
    doc.figure(data={HOSTILE: ([1, 2], [3, 1]), "$x^2$": ([1, 2], [1, 4])}, against="$n$", caption=HOSTILE)
    doc.reference(HOSTILE)
    return doc


@pytest.fixture(scope="module")
def built(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("paper")
    (folder / "vc.py").write_text(VC)
    for source, name in ((folder / "vc.py", None), (awkward(), "awkward")):
        result = sb.report(source, folder / "appendix", name=name, pdf=False)
        assert (result.failed, result.cautions) == ([], [])
    return folder


def compiled(folder: Path, name: str) -> str:
    """The words of the PDF, provided that TeX has no complaint."""
    for _ in range(2):
        subprocess.run(
            ["pdflatex", "-interaction=batchmode", name], cwd=folder, capture_output=True, timeout=100
        )
    log = (folder / name).with_suffix(".log").read_text(errors="replace")
    assert not re.findall(r"^!.*|Overfull \\hbox.*|.*(?:undefined|multiply.defined|too large).*", log, re.M)
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    read = subprocess.run(["pdftotext", Path(name).with_suffix(".pdf"), "-"], cwd=folder, capture_output=True)
    return " ".join(read.stdout.decode().split())


class Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.tags, self.ids, self.links, self.words = [], [], [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for key, value in attributes if key == "id"]
        self.links += [value for key, value in attributes if key.endswith(("href", "src"))]

    def handle_data(self, data):
        self.words += data


# LaTeX

OWN = r"""\usepackage{amsthm,booktabs}\newtheorem{theorem}{Satz}[section]\newcommand{\remark}[1]{#1}
\newcommand{\acc}{no}\AtBeginDocument{\label{size}\label{vc}}"""


@needs_tex
@pytest.mark.parametrize(("options", "preamble"), [("12pt", ""), ("twocolumn", ""), ("11pt,twocolumn", OWN)])
def test_fragments_drop_into_a_paper(built, options, preamble):
    (built / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{lmodern,amsmath,amssymb,graphicx}}{preamble}"
        r"\begin{document}See~\ref{sb:vc:size}.\input{appendix/vc}\input{appendix/awkward}\end{document}"
    )
    words = compiled(built, "paper.tex")
    assert "126,286,914" in words
    assert ("Satz 1.2" if preamble else "Theorem 2") in words


@needs_tex
def test_a_fragment_numbers_on_from_environments_with_short_names(built):
    (built / "short.tex").write_text(
        r"\documentclass{article}\usepackage{lmodern,amsmath,amssymb,graphicx}"
        r"\newtheorem{thm}{Satz}[section]\begin{document}\input{appendix/vc}\end{document}"
    )
    assert "Satz 1.2" in compiled(built, "short.tex")


def test_a_report_has_one_line_for_a_derivation_and_points_out_an_old_pdf(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"%PDF")
    wrote, note = sb.report(Derivation("a"), tmp_path, pdf=False).rows()
    assert "a.tex (also -standalone.tex, .html)" in str(wrote)
    assert "a.pdf is from an earlier build" in str(note)


@needs_tex
def test_standalone_documents_compile_and_text_stays_text(built):
    assert "89,880" in compiled(built / "appendix", "vc-standalone.tex")
    assert HOSTILE.replace(" ", "") in compiled(built / "appendix", "awkward-standalone.tex").replace(" ", "")


def test_nothing_is_shrunk_and_the_authors_symbols_are_used(built):
    fragment = (built / "appendix/awkward.tex").read_text()
    assert r"\symboundsfit{.8\linewidth}" not in fragment
    assert r"\varepsilon_{\mathrm{u}} \in" in fragment


@needs_tex
def test_a_pdf_is_made(tmp_path):
    result = sb.report(Derivation("A note"), tmp_path)
    assert (tmp_path / "a-note.pdf").read_bytes().startswith(b"%PDF")
    assert sorted(tmp_path.iterdir()) == sorted(result.written)


@needs_tex
def test_a_missing_package_costs_only_the_pdf_but_an_error_in_tex_fails(tmp_path):
    template, out = tmp_path / "standalone.tex.j2", tmp_path / "out"
    template.write_text(r"\documentclass{article}\begin{document}\oops\end{document}")
    assert "Undefined control sequence" in str(sb.report(Derivation("note"), out, templates=tmp_path))
    assert not os.listdir(out)
    template.write_text(r"\documentclass{article}\usepackage{nowhere}\begin{document}\end{document}")
    result = sb.report(Derivation("note"), out, templates=tmp_path)
    assert result.notes == ["TeX lacks nowhere.sty, so no PDF of note was made."]
    assert len(result.written) == 3


def test_without_tex_all_else_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = sb.report(Derivation("note"), tmp_path)
    assert [path.name for path in result.written] == ["note.tex", "note-standalone.tex", "note.html"]
    assert "pdflatex is not installed" in str(result)


def test_an_unproved_link_is_visible_in_every_format(tmp_path):
    doc = Derivation("note")
    doc.chain(r"\|u + v\|", r"\le \|u\| + \|v\|")
    result = sb.report(doc, tmp_path, pdf=False)
    assert len(result.cautions) == 1
    assert all("[not proved]" in path.read_text("utf-8") for path in result.written)


# HTML


@pytest.mark.parametrize("name", ["vc", "awkward"])
def test_a_page_needs_nothing_else(built, name):
    page = Page(built / "appendix" / f"{name}.html")
    assert {"math", "svg", "table"} <= {*page.tags}
    assert not {"script", "link", "img"} & {*page.tags}
    assert page.links
    assert all(link[0] == "#" and link[1:] in page.ids for link in page.links)
    assert "\\" not in page.words.replace(HOSTILE, "")


def test_text_stays_text_in_a_page(built):
    words = Page(built / "appendix/awkward.html").words
    assert f"{HOSTILE} See (1), Lemma\xa01, Table\xa01 and Section\xa01" in words


# Folders and failures


@pytest.mark.parametrize(
    ("source", "line", "reason"),
    [
        (GOOD + "doc.chain('x',\n  '<= x + 1',\n  '<= x')", 6, "refuted: x + 1 ≤ x"),
        (GOOD + "doc.claim(oops)", 4, "NameError"),
        (GOOD + "import symbounds\nsymbounds.catalog['none']", 5, "no bound named"),
        (GOOD + "def f(:", 4, "not valid Python"),
        (GOOD + "raise SystemExit(1)", 4, "SystemExit"),
        ("x = 1", None, "makes no Derivation"),
    ],
)
def test_a_failure_leaves_earlier_output_whole_and_the_rest_builds(tmp_path, capfd, source, line, reason):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text(GOOD.format("first"))
    (tmp_path / "_shared.py").write_text("1/0")
    out, seen = tmp_path / "out", []
    before = {path: path.read_bytes() for path in sb.report(tmp_path, out, pdf=False).written}
    (tmp_path / "a.py").write_text(source.format("second"))
    (tmp_path / "b.py").write_text(GOOD.format("second"))
    result = sb.report(tmp_path, out, pdf=False, progress=lambda *step: seen.append(step))
    (failure,) = result.failed
    assert (failure.file, failure.line, failure.refuted) == (
        str(tmp_path / "a.py"),
        line,
        "refuted" in reason,
    )
    assert reason in failure.reason
    assert {path for path in out.iterdir() if path.read_bytes() != before[path]} == {*out.glob("b*")}
    assert seen == [(0, 2, "a"), (1, 2, "b"), (2, 2, "")]
    assert capfd.readouterr() == ("", "")


def test_an_interrupt_while_files_are_moved_leaves_one_whole_version(tmp_path, monkeypatch):
    sb.report(Derivation("first"), tmp_path, name="a", pdf=False)
    replace, calls = Path.replace, iter([False, True])

    def interrupted(self, target):
        if next(calls, False):
            raise KeyboardInterrupt
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sb.report(Derivation("second"), tmp_path, name="a", pdf=False)
    assert ["second" in path.read_text("utf-8") for path in tmp_path.iterdir()] == [True] * 3


def test_the_authors_own_files_are_never_overwritten(tmp_path):
    (tmp_path / "paper.tex").write_text("mine")
    (failure,) = sb.report(Derivation("paper"), tmp_path, pdf=False).failed
    assert "may overwrite" in failure.reason
    assert os.listdir(tmp_path) == ["paper.tex"]


@pytest.mark.parametrize(
    ("source", "message"), [("none.py", "does not exist"), (".", "no derivation"), (3, "not int")]
)
def test_a_bad_source_is_refused(tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sb.SymboundsError, match=message):
        sb.report(source, "out")


def test_any_template_can_be_replaced(tmp_path):
    doc, options = Derivation("note"), {"pdf": False, "templates": tmp_path}
    doc.section("A & B")
    (tmp_path / "heading.tex.j2").write_text(r"\paragraph{\VAR{title}}")
    (tmp_path / "style.css.j2").write_text("body { color: teal }")
    assert sb.report(doc, tmp_path, **options).ok
    assert r"\paragraph{A \& B}" in (tmp_path / "note.tex").read_text()
    assert "teal" in (tmp_path / "note.html").read_text("utf-8")
    (tmp_path / "heading.tex.j2").write_text(r"\VAR{titel}")
    assert "heading.tex.j2 fails: 'titel' is undefined" in str(sb.report(doc, tmp_path, **options))
