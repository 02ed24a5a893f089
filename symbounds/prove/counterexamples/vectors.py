"""Counterexamples to claims about norms and inner products.

To the algebra these are named numbers, and values that break a claim may break a law of theirs too, such
as the triangle inequality. But vectors along one axis keep every law, in any dimension and for every
p-norm. There a norm is an absolute value and an inner product is a product, so the claim is one of numbers.
"""

from __future__ import annotations

from dataclasses import replace

from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import INFINITY, Formula, Name, Number, Relation, call, mul
from symbounds.core.steps import say
from symbounds.prove.counterexamples.laws import entangled
from symbounds.prove.refute import refute
from symbounds.prove.verdict import Verdict

_PRODUCTS = (r"\langle#1,#2\rangle", r"#1^{\top}#2")


def refuted_on_a_line(claim: Relation, domain: Domain) -> Verdict | None:
    """The refutation, if the claim is about vectors and is seen to fail for some along one axis."""
    scalar = claim.map(_on_a_line)
    line = replace(
        domain,
        relations=tuple(r.map(_on_a_line) for r in domain.relations),
        universals=tuple(replace(u, relation=u.relation.map(_on_a_line)) for u in domain.universals),
    )
    if (scalar, line) != (claim, domain) and not entangled(scalar, line):
        with tentatively():
            if (point := refute(scalar, line)) is not None:
                failure = Verdict("refuted", scalar, line, point=point).failure
                return Verdict(
                    "refuted", claim, domain, remarks=(say("Take vectors of one coordinate."), failure)
                )
    return None


def _on_a_line(formula: Formula) -> Formula:
    match formula := formula.map(_on_a_line):
        case Name(text, args) if text in _PRODUCTS:
            return mul(*args)
        case Name(r"\|#1\|", (vector,)):
            return call("abs", vector)
        case Name(r"\|#1\|_{#2}", (vector, p)) if p == INFINITY or (isinstance(p, Number) and p.value >= 1):
            return call("abs", vector)
    return formula
