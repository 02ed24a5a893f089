"""Tactics for hypotheses that hold at every index."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from symbounds.algebra.calculus import derivative
from symbounds.algebra.factor import vanishes
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import NONNEGATIVE, NULL, POSITIVE, Signs
from symbounds.algebra.sums import Span
from symbounds.algebra.term import BINDERS, ONE, Atom, Term, total, variable
from symbounds.core.domain import ForAll
from symbounds.core.errors import BadInput
from symbounds.prove.checker.bounds import ends
from symbounds.prove.checker.goal import Goal, suppose
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.hypotheses import multiples
from symbounds.prove.search.integrals import compare_by_gaps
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


def at_extremes(view: View) -> Iterator[Move]:
    """In a sum, put each sequence at that one of its bounds where the claim is weakest."""
    for sums in merged_sums(view) if view.context.universals else ():
        each = sums.alone
        moving = sorted(x for x in _sequences(each.term) if view.index in x.variables)
        bounds = [[end.value for side in ends(each.context, x) for end in side] for x in moving]
        for corner in islice(product(*bounds), 16) if moving else ():
            with suppress(BadInput):
                gap = each.term - substitute(each.term, dict(zip(moving, corner, strict=True)), each.context)
                if each.seems(gap, NONNEGATIVE):
                    yield sums.take_off(gap, NONNEGATIVE)


def share_by_weights(view: View) -> Iterator[Move]:
    """Compare term by term, with the rest shared out as the terms of the sums that hypotheses bound."""
    for sums in merged_sums(view) if _summed_sequences(view) else ():
        stated = [a for a in _sums_over(sums.span, view.assumed_atoms) if _as_stated(view, a.term) != a.term]
        if sums.rest and (mass := total(_as_stated(view, a.term) for a in stated)):
            share = view.n.divide(sums.rest, mass) * total(view.inside(a).term for a in stated)
            if sums.alone.seems(sums.each.term + share, NONNEGATIVE):
                yield sums.take_off(sums.each.term + share, NONNEGATIVE)


def jensen(view: View) -> Iterator[Move]:
    """Jensen's inequality: each term of a sum lies above its tangent at the means of its sequences."""
    for sums in merged_sums(view) if _summed_sequences(view) else ():
        each = sums.alone
        for weight, totals in _weighted_totals(view, sums.span).items():
            mass = _as_stated(view, view.n.accumulate(sums.span, weight))
            positive = [mass, *(q for x, q in totals.items() if each.knows(x.term, POSITIVE))]
            means = {x: view.n.divide(q, mass) for x, q in totals.items()}
            gap = each.term - substitute(each.term, means, view.context)
            for x, mean in means.items():
                gap -= substitute(derivative(each.term, x), means, view.context) * (x.term - mean)
            if not vanishes(gap):
                signs = (Move("have", (literal(q) > 0,)) for q in positive if not view.knows(q, POSITIVE))
                yield from chain([*signs, sums.take_off(gap, NONNEGATIVE)])


def _weighted_totals(view: View, span: Span) -> dict[Term, dict[Atom, Term]]:
    """The sums of w x over the span that the goal mentions, by their weight w and their sequence x."""
    found: dict[Term, dict[Atom, Term]] = {}
    for a in _sums_over(span, {*view.term.all_atoms(), *view.assumed_atoms}):
        body = view.inside(a).term
        for x in sorted(_sequences(body)):
            if (weight := body.coefficient(x)) and x not in weight.all_atoms():
                found.setdefault(weight, {})[x] = _as_stated(view, a.term)
    return found


def _sums_over(span: Span, atoms: set[Atom]) -> list[Atom]:
    return sorted(a for a in atoms if a.head == "sum" and a.args[1:] == (span.low, span.high))


def _as_stated(view: View, big: Term) -> Term:
    """The value or bound that a hypothesis gives a sum outside the claim; or else the sum itself."""
    for term, _ in () if big.atom in view.term.all_atoms() else view.context.facts:
        slope = term.coefficient(big.atom) if big.atom and big.atom.head == "sum" else None
        if slope and not (value := view.n.divide(big * slope - term, slope)).mentions(*BINDERS):
            return value
    return big


def bound_series(view: View) -> Iterator[Move]:
    """Compare an infinite sum with those that have a bound in place of its sequence."""
    for a in (a for a in _summed_sequences(view) if not Span.of(a).is_finite):
        yield from compare_by_gaps(view, a, lambda each: (gap for gap, _ in _cancelling(view, each.goal)))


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
