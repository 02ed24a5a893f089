"""Tactics that use one hypothesis at a time."""

from collections.abc import Iterator

from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from symbounds.algebra.solve import solve
from symbounds.algebra.term import Q0, Monomial, Term, total
from symbounds.prove.checker.context import Fact
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.moves import Move
from symbounds.prove.search.view import View


def subtract_hypothesis(view: View) -> Iterator[Move]:
    """Take off the multiple of a hypothesis that cancels one of its monomials."""
    options = [(part, f) for f in view.constraints if f.signs != NONZERO for part in multiples(view, f)]
    for part, fact in sorted(options, key=lambda option: len(view.term - option[0]))[:6]:
        if view.seems(view.term - part, view.signs | NULL):
            yield take_off(part, fact.signs, view.signs)


def take_off(part: Term, signs: Signs, wanted: Signs) -> Move:
    """Split off a part that has these signs. It is claimed to be positive only if the whole must be."""
    return Move("split", (part, signs if signs in (NULL, wanted) else NONNEGATIVE))


def multiples(view: View, fact: Fact) -> list[Term]:
    """Multiples of a fact, by terms that seem nonnegative, that cancel all of one of its monomials."""
    found = []
    for h, c in fact.term.ordered():
        matching = _divisible(view.term, h)
        for group in [total(matching), *matching[:3]] if len(matching) > 1 else matching:
            multiplier = group * (h.term * c) ** -1
            if fact.signs == NULL or view.side(multiplier) > 0:
                found.append(multiplier * fact.term)
    return list(dict.fromkeys(found))


def _divisible(term: Term, h: Monomial) -> list[Term]:
    """The summands that hold all the functions in a monomial, or all its variables if it has none."""
    moving = [a for a in h.powers if a.variables]
    sought = [a for a in moving if a.args] or moving
    return [
        m.term * c
        for m, c in term.ordered()
        if sought and all(m.powers.get(a, Q0) / h.powers[a] >= 1 for a in sought)
    ]


def contrapose(view: View) -> Iterator[Move]:
    """Let the claim trade places with a hypothesis."""
    for fact in reversed(view.context.facts if view.seems_empty else view.constraints):
        if fact.signs != NONZERO and not is_opaque(fact.term):
            yield Move("contrapose", tuple(fact))


def sides_of_exclusions(view: View) -> Iterator[Move]:
    """x != y is x > y or x < y."""
    exclusions = [fact for fact in view.context.facts if fact.signs == NONZERO]
    if undecided := [term for term, _ in exclusions if view.context.sign(term) == NONZERO]:
        yield Move("cases", (undecided[0], POSITIVE))
    elif view.signs == NONZERO:
        gaps = (x.term - root for x in view.variables for root in solve(view.term, x, view.context))
        yield from (Move("cases", (gap, POSITIVE)) for gap in gaps)
        yield from (Move("contrapose", tuple(fact)) for fact in exclusions)


def forget_bounded(view: View) -> Iterator[Move]:
    """Eliminate a variable that only the hypotheses mention, though that may lose something."""
    unused = sorted(x for x in view.context.variables - view.term.variables if x.is_variable)
    yield from (Move("forget", (x.term,)) for x in unused[:3])
