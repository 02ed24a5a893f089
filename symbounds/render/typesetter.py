"""From blocks to markup: what LaTeX and HTML share.

Prose runs on through its displays, so a display takes its punctuation from what follows it. A
formula too long for a line of text becomes a display.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import groupby
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Name, Order, Relation
from symbounds.core.steps import Piece, Words
from symbounds.derive.document.blocks import (
    Alert,
    Assertion,
    Block,
    Display,
    Document,
    Figure,
    Heading,
    Mention,
    Numeral,
    Paragraph,
    Sign,
    Table,
)
from symbounds.notation.latex import latex, width
from symbounds.notation.prose import escape
from symbounds.render.fitting import NARROW, Fitter
from symbounds.render.templating import Strings, Templates

_KINDS = {Display: "", Heading: "Section", Table: "Table", Figure: "Figure"}
_LONGEST_INLINE = NARROW - 3  # em


class Numbered(NamedTuple):
    """What a label stands for: "Lemma" and "2". An equation has no kind."""

    kind: str
    number: str


class Typesetter(ABC):
    """Blocks go through the templates that end in the `suffix`. A subclass sets what is inside them."""

    suffix: str

    def __init__(self, document: Document, templates: Templates, name: str) -> None:
        self.document, self.templates, self.name = document, templates, name
        self.numbers = numbering(document.blocks)
        self.fitter = Fitter(
            document.symbols, _letters(document.blocks) | {*map(Name, document.symbols.values())}
        )

    def fill(self, template: str, /, **strings: Strings) -> str:
        return self.templates.fill(template, self.suffix, **strings)

    def contents(self) -> dict[str, Strings]:
        return {
            "name": self.name,
            "title": self.words(self.document.title),
            "body": self.blocks(self.document.blocks),
            "references": [self.words(reference) for reference in self.document.references],
        }

    def blocks(self, blocks: Sequence[Block], ends_proof: bool = False) -> str:
        return "\n\n".join(self.block(x, ends_proof and x is blocks[-1]) for x in blocks)

    def block(self, x: Block, ends_proof: bool) -> str:
        if isinstance(x, Paragraph):
            return self.fill("paragraph", text=self.paragraph(x, ends_proof))
        numbered = {"label": self.anchor(x.label), "number": self.numbers[x.label].number}
        match x:
            case Heading():
                return self.fill("heading", title=self.words(x.words), **numbered)
            case Assertion():
                name, body, proof = self.words(x.name), self.paragraph(x.body), self.blocks(x.proof, True)
                return self.fill("theorem", kind=x.kind, name=name, body=body, proof=proof, **numbered)
            case Table():
                return self.fill("table", caption=self.words(x.caption), **self.table(x), **numbered)
            case Figure():
                return self.fill("figure", caption=self.words(x.caption), image=self.image(x), **numbered)

    def paragraph(self, paragraph: Paragraph, ends_proof: bool = False) -> str:
        parts = [part for whole in paragraph.parts for part in self._long_formulas_displayed(whole)]
        written = []
        for n, part in enumerate(parts):
            if isinstance(part, Display):
                stop, parts[n + 1 : n + 2] = _punctuation(parts[n + 1 : n + 2])
                written.append(self.display(part, stop, ends_proof and n == len(parts) - 1))
            else:
                written.append(self.words(part).strip())
        return "\n".join(written)

    def words(self, words: Words) -> str:
        written = []
        for kind, run in runs(words, self.document.symbols):
            if issubclass(kind, Mention):
                what, number = self.numbers[run]
                written.append(self.mention(run, None if kind is Numeral else what, number))
            else:
                written.append({Sign: self.math, Alert: self.alert, str: self.text}[kind](run))
        return "".join(written)

    def cell(self, x: Words | str | None) -> str:
        return self.words(x) if isinstance(x, Words) else self.text("–") if x is None else self.number(x)

    def table(self, x: Table) -> dict[str, Strings]:
        return {
            "sides": ["left" if is_prose else "right" for is_prose in prose_columns(x)],
            "heads": [self.words(head) for head in x.heads],
            "rows": [[self.cell(cell) for cell in row] for row in x.rows],
        }

    def anchor(self, label: str) -> str:
        return f"sb:{self.name}:{label}"

    def _long_formulas_displayed(self, part: Words | Display) -> Iterator[Words | Display]:
        if isinstance(part, Display):
            yield part
            return
        run: list[Piece] = []
        for x in part.pieces:
            if (
                isinstance(x, Formula | Relation | Order)
                and width(x, self.document.symbols, inline=True) > _LONGEST_INLINE
            ):
                if run:
                    yield Words(tuple(run))
                yield Display(x)
                run = []
            else:
                run.append(x)
        if run:
            yield Words(tuple(run))

    @abstractmethod
    def text(self, typed: str) -> str: ...

    @abstractmethod
    def alert(self, typed: str) -> str: ...

    @abstractmethod
    def math(self, tex: str) -> str: ...

    @abstractmethod
    def number(self, digits: str) -> str: ...

    @abstractmethod
    def mention(self, label: str, kind: str | None, number: str) -> str:
        """The kind is empty for an equation, and None for a number that stands alone."""

    @abstractmethod
    def display(self, x: Display, stop: str, ends_proof: bool) -> str: ...

    @abstractmethod
    def image(self, x: Figure) -> str: ...


def runs(words: Words, symbols: dict[Name, str]) -> Iterator[tuple[type[str], str]]:
    """Text, mentions, alerts, and (as `Sign`) the LaTeX of each stretch of mathematics."""
    spread: list[tuple[type[str], str]] = []
    for piece in words.pieces:
        if isinstance(piece, Domain):
            parts = re.split(r"(?<!\\)\$", latex(Words((piece,)), symbols))
            spread += [(Sign if n % 2 else str, part) for n, part in enumerate(parts)]
        elif isinstance(piece, Sign):
            spread.append((Sign, escape(piece).strip("$")))
        elif isinstance(piece, str):
            spread.append((type(piece), piece))
        else:
            spread.append((Sign, latex(piece, symbols, inline=True)))
    for kind, group in groupby(spread, lambda x: x[0]):
        texts = [part for _, part in group]
        if issubclass(kind, Mention):
            yield from ((kind, label) for label in texts)
        else:
            yield kind, (" " if kind is Sign else "").join(texts)


def prose_columns(x: Table) -> list[bool]:
    return [any(isinstance(row[n], Words) for row in x.rows) for n in range(len(x.heads))]


def figures_of(digits: str) -> tuple[str, str]:
    """The figures of a number, with commas between thousands, and its power of ten if it has one."""
    figures, _, exponent = digits.partition("e")
    whole, point, rest = figures.partition(".")
    grouped = re.sub(r"(?<=[0-9])(?=([0-9]{3})+$)", ",", whole)
    return grouped + point + rest, exponent and str(int(exponent))


def number_latex(digits: str) -> str:
    figures, exponent = figures_of(digits)
    figures = figures.replace(",", "{,}")
    return rf"{figures} \times 10^{{{exponent}}}".removeprefix(r"1 \times ") if exponent else figures


def walk(blocks: Sequence[Block]) -> Iterator[Block | Words | Display]:
    """Everything in the order of the page."""
    for block in blocks:
        yield block
        if isinstance(block, Assertion):
            yield from walk([block.body, *block.proof])
        elif isinstance(block, Paragraph):
            yield from block.parts


def numbering(blocks: Sequence[Block]) -> dict[str, Numbered]:
    """What each label names, and its number. Lemmas, theorems and remarks are counted together."""
    counts, found = Counter[type](), {}
    for x in walk(blocks):
        if not isinstance(x, Paragraph | Words):
            kind = x.kind.title() if isinstance(x, Assertion) else _KINDS[type(x)]
            for label in filter(None, (*getattr(x, "labels", ()), x.label)):
                counts[type(x)] += 1
                found[label] = Numbered(kind, str(counts[type(x)]))
    return found


def _punctuation(following: list[Words | Display]) -> tuple[str, list[Words | Display]]:
    """What ends a display, and what is left of the part that follows it."""
    if not following or isinstance(following[0], Display):
        return "," if following else ".", following
    first, *rest = following[0].pieces
    if type(first) is not str:
        return ".", following
    if first[:1] in (".", ",", ";", ":"):
        return first[0], [Words((first[1:], *rest))] if first[1:].strip() or rest else []
    if first.startswith(" "):  # the sentence runs on
        return "", following
    return "," if first[:1].islower() else ".", following


def _letters(x: object) -> set[Name]:
    """The letters that stand anywhere in some mathematics."""
    match x:
        case Name():
            return {Name(re.split(r"[_^(]", x.text)[0])}.union(*map(_letters, x.args))
        case Figure():
            return _letters([x.x_label, x.y_label, x.caption, *(curve.name for curve in x.curves)])
        case tuple() | list():
            return set().union(*map(_letters, x))
    return _letters([getattr(x, field.name) for field in fields(x)]) if is_dataclass(x) else set()
