"""`optimize`: the global minimum or maximum of a formula, as numbers, as formulas and as rates.

The methods are in `symbounds.derive.optimization`. This file reads the question.
"""

from __future__ import annotations

from symbounds.algebra.normal import normalize
from symbounds.core.deadline import DEFAULT_TIMEOUT, time_limit
from symbounds.core.domain import Domain
from symbounds.core.errors import BadInput, tentatively
from symbounds.core.formula import Formula, Name
from symbounds.derive.boundary import require_plain
from symbounds.derive.optimization.optimum import Optimum as Optimum
from symbounds.derive.optimization.tuned import Tuned as Tuned
from symbounds.notation.read import (
    is_bound,
    read_domain,
    read_formula,
    read_limit,
    read_name,
)
from symbounds.notation.text import text
from symbounds.prove.domains import added, settle
from symbounds.prove.prover import knowledge

MOST_VARIABLES = 5


def optimize(
    objective: object,
    over: object,
    assume: object = None,
    limit: object = None,
    *,
    maximize: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Optimum:
    """The global minimum of the objective over one variable, or over a list of them.

    A variable is positive unless it is given a lower limit. `limit`, such as "n -> oo", is for the rates.
    """
    formula, several = read_formula(objective), isinstance(over, list | tuple)
    names = tuple(map(read_name, over if isinstance(over, list | tuple) else [over]))
    if not 1 <= len(set(names)) == len(names) <= MOST_VARIABLES:
        raise BadInput(f"`over` must name from 1 to {MOST_VARIABLES} variables, each once.")
    given = read_domain(assume, objective, over, limit)
    approach = None if limit is None else read_limit(limit)
    if approach and approach[0] in names:
        raise BadInput(
            f"{text(approach[0])} is being chosen, so it cannot tend to a limit. Name a parameter."
        )
    if approach and approach[0] not in formula.variables() | given.names():
        raise BadInput(
            f"{text(approach[0])} does not occur in {text(formula)}. Take the limit in a parameter."
        )
    with time_limit(timeout):
        for name in names:
            require_plain(name, formula)
        domain = settle([formula], given, positive=True, unknown=names[0])
        if len(names) == 1:
            _require_dependence(names[0], formula, domain)
    asked, bound = names if several else names[0], objective if is_bound(objective) else None
    return Optimum(formula, asked, domain, approach, maximize, timeout, added(domain, given), bound)


def _require_dependence(x: Name, objective: Formula, domain: Domain) -> None:
    term = None
    with tentatively():
        term = normalize(objective, knowledge(domain))
    if term is not None and normalize(x).atom not in term.variables:
        raise BadInput(
            f"{text(objective)} does not depend on {text(x)} in its range, so every value is as good as any"
            " other. Check the formula and the assumptions."
        )
