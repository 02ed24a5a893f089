"""Instances of a bound: further hypotheses, and formulas put for its variables.

A statement that holds on a domain holds at any formulas that lie in the domain. So the hypotheses
are substituted too, and each is either proved or kept. One that comes out false is an error.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain, ForAll
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation, call, equal
from symbounds.core.steps import Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.record import assuming, distinct, needing, recorded, variables
from symbounds.derive.composition.tidy import tidy
from symbounds.derive.composition.values import require_hypotheses
from symbounds.derive.document.prose import series
from symbounds.notation.text import text
from symbounds.prove.prover import knowledge

Values = Mapping[Name, Formula]
X = TypeVar("X", Formula, Relation)


def given(bound: Bound, more: Domain) -> Bound:
    for equation in (r for r in more.relations if r.op == "=="):
        for r in (equation, equation.mirrored()):
            if isinstance(r.left, Name) and r.left in bound.expression.names():
                require_foreseen(bound, r.left, r.right)
    domain = assuming(more, bound.domain)
    kept = tuple(r for r in bound.domain.relations if r in domain.relations)
    return bound.amended(domain=Domain(kept) & domain)


def where(bound: Bound, values: Values) -> Bound:
    """A whole variable that comes back in the values, as m does in 2m, is still whole."""
    returning = set().union(*(value.names() for value in values.values()))
    new = substituted(bound, values, Domain(integers=bound.domain.integers & returning))
    return recorded(bound, new, say("With {}{},", in_place(values), needing(new.domain, bound.domain)))


def in_place(values: Values) -> Words:
    return series([say("{} in place of {}", value, name) for name, value in values.items()])


def substituted(bound: Bound, values: Values, known: Domain | None = None) -> Bound:
    """The instance, whose hypotheses are `known` and those of its own that do not follow from them."""
    _require_variables(bound, values)
    require_hypotheses(bound, {name: x for name, x in values.items() if not x.names()})
    untouched = bound.domain
    for name in values:
        untouched = untouched.without(name)
    untouched = replace(untouched, integers=frozenset(n for n in untouched.integers if put(n, values) == n))
    domain = assuming((known or Domain()) & untouched, _domain_at(bound.domain, values, known or Domain()))
    return bound.amended(
        expression=put(bound.expression, values),
        quantity=bound.quantity and put(bound.quantity, values),
        failure=bound.failure and put(bound.failure, values),
        domain=domain,
        setting=(*(_words_at(words, values) for words in bound.setting), *_remarks(bound, values)),
        caption=_words_at(bound.caption, values),
        symmetric=bound.symmetric and _words_at(bound.symmetric, values),
        glossary=tuple(
            (new, _words_at(words, values))
            for name, words in bound.glossary
            if isinstance(new := put(name, values), Name)
        ),
        constants=tuple(new for c in bound.constants if isinstance(new := put(c, values), Name)),
        observed=distinct(x for name in bound.observed for x in sorted(put(name, values).names(), key=text)),
    )


def put(x: X, values: Values) -> X:
    """Substitute, and tidy what has changed."""
    if isinstance(x, Relation):
        return x.map(lambda side: put(side, values))
    return tidy(x.substitute(values), x, *values.values())


def _require_variables(bound: Bound, values: Values) -> None:
    if not values:
        raise BadInput('nothing was given to substitute. Name a variable and its value, as in eps="eps/2".')
    known = variables(bound)
    for name, value in values.items():
        if name not in known:
            listed = ", ".join(sorted(map(text, bound.expression.names())))
            raise BadInput(f"{text(name)} does not occur in this bound. Its variables are {listed}.")
        if name in bound.constants and value != name and value in bound.statement.names() - values.keys():
            raise BadInput(
                f"{text(name)} is an unspecified constant, and {text(value)} is taken. Use a new name."
            )
        require_foreseen(bound, name, value)


def require_foreseen(bound: Bound, name: Name, value: Formula) -> None:
    """A parameter is chosen before the sample is drawn."""
    if name not in bound.observed and (random := value.variables() & set(bound.observed)):
        raise BadInput(
            f"{text(name)} must be fixed before the sample is drawn, but {min(map(text, random))} "
            "depends on the sample. Give it a value that does not."
        )


def _domain_at(domain: Domain, values: Values, known: Domain) -> Domain:
    """That a formula is whole is kept as floor(x) = x, unless it is evident."""
    counts = [put(name, values) for name in sorted(domain.integers, key=text)]
    whole = Domain(integers=frozenset(x for x in counts if isinstance(x, Name)))
    facts = knowledge(whole & Domain(integers=known.integers))
    doubtful = [x for x in counts if not facts.whole(normalize(x, facts))]
    relations = (*(put(r, values) for r in domain.relations), *(equal(call("floor", x), x) for x in doubtful))
    universals = tuple(_for_all_at(u, values) for u in domain.universals)
    signed = frozenset(x for name in domain.signed if isinstance(x := put(name, values), Name))
    return Domain(distinct(relations), whole.integers, universals, signed)


def _for_all_at(universal: ForAll, values: Values) -> ForAll:
    index = universal.index
    while any(index in value.variables() for value in values.values()):
        index = Name(index.text + "'")
    low, high = (end and put(end, values) for end in (universal.low, universal.high))
    return ForAll(put(universal.relation, {**values, universal.index: index}), index, low, high)


def _words_at(words: Words, values: Values) -> Words:
    return Words(
        tuple(
            put(x, values) if isinstance(x, Formula) else put(x, values) if isinstance(x, Relation) else x
            for x in words.pieces
        )
    )


def _remarks(bound: Bound, values: Values) -> list[Words]:
    """What would be lost with a name: its meaning, unless the quantity still shows it."""
    shown = bound.quantity.variables() if bound.quantity else set()
    shown |= bound.failure.variables() if bound.failure else set()
    remarks = []
    for name, value in values.items():
        if name in bound.constants and not isinstance(value, Name):
            remarks.append(say("The unspecified constant {} is taken to be {}.", name, value))
        elif name in bound.meanings and name not in shown and not isinstance(value, Name):
            remarks.append(say("Here {} is {}.", _words_at(bound.meanings[name], values), value))
    return remarks
