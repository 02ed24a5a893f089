"""What a formula needs in order to be defined, read off the tree as it was written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import SIGNS_OF, within
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import (
    INFINITY,
    Big,
    Call,
    Choice,
    Formula,
    Mul,
    Name,
    Number,
    Power,
    Relation,
    call,
    equal,
    unequal,
    wholeness,
)
from symbounds.core.functions import FUNCTIONS
from symbounds.prove.prover import knowledge


class Need(NamedTuple):
    """`part` is defined only if the relation holds, wherever `scope` does."""

    part: Formula
    relation: Relation
    scope: Domain = Domain()
    sums: tuple[Big, ...] = ()  # those that the part stands in, outermost first


def needs(x: Formula, domain: Domain) -> Iterator[Need]:
    """All that x needs in order to be defined. The needs of its inner parts come first."""
    tick()
    match x:
        case Name():
            return
        case Choice(condition, then, otherwise):
            yield from (*needs(condition.left, domain), *needs(condition.right, domain))
            for branch, case in ((then, condition), (otherwise, condition.negated())):
                yield from (need._replace(scope=need.scope.where(case)) for need in needs(branch, domain))
        case Big():
            yield from _needs_of_big(x, domain)
        case _:
            yield from (need for part in x.parts for need in needs(part, domain))
    match x:
        case Call(function, args):
            yield from (Need(x, relation) for relation in FUNCTIONS[function].domain(*args))
        case Power(base, Number(r)) if r.denominator > 1:
            yield Need(x, base > 0 if r < 0 else base >= 0)
        case Power(base, Number(r)) if r < 0:
            yield from (Need(x, unequal(factor, 0)) for factor in _factors(base))
        case Power(base, exponent) if not isinstance(exponent, Number) and not is_evident(base > 0, domain):
            yield from _needs_of_power(x, domain)


def _factors(x: Formula) -> Iterator[Formula]:
    """Formulas one of which vanishes wherever x does."""
    if isinstance(x, Mul):
        yield from (factor for part in x.factors for factor in _factors(part))
    elif isinstance(x, Power) and isinstance(x.exponent, Number):
        yield from _factors(x.base) if x.exponent.value > 0 else ()
    elif not (isinstance(x, Number) and x.value):
        yield x


def _needs_of_power(x: Power, domain: Domain) -> Iterator[Need]:
    """A negative base needs a whole exponent, and a zero base one that is not negative."""
    base, whole = x.base, equal(call("floor", x.exponent), x.exponent)
    if not is_evident(whole, domain):
        if base.names():
            yield Need(x, base > 0, Domain((x.exponent < 0, whole.negated())))
            yield Need(x, base >= 0, Domain((whole.negated(),)))
        else:
            yield Need(x, whole, Domain((base < 0,)))
    yield Need(x, unequal(base, 0), Domain((x.exponent < 0,)))


def _needs_of_big(x: Big, domain: Domain) -> Iterator[Need]:
    index = x.index
    while index in domain.names():
        index = Name(index.text + "'")
    x = replace(x, index=index, body=x.body.substitute({x.index: index}))
    whole = x.kind != "integral"
    both = (index >= x.low, index <= x.high) if whole else (index > x.low, index < x.high)
    limits = tuple(limit for limit in both if limit.right not in (INFINITY, -INFINITY))
    for end in (limit.right for limit in limits):
        yield from needs(end, domain)
        if whole:
            yield Need(x, wholeness(end))
    scope = Domain(limits, frozenset([index] if whole else []))
    for need in needs(x.body, domain & scope):
        yield need._replace(scope=scope & need.scope, sums=(x, *need.sums))


def is_evident(relation: Relation, domain: Domain) -> bool:
    """Whether the normal form shows it without a search, wherever it is defined."""
    known = knowledge(domain)
    with tentatively():
        return within(known.sign(Normalizer(known).term(relation.excess)), SIGNS_OF[relation.op])
    return False
