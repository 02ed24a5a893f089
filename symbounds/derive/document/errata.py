"""The evidence for an erratum: a point at which a claim fails, or the limit in which a printed rate does."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import INFINITY, ZERO, Formula, Order
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document import chains
from symbounds.derive.document.blocks import Display, Part, marked
from symbounds.derive.document.chains import Setting
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import approaching, bearing_on, conjunction
from symbounds.derive.rate import Rate, limit_of, rate_of
from symbounds.notation.read import read_formula
from symbounds.notation.text import text
from symbounds.prove.domains import settle


def refutation(draft: Draft, claim: object, given: Domain) -> list[Part]:
    """The claim, and a point or a path at which it fails."""
    if isinstance(claim, Bound):
        if claim.quantity is None:
            raise BadInput(
                "this bound is a formula alone. Write the relation that fails, or give the true `rate`."
            )
        given, claim = claim.domain & given, claim.statement
    claims, over = chains.read_statement(claim, draft.macros)
    names = set().union(*((link.left + link.right).variables() for link in claims))
    scope = Setting(given, over).inside(draft.scope).confined_to(names)
    scope = replace(
        scope,
        domain=bearing_on({x for y in names for x in scope.expanded(y).variables()} | names, scope.domain),
    )
    verdicts = [scope.verdict(link) for link in claims]
    if (false := next((x for x in verdicts if x.status == "refuted"), None)) is None:
        if all(verdict.status == "proved" for verdict in verdicts):
            raise BadInput(
                f"{text(claims[0])} is no erratum: it is proved. Check the claim and its hypotheses."
            )
        raise Undecided(
            f"no counterexample to {text(claims[0])} was found. Narrow `assume` to where it fails."
        )
    draft.checked += 1
    hypotheses = scope.domain
    where = say(" when {}", conjunction(hypotheses)) if hypotheses != Domain() else Words()
    shown, fails = (
        chains.displays(claims, "", Words()),
        "is false" if isinstance(false.claim, Order) else "can fail",
    )
    return [say("The claim"), *shown, say(" {}{}.", fails, where), *false.details]


def correction(draft: Draft, claim: object, given: Domain) -> list[Display]:
    """What does hold, checked like any claim."""
    claims, over = chains.read_statement(claim, draft.macros)
    verdicts = [draft.check(link, Setting(given, over).inside(draft.scope)) for link in claims]
    needed = reduce(Domain.__and__, (verdict.assumed for verdict in verdicts))
    unproved = any(verdict.status != "proved" for verdict in verdicts)
    return chains.displays(claims, "", marked(Setting(needed, over).words, unproved))


def wrong_rate(draft: Draft, printed: object, true: object, given: Domain) -> list[Part]:
    """The printed formula, and its ratio to the true rate, which must tend to 0 or to infinity."""
    if not isinstance(true, Rate) or (leading := true.formula("leading")) is None:
        raise BadInput("`rate` must be a result of `symbounds.rate` that has a leading term.")
    formula: Formula = (
        printed.expression if isinstance(printed, Bound) else read_formula(printed, draft.macros)
    )
    limit, ratio = true.question.limit, formula / leading
    known = (
        true.question.domain.without(true.question.unknown) if true.question.unknown else true.question.domain
    )
    domain = settle([ratio], known & given, positive=True, unknown=limit[0])
    end, size = limit_of(ratio, limit, domain), rate_of(ratio, limit, domain).formula("order")
    if end not in (ZERO, INFINITY) or end is None or size is None:
        raise BadInput(
            f"{text(formula)} is no erratum: its ratio to {text(leading)} was not shown to tend to 0 or ∞."
        )
    return [
        say("As {}, the leading term is in fact", approaching(*limit)),
        Display(leading),
        say(
            "The ratio of the printed {} to this has the order of {}, and so tends to {}.", formula, size, end
        ),
    ]
