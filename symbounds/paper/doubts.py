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
    ONE,
    ZERO,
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
    call,
    equal,
    unequal,
)
from symbounds.core.steps import Words, say
from symbounds.paper.closure import DUMMIES, is_exponential, is_meant_everywhere
from symbounds.paper.conventions import is_parameter, narrowed, strictly
from symbounds.paper.facts import BESIDE, FAR, Fact
from symbounds.paper.setting import Setting
from symbounds.prove.domains import added
from symbounds.prove.prover import knowledge, plausible
from symbounds.prove.refute import refute

_MOST_RESCUES = 12
_SIZES = {*"pqrstklMH", "kappa", "nu"}  # letters that may stand for a dimension or a condition number
_OPERATORS = (r"\nabla", r"\partial", "tr", "Tr", "det", "diag", "rank")
_KINKS = ("max", "min", "abs", "sign", "floor", "ceiling")


def excuse(setting: Setting) -> Words | None:
    """Why the step may not mean what it says as algebra, if there is such a reason."""
    (left, right), is_equation = setting.sides, setting.is_equation
    parts = [*left.walk(), *right.walk()]
    question, written = setting.question, setting.written
    if question.absurd and not (is_equation and question.link):
        return say("It may be derived for a contradiction.")
    if is_equation and not question.asserted and not _is_near_identity(setting):
        return say("It may be an equation to solve.")
    if is_equation and (term := _lone_difference(written)):
        return say("It says that {} is zero.", term)
    for fact in setting.used:
        if _is_value_of(fact, written) and not (question.link and fact.distance <= BESIDE):
            return say("What is said at {} may be about another case.", str(fact.place))
    if any(map(_is_operator, written.left.names() | written.right.names())):
        return say("It has an operator, which is no number.")
    if not is_equation and any(_may_drift(c, right) for c in setting.names & {Name("C"), Name("c")}):
        return say("It may let a constant change from line to line.")
    indices = {x.index for x in parts if isinstance(x, Big)}
    if any(indices & name.variables() and name.text.startswith(r"\mathbb") for name in setting.free):
        return say("It may use that the terms of a sum have one distribution.")
    if Name("i") in setting.free - setting.question.counts and any(map(_is_phase, parts)):
        return say("It may be about complex numbers.")
    rounded = is_equation and any(isinstance(x, Number) and x.decimal for x in parts)
    if rounded and plausible(20 * call("abs", left - right) <= call("abs", right), setting.tame):
        return say("It holds up to the rounding of its decimals.")
    return None


def _may_drift(constant: Name, bound: Formula) -> bool:
    """An author who writes 2C is keeping count."""
    products = (x.factors for x in bound.walk() if isinstance(x, Mul) and constant in x.factors)
    return not any(isinstance(x, Number) and x != -ONE for factors in products for x in factors)


def _is_operator(name: Name) -> bool:
    """One such as ∇ or a trace, read apart from what it acts on."""
    letter = name.args[0] if name.text.startswith(r"\mathbf{#1}") else name
    return isinstance(letter, Name) and letter.text in _OPERATORS


def _is_near_identity(setting: Setting) -> bool:
    """Whether the sides have the same several parameters, or differ only in a coefficient."""
    names = setting.written.left.names()
    if len(names) > 1 and names == setting.written.right.names() and all(map(is_parameter, names)):
        return True
    with tentatively():
        known = knowledge(setting.tame)
        left, right = (normalize(side, known) for side in setting.sides)
        alike = {m for m, _ in left} == {m for m, _ in right} and len(left - right) == 1
        ratio = normalize(setting.claim.left / setting.claim.right, known)
        return bool(left.variables) and (alike or not ratio.variables)
    return False


def _lone_difference(claim: Relation | Order) -> Name | None:
    """A quantity on one side only that is a factor of the difference of the sides."""
    lonely = claim.left.names() ^ claim.right.names()
    for name in sorted((x for x in lonely if not is_parameter(x)), key=repr):
        with tentatively():
            if not len(normalize((claim.left - claim.right).substitute({name: ZERO}))):
                return name
    return None


