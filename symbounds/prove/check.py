"""Prove or refute a claim.

Refuting is nearly free and proving is not, so the work alternates: a glance for a counterexample,
a short search for a proof, a thorough hunt for a counterexample, and only then the long search.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from time import monotonic

from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, OutOfTime
from symbounds.core.formula import Name, Order, Relation
from symbounds.core.steps import Words, say
from symbounds.notation.read import read_claim, read_domain, read_name
from symbounds.notation.text import text
from symbounds.prove.counterexamples.hunt import Hunt
from symbounds.prove.counterexamples.laws import entangled
from symbounds.prove.counterexamples.models import opening
from symbounds.prove.domains import added, settle
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, THOROUGH, attempt
from symbounds.prove.refute import hunts, refute, seen, witness
from symbounds.prove.verdict import Status, Verdict, listed

_LEAST_DIAGNOSIS = 0.2  # seconds, however few the verdict left over


def check(
    claim: object,
    assume: object = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    *,
    macros: str = "",
    positive: bool | str | Iterable[object] = False,
) -> Verdict:
    """Prove or refute an inequality, an identity, a chain of them, or a uniform f = O(g).

    The claim must hold at every real point that meets `assume`. `positive` names variables that are
    positive, or is True for all that are given no lower limit. A timeout gives "unknown".
    """
    start = monotonic()
    with time_limit(timeout):
        links = read_claim(claim, macros)
        domain = given = read_domain(assume, claim, macros=macros)
        try:
            domain = settle(links, given, _read_positive(positive, links, given, macros))
            verdicts = _decide_links(links, domain)
        except OutOfTime as error:
            verdicts = [_out_of_time(link, domain, error) for link in links]
    left = None if timeout is None else max(timeout - (monotonic() - start), _LEAST_DIAGNOSIS) / len(links)
    verdicts = [replace(_unless_entangled(v), assumed=added(domain, given), seconds=left) for v in verdicts]
    return verdicts[0] if len(verdicts) == 1 else _chain(verdicts)


def decide(claim: Relation | Order, domain: Domain, effort: int = THOROUGH) -> Verdict:
    """The verdict on a domain that `settle` has passed. Opaque quantities count as unrelated numbers."""
    try:
        if isinstance(claim, Order):
            from symbounds.prove.order import decide_order

            verdict = decide_order(claim, domain, effort)
        else:
            verdict = _decide_relation(claim, domain, effort)
        return _unless_vacuous(verdict) if verdict.status == "proved" else verdict
    except OutOfTime as error:
        return _out_of_time(claim, domain, error)


def _read_positive(
    positive: bool | str | Iterable[object], links: Iterable[Relation | Order], domain: Domain, macros: str
) -> bool | list[Name]:
    if isinstance(positive, bool):
        return positive
    listing = positive.split(",") if isinstance(positive, str) else positive
    names = [read_name(x, macros) for x in (listing if isinstance(listing, Iterable) else [listing])]
    used = domain.names().union(*(x.variables() for link in links for x in (link.left, link.right)))
    if strangers := [text(name) for name in names if name not in used]:
        raise BadInput(
            f"`positive` names {', '.join(strangers)}, which is not in the claim. Check its spelling."
        )
    return names


def _decide_relation(claim: Relation, domain: Domain, effort: int) -> Verdict:
    if (point := refute(claim, domain, thorough=False)) is not None:
        return Verdict("refuted", claim, domain, point=point)
    found, searches = attempt(claim, domain, min(effort, QUICK)), list[Hunt]()
    if not found.proof:
        for hunt in hunts(claim, domain, thorough=True):
            if (point := hunt.search()) is not None:
                return Verdict("refuted", claim, domain, point=point)
            searches.append(hunt)
        is_constant = not claim.names() and domain == Domain()
        is_evaluated = any(hunt.points for hunt in searches)
        if is_constant and not is_evaluated and attempt(claim.negated(), domain, QUICK).proof:
            return Verdict("refuted", claim, domain, point={})
        try:
            found = attempt(claim, domain, effort) if effort > QUICK else found
        except OutOfTime as error:
            return _out_of_time(claim, domain, error, say("Before that, {}.", found.stuck), seen(searches))
    if found.proof:
        return Verdict("proved", claim, domain, found.proof)
    return Verdict(
        "unknown", claim, domain, remarks=(say("No proof was found: {}.", found.stuck), seen(searches))
    )


def _decide_links(links: tuple[Relation | Order, ...], domain: Domain) -> list[Verdict]:
    """Every link gets a short try before any gets a long one, so that a hard link starves no other."""
    if len(links) == 1:
        return [decide(links[0], domain)]
    verdicts = [decide(link, domain, QUICK) for link in links]
    for effort in (THOROUGH // 8, THOROUGH):
        for k, verdict in enumerate(verdicts):
            again = decide(verdict.claim, domain, effort) if verdict.status == "unknown" else verdict
            verdicts[k] = verdict if again.status == "unknown" else again
    return verdicts


def _out_of_time(claim: Relation | Order, domain: Domain, error: OutOfTime, *more: Words) -> Verdict:
    return Verdict("unknown", claim, domain, remarks=(say("There was {}", str(error)), *more))


def _unless_vacuous(verdict: Verdict) -> Verdict:
    """Anything follows from contradictory assumptions, so a proof counts only if they can be met."""
    if witness(replace(verdict.domain, universals=())) is None:
        doubt = say(
            "The claim follows from the assumptions, but no point was found that satisfies them all."
            " They may be contradictory."
        )
        return Verdict("unknown", verdict.claim, verdict.domain, remarks=(doubt,))
    if verdict.domain.universals and witness(opening(verdict.domain)) is None:
        doubt = say(
            "No sequences were found that meet the assumptions. If there are none, this says nothing."
        )
        return replace(verdict, remarks=(doubt, *verdict.remarks))
    return verdict


def _unless_entangled(verdict: Verdict) -> Verdict:
    """Values that break the claim may also break a law of norms or expectations, which we do not know."""
    if verdict.status != "refuted" or not (related := entangled(verdict.claim, verdict.domain)):
        return verdict
    doubt = say(
        "As algebra it fails, at {}. But that takes {} for unrelated numbers."
        " State what links them in `assume`, or give them plain names.",
        listed(verdict.point or verdict.escape or {}),
        say(", ").join([say("{}", name) for name in related]),
    )
    return Verdict("unknown", verdict.claim, verdict.domain, remarks=(doubt,))


def _chain(links: list[Verdict]) -> Verdict:
    """Refuted as its first refuted link is, and proved if all are."""
    order: tuple[Status, ...] = ("refuted", "unknown", "proved")
    first = min(links, key=lambda link: order.index(link.status))
    proof = reduce(Proof.__add__, (x.proof for x in links if x.proof)) if first.status == "proved" else None
    return replace(first, proof=proof, parts=tuple(links))
