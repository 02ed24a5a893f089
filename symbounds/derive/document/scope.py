"""What may be used at one point of a document, and the check of a claim made there.

A scope holds hypotheses, definitions and facts. A fact is a premise or an earlier result; one with
hypotheses of its own is used only where those are proved. Facts burden the search, so a claim is
first tried with none, then with one, then with those that are all about its own names.
But it is refuted only by a point at which every usable fact holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput, OutOfTime
from symbounds.core.formula import ONE, Big, Formula, Name, Number, Order, Relation, call, equal
from symbounds.core.steps import Words, say
from symbounds.notation.read import implied_ranges
from symbounds.notation.text import text
from symbounds.prove.check import decide
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import QUICK, USUAL, prove
from symbounds.prove.refute import witness
from symbounds.prove.sequences import entangled
from symbounds.prove.vectors import refuted_on_a_line
from symbounds.prove.verdict import Verdict, listed

Claim = Relation | Order
_SINGLES = 4  # the latest facts, which are tried one by one


@dataclass(frozen=True)
class Fact:
    holds: Domain
    given: Domain = Domain()
    label: str = ""
    lapsed: Name | None = None  # a name of it that has since been given another meaning

    @property
    def relations(self) -> tuple[Relation, ...]:
        return (*self.holds.relations, *(u.relation for u in self.holds.universals))


@dataclass(frozen=True)
class Scope:
    domain: Domain = Domain()
    definitions: tuple[tuple[Name, Formula], ...] = ()
    facts: tuple[Fact, ...] = ()
    seconds: float | None = None  # for each claim

    def assuming(self, hypotheses: Domain) -> Scope:
        return replace(self, domain=self.domain & hypotheses)

    def knowing(self, holds: Domain, given: Domain | None = None, label: str = "") -> Scope:
        fact = Fact(holds, added(given or Domain(), self.domain), label)
        return replace(self, facts=tuple(dict.fromkeys((*self.facts, fact))))

    def renewing(self, name: Name) -> Scope:
        """What was known of this quantity is not known of the next one that takes its name."""
        facts = (replace(f, lapsed=name) if name in f.holds.names() else f for f in self.facts)
        return replace(self, facts=tuple(facts))

    def defining(self, name: Name, formula: Formula) -> tuple[Scope, Domain]:
        """With what the hypotheses on that name now ask of the others, unless it is evident."""
        value = self.expanded(formula)
        self._require_free(name, value)
        new = replace(self, definitions=(*self.definitions, (name, value)))
        after = new._written_out(self.domain)
        asked = added(after, self._written_out(self.domain))
        for fact in self.facts:  # one that bounds this name is not to become a condition on its value
            for r in fact.relations:
                named = isinstance(r.left, Name) and r.left.text == name.text
                if named and new.expanded(r.left) != r.left and not new.assuming(fact.given).proves(r):
                    raise BadInput(f"{text(name)} has a meaning already, in {text(r)}. Choose another name.")
        apart = replace(new, domain=added(after, asked))
        if name in self.domain.integers:
            whole = equal(call("floor", value), value)
            asked &= Domain(integers=frozenset([value])) if isinstance(value, Name) else Domain((whole,))
        owed = apart.lacking(asked)
        return new.assuming(owed), owed

    def _require_free(self, name: Name, value: Formula) -> None:
        if self.expanded(name) != name:
            raise BadInput(f"{text(name)} is defined already. Choose another name.")
        if name.text in {x.text for x in value.variables()}:
            raise BadInput(f"{text(name)} is defined by itself. State a recurrence with `premise`.")
        for u in reduce(Domain.__and__, (fact.holds for fact in self.facts), self.domain).universals:
            if u.index in value.variables() - name.variables() and name in u.relation.variables():
                raise BadInput(
                    f"{text(name)} is the same for all {text(u.index)} in {text(u.relation)}, so it cannot"
                    f" depend on {text(u.index)}. Choose another name."
                )

    def ranging(self, index: Name, low: Formula | None, high: Formula | None) -> Scope:
        """With an arbitrary whole index. What is shown of it holds for all, so nothing else may bind it."""
        if index in _variables(self._written_out(self.domain)) or self.expanded(index) != index:
            raise BadInput(
                f"{text(index)} cannot range over all values: the assumptions already speak of it."
                f' Write "for all {text(index)}" after each of those, or drop them.'
            )
        ends = (*([index >= low] if low else []), *([index <= high] if high else []))
        apart = tuple(f for f in self.facts if index not in _variables(self._written_out(f.holds & f.given)))
        return replace(self, domain=self.domain & Domain(ends, frozenset([index])), facts=apart)

    def speaks_of(self, name: Name) -> bool:
        said = reduce(Domain.__and__, (fact.holds & fact.given for fact in self.facts), self.domain)
        return name.text in _letters(self._written_out(said))

    def expanded(self, formula: Formula) -> Formula:
        for name, definition in self.definitions:
            formula = _defined(formula, name, definition)
        return formula

    def verdict(self, claim: Claim) -> Verdict:
        """On the claim with its definitions written out. `assumed` is what it needs to be defined."""
        claim = replace(claim, left=self.expanded(claim.left), right=self.expanded(claim.right))
        try:
            with time_limit(self.seconds):
                return self._verdict(claim)
        except OutOfTime as error:
            return Verdict("unknown", claim, self.domain, remarks=(say("There was {}", str(error)),))

    def require_consistent(self) -> None:
        with time_limit(self.seconds):
            sure = (f.holds for f in self.facts if f.given == Domain() and not f.lapsed)
            stated = self._written_out(reduce(Domain.__and__, sure, self.domain))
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
        domain, claim = self._written_out(self.domain), relation.map(self.expanded)
        return _among(claim, domain) or prove(claim, domain, effort=QUICK) is not None

    def _verdict(self, claim: Claim) -> Verdict:
        stated, facts = self._written_out(self.domain), self._usable()
        known = reduce(Domain.__and__, facts, stated)
        needed = added(settle([claim], known), known)
        own = _letters(Domain((claim.left <= claim.right,)))
        singles = [stated & fact for fact in reversed(facts) if _letters(fact) & own]
        if isinstance(claim, Relation) and (source := next((x for x in singles if _among(claim, x)), None)):
            return Verdict("proved", claim, source)
        near = reduce(Domain.__and__, (fact for fact in facts if _letters(fact) <= own), stated)
        for fewer in dict.fromkeys([stated, *singles[:_SINGLES], near]):
            effort = USUAL if fewer is stated else QUICK
            if fewer != known and (verdict := _proved(claim, fewer & needed, effort)) is not None:
                break
        else:
            if isinstance(claim, Relation) and (refuted := refuted_on_a_line(claim, known & needed)):
                return refuted
            verdict = decide(claim, known & needed)
        if verdict.status == "refuted" and entangled(claim, verdict.domain):
            doubt = say("As algebra it fails, at {}. If a law of norms or expectations gives it, cite it.",
                        listed(verdict.point or {}))  # fmt: skip
            return Verdict("unknown", claim, verdict.domain, remarks=(doubt,))
        obvious = implied_ranges(name for relation in needed.relations for name in relation.names())
        return replace(verdict, assumed=Domain(tuple(r for r in needed.relations if r not in obvious)))

    def lacking(self, hypotheses: Domain) -> Domain:
        """Those that are not evident here."""
        new = added(hypotheses, self.domain)
        return replace(new, relations=tuple(r for r in new.relations if not self.proves(r)))

    def sources(self, verdict: Verdict) -> list[str]:
        """The labels of the facts that its proof was given."""
        used = (x for x in self.facts if added(self._written_out(x.holds), verdict.domain) == Domain())
        return list(dict.fromkeys(fact.label for fact in used if fact.label and not fact.lapsed))

    def confined_to(self, names: set[Name]) -> Scope:
        """With the facts that speak of these names alone as hypotheses, and with no others."""
        own = {x.text for name in names for x in self.expanded(name).variables()}
        near = (fact for fact in self._usable() if _letters(fact) <= own)
        return replace(self, domain=reduce(Domain.__and__, near, self.domain), facts=())

    def unused(self) -> Iterator[Words]:
        for fact in self.facts:
            if fact.lapsed:
                yield say("{} was not used, since {} now means something else.", fact.holds, fact.lapsed)
            elif (lacking := self.lacking(fact.given)) != Domain():
                yield say("{} was not used, since it needs {}.", fact.holds, lacking)

    def _usable(self) -> list[Domain]:
        def applies(fact: Fact) -> bool:
            new = added(fact.given, self.domain)
            return not (fact.lapsed or new.integers or new.universals) and all(
                map(self.proves, new.relations)
            )

        return [self._written_out(fact.holds) for fact in self.facts if applies(fact)]

    def _written_out(self, domain: Domain) -> Domain:
        def universal(u: ForAll) -> ForAll:
            low, high = (end and self.expanded(end) for end in (u.low, u.high))
            inside = replace(self, definitions=tuple(d for d in self.definitions if d[0] != u.index))
            return ForAll(u.relation.map(inside.expanded), u.index, low, high)

        return Domain(
            tuple(relation.map(self.expanded) for relation in domain.relations),
            frozenset(name for name in domain.integers if self.expanded(name) == name),
            tuple(map(universal, domain.universals)),
        )


def _proved(claim: Claim, domain: Domain, effort: int) -> Verdict | None:
    """With some facts left out a counterexample shows nothing, so none is hunted for."""
    if isinstance(claim, Order):
        verdict = decide(claim, domain, effort)
        return verdict if verdict.status == "proved" else None
    proof = prove(claim, domain, effort=effort)
    met = proof and witness(replace(domain, universals=())) is not None  # else it may be vacuous
    return Verdict("proved", claim, domain, proof) if met else None


def _defined(formula: Formula, name: Name, definition: Formula) -> Formula:
    """With the definition for the name. That of g_t in terms of t serves for g_1 and g_{t+1} too."""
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


def _among(claim: Relation, domain: Domain) -> bool:
    return claim in domain.relations or claim.mirrored() in domain.relations


def _variables(domain: Domain) -> set[Name]:
    """The free ones."""
    found = set(domain.integers).union(*(relation.variables() for relation in domain.relations))
    for u in domain.universals:
        found |= u.relation.variables() - {u.index}
        found.update(*(end.variables() for end in (u.low, u.high) if end))
    return found


def _letters(domain: Domain) -> set[str]:
    """Its variables and its sequences, whatever their indices."""
    return {name.text for name in _variables(domain) | domain.names()}
