"""The hypotheses of a single claim, and the index over which it ranges: "for all t >= 1, if x > 0"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbounds.core.domain import Domain, Quantifier
from symbounds.core.errors import BadInput
from symbounds.core.formula import Relation
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Sign
from symbounds.derive.document.phrases import naming
from symbounds.derive.document.scope import Claim, Scope, free_variables
from symbounds.derive.document.sentences import joined
from symbounds.notation.macros import Macros
from symbounds.notation.read import read_claim, read_domain


@dataclass(frozen=True)
class Setting:
    """Hypotheses of a claim's own, and the index over which it ranges."""

    given: Domain = Domain()
    quantifier: Quantifier | None = None

    def inside(self, scope: Scope) -> Scope:
        """The scope in which the claim is made."""
        inner = scope.assuming(self.given)
        if self.given != Domain():
            inner.require_consistent(self.given)
        return inner.ranging(*self.quantifier) if self.quantifier else inner

    def learned(self, scope: Scope, claims: Sequence[Claim], needed: Domain, label: str) -> Scope:
        """The scope outside, once these claims are shown inside, where `needed` holds too."""
        relations = tuple(claim for claim in claims if isinstance(claim, Relation))
        if self.quantifier and self.quantifier.name in free_variables(Domain(universals=needed.universals)):
            return scope  # what it needs would take two quantifiers, which a domain cannot hold
        if self.quantifier and any(self.quantifier.name in r.variables() for r in needed.relations):
            needed = self.quantifier.over(needed.relations) & Domain(universals=needed.universals)
        holds = self.quantifier.over(relations) if self.quantifier else Domain(relations)
        return scope.knowing(holds, self.given & needed, label) if relations else scope

    @property
    def words(self) -> Words:
        return joined(", ", for_all(self.quantifier), naming("if {}", self.given))


def for_all(quantifier: Quantifier | None) -> Words:
    if quantifier is None:
        return Words()
    name, low, high = quantifier
    if low and high:
        return say("for {}{}{}", low <= name, Sign("≤"), high)
    return say("for all {}", name >= low if low else name <= high if high else name)


def read_range(typed: str | None, macros: Macros) -> Quantifier | None:
    if typed is None:
        return None
    every = r"\forall" if "\\" in str(typed) else "for all"
    try:
        (found,) = read_domain(f"0 = 0 {every} {typed}", macros=macros).universals
    except (BadInput, ValueError):
        raise BadInput(f'write `for_all` as "t", "t >= 1" or "1 <= t <= T", not {typed!r}.') from None
    return Quantifier(found.index, found.low, found.high)


def read_claims(typed: object, macros: Macros) -> tuple[tuple[Claim, ...], Quantifier | None]:
    """The links of a claim, which may end in "for all t"."""
    try:
        return read_claim(typed, macros), None
    except BadInput:
        if not isinstance(typed, str) or "for" not in typed:
            raise
    domain = read_domain(typed, macros=macros)
    ranges = {Quantifier(u.index, u.low, u.high) for u in domain.universals}
    if len(ranges) != 1 or domain.relations or domain.integers:
        raise BadInput('a claim may end in one "for all t". Give its other hypotheses as `assume`.')
    return tuple(u.relation for u in domain.universals), ranges.pop()
