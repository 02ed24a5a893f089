"""The rules for sums and integrals. In each, `index` is a new variable that runs between the limits."""

from symbounds.algebra.calculus import derivative
from symbounds.algebra.normal import Normalizer
from symbounds.algebra.signs import ANY, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Signs, within
from symbounds.algebra.sums import align, is_infinite, over
from symbounds.algebra.term import Atom, Term, total
from symbounds.core.functions import FUNCTIONS
from symbounds.prove.checker.algebraic import remainder
from symbounds.prove.checker.analytic import smooth, value_at
from symbounds.prove.checker.context import Context, sign_of_constant
from symbounds.prove.checker.goal import Goal, duties_of, fresh, require


def termwise(goal: Goal, index: Term, body: Term, low: Term, high: Term, signs: Signs) -> list[Goal]:
    """A finite sum has the sign of its terms, so it may be taken off. A positive one is not empty."""
    (i, inside, goals), n = _range(goal, index, low, high), goal.builder()
    summed = _sum(n, body, i, low, high)
    goals += [Goal.of(goal.context, high - low, NONNEGATIVE)] if signs == POSITIVE else []
    each = Goal.of(inside, Normalizer(inside).rebuild(body), signs)
    rest = remainder(goal, align(n, goal.term - summed), signs)
    return [*goals, *goal.duties(n), each, rest]


def cauchy_schwarz(goal: Goal, index: Term, a: Term, b: Term, low: Term, high: Term) -> list[Goal]:
    """(sum a b)^2 <= (sum a^2)(sum b^2)."""
    (i, inside, goals), n = _range(goal, index, low, high), goal.builder()
    terms = Normalizer(inside)
    a, b = terms.rebuild(a), terms.rebuild(b)
    aa, ab, bb = (_sum(n, body, i, low, high) for body in (a * a, a * b, b * b))
    context = goal.context.assume(aa * bb - ab * ab, NONNEGATIVE)
    return [*goals, *duties_of(terms), *goal.duties(n), goal.under(context)]


def _range(goal: Goal, index: Term, low: Term, high: Term) -> tuple[Atom, Context, list[Goal]]:
    i = fresh(goal, index, low, high)
    require(goal.context.whole(low) and goal.context.whole(high), "the limits must be whole")
    return i, over(goal.context, "sum", i, low, high), goal.admit(low)[1] + goal.admit(high)[1]  # type: ignore[return-value]


def _sum(n: Normalizer, body: Term, i: Atom, low: Term, high: Term) -> Term:
    return n.big(
        "sum",
        lambda inner: inner.rebuild(body),
        i,
        low,
        high,
        {i, *body.variables, *low.variables, *high.variables},
    )


def primitive(goal: Goal, big: Term, index: Term, growth: Term, signs: int, head: int = 0) -> list[Goal]:
    """If G' >= f between the limits, the integral of f is at most G(high) - G(low); likewise <= and =.

    For a sum, G(t+1) - G(t) stands for G' and high + 1 for high; its first `head` terms are written out.
    """
    a = _part_of(goal, big)
    require(goal.signs != ANY and signs in (NULL, NONNEGATIVE, NONPOSITIVE), "not a claim about a sign")
    require(type(head) is int and 0 <= head <= 1000, "too many terms to write out")
    inside, body, slope, change, goals = _compared(goal, a, index, growth, head)
    first = total(goal.builder({a.index: a.args[1] + k}).rebuild(a.args[0]) for k in range(head))
    context = goal.context.assume(first + change - big, signs)
    return [*goals, Goal.of(inside, slope - body, signs), goal.under(context)]


