"""The facts about one variable, solved for it; and a context with that variable eliminated."""

from functools import lru_cache
from typing import NamedTuple

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.term import ZERO, Atom, Term, monomial, number, total
from symbounds.core.errors import BadInput
from symbounds.prove.checker.context import Context, Fact


class End(NamedTuple):
    value: Term
    strict: bool


@lru_cache(maxsize=1 << 12)
def ends(context: Context, x: Atom) -> tuple[list[End], list[End]]:
    """Lower and upper bounds on x. Each is free of x, and is defined and true on the whole context."""
    lower: list[End] = []
    upper: list[End] = []
    for term, signs in context.facts:
        if x in term.variables and signs != NONZERO:
            for side in (term, -term) if signs == NULL else (term,):
                if found := solved(context, side, x):
                    (lower if found[1] else upper).append(End(found[0], signs == POSITIVE))
    return lower, upper


def solved(context: Context, term: Term, x: Atom) -> tuple[Term, bool] | None:
    """If term >= 0 reads a x^r + b >= 0 or a log x + b >= 0: the bound on x, and whether it is lower."""
    moving = {
        monomial((a, e) for a, e in m.powers.items() if x in a.variables) for m, _ in term if x in m.variables
    }
    if len(moving) != 1 or len((kernel := moving.pop()).powers) != 1:
        return None
    ((a, r),) = kernel.powers.items()
    if a is not x and not (a.head == "log" and a.args[0] == x.term and r == 1):
        return None
    rest = Term({m: c for m, c in term if x not in m.variables})
    slope = total(
        monomial((b, e) for b, e in m.powers.items() if b is not a).term * c for m, c in term - rest
    )
    if (sign := context.sign(slope)) not in (POSITIVE, NEGATIVE):
        return None
    n, above = Normalizer(context), sign == POSITIVE
    try:
        value = n.divide(-rest, slope)  # the kernel is above this, or below it
        if a is not x or r == 1:
            return value if a is x else n.exp(value), above
        if not n.knows(x.term, NONNEGATIVE) or (
            above and not n.knows(value, POSITIVE if r < 0 else NONNEGATIVE)
        ):
            return None
        return n.power(value, number(1 / r)) if value else ZERO, above == (r > 0)
    except BadInput:
        return None


@lru_cache(maxsize=1 << 12)
def eliminate(context: Context, x: Atom) -> Context:
    """Fourier and Motzkin: drop what mentions x, but keep each lower bound below each upper bound."""
    rest, (lower, upper) = context.without(x), ends(context, x)
    pairs = [
        Fact.of(high.value - low.value, POSITIVE if low.strict or high.strict else NONNEGATIVE)
        for low in lower
        for high in upper
    ]
    return rest.with_facts([*rest.facts, *(fact for fact in pairs if not rest.holds(fact))])
