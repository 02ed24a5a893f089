"""Tactics for finite sums: term by term, by Cauchy-Schwarz, by telescoping, and against an integral."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from flint import fmpq

from symbounds.algebra.factor import cancel, factor
from symbounds.algebra.literal import literal
from symbounds.algebra.normal import substitute
from symbounds.algebra.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signs
from symbounds.algebra.sums import Span, is_infinite
from symbounds.algebra.term import HALF, ONE, Atom, Term, monomial, total, variable
from symbounds.core.errors import BadInput
from symbounds.prove.checker.analytic import value_at
from symbounds.prove.checker.context import Fact
from symbounds.prove.checker.goal import Goal, suppose
from symbounds.prove.search.antiderivative import antiderivative, antidifference
from symbounds.prove.search.floating import is_opaque
from symbounds.prove.search.hypotheses import multiples
from symbounds.prove.search.lemmas import tangent_gaps
from symbounds.prove.search.moves import Move
from symbounds.prove.search.view import View

_HEADS = (0, 1, 2, 4)  # how many first terms an estimate may write out


def finite_sums(view: View) -> list[Atom]:
    return [a for a in view.term.all_atoms() if a.head == "sum" and Span.of(a).is_finite]


class MergedSums(NamedTuple):
    """The claim's sums over one range, as a single sum."""

    span: Span
    each: View  # of its body
    rest: Term  # of the claim

    @property
    def alone(self) -> View:
        """The body, with what the universal hypotheses say at its index in place of them."""
        context = self.each.context.with_universals(())
        for universal in self.each.context.universals:
            at = {variable(universal.index.text): self.span.index.term}
            context = suppose(context, universal.relation, at)
        return self.each.of(Goal(context, self.each.term, NONNEGATIVE))

    def take_off(self, body: Term, signs: Signs) -> Move:
        return Move("termwise", (self.span.index.term, body, self.span.low, self.span.high, signs))


def merged_sums(view: View) -> Iterator[MergedSums]:
    scales = {a: c for a in finite_sums(view) if (c := view.term.coefficient(a))}
    for limits in dict.fromkeys(a.args[1:] for a in scales):
        like = [a for a in scales if a.args[1:] == limits]
        body = total(view.inside(a).term * scales[a] for a in like)
        rest = view.term - total(a.term * scales[a] for a in like)
        if body and not any(a in like for a in body.atoms()):
            span = Span.of(like[0], view.index)
            yield MergedSums(span, view.of(Goal(span.within(view.context), body, NONNEGATIVE)), rest)


def termwise(view: View) -> Iterator[Move]:
    """Compare the sums over one range term by term, with or without an even share of the rest."""
    for sums in merged_sums(view):
        is_strict = view.signs == POSITIVE and not sums.rest
        signs = view.signs if view.signs == NULL or is_strict else NONNEGATIVE
        yield sums.take_off(sums.each.term, signs)
        length = sums.span.high - sums.span.low + 1
        if sums.rest and view.knows(length - 1, NONNEGATIVE):
            yield sums.take_off(sums.each.term + view.n.divide(sums.rest, length), signs)


def termwise_bounds(view: View) -> Iterator[Move]:
    """Bound each term by holding all of it or one factor at its value at an end."""
    t = view.index
    for sums in merged_sums(view):
        inside, body = sums.each.context, sums.each.term
        parts = []
        factors = [a for a in body.atoms() if t in a.variables and len(body.atoms()) > 1]
        for end in (sums.span.high, sums.span.low):
            for held in [t, *factors]:
                with suppress(BadInput):
                    parts.append(
                        body - substitute(body, {held: substitute(held.term, {t: end}, inside)}, inside)
                    )
        yield from (sums.take_off(part, NONNEGATIVE) for part in dict.fromkeys(parts) if part)


def termwise_tangents(view: View) -> Iterator[Move]:
    """Bound each term by a tangent. The first few are kept as they are if that would lose too much."""
    for sums in merged_sums(view):
        for loose in tangent_gaps(sums.alone):
            gap = sums.each.term - cancel(sums.each.term - loose)
            tails = (replace(sums.span, low=sums.span.low + head) for head in _HEADS)
            enough = (s for s in tails if view.seems(view.term - view.n.accumulate(s, gap), NONNEGATIVE))
            for tail in islice(enough, 1):
                move, length = sums._replace(span=tail).take_off(gap, NONNEGATIVE), tail.high - tail.low + 1
                is_reached = tail == sums.span or view.knows(length, NONNEGATIVE)
                yield move if is_reached else Move("cases", (length, NEGATIVE)).and_then(move)


def inner_first(view: View) -> Iterator[Move]:
    """In a sum of sums, evaluate or bound the inner one."""
    for sums in merged_sums(view):
        for body in with_inner_sum_estimated(sums.each):
            yield sums.take_off(sums.each.term - body, NULL if view.signs == NULL else NONNEGATIVE)


def with_inner_sum_estimated(each: View) -> Iterator[Term]:
    """A body with a sum in it replaced by its closed form, or else by the first few estimates of it."""
    for a in (a for a in each.atoms if a.head == "sum" and not is_opaque(a.args[0])):
        inner, (_, low, high) = each.inside(a), a.args
        if closed := antidifference(inner.term, each.index, inner.context):
            ends = (low, 1), (None if is_infinite(high) else high + 1, -1)
            start, stop = (
                value_at(Goal(each.context, closed, ANY), each.index, *end).goal.term for end in ends
            )
            values = [stop - start]
        else:
            values = [bound for _, bound in islice(_estimates(each, a), 4)] if Span.of(a).is_finite else []
        yield from (substitute(each.term, {a: value}, each.context) for value in values)


