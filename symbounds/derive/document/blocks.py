"""What a document is made of. These are descriptions, free of any format: only `render` draws them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from symbounds.core.formula import Formula, Name, Order, Relation
from symbounds.core.steps import Chain, Words
from symbounds.derive.document.places import Caution
from symbounds.derive.document.sentences import joined

Kind: TypeAlias = Literal["lemma", "theorem", "corollary", "remark", "erratum"]


class Mention(str):
    """A label, as a piece of `Words`. It prints as what it labels: "Lemma 1", or "(3)"."""


class Numeral(Mention):
    """A label that prints as its number alone."""


class Sign(str):
    """A mathematical sign between formulas, as a piece of `Words`: ∈, or the bracket of an interval."""


class Alert(str):
    """Text that must catch the eye, as a piece of `Words`."""


NOT_PROVED = Words((Alert("[not proved]"),))


def marked(words: Words, status: str) -> Words:
    """With the alert after them, unless the status is "proved" or "cited"."""
    return words if status in ("proved", "cited") else joined(" ", words, NOT_PROVED)


@dataclass(frozen=True)
class Asymptotic:
    """left ∼ right"""

    left: Formula
    right: Formula


@dataclass(frozen=True)
class Display:
    """Mathematics on lines of its own. It is numbered if it has a label."""

    shown: Formula | Relation | Order | Asymptotic | Chain
    label: str = ""
    aside: Words = Words()  # beside a single line: "for all t"
    labels: tuple[str, ...] = ()  # of a chain's links, one each; empty for those with no number


Part: TypeAlias = Words | Display


@dataclass
class Paragraph:
    """Prose that runs on through its displays."""

    parts: list[Part]


@dataclass(frozen=True)
class Heading:
    words: Words
    label: str = ""


@dataclass
class Assertion:
    """A lemma, theorem, corollary, remark or erratum."""

    kind: Kind
    name: Words
    body: Paragraph
    label: str
    proof: list[Block] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    """A cell is prose, or a number in decimal digits, or None where there is no value."""

    heads: tuple[Words, ...]
    rows: tuple[tuple[Words | str | None, ...], ...]
    caption: Words = Words()
    label: str = ""


@dataclass(frozen=True)
class Curve:
    name: Words
    x: tuple[float, ...]
    y: tuple[float, ...]  # nan leaves a gap
    measured: bool = False  # drawn as points


@dataclass(frozen=True)
class Surface:
    """Drawn by its level lines. There is a row of z for each y."""

    x: tuple[float, ...]
    y: tuple[float, ...]
    z: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Figure:
    curves: tuple[Curve, ...]
    x_label: Words
    y_label: Words
    log_x: bool = False
    log_y: bool = False
    ratio: bool = False  # whether a lower panel shows each curve over the first
    caption: Words = Words()
    label: str = ""
    surface: Surface | None = None


Block: TypeAlias = Paragraph | Heading | Assertion | Table | Figure


@dataclass(frozen=True)
class Document:
    """A finished derivation."""

    title: Words
    blocks: tuple[Block, ...]
    references: tuple[Words, ...]
    symbols: dict[Name, str]
    cautions: tuple[Caution, ...]
