"""The verdict on one step.

The step is tried with more and more of its context, until it is proved. If it fails with all of
it, that is not yet an alarm, for most steps lean on something that no program finds. It must be
self-contained (`closure`), fail at a tame point under every reading, and survive the `doubts`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from symbounds.core.deadline import time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime, SymboundsError
from symbounds.core.formula import Name, Order, Relation, equal
from symbounds.core.steps import Words, say
from symbounds.paper import closure, doubts
from symbounds.paper.conventions import is_parameter
from symbounds.paper.definitions import Definitions
from symbounds.paper.facts import FAR, IN_SCOPE, Fact, Question
from symbounds.paper.outcome import IN_PART, NO_PROOF, NO_TIME, NOT_FOUND, Outcome, Status
from symbounds.paper.setting import Setting
from symbounds.prove.check import decide
from symbounds.prove.diagnosis import Diagnosis
from symbounds.prove.domains import added
from symbounds.prove.prover import QUICK, USUAL, plausible, prove
from symbounds.prove.refute import refute
from symbounds.prove.verdict import Verdict

_INEQUALITIES = ("<", "<=", ">", ">=")
_ALL_SIGNS = (*_INEQUALITIES, "==", "!=")
_IDENTITY = re.compile(r"\\(mathbf|boldsymbol)\{I\}(_\{.*\})?|Id")


def judge(question: Question, seconds: float | None) -> Outcome:
    try:
        with time_limit(seconds):
            readings = _admissible(question.readings)
            settings = [list(_settings(claim, question)) for claim in readings]
            return _proved(settings) or _failed(settings)
    except OutOfTime:
        return Outcome("unknown", NO_TIME, question.readings[0])
    except SymboundsError as error:
        return Outcome("unknown", NO_PROOF, question.readings[0], details=(say("{}", str(error)),))


def _admissible(readings: tuple[Relation | Order, ...]) -> list[Relation | Order]:
    """f(1 - p) may be read as a product only if f is a factor elsewhere. The best balanced comes first."""

    def names(claim: Relation | Order) -> set[Name]:
        return claim.left.names() | claim.right.names()

    kept = [claim for claim in readings if names(claim) <= names(readings[0])]
    return sorted(kept, key=lambda claim: len(claim.left.names() ^ claim.right.names()))[:3]


def _settings(claim: Relation | Order, question: Question) -> Iterator[Setting]:
    """From the least context to the most, and then with definitions recalled from afar."""
    yield (bare := Setting(claim, question, Definitions()))
    lonely = {bare.scalars.original(name).text for name in bare.one_sided}
    facts = [*question.facts, *_identities(bare)]
    needed = [fact for fact in facts if fact.defined and fact.defined.text in lonely]
    near = [fact for fact in facts if fact.applies]
    yield Setting(claim, question, Definitions(fact for fact in needed if fact.applies))
    yield Setting(claim, question, Definitions(near))
    for ties in (_ALL_SIGNS, _INEQUALITIES):
        yield Setting(claim, question, Definitions(), ties)
        yield Setting(claim, question, Definitions(near), ties)
    recalled = [fact for fact in needed if not (fact.passing and fact.distance == FAR)]
    for start in range(min(len(recalled), 2)):
        if (setting := Setting(claim, question, Definitions(recalled[start:]), _ALL_SIGNS)).is_recalled:
            yield setting


def _identities(bare: Setting) -> Iterator[Fact]:
    """Matrices are read as numbers. A plain I is taken for the identity only if it is on one side."""
    for name in sorted(map(bare.scalars.original, bare.names), key=repr):
        if _IDENTITY.fullmatch(name.text) or (name.text == "I" and name in bare.one_sided):
            yield Fact(equal(name, 1), None, IN_SCOPE)


def _proved(readings: list[list[Setting]]) -> Outcome | None:
    """A proof in some setting, or else word of one in which the step does not seem to fail.

    Once the sides have the same names, no further equation is brought in: it could prove too much.
    """
    unsettled: Outcome | None = None
    for settings in readings:
        tried, balanced = set(), False
        for setting in settings:
            if closure.is_hopeless(setting) or (setting.claim, setting.domain) in tried:
                continue
            if balanced and (setting.is_recalled or any(r.op == "==" for r in setting.stated.premises)):
                continue
            tried.add((setting.claim, setting.domain))
            balanced = balanced or not setting.one_sided
            verdict = _decided(setting, QUICK if unsettled or setting.one_sided else USUAL)
            if verdict.status == "proved":
                return _outcome("proved", "proved", setting, *verdict.remarks)
            if verdict.status == "unknown" and not (unsettled or setting.is_recalled or _is_loose(setting)):
                unsettled = _outcome(
                    "unknown", NOT_FOUND if setting.one_sided else NO_PROOF, setting, *verdict.remarks
                )
    return unsettled


def _is_loose(setting: Setting) -> bool:
    """Whether it has sums, and names that nothing ties. No counterexample is sought then, as it is slow."""
    return bool(setting.scalars.summed and setting.one_sided - setting.tied)


def _decided(setting: Setting, effort: int) -> Verdict:
    """A step whose sides have different names gets only a glance for a counterexample."""
    claim, domain = setting.claim, setting.domain
    if isinstance(claim, Relation) and setting.one_sided:
        tied = setting.one_sided <= setting.tied
        if not _is_loose(setting) and (point := refute(claim, domain, thorough=False)) is not None:
            return Verdict("refuted", claim, domain, point=point)
        effort *= 1 if setting.scalars.summed else 3
        if not prove(claim, domain, effort=effort):
            point = refute(claim, domain) if tied and not setting.scalars.summed else None
            return Verdict("unknown" if point is None else "refuted", claim, domain, point=point)
    return decide(claim, setting.tame if isinstance(claim, Order) else domain, effort)


def _failed(readings: list[list[Setting]]) -> Outcome:
    """The step fails in every setting. Is that the author's fault, or ours?"""
    settings, *others = ([x for x in settings if not x.is_recalled] for settings in readings)
    bare, balanced = settings[0], any(not x.one_sided for x in settings)
    fullest = -1 if balanced else -3  # equations among the premises join only if they are needed
    setting = settings[fullest]
    contained = balanced or closure.is_self_contained(setting)
    if not contained and (recalled := _recalled(readings)):
        setting = recalled
    elif not contained:
        lonely = say(", ").join(
            [say("{}", x) for x in sorted(map(bare.scalars.original, bare.one_sided), key=repr)]
        )
        return Outcome(
            "unknown",
            NOT_FOUND,
            bare.written,
            details=(say("Nothing found ties {} to the other side.", lonely),),
        )
    if words := doubts.excuse(setting):
        return _outcome("unknown", NOT_FOUND, setting, words)
    verdict, *rest = (
        decide(x.claim, x.tame, effort=0) for x in (setting, *(other[fullest] for other in others))
    )
    if any(x.status != "refuted" for x in (verdict, *rest)):
        return _outcome("unknown", NOT_FOUND, setting, say("It fails only at values that may not be meant."))
    if isinstance(setting.claim, Order):
        verdict = decide(setting.claim, fixed := doubts.with_constants_fixed(setting), effort=0)
        if verdict.status == "refuted" and all(plausible(side >= 0, fixed) for side in setting.sides):
            return _outcome("conditional", "the order is wrong", setting, *verdict.remarks)
        return _outcome(
            "unknown", NOT_FOUND, setting, say("It may ignore signs, or treat names as constants.")
        )
    in_part = doubts.holds_in_part(setting.claim, setting.tame)
    if words := doubts.rescue(setting.claim, setting, in_part):
        return _outcome("unknown", NOT_FOUND, setting, words)
    if balanced and not in_part and closure.is_beyond_rescue(setting):
        return _diagnosed(_outcome("refuted", "false", setting), setting, verdict)
    reason = IN_PART if in_part else "false, unless by a fact not found"
    return _diagnosed(_outcome("conditional", reason, setting), setting, verdict)


