"""The check of a claim at one point of a document.

Facts burden the search, and a long document has many. So a claim is first tried with the facts that
its reason mentions, then with none, then with each of the nearest few, then with those that are all
about its own names, and only then with all. It is refuted only by a point at which every usable
fact holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime, tentatively
from symbounds.core.formula import Order, Relation
from symbounds.core.steps import Words, say
from symbounds.derive.document.blocks import Mention
from symbounds.derive.document.scope import Claim, Scope, conjoined, letters, states
from symbounds.notation.quantities import implied_ranges
from symbounds.prove.check import decide
from symbounds.prove.counterexamples.laws import entangled
from symbounds.prove.counterexamples.vectors import refuted_on_a_line
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import QUICK, USUAL, plausible, prove
from symbounds.prove.refute import witness
from symbounds.prove.verdict import Verdict, listed

_SINGLES = 4  # facts that are tried one by one


def verdict_on(claim: Claim, scope: Scope, reason: Words = Words()) -> Verdict:
    """On the claim with its definitions written out. Its `assumed` is what it needs to be defined."""
    claim = replace(claim, left=scope.expanded(claim.left), right=scope.expanded(claim.right))
    try:
        with time_limit(scope.seconds):
            return (
                _restated(claim, scope)
                or _from_few_facts(claim, scope, reason)
                or _from_all_facts(claim, scope)
            )
    except OutOfTime as error:
        return Verdict("unknown", claim, scope.domain, remarks=(say("There was {}", str(error)),))


def _restated(claim: Claim, scope: Scope) -> Verdict | None:
    """A claim that is a fact already."""
    for fact in reversed(scope.facts):
        holds = scope.written_out(fact.holds)
        if isinstance(claim, Relation) and states(holds, claim) and scope.applies(fact):
            return Verdict("proved", claim, scope.written_out(scope.domain) & holds)
    return None


def _from_few_facts(claim: Claim, scope: Scope, reason: Words) -> Verdict | None:
    """With some facts left out a counterexample shows nothing, so none is hunted for."""
    stated = scope.written_out(scope.domain)
    for facts in _selections(claim, scope, reason):
        needed = _needs(claim, stated & facts, scope)
        if verdict := _proved(claim, stated & facts & needed, USUAL if facts == Domain() else QUICK):
            return replace(verdict, assumed=_worth_saying(needed))
    return None


def _selections(claim: Claim, scope: Scope, reason: Words) -> Iterator[Domain]:
    """The sets of facts to try, likeliest first."""
    if not scope.facts:
        return
    labels = {piece for piece in reason.pieces if isinstance(piece, Mention)}
    if mentioned := [fact.holds for fact in scope.facts if fact.label in labels and scope.applies(fact)]:
        yield scope.written_out(conjoined(*mentioned))
    yield Domain()
    subject = Domain((claim.left <= claim.right,))
    own = letters(subject)
    written = ((fact, scope.written_out(fact.holds)) for fact in scope.nearest(subject))
    yield from islice(
        (holds for fact, holds in written if letters(holds) & own and scope.applies(fact)), _SINGLES
    )
    near = [holds for holds in scope.usable() if letters(holds) <= own]
    if len(near) > 1:
        yield conjoined(*near)


def _needs(claim: Claim, known: Domain, scope: Scope) -> Domain:
    """What must be assumed for the claim to be defined. If that is anything, the other facts may give it."""
    with tentatively():
        if _worth_saying(needed := added(settle([claim], known), known)) == Domain():
            return needed
    known = _everything(scope)
    return added(settle([claim], known), known)


def _proved(claim: Claim, domain: Domain, effort: int) -> Verdict | None:
    if isinstance(claim, Order):
        verdict = decide(claim, domain, effort)
        return verdict if verdict.status == "proved" else None
    proof = plausible(claim, domain) and prove(claim, domain, effort=effort)
    if proof and witness(replace(domain, universals=())) is not None:  # with no point, it may be vacuous
        return Verdict("proved", claim, domain, proof)
    return None


def _from_all_facts(claim: Claim, scope: Scope) -> Verdict:
    known = _everything(scope)
    needed = added(settle([claim], known), known)
    if isinstance(claim, Relation) and (refuted := refuted_on_a_line(claim, known & needed)):
        return refuted
    verdict = decide(claim, known & needed)
    if verdict.status == "refuted" and entangled(claim, verdict.domain):
        doubt = "As algebra it fails, at {}. If a law of norms or expectations gives it, cite it."
        return Verdict("unknown", claim, verdict.domain, remarks=(say(doubt, listed(verdict.point or {})),))
    return replace(verdict, assumed=_worth_saying(needed))


def _everything(scope: Scope) -> Domain:
    return conjoined(scope.written_out(scope.domain), *scope.usable())


def _worth_saying(needed: Domain) -> Domain:
    """Without what goes without saying: that a norm is not negative, or the limit of a sum is whole."""
    relations = (*needed.relations, *(u.relation for u in needed.universals))
    obvious = implied_ranges(name for relation in relations for name in relation.names())
    return Domain(
        tuple(r for r in needed.relations if r not in obvious),
        universals=tuple(u for u in needed.universals if u.relation not in obvious),
    )
