"""Farkas' lemma: the claim as a nonnegative combination of hypotheses, found by a linear program.

Each monomial counts as an unknown of its own. Multiples and products of hypotheses join in, so a
chain of substitutions is found in one move.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from itertools import product as every_pair

from symbounds.algebra.literal import fraction
from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, product_signs
from symbounds.algebra.term import Q0, Q1, UNIT, Monomial, Term, monomial
from symbounds.numeric.precision import rational
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal
from symbounds.prove.search.hypotheses import take_off
from symbounds.prove.search.moves import Move
from symbounds.prove.search.simplex import cheapest
from symbounds.prove.search.view import View

_MOST_COLUMNS, _MOST_ROWS = 90, 70


def combine_hypotheses(view: View) -> Iterator[Move]:
    """The claim as a combination of hypotheses and their multiples."""
    facts = _usable(view)
    if sum(fact in view.constraints for fact in facts) > 1:
        yield from _combination(view, _with_multiples(view, facts))


def combine_products(view: View) -> Iterator[Move]:
    """The same, with the products of two short hypotheses."""
    facts = [fact for fact in _usable(view) if len(fact.term) <= 4 and fact.signs != NULL]
    if len(facts) <= 12 and sum(len(fact.term) > 1 for fact in facts) > 1 and len(view.term.variables) > 1:
        products = [_times(a, b) for a, b in combinations(facts, 2)]
        yield from _combination(view, _with_multiples(view, _usable(view)) + products)


def _usable(view: View) -> list[Fact]:
    return [fact for fact in view.context.facts if fact.signs != NONZERO and len(fact.term) <= 16]


def _times(a: Fact, b: Fact) -> Fact:
    return Fact(a.term * b.term, product_signs(a.signs, [(b.signs, Q1)]))


def _with_multiples(view: View, facts: list[Fact]) -> list[Fact]:
    """The facts, and those multiples by monomials that meet the claim's monomials, or one another's."""
    found, wanted = dict.fromkeys(facts), [m for m, _ in view.term.ordered()]
    parts = [(fact, h) for fact in facts if len(fact.term) > 1 for h, _ in fact.term.ordered() if h.variables]
    for _ in range(2):
        for (fact, h), m in every_pair(parts, wanted):
            if len(found) < _MOST_COLUMNS // 2 and (multiplier := _quotient(view, m, h)):
                found[_times(fact, multiplier)] = None
        wanted = sorted({m for fact in found for m, _ in fact.term})
    return list(found)


def _quotient(view: View, m: Monomial, h: Monomial) -> Fact | None:
    """m/h with its signs, if it is nonnegative and m holds the leading atom of h."""
    top = max(h.powers, key=lambda a: (bool(a.args), h.powers[a] > 0))
    if m.powers.get(top, Q0) / h.powers[top] < 1:
        return None
    exponents = {a: m.powers.get(a, Q0) - h.powers.get(a, Q0) for a in {*m.powers, *h.powers}}
    if any(a.head == "base" and e >= 1 for a, e in exponents.items()):
        return None
    quotient = monomial(exponents.items()).term
    return Fact(quotient, view.context.sign(quotient)) if view.knows(quotient, NONNEGATIVE) else None


def _combination(view: View, facts: list[Fact]) -> Iterator[Move]:
    facts = [*facts, *(Fact(-term, NULL) for term, signs in facts if signs == NULL)][:_MOST_COLUMNS]
    rows = sorted({UNIT, *(m for term in (view.term, *(f.term for f in facts)) for m, _ in term)})
    signed = [t for m in rows for t in (m.term, -m.term) if view.knows(t, NONNEGATIVE)]
    columns = [fact.term for fact in facts] + (signed if view.signs != NULL else [])
    reached = {(m, c > 0) for term in columns for m, c in term}
    if len(rows) > _MOST_ROWS or any((m, c > 0) not in reached for m, c in view.term):
        return

    def vector(term: Term) -> list[Fraction]:
        return [fraction(term.coefficients.get(m, Q0)) for m in rows]

    view.extra_steps += len(rows) ** 2 * len(columns) / 400
    costs = [2 - (fact.signs == POSITIVE) for fact in facts] + [0] * (len(columns) - len(facts))
    weights = cheapest(list(map(vector, columns)), costs, vector(view.term)) or {}
    parts = [Fact(facts[j].term * rational(w), facts[j].signs) for j, w in weights.items() if j < len(facts)]
    if move := _take_off_each(view.term, parts, view.goal):
        yield move


def _take_off_each(rest: Term, parts: list[Fact], goal: Goal) -> Move | None:
    """Take off each part of `rest` in turn. The goal's own term is some positive multiple of that."""
    if not parts or not rest or goal.term.coefficients.keys() != rest.coefficients.keys():
        return None
    (part, signs), scale = parts[0], goal.term.ordered()[0][1] / rest.ordered()[0][1]
    return take_off(part * scale, signs, goal.signs).and_then(partial(_take_off_each, rest - part, parts[1:]))
