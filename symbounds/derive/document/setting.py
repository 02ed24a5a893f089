"""The hypotheses of a single claim, and the index over which it ranges: "for all t >= 1, if x > 0"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Sign
from symbounds.derive.document.phrases import naming
from symbounds.derive.document.scope import Claim, Scope, free_variables
from symbounds.derive.document.sentences import joined
from symbounds.notation.macros import Macros
from symbounds.notation.read import read_claim, read_domain


class Range(NamedTuple):
    """The whole values of an index, for all of which something is claimed."""

    name: Name
    low: Formula | None
    high: Formula | None

    @property
    def words(self) -> Words:
        if self.low and self.high:
            return say("for {}{}{}", self.low <= self.name, Sign("≤"), self.high)
        end = self.name >= self.low if self.low else self.name <= self.high if self.high else self.name
        return say("for all {}", end)

    def quantified(self, relations: Sequence[Relation]) -> Domain:
        """That these hold at every value of the index."""
        return Domain(universals=tuple(ForAll(relation, *self) for relation in relations))


@dataclass(frozen=True)
class Setting:
    """Hypotheses of a claim's own, and the index over which it ranges."""

    given: Domain = Domain()
    over: Range | None = None

    def inside(self, scope: Scope) -> Scope:
        """The scope in which the claim is made."""
        inner = scope.assuming(self.given)
        if self.given != Domain():
            inner.require_consistent(self.given)
        return inner.ranging(*self.over) if self.over else inner

    def learned(self, scope: Scope, claims: Sequence[Claim], needed: Domain, label: str) -> Scope:
        """The scope outside, once these claims are shown inside, where `needed` holds too."""
        relations = tuple(claim for claim in claims if isinstance(claim, Relation))
        if self.over and self.over.name in free_variables(Domain(universals=needed.universals)):
            return scope  # what it needs would take two quantifiers, which a domain cannot hold
        if self.over and any(self.over.name in r.variables() for r in needed.relations):
            needed = self.over.quantified(needed.relations) & Domain(universals=needed.universals)
        holds = self.over.quantified(relations) if self.over else Domain(relations)
        return scope.knowing(holds, self.given & needed, label) if relations else scope

    @property
    def words(self) -> Words:
        return joined(", ", self.over.words if self.over else Words(), naming("if {}", self.given))


def read_range(typed: str | None, macros: Macros) -> Range | None:
    if typed is None:
        return None
    every = r"\forall" if "\\" in str(typed) else "for all"
    try:
        (found,) = read_domain(f"0 = 0 {every} {typed}", macros=macros).universals
    except (BadInput, ValueError):
        raise BadInput(f'write `for_all` as "t", "t >= 1" or "1 <= t <= T", not {typed!r}.') from None
    return Range(found.index, found.low, found.high)


def read_claims(typed: object, macros: Macros) -> tuple[tuple[Claim, ...], Range | None]:
    """The links of a claim, which may end in "for all t"."""
    try:
        return read_claim(typed, macros), None
    except BadInput:
        if not isinstance(typed, str) or "for" not in typed:
            raise
    domain = read_domain(typed, macros=macros)
    ranges = {Range(u.index, u.low, u.high) for u in domain.universals}
    if len(ranges) != 1 or domain.relations or domain.integers:
        raise BadInput('a claim may end in one "for all t". Give its other hypotheses as `assume`.')
    return tuple(u.relation for u in domain.universals), ranges.pop()
