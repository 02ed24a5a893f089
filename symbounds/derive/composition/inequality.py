"""The data of a `Bound`: how they are read from what the author gives, and how they are shown.

Nothing here loads the prover, so that a bound of the catalog can be printed at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, get_args

from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Formula, Name, Operator, Relation
from symbounds.core.steps import Chain, Row, Step, Words, say
from symbounds.derive.composition.putting import put_in_domain
from symbounds.derive.document.prose import read_prose
from symbounds.derive.document.sentences import joined
from symbounds.notation.display import Shown
from symbounds.notation.quantities import PROBABILITY
from symbounds.notation.read import read_domain, read_formula, read_name, read_relation, read_values
from symbounds.notation.text import text

if TYPE_CHECKING:
    from symbounds.prove.proof import Proof

Kind: TypeAlias = Literal["value", "count", "tail", "confidence", "sample size", "misprint"]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Inequality(Shown):
    """`quantity op expression` on the `domain`. The keywords are explained under `Bound`."""

    expression: Formula
    quantity: Formula | None
    op: Operator
    domain: Domain
    kind: Kind
    failure: Formula | None
    setting: tuple[Words, ...]
    caption: Words  # what is bounded, in words
    glossary: tuple[tuple[Name, Words], ...]  # also of names that a step has replaced
    constants: tuple[Name, ...]
    observed: tuple[Name, ...]
    symmetric: Words | None  # what the bound on the opposite deviation needs; None if there is none
    sources: tuple[str, ...]
    references: tuple[str, ...]
    notes: tuple[Words, ...]
    steps: tuple[Step, ...]
    proof: Proof | None
    origins: tuple[Self, ...]  # every bound that it was made from
    trusted: tuple[Words, ...]  # what it rests on that is cited, not proved

    def __init__(
        self,
        formula: object,
        assume: object = None,
        *,
        says: str | Words = "",
        source: str = "",
        quantity: object = None,
        strict: bool = False,
        kind: Kind | None = None,
        failure: object = None,
        setting: object = (),
        meanings: Mapping[Any, str | Words] | None = None,
        let: object = None,
        constants: object = (),
        observed: object = (),
        signed: object = (),
        symmetric: bool | str = False,
        references: object = (),
        notes: object = (),
    ) -> None:
        left, op, right = _read_statement(formula, quantity)
        parts, domain = read_values(let), read_domain(assume, formula, quantity)
        if not isinstance(meanings or {}, Mapping):
            raise BadInput('meanings must map names to text, as in {"m": "the sample size"}.')
        if kind is not None and kind not in get_args(Kind):
            raise BadInput(f"{kind!r} is no kind of bound. The kinds are {', '.join(get_args(Kind))}.")
        if kind == "confidence" and failure is None:
            failure = "delta"
        vars(self).update(
            expression=right.substitute(parts),
            quantity=left and left.substitute(parts),
            op="<" if strict else op,
            domain=put_in_domain(replace(domain, signed=frozenset(map(read_name, _listed(signed)))), parts),
            kind=kind or evident_kind(left, failure),
            failure=None if failure is None else read_formula(failure).substitute(parts),
            setting=tuple(filter(None, map(read_prose, _listed(setting)))),
            caption=read_prose(says),
            glossary=tuple((read_name(name), read_prose(words)) for name, words in (meanings or {}).items()),
            constants=tuple(map(read_name, _listed(constants))),
            observed=tuple(map(read_name, _listed(observed))),
            symmetric=Words() if symmetric is True else read_prose(symmetric) if symmetric else None,
            sources=(str(source),) if source else (),
            references=tuple(map(str, _listed(references))),
            notes=tuple(map(read_prose, _listed(notes))),
            steps=(),
            proof=None,
            origins=(),
        )
        vars(self).update(trusted=(say("{}: {}", self.source, self.statement),))

    def amended(self, **fields: Any) -> Self:
        """A copy with these fields changed. Nothing is proved: that is the business of the caller."""
        changed = copy(self)
        vars(changed).update({"origins": (*self.origins, self)}, **fields)
        return changed

    @property
    def formula(self) -> Any:
        """The right side, as a SymPy expression."""
        from symbounds.notation.sympy_bridge import to_sympy

        return to_sympy(self.expression)

    @property
    def statement(self) -> Relation | Formula:
        """The inequality, or its right side alone if the quantity has no name."""
        return self.expression if self.quantity is None else Relation(self.quantity, self.op, self.expression)

    @property
    def strict(self) -> bool:
        return self.op == "<"

    @property
    def says(self) -> Words:
        """The setting, what is bounded, and how surely."""
        surely = self.failure and say("The bound holds with probability at least {}.", 1 - self.failure)
        return joined(" ", *self.setting, self.caption, surely or Words())

    @property
    def meanings(self) -> dict[Name, Words]:
        """What the symbols stand for, of those that the statement and its hypotheses hold."""
        held = self.statement.variables().union(*(r.variables() for r in self.domain.relations))
        return {name: words for name, words in self.glossary if name in held}

    @property
    def subjects(self) -> set[Name]:
        """The names in its quantity that are not parameters."""
        return self.quantity.names() - self.domain.names() if self.quantity else set()

    @property
    def source(self) -> str:
        return "; ".join(self.sources)

    def rows(self) -> list[Row]:
        lists = {
            "says": [self.says] if self.says else [],
            "bound": [say("{}", self.statement)],
            "for": [say("{}", self.domain)] if self.domain != Domain() else [],
            "where": [say("{} is {}", name, words) for name, words in self.meanings.items()]
            + [say("{} is an unspecified constant", c) for c in self.constants if c not in self.meanings],
            "source": [say("{}", self.source)] if self.source else [],
            "note": list(self.notes),
            "steps": [_in_brief(step) for step in self.steps[1:]],
        }
        return [Row(label, lines[0], tuple(lines[1:])) for label, lines in lists.items() if lines]


def joint_operator(ops: Iterable[Operator]) -> Operator:
    """How the ends of a chain compare, if its links all point one way."""
    return min(ops, key=("<", ">", "<=", ">=", "!=", "==").index)


def evident_kind(quantity: Formula | None, failure: object) -> Kind:
    """The kind of a bound for which none is given."""
    if failure is not None:
        return "confidence"
    return "tail" if isinstance(quantity, Name) and quantity.text.startswith(PROBABILITY) else "value"


def _read_statement(formula: object, quantity: object) -> tuple[Formula | None, Operator, Formula]:
    """The quantity, the sign and the right side, from a whole inequality or from its two sides."""
    try:
        relation = read_relation(formula)
    except BadInput:
        return None if quantity is None else read_formula(quantity), "<=", read_formula(formula)
    relation = relation.ascending()
    if quantity is not None or relation.op == "!=":
        raise BadInput(
            f"cannot make a bound of {text(relation)}. Write quantity <= formula, or each by its keyword."
        )
    return relation.left, relation.op, relation.right


def _listed(x: object) -> list[object]:
    return list(x) if isinstance(x, list | tuple) else [x]


def _in_brief(step: Step) -> Words:
    """The step on one line, with no more of a chain than its ends."""
    shown = step.display
    if isinstance(shown, Chain):
        shown = Relation(shown.start, joint_operator(link.op for link in shown.links), shown.links[-1].right)
    return step.words if shown is None else say("{} {}", step.words, shown)