def termwise_with_hypothesis(view: View) -> Iterator[Move]:
    """Take off a hypothesis about another sum over the same range, scaled by the terms' ratio at an end."""
    for fact in view.context.facts:
        theirs = [a for a in fact.term.atoms() if a.head == "sum" and a not in view.term.atoms()]
        for a, b in ((a, b) for a in theirs for b in finite_sums(view) if a.args[1:] == b.args[1:]):
            ratio = cancel(view.n.divide(b.args[0], a.args[0]))
            for end in b.args[1:]:
                scale = view.term.coefficient(b) * substitute(ratio, {b.index: end}, view.context)
                yield Move("split", (view.n.divide(scale, fact.term.coefficient(a)) * fact.term, NONNEGATIVE))


def cauchy_schwarz(view: View) -> Iterator[Move]:
    """For the sum of ab, where the sums of a^2 and b^2 stand in the claim or a hypothesis, or b = 1."""
    facts = [f.term for f in view.context.facts]
    sums = sorted({a for term in (view.term, *facts) for a in term.all_atoms() if a.head == "sum"})
    for a in finite_sums(view):
        if any((a.term**2).coefficients.keys() <= fact.coefficients.keys() for fact in facts):
            continue  # it has been done
        each = view.inside(a)
        bodies = [view.inside(b).term for b in sums if b.args[1:] == a.args[1:]]
        for pair in combinations([ONE, *(b for b in bodies if len(b) == 1)], 2):
            if pair[0] * pair[1] == each.term**2:
                roots = (monomial((x, e / 2) for m, _ in b for x, e in m.powers.items()).term for b in pair)
                yield Move("cauchy_schwarz", (view.index.term, *map(each.n.rebuild, roots), *a.args[1:]))


def reindex(view: View) -> Iterator[Move]:
    """Run through a sum backwards, or one step on, if that makes its terms simpler."""
    t = view.index
    for a in finite_sums(view):
        _, low, high = a.args
        for old, limits in ((low + high - t.term, (low, high)), (t.term - 1, (low + 1, high + 1))):
            inside = Span("sum", t, *limits).within(view.context)
            if _intricacy(substitute(a.args[0], {a.index: old}, inside), t) < _intricacy(a.args[0], a.index):
                yield Move("reindex", (a.term, t.term, old))


def _intricacy(body: Term, t: Atom) -> int:
    """The number of summands in the arguments of those functions that depend on the index."""
    return sum(len(arg) for a in body.all_atoms() if t in a.variables for arg in a.args)


def closed_form(view: View) -> Iterator[Move]:
    """A sum whose terms are differences telescopes."""
    t = view.index
    for a in finite_sums(view):
        if is_opaque(a.term) or a in view.assumed_atoms:
            continue
        each = view.inside(a)
        if closed := antidifference(each.term, t, each.context):
            below = [f for f, e in factor(closed).factors.items() if e < 0 and t not in f.variables]
            vanishing = [f for f in below if view.context.sign(f) & NULL and view.context.sign(f) != NULL]
            yield Move("primitive", (a.term, t.term, closed, NULL))
            yield from (Move("cases", (f, NULL)) for f in vanishing[:1])


def compare_with_integral(view: View) -> Iterator[Move]:
    """First prove, by induction, that the sum is near the integral of its terms."""
    for a in (a for a in finite_sums(view) if a not in view.assumed_atoms):
        _, low, high = a.args
        side = view.side(view.term.coefficient(a)) or -1
        for head, bound in _estimates(view, a):
            gap, beyond_head = (a.term - bound) * side, high - low - head + 1
            if not view.seems(substitute(view.term, {a: bound}, view.context), NONNEGATIVE):
                continue
            if view.seems(gap, NONNEGATIVE):
                parts = [
                    p for p in multiples(view, Fact(gap, NONNEGATIVE)) if a not in (view.term - p).all_atoms()
                ]
                yield Move("split", (parts[0], NONNEGATIVE)) if parts else Move("have", (literal(gap) >= 0,))
            elif head > 1 and not view.knows(beyond_head, NONNEGATIVE):
                yield Move("cases", (beyond_head, NONNEGATIVE))


def _estimates(view: View, a: Atom) -> Iterator[tuple[int, Term]]:
    """Terms near the sum, each with the number of first terms that it writes out."""
    each, (_, low, high) = view.inside(a), a.args
    body, area = each.term, antiderivative(each.term, view.index, each.context)

    def at(g: Term, index: Term) -> Term:
        return substitute(g, {view.index: index}, view.context)

    for head in _HEADS:
        first, start = total(at(body, low + k) for k in range(head)), low + head
        if area:
            for shift in (0, -1, fmpq(-1, 2)):  # rectangles to the right, to the left, and centred
                with suppress(BadInput):
                    yield head, first + at(area, high + 1 + shift) - at(area, start + shift)
            with suppress(BadInput):  # the trapezoid rule
                yield (
                    head + 1,
                    first + at(area, high) - at(area, start) + (at(body, start) + at(body, high)) * HALF,
                )
        elif head:  # if the terms fall by a ratio r, what is left after a term is at most r/(1 - r) of it
            for share in (1, fmpq(5, 4), 2, 4):
                yield head, first + (at(body, start - 1) - at(body, high)) * share
