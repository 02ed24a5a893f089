"""Proofs as JSON.

Version 1 of the format is {"format": "symbounds proof", "version": 1, "parts": [...], "table": [...]}.
Each entry of the table is a list: a tag, then fields. A field is a string, a whole number, a truth
value, null, or [k], the k-th entry, which must come earlier. A part is [[statement], [inferences]].
Reading builds data only; nothing is believed until the checker has replayed it.
"""

from __future__ import annotations

import json
from dataclasses import fields
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq

from symbounds.algebra.signs import OPERATOR_OF
from symbounds.algebra.term import BINDERS, Atom, Monomial, Rational, Term, atom, monomial, total
from symbounds.core import formula, limits
from symbounds.core.deadline import tick
from symbounds.core.domain import Domain, ForAll, Instance, Statement
from symbounds.core.errors import tentatively
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.read import read_formula
from symbounds.notation.spelling import SEAL
from symbounds.notation.text import text as shown
from symbounds.numeric.precision import rational
from symbounds.prove.checker.goal import require
from symbounds.prove.checker.replay import Inference

FORMAT, VERSION = "symbounds proof", 1
_LARGEST_ENTRY = 200_000  # nodes in a formula or term, written out; ten characters count as one
_DAMAGED = "it is damaged"

Part: TypeAlias = tuple[Statement, tuple[Inference, ...]]


def written(parts: tuple[Part, ...]) -> dict[str, Any]:
    """The document for a proof. Whatever occurs twice is stored once."""
    table: list[list[Any]] = []
    places: dict[str, int] = {}
    seen: dict[int, tuple[object, list[int]]] = {}

    def field(x: object) -> object:
        if x is None or isinstance(x, str | int):
            return x
        if id(x) not in seen:
            tag, values = _taken_apart(x)
            entry = [tag, *map(field, values)]
            if (place := places.setdefault(json.dumps(entry), len(table))) == len(table):
                table.append(entry)
            seen[id(x)] = x, [place]
        return seen[id(x)][1]

    stored = [[field(statement), field(inferences)] for statement, inferences in parts]
    return {"format": FORMAT, "version": VERSION, "parts": stored, "table": table}


def _taken_apart(x: Any) -> tuple[str, list[Any]]:
    """The tag and the fields of an entry. `_BUILDERS` puts them together again."""
    match x:
        case Inference():
            return "inference", list(x)
        case tuple() | frozenset():
            return "list", list(x) if isinstance(x, tuple) else sorted(x, key=repr)
        case Fraction() | fmpq():
            return "rational", [hex(int(x.numerator)), hex(int(x.denominator))]
        case Term():
            return "term", x.ordered()
        case Monomial():
            return "monomial", list(x.powers.items())
        case Atom():
            return "atom", [x.head, x.label, x.args]
    return type(x).__name__, [getattr(x, f.name) for f in fields(x) if f.compare or getattr(x, f.name)]


