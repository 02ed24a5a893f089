"""The bundled derivations, built as a user builds them: their headline results, and how they typeset."""

import html
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import symbounds as sb

FOLDER = Path(__file__).parents[2] / "derivations"
NAMES = sorted(path.stem for path in FOLDER.glob("[!_]*.py"))
PACKAGES = r"\usepackage{amsmath, amssymb, graphicx}"
HOSTS = {
    "article": r"\documentclass{article}" + PACKAGES,
    "two-columns": r"\documentclass[twocolumn]{article}" + PACKAGES + r"\usepackage{amsthm, booktabs}",
}
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("appendices")
    return folder, sb.report(None, folder, pdf=False, workers=2)


def source(built, name: str) -> str:
    """The standalone LaTeX, without blanks or the commas between thousands."""
    return re.sub(r"\s|\{,\}", "", (built[0] / f"{name}-standalone.tex").read_text())


def prose(built, name: str) -> str:
    page = (built[0] / f"{name}.html").read_text()
    return " ".join(html.unescape(re.sub(r"(?s)<svg.*?</svg>|<[^>]*>", "", page)).split())


def complaints(folder: Path, file: str) -> list[str]:
    for _ in range(2):
        command = ["pdflatex", "-draftmode", "-interaction=batchmode", "-halt-on-error", file]
        status = subprocess.run(command, cwd=folder, capture_output=True, timeout=120).returncode
    log = (folder / file).with_suffix(".log").read_text(errors="replace")
    found = re.findall(r"(?m)^(?:!|Overfull|.*undefined|.*multiply|.*Float too large).*", log)
    return found + [f"status {status}"] * bool(status)


def test_with_no_path_every_derivation_is_built_and_every_step_is_proved(built):
    folder, result = built
    assert (result.failed, result.cautions) == ([], [])
    assert sorted(path.stem for path in folder.glob("*.html")) == NAMES
    assert not any("[not proved]" in prose(built, name) for name in NAMES)


@needs_tex
@pytest.mark.parametrize("name", NAMES)
def test_an_appendix_compiles_alone(built, name):
    assert complaints(built[0], f"{name}-standalone.tex") == []


@needs_tex
@pytest.mark.parametrize("host", HOSTS)
def test_the_fragments_compile_together_in_a_paper(built, host):
    inputs = "\n".join(rf"\input{{{name}}}\clearpage" for name in NAMES)
    (built[0] / f"{host}.tex").write_text(
        rf"{HOSTS[host]}\begin{{document}}\appendix {inputs}\end{{document}}"
    )
    assert complaints(built[0], f"{host}.tex") == []


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("vc_sample_size", r"m \ge -\frac{8d}{\epsilon^2} W_{-1}"),
        ("vc_sample_size", r"m \sim 16d \ln(1/\epsilon)/\epsilon^2"),
        ("vc_sample_size", "{$10$} & {$0.1$} & {$89880$}"),
        ("network_size", r"n = \sqrt{\frac{a l}{b k \ln l}}"),
        ("network_size", r"n \sim \left(\frac{3a^2 l}{b^2 k \ln l}\right)^{1/3}"),
        ("network_size", "{$100$} & {$8.508$} & {$13.39$}"),
        ("margin", r"\beta \sim 2\sqrt{\frac{2m}{c_1 \ln^3 m}}"),
        ("margin", r"c B n \ln^2(m)/\sqrt{\epsilon m}"),
        ("margin", "{$100.9$}"),
        ("anthony", "{$10$} & {$88053$} & {$89880$}"),
        ("anthony", "{$10$} & {$1176076$} & {$135389991$}"),
        ("anthony", "{$10$} & {$119982$} & {$696683$}"),
        ("niyogi_girosi", r"\left(\frac{9a b^2 k \ln l}{l}\right)^{1/3}"),
        ("niyogi_girosi", r"\sim b \sqrt{2k}"),
        ("niyogi_girosi", "{$500$} & {$21.40$} & {$0.001315$}"),
    ],
)
def test_headline_results(built, name, formula):
    assert formula.replace(" ", "") in source(built, name)


def test_the_numbers_in_the_prose(built):
    page = prose(built, "niyogi_girosi")
    assert re.search(r"114 examples .* 14 units, and 265 with 50\. With 6 units it takes 845", page)
    assert "from 7.3 to 16.9, from 8.9 to 20.7 and from 14.2 to 33.2" in page
    # 128/eps^2 * log(4*10/delta) is 85563.03
    assert re.search(r"The pseudo-dimension is 2, .* But 10 centres .* only 85,564", prose(built, "anthony"))


def test_the_experiment_shows_what_the_prose_says_of_it(built):
    page = prose(built, "niyogi_girosi")
    units, error = re.search(r"median is least at (\d+) units, where it is ([\d.]+);", page).groups()
    assert 5 <= int(units) <= 20 and float(error) < 0.3
    assert float(re.search(r"the least median is (\d\.\d+)", page)[1]) > 0.9


@pytest.mark.parametrize(("name", "count"), [("anthony", 8), ("niyogi_girosi", 6)])
def test_each_paper_ends_with_its_errata(built, name, count):
    last = source(built, name).rpartition(r"\symboundssection{")[2]
    assert last.startswith("Errata") and "ourcopyofthetext" in last
    assert last.count(r"\begin{\symboundsErratum}") == count


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [("vc_sample_size", "<= 4*(80/eps^2)", "<= 4*(70/eps^2)"), ("margin", '"p >= 3/2"', '"p >= 5/4"')],
)
def test_a_wrong_constant_is_refuted(tmp_path, name, right, wrong):
    (tmp_path / "slip.py").write_text((FOLDER / f"{name}.py").read_text().replace(right, wrong))
    (failure,) = sb.report(tmp_path / "slip.py", tmp_path, pdf=False).failed
    assert failure.refuted
