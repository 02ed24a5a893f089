"""Reasons to think that a step does not mean what it says as algebra.

Each rule looks at the step and at the words round it. If one applies, a failure raises no alarm.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from symbounds.algebra.normal import normalize
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    MINUS_ONE,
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
)
from symbounds.core.steps import Words, say
from symbounds.notation.spelling import head_of
from symbounds.paper.conventions import is_parameter
from symbounds.paper.facts import Distance, Fact, letter_of
from symbounds.paper.regions import sides_cross
from symbounds.paper.setting import Setting
from symbounds.prove.prover import knowledge, plausible

_OPERATORS = (r"\nabla", r"\partial", "tr", "Tr", "det", "diag", "rank")
_OPERANDS = {"d": set("xyz"), "E": set("XYZ")}  # d is a differential in dx, and E an expectation in EX
_ORDER_SYMBOL = re.compile(r"(o|O|\\Omega|\\Theta)_\{.*\}\(")  # as in o_P(1)
_I = Name("i")


def excuse(setting: Setting) -> Words | None:
    for rules in (_in_the_words, _in_an_equation, _in_the_context, _in_the_notation):
        for words in rules(setting):
            return words
    return None


def _in_the_words(setting: Setting) -> Iterator[Words]:
    question = setting.question
    if "contradiction" in question.hedges and not (setting.is_equation and question.link):
        yield say("It may be derived for a contradiction.")
    if "mistaken" in question.hedges:
        yield say("The text may show it as a mistake.")
    if "roughly" in question.hedges and isinstance(setting.claim, Relation):
        yield say("The text says that it holds only roughly.")
    if "unread condition" in question.hedges and not setting.is_equation:
        yield say("A condition beside it could not be read.")
    if "parity" in question.hedges and any(map(_may_turn_on_parity, setting.parts)):
        yield say("It may be claimed only of even numbers, or only of odd ones.")


def _in_an_equation(setting: Setting) -> Iterator[Words]:
    if not setting.is_equation:
        return
    (left, right), question = setting.sides, setting.question
    if _may_be_to_solve(setting):
        yield say("It may be an equation to solve.")
    if term := _vanishing_quantity(setting.written):
        yield say("It says that {} is zero.", term)
    if "modular" in question.hedges and _is_polynomial(left) and _is_polynomial(right):
        yield say("It may be modular arithmetic.")
    has_decimals = any(isinstance(x, Number) and x.decimal for x in setting.parts)
    if has_decimals and plausible(20 * call("abs", left - right) <= call("abs", right), setting.typical):
        yield say("It holds up to the rounding of its decimals.")


def _in_the_context(setting: Setting) -> Iterator[Words]:
    for fact in setting.used:
        beside = setting.question.link and fact.distance <= Distance.BESIDE
        if _is_value_of_a_side(fact, setting.written) and not beside:
            yield say("What is said at {} may be about another case.", str(fact.place))
    constants = setting.names & {Name("C"), Name("c")}
    if not setting.is_equation and any(_may_change(c, setting.claim.right) for c in constants):
        yield say("It may let a constant change from line to line.")
    indices = {x.index for x in setting.parts if isinstance(x, Big)}
    if any(indices & name.variables() and name.text.startswith(r"\mathbb") for name in setting.free):
        yield say("It may use that the terms of a sum have one distribution.")


def _in_the_notation(setting: Setting) -> Iterator[Words]:
    written = setting.written
    names = written.left.names() | written.right.names()
    parts = [*setting.parts, *written.left.walk(), *written.right.walk()]
    applied = {name.text.partition("(")[0] for name in names if "(#" in name.text}
    if any(_is_operator(x) or head_of(x) in applied for x in names) or any(map(_applies_a_letter, parts)):
        yield say("It has a function or an operator, which is no number.")
    if any(_ORDER_SYMBOL.match(x.text) for x in names):
        yield say("It has an order symbol, which is not one quantity.")
    if _I in setting.free - setting.question.counts and any(map(_may_be_complex, setting.parts)):
        yield say("It may be about complex numbers.")
    for part in setting.parts:
        match part:
            case Call("binomial", (Number(n), Number(k))) if not 0 <= k <= n:
                yield say("It may write a vector as a binomial coefficient.")
            case Call("sin" | "cos" | "tan", (Number(angle),)) if angle and angle % 15 == 0:
                yield say("Its angles may be in degrees.")


def _may_turn_on_parity(x: Formula) -> bool:
    """Whether it is a floor, a ceiling or a power of -1."""
    is_rounded = isinstance(x, Call) and x.function in ("floor", "ceiling")
    return is_rounded or (isinstance(x, Power) and x.base == MINUS_ONE)


def _may_be_to_solve(setting: Setting) -> bool:
    """An equation with solutions is taken for an identity only on evidence.

    That is a chain, a "for all", or sides so alike that one must have been rewritten as the other.
    """
    question, (left, right) = setting.question, setting.sides
    if "solving" in question.hedges and sides_cross(left, right, setting.typical):
        return True
    if question.link or _is_near_identity(setting):
        return False
    if question.asserted and (question.quantified or setting.free <= setting.domain.integers):
        return False
    names = setting.written.left.names()
    same = len(names) > 1 and names == setting.written.right.names() and all(map(is_parameter, names))
    if not (question.asserted or same):
        return True
    return not _share_a_term(setting) and sides_cross(left, right, setting.typical)


def _is_near_identity(setting: Setting) -> bool:
    """Whether the sides differ only in a coefficient."""
    with tentatively():
        known = knowledge(setting.typical)
        left, right = (normalize(side, known) for side in setting.sides)
        alike = {m for m, _ in left} == {m for m, _ in right} and len(left - right) == 1
        ratio = normalize(setting.claim.left / setting.claim.right, known)
        return bool(left.variables) and (alike or not ratio.variables)
    return False


def _share_a_term(setting: Setting) -> bool:
    """Whether a term cancels once the sides are expanded. An equation to solve would have been simplified."""
    with tentatively():
        left, right = ({*normalize(side, knowledge(setting.typical))} for side in setting.sides)
        return any(monomial.powers for monomial, _ in left & right)
    return False


def _vanishing_quantity(claim: Relation | Order) -> Name | None:
    """A quantity on one side only that is a factor of the difference of the sides."""
    one_sided = claim.left.names() ^ claim.right.names()
    for name in sorted((x for x in one_sided if not is_parameter(x)), key=repr):
        with tentatively():
            if not len(normalize((claim.left - claim.right).substitute({name: ZERO}))):
                return name
    return None


def _is_polynomial(x: Formula) -> bool:
    """Whether it is built from whole numbers and names with no division, root or function."""
    match x:
        case Number(value):
            return value.denominator == 1
        case Power(base, exponent):
            return exponent != MINUS_ONE and _is_polynomial(base) and _is_polynomial(exponent)
    return isinstance(x, Name) or (isinstance(x, Add | Mul) and all(map(_is_polynomial, x.parts)))


def _is_value_of_a_side(fact: Fact, claim: Relation | Order) -> bool:
    """Whether the fact says what a whole side equals, without being a formula that defines it."""
    x = fact.content
    if not (isinstance(x, Relation) and x.op == "==" and x.left in (claim.left, claim.right)):
        return False
    return fact.passing or not fact.defined or isinstance(x.right, Name) or x.right == claim.right


def _may_change(constant: Name, bound: Formula) -> bool:
    """Whether the constant has no numerical coefficient. An author who writes 2C is keeping count."""
    products = (x.factors for x in bound.walk() if isinstance(x, Mul) and constant in x.factors)
    return not any(isinstance(x, Number) and x != MINUS_ONE for factors in products for x in factors)


def _is_operator(name: Name) -> bool:
    """Whether it is one such as ∇ or a trace, read apart from what it acts on."""
    letter = name.args[0] if name.text.startswith(r"\mathbf{#1}") else name
    return isinstance(letter, Name) and letter.text in _OPERATORS


def _applies_a_letter(x: Formula) -> bool:
    """Whether a product holds dx or EX."""
    return isinstance(x, Mul) and any(
        isinstance(letter, Name) and _OPERANDS.get(letter.text, set()) & set(map(letter_of, operand.names()))
        for letter, operand in pairwise(x.factors)
    )


def _may_be_complex(x: Formula) -> bool:
    """Whether it is like exp(iθ) or (1 + i)^2."""
    match x:
        case Power(Add() as base, Number(value)) if value > 1:
            return _I in base.names()
        case Power(base, exponent):
            return not base.names() and {_I} < exponent.names()
    return isinstance(x, Call) and {_I} < x.names()
