"""Where a claim is made. A domain is plain data; `symbounds.prove` validates it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.core.formula import Formula, Name, Relation


@dataclass(frozen=True, slots=True)
class ForAll:
    """A relation that holds at every whole value of `index` from `low` to `high`, where those are given."""

    relation: Relation
    index: Name
    low: Formula | None = None
    high: Formula | None = None

    def variables(self) -> set[Name]:
        return self.relation.variables().union(*(end.variables() for end in (self.low, self.high) if end))


@dataclass(frozen=True, slots=True)
class Domain:
    """The real points at which every relation is defined and true, and `integers` are whole."""

    relations: tuple[Relation, ...] = ()
    integers: frozenset[Name] = frozenset()
    universals: tuple[ForAll, ...] = ()
    signed: frozenset[Name] = field(default=frozenset(), compare=False)  # never positive by default

    def __and__(self, other: Domain) -> Domain:
        return Domain(
            tuple(dict.fromkeys(self.relations + other.relations)),
            self.integers | other.integers,
            tuple(dict.fromkeys(self.universals + other.universals)),
            self.signed | other.signed,
        )

    def where(self, *relations: Relation) -> Domain:
        return self & Domain(relations)

    def without(self, name: Name) -> Domain:
        """What is said of the other names alone."""
        kept = tuple(relation for relation in self.relations if name not in relation.variables())
        universals = tuple(u for u in self.universals if name not in u.variables())
        return Domain(kept, self.integers - {name}, universals, self.signed - {name})

    def names(self) -> set[Name]:
        return set(self.integers).union(*(relation.names() for relation in self.relations))


class Quantifier(NamedTuple):
    """The whole values of an index, for all of which something is said."""

    name: Name
    low: Formula | None
    high: Formula | None

    def over(self, relations: Iterable[Relation]) -> Domain:
        return Domain(universals=tuple(ForAll(relation, *self) for relation in relations))


@dataclass(frozen=True, slots=True)
class Statement:
    """A relation that is defined and true at every point of a domain."""

    claim: Relation
    domain: Domain = Domain()
    name: str = ""  # how an argument cites it: "the tangent bound"

    def at(self, values: Mapping[Name, Formula]) -> Instance:
        return Instance(self, tuple(values.items()))


@dataclass(frozen=True, slots=True)
class Instance:
    """A statement with formulas put for its variables."""

    statement: Statement
    values: tuple[tuple[Name, Formula], ...]