def _is_value_of(fact: Fact, claim: Relation | Order) -> bool:
    """Whether the fact says what a whole side equals, without being a formula that defines it."""
    x = fact.content
    if not (isinstance(x, Relation) and x.op == "==" and x.left in (claim.left, claim.right)):
        return False
    return fact.passing or not fact.defined or isinstance(x.right, Name) or x.right == claim.right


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
    if in_part and not is_meant_everywhere(claim, setting):
        return say("It holds for some values of its names and not for others.")
    if not (in_part or setting.question.link) and setting.one_sided:
        return say("It contradicts what is said beside it, which may be about another case.")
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
    if setting.question.baseless and not any(map(_is_calculus, claim.excess.walk())):
        yield say("logarithms are to base 2"), claim.map(_in_bits), tame
    ranged = set().union(*(fact.names() for fact in setting.used))
    if in_part and (sizes := [x for x in written if x.text in _SIZES and x not in ranged]):
        yield say("{}", large := Domain(tuple(x >= 1 for x in sizes))), claim, narrowed(setting.domain, large)
    products = [x for side in setting.sides for x in side.walk() if isinstance(x, Mul)]
    factors = [x for product in products for x in product.factors if isinstance(x, Add)]
    factors = [x for x in factors if x.variables() <= setting.free and x.variables() - setting.tied]
    if in_part and (signs := [x > 0 for x in factors]):
        domain = reduce(narrowed, (Domain((sign,)) for sign in signs), tame)
        yield say("{}", added(domain, tame)), claim, domain
    if claim.op == "==" and written and all(re.match(r"[xyzs]_|\\sigma_", x.text) for x in written.values()):
        units = Domain(
            tuple(r for x in written for r in (x >= -1, x <= 1, unequal(x, 0))), frozenset(written)
        )
        yield say("its variables are signs, ±1"), claim, units
    for big in dict.fromkeys(x for x in claim.excess.walk() if isinstance(x, Big) and x.kind == "sum"):
        for name in (name for name in big.body.names() - setting.tied if big.index in name.args):
            yield say("{}", total := equal(replace(big, body=name), 1)), claim, tame.where(total)
    spare = [f for f in setting.question.facts if f not in setting.used and _may_carry_over(f)]
    candidates = [(fact, r) for fact in spare if (r := setting.relation(fact)) is not None]
    for fact, relation in candidates[:_MOST_RESCUES]:
        yield say("{}, as at {}", relation, str(fact.place)), claim, narrowed(tame, Domain((relation,)))


def _may_carry_over(fact: Fact) -> bool:
    """A value, or a range for a letter such as x, says nothing about another argument."""
    is_value = (
        isinstance(fact.content, Relation) and fact.content.op == "==" and not fact.content.left.names()
    )
    local = fact.passing or is_value or {name.text for name in fact.names()} <= DUMMIES
    return fact.distance < FAR or not local


def with_constants_fixed(setting: Setting) -> Domain:
    """An order is wrong only if it fails as counts grow, or as ε and δ shrink, with all else held still."""
    domain = setting.tame
    for name in sorted(setting.names - domain.integers, key=repr):
        low = [] if name.text in ("eps", "delta") else [4 * name >= 1]
        domain = narrowed(domain, Domain((*low, 2 * name <= 1)))
    return domain


def _is_calculus(x: Formula) -> bool:
    """Whether it is exp(x) or log(1 + x), beside which logarithms are natural."""
    match x:
        case Call("log", (Add((Number(Fraction(numerator=1, denominator=1)), Name())),)):
            return True
    return is_exponential(x)


def _in_bits(x: Formula) -> Formula:
    x = x if isinstance(x, Name) else x.map(_in_bits)
    return call("log_base", *x.args, 2) if isinstance(x, Call) and x.function == "log" else x
