"""The rules for finite sums. In each, `index` is a new variable that runs between the limits."""

from dataclasses import replace

from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONNEGATIVE, POSITIVE, Signs
from symbounds.algebra.sums import Span, align
from symbounds.algebra.term import ONE, Term
from symbounds.prove.checker.algebraic import remainder
from symbounds.prove.checker.goal import Goal, duties_of, new_variable, part_of, require


def termwise(goal: Goal, index: Term, body: Term, low: Term, high: Term, signs: Signs) -> list[Goal]:
    """A finite sum has the sign of its terms, so it may be taken off. A positive one is not empty."""
    (span, goals), n = _span(goal, index, low, high), goal.builder()
    inside, summed = span.within(goal.context), n.accumulate(span, body)
    if signs == POSITIVE:
        goals.append(Goal.of(goal.context, high - low, NONNEGATIVE))
    each = Goal.of(inside, Normalizer(inside).rebuild(body), signs)
    rest = remainder(goal, align(n, goal.term - summed), signs)
    return [*goals, *goal.duties(n), each, rest]


def cauchy_schwarz(goal: Goal, index: Term, a: Term, b: Term, low: Term, high: Term) -> list[Goal]:
    """(sum a b)^2 <= (sum a^2)(sum b^2)."""
    (span, goals), n = _span(goal, index, low, high), goal.builder()
    terms = Normalizer(span.within(goal.context))
    a, b = terms.rebuild(a), terms.rebuild(b)
    aa, ab, bb = (n.accumulate(span, body) for body in (a * a, a * b, b * b))
    context = goal.context.assume(aa * bb - ab * ab, NONNEGATIVE)
    return [*goals, *duties_of(terms), *goal.duties(n), goal.under(context)]


def reindex(goal: Goal, big: Term, index: Term, old: Term) -> list[Goal]:
    """A finite sum is the same when its old index is written as c + index or c - index, for a whole c."""
    a, t = part_of(goal, big), new_variable(goal, index)
    require(a.head == "sum" and Span.of(a).is_finite and goal.signs != ANY, "not a finite sum")
    side = 1 if old.coefficient(t) == ONE else -1
    c, goals = goal.admit(old - index * side)
    require(t not in c.variables and goal.context.whole(c), "the index must be shifted or reflected")
    low, high = [(end - c) * side for end in a.args[1:]][::side]
    span, n = replace(Span.of(a, t), low=low, high=high), goal.builder()
    body = Normalizer(span.within(goal.context), {a.index: c + index * side}).rebuild(a.args[0])
    new = n.accumulate(span, body)
    return [*goals, Goal.of(goal.context, goal.builder({a: new}).rebuild(goal.term), goal.signs)]


def _span(goal: Goal, index: Term, low: Term, high: Term) -> tuple[Span, list[Goal]]:
    """The span of a sum between whole limits, and the goals that make those defined."""
    require(goal.context.whole(low) and goal.context.whole(high), "the limits must be whole")
    return Span("sum", new_variable(goal, index, low, high), low, high), goal.admit(low)[1] + goal.admit(
        high
    )[1]