def _recalled(readings: list[list[Setting]]) -> Setting | None:
    """A setting in which definitions from afar give both sides the same names, which is hardly chance."""
    (bare, *settings), *others = readings
    if (
        others
        or not bare.question.link
        or not all(is_parameter(bare.scalars.original(x)) for x in bare.one_sided)
    ):
        return None
    fitting = (x for x in settings if x.is_recalled and x.names and x.is_balanced)
    return next((x for x in fitting if not any(fact.passing for fact in x.defining)), None)


def _outcome(status: Status, reason: str, setting: Setting, *details: Words) -> Outcome:
    unsaid = added(setting.tame if isinstance(setting.claim, Order) else setting.domain, setting.stated.said)
    words = map(setting.scalars.restored, (say("{}", unsaid) if unsaid != Domain() else Words(), *details))
    return Outcome(status, reason, setting.written, setting.used, next(words), tuple(words))


def _is_natural(condition: Relation | None, setting: Setting) -> TypeGuard[Relation]:
    """No author means a count to be small."""
    return condition is not None and not (condition.op == "<=" and condition.left in setting.domain.integers)


def _diagnosed(outcome: Outcome, setting: Setting, verdict: Verdict) -> Outcome:
    """With the counterexample, and whether it matters."""
    assert isinstance(setting.claim, Relation) and verdict.point is not None
    diagnosis, details, condition = (
        Diagnosis(setting.claim, setting.domain, verdict.point),
        [verdict.failure],
        None,
    )
    try:
        if (
            outcome.reason == IN_PART
            and (repair := diagnosis.range)
            and _is_natural(repair.condition, setting)
        ):
            details.append(repair.words)
            condition = repair.condition.substitute(setting.scalars.quantities)
        elif repair := diagnosis.strictness or diagnosis.constant:
            details.append(repair.words)
        elif diagnosis.path:
            details.append(say("The rate itself is wrong: the ratio of the sides is unbounded."))
    except SymboundsError:
        details.append(say("Whether a weaker claim holds was not settled."))
    point = {setting.scalars.original(name): x for name, x in verdict.point.items()}
    return replace(
        outcome, details=tuple(map(setting.scalars.restored, details)), point=point, condition=condition
    )
