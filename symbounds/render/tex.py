"""A document as LaTeX.

A fragment does not know the width of the column that it will be put in. So a display that needs
another layout in a narrow column is written in both, and TeX chooses by \\linewidth.
"""

import math
import re

from symbounds.core.steps import Words
from symbounds.derive.document.blocks import Display, Figure, Table
from symbounds.notation.prose import escape
from symbounds.render.fitting import NARROW, WIDE, Line
from symbounds.render.templating import Strings
from symbounds.render.typesetter import Typesetter, number_latex, prose_columns

_STANDALONE = 36.0  # em: the width of the text in standalone.tex.j2
_LONG_COLUMN, _COLUMN_GAP, _LEAST_WRAPPED = 12, 1.2, 6  # em
_RAGGED = 1.15  # how much more room wrapped prose takes than its length
_LINES_ON_A_PAGE = 32
_OPENING_QUOTE = re.compile(r"""(?<![^\s(\[])(?<!^)["']|^"(?![\s.,;:)])""")
_LONG_WORD = re.compile(r"\S{22,}")  # such as an address, which TeX would not break
_NUMBERED = re.compile(r"(?i)\b((?:theorem|lemma|definition|section|equation|figure)s?|corollary) (?=[0-9])")


class Tex(Typesetter):
    suffix = "tex"
    rooms: tuple[float, ...] = (WIDE,)

    def fragment(self) -> str:
        self.rooms = (WIDE, NARROW)
        return self.fill("fragment", setup=self.fill("setup"), **self.contents())

    def standalone(self) -> str:
        self.rooms = (_STANDALONE,)
        return self.fill("standalone", setup=self.fill("setup"), **self.contents())

    def text(self, typed: str) -> str:
        """Escaped, with curly quotes, a tie in "Theorem 3", and places to break a long word."""
        typed = _NUMBERED.sub("\\1\xa0", typed)
        typed = _OPENING_QUOTE.sub(lambda quote: "‘" if quote[0] == "'" else "“", typed).replace('"', "”")
        return r"\allowbreak{}".join(map(escape, _LONG_WORD.sub(_broken, typed).split("\n")))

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
        wrapped = [n for n, is_prose in enumerate(prose_columns(x)) if is_prose and widths[n] > _LONG_COLUMN]
        fixed = sum(w for n, w in enumerate(widths) if n not in wrapped) + _COLUMN_GAP * len(widths)
        taken = min(fixed, NARROW - _LEAST_WRAPPED)
        shares: list[Strings] = [
            rf"\symboundscolumn{{{w:.1f}em}}{{{taken:.1f}em}}{{{len(wrapped)}}}" if n in wrapped else ""
            for n, w in enumerate(widths)
        ]
        room = (self.rooms[-1] - taken) / max(len(wrapped), 1)
        heights = [self._height([row[n] for n in wrapped], room) for row in x.rows]
        pages = _paginated([*cells.pop("rows")], heights)
        return {**cells, "pages": pages, "widths": shares, "star": "*" if fixed > _RAGGED * NARROW else ""}

    def _height(self, cells: list[Words | str | None], room: float) -> int:
        """The lines that a row takes, if these of its cells are wrapped."""
        lengths = (sum(self.fitter.widths(cell)) for cell in cells if isinstance(cell, Words))
        return max((math.ceil(_RAGGED * length / room) for length in lengths), default=1)

    def tabular(self, x: Table) -> str:
        return self.fill("tabular", **super().table(x), widths=[""] * len(x.heads))

    def image(self, x: Figure) -> str:
        return f"{self.name}-figure-{self.numbers[x.label].number}.pdf"


def _paginated(rows: list[Strings], heights: list[int]) -> list[Strings]:
    pages, lines = list[list[Strings]](), math.inf
    for row, height in zip(rows, heights, strict=True):
        if (lines := lines + height) > _LINES_ON_A_PAGE:
            pages.append([])
            lines = height
        pages[-1].append(row)
    return [*pages]


def _broken(word: re.Match[str]) -> str:
    """With a newline after each sign of punctuation, and after every 24 other characters."""
    return re.sub(r"([-/_.:=>&?](?=[A-Za-z<])|[^-/_.:=>&?]{24})", "\\1\n", word[0])
