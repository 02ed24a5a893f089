"""Proofs as JSON, and the public `verify`.

Version 1 of the format is {"format": "symbounds proof", "version": 1, "parts": [...], "table": [...]}.
Each entry of the table is a list: a tag, then fields. A field is a string, a whole number, a truth
value, null, or [k], the k-th entry, which must come earlier. A part is [[statement], [inferences]].
Reading builds data only; nothing is believed until the checker has replayed it.
"""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import fmpq

from symbounds.algebra.signs import OPERATOR_OF
from symbounds.algebra.term import BINDERS, Atom, Monomial, Term, atom, monomial, total
from symbounds.core import formula, limits
from symbounds.core.deadline import tick, time_limit
from symbounds.core.domain import Domain, ForAll, Instance, Statement
from symbounds.core.errors import BadInput, OutOfTime, SymboundsError, TooLarge, tentatively
from symbounds.core.formula import Formula, Name, Relation
from symbounds.core.functions import FUNCTIONS
from symbounds.notation.read import read_formula
from symbounds.notation.spelling import SEAL
from symbounds.notation.text import text as shown
from symbounds.prove.checker.goal import Rejected, goals_of, require
from symbounds.prove.checker.replay import Inference, replay
from symbounds.prove.proof import Proof

FORMAT, VERSION = "symbounds proof", 1
_MALFORMED = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
_LARGEST_ENTRY = 200_000  # nodes in a formula or term, written out; ten characters count as one


def verify(proof: Proof | dict[str, Any] | str | Path, timeout: float | None = 60) -> bool:
    """Whether the checker alone accepts a proof: a fresh one, its JSON, or a file that holds that."""
    try:
        accept(proof, timeout)
    except Rejected:
        return False
    return True


def accept(proof: Proof | dict[str, Any] | str | Path, timeout: float | None = 60) -> Proof:
    """The proof, if the checker accepts it. Raises `Rejected`, with the reason, if it does not."""
    document = proof if isinstance(proof, Proof) else _document(proof)
    with time_limit(timeout):
        try:
            found = document if isinstance(document, Proof) else _read(document)
            require(found.parts, "it states nothing")
            for statement, inferences in found.parts:
                replay(goals_of(statement), inferences)
        except OutOfTime:
            raise
        except SymboundsError as error:
            raise Rejected(f"the checker rejects this proof: {error}") from error
        except _MALFORMED as error:
            raise Rejected("the checker rejects this proof: it is damaged.") from error
    return found


def _document(source: object) -> dict[str, Any]:
    try:
        if isinstance(source, Path) or (isinstance(source, str) and not source.lstrip().startswith("{")):
            if Path(source).stat().st_size > limits.FILE_BYTES:
                raise TooLarge(f"{source} is larger than the limit of {limits.FILE_BYTES} bytes.")
            source = Path(source).read_bytes()
        document = json.loads(source) if isinstance(source, str | bytes) else source
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(
            f"cannot read a proof: {error}. Save one with `symbounds check --format json`."
        ) from error
    if isinstance(document, dict) and "proof" in document:
        document = document["proof"]
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadInput(
            "this holds no proof. Only a proved claim has one: see `symbounds check --format json`."
        )
    if document.get("version") != VERSION:
        raise BadInput(
            f"this proof has format version {document.get('version')!r}. Upgrade symbounds to read it."
        )
    return document


def written(proof: Proof) -> dict[str, Any]:
    table: list[list[Any]] = []
    places: dict[str, int] = {}
    seen: dict[int, tuple[object, list[int]]] = {}

    def field(x: object) -> object:
        if x is None or isinstance(x, str | int):
            return x
        if id(x) not in seen:
            tag, parts = _taken_apart(x)
            entry = [tag, *map(field, parts)]
            if (place := places.setdefault(json.dumps(entry), len(table))) == len(table):
                table.append(entry)
            seen[id(x)] = x, [place]
        return seen[id(x)][1]

    parts = [[field(statement), field(inferences)] for statement, inferences in proof.parts]
    return {"format": FORMAT, "version": VERSION, "parts": parts, "table": table}


def _taken_apart(x: Any) -> tuple[str, list[Any]]:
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
    assert is_dataclass(x)
    return type(x).__name__, [getattr(x, f.name) for f in fields(x) if f.compare or getattr(x, f.name)]


def _read(document: dict[str, Any]) -> Proof:
    entries: list[Any] = []
    sizes: list[int] = []

    def field(x: Any) -> Any:
        if isinstance(x, list):
            require(len(x) == 1 and type(x[0]) is int and x[0] >= 0, "it is damaged")
            return entries[x[0]]
        require(x is None or isinstance(x, str | int), "it is damaged")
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
    return Proof(tuple(claimed))


def _names(statement: Statement) -> set[Name]:
    relations = (
        statement.claim,
        *statement.domain.relations,
        *(u.relation for u in statement.domain.universals),
    )
    parts = [part for relation in relations for part in relation.excess.walk()]
    indices = {x.index for x in (*parts, *statement.domain.universals) if isinstance(x, formula.Big | ForAll)}
    return indices | {part for part in parts if isinstance(part, Name)}


def _shows_its_arguments(name: Name, others: set[Name]) -> bool:
    """False for a name that reads as g_t but is stored as a constant, beside t: that would mislead."""
    with tentatively():
        hidden = {x for x in read_formula(shown(name)).variables() if not x.args} - name.variables()
        return not hidden or (name.text.endswith(SEAL) and hidden.isdisjoint(others))
    return True


def _typed(x: Any, kind: Any) -> Any:
    require(isinstance(x, kind), "it is damaged")
    return x


def _each(xs: Any, kind: Any) -> tuple[Any, ...]:
    return tuple(_typed(x, kind) for x in _typed(xs, tuple))


def _one_of(x: Any, options: Any) -> Any:
    require(x in options, "it is damaged")
    return x


def _fraction(*digits: str) -> Fraction:
    require(all(len(x) <= limits.EXACT_BITS for x in digits), "a number in it is too long")
    p, q = (int(x, 16) for x in digits)
    return Fraction(p, q)


def _rational(q: Any) -> Any:
    return fmpq(_typed(q, Fraction).numerator, q.denominator)


def _has_arity(function: str, args: tuple[Any, ...]) -> bool:
    return len(args) == (FUNCTIONS[function].arity or max(1, len(args)))


def _atom(head: str, label: str, args: tuple[Term, ...]) -> Atom:
    labels = {"constant": ("pi", "oo"), "choice": tuple(map(str, OPERATOR_OF))}.get(head, ("",))
    require(_typed(label, str) if head in ("name", *BINDERS) else label in labels, "it is damaged")
    arity = {"name": len(args), "constant": 0, "base": 1, "power": 2, "choice": 3} | dict.fromkeys(BINDERS, 3)
    require(len(args) == arity[head] if head in arity else _has_arity(head, args), "it is damaged")
    return atom(head, *_each(args, Term), label=label)


def _monomial(*pairs: tuple[Atom, Fraction]) -> Term:
    require(len({a for a, _ in pairs}) == len(pairs), "it is damaged")
    require(all(e < 1 for a, e in pairs if a.head == "base"), "it is damaged")
    return monomial((_typed(a, Atom), _rational(e)) for a, e in pairs).term


def _call(function: str, args: tuple[Formula, ...]) -> Formula:
    require(_has_arity(function, args), "it is damaged")
    return formula.Call(function, _each(args, Formula))


def _index(name: Any) -> Name:
    require(not _typed(name, Name).args, "it is damaged")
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
