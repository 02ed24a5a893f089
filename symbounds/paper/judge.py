"""The verdict on one step.

The step is tried in settings with more and more of its context, until it is proved. If it fails in
all of them, that is not yet an alarm, for most steps lean on something that no program finds. It
must be `self_contained`, have none of the `excuses`, fail at a typical point under every reading,
and still fail after each of the `rescues`.

Every search here counts its steps, so the verdict is the same on any machine.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from symbounds.core.deadline import tick, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import OutOfTime, SymboundsError
from symbounds.core.formula import Name, Order, Relation, equal
from symbounds.core.steps import Words, say
from symbounds.paper import self_contained
from symbounds.paper.conventions import is_parameter
from symbounds.paper.definitions import Definitions
from symbounds.paper.excuses import excuse
from symbounds.paper.facts import Distance, Fact, Question
from symbounds.paper.outcome import IN_PART, NO_PROOF, NO_TIME, NOT_FOUND, Outcome, Status
from symbounds.paper.rescues import holds_in_part, may_single_out_a_value, rescue, with_constants_fixed
from symbounds.paper.setting import Setting
from symbounds.prove.check import decide
from symbounds.prove.domains import added
from symbounds.prove.prover import QUICK, USUAL, plausible, prove
from symbounds.prove.refute import Point, refute
from symbounds.prove.sharpness.diagnosis import Diagnosis
from symbounds.prove.verdict import Verdict

_INEQUALITIES = ("<", "<=", ">", ">=")
_ALL_SIGNS = (*_INEQUALITIES, "==", "!=")
_IDENTITY = re.compile(r"\\(mathbf|boldsymbol)\{I\}(_\{.*\})?|Id")
_MOST_READINGS, _MOST_RECALLED = 3, 2


def judge(question: Question, seconds: float | None) -> Iterator[Outcome]:
    """Outcomes, of which the last counts. An alarm comes before its diagnosis, which may be cut short."""
    outcome = Outcome("unknown", NO_TIME, question.readings[0])
    try:
        with time_limit(seconds):
            readings = [_Reading(claim, question) for claim in _admissible(question.readings)]
            for outcome in [found] if (found := _proved(readings)) else _failed(readings):
                yield outcome
    except SymboundsError as error:
        if outcome.reason == NO_TIME and not isinstance(error, OutOfTime):
            outcome = replace(outcome, reason=NO_PROOF, details=(say("{}", str(error)),))
        yield outcome


def _admissible(claims: tuple[Relation | Order, ...]) -> list[Relation | Order]:
    """f(1 - p) may be read as a product only if f is a factor elsewhere. The best balanced comes first."""
    usual = claims[0].left.names() | claims[0].right.names()
    kept = [claim for claim in claims if claim.left.names() | claim.right.names() <= usual]
    return sorted(kept, key=lambda claim: len(claim.left.names() ^ claim.right.names()))[:_MOST_READINGS]


class _Reading:
    """One reading of a step, in each of the settings that are tried."""

    def __init__(self, claim: Relation | Order, question: Question) -> None:
        def setting(definitions: list[Fact], premise_signs: tuple[str, ...] = ()) -> Setting:
            return Setting(claim, question, Definitions(definitions, question.facts), premise_signs)

        self.bare = bare = setting([])
        facts = [*question.facts, *_identities(bare)]
        one_sided = {bare.scalars.original(name).text for name in bare.one_sided}
        needed = [fact for fact in facts if fact.defined and fact.defined.text in one_sided]
        near = [fact for fact in facts if fact.applies]
        self.with_equations, self.with_inequalities = setting(near, _ALL_SIGNS), setting(near, _INEQUALITIES)
        self.local = [  # from the least context to the most
            bare,
            setting([fact for fact in needed if fact.applies]),
            setting(near),
            setting([], _ALL_SIGNS),
            self.with_equations,
            setting([], _INEQUALITIES),
            self.with_inequalities,
        ]
        lasting = [fact for fact in needed if fact.distance < Distance.FAR or _carries(fact, claim)]
        recalling = (setting(lasting[n:], _ALL_SIGNS) for n in range(min(len(lasting), _MOST_RECALLED)))
        self.recalled = [x for x in recalling if x.is_recalled]  # with definitions from afar


def _carries(fact: Fact, claim: Relation | Order) -> bool:
    """Whether an equation from afar may be a definition. One case, the step itself or u = v is none."""
    x = fact.content
    if fact.passing or not isinstance(x, Relation) or (isinstance(x.right, Name) and is_parameter(x.right)):
        return False
    return {x.left, x.right} != {claim.left, claim.right}


def _identities(bare: Setting) -> Iterator[Fact]:
    """Matrices are read as numbers. A plain I is the identity if it is on one side or in an equation."""
    for name in sorted(map(bare.scalars.original, bare.names), key=repr):
        if _IDENTITY.fullmatch(name.text) or (
            name.text == "I" and (name in bare.one_sided or bare.is_equation)
        ):
            yield Fact(equal(name, 1), None, Distance.IN_SCOPE)


# Proving


def _proved(readings: list[_Reading]) -> Outcome | None:
    """A proof in some setting, or else word of one in which the step does not seem to fail."""
    unsettled: Outcome | None = None
    for setting in (setting for reading in readings for setting in _worth_trying(reading)):
        verdict = _glanced(setting) if setting.one_sided else None
        verdict = verdict or _decided(
            setting, setting.assumed, QUICK if unsettled or setting.one_sided else USUAL
        )
        if verdict.status == "proved":
            return _outcome("proved", "proved", setting, *verdict.remarks)
        if verdict.status == "unknown" and not (unsettled or setting.is_recalled or _has_loose_sums(setting)):
            reason = NOT_FOUND if setting.one_sided else NO_PROOF
            unsettled = _outcome("unknown", reason, setting, *verdict.remarks)
    return unsettled


def _worth_trying(reading: _Reading) -> Iterator[Setting]:
    """Once the sides have the same names, no further equation is brought in: it could prove too much."""
    tried, balanced = set(), False
    for setting in (*reading.local, *reading.recalled):
        if self_contained.has_unrelated_sides(setting) or (setting.claim, setting.domain) in tried:
            continue
        if not (balanced and (setting.is_recalled or any(r.op == "==" for r in setting.stated.premises))):
            tried.add((setting.claim, setting.domain))
            balanced = balanced or not setting.one_sided
            yield setting


def _has_loose_sums(setting: Setting) -> bool:
    """Whether it has sums, and names that nothing ties. No counterexample is sought then, as it is slow."""
    return bool(setting.scalars.summed and setting.one_sided - setting.tied)


def _glanced(setting: Setting) -> Verdict | None:
    """A cheap verdict on a relation whose sides have different names, or None if it has a proof."""
    claim, domain, summed = setting.claim, setting.domain, setting.scalars.summed
    if isinstance(claim, Order):
        return None
    point = None if _has_loose_sums(setting) else refute(claim, domain, thorough=False)
    if point is None:
        if prove(claim, domain, effort=QUICK if summed else 3 * QUICK):
            return _decided(setting, domain, 3 * QUICK)
        point = refute(claim, domain) if setting.one_sided <= setting.tied and not summed else None
    return Verdict("unknown" if point is None else "refuted", claim, domain, point=point)


def _decided(setting: Setting, domain: Domain, effort: int) -> Verdict:
    verdict = decide(setting.claim, domain, effort)
    tick()  # `decide` calls a timeout "unknown"
    return verdict


# Failing


def _failed(readings: list[_Reading]) -> Iterator[Outcome]:
    """The step fails in every setting. Is that the author's fault, or ours?"""
    first, *others = readings
    balanced = any(not setting.one_sided for setting in first.local)
    setting, *other_settings = (x.with_inequalities if balanced else x.with_equations for x in readings)
    if not (balanced or self_contained.is_self_contained(setting)):
        if others or (recalled := _fitting_recalled(first)) is None:
            yield _untied(first.bare)
            return
        setting = recalled
    if words := excuse(setting):
        yield _outcome("unknown", NOT_FOUND, setting, words)
        return
    verdict, *rest = (_decided(x, x.typical, effort=0) for x in (setting, *other_settings))
    if any(x.status != "refuted" for x in (verdict, *rest)):
        yield _outcome("unknown", NOT_FOUND, setting, say("It fails only at values that may not be meant."))
    elif isinstance(setting.claim, Order):
        yield _failed_order(setting)
    else:
        yield from _failed_relation(setting.claim, setting, verdict, balanced)


