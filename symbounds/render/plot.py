"""`plot` and `tabulate`: the figures and tables of a derivation, each by itself."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbounds.core.deadline import DEFAULT_TIMEOUT
from symbounds.core.errors import BadInput
from symbounds.core.steps import Words
from symbounds.derive.document import graphs, tables
from symbounds.derive.document.blocks import Document, Figure, Table
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.places import Place
from symbounds.derive.document.scope import Scope
from symbounds.notation.macros import macro_table
from symbounds.notation.read import read_domain
from symbounds.notation.text import plain, text
from symbounds.render.saving import write

_FORMATS = ("pdf", "svg", "png")


def plot(
    thing: object,
    against: object,
    between: tuple[Any, Any] | None = None,
    at: object = None,
    *,
    scale: str = "linear",
    to: str | os.PathLike[str] | None = None,
    forms: Sequence[str] | None = None,
    data: Mapping[str, Any] | None = None,
    ratio: bool | None = None,
    ylabel: str | None = None,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Plot:
    """Draw a formula, bound, inversion or optimum, or a list or dict of them, against one parameter.

    `scale` is "linear", "log", "logx" or "logy". `to` is a .pdf, .svg or .png file. `ratio` adds a panel
    with each curve over the first; left out, it is added where curves nearly coincide.
    """
    if to is not None:
        _format_of(to)
    draft = _draft(assume, timeout)
    figure = graphs.plotted(
        draft, thing, against, between, at, scale=scale, forms=forms, data=data, ratio=ratio, ylabel=ylabel
    )
    drawing = Plot(figure)
    if to is not None:
        drawing.save(to)
    return drawing


@dataclass(frozen=True, repr=False)
class Plot:
    """Shows itself in a notebook. The numbers are in `figure.curves`."""

    figure: Figure

    def save(self, path: str | os.PathLike[str]) -> None:
        write(path, self._drawn(_format_of(path)))

    def _repr_svg_(self) -> str:
        return self._drawn("svg").decode()

    def __repr__(self) -> str:
        return f"<plot: {text(self.figure.caption)}>"

    def _drawn(self, format: str) -> bytes:
        from symbounds.render.figures import drawn

        return drawn(self.figure, {}, format)[0]


def tabulate(
    thing: object,
    over: Mapping[Any, Iterable[Any]],
    at: object = None,
    *,
    forms: Sequence[str] | None = None,
    digits: int = 6,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Tabulation:
    """The values of a formula, bound, inversion or optimum, or of a list or dict of them, over a grid."""
    return Tabulation(tables.tabulated(_draft(assume, timeout), thing, over, at, forms, digits))


@dataclass(frozen=True, repr=False)
class Tabulation:
    """Prints as text."""

    table: Table

    def __repr__(self) -> str:
        return self.aligned(text)

    def aligned(self, write: Callable[[Words | str], str]) -> str:
        lines = [[_written(x, write) or "-" for x in row] for row in (self.table.heads, *self.table.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)

    def csv(self) -> str:
        """A head that a spreadsheet would run as a formula starts with an apostrophe."""
        heads = [f"'{x}" if x.startswith(("=", "+", "-", "@")) else x for x in map(plain, self.table.heads)]
        file = io.StringIO()
        csv.writer(file, lineterminator="\n").writerows([heads, *self.json()["rows"]])
        return file.getvalue()

    def latex(self) -> str:
        """A tabular with the rules of booktabs."""
        from symbounds.render.templating import bundled
        from symbounds.render.tex import Tex

        return Tex(Document(Words(), (), (), {}, ()), bundled(), "").tabular(self.table)

    def json(self) -> dict[str, Any]:
        rows = [[_written(x, plain) for x in row] for row in self.table.rows]
        return {"heads": list(map(plain, self.table.heads)), "rows": rows}


def _written(cell: Words | str | None, write: Callable[[Words | str], str]) -> str | None:
    return None if cell is None else write(cell)


def _draft(assume: object, timeout: float | None) -> Draft:
    return Draft(Scope(read_domain(assume), seconds=timeout), macro_table(""), Place("", 0))


def _format_of(path: str | os.PathLike[str]) -> str:
    if (format := Path(path).suffix[1:].lower()) not in _FORMATS:
        raise BadInput(f"cannot tell how to write {path}. End its name in .{', .'.join(_FORMATS)}.")
    return format
