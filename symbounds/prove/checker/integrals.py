"""The rules for integrals and infinite sums: comparison, cutting a range, and convergence.

A sum is treated as an integral is, with the difference G(t + 1) - G(t) for the derivative G'(t).
In each rule `index` is a new variable that runs between the limits.
"""

from dataclasses import replace
from typing import NamedTuple

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import Normalizer, substitute
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs, within
from symbounds.algebra.sums import Span, is_infinite
from symbounds.algebra.term import ZERO, Atom, Term, total
from symbounds.prove.checker.analytic import smooth, value_at
from symbounds.prove.checker.context import Context, sign_of_constant
from symbounds.prove.checker.goal import Goal, as_atom, duties_of, new_variable, part_of, require
from symbounds.prove.checker.limit import is_continuous

_WEAK = (NULL, NONNEGATIVE, NONPOSITIVE)
_LONGEST_HEAD = 1000  # the first terms of a sum that may be written out


def primitive(goal: Goal, big: Term, index: Term, growth: Term, signs: Signs, head: int = 0) -> list[Goal]:
    """If G' >= f between the limits, the integral of f is at most G(high) - G(low); likewise <= and =.

    A sum, which may be finite, runs to G(high + 1), and its first `head` terms are written out.
    """
    a = part_of(goal, big)
    require(goal.signs != ANY and signs in _WEAK, "not a claim about a sign")
    first = _first_terms(goal, a, head)
    found = _compared(goal, a, index, growth, head)
    context = goal.context.assume(first + found.change - big, signs)
    return [*found.duties, Goal.of(found.inside, found.excess, signs), goal.under(context)]


def integral_test(goal: Goal, big: Term, index: Term, area: Term, head: int, falls: bool) -> list[Goal]:
    """If f = G' is monotone from a to b, then its sum less G(b) - G(a) lies between f(a) and f(b).

    The first `head` terms are written out, and a is the next index. If b is infinite and G has a
    finite limit, the sum converges, and f(b) is 0.
    """
    a = part_of(goal, big)
    require(a.head == "sum" and not is_infinite(a.args[1]), "not a sum with a first term")
    require(goal.signs != ANY or goal.term == big, "not the sum that is to converge")
    first, (body, low, high) = _first_terms(goal, a, head), a.args
    t = new_variable(goal, index)
    closed = goal.context.assume(
        index - low - head, NONNEGATIVE
    )  # so that f agrees with the body at the ends
    closed = closed if is_infinite(high) else closed.assume(high - index, NONNEGATIVE)
    f = substitute(body, {a.index: index}, closed)
    found = _compared(goal, as_atom(Span("integral", t, low + head, high).bind(f)), index, area, 0)
    slope = substitute(derivative(f, t), {}, found.inside)
    goals = [*found.duties, *smooth(found.inside, f, t), Goal.of(found.inside, found.excess, NULL)]
    goals.append(Goal.of(found.inside, slope, NONPOSITIVE if falls else NONNEGATIVE))
    if goal.signs == ANY:
        return goals
    context, excess = goal.context, big - first - found.change
    for end, is_above in ((low + head, falls), (high, not falls)):
        value = ZERO if is_infinite(end) else substitute(body, {a.index: end}, goal.context)
        context = context.assume(value - excess, NONNEGATIVE if is_above else NONPOSITIVE)
    return [*goals, goal.under(context)]


def comparison(goal: Goal, index: Term, combination: Term, signs: Signs) -> list[Goal]:
    """If a linear combination of integrands has a sign, so has that of their integrals, if those converge.

    Infinite sums may start at different places: the terms before the last start are written out.
    """
    require(goal.signs != ANY and signs in _WEAK, "not a claim about a sign")
    combination, duties = goal.admit(combination)
    first, goals = _bodies_have(goal, index, combination, signs)
    return [*duties, *goals, goal.under(goal.context.assume(combination - first, signs))]


def additive(goal: Goal, big: Term, point: Term) -> list[Goal]:
    """An integral cut at a point between its limits is the sum of its parts, and converges if they do."""
    a, (point, goals), n = part_of(goal, big), goal.admit(point), goal.builder()
    require(a.head == "integral" and (goal.signs != ANY or goal.term == big), "not an integral")
    halves = replace(Span.of(a), high=point), replace(Span.of(a), low=point)
    goals += [Goal.of(goal.context, half.high - half.low, NONNEGATIVE) for half in halves if half.is_finite]
    parts = total(n.accumulate(half, a.args[0]) for half in halves)
    if goal.signs == ANY:
        return goals + duties_of(n)
    return [*goals, Goal.of(goal.context, goal.builder({a: parts}).rebuild(goal.term), goal.signs)]


def converges(goal: Goal, index: Term, growth: Term | None, lower: Term | None = None) -> list[Goal]:
    """A continuous f has an integral wherever L' <= f <= G' for some L and G with finite limits.

    L is `lower`, or else -G. With no G, f must be defined on the whole of a closed bounded interval.
    """
    a = _convergent(goal)
    if growth is None:
        span = Span.of(a, new_variable(goal, index))
        require(a.head == "integral" and span.is_finite, "an unbounded range")
        closed = goal.context.assume(index - span.low, NONNEGATIVE).assume(span.high - index, NONNEGATIVE)
        n = Normalizer(closed, {a.index: index})
        n.rebuild(a.args[0])
        return [Goal.of(goal.context, span.high - span.low, NONNEGATIVE), *duties_of(n)]
    above, below = (_compared(goal, a, index, g, 0) for g in (growth, -growth if lower is None else lower))
    between = (
        Goal.of(below.inside, below.excess, NONPOSITIVE),
        Goal.of(above.inside, above.excess, NONNEGATIVE),
    )
    return [*above.duties, *(below.duties if lower is not None else []), *between]


