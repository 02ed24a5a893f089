"""The rules against false alarms: reasons to think that a step which fails as algebra is still right."""

from __future__ import annotations

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import Formula, Name, Number, Order, Power, Relation, add, call
from symbounds.core.steps import Words, say
from symbounds.paper.facts import BESIDE
from symbounds.paper.setting import Setting
from symbounds.prove.prover import knowledge, plausible
from symbounds.prove.sequences import entangled


def is_self_contained(setting: Setting) -> bool:
    """Whether the names that stand on one side only are accounted for.

    Either the facts beside the step tie them to the rest, or the step drops the terms that hold
    them, and those terms have the sign that allows it.
    """
    claim, question = setting.claim, setting.question
    if not isinstance(claim, Relation) or claim.op == "==":
        return False
    beside = [
        setting.relation(fact._replace(place=None)) for fact in question.facts if fact.distance <= BESIDE
    ]
    if setting.one_sided <= set().union(*(r.names() for r in setting.premises if r in beside)):
        return True
    mentioned = any(r is not None and r.names() <= setting.one_sided for r in beside)
    return (mentioned or not question.appeals) and _only_drops(claim, setting)


def _only_drops(claim: Relation, setting: Setting) -> bool:
    with tentatively():
        known = knowledge(setting.tame)
        lonely = {normalize(name).atom for name in setting.one_sided}
        first, second = normalize(claim.left, known), normalize(claim.right, known)
        dropped = [c for m, c in first if any(a.term.variables & lonely for a in m.powers)]
        helpful = all((c < 0) == (claim.op[0] == "<") for c in dropped)
        return (
            helpful
            and 0 < len(dropped) < len(first)
            and not second.variables & lonely
            and bool(second.variables)
        )
    return False


def excuse(claim: Relation | Order, setting: Setting) -> Words | None:
    """Why the step may not mean what it says as algebra, if there is such a reason."""
    parts = [part for side in (claim.left, claim.right) for part in side.walk()]
    letters = {name.text for name in setting.names}
    if not setting.question.asserted:
        return say("It may be a condition, or an equation to solve.")
    if letters & {"C", "c"} and not (isinstance(claim, Relation) and claim.op == "=="):
        return say("It may let a constant change from line to line.")
    if any(
        Name(unit) in part.exponent.names()
        for part in parts
        if isinstance(part, Power)
        for unit in "ij"
        if not part.base.names()
    ):
        return say("It may be about complex numbers.")
    if isinstance(claim, Relation) and _is_rounded(claim, parts, setting):
        return say("It holds up to the rounding of its decimals.")
    return None


def _is_rounded(claim: Relation, parts: list[Formula], setting: Setting) -> bool:
    if claim.op != "==" or not any(isinstance(x, Number) and x.decimal for x in parts):
        return False
    left, right = setting.sides
    return plausible(20 * call("abs", left - right) <= call("abs", right), setting.tame)


def leans_on_laws(setting: Setting) -> bool:
    """Whether two quantities are left, after cancelling, that a law such as Jensen's may relate."""
    left, right = setting.sides
    with tentatively():
        remaining = normalize(left - right, knowledge(setting.tame)).variables
        names = [
            setting.scalars.original(x) for x in setting.names if x.args or normalize(x).atom in remaining
        ]
        return bool(entangled(add(*names) >= 0, Domain()))
    return True