def additive(goal: Goal, big: Term, point: Term) -> list[Goal]:
    """An integral cut at a point between its limits is the sum of its parts, and converges if they do."""
    a, (point, goals), n = _part_of(goal, big), goal.admit(point), goal.builder()
    require(a.head == "integral" and (goal.signs != ANY or goal.term == big), "not an integral")
    body, low, high = a.args
    gaps = [point - low] * (not is_infinite(low)) + [high - point] * (not is_infinite(high))
    goals += [Goal.of(goal.context, gap, NONNEGATIVE) for gap in gaps]
    free = {*a.variables, *point.variables}
    parts = total(
        n.big(a.head, lambda inner: inner.rebuild(body), a.index, *ends, free)
        for ends in ((low, point), (point, high))
    )
    if goal.signs == ANY:
        return goals + duties_of(n)
    return [*goals, Goal.of(goal.context, goal.builder({a: parts}).rebuild(goal.term), goal.signs)]


def _part_of(goal: Goal, big: Term) -> Atom:
    """An atom that is defined wherever the claim is."""
    a, atoms = big.atom, goal.term.all_atoms()
    require(a in atoms and not any(b.head == "choice" for b in atoms), "the claim may be defined without it")
    assert a
    return a


def converges(goal: Goal, index: Term, growth: Term | None) -> list[Goal]:
    """A continuous f has an integral on a closed bounded interval, or wherever |f| <= G' for a bounded G."""
    a = goal.term.atom
    require(a and goal.signs == ANY, "not a claim of convergence")
    assert a
    moving = [b.head for b in a.args[0].all_atoms() if a.index in b.variables and not b.is_variable]
    continuous = all(head == "base" or (head in FUNCTIONS and FUNCTIONS[head].continuous) for head in moving)
    require(continuous or a.head == "sum", "the integrand may not be continuous")
    if growth is None:
        t, (body, low, high) = fresh(goal, index), a.args
        require(a.head == "integral" and not is_infinite(low) and not is_infinite(high), "an unbounded range")
        closed = goal.context.assume(index - low, NONNEGATIVE).assume(high - index, NONNEGATIVE)
        n = Normalizer(closed, {a.index: t.term})
        n.rebuild(body)
        return [Goal.of(goal.context, high - low, NONNEGATIVE), *duties_of(n)]
    inside, body, slope, _, goals = _compared(goal, a, index, growth, 0)
    return [*goals, *(Goal.of(inside, slope + body * side, NONNEGATIVE) for side in (1, -1))]


def numerically(goal: Goal) -> list[Goal]:
    """A sum or integral with no variables that has a certified sign converges, and has that sign."""
    signs = ANY if goal.term.variables else sign_of_constant(goal.term)
    require(signs != ANY and within(signs, goal.signs), "ball arithmetic does not settle it")
    return []


def _compared(
    goal: Goal, a: Atom, index: Term, growth: Term, head: int
) -> tuple[Context, Term, Term, Term, list[Goal]]:
    """The range, f and G' on it, G(high) - G(low), and the goals that make these defined."""
    is_sum = a.head == "sum" and not is_infinite(a.args[1])
    require(is_sum or (a.head == "integral" and not head), "not an integral or a sum with a first term")
    t, (body, low, high), context = fresh(goal, index), a.args, goal.context
    low, stop = low + head, high + 1 if is_sum and not is_infinite(high) else high
    inside: Context = over(context, a.head, t, low, high)  # type: ignore[assignment]
    n, onward = Normalizer(inside), Normalizer(inside, {t: index + 1})
    n.rebuild(growth)
    slope = onward.rebuild(growth) - growth if is_sum else derivative(growth, t)
    goals = duties_of(n) + (duties_of(onward) if is_sum else smooth(inside, growth, t))
    values, by_limit = [], False
    for end, side in ((low, 1), (stop, -1)):
        value, duties, is_limit = value_at(
            Goal(context, growth, ANY), t, None if is_infinite(end) else end, side
        )
        require(is_infinite(end) or not (is_sum and is_limit), "G is undefined at an end")
        values.append(value.term)
        goals, by_limit = goals + duties, by_limit or is_limit
    if not is_infinite(low) and not is_infinite(high):
        goals.append(Goal.of(context, stop - low, POSITIVE if by_limit else NONNEGATIVE))
    body = Normalizer(inside, {a.index: index}).rebuild(body)
    return inside, body, Normalizer(inside).rebuild(slope), values[1] - values[0], goals
