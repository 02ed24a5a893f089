"""Tactics for hypotheses that hold at every index."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONNEGATIVE, NULL, Signs
from symbounds.algebra.sums import Span
from symbounds.algebra.term import BINDERS, ONE, Atom, Term, variable
from symbounds.core.domain import ForAll
from symbounds.core.errors import BadInput
from symbounds.prove.checker.goal import Goal, suppose
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.hypotheses import multiples
from symbounds.prove.search.moves import Move, chain
from symbounds.prove.search.substitution import name_each
from symbounds.prove.search.sums import merged_sums
from symbounds.prove.search.view import View


def instantiate(view: View) -> Iterator[Move]:
    """Each universal hypothesis, at the indices where the claim uses its sequences."""
    universals = enumerate(view.context.universals)
    return chain(
        Move("at_index", (k, i)) for k, universal in universals for i in _new_indices(view, universal)
    )


def instantiate_last(view: View) -> Iterator[Move]:
    """The same, once the sums are gone."""
    return iter(()) if is_opaque(view.term) else instantiate(view)


def name_all(view: View) -> Iterator[Move]:
    """Use the universal hypotheses, then make a variable of every sum and every value of a sequence."""
    if hypotheses := next(instantiate(view), None):
        return iter([hypotheses.and_then(lambda goal: next(name_all(view.of(goal)), None))])
    return name_each(view, (*BINDERS, "name"))


def _new_indices(view: View, universal: ForAll) -> Iterator[Term]:
    """The indices in its range at which the hypothesis bears on the claim and says something new."""
    context, t = view.context, variable(universal.index.text)
    n = Normalizer(context.without(t).with_integer(t))
    low, high = (None if end is None else n.term(end) for end in (universal.low, universal.high))
    if is_opaque(view.term) or _sequences(view.term):
        indices = _matching_indices(view, n.term(universal.relation.excess), t)
    else:
        indices = [ONE if low is None else low]
    for index in dict.fromkeys(indices):
        gaps = [(index - end) * side for side, end in ((1, low), (-1, high)) if end is not None]
        if context.whole(index) and all(view.knows(gap, NONNEGATIVE) for gap in gaps):
            with suppress(BadInput):
                added = set(suppose(context, universal.relation, {t: index}).facts) - set(context.facts)
                if not all(map(context.holds, added)):
                    yield index


def _matching_indices(view: View, hypothesis: Term, t: Atom) -> list[Term]:
    """The values of t at which the hypothesis's latest term of a sequence is one that the goal uses."""
    patterns = sorted(_sequences(hypothesis), key=lambda a: (a.args[0].offset, a.key))
    latest, used = {p.label: p for p in patterns}, _sequences(view.term)
    if len(latest) == len(patterns):  # not a recurrence, so it brings in no further index
        used = used.union(*(_sequences(fact.term) for fact in view.context.facts))
    pairs = [(p, a) for p, a in product(latest.values(), sorted(used)) if p.label == a.label]
    if not pairs and len(latest) > 1:
        pairs = list(product(latest.values(), sorted(_sequences(view.term))))
    shifts = [(at, arg - t.term) for p, a in pairs for arg in p.args if t in arg.variables for at in a.args]
    return [at - shift for at, shift in shifts if t not in shift.variables]


def forget_universals(view: View) -> Iterator[Move]:
    """Once the claim holds no sequence, it can be sampled like any other."""
    if view.context.universals and not _sequences(view.term) and not _summed_sequences(view):
        yield Move("forget")


def sum_hypothesis(view: View) -> Iterator[Move]:
    """Add up a multiple of a universal hypothesis, so as to cancel a sequence from the claim's sums."""
    for sums in merged_sums(view) if view.context.universals else ():
        yield from (sums.take_off(part, signs) for part, signs in _cancelling(view, sums.each.goal))


def bound_series(view: View) -> Iterator[Move]:
    """Compare an infinite sum with those that have a bound in place of its sequence."""
    for a in (a for a in _summed_sequences(view) if not Span.of(a).is_finite):
        below, above = _series_beside(view, a, -1), _series_beside(view, a, 1)
        if view.signs == ANY:
            yield from (Move("dominated", (view.index.term, *pair)) for pair in product(below, above))
        elif side := view.side(slope := view.term.coefficient(a)):
            for gap in ((a.term - b) * slope for b in (below if side > 0 else above)):
                yield Move("split", (gap, NONNEGATIVE), aside=partial(_term_by_term, view.index))


def _term_by_term(index: Atom, goal: Goal) -> Move:
    return Move("comparison", (index.term, goal.term, NONNEGATIVE))


def _series_beside(view: View, a: Atom, side: int) -> list[Term]:
    """Sums whose terms the hypotheses put above those of this one, or for side -1 below them."""
    inside, body, _ = view.inside(a).goal
    gaps = _cancelling(view, Goal(inside, body * -side, NONNEGATIVE))
    return [view.n.accumulate(Span.of(a, view.index), body + gap * side) for gap, _ in gaps]


def _cancelling(view: View, each: Goal) -> Iterator[tuple[Term, Signs]]:
    """Multiples of the universal hypotheses, with their signs, that leave less of the body of a sum."""
    inside, body = each.context.with_universals(()), each.term
    for universal, shift in product(view.context.universals, (0, -1)):
        at = {variable(universal.index.text): view.index.term + shift}
        for fact in (f for f in suppose(inside, universal.relation, at).facts if f not in inside.facts):
            for part in multiples(view.of(Goal(inside, body, NONNEGATIVE)), fact):
                if _sequences(body) - _sequences(body - part) or len(body - part) < len(body):
                    yield part, NULL if fact.signs == NULL else NONNEGATIVE


def _summed_sequences(view: View) -> list[Atom]:
    return [a for a in view.term.all_atoms() if a.head == "sum" and _sequences(a.args[0])]


def _sequences(term: Term) -> set[Atom]:
    return {a for a in term.all_atoms() if a.head == "name" and a.args}
