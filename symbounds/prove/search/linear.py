"""Farkas' lemma: the claim as a nonnegative combination of hypotheses, found by a linear program.

Each monomial counts as an unknown of its own. Multiples and products of hypotheses join in, so a
chain of substitutions is found in one move.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symbounds.algebra.literal import fraction
from symbounds.algebra.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, product_signs, within
from symbounds.algebra.term import Q0, Q1, UNIT, Term, monomial
from symbounds.numeric.precision import rational
from symbounds.prove.checker.context import Fact
from symbounds.prove.search.moves import Move, View
from symbounds.prove.simplex import cheapest

_MOST_COLUMNS, _MOST_ROWS = 90, 70


def combine_hypotheses(view: View) -> Iterator[Move]:
    facts = _usable(view)
    if sum(len(fact.term.atoms()) > 1 for fact in facts) > 1:
        yield from _combination(view, _with_multiples(view, facts))


def combine_products(view: View) -> Iterator[Move]:
    facts = [fact for fact in _usable(view) if len(fact.term) <= 4 and fact.signs != NULL]
    if (
        1 < len(facts) <= 12
        and sum(len(fact.term) > 1 for fact in facts) > 1
        and len(view.term.variables) > 1
    ):
        products = [_times(a, b) for a, b in combinations(facts, 2)]
        yield from _combination(view, _with_multiples(view, _usable(view)) + products)


def _usable(view: View) -> list[Fact]:
    return [fact for fact in view.context.facts if fact.signs != NONZERO and len(fact.term) <= 16]


def _times(a: Fact, b: Fact) -> Fact:
    return Fact(a.term * b.term, product_signs(a.signs, [(b.signs, Q1)]))


def _with_multiples(view: View, facts: list[Fact]) -> list[Fact]:
    """The facts, and those multiples by monomials that meet the claim's monomials, or one another's."""
    found, wanted = dict.fromkeys(facts), [m for m, _ in view.term.ordered()]
    for _ in range(2):
        for fact in (fact for fact in facts if len(fact.term) > 1):
            for h, m in ((h, m) for h, _ in fact.term.ordered() if h.variables for m in wanted):
                top = max(h.powers, key=lambda a: (bool(a.args), h.powers[a] > 0))
                if m.powers.get(top, Q0) / h.powers[top] >= 1 and len(found) < _MOST_COLUMNS // 2:
                    multiplier = monomial(
                        (a, m.powers.get(a, Q0) - h.powers.get(a, Q0)) for a in {*m.powers, *h.powers}
                    )
                    signs = view.context.sign(multiplier.term)
                    if within(signs, NONNEGATIVE) and all(
                        a.head != "base" or e < 1 for a, e in multiplier.powers.items()
                    ):
                        found[_times(fact, Fact(multiplier.term, signs))] = None
        wanted = sorted({m for fact in found for m, _ in fact.term})
    return list(found)


def _combination(view: View, facts: list[Fact]) -> Iterator[Move]:
    facts = [*facts, *(Fact(-term, NULL) for term, signs in facts if signs == NULL)][:_MOST_COLUMNS]
    rows = sorted({UNIT, *(m for term in (view.term, *(f.term for f in facts)) for m, _ in term)})
    signed = [t for m in rows for t in (m.term, -m.term) if view.context.holds(Fact(t, NONNEGATIVE))]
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
    if parts and (move := _take_off(view.term, view.signs, view.term, parts)):
        yield move


def _take_off(term: Term, signs: int, rest: Term, parts: list[Fact]) -> Move | None:
    """Take off each part of `rest` in turn. The goal's own term is some positive multiple of that."""
    if not parts or not rest or term.coefficients.keys() != rest.coefficients.keys():
        return None
    (part, own), scale = parts[0], term.ordered()[0][1] / rest.ordered()[0][1]
    arguments = part * scale, own if own in (NULL, signs) else NONNEGATIVE
    return Move("split", arguments, lambda goal: _take_off(goal.term, goal.signs, rest - part, parts[1:]))
