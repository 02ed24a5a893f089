"""What the author of a failing step may have had in mind.

Each supposition changes the claim or narrows its domain. If no counterexample is found under one of
them, the step raises no alarm. A supposition never proves a step.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from symbounds.core.domain import Domain
from symbounds.core.formula import (
    HALF,
    MINUS_ONE,
    ONE,
    Add,
    Big,
    Call,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    add,
    call,
    equal,
    unequal,
)
from symbounds.core.steps import Words, say
from symbounds.paper.conventions import DUMMIES, LEAST_TYPICAL_COUNT, factors, is_exponential, is_parameter
from symbounds.paper.facts import Distance, Fact
from symbounds.paper.regions import fails, has_interior, narrowed, sides_cross
from symbounds.paper.self_contained import is_meant_everywhere
from symbounds.paper.setting import Setting
from symbounds.prove.domains import added
from symbounds.prove.prover import plausible
from symbounds.prove.refute import refute

_MOST_SPARE_FACTS = 12
_SIZES = {*"pqrstklMH", "kappa", "nu"}  # letters that may stand for a dimension or a condition number
_KINKS = ("max", "min", "abs", "sign", "floor", "ceiling")
_TRANSPOSES = tuple(map(Name, "TtH"))
_MAY_BE_DISCRETE = re.compile(r"[xyzs]_|\\sigma_|[PXYZ](_|$)")


class _Supposition(NamedTuple):
    words: Words
    claim: Relation
    domain: Domain


def rescue(claim: Relation, setting: Setting, in_part: bool) -> Words | None:
    """Why the claim may be right after all. `in_part` says that it holds on some region."""
    question = setting.question
    if in_part and (words := _limited_by_the_text(claim, setting)):
        return words
    by_context = setting.one_sided or (setting.stated.premises and not question.asserted)
    if by_context and not (in_part or question.link):
        return say("It contradicts what is said beside it, which may be about another case.")
    kinds = (
        _other_readings,
        *([_usual_ranges] if in_part else []),
        _discrete_values,
        _units,
        _sizes,
        _distributions,
        _spare_facts,
    )
    for words, changed, domain in (supposition for kind in kinds for supposition in kind(claim, setting)):
        if (changed, domain) != (claim, setting.typical) and not fails(changed, domain):
            return say("It seems to hold if {}.", words)
    return None


def _limited_by_the_text(claim: Relation, setting: Setting) -> Words | None:
    """Why a claim that holds only on some region may be meant only there."""
    question = setting.question
    if "eventually" in question.hedges:
        return say("It holds for some values, and the text asks for values that are large or small enough.")
    if setting.members("unspecified constants"):
        return say("It holds for some values, and the text only says that its constant exists.")
    if setting.restricted:
        return say("It holds for some values, and the text restricts them in a way that was not read.")
    beside = (fact for fact in question.facts if fact.distance == Distance.BESIDE and not fact.defined)
    written = setting.written.left.variables() | setting.written.right.variables()
    for fact in () if question.link else beside:
        if fact.names() & written and fact.names() - written and all(map(is_parameter, fact.names())):
            return say("It holds for some values, and the condition at {} was not used.", str(fact.place))
    if not is_meant_everywhere(claim, setting):
        return say("It holds for some values of its names and not for others.")
    return None


def _other_readings(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """The sign is not strict, a logarithm has another base or takes in a power, or that is a transpose."""
    if claim.op in ("<", ">") and claim.left != claim.right:
        weak = replace(claim, op="<=" if claim.op == "<" else ">=")
        yield _Supposition(say("equality is allowed"), weak, setting.typical)
    if setting.question.open_base and not any(map(_makes_logs_natural, setting.parts)):
        for base in (2, 10) if setting.is_equation else (2,):
            rebased = claim.map(partial(_with_logs_to, base))
            yield _Supposition(say(f"logarithms are to base {base}"), rebased, setting.typical)
    yield _Supposition(
        say("a power stands inside its logarithm"), claim.map(_with_powers_inside), setting.typical
    )
    for mark in _TRANSPOSES:
        if mark not in (transposed := claim.map(partial(_without_exponent, mark))).variables():
            yield _Supposition(say("a raised {} is a transpose", mark), transposed, setting.typical)


def _makes_logs_natural(x: Formula) -> bool:
    """Whether it is exp(x) or log(1 + x)."""
    match x:
        case Call("log", (Add((Number(Fraction(numerator=1, denominator=1)), Name())),)):
            return True
    return is_exponential(x)


def _with_logs_to(base: int, x: Formula) -> Formula:
    x = x if isinstance(x, Name) else x.map(partial(_with_logs_to, base))
    return call("log_base", *x.args, base) if isinstance(x, Call) and x.function == "log" else x


def _with_powers_inside(x: Formula) -> Formula:
    """log(a)^k may be log(a^k). A divisor or a root is not written so."""
    match x:
        case Power(Call("log", (a,)), k) if k not in (MINUS_ONE, HALF):
            return call("log", a**k)
    return x.map(_with_powers_inside)


def _without_exponent(mark: Name, x: Formula) -> Formula:
    """A number is its own transpose. A base such as 2 or 1 - η is no matrix, so its exponent stays."""
    x = x.map(partial(_without_exponent, mark))
    if not (isinstance(x, Power) and x.exponent == mark):
        return x
    return (
        x.base if all(term.names() for term in (x.base.terms if isinstance(x.base, Add) else [x.base])) else x
    )


def _usual_ranges(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """A size is at least 1, and a bracket that is a factor is positive."""
    ranged = set().union(*(fact.names() for fact in setting.used))
    sizes = sorted((x for x in setting.names - ranged if x.text in _SIZES), key=repr)
    if sizes:
        large = Domain(tuple(x >= 1 for x in sizes))
        yield _Supposition(say("{}", large), claim, narrowed(setting.domain, large))
    brackets = (
        x for part in setting.parts if isinstance(part, Mul) for x in part.factors if isinstance(x, Add)
    )
    untied = (x for x in brackets if x.variables() <= setting.free and x.variables() - setting.tied)
    domain = reduce(narrowed, (x > 0 for x in untied), setting.typical)
    yield _Supposition(say("{}", added(domain, setting.typical)), claim, domain)


def _discrete_values(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """The variables are indicators or signs, if they are named like those or are said to lie in a set.

    They are truth values if ∧ and ∨, which are read as min and max, may be connectives.
    """
    if dropped := setting.members("integers") - setting.domain.integers:  # {0, 1} has no interior
        whole = Domain(integers=frozenset(dropped))
        yield _Supposition(say("{}", whole), claim, setting.domain & whole)
    names, in_a_set = sorted(setting.names, key=repr), setting.members("a set")
    discrete = (x in in_a_set or _MAY_BE_DISCRETE.match(setting.scalars.original(x).text) for x in names)
    has_connective = any(isinstance(x, Call) and x.function in ("min", "max") for x in setting.parts)
    if setting.is_equation and names and (has_connective or all(discrete)):
        signs = Domain(tuple(r for x in names for r in (x >= -1, x <= 1, unequal(x, 0))), frozenset(names))
        if not has_connective:
            yield _Supposition(say("its variables are signs, ±1"), claim, signs)
        bits = Domain(tuple(r for x in names for r in (x >= 0, x <= 1)), frozenset(names))
        yield _Supposition(say("its variables are 0 or 1"), claim, bits)


def _units(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """The restricted names are 1. So is some bit, sign, projection and element of any group."""
    if setting.is_equation and (names := setting.restricted - setting.domain.integers):
        ones = Domain(tuple(equal(x, 1) for x in sorted(names, key=repr)))
        at_ones = claim.map(partial(_with_ones, names))
        if fails(at_ones.negated(), setting.typical):  # it is defined there
            yield _Supposition(say("{}, as a law of such things would", ones), at_ones, setting.typical)


def _with_ones(names: set[Name], x: Formula) -> Formula:
    return ONE if x in names else x.map(partial(_with_ones, names))


def _sizes(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """Bars give the size of a set or a string, whose name is then no number anywhere else."""
    words = (x.args[0] for x in setting.parts if isinstance(x, Call) and x.function == "abs")
    letters = {letter for word in words for letter, _ in _spelling(word)}
    sized = claim.map(_with_sizes)
    numbers = sized.names().union(setting.members("reals"), *(fact.names() for fact in setting.used))
    if letters and not letters & numbers and all(is_parameter(setting.scalars.original(x)) for x in letters):
        sizes = sorted(sized.names() - claim.names(), key=repr)
        large = setting.domain.where(*(x >= LEAST_TYPICAL_COUNT for x in sizes))
        yield _Supposition(say("bars give the size of a set or a string"), sized, large)


def _spelling(word: Formula) -> list[tuple[Name, Formula]]:
    """The letters of a word such as x y^k, each with its number of times. Anything else has none."""
    powers = [(x.base, x.exponent) if isinstance(x, Power) else (x, ONE) for x in factors(word)]
    letters = [(x, times) for x, times in powers if isinstance(x, Name)]
    return letters if len(letters) == len(powers) else []


def _with_sizes(x: Formula) -> Formula:
    if isinstance(x, Call) and x.function == "abs" and (letters := _spelling(x.args[0])):
        return add(*(times * Name(f"size of {letter.text}", letter.args) for letter, times in letters))
    return x.map(_with_sizes)


def _distributions(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """The terms of a sequence sum to 1."""
    for big in dict.fromkeys(x for x in setting.parts if isinstance(x, Big) and x.kind == "sum"):
        terms = (x for x in big.body.names() - setting.tied if x.args and big.index in x.variables())
        for name in sorted(terms, key=repr):
            total = equal(replace(big, body=name), 1)
            yield _Supposition(say("{}", total), claim, setting.typical.where(total))


def _spare_facts(claim: Relation, setting: Setting) -> Iterator[_Supposition]:
    """Something holds that is said elsewhere in the paper."""
    spare = (fact for fact in setting.question.facts if fact not in setting.used and _may_carry_over(fact))
    usable = [(fact, relation) for fact in spare if (relation := setting.relation(fact)) is not None]
    for fact, relation in usable[:_MOST_SPARE_FACTS]:
        words = say("{}, as at {}", relation, str(fact.place))
        yield _Supposition(words, claim, narrowed(setting.typical, relation))


def _may_carry_over(fact: Fact) -> bool:
    """A value, or a range for a letter such as x, says nothing about another argument."""
    x = fact.content
    is_value = isinstance(x, Relation) and x.op == "==" and not x.left.names()
    is_local = fact.passing or is_value or {name.text for name in fact.names()} <= DUMMIES
    return fact.distance < Distance.FAR or not is_local


# Where a failing step does hold


def holds_in_part(claim: Relation, domain: Domain) -> bool:
    """Whether it holds on a region, and not just where two curves cross."""
    if claim.op != "==":
        return refute(claim.strict().negated(), domain) is not None
    parts = list(claim.excess.walk())
    has_kink = any(x == HALF or (isinstance(x, Call) and x.function in _KINKS) for x in parts)
    return has_kink and any(plausible(claim, narrowed(domain, case)) for x in parts for case in _cases(x))


def _cases(x: Formula) -> list[Relation]:
    """The two sides of a kink."""
    match x:
        case Call("max" | "min", (a, b, *_)):
            return [a <= b, a >= b]
        case Call("abs" | "sign", (a,)) | Power(a, Number(Fraction(numerator=2))):
            return [a <= 0, a >= 0]
    return []


def may_single_out_a_value(claim: Relation, setting: Setting) -> bool:
    """Whether it is an equation in one real name that has a root, which the name may stand for."""
    in_one_real = len(setting.names) == 1 and not setting.names & setting.domain.integers
    return setting.is_equation and in_one_real and sides_cross(claim.left, claim.right, setting.domain)


def with_constants_fixed(setting: Setting) -> Domain:
    """An order is wrong only if it fails as counts grow, or as ε and δ shrink, with all else held still.

    The rest are kept away from 1 if they may be, since a factor such as 1/(b - 1) is unbounded there.
    """
    domain = setting.typical
    for name in sorted(setting.names - domain.integers, key=repr):
        low = [] if name.text in ("eps", "delta") else [4 * name >= 1]
        boxes = (Domain((*low, 2 * name <= 1)), *(Domain((name >= least, name <= 4)) for least in (2, HALF)))
        domain = next((domain & box for box in boxes if has_interior(domain & box)), domain)
    return domain
