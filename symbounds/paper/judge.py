"""The verdict on one step.

The step is tried with more and more of its context, until it is proved. If it fails with all of
it, that is not yet an alarm, for most steps lean on something that no program finds. It must be
self-contained, fail at a tame point under every reading, and survive each fact that was left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime, SymboundsError
from symbounds.core.formula import Call, Formula, Name, Number, Order, Relation, call
from symbounds.core.steps import Words, say
from symbounds.paper.definitions import Definitions
from symbounds.paper.doubts import excuse, is_self_contained, leans_on_laws
from symbounds.paper.facts import FAR, IN_SCOPE, Fact, Question
from symbounds.paper.outcome import NO_PROOF, NO_TIME, NOT_FOUND, Outcome, Status
from symbounds.paper.setting import Setting, narrowed, strictly
from symbounds.prove.check import decide
from symbounds.prove.diagnosis import Diagnosis
from symbounds.prove.prover import QUICK, USUAL, prove
from symbounds.prove.refute import refute
from symbounds.prove.verdict import Verdict

_MOST_RESCUES = 12


def judge(question: Question, seconds: float | None) -> Outcome:
    try:
        with time_limit(seconds):
            return _judged(question)
    except OutOfTime:
        return Outcome("unknown", NO_TIME, question.readings[0])
    except SymboundsError as error:
        return Outcome("unknown", NO_PROOF, question.readings[0], details=(say("{}", str(error)),))


def _judged(question: Question) -> Outcome:
    readings = _admissible(question.readings)
    doubt: Outcome | None = None
    for claim in readings:
        tried, balanced = set(), False
        for setting in _settings(claim, question):
            domain = setting.tame if isinstance(claim, Order) else setting.domain
            if (setting.claim, domain) in tried or (balanced and setting.is_speculative):
                continue
            tried.add((setting.claim, domain))
            balanced = balanced or not setting.one_sided
            effort = QUICK if doubt or setting.one_sided else USUAL
            verdict = _decided(setting, domain, effort)
            if verdict.status == "proved":
                return _outcome("proved", "proved", claim, setting)
            if verdict.status == "unknown" and doubt is None and not setting.is_speculative:
                reason = NOT_FOUND if setting.one_sided else NO_PROOF
                doubt = _outcome("unknown", reason, claim, setting, *verdict.remarks)
    return doubt or _failed(readings, question)


def _decided(setting: Setting, domain: Domain, effort: int) -> Verdict:
    """A step whose sides have different names gets only a glance for a counterexample."""
    claim = setting.claim
    if isinstance(claim, Relation) and setting.one_sided:
        if (point := refute(claim, domain, thorough=False)) is not None:
            return Verdict("refuted", claim, domain, point=point)
        if not prove(claim, domain, effort=2 * effort):
            return Verdict("unknown", claim, domain)
    return decide(claim, domain, 2 * effort if setting.one_sided else effort)


def _admissible(readings: tuple[Relation | Order, ...]) -> list[Relation | Order]:
    """f(1 - p) may be read as a product only if f is a factor elsewhere. The best balanced comes first."""

    def names(claim: Relation | Order) -> set[Name]:
        return claim.left.names() | claim.right.names()

    usual = names(readings[0])
    kept = [claim for claim in readings if names(claim) <= usual]
    return sorted(kept, key=lambda claim: len(claim.left.names() ^ claim.right.names()))[:3]


def _settings(claim: Relation | Order, question: Question) -> Iterator[Setting]:
    yield (bare := Setting(claim, question, Definitions()))
    lonely = {bare.scalars.original(name).text for name in bare.one_sided}
    needed = [fact for fact in question.facts if fact.defined and fact.defined.text in lonely]
    yield Setting(claim, question, Definitions(filter(_applies, needed)))
    yield Setting(claim, question, Definitions(filter(_applies, question.facts)))
    yield Setting(claim, question, Definitions(), premises=True)
    yield _fullest(claim, question)
    recalled = [fact for fact in needed if not (fact.passing and fact.distance == FAR)]
    for start in range(min(len(recalled), 2)):
        yield Setting(claim, question, Definitions(recalled[start:]), premises=True)


def _applies(fact: Fact) -> bool:
    return fact.distance < (IN_SCOPE if fact.passing else FAR)


def _fullest(claim: Relation | Order, question: Question) -> Setting:
    return Setting(claim, question, Definitions(filter(_applies, question.facts)), premises=True)


def _outcome(
    status: Status, reason: str, claim: Relation | Order, setting: Setting, *details: Words
) -> Outcome:
    unsaid = setting.scalars.restored(say("{}", setting.unsaid)) if setting.unsaid != Domain() else Words()
    return Outcome(
        status, reason, claim, tuple(setting.used), unsaid, tuple(map(setting.scalars.restored, details))
    )


def _failed(readings: list[Relation | Order], question: Question) -> Outcome:
    """The step fails in every setting. Is that the author's fault, or ours?"""
    claim, setting = readings[0], _fullest(readings[0], question)
    setting.domain  # noqa: B018

    def unknown(words: Words, reason: str = NOT_FOUND) -> Outcome:
        return _outcome("unknown", reason, claim, setting, words)

    simpler = [x for x in _settings(claim, question) if not x.is_recalled]
    balanced = any(not x.one_sided for x in simpler)
    if not (balanced or (question.link and is_self_contained(setting))):
        lonely = say(", ").join([say("{}", name) for name in sorted(simpler[0].one_sided, key=repr)])
        words = say("Nothing was found that ties {} to the other side.", lonely)
        return _outcome("unknown", NOT_FOUND, claim, simpler[0], words)
    if words := excuse(claim, setting):
        return unknown(words)
    verdict = decide(setting.claim, setting.tame, effort=0)
    if verdict.status != "refuted" or not all(_fails(_fullest(other, question)) for other in readings[1:]):
        return unknown(say("It fails only at unusual values, which the text may mean to leave out."))
    if not isinstance(setting.claim, Relation) or verdict.point is None:
        return _outcome("conditional", "the order is wrong", claim, setting, *verdict.remarks)
    if words := _rescue(setting.claim, setting):
        return unknown(words)
    holds = _holds_in_part(setting.claim, setting.tame)
    lawful = leans_on_laws(setting)
    if holds and (lawful or not (question.link or _is_quantified(setting))):
        return unknown(say("It holds for some values of its names and not for others."))
    certain = balanced and question.link and not (holds or lawful or _may_be_tied(setting))
    reason = "is false" if certain else "holds only in part" if holds else "needs a fact that was not found"
    return _diagnosed(
        _outcome("refuted" if certain else "conditional", reason, claim, setting), setting, verdict
    )


