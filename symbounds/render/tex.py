"""A document as LaTeX.

A fragment does not know the width of the column that it will be put in. So a display that needs
another layout in a narrow column is written in both, and TeX chooses by \\linewidth.
"""

import math
import re

from symbounds.core.steps import Words
from symbounds.derive.document.blocks import Display, Figure, Table
from symbounds.notation.latex import escape
from symbounds.render.fitting import NARROW, WIDE, Line
from symbounds.render.templating import Strings
from symbounds.render.typesetter import Typesetter, number_latex, prose_columns

_LINES_ON_A_PAGE = 32
_LONG_WORD = re.compile(r"\S{22,}")  # such as an address, which TeX would not break
_NUMBERED = re.compile(r"(?i)\b((?:theorem|lemma|definition|section|equation|figure)s?|corollary) (?=[0-9])")


class Tex(Typesetter):
    suffix = "tex"
    rooms: tuple[float, ...] = (WIDE,)

    def fragment(self) -> str:
        self.rooms = (WIDE, NARROW)
        return self.fill("fragment", setup=self.fill("setup"), **self.contents())

    def standalone(self) -> str:
        self.rooms = (36.0,)
        return self.fill("standalone", setup=self.fill("setup"), **self.contents())

    def text(self, typed: str) -> str:
        typed = _NUMBERED.sub("\\1\xa0", typed)
        opened = re.sub(r"""(?<![^\s(\[])(?<!^)["']|^"(?![\s.,;:)])""", lambda m: "“‘"[m[0] == "'"], typed)
        return r"\allowbreak{}".join(
            map(escape, _LONG_WORD.sub(_broken, opened.replace('"', "”")).split("\n"))
        )

    def alert(self, typed: str) -> str:
        return rf"\textbf{{{escape(typed)}}}"

    def math(self, tex: str) -> str:
        return f"${tex}$"

    def number(self, digits: str) -> str:
        return self.math(number_latex(digits))

    def mention(self, label: str, kind: str | None, number: str) -> str:
        command = r"\ref" if kind is None else rf"{kind}~\ref" if kind else r"\eqref"
        return f"{command}{{{self.anchor(label)}}}"

    def display(self, x: Display, stop: str, ends_proof: bool) -> str:
        layouts = [self._aligned(self.fitter.lines(x, stop, room), ends_proof) for room in self.rooms]
        if layouts[0] == layouts[-1]:
            return layouts[0]
        return f"\\ifdim\\linewidth>{WIDE:g}em\n{layouts[0]}\n\\else\n{layouts[-1]}\n\\fi"

    def _aligned(self, lines: list[Line], ends_proof: bool) -> str:
        rows: list[Strings] = [
            {
                "left": line.left,
                "right": line.right,
                "note": self.words(line.note),
                "label": line.label and self.anchor(line.label),
                "wrap": f"{line.wrap:.1f}em" if line.wrap else "",
                "shrunk": "yes" * line.shrunk,
            }
            for line in lines
        ]
        return self.fill("display", lines=rows, qed="yes" * (ends_proof and not lines[-1].label))

    def table(self, x: Table) -> dict[str, Strings]:
        """A column of long prose is wrapped, in what the others leave. A tall table is cut into pages."""
        cells = super().table(x)
        widths = [
            max(sum(self.fitter.widths(c)) if isinstance(c, Words) else len(c or "") / 2 for c in column)
            for column in zip(x.heads, *x.rows, strict=True)
        ]
        long = [w > 12 and is_prose for w, is_prose in zip(widths, prose_columns(x), strict=True)]
        fixed = sum(w for w, is_long in zip(widths, long, strict=True) if not is_long) + 1.2 * len(widths)
        spare = min(fixed, NARROW - 6)
        share = [
            rf"\symboundscolumn{{{w:.1f}em}}{{{spare:.1f}em}}{{{sum(long)}}}" if is_long else ""
            for w, is_long in zip(widths, long, strict=True)
        ]
        room = (self.rooms[-1] - spare) / max(sum(long), 1)
        pages, lines = list[list[Strings]](), math.inf
        for row, written in zip(x.rows, cells.pop("rows"), strict=True):
            wrapped = (c for c, is_long in zip(row, long, strict=True) if is_long and isinstance(c, Words))
            height = max((math.ceil(1.15 * sum(self.fitter.widths(c)) / room) for c in wrapped), default=1)
            if (lines := lines + height) > _LINES_ON_A_PAGE:
                pages, lines = [*pages, []], height
            pages[-1].append(written)
        return {**cells, "pages": [*pages], "widths": [*share], "star": "*" * (fixed > 1.15 * NARROW)}

    def tabular(self, x: Table) -> str:
        return self.fill("tabular", **super().table(x), widths=[""] * len(x.heads))

    def image(self, x: Figure) -> str:
        return f"{self.name}-figure-{self.numbers[x.label][1]}.pdf"


def _broken(word: re.Match[str]) -> str:
    return re.sub(r"([-/_.:=>&?](?=[A-Za-z<])|[^-/_.:=>&?]{24})", "\\1\n", word[0])
