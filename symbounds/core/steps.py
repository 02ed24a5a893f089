"""The work behind a result, free of any format.

Terminal text, notebook display, JSON and the appendix are all views of these.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from string import Formatter
from typing import Any, Literal, TypeAlias

from symbounds.core.domain import Domain
from symbounds.core.formula import Formula, Name, Operator, Order, Relation, equal

Piece: TypeAlias = str | Formula | Relation | Order | Domain


@dataclass(frozen=True, slots=True)
class Words:
    """Prose with mathematics in it. A string piece is always plain text, never markup."""

    pieces: tuple[Piece, ...] = ()

    def __add__(self, other: Words) -> Words:
        return Words(self.pieces + other.pieces)

    def __bool__(self) -> bool:
        return bool(self.pieces)

    def join(self, items: list[Words]) -> Words:
        return Words(tuple(p for item in items for p in (self + item).pieces)[len(self.pieces) :])


def say(template: str, *values: Piece | Words) -> Words:
    """Fill each {} of a template of ours: say("so {} is least at {}", f, equal(x, 0))."""
    pieces: list[Piece] = []
    remaining = iter(values)
    for text, hole, _, _ in Formatter().parse(template):
        if text:
            pieces.append(text)
        if hole is not None:
            value = next(remaining)
            pieces += value.pieces if isinstance(value, Words) else [value]
    return Words(tuple(pieces))


def equations(values: Mapping[Name, Formula]) -> Words:
    """As in "x = 1, y = 2"."""
    return say(", ").join([say("{}", equal(name, value)) for name, value in values.items()])


def at_values(values: Mapping[Name, Formula]) -> Words:
    return say("  at {}", equations(values)) if values else Words()


@dataclass(frozen=True, slots=True)
class Link:
    """One line of a chain: how the line before compares with `right`, why, and on what authority."""

    op: Operator
    right: Formula
    reason: Words = Words()
    status: Literal["proved", "cited", "unproved"] = "proved"


@dataclass(frozen=True, slots=True)
class Chain:
    start: Formula
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Step:
    """A sentence or two of an argument, and the display that it leads into."""

    words: Words
    display: Formula | Relation | Chain | None = None


@dataclass(frozen=True, slots=True)
class Form:
    """One formula of a result, the argument for it, and what it needs beyond the stated domain."""

    formula: Formula
    steps: tuple[Step, ...] = ()
    conditions: tuple[Relation, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """One labelled entry in the summary of a result: "exact", its formula, and lines of detail."""

    label: str
    words: Words
    details: tuple[Words, ...] = ()


def throughout(x: Any, kind: type, change: Callable[[Any], Any]) -> Any:
    """With each piece of this kind changed, wherever it stands in a result, short of inside a formula."""
    if isinstance(x, kind):
        return change(x)
    if type(x) in (tuple, list, frozenset):
        return type(x)(throughout(item, kind, change) for item in x)
    if isinstance(x, dict):
        return dict(throughout(list(x.items()), kind, change))
    if is_dataclass(x) and not isinstance(x, Formula | type):
        return replace(x, **{f.name: throughout(getattr(x, f.name), kind, change) for f in fields(x)})
    return x
