"""A usual job and a much larger one."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import symbounds as sb
from timing import inputs
from timing.clock import best, seconds

USUAL = {"d": 10, "eps": "0.1", "delta": "0.05"}
HUGE = {"d": 10**6, "eps": "1e-12", "delta": "1e-30"}


def vc_size(*more: str) -> Any:
    assume = ["d >= 1", "0 < eps < 1", "0 < delta < 1", *more]
    return sb.invert("4*(2*e*m/d)^d*exp(-eps^2*m/8) <= delta", "m", assume=assume)


def extreme_parameters() -> tuple[float, float]:
    size = vc_size("m in Z")
    return best(lambda: size.at(USUAL)), best(lambda: size.at(HUGE))


def threshold_digits() -> tuple[float, float]:
    size = vc_size()
    return best(lambda: size.at(USUAL, digits=100)), best(lambda: size.at(USUAL, digits=10_000))


def value_digits() -> tuple[float, float]:
    values = {**USUAL, "m": 10**5}
    return tuple(best(lambda k=k: sb.evaluate(inputs.LARGE, values, digits=k)) for k in (100, 10_000))


def grid() -> tuple[float, float]:
    size = vc_size("m in Z")

    def table(rows: int) -> str:
        return str(
            sb.tabulate(size, over={"d": list(range(1, rows + 1))}, at={"eps": "0.1", "delta": "0.05"})
        )

    table(1)
    return seconds(table, 50), seconds(table, 500)


def _report_seconds(add: Callable[[sb.Derivation, int], None], results: int, start: int) -> float:
    """The CPU time of a report. Its results are equally hard, and differ so that no cache serves two."""
    begun = process_time()
    doc = sb.Derivation("Results", assume=["0 < eps < 1", "0 < delta < 1"])
    for k in range(start, start + results):
        add(doc, k)
    with tempfile.TemporaryDirectory() as folder:
        built = sb.report(doc, folder, pdf=False)
    assert built.ok and not built.cautions
    return process_time() - begun


def _sample_size(doc: sb.Derivation, k: int) -> None:
    size = sb.invert(f"{k}*m^2*exp(-eps*m) <= delta", "m", assume=["m in Z"])
    doc.theorem(size, form="simple", label=f"size-{k}")
    doc.figure(size, against="eps", between=(0.01, 0.5), at={"delta": 0.05}, scale="log")
    doc.text(f"The figure is of [@size-{k}].")


def _lemma(doc: sb.Derivation, k: int) -> None:
    """Each adds to the facts that later ones may use."""
    doc.premise(f"R_{{{k}}} <= log(1 + {k}*eps)", by="hypothesis")
    with doc.lemma(f"R_{{{k}}} <= {k}"):
        doc.chain(f"R_{{{k}}}", f"<= log(1 + {k}*eps)", f"<= {k}*eps", f"<= {k}")


def report(add: Callable[[sb.Derivation, int], None], few: int, many: int) -> tuple[float, float]:
    _report_seconds(add, 1, 100)
    return _report_seconds(add, few, 101), _report_seconds(add, many, 101 + few)


_LEMMA = r"""
\begin{lemma} Let $\eta, D, G > 0$ and $T \ge 1$. Then the regret is small. \end{lemma}
\begin{proof} With $\eta = D/(G\sqrt{%(k)d T})$,
\begin{align}
  R_T &\le \frac{D^2}{2\eta} + \frac{%(k)d \eta G^2 T}{2} \\
      &= D G \sqrt{%(k)d T} \\
      &\le \frac{%(k)d D^2 + G^2 T}{2}.
\end{align}
\end{proof}
"""


def audit() -> tuple[float, float]:
    def read(lemmas: int) -> None:
        body = "".join(_LEMMA % {"k": k + 2} for k in range(lemmas))
        with tempfile.TemporaryDirectory() as folder:
            paper = Path(folder, "paper.tex")
            paper.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
            assert sum(f.status == "proved" for f in sb.audit(paper).findings) >= 2 * lemmas

    return seconds(read, 30), seconds(read, 300)


ROWS = {
    ".at, d = 10 and then d = 10^6, eps = 10^-12": extreme_parameters,
    ".at, 100 and then 10,000 digits": threshold_digits,
    "evaluate, 100 and then 10,000 digits": value_digits,
    "a table of 50 and then 500 thresholds": grid,
    "report, 2 and then 20 theorems with figures (CPU)": partial(report, _sample_size, 2, 20),
    "report, 2 and then 60 theorems with figures (CPU)": partial(report, _sample_size, 2, 60),
    "report, 6 and then 60 lemmas from premises (CPU)": partial(report, _lemma, 6, 60),
    "audit, 30 and then 300 lemmas": audit,
}