def _fails(setting: Setting) -> bool:
    return decide(setting.claim, setting.tame, effort=0).status == "refuted"


def _rescue(claim: Relation, setting: Setting) -> Words | None:
    """Something that the author may have had in mind, with which no counterexample is found."""
    binary = claim.map(_in_bits)
    if binary != claim and refute(binary, setting.tame) is None:
        return say("It seems to hold if logarithms are to base 2.")
    spare = ((fact, setting.relation(fact)) for fact in setting.question.facts)
    candidates = [
        (fact, r) for fact, r in spare if r is not None and not (fact.passing and fact.distance == FAR)
    ]
    for fact, relation in candidates[:_MOST_RESCUES]:
        domain = narrowed(setting.tame, Domain((relation,)))
        if (
            domain != setting.tame
            and (refute(claim, domain, thorough=False) or refute(claim, domain)) is None
        ):
            return say("It seems to hold given {} ({}), which may not apply here.", relation, str(fact.place))
    return None


def _in_bits(x: Formula) -> Formula:
    x = x if isinstance(x, Name) else x.map(_in_bits)
    return call("log_base", *x.args, 2) if isinstance(x, Call) and x.function == "log" else x


def _holds_in_part(claim: Relation, domain: Domain) -> bool:
    """Whether it holds on a region, and not just where two curves cross."""
    if claim.op != "==":
        return refute(strictly(claim).negated(), domain) is not None
    kinks = ("max", "min", "abs", "sign", "floor", "ceiling")
    parts = list(claim.excess.walk())
    bent = any(isinstance(x, Call) and x.function in kinks for x in parts) or Number(Fraction(1, 2)) in parts
    off_centre = domain.where(*(name > Fraction(1, 7) for name in claim.names()))
    return bent and refute(claim.negated(), off_centre, thorough=False) is not None


def _is_quantified(setting: Setting) -> bool:
    """Whether it is about one or two plain variables, each with a stated range."""
    ranged = set().union(*(fact.names() for fact in setting.used))
    return len(setting.names) <= 2 and setting.names <= ranged and not setting.premises


def _may_be_tied(setting: Setting) -> bool:
    """Whether an equation among its names, not found, could make it true."""
    return setting.claim.op == "==" and setting.question.appeals and len(setting.names) > 1  # type: ignore[union-attr]


def _diagnosed(outcome: Outcome, setting: Setting, verdict: Verdict) -> Outcome:
    assert isinstance(setting.claim, Relation) and verdict.point is not None
    diagnosis = Diagnosis(setting.claim, setting.domain, verdict.point)
    details = [verdict.failure]
    condition = None
    try:
        if (
            outcome.reason == "holds only in part"
            and (repair := diagnosis.range)
            and repair.condition is not None
        ):
            details.append(repair.words)
            condition = repair.condition.substitute(setting.scalars.quantities)
        else:
            details += diagnosis.findings()
    except SymboundsError:
        details.append(say("Whether a weaker claim holds was not settled."))
    point = {setting.scalars.original(name): x for name, x in verdict.point.items()}
    return replace(
        outcome, details=tuple(map(setting.scalars.restored, details)), point=point, condition=condition
    )
