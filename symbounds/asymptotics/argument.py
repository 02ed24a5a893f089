"""The short argument for a leading term: the expansions quoted, and what dominates or cancels in each sum."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from symbounds.core.formula import Add, Big, Call, Formula, Name, Relation, add, equal
from symbounds.core.steps import Step, Words, say
from symbounds.notation.text import text

_MOST_SUMS, _MOST_TERMS = 4, 6  # sums that get a sentence, and terms shown of one summand
_QUOTED = {
    "Stirling's series": ("factorial", "gamma", "loggamma", "binomial"),
    "the Euler-Maclaurin formula": ("harmonic", "digamma", "zeta"),
    "the expansion of the Gaussian tail": ("erf", "erfc", "erfinv", "erfcinv"),
    "the equation that defines Lambert's W": ("W0", "W-1"),
    "the fact that rounding changes a number by less than 1": ("floor", "ceiling"),
}


class Piece(NamedTuple):
    """One term of an expansion, and its order."""

    term: Formula
    order: Formula


Expander = Callable[[Formula, int], list[Piece]]  # the first so many terms, as far as they are known


def asymptotic(left: Formula, right: Formula) -> Words:
    return say("{} ∼ {}", left, right)


def on_solution(equation: Relation, y: Name, terms: list[Formula], h: Name | None) -> Iterator[Step]:
    """The change of sign around these terms, with a small h; with no h, they are an exact solution."""
    if h is None:
        yield Step(say("{} solves {}.", equal(y, add(*terms)), equation))
    else:
        yield Step(say("Balance the dominant terms of"), equation)
        words = (
            "This suggests {}. Indeed, for each small {} the two sides eventually cross"
            " as {} is multiplied by a factor from {} to {}."
        )
        scaled = "its last term" if terms[1:] else "that value"
        yield Step(say(words, asymptotic(y, add(*terms)), h > 0, scaled, 1 - h, 1 + h))


def on_formula(formula: Formula, name: Name, expand: Expander) -> Iterator[Step]:
    """Sentences on the parts of the formula, inner ones first."""
    moving = [part for part in dict.fromkeys(formula.walk()) if name in part.variables()]
    functions = {part.function for part in moving if isinstance(part, Call)}
    functions |= {"harmonic" for part in moving if isinstance(part, Big)}
    if quoted := [fact for fact, family in _QUOTED.items() if functions.intersection(family)]:
        yield Step(say("We use {}.", " and ".join(quoted)))
    bound = {part.index for part in moving if isinstance(part, Big)}
    sums = [part for part in moving if isinstance(part, Add) and not part.variables() & bound]
    sentences = (_on_sum(part, expand) for part in sums[-_MOST_SUMS:])
    yield from (Step(words) for words in sentences if words)


def _on_sum(whole: Add, expand: Expander) -> Words:
    """Nothing is said of a sum whose leading term can be read off it."""
    leads = {part: found[0] for part in whole.terms if (found := expand(part, 1))}
    if len(leads) < len(set(whole.terms)) or not (total := expand(whole, 1)):
        return Words()
    ((term, order),) = total
    if cancelled := _cancelling(leads, order, expand):
        return say("Here {}. The larger terms cancel and leave {}.", say(", and ").join(cancelled), term)
    kept = [part for part in whole.terms if leads[part].order == order]
    facts = [asymptotic(part, leads[part].term) for part in kept if not _is_plain(part)]
    if (rest := [part for part in whole.terms if part not in kept]) and not all(map(_is_plain, whole.terms)):
        facts.append(say("{} is of lower order", add(*rest)))
    return (
        say("Since {}, their sum is asymptotic to {}.", say(" and ").join(facts), term) if facts else Words()
    )


def _is_plain(formula: Formula) -> bool:
    """Whether it is a product of powers of names and numbers."""
    return not any(isinstance(part, Add | Call | Big) for part in formula.walk())


def _cancelling(leads: dict[Formula, Piece], order: Formula, expand: Expander) -> list[Words]:
    """The expansion, down to this order, of each summand that is larger than it."""
    found = []
    for part, lead in leads.items():
        if lead.order != order and _is_larger(lead.order, order, expand):
            terms = [p.term for p in expand(part, _MOST_TERMS) if not _is_larger(order, p.order, expand)]
            if not _is_plain(part) and text(part) != text(add(*terms)):
                found.append(say("{} = {} + ⋯", part, add(*terms)))
    return found


def _is_larger(first: Formula, second: Formula, expand: Expander) -> bool:
    return first != second and [p.order for p in expand(first + second, 1)] == [first]
