"""Instances of a bound: further hypotheses, and formulas put for its variables.

A statement that holds on a domain holds at any formulas that lie in the domain. So the hypotheses
are substituted too, and each is either proved or kept. One that comes out false is an error.
"""

from __future__ import annotations

from dataclasses import replace

from symbounds.algebra.normal import normalize
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Relation, wholeness
from symbounds.core.steps import Piece, Words, say
from symbounds.derive.bound import Bound
from symbounds.derive.composition.putting import Values, put, put_in_domain, put_in_relation
from symbounds.derive.composition.record import assuming, distinct, needing, recorded, variables
from symbounds.derive.document.sentences import series
from symbounds.notation.text import text
from symbounds.numeric.hypotheses import hypotheses_on
from symbounds.prove.prover import knowledge


def given(bound: Bound, more: Domain) -> Bound:
    """The bound under further hypotheses. Those of its own that then follow are dropped."""
    for equation in (r for r in more.relations if r.op == "=="):
        for r in (equation, equation.mirrored()):
            if isinstance(r.left, Name) and r.left in bound.expression.names():
                require_fixed_in_advance(bound, r.left, r.right)
    domain = assuming(more, bound.domain)
    kept = tuple(r for r in bound.domain.relations if r in domain.relations)
    return bound.amended(domain=Domain(kept) & domain)


def where(bound: Bound, values: Values) -> Bound:
    """The bound at these values. A whole variable that comes back in them, as m in 2m, is still whole."""
    returning = set().union(*(value.names() for value in values.values()))
    new = substituted(bound, values, Domain(integers=bound.domain.integers & returning))
    changes = series(say("{} in place of {}", value, name) for name, value in values.items())
    return recorded(bound, new, say("With {}{},", changes, needing(new.domain, bound.domain)))


def substituted(bound: Bound, values: Values, known: Domain = Domain()) -> Bound:
    """The instance, whose hypotheses are `known` and those of its own that do not follow from them."""
    _require_variables(bound, values)
    numbers = {name: x for name, x in values.items() if not x.names()}
    for hypothesis in hypotheses_on(set(numbers), bound):
        hypothesis.require(numbers)
    old, new = bound.domain, _domain_at(bound.domain, values, known)
    untouched = Domain(  # these need no second look
        tuple(r for r in old.relations if r.variables().isdisjoint(values)),
        frozenset(name for name in old.integers if name.variables().isdisjoint(values)),
        tuple(u for u in old.universals if u in new.universals),
    )
    domain = assuming(known & untouched, new)
    return bound.amended(
        expression=put(bound.expression, values),
        quantity=bound.quantity and put(bound.quantity, values),
        failure=bound.failure and put(bound.failure, values),
        domain=domain,
        setting=(*(_words_at(words, values) for words in bound.setting), *_remarks(bound, values)),
        caption=_words_at(bound.caption, values),
        symmetric=bound.symmetric and _words_at(bound.symmetric, values),
        glossary=tuple(
            (x, _words_at(words, values))
            for name, words in bound.glossary
            if isinstance(x := put(name, values), Name)
        ),
        constants=tuple(x for c in bound.constants if isinstance(x := put(c, values), Name)),
        observed=distinct(y for name in bound.observed for y in sorted(put(name, values).names(), key=text)),
    )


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
        require_fixed_in_advance(bound, name, value)


def require_fixed_in_advance(bound: Bound, name: Name, value: Formula) -> None:
    """Refuse a value that depends on the sample: a parameter is chosen before that is drawn."""
    if name not in bound.observed and (random := value.variables() & set(bound.observed)):
        raise BadInput(
            f"{text(name)} must be fixed before the sample is drawn, but {min(map(text, random))} "
            "depends on the sample. Give it a value that does not."
        )


def _domain_at(domain: Domain, values: Values, known: Domain = Domain()) -> Domain:
    """The hypotheses at these values, without saying that a formula is whole where that is evident."""
    new = put_in_domain(domain, values)
    facts = knowledge(Domain(integers=new.integers | known.integers))
    counts = (put(name, values) for name in domain.integers)
    evident = {wholeness(x) for x in counts if facts.whole(normalize(x, facts))}
    return replace(new, relations=tuple(r for r in new.relations if r not in evident))


def _words_at(words: Words, values: Values) -> Words:
    def piece_at(x: Piece) -> Piece:
        match x:
            case Formula():
                return put(x, values)
            case Relation():
                return put_in_relation(x, values)
            case Domain():
                return _domain_at(x, values)
        return x

    return Words(tuple(map(piece_at, words.pieces)))


def _remarks(bound: Bound, values: Values) -> list[Words]:
    """Sentences that keep the meanings of the replaced names, unless the statement still shows them."""
    shown = bound.quantity.variables() if bound.quantity else set()
    shown |= bound.failure.variables() if bound.failure else set()
    remarks = []
    for name, value in values.items():
        if name in bound.constants and not isinstance(value, Name):
            remarks.append(say("The unspecified constant {} is taken to be {}.", name, value))
        elif name in bound.meanings and name not in shown and not isinstance(value, Name):
            remarks.append(say("Here {} is {}.", _words_at(bound.meanings[name], values), value))
    return remarks
