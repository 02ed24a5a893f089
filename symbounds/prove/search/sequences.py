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
from symbounds.prove.sampling import is_opaque
from symbounds.prove.search.algebra import abstraction, multiples
from symbounds.prove.search.moves import Move, View, chain
from symbounds.prove.search.series import merged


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
        return iter([hypotheses.and_then(lambda goal: next(name_all(View(goal, view.blind)), None))])
    return abstraction(view, (*BINDERS, "name"))


def _new_indices(view: View, universal: ForAll) -> Iterator[Term]:
    context, t = view.context, variable(universal.index.text)
    n = Normalizer(context.without(t).with_integer(t))
    low, high = (None if end is None else n.term(end) for end in (universal.low, universal.high))
    patterns = sorted(_sequences(n.term(universal.relation.excess)), key=lambda a: a.args[0].offset)
    latest, used = {p.label: p for p in patterns}, _sequences(view.term)
    if len(latest) == len(patterns):  # not a recurrence, so it brings in no further index
        used = used.union(*(_sequences(fact.term) for fact in context.facts))
    pairs = list(product(latest.values(), sorted(used)))
    pairs = [(p, a) for p, a in pairs if p.label == a.label] or [
        (p, a) for p, a in pairs if a in _sequences(view.term) and len(latest) > 1
    ]
    shifts = [(at, arg - t.term) for p, a in pairs for arg in p.args if t in arg.variables for at in a.args]
    indices = [at - shift for at, shift in shifts if t not in shift.variables]
    for index in dict.fromkeys(
        indices if is_opaque(view.term) or _sequences(view.term) else [ONE if low is None else low]
    ):
        gaps = [(index - end) * side for side, end in ((1, low), (-1, high)) if end is not None]
        if context.whole(index) and all(context.holds(Fact(gap, NONNEGATIVE)) for gap in gaps):
            with suppress(BadInput):
                added = set(suppose(context, universal.relation, {t: index}).facts) - set(context.facts)
                if not all(map(context.holds, added)):
                    yield index


def sum_hypothesis(view: View) -> Iterator[Move]:
    """Add up a multiple of a universal hypothesis, so as to cancel a sequence from the claim's sums."""
    t = view.fresh("tsij")
    for low, high, inside, body, _ in merged(view, t) if view.context.universals else ():
        each = View(Goal(inside.with_universals(()), body, NONNEGATIVE), view.blind)
        for universal, shift in product(view.context.universals, (0, -1)):
            at = Normalizer(inside, {variable(universal.index.text): t + shift})
            fact = Fact.of(at.term(universal.relation.excess), SIGNS_OF[universal.relation.op])
            for part in multiples(each, fact):
                if _sequences(body) - _sequences(body - part) or len(body - part) < len(body):
                    yield Move("termwise", (t, part, low, high, NULL if fact.signs == NULL else NONNEGATIVE))


def _sequences(term: Term) -> set[Atom]:
    return {a for a in term.all_atoms() if a.head == "name" and a.args}