def read(document: dict[str, Any]) -> tuple[Part, ...]:
    """The parts in a document, each entry built only if its fields are of the right kinds."""
    entries: list[Any] = []
    sizes: list[int] = []

    def field(x: Any) -> Any:
        if isinstance(x, list):
            require(len(x) == 1 and type(x[0]) is int and x[0] >= 0, _DAMAGED)
            return entries[x[0]]
        require(x is None or isinstance(x, str | int), _DAMAGED)
        return x

    for tag, *parts in document["table"]:
        tick()
        values = list(map(field, parts))
        size = 1 + sum(sizes[x[0]] if isinstance(x, list) else len(str(x)) // 10 for x in parts)
        require(size <= _LARGEST_ENTRY, "a formula in it is too large")
        entries.append(_BUILDERS[tag](*values))
        sizes.append(1 if tag == "inference" else size)
    claimed = [(_typed(field(s), Statement), _each(field(by), Inference)) for s, by in document["parts"]]
    for statement, _ in claimed:
        for name in (names := _names(statement)):
            require(_shows_its_arguments(name, names), f"{shown(name)} is not stored as it reads")
    return tuple(claimed)


def _names(statement: Statement) -> set[Name]:
    """Every name in the statement, with the indices."""
    domain = statement.domain
    relations = statement.claim, *domain.relations, *(u.relation for u in domain.universals)
    parts = [part for relation in relations for part in relation.excess.walk()]
    indices = {x.index for x in (*parts, *domain.universals) if isinstance(x, formula.Big | ForAll)}
    return indices | {part for part in parts if isinstance(part, Name)}


def _shows_its_arguments(name: Name, others: set[Name]) -> bool:
    """False for a name that reads as g_t but is stored as a constant, beside t: that would mislead."""
    with tentatively():
        hidden = {x for x in read_formula(shown(name)).variables() if not x.args} - name.variables()
        return not hidden or (name.text.endswith(SEAL) and hidden.isdisjoint(others))
    return True


def _typed(x: Any, kind: Any) -> Any:
    require(isinstance(x, kind), _DAMAGED)
    return x


def _each(xs: Any, kind: Any) -> tuple[Any, ...]:
    return tuple(_typed(x, kind) for x in _typed(xs, tuple))


def _one_of(x: Any, options: Any) -> Any:
    require(x in options, _DAMAGED)
    return x


def _fraction(*digits: str) -> Fraction:
    require(all(len(x) <= limits.EXACT_BITS for x in digits), "a number in it is too long")
    p, q = (int(x, 16) for x in digits)
    return Fraction(p, q)


def _rational(q: Any) -> Rational:
    return rational(_typed(q, Fraction))


def _has_arity(function: str, args: tuple[Any, ...]) -> bool:
    return len(args) == (FUNCTIONS[function].arity or max(1, len(args)))


def _atom(head: str, label: str, args: tuple[Term, ...]) -> Atom:
    labels = {"constant": ("pi", "oo"), "choice": tuple(map(str, OPERATOR_OF))}.get(head, ("",))
    require(_typed(label, str) if head in ("name", *BINDERS) else label in labels, _DAMAGED)
    arity = {"name": len(args), "constant": 0, "base": 1, "power": 2, "choice": 3} | dict.fromkeys(BINDERS, 3)
    require(len(args) == arity[head] if head in arity else _has_arity(head, args), _DAMAGED)
    return atom(head, *_each(args, Term), label=label)


def _monomial(*pairs: tuple[Atom, Fraction]) -> Term:
    require(len({a for a, _ in pairs}) == len(pairs), _DAMAGED)
    require(all(e < 1 for a, e in pairs if a.head == "base"), _DAMAGED)
    return monomial((_typed(a, Atom), _rational(e)) for a, e in pairs).term


def _call(function: str, args: tuple[Formula, ...]) -> Formula:
    require(_has_arity(function, args), _DAMAGED)
    return formula.Call(function, _each(args, Formula))


def _index(name: Any) -> Name:
    require(not _typed(name, Name).args, _DAMAGED)
    return name


_BUILDERS: dict[str, Any] = {
    "list": lambda *items: items,
    "rational": _fraction,
    "inference": lambda rule, arguments, premises: Inference(
        rule, _typed(arguments, tuple), _each(premises, Inference)
    ),
    "term": lambda *pairs: total(_typed(m, Term) * _rational(c) for m, c in pairs),
    "monomial": _monomial,
    "atom": _atom,
    "Number": lambda value, *decimal: formula.Number(_typed(value, Fraction), *_each(decimal, bool)),
    "Constant": lambda name: formula.Constant(_one_of(name, ("e", "pi", "oo"))),
    "Name": lambda text, args, *spelling: Name(
        _typed(text or None, str), _each(args, Formula), *_each(spelling, str)
    ),
    "Add": lambda terms: formula.Add(_each(terms or None, Formula)),
    "Mul": lambda factors: formula.Mul(_each(factors or None, Formula)),
    "Power": lambda *parts: formula.Power(*_each(parts, Formula)),
    "Call": _call,
    "Big": lambda kind, body, index, *ends: formula.Big(
        _one_of(kind, BINDERS), _typed(body, Formula), _index(index), *_each(ends, Formula)
    ),
    "Choice": lambda condition, *values: formula.Choice(_typed(condition, Relation), *_each(values, Formula)),
    "Relation": lambda left, op, right: Relation(
        _typed(left, Formula), _one_of(op, formula.NEGATED), _typed(right, Formula)
    ),
    "ForAll": lambda relation, index, *ends: ForAll(
        _typed(relation, Relation), _index(index), *_each(ends, Formula | None)
    ),
    "Domain": lambda relations, integers, universals, _signed=(): Domain(
        _each(relations, Relation), frozenset(_each(integers, Name)), _each(universals, ForAll)
    ),
    "Statement": lambda claim, domain, name: Statement(
        _typed(claim, Relation), _typed(domain, Domain), _typed(name, str)
    ),
    "Instance": lambda statement, values: Instance(
        _typed(statement, Statement), tuple((_typed(n, Name), _typed(v, Formula)) for n, v in values)
    ),
}
