"""A step with some of its context: definitions put in, and a domain built from what the paper says.

Facts join the domain nearest first, and one that would leave it no interior is passed over: it
belongs to another case of the proof. Then come the `conventions` that papers leave unsaid.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import NOTHING, Knowledge
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import tentatively
from symbounds.core.formula import Big, Formula, Name, Order, Relation, equal
from symbounds.notation.quantities import implied_ranges
from symbounds.paper import conventions
from symbounds.paper.conventions import narrowed
from symbounds.paper.definitions import Definitions, Scalars
from symbounds.paper.extrema import attained
from symbounds.paper.facts import Fact, Member, Question
from symbounds.prove.domains import settle
from symbounds.prove.prover import knowledge, plausible

_MOST_PREMISES = 10


class Stated(NamedTuple):
    domain: Domain
    said: Domain  # the part that the paper states
    facts: tuple[Fact, ...]
    premises: tuple[Relation, ...]  # those that tie names together, as a range does not


class Setting:
    def __init__(
        self,
        claim: Relation | Order,
        question: Question,
        definitions: Definitions,
        ties: Collection[str] = (),
    ) -> None:
        """Premises are used if their sign is among the `ties`."""
        self.question, self.definitions, self.ties = question, definitions, ties
        self.written, needs = claim, list[Relation]()
        claim = replace(claim, left=attained(claim.left, needs), right=attained(claim.right, needs))
        claim = definitions.applied(claim)
        self.defining = tuple(definitions.used)
        self.scalars = Scalars(claim)
        self.claim = self.scalars.applied(claim)
        self.needs = [self.scalars.applied(definitions.applied(need)) for need in needs]
        self.sides = left, right = self.claim.left, self.claim.right
        self.names = left.names() | right.names()
        self.is_equation = isinstance(claim, Relation) and claim.op == "=="
        self.free = left.variables() | right.variables()

    @cached_property
    def one_sided(self) -> set[Name]:
        return one_sided(self.sides)

    @property
    def is_balanced(self) -> bool:
        """Whether the names on one side only seem to cancel, as t does in (1 + t)/(2 + 2t)."""
        if self.scalars.summed:
            return not (self.one_sided and one_sided(self.sides, knowledge(self.tame)))
        shifts = ((x, x.substitute({name: 2 * name})) for name in self.one_sided for x in self.sides)
        return all(x == shifted or plausible(equal(x, shifted), self.tame) for x, shifted in shifts)

    @property
    def is_recalled(self) -> bool:
        """Whether it uses a definition that may belong to another argument."""
        return not all(fact.applies for fact in self.defining)

    @property
    def used(self) -> tuple[Fact, ...]:
        return self.defining + self.stated.facts

    def relation(self, fact: Fact) -> Relation | None:
        """A fact in the variables of the claim, if it speaks of those alone."""
        if isinstance(fact.content, Member):
            return None
        found = self.scalars.applied(self.definitions.applied(fact.content))
        return found if found.names() and found.names() <= self.names and found.left != found.right else None

    @cached_property
    def stated(self) -> Stated:
        """Ranges come first, then conventions, and then the premises that agree with both."""
        domain, facts, ties = Domain(), list[Fact](), list[tuple[Fact, Relation]]()
        for relation in implied_ranges(map(self.scalars.original, self.names)):
            domain &= self._for_all(self.scalars.applied(relation))
        for fact in (fact for fact in self.question.facts if fact.applies and not fact.defined):
            more = Domain()
            if isinstance(fact.content, Member) and fact.content.whole:
                more = Domain(integers=frozenset(self.free & {self.scalars.plain(fact.content.name)}))
            elif (said := self.relation(fact)) is not None and (len(fact.names()) > 1 or said.op == "=="):
                ties += [(fact, said)] * (said.op in self.ties)
            elif said is not None:
                more = self._for_all(said)
            if (wider := narrowed(domain, more)) != domain:
                domain, facts = wider, [*facts, fact]
        ranges, domain, premises = domain, self._conventional(domain), list[Relation]()
        for fact, said in ties[:_MOST_PREMISES]:
            if (wider := narrowed(domain, self._for_all(said))) != domain:
                ranges &= self._for_all(said)
                domain, facts, premises = wider, [*facts, fact], [*premises, said]
        scales = [] if self.is_equation else conventions.scales(*self.sides)
        needs = [need for side in self.sides for need in conventions.needs(side)]
        for need in (*needs, *(scale >= 0 for scale in scales)):
            if need.names() and need.variables() <= self.free:
                domain = narrowed(domain, Domain((need,)))
        return Stated(_settled(self.claim, domain), ranges, tuple(facts), tuple(premises))

    @property
    def domain(self) -> Domain:
        return self.stated.domain

    @property
    def tied(self) -> set[Name]:
        return set().union(*(premise.names() for premise in self.stated.premises))

    def _conventional(self, ranges: Domain) -> Domain:
        domain = ranges.where(*self.needs)
        members = [fact.content for fact in self.question.facts if fact.applies]
        signed = {x.name for x in members if isinstance(x, Member)}
        signed.update(self.scalars.original(x) for side in self.sides for x in conventions.signed(side))
        capped = {(r if r.op[0] == "<" else r.mirrored()).left for r in ranges.relations}
        shares = {p for side in self.sides for p in conventions.proportions(side)}
        for name in sorted(self.names, key=repr):
            original, lower = self.scalars.original(name), conventions.lower_limit(name, ranges)
            whole = conventions.is_count(original, self.question.counts) and name in self.free - shares
            if whole and lower != ">":
                domain = narrowed(domain, Domain(integers=frozenset([name])))
                domain = domain if lower else narrowed(domain, Domain((name >= 1,)))
            elif not lower and original not in signed and conventions.is_parameter(original):
                domain = narrowed(domain, self._for_all(name > 0))
            elif not lower and conventions.is_magnitude(original):
                domain = narrowed(domain, self._for_all(name >= 0))
        for name in sorted(shares - capped, key=repr):
            domain = narrowed(domain, self._for_all(name < 1))
        return domain

    @cached_property
    def tame(self) -> Domain:
        domain = self.domain
        for name in sorted(self.names, key=repr):
            for relation in conventions.tame(name, self.scalars.original(name), name in domain.integers):
                domain = narrowed(domain, self._for_all(relation))
        return domain

    def _for_all(self, relation: Relation) -> Domain:
        """What is said of a term of a sum is said of each."""
        sums = {x.index: x for side in self.sides for x in side.walk() if isinstance(x, Big)}
        indices = sums.keys() & relation.variables() - self.free
        if len(indices) != 1:
            return Domain() if indices else Domain((relation,))
        big = sums[indices.pop()]
        plain = big.kind != "integral" and big.index not in relation.names()
        return Domain(universals=(ForAll(relation, big.index),)) if plain else Domain()


@lru_cache(maxsize=64)
def _settled(claim: Relation | Order, domain: Domain) -> Domain:
    with tentatively():
        return settle([claim], domain)
    return domain


def one_sided(sides: tuple[Formula, Formula], known: Knowledge = NOTHING) -> set[Name]:
    """The names that stand on one side only: as written or, if that leaves fewer, after cancelling."""
    left, right = (_active(side, known) for side in sides)
    return min(sides[0].names() ^ sides[1].names(), left ^ right, key=len)


def _active(side: Formula, known: Knowledge) -> set[Name]:
    with tentatively():
        left = normalize(side, known).variables
        return {name for name in side.names() if name.args or normalize(name).atom in left}
    return side.names()
