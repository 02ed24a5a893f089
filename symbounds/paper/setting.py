"""A step with some of its context: definitions put in, and a domain built from what the paper says.

Facts join the domain nearest first, and one that would leave it no interior is passed over: it
belongs to another case of the proof. Then comes what papers leave unsaid. A parameter is positive,
a count is a whole number from 1 on, and the formulas are defined.

The tame part of the domain also has small ε and δ and large counts. A failure outside it is not
worth an author's time.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from symbounds.algebra.normal import normalize
from symbounds.algebra.signs import SIGNS_OF, within
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import tentatively
from symbounds.core.formula import INFINITY, Big, Call, Formula, Mul, Name, Number, Order, Power, Relation
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.quantities import implied_ranges
from symbounds.paper.definitions import Definitions, Scalars
from symbounds.paper.extrema import attained
from symbounds.paper.facts import FAR, IN_SCOPE, Fact, Member, Question
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import knowledge
from symbounds.prove.refute import witness

_ALWAYS_COUNTS, _MAY_COUNT, _SMALL = set("nmNTKd"), set("ijklstMH"), {"eps", "delta", "p", "q"}
_PARAMETER = re.compile(r"(\\(hat|bar|tilde)\{)?\\?\w+\}?'*([_^]\{[^{}]*(\{\w+\})?\})*")
_MOST_PREMISES = 8


class Setting:
    def __init__(
        self, claim: Relation | Order, question: Question, definitions: Definitions, premises: bool = False
    ) -> None:
        self.question, self.definitions, self.with_premises = question, definitions, premises
        self.needs: list[Relation] = []
        unfolded = replace(
            claim, left=attained(claim.left, self.needs), right=attained(claim.right, self.needs)
        )
        unfolded = definitions.applied(unfolded)
        self.needs = [definitions.applied(need) for need in self.needs]
        self.used = list(definitions.used)
        self.is_recalled = any(
            fact.distance == FAR or fact.passing > (fact.distance < IN_SCOPE) for fact in self.used
        )
        self.scalars = Scalars(unfolded)
        self.claim = self.scalars.applied(unfolded)
        self.sides = self.claim.left, self.claim.right
        self.names = self.claim.left.names() | self.claim.right.names()
        self.free = self.claim.left.variables() | self.claim.right.variables()
        self.premises: list[Relation] = []
        self.unsaid = Domain()

    def relation(self, fact: Fact) -> Relation | None:
        """A fact in the variables of the claim, if it speaks of those alone."""
        if isinstance(fact.content, Member) or fact in self.used:
            return None
        found = self.scalars.applied(self.definitions.applied(fact.content))
        return found if found.names() and found.names() <= self.names and found.left != found.right else None

    @property
    def is_speculative(self) -> bool:
        """Whether it leans on an equation that may belong to another argument, and so could prove too much."""
        return self.is_recalled or any(premise.op == "==" for premise in self.premises)

    @cached_property
    def one_sided(self) -> set[Name]:
        left, right = map(_active, self.sides)
        return left ^ right

    @cached_property
    def domain(self) -> Domain:
        implied = implied_ranges(map(self.scalars.original, self.names & self.free))
        domain = Domain(tuple(map(self.scalars.applied, implied)))
        signed = {name for side in self.sides for name in _signed(side)}
        for fact in (fact for fact in self.question.facts if fact.distance < FAR):
            if isinstance(fact.content, Member):
                name = self.scalars.plain(fact.content.name)
                if isinstance(name, Name) and name in self.free and name not in domain.integers:
                    signed.add(name)
                    if fact.content.whole and _has_room(domain & Domain(integers=frozenset([name]))):
                        domain &= Domain(integers=frozenset([name]))
                        self.used.append(fact)
            elif wider := self._with_fact(domain, fact):
                domain = wider
        stated, domain = domain, domain.where(*map(self.scalars.applied, self.needs))
        for convention in self._conventions(domain, signed):
            domain = narrowed(domain, convention)
        with tentatively():
            domain = settle([self.claim], domain)
        self.unsaid = added(domain, stated)
        return domain

    @cached_property
    def tame(self) -> Domain:
        domain = self.domain
        for name in sorted(self.names, key=repr):
            wanted = [name >= 3] if name in domain.integers else [name > 0]
            wanted += [name < 1] if _letter(self.scalars.original(name)) in _SMALL else []
            for relation in wanted:
                domain = narrowed(domain, self._for_all(relation))
        return domain

    def _with_fact(self, domain: Domain, fact: Fact) -> Domain | None:
        if (
            fact.defined
            or (fact.passing and fact.distance == IN_SCOPE)
            or (relation := self.relation(fact)) is None
        ):
            return None
        is_range = len(fact.names()) == 1 and relation.op != "=="
        if not is_range and not (self.with_premises and len(self.premises) < _MOST_PREMISES):
            return None
        if (wider := narrowed(domain, self._for_all(relation))) == domain:
            return None
        self.used.append(fact)
        self.premises += [relation] * (not is_range)
        return wider

    def _for_all(self, relation: Relation) -> Domain:
        """What is said of a term of a sum is said of each."""
        sums = [x for side in self.sides for x in side.walk() if isinstance(x, Big)]
        indices = {x.index for x in sums} & relation.variables() - self.free
        if len(indices) != 1:
            return Domain() if indices else Domain((relation,))
        big = next(x for x in sums if x.index in indices)
        plain = big.kind != "integral" and big.index not in relation.names()
        return Domain(universals=(ForAll(relation, big.index),)) if plain else Domain()

    def _conventions(self, stated: Domain, signed: set[Name]) -> Iterator[Domain]:
        lower = (r.mirrored() if r.op[0] == "<" else r for r in stated.relations)
        bounded = {r.left for r in lower if r.op[0] == ">" and not r.right.names()}
        for name in sorted(self.names, key=repr):
            original = self.scalars.original(name)
            counted = original.text in _MAY_COUNT and original in self.question.counts
            if (counted or original.text in _ALWAYS_COUNTS) and not (name > 0) in stated.relations:  # noqa: E713
                yield Domain(integers=frozenset([name]))
                yield Domain() if name in bounded else Domain((name >= 1,))
            elif name not in bounded | signed and _PARAMETER.fullmatch(original.text):
                yield self._for_all(name > 0)
        for side in self.sides:
            yield from (
                Domain((need,)) for need in _needs(side) if need.names() and need.variables() <= self.free
            )


def narrowed(domain: Domain, more: Domain) -> Domain:
    """The domain with more assumed, unless that is evident or leaves no room."""
    if len(more.relations) == 1 and _is_evident(more.relations[0], domain):
        return domain
    return domain & more if _has_room(domain & more) else domain


def strictly(relation: Relation) -> Relation:
    return (
        replace(relation, op="<" if relation.op == "<=" else ">") if relation.op in ("<=", ">=") else relation
    )


def _has_room(domain: Domain) -> bool:
    relations = (*domain.relations, *(universal.relation for universal in domain.universals))
    with tentatively():
        return witness(Domain(tuple(map(strictly, relations)), domain.integers), False) is not None
    return False


def _is_evident(relation: Relation, domain: Domain) -> bool:
    with tentatively():
        known = knowledge(domain)
        return within(known.sign(normalize(relation.excess, known)), SIGNS_OF[relation.op])
    return False


def _active(side: Formula) -> set[Name]:
    """The names of a side that do not cancel within it."""
    with tentatively():
        left = normalize(side).variables
        return {name for name in side.names() if name.args or normalize(name).atom in left}
    return side.names()


def _letter(name: Name) -> str:
    return re.split(r"[_^']", name.text)[0].lstrip("\\").replace("epsilon", "eps")


def _signed(x: Formula) -> Iterator[Name]:
    """A name in |x| or max(x, 0) is meant to take both signs."""
    for part in x.walk():
        if isinstance(part, Call) and (part.function in ("abs", "sign") or Number(0) in part.args):  # type: ignore[arg-type]
            yield from (arg for arg in part.args if isinstance(arg, Name))


def _needs(x: Formula) -> Iterator[Relation]:
    """What makes a formula defined in the way that its author had in mind: a denominator is positive."""
    for part in x.parts if not isinstance(x, Name) else ():
        yield from _needs(part)
    match x:
        case Call(function, args):
            yield from FUNCTIONS[function].domain(*args)
        case Power(base, Number(r)) if r < 0 or r.denominator > 1:
            factors = base.factors if isinstance(base, Mul) and r < 0 else (base,)
            yield from (f > 0 if r < 0 else f >= 0 for f in factors if not isinstance(f, Big))
        case Power(base, exponent) if not isinstance(exponent, Number):
            yield base > 0
        case Big(kind, _, _, low, high) if INFINITY not in (*low.walk(), *high.walk()):
            yield low <= high
