"""A maximum or minimum over one real variable, as in Chernoff's method, replaced by its value.

A stationary point is guessed, and accepted once the prover shows that no other point does better.
"""

import re

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import normalize
from symbounds.algebra.readable import readable
from symbounds.algebra.solve import solve
from symbounds.core.domain import Domain
from symbounds.core.errors import tentatively
from symbounds.core.formula import ZERO, Formula, Name, Relation
from symbounds.paper.scalars import Scalars
from symbounds.prove.prover import QUICK, knowledge, prove

_EXTREMUM = re.compile(r"\\(max|sup|min|inf)_\{#1(\\in ?\\mathbb\{R\}|>#2|\\ge#2)?\}#[23]")


def attained(x: Formula, needs: list[Relation]) -> Formula:
    """The formula with its extrema worked out, where they can be. What that assumes is added to `needs`."""
    if not isinstance(x, Name):
        return x.map(lambda part: attained(part, needs))
    if not (match := _EXTREMUM.fullmatch(x.text)):
        return x
    t, *low, body = x.args
    if not isinstance(t, Name) or low not in ([], [ZERO]):
        return x
    if any(t in quantity.variables() for quantity in body.names() - {t}):
        return x
    scalars = Scalars(body >= 0)
    body = scalars.plain(body)
    given = Domain(tuple(name > 0 for name in sorted(body.names() - {t}, key=repr)))
    domain = given.where(t > 0 if ">" in match[0] else t >= 0) if low else given
    with tentatively():
        known, variable = knowledge(domain), normalize(t).atom
        roots = solve(derivative(normalize(body, known), variable), variable, known) if variable else []
        for root in map(readable, roots[:2]):
            best = body.substitute({t: root})
            bound = body <= best if match[1] in ("max", "sup") else body >= best
            if (not low or prove(root > 0, given, effort=QUICK)) and prove(bound, domain, effort=QUICK):
                needs += [relation.substitute(scalars.quantities) for relation in given.relations]
                return best.substitute(scalars.quantities)
    return x
