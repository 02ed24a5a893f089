"""The facts about one variable, solved for it; and a context with that variable eliminated."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.algebra.term import ZERO, Atom, Term, number
from symbounds.core.errors import BadInput
from symbounds.prove.checker.context import Context, Fact


class End(NamedTuple):
    """A bound on a variable, and whether the variable never reaches it."""

    value: Term
    strict: bool


class Ends(NamedTuple):
    lower: list[End]
    upper: list[End]

    def toward(self, side: int) -> list[End]:
        """Those that the variable meets as it rises (side 1) or falls (side -1)."""
        return self.upper if side > 0 else self.lower


@lru_cache(maxsize=1 << 12)
def ends(context: Context, x: Atom) -> Ends:
    """The bounds on x. Each is free of x, and is defined and true on the whole context."""
    found = Ends([], [])
    for term, signs in context.facts:
        if x not in term.variables or signs == NONZERO:
            continue
        for nonnegative in (term, -term) if signs == NULL else (term,):
            with suppress(BadInput):
                if bound := _solved(context, nonnegative, x):
                    value, side = bound
                    found.toward(side).append(End(value, signs == POSITIVE))
    return found


def _solved(context: Context, term: Term, x: Atom) -> tuple[Term, int] | None:
    """If term >= 0 reads a x^r + b >= 0 or a log x + b >= 0: the bound on x, and the side that it is on."""
    moving = term.where(lambda m: x in m.variables)
    kernels = {m.separated(x)[0] for m, _ in moving}
    if len(kernels) != 1 or len((kernel := kernels.pop()).powers) != 1:
        return None
    ((a, r),) = kernel.powers.items()
    if a is not x and not (a.head == "log" and a.args[0] == x.term and r == 1):
        return None
    slope = Term({m.without(a): c for m, c in moving})
    if (sign := context.sign(slope)) not in (POSITIVE, NEGATIVE):
        return None
    n, side = Normalizer(context), -1 if sign == POSITIVE else 1
    value = n.divide(moving - term, slope)  # the bound on the kernel
    if r == 1:
        return value if a is x else n.exp(value), side
    has_root = n.knows(x.term, NONNEGATIVE) and (
        side > 0 or n.knows(value, POSITIVE if r < 0 else NONNEGATIVE)
    )
    if not has_root:
        return None
    return n.power(value, number(1 / r)) if value else ZERO, side if r > 0 else -side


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
