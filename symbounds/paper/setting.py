"""A step with some of its context: definitions put in, and a domain built from what the paper says.

Facts join the domain nearest first, and one that would leave it no interior is passed over: it
belongs to another case of the proof. Then come the `conventions` that papers leave unsaid.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import NOTHING, Knowledge
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import tentatively
from symbounds.core.formula import ZERO, Big, Formula, Name, Order, Relation, equal
from symbounds.notation.quantities import implied_ranges
from symbounds.paper import conventions
from symbounds.paper.cues import NumberSet
from symbounds.paper.definitions import Definitions
from symbounds.paper.extrema import attained
from symbounds.paper.facts import Distance, Fact, Member, Question
from symbounds.paper.regions import has_interior, narrowed
from symbounds.paper.scalars import Scalars
from symbounds.prove.domains import settle
from symbounds.prove.prover import knowledge, plausible

_MOST_PREMISES = 10


class Stated(NamedTuple):
    """The domain of a step, and the facts that it comes from."""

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
        premise_signs: Collection[str] = (),
    ) -> None:
        """A premise is a fact that relates several names. Only those with these signs are used."""
        self.question, self.definitions, self.premise_signs = question, definitions, premise_signs
        self.written, needs = claim, list[Relation]()
        claim = _on_each_side(claim, lambda side: definitions.unfolded(attained(side, needs)))
        self.defining, ranges = tuple(definitions.used), tuple(definitions.needs)
        self.scalars = Scalars(claim)
        self.claim = _on_each_side(claim, self.scalars.plain)
        self.needs = [need.map(definitions.unfolded).map(self.scalars.plain) for need in needs]
        self.sides = left, right = self.claim.left, self.claim.right
        self.parts = [*left.walk(), *right.walk()]
        self.names = left.names() | right.names()
        self.ranges = [x for x in map(self._in_its_variables, ranges) if x is not None]  # of definitions
        self.is_equation = isinstance(claim, Relation) and claim.op == "=="
        self.free = left.variables() | right.variables()

    @cached_property
    def one_sided(self) -> set[Name]:
        return one_sided(self.sides)

    @property
    def is_balanced(self) -> bool:
        """Whether the names on one side only seem to cancel, as t does in (1 + t)/(2 + 2t)."""
        if self.scalars.summed:
            return not (self.one_sided and one_sided(self.sides, knowledge(self.typical)))
        shifts = ((x, x.substitute({name: 2 * name})) for name in self.one_sided for x in self.sides)
        return all(x == shifted or plausible(equal(x, shifted), self.typical) for x, shifted in shifts)

    @property
    def is_recalled(self) -> bool:
        """Whether it uses a definition that may belong to another argument."""
        return not all(fact.applies for fact in self.defining)

    @property
    def used(self) -> tuple[Fact, ...]:
        return self.defining + self.stated.facts

    def relation(self, fact: Fact) -> Relation | None:
        """A fact in the variables of the claim, if it speaks of those alone."""
        return None if isinstance(fact.content, Member) else self._in_its_variables(fact.content)

    def _in_its_variables(self, relation: Relation) -> Relation | None:
        found = relation.map(self.definitions.unfolded).map(self.scalars.plain)
        return found if found.names() and found.names() <= self.names and found.left != found.right else None

    @cached_property
    def stated(self) -> Stated:
        """Ranges come first, then conventions, and then the premises that agree with both."""
        said, facts, candidates = Domain(), list[Fact](), list[tuple[Fact, Relation]]()
        for relation in implied_ranges(map(self.scalars.original, self.names)):
            said &= self._for_all(relation.map(self.scalars.plain))
        for fact in (fact for fact in self.question.facts if fact.applies and not fact.defined):
            found = self.relation(fact)
            if found is not None and (len(fact.names()) > 1 or found.op == "=="):
                candidates += [(fact, found)] if found.op in self.premise_signs else []
            elif (narrower := narrowed(said, self._range(fact, found))) != said:
                said, facts = narrower, [*facts, fact]
        domain, premises = self._with_usual_ranges(said), list[Relation]()
        for fact, premise in candidates[:_MOST_PREMISES]:
            if (narrower := narrowed(domain, self._for_all(premise))) != domain:
                said &= self._for_all(premise)
                domain, facts, premises = narrower, [*facts, fact], [*premises, premise]
        domain = reduce(narrowed, self._usual_signs(said), domain)
        return Stated(_settled(self.claim, domain), said, tuple(facts), tuple(premises))

    @property
    def domain(self) -> Domain:
        return self.stated.domain

    @property
    def assumed(self) -> Domain:
        """Where a proof is sought. An order is claimed only of typical values."""
        return self.typical if isinstance(self.claim, Order) else self.domain

    @property
    def tied(self) -> set[Name]:
        """The names in the premises."""
        return set().union(*(premise.names() for premise in self.stated.premises))

    def members(self, *sets: NumberSet) -> set[Name]:
        """The variables of the claim that are said to lie in one of these sets."""
        said = (fact.content for fact in self.question.facts if fact.applies)
        names = {x.name for x in said if isinstance(x, Member) and x.of in sets}
        return {name for name in self.names if self.scalars.original(name) in names}

    @cached_property
    def restricted(self) -> set[Name]:
        """The variables that the text restricts in a way that was not read, and gives no range.

        A name may be reused, so only a link of a chain looks past the words beside it.
        """
        if "condition in words" in self.question.hedges:
            return self.names
        reach = Distance.IN_SCOPE if self.question.link else Distance.BESIDE
        said = (fact.content for fact in self.question.facts if fact.distance <= reach)
        kinds = {x.name.text for x in said if isinstance(x, Member) and x.of == "a kind"}
        ranged = {name.text for fact in self.stated.facts if len(fact.names()) == 1 for name in fact.names()}
        return {name for name in self.names if self.scalars.original(name).text in kinds - ranged}

    def _range(self, fact: Fact, relation: Relation | None) -> Domain:
        if isinstance(fact.content, Member) and fact.content.of == "integers":
            return Domain(integers=frozenset(self.free & {self.scalars.plain(fact.content.name)}))
        return Domain() if relation is None else self._for_all(relation)

    def _with_usual_ranges(self, said: Domain) -> Domain:
        """Counts are whole, parameters positive and proportions below 1, unless the paper says otherwise."""
        domain = reduce(narrowed, self.ranges, said.where(*self.needs))
        signed = self.members("integers", "reals", "a set")
        signed.update(name for side in self.sides for name in conventions.of_either_sign(side))
        if ZERO in self.sides:  # a sign that is claimed is not presumed
            signed.update(x for side in self.sides for x in conventions.factors(side) if isinstance(x, Name))
        capped = {(r if r.op[0] == "<" else r.mirrored()).left for r in said.relations}
        proportions = {p for side in self.sides for p in conventions.proportions(side)}
        for name in sorted(self.names, key=repr):
            original, lower = self.scalars.original(name), conventions.lower_limit(name, said)
            if lower != ">" and name not in proportions and self._is_count(name, said, name in capped):
                domain = narrowed(domain, Domain(integers=frozenset([name])))
                domain = domain if lower else narrowed(domain, name >= 1)
            elif not lower and name not in signed and conventions.is_parameter(original):
                domain = narrowed(domain, self._for_all(name > 0))
            elif not lower and conventions.is_magnitude(original):
                domain = narrowed(domain, self._for_all(name >= 0))
        for name in sorted(proportions - capped, key=repr):
            domain = narrowed(domain, self._for_all(name < 1))
        return domain

    def _is_count(self, name: Name, said: Domain, capped: bool) -> bool:
        """Whether it is named like a count, and is not said to be real or to be small."""
        if name not in self.free - self.members("reals"):
            return False
        is_named_so = conventions.is_count(self.scalars.original(name), self.question.counts)
        return is_named_so and (
            not capped or has_interior(said.where(name >= conventions.LEAST_TYPICAL_COUNT))
        )

    def _usual_signs(self, said: Domain) -> list[Relation]:
        """Each side is defined, and a common factor is not negative unless the paper lets it be."""
        factors = [] if self.is_equation else conventions.common_factors(*self.sides)
        ranged = self.members("reals", "a set") | {x for x in self.names if conventions.lower_limit(x, said)}
        signs = [need for side in self.sides for need in conventions.needs(side)]
        signs += [x >= 0 for x in factors if x not in ranged and conventions.has_usual_sign(x)]
        return [sign for sign in signs if sign.names() and sign.variables() <= self.free]

    @cached_property
    def typical(self) -> Domain:
        """The part of the domain in which a failure is worth an author's time."""
        domain = self.domain
        for name in sorted(self.names, key=repr):
            for relation in conventions.typical(name, self.scalars.original(name), name in domain.integers):
                if relation.op != "<" or name not in self.restricted:  # a prime p is not small
                    domain = narrowed(domain, self._for_all(relation))
        return domain

    def _for_all(self, relation: Relation) -> Domain:
        """What is said of a term of a sum is said of each."""
        sums = {x.index: x for x in self.parts if isinstance(x, Big)}
        indices = sums.keys() & relation.variables() - self.free
        if len(indices) != 1:
            return Domain() if indices else Domain((relation,))
        big = sums[indices.pop()]
        plain = big.kind != "integral" and big.index not in relation.names()
        return Domain(universals=(ForAll(relation, big.index),)) if plain else Domain()


def _on_each_side(claim: Relation | Order, change: Callable[[Formula], Formula]) -> Relation | Order:
    return replace(claim, left=change(claim.left), right=change(claim.right))


@lru_cache(maxsize=64)
def _settled(claim: Relation | Order, domain: Domain) -> Domain:
    with tentatively():
        return settle([claim], domain)
    return domain


def one_sided(sides: tuple[Formula, Formula], known: Knowledge = NOTHING) -> set[Name]:
    """The names that stand on one side only: as written or, if that leaves fewer, after cancelling."""
    left, right = (_uncancelled(side, known) for side in sides)
    return min(sides[0].names() ^ sides[1].names(), left ^ right, key=len)


def _uncancelled(side: Formula, known: Knowledge) -> set[Name]:
    with tentatively():
        remaining = normalize(side, known).variables
        return {name for name in side.names() if name.args or normalize(name).atom in remaining}
    return side.names()
