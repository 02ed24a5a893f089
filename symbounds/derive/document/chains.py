"""Chains of relations: reading their links, checking each, and what the whole chain shows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Operator, Order, Relation
from symbounds.core.steps import Chain, Link, Words, say
from symbounds.derive.document.blocks import Display, Place, Sign
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import conjunction
from symbounds.derive.document.scope import Claim, Scope
from symbounds.notation.macros import Macros
from symbounds.notation.read import read_claim, read_domain, read_relation

_LINK = 'Write a link as "<= formula", ("<= formula", "reason") or ("<= formula", "reason", "cited").'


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


@dataclass(frozen=True)
class Setting:
    """Hypotheses of a claim's own, and the index over which it ranges."""

    given: Domain = Domain()
    over: Range | None = None

    def inside(self, scope: Scope) -> Scope:
        inner = scope.assuming(self.given)
        if self.given != Domain():
            inner.require_consistent()
        return inner.ranging(*self.over) if self.over else inner

    def learned(self, scope: Scope, claims: Sequence[Claim], needed: Domain, label: str) -> Scope:
        """The scope outside, once these claims are shown inside, where `needed` holds too."""
        relations = tuple(claim for claim in claims if isinstance(claim, Relation))
        if self.over and any(self.over.name in r.variables() for r in needed.relations):
            needed = Domain(universals=tuple(ForAll(r, *self.over) for r in needed.relations))
        holds = (
            Domain(universals=tuple(ForAll(r, *self.over) for r in relations))
            if self.over
            else Domain(relations)
        )
        return scope.knowing(holds, self.given & needed, label) if relations else scope

    @property
    def words(self) -> Words:
        return joined(self.over.words if self.over else Words(), condition(self.given))


def joined(*clauses: Words) -> Words:
    return say(", ").join([clause for clause in clauses if clause])


def condition(domain: Domain) -> Words:
    return say("if {}", conjunction(domain)) if domain != Domain() else Words()


def read_range(typed: str | None, macros: Macros) -> Range | None:
    if typed is None:
        return None
    every = r"\forall" if "\\" in str(typed) else "for all"
    try:
        (found,) = read_domain(f"0 = 0 {every} {typed}", macros=macros).universals
    except (BadInput, ValueError):
        raise BadInput(f'write `for_all` as "t", "t >= 1" or "1 <= t <= T", not {typed!r}.') from None
    return Range(found.index, found.low, found.high)


def read_statement(typed: object, macros: Macros) -> tuple[tuple[Claim, ...], Range | None]:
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


def read_link(typed: object, draft: Draft) -> Link:
    parts = (typed,) if isinstance(typed, str) else typed
    if not isinstance(parts, tuple | list) or not parts or not isinstance(parts[0], str):
        raise BadInput(f"this is not a link. {_LINK}")
    relation, reason, *trust = (*parts, "") if len(parts) == 1 else parts
    if trust not in ([], ["cited"]) or (trust and not reason):
        raise BadInput(f'a link has a relation, a reason, and then only the word "cited". {_LINK}')
    if not relation.strip(" $\n").startswith(("<", ">", "=", "!=", "≤", "≥", "≠", r"\le", r"\ge", r"\ne")):
        raise BadInput(f"the link {relation[:40]!r} does not start with a relation sign. {_LINK}")
    read = read_relation(
        f"$0 {relation.strip()[1:]}" if relation.strip()[0] == "$" else f"0 {relation}", draft.macros
    )
    return Link(read.op, read.right, draft.prose(reason), "cited" if trust else "unproved")


def ends(start: Formula, links: Sequence[Link]) -> Relation:
    """What a chain shows of its first and last formulas."""
    signs = {link.op for link in links} - {"=="}
    if len({sign[0] for sign in signs}) > 1 or ("!=" in signs and sum(x.op == "!=" for x in links) > 1):
        raise BadInput(
            f"a chain with {' and '.join(sorted(signs))} says nothing of its ends. Split it in two."
        )
    weakest: Operator = "=="
    return Relation(start, min(signs, key=len, default=weakest), links[-1].right)


def checked(
    draft: Draft, chain: Chain, setting: Setting, label: str | None, place: Callable[[int], Place]
) -> Display:
    """Check each link that is not proved or cited already. Afterwards the chain is a fact."""
    whole, scope = ends(chain.start, chain.links), setting.inside(draft.scope)
    left, needed, links, labels, shown = chain.start, Domain(), [], [], [whole]
    for n, link in enumerate(chain.links):
        claim, own = Relation(left, link.op, link.right), label if link is chain.links[-1] else None
        labels.append(draft.label(own) if own is not None or link.status == "cited" else "")
        with draft.at(place(n)):
            if link.status == "cited":
                draft.cited.append(labels[-1])
                scope = scope.knowing(Domain((claim,)))
                scope.require_consistent()
                shown.append(claim)
            elif link.status == "unproved":
                verdict = draft.check(claim, scope)
                reason = joined(link.reason, condition(verdict.assumed))
                link = replace(
                    link, reason=reason, status="proved" if verdict.status == "proved" else "unproved"
                )
                needed &= verdict.assumed
        left = link.right
        links.append(link)
    draft.scope = setting.learned(draft.scope, shown, needed, labels[-1])
    return Display(Chain(chain.start, tuple(links)), labels=tuple(labels))


def displays(claims: Sequence[Claim], label: str, aside: Words) -> list[Display]:
    """Links that follow one another share a display. The last has the label."""
    found: list[Claim | Chain] = []
    for before, claim in zip((None, *claims), claims, strict=False):
        last = found[-1] if before is not None and before.right == claim.left else None
        if isinstance(claim, Order) or not isinstance(last, Relation | Chain):
            found.append(claim)
        else:
            last = Chain(last.left, (Link(last.op, last.right),)) if isinstance(last, Relation) else last
            found[-1] = Chain(last.start, (*last.links, Link(claim.op, claim.right)))
    return [*map(Display, found[:-1]), Display(found[-1], label, aside)]