def dominated(goal: Goal, index: Term, lower: Term, upper: Term) -> list[Goal]:
    """The comparison test: a continuous f has an integral if it lies between two integrands that have one."""
    big, goals = _convergent(goal).term, []
    for bound, signs in ((lower, NONNEGATIVE), (upper, NONPOSITIVE)):
        bound, duties = goal.admit(bound)
        goals += duties + _bodies_have(goal, index, big - bound, signs)[1]
    return goals


def numerically(goal: Goal) -> list[Goal]:
    """A sum or integral with no variables that has a certified sign converges, and has that sign."""
    signs = ANY if goal.term.variables else sign_of_constant(goal.term)
    require(signs != ANY and within(signs, goal.signs), "ball arithmetic does not settle it")
    return []


def _convergent(goal: Goal) -> Atom:
    """The sum, or the integral of a continuous function, that the goal claims to converge."""
    a = as_atom(goal.term)
    require(goal.signs == ANY and a.head in ("sum", "integral"), "not a claim of convergence")
    moving = (b for b in a.args[0].all_atoms() if a.index in b.variables and not b.is_variable)
    require(a.head == "sum" or all(map(is_continuous, moving)), "the integrand may not be continuous")
    return a


def _first_terms(goal: Goal, a: Atom, head: int) -> Term:
    require(type(head) is int and 0 <= head <= _LONGEST_HEAD, "too many terms to write out")
    require(not head or (a.head == "sum" and not is_infinite(a.args[1])), "there are no first terms")
    return total(goal.builder({a.index: a.args[1] + k}).rebuild(a.args[0]) for k in range(head))


def _bodies_have(goal: Goal, index: Term, combination: Term, signs: Signs) -> tuple[Term, list[Goal]]:
    """The terms before the common start, and goals that give the combined body these signs from there on."""
    scales = {a: combination.coefficient(a) for a in combination.atoms() if a.head in ("sum", "integral")}
    require(scales and combination == total(a.term * c for a, c in scales.items()), "it is not linear")
    last = max(scales, key=lambda a: a.args[1].offset)
    span = Span.of(last, new_variable(goal, index, combination))
    require(span.kind == "integral" or is_infinite(span.high), "the sums must be infinite")
    inside, first, body = span.within(goal.context), ZERO, ZERO
    for a, c in scales.items():
        head = (span.low - a.args[1]).rational
        require(head is not None and head.q == 1, "the ranges differ")
        require(a.head == span.kind and a.args[2] == span.high, "the ranges differ")
        first += _first_terms(goal, a, int(head or 0)) * c
        body += Normalizer(inside, {a.index: index}).rebuild(a.args[0]) * c
    forwards = [Goal.of(goal.context, span.high - span.low, NONNEGATIVE)] if span.is_finite else []
    return first, [*forwards, Goal.of(inside, body, signs)]


class _Compared(NamedTuple):
    inside: Context  # where the index is between the limits
    excess: Term  # G' - f
    change: Term  # G(high) - G(low)
    duties: list[Goal]  # that make these defined


def _compared(goal: Goal, a: Atom, index: Term, growth: Term, head: int) -> _Compared:
    is_sum = a.head == "sum" and not is_infinite(a.args[1])
    require(is_sum or a.head == "integral", "not an integral or a sum with a first term")
    t, (body, low, high) = new_variable(goal, index), a.args
    span = Span(a.head, t, low + head, high)
    inside = span.within(goal.context)
    n, onward = Normalizer(inside), Normalizer(inside, {t: index + 1})
    n.rebuild(growth)
    slope = onward.rebuild(growth) - growth if is_sum else derivative(growth, t)
    duties = duties_of(n) + (duties_of(onward) if is_sum else smooth(inside, growth, t))
    change, at_ends = _change(Goal(goal.context, growth, ANY), span)
    excess = Normalizer(inside).rebuild(slope) - Normalizer(inside, {a.index: index}).rebuild(body)
    return _Compared(inside, excess, change, duties + at_ends)


def _change(growth: Goal, span: Span) -> tuple[Term, list[Goal]]:
    """G at the end of the span less G at its start, and the goals that make it defined and run forwards."""
    stop = span.high + 1 if span.kind == "sum" and not is_infinite(span.high) else span.high
    values, goals, by_limit = [], [], False
    for end, side in ((span.low, 1), (stop, -1)):
        value, duties, is_limit = value_at(growth, span.index, None if is_infinite(end) else end, side)
        require(is_infinite(end) or not (span.kind == "sum" and is_limit), "G is undefined at an end")
        values.append(value.term)
        goals += duties
        by_limit |= is_limit
    if span.is_finite:
        goals.append(Goal.of(growth.context, stop - span.low, POSITIVE if by_limit else NONNEGATIVE))
    return values[1] - values[0], goals
