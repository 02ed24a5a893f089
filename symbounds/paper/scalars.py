"""Plain variables in place of quantities, so that the prover takes those for unrelated numbers."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Name, Order, Relation
from symbounds.core.steps import Piece, Words


@lru_cache(maxsize=4096)
def _identity(quantity: Name) -> object:
    """The same for all spellings of a quantity."""
    with tentatively():
        return normalize(quantity)
    return quantity


def _is_opaque(x: Big) -> bool:
    """Whether it is a single integral of an unknown function."""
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
        self.quantities: dict[Name, Name] = {}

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

    def original(self, name: Name) -> Name:
        return self.quantities.get(name, name)

    def restored(self, words: Words) -> Words:
        return Words(tuple(map(self._restored, words.pieces)))

    def _restored(self, piece: Piece) -> Piece:
        if isinstance(piece, Domain):
            relations = tuple(r.substitute(self.quantities) for r in piece.relations)
            return replace(piece, relations=relations, integers=frozenset(map(self.original, piece.integers)))
        return piece.substitute(self.quantities) if isinstance(piece, Formula | Relation) else piece
