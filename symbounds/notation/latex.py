"""Formulas and prose as LaTeX, for pdflatex with amsmath and amssymb, and for MathJax and KaTeX.

Fractions are stacked in a display, and slashed where they would be tiny: in an exponent, in a short
logarithm, inside another fraction, and in running text. Brackets grow only round what is tall.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, ClassVar

from symbounds.core.domain import Domain
from symbounds.core.formula import (
    HALF,
    MINUS_ONE,
    Add,
    Big,
    Call,
    Choice,
    E,
    Formula,
    Name,
    Number,
    Order,
    Relation,
)
from symbounds.core.steps import Chain, Piece, Step, Words
from symbounds.notation.alphabet import RELATIONS, TEX_FUNCTIONS, glue
from symbounds.notation.layout import Binding, Box, Layout, is_logarithm
from symbounds.notation.measure import measure
from symbounds.notation.prose import escape
from symbounds.notation.quantities import OPEN_ENDED
from symbounds.notation.read import read_name
from symbounds.notation.spelling import fill, head_of, pieces_of, reads_as, tight

_TALL = re.compile(r"\\(frac|binom|sum|prod|int|begin|left)(?![a-z])")
_HEAD = re.compile(r"^(\\[A-Za-z]+(\{\\?\w+\})?|[A-Za-z])")
_LABEL = re.compile(r"\{(\\pi|\\mathrm\{\w+\})\}")  # raised on a name, these are read as part of it
_SHORT = 7  # letters; so much can stand in an exponent, or be slashed inside a fraction
_FENCES = {
    "abs": (r"\lvert", r"\rvert"),
    "floor": (r"\lfloor", r"\rfloor"),
    "ceiling": (r"\lceil", r"\rceil"),
}
_FUNCTIONS = {name: "\\" + name for name in TEX_FUNCTIONS} | {
    "log": r"\ln",
    "gamma": r"\Gamma",
    "zeta": r"\zeta",
}
_FUNCTIONS |= {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "W0": "W_0", "W-1": "W_{-1}"}
_FUNCTIONS |= {
    "loggamma": r"\ln\Gamma",
    "erfinv": r"\operatorname{erf}^{-1}",
    "erfcinv": r"\operatorname{erfc}^{-1}",
}


def latex(
    x: Piece | Words | Step | Chain, symbols: Mapping[Any, str] | None = None, inline: bool = False
) -> str:
    """Mathematics with no $ round it; but words and steps as running text, with $...$ inside.

    `symbols` maps names to the author's own LaTeX. `inline` keeps everything low enough for a line of text.
    """
    own = {read_name(name): tex for name, tex in (symbols or {}).items()}
    return _written(x, own, inline)


def _written(x: Piece | Words | Step | Chain, symbols: dict[Name, str], inline: bool) -> str:
    match x:
        case str():
            return escape(x)
        case Words(pieces):
            return "".join(_in_text(piece, symbols) for piece in pieces)
        case Step(words, display):
            shown = "" if display is None else f"\n\\[\n{_written(display, symbols, False)}\n\\]"
            return _written(words, symbols, inline) + shown
        case Chain(start, links):
            rows = []
            for link in links:
                marked = Words(() if link.status == "proved" else (f" ({link.status})",))
                note = _written(link.reason + marked, symbols, inline).strip()
                right = _written(link.right, symbols, inline)
                rows.append(f"&{_Latex.signs[link.op]} {right}" + rf" && \text{{{note}}}" * bool(note))
            lines = " \\\\\n".join(rows)
            return f"\\begin{{aligned}}\n{_written(start, symbols, inline)} {lines}\n\\end{{aligned}}"
        case Domain():
            clauses = _Latex(x, symbols, inline=True).clauses(x)
            return r",\quad ".join(
                "".join(part if n % 2 or not part else rf"\text{{{part}}}" for n, part in enumerate(clause))
                for clause in clauses
            )
    return _Latex(x, symbols, inline).show(x)


def _in_text(x: Piece, symbols: dict[Name, str]) -> str:
    if isinstance(x, Domain):
        clauses = _Latex(x, symbols, inline=True).clauses(x)
        return ", ".join("".join(f"${part}$" if n % 2 else part for n, part in enumerate(c)) for c in clauses)
    return escape(x) if isinstance(x, str) else f"${_written(x, symbols, inline=True)}$"


def width(
    x: Formula | Relation | Order | str, symbols: Mapping[Any, str] | None = None, inline: bool = False
) -> float:
    """An estimate of the printed width in em, of a formula or of LaTeX that `latex` wrote."""
    return measure(x if isinstance(x, str) else latex(x, symbols, inline))


class _Latex(Layout):
    signs: ClassVar[dict[str, str]] = {op: command for command, op in RELATIONS.items()}
    signs |= {"e": "e", "pi": r"\pi", "oo": r"\infty", "in Z": r"\in \mathbb{Z}"}
    signs |= {"O": "O", "Omega": r"\Omega", "Theta": r"\Theta"}

    def __init__(
        self, x: Formula | Relation | Order | Domain, symbols: dict[Name, str], inline: bool
    ) -> None:
        self.symbols, self.low = symbols, inline
        self.in_fraction = False
        wholes = x.relations if isinstance(x, Domain) else [x]
        sides = [side for w in wholes for side in ([w] if isinstance(w, Formula) else [w.left, w.right])]
        spellings = {
            part.spelling.lstrip("\\") for side in sides for part in side.walk() if isinstance(part, Name)
        }
        self.variants = {
            rf"\{word}": rf"\var{word}" for word in ("epsilon", "phi") if f"var{word}" in spellings
        }

    @contextmanager
    def lowered(self, low: bool = True) -> Iterator[None]:
        """Within the block, fractions are slashed and brackets do not grow."""
        before, self.low = self.low, self.low or low
        yield
        self.low = before

    def script(self, x: Formula) -> str:
        with self.lowered():
            text = self.show(x)
        return text if len(text) == 1 else f"{{{tight(text)}}}"

    def bracket(self, text: str, left: str = "(", right: str = ")") -> str:
        if _TALL.search(text) and not self.low:
            left, right = r"\left" + left, r"\right" + right
        return glue([left, text, right])

    def scientific(self, figures: str, exponent: int) -> Box:
        power = f"10^{{{exponent}}}"
        return (
            Box(power, Binding.POWER)
            if figures == "1"
            else Box(rf"{figures} \times {power}", Binding.PRODUCT)
        )

    def name(self, x: Name) -> Box:
        if x in self.symbols:
            return Box(self.symbols[x])
        pieces = pieces_of(head_of(x), len(x.args))
        if pieces is None or x.text == "e":
            return Box(r"\mathit{e}" if x.text == "e" else rf"\text{{{escape(x.text)}}}")
        letter = Name(pieces[0].lstrip("\\").replace("epsilon", "eps"))
        if letter in self.symbols and pieces[1:2] == ("_",):
            pieces = (f"{{{self.symbols[letter]}}}", *pieces[1:])
        open_ended = bool(OPEN_ENDED.match(x.text))

        def argument(n: int, alone: bool) -> str:
            body = open_ended and x.text[0] != "#" and n == len(x.args) - 1
            with self.lowered():
                return self.operand(
                    x.args[n], Binding.SUM if alone else Binding.OPEN if body else Binding.POWER
                )

        text = fill(tuple(self.variants.get(piece, piece) for piece in pieces), argument)
        text = re.sub(r"_\{([A-Za-z0-9])\}(?![A-Za-z])", r"_\1", text).replace(
            "\\mathbf{\\", "\\boldsymbol{\\"
        )
        if text.endswith((")", "]")) and not (self.symbols or open_ended or reads_as(f"${text}$", x)):
            text = _HEAD.sub(r"\\mathop{\1{}}\\nolimits", text)  # or it would be read as a product
        return Box(text, Binding.OPEN if open_ended else Binding.CLOSED)

    def juxtapose(self, texts: list[str]) -> str:
        return texts[0] + "".join(_between(before, after) + after for before, after in pairwise(texts))

    def slashed(self, above: list[Formula], below: list[Formula]) -> bool:
        return self.low or (self.in_fraction and _size(*above, *below) <= _SHORT)

    def fraction(self, above: list[Formula], below: list[Formula]) -> Box:
        if self.slashed(above, below):
            return super().fraction(above, below)
        before, self.in_fraction = self.in_fraction, True
        top, bottom = self.factors(above).text, self.factors(below).text
        self.in_fraction = before
        if top.startswith("d") and re.match(r"d (?!\\cdot)", bottom):  # not a derivative
            bottom = r"d \cdot" + bottom[1:]
        return Box(rf"\frac{{{top}}}{{{bottom}}}", Binding.PRODUCT)

    def power(self, base: Formula, exponent: Formula, last: bool) -> Box:
        if exponent == HALF:
            return Box(rf"\sqrt{{{self.show(base)}}}", Binding.POWER)
        if base == E:
            return self.call("exp", (exponent,), last)
        whole = isinstance(exponent, Number) and exponent.value.denominator == 1 and exponent.value > 0
        if whole and isinstance(base, Call) and is_logarithm(base):
            return self.logarithm(base.args, f"^{self.script(exponent)}", last)
        lowered, raised = self.operand(base, Binding.CLOSED), self.script(exponent)
        if isinstance(base, Name) and _LABEL.fullmatch(raised):
            lowered = self.bracket(lowered)
        elif isinstance(base, Name) and re.search(r"['^][^)|\]]*$|\)\}$", lowered):
            lowered = f"{{{lowered}}}"
        return Box(f"{lowered}^{raised}", Binding.POWER)

    def logarithm(self, args: tuple[Formula, ...], power: str, last: bool) -> Box:
        x, *base = args
        head = (rf"\log_{self.script(base[0])}" if base else r"\ln") + power
        with self.lowered(_size(x) < _SHORT):
            inside = self.box(x)
        simple = isinstance(x, Name | Number) and inside.binding == Binding.CLOSED
        if last and (simple or (isinstance(x, Call) and x.function in ("log", "log_base", "binomial"))):
            return Box(f"{head} {inside.text}", Binding.POWER)
        return Box(head + self.bracket(inside.text), Binding.POWER)

    def call(self, function: str, args: tuple[Formula, ...], last: bool) -> Box:
        if function in ("log", "log_base"):
            return self.logarithm(args, "", last)
        if function == "exp" and _size(args[0]) <= _SHORT:
            return Box(f"e^{self.script(args[0])}", Binding.POWER)
        if function in _FENCES:
            return Box(self.bracket(self.show(args[0]), *_FENCES[function]))
        if function == "factorial":
            return Box(self.operand(args[0], Binding.CLOSED) + "!", Binding.POWER)
        if function == "binomial":
            return Box(rf"\binom{{{self.show(args[0])}}}{{{self.show(args[1])}}}")
        head = _FUNCTIONS.get(function, rf"\operatorname{{{function}}}")
        if function in ("max", "min"):
            return (
                Box(head + self.bracket(self.listed(args), r"\{", r"\}"))
                if args[1:]
                else self.box(args[0], last)
            )
        return Box(
            head + self.bracket(self.listed(args)), Binding.OPEN if function == "loggamma" else Binding.CLOSED
        )

    def big(self, x: Big) -> Box:
        index, high = self.show(x.index), self.script(x.high)
        if x.kind == "integral":
            body = self.body(x)
            return Box(rf"\int_{self.script(x.low)}^{high} {body} \,\mathrm{{d}}{index}", Binding.OPEN)
        with self.lowered():
            low = self.show(x.low)
        return Box(rf"\{x.kind[:4]}_{{{index}={low}}}^{high} {self.body(x)}", Binding.OPEN)

    def cases(self, cases: list[tuple[str, str]], otherwise: str) -> Box:
        rows = "".join(rf"{then} & \text{{if }} {condition} \\ " for then, condition in cases)
        return Box(rf"\begin{{cases}} {rows}{otherwise} & \text{{otherwise}} \end{{cases}}", Binding.OPEN)


def _between(before: str, after: str) -> str:
    """What parts two factors: a dot or a thin space wherever they could be taken for something else."""
    bracketed = after.startswith(("(", r"\left("))
    if after[0].isdigit() or (before[0].isdigit() and re.match(r"\\frac\{[0-9]", after)):
        return r" \cdot "
    if bracketed and (re.fullmatch(r"[Oo]|\\Omega|\\Theta", before) or re.match(r"\(\\?[\w{}]+\)", after)):
        return r" \cdot "
    if before.endswith("^T") or (bracketed and not re.fullmatch(r"[0-9.]+|.*\)|\\frac.*", before)):
        return r"\,"
    return "" if before.replace(".", "").isdigit() else " "


_BULK: dict[type, int] = {Add: 1, Call: 3, Big: 8, Choice: 8}


def _size(*formulas: Formula) -> int:
    """How much is written, in letters."""
    parts = [part for x in formulas for part in x.walk()]
    return sum(_BULK.get(type(p), not p.parts and p != MINUS_ONE) for p in parts)
