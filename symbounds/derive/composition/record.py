"""What every step of a composition does: carry hypotheses over, pool two bounds, and keep the record."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.regrouping import size
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput
from symbounds.core.formula import Add, Formula, Mul, Name, Relation
from symbounds.core.steps import Chain, Link, Step, Words, say
from symbounds.derive.bound import Bound
from symbounds.notation.text import text
from symbounds.prove.domains import settle
from symbounds.prove.proof import Proof
from symbounds.prove.prover import QUICK, USUAL, knowledge, plausible, prove
from symbounds.prove.ranges.isolate import isolate

T = TypeVar("T")
_SHORT = 20  # symbols in a hypothesis from which others are deduced; to keep one is always sound


def recorded(
    old: Bound, new: Bound, words: Words, proof: Proof | None = None, display: Chain | None = None
) -> Bound:
    """The new bound, with the step that leads to it from the old one. A record opens with its premise."""
    step = Step(words, new.statement if display is None else display)
    return new.amended(steps=(*history(old), step), proof=joint_proof(new.proof, proof))


def joint_proof(first: Proof | None, second: Proof | None) -> Proof | None:
    return first + second if first and second else first or second


def history(bound: Bound) -> tuple[Step, ...]:
    """The steps that led to a bound. One that is a premise has the step that cites it."""
    refuse_misprint(bound)
    opening = say("By {},", cited(bound)) if bound.sources else say("By hypothesis,")
    return bound.steps or (Step(opening, bound.statement),)


def refuse_misprint(bound: Bound) -> None:
    if bound.kind == "misprint":
        raise BadInput(f"{text(bound.expression)} is a misprint, so nothing follows from it. See its note.")


def cited(bound: Bound) -> str:
    return bound.source or "the given bound"


def continued(old: Bound, link: Link) -> Chain:
    """The old statement, with one more link."""
    if old.quantity is None:
        return Chain(old.expression, (link,))
    first = Link(old.op, old.expression)
    if not old.steps:
        first = replace(first, reason=say("by {}", cited(old)), status="cited")
    return Chain(old.quantity, (first, link))


def pooled(bound: Bound, other: Bound) -> Bound:
    """The first bound, with the setting, symbols and sources of the second, but not its hypotheses."""
    refuse_misprint(other)
    mine, theirs = bound.statement.variables(), other.statement.variables()
    if shared := [c for c in (*bound.constants, *other.constants) if c in mine & theirs]:
        raise BadInput(
            f"both bounds use {text(shared[0])}, and in one it is an unspecified constant. "
            "Rename it in one of them with `where`."
        )
    meanings = dict(bound.glossary)
    for name, words in other.meanings.items():
        if meanings.setdefault(name, words) != words and not name.args:
            meanings[name] = say("{}, and also {}", meanings[name], words)
    return bound.amended(
        glossary=tuple(meanings.items()),
        proof=joint_proof(bound.proof, other.proof),
        origins=distinct((*bound.origins, bound, *other.origins, other)),
        **{
            field: distinct((*getattr(bound, field), *getattr(other, field)))
            for field in ("setting", "constants", "observed", "sources", "references", "notes", "trusted")
        },
    )


def distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))


def assuming(domain: Domain, more: Domain) -> Domain:
    """Both sets of hypotheses, less those of the second that are proved from the rest."""
    joint = domain & more
    settle([], joint)  # refuses a contradiction
    for relation in (r for r in more.relations if r not in domain.relations):
        grounds = replace(joint, relations=tuple(r for r in joint.relations if _may_imply(r, relation)))
        shown = () if proved(relation, grounds, 2 * QUICK) else _solved(relation, grounds)
        kept = (new for r in joint.relations for new in (shown if r == relation else (r,)))
        joint = replace(joint, relations=distinct(kept))
    return joint


def _may_imply(ground: Relation, relation: Relation) -> bool:
    """Whether a hypothesis may serve as a ground for dropping the relation.

    A plain range such as d >= 1 is worth stating even if it follows from a hypothesis on several names.
    """
    is_range = len(relation.names()) == 1 and Name in (type(relation.left), type(relation.right))
    return ground != relation and size(ground.excess) <= _SHORT and not (is_range and len(ground.names()) > 1)


def _solved(relation: Relation, domain: Domain) -> tuple[Relation, ...]:
    """eps/16 < 1 as eps < 16. Only a linear relation is solved, since that is defined everywhere."""
    names = relation.names()
    parts = (*relation.left.walk(), *relation.right.walk())
    if len(names) != 1 or any(part.names() and not isinstance(part, Name | Add | Mul) for part in parts):
        return (relation,)
    return isolate(relation, names.pop(), domain) or (relation,)


def needing(new: Domain, old: Domain) -> Words:
    """The clause that names the hypotheses which a step adds."""
    more = Domain(tuple(r for r in new.relations if r not in old.relations), new.integers - old.integers)
    return say(", for {}", more) if more != Domain() else Words()


def proved(
    claim: Relation, domain: Domain, effort: int = USUAL, via: Sequence[Relation] = ()
) -> Proof | None:
    """A proof, which is not searched for if sampling shows that the claim fails."""
    return prove(claim, domain, via, effort) if plausible(claim, domain) else None


def simplified(x: Formula, domain: Domain) -> Formula:
    """An equal formula, in the letters that the author typed."""
    return spelled(readable(normalize(x, knowledge(domain))), x)


def spelled(x: Formula, model: Formula) -> Formula:
    """With its names spelled as they are in the model: epsilon, where that has epsilon for eps."""
    return x.substitute({name: name for name in model.variables()})


def fresh(letter: str, *bounds: Bound) -> Name:
    """A variable that none of these bounds uses."""
    taken = set().union(*(variables(bound) for bound in bounds))
    return next(name for primes in count() if (name := Name(letter + "'" * primes)) not in taken)


def variables(bound: Bound) -> set[Name]:
    """Every name in the statement, the hypotheses and the prose."""
    prose = (bound.says, *bound.meanings.values())
    pieces = [x for words in prose for x in words.pieces if isinstance(x, Formula | Relation)]
    hypotheses = (*bound.domain.relations, *(u.relation for u in bound.domain.universals))
    parts = (bound.statement, *hypotheses, *bound.domain.integers, *pieces)
    return set().union(*(part.variables() for part in parts))
