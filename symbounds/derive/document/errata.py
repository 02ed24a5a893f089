"""The evidence for an erratum: a point at which a claim fails, or the limit in which a printed rate does."""

from __future__ import annotations

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, Undecided
from symbounds.core.formula import INFINITY, ZERO, Order
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.document.blocks import Display, Part, marked
from symbounds.derive.document.chains import displays
from symbounds.derive.document.draft import Draft
from symbounds.derive.document.phrases import approaching, naming, supposition
from symbounds.derive.document.scope import bearing_on, variables_of
from symbounds.derive.document.setting import Setting, read_claims
from symbounds.derive.document.verdicts import verdict_on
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
    claims, over = read_claims(claim, draft.macros)
    scope = Setting(given, over).inside(draft.scope).confined_to(variables_of(claims))
    verdicts = [verdict_on(link, scope) for link in claims]
    if all(verdict.status == "proved" for verdict in verdicts):
        raise BadInput(f"{text(claims[0])} is no erratum: it is proved. Check the claim and its hypotheses.")
    if (false := next((x for x in verdicts if x.status == "refuted"), None)) is None:
        raise Undecided(
            f"no counterexample to {text(claims[0])} was found. Narrow `assume` to where it fails."
        )
    draft.account.checked += 1
    fails = "is false" if isinstance(false.claim, Order) else "can fail"
    verdict = say(" {}{}.", fails, naming(" when {}", scope.domain))
    return [say("The claim"), *displays(claims, "", Words()), verdict, *false.details]


def correction(draft: Draft, claim: object, given: Domain) -> list[Display]:
    """What does hold, checked like any claim, and shown with its hypotheses."""
    claims, over = read_claims(claim, draft.macros)
    checked = draft.check(claims, Setting(given, over).inside(draft.scope))
    hypotheses = draft.scope.bearing_on(variables_of(claims) | given.names()) & given & checked.needed
    return displays(claims, "", marked(Setting(hypotheses, over).words, checked.status))


def wrong_rate(draft: Draft, printed: object, true: object, given: Domain, label: str) -> list[Part]:
    """The printed formula, and its ratio to the true rate, which must tend to 0 or to infinity."""
    with time_limit(draft.scope.seconds):
        if not isinstance(true, Rate) or (leading := true.form("leading")) is None:
            raise BadInput("`rate` must be a result of `symbounds.rate` that has a leading term.")
        formula = printed.expression if isinstance(printed, Bound) else read_formula(printed, draft.macros)
        question, ratio = true.question, formula / leading.formula
        limit, known = question.limit, question.domain.where(*leading.conditions)
        known = known.without(question.unknown) if question.unknown else known
        domain = settle([ratio], known & given, positive=True, unknown=limit[0])
        end, order = limit_of(ratio, limit, domain), rate_of(ratio, limit, domain).formula("order")
    if end is None or end not in (ZERO, INFINITY) or order is None:
        raise BadInput(
            f"{text(formula)} is no erratum: its ratio to {text(leading.formula)}"
            " was not shown to tend to 0 or ∞."
        )
    draft.account.kinds[label], draft.account.computed[label] = "erratum", ("asymptotics",)
    return [
        supposition(bearing_on(ratio.variables(), domain.without(limit[0]))),
        say("As {}, the leading term is in fact", approaching(*limit)),
        Display(leading.formula),
        say(
            "The ratio of the printed {} to this has the order of {}, and so tends to {}.",
            formula,
            order,
            end,
        ),
    ]
