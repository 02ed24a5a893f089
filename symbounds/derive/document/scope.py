"""What may be used at one point of a document: hypotheses, definitions and facts.

A fact is a premise or an earlier result. One that has hypotheses of its own is used only where those
are proved, and one about a name that has since been given another meaning is not used at all.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput
from symbounds.core.formula import ONE, Big, Formula, Name, Number, Order, Relation, wholeness
from symbounds.core.steps import Words, say
from symbounds.notation.text import text
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import QUICK, prove
from symbounds.prove.verdict import Verdict

Claim = Relation | Order
_COMPARED = 12  # facts among which a contradiction is sought at once; a proof that uses more seeks again


@dataclass(frozen=True)
class Fact:
    """That some relations hold, wherever the `given` ones do."""

    holds: Domain
    given: Domain = Domain()
    label: str = ""
    lapsed: Name | None = None  # a name of it that has since been given another meaning

    @property
    def relations(self) -> tuple[Relation, ...]:
        return (*self.holds.relations, *(u.relation for u in self.holds.universals))

    @cached_property
    def variables(self) -> set[Name]:
        return free_variables(self.holds)

    @cached_property
    def letters(self) -> set[str]:
        return letters(self.holds)


@dataclass(frozen=True)
class Scope:
    domain: Domain = Domain()
    definitions: tuple[tuple[Name, Formula], ...] = ()
    facts: tuple[Fact, ...] = ()
    seconds: float | None = None  # for each claim

    def assuming(self, hypotheses: Domain) -> Scope:
        return replace(self, domain=self.domain & hypotheses)

    def knowing(self, holds: Domain, given: Domain = Domain(), label: str = "") -> Scope:
        return replace(self, facts=(*self.facts, Fact(holds, added(given, self.domain), label)))

    def renewing(self, name: Name) -> Scope:
        """What was known of this quantity is not known of the next one that takes its name."""
        facts = (replace(f, lapsed=name) if name in self._free_in(f) else f for f in self.facts)
        return replace(self, facts=tuple(facts))

    def defining(self, name: Name, formula: Formula) -> tuple[Scope, Domain]:
        """The new scope, and what the hypotheses on that name now ask of the others, unless it is evident."""
        value = self.expanded(formula)
        self._require_free(name, value)
        new = replace(self, definitions=(*self.definitions, (name, value)))
        after = new.written_out(self.domain)
        asked = added(after, self.written_out(self.domain))
        for fact in self.facts:  # one that bounds this name is not to become a condition on its value
            for r in fact.relations:
                named = isinstance(r.left, Name) and r.left.text == name.text
                if named and new.expanded(r.left) != r.left and not new.assuming(fact.given).proves(r):
                    raise BadInput(f"{text(name)} has a meaning already, in {text(r)}. Choose another name.")
        apart = replace(new, domain=added(after, asked))
        if name in self.domain.integers:
            asked &= (
                Domain(integers=frozenset([value]))
                if isinstance(value, Name)
                else Domain((wholeness(value),))
            )
        owed = apart.lacking(asked)
        return new.assuming(owed), owed

    def _require_free(self, name: Name, value: Formula) -> None:
        if self.expanded(name) != name:
            raise BadInput(f"{text(name)} is defined already. Choose another name.")
        if name.text in {x.text for x in value.variables()}:
            raise BadInput(f"{text(name)} is defined by itself. State a recurrence with `premise`.")
        for u in conjoined(self.domain, *(fact.holds for fact in self.facts)).universals:
            if u.index in value.variables() - name.variables() and name in u.relation.variables():
                raise BadInput(
                    f"{text(name)} is the same for all {text(u.index)} in {text(u.relation)}, so it cannot"
                    f" depend on {text(u.index)}. Choose another name."
                )

    def ranging(self, index: Name, low: Formula | None, high: Formula | None) -> Scope:
        """With an arbitrary whole index. What is shown of it holds for all, so nothing else may bind it."""
        if index in free_variables(self.written_out(self.domain)) or self.expanded(index) != index:
            raise BadInput(
                f"{text(index)} cannot range over all values: the assumptions already speak of it."
                f' Write "for all {text(index)}" after each of those, or drop them.'
            )
        ends = (*([index >= low] if low else []), *([index <= high] if high else []))
        apart = tuple(f for f in self.facts if index not in self._free_in(f))
        return replace(self, domain=self.domain & Domain(ends, frozenset([index])), facts=apart)

    def speaks_of(self, name: Name) -> bool:
        said = conjoined(self.domain, *(fact.holds & fact.given for fact in self.facts))
        return name.text in letters(self.written_out(said))

    def expanded(self, formula: Formula) -> Formula:
        for name, definition in self.definitions:
            formula = _defined(formula, name, definition)
        return formula

    def bearing_on(self, names: Iterable[Name]) -> Domain:
        """The hypotheses that are linked to these names, or to what they are defined by."""
        return bearing_on(
            {x for name in names for x in (name, *self.expanded(name).variables())}, self.domain
        )

    def nearest(self, subject: Domain) -> list[Fact]:
        """The facts that still stand: first those with most names of the subject, and then the latest."""
        names, own = free_variables(subject), letters(subject)
        defined = {name for name, value in self.definitions if value.variables() & names}
        names, own = names | defined, own | {name.text for name in defined}

        def overlap(fact: Fact) -> tuple[int, int]:
            return len(fact.letters & own), len(fact.variables & names)

        return sorted((fact for fact in reversed(self.facts) if not fact.lapsed), key=overlap, reverse=True)

    def require_consistent(self, new: Domain) -> None:
        """Refuse a contradiction among the hypotheses and the facts nearest to what is new."""
        with time_limit(self.seconds):
            sure = [fact.holds for fact in self.nearest(new) if fact.given == Domain()]
            stated = self.written_out(conjoined(self.domain, *reversed(sure[:_COMPARED])))
            settle([], replace(stated, universals=()).where(*self._instances(stated)))

    def _instances(self, domain: Domain) -> Iterator[Relation]:
        """Its universals at their first indices, and at the numbers that it uses as indices."""
        numbers = (x for name in domain.names() for x in name.args if isinstance(x, Number))
        used = sorted((x for x in numbers if x.value.denominator == 1), key=text)
        for at in dict.fromkeys([*(u.low or u.high or ONE for u in domain.universals), *used]):
            for u in domain.universals:
                ends = [*([u.low <= at] if u.low else []), *([at <= u.high] if u.high else [])]
                if all(map(self.proves, ends)):
                    yield u.relation.substitute({u.index: at})

    def proves(self, relation: Relation) -> bool:
        domain, claim = self.written_out(self.domain), relation.map(self.expanded)
        return states(domain, claim) or prove(claim, domain, effort=QUICK) is not None

    def lacking(self, hypotheses: Domain) -> Domain:
        """Those that are not evident here."""
        new = added(hypotheses, self.domain)
        return replace(new, relations=tuple(r for r in new.relations if not self.proves(r)))

    def sources(self, verdict: Verdict) -> list[str]:
        """The labels of the facts that its proof was given."""
        used = (x for x in self.facts if _contains(verdict.domain, self.written_out(x.holds)))
        return list(dict.fromkeys(fact.label for fact in used if fact.label and not fact.lapsed))

    def confined_to(self, names: set[Name]) -> Scope:
        """With no facts. Its hypotheses are the facts about these names alone, and all that bears on them."""
        own = {x.text for name in names for x in self.expanded(name).variables()}
        near = conjoined(*(holds for holds in self.usable() if letters(holds) <= own))
        return replace(self, domain=self.assuming(near).bearing_on(names), facts=())

    def unused(self) -> Iterator[Words]:
        """For each fact that may not be used here, the reason."""
        for fact in self.facts:
            if fact.lapsed:
                yield say("{} was not used, since {} now means something else.", fact.holds, fact.lapsed)
            elif (lacking := self.lacking(fact.given)) != Domain():
                yield say("{} was not used, since it needs {}.", fact.holds, lacking)

    def applies(self, fact: Fact) -> bool:
        """Whether the fact still stands, and its hypotheses are proved here."""
        new = added(fact.given, self.domain)
        return not (fact.lapsed or new.integers or new.universals) and all(map(self.proves, new.relations))

    def usable(self) -> list[Domain]:
        return [self.written_out(fact.holds) for fact in self.facts if self.applies(fact)]

    def _free_in(self, fact: Fact) -> set[Name]:
        return free_variables(self.written_out(fact.holds)) | free_variables(self.written_out(fact.given))

    def written_out(self, domain: Domain) -> Domain:
        """With every definition put for its name."""
        if not self.definitions:
            return domain

        def universal(u: ForAll) -> ForAll:
            low, high = (end and self.expanded(end) for end in (u.low, u.high))
            inside = replace(self, definitions=tuple(d for d in self.definitions if d[0] != u.index))
            return ForAll(u.relation.map(inside.expanded), u.index, low, high)

        return Domain(
            tuple(relation.map(self.expanded) for relation in domain.relations),
            frozenset(name for name in domain.integers if self.expanded(name) == name),
            tuple(map(universal, domain.universals)),
        )


def variables_of(claims: Iterable[Claim]) -> set[Name]:
    return {name for claim in claims for side in (claim.left, claim.right) for name in side.variables()}


def conjoined(*domains: Domain) -> Domain:
    """All these hypotheses together."""
    return Domain(
        tuple(dict.fromkeys(r for domain in domains for r in domain.relations)),
        frozenset().union(*(domain.integers for domain in domains)),
        tuple(dict.fromkeys(u for domain in domains for u in domain.universals)),
        frozenset().union(*(domain.signed for domain in domains)),
    )


def bearing_on(names: Iterable[Name], domain: Domain) -> Domain:
    """The hypotheses that are linked to these names, directly or through one another."""
    linked, before = {name.text for name in names}, set[str]()
    speaks = {r: {name.text for name in r.variables()} for r in domain.relations}
    ranges = {u: {name.text for name in u.relation.variables() - {u.index}} for u in domain.universals}
    while linked != before:
        before = linked
        linked = linked.union(*(own for own in (*speaks.values(), *ranges.values()) if own & linked))
    return Domain(
        tuple(r for r, own in speaks.items() if own & linked),
        frozenset(name for name in domain.integers if name.text in linked),
        tuple(u for u, own in ranges.items() if own & linked),
    )


def _defined(formula: Formula, name: Name, definition: Formula) -> Formula:
    """With the definition for the name. That of g_t in terms of t serves for g_1 and g_{t+1} too."""
    if all(not isinstance(x, Name) or x.text != name.text for x in formula.walk()):
        return formula
    hidden = definition.variables() - name.variables()
    for x in formula.walk():
        if isinstance(x, Big) and x.index in hidden and name in x.body.variables():
            raise BadInput(
                f"{text(name)} depends on {text(x.index)}, but does not show it in {text(x)}."
                f" Define it with the subscript {text(x.index)}."
            )
    indices = [x for x in name.args if isinstance(x, Name)]
    if not indices or len(indices) < len(name.args) or not definition.variables() & {*indices}:
        return formula.substitute({name: definition})
    formula = formula.map(lambda part: _defined(part, name, definition))
    if isinstance(formula, Name) and formula.text == name.text:
        return definition.substitute(dict(zip(indices, formula.args, strict=True)))
    return formula


def _contains(domain: Domain, part: Domain) -> bool:
    return all(r in domain.relations for r in part.relations) and all(
        u in domain.universals for u in part.universals
    )


def states(domain: Domain, claim: Relation) -> bool:
    return claim in domain.relations or claim.mirrored() in domain.relations


def free_variables(domain: Domain) -> set[Name]:
    found = set(domain.integers).union(*(relation.variables() for relation in domain.relations))
    for u in domain.universals:
        found |= u.relation.variables() - {u.index}
        found.update(*(end.variables() for end in (u.low, u.high) if end))
    return found


def letters(domain: Domain) -> set[str]:
    """Its variables and its sequences, whatever their indices."""
    return {name.text for name in free_variables(domain) | domain.names()}
