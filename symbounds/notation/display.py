"""How a result shows its rows: in the terminal, in a notebook, in LaTeX and as JSON."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Relation
from symbounds.core.steps import Piece, Row
from symbounds.notation.latex import latex
from symbounds.notation.text import plain, text

_DEEP = re.compile(r"\\(frac|sum|prod|int|binom)")  # an array leaves no room under these


class Shown(ABC):
    """The base of every result."""

    __slots__ = ()

    @abstractmethod
    def rows(self) -> list[Row]:
        """The summary. A row with no label and no words is a blank line."""

    def __str__(self) -> str:
        return rows_text(self.rows())

    def __repr__(self) -> str:
        return str(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def latex(self) -> str:
        """An array, for use in any display."""
        return _rows_latex(self.rows())

    def json(self) -> dict[str, Any]:
        return _rows_json(self.rows())


def rows_text(rows: Sequence[Row]) -> str:
    """Labels in one column, and beside each its words, with its details beneath them."""
    margin = max([10, *(len(row.label) + 2 for row in rows)])
    lines = []
    for row in rows:
        body = "\n".join(map(text, (row.words, *row.details))).split("\n")
        lines += [(("" if n else row.label).ljust(margin) + line).rstrip() for n, line in enumerate(body)]
    return "\n".join(lines)


def _rows_latex(rows: Sequence[Row]) -> str:
    lines = [
        f"{_prose('' if n else row.label)} & {' '.join(map(_in_math, words.pieces))}"
        for row in rows
        for n, words in enumerate((row.words, *row.details))
    ]
    ended = [line + (r" \\[2.2ex]" if _DEEP.search(line) else r" \\") for line in lines[:-1]]
    return "\n".join([r"\begin{array}{ll}", *ended, *lines[-1:], r"\end{array}"])


def _rows_json(rows: Sequence[Row]) -> dict[str, Any]:
    """Each row in plain text, with its formulas also listed apart, in the syntax that `parse` reads."""
    return {
        "rows": [
            {
                "label": row.label,
                "text": plain(row.words),
                "formulas": [plain(piece) for piece in row.words.pieces if not isinstance(piece, str)],
                "details": [plain(detail) for detail in row.details],
            }
            for row in rows
            if row.label or row.words
        ]
    }


def _in_math(piece: Piece) -> str:
    if isinstance(piece, str):
        return _prose(piece)
    return latex(piece) if isinstance(piece, Domain) else rf"\displaystyle {latex(piece)}"


def _prose(prose: str) -> str:
    r"""Text inside mathematics. MathJax reads no commands in \text, so special signs stand outside it."""
    special = {"\\": r"\backslash ", "~": r"\sim ", "^": r"\hat{\ }"} | {c: "\\" + c for c in "#$%&_{}"}
    parts = []
    for run in filter(None, re.split(r"([^ -~]|[\\~^#$%&_{}<>|])", prose)):
        escaped = latex(run)
        math = (
            escaped[1:-1] + " "
            if escaped.startswith("$")
            else rf"\text{{{run if run.isprintable() else ' '}}}"
        )
        parts.append(special.get(run, math))
    return "".join(parts)


def as_sympy(x: Formula | Relation | None) -> Any:
    """A part of a result, as the user is handed it. SymPy is loaded only then."""
    from symbounds.notation.sympy_bridge import to_sympy

    return None if x is None else to_sympy(x)
