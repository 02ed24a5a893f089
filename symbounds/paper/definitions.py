"""Putting definitions in for names, and plain variables in for quantities."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar, cast

from symbounds.algebra.normal import normalize
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Name, Order, Relation
from symbounds.core.steps import Piece, Words
from symbounds.paper.facts import Fact

Claim = TypeVar("Claim", bound=Relation | Order)


class Definitions:
    """The first definition offered for each name, unless it would lead in a circle.

    One such as f(x) = x^2, whose arguments are distinct names that it uses, defines every value of f.
    """

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.chosen: dict[Name | str, Fact] = {}
        self.used: list[Fact] = []
        for fact in facts:
            if name := fact.defined:
                self._offer(name, fact)
        self.used.clear()

    def _offer(self, name: Name, fact: Fact) -> None:
        if self.of(name):
            return
        value = cast(Relation, fact.content).right
        inside = self.unfolded(value).names()
        arguments = set(name.args) & {x for x in value.variables() if not x.args}
        general = 0 < len(arguments) == len(name.args)
        if general and name.text[:2] != r"\|" and all(x.text != name.text for x in inside):
            self.chosen[name.text] = fact
        elif name not in inside:
            self.chosen[name] = fact

    def of(self, name: Name) -> Fact | None:
        return self.chosen.get(name) or self.chosen.get(name.text)

    def unfolded(self, x: Formula, bound: frozenset[Name] = frozenset(), depth: int = 0) -> Formula:
        tick()
        if isinstance(x, Big):
            low, high = (self.unfolded(end, bound, depth) for end in (x.low, x.high))
            return Big(x.kind, self.unfolded(x.body, bound | {x.index}, depth), x.index, low, high)
        if not isinstance(x, Name):
            return x.map(lambda part: self.unfolded(part, bound, depth))
        fact = self.of(x)
        if fact is None or fact.defined is None or depth > 6:
            return x
        values = {
            a: b for a, b in zip(fact.defined.args, x.args, strict=True) if isinstance(a, Name) and a != b
        }
        value = cast(Relation, fact.content).right
        if (bound - x.variables()) & value.variables():
            return x
        self.used += [fact] * (fact not in self.used)
        return self.unfolded(value.substitute(values) if values else value, bound, depth + 1)

    def applied(self, claim: Claim) -> Claim:
        return replace(claim, left=self.unfolded(claim.left), right=self.unfolded(claim.right))


@lru_cache(maxsize=4096)
def _identity(quantity: Name) -> object:
    """The same for all spellings of a quantity."""
    with tentatively():
        return normalize(quantity)
    return quantity


def _is_opaque(x: Big) -> bool:
    nested = any(isinstance(part, Big) for part in x.body.walk())
    return (
        x.kind == "integral"
        and not nested
        and any(x.index in f.variables() for f in x.body.names() if f.args)
    )


class Scalars:
    """A plain variable for each norm, probability or value of a function, unless it is summed.

    An integral of an unknown function is one too, if the step only carries it along.
    """

    def __init__(self, claim: Relation | Order) -> None:
        left, right = ({x for x in side.walk() if isinstance(x, Big)} for side in (claim.left, claim.right))
        self._carried = {x for x in left if _is_opaque(x)} if left == right else set()
        sums = (left | right) - self._carried
        self.summed = {name.text for x in sums for name in x.body.names() if x.index in name.variables()}
        self._variables: dict[object, Name] = {}
        self.quantities: dict[Name, Formula] = {}

    def plain(self, x: Formula) -> Formula:
        if x in self._carried:
            x = Name("#1", (x,))
        if not isinstance(x, Name):
            return x.map(self.plain)
        if not x.args or x.text in self.summed:
            return x
        if (key := _identity(x)) not in self._variables:
            self._variables[key] = Name(f"quantity{len(self._variables)}")
            self.quantities[self._variables[key]] = x
        return self._variables[key]

    def applied(self, claim: Claim) -> Claim:
        return replace(claim, left=self.plain(claim.left), right=self.plain(claim.right))

    def original(self, name: Name) -> Name:
        return cast(Name, self.quantities.get(name, name))

    def restored(self, words: Words) -> Words:
        return Words(tuple(map(self._restored, words.pieces)))

    def _restored(self, piece: Piece) -> Piece:
        if isinstance(piece, Domain):
            relations = tuple(r.substitute(self.quantities) for r in piece.relations)
            return replace(piece, relations=relations, integers=frozenset(map(self.original, piece.integers)))
        return piece.substitute(self.quantities) if isinstance(piece, Formula | Relation) else piece
