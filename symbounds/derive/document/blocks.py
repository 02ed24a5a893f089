"""What a document is made of. These are descriptions, free of any format: only `render` draws them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Order, Relation
from symbounds.core.steps import Chain, Words

Kind: TypeAlias = Literal["lemma", "theorem", "corollary", "remark", "erratum"]


class Place(NamedTuple):
    """A line of the author's file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Failed(BadInput):
    """A refusal at a line of a derivation."""

    def __init__(self, place: Place, reason: str, refuted: bool = False) -> None:
        super().__init__(place, reason, refuted)
        self.place, self.reason, self.refuted = place, reason, refuted

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Caution(NamedTuple):
    """Something that the author should look at, though the document builds."""

    place: Place
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


class Mention(str):
    """A label, as a piece of `Words`. It prints as what it labels: "Lemma 1", or "(3)"."""


class Numeral(Mention):
    """A label that prints as its number alone."""


class Sign(str):
    """A mathematical sign between formulas, as a piece of `Words`: ∈, or the bracket of an interval."""


class Alert(str):
    """Text that must catch the eye, as a piece of `Words`."""


def marked(words: Words, unproved: bool) -> Words:
    return words + Words((" ",) * bool(words) + (Alert("[not proved]"),)) if unproved else words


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
