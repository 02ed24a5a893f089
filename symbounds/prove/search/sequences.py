"""Tactics for hypotheses that hold at every index."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import NONNEGATIVE, NULL, SIGNS_OF
from symbounds.algebra.term import BINDERS, ONE, Atom, Term, variable
from symbounds.core.domain import ForAll
from symbounds.core.errors import BadInput
from symbounds.prove.checker.context import Fact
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


def sum_hypothesis(view: View) -> Iterator[Move]:
    """Add up a multiple of a universal hypothesis, so as to cancel a sequence from the claim's sums."""
    for sums in merged_sums(view) if view.context.universals else ():
        inside, body = sums.each.context, sums.each.term
        each = view.of(Goal(inside.with_universals(()), body, NONNEGATIVE))
        for universal, shift in product(view.context.universals, (0, -1)):
            at = Normalizer(inside, {variable(universal.index.text): view.index.term + shift})
            fact = Fact.of(at.term(universal.relation.excess), SIGNS_OF[universal.relation.op])
            for part in multiples(each, fact):
                if _sequences(body) - _sequences(body - part) or len(body - part) < len(body):
                    yield sums.take_off(part, NULL if fact.signs == NULL else NONNEGATIVE)


def _sequences(term: Term) -> set[Atom]:
    return {a for a in term.all_atoms() if a.head == "name" and a.args}
