"""The rules against false alarms: reasons to think that a step which fails as algebra is still right."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    HALF,
    Add,
    Big,
    Call,
    Formula,
    Mul,
    Name,
    Number,
    Order,
    Power,
    Relation,
    add,
    call,
    equal,
    unequal,
)
from symbounds.core.steps import Words, say
from symbounds.paper.conventions import is_parameter, narrowed, strictly
from symbounds.paper.facts import BESIDE, FAR, Fact
from symbounds.paper.setting import Setting, one_sided
from symbounds.prove.domains import added
from symbounds.prove.prover import knowledge, plausible
from symbounds.prove.refute import refute
from symbounds.prove.sequences import entangled

_MOST_RESCUES = 12
_SIZES = set("pqrstklMH")  # letters that may stand for a dimension
_KINKS = ("max", "min", "abs", "sign", "floor", "ceiling")


def is_hopeless(setting: Setting) -> bool:
    """Whether a side has a quantity that no search could relate to the other, so that none is begun."""
    claim, summed = setting.claim, setting.scalars.summed
    if isinstance(claim, Order):
        small, large = setting.sides if claim.kind == "O" else setting.sides[::-1]
        return bool(summed or small.names() - large.names())
    if not summed:
        return False
    left, right = ({_shape(name) for name in side.names()} for side in setting.sides)
    ranged = {_shape(x) for fact in setting.question.facts if fact.applies for x in fact.names()}
    left, right = left - right - ranged, right - left - ranged
    return bool(left or right) if claim.op == "==" else bool(left and right)


def _shape(name: Name) -> tuple[str, ...]:
    """What the terms of one sequence have in common."""
    return (name.text, *sorted({x.text for arg in name.args for x in arg.names() if x.args}))


def is_self_contained(setting: Setting) -> bool:
    """Whether the names that stand on one side only are accounted for.

    They cancel, or the facts found tie them to the rest, or the step drops the terms that hold
    them, and those terms have the sign that allows it.
    """
    claim, question = setting.claim, setting.question
    if not isinstance(claim, Relation) or not question.link:
        return False
    if not one_sided(setting.sides, knowledge(setting.tame)):
        return True
    if setting.scalars.summed or not all(side.names() for side in setting.sides):
        return False
    beside = [setting.relation(fact) for fact in question.facts if fact.distance <= BESIDE]
    ties = [r for r in setting.stated.premises if r.op == "==" or claim.op != "=="]
    if setting.one_sided <= set().union(*(r.names() for r in ties if r in beside or not question.appeals)):
        return True
    mentioned = any(r is not None and r.names() <= setting.one_sided for r in beside)
    return claim.op != "==" and (mentioned or not question.appeals) and _only_drops(claim, setting)


def _only_drops(claim: Relation, setting: Setting) -> bool:
    with tentatively():
        known = knowledge(setting.tame)
        lonely = {normalize(name).atom for name in setting.one_sided}
        first, second = normalize(claim.left, known), normalize(claim.right, known)
        dropped = [c for m, c in first if any(a.term.variables & lonely for a in m.powers)]
        helpful = all((c < 0) == (claim.op[0] == "<") for c in dropped)
        kept = bool(second.variables) and not second.variables & lonely
        return helpful and kept and 0 < len(dropped) < len(first)
    return False


def excuse(setting: Setting) -> Words | None:
    """Why the step may not mean what it says as algebra, if there is such a reason."""
    claim, (left, right) = setting.claim, setting.sides
    parts = [*left.walk(), *right.walk()]
    is_equation = isinstance(claim, Relation) and claim.op == "=="
    if setting.question.absurd:
        return say("It may be derived for a contradiction.")
    if is_equation and not setting.question.asserted:
        return say("It may be an equation to solve.")
    if setting.names & {Name("C"), Name("c")} and not is_equation:
        return say("It may let a constant change from line to line.")
    indices = {x.index for x in parts if isinstance(x, Big)}
    if any(indices & name.variables() and name.text.startswith(r"\mathbb") for name in setting.free):
        return say("It may use that the terms of a sum have one distribution.")
    if any(_is_phase(part) for part in parts):
        return say("It may be about complex numbers.")
    rounded = is_equation and any(isinstance(x, Number) and x.decimal for x in parts)
    if rounded and plausible(20 * call("abs", left - right) <= call("abs", right), setting.tame):
        return say("It holds up to the rounding of its decimals.")
    return None


def _is_phase(x: Formula) -> bool:
    power = x.exponent if isinstance(x, Power) and not x.base.names() else x if isinstance(x, Call) else None
    return power is not None and Name("i") in power.names() and len(power.names()) > 1


def holds_in_part(claim: Relation, domain: Domain) -> bool:
    """Whether it holds on a region, and not just where two curves cross."""
    if claim.op != "==":
        return refute(strictly(claim).negated(), domain) is not None
    bent = any(x == HALF or (isinstance(x, Call) and x.function in _KINKS) for x in claim.excess.walk())
    return bent and any(
        plausible(claim, narrowed(domain, Domain((side,)))) for x in claim.excess.walk() for side in _cases(x)
    )


def _cases(x: Formula) -> list[Relation]:
    """The two sides of a kink."""
    match x:
        case Call("max" | "min", (a, b, *_)):
            return [a <= b, a >= b]
        case Call("abs" | "sign", (a,)) | Power(a, Number(Fraction(numerator=2))):
            return [a <= 0, a >= 0]
    return []


def rescue(claim: Relation, setting: Setting, in_part: bool) -> Words | None:
    """Something that the author may have had in mind, with which no counterexample is found."""
    meant = setting.question.link or (setting.question.asserted and _is_quantified(setting))
    if in_part and (_leans_on_laws(setting) or not meant):
        return say("It holds for some values of its names and not for others.")
    for words, changed, domain in _suppositions(claim, setting, in_part):
        if (changed, domain) != (claim, setting.tame) and not _fails(changed, domain):
            return say("It seems to hold if {}.", words)
    return None


def _fails(claim: Relation, domain: Domain) -> bool:
    return refute(claim, domain, thorough=False) is not None or refute(claim, domain) is not None


def _suppositions(
    claim: Relation, setting: Setting, in_part: bool
) -> Iterator[tuple[Words, Relation, Domain]]:
    tame, written = setting.tame, {x: setting.scalars.original(x) for x in sorted(setting.names, key=repr)}
    yield say("logarithms are to base 2"), claim.map(_in_bits), tame
    ranged = set().union(*(fact.names() for fact in setting.used))
    if in_part and (sizes := [x for x in written if x.text in _SIZES and x not in ranged]):
        yield say("{}", large := Domain(tuple(x >= 1 for x in sizes))), claim, narrowed(setting.domain, large)
    products = [x for side in setting.sides for x in side.walk() if isinstance(x, Mul)]
    factors = [x for product in products for x in product.factors if isinstance(x, Add)]
    if in_part and (signs := [x > 0 for x in factors if x.variables() and x.variables() <= setting.free]):
        domain = reduce(narrowed, (Domain((sign,)) for sign in signs), tame)
        yield say("{}", added(domain, tame)), claim, domain
    if claim.op == "==" and written and all(re.match(r"[xyzs]_|\\sigma_", x.text) for x in written.values()):
        units = Domain(
            tuple(r for x in written for r in (x >= -1, x <= 1, unequal(x, 0))), frozenset(written)
        )
        yield say("its variables are signs, ±1"), claim, units
    for big in dict.fromkeys(x for x in claim.excess.walk() if isinstance(x, Big) and x.kind == "sum"):
        for name in (name for name in big.body.names() if big.index in name.args):
            yield say("{}", total := equal(replace(big, body=name), 1)), claim, tame.where(total)
    spare = [f for f in setting.question.facts if f not in setting.used and _may_carry_over(f)]
    candidates = [(fact, r) for fact in spare if (r := setting.relation(fact)) is not None]
    for fact, relation in candidates[:_MOST_RESCUES]:
        yield say("{}, as at {}", relation, str(fact.place)), claim, narrowed(tame, Domain((relation,)))


def _may_carry_over(fact: Fact) -> bool:
    """A value, or a range for a letter such as x, says nothing about another argument."""
    return fact.distance < FAR or not (fact.passing or {name.text for name in fact.names()} <= set("abuvxyz"))


def with_constants_fixed(setting: Setting) -> Domain:
    """An order is wrong only if it fails as counts grow, or as ε and δ shrink, with all else held still."""
    domain = setting.tame
    for name in sorted(setting.names - domain.integers, key=repr):
        low = [] if name.text in ("eps", "delta") else [4 * name >= 1]
        domain = narrowed(domain, Domain((*low, 2 * name <= 1)))
    return domain


def is_beyond_rescue(setting: Setting) -> bool:
    """Of a step that fails everywhere: whether no equation or law that was not found could make it true."""
    question, is_equation = setting.question, isinstance(setting.claim, Relation) and setting.claim.op == "=="
    tied = is_equation and (setting.scalars.summed or (question.appeals and len(setting.names) > 1))
    return question.link and not setting.stated.premises and not tied and not _leans_on_laws(setting)


def _is_quantified(setting: Setting) -> bool:
    """Whether it is about one or two plain variables, each with a stated range."""
    ranged = set().union(*(fact.names() for fact in setting.used))
    return len(setting.names) <= 2 and setting.names <= ranged and not setting.stated.premises


def _in_bits(x: Formula) -> Formula:
    x = x if isinstance(x, Name) else x.map(_in_bits)
    return call("log_base", *x.args, 2) if isinstance(x, Call) and x.function == "log" else x


def _leans_on_laws(setting: Setting) -> bool:
    """Whether quantities are left, after cancelling, that a law such as Jensen's may relate."""
    left, right = setting.sides
    with tentatively():
        remaining = normalize(left - right, knowledge(setting.tame)).variables
        names = [
            setting.scalars.original(x) for x in setting.names if x.args or normalize(x).atom in remaining
        ]
        quantities = [name for name in names if not is_parameter(name)]
        return len(quantities) > 1 or bool(entangled(add(*names) >= 0, Domain()))
    return True