def _fitting_recalled(reading: _Reading) -> Setting | None:
    """A setting in which definitions from afar give both sides the same names, which is hardly chance."""
    bare = reading.bare
    if not (bare.question.link and all(is_parameter(bare.scalars.original(x)) for x in bare.one_sided)):
        return None
    fitting = (x for x in reading.recalled if x.names and x.is_balanced)
    return next((x for x in fitting if not any(fact.passing for fact in x.defining)), None)


def _untied(bare: Setting) -> Outcome:
    names = [say("{}", x) for x in sorted(map(bare.scalars.original, bare.one_sided), key=repr)]
    words = say("Nothing found ties {} to the other side.", say(", ").join(names))
    return Outcome("unknown", NOT_FOUND, bare.written, details=(words,))


def _failed_order(setting: Setting) -> Outcome:
    domain = with_constants_fixed(setting)
    verdict = _decided(setting, domain, effort=0)
    if verdict.status == "refuted" and all(plausible(side >= 0, domain) for side in setting.sides):
        return _outcome("conditional", "the order is wrong", setting, *verdict.remarks)
    return _outcome("unknown", NOT_FOUND, setting, say("It may ignore signs, or treat names as constants."))


def _failed_relation(
    claim: Relation, setting: Setting, verdict: Verdict, balanced: bool
) -> Iterator[Outcome]:
    in_part = holds_in_part(claim, setting.typical)
    if words := rescue(claim, setting, in_part):
        yield _outcome("unknown", NOT_FOUND, setting, words)
        return
    status: Status = "conditional"
    reason = IN_PART if in_part else "false, unless by a fact not found"
    if (
        balanced
        and not in_part
        and self_contained.is_beyond_rescue(setting)
        and not holds_in_part(claim, setting.domain)
        and not may_single_out_a_value(claim, setting)
    ):
        status, reason = "refuted", "false"
    point = verdict.point or {}
    alarm = replace(
        _outcome(status, reason, setting, verdict.failure),
        point={setting.scalars.original(name): x for name, x in point.items()},
    )
    yield replace(alarm, details=(*alarm.details, say("Whether a weaker claim holds was not settled.")))
    yield _diagnosed(alarm, claim, setting, point)


def _diagnosed(alarm: Outcome, claim: Relation, setting: Setting, point: Point) -> Outcome:
    """With word of whether the failure matters. A repair that makes a count small is not offered."""
    diagnosis, scalars = Diagnosis(claim, setting.domain, point), setting.scalars
    repair = diagnosis.range if alarm.reason == IN_PART else None
    condition = repair.condition if repair else None
    if condition is None or (condition.op == "<=" and condition.left in setting.domain.integers):
        repair = diagnosis.strictness or diagnosis.constant
    else:
        alarm = replace(alarm, condition=condition.substitute(scalars.quantities))
    if not (repair or diagnosis.path):
        return alarm
    words = repair.words if repair else say("The rate itself is wrong: the ratio of the sides is unbounded.")
    return replace(alarm, details=(*alarm.details, scalars.restored(words)))


def _outcome(status: Status, reason: str, setting: Setting, *details: Words) -> Outcome:
    restored, unsaid = setting.scalars.restored, added(setting.assumed, setting.stated.said)
    conventions = restored(say("{}", unsaid)) if unsaid != Domain() else Words()
    return Outcome(status, reason, setting.written, setting.used, conventions, tuple(map(restored, details)))
